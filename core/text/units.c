/* Reading numbers and their units. */
#include "core/text/units.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/array.h"
#include "core/text/words.h"

enum {
    MAX_DIGITS = 100,
    MAX_EXPONENT = 9999,
    MAX_FACTORS = 24,
    LONGEST_UNIT = 23
};

/* A unit is 10^power * times / over base units. Powers of ten stay apart, to be rounded once. */
typedef struct {
    int power;
    double times, over;
    archsim_dimension dimension;
} unit;

typedef struct {
    const char *spellings;
    int power;
    double times;
} prefix;

static const prefix prefixes[] = {
    {"f", -15, 1},      {"p", -12, 1},     {"n nano", -9, 1}, {"u \u00b5 \u03bc micro", -6, 1},
    {"m milli", -3, 1}, {"k K", 3, 1},     {"M", 6, 1},       {"G", 9, 1},
    {"T", 12, 1},       {"P", 15, 1},      {"E", 18, 1},      {"Ki ki", 0, 0x1p10},
    {"Mi", 0, 0x1p20},  {"Gi", 0, 0x1p30}, {"Ti", 0, 0x1p40}, {"Pi", 0, 0x1p50},
};

/* Which prefixes a base unit takes. */
enum {
    SMALL = 1,
    LARGE = 2
};

static const struct {
    const char *spellings;
    unsigned takes;
    unit unit;
} bases[] = {
    {"s sec secs second seconds", SMALL, {0, 1, 1, {1, 0, 0}}},
    {"min mins minute minutes", 0, {0, 60, 1, {1, 0, 0}}},
    {"h hr hour hours", 0, {0, 3600, 1, {1, 0, 0}}},
    {"d day days", 0, {0, 86400, 1, {1, 0, 0}}},
    {"B byte bytes Byte Bytes", LARGE, {0, 1, 1, {0, 1, 0}}},
    {"b bit bits Bit Bits", LARGE, {0, 1, 8, {0, 1, 0}}},
    {"Bps", LARGE, {0, 1, 1, {-1, 1, 0}}},
    {"bps", LARGE, {0, 1, 8, {-1, 1, 0}}},
    {"flop Flop FLOP op ops Op Ops cycle cycles", LARGE, {0, 1, 1, {0, 0, 0}}},
    {"flops Flops FLOPS FLOPs Hz hz", LARGE, {0, 1, 1, {-1, 0, 0}}},
    {"J", SMALL | LARGE, {0, 1, 1, {0, 0, 1}}},
    {"Wh", SMALL | LARGE, {0, 3600, 1, {0, 0, 1}}},
    {"W", SMALL | LARGE, {0, 1, 1, {-1, 0, 1}}},
};

static const unit no_unit = {0, 1, 1, {0, 0, 0}};

static bool find_base(const char *word, unsigned prefix_class, unit *found)
{
    *found = no_unit;
    if (!*word)
        return prefix_class == LARGE;
    for (size_t i = 0; i < ARCHSIM_COUNT(bases); i++) {
        if ((bases[i].takes & prefix_class) == prefix_class &&
            archsim_words_find(bases[i].spellings, word) >= 0) {
            *found = bases[i].unit;
            return true;
        }
    }
    return false;
}

static bool find_prefixed(const char *word, size_t prefix_length, unit *found)
{
    char start[LONGEST_UNIT + 1] = {0};
    memcpy(start, word, prefix_length);
    /* Nobody counts milliflops, so here the case of the prefix carries no meaning. */
    if (strncasecmp(word + prefix_length, "flop", 4) == 0)
        start[0] = (char)toupper((unsigned char)start[0]);
    for (size_t i = 0; i < ARCHSIM_COUNT(prefixes); i++) {
        if (archsim_words_find(prefixes[i].spellings, start) >= 0 &&
            find_base(word + prefix_length, prefixes[i].power < 0 ? SMALL : LARGE, found)) {
            found->power = prefixes[i].power;
            found->times *= prefixes[i].times;
            return true;
        }
    }
    return false;
}

