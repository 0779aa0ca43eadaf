#include "core/base/fail.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 64
};

__attribute__((format(printf, 2, 0))) static void append(archsim_error *err, const char *format,
                                                         va_list arguments)
{
    size_t used = strlen(err->message);
    vsnprintf(err->message + used, sizeof err->message - used, format, arguments);
}

void archsim_error_set(archsim_error *err, archsim_location location, const char *format, ...)
{
    if (!err)
        return;
    /* Built aside, because an argument may be the old message. */
    archsim_error fresh = {{0}};
    if (location.file && location.line > 0)
        archsim_error_append(&fresh, "%s:%d: ", location.file, location.line);
    else if (location.file)
        archsim_error_append(&fresh, "%s: ", location.file);
    va_list arguments;
    va_start(arguments, format);
    append(&fresh, format, arguments);
    va_end(arguments);
    *err = fresh;
}

void archsim_error_append(archsim_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list arguments;
    va_start(arguments, format);
    append(err, format, arguments);
    va_end(arguments);
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Edits between two names, ignoring case; swapping two neighbours counts as one. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(cost[i - 1][j - 1] + differs, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void archsim_suggestion_offer(archsim_suggestion *suggestion, const char *known)
{
    int wanted_length = (int)strnlen(suggestion->wanted, LONGEST_COMPARED);
    int known_length = (int)strnlen(known, LONGEST_COMPARED);
    int distance = edit_distance(suggestion->wanted, wanted_length, known, known_length);
    if (distance > 1 + wanted_length / 4)
        return;
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}

void archsim_error_suggest(archsim_error *err, const archsim_suggestion *suggestion)
{
    if (suggestion->nearest)
        archsim_error_append(err, "; did you mean '%s'?", suggestion->nearest);
}
