/* The cores that lanes sit on, and the data that memories hold. */
#include "core/engine/state.h"
#include <math.h>
#include <string.h>

/* Two measurements of one core's scalar speed differ by up to this, as a logarithm. */
#define SAME_SPEED 0.05

/* Most real code is limited by a core's scalar speed, and comes nowhere near its vector peak. */
static void carry_timed_code(const archsim_run_context *run, archsim_core *core)
{
    const archsim_provenance *origin = &run->algorithm->provenance;
    core->timed_slowdown = run->options->timed_factor > 0 ? run->options->timed_factor : 1;
    core->timed_kinds = ARCHSIM_WORK_TIMED;
    if (!origin->timed)
        return;
    double here_per_s = archsim_offered_rate(core->spec, "scalar", ARCHSIM_UNTYPED);
    bool scales = here_per_s > 0 && origin->scalar_per_s > 0;
    double ratio = scales ? origin->scalar_per_s / here_per_s : 1;
    bool is_origin = origin->machine
                         ? strcmp(origin->machine, archsim_hardware_name(run->hardware)) == 0
                         : scales;
    if (is_origin && fabs(log(ratio)) < SAME_SPEED)
        return;
    core->timed_slowdown *= ratio;
    core->timed_kinds |= ARCHSIM_WORK_CARRIED | (scales ? 0 : ARCHSIM_WORK_UNSCALED);
}

static archsim_status bind_lane(archsim_engine *engine, const archsim_position *position,
                                archsim_lane_state *lane, archsim_map *core_numbers)
{
    archsim_run_context *run = engine->run;
    lane->core_count = position->slot_count;
    lane->pooled = position->pooled;
    lane->memory = position->slot_count ? -1 : position->origin;
    lane->cores = archsim_arena_alloc(&run->arena, (size_t)lane->core_count, sizeof *lane->cores);
    if (!lane->cores)
        return archsim_no_memory(engine->err);

    for (int32_t i = 0; i < position->slot_count; i++) {
        archsim_element element = run->placement.slots.items[position->first_slot + i];
        int64_t number = archsim_map_find(core_numbers, (uint64_t)element);
        if (number < 0) {
            number = (int64_t)engine->core_count++;
            if (!archsim_map_put(core_numbers, (uint64_t)element, number))
                return archsim_no_memory(engine->err);
            const archsim_element_spec *spec = archsim_hardware_element(run->hardware, element);
            const char *doubled = run->options->doubled;
            engine->cores[number] = (archsim_core){
                .spec = spec,
                .element = element,
                .memory = -1,
                .slowdown = doubled && strcmp(doubled, spec->declaration) == 0 ? 0.5 : 1};
            engine->cores[number].slowdown *=
                archsim_hardware_slowdown(run->hardware, ARCHSIM_SPEED_COMPUTE);
            carry_timed_code(run, &engine->cores[number]);
        }
        lane->cores[i] = &engine->cores[number];
        lane->cores[i]->users++;
    }
    return ARCHSIM_OK;
}

