/* The lines of a text: of a long file a few at a time, in little memory, or of one in memory. */
#ifndef ARCHSIM_TEXT_LINES_H
#define ARCHSIM_TEXT_LINES_H

#include <stdio.h>
#include <string.h>

#include "core/base/array.h"
#include "core/text/units.h"

enum {
    ARCHSIM_LINES_SLACK = 32 /* so many bytes past a line's end may be read, to compare words */
};

/** Closed when zeroed. It keeps its buffer from one file to the next. */
typedef struct {
    const char *at, *end;      /* whole lines that are still to be scanned; each ends in '\n' */
    archsim_location location; /* the caller counts the lines */
    FILE *file;
    ARCHSIM_ARRAY(char) buffer;
} archsim_lines;

/** Read the bytes or, if they are NULL, the file. Both they and the path must outlive the scan. */
archsim_status archsim_lines_open(archsim_lines *lines, const char *path, const char *bytes,
                                  size_t size, archsim_error *err);

/** Replace the lines by the next ones. At the end of the file there are none. */
archsim_status archsim_lines_fill(archsim_lines *lines, archsim_error *err);
void archsim_lines_release(archsim_lines *lines);

/** Past a byte order mark. */
static inline const char *archsim_text_start(const char *text)
{
    return text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf' ? text + 3 : text;
}

/** The bytes of the LF, CRLF or CR that stands here; 0 at the end of the text. */
static inline size_t archsim_line_end_length(const char *at)
{
    return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0';
}

/** Cut the next line off *rest and count it in *line, which starts at 0. NULL after the last. */
char *archsim_line_take(char **rest, int *line);

/**
 * A line as its program printed it: without a terminal's colours, the label that srun or mpirun
 * put before it, or a web page's no-break spaces. Edits the line, and returns its new start.
 */
char *archsim_line_undecorate(char *line);

/** For messages: the word that starts here, shortened, or "the end of the line". */
archsim_quantity_text archsim_quote_word(const char *at);

static inline bool archsim_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool archsim_is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool archsim_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *archsim_skip_blanks(const char *at)
{
    while (archsim_is_blank(*at))
        at++;
    return at;
}

/** Past a run of digits; NULL if there are none, or more than 18. */
static inline const char *archsim_scan_digits(const char *at, int64_t *value)
{
    const char *first = at;
    uint64_t sum = 0;
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') < 10; at++)
        sum = 10 * sum + digit;
    *value = (int64_t)sum;
    return (size_t)(at - first - 1) < 18 ? at : NULL;
}

#endif
