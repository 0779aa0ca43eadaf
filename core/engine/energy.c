#include "core/engine/energy.h"

#include <stdlib.h>

typedef struct {
    archsim_map nodes, meters; /* by their keys */
    archsim_consumers found;
    bool unstated; /* some node states no power */
} survey;

static bool wire_core(archsim_meters *meters, survey *seen)
{
    const archsim_consumers *found = &seen->found;
    if (archsim_map_find(&seen->nodes, (uint64_t)found->node) < 0) {
        if (!archsim_map_put(&seen->nodes, (uint64_t)found->node, meters->nodes++))
            return false;
        meters->idle_w += archsim_power_watts(found->node_power, 0);
        seen->unstated |= found->node_power->count == 0;
    }
    for (const archsim_consumer *part = found->parts; part < found->parts + found->count; part++) {
        int64_t number = archsim_map_find(&seen->meters, part->key);
        if (number < 0) {
            number = (int64_t)meters->list.count;
            meters->bends |= part->power->count > 2;
            archsim_meter meter = {.power = part->power, .elements = (double)part->elements};
            if (!archsim_array_push(&meters->list, meter) ||
                !archsim_map_put(&seen->meters, part->key, number))
                return false;
        }
        if (!archsim_array_push(&meters->wires, (uint32_t)number))
            return false;
    }
    return true;
}

/* Then a lane's own books tell how long its core was busy. */
static bool one_core_each(const archsim_engine *engine)
{
    for (size_t i = 0; i < engine->lane_count; i++) {
        const archsim_lane_state *lane = &engine->lanes[i];
        if (lane->core_count > 1 || (lane->core_count == 1 && lane->cores[0]->users > 1))
            return false;
    }
    return true;
}

archsim_status archsim_meters_fit(archsim_engine *engine)
{
    const archsim_hardware *hardware = engine->run->hardware;
    archsim_arena *arena = &engine->run->arena;
    if (!archsim_hardware_states_power(hardware))
        return ARCHSIM_OK;
    archsim_meters *meters = archsim_arena_alloc(arena, 1, sizeof *meters);
    if (!(engine->meters = meters))
        return archsim_no_memory(engine->err);
    meters->first_wire = archsim_arena_alloc(arena, engine->core_count + 1, sizeof(size_t));
    meters->pooled = archsim_arena_alloc(arena, engine->lane_count, sizeof(int32_t));
    bool wired = meters->first_wire && meters->pooled;
    survey seen = {0};
    for (size_t i = 0; wired && i < engine->core_count; i++) {
        archsim_hardware_consumers(hardware, engine->cores[i].element, &seen.found);
        wired = wire_core(meters, &seen);
        meters->first_wire[i + 1] = meters->wires.count;
    }
    archsim_map_clear(&seen.nodes);
    archsim_map_clear(&seen.meters);
    if (seen.unstated || meters->nodes == 0)
        archsim_meters_release(engine);
    meters->bends &= !engine->rules->queues;
    /* A straight curve needs only the mean load, which costs the run nothing. */
    engine->follows_load =
        engine->meters && !engine->rules->queues && (meters->bends || !one_core_each(engine));
    return wired ? ARCHSIM_OK : archsim_no_memory(engine->err);
}

void archsim_meters_release(archsim_engine *engine)
{
    if (!engine->meters)
        return;
    free(engine->meters->list.items);
    free(engine->meters->wires.items);
    engine->meters = NULL;
}

static double above_idle_w(const archsim_meter *meter, double busy)
{
    return archsim_power_watts(meter->power, busy / meter->elements) -
           meter->power->points[0].watts;
}

static void book(archsim_meter *meter, double now_s)
{
    if (meter->busy > 0 && now_s > meter->since_s)
        meter->load_j += (now_s - meter->since_s) * above_idle_w(meter, meter->busy);
    meter->since_s = now_s;
}

static void add_load(const archsim_engine *engine, const archsim_core *core, double busy,
                     double now_s)
{
    const archsim_meters *meters = engine->meters;
    const size_t *first = &meters->first_wire[core - engine->cores];
    for (size_t i = first[0]; i < first[1]; i++) {
        archsim_meter *meter = &meters->list.items[meters->wires.items[i]];
        book(meter, now_s);
        meter->busy += busy;
    }
}

void archsim_meters_switch(archsim_engine *engine, const archsim_core *core, int change)
{
    add_load(engine, core, change, archsim_fabric_now_s(&engine->fabric));
}

void archsim_meters_visit(archsim_engine *engine, void (*visit)(double *total, void *context),
                          void *context)
{
    const archsim_meters *meters = engine->meters;
    double now_s = archsim_fabric_now_s(&engine->fabric);
    for (size_t i = 0; meters->bends && i < meters->list.count; i++) {
        book(&meters->list.items[i], now_s);
        visit(&meters->list.items[i].load_j, context);
    }
    if (meters->bends || (!engine->follows_load && !engine->rules->queues))
        return;
    for (archsim_core *core = engine->cores; core < engine->cores + engine->core_count; core++) {
        core->busy_s += core->parts > 0 ? now_s - core->since_s : 0;
        core->since_s = now_s;
        visit(&core->busy_s, context);
    }
}

/* Hold each part at its mean load for the whole run. */
static void take_mean_loads(archsim_engine *engine, double makespan_s)
{
    for (size_t i = 0; !engine->follows_load && i < engine->lane_count; i++) {
        const archsim_lane_state *lane = &engine->lanes[i];
        if (lane->core_count == 1)
            lane->cores[0]->busy_s += lane->split.compute_s + lane->split.memory_s;
    }
    for (size_t i = 0; i < engine->core_count; i++)
        add_load(engine, &engine->cores[i], engine->cores[i].busy_s / makespan_s, 0);
    for (size_t i = 0; i < engine->meters->list.count; i++)
        book(&engine->meters->list.items[i], makespan_s);
}

archsim_energy archsim_meters_read(archsim_engine *engine)
{
    const archsim_meters *meters = engine->meters;
    if (!meters)
        return (archsim_energy){NAN, NAN, NAN, NAN, NAN};
    const archsim_hardware *hardware = engine->run->hardware;
    double makespan_s = engine->result->makespan_s;
    if (!meters->bends && makespan_s > 0)
        take_mean_loads(engine, makespan_s);
    double share = (double)meters->nodes / (double)archsim_hardware_node_count(hardware, NULL);
    archsim_energy energy = {.idle_j = makespan_s * meters->idle_w,
                             .shared_j =
                                 makespan_s * share * archsim_hardware_shared_watts(hardware)};
    for (size_t i = 0; i < meters->list.count; i++)
        energy.load_j += meters->list.items[i].load_j;
    double own_j = energy.idle_j + energy.load_j + energy.shared_j;
    energy.site_j = own_j * (archsim_hardware_pue(hardware) - 1);
    energy.total_j = own_j + energy.site_j;
    return energy;
}
