/* SimGrid's numbers, units and sharing policies. */
#include <math.h>
#include <stdio.h>

#include "arch/simgrid/platform.h"
#include "core/text/words.h"

/* The factor that a prefixed unit stands for, or 0. */
static double prefixed(const char *word, const char *unit, const char *prefixes, double base)
{
    char prefix[16];
    size_t length = strlen(word);
    if (length < strlen(unit) || strcmp(word + length - strlen(unit), unit) != 0)
        return 0;
    snprintf(prefix, sizeof prefix, "%.*s", (int)(length - strlen(unit)), word);
    int power = archsim_words_find(prefixes, prefix) + 1;
    return power > 0 || !prefix[0] ? pow(base, power) : 0;
}

static double factor_of(const char *word, archsim_simgrid_unit unit)
{
    static const char decimal[] = "k M G T P E Z Y";
    static const char binary[] = "Ki Mi Gi Ti Pi Ei Zi Yi";
    static const double seconds[] = {0, 604800, 86400, 3600, 60, 1, 1e-3, 1e-6, 1e-9, 1e-12};
    if (!word[0])
        return 1;
    if (unit == ARCHSIM_SIMGRID_TIME)
        return seconds[archsim_words_find("w d h m s ms us ns ps", word) + 1];
    if (unit == ARCHSIM_SIMGRID_SPEED)
        return fmax(prefixed(word, "f", decimal, 1e3),
                    prefixed(word, "flops", "kilo mega giga tera peta exa zeta yotta", 1e3));
    if (unit == ARCHSIM_SIMGRID_COUNT || unit == ARCHSIM_SIMGRID_WATTS)
        return 0;
    return fmax(fmax(prefixed(word, "Bps", decimal, 1e3), prefixed(word, "Bps", binary, 1024)),
                fmax(prefixed(word, "bps", decimal, 1e3), prefixed(word, "bps", binary, 1024)) / 8);
}

archsim_status archsim_platform_number(const archsim_platform *platform, const archsim_xml *element,
                                       const char *text, size_t length, archsim_simgrid_unit unit,
                                       double *value)
{
    static const char *const wanted[] = {"a time such as 50us", "a bandwidth such as 125MBps",
                                         "a speed such as 1Gf", "a whole number up to 10^9",
                                         "a number of watts"};
    char number[64] = "";
    char word[16] = "";
    char copy[sizeof number];
    snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    const char *start = copy + strspn(copy, " ");
    size_t digits = strspn(start, "+0123456789.");
    if (start[digits] && strchr("eE", start[digits]) && strspn(start + digits + 1, "+-0123456789"))
        digits += 1 + strspn(start + digits + 1, "+-0123456789");
    memcpy(number, start, digits);
    char extra;
    bool clean = length < sizeof copy && sscanf(start + digits, "%15s %c", word, &extra) < 2;
    archsim_value read;
    double factor = factor_of(word, unit);
    if (clean && factor > 0 &&
        archsim_quantity_parse(number, ARCHSIM_NUMBER, element->location, &read, NULL) ==
            ARCHSIM_OK) {
        *value = archsim_value_real(read) * factor;
        if (unit == ARCHSIM_SIMGRID_COUNT
                ? *value == floor(*value) && *value <= ARCHSIM_MAX_ELEMENTS
                : isfinite(*value))
            return ARCHSIM_OK;
    }
    return archsim_bad_input(platform->err, element->location, "<%s> has '%s' where it needs %s",
                             element->name, copy, wanted[unit]);
}

archsim_status archsim_platform_value(const archsim_platform *platform, const archsim_xml *element,
                                      const char *attribute, archsim_simgrid_unit unit,
                                      double *value)
{
    const char *text = archsim_xml_get(element, attribute);
    return text && text[0]
               ? archsim_platform_number(platform, element, text, strlen(text), unit, value)
               : ARCHSIM_OK;
}

archsim_status archsim_platform_need(const archsim_platform *platform, const archsim_xml *element,
                                     const char *attribute, archsim_simgrid_unit unit,
                                     double *value)
{
    const char *text;
    ARCHSIM_TRY(archsim_xml_require(element, attribute, &text, platform->err));
    ARCHSIM_TRY(archsim_platform_number(platform, element, text, strlen(text), unit, value));
    if (*value <= 0 && unit != ARCHSIM_SIMGRID_TIME)
        return archsim_bad_input(platform->err, element->location, "%s=\"%s\" must be above 0",
                                 attribute, text);
    return ARCHSIM_OK;
}

