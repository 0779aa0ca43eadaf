/* <process>: its attributes, and the lets, groups and data that hold throughout. */
#include <string.h>

#include "algo/xml/program.h"
#include "core/text/words.h"

/* Groups are formed before any let is computed, so to them a let stands for its expression. */
static archsim_status read_setup_let(archsim_program_reader *program, const archsim_xml *element,
                                     archsim_step **out)
{
    ARCHSIM_TRY(archsim_program_new_step(program, ARCHSIM_STEP_LET, element->location, out));
    ARCHSIM_TRY(archsim_program_let(program, element, *out));
    archsim_scope entry = *program->reader->scope;
    if (archsim_expr_compile(archsim_expr_text((*out)->value), program->group_scope, NULL,
                             element->location, program->reader->arena, &entry.alias,
                             NULL) == ARCHSIM_OK)
        entry.bank = ARCHSIM_ALIAS;
    return archsim_scope_push(&program->group_scope, entry, &program->reader->scratch,
                              program->reader->err);
}

static archsim_status read_membership(archsim_program_reader *program, const archsim_xml *element,
                                      const char *attribute, const archsim_expr **out)
{
    archsim_reader *reader = program->reader;
    reader->scope = program->group_scope;
    ARCHSIM_TRY(archsim_reader_expr(reader, element, attribute, &ARCHSIM_NUMBER, out));
    reader->scope = program->process_scope;
    if (*out && (archsim_expr_is_random(*out) ||
                 archsim_expr_locals(*out) & ~((uint64_t)1 << ARCHSIM_LOCAL_RANK)))
        return archsim_bad_input(
            reader->err, element->location,
            "a group's '%s' must follow from rank and the parameters, not from "
            "another group or a random draw",
            attribute);
    return ARCHSIM_OK;
}

static archsim_status add_group_local(archsim_program_reader *program, const archsim_group *group,
                                      const char *member, int *slot)
{
    const char *name =
        archsim_arena_printf(&program->reader->scratch, "%s.%s", group->name, member);
    ARCHSIM_TRY(archsim_program_add_local(program, name, ARCHSIM_NUMBER, group->location, slot));
    return archsim_scope_push(&program->group_scope, *program->reader->scope,
                              &program->reader->scratch, program->reader->err);
}

static archsim_status read_group(archsim_program_reader *program, const archsim_xml *element)
{
    archsim_reader *reader = program->reader;
    archsim_group group = {.location = element->location};
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name where color about", ""));
    ARCHSIM_TRY(archsim_reader_declare(reader, &program->group_names, element, &group.name));
    ARCHSIM_TRY(archsim_name_check(group.name, element->location, reader->err));
    ARCHSIM_TRY(read_membership(program, element, "where", &group.where));
    ARCHSIM_TRY(read_membership(program, element, "color", &group.color));
    ARCHSIM_TRY(add_group_local(program, &group, "rank", &group.rank_slot));
    ARCHSIM_TRY(add_group_local(program, &group, "procs", &group.procs_slot));
    return archsim_array_push(&reader->algorithm->program.groups, group)
               ? ARCHSIM_OK
               : archsim_no_memory(reader->err);
}

/* Lets that stand directly in <process> hold throughout, so all of them go to the set-up. */
static archsim_status read_top_level(archsim_program_reader *program, const archsim_xml *process)
{
    archsim_reader *reader = program->reader;
    const archsim_step **setup = &reader->algorithm->program.setup;
    const archsim_step **body = &reader->algorithm->program.steps;
    const archsim_load_interval **loads = &reader->algorithm->program.loads;
    for (const archsim_xml *child = process->children; child; child = archsim_program_next(child)) {
        program->process_scope = reader->scope;
        if (archsim_xml_is(child, "data") || archsim_xml_is(child, "group")) {
            ARCHSIM_TRY(archsim_xml_is(child, "data") ? archsim_reader_data(reader, child)
                                                      : read_group(program, child));
            continue;
        }
        if (archsim_xml_is(child, "load")) {
            ARCHSIM_TRY(archsim_program_interval(program, child, &loads));
            continue;
        }
        bool is_let = archsim_xml_is(child, "let");
        const archsim_step ***link = is_let ? &setup : &body;
        archsim_step *step;
        ARCHSIM_TRY((is_let ? read_setup_let : archsim_program_step)(program, child, &step));
        **link = step;
        *link = &step->next;
    }
    return ARCHSIM_OK;
}

