#include "core/study/estimate/columns.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_sort.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/calibration/run_headers.h"
#include "core/text/units.h"

/* Columns that number the repeats of a run. */
static const char *const label_names[] = {"run",   "repeat", "rep", "repetition",
                                          "trial", "id",     "seed"};

/* How far, as a share, a value may lie from a trend and still be on it: sizes get rounded. */
static const double trend_tolerance = 0.03;

static double number_of(const char *text)
{
    const archsim_dimension dimensions[] = {ARCHSIM_NUMBER, ARCHSIM_SIZE, ARCHSIM_TIME,
                                            ARCHSIM_BANDWIDTH, ARCHSIM_RATE};
    for (size_t i = 0; i < ARCHSIM_COUNT(dimensions); i++) {
        archsim_value value;
        if (!archsim_quantity_parse(text, dimensions[i], (archsim_location){0}, &value, NULL))
            return archsim_value_real(value);
    }
    return NAN;
}

bool archsim_timings_cell(const char *name, const archsim_setting *setting, archsim_arena *arena,
                          archsim_used_value *cell)
{
    *cell = (archsim_used_value){
        .name = name,
        .text = setting->text ? archsim_arena_text(arena, setting->text)
                              : archsim_arena_printf(arena, "%.15g", setting->number),
        .number = setting->text ? number_of(setting->text) : setting->number,
        .from = ARCHSIM_FROM_SETTING};
    return cell->text != NULL;
}

static bool same_cell(const archsim_used_value *a, const archsim_used_value *b)
{
    return a->number == b->number || (a->text && b->text && strcmp(a->text, b->text) == 0);
}

/* A run's other columns, then its threads and its processes on a node. */
static archsim_setting value_of(const archsim_measured_run *run, size_t index)
{
    if (index < run->value_count)
        return run->values[index];
    bool threads = index == run->value_count;
    int64_t count = threads ? run->threads : run->per_node;
    return (archsim_setting){.name = count ? (threads ? "threads" : "per_node") : NULL,
                             .number = (double)count};
}

static bool name_columns(const archsim_measured_run *runs, archsim_names *names,
                         archsim_arena *arena, archsim_timings *timings)
{
    for (size_t row = 0; row < timings->run_count; row++) {
        for (size_t i = 0; i < runs[row].value_count + 2; i++) {
            const char *name = value_of(&runs[row], i).name;
            if (name && archsim_names_add(names, name) < 0)
                return false;
        }
    }
    timings->column_count = names->list.count;
    timings->columns = archsim_arena_alloc(arena, names->list.count, sizeof *timings->columns);
    for (size_t i = 0; timings->columns && i < names->list.count; i++) {
        archsim_timing_column *column = &timings->columns[i];
        column->name = archsim_arena_text(arena, names->list.items[i]);
        column->cells = archsim_arena_alloc(arena, timings->run_count, sizeof *column->cells);
        if (!column->name || !column->cells)
            return false;
        for (size_t row = 0; row < timings->run_count; row++)
            column->cells[row].number = NAN;
    }
    return timings->columns != NULL;
}

static bool fill_columns(const archsim_measured_run *runs, archsim_arena *arena,
                         archsim_timings *timings)
{
    archsim_names names = {0};
    timings->cores = archsim_arena_alloc(arena, timings->run_count, sizeof(double));
    timings->seconds = archsim_arena_alloc(arena, timings->run_count, sizeof(double));
    bool done = timings->cores && timings->seconds && name_columns(runs, &names, arena, timings);
    for (size_t row = 0; done && row < timings->run_count; row++) {
        timings->cores[row] = (double)runs[row].cores;
        timings->seconds[row] = runs[row].seconds;
        for (size_t i = 0; done && i < runs[row].value_count + 2; i++) {
            archsim_setting value = value_of(&runs[row], i);
            if (!value.name)
                continue;
            archsim_timing_column *column =
                &timings->columns[archsim_names_find(&names, value.name)];
            done = archsim_timings_cell(column->name, &value, arena, &column->cells[row]);
        }
    }
    archsim_names_clear(&names);
    return done;
}

static archsim_status attach_axis(archsim_timings *timings, const archsim_axis *axis,
                                  archsim_error *err)
{
    archsim_suggestion suggestion = {.wanted = axis->name};
    if (axis->value_count == 0)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "'%s' has no values; give some", axis->name);
    for (size_t i = 0; i < timings->column_count; i++) {
        if (strcasecmp(timings->columns[i].name, axis->name) == 0) {
            timings->columns[i].axis = axis;
            return ARCHSIM_OK;
        }
        archsim_suggestion_offer(&suggestion, timings->columns[i].name);
    }
    archsim_error_set(err, timings->location, "-D sets '%s', but the runs have no such column",
                      axis->name);
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

