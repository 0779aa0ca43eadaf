#include "core/text/table_cell.h"
#include "core/text/clock.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

enum {
    LONGEST_NUMBER = 128,
    EXACT_DIGITS = 15 /* a double holds them, and the power of ten that divides them */
};

/* The digits and marks at the start of a cell, after its sign. */
typedef struct {
    const char *start, *end;
    const char *decimal; /* the mark before the fraction, or NULL */
    char grouper;        /* the mark between thousands, or 0 */
    bool doubtful;       /* that mark could also part thousands */
    bool malformed;
} numeral;

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

static bool is_group(const char *mark)
{
    return count_digits(mark + 1) == 3;
}

static numeral scan_numeral(const char *text)
{
    numeral found = {.start = text + (*text == '-' || *text == '+')};
    size_t leading = count_digits(found.start);
    bool may_group = leading >= 1 && leading <= 3 && *found.start != '0';
    char grouper = '\0';
    const char *at = found.start + leading;
    while (*at && strchr(".,' ", *at) && isdigit((unsigned char)at[1])) {
        bool groups = may_group && is_group(at) && (!grouper || *at == grouper);
        if (found.decimal || (!groups && *at != '.' && *at != ','))
            found.malformed = true;
        else if (groups)
            grouper = *at;
        else
            found.decimal = at;
        at += 1 + count_digits(at + 1);
    }
    found.end = at;
    found.grouper = grouper;
    found.malformed |= at == found.start || (found.decimal && *found.decimal == grouper);
    if ((grouper == '.' || grouper == ',') && at == found.start + leading + 4) {
        found.decimal = found.start + leading;
        found.grouper = '\0';
        found.doubtful = !(tolower((unsigned char)*at) == 'e' && strspn(at + 1, "+-" DIGITS) > 0);
    }
    return found;
}

void archsim_notation_learn(archsim_notation *notation, const char *cell)
{
    numeral found = scan_numeral(cell);
    if (found.malformed)
        return;
    notation->point.thousands |= found.grouper == '.';
    notation->comma.thousands |= found.grouper == ',';
    if (found.decimal) {
        archsim_mark_use *use = *found.decimal == '.' ? &notation->point : &notation->comma;
        use->either |= found.doubtful;
        use->decimal |= !found.doubtful;
    }
}

typedef enum {
    DECIMALS,
    THOUSANDS,
    UNKNOWN
} meaning;

/* What the mark in 1,234 or 1.234 parts. */
static meaning meaning_of(const char *mark, archsim_notation notation, bool whole)
{
    bool is_point = *mark == '.';
    bool semicolons = notation.separator == ';';
    /* Between semicolons, a comma is the decimal mark unless points are shown to be. */
    notation.comma.decimal |= semicolons && notation.comma.either && !notation.point.decimal;
    archsim_mark_use own = is_point ? notation.point : notation.comma;
    archsim_mark_use other = is_point ? notation.comma : notation.point;
    if (!own.decimal && own.thousands && other.decimal)
        return THOUSANDS;
    if (is_point && notation.separator == ',')
        return DECIMALS;
    if (own.thousands && semicolons && is_point && !whole)
        return UNKNOWN;
    if (own.decimal)
        return other.decimal ? UNKNOWN : DECIMALS;
    if (other.decimal)
        return whole || notation.separator == ',' ? THOUSANDS : UNKNOWN;
    if (is_point && !semicolons)
        return DECIMALS;
    if (whole)
        return strncmp(mark + 1, "000", 3) != 0 ? THOUSANDS : UNKNOWN;
    return is_point ? DECIMALS : UNKNOWN;
}

static archsim_status reject(const archsim_table_value *cell, const char *reason,
                             archsim_error *err)
{
    return archsim_bad_input(err, cell->location, "'%.60s' in column '%s' %s", cell->text,
                             cell->column, reason);
}

static archsim_status settle_mark(const archsim_table_value *cell, archsim_notation notation,
                                  numeral *number, archsim_error *err)
{
    meaning found =
        number->doubtful ? meaning_of(number->decimal, notation, cell->whole) : DECIMALS;
    if (found == THOUSANDS)
        number->decimal = NULL;
    if (found == UNKNOWN)
        return reject(cell,
                      "is ambiguous: its mark may part thousands or decimals; "
                      "leave out thousands marks, or add a fourth decimal",
                      err);
    return ARCHSIM_OK;
}

archsim_status archsim_table_value_check_marks(const archsim_table_value *cell,
                                               archsim_notation notation, archsim_error *err)
{
    numeral number = scan_numeral(cell->text);
    return number.malformed ? ARCHSIM_OK : settle_mark(cell, notation, &number, err);
}

/* Plain numbers and watts, of which exports hold millions, need no parser of units. */
static bool read_unscaled(const archsim_table_value *cell, const char *text, const numeral *number,
                          const char *unit, archsim_value *value)
{
    if (*number->end)
        unit = number->end + (*number->end == ' ');
    bool is_watts = unit && unit[0] == 'W' && !unit[1];
    if ((unit && !is_watts) || number->start != text || number->end - text > EXACT_DIGITS ||
        !archsim_dimension_equal(cell->dimension, is_watts ? ARCHSIM_POWER : ARCHSIM_NUMBER))
        return false;
    int64_t digits = 0;
    double divisor = 1;
    for (const char *at = text; at < number->end; at++) {
        if (*at < '0')
            continue; /* a mark */
        digits = 10 * digits + (*at - '0');
        divisor *= number->decimal && at > number->decimal ? 10 : 1;
    }
    *value = number->decimal ? archsim_real((double)digits / divisor) : archsim_integer(digits);
    return true;
}

