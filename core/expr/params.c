/* Declaring parameters. */
#include "core/expr/params.h"

#include <stdlib.h>
#include <string.h>

#include "core/text/words.h"

enum {
    MAX_NAMES = 10000,
    MAX_CHOICES = 100
};

static archsim_status count_names(archsim_params *params, size_t more, archsim_location location,
                                  archsim_error *err)
{
    params->name_count += more;
    if (params->name_count > MAX_NAMES)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, location,
                               "more than %d parameters, choices, lets and functions", MAX_NAMES);
    return ARCHSIM_OK;
}

static archsim_status check_new_name(const archsim_params *params, const char *name,
                                     archsim_location location, archsim_error *err)
{
    const archsim_scope *entry = archsim_scope_find(params->scope, name);
    if (!entry || entry->bank == ARCHSIM_CONSTANT || entry->bank == ARCHSIM_AMBIGUOUS)
        return ARCHSIM_OK;
    const archsim_param *earlier =
        entry->bank == ARCHSIM_GLOBAL ? &params->list.items[entry->slot] : NULL;
    if (earlier && earlier->kind == ARCHSIM_PARAM_GIVEN)
        return archsim_bad_input(err, location, "'%s' is given by the run; choose another name",
                                 name);
    archsim_location first = earlier ? earlier->location : entry->function->location;
    return archsim_bad_input(err, location, "'%s' is already declared at %s:%d", name,
                             first.file ? first.file : "", first.line);
}

/* Each choice is known as PARAMETER.word, and as the word alone where that hides nothing. */
static archsim_status push_choices(const archsim_scope **scope, const archsim_param *param,
                                   archsim_arena *arena, archsim_error *err)
{
    for (size_t i = 0; i < param->choice_count; i++) {
        archsim_scope entry = {.bank = ARCHSIM_CONSTANT, .slot = (int)i};
        entry.name = archsim_arena_printf(arena, "%s.%s", param->name, param->choices[i]);
        ARCHSIM_TRY(archsim_scope_push(scope, entry, arena, err));
        entry.name = param->choices[i];
        const archsim_scope *other = archsim_scope_find(*scope, entry.name);
        if (other && (other->bank != ARCHSIM_CONSTANT || other->slot == entry.slot))
            continue;
        entry.bank = other ? ARCHSIM_AMBIGUOUS : ARCHSIM_CONSTANT;
        ARCHSIM_TRY(archsim_scope_push(scope, entry, arena, err));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_params_add(archsim_params *params, const archsim_param *param,
                                  archsim_arena *arena, archsim_error *err)
{
    ARCHSIM_TRY(count_names(params, 1 + param->choice_count, param->location, err));
    ARCHSIM_TRY(check_new_name(params, param->name, param->location, err));
    ARCHSIM_TRY(push_choices(&params->scope, param, arena, err));
    archsim_scope entry = {.name = param->name,
                           .bank = ARCHSIM_GLOBAL,
                           .slot = (int)params->list.count,
                           .dimension = param->dimension};
    if (!archsim_array_push(&params->list, *param))
        return archsim_no_memory(err);
    return archsim_scope_push(&params->scope, entry, arena, err);
}

void archsim_params_clear(archsim_params *params)
{
    free(params->list.items);
    *params = (archsim_params){0};
}

void archsim_params_mark_followers(const archsim_params *params, bool *marks)
{
    for (size_t i = 0; i < params->list.count; i++) {
        const archsim_expr *value = params->list.items[i].value;
        marks[i] = marks[i] || (value && archsim_expr_reads_marked(value, marks));
    }
}

/* Words that each stand once. */
static archsim_status read_words(const archsim_xml *element, const char *attribute,
                                 archsim_arena *arena, const char *const **words, size_t *count,
                                 archsim_error *err)
{
    const char *text = archsim_xml_get(element, attribute);
    *words = archsim_words_split(text ? text : "", arena, count);
    if (!*words)
        return archsim_no_memory(err);
    if (*count > MAX_CHOICES)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, element->location, "more than %d %s",
                               MAX_CHOICES, attribute);
    for (size_t i = 0; i < *count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp((*words)[i], (*words)[j]) == 0)
                return archsim_bad_input(err, element->location, "'%s' stands twice in %s",
                                         (*words)[i], attribute);
        }
    }
    return ARCHSIM_OK;
}

archsim_status archsim_arguments_read(const archsim_xml *element, archsim_arena *arena,
                                      const char *const **names, size_t *count, archsim_error *err)
{
    ARCHSIM_TRY(read_words(element, "args", arena, names, count, err));
    for (size_t i = 0; i < *count; i++)
        ARCHSIM_TRY(archsim_name_check((*names)[i], element->location, err));
    return ARCHSIM_OK;
}