static bool is_numeric(const archsim_timings *timings, const archsim_timing_column *column)
{
    for (size_t row = 0; row < timings->run_count; row++) {
        if (!(column->cells[row].number >= 0))
            return false;
    }
    return true;
}

/* No curve runs through words, so -D on such a column selects the runs that have its word. */
static archsim_status select_rows(archsim_timings *timings, const archsim_timing_column *column,
                                  archsim_arena *arena, archsim_error *err)
{
    archsim_used_value wanted;
    if (column->axis->value_count > 1)
        return archsim_bad_input(err, timings->location,
                                 "'%s' is not a number in every run, so -D takes one value of it",
                                 column->name);
    if (!archsim_timings_cell(column->name, column->axis->values, arena, &wanted))
        return archsim_no_memory(err);
    size_t kept = 0;
    for (size_t row = 0; row < timings->run_count; row++) {
        if (!same_cell(&column->cells[row], &wanted))
            continue;
        for (size_t i = 0; i < timings->column_count; i++)
            timings->columns[i].cells[kept] = timings->columns[i].cells[row];
        timings->cores[kept] = timings->cores[row];
        timings->seconds[kept++] = timings->seconds[row];
    }
    timings->run_count = kept;
    if (kept == 0)
        return archsim_bad_input(err, timings->location,
                                 "no run has %s=%s; give a value that one has", column->name,
                                 wanted.text);
    return ARCHSIM_OK;
}

static double off_trend(const archsim_timing_column *column, double cores, double value)
{
    return fabs(log(value) - column->trend[0] - column->trend[1] * log(cores));
}

/* Whether the column is a power of the cores, as the size is in weak scaling. */
static bool fit_trend(const archsim_timings *timings, archsim_timing_column *column,
                      double *scratch)
{
    size_t count = timings->run_count;
    for (size_t row = 0; row < count; row++) {
        scratch[row] = log(timings->cores[row]);
        scratch[count + row] = log(column->cells[row].number);
    }
    double unused[4];
    gsl_fit_linear(scratch, 1, scratch + count, 1, count, &column->trend[0], &column->trend[1],
                   &unused[0], &unused[1], &unused[2], &unused[3]);
    for (size_t row = 0; row < count; row++) {
        if (!(off_trend(column, timings->cores[row], column->cells[row].number) < trend_tolerance))
            return false;
    }
    return true;
}

/* Whether some value of the column comes with two core counts; or, turned, the reverse. */
static bool recurs(const archsim_timings *timings, const archsim_timing_column *column, bool turned,
                   double *scratch)
{
    size_t count = timings->run_count;
    double *held = scratch, *changed = scratch + count;
    for (size_t row = 0; row < count; row++) {
        (turned ? changed : held)[row] = column->cells[row].number;
        (turned ? held : changed)[row] = timings->cores[row];
    }
    gsl_sort2(held, 1, changed, 1, count);
    for (size_t row = 1; row < count; row++) {
        if (held[row] == held[row - 1] && changed[row] != changed[row - 1])
            return true;
    }
    return false;
}

/* Whether a column that has one value at each core count only rises or only falls with them. */
static bool is_monotone(const archsim_timings *timings, const archsim_timing_column *column,
                        double *scratch)
{
    size_t count = timings->run_count;
    double *cores = scratch, *values = scratch + count;
    for (size_t row = 0; row < count; row++) {
        cores[row] = timings->cores[row];
        values[row] = column->cells[row].number;
    }
    gsl_sort2(cores, 1, values, 1, count);
    bool rises = false, falls = false;
    for (size_t row = 1; row < count; row++) {
        rises |= values[row] > values[row - 1];
        falls |= values[row] < values[row - 1];
    }
    return !(rises && falls);
}

/* A parameter is held while the cores change; a job's number or its energy never is. It also
 * changes at some count or in step with the counts, unlike a statistic that recurs by chance. */
static bool is_parameter(const archsim_timings *timings, const archsim_timing_column *column,
                         double *scratch)
{
    return recurs(timings, column, false, scratch) &&
           (recurs(timings, column, true, scratch) || is_monotone(timings, column, scratch));
}

