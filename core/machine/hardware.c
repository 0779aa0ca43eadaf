/* Evaluating a machine's description into layouts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/machine/route.h"

enum {
    DEFAULT_MESSAGE_LIMIT_BYTES = 64 << 10
};

archsim_status archsim_hardware_amount(const archsim_hardware *hardware, const archsim_expr *expr,
                                       double otherwise, double *amount, archsim_error *err)
{
    *amount = otherwise;
    return expr ? archsim_expr_amount(expr, &hardware->env, amount, err) : ARCHSIM_OK;
}

static archsim_layout *new_layout(archsim_hardware *hardware)
{
    archsim_layout *layout = archsim_arena_alloc(&hardware->arena, 1, sizeof *layout);
    if (!layout)
        return NULL;
    layout->island_count = 1;
    layout->total = archsim_arena_alloc(&hardware->arena, hardware->tally_count, sizeof(int64_t));
    return layout->total ? layout : NULL;
}

static archsim_status evaluate_offers(archsim_hardware *hardware, const archsim_member *member,
                                      archsim_element_spec *spec, archsim_error *err)
{
    archsim_offer *offers =
        archsim_arena_alloc(&hardware->arena, member->operation_count, sizeof *offers);
    if (!offers)
        return archsim_no_memory(err);
    for (size_t i = 0; i < member->operation_count; i++) {
        const archsim_operation_rate *operation = &member->operations[i];
        offers[i] = (archsim_offer){.name = operation->name, .type = operation->type};
        ARCHSIM_TRY(
            archsim_hardware_amount(hardware, operation->rate, 0, &offers[i].rate_per_s, err));
        if (offers[i].rate_per_s <= 0)
            return archsim_bad_input(err, member->location,
                                     "'%s' offers '%s' at a rate of 0; it must be above 0",
                                     member->name, operation->name);
    }
    spec->offers = offers;
    spec->offer_count = member->operation_count;
    return ARCHSIM_OK;
}

static archsim_status lay_out_element(archsim_hardware *hardware, const archsim_member *member,
                                      archsim_layout **out, archsim_error *err)
{
    archsim_layout *layout = new_layout(hardware);
    archsim_element_spec *spec = archsim_arena_alloc(&hardware->arena, 1, sizeof *spec);
    if (!layout || !spec)
        return archsim_no_memory(err);
    *out = layout;
    layout->spec = spec;
    spec->declaration = member->declaration;
    spec->location = member->location;
    spec->role = (__typeof__(spec->role))member->role;
    spec->name = member->name;
    ARCHSIM_TRY(
        archsim_hardware_amount(hardware, member->capacity, INFINITY, &spec->capacity_bytes, err));
    for (size_t type = 0; type < ARCHSIM_TYPE_COUNT; type++)
        ARCHSIM_TRY(archsim_hardware_amount(hardware, member->holds ? member->holds[type] : NULL,
                                            INFINITY, &spec->holds[type], err));
    layout->total[ARCHSIM_TALLY_ELEMENTS] = 1;
    layout->total[ARCHSIM_TALLY_MEMORIES] = member->role == ARCHSIM_MEMORY;
    if (member->role != ARCHSIM_ARITHMETIC)
        return ARCHSIM_OK;
    spec->kind = hardware->machine->kinds.list.items[member->kind];
    layout->total[archsim_tally_slots(member->kind)] = 1;
    archsim_layout_count_nodes(hardware, layout);
    return evaluate_offers(hardware, member, spec, err);
}

static archsim_status lay_out_part(archsim_hardware *hardware, const archsim_part *part,
                                   archsim_layout **out, archsim_error *err);

static archsim_status lay_out_member(archsim_hardware *hardware, const archsim_member *member,
                                     archsim_member_group *group, archsim_error *err)
{
    *group = (archsim_member_group){.member = member, .count = 1};
    if (member->count)
        ARCHSIM_TRY(archsim_expr_whole(member->count, &hardware->env, &group->count, err));
    if (group->count < 0)
        return archsim_bad_input(err, member->location,
                                 "the count of '%s' is %lld; it must not be negative", member->name,
                                 (long long)group->count);
    if (member->part)
        return lay_out_part(hardware, member->part, &group->inner, err);
    ARCHSIM_TRY(lay_out_element(hardware, member, &group->inner, err));
    archsim_layout_take_census(group->inner);
    return ARCHSIM_OK;
}

static archsim_status join_members(archsim_hardware *hardware, archsim_layout *layout,
                                   archsim_error *err)
{
    const archsim_part *part = layout->part;
    for (size_t i = 0; i < part->links.count; i++)
        ARCHSIM_TRY(
            archsim_link_group_evaluate(hardware, part->links.items[i], &layout->bundles[i], err));
    if (part->topology)
        return archsim_interconnect_wire(hardware, layout, err);
    ARCHSIM_TRY(archsim_layout_wire(hardware, layout, err));
    return archsim_layout_find_islands(hardware, layout, err);
}

static archsim_status lay_out_part(archsim_hardware *hardware, const archsim_part *part,
                                   archsim_layout **out, archsim_error *err)
{
    if ((*out = hardware->layouts[part->number]))
        return ARCHSIM_OK;
    archsim_arena *arena = &hardware->arena;
    archsim_layout *layout = new_layout(hardware);
    if (!layout)
        return archsim_no_memory(err);
    *out = hardware->layouts[part->number] = layout;
    layout->part = part;
    layout->group_count = part->members.count;
    layout->groups = archsim_arena_alloc(arena, layout->group_count, sizeof *layout->groups);
    layout->bundles = archsim_arena_alloc(arena, part->links.count, sizeof *layout->bundles);
    layout->first = archsim_arena_alloc(arena, layout->group_count + 1,
                                        hardware->tally_count * sizeof *layout->first);
    if (!layout->groups || !layout->bundles || !layout->first)
        return archsim_no_memory(err);

    for (size_t i = 0; i < layout->group_count; i++)
        ARCHSIM_TRY(lay_out_member(hardware, part->members.items[i], &layout->groups[i], err));
    if (part->topology)
        ARCHSIM_TRY(archsim_interconnect_plan(hardware, layout, err));
    ARCHSIM_TRY(archsim_layout_add_up(hardware, layout, 0, hardware->tally_count, err));
    archsim_layout_count_nodes(hardware, layout);
    archsim_layout_take_census(layout);
    ARCHSIM_TRY(archsim_layout_evaluate_power(hardware, layout, err));
    ARCHSIM_TRY(join_members(hardware, layout, err));
    /* Again, now that its own channels are known. */
    return archsim_layout_add_up(hardware, layout, ARCHSIM_TALLY_CHANNELS,
                                 ARCHSIM_TALLY_CHANNELS + 1, err);
}

