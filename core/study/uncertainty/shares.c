/* The share of a time that each speed decides, and the speeds' priors. */
#include <math.h>

#include "core/machine/machine.h"
#include "core/study/uncertainty/shares.h"

/* A rerun's step, in the slowdown's logarithm: long enough to meet a cost that is just hidden. */
#define STEP 0.3

/* Latency and bandwidth take equal parts of a message of about this size. */
#define HALF_RATE_BYTES 4096.0

/* Standard deviations of logarithms; docs/uncertainty.md says what they rest on. */
#define COUNTED_DEVIATION 1.1
#define STATED_DEVIATION 0.05
#define TIMED_DEVIATION 0.1
#define CARRIED_DEVIATION 0.25
#define UNSCALED_DEVIATION 0.4
static const double default_factors[ARCHSIM_SPEED_KINDS] = {[ARCHSIM_SPEED_MEMORY] = 1.4,
                                                            [ARCHSIM_SPEED_BANDWIDTH] = 1.5,
                                                            [ARCHSIM_SPEED_LATENCY] = 2,
                                                            [ARCHSIM_SPEED_STORAGE] = 2};

void archsim_shares_estimate(const archsim_outcome *outcome, double shares[ARCHSIM_SPEED_KINDS])
{
    const archsim_split *split = &outcome->split;
    double work_s = split->compute_s + split->memory_s, moving_s = split->transfer_s + split->io_s;
    /* Waiting is for someone else's work or data, but the busiest process's work is all work. */
    double moving = 0;
    if (moving_s > 0)
        moving = fmin(moving_s / (work_s + moving_s),
                      fmax(1 - outcome->most_work_s / outcome->makespan_s, 0));
    double work = work_s > 0 ? 1 - moving : 0;
    double storage = moving_s > 0 ? moving * split->io_s / moving_s : 0;
    double network = outcome->nodes > 1 ? moving - storage : 0;
    double delay =
        HALF_RATE_BYTES / (HALF_RATE_BYTES + outcome->transfer_bytes / fmax(outcome->transfers, 1));
    shares[ARCHSIM_SPEED_COMPUTE] = work_s > 0 ? work * split->compute_s / work_s : 0;
    shares[ARCHSIM_SPEED_MEMORY] =
        work - shares[ARCHSIM_SPEED_COMPUTE] + moving - storage - network;
    shares[ARCHSIM_SPEED_BANDWIDTH] = network * (1 - delay);
    shares[ARCHSIM_SPEED_LATENCY] = network * delay;
    shares[ARCHSIM_SPEED_STORAGE] = storage;
}

static bool can_depend_on(const archsim_case *simulated, archsim_speed_kind kind)
{
    const archsim_outcome *outcome = &simulated->outcome;
    if (kind == ARCHSIM_SPEED_STORAGE)
        return outcome->io_bytes > 0 && !outcome->io_untimed && outcome->makespan_s > 0;
    bool of_network = kind == ARCHSIM_SPEED_BANDWIDTH || kind == ARCHSIM_SPEED_LATENCY;
    return outcome->makespan_s > 0 &&
           (!of_network || (outcome->nodes > 1 && outcome->transfers > 0));
}

static archsim_trial slower_trial(archsim_study_context *study, const archsim_case *simulated,
                                  archsim_speed_kind kind)
{
    archsim_param_ref ref = archsim_slowdown_ref(kind);
    archsim_setting slower = {archsim_param_full_name(study, ref, &study->scratch), NULL,
                              archsim_value_real(simulated->values.of[true][ref.index]) *
                                  exp(STEP)};
    archsim_setting *kept = archsim_workspace_alloc(&study->scratch, 1, sizeof *kept);
    archsim_trial trial = simulated->trial;
    if (kept) {
        *kept = slower;
        archsim_trial_override(study, &trial, (archsim_settings){kept, 1});
    }
    return trial;
}

static double share_from(const archsim_case *simulated, const archsim_outcome *slower)
{
    double share = (slower->makespan_s / simulated->outcome.makespan_s - 1) / expm1(STEP);
    return share > 1e-6 ? fmin(share, 1) : 0;
}

archsim_status archsim_shares_rerun(archsim_study_context *study, archsim_case *simulated,
                                    unsigned kinds, archsim_error *err)
{
    archsim_trial trials[ARCHSIM_SPEED_KINDS];
    archsim_outcome outcomes[ARCHSIM_SPEED_KINDS];
    size_t count = 0;
    for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++) {
        if (kinds >> kind & 1 && can_depend_on(simulated, kind))
            trials[count++] = slower_trial(study, simulated, kind);
    }
    ARCHSIM_TRY(archsim_study_run(study, "intervals", trials, count, 1, outcomes, err));
    double *shares = simulated->shares, found = 0, estimated = 0;
    count = 0;
    for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++) {
        if (kinds >> kind & 1 && can_depend_on(simulated, kind))
            found += shares[kind] = share_from(simulated, &outcomes[count++]);
        else
            estimated += shares[kind];
    }
    for (archsim_speed_kind kind = 0; estimated > 0 && kind < ARCHSIM_SPEED_KINDS; kind++) {
        if (!(kinds >> kind & 1))
            shares[kind] *= fmax(1 - found, 0) / estimated;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_cases_find_shares(archsim_study_context *study, archsim_case *cases,
                                         size_t count, archsim_error *err)
{
    size_t room = count * ARCHSIM_SPEED_KINDS, used = 0;
    archsim_trial *trials = archsim_workspace_alloc(&study->scratch, room, sizeof *trials);
    archsim_outcome *outcomes = archsim_workspace_alloc(&study->scratch, room, sizeof *outcomes);
    if (!trials || !outcomes)
        return archsim_no_memory(err);
    for (size_t i = 0; i < room; i++) {
        if (can_depend_on(&cases[i / ARCHSIM_SPEED_KINDS], i % ARCHSIM_SPEED_KINDS))
            trials[used++] =
                slower_trial(study, &cases[i / ARCHSIM_SPEED_KINDS], i % ARCHSIM_SPEED_KINDS);
    }
    ARCHSIM_TRY(archsim_study_run(study, "shares", trials, used, 1, outcomes, err));
    for (archsim_case *one = cases; one < cases + count; one++) {
        one->has_shares = true;
        for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++)
            one->shares[kind] = can_depend_on(one, kind) ? share_from(one, outcomes++) : 0;
    }
    return ARCHSIM_OK;
}

