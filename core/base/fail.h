/* Filling in an archsim_error. */
#ifndef ARCHSIM_BASE_FAIL_H
#define ARCHSIM_BASE_FAIL_H

#include "archsim/error.h"

/** Where something was written. Without a file there is no prefix; line 0 is the whole file. */
typedef struct {
    const char *file;
    int line;
} archsim_location;

void archsim_error_set(archsim_error *err, archsim_location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/** Add to the end of the message. */
void archsim_error_append(archsim_error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Macros, so that the compiler and the analyser see which status results. */
#define archsim_fail_at(err, status, location, ...)                                                \
    (archsim_error_set(err, location, __VA_ARGS__), (archsim_status)(status))
#define archsim_fail(err, status, ...)                                                             \
    archsim_fail_at(err, status, (archsim_location){0}, __VA_ARGS__)
#define archsim_bad_input(err, location, ...)                                                      \
    archsim_fail_at(err, ARCHSIM_ERR_INPUT, location, __VA_ARGS__)
#define archsim_no_memory(err) archsim_fail(err, ARCHSIM_ERR_MEMORY, "out of memory")

/** Return on failure. Only for functions that have nothing to release. */
#define ARCHSIM_TRY(call)                                                                          \
    do {                                                                                           \
        archsim_status tried_ = (call);                                                            \
        if (tried_ != ARCHSIM_OK)                                                                  \
            return tried_;                                                                         \
    } while (0)

/** Finds the known name nearest to a misspelt one. Start as {.wanted = name}. */
typedef struct {
    const char *wanted;
    const char *nearest; /* NULL while none is near enough */
    int distance;
} archsim_suggestion;

void archsim_suggestion_offer(archsim_suggestion *suggestion, const char *known);

/** Append "; did you mean 'x'?" if a name was near. */
void archsim_error_suggest(archsim_error *err, const archsim_suggestion *suggestion);

#endif
