/* Ranking machines for an algorithm, each at its own best core count. */
#ifndef ARCHSIM_CHOOSE_H
#define ARCHSIM_CHOOSE_H

#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

typedef enum {
    ARCHSIM_BY_TIME,
    ARCHSIM_BY_COST,
    ARCHSIM_BY_ENERGY
} archsim_goal;

typedef struct {
    const archsim_machine *machine;
    const archsim_calibration *calibration; /* may be NULL */
    /* In place of the common one; may be NULL. Of a machine's in a row, only the best is ranked. */
    const archsim_algorithm *algorithm;
} archsim_candidate;

typedef struct {
    /* A setting applies to the machines that have its parameter. The calibration is for the
     * candidates that have none; without it, they borrow the first that another has. */
    archsim_study_options study;
    const int64_t *cores; /* to try; none: from one node up, until more cores stop helping */
    size_t core_count;
    archsim_goal goal;
    double deadline_s, budget; /* 0 for none */
} archsim_choose_options;

typedef struct {
    const char *machine;
    enum {
        ARCHSIM_FITS,
        ARCHSIM_TOO_SLOW, /* for the deadline; the figures are of its fastest count */
        ARCHSIM_TOO_DEAR, /* for the budget; the figures are of its cheapest count in time */
        ARCHSIM_DOES_NOT_FIT
    } verdict;
    const char *remark; /* for people: "too close to call with anselm", "does not fit: ..."; "" */
    bool too_close;     /* `behind` may be 1; set on the winner too */
    int64_t cores, nodes;
    archsim_forecast time;
    double core_hours; /* whole nodes where the machine charges for them */
    double cost;       /* NaN if the machine states no price */
    double energy_j;   /* NaN if the machine states no power */
    const char *algorithm;

    archsim_bill bill;     /* core_hours and cost, with the unit */
    const char *processor; /* as in archsim_subject */
    archsim_ratio behind;  /* its time, cost or energy over the winner's; 0 if not comparable */
    struct {               /* of the counts that were tried, within the deadline if any is */
        int64_t cores;
        double seconds;
        archsim_bill bill;
    } cheapest;
    const char *picks; /* as in archsim_point */
} archsim_rank;

typedef struct {
    archsim_subject subject; /* its machine is their names, joined by commas */
    archsim_goal goal;
    double deadline_s, budget;
    const archsim_rank *ranking; /* the best first; those that do not fit last */
    size_t rank_count;
    const char *answer; /* one sentence */
} archsim_choice;

archsim_status archsim_choose(const archsim_algorithm *algorithm,
                              const archsim_candidate *candidates, size_t candidate_count,
                              const archsim_choose_options *options, archsim_choice **out,
                              archsim_error *err);
void archsim_choice_destroy(archsim_choice *choice);

ARCHSIM_END_DECLS

#endif
