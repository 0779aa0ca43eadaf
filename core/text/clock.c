#include "core/text/clock.h"

#include "core/text/lines.h"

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