static bool is_label(const char *name)
{
    for (size_t i = 0; i < ARCHSIM_COUNT(label_names); i++) {
        if (strcasecmp(name, label_names[i]) == 0)
            return true;
    }
    return archsim_header_is_outcome(name);
}

/* Nodes stay at one until it is full, so they follow the cores without being a power of them. */
static bool counts_nodes(const archsim_timings *timings, const archsim_timing_column *column,
                         double *scratch)
{
    return !column->axis && archsim_count_header_score(column->name, ARCHSIM_ROLE_NODES) > 0 &&
           !recurs(timings, column, true, scratch);
}

static void classify(const archsim_timings *timings, archsim_timing_column *column, double *scratch)
{
    bool varies = false;
    column->low = column->high = column->cells[0].number;
    for (size_t row = 0; row < timings->run_count; row++) {
        varies |= !same_cell(&column->cells[row], &column->cells[0]);
        column->low = fmin(column->low, column->cells[row].number);
        column->high = fmax(column->high, column->cells[row].number);
    }
    if (!varies)
        column->role = ARCHSIM_COLUMN_FIXED;
    else if ((!column->axis && is_label(column->name)) || !is_numeric(timings, column))
        column->role = ARCHSIM_COLUMN_UNUSED;
    else if (fit_trend(timings, column, scratch) || counts_nodes(timings, column, scratch))
        column->role = ARCHSIM_COLUMN_FOLLOWER;
    else
        column->role = column->axis || is_parameter(timings, column, scratch)
                           ? ARCHSIM_COLUMN_INPUT
                           : ARCHSIM_COLUMN_UNUSED;
}

archsim_status archsim_timings_arrange(const archsim_runs *runs,
                                       const archsim_estimate_options *options,
                                       archsim_arena *arena, archsim_timings *timings,
                                       archsim_error *err)
{
    *timings = (archsim_timings){0};
    const archsim_measured_run *items = archsim_runs_items(runs, &timings->run_count);
    if (timings->run_count == 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT, "there are no runs to estimate from; add some");
    timings->location.file = archsim_arena_text(arena, items->source ? items->source : "runs");
    double *scratch = archsim_arena_alloc(arena, timings->run_count, 2 * sizeof *scratch);
    if (!timings->location.file || !scratch || !fill_columns(items, arena, timings))
        return archsim_no_memory(err);
    for (size_t i = 0; i < options->axis_count; i++)
        ARCHSIM_TRY(attach_axis(timings, &options->axes[i], err));
    for (size_t i = 0; i < timings->column_count; i++) {
        if (timings->columns[i].axis && !is_numeric(timings, &timings->columns[i]))
            ARCHSIM_TRY(select_rows(timings, &timings->columns[i], arena, err));
    }
    for (size_t i = 0; i < timings->column_count; i++)
        classify(timings, &timings->columns[i], scratch);
    return ARCHSIM_OK;
}

/* Which variant each run belongs to. */
typedef struct {
    size_t *of_run;
    size_t count;
    double *cores; /* of each variant's runs; 0 once they differ */
} grouping;

/* Divide the variants further by a column. False when memory runs out. */
static bool divide(const archsim_timings *timings, const archsim_timing_column *column,
                   const grouping *coarse, grouping *fine)
{
    archsim_map seen = {0};
    bool done = true;
    fine->count = 0;
    for (size_t row = 0; done && row < timings->run_count; row++) {
        const char *word = column->cells[row].text;
        uint64_t key = archsim_hash_bytes(archsim_mix(coarse->of_run[row]), word, strlen(word));
        int64_t variant = archsim_map_find(&seen, key);
        if (variant < 0) {
            variant = (int64_t)fine->count++;
            fine->cores[variant] = timings->cores[row];
            done = archsim_map_put(&seen, key, variant);
        }
        fine->of_run[row] = (size_t)variant;
        if (fine->cores[variant] != timings->cores[row])
            fine->cores[variant] = 0;
    }
    archsim_map_clear(&seen);
    return done;
}

static bool holds_words(const archsim_timings *timings, const archsim_timing_column *column)
{
    for (size_t row = 0; row < timings->run_count; row++) {
        if (!column->cells[row].text)
            return false;
    }
    return column->role == ARCHSIM_COLUMN_UNUSED && !is_label(column->name) &&
           !is_numeric(timings, column);
}

