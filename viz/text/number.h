/* Numbers as text, for programs and for people. */
#ifndef ARCHSIM_VIZ_TEXT_NUMBER_H
#define ARCHSIM_VIZ_TEXT_NUMBER_H

#include "core/text/units.h"

/** In decimal, with zeros in front up to `least` digits; quicker than printf. Returns the end. */
char *archsim_put_digits(char *text, uint64_t number, int least);

/** Reads back to the same bits, and is short where it can be: 0.750001, not 0.75000100000000003. */
archsim_quantity_text archsim_exact_text(double value);

/** "89.0%"; a small share keeps one digit: "0.001%". */
archsim_quantity_text archsim_share_text(double share);

/** Four digits and an SI prefix: "30 Gflop". Only seconds have prefixes below one. */
archsim_quantity_text archsim_prefixed_text(double value, const char *unit);

typedef struct {
    const char *name;
    double seconds;
} archsim_time_unit;

/** The largest of ns, us, ms and s in which the time is at least 1. */
archsim_time_unit archsim_clock_unit(double seconds);

/** A moment in a log, to the digit of `resolution_s`: "27.7312 ms". */
archsim_quantity_text archsim_moment_text(double seconds, double resolution_s);

/** The same on a time axis, where 1000 s and more are "2 h 13 min 5.2 s". */
archsim_quantity_text archsim_elapsed_text(double seconds, double resolution_s);

/** HH:MM:SS, the one form that PBS and Slurm read alike; rounded up to a second. */
archsim_quantity_text archsim_walltime_text(double seconds);

#endif
