/* Naming dimensions and types, and writing quantities. */
#include "core/text/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"
#include "core/text/words.h"

typedef struct {
    archsim_dimension dimension;
    const char *name, *symbol, *example;
    int least_power, most_power; /* of 1000, in prefixes */
} named_dimension;

static const named_dimension named[] = {
    {{0, 0, 0}, "a plain number", "", "", 0, 0},
    {{1, 0, 0}, "a time", "s", "s, ms or us", -4, 0},
    {{0, 1, 0}, "a size", "B", "B, MB or GiB", 0, 6},
    {{-1, 0, 0}, "a rate", "/s", "/s, G/s or Gflop/s", 0, 6},
    {{-1, 1, 0}, "a bandwidth", "B/s", "GB/s or Gb/s", 0, 6},
    {{0, 0, 1}, "an energy", "J", "J or kWh", -4, 6},
    {{-1, 0, 1}, "a power", "W", "W or kW", -4, 6},
    {{1, -1, 0}, "a time for each byte", "s/B", "ns/B", -4, 0},
};

bool archsim_dimension_equal(archsim_dimension a, archsim_dimension b)
{
    return a.seconds == b.seconds && a.bytes == b.bytes && a.joules == b.joules;
}

static const named_dimension *find_named(archsim_dimension dimension)
{
    for (size_t i = 0; i < ARCHSIM_COUNT(named); i++) {
        if (archsim_dimension_equal(named[i].dimension, dimension))
            return &named[i];
    }
    return NULL;
}

static void append(archsim_quantity_text *out, const char *text)
{
    strncat(out->text, text, sizeof out->text - strlen(out->text) - 1);
}

static void append_symbol(archsim_quantity_text *out, archsim_dimension dimension)
{
    if (find_named(dimension)) {
        append(out, find_named(dimension)->symbol);
        return;
    }
    const char *symbols[] = {"J", "B", "s"};
    const int8_t powers[] = {dimension.joules, dimension.bytes, dimension.seconds};
    const char *separator = "";
    for (size_t i = 0; i < ARCHSIM_COUNT(powers); i++) {
        for (int k = 0; k < powers[i]; k++, separator = "*") {
            append(out, separator);
            append(out, symbols[i]);
        }
    }
    for (size_t i = 0; i < ARCHSIM_COUNT(powers); i++) {
        for (int k = 0; k > powers[i]; k--) {
            append(out, "/");
            append(out, symbols[i]);
        }
    }
}

archsim_quantity_text archsim_dimension_name(archsim_dimension dimension)
{
    archsim_quantity_text out = {{0}};
    const named_dimension *known = find_named(dimension);
    append(&out, known ? known->name : "a quantity in ");
    if (!known)
        append_symbol(&out, dimension);
    return out;
}

archsim_status archsim_dimension_check(const char *text, archsim_dimension found,
                                       archsim_dimension wanted, archsim_location location,
                                       archsim_error *err)
{
    if (archsim_dimension_equal(found, wanted))
        return ARCHSIM_OK;
    archsim_error_set(err, location, "'%.200s' is %s, but %s is needed", text,
                      archsim_dimension_name(found).text, archsim_dimension_name(wanted).text);
    const named_dimension *known = find_named(wanted);
    if (known && *known->example)
        archsim_error_append(err, "; give it a unit such as %s", known->example);
    return ARCHSIM_ERR_INPUT;
}

/* Three digits. Times keep their zeros, so that they line up; other round values drop them. */
static archsim_quantity_text three_digits(double value, bool keep_zeros)
{
    archsim_quantity_text out;
    double size = fabs(value);
    if (size == 0 || size >= 1e9 || size < 0.9995 || !isfinite(value))
        snprintf(out.text, sizeof out.text, "%.3g", value);
    else if (size >= 99.95 || (!keep_zeros && value == round(value)))
        snprintf(out.text, sizeof out.text, "%.0f", value);
    else
        snprintf(out.text, sizeof out.text, "%.*f", size >= 9.995 ? 1 : 2, value);
    return out;
}

