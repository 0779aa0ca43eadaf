/* <machine>: its parameters, includes, message rules, storage and batch system. */
#include <stdlib.h>

#include "arch/xml/reader.h"
#include "core/base/builtin.h"
#include "core/text/table_cell.h"
#include "core/text/words.h"

static bool is_declaration(const archsim_xml *element)
{
    return archsim_words_find("param let function", element->name) >= 0;
}

/* Each file starts with the given `cores` alone, or without it if the file has its own. */
static archsim_status open_scope(const archsim_machine_reader *reader)
{
    archsim_params *params = &reader->machine->params;
    params->scope = NULL;
    for (const archsim_xml *child = reader->input->xml->children; child; child = child->next) {
        const char *name = archsim_xml_get(child, "name");
        if (is_declaration(child) && name && strcmp(name, "cores") == 0) {
            params->list.items[ARCHSIM_MACHINE_CORES].name = "(cores)";
            return ARCHSIM_OK;
        }
    }
    archsim_scope cores = {.name = "cores", .bank = ARCHSIM_GLOBAL, .slot = ARCHSIM_MACHINE_CORES};
    return archsim_scope_push(&params->scope, cores, reader->arena, reader->err);
}

static archsim_status read_declaration(const archsim_machine_reader *reader,
                                       const archsim_xml *element)
{
    archsim_params *params = &reader->machine->params;
    ARCHSIM_TRY(archsim_params_read(params, element, reader->arena, reader->err));
    const archsim_expr *value = params->list.items[params->list.count - 1].value;
    reader->machine->grows |= value && archsim_expr_reads_global(value, ARCHSIM_MACHINE_CORES);
    return ARCHSIM_OK;
}

/* <set> turns a parameter of an included file, whose first is at `first`, into a definition. */
static archsim_status read_set(const archsim_machine_reader *reader, const archsim_xml *element,
                               size_t first)
{
    archsim_params *params = &reader->machine->params;
    archsim_suggestion suggestion = {0};
    bool is_default = archsim_xml_get(element, "default");
    ARCHSIM_TRY(
        archsim_machine_xml_check(reader, element, is_default ? "name default" : "name value", ""));
    ARCHSIM_TRY(archsim_xml_require(element, "name", &suggestion.wanted, reader->err));
    for (size_t i = first; i < params->list.count; i++) {
        archsim_param *param = &params->list.items[i];
        if (param->kind != ARCHSIM_PARAM_SETTABLE)
            continue;
        archsim_suggestion_offer(&suggestion, param->name);
        if (strcmp(param->name, suggestion.wanted) != 0)
            continue;
        param->location = element->location;
        if (is_default)
            return archsim_machine_xml_need(reader, element, "default", param->dimension,
                                            &param->value);
        param->kind = ARCHSIM_PARAM_DERIVED;
        param->prior_factor = 0;
        return archsim_machine_xml_need(reader, element, "value", param->dimension, &param->value);
    }
    archsim_error_set(reader->err, element->location,
                      "the included file has no parameter '%s' to set", suggestion.wanted);
    archsim_error_suggest(reader->err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

static const char *prefixed(const archsim_machine_reader *reader, const char *as, const char *name)
{
    return as ? archsim_arena_printf(reader->arena, "%s.%s", as, name) : name;
}

static archsim_status adopt_params(const archsim_machine_reader *reader, size_t first,
                                   const char *as, archsim_location location)
{
    archsim_params *params = &reader->machine->params;
    for (size_t i = first; i < params->list.count; i++) {
        archsim_param *param = &params->list.items[i];
        if (!(param->name = prefixed(reader, as, param->name)))
            return archsim_no_memory(reader->err);
        const archsim_scope *other = archsim_scope_find(params->scope, param->name);
        if (other && other->bank == ARCHSIM_GLOBAL && other->slot != ARCHSIM_MACHINE_CORES)
            return archsim_bad_input(reader->err, location,
                                     "the included file also has a parameter '%s'; give the "
                                     "<include> a prefix of its own with as=\"...\"",
                                     param->name);
        archsim_scope entry = {.name = param->name,
                               .bank = ARCHSIM_GLOBAL,
                               .slot = (int)i,
                               .dimension = param->dimension};
        ARCHSIM_TRY(archsim_scope_push(&params->scope, entry, reader->arena, reader->err));
    }
    return ARCHSIM_OK;
}

static archsim_status adopt_parts(archsim_machine_reader *reader,
                                  const archsim_machine_input *included, const char *as)
{
    bool has_namesake = false; /* as where node.xml defines only the part "node" */
    for (size_t i = 0; i < included->part_count; i++) {
        const archsim_offered_part *offer = &included->parts[i];
        has_namesake |= !as && strcmp(offer->name, included->whole->name) == 0;
        ARCHSIM_TRY(archsim_machine_xml_add_entry(reader, prefixed(reader, as, offer->name),
                                                  (archsim_part_entry){.part = offer->part},
                                                  included->included_at));
    }
    if (has_namesake || included->whole->members.count == 0)
        return ARCHSIM_OK;
    included->whole->is_node |= strcmp(included->whole->name, "node") == 0;
    return archsim_machine_xml_add_entry(reader, included->whole->name,
                                         (archsim_part_entry){.part = included->whole},
                                         included->included_at);
}

static archsim_status read_include(archsim_machine_reader *reader, const archsim_xml *element)
{
    archsim_params *params = &reader->machine->params;
    const archsim_scope *scope = params->scope;
    size_t first = params->list.count;
    const char *file;
    const char *as = archsim_xml_get(element, "as");
    archsim_machine_input included = {
        .machine = reader->machine, .outer = reader->input, .included_at = element->location};
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element, "file as", "set"));
    ARCHSIM_TRY(archsim_xml_require(element, "file", &file, reader->err));
    if (as)
        ARCHSIM_TRY(archsim_name_check(as, element->location, reader->err));
    params->scope = NULL;
    ARCHSIM_TRY(reader->input->include(&included, file, as, reader->err));
    params->scope = scope;
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_set(reader, child, first));
    ARCHSIM_TRY(adopt_params(reader, first, as, element->location));
    return adopt_parts(reader, &included, as);
}

