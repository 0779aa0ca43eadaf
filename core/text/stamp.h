/* Dates with times, as logs and exports write them, and the zones that they are in. */
#ifndef ARCHSIM_TEXT_STAMP_H
#define ARCHSIM_TEXT_STAMP_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/fail.h"

/** Remembers its last look-up, so each thread needs its own. NULL stands for UTC. */
typedef struct archsim_zone archsim_zone;

/** "Europe/Prague", "UTC" or "+01:00". For a NULL name *out is NULL. Else ARCHSIM_ERR_USAGE. */
archsim_status archsim_zone_create(const char *name, archsim_zone **out, archsim_error *err);
void archsim_zone_destroy(archsim_zone *zone);

/** Seconds since 1970 UTC of a zone's clock reading, itself given as if it were UTC. */
int64_t archsim_zone_to_utc(archsim_zone *zone, int64_t local_s);

/** How much later the clocks show the reading that was last converted again; mostly 0. */
int64_t archsim_zone_repeat_s(const archsim_zone *zone);

/** Read UTC, Z, CET, CEST, +01:00, -0500 or UTC+1, as seconds ahead of UTC. */
bool archsim_offset_read(const char *text, int64_t *offset_s);

typedef struct {
    int64_t seconds;  /* since 1970 UTC; a fraction is dropped */
    bool zoned;       /* the text fixed the instant by itself */
    int64_t repeat_s; /* in an hour that the clocks repeat, it may also mean so much later */
} archsim_stamp;

/**
 * Read 2017-11-29 14:11:04.000 UTC, 2017-11-29T14:11+01:00, 2017-11-29, 29.11.2017 14:20:00,
 * 29 Nov 2017 2:20 PM, or seconds (or ms, us, ns) since 1970. A time without a zone is in `zone`.
 * False for anything else, and for 11/12/2017, whose day and month cannot be told apart.
 */
bool archsim_stamp_read(const char *text, archsim_zone *zone, archsim_stamp *stamp);

/** The same, with a message that says which forms there are. */
archsim_status archsim_stamp_parse(const char *text, archsim_zone *zone, archsim_location location,
                                   archsim_stamp *stamp, archsim_error *err);

/** What a file's first time shows its bare numbers to be. */
typedef enum {
    ARCHSIM_COUNTS_UNSEEN,
    ARCHSIM_COUNTS_SECONDS,
    ARCHSIM_COUNTS_DAYS /* a spreadsheet's, such as 45355.25 for 2024-03-04 06:00 */
} archsim_stamp_counts;

/** The same for the times of a table, which a spreadsheet may have saved as day numbers. */
archsim_status archsim_stamp_parse_cell(const char *text, archsim_zone *zone,
                                        archsim_stamp_counts *counts, archsim_location location,
                                        archsim_stamp *stamp, archsim_error *err);

typedef struct {
    char text[40];
} archsim_stamp_text;

/** "2017-11-29 14:11:04 UTC". */
archsim_stamp_text archsim_stamp_format(int64_t seconds);

#endif