static archsim_status read_needs(archsim_reader *reader, const archsim_xml *element)
{
    const char *text = "cpu";
    size_t count;
    ARCHSIM_TRY(archsim_reader_text(reader, element, "needs", &text));
    const char *const *kinds = archsim_words_split(text, reader->arena, &count);
    if (!kinds)
        return archsim_no_memory(reader->err);
    if (count != 1 && (count != 2 || strcmp(kinds[1], "cpu") != 0))
        return archsim_bad_input(reader->err, element->location,
                                 "needs= takes one kind of element, which 'cpu' may follow");
    if (strcmp(kinds[0], "cpu") != 0) {
        reader->algorithm->needs = kinds[0];
        reader->algorithm->or_cores = count == 2;
    }
    return ARCHSIM_OK;
}

static archsim_status read_process_attributes(archsim_reader *reader, const archsim_xml *element)
{
    archsim_algorithm *algorithm = reader->algorithm;
    int threads = -1;
    ARCHSIM_TRY(archsim_xml_choice(element, "threads", "all spread memory", &threads, reader->err));
    algorithm->all_threads = threads == 0 || threads == 1;
    algorithm->spread = threads == 1;
    algorithm->per_memory = threads == 2;
    ARCHSIM_TRY(read_needs(reader, element));
    ARCHSIM_TRY(
        archsim_reader_expr(reader, element, "sample", &ARCHSIM_NUMBER, &algorithm->sample));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "state", &ARCHSIM_SIZE, &algorithm->state));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "count", &ARCHSIM_NUMBER, &algorithm->procs));
    if (!algorithm->procs)
        return ARCHSIM_OK;
    if (algorithm->all_threads)
        return archsim_bad_input(reader->err, element->location,
                                 "threads=\"all\" means one process; remove count=");
    bool *follows = archsim_arena_alloc(&reader->scratch, algorithm->params.list.count, 1);
    if (!follows)
        return archsim_no_memory(reader->err);
    follows[ARCHSIM_GLOBAL_PROCS] = true;
    archsim_params_mark_followers(&algorithm->params, follows);
    if (archsim_expr_is_random(algorithm->procs) ||
        archsim_expr_reads_marked(algorithm->procs, follows))
        return archsim_bad_input(
            reader->err, element->location,
            "count sets procs, so it cannot follow from procs or from a random "
            "draw");
    return ARCHSIM_OK;
}

static archsim_status read_tally(archsim_reader *reader, const archsim_xml *element)
{
    archsim_algorithm *algorithm = reader->algorithm;
    archsim_suggestion suggestion = {.wanted = archsim_xml_get(element, "tally")};
    for (size_t i = 0; suggestion.wanted && i < algorithm->operations.count; i++) {
        const char *name = algorithm->operations.items[i].name;
        archsim_suggestion_offer(&suggestion, name);
        if (strcmp(name, suggestion.wanted) == 0)
            algorithm->tallied = name;
    }
    if (algorithm->tallied || !suggestion.wanted)
        return ARCHSIM_OK;
    archsim_error_set(reader->err, element->location, "there is no operation '%s' to tally",
                      suggestion.wanted);
    archsim_error_suggest(reader->err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

archsim_status archsim_reader_process(archsim_reader *reader, const archsim_xml *element)
{
    reader->process = element;
    ARCHSIM_TRY(archsim_reader_check(reader, element,
                                     "count threads needs sample state tally about",
                                     ARCHSIM_STATEMENT_ELEMENTS " data group load"));
    ARCHSIM_TRY(read_process_attributes(reader, element));
    const archsim_scope *hidden = archsim_scope_find(reader->scope, "rank");
    if (hidden && hidden->bank == ARCHSIM_GLOBAL)
        return archsim_bad_input(reader->err,
                                 reader->algorithm->params.list.items[hidden->slot].location,
                                 "'rank' is each process's own number; choose another name");

    archsim_program_reader program = {.reader = reader,
                                      .slots_taken = (1U << ARCHSIM_GIVEN_LOCALS) - 1};
    archsim_scope rank = {.name = "rank", .bank = ARCHSIM_LOCAL, .slot = ARCHSIM_LOCAL_RANK};
    ARCHSIM_TRY(archsim_scope_push(&reader->scope, rank, &reader->scratch, reader->err));
    program.group_scope = reader->scope;
    archsim_status status = read_top_level(&program, element);
    archsim_names_clear(&program.group_names);
    return status == ARCHSIM_OK ? read_tally(reader, element) : status;
}
