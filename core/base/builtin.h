/* Files that the build embeds in the library, so that an installed copy needs no search path. */
#ifndef ARCHSIM_BASE_BUILTIN_H
#define ARCHSIM_BASE_BUILTIN_H

#include <stddef.h>

typedef struct {
    const char *name;  /* the file's name without its extension: "salomon" */
    const char *file;  /* "salomon.xml" */
    const char *bytes; /* followed by a zero byte that size leaves out */
    size_t size;
} archsim_builtin;

/* One table a folder, sorted by file, and ended by a row whose name is NULL. */
extern const archsim_builtin archsim_builtin_machines[];     /* arch/machines */
extern const archsim_builtin archsim_builtin_collectives[];  /* arch/collectives */
extern const archsim_builtin archsim_builtin_algorithms[];   /* algo/algorithms */
extern const archsim_builtin archsim_builtin_calibrations[]; /* algo/calibrations */
extern const archsim_builtin archsim_builtin_assets[];       /* viz/assets */

/** The row with that name or file, or NULL. */
const archsim_builtin *archsim_builtin_find(const archsim_builtin *table, const char *name);

/** The row with that name, or NULL: "salomon" is the built-in, and "salomon.xml" a user's copy. */
const archsim_builtin *archsim_builtin_named(const archsim_builtin *table, const char *name);

#endif
