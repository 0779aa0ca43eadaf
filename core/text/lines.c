#include "core/text/lines.h"

#include <stdlib.h>

#include "core/base/file.h"

enum {
    READ_BYTES = 64 << 10,
    LONGEST_LINE_BYTES = 64 << 20,
    MOST_LINES = 2000000000,
    QUOTED_BYTES = 32
};

char *archsim_line_take(char **rest, int *line)
{
    char *start = *rest + (*line ? 0 : archsim_text_start(*rest) - *rest);
    if (!*start)
        return NULL;
    char *end = start + strcspn(start, "\r\n");
    *rest = end + archsim_line_end_length(end);
    *end = '\0';
    ++*line;
    return start;
}

char *archsim_line_undecorate(char *line)
{
    char *to = line;
    for (const char *from = line; *from;) {
        if (from[0] == '\033' && from[1] == '[') {
            from += 2 + strspn(from + 2, "0123456789;?");
            from += archsim_is_letter(*from);
        } else if (from[0] == '\xc2' && from[1] == '\xa0') {
            *to++ = ' ';
            from += 2;
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
    char *tag = strstr(line, "<stdout>:"), *colon = line + strspn(line, " 0123456789");
    if (tag)
        return tag + strlen("<stdout>:");
    return *colon == ':' && (unsigned char)colon[1] <= ' ' ? colon + 1 : line;
}

archsim_quantity_text archsim_quote_word(const char *at)
{
    archsim_quantity_text quoted = {"the end of the line"};
    int length = 0;
    while (length < QUOTED_BYTES && (unsigned char)at[length] > ' ')
        length++;
    if (length > 0)
        snprintf(quoted.text, sizeof quoted.text, "'%.*s'", length, at);
    else if (*at != '\n')
        snprintf(quoted.text, sizeof quoted.text, "the byte %d", *at);
    return quoted;
}

archsim_status archsim_lines_open(archsim_lines *lines, const char *path, const char *bytes,
                                  size_t size, archsim_error *err)
{
    if (lines->file)
        fclose(lines->file);
    lines->at = lines->end = NULL;
    lines->buffer.count = 0;
    lines->location = (archsim_location){path, 0};
    lines->file = bytes ? fmemopen((char *)bytes, size, "r") : fopen(path, "re");
    if (!lines->file)
        return archsim_file_fail(path, "read", err);
    setvbuf(lines->file, NULL, bytes ? _IOFBF : _IONBF, 0);
    return ARCHSIM_OK;
}

/* Append to the buffer, and end the file's last line. */
static archsim_status read_more(archsim_lines *lines, archsim_error *err)
{
    archsim_location next = {lines->location.file, lines->location.line + 1};
    if (lines->buffer.count > LONGEST_LINE_BYTES || next.line > MOST_LINES)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, next,
                               "a file may have at most %d lines, of at most %d MiB", MOST_LINES,
                               LONGEST_LINE_BYTES >> 20);
    if (!archsim_array_reserve(&lines->buffer,
                               lines->buffer.count + READ_BYTES + 1 + ARCHSIM_LINES_SLACK))
        return archsim_no_memory(err);
    char *text = lines->buffer.items;
    size_t count = lines->buffer.count;
    count += fread(text + count, 1, READ_BYTES, lines->file);
    if (ferror(lines->file))
        return archsim_file_fail(lines->location.file, "read", err);
    if (feof(lines->file) && count > 0 && text[count - 1] != '\n')
        text[count++] = '\n';
    memset(text + count, 0, ARCHSIM_LINES_SLACK);
    lines->buffer.count = count;
    return ARCHSIM_OK;
}

archsim_status archsim_lines_fill(archsim_lines *lines, archsim_error *err)
{
    bool first = !lines->end;
    if (!first) {
        lines->buffer.count -= (size_t)(lines->end - lines->buffer.items);
        memmove(lines->buffer.items, lines->end, lines->buffer.count);
    }
    const char *newline = NULL;
    while (!newline && !feof(lines->file)) {
        size_t searched = lines->buffer.count;
        ARCHSIM_TRY(read_more(lines, err));
        newline = memrchr(lines->buffer.items + searched, '\n', lines->buffer.count - searched);
    }
    lines->at = first && newline ? archsim_text_start(lines->buffer.items) : lines->buffer.items;
    lines->end = newline ? newline + 1 : lines->at;
    const char *stop = first && newline ? lines->at + strcspn(lines->at, "\r\n") : "";
    if (*stop == '\r' && *archsim_skip_blanks(stop) != '\n')
        return archsim_bad_input(err, ((archsim_location){lines->location.file, 1}),
                                 "the lines end in a carriage return alone; save the file with "
                                 "Unix or Windows line ends");
    return ARCHSIM_OK;
}

void archsim_lines_release(archsim_lines *lines)
{
    if (lines->file)
        fclose(lines->file);
    free(lines->buffer.items);
    *lines = (archsim_lines){0};
}