static archsim_status pool_cores(archsim_engine *engine, size_t lane_number)
{
    archsim_lane_state *lane = &engine->lanes[lane_number];
    for (int32_t i = 0; i < lane->core_count; i++) {
        if (lane->cores[i]->pooled)
            return archsim_bad_input(
                engine->err, engine->run->algorithm->location,
                "operations run on '%s' and on a part that overlaps it; name parts of one level",
                engine->run->placement.lanes.items[lane_number].name);
        lane->cores[i]->pooled = true;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_cores_bind(archsim_engine *engine)
{
    archsim_run_context *run = engine->run;
    const archsim_placement *placement = &run->placement;
    engine->lane_count = archsim_lane_count(run);
    engine->keeps_log &= !run->symmetry.copies;
    size_t slots = placement->slots.count / (size_t)archsim_copies(run);
    engine->lanes = archsim_arena_alloc(&run->arena, engine->lane_count, sizeof *engine->lanes);
    engine->cores = archsim_arena_alloc(&run->arena, slots, sizeof *engine->cores);
    if (!engine->lanes || !engine->cores)
        return archsim_no_memory(engine->err);

    for (size_t i = 0; run->symmetry.copies && i < engine->comms.count; i++) {
        archsim_comm *comm = engine->comms.items[i];
        for (comm->present = 0; comm->present < comm->size &&
                                archsim_comm_lane(comm, comm->present) < run->symmetry.block;)
            comm->present++;
    }
    archsim_map core_numbers = {0};
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; i < engine->lane_count && status == ARCHSIM_OK; i++)
        status = bind_lane(engine, &placement->lanes.items[i], &engine->lanes[i], &core_numbers);
    archsim_map_clear(&core_numbers);
    for (size_t i = 0; i < engine->lane_count && status == ARCHSIM_OK; i++)
        status = engine->lanes[i].pooled ? pool_cores(engine, i) : ARCHSIM_OK;
    return status;
}

archsim_lane_state *archsim_lanes(const archsim_engine *engine)
{
    return engine->lanes;
}

archsim_core *archsim_cores(const archsim_engine *engine, size_t *count)
{
    *count = engine->core_count;
    return engine->cores;
}

static archsim_status find_memory(archsim_engine *engine, archsim_core *core)
{
    if (core->memory >= 0)
        return ARCHSIM_OK;
    archsim_home home;
    ARCHSIM_TRY(
        archsim_hardware_home(engine->run->hardware, core->element, &home, NULL, engine->err));
    core->memory = home.memory;
    return ARCHSIM_OK;
}

archsim_status archsim_lane_memory(archsim_engine *engine, int32_t lane, archsim_element *memory)
{
    archsim_lane_state *state = &engine->lanes[lane];
    if (state->memory < 0) {
        ARCHSIM_TRY(find_memory(engine, state->cores[0]));
        state->memory = state->cores[0]->memory;
    }
    *memory = state->memory;
    return ARCHSIM_OK;
}

double archsim_memory_free_bytes(const archsim_engine *engine, archsim_element memory)
{
    double bytes = archsim_hardware_element(engine->run->hardware, memory)->capacity_bytes;
    int64_t number = archsim_map_find(&engine->holding_numbers, (uint64_t)memory);
    for (archsim_type type = 0; number >= 0 && type < ARCHSIM_TYPE_COUNT; type++)
        bytes -= engine->holdings.items[number].bytes[type];
    return bytes;
}

archsim_status archsim_memory_hold(archsim_engine *engine, archsim_element memory,
                                   archsim_type type, double bytes, archsim_location location)
{
    int64_t number = archsim_map_find(&engine->holding_numbers, (uint64_t)memory);
    if (number < 0) {
        number = (int64_t)engine->holdings.count;
        if (!archsim_array_push(&engine->holdings, (archsim_holding){.element = memory}) ||
            !archsim_map_put(&engine->holding_numbers, (uint64_t)memory, number))
            return archsim_no_memory(engine->err);
    }
    archsim_holding *holding = &engine->holdings.items[number];
    holding->bytes[type] += bytes;
    if (bytes >= holding->largest_bytes) {
        holding->largest_bytes = bytes;
        holding->location = location;
    }
    engine->result->data_bytes += bytes;
    return ARCHSIM_OK;
}

archsim_status archsim_lane_hold(archsim_engine *engine, int32_t lane, archsim_type type,
                                 double bytes, archsim_location location)
{
    archsim_lane_state *state = &engine->lanes[lane];
    state->data_bytes += bytes;
    for (int32_t i = 0; i < state->core_count; i++) {
        ARCHSIM_TRY(find_memory(engine, state->cores[i]));
        ARCHSIM_TRY(archsim_memory_hold(engine, state->cores[i]->memory, type,
                                        bytes / state->core_count, location));
    }
    return ARCHSIM_OK;
}

static archsim_status check_holding(const archsim_engine *engine, const archsim_holding *holding)
{
    /* Equal parts of a whole may add up to a hair more than it. */
    const double rounding = 1 + 1e-12;
    const archsim_hardware *hardware = engine->run->hardware;
    const archsim_element_spec *spec = archsim_hardware_element(hardware, holding->element);
    double bytes = 0;
    for (archsim_type type = 0; type < ARCHSIM_TYPE_COUNT; type++) {
        double items = holding->bytes[type] / archsim_type_bytes(type);
        bytes += holding->bytes[type];
        if (items > spec->holds[type] * rounding)
            return archsim_fail_at(engine->err, ARCHSIM_ERR_CAPACITY, holding->location,
                                   "the data does not fit %s: it needs %.6g items of type %s, and "
                                   "the memory holds %.6g",
                                   archsim_hardware_element_path(hardware, holding->element).text,
                                   items, archsim_type_name(type), spec->holds[type]);
    }
    double usable_bytes = spec->capacity_bytes * (1 - engine->run->options->reserved_share);
    if (bytes > usable_bytes * rounding)
        return archsim_fail_at(engine->err, ARCHSIM_ERR_CAPACITY, holding->location,
                               "the data does not fit %s: it needs %s, and the memory has %s%s",
                               archsim_hardware_element_path(hardware, holding->element).text,
                               archsim_quantity_format(bytes, ARCHSIM_SIZE).text,
                               archsim_quantity_format(usable_bytes, ARCHSIM_SIZE).text,
                               usable_bytes < spec->capacity_bytes ? " beside what the system needs"
                                                                   : "");
    return ARCHSIM_OK;
}

archsim_status archsim_check_capacity(archsim_engine *engine)
{
    engine->run->overflows = true;
    for (size_t i = 0; i < engine->holdings.count; i++)
        ARCHSIM_TRY(check_holding(engine, &engine->holdings.items[i]));
    engine->run->overflows = false;
    return ARCHSIM_OK;
}
