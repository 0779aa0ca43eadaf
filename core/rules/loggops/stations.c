/* The stations of the LogGOPS rules, and whose clocks and busy times each one uses. */
#include <math.h>

#include "core/engine/fold.h"
#include "core/rules/loggops/queues.h"

static bool enter(archsim_loggops *rules, archsim_station *station)
{
    station->cpu = station->nic = &station->own_clocks;
    station->times = &station->own_times;
    station->number = (uint32_t)rules->stations.count;
    for (int kind = 0; kind < ARCHSIM_QUEUES; kind++)
        station->queues[kind].due_ps = ARCHSIM_NEVER;
    return archsim_array_push(&rules->stations, station) &&
           archsim_cause_hold(rules->engine, &station->own_clocks.cause) &&
           archsim_agenda_reserve(&rules->agenda, rules->stations.count);
}

archsim_station *archsim_station_create(archsim_loggops *rules)
{
    archsim_station *station = archsim_arena_alloc(&rules->run->arena, 1, sizeof *station);
    return station && enter(rules, station) ? station : NULL;
}

archsim_status archsim_stations_open(archsim_loggops *rules)
{
    archsim_engine *engine = rules->engine;
    archsim_arena *arena = &rules->run->arena;
    size_t core_count;
    const archsim_core *cores = archsim_cores(engine, &core_count);
    archsim_clocks **of_core = archsim_arena_alloc(arena, core_count, sizeof *of_core);
    rules->lanes =
        archsim_arena_alloc(arena, rules->run->placement.lanes.count, sizeof *rules->lanes);
    if (!of_core || !rules->lanes || !archsim_cause_hold(engine, &rules->latest) ||
        !archsim_agenda_reserve(&rules->agenda, rules->run->placement.lanes.count + 1))
        return archsim_no_memory(rules->run->err);
    for (size_t i = 0; i < rules->run->placement.lanes.count; i++) {
        archsim_station *station = &rules->lanes[i];
        if (!enter(rules, station))
            return archsim_no_memory(rules->run->err);
        if (rules->lane_states[i].core_count == 0)
            continue;
        /* Processes on one core take turns. */
        archsim_clocks **clocks = &of_core[rules->lane_states[i].cores[0] - cores];
        station->cpu = station->nic = *clocks = *clocks ? *clocks : station->cpu;
    }
    return ARCHSIM_OK;
}

archsim_station *archsim_station_find(archsim_loggops *rules, int32_t lane, uint8_t cpu,
                                      uint8_t nic)
{
    if (cpu == 0 && nic == 0)
        return &rules->lanes[lane];
    uint64_t key = (uint64_t)lane << 16 | (uint64_t)cpu << 8 | nic;
    int64_t number = archsim_map_find(&rules->numbers, key);
    if (number >= 0)
        return rules->stations.items[number];
    archsim_station *station = archsim_station_create(rules);
    if (!station || !archsim_map_put(&rules->numbers, key, station->number))
        return NULL;
    /* The clocks of a number belong to the station that has it as both its cpu and its nic. */
    const archsim_station *with_cpu = archsim_station_find(rules, lane, cpu, cpu);
    const archsim_station *with_nic = archsim_station_find(rules, lane, nic, nic);
    if (!with_cpu || !with_nic)
        return NULL;
    station->cpu = with_cpu->cpu;
    station->nic = with_nic->nic;
    station->times = rules->lanes[lane].times;
    return station;
}

