/* Scanning long text files fast: a few whole lines at a time, in little memory. */
#ifndef ARCHSIM_ALGO_LINES_H
#define ARCHSIM_ALGO_LINES_H

#include <stdio.h>
#include <string.h>

#include "algo/reader/readers.h"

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

/** input's path must outlive the scan. Only a whole input's bytes are used. */
archsim_status archsim_lines_open(archsim_lines *lines, const archsim_algorithm_input *input,
                                  archsim_error *err);

/** Replace the lines by the next ones. At the end of the file there are none. */
archsim_status archsim_lines_fill(archsim_lines *lines, archsim_error *err);
void archsim_lines_release(archsim_lines *lines);

/** Past a byte order mark. */
const char *archsim_text_start(const char *text);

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
