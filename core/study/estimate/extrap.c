/* Extra-P's text format: PARAMETER, POINTS, METRIC, REGION and DATA lines. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "archsim/estimate.h"
#include "core/base/array.h"
#include "core/base/file.h"
#include "core/base/map.h"
#include "core/calibration/runs.h"
#include "core/curve/curve.h"
#include "core/text/lines.h"
#include "core/text/units.h"
#include "core/text/words.h"

#define BLANKS " \t"

/* The names that users give the parameter that counts processes; failing these, the first. */
static const char core_names[] = "p P cores procs processes ranks np";

typedef struct {
    int64_t region, metric;
    size_t point;
    char *values;
    int line;
} data_line;

typedef struct {
    archsim_location location;
    archsim_names parameters, regions, metrics;
    ARCHSIM_ARRAY(archsim_setting) coordinates; /* for each point, one for each parameter */
    ARCHSIM_ARRAY(data_line) data;
    const char *region, *metric;
    size_t next_point;
} reader;

static size_t point_count(const reader *in)
{
    return in->parameters.list.count ? in->coordinates.count / in->parameters.list.count : 0;
}

static archsim_status read_parameters(reader *in, char *text, archsim_error *err)
{
    if (in->coordinates.count)
        return archsim_bad_input(err, in->location, "PARAMETER follows POINTS; move it up");
    for (char *name; (name = strtok_r(text, BLANKS, &text));) {
        if (archsim_names_find(&in->parameters, name) >= 0)
            return archsim_bad_input(err, in->location,
                                     "two parameters are called '%s'; rename one", name);
        if (in->parameters.list.count == ARCHSIM_CURVE_MAX_INPUTS)
            return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, in->location,
                                   "more parameters than the limit of %d",
                                   ARCHSIM_CURVE_MAX_INPUTS);
        if (archsim_names_add(&in->parameters, name) < 0)
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

static archsim_status read_number(const char *text, archsim_location location, double *number,
                                  archsim_error *err)
{
    archsim_value value;
    ARCHSIM_TRY(archsim_quantity_parse(text, ARCHSIM_NUMBER, location, &value, err));
    *number = archsim_value_real(value);
    return ARCHSIM_OK;
}

/* Whether each outermost pair of brackets holds one number for each parameter. */
static bool points_are_whole(const char *text, size_t parameters)
{
    size_t numbers = 0;
    int depth = 0;
    while (*text) {
        size_t length = strcspn(text, BLANKS "()");
        numbers += length > 0;
        depth += (*text == '(') - (*text == ')');
        if (depth < 0 || (depth == 0 && numbers % parameters && parameters > 1))
            return false;
        text += length ? length : 1;
    }
    return depth == 0;
}

static archsim_status read_points(reader *in, char *text, archsim_error *err)
{
    size_t parameters = in->parameters.list.count;
    if (parameters == 0 || in->data.count)
        return archsim_bad_input(err, in->location,
                                 "POINTS belongs after PARAMETER and before DATA");
    if (!points_are_whole(text, parameters))
        return archsim_bad_input(err, in->location,
                                 "write each point in brackets, with its %zu value(s): (32 5000)",
                                 parameters);
    for (char *word; (word = strtok_r(text, BLANKS "()", &text));) {
        archsim_setting coordinate = {
            .name = in->parameters.list.items[in->coordinates.count % parameters], .text = word};
        ARCHSIM_TRY(read_number(word, in->location, &coordinate.number, err));
        if (!archsim_array_push(&in->coordinates, coordinate))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

static archsim_status end_section(reader *in, archsim_error *err)
{
    size_t lines = in->next_point;
    in->next_point = 0;
    if (lines == 0 || lines == point_count(in))
        return ARCHSIM_OK;
    archsim_location last = {in->location.file, in->data.items[in->data.count - 1].line};
    return archsim_bad_input(err, last,
                             "region '%s' has %zu DATA lines for %zu points; give one for each",
                             in->region, lines, point_count(in));
}

static archsim_status read_data(reader *in, char *text, archsim_error *err)
{
    data_line line = {archsim_names_add(&in->regions, in->region),
                      archsim_names_add(&in->metrics, in->metric), in->next_point++, text,
                      in->location.line};
    if (line.region < 0 || line.metric < 0 || !archsim_array_push(&in->data, line))
        return archsim_no_memory(err);
    return ARCHSIM_OK;
}

static archsim_status read_line(reader *in, char *line, archsim_error *err)
{
    size_t length = strlen(line);
    while (length && strchr(BLANKS, line[length - 1]))
        line[--length] = '\0';
    char *rest;
    const char *field = strtok_r(line, BLANKS, &rest);
    if (!field || *field == '#')
        return ARCHSIM_OK;
    rest += strspn(rest, BLANKS);
    if (strcmp(field, "PARAMETER") == 0)
        return read_parameters(in, rest, err);
    if (strcmp(field, "POINTS") == 0)
        return read_points(in, rest, err);
    if (strcmp(field, "DATA") == 0)
        return read_data(in, rest, err);
    bool is_region = strcmp(field, "REGION") == 0;
    if (!is_region && strcmp(field, "METRIC") != 0) {
        archsim_error_set(err, in->location, "'%.60s' is no field of Extra-P's text format", field);
        archsim_words_suggest("PARAMETER POINTS METRIC REGION DATA", field, err);
        return ARCHSIM_ERR_INPUT;
    }
    ARCHSIM_TRY(end_section(in, err));
    *(is_region ? &in->region : &in->metric) = rest;
    return ARCHSIM_OK;
}

/* The first name, unless one was asked for. */
static archsim_status choose(const reader *in, const archsim_names *names, const char *what,
                             const char *wanted, int64_t *index, archsim_error *err)
{
    *index = wanted ? archsim_names_find(names, wanted) : 0;
    if (*index >= 0)
        return ARCHSIM_OK;
    archsim_suggestion suggestion = {.wanted = wanted};
    archsim_error_set(err, (archsim_location){.file = in->location.file},
                      "there is no %s '%s'; the file has", what, wanted);
    for (size_t i = 0; i < names->list.count; i++) {
        archsim_suggestion_offer(&suggestion, names->list.items[i]);
        if (i < 20)
            archsim_error_append(err, "%s '%s'", i ? "," : "", names->list.items[i]);
    }
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

static size_t cores_parameter(const reader *in)
{
    for (size_t i = 0; i < in->parameters.list.count; i++) {
        if (archsim_words_find(core_names, in->parameters.list.items[i]) >= 0)
            return i;
    }
    return 0;
}

static archsim_status add_repeats(const reader *in, const data_line *line, archsim_runs *runs,
                                  archsim_error *err)
{
    archsim_setting values[ARCHSIM_CURVE_MAX_INPUTS];
    archsim_location location = {in->location.file, line->line};
    archsim_measured_run run = {.values = values, .source = location.file, .line = location.line};
    size_t parameters = in->parameters.list.count, of_cores = cores_parameter(in);
    const archsim_setting *point = &in->coordinates.items[line->point * parameters];
    for (size_t i = 0; i < parameters; i++) {
        if (i != of_cores)
            values[run.value_count++] = point[i];
    }
    double cores = point[of_cores].number;
    if (cores != floor(cores) || cores < 1 || cores > 1e15)
        return archsim_bad_input(err, location,
                                 "%s is %g here, which is no count of cores; call the parameter "
                                 "that counts them p",
                                 point[of_cores].name, cores);
    run.cores = (int64_t)cores;
    if (!*line->values)
        return archsim_bad_input(err, location, "DATA has no values; give at least one");
    char *text = line->values;
    for (const char *word; (word = strtok_r(text, BLANKS, &text));) {
        ARCHSIM_TRY(read_number(word, location, &run.seconds, err));
        ARCHSIM_TRY(archsim_runs_add(runs, &run, err));
    }
    return ARCHSIM_OK;
}

static archsim_status read_extrap(reader *in, char *text, const char *region, const char *metric,
                                  archsim_runs *runs, archsim_error *err)
{
    for (char *line; (line = archsim_line_take(&text, &in->location.line));)
        ARCHSIM_TRY(read_line(in, line, err));
    ARCHSIM_TRY(end_section(in, err));
    in->location.line = 0;
    if (in->data.count == 0)
        return archsim_bad_input(err, in->location,
                                 "there is no DATA line; add one for each point");
    if (!metric && archsim_names_find(&in->metrics, "time") >= 0)
        metric = "time";
    int64_t of_region, of_metric;
    ARCHSIM_TRY(choose(in, &in->regions, "region", region, &of_region, err));
    ARCHSIM_TRY(choose(in, &in->metrics, "metric", metric, &of_metric, err));
    bool found = false;
    for (const data_line *line = in->data.items; line < in->data.items + in->data.count; line++) {
        if (line->region == of_region && line->metric == of_metric) {
            ARCHSIM_TRY(add_repeats(in, line, runs, err));
            found = true;
        }
    }
    if (!found)
        return archsim_bad_input(
            err, in->location, "region '%s' has no metric '%s'; choose with --region or --metric",
            in->regions.list.items[of_region], in->metrics.list.items[of_metric]);
    return ARCHSIM_OK;
}

static bool is_extrap(const char *text)
{
    text += strspn(text, BLANKS "\r\n");
    while (*text == '#') {
        text += strcspn(text, "\r\n");
        text += strspn(text, BLANKS "\r\n");
    }
    return strncmp(text, "PARAMETER", 9) == 0 && strspn(text + 9, BLANKS) > 0;
}

archsim_status archsim_timings_read(archsim_runs *runs, const char *path, const char *region,
                                    const char *metric, archsim_error *err)
{
    char *bytes;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(path, &bytes, &size, err));
    reader in = {.location = {.file = path}, .region = "", .metric = ""};
    archsim_status status;
    if (is_extrap(archsim_text_start(bytes)))
        status = read_extrap(&in, bytes, region, metric, runs, err);
    else if (region || metric)
        status = archsim_fail_at(err, ARCHSIM_ERR_USAGE, in.location,
                                 "only Extra-P files have regions and metrics; choose a table's "
                                 "rows with -D column=value");
    else
        status = archsim_runs_read_stream(runs, fmemopen(bytes, size, "r"), path, err);
    archsim_names_clear(&in.parameters);
    archsim_names_clear(&in.regions);
    archsim_names_clear(&in.metrics);
    free(in.coordinates.items);
    free(in.data.items);
    free(bytes);
    return status;
}
