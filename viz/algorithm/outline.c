#include "viz/algorithm/outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "archsim/mesh.h"
#include "core/base/map.h"
#include "core/text/words.h"
#include "viz/text/number.h"

/* When memory runs out, `failed` is set and the outliner goes on with harmless stand-ins. */
typedef struct {
    const archsim_algorithm *algorithm;
    const archsim_result *result;
    archsim_arena *arena;
    bool *shown; /* for each operation */
    archsim_names procedures;
    ARCHSIM_ARRAY(archsim_outline_item *) procedure_items;
    archsim_outline_item **next_procedure;
    archsim_outline_item spare;
    bool failed;
} outliner;

static archsim_outline_item *add_item(outliner *o, archsim_outline_item ***link,
                                      archsim_outline_item_kind kind, const char *word,
                                      const char *name)
{
    archsim_outline_item *item = archsim_arena_alloc(o->arena, 1, sizeof *item);
    o->failed |= !item;
    item = item ? item : &o->spare;
    *item = (archsim_outline_item){.kind = kind, .word = word, .name = name, .detail = ""};
    **link = item;
    *link = &item->next;
    return item;
}

/* Add one more phrase to an item's detail. */
__attribute__((format(printf, 3, 4))) static void say(outliner *o, archsim_outline_item *item,
                                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = archsim_arena_vprintf(o->arena, format, arguments);
    va_end(arguments);
    if (text && *item->detail)
        text = archsim_arena_printf(o->arena, "%s, %s", item->detail, text);
    o->failed |= !text;
    if (!text)
        return;
    /* An attribute that was written over several lines arrives with runs of spaces. */
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from != ' ' || from[1] != ' ')
            *to++ = *from;
    }
    *to = '\0';
    item->detail = text;
}

static void say_expr(outliner *o, archsim_outline_item *item, const char *before,
                     const archsim_expr *expr)
{
    if (expr)
        say(o, item, "%s%s", before, archsim_expr_text(expr));
}

static void say_text(outliner *o, archsim_outline_item *item, const char *before, const char *text)
{
    if (text)
        say(o, item, "%s%s", before, text);
}

static void say_amount(outliner *o, archsim_outline_item *item, archsim_amount amount)
{
    if (amount.count && amount.type != ARCHSIM_UNTYPED)
        say(o, item, "%s[%s]", archsim_type_name(amount.type), archsim_expr_text(amount.count));
    else
        say_expr(o, item, "", amount.count);
}

static void say_cost(outliner *o, archsim_outline_item *item, const archsim_cost *cost)
{
    say_expr(o, item, "", cost->time);
    if (cost->block) {
        say_text(o, item, "block ", cost->block->name);
        say_expr(o, item, "count ", cost->count);
    } else if (cost->count) {
        archsim_quantity_text flop;
        const char *count = archsim_expr_text(cost->count),
                   *type = cost->chosen_type.text ? cost->chosen_type.text
                                                  : archsim_type_name(cost->type);
        if (strspn(count, "0123456789") == strlen(count) && strcmp(cost->op, "flop") == 0 &&
            strlen(count) > 6) {
            flop = archsim_prefixed_text(strtod(count, NULL), "flop");
            count = flop.text;
        }
        size_t length = strlen(count), op_length = strlen(cost->op);
        if (length > op_length && strcmp(count + length - op_length, cost->op) == 0)
            say(o, item, "%s on %s", count, type); /* as in "40 Gflop" */
        else
            say(o, item, "%s %s %s", count, type, cost->op);
    }
    say_expr(o, item, "touching ", cost->bytes);
    say_expr(o, item, "working set ", cost->working_set);
    if (cost->serial)
        say(o, item, "on one thread");
}

static void take_time(outliner *o, archsim_outline_item *item, int32_t operation)
{
    if (!o->result || operation < 0 || (size_t)operation >= o->result->operation_count ||
        (size_t)operation >= o->algorithm->operations.count)
        return;
    const archsim_operation_total *total = &o->result->operations[operation];
    item->ran |= total->calls > 0;
    if (o->shown[operation])
        return;
    o->shown[operation] = true;
    item->seconds += total->critical_s;
    item->timed |= total->calls > 0;
}

