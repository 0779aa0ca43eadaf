/* The solvers' command line, as parameters. */
#include <stdlib.h>
#include <string.h>

#include "algo/kwave/problem.h"
#include "core/algorithm/algorithm.h"

/* Each long option that bears on the cost is the parameter of its name. */
static const char *const outputs[] = {
    "p_raw",           "p_rms",     "p_max",     "p_min",   "p_max_all",
    "p_min_all",       "p_final",   "u_raw",     "u_rms",   "u_max",
    "u_min",           "u_max_all", "u_min_all", "u_final", "u_non_staggered_raw",
    "copy_sensor_mask"};

/* As for getopt_long, the start of a name will do where only one name starts so. */
static const char *output_named(const char *word)
{
    const char *found = NULL;
    int count = 0;
    for (size_t i = 0; i < ARCHSIM_COUNT(outputs); i++) {
        if (strcmp(outputs[i], word) == 0)
            return outputs[i];
        if (strncmp(outputs[i], word, strlen(word)) == 0) {
            found = outputs[i];
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

typedef struct {
    const archsim_algorithm *solver;
    archsim_setting *settings;
    size_t count;
} flag_list;

/* A user's copy of a solver may lack the parameter. */
static void set(flag_list *flags, const char *name, double value)
{
    archsim_param_ref ref;
    if (!name || archsim_params_find(NULL, &flags->solver->params, name, &ref, NULL) != ARCHSIM_OK)
        return;
    size_t at = 0;
    while (at < flags->count && strcmp(flags->settings[at].name, name) != 0)
        at++;
    flags->settings[at] = (archsim_setting){name, NULL, value};
    flags->count += at == flags->count;
}

static archsim_status set_number(flag_list *flags, char letter, const char *text,
                                 archsim_error *err)
{
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "k-Wave's -%c takes a whole number, not '%s'; write --arg=-%c --arg=N",
                            letter, text, letter);
    set(flags, letter == 's' ? "sampling_start" : "compression", (double)value);
    return ARCHSIM_OK;
}

archsim_status archsim_kwave_read_flags(const archsim_algorithm *solver, const char *const *words,
                                        size_t word_count,
                                        archsim_setting settings[ARCHSIM_KWAVE_FLAGS],
                                        size_t *count, archsim_error *err)
{
    flag_list flags = {solver, settings, 0};
    for (size_t i = 0; i < word_count; i++) {
        const char *at = words[i];
        if (strncmp(at, "--", 2) == 0 && strstr(at, " -"))
            return archsim_fail(err, ARCHSIM_ERR_USAGE,
                                "'%s' would reach k-Wave as one word; give each its own --arg", at);
        if (strncmp(at, "--", 2) == 0)
            set(&flags, output_named(at + 2), 1);
        if (*at++ != '-')
            continue;
        for (; *at == 'p' || *at == 'u'; at++)
            set(&flags, *at == 'p' ? "p_raw" : "u_raw", 1);
        if (*at == 's' || *at == 'c')
            ARCHSIM_TRY(
                set_number(&flags, *at, at[1] || i + 1 == word_count ? at + 1 : words[++i], err));
    }
    *count = flags.count;
    return ARCHSIM_OK;
}
