/* The energy of a run: a meter on each copy of a part that states its power and holds a used core.
 */
#ifndef ARCHSIM_ENGINE_ENERGY_H
#define ARCHSIM_ENGINE_ENERGY_H

#include "core/engine/state.h"
#include "core/machine/power.h"

typedef struct {
    const archsim_power *power;
    double elements; /* that make up its load */
    double busy;     /* those of them that compute now; in the end, of a straight curve, the mean */
    double since_s;
    double load_j; /* above idle */
} archsim_meter;

typedef struct archsim_meters {
    ARCHSIM_ARRAY(archsim_meter) list;
    ARCHSIM_ARRAY(uint32_t) wires; /* numbers of meters, core after core */
    size_t *first_wire;            /* for each core, and one past the last */
    int32_t *pooled;               /* computations under way in each lane that pools its cores */
    bool bends;                    /* some curve does, so that the mean load is not enough */
    int64_t nodes;
    double idle_w; /* of those nodes */
} archsim_meters;

/** Once the cores are placed. engine->meters stays NULL unless all their nodes state their power.
 */
archsim_status archsim_meters_fit(archsim_engine *engine);
void archsim_meters_release(archsim_engine *engine);

/** A core has become busy (1) or idle (-1). */
void archsim_meters_switch(archsim_engine *engine, const archsim_core *core, int change);

/** Under way on one of a lane's cores, `change` more parts of `compute`, or with -1, one fewer. */
static inline void archsim_load_change(archsim_engine *engine, const archsim_activity *compute,
                                       int32_t thread, int32_t change)
{
    const archsim_lane_state *lane = &engine->lanes[compute->request.lane];
    if (lane->pooled) {
        /* A pool keeps as many cores busy as it has computations, from its first core on. */
        int32_t *under_way = &engine->meters->pooled[compute->request.lane];
        if (change < 0 && compute->parts > 1)
            return;
        thread = (change > 0 ? (*under_way)++ : --*under_way) % lane->core_count;
        change = change > 0 ? 1 : -1;
    }
    archsim_core *core = lane->cores[thread];
    double now_s = archsim_fabric_now_s(&engine->fabric);
    core->parts += change;
    if (change > 0 && core->parts == change)
        core->since_s = now_s;
    else if (change < 0 && core->parts == 0)
        core->busy_s += now_s - core->since_s;
    else
        return;
    if (engine->meters->bends)
        archsim_meters_switch(engine, core, change > 0 ? 1 : -1);
}

/** Bring the meters up to now, and visit what folding must repeat. */
void archsim_meters_visit(archsim_engine *engine, void (*visit)(double *total, void *context),
                          void *context);

/** Once the makespan is known. */
archsim_energy archsim_meters_read(archsim_engine *engine);

#endif
