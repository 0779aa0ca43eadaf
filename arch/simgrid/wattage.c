/* A host's power, from the properties of SimGrid's host_energy plugin. */
#include "arch/simgrid/platform.h"

static archsim_status read_states(const archsim_platform *platform, const archsim_xml *prop,
                                  int64_t pstate, archsim_host_kind *kind)
{
    const char *at;
    ARCHSIM_TRY(archsim_xml_require(prop, "value", &at, platform->err));
    for (int64_t i = 0; at && i < pstate; i++)
        at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL;
    double watts[4];
    size_t count = 0;
    for (; at && count < ARCHSIM_COUNT(watts); count++) {
        size_t length = strcspn(at, ":,");
        ARCHSIM_TRY(archsim_platform_number(platform, prop, at, length, ARCHSIM_SIMGRID_WATTS,
                                            &watts[count]));
        at = at[length] == ':' ? at + length + 1 : NULL;
    }
    if (count != 2 && count != 3)
        return archsim_bad_input(platform->err, prop->location,
                                 "wattage_per_state needs Idle:AllCores or Idle:Epsilon:AllCores "
                                 "for each speed, with commas between them");
    kind->idle_w = watts[0];
    kind->epsilon_w = watts[count - 2];
    kind->full_w = watts[count - 1];
    return ARCHSIM_OK;
}

bool archsim_platform_is_wattage(const archsim_xml *prop)
{
    const char *id = archsim_xml_get(prop, "id");
    return archsim_xml_is(prop, "prop") && id &&
           (strcmp(id, "wattage_per_state") == 0 || strcmp(id, "wattage_off") == 0);
}

archsim_status archsim_platform_wattage(const archsim_platform *platform,
                                        const archsim_xml *element, int64_t pstate,
                                        archsim_host_kind *kind)
{
    for (const archsim_xml *prop = element->children; prop; prop = prop->next) {
        if (!archsim_platform_is_wattage(prop))
            continue;
        if (strcmp(archsim_xml_get(prop, "id"), "wattage_off") == 0)
            ARCHSIM_TRY(archsim_platform_value(platform, prop, "value", ARCHSIM_SIMGRID_WATTS,
                                               &kind->off_w));
        else
            ARCHSIM_TRY(read_states(platform, prop, pstate, kind));
    }
    return ARCHSIM_OK;
}

/* SimGrid's line runs from Epsilon to AllCores, and holds from the first busy core on. */
archsim_status archsim_platform_host_power(const archsim_platform *platform,
                                           const archsim_host_kind *kind, archsim_part *host)
{
    if (kind->idle_w == 0 && kind->full_w == 0)
        return ARCHSIM_OK;
    archsim_location location = host->location;
    archsim_power_rule *rule = archsim_arena_alloc(platform->arena, 1, sizeof *rule);
    archsim_power_point_rule *one_core = archsim_arena_alloc(platform->arena, 1, sizeof *one_core);
    if (!rule || !one_core)
        return archsim_no_memory(platform->err);
    *rule = (archsim_power_rule){.location = location,
                                 .points = one_core,
                                 .point_count = kind->cores > 1 && kind->epsilon_w != kind->idle_w};
    one_core->location = location;
    host->power = rule;
    const struct {
        double watts;
        const archsim_expr **expr;
    } rows[] = {
        {kind->idle_w, &rule->idle},
        {kind->full_w, &rule->full},
        {kind->off_w, &rule->off},
        {kind->epsilon_w + (kind->full_w - kind->epsilon_w) / kind->cores, &one_core->watts},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(rows); i++)
        ARCHSIM_TRY(archsim_platform_constant(platform, location, rows[i].watts, ARCHSIM_POWER,
                                              rows[i].expr));
    return archsim_platform_constant(platform, location, 1 / kind->cores, ARCHSIM_NUMBER,
                                     &one_core->load);
}
