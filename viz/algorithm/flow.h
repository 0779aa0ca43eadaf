/* A program's operations in the order in which they run, at given values of its parameters. */
#ifndef ARCHSIM_VIZ_ALGORITHM_FLOW_H
#define ARCHSIM_VIZ_ALGORITHM_FLOW_H

#include "viz/algorithm/outline.h"
#include "viz/document/document.h"

/** A step that may run. Calls are inlined, and tests that the parameters decide are gone. */
typedef struct archsim_stage {
    const archsim_step *step;
    struct archsim_stage *body, *otherwise, *next;
    const char *value;  /* of the step's expression, or its text; NULL if it has none */
    const char *amount; /* what it moves or computes; NULL if that is not known */
    double times;       /* of a loop; NAN if it varies */
    size_t operations;  /* in it */
    uint64_t shape;     /* equal for stages that do the same operations in the same order */
} archsim_stage;

/**
 * What the first `ranks` do, or with 0 what any may do. With a run, what never ran is left out too.
 * The document holds the stages.
 */
archsim_stage *archsim_flow_build(archsim_document *document, const archsim_algorithm *algorithm,
                                  const archsim_shown_values *shown, const archsim_result *run,
                                  size_t ranks);

/** The values with which the document's run was made. */
archsim_status archsim_values_of_run(archsim_document *document, archsim_shown_values *shown,
                                     archsim_error *err);

#endif
