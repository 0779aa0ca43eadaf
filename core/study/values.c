#include "core/study/values.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/calibration/calibration.h"
#include "core/machine/machine.h"
#include "core/study/tariff.h"

archsim_settings archsim_settings_join(archsim_study_context *study, archsim_settings a,
                                       archsim_settings b)
{
    if (a.count == 0)
        return b;
    archsim_setting *items =
        archsim_workspace_alloc(&study->scratch, a.count + b.count, sizeof *items);
    if (!items)
        return (archsim_settings){0};
    memcpy(items, a.items, a.count * sizeof *items);
    if (b.count > 0)
        memcpy(items + a.count, b.items, b.count * sizeof *items);
    return (archsim_settings){items, a.count + b.count};
}

archsim_settings archsim_study_defines(const archsim_study_context *study)
{
    return (archsim_settings){study->options.run.settings, study->options.run.setting_count};
}

archsim_trial archsim_study_trial(archsim_study_context *study, archsim_settings beneath)
{
    archsim_trial trial = {.run = study->options.run};
    trial.run.settings = beneath.items;
    trial.run.setting_count = beneath.count;
    trial.run.detail = ARCHSIM_SUMMARY;
    archsim_trial_override(study, &trial, archsim_study_defines(study));
    return trial;
}

archsim_settings archsim_trial_settings(const archsim_trial *trial)
{
    return (archsim_settings){trial->run.settings, trial->run.setting_count};
}

void archsim_trial_override(archsim_study_context *study, archsim_trial *trial,
                            archsim_settings above)
{
    archsim_settings all = archsim_settings_join(study, archsim_trial_settings(trial), above);
    trial->run.settings = all.items;
    trial->run.setting_count = all.count;
}

size_t archsim_study_param_count(const archsim_study_context *study)
{
    return archsim_study_params(study, false)->list.count +
           archsim_study_params(study, true)->list.count;
}

archsim_param_ref archsim_study_ref(const archsim_study_context *study, size_t index)
{
    size_t own = archsim_study_params(study, false)->list.count;
    return (archsim_param_ref){index >= own, index >= own ? index - own : index};
}

bool archsim_study_find(const archsim_study_context *study, const char *name,
                        archsim_param_ref *ref)
{
    return archsim_params_find(archsim_study_params(study, true),
                               archsim_study_params(study, false), name, ref, NULL) == ARCHSIM_OK;
}

const archsim_param *archsim_study_param(const archsim_study_context *study, archsim_param_ref ref)
{
    return &archsim_study_params(study, ref.of_machine)->list.items[ref.index];
}

const char *archsim_column_spelling(const archsim_study_context *study, const char *header)
{
    const char *spelling = NULL;
    for (size_t i = 0; i < archsim_study_param_count(study); i++) {
        const archsim_param *param = archsim_study_param(study, archsim_study_ref(study, i));
        if (param->kind != ARCHSIM_PARAM_SETTABLE || strcasecmp(param->name, header) != 0)
            continue;
        if (!spelling || strcmp(param->name, header) == 0)
            spelling = param->name;
    }
    return spelling;
}

bool archsim_settings_set(const archsim_study_context *study, archsim_settings settings,
                          archsim_param_ref ref)
{
    const char *name = archsim_study_param(study, ref)->name;
    for (size_t i = 0; i < settings.count; i++) {
        archsim_param_ref set;
        if (strstr(settings.items[i].name, name) &&
            archsim_study_find(study, settings.items[i].name, &set) &&
            set.of_machine == ref.of_machine && set.index == ref.index)
            return true;
    }
    return false;
}

static const char *full_name(archsim_workspace *space, bool of_machine, const char *name)
{
    return archsim_workspace_printf(space, "%s.%s", of_machine ? "machine" : "algorithm", name);
}

const char *archsim_param_full_name(const archsim_study_context *study, archsim_param_ref ref,
                                    archsim_workspace *space)
{
    return full_name(space, ref.of_machine, archsim_study_param(study, ref)->name);
}

archsim_status archsim_values_given(archsim_study_context *study, bool of_machine,
                                    const archsim_outcome *outcome, archsim_value **out,
                                    archsim_error *err)
{
    size_t count = archsim_study_params(study, of_machine)->list.count;
    archsim_value *values = archsim_workspace_alloc(&study->scratch, count, sizeof *values);
    if (!values)
        return archsim_no_memory(err);
    *out = values;
    if (of_machine) {
        values[ARCHSIM_MACHINE_CORES] = archsim_integer(outcome->cores);
    } else {
        values[ARCHSIM_GLOBAL_CORES] = archsim_integer(outcome->cores);
        values[ARCHSIM_GLOBAL_THREADS] = archsim_integer(outcome->threads);
        values[ARCHSIM_GLOBAL_PROCS] = archsim_integer(outcome->processes);
    }
    return ARCHSIM_OK;
}

