#include "cli/common/list.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/options.h"
#include "core/base/array.h"

typedef struct {
    const char *list, *name;
    archsim_arena *arena;
    ARCHSIM_ARRAY(archsim_setting) values;
} expansion;

typedef struct {
    double first, last, step;
    bool has_step, multiplies;
    archsim_dimension dimension;
} range;

static archsim_status bad_list(const expansion *state, const char *fault, archsim_error *err)
{
    return cli_bad_usage(err, "the list '%s' %s; write it as 24,48,96 or 24..240+24 or 24..1536*2",
                         state->list, fault);
}

static archsim_status add_value(expansion *state, const char *text, archsim_error *err)
{
    if (state->values.count == ARCHSIM_MAX_SWEEP_POINTS)
        return cli_bad_usage(
            err, "the list '%s' has more values than the limit of %d; take larger steps",
            state->list, ARCHSIM_MAX_SWEEP_POINTS);
    archsim_setting value = {.name = state->name, .text = archsim_arena_text(state->arena, text)};
    return value.text && archsim_array_push(&state->values, value) ? ARCHSIM_OK
                                                                   : archsim_no_memory(err);
}

static bool read_number(const char *text, archsim_dimension dimension, double *number)
{
    archsim_value value;
    if (archsim_quantity_parse(text, dimension, (archsim_location){0}, &value, NULL) != ARCHSIM_OK)
        return false;
    *number = archsim_value_real(value);
    return true;
}

/* The * or + before a range's step, or NULL. The sign in 1e+3 is no such mark. */
static char *find_step(char *text)
{
    for (char *at = text; *at; at++) {
        bool in_exponent = at > text && tolower((unsigned char)at[-1]) == 'e' && at - 1 > text &&
                           isdigit((unsigned char)at[-2]);
        if (*at == '*' || (*at == '+' && !in_exponent))
            return at;
    }
    return NULL;
}

static bool read_range(const char *first, char *rest, range *out)
{
    char *step = find_step(rest);
    *out = (range){.step = 1, .has_step = step, .multiplies = step && *step == '*'};
    if (step)
        *step++ = '\0';
    const archsim_dimension dimensions[] = {ARCHSIM_NUMBER, ARCHSIM_TIME,      ARCHSIM_SIZE,
                                            ARCHSIM_RATE,   ARCHSIM_BANDWIDTH, ARCHSIM_ENERGY,
                                            ARCHSIM_POWER};
    for (size_t i = 0; i < ARCHSIM_COUNT(dimensions); i++) {
        out->dimension = dimensions[i];
        if (read_number(first, out->dimension, &out->first) &&
            read_number(rest, out->dimension, &out->last))
            return !step ||
                   read_number(step, out->multiplies ? ARCHSIM_NUMBER : out->dimension, &out->step);
    }
    return false;
}

/* Without the last bits' error, so that 0.1..0.3+0.1 ends at 0.3. */
static double range_value(const range *values, double index)
{
    double value = values->multiplies ? values->first * pow(values->step, index)
                                      : values->first + values->step * index;
    if (value == floor(value))
        return value;
    char digits[32];
    snprintf(digits, sizeof digits, "%.14g", value);
    return strtod(digits, NULL);
}

static archsim_status add_range(expansion *state, const char *first, char *rest, archsim_error *err)
{
    range values;
    if (!read_range(first, rest, &values))
        return bad_list(state, "has a range whose ends and step are not numbers of one kind", err);
    if (!values.has_step && !archsim_dimension_equal(values.dimension, ARCHSIM_NUMBER))
        return bad_list(state, "has a range with a unit but no step, such as +1s or *2", err);
    if (values.last < values.first)
        return bad_list(state, "has a range that runs downwards", err);
    if (values.multiplies ? values.step <= 1 || values.first <= 0 : values.step <= 0)
        return bad_list(state, "has a range that never reaches its end", err);
    double value = values.first;
    for (int index = 1; value <= values.last; index++) {
        ARCHSIM_TRY(add_value(state, archsim_quantity_exact(value, values.dimension).text, err));
        value = range_value(&values, index);
    }
    return ARCHSIM_OK;
}

/* The comma that ends an item, or the end. Those in a call such as max(1, 2) do not count. */
static char *item_end(char *at)
{
    for (int depth = 0; *at && (*at != ',' || depth > 0); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

static archsim_status expand(expansion *state, archsim_error *err)
{
    char *item = archsim_arena_text(state->arena, state->list);
    if (!item)
        return archsim_no_memory(err);
    for (bool more = true; more;) {
        item += strspn(item, " ");
        char *end = item_end(item);
        more = *end != '\0';
        *end = '\0';
        if (!*item)
            return bad_list(state, "has an empty value", err);
        if (item[0] == '0' && isdigit((unsigned char)item[1]))
            return bad_list(state, "seems to part thousands by a comma", err);
        char *dots = strstr(item, "..");
        if (dots && dots[2] == '.')
            return bad_list(state, "has three dots", err);
        if (dots)
            *dots = '\0';
        ARCHSIM_TRY(dots ? add_range(state, item, dots + 2, err) : add_value(state, item, err));
        item = end + 1;
    }
    return ARCHSIM_OK;
}

archsim_status cli_list_values(const char *list, archsim_arena *arena, archsim_axis *axis,
                               archsim_error *err)
{
    expansion state = {.list = list, .name = axis->name, .arena = arena};
    archsim_status status = expand(&state, err);
    axis->value_count = state.values.count;
    axis->values =
        archsim_arena_copy(arena, state.values.items, state.values.count, sizeof *axis->values);
    free(state.values.items);
    if (status == ARCHSIM_OK && !axis->values)
        return archsim_no_memory(err);
    return status;
}

archsim_status cli_list_counts(const char *option, const char *list, archsim_arena *arena,
                               const int64_t **cores, size_t *count, archsim_error *err)
{
    *cores = NULL;
    *count = 0;
    if (!list)
        return ARCHSIM_OK;
    archsim_axis axis = {0};
    ARCHSIM_TRY(cli_list_values(list, arena, &axis, err));
    int64_t *counts = archsim_arena_alloc(arena, axis.value_count, sizeof *counts);
    if (!counts)
        return archsim_no_memory(err);
    for (size_t i = 0; i < axis.value_count; i++) {
        double number;
        if (!read_number(axis.values[i].text, ARCHSIM_NUMBER, &number) || number < 1 ||
            number > 0x1p53 || number != floor(number))
            return cli_bad_usage(err,
                                 "%s takes whole numbers, at least 1, not '%s'; a list "
                                 "is 24,48,96 or 24..240+24 or 24..1536*2",
                                 option, axis.values[i].text);
        counts[i] = (int64_t)number;
    }
    *cores = counts;
    *count = axis.value_count;
    return ARCHSIM_OK;
}