/* Items and steps match one to one, so every call of a procedure adds to the same items. */
static void take_times(outliner *o, archsim_outline_item *item, const archsim_step *step)
{
    for (; step && item; step = step->next, item = item->next) {
        take_time(o, item, step->operation);
        if (step->call)
            take_times(
                o,
                o->procedure_items.items[archsim_names_find(&o->procedures, step->call->procedure)]
                    ->children,
                step->call->body);
        else
            take_times(o, item->children, step->body);
        if (step->otherwise) {
            item = item->next;
            take_times(o, item->children, step->otherwise);
        }
    }
}

static void add_steps(outliner *o, archsim_outline_item ***link, const archsim_step *step);

static void add_children(outliner *o, archsim_outline_item *parent, const archsim_step *first)
{
    archsim_outline_item **link = &parent->children;
    add_steps(o, &link, first);
}

static void fill_call(outliner *o, archsim_outline_item *item, const archsim_call *call)
{
    item->kind = ARCHSIM_OUTLINE_CALL;
    item->word = "call";
    say(o, item, "%s(%s)", call->procedure, call->arguments);
    if (archsim_names_find(&o->procedures, call->procedure) >= 0)
        return;
    archsim_outline_item *procedure =
        add_item(o, &o->next_procedure, ARCHSIM_OUTLINE_PROCEDURE, "procedure", call->procedure);
    o->failed |= archsim_names_add(&o->procedures, call->procedure) < 0 ||
                 !archsim_array_push(&o->procedure_items, procedure);
    add_children(o, procedure, call->body);
}

static void say_defer(outliner *o, archsim_outline_item *item, const archsim_defer *defer)
{
    say_text(o, item, defer->policy.param < 0 ? "deferred: " : "deferred by parameter ",
             defer->policy.text);
    say_expr(o, item, "delay ", defer->delay);
}

static void say_pool(outliner *o, archsim_outline_item *item, const archsim_step *step)
{
    const archsim_pool_spec *pool = step->pool;
    say_expr(o, item, "tasks: ", step->value);
    say_text(o, item, "table ", pool->table ? pool->table->name : NULL);
    say_text(o, item, "index ", step->index);
    say_text(o, item, pool->policy.param < 0 ? "by " : "by parameter ", pool->policy.text);
    say_expr(o, item, "arising on ", pool->on);
    say_expr(o, item, "chunks of ", pool->chunk);
    say_expr(o, item, "migrating if ", pool->migrate);
    say_expr(o, item, "checkpoint every ", pool->checkpoint);
    if (pool->reclaims)
        say(o, item, "on elements that may be reclaimed");
    if (step->group >= 0)
        say_text(o, item, "in ", o->algorithm->program.groups.items[step->group].name);
}

static void add_intervals(outliner *o, archsim_outline_item ***link, const char *word,
                          const archsim_load_interval *interval)
{
    for (; interval; interval = interval->next) {
        archsim_outline_item *item = add_item(o, link, ARCHSIM_OUTLINE_NOTE, word, NULL);
        say_expr(o, item, "jobs: ", interval->jobs);
        say_expr(o, item, "where ", interval->where);
        say_expr(o, item, "from ", interval->from);
        say_expr(o, item, "to ", interval->to);
        say_expr(o, item, "every ", interval->every);
    }
}

static void say_message(outliner *o, archsim_outline_item *item, const archsim_step *step)
{
    say_amount(o, item, step->amount);
    say_expr(o, item,
             step->kind == ARCHSIM_STEP_SEND         ? "to "
             : step->kind == ARCHSIM_STEP_COLLECTIVE ? "root "
                                                     : "from ",
             step->value);
    if (step->kind == ARCHSIM_STEP_RECEIVE && !step->value)
        say(o, item, "from any");
    say_expr(o, item, "tag ", step->tag);
    say_expr(o, item, "efficiency ", step->efficiency);
    say_defer(o, item, &step->defer);
    if (step->group >= 0)
        say_text(o, item, "in ", o->algorithm->program.groups.items[step->group].name);
    if (step->method)
        say_text(o, item, "by ", step->method->name);
    if (step->method_param >= 0)
        say_text(o, item, "by parameter ",
                 o->algorithm->params.list.items[step->method_param].name);
}

