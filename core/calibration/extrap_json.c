/* Extra-P's JSON, in its nested form and its older one of ids, and its JSON Lines and TaLPas. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "core/calibration/extrap.h"
#include "core/text/lines.h"

static archsim_status lacks(const archsim_extrap *file, const char *what, archsim_error *err)
{
    return archsim_bad_input(err, file->location, "this is not Extra-P's JSON: expected %s", what);
}

/* Extra-P takes a number in quotes too. */
static bool take_number(const json_t *item, double *number)
{
    const char *text = json_string_value(item);
    char *end = NULL;
    *number = text ? strtod(text, &end) : json_number_value(item);
    return text ? end > text && !*end : json_is_number(item);
}

static archsim_status add_coordinate(archsim_extrap *file, const json_t *item, archsim_error *err)
{
    double number;
    if (!take_number(item, &number))
        return lacks(file, "a number for each parameter of a point", err);
    return archsim_array_push(&file->coordinates, number) ? ARCHSIM_OK : archsim_no_memory(err);
}

/* One number, or a list of repeats. */
static archsim_status add_values(archsim_extrap *file, const char *region, const char *metric,
                                 size_t point, const json_t *values, archsim_error *err)
{
    size_t count = json_is_array(values) ? json_array_size(values) : 1;
    for (size_t i = 0; i < count; i++) {
        double number;
        if (!take_number(json_is_array(values) ? json_array_get(values, i) : values, &number))
            return lacks(file, "a number or a list of numbers as the measured value", err);
        ARCHSIM_TRY(archsim_extrap_add_value(file, region ? region : "", metric ? metric : "",
                                             point, number, err));
    }
    return ARCHSIM_OK;
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static archsim_status read_record(archsim_extrap *file, const json_t *record, archsim_error *err)
{
    json_t *params = json_object_get(record, "params"), *item;
    params = params ? params : json_object_get(record, "parameters");
    const char *name;
    if (file->coordinates.count == 0) {
        json_object_foreach(params, name, item)
            ARCHSIM_TRY(archsim_extrap_add_parameter(file, name, err));
    }
    size_t point = archsim_extrap_points(file), count = file->parameters.list.count;
    if (count == 0 || json_object_size(params) != count)
        return lacks(file, "\"params\", with the same names in each record", err);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(
            add_coordinate(file, json_object_get(params, file->parameters.list.items[i]), err));
    return add_values(file, text_of(record, "callpath"), text_of(record, "metric"), point,
                      json_object_get(record, "value"), err);
}

static archsim_status read_series(archsim_extrap *file, const char *region, const char *metric,
                                  const json_t *series, archsim_error *err)
{
    for (size_t i = 0; i < json_array_size(series); i++) {
        const json_t *entry = json_array_get(series, i), *at = json_object_get(entry, "point");
        size_t point = archsim_extrap_points(file);
        if (json_array_size(at) != file->parameters.list.count)
            return lacks(file, "a \"point\" with a number for each parameter", err);
        for (size_t j = 0; j < json_array_size(at); j++)
            ARCHSIM_TRY(add_coordinate(file, json_array_get(at, j), err));
        ARCHSIM_TRY(add_values(file, region, metric, point, json_object_get(entry, "values"), err));
    }
    return ARCHSIM_OK;
}

static archsim_status read_nested(archsim_extrap *file, json_t *regions, archsim_error *err)
{
    const char *region, *metric;
    json_t *metrics, *series;
    json_object_foreach(regions, region, metrics)
    {
        json_object_foreach(metrics, metric, series)
            ARCHSIM_TRY(read_series(file, region, metric, series, err));
    }
    return ARCHSIM_OK;
}

/* The older form has lists whose entries refer to each other by id. */
typedef enum {
    PARAMETERS,
    COORDINATES,
    CALLPATHS,
    METRICS,
    LISTS
} list_kind;

typedef struct {
    const json_t *lists[LISTS];
    archsim_map positions[LISTS]; /* by id */
} id_lists;

static uint64_t id_of(const json_t *entry, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(entry, key));
}