static archsim_status resolve_set(archsim_study_context *study, bool of_machine,
                                  archsim_settings settings, const archsim_outcome *outcome,
                                  archsim_value **out, archsim_error *err)
{
    ARCHSIM_TRY(archsim_values_given(study, of_machine, outcome, out, err));
    return archsim_params_resolve(archsim_study_params(study, true),
                                  archsim_study_params(study, false), of_machine, settings.items,
                                  settings.count, *out, err);
}

archsim_status archsim_values_resolve(archsim_study_context *study, const archsim_run_options *run,
                                      const archsim_outcome *outcome, archsim_values *values,
                                      archsim_error *err)
{
    archsim_settings settings = {run->settings, run->setting_count};
    ARCHSIM_TRY(resolve_set(study, false, settings, outcome, &values->of[false], err));
    return resolve_set(study, true, settings, outcome, &values->of[true], err);
}

archsim_status archsim_machine_values(archsim_study_context *study, archsim_settings settings,
                                      archsim_value **values, archsim_error *err)
{
    archsim_outcome asked = {.cores = study->options.run.cores > 0 ? study->options.run.cores : 1};
    return resolve_set(study, true, settings, &asked, values, err);
}

archsim_status archsim_param_limits(const archsim_param *param, const archsim_value *values,
                                    double *low, double *high, archsim_error *err)
{
    archsim_value least = archsim_real(-INFINITY), most = archsim_real(INFINITY);
    archsim_env env = {.globals = values};
    if (param->min)
        ARCHSIM_TRY(archsim_expr_eval(param->min, &env, &least, err));
    if (param->max)
        ARCHSIM_TRY(archsim_expr_eval(param->max, &env, &most, err));
    *low = archsim_value_real(least);
    *high = archsim_value_real(most);
    return ARCHSIM_OK;
}

/* Another machine keeps its own figures, off by the factor by which the fitted one's were. */
static archsim_status carry(archsim_study_context *study, const archsim_fitted *fitted,
                            archsim_param_ref ref, double *value, archsim_error *err)
{
    archsim_value *defaults;
    ARCHSIM_TRY(archsim_machine_values(study, (archsim_settings){0}, &defaults, err));
    double low, high, factor = fitted->prior > 0 ? fitted->value / fitted->prior : 1;
    ARCHSIM_TRY(archsim_param_limits(archsim_study_param(study, ref), defaults, &low, &high, err));
    *value = fmin(fmax(factor * archsim_value_real(defaults[ref.index]), low), high);
    return ARCHSIM_OK;
}

/* So many prior deviations from its default, a value makes up for something that is wrong. */
#define UNPHYSICAL_DEVIATIONS 3.0

/* A machine may be slower than its stated speeds, but not much faster. */
#define LEAST_SLOWDOWN 0.5

static void check_physical(archsim_study_context *study, archsim_applied *applied,
                           const archsim_fitted *fitted, const archsim_param *param)
{
    double moved = fabs(log(fitted->value / fitted->prior));
    if (fitted->prior_factor <= 1 || !(moved > UNPHYSICAL_DEVIATIONS * log(fitted->prior_factor) ||
                                       (param->implicit && fitted->value < LEAST_SLOWDOWN)))
        return;
    applied->unphysical = true;
    archsim_workspace_note(study->space,
                           "%s is fitted at %s, a factor of %.3g from its default and far outside "
                           "its physical range. Check the runs' units and columns, and whether the "
                           "model lacks or overstates a cost.",
                           fitted->name, fitted->text, exp(moved));
}

/* Leaves the setting's name NULL for a parameter that does not carry to this machine. */
static archsim_status apply_one(archsim_study_context *study, archsim_applied *applied,
                                const archsim_fitted *fitted, archsim_setting *setting,
                                archsim_error *err)
{
    const char *name = full_name(&study->scratch, fitted->of_machine, fitted->name);
    bool foreign = applied->carried && fitted->of_machine;
    archsim_param_ref ref;
    const archsim_param *param =
        archsim_study_find(study, name, &ref) ? archsim_study_param(study, ref) : NULL;
    if (!param || param->kind != ARCHSIM_PARAM_SETTABLE ||
        strcmp(archsim_base_unit(param->dimension).text, fitted->unit) != 0) {
        applied->edited |= !foreign;
        if (foreign || !param)
            return ARCHSIM_OK;
        return archsim_bad_input(err, (archsim_location){.file = applied->calibration->origin},
                                 "the calibration sets %s to %s, and the model has no such "
                                 "parameter in that unit; fit it again",
                                 name, fitted->text);
    }
    *setting = (archsim_setting){.name = name, .number = fitted->value};
    check_physical(study, applied, fitted, param);
    if (foreign)
        ARCHSIM_TRY(carry(study, fitted, ref, &setting->number, err));
    if (fitted->prior_factor > 1 && archsim_settings_set(study, archsim_study_defines(study), ref))
        archsim_workspace_note(study->space, "-D %s overrides its calibrated value, %s.",
                               fitted->name,
                               archsim_quantity_format(setting->number, param->dimension).text);
    return ARCHSIM_OK;
}

