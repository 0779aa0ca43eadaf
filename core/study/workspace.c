#include "core/study/workspace.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "core/calibration/runs.h"

typedef struct {
    archsim_workspace space;
    alignas(max_align_t) char result[];
} owner;

void *archsim_workspace_create(size_t result_size, archsim_workspace **space)
{
    owner *owned = calloc(1, sizeof *owned + result_size);
    if (!owned)
        return NULL;
    *space = &owned->space;
    return owned->result;
}

void archsim_workspace_destroy(void *result)
{
    if (!result)
        return;
    owner *owned = (owner *)((char *)result - offsetof(owner, result));
    archsim_arena_clear(&owned->space.arena);
    free(owned->space.notes.items);
    free(owned);
}

void *archsim_workspace_alloc(archsim_workspace *space, size_t count, size_t item_size)
{
    void *items = archsim_arena_alloc(&space->arena, count, item_size);
    space->failed |= !items;
    return items;
}

static const char *checked(archsim_workspace *space, const char *text)
{
    space->failed |= !text;
    return text ? text : "";
}

const char *archsim_workspace_printf(archsim_workspace *space, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = archsim_arena_vprintf(&space->arena, format, arguments);
    va_end(arguments);
    return checked(space, text);
}

const char *archsim_workspace_text(archsim_workspace *space, const char *text)
{
    return checked(space, archsim_arena_text(&space->arena, text));
}

const char *archsim_workspace_join(archsim_workspace *space, const char *list,
                                   const char *separator, const char *item)
{
    return archsim_workspace_printf(space, "%s%s%s", list, *list ? separator : "", item);
}

const char *archsim_workspace_full_path(archsim_workspace *space, const char *path)
{
    char full[PATH_MAX];
    return archsim_workspace_text(space, realpath(path, full) ? full : path);
}

void archsim_workspace_note(archsim_workspace *space, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = checked(space, archsim_arena_vprintf(&space->arena, format, arguments));
    va_end(arguments);
    for (size_t i = 0; i < space->notes.count; i++) {
        if (strcmp(space->notes.items[i], note) == 0)
            return;
    }
    space->failed |= !archsim_array_push(&space->notes, note);
}

void archsim_note_unfinished(archsim_workspace *space, const archsim_runs *runs)
{
    size_t count = archsim_runs_unfinished(runs);
    if (count > 0)
        archsim_workspace_note(space, "Left out %zu run%s that did not complete.", count,
                               count == 1 ? "" : "s");
}

archsim_status archsim_workspace_finish(archsim_workspace *space, archsim_subject *subject,
                                        archsim_error *err)
{
    subject->notes = space->notes.items;
    subject->note_count = space->notes.count;
    return space->failed ? archsim_no_memory(err) : ARCHSIM_OK;
}
