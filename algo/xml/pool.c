/* <pool> and its parts; <load> and <reclaim>. */
#include <string.h>

#include "algo/xml/program.h"
#include "core/runtime/pool/enter.h"

typedef struct {
    archsim_program_reader *program;
    archsim_step *step;
    archsim_pool_spec *pool;
    const archsim_step **link;
    const archsim_scope *outer_scope; /* without the task's own values */
} pool_reader;

archsim_status archsim_program_interval(archsim_program_reader *program, const archsim_xml *element,
                                        const archsim_load_interval ***link)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(archsim_reader_check(reader, element,
                                     archsim_xml_is(element, "load")
                                         ? "where jobs from to every about"
                                         : "where from to every about",
                                     ""));
    archsim_load_interval *interval = archsim_arena_alloc(reader->arena, 1, sizeof *interval);
    if (!interval)
        return archsim_no_memory(reader->err);
    interval->location = element->location;
    reader->statements++;
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "where", &ARCHSIM_NUMBER, &interval->where));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "jobs", &ARCHSIM_NUMBER, &interval->jobs));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "from", &ARCHSIM_TIME, &interval->from));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "to", &ARCHSIM_TIME, &interval->to));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "every", &ARCHSIM_TIME, &interval->every));
    **link = interval;
    *link = &interval->next;
    return ARCHSIM_OK;
}

/* A part is called after its pool: "solve/input". */
static archsim_status add_part(pool_reader *in, const archsim_xml *element, archsim_step_kind kind,
                               const char *word, archsim_step **out)
{
    archsim_reader *reader = in->program->reader;
    ARCHSIM_TRY(archsim_program_new_step(in->program, kind, element->location, out));
    if (kind != ARCHSIM_STEP_CONTROL)
        ARCHSIM_TRY(archsim_reader_text(reader, element, "name", &(*out)->own_name));
    (*out)->name = (*out)->own_name;
    if (!(*out)->name)
        (*out)->name = archsim_arena_printf(reader->arena, "%s/%s",
                                            in->step->own_name ? in->step->own_name : "pool", word);
    *in->link = *out;
    in->link = &(*out)->next;
    return (*out)->name ? ARCHSIM_OK : archsim_no_memory(reader->err);
}

static archsim_status read_transfer(pool_reader *in, const archsim_xml *element,
                                    const char *attributes, archsim_step *part)
{
    archsim_reader *reader = in->program->reader;
    ARCHSIM_TRY(archsim_reader_check(reader, element, attributes, ""));
    ARCHSIM_TRY(archsim_reader_amount(reader, element, true, &part->amount));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "from", &ARCHSIM_NUMBER, &part->value));
    const archsim_scope *scope = reader->scope;
    reader->scope = in->outer_scope;
    ARCHSIM_TRY(archsim_reader_defer(reader, element, &part->defer));
    ARCHSIM_TRY(
        archsim_reader_expr(reader, element, "checkpoint", &ARCHSIM_TIME, &in->pool->checkpoint));
    reader->scope = scope;
    return archsim_program_add_operation(in->program, element, ARCHSIM_TRANSFER, part);
}

static archsim_status read_part(pool_reader *in, const archsim_xml *element)
{
    const struct {
        const char *name, *word, *attributes;
        archsim_step_kind kind;
        const archsim_step **slot;
    } parts[] = {{"compute", "task", NULL, ARCHSIM_STEP_COMPUTE, &in->pool->task},
                 {"input", "input", "name " ARCHSIM_AMOUNT_ATTRIBUTES " from defer delay about",
                  ARCHSIM_STEP_INPUT, &in->pool->input},
                 {"result", "result", "name " ARCHSIM_AMOUNT_ATTRIBUTES " about",
                  ARCHSIM_STEP_RESULT, &in->pool->result},
                 {"state", "state", "name " ARCHSIM_AMOUNT_ATTRIBUTES " checkpoint about",
                  ARCHSIM_STEP_STATE, &in->pool->state}};
    for (size_t i = 0; i < ARCHSIM_COUNT(parts); i++) {
        if (!archsim_xml_is(element, parts[i].name))
            continue;
        if (*parts[i].slot)
            return archsim_bad_input(in->program->reader->err, element->location,
                                     "a pool has one <%s>; add this one's to the first",
                                     element->name);
        archsim_step *part;
        ARCHSIM_TRY(add_part(in, element, parts[i].kind, parts[i].word, &part));
        *parts[i].slot = part;
        return parts[i].attributes ? read_transfer(in, element, parts[i].attributes, part)
                                   : archsim_program_compute(in->program, element, part);
    }
    return ARCHSIM_OK;
}

