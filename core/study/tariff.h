/* What a machine offers one algorithm, and what its centre bills for a run. */
#ifndef ARCHSIM_STUDY_TARIFF_H
#define ARCHSIM_STUDY_TARIFF_H

#include "core/machine/hardware.h"
#include "core/study/values.h"

enum {
    ARCHSIM_MOST_SEARCHED_CORES = 65536 /* that a search tries on its own */
};

/** A node as an algorithm sees it. */
typedef struct {
    const char *accelerator; /* the kind that the algorithm needs, or NULL */
    int64_t cores;
    int64_t slots; /* cores, or accelerators; 0 if the machine has none */
    int64_t count; /* of such nodes; INT32_MAX if the machine grows */
} archsim_node_shape;

/** Its text is in the study's workspace. */
archsim_status archsim_node_shape_of(archsim_study_context *study, archsim_hardware *hardware,
                                     archsim_node_shape *node, archsim_error *err);

/** What a count of cores counts, for people: "core", "GPU" or "accelerator". */
const char *archsim_processor_name(const char *accelerator);

/** Whether a queue takes jobs for that accelerator, or with NULL for cores. */
bool archsim_queue_serves(const archsim_batch *batch, const archsim_queue *queue,
                          const char *accelerator);

/** The queue of a machine that lists none: it has no limits, and the machine's own charge. */
archsim_queue archsim_default_queue(const archsim_batch *batch);

/** What a queue bills for so many nodes, and cores or accelerators on them. It borrows the unit. */
archsim_bill archsim_bill_of(const archsim_queue *queue, const archsim_node_shape *node,
                             int64_t nodes, int64_t cores, double seconds);

/** The queues that are open to an algorithm. */
typedef struct {
    archsim_node_shape node;
    const archsim_queue *queues; /* at least one; of their texts, only the unit is kept */
    size_t queue_count;
    double widest_nodes; /* that any of the queues allows */
    int64_t most_nodes;  /* that the machine, its widest queue and a search allow */
} archsim_tariff;

/** Of the study's machine with these settings; in the study's workspace. */
archsim_status archsim_tariff_survey(archsim_study_context *study, archsim_settings settings,
                                     archsim_tariff *tariff, archsim_error *err);

/** The cost in the cheapest queue that takes the run's nodes, or else in the widest. */
archsim_bill archsim_tariff_bill(const archsim_tariff *tariff, const archsim_outcome *outcome,
                                 double seconds);

#endif
