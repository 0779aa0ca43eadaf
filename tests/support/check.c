#include "tests/support/check.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/arena.h"

static archsim_arena texts;
static bool skipped;
static char scratch_folder[] = "/tmp/archsim-test-XXXXXX";

void check_failed(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_close(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
        check_failed(file, line, "%.17g is not within %g of %.17g", actual, tolerance, expected);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part))
        check_failed(file, line, "\"%s\" is not in \"%s\"", part, text);
}

const char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = archsim_arena_vprintf(&texts, format, arguments);
    va_end(arguments);
    assert_that(text);
    return text;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (strstr(scratch_folder, "XXXXXX")) {
        assert_that(mkdtemp(scratch_folder));
        atexit(remove_scratch);
    }
    return text_of("%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_that(file);
    fputs(text, file);
    assert_that(fclose(file) == 0);
    return path;
}

const char *file_text(const char *path)
{
    struct stat info;
    assert_that(stat(path, &info) == 0);
    size_t size = (size_t)info.st_size;
    char *text = archsim_arena_alloc(&texts, size + 1, 1);
    FILE *file = fopen(path, "r");
    assert_that(text && file && fread(text, 1, size, file) == size);
    fclose(file);
    return text;
}

const char *shared_path(const char *name)
{
    const char *path = text_of("%s/../shared/%s", SOURCE_DIR, name);
    if (access(path, R_OK) != 0) {
        const char *ci = getenv("CI");
        if (ci && strcmp(ci, "true") == 0)
            check_failed(__FILE__, __LINE__, "%s is absent, and CI may not skip it", path);
        skipped = true;
        skip();
    }
    return path;
}

int exit_status_of(int failures)
{
    return failures ? EXIT_FAILURE : skipped ? SKIPPED_STATUS : EXIT_SUCCESS;
}