static archsim_status evaluate_timing(archsim_hardware *hardware, archsim_error *err)
{
    const archsim_machine *machine = hardware->machine;
    archsim_timing *timing = &hardware->timing;
    timing->name = machine->timing.name;
    const struct {
        const archsim_expr *expr;
        double otherwise, *amount;
    } rows[] = {
        {machine->timing.buffered, DEFAULT_MESSAGE_LIMIT_BYTES, &timing->buffered_bytes},
        {machine->timing.eager, DEFAULT_MESSAGE_LIMIT_BYTES, &timing->eager_bytes},
        {machine->timing.L, 0, &timing->L_s},
        {machine->timing.o, 0, &timing->o_s},
        {machine->timing.g, 0, &timing->g_s},
        {machine->timing.G, 0, &timing->G_s},
        {machine->timing.O, 0, &timing->O_s},
        {machine->timing.S, 0, &timing->S_bytes},
        {machine->timing.overhead, 0, &timing->overhead_s},
        {machine->timing.copy, INFINITY, &timing->copy_bytes_s},
        {machine->timing.reduction, INFINITY, &timing->reduction_bytes_s},
        {machine->timing.launch, 9e-6, &timing->launch_s},
        {machine->timing.ll_efficiency, 1, &timing->ll_efficiency},
        {machine->timing.switch_reduces, 0, &timing->switch_reduces},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(rows); i++)
        ARCHSIM_TRY(archsim_hardware_amount(hardware, rows[i].expr, rows[i].otherwise,
                                            rows[i].amount, err));
    if (timing->copy_bytes_s == 0 || timing->reduction_bytes_s == 0 || timing->ll_efficiency == 0)
        return archsim_bad_input(err, machine->root->location,
                                 "the rates and the efficiency in <collectives> must be above 0");
    double latency = archsim_hardware_slowdown(hardware, ARCHSIM_SPEED_LATENCY);
    double bandwidth = archsim_hardware_slowdown(hardware, ARCHSIM_SPEED_BANDWIDTH);
    timing->L_s *= latency;
    timing->o_s *= latency;
    timing->g_s *= latency;
    timing->G_s *= bandwidth;
    timing->O_s *= bandwidth;
    timing->copy_bytes_s /= archsim_hardware_slowdown(hardware, ARCHSIM_SPEED_MEMORY);
    timing->reduction_bytes_s /= archsim_hardware_slowdown(hardware, ARCHSIM_SPEED_MEMORY);
    return ARCHSIM_OK;
}

static archsim_status evaluate_batch(archsim_hardware *hardware, archsim_error *err)
{
    const archsim_machine *machine = hardware->machine;
    archsim_batch *batch = &hardware->batch;
    archsim_queue *queues =
        archsim_arena_alloc(&hardware->arena, machine->queues.count, sizeof *queues);
    if (!queues)
        return archsim_no_memory(err);
    *batch = (archsim_batch){.scheduler = machine->scheduler,
                             .unit = machine->charge_unit,
                             .whole_nodes = machine->whole_nodes,
                             .needs_account = machine->needs_account,
                             .queues = queues,
                             .queue_count = machine->queues.count};
    ARCHSIM_TRY(archsim_hardware_amount(hardware, machine->charge, NAN, &batch->charge, err));
    for (size_t i = 0; i < machine->queues.count; i++) {
        const archsim_queue_rule *rule = &machine->queues.items[i];
        queues[i] = (archsim_queue){.name = rule->name,
                                    .about = rule->about,
                                    .kind = rule->kind,
                                    .unit = rule->unit ? rule->unit : batch->unit,
                                    .whole_nodes = rule->whole_nodes,
                                    .restricted = rule->restricted};
        ARCHSIM_TRY(
            archsim_hardware_amount(hardware, rule->nodes, INFINITY, &queues[i].most_nodes, err));
        ARCHSIM_TRY(
            archsim_hardware_amount(hardware, rule->time, INFINITY, &queues[i].most_time_s, err));
        ARCHSIM_TRY(
            archsim_hardware_amount(hardware, rule->charge, batch->charge, &queues[i].charge, err));
    }
    return ARCHSIM_OK;
}

