/* Extra-P's text format: PARAMETER, POINTS, METRIC, REGION and DATA lines. */
#include <string.h>

#include "core/calibration/extrap.h"
#include "core/text/lines.h"
#include "core/text/words.h"

#define BLANKS " \t"

typedef struct {
    archsim_extrap *file;
    const char *region, *metric;
    size_t next_point;
} reader;

static archsim_status read_parameters(reader *in, char *text, archsim_error *err)
{
    if (in->file->coordinates.count)
        return archsim_bad_input(err, in->file->location, "PARAMETER follows POINTS; move it up");
    for (char *name; (name = strtok_r(text, BLANKS, &text));)
        ARCHSIM_TRY(archsim_extrap_add_parameter(in->file, name, err));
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
    size_t parameters = in->file->parameters.list.count;
    if (parameters == 0 || in->file->values.count)
        return archsim_bad_input(err, in->file->location,
                                 "POINTS belongs after PARAMETER and before DATA");
    if (!points_are_whole(text, parameters))
        return archsim_bad_input(err, in->file->location,
                                 "write each point in brackets, with its %zu value(s): (32 5000)",
                                 parameters);
    for (char *word; (word = strtok_r(text, BLANKS "()", &text));) {
        double coordinate;
        ARCHSIM_TRY(read_number(word, in->file->location, &coordinate, err));
        if (!archsim_array_push(&in->file->coordinates, coordinate))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

static archsim_status end_section(reader *in, archsim_error *err)
{
    size_t lines = in->next_point;
    in->next_point = 0;
    if (lines == 0 || lines == archsim_extrap_points(in->file))
        return ARCHSIM_OK;
    archsim_location last = {in->file->location.file,
                             in->file->values.items[in->file->values.count - 1].line};
    return archsim_bad_input(err, last,
                             "region '%s' has %zu DATA lines for %zu points; give one for each",
                             in->region, lines, archsim_extrap_points(in->file));
}

static archsim_status read_data(reader *in, char *text, archsim_error *err)
{
    if (!*text)
        return archsim_bad_input(err, in->file->location, "DATA has no values; give at least one");
    for (const char *word; (word = strtok_r(text, BLANKS, &text));) {
        double value;
        ARCHSIM_TRY(read_number(word, in->file->location, &value, err));
        ARCHSIM_TRY(
            archsim_extrap_add_value(in->file, in->region, in->metric, in->next_point, value, err));
    }
    in->next_point++;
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
        archsim_error_set(err, in->file->location, "'%.60s' is no field of Extra-P's text format",
                          field);
        archsim_words_suggest("PARAMETER POINTS METRIC REGION DATA", field, err);
        return ARCHSIM_ERR_INPUT;
    }
    ARCHSIM_TRY(end_section(in, err));
    *(is_region ? &in->region : &in->metric) = rest;
    return ARCHSIM_OK;
}

archsim_status archsim_extrap_read_text(archsim_extrap *file, char *text, archsim_error *err)
{
    reader in = {.file = file, .region = "", .metric = ""};
    for (char *line; (line = archsim_line_take(&text, &file->location.line));)
        ARCHSIM_TRY(read_line(&in, line, err));
    ARCHSIM_TRY(end_section(&in, err));
    file->location.line = 0;
    if (file->values.count == 0)
        return archsim_bad_input(err, file->location,
                                 "there is no DATA line; add one for each point");
    return ARCHSIM_OK;
}