static archsim_status read_messages(const archsim_machine_reader *reader,
                                    const archsim_xml *element)
{
    __typeof__(reader->machine->timing) *timing = &reader->machine->timing;
    int loggops = 0;
    ARCHSIM_TRY(archsim_xml_choice(element, "rules", "sharing loggops", &loggops, reader->err));
    ARCHSIM_TRY(archsim_machine_xml_check(
        reader, element, loggops ? "rules L o g G O S" : "rules eager buffered", ""));
    if (!loggops) {
        ARCHSIM_TRY(
            archsim_machine_xml_expr(reader, element, "eager", ARCHSIM_SIZE, &timing->eager));
        return archsim_machine_xml_expr(reader, element, "buffered", ARCHSIM_SIZE,
                                        &timing->buffered);
    }
    timing->name = "loggops";
    reader->machine->usual_library = "textbook";
    const struct {
        const char *name;
        const archsim_expr **expr;
    } times[] = {{"L", &timing->L},
                 {"o", &timing->o},
                 {"g", &timing->g},
                 {"G", &timing->G},
                 {"O", &timing->O}};
    for (size_t i = 0; i < ARCHSIM_COUNT(times); i++)
        ARCHSIM_TRY(
            archsim_machine_xml_need(reader, element, times[i].name, ARCHSIM_TIME, times[i].expr));
    return archsim_machine_xml_need(reader, element, "S", ARCHSIM_SIZE, &timing->S);
}

static archsim_status read_queue_kind(const archsim_machine_reader *reader,
                                      const archsim_xml *element, archsim_queue_rule *queue)
{
    const archsim_names *kinds = &reader->machine->kinds;
    const char *kind = archsim_xml_get(element, "kind");
    int64_t number = kind ? archsim_names_find(kinds, kind) : 0;
    if (number >= 0) {
        queue->kind = number > 0 ? kind : NULL;
        return ARCHSIM_OK;
    }
    archsim_error_set(reader->err, element->location, "no <arithmetic> has the kind '%s'", kind);
    archsim_names_suggest(kinds, kind, reader->err);
    return ARCHSIM_ERR_INPUT;
}

