#include "core/runtime/buffers.h"

#include <float.h>

enum {
    SLICES = 256
};

typedef struct {
    double bytes, peak_bytes; /* beyond the declared data */
    double byte_seconds, since_s;
    double *free_bytes; /* of its memory; NULL until it has had a buffer */
} lane_buffers;

typedef struct {
    double byte_seconds; /* over all lanes */
    double most_bytes;   /* of any lane */
} slice;

/* The slices are twice as long each time that the run outgrows them. */
struct archsim_buffers {
    lane_buffers *lanes;
    double *free_bytes; /* for each of the engine's holdings */
    double total_bytes, since_s;
    double slice_s;
    size_t current;
    slice slices[SLICES];
};

double archsim_lane_bytes(const archsim_engine *engine, int32_t lane)
{
    return engine->lanes[lane].data_bytes +
           (engine->buffers ? engine->buffers->lanes[lane].bytes : 0);
}

static double most_bytes(const archsim_engine *engine)
{
    double most = 0;
    for (size_t i = 0; i < engine->lane_count; i++)
        most = fmax(most, archsim_lane_bytes(engine, (int32_t)i));
    return most;
}

static void join_slices(struct archsim_buffers *buffers)
{
    slice *slices = buffers->slices;
    for (size_t i = 0; i < SLICES / 2; i++)
        slices[i] = (slice){slices[2 * i].byte_seconds + slices[2 * i + 1].byte_seconds,
                            fmax(slices[2 * i].most_bytes, slices[2 * i + 1].most_bytes)};
    memset(slices + SLICES / 2, 0, SLICES / 2 * sizeof *slices);
    buffers->current /= 2;
    buffers->slice_s *= 2;
}

static void chart_until(archsim_engine *engine, double now_s)
{
    struct archsim_buffers *buffers = engine->buffers;
    if (now_s <= buffers->since_s)
        return;
    if (buffers->slice_s == 0)
        buffers->slice_s = fmax(now_s / SLICES, DBL_MIN);
    while (now_s > SLICES * buffers->slice_s)
        join_slices(buffers);
    for (double most = -1;;) {
        double end_s = fmin((double)(buffers->current + 1) * buffers->slice_s, now_s);
        buffers->slices[buffers->current].byte_seconds +=
            buffers->total_bytes * (end_s - buffers->since_s);
        buffers->since_s = end_s;
        if (end_s >= now_s)
            return;
        most = most < 0 ? most_bytes(engine) : most;
        buffers->slices[++buffers->current].most_bytes = most;
    }
}

/* Each lane's home memory gets a holding, if it has none, and so a number. */
static archsim_status open_buffers(archsim_engine *engine, archsim_location location)
{
    archsim_arena *arena = &engine->run->arena;
    struct archsim_buffers *buffers = archsim_arena_alloc(arena, 1, sizeof *buffers);
    if (!buffers)
        return archsim_no_memory(engine->err);
    buffers->lanes = archsim_arena_alloc(arena, engine->lane_count, sizeof *buffers->lanes);
    buffers->free_bytes =
        archsim_arena_alloc(arena, engine->holdings.count + engine->lane_count, sizeof(double));
    if (!buffers->lanes || !buffers->free_bytes)
        return archsim_no_memory(engine->err);
    for (int32_t lane = 0; (size_t)lane < engine->lane_count; lane++) {
        archsim_element memory;
        ARCHSIM_TRY(archsim_lane_memory(engine, lane, &memory));
        ARCHSIM_TRY(archsim_memory_hold(engine, memory, ARCHSIM_UNTYPED, 0, location));
        int64_t number = archsim_map_find(&engine->holding_numbers, (uint64_t)memory);
        double *free_bytes = buffers->lanes[lane].free_bytes = &buffers->free_bytes[number];
        *free_bytes = archsim_hardware_element(engine->run->hardware, memory)->capacity_bytes;
        for (archsim_type type = 0; type < ARCHSIM_TYPE_COUNT; type++)
            *free_bytes -= engine->holdings.items[number].bytes[type];
        buffers->total_bytes += engine->lanes[lane].data_bytes;
    }
    buffers->slices[0].most_bytes = most_bytes(engine);
    engine->buffers = buffers;
    return ARCHSIM_OK;
}

