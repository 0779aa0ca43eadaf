/* A graph's mapping as a table: each element runs its operations in the order of their rows. */
#include <stdlib.h>
#include <strings.h>

#include "core/algorithm/cycles.h"
#include "core/base/file.h"
#include "core/mapping/schedule/problem.h"
#include "core/text/table.h"
#include "core/text/words.h"

#define VERSION_MARK "# archsim mapping "

typedef struct {
    archsim_problem *problem;
    const archsim_algorithm *algorithm;
    const archsim_processor_list *named;
    archsim_mapping_result *mapped;
    archsim_error *err;
    archsim_table *table;
    archsim_names names; /* of the compute operations */
    int32_t *tasks;      /* by name */
    bool *listed;
    size_t count;
} reader;

static archsim_status find_task(reader *r, const char *name, int32_t *task)
{
    int64_t number = archsim_names_find(&r->names, name);
    if (number < 0 && *name == '\'') /* which keeps a spreadsheet from reading a formula */
        number = archsim_names_find(&r->names, name + 1);
    if (number >= 0) {
        *task = r->tasks[number];
        return ARCHSIM_OK;
    }
    archsim_error_set(r->err, archsim_table_location(r->table),
                      "the graph has no compute operation '%s'", name);
    archsim_names_suggest(&r->names, name, r->err);
    return ARCHSIM_ERR_INPUT;
}

static bool may_run(const reader *r, int32_t task, int32_t processor)
{
    const archsim_problem *problem = r->problem;
    archsim_processor_list named = r->named[task];
    bool allowed = !named.items;
    for (int32_t i = 0; named.items && i < named.count; i++)
        allowed |= named.items[i] == processor;
    const archsim_sort *sort = &problem->sorts.items[problem->processors.items[processor].sort];
    return allowed && isfinite(archsim_task_time(problem, (size_t)task, sort->spec, 1));
}

static archsim_status read_row(reader *r, const char *element, const char *name)
{
    archsim_location location = archsim_table_location(r->table);
    archsim_processor_list list;
    int32_t task;
    ARCHSIM_TRY(find_task(r, name, &task));
    if (r->listed[task])
        return archsim_bad_input(r->err, location, "'%s' stands twice; remove one", name);
    ARCHSIM_TRY(archsim_processors_named(r->problem, element, "cpu", location, &list));
    if (list.count > 1)
        return archsim_bad_input(r->err, location, "'%s' has %d cores; name one of them", element,
                                 list.count);
    if (!may_run(r, task, list.items[0]))
        return archsim_bad_input(r->err, location, "'%s' cannot run on %s; name another element",
                                 name, element);
    r->listed[task] = true;
    r->mapped->assignments[r->count++] = (archsim_assignment){task, list.items[0]};
    return ARCHSIM_OK;
}

/* A run's log will do as well, so rows of other kinds are passed over. */
static archsim_status read_rows(reader *r)
{
    int element, operation, kind = archsim_table_find(r->table, "kind");
    ARCHSIM_TRY(archsim_table_require(r->table, "element", &element, r->err));
    ARCHSIM_TRY(archsim_table_require(r->table, "operation", &operation, r->err));
    for (;;) {
        bool more;
        ARCHSIM_TRY(archsim_table_next(r->table, &more, r->err));
        if (!more)
            return ARCHSIM_OK;
        if (kind < 0 || strcasecmp(archsim_table_text(r->table, kind), "compute") == 0)
            ARCHSIM_TRY(read_row(r, archsim_table_text(r->table, element),
                                 archsim_table_text(r->table, operation)));
    }
}

static archsim_status check_order(reader *r, const char *path)
{
    archsim_arena *arena = &r->problem->arena;
    size_t count = r->algorithm->graph.tasks.count, lanes = r->problem->processors.count;
    int32_t *previous = archsim_arena_alloc(arena, count + lanes, sizeof *previous);
    if (!previous)
        return archsim_no_memory(r->err);
    memset(previous, -1, (count + lanes) * sizeof *previous);
    int32_t *last = previous + count;
    for (const archsim_assignment *row = r->mapped->assignments;
         row < r->mapped->assignments + r->count; row++) {
        previous[row->operation] = last[row->lane];
        last[row->lane] = row->operation;
    }
    return archsim_refuse_cycles(r->algorithm, previous, path, r->err);
}

/* A table's cells are trimmed, so a name also goes without its outer spaces, if that is free. */
static archsim_status list_names(reader *r, bool trimmed)
{
    for (size_t i = 0; i < r->algorithm->graph.tasks.count; i++) {
        const archsim_operation *operation = &r->algorithm->operations.items[i];
        const char *name = operation->name, *first = name + strspn(name, " ");
        size_t length = strlen(first), known = r->names.list.count;
        while (length > 0 && first[length - 1] == ' ')
            length--;
        if (operation->kind != ARCHSIM_COMPUTE || (trimmed && length == strlen(name)))
            continue;
        if (trimmed)
            name = archsim_arena_printf(&r->problem->arena, "%.*s", (int)length, first);
        if (!name || archsim_names_add(&r->names, name) < 0)
            return archsim_no_memory(r->err);
        if (r->names.list.count > known)
            r->tasks[known] = (int32_t)i;
    }
    return ARCHSIM_OK;
}

static archsim_status read_table(reader *r, const char *path, char *bytes, size_t size)
{
    const char *mark = strstr(bytes, VERSION_MARK);
    if (mark && strtol(mark + strlen(VERSION_MARK), NULL, 10) > 1)
        return archsim_bad_input(r->err, (archsim_location){.file = path},
                                 "the file has a later format, and this archsim reads version 1");
    ARCHSIM_TRY(list_names(r, false));
    ARCHSIM_TRY(list_names(r, true));
    FILE *stream = fmemopen(bytes, size, "r");
    if (!stream)
        return archsim_file_fail(path, "read", r->err);
    ARCHSIM_TRY(archsim_table_open_stream(stream, path, "element operation", &r->table, r->err));
    ARCHSIM_TRY(read_rows(r));
    for (size_t i = 0; i < r->names.list.count; i++) {
        if (!r->listed[r->tasks[i]])
            return archsim_bad_input(r->err, (archsim_location){.file = path},
                                     "'%s' is missing; give every compute operation a row",
                                     r->names.list.items[i]);
    }
    return check_order(r, path);
}

archsim_status archsim_mapping_read(archsim_problem *problem, const char *path,
                                    const archsim_processor_list *named,
                                    archsim_mapping_result *mapped)
{
    size_t count = problem->run->algorithm->graph.tasks.count, size;
    reader r = {.problem = problem,
                .algorithm = problem->run->algorithm,
                .named = named,
                .mapped = mapped,
                .err = problem->run->err,
                .tasks = archsim_arena_alloc(&problem->arena, 2 * count, sizeof *r.tasks),
                .listed = archsim_arena_alloc(&problem->arena, count, sizeof *r.listed)};
    if (!r.tasks || !r.listed)
        return archsim_no_memory(r.err);
    char *bytes;
    ARCHSIM_TRY(archsim_file_read(path, &bytes, &size, r.err));
    archsim_status status = read_table(&r, path, bytes, size);
    archsim_table_destroy(r.table);
    archsim_names_clear(&r.names);
    free(bytes);
    return status;
}