static bool find_unit(const char *start, size_t length, unit *found)
{
    char word[LONGEST_UNIT + 1] = {0};
    if (length == 0 || length > LONGEST_UNIT)
        return false;
    memcpy(word, start, length);
    bool known = find_base(word, 0, found);
    for (size_t split = 1; !known && split <= length; split++)
        known = find_prefixed(word, split, found);
    return known;
}

size_t archsim_blank_length(const char *at)
{
    if (isspace((unsigned char)*at))
        return 1;
    if (strncmp(at, "\u00a0", 2) == 0)
        return 2;
    return strncmp(at, "\u202f", 3) == 0 || strncmp(at, "\u2009", 3) == 0 ? 3 : 0;
}

static const char *after_blanks(const char *at)
{
    while (archsim_blank_length(at))
        at += archsim_blank_length(at);
    return at;
}

void archsim_scan_blanks(archsim_scanner *scanner)
{
    scanner->at = after_blanks(scanner->at);
}

static size_t word_length(const char *at)
{
    size_t length = strncmp(at, "\u00b5", 2) == 0 || strncmp(at, "\u03bc", 2) == 0 ? 2 : 0;
    while (isalpha((unsigned char)at[length]) ||
           (length > 0 && (isdigit((unsigned char)at[length]) || at[length] == '_')))
        length++;
    return length;
}

static bool is_name(const archsim_scanner *scanner, const char *word, size_t length)
{
    return scanner->is_name && scanner->is_name(scanner->context, word, length);
}

static archsim_status unknown_unit(const archsim_scanner *scanner, const char *start, size_t length,
                                   archsim_error *err)
{
    char word[LONGEST_UNIT + 1];
    snprintf(word, sizeof word, "%.*s", (int)length, start);
    archsim_error_set(err, scanner->location, "in '%.200s', '%s' ", scanner->text, word);
    bool prefixed = strchr("kmgtp", tolower((unsigned char)word[0])) != NULL;
    const char *rest = word + 1 + (tolower((unsigned char)word[1]) == 'i');
    int upper = toupper((unsigned char)word[0]);
    if (is_name(scanner, start, length))
        archsim_error_append(err, "follows a number; to multiply, write * between them");
    else if (prefixed && (strcasecmp(rest, "b") == 0 || strcasecmp(rest, "bps") == 0))
        archsim_error_append(err,
                             "is ambiguous, because case matters: write %cB or %ciB for bytes, "
                             "%cb for bits",
                             upper, upper, upper);
    else if (strcmp(word, "m") == 0)
        archsim_error_append(err, "is ambiguous: write ms, min, or M for a million");
    else {
        archsim_error_append(err, "is not a unit");
        archsim_words_suggest(
            "s ms us ns min h B kB MB GB KiB MiB GiB Gb flop Gflop GHz W kW J kWh", word, err);
    }
    return ARCHSIM_ERR_INPUT;
}

static unit times_unit(unit a, unit b, int sign)
{
    return (unit){a.power + sign * b.power,
                  a.times * (sign > 0 ? b.times : b.over),
                  a.over * (sign > 0 ? b.over : b.times),
                  {(int8_t)(a.dimension.seconds + sign * b.dimension.seconds),
                   (int8_t)(a.dimension.bytes + sign * b.dimension.bytes),
                   (int8_t)(a.dimension.joules + sign * b.dimension.joules)}};
}

