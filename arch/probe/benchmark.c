#include "arch/probe/benchmark.h"

#include <stdlib.h>
#include <strings.h>

#include "core/base/file.h"
#include "core/text/lines.h"

enum {
    MOST_WORDS = 16,
    MOST_RANKS = 1 << 24
};

#define BLANKS " \t\r"

typedef enum {
    MICROSECONDS,
    MEGABYTES_A_SECOND,
    MESSAGES_A_SECOND
} reading;

/* IMB's tables name their column; in OSU's it is the second. */
static const struct benchmark {
    const char *title, *column;
    archsim_pattern pattern;
    reading reading;
    double directions;
    int64_t ranks;
    archsim_collective_kind collective;
} benchmarks[] = {
    {"Benchmarking PingPong", "t[usec]", ARCHSIM_PING_PONG, MICROSECONDS, 1, .ranks = 2},
    {"Benchmarking Sendrecv", "t_avg[usec]", ARCHSIM_RING, MICROSECONDS, 1, .ranks = 0},
    {"Benchmarking Uniband", "Msg/sec", ARCHSIM_PAIRS, MESSAGES_A_SECOND, 1, .ranks = 0},
    {"Benchmarking Alltoall", "t_avg[usec]", ARCHSIM_EACH_TO_ALL, MICROSECONDS, 1, 0,
     ARCHSIM_ALLTOALL},
    {"MPI Latency Test", NULL, ARCHSIM_PING_PONG, MICROSECONDS, 1, .ranks = 2},
    {"MPI Bandwidth Test", NULL, ARCHSIM_PAIRS, MEGABYTES_A_SECOND, 1, .ranks = 2},
    {"MPI Bi-Directional Bandwidth Test", NULL, ARCHSIM_PAIRS, MEGABYTES_A_SECOND, 2, .ranks = 2},
    {"MPI Multiple Bandwidth / Message Rate Test", NULL, ARCHSIM_PAIRS, MEGABYTES_A_SECOND, 1,
     .ranks = 2},
    {"MPI All-to-All Personalized Exchange Latency Test", NULL, ARCHSIM_EACH_TO_ALL, MICROSECONDS,
     1, 0, ARCHSIM_ALLTOALL},
    {"Benchmarking Allreduce", "t_avg[usec]", ARCHSIM_RELAYING, MICROSECONDS, 1, 0,
     ARCHSIM_ALLREDUCE},
    {"MPI Allreduce Latency Test", NULL, ARCHSIM_RELAYING, MICROSECONDS, 1, 0, ARCHSIM_ALLREDUCE},
    {"Benchmarking Allgather", "t_avg[usec]", ARCHSIM_RELAYING, MICROSECONDS, 1, 0,
     ARCHSIM_ALLGATHER},
    {"MPI Allgather Latency Test", NULL, ARCHSIM_RELAYING, MICROSECONDS, 1, 0, ARCHSIM_ALLGATHER},
    {"Benchmarking Barrier", "t_avg[usec]", ARCHSIM_RELAYING, MICROSECONDS, 1, 0, ARCHSIM_BARRIER},
    {"MPI Barrier Latency Test", NULL, ARCHSIM_RELAYING, MICROSECONDS, 1, 0, ARCHSIM_BARRIER},
    {"Benchmarking Bcast", "t_max[usec]", ARCHSIM_RELAYING, MICROSECONDS, 1, 0, ARCHSIM_BROADCAST},
    {"MPI Broadcast Latency Test", NULL, ARCHSIM_RELAYING, MICROSECONDS, 1, 0, ARCHSIM_BROADCAST},
};

typedef struct {
    archsim_probe *probe;
    archsim_benchmark_tables *tables;
    archsim_location location;
    const struct benchmark *benchmark; /* NULL outside a table that is of use */
    archsim_benchmark_table table;
    size_t column, columns; /* 0 until the header */
    archsim_names unused;
    archsim_error *err;
} reader;

static archsim_status close_table(reader *r)
{
    bool has_rows = r->benchmark && r->table.curve.count > 0;
    r->benchmark = NULL;
    return !has_rows || archsim_array_push(r->tables, r->table) ? ARCHSIM_OK
                                                                : archsim_no_memory(r->err);
}