archsim_quantity_text archsim_quantity_format(double value, archsim_dimension dimension)
{
    static const char *const prefixes[] = {"p", "n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
    const named_dimension *known = find_named(dimension);
    archsim_quantity_text out;
    if (known && !*known->symbol) {
        bool whole = value == round(value) && fabs(value) < 1e12;
        snprintf(out.text, sizeof out.text,
                 whole || (fabs(value) >= 1e3 && fabs(value) < 1e9) ? "%.0f" : "%.4g", value);
        return out;
    }
    int power = 0;
    if (known && value != 0 && isfinite(value))
        power = (int)fmax(known->least_power,
                          fmin(known->most_power, floor(log10(fabs(value) / 0.9995) / 3)));
    double scaled = power < 0 ? value * pow(1000, -power) : value / pow(1000, power);
    out = three_digits(scaled, archsim_dimension_equal(dimension, ARCHSIM_TIME));
    append(&out, " ");
    append(&out, prefixes[power + 4]);
    append_symbol(&out, dimension);
    return out;
}

archsim_quantity_text archsim_number_text(double value)
{
    archsim_quantity_text out;
    if (value == 0 || fabs(value) >= 99.95)
        return archsim_count_text(value);
    snprintf(out.text, sizeof out.text, "%#.3g", value);
    return out;
}

archsim_quantity_text archsim_duration_text(double seconds)
{
    static const struct {
        double from_s, unit_s;
        const char *name;
    } units[] = {{100 * 3600, 86400, " days"}, {100 * 60, 3600, " h"}, {999.5, 60, " min"}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (fabs(seconds) >= units[i].from_s) {
            archsim_quantity_text out = three_digits(seconds / units[i].unit_s, true);
            append(&out, units[i].name);
            return out;
        }
    }
    return archsim_quantity_format(seconds, ARCHSIM_TIME);
}

archsim_quantity_text archsim_count_text(double count)
{
    archsim_quantity_text out = {{0}};
    if (!(fabs(count) < 1e15)) {
        snprintf(out.text, sizeof out.text, "%.3g", count);
        return out;
    }
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%.0f", count);
    for (int from = 0, to = 0; from < length; from++) {
        out.text[to++] = digits[from];
        if (digits[from] != '-' && from + 1 < length && (length - from - 1) % 3 == 0)
            out.text[to++] = ',';
    }
    return out;
}

archsim_quantity_text archsim_quantity_exact(double value, archsim_dimension dimension)
{
    archsim_quantity_text out;
    /* From 2^53 up, an integer's digits may name another integer than the double holds. */
    bool large = fabs(value) >= 0x1p53;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(out.text, sizeof out.text, large ? "%.*e" : "%.*g", digits - large, value);
        if (strtod(out.text, NULL) == value)
            break;
    }
    append_symbol(&out, dimension);
    return out;
}

static const struct {
    const char *name, *other_names;
    int bytes;
    archsim_type wider;
} types[ARCHSIM_TYPE_COUNT] = {
    [ARCHSIM_UNTYPED] = {"any", "", 1, 0},
    [ARCHSIM_BYTE] = {"byte", "int8", 1, 0},
    [ARCHSIM_CHAR] = {"char", "", 1, 0},
    [ARCHSIM_SHORT] = {"short", "int16", 2, 0},
    [ARCHSIM_INT] = {"int", "int32", 4, 0},
    [ARCHSIM_LONG] = {"long", "int64", 8, 0},
    [ARCHSIM_HALF] = {"half", "float16 fp16", 2, ARCHSIM_FLOAT},
    [ARCHSIM_FLOAT] = {"float", "single float32 fp32", 4, 0},
    [ARCHSIM_DOUBLE] = {"double", "float64", 8, 0},
    [ARCHSIM_COMPLEX_FLOAT] = {"complex-float", "complex_float complex64", 8, 0},
    [ARCHSIM_COMPLEX_DOUBLE] = {"complex-double", "complex_double complex128", 16, 0},
    [ARCHSIM_BF16] = {"bf16", "bfloat16", 2, ARCHSIM_HALF},
    [ARCHSIM_TF32] = {"tf32", "", 4, ARCHSIM_FLOAT},
    [ARCHSIM_FP8] = {"fp8", "float8", 1, ARCHSIM_BF16},
};

int archsim_type_bytes(archsim_type type)
{
    return types[type].bytes;
}

const char *archsim_type_name(archsim_type type)
{
    return types[type].name;
}

archsim_type archsim_type_widened(archsim_type type)
{
    return types[type].wider ? types[type].wider : type;
}

archsim_status archsim_type_parse(const char *name, archsim_location location, archsim_type *type,
                                  archsim_error *err)
{
    for (int i = 0; i < ARCHSIM_TYPE_COUNT; i++) {
        if (strcmp(types[i].name, name) == 0 ||
            archsim_words_find(types[i].other_names, name) >= 0) {
            *type = (archsim_type)i;
            return ARCHSIM_OK;
        }
    }
    archsim_suggestion suggestion = {.wanted = name};
    for (int i = 0; i < ARCHSIM_TYPE_COUNT; i++)
        archsim_suggestion_offer(&suggestion, types[i].name);
    archsim_error_set(err, location, "'%s' is not a type", name);
    archsim_error_suggest(err, &suggestion);
    for (int i = ARCHSIM_BYTE; i < ARCHSIM_TYPE_COUNT && !suggestion.nearest; i++)
        archsim_error_append(err, "%s%s", i == ARCHSIM_BYTE ? "; the types are " : ", ",
                             types[i].name);
    return ARCHSIM_ERR_INPUT;
}

archsim_quantity_text archsim_charge_text(double amount)
{
    return amount > 0 && amount < 1e-4 ? (archsim_quantity_text){"<0.0001"}
                                       : archsim_number_text(amount);
}
