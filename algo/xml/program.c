/* The structure of a program, its local names, and the procedures that it inserts. */
#include "algo/xml/program.h"

#include <string.h>

#include "core/text/words.h"

enum {
    MAX_DEPTH = 200,
    MAX_INSERTED = 200000
};

static uint64_t bit(int slot)
{
    return (uint64_t)1 << slot;
}

/* A slot that is set before the program starts must be one that no earlier statement uses. */
static archsim_status take_slot(archsim_program_reader *program, archsim_location location,
                                int *slot)
{
    bool for_good = program->depth == 0;
    uint64_t unavailable = program->slots_taken | (for_good ? program->slots_touched : 0);
    if (unavailable == UINT64_MAX)
        return archsim_fail_at(program->reader->err, ARCHSIM_ERR_LIMIT, location,
                               "more than %d lets, arguments and indices are in use at once; move "
                               "those that do not read rank out of <process>",
                               ARCHSIM_MAX_LOCALS - ARCHSIM_GIVEN_LOCALS);
    *slot = __builtin_ctzll(~unavailable);
    program->slots_taken |= bit(*slot);
    program->slots_touched |= bit(*slot);
    program->reader->locals_read &= ~bit(*slot);
    archsim_algorithm *algorithm = program->reader->algorithm;
    if (*slot >= algorithm->program.local_count)
        algorithm->program.local_count = *slot + 1;
    return ARCHSIM_OK;
}

archsim_status archsim_program_add_local(archsim_program_reader *program, const char *name,
                                         archsim_dimension dimension, archsim_location location,
                                         int *slot)
{
    ARCHSIM_TRY(take_slot(program, location, slot));
    archsim_scope entry = {
        .name = name, .bank = ARCHSIM_LOCAL, .slot = *slot, .dimension = dimension};
    return archsim_scope_push(&program->reader->scope, entry, &program->reader->scratch,
                              program->reader->err);
}

/* A let that hid another name would look like an assignment, and would not be one. */
archsim_status archsim_program_check_name(archsim_program_reader *program, const char *name,
                                          archsim_location location)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(archsim_name_check(name, location, reader->err));
    const archsim_scope *found = archsim_scope_find(reader->scope, name);
    if (archsim_words_find("rank peer procs cores threads", name) >= 0 ||
        (found && found != archsim_scope_find(program->frame.base, name) &&
         found->bank != ARCHSIM_CONSTANT && found->bank != ARCHSIM_AMBIGUOUS))
        return archsim_bad_input(
            reader->err, location,
            "'%s' already has a value, which cannot change; choose another name", name);
    return ARCHSIM_OK;
}

archsim_status archsim_program_new_step(archsim_program_reader *program, archsim_step_kind kind,
                                        archsim_location location, archsim_step **out)
{
    archsim_reader *reader = program->reader;
    reader->statements++;
    if (program->frame.procedure && ++program->inserted > MAX_INSERTED)
        return archsim_fail_at(reader->err, ARCHSIM_ERR_LIMIT, location,
                               "calls insert more than %d statements; use <repeat>", MAX_INSERTED);
    *out = archsim_arena_alloc(reader->arena, 1, sizeof **out);
    if (!*out)
        return archsim_no_memory(reader->err);
    **out = (archsim_step){.kind = kind,
                           .location = location,
                           .slot = -1,
                           .operation = -1,
                           .group = -1,
                           .method_param = -1};
    return ARCHSIM_OK;
}

const archsim_xml *archsim_program_next(const archsim_xml *element)
{
    bool open = archsim_xml_is(element, "if");
    for (element = element->next; open && archsim_xml_is(element, "else"); element = element->next)
        open = archsim_xml_get(element, "test") != NULL;
    return element;
}

static archsim_status check_container(archsim_program_reader *program, const archsim_xml *element,
                                      const char *attributes)
{
    for (const archsim_xml *child = element->children; child; child = child->next) {
        if (archsim_xml_is(child, "data") || archsim_xml_is(child, "group") ||
            archsim_xml_is(child, "load"))
            return archsim_bad_input(program->reader->err, child->location,
                                     "<%s> must stand directly in <process>", child->name);
    }
    return archsim_reader_check(program->reader, element, attributes, ARCHSIM_STATEMENT_ELEMENTS);
}

/* The names and slots that the statements declare end with them. */
static archsim_status read_body(archsim_program_reader *program, const archsim_xml *parent,
                                const archsim_step **link)
{
    const archsim_scope *scope = program->reader->scope;
    uint64_t taken = program->slots_taken;
    for (const archsim_xml *child = parent->children; child; child = archsim_program_next(child)) {
        archsim_step *step;
        ARCHSIM_TRY(archsim_program_step(program, child, &step));
        *link = step;
        link = &step->next;
    }
    program->reader->scope = scope;
    program->slots_taken = taken;
    return ARCHSIM_OK;
}