static archsim_status read_settings(pool_reader *in, const archsim_xml *element)
{
    archsim_reader *reader = in->program->reader;
    archsim_pool_spec *pool = in->pool;
    const struct {
        const char *name;
        const archsim_expr **value;
    } numbers[] = {{"tasks", &in->step->value},
                   {"farmer", &pool->farmer},
                   {"chunk", &pool->chunk},
                   {"threshold", &pool->threshold},
                   {"probes", &pool->probes},
                   {"migrate", &pool->migrate},
                   {"gain", &pool->gain},
                   {"credits", &pool->credits},
                   {"worker_credits", &pool->worker_credits}};
    for (size_t i = 0; i < ARCHSIM_COUNT(numbers); i++)
        ARCHSIM_TRY(archsim_reader_expr(reader, element, numbers[i].name, &ARCHSIM_NUMBER,
                                        numbers[i].value));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "period", &ARCHSIM_TIME, &pool->period));
    ARCHSIM_TRY(
        archsim_reader_chosen(reader, element, "policy", archsim_task_policy_name, &pool->policy));
    const archsim_load_interval **reclaims = &pool->reclaims;
    for (const archsim_xml *child = element->children; child; child = child->next) {
        if (archsim_xml_is(child, "reclaim"))
            ARCHSIM_TRY(archsim_program_interval(in->program, child, &reclaims));
    }
    return ARCHSIM_OK;
}

static archsim_status name_task_values(pool_reader *in, const archsim_xml *element)
{
    archsim_reader *reader = in->program->reader;
    archsim_pool_spec *pool = in->pool;
    ARCHSIM_TRY(archsim_reader_text(reader, element, "index", &in->step->index));
    if (in->step->index) {
        ARCHSIM_TRY(archsim_program_check_name(in->program, in->step->index, element->location));
        ARCHSIM_TRY(archsim_program_add_local(in->program, in->step->index, ARCHSIM_NUMBER,
                                              element->location, &pool->index_slot));
    }
    const char *name = archsim_xml_get(element, "table");
    if (!name)
        return ARCHSIM_OK;
    size_t number;
    ARCHSIM_TRY(archsim_reader_lookup(reader, &reader->table_names, "table of <tasks>", name,
                                      element->location, &number));
    pool->table = reader->tables.items[number];
    for (size_t i = 0; i < pool->table->column_count; i++)
        ARCHSIM_TRY(archsim_program_add_local(
            in->program,
            archsim_arena_printf(&reader->scratch, "%s.%s", name, pool->table->columns[i]),
            pool->table->dimensions[i], element->location, &pool->column_slots[i]));
    return ARCHSIM_OK;
}

static archsim_status read_parts(pool_reader *in, const archsim_xml *element)
{
    archsim_reader *reader = in->program->reader;
    ARCHSIM_TRY(name_task_values(in, element));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "on", &ARCHSIM_NUMBER, &in->pool->on));
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_part(in, child));
    if (!in->pool->task)
        return archsim_bad_input(reader->err, element->location,
                                 "a <pool> needs a <compute> that says what a task costs");
    if (!in->step->value && !in->pool->table)
        return archsim_bad_input(reader->err, element->location,
                                 "a <pool> needs tasks= to say how many it has, or a table=");
    archsim_step *control;
    ARCHSIM_TRY(add_part(in, element, ARCHSIM_STEP_CONTROL, "control", &control));
    in->pool->control = control;
    return archsim_program_add_operation(in->program, element, ARCHSIM_TRANSFER, control);
}

archsim_status archsim_program_pool(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step *step)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(
        archsim_reader_check(reader, element,
                             "name tasks table index policy on farmer chunk threshold "
                             "probes migrate period gain credits worker_credits group about",
                             "compute input result state reclaim"));
    pool_reader in = {program, step, archsim_arena_alloc(reader->arena, 1, sizeof *in.pool),
                      &step->body, reader->scope};
    if (!in.pool)
        return archsim_no_memory(reader->err);
    in.pool->index_slot = -1;
    step->pool = in.pool;
    uint64_t taken = program->slots_taken;
    ARCHSIM_TRY(archsim_program_group(program, element, step));
    ARCHSIM_TRY(archsim_program_add_operation(program, element, ARCHSIM_WAIT, step));
    ARCHSIM_TRY(read_settings(&in, element));
    ARCHSIM_TRY(read_parts(&in, element));
    reader->scope = in.outer_scope;
    program->slots_taken = taken;
    return ARCHSIM_OK;
}