/* A shipped calibration is made again whenever its built-in model changes. */
static archsim_status check_model(archsim_study_context *study, archsim_applied *applied,
                                  archsim_error *err)
{
    const archsim_calibration *calibration = applied->calibration;
    uint64_t machine = calibration->machine_hash, algorithm = calibration->algorithm_hash;
    if (machine && !applied->carried && !(calibration->shipped && study->machine->builtin))
        ARCHSIM_TRY(archsim_machine_hash(study->machine, &machine, err));
    if (algorithm && !(calibration->shipped && study->algorithm->builtin))
        ARCHSIM_TRY(archsim_algorithm_hash(study->algorithm, &algorithm, err));
    applied->edited |=
        machine != calibration->machine_hash || algorithm != calibration->algorithm_hash;
    if (calibration->fitted_run_count == 0 && calibration->origin)
        archsim_workspace_note(
            study->space,
            "The calibration is from archsim 0.1.0, whose rules for messages and built-in models "
            "have changed since. It says nothing of the network until you fit its runs again.");
    return ARCHSIM_OK;
}

static void list_rival(archsim_study_context *study, archsim_applied *applied)
{
    const archsim_calibration *calibration = applied->calibration;
    archsim_setting *rival =
        archsim_workspace_alloc(&study->scratch, calibration->parameter_count, sizeof *rival);
    applied->rival.items = rival;
    for (size_t i = 0; rival && i < calibration->parameter_count; i++) {
        archsim_param_ref ref;
        const char *name = applied->settings.items[i].name;
        if (calibration->parameters[i].rival > 0 && archsim_study_find(study, name, &ref) &&
            !archsim_settings_set(study, archsim_study_defines(study), ref))
            rival[applied->rival.count++] =
                (archsim_setting){name, NULL, calibration->parameters[i].rival};
    }
}

archsim_status archsim_calibration_apply(archsim_study_context *study,
                                         const archsim_calibration *calibration,
                                         archsim_applied *applied, archsim_error *err)
{
    *applied = (archsim_applied){.calibration = calibration};
    if (!calibration)
        return ARCHSIM_OK;
    if (strcmp(calibration->algorithm, study->algorithm->name) != 0)
        return archsim_bad_input(err, (archsim_location){.file = calibration->origin},
                                 "the calibration is for the algorithm '%s', not '%s'; make one "
                                 "with archsim fit",
                                 calibration->algorithm, study->algorithm->name);
    const char *machine = archsim_machine_name(study->machine);
    applied->carried = strcmp(calibration->machine, machine) != 0;
    if (applied->carried)
        archsim_workspace_note(
            study->space,
            "The calibration was made on %s. Carried to another machine, its fitted "
            "factors apply to that one's own figures, and the interval is wider.",
            calibration->machine);
    archsim_setting *settings = archsim_workspace_alloc(
        &study->scratch, calibration->parameter_count + calibration->range_count + 1,
        sizeof *settings);
    if (!settings)
        return archsim_no_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < calibration->parameter_count; i++) {
        ARCHSIM_TRY(apply_one(study, applied, &calibration->parameters[i], &settings[count], err));
        count += settings[count].name != NULL;
    }
    for (size_t i = 0; i < calibration->range_count; i++) {
        const archsim_measured_range *range = &calibration->ranges[i];
        archsim_param_ref ref;
        if (range->low == range->high && archsim_study_find(study, range->name, &ref) &&
            archsim_study_param(study, ref)->remembered && !(ref.of_machine && applied->carried))
            settings[count++] = (archsim_setting){.name = range->name, .number = range->low};
    }
    applied->settings = (archsim_settings){settings, count};
    ARCHSIM_TRY(check_model(study, applied, err));
    if (!applied->carried && !applied->edited)
        list_rival(study, applied);
    return ARCHSIM_OK;
}