static archsim_status read_sequence(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step *step)
{
    ARCHSIM_TRY(check_container(program, element, "name about"));
    return read_body(program, element, &step->body);
}

/* Branches run at the same time, so none may reuse another's slots. */
static archsim_status read_parallel(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step *step)
{
    ARCHSIM_TRY(check_container(program, element, "name about"));
    uint64_t taken = program->slots_taken;
    uint64_t touched = program->slots_touched;
    program->slots_touched = 0;
    const archsim_step **link = &step->body;
    for (const archsim_xml *child = element->children; child; child = archsim_program_next(child)) {
        if (archsim_xml_is(child, "let") || archsim_xml_is(child, "clock"))
            return archsim_bad_input(program->reader->err, child->location,
                                     "a <%s> cannot be a branch; put it before the <parallel>, or "
                                     "in a <sequence>",
                                     child->name);
        archsim_step *branch;
        ARCHSIM_TRY(archsim_program_step(program, child, &branch));
        *link = branch;
        link = &branch->next;
        program->slots_taken |= program->slots_touched;
    }
    program->slots_taken = taken;
    program->slots_touched |= touched;
    return ARCHSIM_OK;
}

/* The first step whose iterations could differ, or that is no plain operation. */
static const archsim_step *unlike_step(const archsim_step *step)
{
    for (; step; step = step->next) {
        if (step->kind > ARCHSIM_STEP_COLLECTIVE || step->defer.policy.text ||
            archsim_step_draws(step) || (step->kind == ARCHSIM_STEP_LET && !step->value))
            return step;
        const archsim_step *inner = unlike_step(step->body);
        if (inner || (inner = unlike_step(step->otherwise)))
            return inner;
    }
    return NULL;
}

static archsim_status read_merged(archsim_program_reader *program, const archsim_xml *element,
                                  archsim_step *step)
{
    if (step->concurrent || archsim_xml_get(element, "index"))
        return archsim_bad_input(program->reader->err, element->location,
                                 "a merged loop's iterations are alike and follow each other; "
                                 "remove index= and concurrent=");
    ARCHSIM_TRY(take_slot(program, element->location, &step->merged_slot));
    ARCHSIM_TRY(read_body(program, element, &step->body));
    program->slots_taken &= ~bit(step->merged_slot);
    const archsim_step *unlike = unlike_step(step->body);
    if (unlike)
        return archsim_bad_input(program->reader->err, unlike->location,
                                 "a merged loop holds only computing, sleeps, messages and "
                                 "collectives that are not deferred and draw nothing; remove "
                                 "merged= from line %d",
                                 element->location.line);
    return ARCHSIM_OK;
}

static archsim_status read_repeat(archsim_program_reader *program, const archsim_xml *element,
                                  archsim_step *step)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(check_container(program, element, "name times index concurrent merged about"));
    ARCHSIM_TRY(archsim_reader_need_expr(reader, element, "times", &ARCHSIM_NUMBER, &step->value));
    ARCHSIM_TRY(archsim_reader_flag(reader, element, "concurrent", &step->concurrent));
    bool merged = false;
    ARCHSIM_TRY(archsim_reader_flag(reader, element, "merged", &merged));
    if (merged)
        return read_merged(program, element, step);
    const char *index = archsim_xml_get(element, "index");
    if (!index)
        return read_body(program, element, &step->body);

    const archsim_scope *scope = reader->scope;
    int slot;
    ARCHSIM_TRY(archsim_program_check_name(program, index, element->location));
    ARCHSIM_TRY(
        archsim_program_add_local(program, index, ARCHSIM_NUMBER, element->location, &slot));
    ARCHSIM_TRY(read_body(program, element, &step->body));
    reader->scope = scope;
    program->slots_taken &= ~bit(slot);
    if (!(reader->locals_read & bit(slot)))
        return ARCHSIM_OK;
    step->slot = slot;
    return archsim_reader_text(reader, element, "index", &step->index);
}

static archsim_status read_if(archsim_program_reader *program, const archsim_xml *element,
                              archsim_step *step)
{
    ARCHSIM_TRY(check_container(program, element, "name test about"));
    ARCHSIM_TRY(
        archsim_reader_need_expr(program->reader, element, "test", &ARCHSIM_NUMBER, &step->value));
    ARCHSIM_TRY(read_body(program, element, &step->body));
    const archsim_xml *other = element->next;
    if (!archsim_xml_is(other, "else"))
        return ARCHSIM_OK;
    if (!archsim_xml_get(other, "test")) {
        ARCHSIM_TRY(check_container(program, other, "name test about"));
        return read_body(program, other, &step->otherwise);
    }
    archsim_xml as_if = *other;
    as_if.name = "if";
    archsim_step *chained;
    ARCHSIM_TRY(archsim_program_step(program, &as_if, &chained));
    step->otherwise = chained;
    return ARCHSIM_OK;
}

