#include "core/study/fit/coverage.h"

#include <math.h>

#include "core/machine/power.h"
#include "core/study/uncertainty/outside.h"

/* How unequal two steps of a run length may be: a loop starts differently than it goes on. */
#define UNEVEN 0.01

static bool rises_evenly(double first, double second, double third)
{
    return second > first && fabs((third - second) / (second - first) - 1) < UNEVEN;
}

/* A run length adds operations and time in equal steps, and no data. */
static archsim_status is_run_length(archsim_study_context *study, const archsim_case *simulated,
                                    archsim_param_ref ref, const char *name, bool *is_length,
                                    archsim_error *err)
{
    const archsim_param *param = archsim_study_param(study, ref);
    double value = archsim_case_value(study, simulated, name);
    *is_length = !ref.of_machine && param->choice_count == 0 && value > 0;
    archsim_outcome at[3] = {0};
    for (int i = 0; *is_length && i < 3; i++) {
        archsim_setting longer = {name, NULL, value * (i + 1)};
        ARCHSIM_TRY(
            archsim_case_vary(study, simulated, longer, ARCHSIM_TOTALS, &at[i], is_length, err));
        if (i > 0)
            *is_length &= at[i].calls > at[0].calls && at[i].data_bytes == at[0].data_bytes;
    }
    *is_length = *is_length && rises_evenly(at[0].calls, at[1].calls, at[2].calls) &&
                 rises_evenly(at[0].makespan_s, at[1].makespan_s, at[2].makespan_s);
    return ARCHSIM_OK;
}

static const archsim_case *smallest_case(const archsim_measured *measured)
{
    const archsim_case *smallest = measured->cases;
    for (size_t i = 1; i < measured->case_count; i++) {
        if (measured->cases[i].outcome.processes < smallest->outcome.processes)
            smallest = &measured->cases[i];
    }
    return smallest;
}

static archsim_status list_names(archsim_coverage *coverage, archsim_settings fitted,
                                 archsim_error *err)
{
    archsim_study_context *study = coverage->measured->study;
    const archsim_algorithm *algorithm = study->algorithm;
    if (!algorithm->needs || !algorithm->procs)
        coverage->names[coverage->count++] = "cores";
    if (!algorithm->all_threads)
        coverage->names[coverage->count++] = "nodes";
    if (!algorithm->needs && !algorithm->all_threads)
        coverage->names[coverage->count++] = "threads";
    const archsim_case *smallest = smallest_case(coverage->measured);
    for (size_t i = 0; i < archsim_study_param_count(study); i++) {
        archsim_param_ref ref = archsim_study_ref(study, i);
        if (archsim_study_param(study, ref)->kind != ARCHSIM_PARAM_SETTABLE ||
            archsim_study_param(study, ref)->unranged || archsim_settings_set(study, fitted, ref) ||
            (ref.of_machine && archsim_machine_param_is_power(study->machine, ref.index)))
            continue;
        const char *name = archsim_param_full_name(study, ref, &study->scratch);
        bool is_length;
        ARCHSIM_TRY(is_run_length(study, smallest, ref, name, &is_length, err));
        if (!is_length)
            coverage->names[coverage->count++] = name;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_coverage_find(const archsim_measured *measured, archsim_settings fitted,
                                     archsim_coverage *coverage, archsim_error *err)
{
    archsim_study_context *study = measured->study;
    size_t most = 3 + archsim_study_param_count(study);
    *coverage = (archsim_coverage){
        .measured = measured,
        .names = archsim_workspace_alloc(&study->scratch, most, sizeof *coverage->names),
        .values =
            archsim_workspace_alloc(&study->scratch, most * measured->case_count, sizeof(double))};
    if (!coverage->names || !coverage->values)
        return archsim_no_memory(err);
    ARCHSIM_TRY(list_names(coverage, fitted, err));
    for (size_t i = 0; i < measured->case_count; i++) {
        for (size_t j = 0; j < coverage->count; j++)
            coverage->values[i * coverage->count + j] =
                archsim_case_value(study, &measured->cases[i], coverage->names[j]);
    }
    return ARCHSIM_OK;
}

archsim_measured_range *archsim_coverage_ranges(const archsim_coverage *coverage,
                                                const bool *chosen, archsim_workspace *space)
{
    archsim_measured_range *ranges =
        archsim_workspace_alloc(space, coverage->count, sizeof *ranges);
    for (size_t j = 0; ranges && j < coverage->count; j++) {
        ranges[j] = (archsim_measured_range){coverage->names[j], INFINITY, -INFINITY};
        for (size_t i = 0; i < coverage->measured->case_count; i++) {
            if (chosen && !chosen[i])
                continue;
            ranges[j].low = fmin(ranges[j].low, coverage->values[i * coverage->count + j]);
            ranges[j].high = fmax(ranges[j].high, coverage->values[i * coverage->count + j]);
        }
    }
    return ranges;
}
