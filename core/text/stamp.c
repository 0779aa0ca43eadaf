#include "core/text/stamp.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "core/base/array.h"

#define DIGITS "0123456789"
#define LATEST_S 100000000000 /* in the year 5138; larger counts are of smaller units */
#define DAY_OF_1970 25569     /* in a spreadsheet's count */
#define DAY_OF_2000 36526
#define DAY_OF_2051 55154

static bool take_word(const char **at, const char *word)
{
    bool found = tolower((unsigned char)**at) == *word && strncasecmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static bool take_form(const char **at, const char *form, struct tm *parts)
{
    const char *end = strptime(*at, form, parts);
    *at = end ? end : *at;
    return end != NULL;
}

static bool take_date(const char **at, int64_t *seconds)
{
    static const char *const forms[] = {"%Y-%m-%d", "%d.%m.%Y", "%Y/%m/%d",
                                        "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y"};
    for (size_t i = 0; i < ARCHSIM_COUNT(forms); i++) {
        struct tm parts = {0};
        const char *end = strptime(*at, forms[i], &parts);
        if (!end || parts.tm_year < 1000 - 1900)
            continue;
        int day = parts.tm_mday;
        *at = end;
        *seconds = timegm(&parts);
        return parts.tm_mday == day; /* timegm takes 30 February for a day in March */
    }
    return false;
}

static void skip_fraction(const char **at)
{
    if ((**at == '.' || **at == ',') && isdigit((unsigned char)(*at)[1]))
        *at += 1 + strspn(*at + 1, DIGITS);
}

static bool take_clock(const char **at, int64_t *seconds)
{
    struct tm parts = {0};
    if (!take_form(at, "%H:%M:%S", &parts) && !take_form(at, "%H:%M", &parts))
        return false;
    skip_fraction(at);
    take_word(at, " ");
    int hour = parts.tm_hour;
    if (hour >= 1 && hour <= 12)
        hour = take_word(at, "am") ? hour % 12 : take_word(at, "pm") ? hour % 12 + 12 : hour;
    take_word(at, " ");
    *seconds += (hour * 60 + parts.tm_min) * 60 + parts.tm_sec;
    return true;
}

bool archsim_offset_read(const char *text, int64_t *offset_s)
{
    const char *at = text;
    *offset_s = take_word(&at, "cet") ? 3600 : take_word(&at, "cest") ? 7200 : 0;
    bool named = *offset_s || take_word(&at, "utc") || take_word(&at, "z") || take_word(&at, "gmt");
    if (*offset_s || (*at != '+' && *at != '-'))
        return named && !*at;
    int sign = *at++ == '-' ? -1 : 1;
    struct tm parts = {0};
    bool read = take_form(&at, "%H:%M", &parts) || take_form(&at, "%H%M", &parts) ||
                take_form(&at, "%H", &parts);
    *offset_s = sign * (parts.tm_hour * 60L + parts.tm_min) * 60;
    return read && !*at && parts.tm_hour <= 14;
}

static bool read_count(const char *text, int64_t *seconds)
{
    size_t length = strspn(text, DIGITS);
    const char *end = text + length;
    skip_fraction(&end);
    if (length == 0 || length > 19 || *end)
        return false;
    uint64_t count = strtoull(text, NULL, 10);
    while (count >= LATEST_S)
        count /= 1000;
    *seconds = (int64_t)count;
    return true;
}

static archsim_stamp local_stamp(archsim_zone *zone, int64_t local_s)
{
    int64_t seconds = archsim_zone_to_utc(zone, local_s);
    return (archsim_stamp){.seconds = seconds, .repeat_s = archsim_zone_repeat_s(zone)};
}

bool archsim_stamp_read(const char *text, archsim_zone *zone, archsim_stamp *stamp)
{
    const char *at = text;
    int64_t offset_s;
    stamp->zoned = true;
    stamp->repeat_s = 0;
    if (read_count(text, &stamp->seconds))
        return true;
    if (!take_date(&at, &stamp->seconds))
        return false;
    if ((take_word(&at, " ") || take_word(&at, "t")) && isdigit((unsigned char)*at) &&
        !take_clock(&at, &stamp->seconds))
        return false;
    if (!*at) {
        *stamp = local_stamp(zone, stamp->seconds);
        return true;
    }
    if (!archsim_offset_read(at, &offset_s))
        return false;
    stamp->seconds -= offset_s;
    return true;
}

archsim_status archsim_stamp_parse(const char *text, archsim_zone *zone, archsim_location location,
                                   archsim_stamp *stamp, archsim_error *err)
{
    if (archsim_stamp_read(text, zone, stamp))
        return ARCHSIM_OK;
    if (strptime(text, "%d/", &(struct tm){0}))
        return archsim_bad_input(err, location,
                                 "'%.60s' is not a date that is safe to read: with slashes, either "
                                 "the day or the month may come first; write 2017-11-29 14:20:05",
                                 text);
    return archsim_bad_input(err, location,
                             "'%.60s' is not a date and time; write 2017-11-29 14:20:05, with UTC "
                             "or +01:00 if need be, 29.11.2017 14:20:05, or seconds since 1970",
                             text);
}

archsim_status archsim_stamp_parse_cell(const char *text, archsim_zone *zone,
                                        archsim_stamp_counts *counts, archsim_location location,
                                        archsim_stamp *stamp, archsim_error *err)
{
    int64_t whole;
    if (*counts == ARCHSIM_COUNTS_SECONDS || !read_count(text, &whole))
        return archsim_stamp_parse(text, zone, location, stamp, err);
    bool is_day = whole >= DAY_OF_2000 && whole < DAY_OF_2051;
    if (!is_day && *counts == ARCHSIM_COUNTS_DAYS)
        return archsim_bad_input(err, location,
                                 "'%.60s' is no spreadsheet's day number, as the first time seemed "
                                 "to be; write dates as 2017-11-29 14:20:05",
                                 text);
    *counts = is_day ? ARCHSIM_COUNTS_DAYS : ARCHSIM_COUNTS_SECONDS;
    if (!is_day)
        return archsim_stamp_parse(text, zone, location, stamp, err);
    const char *mark = text + strspn(text, DIGITS);
    char fraction[24];
    snprintf(fraction, sizeof fraction, "0.%.20s", *mark ? mark + 1 : "");
    *stamp =
        local_stamp(zone, (whole - DAY_OF_1970) * 86400 + llround(strtod(fraction, NULL) * 86400));
    return ARCHSIM_OK;
}

archsim_stamp_text archsim_stamp_format(int64_t seconds)
{
    archsim_stamp_text out = {"?"};
    time_t when = seconds;
    struct tm parts;
    if (gmtime_r(&when, &parts))
        strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M:%S UTC", &parts);
    return out;
}