static archsim_status bind_let(archsim_program_reader *program, archsim_step *step)
{
    return archsim_program_add_local(program, step->name, archsim_expr_dimension(step->value),
                                     step->location, &step->slot);
}

archsim_status archsim_program_let(archsim_program_reader *program, const archsim_xml *element,
                                   archsim_step *step)
{
    archsim_reader *reader = program->reader;
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name value about", ""));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "name", &step->name));
    ARCHSIM_TRY(archsim_program_check_name(program, step->name, element->location));
    ARCHSIM_TRY(archsim_reader_need_expr(reader, element, "value", NULL, &step->value));
    return bind_let(program, step);
}

/* The lets of <process> itself are worked out before the run starts, so they must not read one. */
static archsim_status read_clock(archsim_program_reader *program, const archsim_xml *element,
                                 archsim_step *step)
{
    archsim_reader *reader = program->reader;
    if (program->depth == 1)
        return archsim_bad_input(reader->err, element->location,
                                 "a <clock> cannot stand directly in <process>; put it, and what "
                                 "reads it, in a <sequence>");
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name about", ""));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "name", &step->name));
    ARCHSIM_TRY(archsim_program_check_name(program, step->name, element->location));
    return archsim_program_add_local(program, step->name, ARCHSIM_TIME, step->location,
                                     &step->slot);
}

/* An argument is a let that the caller's scope computes, unless it is a bare constant or name. */
static archsim_status bind_argument(archsim_program_reader *program, const archsim_xml *call,
                                    const char *name, const archsim_scope **inner,
                                    const archsim_step ***link)
{
    archsim_reader *reader = program->reader;
    const archsim_scope *outer = reader->scope;
    uint64_t read_before = reader->locals_read;
    archsim_step *let;
    ARCHSIM_TRY(archsim_program_new_step(program, ARCHSIM_STEP_LET, call->location, &let));
    ARCHSIM_TRY(archsim_reader_need_expr(reader, call, name, NULL, &let->value));
    if (archsim_expr_is_bare(let->value)) {
        reader->locals_read = read_before;
        return archsim_scope_push(
            inner, (archsim_scope){.name = name, .bank = ARCHSIM_ALIAS, .alias = let->value},
            &program->reader->scratch, program->reader->err);
    }
    let->name = name;
    **link = let;
    *link = &let->next;
    reader->scope = *inner;
    ARCHSIM_TRY(bind_let(program, let));
    *inner = reader->scope;
    reader->scope = outer;
    return ARCHSIM_OK;
}

static archsim_status describe_call(archsim_reader *reader, const archsim_xml *element,
                                    size_t index, const archsim_step *body, archsim_step *step)
{
    const archsim_procedure *procedure = &reader->procedures.items[index];
    archsim_error text = {{0}};
    for (size_t i = 0; i < procedure->argument_count; i++)
        archsim_error_append(&text, "%s%s = %.100s", i ? ", " : "", procedure->arguments[i],
                             archsim_xml_get(element, procedure->arguments[i]));
    archsim_call call = {reader->procedure_names.list.items[index],
                         archsim_arena_text(reader->arena, text.message), body};
    step->call = archsim_arena_copy(reader->arena, &call, 1, sizeof call);
    return step->call && call.arguments ? ARCHSIM_OK : archsim_no_memory(reader->err);
}

static archsim_status insert_procedure(archsim_program_reader *program, const char *name,
                                       archsim_procedure *procedure, const archsim_step *call,
                                       const archsim_step **link)
{
    archsim_reader *reader = program->reader;
    archsim_call_frame outer = program->frame;
    program->frame = (archsim_call_frame){name, outer.prefix, program->process_scope};
    if (call->name) {
        program->frame.prefix = archsim_arena_printf(&reader->scratch, "%s%s/",
                                                     outer.prefix ? outer.prefix : "", call->name);
        if (!program->frame.prefix)
            return archsim_no_memory(reader->err);
    }
    procedure->being_called = true;
    archsim_status status = read_body(program, procedure->element, link);
    procedure->being_called = false;
    program->frame = outer;
    if (status == ARCHSIM_ERR_INPUT)
        archsim_error_append(reader->err, "\n  in %s, called at %s:%d", name, call->location.file,
                             call->location.line);
    return status;
}

