#include "core/algorithm/cycles.h"

#include <stdlib.h>

enum {
    NAMED_IN_CYCLE = 20
};

typedef struct {
    size_t followed;
    bool on_path;
} mark;

typedef struct {
    const archsim_algorithm *algorithm;
    const int32_t *previous;
    const char *mapping_file;
    int32_t *path;
    mark *marks;
    archsim_error *err;
} walk;

/* The path runs from a task to one that it waits for, and ends by meeting `again` once more. */
static archsim_status report_cycle(const walk *w, size_t length, int32_t again)
{
    const archsim_operation *operations = w->algorithm->operations.items;
    const archsim_task *tasks = w->algorithm->graph.tasks.items;
    const int32_t *path = w->path;
    for (; *path != again; length--)
        path++;
    archsim_error_set(w->err,
                      w->previous ? (archsim_location){.file = w->mapping_file}
                                  : operations[again].location,
                      "operations wait for each other in a cycle: ");
    size_t named = 0;
    for (size_t i = 0; i < length; i++) {
        bool is_edge = i > 0 && tasks[path[i]].sender && tasks[path[i]].receiver;
        if (!is_edge && named++ < NAMED_IN_CYCLE)
            archsim_error_append(w->err, "'%.60s' after ", operations[path[i]].name);
    }
    if (named > NAMED_IN_CYCLE)
        archsim_error_append(w->err, "%zu more after ", named - NAMED_IN_CYCLE);
    archsim_error_append(w->err, "'%.60s'; %s", operations[again].name,
                         w->previous ? "list each operation below those that it waits for"
                                     : "remove one of these dependencies");
    return ARCHSIM_ERR_INPUT;
}

/* Depth first, with a stack of its own, since a chain may be as long as the graph. */
static archsim_status walk_from(const walk *w, int32_t first)
{
    w->path[0] = first;
    for (size_t length = 1; length > 0;) {
        int32_t top = w->path[length - 1];
        const archsim_task *task = &w->algorithm->graph.tasks.items[top];
        mark *own = &w->marks[top];
        bool queues = w->previous && w->previous[top] >= 0;
        own->on_path = own->followed < task->after_count + queues;
        if (!own->on_path) {
            length--;
            continue;
        }
        int32_t next = queues && own->followed == task->after_count ? w->previous[top]
                                                                    : task->after[own->followed];
        own->followed++;
        if (w->marks[next].on_path)
            return report_cycle(w, length, next);
        w->path[length++] = next;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_refuse_cycles(const archsim_algorithm *algorithm, const int32_t *previous,
                                     const char *mapping_file, archsim_error *err)
{
    size_t count = algorithm->graph.tasks.count;
    walk w = {algorithm,
              previous,
              mapping_file,
              calloc(count + 1, sizeof *w.path),
              calloc(count + 1, sizeof *w.marks),
              err};
    archsim_status status = w.path && w.marks ? ARCHSIM_OK : archsim_no_memory(err);
    for (size_t first = 0; first < count && status == ARCHSIM_OK; first++)
        status = walk_from(&w, (int32_t)first);
    free(w.path);
    free(w.marks);
    return status;
}