/* Whether the machine calls its watts assumed, and -D sets none of them. */
static bool power_is_assumed(const archsim_study_context *study)
{
    const archsim_stated_error *power = &study->machine->provenance.power;
    bool assumed = power->stated && !power->measured;
    for (size_t i = 0; assumed && i < archsim_study_params(study, true)->list.count; i++) {
        archsim_param_ref ref = {true, i};
        assumed = !archsim_study_param(study, ref)->dimension.joules ||
                  !archsim_settings_set(study, archsim_study_defines(study), ref);
    }
    return assumed;
}

static const char *format_value(const archsim_param *param, double number, archsim_workspace *space)
{
    bool whole = number == floor(number) && fabs(number) < 1e15;
    if (whole && number >= 0 && number < (double)param->choice_count)
        return archsim_workspace_text(space, param->choices[(size_t)number]);
    if (archsim_dimension_equal(param->dimension, ARCHSIM_NUMBER))
        return archsim_workspace_printf(space, "%.*g", whole ? 15 : 4, number);
    return archsim_workspace_text(space, archsim_quantity_format(number, param->dimension).text);
}

archsim_used_value archsim_value_describe(archsim_study_context *study, archsim_param_ref ref,
                                          archsim_value value)
{
    const archsim_param *param = archsim_study_param(study, ref);
    archsim_param_ref found;
    bool is_unique = archsim_study_find(study, param->name, &found);
    return (archsim_used_value){
        .name = is_unique ? archsim_workspace_text(study->space, param->name)
                          : archsim_param_full_name(study, ref, study->space),
        .text = format_value(param, archsim_value_real(value), study->space),
        .number = archsim_value_real(value),
        .of_machine = ref.of_machine,
        .from = ARCHSIM_FROM_SETTING};
}

static void list_values(archsim_study_context *study, const archsim_applied *applied,
                        const archsim_values *values, archsim_settings varied,
                        archsim_subject *subject)
{
    archsim_used_value *used =
        archsim_workspace_alloc(study->space, archsim_study_param_count(study), sizeof *used);
    subject->values = used;
    for (size_t i = 0; used && i < archsim_study_param_count(study); i++) {
        archsim_param_ref ref = archsim_study_ref(study, i);
        if (archsim_study_param(study, ref)->kind != ARCHSIM_PARAM_SETTABLE ||
            archsim_settings_set(study, varied, ref))
            continue;
        archsim_used_value value =
            archsim_value_describe(study, ref, values->of[ref.of_machine][ref.index]);
        if (!archsim_settings_set(study, archsim_study_defines(study), ref))
            value.from = archsim_settings_set(study, applied->settings, ref)
                             ? ARCHSIM_FROM_CALIBRATION
                         : archsim_study_param(study, ref)->from_input ? ARCHSIM_FROM_INPUT
                                                                       : ARCHSIM_FROM_DEFAULT;
        subject->assumed_speeds |= ref.of_machine && value.from == ARCHSIM_FROM_DEFAULT &&
                                   archsim_study_param(study, ref)->prior_factor > 0;
        if (value.from != ARCHSIM_FROM_DEFAULT || !archsim_study_param(study, ref)->implicit)
            used[subject->value_count++] = value;
    }
}

static const char *accelerator_of(const archsim_study_context *study, const archsim_values *values)
{
    archsim_hardware *hardware;
    if (!study->algorithm->or_cores ||
        archsim_hardware_create(study->machine, values->of[true], &hardware, NULL) != ARCHSIM_OK)
        return study->algorithm->needs;
    const char *accelerator = archsim_accelerator_on(study->algorithm, hardware);
    archsim_hardware_destroy(hardware);
    return accelerator;
}

void archsim_subject_fill(archsim_study_context *study, const archsim_applied *applied,
                          const archsim_values *values, archsim_settings varied,
                          archsim_subject *subject)
{
    *subject = (archsim_subject){
        .machine = archsim_workspace_text(study->space, archsim_machine_name(study->machine)),
        .algorithm = archsim_workspace_text(study->space, study->algorithm->name),
        .seed = study->options.run.seed,
        .samples = study->options.samples,
        .assumed_power = power_is_assumed(study),
        .processor = archsim_processor_name(accelerator_of(study, values))};
    const archsim_calibration *calibration = applied->calibration;
    if (calibration) {
        const char *origin = calibration->origin ? calibration->origin : "fitted";
        subject->calibration = archsim_workspace_printf(
            study->space, "%s, from %zu run%s on %s", calibration->shipped ? "shipped" : origin,
            calibration->run_count, calibration->run_count == 1 ? "" : "s", calibration->machine);
    }
    list_values(study, applied, values, varied, subject);
}