archsim_status archsim_params_add_function(archsim_params *params, const char *name,
                                           const archsim_function *function, archsim_arena *arena,
                                           archsim_error *err)
{
    ARCHSIM_TRY(count_names(params, 1, function->location, err));
    ARCHSIM_TRY(check_new_name(params, name, function->location, err));
    archsim_scope entry = {.name = name,
                           .bank = ARCHSIM_FUNCTION,
                           .function = archsim_arena_copy(arena, function, 1, sizeof *function)};
    if (!function->body || !entry.function)
        return archsim_no_memory(err);
    return archsim_scope_push(&params->scope, entry, arena, err);
}

static archsim_status read_function(archsim_params *params, const archsim_xml *element,
                                    const char *name, archsim_arena *arena, archsim_error *err)
{
    const char *body;
    ARCHSIM_TRY(archsim_xml_require(element, "value", &body, err));
    archsim_function function = {.body = archsim_arena_text(arena, body),
                                 .location = element->location};
    ARCHSIM_TRY(
        archsim_arguments_read(element, arena, &function.arguments, &function.argument_count, err));
    return archsim_params_add_function(params, name, &function, arena, err);
}

static archsim_status read_choices(const archsim_xml *element, archsim_arena *arena,
                                   archsim_param *param, archsim_error *err)
{
    if (!archsim_xml_get(element, "choices"))
        return ARCHSIM_OK;
    ARCHSIM_TRY(read_words(element, "choices", arena, &param->choices, &param->choice_count, err));
    for (size_t i = 0; i < param->choice_count; i++) {
        if (strspn(param->choices[i], "0123456789.-") == strlen(param->choices[i]))
            return archsim_bad_input(err, element->location,
                                     "the choice '%s' is a number, and choices are words; use min "
                                     "and max",
                                     param->choices[i]);
    }
    param->whole = true;
    return ARCHSIM_OK;
}

static archsim_status compile_fixed(const char *text, const archsim_scope *scope,
                                    const archsim_dimension *dimension, archsim_location location,
                                    archsim_arena *arena, const archsim_expr **out,
                                    archsim_error *err)
{
    if (!text)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_expr_compile(text, scope, dimension, location, arena, out, err));
    if (archsim_expr_is_random(*out))
        return archsim_bad_input(err, location,
                                 "'%.200s' draws at random, which only an operation or a <let> "
                                 "inside <process> can",
                                 text);
    return ARCHSIM_OK;
}

static archsim_status read_value(const archsim_params *params, const archsim_xml *element,
                                 archsim_arena *arena, archsim_param *param, archsim_error *err)
{
    const char *text;
    ARCHSIM_TRY(archsim_xml_require(
        element, param->kind == ARCHSIM_PARAM_SETTABLE ? "default" : "value", &text, err));
    param->takes_fastest = (param->choice_count > 0 || archsim_xml_get(element, "divides")) &&
                           strcmp(text, "fastest()") == 0;
    text = !param->takes_fastest ? text : param->choice_count > 0 ? param->choices[0] : "1";
    const archsim_scope *scope = params->scope;
    for (size_t i = 0; i < param->choice_count; i++) {
        archsim_scope entry = {.name = param->choices[i], .bank = ARCHSIM_CONSTANT, .slot = (int)i};
        ARCHSIM_TRY(archsim_scope_push(&scope, entry, arena, err));
        if (strcmp(text, entry.name) == 0) {
            param->value = archsim_expr_constant(archsim_integer(entry.slot), ARCHSIM_NUMBER,
                                                 param->location, arena);
            return param->value ? ARCHSIM_OK : archsim_no_memory(err);
        }
    }
    ARCHSIM_TRY(compile_fixed(text, scope, param->choice_count ? &ARCHSIM_NUMBER : NULL,
                              param->location, arena, &param->value, err));
    param->dimension = archsim_expr_dimension(param->value);
    return ARCHSIM_OK;
}

static archsim_status read_range(const archsim_params *params, const archsim_xml *element,
                                 archsim_arena *arena, archsim_param *param, archsim_error *err)
{
    enum {
        REAL,
        WHOLE,
        FLAG
    };
    int type = REAL;
    ARCHSIM_TRY(archsim_xml_choice(element, "type", "real whole flag", &type, err));
    param->whole |= type != REAL;
    const char *min = type == FLAG ? "0" : archsim_xml_get(element, "min");
    const char *max = type == FLAG ? "1" : archsim_xml_get(element, "max");
    ARCHSIM_TRY(compile_fixed(min, params->scope, &param->dimension, param->location, arena,
                              &param->min, err));
    return compile_fixed(max, params->scope, &param->dimension, param->location, arena, &param->max,
                         err);
}

