#include "cli/pmpi/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/pmpi/clock.h"

enum {
    BUFFER_BYTES = 1 << 16,
    WORD_BYTES = 32,
    PROVISIONAL_BYTES = 11
};

static struct {
    atomic_bool abandoned;
    int rank, file;
    char folder[PATH_MAX - 2 * WORD_BYTES];
    FILE *groups, *stretches, *notes;
    int64_t flushed;
    size_t used;
    char buffer[BUFFER_BYTES], stretch_buffer[2 * BUFFER_BYTES];
} self;

void trace_abandon(const char *reason)
{
    if (!atomic_exchange(&self.abandoned, true))
        fprintf(stderr, "archsim record: rank %d cannot record in %s: %s\n", self.rank, self.folder,
                reason);
}

static void write_at(int file, const void *bytes, size_t size, int64_t position)
{
    errno = ENOSPC; /* what a short write means */
    if (!self.abandoned && pwrite(file, bytes, size, position) != (ssize_t)size)
        trace_abandon(strerror(errno));
}

static void flush(void)
{
    write_at(self.file, self.buffer, self.used, self.flushed);
    self.flushed += (int64_t)self.used;
    self.used = 0;
    fflush(self.stretches);
    trace_clock_overlook_io();
}

static char *take_room(size_t size)
{
    if (self.used + size > sizeof self.buffer)
        flush();
    self.used += size;
    return self.buffer + self.used - size;
}

/* printf would take longer than a short message does. Returns the start. */
static char *spell(int64_t number, char *end)
{
    int64_t rest = llabs(number);
    do
        *--end = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--end = '-';
    return end;
}

static void put_word(char separator, const char *word, size_t length)
{
    char *room = take_room(length + 1);
    *room = separator;
    memcpy(room + 1, word, length);
}

static void put_number(char separator, int64_t number)
{
    char word[WORD_BYTES];
    const char *start = spell(number, word + sizeof word);
    put_word(separator, start, (size_t)(word + sizeof word - start));
}

void trace_number(int64_t number)
{
    put_number(' ', number);
}

int64_t trace_provisional(int number)
{
    take_room(1 + PROVISIONAL_BYTES)[0] = ' ';
    int64_t position = self.flushed + (int64_t)self.used - PROVISIONAL_BYTES;
    trace_amend(position, number);
    return position;
}

void trace_amend(int64_t position, int number)
{
    char word[PROVISIONAL_BYTES];
    memset(word, ' ', sizeof word);
    spell(number, word + sizeof word);
    if (position >= self.flushed)
        memcpy(self.buffer + (position - self.flushed), word, sizeof word);
    else
        write_at(self.file, word, sizeof word, position);
}

void trace_line(const char *action)
{
    put_number('\n', self.rank);
    put_word(' ', action, strlen(action));
}

void trace_stretch(archsim_stretch stretch)
{
    *take_room(1) = ARCHSIM_RECORD_STRETCH_MARK;
    if (!self.abandoned)
        fwrite_unlocked(&stretch, sizeof stretch, 1, self.stretches);
}

void trace_declare_group(int64_t number, const int *ranks, int size)
{
    if (self.abandoned)
        return;
    fprintf(self.groups, "\n%d group %" PRId64, self.rank, number);
    for (int i = 0; i < size; i++)
        fprintf(self.groups, " %d", ranks[i]);
}

#define PATH_OF(path, pattern) (snprintf(path, PATH_MAX, pattern, self.folder, self.rank), path)

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static FILE *create_stream(const char *path)
{
    FILE *stream = self.abandoned ? NULL : fopen(path, "we");
    if (!stream)
        trace_abandon(strerror(errno));
    return stream;
}

FILE *trace_output_open(const char *folder, int rank)
{
    char path[PATH_MAX];
    snprintf(self.folder, sizeof self.folder, "%s", folder);
    self.rank = rank;
    if ((self.file = create(PATH_OF(path, ARCHSIM_RECORD_ACTIONS))) < 0) {
        bool taken = errno == EEXIST;
        trace_abandon(strerror(errno));
        snprintf(path, sizeof path, ARCHSIM_RECORD_TWICE, self.folder);
        if (taken)
            close(create(path));
    }
    self.groups = create_stream(PATH_OF(path, ARCHSIM_RECORD_GROUPS));
    self.stretches = create_stream(PATH_OF(path, ARCHSIM_RECORD_STRETCHES));
    if (self.stretches)
        setvbuf(self.stretches, self.stretch_buffer, _IOFBF, sizeof self.stretch_buffer);
    return self.notes = create_stream(PATH_OF(path, ARCHSIM_RECORD_NOTES));
}

void trace_output_restart(void)
{
    self.flushed = 0;
    self.used = 0;
    rewind(self.stretches);
    if (ftruncate(self.file, 0) != 0 || ftruncate(fileno(self.stretches), 0) != 0)
        trace_abandon(strerror(errno));
}

static void close_written(int file)
{
    if (close(file) != 0)
        trace_abandon(strerror(errno));
}

static void close_stream(FILE *stream)
{
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed)
        trace_abandon(strerror(errno));
}

void trace_output_close(const archsim_rank_summary *summary)
{
    flush();
    close_written(self.file);
    close_stream(self.groups);
    close_stream(self.stretches);
    close_stream(self.notes);
    char path[PATH_MAX];
    int file = create(PATH_OF(path, ARCHSIM_RECORD_SUMMARY));
    write_at(file, summary, sizeof *summary, 0);
    close_written(file);
    if (self.abandoned)
        unlink(path);
}