archsim_status archsim_platform_constant(const archsim_platform *platform,
                                         archsim_location location, double value,
                                         archsim_dimension dimension, const archsim_expr **out)
{
    *out = archsim_expr_constant(archsim_real(value), dimension, location, platform->arena);
    return *out ? ARCHSIM_OK : archsim_no_memory(platform->err);
}

archsim_status archsim_platform_speeds(const archsim_platform *platform, double bytes_s,
                                       double latency_s, archsim_link *link)
{
    if (bytes_s > 0)
        ARCHSIM_TRY(archsim_platform_constant(platform, link->location, bytes_s, ARCHSIM_BANDWIDTH,
                                              &link->bandwidth));
    return archsim_platform_constant(platform, link->location, latency_s, ARCHSIM_TIME,
                                     &link->latency);
}

archsim_status archsim_platform_policy(const archsim_platform *platform, const archsim_xml *element,
                                       const char *attribute, archsim_link *link)
{
    enum {
        SHARED,
        FATPIPE,
        SPLITDUPLEX,
        FULLDUPLEX,
        WIFI
    };
    int policy = link->duplex == ARCHSIM_HALF_DUPLEX ? SHARED : SPLITDUPLEX;
    ARCHSIM_TRY(archsim_xml_choice(element, attribute, "SHARED FATPIPE SPLITDUPLEX FULLDUPLEX WIFI",
                                   &policy, platform->err));
    if (policy == WIFI)
        return archsim_bad_input(platform->err, element->location,
                                 "Wi-Fi is not modelled; make this link SHARED, at the rate that "
                                 "its stations reach");
    link->duplex = policy < SPLITDUPLEX ? ARCHSIM_HALF_DUPLEX : ARCHSIM_FULL_DUPLEX;
    link->unshared = policy == FATPIPE;
    return ARCHSIM_OK;
}

archsim_status archsim_platform_warn(archsim_platform *platform, archsim_location location,
                                     const char *text)
{
    if (text && archsim_names_find(&platform->warned, text) >= 0)
        return ARCHSIM_OK;
    if (!text || archsim_names_add(&platform->warned, text) < 0)
        return archsim_no_memory(platform->err);
    return archsim_machine_warn(platform->machine, location, platform->err, "%s", text);
}

static archsim_status check_child(archsim_platform *platform, const archsim_xml *child)
{
    static const struct {
        const char *names, *why;
        bool refused;
    } rows[] = {
        {"prop", "properties other than a host's wattage are not modelled, and are ignored", false},
        {"disk mount storage storage_type", "disks are not modelled, and are ignored", false},
        {"actor process", "actors are ignored: the algorithm says what runs", false},
        {"trace trace_connect random", "speeds and failures that change over time", true},
        {"bypassRoute bypassZoneRoute bypassASroute", "routes that bypass the zones", true},
        {"peer", "peers with Vivaldi coordinates", true},
        {"include", "includes, which SimGrid has dropped too,", true},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(rows); i++) {
        if (archsim_words_find(rows[i].names, child->name) < 0)
            continue;
        if (!rows[i].refused)
            return archsim_platform_warn(platform, child->location, rows[i].why);
        return archsim_bad_input(platform->err, child->location,
                                 "%s are not modelled, and would change the result; remove <%s>",
                                 rows[i].why, child->name);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_platform_check(archsim_platform *platform, const archsim_xml *element,
                                      const char *attributes, const char *children)
{
    ARCHSIM_TRY(archsim_xml_check(element, attributes, children, platform->err));
    for (size_t i = 0; i < element->attribute_count; i++) {
        const archsim_xml_attribute *attribute = &element->attributes[i];
        if (strstr(attribute->name, "_file") && attribute->value[0])
            return archsim_bad_input(platform->err, element->location,
                                     "speeds and failures that change over time are not modelled, "
                                     "and would change the result; remove %s=",
                                     attribute->name);
    }
    for (const archsim_xml *child = element->children; child; child = child->next) {
        bool is_power = archsim_xml_get(element, "speed") && archsim_platform_is_wattage(child);
        if (!archsim_xml_is(element, "config") && !is_power)
            ARCHSIM_TRY(check_child(platform, child));
    }
    return ARCHSIM_OK;
}