static archsim_status open_table(reader *r, const char *title)
{
    ARCHSIM_TRY(close_table(r));
    for (size_t i = 0; i < ARCHSIM_COUNT(benchmarks); i++) {
        size_t length = strlen(benchmarks[i].title);
        if (strncasecmp(title, benchmarks[i].title, length) == 0 && strchr(BLANKS, title[length]))
            r->benchmark = &benchmarks[i];
    }
    if (!r->benchmark) {
        size_t known = r->unused.list.count;
        if (archsim_names_add(&r->unused, title) < 0)
            return archsim_no_memory(r->err);
        return r->unused.list.count == known
                   ? ARCHSIM_OK
                   : archsim_probe_remark(r->probe, r->err, "%s:%d: not used: %.80s",
                                          r->location.file, r->location.line, title);
    }
    r->table =
        (archsim_benchmark_table){r->benchmark->pattern, r->benchmark->ranks,
                                  .line = r->location.line, .collective = r->benchmark->collective};
    r->table.understates = r->table.collective == ARCHSIM_BROADCAST && !r->benchmark->column;
    r->column = r->columns = 0;
    return ARCHSIM_OK;
}

static archsim_status read_ranks(const reader *r, const char *text, int64_t *ranks)
{
    *ranks = strtoll(text, NULL, 10);
    if (*ranks < 1 || *ranks > MOST_RANKS)
        return archsim_bad_input(r->err, r->location,
                                 "the number of processes must be from 1 to %d", MOST_RANKS);
    return ARCHSIM_OK;
}

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static archsim_status read_comment(reader *r, const char *text)
{
    const char *rest;
    if (after(text, "Benchmarking "))
        return open_table(r, text);
    if ((rest = after(text, "OSU ")))
        return open_table(r, rest);
    /* With several types, OSU prints a table for each under one title. */
    if (after(text, "All processes entering") ||
        (after(text, "Datatype:") && r->table.curve.count > 0))
        return close_table(r);
    if ((rest = after(text, "#processes ="))) {
        ARCHSIM_TRY(read_ranks(r, rest, &r->table.ranks));
    } else if ((rest = after(text, "[ pairs:"))) {
        ARCHSIM_TRY(read_ranks(r, rest, &r->table.ranks));
        r->table.ranks *= 2;
    } else if (*text == '(' && strstr(text, "additional process")) {
        ARCHSIM_TRY(read_ranks(r, text + 1, &r->table.idle_ranks));
    }
    return ARCHSIM_OK;
}

static archsim_status read_header(reader *r, char *const *words, size_t count)
{
    r->columns = count;
    for (r->column = count - 1; r->column > 0; r->column--) {
        if (strcmp(words[r->column], r->benchmark->column) == 0)
            return ARCHSIM_OK;
    }
    return archsim_bad_input(r->err, r->location, "this table has no column %s",
                             r->benchmark->column);
}

static archsim_status read_number(const reader *r, const char *word, double *number)
{
    archsim_value value;
    if (word[strspn(word, "0123456789.eE+")] ||
        archsim_quantity_parse(word, ARCHSIM_NUMBER, r->location, &value, NULL) != ARCHSIM_OK ||
        (*number = archsim_value_real(value)) > 1e15)
        return archsim_bad_input(r->err, r->location,
                                 "'%.40s' must be a number such as 12.5; give the "
                                 "benchmark's output as it was printed",
                                 word);
    return ARCHSIM_OK;
}

/* Its one row has no size. */
static bool is_barrier(const reader *r)
{
    return r->table.pattern == ARCHSIM_RELAYING && r->table.collective == ARCHSIM_BARRIER;
}