static void say_step(outliner *o, archsim_outline_item *item, const archsim_step *step)
{
    if (step->kind == ARCHSIM_STEP_READ || step->kind == ARCHSIM_STEP_WRITE) {
        say_amount(o, item, step->amount);
        say_expr(o, item, "stripes: ", step->value);
    } else if (item->kind == ARCHSIM_OUTLINE_TRANSFER || step->kind == ARCHSIM_STEP_STATE) {
        say_message(o, item, step);
    } else if (step->kind == ARCHSIM_STEP_COMPUTE) {
        say_cost(o, item, &step->cost);
    } else if (step->pool) {
        say_pool(o, item, step);
    } else if (step->kind == ARCHSIM_STEP_REPEAT) {
        say(o, item, "%s times", archsim_expr_text(step->value));
        say_text(o, item, "index ", step->index);
        if (step->concurrent)
            say(o, item, "all at once");
        if (step->merged_slot)
            say(o, item, "merged");
    } else {
        say_expr(o, item, "", step->value);
    }
}

static void add_steps(outliner *o, archsim_outline_item ***link, const archsim_step *step)
{
    static const struct {
        archsim_outline_item_kind kind;
        const char *word;
    } forms[] = {[ARCHSIM_STEP_SEQUENCE] = {ARCHSIM_OUTLINE_SEQUENCE, "sequence"},
                 [ARCHSIM_STEP_PARALLEL] = {ARCHSIM_OUTLINE_PARALLEL, "parallel"},
                 [ARCHSIM_STEP_REPEAT] = {ARCHSIM_OUTLINE_REPEAT, "repeat"},
                 [ARCHSIM_STEP_IF] = {ARCHSIM_OUTLINE_IF, "if"},
                 [ARCHSIM_STEP_LET] = {ARCHSIM_OUTLINE_NOTE, "let"},
                 [ARCHSIM_STEP_COMPUTE] = {ARCHSIM_OUTLINE_COMPUTE, "compute"},
                 [ARCHSIM_STEP_SLEEP] = {ARCHSIM_OUTLINE_WAIT, "sleep"},
                 [ARCHSIM_STEP_READ] = {ARCHSIM_OUTLINE_TRANSFER, "read"},
                 [ARCHSIM_STEP_WRITE] = {ARCHSIM_OUTLINE_TRANSFER, "write"},
                 [ARCHSIM_STEP_SEND] = {ARCHSIM_OUTLINE_TRANSFER, "send"},
                 [ARCHSIM_STEP_RECEIVE] = {ARCHSIM_OUTLINE_TRANSFER, "receive"},
                 [ARCHSIM_STEP_COLLECTIVE] = {ARCHSIM_OUTLINE_TRANSFER, NULL},
                 [ARCHSIM_STEP_POOL] = {ARCHSIM_OUTLINE_REPEAT, "pool"},
                 [ARCHSIM_STEP_INPUT] = {ARCHSIM_OUTLINE_TRANSFER, "input"},
                 [ARCHSIM_STEP_RESULT] = {ARCHSIM_OUTLINE_TRANSFER, "result"},
                 [ARCHSIM_STEP_STATE] = {ARCHSIM_OUTLINE_NOTE, "state"},
                 [ARCHSIM_STEP_CONTROL] = {ARCHSIM_OUTLINE_NOTE, "control messages"}};
    for (; step; step = step->next) {
        const char *word = forms[step->kind].word;
        if (step->kind == ARCHSIM_STEP_LET && !step->value)
            word = "clock";
        word = word ? word : archsim_collective_name(step->collective);
        archsim_outline_item *item =
            add_item(o, link, forms[step->kind].kind, word,
                     step->kind == ARCHSIM_STEP_LET ? step->name : step->own_name);
        if (step->call) {
            fill_call(o, item, step->call);
            continue;
        }
        say_step(o, item, step);
        archsim_outline_item **inner = &item->children;
        add_steps(o, &inner, step->body);
        add_intervals(o, &inner, "reclaim", step->pool ? step->pool->reclaims : NULL);
        if (step->otherwise)
            add_children(o, add_item(o, link, ARCHSIM_OUTLINE_ELSE, "else", NULL), step->otherwise);
    }
}

