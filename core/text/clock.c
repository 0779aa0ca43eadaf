#include "core/text/clock.h"

#include <math.h>

#include "core/text/lines.h"
#include "core/text/words.h"

archsim_clock_fields archsim_clock_split(const char *text)
{
    archsim_clock_fields clock = {-1, -1, -1, text};
    int64_t field;
    for (const char *mark; clock.minutes < 0 && (mark = archsim_scan_digits(clock.rest, &field)) &&
                           *mark && archsim_is_digit(mark[1]);
         clock.rest = mark + 1) {
        if (*mark == '-' && clock.rest == text)
            clock.days = (double)field;
        else if (*mark == ':' && clock.hours < 0)
            clock.hours = (double)field;
        else if (*mark == (clock.hours < 0 ? 'm' : ':'))
            clock.minutes = (double)field;
        else
            break;
    }
    return clock;
}

/* What follows the days, in the unit of its last field. A fraction is dropped. */
static bool sum_fields(const archsim_clock_fields *clock, double *sum)
{
    int64_t last = 0, fraction;
    const char *end = archsim_scan_digits(clock->rest, &last);
    if (end && *end == '.')
        end = archsim_scan_digits(end + 1, &fraction);
    double before = clock->minutes < 0 ? clock->hours : 60 * clock->hours + clock->minutes;
    *sum = (clock->hours < 0 ? 0 : 60 * before) + (double)last;
    return end && !*end && (clock->hours >= 0 || clock->minutes < 0);
}

bool archsim_pbs_duration(const char *text, double *seconds)
{
    archsim_clock_fields clock = archsim_clock_split(text);
    return sum_fields(&clock, seconds) && clock.days < 0;
}

bool archsim_slurm_duration(const char *text, double *seconds)
{
    archsim_clock_fields clock = archsim_clock_split(text);
    double sum;
    if (!sum_fields(&clock, &sum) || (clock.rest == text && strchr(text, '.')))
        return false;
    if (clock.days < 0)
        *seconds = clock.hours < 0 ? 60 * sum : sum;
    else
        *seconds = 86400 * clock.days + sum * (clock.hours < 0 ? 3600 : clock.minutes < 0 ? 60 : 1);
    return true;
}

/* Past a word such as "min"; NULL if there is none. */
static const char *scan_time_unit(const char *at, double *unit_s)
{
    static const struct {
        const char *words;
        double seconds;
    } units[] = {{"d day days", 86400},
                 {"h hr hrs hour hours", 3600},
                 {"m min mins minute minutes", 60},
                 {"s sec secs second seconds", 1},
                 {"ms", 1e-3}};
    char word[10] = {0};
    for (size_t i = 0; i + 1 < sizeof word && archsim_is_letter(*at); i++)
        word[i] = *at++;
    for (size_t i = 0; i < ARCHSIM_COUNT(units); i++) {
        *unit_s = units[i].seconds;
        if (archsim_words_find(units[i].words, word) >= 0)
            return at;
    }
    return NULL;
}

/* Past a number, which may have a fraction; NULL if there is none. */
static const char *scan_decimal(const char *at, double *number)
{
    int64_t whole, fraction = 0;
    const char *mark = archsim_scan_digits(at, &whole), *end = mark;
    if (mark && (*mark == '.' || *mark == ','))
        end = archsim_scan_digits(mark + 1, &fraction);
    if (end)
        *number = (double)whole + (double)fraction / pow(10, (double)(end - mark - 1));
    return end;
}

bool archsim_bare_decimal(const char *text, double *number)
{
    const char *end = scan_decimal(text, number);
    return end && !*end;
}

double archsim_time_unit_s(const char *word)
{
    double unit_s;
    const char *end = word ? scan_time_unit(word, &unit_s) : NULL;
    return end && !*end ? unit_s : 0;
}

int archsim_spelt_duration(const char *text, double *seconds)
{
    int parts = 0;
    *seconds = 0;
    for (double larger_s = INFINITY; *text; parts++) {
        double number, unit_s = 1;
        archsim_clock_fields clock = archsim_clock_split(text);
        bool after_days = larger_s == 86400 && clock.days < 0 && clock.hours >= 0;
        text = scan_decimal(after_days ? clock.rest : text, &number);
        if (!text || (after_days && clock.minutes < 0))
            return 0;
        if (after_days)
            number += 60 * (60 * clock.hours + clock.minutes);
        else
            text = scan_time_unit(archsim_skip_blanks(text), &unit_s);
        if (!text || number * unit_s >= larger_s || unit_s >= larger_s)
            return 0;
        *seconds += number * unit_s;
        larger_s = unit_s;
        text += strspn(text, ", ");
    }
    return parts;
}
