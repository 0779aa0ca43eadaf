#include "core/study/sweep/combinations.h"

#include "core/placement/placement.h"
#include "core/text/words.h"

/* A pass through all parameters, which branches at each one that is searched. */
typedef struct {
    archsim_study_context *study;
    const archsim_searched *searched;
    const archsim_setting **settings; /* of each parameter, or NULL */
    archsim_values values;            /* empty unless the values to try depend on them */
    archsim_combination current;
    archsim_combinations *list;
    archsim_error *err;
} walk;

static bool has_company(const archsim_study_context *study, const archsim_searched *searched,
                        const archsim_param *param)
{
    for (size_t i = 0; param->search.with && i < searched->count; i++) {
        if (archsim_words_find(param->search.with,
                               archsim_study_param(study, searched->refs[i])->name) >= 0)
            return true;
    }
    return !param->search.with;
}

archsim_status archsim_searched_find(archsim_study_context *study, archsim_settings given,
                                     archsim_searched *searched, archsim_error *err)
{
    searched->count = 0;
    for (size_t i = 0; i < archsim_study_param_count(study); i++) {
        archsim_param_ref ref = archsim_study_ref(study, i);
        const archsim_param *param = archsim_study_param(study, ref);
        if (!param->takes_fastest || param->kind != ARCHSIM_PARAM_SETTABLE ||
            archsim_settings_set(study, given, ref) || !has_company(study, searched, param))
            continue;
        if (searched->count == ARCHSIM_MOST_SEARCHED_PARAMS)
            return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, param->location,
                                   "more than %d parameters are left to fastest(); set some",
                                   ARCHSIM_MOST_SEARCHED_PARAMS);
        searched->refs[searched->count] = ref;
        searched->names[searched->count++] = archsim_param_full_name(study, ref, &study->scratch);
    }
    return study->scratch.failed ? archsim_no_memory(err) : ARCHSIM_OK;
}

static archsim_status visit(walk *w, size_t index, size_t depth);

static archsim_status branch(walk *w, size_t index, size_t depth)
{
    archsim_param_ref ref = w->searched->refs[depth];
    const archsim_param *param = archsim_study_param(w->study, ref);
    archsim_value *values = w->values.of[ref.of_machine];
    archsim_env env = {.globals = values};
    int64_t multiple = 0, last = (int64_t)param->choice_count - 1, bound = INT64_MAX;
    if (param->search.divides) {
        ARCHSIM_TRY(archsim_expr_whole(param->search.divides, &env, &multiple, w->err));
        last = multiple;
    }
    if (param->search.up_to)
        ARCHSIM_TRY(archsim_expr_whole(param->search.up_to, &env, &bound, w->err));
    last = bound < last ? bound : last;
    if (last > ARCHSIM_MAX_THREADS)
        return archsim_fail_at(w->err, ARCHSIM_ERR_LIMIT, param->location,
                               "'%s' would be tried beyond %d; lower its up_to", param->name,
                               ARCHSIM_MAX_THREADS);
    for (int64_t value = !param->choice_count; value <= last; value++) {
        if (!param->choice_count && multiple % value != 0)
            continue;
        w->current.values[depth] = value;
        archsim_setting setting = {.number = (double)value};
        if (!values ||
            archsim_param_resolve(param, &setting, &env, &values[ref.index], NULL) == ARCHSIM_OK)
            ARCHSIM_TRY(visit(w, index + 1, depth + 1));
    }
    return ARCHSIM_OK;
}

static archsim_status visit(walk *w, size_t index, size_t depth)
{
    for (; index < archsim_study_param_count(w->study); index++) {
        archsim_param_ref ref = archsim_study_ref(w->study, index);
        if (depth < w->searched->count && ref.index == w->searched->refs[depth].index &&
            ref.of_machine == w->searched->refs[depth].of_machine)
            return branch(w, index, depth);
        archsim_value *values = w->values.of[ref.of_machine];
        if (values && w->settings &&
            archsim_param_resolve(archsim_study_param(w->study, ref), w->settings[index],
                                  &(archsim_env){.globals = values}, &values[ref.index],
                                  NULL) != ARCHSIM_OK)
            return ARCHSIM_OK;
    }
    if (w->list->count == ARCHSIM_MOST_COMBINATIONS)
        return archsim_fail(w->err, ARCHSIM_ERR_LIMIT,
                            "fastest() would try more than %d combinations; set some of its "
                            "parameters",
                            ARCHSIM_MOST_COMBINATIONS);
    return archsim_array_push(w->list, w->current) ? ARCHSIM_OK : archsim_no_memory(w->err);
}

static archsim_status prepare_values(walk *w, const archsim_run_options *run)
{
    archsim_study_context *study = w->study;
    archsim_outcome counts;
    ARCHSIM_TRY(archsim_study_count(study, run, &counts, w->err));
    w->settings = archsim_workspace_alloc(&study->scratch, archsim_study_param_count(study),
                                          sizeof *w->settings);
    if (!w->settings)
        return archsim_no_memory(w->err);
    for (size_t i = 0; i < run->setting_count; i++) {
        archsim_param_ref ref;
        if (archsim_study_find(study, run->settings[i].name, &ref))
            w->settings[ref.index +
                        ref.of_machine * archsim_study_params(study, false)->list.count] =
                &run->settings[i];
    }
    ARCHSIM_TRY(archsim_values_given(study, false, &counts, &w->values.of[false], w->err));
    return archsim_values_given(study, true, &counts, &w->values.of[true], w->err);
}

archsim_status archsim_combinations_list(archsim_study_context *study,
                                         const archsim_searched *searched,
                                         const archsim_run_options *run, archsim_combinations *list,
                                         archsim_error *err)
{
    walk w = {study, searched, .list = list, .err = err};
    for (size_t i = 0; i < searched->count && !w.settings; i++) {
        const archsim_param *param = archsim_study_param(study, searched->refs[i]);
        if (param->search.divides || param->search.up_to)
            ARCHSIM_TRY(prepare_values(&w, run));
    }
    return visit(&w, 0, 0);
}
