/* Giving parameters their values. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/expr/params.h"

static const archsim_param *find_in(const archsim_params *params, const char *name)
{
    for (size_t i = 0; params && i < params->list.count; i++) {
        if (strcmp(params->list.items[i].name, name) == 0)
            return &params->list.items[i];
    }
    return NULL;
}

static bool is_settable(const archsim_param *param)
{
    return param && param->kind == ARCHSIM_PARAM_SETTABLE;
}

static archsim_status unknown_param(const archsim_params *const sets[2], const char *name,
                                    const char *typed, archsim_error *err)
{
    if (!err)
        return ARCHSIM_ERR_INPUT;
    archsim_suggestion suggestion = {.wanted = name};
    archsim_error known = {{0}};
    for (int set = 0; set < 2; set++) {
        for (size_t i = 0; sets[set] && i < sets[set]->list.count; i++) {
            const archsim_param *param = &sets[set]->list.items[i];
            if (!is_settable(param) || param->implicit)
                continue;
            archsim_suggestion_offer(&suggestion, param->name);
            archsim_error_append(&known, "%s%s", known.message[0] ? ", " : "", param->name);
        }
    }
    archsim_error_set(err, (archsim_location){0}, "there is no parameter '%s'", typed);
    archsim_error_suggest(err, &suggestion);
    if (!suggestion.nearest && known.message[0])
        archsim_error_append(err, "; the parameters are %s", known.message);
    return ARCHSIM_ERR_INPUT;
}

static bool skip_prefix(const char **text, const char *prefix)
{
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (found)
        *text += strlen(prefix);
    return found;
}

archsim_status archsim_params_find(const archsim_params *machine, const archsim_params *algorithm,
                                   const char *name, archsim_param_ref *ref, archsim_error *err)
{
    const char *typed = name;
    if (skip_prefix(&name, "machine."))
        algorithm = NULL;
    else if (skip_prefix(&name, "algorithm."))
        machine = NULL;
    const archsim_param *in_machine = find_in(machine, name);
    const archsim_param *in_algorithm = find_in(algorithm, name);
    if (is_settable(in_machine) && is_settable(in_algorithm))
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "both the machine and the algorithm have a parameter '%s'; write "
                            "machine.%s or algorithm.%s",
                            name, name, name);
    if (machine && is_settable(in_machine)) {
        *ref = (archsim_param_ref){true, (size_t)(in_machine - machine->list.items)};
        return ARCHSIM_OK;
    }
    if (algorithm && is_settable(in_algorithm)) {
        *ref = (archsim_param_ref){false, (size_t)(in_algorithm - algorithm->list.items)};
        return ARCHSIM_OK;
    }
    const archsim_param *fixed = in_algorithm ? in_algorithm : in_machine;
    if (!fixed)
        return unknown_param((const archsim_params *[]){algorithm, machine}, name, typed, err);
    if (fixed->kind == ARCHSIM_PARAM_GIVEN)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "'%s' is not a parameter; it follows from -n and --threads", name);
    return archsim_bad_input(err, fixed->location,
                             "'%s' is a <let>, which cannot be set; make it a <param>", name);
}

/* In any letter case; of choices that differ only in that, the exact one. */
static archsim_status choice_value(const archsim_param *param, const char *text,
                                   archsim_value *value, archsim_error *err)
{
    int64_t found = -1;
    archsim_suggestion suggestion = {.wanted = text};
    for (size_t i = 0; i < param->choice_count; i++) {
        if ((found < 0 ? strcasecmp : strcmp)(param->choices[i], text) == 0)
            found = (int64_t)i;
    }
    *value = archsim_integer(found);
    if (found >= 0)
        return ARCHSIM_OK;
    for (size_t i = 0; i < param->choice_count; i++)
        archsim_suggestion_offer(&suggestion, param->choices[i]);
    archsim_error_set(err, (archsim_location){0}, "parameter '%s' cannot be '%s'", param->name,
                      text);
    archsim_error_suggest(err, &suggestion);
    for (size_t i = 0; i < param->choice_count && !suggestion.nearest; i++)
        archsim_error_append(err, "%s%s", i ? ", " : "; the choices are ", param->choices[i]);
    return ARCHSIM_ERR_INPUT;
}

static archsim_status text_value(const archsim_param *param, const char *text, archsim_value *value,
                                 archsim_error *err)
{
    static const char *const truths[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < ARCHSIM_COUNT(truths); i++)
        text = strcasecmp(text, truths[i]) == 0 ? truths[i % 2] : text;
    archsim_arena arena = {0};
    const archsim_expr *expr;
    archsim_status status = archsim_expr_compile(text, NULL, &param->dimension,
                                                 (archsim_location){0}, &arena, &expr, err);
    if (status == ARCHSIM_OK && archsim_expr_is_random(expr))
        status = archsim_fail(err, ARCHSIM_ERR_INPUT, "'%s' is not a constant", text);
    if (status == ARCHSIM_OK)
        status = archsim_expr_eval(expr, &(archsim_env){0}, value, err);
    archsim_arena_clear(&arena);
    if (status != ARCHSIM_OK && err)
        archsim_error_set(err, (archsim_location){0}, "parameter '%s': %s", param->name,
                          err->message);
    return status;
}