static archsim_status find_param_kinds(archsim_study_context *study, archsim_error *err)
{
    const archsim_params *params = archsim_study_params(study, true);
    unsigned *kinds = archsim_workspace_alloc(&study->scratch, params->list.count, sizeof *kinds);
    if (!kinds)
        return archsim_no_memory(err);
    archsim_value *values;
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_machine_values(study, archsim_study_defines(study), &values, err));
    ARCHSIM_TRY(archsim_hardware_create(study->machine, values, &hardware, err));
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; status == ARCHSIM_OK && i < params->list.count; i++) {
        if (params->list.items[i].prior_factor > 1)
            status = archsim_hardware_speed_kinds(hardware, i, &kinds[i], err);
    }
    archsim_hardware_destroy(hardware);
    study->speed_kinds = kinds;
    return status;
}

archsim_status archsim_param_speed_kinds(archsim_study_context *study, archsim_param_ref ref,
                                         unsigned *kinds, archsim_error *err)
{
    *kinds = 0;
    if (!ref.of_machine || archsim_study_param(study, ref)->prior_factor <= 1)
        return ARCHSIM_OK;
    if (!study->speed_kinds)
        ARCHSIM_TRY(find_param_kinds(study, err));
    *kinds = study->speed_kinds[ref.index];
    return ARCHSIM_OK;
}

const archsim_stated_error *archsim_stated_speed(const archsim_study_context *study,
                                                 archsim_speed_kind kind)
{
    const archsim_stated_error *own = &study->algorithm->provenance.speeds[kind];
    return own->stated ? own : &study->machine->provenance.speeds[kind];
}

/* What a file states of a speed; else the mean prior of the parameters that set it; else
 * `otherwise`. */
static archsim_status find_prior(archsim_study_context *study, archsim_speed_kind kind,
                                 double otherwise, double *deviation, archsim_error *err)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < archsim_study_params(study, true)->list.count; i++) {
        archsim_param_ref ref = {true, i};
        unsigned kinds;
        ARCHSIM_TRY(archsim_param_speed_kinds(study, ref, &kinds, err));
        if (kinds >> kind & 1) {
            sum += log(archsim_study_param(study, ref)->prior_factor);
            count++;
        }
    }
    const archsim_stated_error *stated = archsim_stated_speed(study, kind);
    *deviation = stated->stated ? stated->deviation : count > 0 ? sum / count : otherwise;
    return ARCHSIM_OK;
}

/* Only a run with both measured and other computing needs a rerun to tell their parts. */
static archsim_status find_timed_part(archsim_study_context *study, archsim_case *simulated,
                                      archsim_error *err)
{
    unsigned kinds = simulated->outcome.work_kinds;
    double compute = simulated->shares[ARCHSIM_SPEED_COMPUTE];
    simulated->timed_part = (kinds & ARCHSIM_WORK_TIMED) != 0;
    if (simulated->timed_part == 0 || !(kinds & (ARCHSIM_WORK_COUNTED | ARCHSIM_WORK_STATED)) ||
        compute == 0)
        return ARCHSIM_OK;
    archsim_trial trial = simulated->trial;
    archsim_outcome slower;
    trial.run.timed_factor = exp(STEP);
    ARCHSIM_TRY(archsim_study_run(study, "intervals", &trial, 1, 1, &slower, err));
    simulated->timed_part = fmin(share_from(simulated, &slower) / compute, 1);
    return ARCHSIM_OK;
}

archsim_status archsim_speed_priors(archsim_study_context *study, archsim_case *simulated,
                                    bool with_whole_runs, double deviations[ARCHSIM_SPEED_KINDS],
                                    archsim_error *err)
{
    for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++)
        ARCHSIM_TRY(find_prior(study, kind,
                               kind == ARCHSIM_SPEED_COMPUTE ? COUNTED_DEVIATION
                                                             : log(default_factors[kind]),
                               &deviations[kind], err));
    ARCHSIM_TRY(find_timed_part(study, simulated, err));
    unsigned kinds = simulated->outcome.work_kinds;
    /* Whole runs may show that code is slower in the program than it was when timed alone. */
    double least = with_whole_runs ? TIMED_DEVIATION : 0;
    double timed = kinds & ARCHSIM_WORK_UNSCALED  ? UNSCALED_DEVIATION
                   : kinds & ARCHSIM_WORK_CARRIED ? CARRIED_DEVIATION
                                                  : least;
    if (kinds & ARCHSIM_WORK_CARRIED)
        timed = fmax(timed, study->algorithm->provenance.speeds[ARCHSIM_SPEED_COMPUTE].deviation);
    double other = kinds & ARCHSIM_WORK_COUNTED ? deviations[ARCHSIM_SPEED_COMPUTE]
                                                : fmax(STATED_DEVIATION, least);
    deviations[ARCHSIM_SPEED_COMPUTE] =
        hypot(simulated->timed_part * timed, (1 - simulated->timed_part) * other);
    return ARCHSIM_OK;
}
