/* Evaluating a link's speeds. */
#include <math.h>

#include "core/curve/curve.h"
#include "core/machine/hardware_layout.h"

struct archsim_link_speeds {
    const archsim_curve *curves[ARCHSIM_TYPE_COUNT]; /* NULL where `otherwise` holds */
    double otherwise_bytes_s;
};

double archsim_link_bandwidth(const archsim_link_spec *link, archsim_type type, double bytes)
{
    if (!link->speeds)
        return link->bandwidth_bytes_s;
    const archsim_curve *curve = link->speeds->curves[type];
    return curve ? archsim_curve_at(curve, &bytes) : link->speeds->otherwise_bytes_s;
}

static double slowdown_of(const archsim_hardware *hardware, const archsim_link *link,
                          archsim_speed_kind in_network)
{
    return archsim_hardware_slowdown(hardware, archsim_link_speed_kind(hardware, link, in_network));
}

static archsim_status evaluate_bandwidth(const archsim_hardware *hardware, const archsim_link *link,
                                         const archsim_expr *expr, double *bytes_s,
                                         archsim_error *err)
{
    ARCHSIM_TRY(archsim_expr_amount(expr, &hardware->env, bytes_s, err));
    if (*bytes_s <= 0)
        return archsim_bad_input(err, link->location,
                                 "the link '%s' has a bandwidth of 0; it must be above 0",
                                 link->declaration);
    *bytes_s /= slowdown_of(hardware, link, ARCHSIM_SPEED_BANDWIDTH);
    return ARCHSIM_OK;
}

/* One type's curve, if it was measured; *fastest rises to its highest point. */
static archsim_status fit_type(archsim_hardware *hardware, const archsim_link *link,
                               archsim_type type, const archsim_curve **curve, double *fastest,
                               archsim_error *err)
{
    double *x = archsim_arena_alloc(&hardware->arena, link->speed_count, 2 * sizeof *x);
    if (!x)
        return archsim_no_memory(err);
    double *y = x + link->speed_count;
    archsim_curve_data data = {.x = x,
                               .y = y,
                               .method = link->speed_method ? link->speed_method : "linear",
                               .hold_ends = true,
                               .location = link->location};
    for (size_t i = 0; i < link->speed_count; i++) {
        const archsim_measured_speed *speed = &link->speeds[i];
        if (speed->type != type)
            continue;
        if (speed->size)
            ARCHSIM_TRY(archsim_expr_amount(speed->size, &hardware->env, &x[data.count], err));
        ARCHSIM_TRY(evaluate_bandwidth(hardware, link, speed->bandwidth, &y[data.count], err));
        *fastest = fmax(*fastest, y[data.count++]);
    }
    return archsim_curve_fit(&data, &hardware->arena, curve, err);
}

/* A type that was not measured takes the untyped speeds, else the bandwidth, else the first type's.
 */
static archsim_status fit_speeds(archsim_hardware *hardware, const archsim_link *link,
                                 archsim_link_spec *spec, archsim_error *err)
{
    struct archsim_link_speeds *speeds = archsim_arena_alloc(&hardware->arena, 1, sizeof *speeds);
    if (!speeds)
        return archsim_no_memory(err);
    double fastest = 0;
    for (size_t i = 0; i < link->speed_count; i++) {
        archsim_type type = link->speeds[i].type;
        if (!speeds->curves[type])
            ARCHSIM_TRY(fit_type(hardware, link, type, &speeds->curves[type], &fastest, err));
    }
    const archsim_curve *rest = speeds->curves[ARCHSIM_UNTYPED];
    if (!rest && !link->bandwidth)
        rest = speeds->curves[link->speeds[0].type];
    for (size_t type = 0; type < ARCHSIM_TYPE_COUNT; type++) {
        if (!speeds->curves[type])
            speeds->curves[type] = rest;
    }
    if (!link->bandwidth)
        spec->bandwidth_bytes_s = fastest;
    speeds->otherwise_bytes_s = spec->bandwidth_bytes_s;
    spec->speeds = speeds;
    return ARCHSIM_OK;
}

archsim_status archsim_link_group_evaluate(archsim_hardware *hardware, const archsim_link *link,
                                           archsim_link_group *bundle, archsim_error *err)
{
    *bundle = (archsim_link_group){.link = link,
                                   .cables = 1,
                                   .spec = {.declaration = link->declaration,
                                            .location = link->location,
                                            .bandwidth_bytes_s = INFINITY,
                                            .unshared = link->unshared,
                                            .cached = link->cached}};
    archsim_link_spec *spec = &bundle->spec;
    if (link->count)
        ARCHSIM_TRY(archsim_expr_whole(link->count, &hardware->env, &bundle->cables, err));
    if (bundle->cables < 1 || bundle->cables > ARCHSIM_MAX_PARALLEL_LINKS)
        return archsim_bad_input(err, link->location,
                                 "the count of parallel links is %lld; it must be from 1 to %d",
                                 (long long)bundle->cables, ARCHSIM_MAX_PARALLEL_LINKS);
    ARCHSIM_TRY(archsim_hardware_amount(hardware, link->latency, 0, &spec->latency_s, err));
    ARCHSIM_TRY(archsim_hardware_amount(hardware, link->cost, 0, &spec->cost_s, err));
    spec->latency_s *= slowdown_of(hardware, link, ARCHSIM_SPEED_LATENCY);
    spec->cost_s *= slowdown_of(hardware, link, ARCHSIM_SPEED_LATENCY);
    if (link->bandwidth)
        ARCHSIM_TRY(
            evaluate_bandwidth(hardware, link, link->bandwidth, &spec->bandwidth_bytes_s, err));
    return link->speed_count > 0 ? fit_speeds(hardware, link, spec, err) : ARCHSIM_OK;
}

archsim_status archsim_layout_take_channels(archsim_layout *layout, archsim_link_group *bundle,
                                            archsim_error *err)
{
    int64_t channels = archsim_count_product(bundle->copies, 2 * bundle->cables);
    if (channels > INT64_MAX / 2 - layout->own_channels)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, bundle->link->location,
                               "more than 10^18 links; choose a smaller shape");
    bundle->channel = layout->own_channels;
    layout->own_channels += channels;
    return ARCHSIM_OK;
}
