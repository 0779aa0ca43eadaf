#include "core/source/program/nests.h"

static uint64_t slot_set(int slot)
{
    return slot < 0 ? 0 : (uint64_t)1 << slot;
}

static double least_turns(const archsim_step *step, const archsim_env *env, uint64_t unknown);

/* `unknown` holds the locals that get their values only inside the nest. */
static double least_turns_of_loop(const archsim_step *repeat, const archsim_env *env,
                                  uint64_t unknown)
{
    int64_t times;
    if (archsim_expr_locals(repeat->value) & unknown || archsim_expr_is_random(repeat->value) ||
        archsim_expr_whole(repeat->value, env, &times, NULL) != ARCHSIM_OK || times <= 0)
        return 0;
    bool may_fold = repeat->slot < 0 && !repeat->concurrent;
    double inside = least_turns(repeat->body, env, unknown | slot_set(repeat->slot));
    return may_fold ? inside : (double)times * (1 + inside);
}

/* What stands under a condition may never run, so it counts for nothing. */
static double least_turns(const archsim_step *step, const archsim_env *env, uint64_t unknown)
{
    double turns = 0;
    for (; step; step = step->next) {
        if (step->kind == ARCHSIM_STEP_LET)
            unknown |= slot_set(step->slot);
        else if (step->kind == ARCHSIM_STEP_REPEAT)
            turns += least_turns_of_loop(step, env, unknown);
        else if (step->kind == ARCHSIM_STEP_SEQUENCE || step->kind == ARCHSIM_STEP_PARALLEL)
            turns += least_turns(step->body, env, unknown);
    }
    return turns;
}

static bool always_operates(const archsim_step *step)
{
    for (; step; step = step->next) {
        bool is_block = step->kind == ARCHSIM_STEP_SEQUENCE || step->kind == ARCHSIM_STEP_PARALLEL;
        if (step->operation >= 0 || (is_block && always_operates(step->body)))
            return true;
    }
    return false;
}

archsim_status archsim_nest_check(const archsim_step *repeat, int64_t times, const archsim_env *env,
                                  archsim_error *err)
{
    if (repeat->concurrent && times > ARCHSIM_MAX_OPEN && always_operates(repeat->body))
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, repeat->location,
                               "the loop would start %.3g operations at once; the limit is %g. "
                               "Start fewer, or remove concurrent=\"true\"",
                               (double)times, (double)ARCHSIM_MAX_OPEN);
    double turns = least_turns_of_loop(repeat, env, 0);
    if (turns <= ARCHSIM_MAX_OPERATIONS || (repeat->slot < 0 && !repeat->concurrent))
        return ARCHSIM_OK;
    return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, repeat->location,
                           "the loop does not fold, because %s, and it would take at least %.2g "
                           "operations; the limit is %g. Simulate fewer steps",
                           repeat->concurrent ? "it is concurrent" : "it reads its index", turns,
                           ARCHSIM_MAX_OPERATIONS);
}