static archsim_status read_call(archsim_program_reader *program, const archsim_xml *element,
                                archsim_step *step)
{
    archsim_reader *reader = program->reader;
    const char *name;
    size_t index;
    ARCHSIM_TRY(archsim_xml_require(element, "procedure", &name, reader->err));
    ARCHSIM_TRY(archsim_reader_lookup(reader, &reader->procedure_names, "procedure", name,
                                      element->location, &index));
    archsim_procedure *procedure = &reader->procedures.items[index];
    if (procedure->being_called)
        return archsim_bad_input(reader->err, element->location,
                                 "procedure '%s' calls itself; use <repeat>", name);
    ARCHSIM_TRY(archsim_reader_check(reader, element, procedure->call_attributes, ""));

    const archsim_scope *outer = reader->scope;
    const archsim_scope *inner = program->process_scope;
    uint64_t taken = program->slots_taken;
    const archsim_step **link = &step->body;
    for (size_t i = 0; i < procedure->argument_count; i++)
        ARCHSIM_TRY(bind_argument(program, element, procedure->arguments[i], &inner, &link));
    reader->scope = inner;
    ARCHSIM_TRY(insert_procedure(program, name, procedure, step, link));
    reader->scope = outer;
    program->slots_taken = taken;
    return describe_call(reader, element, index, *link, step);
}

static const struct {
    const char *names;
    archsim_step_kind kind;
    archsim_status (*read)(archsim_program_reader *, const archsim_xml *, archsim_step *);
} statements[] = {
    {"compute", ARCHSIM_STEP_COMPUTE, archsim_program_compute},
    {"sleep", ARCHSIM_STEP_SLEEP, archsim_program_sleep},
    {"read", ARCHSIM_STEP_READ, archsim_program_io},
    {"write", ARCHSIM_STEP_WRITE, archsim_program_io},
    {"send", ARCHSIM_STEP_SEND, archsim_program_send},
    {"receive", ARCHSIM_STEP_RECEIVE, archsim_program_receive},
    {ARCHSIM_COLLECTIVE_ELEMENTS, ARCHSIM_STEP_COLLECTIVE, archsim_program_collective},
    {"pool", ARCHSIM_STEP_POOL, archsim_program_pool},
    {"sequence", ARCHSIM_STEP_SEQUENCE, read_sequence},
    {"parallel", ARCHSIM_STEP_PARALLEL, read_parallel},
    {"repeat", ARCHSIM_STEP_REPEAT, read_repeat},
    {"if", ARCHSIM_STEP_IF, read_if},
    {"let", ARCHSIM_STEP_LET, archsim_program_let},
    {"clock", ARCHSIM_STEP_LET, read_clock},
    {"call", ARCHSIM_STEP_SEQUENCE, read_call},
};

archsim_status archsim_program_step(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step **out)
{
    archsim_reader *reader = program->reader;
    if (program->depth == MAX_DEPTH)
        return archsim_fail_at(reader->err, ARCHSIM_ERR_LIMIT, element->location,
                               "statements and calls nest more than %d deep", MAX_DEPTH);
    for (size_t i = 0; i < ARCHSIM_COUNT(statements); i++) {
        int position = archsim_words_find(statements[i].names, element->name);
        if (position < 0)
            continue;
        ARCHSIM_TRY(archsim_program_new_step(program, statements[i].kind, element->location, out));
        ARCHSIM_TRY(archsim_reader_text(reader, element, "name", &(*out)->name));
        (*out)->own_name = (*out)->name;
        (*out)->collective = (archsim_collective_kind)position;
        program->depth++;
        ARCHSIM_TRY(statements[i].read(program, element, *out));
        program->depth--;
        return ARCHSIM_OK;
    }
    return archsim_bad_input(reader->err, element->location,
                             "<else> must come straight after an </if>");
}

archsim_status archsim_reader_procedure(archsim_reader *reader, const archsim_xml *element)
{
    const char *name;
    ARCHSIM_TRY(
        check_container(&(archsim_program_reader){.reader = reader}, element, "name args about"));
    ARCHSIM_TRY(archsim_reader_declare(reader, &reader->procedure_names, element, &name));
    archsim_procedure procedure = {.element = element, .call_attributes = "procedure name about"};
    ARCHSIM_TRY(archsim_arguments_read(element, reader->arena, &procedure.arguments,
                                       &procedure.argument_count, reader->err));
    for (size_t i = 0; i < procedure.argument_count; i++) {
        const char *argument = procedure.arguments[i];
        if (archsim_words_find("procedure name about rank peer procs", argument) >= 0)
            return archsim_bad_input(reader->err, element->location,
                                     "an argument cannot be called '%s', which has a meaning "
                                     "already; choose another name",
                                     argument);
        procedure.call_attributes =
            archsim_arena_printf(&reader->scratch, "%s %s", procedure.call_attributes, argument);
        if (!procedure.call_attributes)
            return archsim_no_memory(reader->err);
    }
    return archsim_array_push(&reader->procedures, procedure) ? ARCHSIM_OK
                                                              : archsim_no_memory(reader->err);
}