/* An expression, or a limit as schedulers print it: 48:00:00, 2-00:00:00. */
static archsim_status read_queue_time(const archsim_machine_reader *reader,
                                      const archsim_xml *element, archsim_queue_rule *queue)
{
    const char *text = archsim_xml_get(element, "time");
    if (!text || !strchr(text, ':') || strchr(text, '?'))
        return archsim_machine_xml_expr(reader, element, "time", ARCHSIM_TIME, &queue->time);
    archsim_table_value cell = {
        .text = text, .column = "time", .dimension = ARCHSIM_TIME, .location = element->location};
    archsim_value limit;
    ARCHSIM_TRY(archsim_table_value_parse(&cell, (archsim_notation){.separator = ','}, &limit,
                                          reader->err));
    queue->time = archsim_expr_constant(limit, ARCHSIM_TIME, element->location, reader->arena);
    return queue->time ? ARCHSIM_OK : archsim_no_memory(reader->err);
}

static archsim_status read_queue(const archsim_machine_reader *reader, const archsim_xml *element,
                                 bool whole_nodes)
{
    archsim_machine *machine = reader->machine;
    archsim_queue_rule queue = {.about = archsim_xml_get(element, "about"),
                                .unit = archsim_xml_get(element, "unit"),
                                .whole_nodes = whole_nodes};
    ARCHSIM_TRY(archsim_machine_xml_check(
        reader, element, "name kind nodes time charge unit whole_nodes restricted", ""));
    ARCHSIM_TRY(archsim_machine_xml_name(reader, element, "name", &queue.name));
    ARCHSIM_TRY(read_queue_kind(reader, element, &queue));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "nodes", ARCHSIM_NUMBER, &queue.nodes));
    ARCHSIM_TRY(read_queue_time(reader, element, &queue));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "charge", ARCHSIM_NUMBER, &queue.charge));
    ARCHSIM_TRY(archsim_machine_xml_flag(reader, element, "whole_nodes", &queue.whole_nodes));
    ARCHSIM_TRY(archsim_machine_xml_flag(reader, element, "restricted", &queue.restricted));
    for (size_t i = 0; i < machine->queues.count; i++) {
        if (strcmp(machine->queues.items[i].name, queue.name) == 0)
            return archsim_bad_input(reader->err, element->location,
                                     "there is already a queue called '%s'", queue.name);
    }
    return archsim_array_push(&machine->queues, queue) ? ARCHSIM_OK
                                                       : archsim_no_memory(reader->err);
}

static archsim_status read_batch(const archsim_machine_reader *reader, const archsim_xml *element)
{
    archsim_machine *machine = reader->machine;
    int scheduler = 0;
    ARCHSIM_TRY(archsim_machine_xml_check(
        reader, element, "scheduler charge unit whole_nodes needs_account", "queue"));
    ARCHSIM_TRY(archsim_xml_choice(element, "scheduler", "pbs slurm", &scheduler, reader->err));
    machine->scheduler = archsim_xml_get(element, "scheduler");
    machine->charge_unit = archsim_xml_get(element, "unit");
    ARCHSIM_TRY(
        archsim_machine_xml_expr(reader, element, "charge", ARCHSIM_NUMBER, &machine->charge));
    ARCHSIM_TRY(archsim_machine_xml_flag(reader, element, "whole_nodes", &machine->whole_nodes));
    ARCHSIM_TRY(
        archsim_machine_xml_flag(reader, element, "needs_account", &machine->needs_account));
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_queue(reader, child, machine->whole_nodes));
    return ARCHSIM_OK;
}

static archsim_status read_storage(const archsim_machine_reader *reader, const archsim_xml *element)
{
    archsim_storage_rule *rule = archsim_arena_alloc(reader->arena, 1, sizeof *rule);
    if (!(reader->machine->storage = rule))
        return archsim_no_memory(reader->err);
    rule->location = element->location;
    ARCHSIM_TRY(archsim_machine_xml_check(
        reader, element, "at bandwidth read_bandwidth node_bandwidth stripe_bandwidth latency",
        ""));
    const struct {
        const char *name;
        const archsim_expr **expr;
    } limits[] = {{"bandwidth", &rule->bandwidth},
                  {"read_bandwidth", &rule->read_bandwidth},
                  {"node_bandwidth", &rule->node_bandwidth},
                  {"stripe_bandwidth", &rule->stripe_bandwidth}};
    for (size_t i = 0; i < ARCHSIM_COUNT(limits); i++)
        ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, limits[i].name, ARCHSIM_BANDWIDTH,
                                             limits[i].expr));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "latency", ARCHSIM_TIME, &rule->latency));
    const char *at = archsim_xml_get(element, "at");
    return at ? archsim_part_endpoint(reader->input->whole, at, reader->machine->params.scope,
                                      element->location, reader->arena, &rule->at, reader->err)
              : ARCHSIM_OK;
}

