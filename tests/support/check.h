/* Assertions and scratch files for all tests. */
#ifndef ARCHSIM_TESTS_CHECK_H
#define ARCHSIM_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "archsim/error.h"
#include "core/base/map.h"

/** Report and end the test. cmocka's own failures return, as far as a static analyser knows. */
_Noreturn void check_failed(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void check_close(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/** Relative comparison of doubles; cmocka compares only floats. */
#define assert_close(actual, expected, tolerance)                                                  \
    check_close(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_ok(call, err)                                                                       \
    ((call) == ARCHSIM_OK ? (void)0 : check_failed(__FILE__, __LINE__, "%s", (err)->message))
#define assert_that(condition)                                                                     \
    ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, "%s", #condition))

/** The next of a seeded series, from 0 to limit - 1. Start *draws at the seed. */
static inline int draw_below(uint64_t *draws, int limit)
{
    return (int)(archsim_mix(++*draws) % (uint64_t)limit);
}

/* The paths and texts below live until the program ends. */

/** printf into a new string. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** A path in this program's own folder, which is removed at exit. */
const char *scratch_path(const char *name);

/** Write text to scratch_path(name) and return that path. */
const char *scratch_file(const char *name, const char *text);

/** The whole content of a file that must exist. */
const char *file_text(const char *path);

/** A path in the reference material beside the checkout. If absent: a skip, or in CI a failure. */
const char *shared_path(const char *name);

/* cmocka counts a skip as a pass, so its result becomes a status that ctest can tell apart. */
int exit_status_of(int failures);
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, set_up, tear_down)                                           \
    exit_status_of(cmocka_run_group_tests_name(#tests, tests, set_up, tear_down))

#endif
