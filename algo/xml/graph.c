/* Explicit graphs: operations, their dependencies, and the check for cycles. */
#include <string.h>

#include "algo/reader/graph.h"
#include "algo/xml/reader.h"
#include "core/text/words.h"

static archsim_status read_name(archsim_reader *reader, const archsim_xml *element,
                                const char **name)
{
    if (archsim_xml_get(element, "name"))
        return archsim_reader_declare(reader, &reader->operation_names, element, name);
    archsim_names *names = &reader->operation_names;
    size_t number = names->list.count;
    do
        *name = archsim_arena_printf(reader->arena, "%s #%zu", element->name, ++number);
    while (*name && archsim_names_find(names, *name) >= 0);
    return *name && archsim_names_add(names, *name) >= 0 ? ARCHSIM_OK
                                                         : archsim_no_memory(reader->err);
}

static archsim_status read_compute(archsim_reader *reader, const archsim_xml *element,
                                   archsim_task *task)
{
    ARCHSIM_TRY(archsim_reader_check(
        reader, element, "name on needs memory " ARCHSIM_COST_ATTRIBUTES " after start about", ""));
    ARCHSIM_TRY(archsim_reader_text(reader, element, "on", &task->on));
    ARCHSIM_TRY(archsim_reader_text(reader, element, "needs", &task->needs));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "memory", &ARCHSIM_SIZE, &task->memory));
    if (task->on && task->needs)
        return archsim_bad_input(reader->err, element->location,
                                 "<compute> has both 'on' and 'needs'; name an element, or leave "
                                 "archsim to choose one of a kind");
    reader->algorithm->graph.unplaced |= !task->on;
    return archsim_reader_cost(reader, element, &task->cost);
}

static archsim_status read_transfer(archsim_reader *reader, const archsim_xml *element,
                                    archsim_task *task)
{
    ARCHSIM_TRY(archsim_reader_check(
        reader, element, "name from to " ARCHSIM_AMOUNT_ATTRIBUTES " defer delay after start about",
        ""));
    ARCHSIM_TRY(archsim_reader_defer(reader, element, &task->defer));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "from", &task->from));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "to", &task->to));
    return archsim_reader_amount(reader, element, true, &task->amount);
}

archsim_status archsim_reader_task(archsim_reader *reader, const archsim_xml *element)
{
    bool computes = strcmp(element->name, "compute") == 0;
    archsim_task task = {0};
    archsim_operation operation = {.kind = computes ? ARCHSIM_COMPUTE : ARCHSIM_TRANSFER,
                                   .location = element->location};
    reader->statements++;
    ARCHSIM_TRY((computes ? read_compute : read_transfer)(reader, element, &task));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "start", &ARCHSIM_TIME, &task.start));
    ARCHSIM_TRY(read_name(reader, element, &operation.name));
    const char *after = archsim_xml_get(element, "after");
    const char *kept = after ? archsim_arena_text(&reader->scratch, after) : NULL;
    if ((after && !kept) || !archsim_array_push(&reader->algorithm->graph.tasks, task) ||
        !archsim_array_push(&reader->algorithm->operations, operation) ||
        !archsim_array_push(&reader->afters, kept))
        return archsim_no_memory(reader->err);
    return ARCHSIM_OK;
}

static archsim_status link_task(archsim_reader *reader, size_t index)
{
    archsim_task *task = &reader->algorithm->graph.tasks.items[index];
    const char *text = reader->afters.items[index];
    if (!text)
        return ARCHSIM_OK;
    /* One name may have spaces in it. */
    task->after_count = 1;
    const char **names = archsim_names_find(&reader->operation_names, text) >= 0
                             ? &text
                             : archsim_words_split(text, &reader->scratch, &task->after_count);
    int32_t *after = archsim_arena_alloc(reader->arena, task->after_count, sizeof *after);
    if (!names || !after)
        return archsim_no_memory(reader->err);
    task->after = after;
    for (size_t i = 0; i < task->after_count; i++) {
        size_t found;
        ARCHSIM_TRY(archsim_reader_lookup(reader, &reader->operation_names, "operation", names[i],
                                          reader->algorithm->operations.items[index].location,
                                          &found));
        after[i] = (int32_t)found;
    }
    return ARCHSIM_OK;
}

/* The compute operation with that name, or NULL. One may be called after the element it is on. */
static const archsim_task *operation_named(const archsim_reader *reader, const char *name)
{
    const archsim_algorithm *algorithm = reader->algorithm;
    int64_t found = name ? archsim_names_find(&reader->operation_names, name) : -1;
    if (found < 0 || algorithm->operations.items[found].kind != ARCHSIM_COMPUTE)
        return NULL;
    const archsim_task *task = &algorithm->graph.tasks.items[found];
    return task->on && strcmp(task->on, name) == 0 ? NULL : task;
}

static archsim_status name_after_ends(archsim_reader *reader, const archsim_task *task,
                                      const char **name)
{
    static const char unnamed[] = "transfer #";
    if ((task->sender || task->receiver) && strncmp(*name, unnamed, sizeof unnamed - 1) == 0)
        *name = archsim_arena_printf(reader->arena, "%s -> %s", task->from, task->to);
    return *name ? ARCHSIM_OK : archsim_no_memory(reader->err);
}

archsim_status archsim_reader_link_tasks(archsim_reader *reader)
{
    archsim_algorithm *algorithm = reader->algorithm;
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++) {
        archsim_task *task = &algorithm->graph.tasks.items[i];
        ARCHSIM_TRY(link_task(reader, i));
        task->sender = operation_named(reader, task->from);
        task->receiver = operation_named(reader, task->to);
        ARCHSIM_TRY(name_after_ends(reader, task, &algorithm->operations.items[i].name));
    }
    for (size_t i = 0; i < algorithm->data.count; i++)
        algorithm->data.items[i].owner = operation_named(reader, algorithm->data.items[i].on);
    return archsim_graph_finish(algorithm, NULL, 0, reader->err);
}