static archsim_status add_row(reader *r, double bytes, double figure)
{
    archsim_message_curve *curve = &r->table.curve;
    /* An empty collective sends nothing, and a figure may be rounded to zero. */
    if (figure == 0 || (bytes == 0 && r->table.pattern != ARCHSIM_PING_PONG && !is_barrier(r)))
        return ARCHSIM_OK;
    if (curve->count > 0 && bytes <= curve->points[curve->count - 1].bytes)
        return archsim_bad_input(r->err, r->location,
                                 "the sizes of a table must rise; if two jobs wrote "
                                 "to this file, give each its own");
    if (curve->count == ARCHSIM_MOST_SIZES)
        return archsim_fail_at(r->err, ARCHSIM_ERR_LIMIT, r->location,
                               "a table has at most %d sizes", ARCHSIM_MOST_SIZES);
    reading kind = r->benchmark->reading;
    double seconds = kind == MICROSECONDS        ? 1e-6 * figure
                     : kind == MESSAGES_A_SECOND ? 1 / figure
                                                 : bytes / (1e6 * figure);
    curve->points[curve->count].bytes = bytes;
    curve->points[curve->count++].seconds = seconds * r->benchmark->directions;
    return ARCHSIM_OK;
}

static archsim_status read_row(reader *r, char *const *words, size_t count)
{
    size_t column = r->benchmark->column ? r->column : !is_barrier(r);
    for (size_t i = 1; i < count && i <= column; i++) {
        if (after(words[i], "out-of-mem") || after(words[i], "time-out") ||
            after(words[i], "int-overflow"))
            return archsim_probe_remark(r->probe, r->err, "%s:%d: no time for %.20s bytes: %.*s",
                                        r->location.file, r->location.line, words[0],
                                        (int)strcspn(words[i], ".;"), words[i]);
    }
    if (r->benchmark->column && column == 0)
        return archsim_bad_input(r->err, r->location,
                                 "the header, which starts with #bytes, must come before this row");
    if (count <= column || count < r->columns)
        return archsim_bad_input(r->err, r->location,
                                 "this row is cut short; remove it, or run the benchmark again");
    double bytes, figure;
    ARCHSIM_TRY(read_number(r, words[0], &bytes));
    ARCHSIM_TRY(read_number(r, words[column], &figure));
    ARCHSIM_TRY(add_row(r, is_barrier(r) ? 0 : bytes, figure));
    return is_barrier(r) ? close_table(r) : ARCHSIM_OK;
}

/* A job's log may hold other text around the tables, and warnings within them. */
static archsim_status read_line(reader *r, char *line)
{
    line = archsim_line_undecorate(line);
    line += strspn(line, BLANKS);
    for (size_t length = strlen(line); length > 0 && strchr(BLANKS, line[length - 1]); length--)
        line[length - 1] = '\0';
    bool is_header = after(line, "#bytes") || after(line, "#repetitions");
    if (*line == '#' && !is_header)
        return read_comment(r, line + 1 + strspn(line + 1, BLANKS));
    char *words[MOST_WORDS], *rest;
    size_t count = 0;
    for (char *word = strtok_r(line, BLANKS, &rest); word && count < MOST_WORDS;
         word = strtok_r(NULL, BLANKS, &rest))
        words[count++] = word;
    if (!r->benchmark || count == 0)
        return ARCHSIM_OK;
    if (is_header && r->benchmark->column)
        return read_header(r, words, count);
    return words[0][strspn(words[0], "0123456789,.")] ? ARCHSIM_OK : read_row(r, words, count);
}

static archsim_status read_text(reader *r, char *text)
{
    for (char *line; (line = archsim_line_take(&text, &r->location.line));)
        ARCHSIM_TRY(read_line(r, line));
    ARCHSIM_TRY(close_table(r));
    if (r->tables->count > 0 || r->unused.list.count > 0)
        return ARCHSIM_OK;
    return archsim_bad_input(
        r->err, (archsim_location){.file = r->location.file},
        "there are no results here; give what IMB-MPI1 or an OSU benchmark printed, "
        "as plain text, with its '# Benchmarking' or '# OSU' lines");
}

archsim_status archsim_benchmark_read(archsim_probe *probe, const char *path,
                                      archsim_benchmark_tables *tables, archsim_error *err)
{
    char *text;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(path, &text, &size, err));
    reader r = {.probe = probe, .tables = tables, .location.file = path, .err = err};
    archsim_status status =
        strlen(text) == size
            ? read_text(&r, text)
            : archsim_bad_input(err, r.location,
                                "this file has zero bytes in it; save it as plain text in UTF-8");
    archsim_names_clear(&r.unused);
    free(text);
    return status;
}