/* These speak for the whole machine, so an included file's do not count. */
static archsim_status read_rules(const archsim_machine_reader *reader)
{
    static archsim_status (*const read[])(const archsim_machine_reader *, const archsim_xml *) = {
        read_messages, read_batch, read_storage, archsim_machine_xml_collectives};
    bool seen[ARCHSIM_COUNT(read)] = {false};
    reader->machine->about = archsim_xml_get(reader->input->xml, "about");
    for (const archsim_xml *child = reader->input->xml->children; child; child = child->next) {
        if (archsim_xml_is(child, "provenance"))
            ARCHSIM_TRY(archsim_provenance_read(child, &reader->machine->params, true,
                                                reader->arena, &reader->machine->provenance,
                                                reader->err));
        int which = archsim_words_find("messages batch storage collectives", child->name);
        if (which < 0)
            continue;
        if (seen[which])
            return archsim_bad_input(reader->err, child->location,
                                     "a second <%s>; a machine has one", child->name);
        seen[which] = true;
        ARCHSIM_TRY(read[which](reader, child));
    }
    return ARCHSIM_OK;
}

/* Unused parts are read too, to check them and to offer them to a file that includes this one. */
static archsim_status offer_parts(archsim_machine_reader *reader)
{
    size_t count = reader->parts.count;
    archsim_offered_part *offers = archsim_arena_alloc(reader->arena, count, sizeof *offers);
    if (!offers)
        return archsim_no_memory(reader->err);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(archsim_machine_xml_read_entry(reader, i, reader->input->xml->location));
    for (size_t i = 0; i < count; i++) {
        const archsim_part_entry *entry = &reader->parts.items[i];
        offers[i] = (archsim_offered_part){reader->part_names.list.items[i], entry->part};
        if (entry->nested && !entry->used)
            return archsim_bad_input(reader->err, entry->xml->location,
                                     "the part '%s' is never used; give it a count, or <use> it",
                                     offers[i].name);
    }
    reader->input->parts = offers;
    reader->input->part_count = count;
    return ARCHSIM_OK;
}

static archsim_status read_machine(archsim_machine_reader *reader)
{
    const archsim_xml *root = reader->input->xml;
    const char *version = archsim_xml_get(root, "version");
    if (version && strcmp(version, "1") != 0)
        return archsim_bad_input(reader->err, root->location,
                                 "the file has format version %s, and this archsim reads version 1",
                                 version);
    ARCHSIM_TRY(archsim_machine_xml_check(reader, root, "name version node like",
                                          "param let function include part use memory cache "
                                          "arithmetic switch topology link repeat route messages "
                                          "provenance batch power storage collectives"));
    ARCHSIM_TRY(open_scope(reader));
    ARCHSIM_TRY(archsim_machine_xml_list_parts(reader, root));
    for (const archsim_xml *child = root->children; child; child = child->next) {
        if (is_declaration(child))
            ARCHSIM_TRY(read_declaration(reader, child));
        else if (archsim_xml_is(child, "include"))
            ARCHSIM_TRY(read_include(reader, child));
    }
    ARCHSIM_TRY(archsim_machine_xml_body(reader, root, reader->input->whole));
    ARCHSIM_TRY(offer_parts(reader));
    if (reader->input->outer)
        return ARCHSIM_OK;
    const char *like = archsim_xml_get(root, "like");
    const archsim_builtin *row = like ? archsim_builtin_find(archsim_builtin_machines, like) : NULL;
    if (like && !row)
        return archsim_bad_input(reader->err, root->location,
                                 "like=\"%s\" is no built-in machine; 'archsim show' lists them",
                                 like);
    reader->machine->like = row ? row->name : NULL;
    return read_rules(reader);
}

archsim_status archsim_read_machine_xml(archsim_machine_input *input, archsim_error *err)
{
    archsim_machine_reader reader = {
        .input = input, .machine = input->machine, .arena = &input->machine->arena, .err = err};
    archsim_status status = read_machine(&reader);
    archsim_names_clear(&reader.part_names);
    free(reader.parts.items);
    return status;
}