static void add_data(outliner *o, archsim_outline_item ***link)
{
    size_t count = o->algorithm->data.count;
    for (size_t i = 0; i < count && i < ARCHSIM_OUTLINE_TASKS; i++) {
        const archsim_data *data = &o->algorithm->data.items[i];
        archsim_outline_item *item = add_item(o, link, ARCHSIM_OUTLINE_NOTE, "data",
                                              strcmp(data->name, "data") != 0 ? data->name : NULL);
        say_amount(o, item, data->amount);
        say_text(o, item, "on ", data->on);
    }
    if (count > ARCHSIM_OUTLINE_TASKS)
        say(o, add_item(o, link, ARCHSIM_OUTLINE_NOTE, "data", NULL), "%zu more",
            count - ARCHSIM_OUTLINE_TASKS);
}

static void outline_program(outliner *o, archsim_outline_item *root)
{
    const archsim_algorithm *algorithm = o->algorithm;
    root->word = "process";
    say_expr(o, root, "count ", algorithm->procs);
    if (algorithm->all_threads)
        say(o, root, "one, with all cores as threads");
    say_text(o, root, "on a ", algorithm->needs);
    archsim_outline_item **link = &root->children;
    for (size_t i = 0; i < algorithm->program.groups.count; i++) {
        const archsim_group *group = &algorithm->program.groups.items[i];
        archsim_outline_item *item = add_item(o, &link, ARCHSIM_OUTLINE_NOTE, "group", group->name);
        say_expr(o, item, "where ", group->where);
        say_expr(o, item, "split by ", group->color);
    }
    add_steps(o, &link, algorithm->program.setup);
    add_data(o, &link);
    add_intervals(o, &link, "load", algorithm->program.loads);
    archsim_outline_item *const *first = link;
    o->next_procedure = &root->next;
    add_steps(o, &link, algorithm->program.steps);
    if (o->result && !o->failed)
        take_times(o, *first, algorithm->program.steps);
}

/* Ways to gather a graph's tasks into few items, from the most faithful to the least. */
typedef enum {
    EACH_ALONE,
    BY_PATTERN, /* names that differ only in their digits */
    BY_POSITION
} gathering;

static const char *gathered_name(outliner *o, size_t task, gathering way, char pattern[128])
{
    const archsim_operation *operation = &o->algorithm->operations.items[task];
    if (way == EACH_ALONE)
        return operation->name;
    size_t length = 0;
    for (const char *at = operation->name; way == BY_PATTERN && *at && length < 127; at++) {
        if (!isdigit((unsigned char)*at))
            pattern[length++] = *at;
        else if (!isdigit((unsigned char)at[1]))
            pattern[length++] = '*';
    }
    pattern[length] = '\0';
    if (way == BY_POSITION)
        snprintf(pattern, 128, "part %zu", 1 + task * 12 / o->algorithm->graph.tasks.count);
    return pattern;
}

/* Fill in each task's item number; false if that takes too many items. */
static bool gather(outliner *o, gathering way, archsim_names *names, int *numbers)
{
    archsim_names_clear(names);
    for (size_t i = 0; i < o->algorithm->graph.tasks.count && !o->failed; i++) {
        char pattern[128];
        numbers[i] = (int)archsim_names_keep(names, gathered_name(o, i, way, pattern), o->arena);
        o->failed |= numbers[i] < 0;
        if (numbers[i] == ARCHSIM_OUTLINE_TASKS)
            return false;
    }
    return true;
}

static void say_task(outliner *o, archsim_outline_item *item, const archsim_task *task)
{
    say_cost(o, item, &task->cost);
    say_amount(o, item, task->amount);
    say_text(o, item, "on ", task->on);
    say_text(o, item, "needs ", task->needs);
    say_expr(o, item, "workspace ", task->memory);
    if (task->from && !(task->sender && task->receiver))
        say(o, item, "from %s to %s", task->from, task->to);
    say_defer(o, item, &task->defer);
    say_expr(o, item, "not before ", task->start);
}

