#include "archsim/partition.h"

#include "core/mapping/mesh/compare.h"
#include "core/study/uncertainty/assess.h"

typedef struct {
    const archsim_mesh *mesh;
    archsim_split_comparison *found; /* by the study's algorithm */
} request;

static archsim_status partition(archsim_study_context *study, const void *input, void *output,
                                archsim_error *err)
{
    static const archsim_setting one_step = {"algorithm.steps", "1", 0};
    const request *asked = input;
    archsim_split_comparison *found = asked->found;
    found->arena = &study->space->arena;
    archsim_case only = {0};
    ARCHSIM_TRY(archsim_evidence_of(study, study->options.calibration, &only.evidence, err));
    const archsim_applied *applied = archsim_evidence_applied(only.evidence);
    only.trial = archsim_study_trial(study, applied->settings);
    archsim_trial_override(study, &only.trial, (archsim_settings){&one_step, 1});
    archsim_result *run;
    ARCHSIM_TRY(archsim_study_simulate(study, &only.trial.run, &run, err));
    only.outcome = archsim_outcome_of(run);
    archsim_result_destroy(run);

    ARCHSIM_TRY(archsim_values_resolve(study, &only.trial.run, &only.outcome, &only.values, err));
    ARCHSIM_TRY(archsim_cases_assess(study, &only, 1, err));
    archsim_cases_note_outside(study, &only, 1);
    archsim_partitioning *result = output;
    *result = (archsim_partitioning){.step = only.forecast,
                                     .cores = only.outcome.cores,
                                     .nodes = only.outcome.nodes,
                                     .mesh = asked->mesh,
                                     .ranks = found->ranks,
                                     .parts = found->parts,
                                     .part_count = found->part_count,
                                     .scores = found->scores,
                                     .score_count = found->score_count};
    archsim_subject_fill(study, applied, &only.values, (archsim_settings){&one_step, 1},
                         &result->subject);
    if (!result->mesh->nodes)
        archsim_workspace_note(study->space,
                               "A graph has no coordinates, so bisection and slabs go by the "
                               "hops from far-off cells.");
    return ARCHSIM_OK;
}

static archsim_status check_request(const archsim_algorithm *algorithm,
                                    const archsim_study_options *options, archsim_error *err)
{
    const archsim_mesh *mesh = archsim_mesh_of(algorithm);
    if (!mesh)
        return archsim_bad_input(err, (archsim_location){.file = algorithm->location.file},
                                 "this is not a mesh; give a Gmsh mesh or a METIS graph");
    int64_t threads = options && options->run.threads ? options->run.threads : 1;
    if (mesh->parts && options && options->run.cores &&
        options->run.cores != mesh->part_count * threads)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "the partition file has %d parts; to compare it, use -n %lld",
                            mesh->part_count, (long long)mesh->part_count * threads);
    return ARCHSIM_OK;
}

archsim_status archsim_partition(const archsim_machine *machine, const archsim_algorithm *algorithm,
                                 const archsim_study_options *options, archsim_partitioning **out,
                                 archsim_error *err)
{
    *out = NULL;
    ARCHSIM_TRY(check_request(algorithm, options, err));
    archsim_arena arena = {0};
    archsim_split_comparison found = {0};
    const archsim_algorithm *comparing = archsim_comparing(algorithm, &found, &arena);
    if (!comparing)
        return archsim_no_memory(err);
    const archsim_study_kind kind = {sizeof **out, partition, NULL};
    archsim_status status =
        archsim_study_perform(&kind, machine, comparing, options,
                              &(request){archsim_mesh_of(algorithm), &found}, out, err);
    archsim_arena_clear(&arena);
    return status;
}

void archsim_partitioning_destroy(archsim_partitioning *partitioning)
{
    archsim_workspace_destroy(partitioning);
}
