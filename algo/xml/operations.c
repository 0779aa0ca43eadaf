/* The statements of a program that take time. */
#include <string.h>

#include "algo/xml/program.h"

static const char *unprefixed_name(const archsim_program_reader *program,
                                   const archsim_xml *element, const archsim_step *step)
{
    if (step->name)
        return step->name;
    if (step->cost.block)
        return step->cost.block->name;
    if (!program->frame.procedure || program->frame.prefix)
        return element->name;
    return archsim_arena_printf(&program->reader->scratch, "%s/%s", program->frame.procedure,
                                element->name);
}

/* Statements that were given one name share their totals. Others are told apart by their line. */
archsim_status archsim_program_add_operation(archsim_program_reader *program,
                                             const archsim_xml *element, archsim_kind kind,
                                             archsim_step *step)
{
    archsim_reader *reader = program->reader;
    bool named = step->name || step->cost.block;
    const char *own = unprefixed_name(program, element, step);
    const char *prefix = program->frame.prefix ? program->frame.prefix : "";
    const char *name = own ? archsim_arena_printf(reader->arena, "%s%s", prefix, own) : NULL;
    for (;;) {
        int64_t index = name ? archsim_names_add(&reader->operation_names, name) : -1;
        archsim_operation fresh = {name, kind, element->location};
        if (index < 0 || ((size_t)index == reader->algorithm->operations.count &&
                          !archsim_array_push(&reader->algorithm->operations, fresh)))
            return archsim_no_memory(reader->err);
        const archsim_operation *operation = &reader->algorithm->operations.items[index];
        if (operation->kind == kind &&
            (named || operation->location.line == element->location.line)) {
            step->name = operation->name;
            step->operation = (int32_t)index;
            return ARCHSIM_OK;
        }
        name = archsim_arena_printf(reader->arena, "%s (line %d)", name, element->location.line);
    }
}

archsim_status archsim_program_compute(archsim_program_reader *program, const archsim_xml *element,
                                       archsim_step *step)
{
    ARCHSIM_TRY(archsim_reader_check(program->reader, element,
                                     "name " ARCHSIM_COST_ATTRIBUTES " about", ""));
    ARCHSIM_TRY(archsim_reader_cost(program->reader, element, &step->cost));
    return archsim_program_add_operation(program, element, ARCHSIM_COMPUTE, step);
}

archsim_status archsim_program_sleep(archsim_program_reader *program, const archsim_xml *element,
                                     archsim_step *step)
{
    ARCHSIM_TRY(archsim_reader_check(program->reader, element, "name time about", ""));
    ARCHSIM_TRY(
        archsim_reader_need_expr(program->reader, element, "time", &ARCHSIM_TIME, &step->value));
    return archsim_program_add_operation(program, element, ARCHSIM_WAIT, step);
}

archsim_status archsim_program_io(archsim_program_reader *program, const archsim_xml *element,
                                  archsim_step *step)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(archsim_reader_check(reader, element,
                                     "name " ARCHSIM_AMOUNT_ATTRIBUTES " stripes about", ""));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "stripes", &ARCHSIM_NUMBER, &step->value));
    ARCHSIM_TRY(archsim_reader_amount(reader, element, true, &step->amount));
    return archsim_program_add_operation(program, element, ARCHSIM_IO, step);
}

archsim_status archsim_program_group(archsim_program_reader *program, const archsim_xml *element,
                                     archsim_step *step)
{
    const char *group = archsim_xml_get(element, "group");
    if (!group)
        return ARCHSIM_OK;
    size_t index;
    ARCHSIM_TRY(archsim_reader_lookup(program->reader, &program->group_names, "group", group,
                                      element->location, &index));
    step->group = (int)index;
    return ARCHSIM_OK;
}

/* In C, rank ^ 1 is a partner. Here it would be the rank itself, and its message would be free. */
static archsim_status refuse_power_of_rank(archsim_reader *reader, const archsim_step *step)
{
    const char *text = step->value ? archsim_expr_text(step->value) : "";
    for (const char *at = strstr(text, "rank"); at; at = strstr(at, "rank")) {
        at += strlen("rank");
        if (at[strspn(at, " ")] == '^')
            return archsim_bad_input(reader->err, step->location,
                                     "in '%.200s', ^ raises to a power; write xor(rank, 1) for an "
                                     "exclusive or, or else pow(rank, 2)",
                                     text);
    }
    return ARCHSIM_OK;
}