static archsim_status check_whole(const archsim_param *param, archsim_value *value,
                                  archsim_error *err)
{
    int64_t whole;
    if (!param->whole)
        return ARCHSIM_OK;
    if (!archsim_value_whole(archsim_value_snapped(*value), &whole))
        return archsim_bad_input(
            err, param->location, "'%s' is %s, but must be a whole number within 64 bits",
            param->name, archsim_quantity_exact(value->real, param->dimension).text);
    if (param->choice_count && (whole < 0 || (size_t)whole >= param->choice_count))
        return archsim_bad_input(err, param->location, "'%s' has no choice number %lld",
                                 param->name, (long long)whole);
    *value = archsim_integer(whole);
    return ARCHSIM_OK;
}

archsim_status archsim_param_value(const archsim_param *param, const archsim_setting *setting,
                                   archsim_value *value, archsim_error *err)
{
    if (setting->text && param->choice_count)
        return choice_value(param, setting->text, value, err);
    if (setting->text) {
        ARCHSIM_TRY(text_value(param, setting->text, value, err));
        return check_whole(param, value, err);
    }
    if (!isfinite(setting->number))
        return archsim_fail(err, ARCHSIM_ERR_INPUT, "parameter '%s' is given no finite value",
                            param->name);
    /* A whole count or size is an integer, as it would be if it were given as text. */
    int64_t whole;
    *value = archsim_real(setting->number);
    if (param->dimension.seconds == 0 && param->prior_factor == 0 &&
        archsim_value_whole(*value, &whole))
        *value = archsim_integer(whole);
    return check_whole(param, value, err);
}

/* side is -1 for the least value and 1 for the greatest. */
static archsim_status check_bound(const archsim_param *param, archsim_value value,
                                  const archsim_expr *bound, int side, const archsim_env *env,
                                  archsim_error *err)
{
    archsim_value limit;
    if (!bound)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_expr_eval(bound, env, &limit, err));
    if (side * (archsim_value_real(value) - archsim_value_real(limit)) <= 0)
        return ARCHSIM_OK;
    archsim_error_set(err, param->location, "'%s' is %s, but must be at %s %s", param->name,
                      archsim_quantity_format(archsim_value_real(value), param->dimension).text,
                      side < 0 ? "least" : "most",
                      archsim_quantity_format(archsim_value_real(limit), param->dimension).text);
    if (param->about)
        archsim_error_append(err, " (%s)", param->about);
    /* A <let> checks a combination of values, so a sweep may go on with its other points. */
    return param->kind == ARCHSIM_PARAM_DERIVED ? ARCHSIM_ERR_CAPACITY : ARCHSIM_ERR_INPUT;
}

archsim_status archsim_param_resolve(const archsim_param *param, const archsim_setting *setting,
                                     const archsim_env *env, archsim_value *value,
                                     archsim_error *err)
{
    if (!setting && (param->kind == ARCHSIM_PARAM_GIVEN || !param->value))
        return ARCHSIM_OK;
    ARCHSIM_TRY(setting ? archsim_param_value(param, setting, value, err)
                        : archsim_expr_eval(param->value, env, value, err));
    ARCHSIM_TRY(check_whole(param, value, err));
    ARCHSIM_TRY(check_bound(param, *value, param->min, -1, env, err));
    return check_bound(param, *value, param->max, 1, env, err);
}

archsim_status archsim_params_resolve(const archsim_params *machine,
                                      const archsim_params *algorithm, bool of_machine,
                                      const archsim_setting *settings, size_t setting_count,
                                      archsim_value *values, archsim_error *err)
{
    const archsim_params *params = of_machine ? machine : algorithm;
    const archsim_setting **chosen = calloc(params->list.count + 1, sizeof *chosen);
    archsim_status status = chosen ? ARCHSIM_OK : archsim_no_memory(err);
    for (size_t i = 0; i < setting_count && status == ARCHSIM_OK; i++) {
        archsim_param_ref ref = {0};
        status = archsim_params_find(machine, algorithm, settings[i].name, &ref, err);
        if (status == ARCHSIM_OK && ref.of_machine == of_machine)
            chosen[ref.index] = &settings[i];
    }
    archsim_env env = {.globals = values};
    for (size_t i = 0; i < params->list.count && status == ARCHSIM_OK; i++)
        status = archsim_param_resolve(&params->list.items[i], chosen[i], &env, &values[i], err);
    free(chosen);
    return status;
}