/* After the parameter is added, so that its choices have names. */
static archsim_status read_search(archsim_params *params, const archsim_xml *element,
                                  archsim_arena *arena, archsim_error *err)
{
    archsim_param *param = &params->list.items[params->list.count - 1];
    const char *divides = archsim_xml_get(element, "divides");
    const char *up_to = archsim_xml_get(element, "up_to"), *with = archsim_xml_get(element, "with");
    if ((divides && (param->choice_count > 0 || !param->whole)) ||
        ((divides || up_to || with) && !param->takes_fastest))
        return archsim_bad_input(err, param->location,
                                 "divides=, up_to= and with= need default=\"fastest()\", and "
                                 "divides= also needs type=\"whole\"");
    const archsim_scope *scope = params->scope->outer;
    ARCHSIM_TRY(compile_fixed(divides, scope, &ARCHSIM_NUMBER, param->location, arena,
                              &param->search.divides, err));
    ARCHSIM_TRY(compile_fixed(up_to, scope, &ARCHSIM_NUMBER, param->location, arena,
                              &param->search.up_to, err));
    return !with || (param->search.with = archsim_arena_text(arena, with)) ? ARCHSIM_OK
                                                                           : archsim_no_memory(err);
}

static archsim_status read_prior(const archsim_xml *element, archsim_param *param,
                                 archsim_error *err)
{
    const char *text = archsim_xml_get(element, "fit");
    if (!text)
        return ARCHSIM_OK;
    if (param->whole)
        return archsim_bad_input(err, param->location,
                                 "'%s' takes whole values only, so it cannot be fitted",
                                 param->name);
    archsim_value factor;
    if (archsim_quantity_parse(text, ARCHSIM_NUMBER, param->location, &factor, NULL) !=
            ARCHSIM_OK ||
        archsim_value_real(factor) <= 1)
        return archsim_bad_input(err, param->location,
                                 "fit=\"%s\" must be a factor above 1: fit=\"2\" says that the "
                                 "default is likely right to a factor of 2",
                                 text);
    param->prior_factor = archsim_value_real(factor);
    return ARCHSIM_OK;
}

static archsim_status count_terms(archsim_params *params, const archsim_param *param,
                                  archsim_error *err)
{
    const archsim_expr *parts[] = {param->value, param->min, param->max};
    for (size_t i = 0; i < ARCHSIM_COUNT(parts); i++) {
        if (parts[i])
            ARCHSIM_TRY(archsim_expr_count_terms(parts[i], &params->terms, err));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_params_read(archsim_params *params, const archsim_xml *element,
                                   archsim_arena *arena, archsim_error *err)
{
    bool settable = strcmp(element->name, "param") == 0;
    bool function = strcmp(element->name, "function") == 0;
    ARCHSIM_TRY(archsim_xml_check(element,
                                  settable
                                      ? "name default about type min max choices divides up_to "
                                        "with ranged remembered fit"
                                  : function ? "name args value about"
                                             : "name value about type min max",
                                  "", err));
    const char *name;
    ARCHSIM_TRY(archsim_xml_require(element, "name", &name, err));
    ARCHSIM_TRY(archsim_name_check(name, element->location, err));
    const char *about = archsim_xml_get(element, "about");
    archsim_param param = {.name = archsim_arena_text(arena, name),
                           .about = about ? archsim_arena_text(arena, about) : NULL,
                           .location = element->location,
                           .kind = settable ? ARCHSIM_PARAM_SETTABLE : ARCHSIM_PARAM_DERIVED};
    if (!param.name || (about && !param.about))
        return archsim_no_memory(err);
    if (function)
        return read_function(params, element, param.name, arena, err);
    ARCHSIM_TRY(read_choices(element, arena, &param, err));
    ARCHSIM_TRY(read_value(params, element, arena, &param, err));
    ARCHSIM_TRY(read_range(params, element, arena, &param, err));
    ARCHSIM_TRY(read_prior(element, &param, err));
    int unranged = 0, remembered = 0;
    ARCHSIM_TRY(archsim_xml_choice(element, "ranged", "true false", &unranged, err));
    ARCHSIM_TRY(archsim_xml_choice(element, "remembered", "false true", &remembered, err));
    param.unranged = unranged;
    param.remembered = remembered;
    ARCHSIM_TRY(count_terms(params, &param, err));
    ARCHSIM_TRY(archsim_params_add(params, &param, arena, err));
    return read_search(params, element, arena, err);
}