static archsim_status report_overflow(const archsim_engine *engine, int32_t lane,
                                      archsim_location location)
{
    const archsim_hardware *hardware = engine->run->hardware;
    archsim_element memory = engine->lanes[lane].memory;
    return archsim_fail_at(
        engine->err, ARCHSIM_ERR_CAPACITY, location,
        "at %s the buffers of rank %d do not fit %s, which has %s; defer the transfers, or make "
        "them smaller",
        archsim_quantity_format(engine->now_s, ARCHSIM_TIME).text, lane,
        archsim_hardware_element_path(hardware, memory).text,
        archsim_quantity_format(archsim_hardware_element(hardware, memory)->capacity_bytes,
                                ARCHSIM_SIZE)
            .text);
}

archsim_status archsim_buffer_change(archsim_engine *engine, int32_t lane, double bytes,
                                     archsim_location location)
{
    if (bytes == 0)
        return ARCHSIM_OK;
    if (!engine->buffers)
        ARCHSIM_TRY(open_buffers(engine, location));
    struct archsim_buffers *buffers = engine->buffers;
    lane_buffers *own = &buffers->lanes[lane];
    if (engine->keeps_totals)
        chart_until(engine, engine->now_s);
    own->byte_seconds += own->bytes * (engine->now_s - own->since_s);
    own->since_s = engine->now_s;
    own->bytes += bytes;
    buffers->total_bytes += bytes;
    *own->free_bytes -= bytes;
    if (bytes < 0)
        return ARCHSIM_OK;
    own->peak_bytes = own->bytes > own->peak_bytes ? own->bytes : own->peak_bytes;
    double held = archsim_lane_bytes(engine, lane);
    double *most = &buffers->slices[buffers->current].most_bytes;
    *most = held > *most ? held : *most;
    /* Less than a byte is rounding. */
    return *own->free_bytes > -1 ? ARCHSIM_OK : report_overflow(engine, lane, location);
}

static bool list_slices(archsim_engine *engine, archsim_arena *arena)
{
    archsim_result *result = engine->result;
    const struct archsim_buffers *buffers = engine->buffers;
    chart_until(engine, result->makespan_s);
    result->memory = archsim_arena_alloc(arena, SLICES, sizeof *result->memory);
    for (size_t i = 0; result->memory && i <= buffers->current; i++) {
        double start_s = (double)i * buffers->slice_s;
        double end_s = fmin(start_s + buffers->slice_s, buffers->since_s);
        double lane_seconds = (end_s - start_s) * (double)engine->lane_count;
        if (end_s - start_s > ARCHSIM_SAME_INSTANT * end_s)
            result->memory[result->memory_count++] = (archsim_memory_slice){
                start_s, end_s, buffers->slices[i].byte_seconds / lane_seconds,
                buffers->slices[i].most_bytes};
    }
    return result->memory;
}

bool archsim_buffers_report(archsim_engine *engine, archsim_arena *arena)
{
    archsim_result *result = engine->result;
    archsim_distribution *totals = &result->distribution;
    size_t counted = result->process_count ? result->process_count : engine->lane_count;
    for (size_t i = 0; i < engine->lane_count; i++) {
        double mean_bytes = engine->lanes[i].data_bytes, peak_bytes = mean_bytes;
        if (engine->buffers) {
            const lane_buffers *own = &engine->buffers->lanes[i];
            peak_bytes += own->peak_bytes;
            mean_bytes += result->makespan_s > 0 ? own->byte_seconds / result->makespan_s : 0;
        }
        if (i < counted) {
            totals->mean_bytes += mean_bytes / (double)counted;
            totals->peak_bytes = fmax(totals->peak_bytes, peak_bytes);
        }
        if (result->lanes) {
            result->lanes[i].mean_bytes = mean_bytes;
            result->lanes[i].peak_bytes = peak_bytes;
        }
    }
    return !engine->buffers || !engine->keeps_totals || list_slices(engine, arena);
}
