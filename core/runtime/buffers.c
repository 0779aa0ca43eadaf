#include "core/runtime/buffers.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/map.h"
#include "core/engine/engine.h"
#include "core/flow/share.h"

enum {
    SLICES = 256
};

typedef struct {
    double bytes, peak_bytes;           /* beyond the declared data */
    double byte_seconds, since_s;       /* on the clock that folding leaves alone */
    double *free_bytes, own_free_bytes; /* of its memory */
} lane_buffers;

typedef struct {
    double byte_seconds; /* over all lanes */
    double most_bytes;   /* of any lane */
} slice;

/* The slices are twice as long each time that the run outgrows them. */
typedef struct {
    archsim_run_context *run;
    const archsim_lane_state *declared;
    lane_buffers *lanes;
    size_t lane_count;
    double total_bytes, since_s;
    double slice_s;
    size_t current;
    slice slices[SLICES];
} all_buffers;

static const archsim_extension hooks;

double archsim_lane_bytes(const archsim_engine *engine, int32_t lane)
{
    const all_buffers *buffers = archsim_extension_find(engine, &hooks);
    return archsim_lanes(engine)[lane].data_bytes + (buffers ? buffers->lanes[lane].bytes : 0);
}

static double most_bytes(const all_buffers *buffers)
{
    double most = 0;
    for (size_t i = 0; i < buffers->lane_count; i++)
        most = fmax(most, buffers->declared[i].data_bytes + buffers->lanes[i].bytes);
    return most;
}

static void book(lane_buffers *own, double clock_s)
{
    own->byte_seconds += own->bytes * (clock_s - own->since_s);
    own->since_s = clock_s;
}

static void join_slices(all_buffers *buffers)
{
    slice *slices = buffers->slices;
    for (size_t i = 0; i < SLICES / 2; i++)
        slices[i] = (slice){slices[2 * i].byte_seconds + slices[2 * i + 1].byte_seconds,
                            fmax(slices[2 * i].most_bytes, slices[2 * i + 1].most_bytes)};
    memset(slices + SLICES / 2, 0, SLICES / 2 * sizeof *slices);
    buffers->current /= 2;
    buffers->slice_s *= 2;
}

static void chart_until(all_buffers *buffers, double now_s)
{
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
        most = most < 0 ? most_bytes(buffers) : most;
        buffers->slices[++buffers->current].most_bytes = most;
    }
}

/* Lanes with one home memory share the free bytes of the first of them. */
static archsim_status open_buffers(archsim_engine *engine, all_buffers *buffers,
                                   archsim_map *first_lanes)
{
    archsim_run_context *run = buffers->run = archsim_run_of(engine);
    buffers->declared = archsim_lanes(engine);
    buffers->lane_count = run->placement.lanes.count;
    buffers->lanes = archsim_arena_alloc(&run->arena, buffers->lane_count, sizeof *buffers->lanes);
    if (!buffers->lanes)
        return archsim_no_memory(run->err);
    for (int32_t lane = 0; (size_t)lane < buffers->lane_count; lane++) {
        archsim_element memory;
        ARCHSIM_TRY(archsim_lane_memory(engine, lane, &memory));
        int64_t first = archsim_map_find(first_lanes, (uint64_t)memory);
        if (first < 0 && !archsim_map_put(first_lanes, (uint64_t)memory, first = lane))
            return archsim_no_memory(run->err);
        buffers->lanes[lane].own_free_bytes = archsim_memory_free_bytes(engine, memory);
        buffers->lanes[lane].free_bytes = &buffers->lanes[first].own_free_bytes;
        buffers->total_bytes += buffers->declared[lane].data_bytes;
    }
    buffers->slices[0].most_bytes = most_bytes(buffers);
    return ARCHSIM_OK;
}

