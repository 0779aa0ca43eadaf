/* Time zones, by ICU. It is loaded when a zone is named, since linking it slows every start. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/ucal.h>

#include "core/text/stamp.h"

#define SPELT(name) #name
#define VERSIONED(name) SPELT(name)
#define ICU_LIBRARY "libicui18n.so." U_ICU_VERSION_SHORT
#define ICU_FUNCTION(library, name)                                                                \
    (__extension__(__typeof__(name) *) dlsym(library, VERSIONED(name)))

enum {
    DAY_S = 86400,
    QUARTER_S = 900, /* clocks are changed on a quarter hour */
    LONGEST_NAME = 64
};

struct archsim_zone {
    void *library;
    UCalendar *calendar; /* NULL for a fixed offset */
    __typeof__(ucal_setMillis) *set;
    __typeof__(ucal_get) *get;
    int64_t from_s, to_s, offset_s; /* the offset holds for the clock readings between them */
    int64_t repeat_s;
};

static archsim_status open_calendar(archsim_zone *zone, const char *name, archsim_error *err)
{
    zone->library = dlopen(ICU_LIBRARY, RTLD_LAZY | RTLD_NODELETE);
    if (!zone->library)
        return archsim_fail(err, ARCHSIM_ERR_IO, "time zones need %s", dlerror());
    zone->set = ICU_FUNCTION(zone->library, ucal_setMillis);
    zone->get = ICU_FUNCTION(zone->library, ucal_get);

    UChar id[LONGEST_NAME];
    UChar canonical[LONGEST_NAME];
    int32_t length = (int32_t)strnlen(name, LONGEST_NAME);
    for (int32_t i = 0; i < length; i++)
        id[i] = (unsigned char)name[i];
    UErrorCode code = U_ZERO_ERROR;
    UBool known = false;
    ICU_FUNCTION(zone->library, ucal_getCanonicalTimeZoneID)
    (id, length, canonical, LONGEST_NAME, &known, &code);
    /* ICU takes BST for Bangladesh, so of the short names only Europe's are let through. */
    bool doubtful = length == 3 && !strstr("CET EET WET MET", name);
    if (U_FAILURE(code) || !known || doubtful)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "'%.60s' is not a time zone; write one such as Europe/Prague, UTC or "
                            "+01:00",
                            name);
    zone->calendar = ICU_FUNCTION(zone->library, ucal_open)(id, length, "", UCAL_GREGORIAN, &code);
    return U_FAILURE(code) ? archsim_no_memory(err) : ARCHSIM_OK;
}

archsim_status archsim_zone_create(const char *name, archsim_zone **out, archsim_error *err)
{
    *out = NULL;
    if (!name)
        return ARCHSIM_OK;
    archsim_zone *zone = calloc(1, sizeof *zone);
    if (!zone)
        return archsim_no_memory(err);
    bool fixed = strcmp(name, "CET") != 0 && archsim_offset_read(name, &zone->offset_s);
    archsim_status status = fixed ? ARCHSIM_OK : open_calendar(zone, name, err);
    if (status == ARCHSIM_OK)
        *out = zone;
    else
        archsim_zone_destroy(zone);
    return status;
}

void archsim_zone_destroy(archsim_zone *zone)
{
    if (zone && zone->calendar)
        ICU_FUNCTION(zone->library, ucal_close)(zone->calendar);
    if (zone && zone->library)
        dlclose(zone->library);
    free(zone);
}

static int64_t offset_at(const archsim_zone *zone, int64_t utc_s)
{
    UErrorCode code = U_ZERO_ERROR;
    zone->set(zone->calendar, (double)utc_s * 1000, &code);
    return (zone->get(zone->calendar, UCAL_ZONE_OFFSET, &code) +
            zone->get(zone->calendar, UCAL_DST_OFFSET, &code)) /
           1000;
}

/* An hour that the clocks repeat or skip is read by the offset before the change. */
static void look_up(archsim_zone *zone, int64_t local_s)
{
    int64_t before_s = offset_at(zone, local_s - 2L * DAY_S);
    int64_t after_s = offset_at(zone, local_s + 2L * DAY_S);
    int64_t span_s = before_s == after_s ? DAY_S : QUARTER_S;
    zone->from_s = local_s - (local_s % span_s + span_s) % span_s;
    zone->to_s = zone->from_s + span_s;
    bool is_after = before_s != after_s && offset_at(zone, local_s - after_s) == after_s;
    bool changed = is_after && offset_at(zone, local_s - before_s) != before_s;
    zone->offset_s = changed ? after_s : before_s;
    zone->repeat_s = is_after && !changed ? before_s - after_s : 0;
}

int64_t archsim_zone_repeat_s(const archsim_zone *zone)
{
    return zone ? zone->repeat_s : 0;
}

int64_t archsim_zone_to_utc(archsim_zone *zone, int64_t local_s)
{
    if (!zone)
        return local_s;
    if (zone->calendar && (local_s < zone->from_s || local_s >= zone->to_s))
        look_up(zone, local_s);
    return local_s - zone->offset_s;
}