static archsim_status evaluate(archsim_hardware *hardware, const archsim_value *values,
                               archsim_error *err)
{
    const archsim_machine *machine = hardware->machine;
    hardware->tally_count = archsim_tally_slots(machine->kinds.list.count);
    hardware->env.globals =
        archsim_arena_copy(&hardware->arena, values, machine->params.list.count, sizeof *values);
    hardware->layouts =
        archsim_arena_alloc(&hardware->arena, machine->parts.count, sizeof *hardware->layouts);
    if (!hardware->env.globals || !hardware->layouts)
        return archsim_no_memory(err);
    ARCHSIM_TRY(evaluate_timing(hardware, err));
    ARCHSIM_TRY(evaluate_batch(hardware, err));
    ARCHSIM_TRY(archsim_hardware_evaluate_pue(hardware, err));
    ARCHSIM_TRY(lay_out_part(hardware, machine->root, &hardware->root, err));
    if (hardware->root->total[ARCHSIM_TALLY_ELEMENTS] == 0)
        return archsim_bad_input(err, machine->root->location,
                                 "the machine is empty; add elements to it, or <use> a part");
    ARCHSIM_TRY(archsim_hardware_evaluate_storage(hardware, err));
    return machine->may_be_apart ? ARCHSIM_OK : archsim_layout_check_joined(hardware->root, err);
}

archsim_status archsim_hardware_create(const archsim_machine *machine, const archsim_value *values,
                                       archsim_hardware **out, archsim_error *err)
{
    archsim_hardware *hardware = calloc(1, sizeof *hardware);
    *out = NULL;
    if (!hardware)
        return archsim_no_memory(err);
    hardware->machine = machine;
    archsim_status status = evaluate(hardware, values, err);
    if (status == ARCHSIM_OK)
        *out = hardware;
    else
        archsim_hardware_destroy(hardware);
    return status;
}

archsim_status archsim_hardware_configure(const archsim_machine *machine, int64_t cores,
                                          const archsim_setting *settings, size_t setting_count,
                                          archsim_hardware **out, archsim_error *err)
{
    archsim_value *values = calloc(machine->params.list.count, sizeof *values);
    *out = NULL;
    if (!values)
        return archsim_no_memory(err);
    values[ARCHSIM_MACHINE_CORES] = archsim_integer(cores);
    archsim_status status =
        archsim_params_resolve(&machine->params, NULL, true, settings, setting_count, values, err);
    if (status == ARCHSIM_OK)
        status = archsim_hardware_create(machine, values, out, err);
    free(values);
    return status;
}

void archsim_hardware_destroy(archsim_hardware *hardware)
{
    if (!hardware)
        return;
    for (size_t i = 0; hardware->layouts && i < hardware->machine->parts.count; i++) {
        archsim_layout *layout = hardware->layouts[i];
        if (!layout)
            continue;
        free(layout->edges.items);
        archsim_map_clear(&layout->listed);
        archsim_graph_destroy(layout->graph);
        archsim_route_cache_destroy(layout->cache);
    }
    archsim_arena_clear(&hardware->arena);
    free(hardware);
}

const archsim_timing *archsim_hardware_timing(const archsim_hardware *hardware)
{
    return &hardware->timing;
}

const struct archsim_library *archsim_hardware_library(const archsim_hardware *hardware,
                                                       const archsim_value **globals)
{
    const archsim_machine *machine = hardware->machine;
    *globals = hardware->env.globals;
    return machine->libraries[hardware->env.globals[machine->library_slot].integer];
}

const char *archsim_hardware_name(const archsim_hardware *hardware)
{
    return hardware->machine->name;
}

const archsim_batch *archsim_hardware_batch(const archsim_hardware *hardware)
{
    return &hardware->batch;
}

double archsim_offered_rate(const archsim_element_spec *spec, const char *op, archsim_type type)
{
    double rate_per_s = 0;
    for (const archsim_offer *offer = spec->offers; offer < spec->offers + spec->offer_count;
         offer++) {
        bool exact = offer->type == type;
        if ((exact || !offer->type || !type) && strcmp(offer->name, op) == 0) {
            rate_per_s = offer->rate_per_s;
            if (exact)
                break;
        }
    }
    archsim_type wider = archsim_type_widened(type);
    return rate_per_s > 0 || wider == type ? rate_per_s : archsim_offered_rate(spec, op, wider);
}