static archsim_status parse_number(const archsim_table_value *cell, const char *text,
                                   const char *unit, archsim_notation notation,
                                   archsim_value *value, archsim_error *err)
{
    numeral number = scan_numeral(text);
    if (number.malformed || strlen(text) > LONGEST_NUMBER)
        return reject(cell, "is not a number", err);
    ARCHSIM_TRY(settle_mark(cell, notation, &number, err));
    if (read_unscaled(cell, text, &number, unit, value))
        return ARCHSIM_OK;

    char plain[2 * LONGEST_NUMBER];
    size_t length = 0;
    for (const char *at = text; at < number.end; at++) {
        if (at == number.decimal)
            plain[length++] = '.';
        else if (*at == '-' || isdigit((unsigned char)*at))
            plain[length++] = *at;
    }
    const char *rest = number.end + (*number.end == '.'); /* as in "5." */
    bool is_bare = !*rest || isdigit((unsigned char)rest[strlen(rest) - 1]);
    bool add_unit = is_bare && unit;
    snprintf(plain + length, sizeof plain - length, "%s%s%s", rest, add_unit ? " " : "",
             add_unit ? unit : "");
    archsim_status status =
        archsim_quantity_parse(plain, cell->dimension, cell->location, value, err);
    if (status != ARCHSIM_OK)
        archsim_error_append(err, " (in column '%s')", cell->column);
    return status;
}

/* Slurm's 1-02:03:04 and 1:02:03, GNU time's 2:03.45, and the shell's 2m3.456s. */
static archsim_status parse_clock(const archsim_table_value *cell, archsim_value *value,
                                  archsim_error *err)
{
    archsim_clock_fields clock = archsim_clock_split(cell->text);
    const char *rest = clock.rest;
    double days = clock.days, hours = clock.hours, minutes = clock.minutes;
    if (minutes < 0) {
        /* Of two fields, a fraction or a header such as (mm:ss) tells what they are. */
        const char *last_field = cell->unit ? strrchr(cell->unit, ':') : NULL;
        int last = last_field ? tolower((unsigned char)last_field[1]) : 0;
        if (days >= 0 || (last != 's' && last != 'm' && !strpbrk(rest, ".,")))
            return reject(cell, "may be hours:minutes or minutes:seconds; write H:MM:SS", err);
        if (last == 'm' && !rest[count_digits(rest)]) {
            minutes = (double)strtoull(rest, NULL, 10);
            rest = "0";
        } else {
            minutes = hours;
            hours = -1;
        }
    }
    archsim_notation any_mark = {.separator = ',', .comma.decimal = true};
    ARCHSIM_TRY(parse_number(cell, rest, "s", any_mark, value, err));
    double seconds = archsim_value_real(*value);
    if (minutes < 0 || seconds >= 60 || (hours >= 0 && minutes >= 60))
        return reject(cell, "is not a time; write H:MM:SS", err);
    *value = archsim_real(((fmax(days, 0) * 24 + fmax(hours, 0)) * 60 + minutes) * 60 + seconds);
    return ARCHSIM_OK;
}

static bool is_clock(const char *text)
{
    return strchr(text, ':') ||
           (text[count_digits(text)] == 'm' && archsim_clock_split(text).minutes >= 0);
}

/* A lone 17m is minutes only in a column that is known to hold times. */
static bool parse_spelt(const archsim_table_value *cell, archsim_value *value)
{
    double seconds;
    int parts = archsim_spelt_duration(cell->text, &seconds);
    *value = archsim_real(seconds);
    return parts > 1 || (parts == 1 && cell->unit && !strchr(cell->text, ',') &&
                         cell->text[strlen(cell->text) - 1] == 'm');
}

static bool parse_flag(const char *text, archsim_value *value)
{
    if (count_digits(text) > 0)
        return false;
    bool is_true = strcasecmp(text, "true") == 0 || strcasecmp(text, "yes") == 0;
    *value = archsim_integer(is_true);
    return is_true || strcasecmp(text, "false") == 0 || strcasecmp(text, "no") == 0;
}

static archsim_status make_whole(const archsim_table_value *cell, archsim_value *value,
                                 archsim_error *err)
{
    int64_t whole;
    if (!archsim_value_whole(*value, &whole))
        return reject(cell, "is not a whole number", err);
    *value = archsim_integer(whole);
    return ARCHSIM_OK;
}

archsim_status archsim_table_value_parse(const archsim_table_value *cell, archsim_notation notation,
                                         archsim_value *value, archsim_error *err)
{
    if (!*cell->text)
        return archsim_bad_input(err, cell->location,
                                 "column '%s' is empty; fill it in, or remove the row",
                                 cell->column);
    bool is_time = archsim_dimension_equal(cell->dimension, ARCHSIM_TIME);
    if (is_time && parse_spelt(cell, value))
        return ARCHSIM_OK;
    if (is_time && is_clock(cell->text))
        return parse_clock(cell, value, err);
    if (archsim_dimension_equal(cell->dimension, ARCHSIM_NUMBER) && parse_flag(cell->text, value))
        return ARCHSIM_OK;
    ARCHSIM_TRY(parse_number(cell, cell->text, cell->unit, notation, value, err));
    return cell->whole ? make_whole(cell, value, err) : ARCHSIM_OK;
}
