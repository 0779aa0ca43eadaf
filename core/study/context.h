/* What every study works with: one model, its settings, and simulators that run trials of it. */
#ifndef ARCHSIM_STUDY_CONTEXT_H
#define ARCHSIM_STUDY_CONTEXT_H

#include "core/algorithm/algorithm.h"
#include "core/study/workspace.h"

typedef struct {
    const archsim_machine *machine;
    const archsim_algorithm *algorithm;
    archsim_study_options options;
    archsim_workspace *space;  /* of the result */
    archsim_workspace scratch; /* gone when the study closes */
    archsim_simulator **simulators;
    int simulator_count;
    const unsigned *speed_kinds; /* of each parameter of the machine; NULL until needed */
    double sampling_error;       /* the largest of its runs', over their time; 0 if none was */
} archsim_study_context;

/** One simulation to run. */
typedef struct {
    archsim_run_options run;
    archsim_location location; /* of the measured run that it stands for, for messages */
    bool may_not_fit;          /* ARCHSIM_ERR_CAPACITY is then an outcome */
    unsigned refusals;         /* so are the statuses with these bits */
    size_t draws;              /* if above 1, the makespan is the mean over so many seeds */
} archsim_trial;

/** A result's scalars. It holds no pointers, since it may come from another process. */
typedef struct {
    double makespan_s;
    int64_t cores, nodes, threads, processes;
    archsim_split split;
    archsim_waiting waiting;
    archsim_energy energy;
    double most_work_s, data_bytes;
    double lower_bound_s;
    double calls; /* of all operations; only at ARCHSIM_TOTALS */
    double block_stretch, block_repeats;
    archsim_distribution distribution;
    unsigned work_kinds;
    bool sampled, io_untimed;
    bool refused; /* its problem is one of the trial's refusals */
    double sampling_error_s;
    double transfers, transfer_bytes, io_bytes;
    double simulated_operations;
    char problem[600]; /* why it does not fit; "" if it does */
} archsim_outcome;

/** options may be NULL. Close the study even if this fails. */
archsim_status archsim_study_open(archsim_study_context *study, const archsim_machine *machine,
                                  const archsim_algorithm *algorithm,
                                  const archsim_study_options *options, archsim_workspace *space,
                                  archsim_error *err);
void archsim_study_close(archsim_study_context *study);

/** A study of one model. Its result starts with an archsim_subject, and lives in a workspace. */
typedef struct {
    size_t result_size;
    archsim_status (*fill)(archsim_study_context *study, const void *input, void *result,
                           archsim_error *err);
    void (*release)(void *result); /* what it holds outside its workspace; may be NULL */
} archsim_study_kind;

/** Make a result in a context of its own. out is the address of its pointer, NULL on failure. */
archsim_status archsim_study_perform(const archsim_study_kind *kind, const archsim_machine *machine,
                                     const archsim_algorithm *algorithm,
                                     const archsim_study_options *options, const void *input,
                                     void *out, archsim_error *err);

/** The machine's parameters, or the algorithm's. */
const archsim_params *archsim_study_params(const archsim_study_context *study, bool of_machine);

/** Fill in the cores, threads and processes that a run would have. */
archsim_status archsim_study_count(archsim_study_context *study, const archsim_run_options *run,
                                   archsim_outcome *counts, archsim_error *err);

/** Run one simulation on the calling thread, for its whole result. */
archsim_status archsim_study_simulate(archsim_study_context *study, const archsim_run_options *run,
                                      archsim_result **out, archsim_error *err);

/** Run one trial on the calling thread. */
archsim_status archsim_study_run_here(archsim_study_context *study, const archsim_trial *trial,
                                      archsim_outcome *outcome, archsim_error *err);

/**
 * Run count trials on the workers. Each `together` of them in a row, which must divide count, run
 * on one simulator in that order, and so share what it keeps between runs.
 */
archsim_status archsim_study_run(archsim_study_context *study, const char *label,
                                 const archsim_trial *trials, size_t count, size_t together,
                                 archsim_outcome *outcomes, archsim_error *err);

/** The seed of a run's draw with that number. The first is the run's own. */
uint64_t archsim_draw_seed(uint64_t seed, size_t number);

archsim_outcome archsim_outcome_of(const archsim_result *result);

/** The energy if the same work took `seconds`, as it does with jitter. NaN if none is stated. */
archsim_energy archsim_outcome_energy(const archsim_outcome *outcome, double seconds);

/** The mean work of the processes over the most; 1 without work. */
double archsim_outcome_balance(const archsim_outcome *outcome);

#endif