/* Take each "/s", "/B" or "*s" that follows. Anything else is the caller's own arithmetic. */
static void scan_factors(archsim_scanner *scanner, bool has_unit, unit *whole)
{
    for (int count = 0; count < MAX_FACTORS; count++) {
        const char *sign = after_blanks(scanner->at);
        if (*sign != '/' && *sign != '*')
            return;
        const char *word = after_blanks(sign + 1);
        size_t length = word_length(word);
        bool attached = has_unit && word == scanner->at + 1 && length == 1;
        bool per_second = attached && *sign == '/' && *word == 's';
        unit factor;
        if ((*sign == '*' && !attached) || !find_unit(word, length, &factor) ||
            (!per_second && is_name(scanner, word, length)) || word[length] == '(' ||
            word[length] == '.')
            return;
        /* These are more likely mistyped names than a prefix, a day or a bit. */
        if (archsim_dimension_equal(factor.dimension, ARCHSIM_NUMBER)
                ? length < 3
                : length == 1 && !strchr(has_unit ? "sBJWh" : "sBJ", *word))
            return;
        /* "Gflops/s" is a common way to write Gflop/s. */
        bool said_twice = per_second && whole->dimension.seconds == -1 &&
                          scanner->at - scanner->text >= 2 &&
                          strncasecmp(scanner->at - 2, "ps", 2) == 0;
        if (!said_twice)
            *whole = times_unit(*whole, factor, *sign == '*' ? 1 : -1);
        scanner->at = word + length;
    }
}

static bool is_operator_word(const char *start, size_t length)
{
    char word[4] = {0};
    return length < sizeof word &&
           archsim_words_find("and or lt le gt ge eq ne", memcpy(word, start, length)) >= 0;
}

static bool is_per_second(const char *at)
{
    return strncmp(at, "/s", 2) == 0 && word_length(at + 1) == 1;
}

static archsim_status scan_unit(archsim_scanner *scanner, unit *found, archsim_error *err)
{
    const char *word = after_blanks(scanner->at);
    size_t length = word_length(word);
    bool has_unit = length > 0 && !is_operator_word(word, length);
    *found = no_unit;
    if (has_unit) {
        /* No check of dimensions would tell 2k from 2 * k, so a name k rules the prefix out. */
        if (!find_unit(word, length, found) ||
            (archsim_dimension_equal(found->dimension, ARCHSIM_NUMBER) &&
             !is_per_second(word + length) && is_name(scanner, word, length)))
            return unknown_unit(scanner, word, length, err);
        scanner->at = word + length;
    }
    scan_factors(scanner, has_unit, found);
    return ARCHSIM_OK;
}

/* digits * 10^power. */
typedef struct {
    char digits[MAX_DIGITS + 16];
    int length, power;
    bool has_point, has_exponent;
} decimal;

static bool scan_decimal(archsim_scanner *scanner, decimal *number)
{
    const char *at = scanner->at;
    for (; isdigit((unsigned char)*at) || (*at == '.' && !number->has_point); at++) {
        if (*at == '.') {
            number->has_point = true;
            continue;
        }
        if (number->length == MAX_DIGITS)
            return false;
        number->digits[number->length++] = *at;
        number->power -= number->has_point;
    }
    if (number->length == 0)
        return false;
    if ((*at == 'e' || *at == 'E') &&
        isdigit((unsigned char)at[at[1] == '-' || at[1] == '+' ? 2 : 1])) {
        char *end;
        long exponent = strtol(at + 1, &end, 10);
        number->power += (int)fmax(-MAX_EXPONENT, fmin(MAX_EXPONENT, (double)exponent));
        number->has_exponent = true;
        at = end;
    }
    scanner->at = at;
    return true;
}

static bool exact_integer(const decimal *number, const unit *scale, int64_t *integer)
{
    int power = number->power + scale->power;
    if (number->has_point || power < 0 || power > 18 || scale->dimension.seconds != 0 ||
        scale->times > 0x1p62 || scale->over > 0x1p62)
        return false;
    errno = 0;
    *integer = strtoll(number->digits, NULL, 10);
    bool overflow = errno == ERANGE;
    for (int i = 0; i < power; i++)
        overflow |= __builtin_mul_overflow(*integer, 10, integer);
    overflow |= __builtin_mul_overflow(*integer, (int64_t)scale->times, integer);
    if (overflow || *integer % (int64_t)scale->over != 0)
        return false;
    *integer /= (int64_t)scale->over;
    return true;
}

