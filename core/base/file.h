/* Reading whole files, and writing files that appear whole or not at all. */
#ifndef ARCHSIM_BASE_FILE_H
#define ARCHSIM_BASE_FILE_H

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "core/base/arena.h"
#include "core/base/fail.h"

enum {
    ARCHSIM_MAX_FILE_BYTES = 1 << 30
};

/** Read a file or pipe. The caller frees *bytes, which has a zero byte after its *size. */
archsim_status archsim_file_read(const char *path, char **bytes, size_t *size, archsim_error *err);

/** The same, into an arena. */
archsim_status archsim_file_keep(const char *path, archsim_arena *arena, const char **bytes,
                                 size_t *size, archsim_error *err);

/** Refuse the include at `location` if, with it, too many files are read or they nest too deep. */
archsim_status archsim_include_check(size_t files, int depth, archsim_location location,
                                     archsim_error *err);

/** The path that `name` means when it stands in `file`. NULL when memory runs out. */
const char *archsim_path_beside(const char *file, const char *name, archsim_arena *arena);

/** Say "path: cannot verb: " and errno's reason. */
#define archsim_file_fail(path, verb, err)                                                         \
    archsim_fail(err, ARCHSIM_ERR_IO, "%s: cannot %s: %s", path, verb, strerror(errno))

/** A short relative path, taken from the running program's folder; in libarchsim.so, from bin. */
void archsim_path_beside_self(const char *name, char path[PATH_MAX]);

/** False for a pipe, which can be read only once, for a folder, and for a missing file. */
bool archsim_file_is_regular(const char *path);

/** Whether two paths lead to one regular file, through whatever links. */
bool archsim_file_same(const char *a, const char *b);

/**
 * A file being written. It is staged beside its path until it is committed; a device or a pipe is
 * written directly. Writers need not check each write, since committing does. Closed when zeroed.
 */
typedef struct {
    const char *path; /* as given; borrowed */
    FILE *stream;
    char *staged; /* where stream writes, for libraries that want a path; NULL if direct */
    char *target; /* path with its links resolved */
} archsim_outfile;

archsim_status archsim_outfile_open(const char *path, archsim_outfile *file, archsim_error *err);

/** Close count files and, only if all were written whole, put them in place. */
archsim_status archsim_outfile_commit(archsim_outfile *files, size_t count, archsim_error *err);

/** Close a file and remove what was staged. Does nothing to one that is closed or committed. */
void archsim_outfile_discard(archsim_outfile *file);

#endif
