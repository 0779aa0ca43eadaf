/* The memory and the notes that a study's result owns. */
#ifndef ARCHSIM_STUDY_WORKSPACE_H
#define ARCHSIM_STUDY_WORKSPACE_H

#include "archsim/runs.h"
#include "archsim/study.h"
#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/fail.h"

/** Running out of memory is remembered, so that text can be built without a check at each step. */
typedef struct {
    archsim_arena arena;
    ARCHSIM_ARRAY(const char *) notes;
    bool failed;
} archsim_workspace;

/** A zeroed result of that size, and its workspace. NULL when memory runs out. */
void *archsim_workspace_create(size_t result_size, archsim_workspace **space);

/** Release a result and all in its workspace. NULL is allowed. */
void archsim_workspace_destroy(void *result);

/** Zeroed room, or NULL. */
void *archsim_workspace_alloc(archsim_workspace *space, size_t count, size_t item_size);

/** Never NULL: "" when memory runs out. */
const char *archsim_workspace_printf(archsim_workspace *space, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const char *archsim_workspace_text(archsim_workspace *space, const char *text);

/** list, then the separator unless list is empty, then item. */
const char *archsim_workspace_join(archsim_workspace *space, const char *list,
                                   const char *separator, const char *item);

/** The path from the root, or as it is given if there is no such file. */
const char *archsim_workspace_full_path(archsim_workspace *space, const char *path);

/** Add a sentence, unless it is there already. */
void archsim_workspace_note(archsim_workspace *space, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/** Note the rows of the runs' tables that were left out because they did not complete. */
void archsim_note_unfinished(archsim_workspace *space, const archsim_runs *runs);

/** Hand the notes to the subject, and report any allocation that failed. */
archsim_status archsim_workspace_finish(archsim_workspace *space, archsim_subject *subject,
                                        archsim_error *err);

#endif
