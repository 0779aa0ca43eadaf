/* From Extra-P's measurements to runs. */
#include "core/calibration/extrap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/calibration/run_layout.h"
#include "core/calibration/runs.h"
#include "core/curve/curve.h"
#include "core/text/lines.h"
#include "core/text/words.h"

archsim_status archsim_extrap_add_parameter(archsim_extrap *file, const char *name,
                                            archsim_error *err)
{
    if (archsim_names_find(&file->parameters, name) >= 0)
        return archsim_bad_input(err, file->location, "two parameters are called '%s'; rename one",
                                 name);
    if (file->parameters.list.count == ARCHSIM_CURVE_MAX_INPUTS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, file->location,
                               "more parameters than the limit of %d", ARCHSIM_CURVE_MAX_INPUTS);
    return archsim_names_keep(&file->parameters, name, &file->arena) < 0 ? archsim_no_memory(err)
                                                                         : ARCHSIM_OK;
}

archsim_status archsim_extrap_add_value(archsim_extrap *file, const char *region,
                                        const char *metric, size_t point, double value,
                                        archsim_error *err)
{
    archsim_extrap_value added = {archsim_names_keep(&file->regions, region, &file->arena),
                                  archsim_names_keep(&file->metrics, metric, &file->arena), point,
                                  value, file->location.line};
    if (added.region < 0 || added.metric < 0 || !archsim_array_push(&file->values, added))
        return archsim_no_memory(err);
    return ARCHSIM_OK;
}