archsim_status archsim_scan_quantity(archsim_scanner *scanner, archsim_value *value,
                                     archsim_dimension *dimension, archsim_error *err)
{
    decimal number = {0};
    if (!scan_decimal(scanner, &number))
        return archsim_scan_unexpected(scanner, err);
    const char *digits_end = scanner->at;
    unit scale;
    ARCHSIM_TRY(scan_unit(scanner, &scale, err));
    *dimension = scale.dimension;

    int64_t integer;
    if (exact_integer(&number, &scale, &integer)) {
        *value = archsim_integer(integer);
        return ARCHSIM_OK;
    }
    if (!number.has_point && !number.has_exponent && scanner->at == digits_end)
        return archsim_bad_input(
            err, scanner->location,
            "in '%.200s', %s overflows a 64-bit integer; add .0 to make it real", scanner->text,
            number.digits);
    /* The brackets save the change of locale, which %d does not need: traces come through here. */
    (snprintf)(number.digits + number.length, sizeof number.digits - (size_t)number.length, "e%d",
               number.power + scale.power);
    *value = archsim_real(strtod(number.digits, NULL) * scale.times / scale.over);
    if (!isfinite(value->real))
        return archsim_bad_input(err, scanner->location, "in '%.200s', a number is too large",
                                 scanner->text);
    return ARCHSIM_OK;
}

archsim_status archsim_scan_unexpected(const archsim_scanner *scanner, archsim_error *err)
{
    const char *at = scanner->at;
    if (!*after_blanks(scanner->text))
        return archsim_bad_input(err, scanner->location, "a value is empty");
    if (!*at)
        return archsim_bad_input(err, scanner->location, "'%.200s' ends too early", scanner->text);
    archsim_error_set(err, scanner->location, "in '%.200s', cannot read '%.40s'", scanner->text,
                      at);
    bool after_start = at > scanner->text;
    if (after_start && *at == ',' && isdigit((unsigned char)at[1]))
        archsim_error_append(err, ": a comma in a number is ambiguous; write a decimal point, and "
                                  "do not separate thousands");
    else if (after_start && *at == ':' && isdigit((unsigned char)at[1]))
        archsim_error_append(err, "; write a time with units, as in 48h or 90min");
    else if (after_start && archsim_is_unit(at))
        archsim_error_append(err, "; only a number takes a unit, so write * 1%s", at);
    else if (after_start && isdigit((unsigned char)at[strchr("._'", *at) ? 1 : 0]))
        archsim_error_append(err, "; write one number, and do not separate thousands");
    else if (*at == '=')
        archsim_error_append(err, "; to compare, write == or eq");
    return ARCHSIM_ERR_INPUT;
}

archsim_status archsim_quantity_parse(const char *text, archsim_dimension dimension,
                                      archsim_location location, archsim_value *value,
                                      archsim_error *err)
{
    archsim_scanner scanner = {.text = text, .at = after_blanks(text), .location = location};
    bool negative = *scanner.at == '-';
    scanner.at += negative || *scanner.at == '+';
    archsim_dimension found = dimension;
    ARCHSIM_TRY(archsim_scan_quantity(&scanner, value, &found, err));
    archsim_scan_blanks(&scanner);
    if (*scanner.at)
        return archsim_scan_unexpected(&scanner, err);
    if (negative)
        *value = value->is_integer ? archsim_integer(-value->integer) : archsim_real(-value->real);
    if (archsim_value_real(*value) == 0 && archsim_dimension_equal(found, ARCHSIM_NUMBER))
        return ARCHSIM_OK; /* zero is the same in every unit */
    return archsim_dimension_check(text, found, dimension, location, err);
}

bool archsim_is_unit(const char *text)
{
    archsim_scanner scanner = {.text = text, .at = text};
    unit found;
    return scan_unit(&scanner, &found, NULL) == ARCHSIM_OK && !*scanner.at &&
           !archsim_dimension_equal(found.dimension, ARCHSIM_NUMBER);
}

archsim_value archsim_value_snapped(archsim_value value)
{
    if (value.is_integer)
        return value;
    /* A quotient of whole numbers below 10^15 is whole, or further off than this. */
    double nearest = round(value.real);
    return fabs(value.real - nearest) < 1e-15 * fabs(nearest) ? archsim_real(nearest) : value;
}