static archsim_status read_coordinate(archsim_extrap *file, const id_lists *ids,
                                      const json_t *entry, archsim_error *err)
{
    const json_t *pairs = json_object_get(entry, "parameter_value_pairs");
    for (size_t i = 0; i < file->parameters.list.count; i++) {
        const json_t *value = NULL;
        for (size_t j = 0; j < json_array_size(pairs); j++) {
            const json_t *pair = json_array_get(pairs, j);
            if (archsim_map_find(&ids->positions[PARAMETERS], id_of(pair, "parameter_id")) ==
                (int64_t)i)
                value = json_object_get(pair, "parameter_value");
        }
        ARCHSIM_TRY(add_coordinate(file, value, err));
    }
    return ARCHSIM_OK;
}

static archsim_status read_by_ids(archsim_extrap *file, const json_t *root, id_lists *ids,
                                  archsim_error *err)
{
    static const char *const keys[LISTS] = {"parameters", "coordinates", "callpaths", "metrics"};
    for (list_kind kind = 0; kind < LISTS; kind++) {
        ids->lists[kind] = json_object_get(root, keys[kind]);
        for (size_t i = 0; i < json_array_size(ids->lists[kind]); i++) {
            const json_t *entry = json_array_get(ids->lists[kind], i);
            if (!archsim_map_put(&ids->positions[kind], id_of(entry, "id"), (int64_t)i))
                return archsim_no_memory(err);
            if (kind == COORDINATES)
                ARCHSIM_TRY(read_coordinate(file, ids, entry, err));
        }
    }
    const json_t *measurements = json_object_get(root, "measurements");
    for (size_t i = 0; i < json_array_size(measurements); i++) {
        const json_t *entry = json_array_get(measurements, i);
        int64_t point =
            archsim_map_find(&ids->positions[COORDINATES], id_of(entry, "coordinate_id"));
        int64_t region = archsim_map_find(&ids->positions[CALLPATHS], id_of(entry, "callpath_id"));
        int64_t metric = archsim_map_find(&ids->positions[METRICS], id_of(entry, "metric_id"));
        if (point < 0 || region < 0 || metric < 0)
            return lacks(file, "the ids of a coordinate, a callpath and a metric that it lists",
                         err);
        ARCHSIM_TRY(
            add_values(file, text_of(json_array_get(ids->lists[CALLPATHS], (size_t)region), "name"),
                       text_of(json_array_get(ids->lists[METRICS], (size_t)metric), "name"),
                       (size_t)point, json_object_get(entry, "value"), err));
    }
    return ARCHSIM_OK;
}

static archsim_status read_document(archsim_extrap *file, const json_t *root, archsim_error *err)
{
    const json_t *parameters = json_object_get(root, "parameters");
    json_t *measurements = json_object_get(root, "measurements");
    if (json_array_size(parameters) == 0 || file->parameters.list.count > 0)
        return lacks(file, "one list of \"parameters\"", err);
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *item = json_array_get(parameters, i);
        const char *name = json_is_object(item) ? text_of(item, "name") : json_string_value(item);
        ARCHSIM_TRY(name ? archsim_extrap_add_parameter(file, name, err)
                         : lacks(file, "a name for each parameter", err));
    }
    if (json_is_object(measurements))
        return read_nested(file, measurements, err);
    id_lists ids = {0};
    archsim_status status = read_by_ids(file, root, &ids, err);
    for (list_kind kind = 0; kind < LISTS; kind++)
        archsim_map_clear(&ids.positions[kind]);
    return status;
}

/* TaLPas writes JSON Lines with semicolons for commas. */
static void respell_talpas(char *text)
{
    for (bool quoted = false; *text; text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (*text == ';' && !quoted)
            *text = ',';
        else
            quoted ^= *text == '"';
    }
}

archsim_status archsim_extrap_read_json(archsim_extrap *file, char *text, archsim_error *err)
{
    respell_talpas(text);
    const char *at = archsim_text_start(text), *counted = at, *end = at + strlen(at);
    file->location.line = 1;
    while (*(at += strspn(at, " \t\r\n"))) {
        for (; counted < at; counted++)
            file->location.line += *counted == '\n';
        json_error_t fault;
        json_t *root = json_loadb(at, (size_t)(end - at),
                                  JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
        if (!root) {
            file->location.line += fault.line > 0 ? fault.line - 1 : 0;
            return archsim_bad_input(err, file->location, "this is not valid JSON: %s", fault.text);
        }
        archsim_status status = json_object_get(root, "measurements")
                                    ? read_document(file, root, err)
                                    : read_record(file, root, err);
        json_decref(root);
        ARCHSIM_TRY(status);
        at += fault.position;
    }
    return ARCHSIM_OK;
}
