/* Evaluating each part's power, and adding up the parts of a node. */
#include <math.h>

#include "core/machine/hardware_layout.h"

double archsim_power_watts(const archsim_power *power, double load)
{
    if (power->count == 0)
        return 0;
    const archsim_power_point *low = power->points;
    for (size_t span = power->count - 1; span > 1; span -= span / 2)
        low += low[span / 2].load <= load ? span / 2 : 0;
    double share = (fmin(fmax(load, 0), 1) - low->load) / (low[1].load - low->load);
    return low->watts + share * (low[1].watts - low->watts);
}

static archsim_status evaluate_points(archsim_hardware *hardware, const archsim_power_rule *rule,
                                      archsim_power *power, archsim_error *err)
{
    const archsim_env *env = &hardware->env;
    size_t last = rule->point_count + 1;
    archsim_power_point *points = archsim_arena_alloc(&hardware->arena, last + 1, sizeof *points);
    if (!points)
        return archsim_no_memory(err);
    ARCHSIM_TRY(archsim_expr_amount(rule->idle, env, &points[0].watts, err));
    for (size_t i = 1; i < last; i++) {
        const archsim_power_point_rule *point = &rule->points[i - 1];
        ARCHSIM_TRY(archsim_expr_amount(point->load, env, &points[i].load, err));
        ARCHSIM_TRY(archsim_expr_amount(point->watts, env, &points[i].watts, err));
        if (points[i].load <= points[i - 1].load || points[i].load >= 1)
            return archsim_bad_input(err, point->location,
                                     "the load %g must lie above %g and below 1: loads are shares "
                                     "that rise from point to point, between idle= and full=",
                                     points[i].load, points[i - 1].load);
    }
    points[last].load = 1;
    ARCHSIM_TRY(
        archsim_hardware_amount(hardware, rule->full, points[0].watts, &points[last].watts, err));
    if (points[last].watts < points[0].watts)
        return archsim_bad_input(err, rule->location,
                                 "the power at full load, %g W, is below the %g W at idle; give "
                                 "all that is drawn, not what the load adds",
                                 points[last].watts, points[0].watts);
    power->points = points;
    power->count = last + 1;
    return ARCHSIM_OK;
}

static archsim_status evaluate_own(archsim_hardware *hardware, archsim_layout *layout,
                                   archsim_error *err)
{
    const archsim_power_rule *rule = layout->part->power;
    archsim_power *power = &layout->power;
    ARCHSIM_TRY(evaluate_points(hardware, rule, power, err));
    ARCHSIM_TRY(archsim_hardware_amount(hardware, rule->off, 0, &power->off_w, err));
    ARCHSIM_TRY(archsim_hardware_amount(hardware, rule->boot_time, 0, &power->boot_s, err));
    ARCHSIM_TRY(archsim_hardware_amount(
        hardware, rule->boot_energy, power->boot_s * power->points[0].watts, &power->boot_j, err));
    if (rule->full && !layout->is_node && layout->total[ARCHSIM_TALLY_NODES] > 0)
        return archsim_bad_input(err, rule->location,
                                 "'%s' holds whole nodes, so it can only draw a fixed idle= of its "
                                 "own; move this <power> into the node's <part>",
                                 layout->part->name);
    return ARCHSIM_OK;
}

/* Add copies of a curve to a sum, which then bends wherever either does. */
static bool add_curve(archsim_power *sum, const archsim_power *more, double copies,
                      archsim_arena *arena)
{
    archsim_power_point *points =
        archsim_arena_alloc(arena, sum->count + more->count, sizeof *points);
    if (!points)
        return false;
    size_t count = 0;
    for (size_t i = 0, j = 0; j < more->count; count++) {
        double load = fmin(i < sum->count ? sum->points[i].load : 1, more->points[j].load);
        i += i < sum->count && sum->points[i].load == load;
        j += more->points[j].load == load;
        points[count] = (archsim_power_point){load, archsim_power_watts(sum, load) +
                                                        copies * archsim_power_watts(more, load)};
    }
    *sum = (archsim_power){.points = points,
                           .count = count,
                           .off_w = sum->off_w + copies * more->off_w,
                           .boot_s = fmax(sum->boot_s, more->boot_s),
                           .boot_j = sum->boot_j + copies * more->boot_j};
    return true;
}

static bool has_cores(const archsim_layout *layout)
{
    return layout->total[archsim_tally_slots(0)] > 0;
}

