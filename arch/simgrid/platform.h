/*
 * What the files that read SimGrid platforms share. A zone becomes a nameless part, so that hosts
 * keep their names. Links are known to all zones, so they belong to the platform's own part.
 */
#ifndef ARCHSIM_ARCH_SIMGRID_PLATFORM_H
#define ARCHSIM_ARCH_SIMGRID_PLATFORM_H

#include <string.h>

#include "arch/reader/readers.h"

/** All that tells one kind of host from another. */
typedef struct {
    double flop_per_s, cores;
    double loopback_bytes_s, loopback_s;
    double limiter_bytes_s;                  /* 0 for none */
    double idle_w, epsilon_w, full_w, off_w; /* all 0 if not stated */
} archsim_host_kind;

typedef struct {
    archsim_part *part;
    const char *gateway; /* to use if a route names none; may be NULL */
} archsim_netzone;

/** The hosts prefix + first + suffix to prefix + last + suffix. */
typedef struct {
    const char *prefix, *suffix;
    int64_t first, last;
    archsim_location location;
} archsim_host_range;

typedef struct {
    archsim_machine *machine;
    archsim_arena *arena;
    archsim_error *err;
    archsim_part *whole;
    archsim_host_kind plain_host; /* has the platform's loopback */

    archsim_map host_kinds;   /* from a kind's hash to its part's number */
    archsim_names link_names; /* in the order of whole->links */
    archsim_names zone_names;
    ARCHSIM_ARRAY(archsim_netzone) zones;
    archsim_names point_names; /* of single hosts and routers */
    ARCHSIM_ARRAY(archsim_host_range) ranges;
    archsim_names warned;
} archsim_platform;

/* values.c */

typedef enum {
    ARCHSIM_SIMGRID_TIME,
    ARCHSIM_SIMGRID_BANDWIDTH,
    ARCHSIM_SIMGRID_SPEED,
    ARCHSIM_SIMGRID_COUNT,
    ARCHSIM_SIMGRID_WATTS
} archsim_simgrid_unit;

/** The first `length` characters of text, in SimGrid's units. */
archsim_status archsim_platform_number(const archsim_platform *platform, const archsim_xml *element,
                                       const char *text, size_t length, archsim_simgrid_unit unit,
                                       double *value);

/** *value is kept if the attribute is absent or empty. */
archsim_status archsim_platform_value(const archsim_platform *platform, const archsim_xml *element,
                                      const char *attribute, archsim_simgrid_unit unit,
                                      double *value);

/** The same for one that must be there, and above 0 unless it is a time. */
archsim_status archsim_platform_need(const archsim_platform *platform, const archsim_xml *element,
                                     const char *attribute, archsim_simgrid_unit unit,
                                     double *value);

archsim_status archsim_platform_constant(const archsim_platform *platform,
                                         archsim_location location, double value,
                                         archsim_dimension dimension, const archsim_expr **out);

/** A bandwidth of 0 is no limit. */
archsim_status archsim_platform_speeds(const archsim_platform *platform, double bytes_s,
                                       double latency_s, archsim_link *link);

/** Apply a sharing policy; without the attribute, the link stays as it is. */
archsim_status archsim_platform_policy(const archsim_platform *platform, const archsim_xml *element,
                                       const char *attribute, archsim_link *link);

/** Give each warning once, at its first location. */
archsim_status archsim_platform_warn(archsim_platform *platform, archsim_location location,
                                     const char *text);

/** archsim_xml_check; then refuse the attributes, and warn of the children, that are not modelled.
 */
archsim_status archsim_platform_check(archsim_platform *platform, const archsim_xml *element,
                                      const char *attributes, const char *children);

/* host.c */

/** The speed and cores of a <host>, <cluster> or <cabinet>. */
archsim_status archsim_platform_host_kind(const archsim_platform *platform,
                                          const archsim_xml *element, archsim_host_kind *kind);
archsim_status archsim_platform_host_part(archsim_platform *platform, const archsim_host_kind *kind,
                                          archsim_location location, const archsim_part **part);

/** Add a host, or with NULL for its kind, a router. */
archsim_status archsim_platform_add_point(archsim_platform *platform, archsim_part *zone,
                                          const char *name, const archsim_host_kind *kind,
                                          archsim_location location);

/** Append the ranges of an element's radical to platform->ranges. */
archsim_status archsim_platform_radical(archsim_platform *platform, const archsim_xml *element);
archsim_status archsim_platform_check_ranges(archsim_platform *platform);

/* wattage.c */

bool archsim_platform_is_wattage(const archsim_xml *prop);
archsim_status archsim_platform_wattage(const archsim_platform *platform,
                                        const archsim_xml *element, int64_t pstate,
                                        archsim_host_kind *kind);
archsim_status archsim_platform_host_power(const archsim_platform *platform,
                                           const archsim_host_kind *kind, archsim_part *host);

/* cluster.c */

/** Fill a zone from a <cluster>, and name its gateway. */
archsim_status archsim_platform_cluster(archsim_platform *platform, const archsim_xml *element,
                                        archsim_netzone *zone);

/* route.c */

archsim_status archsim_platform_link(archsim_platform *platform, const archsim_xml *element);
archsim_status archsim_platform_route(archsim_platform *platform, const archsim_xml *element,
                                      archsim_part *zone);

/** Wire a zone of routing="Cluster" from its <host_link>s, <cabinet>s and <backbone>. */
archsim_status archsim_platform_star(archsim_platform *platform, const archsim_xml *element,
                                     archsim_part *zone);

#endif
