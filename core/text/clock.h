/* Durations written like a clock's reading. */
#ifndef ARCHSIM_TEXT_CLOCK_H
#define ARCHSIM_TEXT_CLOCK_H

#include <stdbool.h>

/** The fields of 1-02:03:04.5 or 2m3.4s; -1 where absent. In 2:03, the 2 counts as hours. */
typedef struct {
    double days, hours, minutes;
    const char *rest; /* the last field, or all of a text that is no clock time */
} archsim_clock_fields;

archsim_clock_fields archsim_clock_split(const char *text);

/** M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. */
bool archsim_slurm_duration(const char *text, double *seconds);

/** "1h 30m", "17 min 3,5 s" or "2 days, 1:02:03". Returns the number of its parts; 0 if it is none.
 */
int archsim_spelt_duration(const char *text, double *seconds);

/** A number alone, with a decimal point or comma. */
bool archsim_bare_decimal(const char *text, double *number);

/** The seconds of a word such as "h" or "minutes"; 0 for any other text, and for NULL. */
double archsim_time_unit_s(const char *word);

/** S, M:S or H:M:S. */
bool archsim_pbs_duration(const char *text, double *seconds);

#endif