/* A variant is run on several core counts; a date or a job's name seldom is. */
static bool group_runs(const archsim_timings *timings, archsim_arena *arena, grouping *found)
{
    grouping tried = {0};
    for (grouping *one = found; one; one = one == found ? &tried : NULL) {
        *one = (grouping){archsim_arena_alloc(arena, timings->run_count, sizeof(size_t)), 1,
                          archsim_arena_alloc(arena, timings->run_count, sizeof(double))};
        if (!one->of_run || !one->cores)
            return false;
    }
    for (size_t i = 0; i < timings->column_count; i++) {
        archsim_timing_column *column = &timings->columns[i];
        if (!holds_words(timings, column))
            continue;
        if (!divide(timings, column, found, &tried))
            return false;
        column->splits = true;
        for (size_t variant = 0; variant < tried.count; variant++)
            column->splits &= tried.cores[variant] == 0;
        if (column->splits) {
            grouping spare = *found;
            *found = tried;
            tried = spare;
        }
    }
    return true;
}

/* Room for so many runs with the same columns. */
static bool make_room(const archsim_timings *all, archsim_arena *arena, archsim_timings *variant)
{
    size_t count = variant->run_count;
    *variant = (archsim_timings){
        all->location,
        archsim_arena_alloc(arena, count, sizeof(double)),
        archsim_arena_alloc(arena, count, sizeof(double)),
        0,
        archsim_arena_copy(arena, all->columns, all->column_count, sizeof *all->columns),
        all->column_count};
    bool done = variant->cores && variant->seconds && variant->columns;
    for (size_t i = 0; done && i < all->column_count; i++) {
        variant->columns[i].cells = archsim_arena_alloc(arena, count, sizeof(archsim_used_value));
        done = variant->columns[i].cells != NULL;
    }
    return done;
}

archsim_status archsim_timings_split(const archsim_timings *timings, archsim_arena *arena,
                                     archsim_timings **variants, size_t *count, archsim_error *err)
{
    grouping groups;
    if (!group_runs(timings, arena, &groups))
        return archsim_no_memory(err);
    archsim_timings *list = archsim_arena_alloc(arena, groups.count, sizeof *list);
    double *scratch = archsim_arena_alloc(arena, timings->run_count, 2 * sizeof *scratch);
    if (!list || !scratch)
        return archsim_no_memory(err);
    *variants = list;
    *count = groups.count;
    if (groups.count == 1) {
        *list = *timings;
        return ARCHSIM_OK;
    }
    for (size_t row = 0; row < timings->run_count; row++)
        list[groups.of_run[row]].run_count++;
    for (size_t i = 0; i < groups.count; i++) {
        if (!make_room(timings, arena, &list[i]))
            return archsim_no_memory(err);
    }
    for (size_t row = 0; row < timings->run_count; row++) {
        archsim_timings *variant = &list[groups.of_run[row]];
        for (size_t i = 0; i < timings->column_count; i++)
            variant->columns[i].cells[variant->run_count] = timings->columns[i].cells[row];
        variant->cores[variant->run_count] = timings->cores[row];
        variant->seconds[variant->run_count++] = timings->seconds[row];
    }
    for (archsim_timings *variant = list; variant < list + groups.count; variant++) {
        for (size_t i = 0; i < timings->column_count; i++)
            classify(variant, &variant->columns[i], scratch);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_timings_check(const archsim_timings *timings,
                                     const archsim_timing_column *column,
                                     const archsim_used_value *asked, double cores,
                                     archsim_error *err)
{
    const char *name = column->name;
    if (column->role == ARCHSIM_COLUMN_FIXED) {
        if (same_cell(asked, &column->cells[0]))
            return ARCHSIM_OK;
        return archsim_bad_input(err, timings->location,
                                 "every run has %s=%s, so they say nothing of %s=%s; "
                                 "add runs with another value",
                                 name, column->cells[0].text, name, asked->text);
    }
    if (!(asked->number > 0 || (asked->number == 0 && column->low == 0)))
        return archsim_bad_input(err, timings->location, "-D %s=%s: give a number above zero", name,
                                 asked->text);
    if (column->role == ARCHSIM_COLUMN_FOLLOWER &&
        off_trend(column, cores, asked->number) > 2 * trend_tolerance)
        return archsim_bad_input(err, timings->location,
                                 "%s changes only along with the cores, and would be %.4g on %.0f, "
                                 "not %s; leave out -D %s, or add runs that change it alone",
                                 name, exp(column->trend[0]) * pow(cores, column->trend[1]), cores,
                                 asked->text, name);
    return ARCHSIM_OK;
}