static void fill_tasks(outliner *o, archsim_outline_item *item, const int *numbers)
{
    const archsim_algorithm *algorithm = o->algorithm;
    size_t count = 0;
    size_t transfers = 0;
    size_t last = 0;
    for (size_t i = 0; i < algorithm->graph.tasks.count; i++) {
        if (numbers[i] != item->number)
            continue;
        count++;
        transfers += algorithm->operations.items[i].kind == ARCHSIM_TRANSFER;
        last = i;
        take_time(o, item, (int32_t)i);
        for (size_t k = 0; k < algorithm->graph.tasks.items[i].after_count; k++)
            item->after |= (uint64_t)1 << numbers[algorithm->graph.tasks.items[i].after[k]];
    }
    item->kind = transfers == count ? ARCHSIM_OUTLINE_TRANSFER : ARCHSIM_OUTLINE_COMPUTE;
    item->word = transfers == count ? "transfer" : transfers == 0 ? "compute" : "operations";
    if (count > 1) {
        say(o, item, "%zu of them", count);
        return;
    }
    item->name = algorithm->operations.items[last].name;
    say_task(o, item, &algorithm->graph.tasks.items[last]);
}

static void outline_graph(outliner *o, archsim_outline_item *root)
{
    size_t count = o->algorithm->graph.tasks.count;
    root->word = "graph";
    say(o, root, "%zu operation%s", count, count == 1 ? "" : "s");
    archsim_outline_item **link = &root->children;
    add_data(o, &link);
    int *numbers = archsim_arena_alloc(o->arena, count, sizeof *numbers);
    o->failed |= !numbers;
    archsim_names names = {0};
    if (numbers && !gather(o, EACH_ALONE, &names, numbers) &&
        !gather(o, BY_PATTERN, &names, numbers))
        gather(o, BY_POSITION, &names, numbers);
    for (size_t i = 0; i < names.list.count && !o->failed; i++) {
        archsim_outline_item *item =
            add_item(o, &link, ARCHSIM_OUTLINE_COMPUTE, "", names.list.items[i]);
        item->number = (int)i;
        fill_tasks(o, item, numbers);
    }
    archsim_names_clear(&names);
}

/* A trace has no structure to show, only the kinds of operation in it. */
static void outline_trace(outliner *o, archsim_outline_item *root)
{
    root->word = archsim_mesh_of(o->algorithm) ? "mesh" : "trace";
    if (o->algorithm->procs)
        say_expr(o, root, "processes: ", o->algorithm->procs);
    archsim_outline_item **link = &root->children;
    for (size_t i = 0; i < o->algorithm->operations.count && i < ARCHSIM_OUTLINE_TASKS; i++) {
        const archsim_operation *operation = &o->algorithm->operations.items[i];
        take_time(o, add_item(o, &link, ARCHSIM_OUTLINE_NOTE, operation->name, NULL), (int32_t)i);
    }
}

archsim_status archsim_outline_build(const archsim_algorithm *algorithm,
                                     const archsim_result *result, archsim_outline *outline,
                                     archsim_error *err)
{
    *outline = (archsim_outline){.root = {.kind = ARCHSIM_OUTLINE_SEQUENCE, .detail = ""}};
    outliner o = {.algorithm = algorithm, .result = result, .arena = &outline->arena};
    o.shown = archsim_arena_alloc(o.arena, algorithm->operations.count, sizeof *o.shown);
    if (!o.shown)
        return archsim_no_memory(err);
    if (algorithm->kind == ARCHSIM_PROGRAM)
        outline_program(&o, &outline->root);
    else if (algorithm->kind == ARCHSIM_GRAPH)
        outline_graph(&o, &outline->root);
    else
        outline_trace(&o, &outline->root);
    archsim_names_clear(&o.procedures);
    free(o.procedure_items.items);
    return o.failed ? archsim_no_memory(err) : ARCHSIM_OK;
}
