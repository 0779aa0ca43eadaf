/* The values to try for the parameters whose default is fastest(). */
#ifndef ARCHSIM_STUDY_SWEEP_COMBINATIONS_H
#define ARCHSIM_STUDY_SWEEP_COMBINATIONS_H

#include "core/study/values.h"

enum {
    ARCHSIM_MOST_SEARCHED_PARAMS = 16,
    ARCHSIM_MOST_COMBINATIONS = 100000
};

/** The parameters that a search sets, in the order of their declarations. */
typedef struct {
    archsim_param_ref refs[ARCHSIM_MOST_SEARCHED_PARAMS];
    const char *names[ARCHSIM_MOST_SEARCHED_PARAMS]; /* in full */
    size_t count;
} archsim_searched;

typedef struct {
    int64_t values[ARCHSIM_MOST_SEARCHED_PARAMS];
} archsim_combination;

typedef ARCHSIM_ARRAY(archsim_combination) archsim_combinations;

archsim_status archsim_searched_find(archsim_study_context *study, archsim_settings given,
                                     archsim_searched *searched, archsim_error *err);

/** Those that no <let> refuses for this run. The caller frees list->items. */
archsim_status archsim_combinations_list(archsim_study_context *study,
                                         const archsim_searched *searched,
                                         const archsim_run_options *run, archsim_combinations *list,
                                         archsim_error *err);

#endif