static archsim_status report_overflow(const archsim_engine *engine, int32_t lane,
                                      archsim_location location)
{
    const archsim_hardware *hardware = archsim_run_of(engine)->hardware;
    archsim_element memory = archsim_lanes(engine)[lane].memory;
    return archsim_fail_at(
        archsim_run_of(engine)->err, ARCHSIM_ERR_CAPACITY, location,
        "at %s the buffers of rank %d do not fit %s, which has %s; defer the transfers, or make "
        "them smaller",
        archsim_quantity_format(archsim_now_s(engine), ARCHSIM_TIME).text, lane,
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
    all_buffers *buffers = archsim_extension_join(engine, &hooks);
    if (!buffers)
        return archsim_no_memory(archsim_run_of(engine)->err);
    if (!buffers->lanes) {
        archsim_map first_lanes = {0};
        archsim_status status = open_buffers(engine, buffers, &first_lanes);
        archsim_map_clear(&first_lanes);
        ARCHSIM_TRY(status);
    }
    lane_buffers *own = &buffers->lanes[lane];
    if (buffers->run->options->detail >= ARCHSIM_TOTALS)
        chart_until(buffers, archsim_now_s(engine));
    book(own, archsim_clock_s(engine));
    own->bytes += bytes;
    buffers->total_bytes += bytes;
    *own->free_bytes -= bytes;
    if (bytes < 0)
        return ARCHSIM_OK;
    own->peak_bytes = own->bytes > own->peak_bytes ? own->bytes : own->peak_bytes;
    double held = buffers->declared[lane].data_bytes + own->bytes;
    double *most = &buffers->slices[buffers->current].most_bytes;
    *most = held > *most ? held : *most;
    /* Less than a byte is rounding. */
    return *own->free_bytes > -1 ? ARCHSIM_OK : report_overflow(engine, lane, location);
}

static bool list_slices(all_buffers *buffers, archsim_result *result)
{
    chart_until(buffers, result->makespan_s);
    result->memory =
        archsim_arena_alloc(archsim_result_arena(result), SLICES, sizeof *result->memory);
    for (size_t i = 0; result->memory && i <= buffers->current; i++) {
        double start_s = (double)i * buffers->slice_s;
        double end_s = fmin(start_s + buffers->slice_s, buffers->since_s);
        double lane_seconds = (end_s - start_s) * (double)buffers->lane_count;
        if (end_s - start_s > ARCHSIM_SAME_INSTANT * end_s)
            result->memory[result->memory_count++] = (archsim_memory_slice){
                start_s, end_s, buffers->slices[i].byte_seconds / lane_seconds,
                buffers->slices[i].most_bytes};
    }
    return result->memory;
}

static void visit_totals(archsim_engine *engine, void *state, archsim_total_visitor *visit,
                         void *context)
{
    const all_buffers *buffers = state;
    for (size_t i = 0; i < buffers->lane_count; i++) {
        book(&buffers->lanes[i], archsim_clock_s(engine));
        visit(&buffers->lanes[i].byte_seconds, context);
    }
}

static bool report(archsim_engine *engine, void *state, archsim_result *result)
{
    (void)engine;
    all_buffers *buffers = state;
    archsim_distribution *totals = &result->distribution;
    size_t counted = result->process_count ? result->process_count : buffers->lane_count;
    for (size_t i = 0; i < buffers->lane_count; i++) {
        const lane_buffers *own = &buffers->lanes[i];
        double mean_bytes = result->makespan_s > 0 ? own->byte_seconds / result->makespan_s : 0;
        if (i < counted) {
            totals->mean_bytes += mean_bytes / (double)counted;
            totals->peak_bytes =
                fmax(totals->peak_bytes, buffers->declared[i].data_bytes + own->peak_bytes);
        }
        if (result->lanes) {
            result->lanes[i].mean_bytes += mean_bytes;
            result->lanes[i].peak_bytes += own->peak_bytes;
        }
    }
    return !result->lanes || list_slices(buffers, result);
}

static const archsim_extension hooks = {sizeof(all_buffers), .visit_totals = visit_totals,
                                        .report = report};