static archsim_status list_elements(archsim_loggops *rules)
{
    archsim_engine *engine = rules->engine;
    for (int32_t lane = (int32_t)rules->run->placement.lanes.count - 1; lane >= 0; lane--) {
        archsim_element memory;
        ARCHSIM_TRY(archsim_lane_memory(engine, lane, &memory));
        const archsim_lane_state *state = &rules->lane_states[lane];
        if (!archsim_map_put(&rules->by_element, (uint64_t)memory, lane) ||
            (state->core_count &&
             !archsim_map_put(&rules->by_element, (uint64_t)state->cores[0]->element, lane)))
            return archsim_no_memory(rules->run->err);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_station_at(archsim_loggops *rules, archsim_element element,
                                  archsim_station **station)
{
    if (rules->by_element.count == 0)
        ARCHSIM_TRY(list_elements(rules));
    int64_t number = archsim_map_find(&rules->by_element, (uint64_t)element);
    *station = number >= 0 ? rules->stations.items[number] : archsim_station_create(rules);
    return *station && archsim_map_put(&rules->by_element, (uint64_t)element, (*station)->number)
               ? ARCHSIM_OK
               : archsim_no_memory(rules->run->err);
}

void archsim_stations_settle(archsim_loggops *rules)
{
    for (size_t i = 0; i < rules->run->placement.lanes.count; i++) {
        archsim_busy_times *times = rules->lanes[i].times;
        rules->lane_states[i].split.compute_s += archsim_seconds(times->compute_ps);
        rules->lane_states[i].split.transfer_s +=
            archsim_seconds(times->busy_ps - times->compute_ps);
        times->busy_ps = times->compute_ps = 0;
        /* A fold moves the end of a lane that is still busy, and of no other. */
        if (times->busy_until_ps != times->settled_ps)
            rules->lane_states[i].finish_s = fmax(rules->lane_states[i].finish_s,
                                                  archsim_run_seconds(rules, times->busy_until_ps));
        times->settled_ps = times->busy_until_ps < rules->now_ps ? times->busy_until_ps : -1;
    }
}

/* Any time that has passed is as good as another. */
static uint64_t from_now(const archsim_loggops *rules, int64_t time_ps)
{
    return (uint64_t)archsim_later(time_ps - rules->now_ps, -1);
}

static uint64_t full_mark(const archsim_activity *activity)
{
    return (uint64_t)activity->request.lane << 32 | activity->mark;
}

/* A sum, since timers take whichever stations are free. */
static uint64_t describe_queue(const archsim_loggops *rules, archsim_station_queue queue)
{
    uint64_t sum = 0;
    while (queue.first) {
        uint64_t hash = archsim_hash(from_now(rules, queue.due_ps),
                                     queue.order - (rules->batch << ARCHSIM_BATCH_SHIFT));
        const archsim_activity *activity = archsim_queue_leave(&queue);
        if (activity->kind == ARCHSIM_COMPUTING)
            hash = archsim_hash(hash, (uint64_t)activity->message.time_ps);
        sum += archsim_hash(hash, full_mark(activity));
    }
    return sum;
}

archsim_status archsim_stations_describe(archsim_engine *engine, void *state,
                                         archsim_snapshot *snapshot)
{
    (void)engine;
    archsim_loggops *rules = state;
    uint64_t queues = 0;
    for (size_t i = 0; i < rules->stations.count; i++) {
        for (int kind = 0; kind < ARCHSIM_QUEUES; kind++)
            queues += describe_queue(rules, rules->stations.items[i]->queues[kind]);
    }
    archsim_snapshot_word(snapshot, 0, queues);
    /* Programs, which alone fold, use one cpu and one nic. */
    for (size_t i = 0; i < rules->run->placement.lanes.count; i++) {
        const archsim_clocks *clocks = rules->lanes[i].cpu;
        archsim_snapshot_word(snapshot, (int32_t)i, from_now(rules, clocks->cpu_ps));
        archsim_snapshot_word(snapshot, (int32_t)i, from_now(rules, clocks->transmit_ps));
        archsim_snapshot_word(snapshot, (int32_t)i, from_now(rules, clocks->receive_ps));
        const archsim_ring *first = rules->lane_states[i].unclaimed;
        for (const archsim_ring *ring = first; ring; ring = archsim_ring_next(first, ring)) {
            const archsim_activity *message =
                ARCHSIM_HOLDER(ring, archsim_activity, message.by_lane);
            archsim_snapshot_word(
                snapshot, (int32_t)i,
                archsim_hash(from_now(rules, message->message.time_ps), full_mark(message)));
        }
    }
    return ARCHSIM_OK;
}

void archsim_stations_release(void *state)
{
    archsim_loggops *rules = state;
    free(rules->stations.items);
    archsim_map_clear(&rules->numbers);
    archsim_map_clear(&rules->by_element);
    archsim_agenda_release(&rules->agenda);
}