/* The first name, unless one was asked for. */
static archsim_status choose(const archsim_extrap *file, const archsim_names *names,
                             const char *what, const char *wanted, int64_t *index,
                             archsim_error *err)
{
    *index = wanted ? archsim_names_find(names, wanted) : 0;
    if (*index >= 0)
        return ARCHSIM_OK;
    archsim_suggestion suggestion = {.wanted = wanted};
    archsim_error_set(err, (archsim_location){.file = file->location.file},
                      "there is no %s '%s'; the file has", what, wanted);
    for (size_t i = 0; i < names->list.count; i++) {
        archsim_suggestion_offer(&suggestion, names->list.items[i]);
        if (i < 20)
            archsim_error_append(err, "%s '%s'", i ? "," : "", names->list.items[i]);
    }
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

/*
 * Each line of JSON Lines names its region and metric, so a slip in one would drop that run unseen.
 * It shows as a name with a single point, which is empty or close to one with more.
 */
static archsim_status check_spelling(const archsim_extrap *file, bool of_metrics, int64_t region,
                                     int64_t metric, archsim_error *err)
{
    const archsim_names *names = of_metrics ? &file->metrics : &file->regions;
    struct {
        const archsim_extrap_value *first;
        bool has_more;
    } *seen = calloc(names->list.count, sizeof *seen);
    if (!seen)
        return archsim_no_memory(err);
    size_t width = file->parameters.list.count;
    for (size_t i = 0; i < file->values.count; i++) {
        const archsim_extrap_value *value = &file->values.items[i];
        int64_t name = of_metrics ? value->metric : value->region;
        if (of_metrics ? value->region != region : value->metric != metric)
            continue;
        seen[name].first = seen[name].first ? seen[name].first : value;
        for (size_t j = 0; j < width; j++)
            seen[name].has_more |= file->coordinates.items[value->point * width + j] !=
                                   file->coordinates.items[seen[name].first->point * width + j];
    }
    archsim_status status = ARCHSIM_OK;
    size_t chosen = (size_t)(of_metrics ? metric : region);
    for (size_t i = 0; seen[chosen].first && i < names->list.count && status == ARCHSIM_OK; i++) {
        if (!seen[i].first || seen[i].has_more == seen[chosen].has_more)
            continue;
        size_t rare = seen[i].has_more ? chosen : i, usual = chosen + i - rare;
        archsim_suggestion suggestion = {.wanted = names->list.items[rare]};
        archsim_suggestion_offer(&suggestion, names->list.items[usual]);
        const char *what = of_metrics ? "metric" : "region";
        if (suggestion.nearest || !*suggestion.wanted)
            status = archsim_bad_input(
                err, (archsim_location){file->location.file, seen[rare].first->line},
                "only one point has the %s '%s'; write '%s', or choose one with --%s", what,
                suggestion.wanted, names->list.items[usual], what);
    }
    free(seen);
    return status;
}

static archsim_status add_run(const archsim_extrap *file, const archsim_run_layout *layout,
                              const archsim_extrap_value *value, archsim_runs *runs,
                              archsim_error *err)
{
    archsim_setting values[ARCHSIM_CURVE_MAX_INPUTS];
    archsim_quantity_text spellings[ARCHSIM_CURVE_MAX_INPUTS];
    archsim_location location = {file->location.file, value->line};
    archsim_measured_run run = {
        .seconds = value->value, .values = values, .source = location.file, .line = location.line};
    const double *point = &file->coordinates.items[value->point * (size_t)layout->count];
    for (int i = 0; i < layout->count; i++) {
        snprintf(spellings[i].text, sizeof spellings[i].text, "%.15g", point[i]);
        if (archsim_run_layout_is_value(layout, i))
            values[run.value_count++] =
                (archsim_setting){layout->names[i], spellings[i].text, point[i]};
    }
    int64_t counts[ARCHSIM_ROLE_SECONDS];
    for (archsim_run_role role = 0; role < ARCHSIM_ROLE_SECONDS; role++) {
        int at = layout->at[role];
        if (at >= 0 && (point[at] != floor(point[at]) || point[at] < 1 || point[at] > 1e15))
            return archsim_bad_input(
                err, location,
                "%s is %g here, which is no count of cores; name the parameter "
                "that counts them with --column cores=NAME",
                layout->names[at], point[at]);
        counts[role] = at < 0 ? 0 : (int64_t)point[at];
    }
    archsim_run_layout_apply(layout, counts, &run);
    return archsim_runs_add(runs, &run, err);
}

static archsim_status add_runs(const archsim_extrap *file, const archsim_runs_options *options,
                               archsim_runs *runs, archsim_error *err)
{
    archsim_location location = {.file = file->location.file};
    if (file->values.count == 0)
        return archsim_bad_input(err, location, "the file has no measurements; add some");
    const char *metric = options->metric;
    if (!metric && archsim_names_find(&file->metrics, "time") >= 0)
        metric = "time";
    int64_t of_region, of_metric;
    ARCHSIM_TRY(choose(file, &file->regions, "region", options->region, &of_region, err));
    ARCHSIM_TRY(choose(file, &file->metrics, "metric", metric, &of_metric, err));
    archsim_run_layout layout = {options, location, file->parameters.list.items,
                                 .count = (int)file->parameters.list.count};
    ARCHSIM_TRY(archsim_run_layout_find(&layout, true, runs, err));
    if (!options->region)
        ARCHSIM_TRY(check_spelling(file, false, of_region, of_metric, err));
    if (!options->metric)
        ARCHSIM_TRY(check_spelling(file, true, of_region, of_metric, err));
    size_t found = 0, instant = 0;
    for (size_t i = 0; i < file->values.count; i++) {
        const archsim_extrap_value *value = &file->values.items[i];
        if (value->region != of_region || value->metric != of_metric)
            continue;
        found++;
        if (value->value == 0)
            instant++;
        else
            ARCHSIM_TRY(add_run(file, &layout, value, runs, err));
    }
    if (found == instant)
        return archsim_bad_input(
            err, location, "region '%s' has %s metric '%s'; choose with --region or --metric",
            file->regions.list.items[of_region], found ? "only zeros for the" : "no",
            file->metrics.list.items[of_metric]);
    return archsim_runs_note_instant(runs, location, instant, err);
}

static const char *past_comments(const char *text)
{
    text = archsim_text_start(text);
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text += strcspn(text, "\r\n");
    return text;
}

bool archsim_is_extrap(const char *text)
{
    text = past_comments(text);
    return *text == '{' || (strncmp(text, "PARAMETER", 9) == 0 && strspn(text + 9, " \t") > 0);
}

archsim_status archsim_extrap_read(archsim_runs *runs, char *text, const char *path,
                                   const archsim_runs_options *options, archsim_error *err)
{
    archsim_extrap file = {.location = {.file = path}};
    archsim_status status = *past_comments(text) == '{'
                                ? archsim_extrap_read_json(&file, text, err)
                                : archsim_extrap_read_text(&file, text, err);
    if (status == ARCHSIM_OK)
        status = add_runs(&file, options, runs, err);
    archsim_names_clear(&file.parameters);
    archsim_names_clear(&file.regions);
    archsim_names_clear(&file.metrics);
    archsim_arena_clear(&file.arena);
    free(file.coordinates.items);
    free(file.values.items);
    return status;
}
