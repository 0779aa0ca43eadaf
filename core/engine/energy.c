#include "core/engine/energy.h"

#include <math.h>
#include <stdlib.h>

#include "core/engine/state.h"
#include "core/machine/power.h"

typedef struct {
    const archsim_power *power;
    double elements; /* that make up its load */
    double busy;     /* those of them that compute now; in the end, of a straight curve, the mean */
    double since_s;
    double load_j; /* above idle */
} archsim_meter;

struct archsim_meters {
    ARCHSIM_ARRAY(archsim_meter) list;
    ARCHSIM_ARRAY(uint32_t) wires; /* numbers of meters, core after core */
    size_t *first_wire;            /* for each core, and one past the last */
    int32_t *pooled;               /* computations under way in each lane that pools its cores */
    bool bends;                    /* some curve does, so that the mean load is not enough */
    bool follows;                  /* each core's busy time is kept as the run goes */
    bool told; /* the rules tell of changes of load, or else keep those times themselves */
    int64_t nodes;
    double idle_w; /* of those nodes */
};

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

/* Then a lane's own split tells how long its core was busy. */
static bool one_core_each(const archsim_engine *engine)
{
    for (size_t i = 0; i < engine->lane_count; i++) {
        const archsim_lane_state *lane = &engine->lanes[i];
        if (lane->core_count > 1 || (lane->core_count == 1 && lane->cores[0]->users > 1))
            return false;
    }
    return true;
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

static void add_load(const archsim_engine *engine, const archsim_meters *meters,
                     const archsim_core *core, double busy, double now_s)
{
    const size_t *first = &meters->first_wire[core - engine->cores];
    for (size_t i = first[0]; i < first[1]; i++) {
        archsim_meter *meter = &meters->list.items[meters->wires.items[i]];
        book(meter, now_s);
        meter->busy += busy;
    }
}

void archsim_meters_change(archsim_engine *engine, archsim_meters *meters,
                           const archsim_activity *compute, int32_t thread, int32_t change)
{
    const archsim_lane_state *lane = &engine->lanes[compute->request.lane];
    if (lane->pooled) {
        /* A pool keeps as many cores busy as it has computations, from its first core on. */
        int32_t *under_way = &meters->pooled[compute->request.lane];
        if (change < 0 && compute->parts > 1)
            return;
        thread = (change > 0 ? (*under_way)++ : --*under_way) % lane->core_count;
        change = change > 0 ? 1 : -1;
    }
    archsim_core *core = lane->cores[thread];
    double now_s = engine->clock_s;
    core->parts += change;
    if (change > 0 && core->parts == change)
        core->since_s = now_s;
    else if (change < 0 && core->parts == 0)
        core->busy_s += now_s - core->since_s;
    else
        return;
    if (meters->bends)
        add_load(engine, meters, core, change > 0 ? 1 : -1, now_s);
}

static void visit_totals(archsim_engine *engine, void *state, archsim_total_visitor *visit,
                         void *context)
{
    const archsim_meters *meters = state;
    double now_s = engine->clock_s;
    for (size_t i = 0; meters->bends && i < meters->list.count; i++) {
        book(&meters->list.items[i], now_s);
        visit(&meters->list.items[i].load_j, context);
    }
    if (meters->nodes == 0 || meters->bends || (meters->told && !meters->follows))
        return;
    for (archsim_core *core = engine->cores; core < engine->cores + engine->core_count; core++) {
        core->busy_s += core->parts > 0 ? now_s - core->since_s : 0;
        core->since_s = now_s;
        visit(&core->busy_s, context);
    }
}

/* Hold each part at its mean load for the whole run. */
static void take_mean_loads(archsim_engine *engine, const archsim_meters *meters, double makespan_s)
{
    for (size_t i = 0; !meters->follows && i < engine->lane_count; i++) {
        const archsim_lane_state *lane = &engine->lanes[i];
        if (lane->core_count == 1)
            lane->cores[0]->busy_s += lane->split.compute_s + lane->split.memory_s;
    }
    for (size_t i = 0; i < engine->core_count; i++)
        add_load(engine, meters, &engine->cores[i], engine->cores[i].busy_s / makespan_s, 0);
    for (size_t i = 0; i < meters->list.count; i++)
        book(&meters->list.items[i], makespan_s);
}

static bool report(archsim_engine *engine, void *state, archsim_result *result)
{
    const archsim_meters *meters = state;
    if (meters->nodes == 0)
        return true;
    const archsim_hardware *hardware = engine->run->hardware;
    double makespan_s = result->makespan_s;
    if (!meters->bends && makespan_s > 0)
        take_mean_loads(engine, meters, makespan_s);
    double copies = archsim_copies(engine->run);
    double share =
        copies * (double)meters->nodes / (double)archsim_hardware_node_count(hardware, NULL);
    archsim_energy energy = {.idle_j = copies * makespan_s * meters->idle_w,
                             .shared_j =
                                 makespan_s * share * archsim_hardware_shared_watts(hardware)};
    for (size_t i = 0; i < meters->list.count; i++)
        energy.load_j += copies * meters->list.items[i].load_j;
    double own_j = energy.idle_j + energy.load_j + energy.shared_j;
    energy.site_j = own_j * (archsim_hardware_pue(hardware) - 1);
    energy.total_j = own_j + energy.site_j;
    result->energy = energy;
    return true;
}

static void release(void *state)
{
    free(((archsim_meters *)state)->list.items);
    free(((archsim_meters *)state)->wires.items);
}

static const archsim_extension hooks = {sizeof(archsim_meters), .visit_totals = visit_totals,
                                        .report = report, .release = release};

archsim_status archsim_meters_join(archsim_engine *engine, archsim_meters **following)
{
    const archsim_hardware *hardware = engine->run->hardware;
    archsim_arena *arena = &engine->run->arena;
    if (!archsim_hardware_states_power(hardware))
        return ARCHSIM_OK;
    archsim_meters *meters = archsim_extension_join(engine, &hooks);
    if (!meters)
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
    meters->nodes = seen.unstated ? 0 : meters->nodes;
    meters->told = following && meters->nodes > 0;
    meters->bends &= meters->told;
    /* A straight curve needs only the mean load, which costs the run nothing. */
    meters->follows = meters->told && (meters->bends || !one_core_each(engine));
    if (following && meters->follows)
        *following = meters;
    return wired ? ARCHSIM_OK : archsim_no_memory(engine->err);
}