/* What all messages and collectives have. */
static archsim_status finish_transfer(archsim_program_reader *program, const archsim_xml *element,
                                      archsim_step *step)
{
    ARCHSIM_TRY(refuse_power_of_rank(program->reader, step));
    ARCHSIM_TRY(archsim_reader_expr(program->reader, element, "tag", &ARCHSIM_NUMBER, &step->tag));
    ARCHSIM_TRY(archsim_reader_defer(program->reader, element, &step->defer));
    ARCHSIM_TRY(archsim_program_group(program, element, step));
    return archsim_program_add_operation(program, element, ARCHSIM_TRANSFER, step);
}

archsim_status archsim_program_send(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step *step)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(archsim_reader_check(
        reader, element, "name to " ARCHSIM_AMOUNT_ATTRIBUTES " tag group defer delay about", ""));
    ARCHSIM_TRY(archsim_reader_need_expr(reader, element, "to", &ARCHSIM_NUMBER, &step->value));
    ARCHSIM_TRY(archsim_reader_amount(reader, element, false, &step->amount));
    return finish_transfer(program, element, step);
}

archsim_status archsim_program_receive(archsim_program_reader *program, const archsim_xml *element,
                                       archsim_step *step)
{
    archsim_reader *reader = program->reader;
    if (archsim_xml_get(element, "size") || archsim_xml_get(element, "count"))
        return archsim_bad_input(reader->err, element->location,
                                 "a message's size stands on its <send> alone; remove it here");
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name from tag group about", ""));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "from", &ARCHSIM_NUMBER, &step->value));
    return finish_transfer(program, element, step);
}

static archsim_status read_method(archsim_reader *reader, const archsim_xml *element,
                                  archsim_step *step)
{
    const char *name = archsim_xml_get(element, "algorithm");
    if (!name)
        return ARCHSIM_OK;
    step->method_param = archsim_reader_choosing_param(reader, name);
    if (step->method_param < 0)
        return archsim_collective_find(step->collective, name, element->location, &step->method,
                                       reader->err);
    const archsim_param *param = &reader->algorithm->params.list.items[step->method_param];
    for (size_t i = 0; i < param->choice_count; i++) {
        const archsim_collective_method *method;
        ARCHSIM_TRY(archsim_collective_find(step->collective, param->choices[i], param->location,
                                            &method, reader->err));
    }
    return ARCHSIM_OK;
}

static const char *collective_attributes(archsim_collective_kind kind)
{
    switch (kind) {
    case ARCHSIM_BARRIER:
        return "name group algorithm about";
    case ARCHSIM_BROADCAST:
    case ARCHSIM_REDUCE:
    case ARCHSIM_GATHER:
    case ARCHSIM_SCATTER:
        return "name root " ARCHSIM_AMOUNT_ATTRIBUTES " group algorithm defer delay about";
    case ARCHSIM_ALLTOALL:
        return "name " ARCHSIM_AMOUNT_ATTRIBUTES " group algorithm efficiency defer delay about";
    default:
        return "name " ARCHSIM_AMOUNT_ATTRIBUTES " group algorithm defer delay about";
    }
}

archsim_status archsim_program_collective(archsim_program_reader *program,
                                          const archsim_xml *element, archsim_step *step)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(archsim_reader_check(reader, element, collective_attributes(step->collective), ""));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "root", &ARCHSIM_NUMBER, &step->value));
    ARCHSIM_TRY(read_method(reader, element, step));
    ARCHSIM_TRY(
        archsim_reader_expr(reader, element, "efficiency", &ARCHSIM_NUMBER, &step->efficiency));
    if (step->efficiency && (!step->method || strcmp(step->method->name, "together") != 0 ||
                             archsim_xml_get(element, "defer")))
        return archsim_bad_input(reader->err, element->location,
                                 "efficiency goes with algorithm=\"together\", and without defer");

    const archsim_scope *scope = reader->scope;
    archsim_scope peer = {.name = "peer", .bank = ARCHSIM_LOCAL, .slot = ARCHSIM_LOCAL_PEER};
    if (step->collective == ARCHSIM_ALLTOALL)
        ARCHSIM_TRY(archsim_scope_push(&reader->scope, peer, &reader->scratch, reader->err));
    ARCHSIM_TRY(
        archsim_reader_amount(reader, element, step->collective != ARCHSIM_BARRIER, &step->amount));
    reader->scope = scope;
    return finish_transfer(program, element, step);
}