static bool add_member(archsim_layout *layout, const archsim_member_group *group,
                       archsim_arena *arena)
{
    const archsim_layout *inner = group->inner;
    archsim_power more = inner->summed_power;
    double copies = (double)group->count;
    layout->states_power = true;
    if (!layout->is_node && layout->total[ARCHSIM_TALLY_NODES] > 0) {
        layout->shared_w += copies * inner->shared_w;
        return true;
    }
    double idle_w = archsim_power_watts(&more, 0);
    const archsim_power_point idling[] = {{0, idle_w}, {1, idle_w}};
    if (has_cores(layout) && !has_cores(inner)) {
        more.points = idling;
        more.count = ARCHSIM_COUNT(idling);
    }
    return add_curve(&layout->summed_power, &more, copies, arena);
}

archsim_status archsim_layout_evaluate_power(archsim_hardware *hardware, archsim_layout *layout,
                                             archsim_error *err)
{
    if (layout->part->power)
        ARCHSIM_TRY(evaluate_own(hardware, layout, err));
    layout->summed_power = layout->power;
    layout->states_power = layout->power.count > 0;
    for (size_t i = 0; i < layout->group_count; i++) {
        const archsim_member_group *group = &layout->groups[i];
        if (group->count > 0 && group->inner->states_power &&
            !add_member(layout, group, &hardware->arena))
            return archsim_no_memory(err);
    }
    if (!layout->is_node)
        layout->shared_w += archsim_power_watts(&layout->summed_power, 0);
    return ARCHSIM_OK;
}

archsim_status archsim_hardware_evaluate_pue(archsim_hardware *hardware, archsim_error *err)
{
    const archsim_machine *machine = hardware->machine;
    ARCHSIM_TRY(archsim_hardware_amount(hardware, machine->pue, 1, &hardware->pue, err));
    if (hardware->pue < 1)
        return archsim_bad_input(err, machine->pue_location,
                                 "the PUE is %g, and must be at least 1: it is the site's energy "
                                 "over the machine's own",
                                 hardware->pue);
    return ARCHSIM_OK;
}

archsim_power archsim_node_power(const archsim_node_kind *kind)
{
    return kind->layout->summed_power;
}

static bool is_param(const archsim_expr *expr, size_t index)
{
    return expr && archsim_expr_is_bare(expr) && archsim_expr_reads_global(expr, (int)index);
}

bool archsim_machine_param_is_power(const archsim_machine *machine, size_t index)
{
    bool found =
        machine->params.list.items[index].dimension.joules || is_param(machine->pue, index);
    for (size_t i = 0; !found && i < machine->parts.count; i++) {
        const archsim_power_rule *rule = machine->parts.items[i]->power;
        found = rule && is_param(rule->boot_time, index);
    }
    return found;
}

bool archsim_machine_states_power(const archsim_machine *machine)
{
    for (size_t i = 0; i < machine->parts.count; i++) {
        if (machine->parts.items[i]->power)
            return true;
    }
    return false;
}

bool archsim_hardware_states_power(const archsim_hardware *hardware)
{
    return hardware->root->states_power;
}

double archsim_hardware_shared_watts(const archsim_hardware *hardware)
{
    return hardware->root->shared_w;
}

double archsim_hardware_pue(const archsim_hardware *hardware)
{
    return hardware->pue;
}

static int64_t arithmetic_count(const archsim_hardware *hardware, const archsim_layout *layout)
{
    int64_t count = 0;
    for (size_t kind = 0; kind < hardware->machine->kinds.list.count; kind++)
        count += layout->total[archsim_tally_slots(kind)];
    return count;
}

void archsim_hardware_consumers(const archsim_hardware *hardware, archsim_element arithmetic,
                                archsim_consumers *found)
{
    const archsim_layout *path[ARCHSIM_MAX_NESTING + 2];
    archsim_element firsts[ARCHSIM_MAX_NESTING + 2];
    size_t depth = 0;
    const archsim_layout *layout = hardware->root;
    int64_t rest = arithmetic;
    for (;;) {
        if (depth < ARCHSIM_COUNT(path) && (depth > 0 || layout->is_node)) {
            path[depth] = layout;
            firsts[depth++] = (archsim_element)(arithmetic - rest);
        }
        if (!layout->part)
            break;
        archsim_spot spot = archsim_layout_spot(layout, rest);
        layout = spot.group->inner;
        rest = spot.rest;
    }
    found->node = depth ? firsts[0] : arithmetic;
    found->node_power = depth ? &path[0]->summed_power : &layout->summed_power;
    found->count = 0;
    for (size_t i = 0; i < depth; i++) {
        if (path[i]->power.count == 0 || has_cores(path[i]) != has_cores(layout))
            continue;
        found->parts[found->count++] = (archsim_consumer){
            .key = archsim_pair_key((int64_t)i, firsts[i]),
            .power = &path[i]->power,
            .elements = has_cores(layout) ? path[i]->total[archsim_tally_slots(0)]
                                          : arithmetic_count(hardware, path[i])};
    }
}
