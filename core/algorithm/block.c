#include "core/algorithm/block.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "core/base/map.h"
#include "core/curve/curve.h"

static int compare_timings(const void *left, const void *right)
{
    const archsim_block_timing *a = left;
    const archsim_block_timing *b = right;
    int order = strcasecmp(a->on, b->on);
    if (order == 0)
        order = (a->count > b->count) - (a->count < b->count);
    return order ? order : (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

static void average(archsim_block_series *series, const archsim_block_timing *timings)
{
    size_t count = series->timing_count;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += timings[i].seconds;
    series->mean_s = sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(timings[i].seconds - series->mean_s, 2);
    series->jitter_s = count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
}

static archsim_status fit_curve(archsim_block_series *series, const archsim_block_timing *timings,
                                const char *method, archsim_location location, archsim_arena *arena,
                                archsim_error *err)
{
    size_t count = series->timing_count;
    double *values = calloc(2 * count + 1, sizeof *values);
    if (!values)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        values[i] = timings[i].count;
        values[count + i] = timings[i].seconds;
    }
    /* By default a size that was measured costs what was measured. */
    archsim_curve_data data = {.x = values,
                               .y = values + count,
                               .count = count,
                               .method = method ? method : "pchip",
                               .names = (const char *const[]){"count"},
                               .location = location};
    archsim_status status = archsim_curve_fit(&data, arena, &series->curve, err);
    free(values);
    return status;
}

/* The leading timings that share one `on`. */
static archsim_block_series first_series(const archsim_block_timing *timings, size_t count)
{
    archsim_block_series series = {.on = timings->on, .least_count = timings->count};
    for (size_t i = 0; i < count && strcasecmp(timings[i].on, series.on) == 0; i++) {
        series.size_count += i == 0 || timings[i].count != series.most_count;
        series.most_count = timings[i].count;
        series.timing_count = i + 1;
    }
    return series;
}

archsim_status archsim_block_build(archsim_block *block, archsim_block_timing *timings,
                                   size_t count, const char *method, archsim_arena *arena,
                                   archsim_error *err)
{
    if (count == 0)
        return archsim_bad_input(err, block->location,
                                 "block '%s' has no timings; add <measured>, or a file",
                                 block->name);
    qsort(timings, count, sizeof *timings, compare_timings);
    for (size_t i = 0; i < count; i++) {
        const double timing[] = {timings[i].count, timings[i].seconds};
        block->timings_hash = archsim_hash_bytes(block->timings_hash, timing, sizeof timing);
    }
    block->series_count = 0;
    for (size_t i = 0; i < count; i += first_series(timings + i, count - i).timing_count)
        block->series_count++;
    archsim_block_series *series = archsim_arena_alloc(arena, block->series_count, sizeof *series);
    if (!series)
        return archsim_no_memory(err);
    block->series = series;
    for (size_t i = 0; i < count; i += series++->timing_count) {
        *series = first_series(timings + i, count - i);
        if (series->size_count == 1)
            average(series, timings + i);
        else if (series->least_count == 0)
            return archsim_bad_input(err, block->location,
                                     "block '%s' has timings with a count and without; give each "
                                     "its count",
                                     block->name);
        else
            ARCHSIM_TRY(fit_curve(series, timings + i, method, block->location, arena, err));
    }
    return ARCHSIM_OK;
}

const archsim_block_series *archsim_block_series_for(const archsim_block *block,
                                                     const archsim_element_spec *element)
{
    if (block->series_count == 1 && !*block->series->on)
        return block->series;
    const char *keys[] = {element->declaration, element->name, element->kind, ""};
    for (size_t key = 0; key < ARCHSIM_COUNT(keys); key++) {
        for (size_t i = 0; keys[key] && i < block->series_count; i++) {
            if (strcasecmp(block->series[i].on, keys[key]) == 0)
                return &block->series[i];
        }
    }
    return NULL;
}

archsim_status archsim_block_time_on(const archsim_block *block,
                                     const archsim_element_spec *element, double count,
                                     archsim_block_time *time, archsim_error *err)
{
    const archsim_block_series *series = archsim_block_series_for(block, element);
    if (!series) {
        archsim_error_set(err, block->location, "block '%s' has no timings for '%s' (%s), only for",
                          block->name, element->name, element->kind);
        for (size_t i = 0; i < block->series_count; i++)
            archsim_error_append(err, "%s '%s'", i ? "," : "", block->series[i].on);
        return ARCHSIM_ERR_CAPACITY;
    }
    *time = (archsim_block_time){
        .stretch = 1, .repeats = (double)series->timing_count / (double)series->size_count};
    if (count == 0)
        return ARCHSIM_OK;
    if (series->curve) {
        if (count < 0)
            return archsim_bad_input(err, block->location,
                                     "block '%s' was measured at several counts, so its <compute> "
                                     "needs a count",
                                     block->name);
        archsim_curve_spread spread = archsim_curve_spread_at(series->curve, &count);
        time->mean_s = archsim_curve_at(series->curve, &count);
        time->error_s = spread.error * time->mean_s;
        time->jitter_s = spread.jitter * time->mean_s;
        time->stretch = spread.stretch;
        return ARCHSIM_OK;
    }
    bool sized = series->least_count > 0;
    double scale = count < 0 ? 1 : sized ? count / series->least_count : count;
    time->mean_s = scale * series->mean_s;
    time->jitter_s = scale * series->jitter_s;
    time->error_s = time->jitter_s / sqrt(time->repeats);
    time->stretch = sized ? fmax(scale, 1 / scale) : 1;
    return ARCHSIM_OK;
}
