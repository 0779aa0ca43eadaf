/* What was learnt, in words, and which recording would teach most. */
#include <math.h>

#include "algo/learn/model.h"

#define TEXT(...) archsim_learner_text(learner, __VA_ARGS__)

/* A recorded size for each rank within this factor of the target's is as good as that. */
static const double near_size = 1.1, same_size = 1.02; /* the second, if sizes jump */

static bool loop_has(const archsim_learner *learner, archsim_item_kind kind)
{
    for (size_t i = 0; i < learner->items.count; i++) {
        if (learner->items.items[i]->kind == kind && !learner->items.items[i]->in_setup)
            return true;
    }
    return false;
}

bool archsim_learnt_gridless(const archsim_learner *learner)
{
    return loop_has(learner, ARCHSIM_ITEM_NEIGHBOURS);
}

static bool procs_vary(const archsim_learner *learner)
{
    for (size_t run = 1; run < learner->run_count; run++) {
        if (learner->runs[run].procs != learner->runs[0].procs)
            return true;
    }
    return false;
}

static const char *describe_ranks(archsim_learner *learner)
{
    if (learner->axes == 0)
        return archsim_learnt_gridless(learner)
                   ? "The ranks form no grid."
                   : "The main loop's communication is all collective.";
    int wrapping = learner->wraps[0] + learner->wraps[1] + learner->wraps[2];
    return TEXT("The ranks form a grid of %d dimension%s that %s%s.", learner->axes,
                learner->axes > 1 ? "s" : "",
                wrapping == learner->axes ? "wraps round"
                : wrapping                ? "wraps round along some"
                                          : "does not wrap round",
                loop_has(learner, ARCHSIM_ITEM_WAVEFRONT) ? ", and a wavefront crosses it" : "");
}

static const char *describe_problem(archsim_learner *learner)
{
    const archsim_problem_shape *shape = &learner->shape;
    if (shape->labels[0] == ARCHSIM_NO_LABEL)
        return shape->shared ? "The ranks divide a problem whose size no label gives."
                             : "Each rank has a part whose size no label gives.";
    const char *size = learner->labels[shape->labels[0]];
    for (int axis = 1; axis < shape->dimensions && !shape->counts; axis++)
        size = TEXT("%s x %s", size, learner->labels[shape->labels[axis]]);
    return TEXT(shape->shared ? "The ranks divide a problem of size %s."
                              : "Each rank has a part of size %s.",
                size);
}

static const char *describe_loop(archsim_learner *learner)
{
    const char *periods = "";
    bool loops = false;
    for (size_t i = 0; i < learner->items.count; i++) {
        int64_t period = learner->items.items[i]->schedule.period;
        for (size_t j = 0; j < i; j++)
            period = learner->items.items[j]->schedule.period == period ? 0 : period;
        if (period)
            periods = TEXT("%s%s%lld", periods, *periods ? ", " : ", with parts that recur every ",
                           (long long)period);
        loops |= !learner->items.items[i]->in_setup;
    }
    if (!loops)
        return "Nothing recurs, so there is no main loop.";
    if (learner->warm_up.steps > 0)
        periods = TEXT("%s, and a warm-up of %.0f", periods, learner->warm_up.steps);
    if (learner->steps_label != ARCHSIM_NO_LABEL)
        return TEXT("The main loop runs '%s' times%s.", learner->labels[learner->steps_label],
                    periods);
    double fewest = INFINITY, most = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        fewest = fmin(fewest, learner->runs[run].steps);
        most = fmax(most, learner->runs[run].steps);
    }
    return TEXT("No label counts the main loop, which ran %s%.0f times%s.",
                fewest < most ? TEXT("%.0f to ", fewest) : "", most, periods);
}

void archsim_learnt_describe(archsim_learner *learner, archsim_learning *result)
{
    result->ranks = describe_ranks(learner);
    result->problem = describe_problem(learner);
    result->loop = describe_loop(learner);
    if (archsim_learnt_gridless(learner))
        archsim_learner_warn(learner,
                             "some messages follow no process grid, so the model has only "
                             "the mean number of neighbours and of bytes, and a wider interval");
    if (archsim_learnt_sizes_jump(learner))
        archsim_learner_warn(
            learner,
            TEXT("the messages jump by up to %.0f%% from one size to the next, as halos of "
                 "whole cells do; only a recording at the target's size for each rank "
                 "settles them",
                 100 * (learner->jump - 1)));
    for (int label = 0; label < learner->label_count; label++) {
        if (!archsim_label_varies(learner, label))
            archsim_learner_warn(learner,
                                 TEXT("%s is %.15g in every recording, so what it does is a guess",
                                      learner->labels[label], learner->runs[0].labels[label]));
    }
    if (!procs_vary(learner))
        archsim_learner_warn(
            learner,
            "all recordings have as many ranks, so it is a guess that they divide one problem");
    for (size_t i = 0; i < learner->groups.count; i++) {
        if (learner->groups.items[i].inexact && archsim_group_is_used(learner, i))
            archsim_learner_warn(learner, TEXT("no rule gives a communicator in every recording, "
                                               "so group%zu has the nearest; check it",
                                               i + 1));
    }
    if (learner->runs[0].trace->phases.count == 1)
        archsim_learner_warn(learner,
                             "the traces have no call stacks, so all calls of a kind count "
                             "as one; record them again");
}

static void set_procs(const archsim_learner *learner, archsim_recorded_run *run, int32_t procs)
{
    int32_t factors[ARCHSIM_AXES];
    archsim_balanced_factors(procs, learner->axes, factors);
    for (int axis = 0; axis < learner->axes; axis++)
        run->grid.sizes[axis] = factors[learner->order[axis]];
    run->procs = procs;
    archsim_shape_apply(learner, run);
}

static archsim_status read_target(archsim_learner *learner, const archsim_learn_options *options,
                                  archsim_recorded_run *target)
{
    double procs = 0;
    for (size_t i = 0; i < options->target_count; i++) {
        const archsim_setting *setting = &options->target[i];
        archsim_value value = archsim_real(setting->number);
        if (setting->text)
            ARCHSIM_TRY(archsim_quantity_parse(setting->text, ARCHSIM_NUMBER, (archsim_location){0},
                                               &value, learner->err));
        int label = 0;
        while (label < learner->label_count && strcmp(learner->labels[label], setting->name) != 0)
            label++;
        if (label == learner->label_count && strcmp(setting->name, "procs") != 0)
            return archsim_fail(learner->err, ARCHSIM_ERR_USAGE,
                                "the target's '%s' is neither procs nor a label of the recordings",
                                setting->name);
        *(label < learner->label_count ? &target->labels[label] : &procs) =
            archsim_value_real(value);
    }
    if (!(procs >= 1 && procs <= ARCHSIM_MAX_THREADS))
        return archsim_fail(learner->err, ARCHSIM_ERR_USAGE,
                            "the target needs its ranks, as in procs=4096");
    set_procs(learner, target, (int32_t)procs);
    return ARCHSIM_OK;
}

/* Scale the labels of the problem so that each rank gets that size. */
static void resize(const archsim_learner *learner, archsim_recorded_run *run, double size)
{
    const archsim_problem_shape *shape = &learner->shape;
    double factor = pow(size / run->size, shape->counts ? 1 : 1.0 / shape->dimensions);
    for (int label = 0; label < learner->label_count; label++) {
        bool is_edge = false;
        for (int axis = 0; axis < shape->dimensions; axis++)
            is_edge |= shape->labels[axis] == label;
        double *value = &run->labels[label];
        if (is_edge)
            *value = fmod(*value, 1) == 0 ? fmax(round(*value * factor), 1) : *value * factor;
    }
    archsim_shape_apply(learner, run);
}

static bool has_recording_like(const archsim_learner *learner, const archsim_recorded_run *wanted)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        if (learner->runs[run].procs >= wanted->procs * 2 / 3 &&
            fabs(log(learner->runs[run].size / wanted->size)) <
                log(archsim_learnt_sizes_jump(learner) ? same_size : near_size))
            return true;
    }
    return false;
}

static double edge_mismatch(const archsim_learner *learner, const archsim_recorded_run *a,
                            const archsim_recorded_run *b)
{
    double sum = 0;
    for (int axis = 0; axis < learner->shape.dimensions; axis++)
        sum += fabs(log(a->edges[axis] / b->edges[axis]));
    return sum;
}

/* Whole labels may give the target's very edges on another of the recorded numbers of ranks. */
static void match_edges(const archsim_learner *learner, const archsim_recorded_run *target,
                        archsim_recorded_run *next)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_recorded_run other = *next;
        set_procs(learner, &other, learner->runs[run].procs);
        resize(learner, &other, target->size);
        if (other.procs >= 1 << learner->axes &&
            edge_mismatch(learner, &other, target) + 1e-9 < edge_mismatch(learner, next, target))
            *next = other;
    }
}

static const char *choose_recording(archsim_learner *learner, const archsim_recorded_run *target,
                                    archsim_recorded_run *next)
{
    int32_t with_centre = (int32_t)pow(3, learner->axes), procs = next->procs;
    double largest_size = 0, size = next->size;
    for (size_t run = 0; run < learner->run_count; run++)
        largest_size = fmax(largest_size, learner->runs[run].size);
    int32_t other = procs == 27 ? 8 : procs == 8 ? 27 : procs > 8 ? procs / 2 : 2 * procs;
    set_procs(learner, next,
              procs < with_centre   ? with_centre
              : procs_vary(learner) ? procs
                                    : other);
    bool is_sized = learner->shape.labels[0] != ARCHSIM_NO_LABEL;
    resize(learner, next, target ? target->size : size);
    if (!procs_vary(learner))
        return "it shows what the number of ranks does";
    if (target && archsim_learnt_sizes_jump(learner))
        match_edges(learner, target, next);
    if (target && is_sized && !has_recording_like(learner, next))
        return "it has the target's size for each rank";
    if (procs < with_centre)
        return "it has a rank with neighbours on all sides";
    for (int label = 0; label < learner->label_count; label++) {
        if (!archsim_label_varies(learner, label) &&
            (!target || label == learner->steps_label ||
             target->labels[label] != next->labels[label])) {
            next->labels[label] *= 2;
            return TEXT("it shows what %s does", learner->labels[label]);
        }
    }
    if (target || !is_sized)
        return NULL;
    resize(learner, next, 2 * largest_size);
    return "it doubles the largest size for each rank; one with your target's size would be better "
           "still";
}

archsim_status archsim_learnt_advise(archsim_learner *learner, const archsim_learn_options *options,
                                     archsim_learning_advice *advice)
{
    archsim_recorded_run next = learner->runs[learner->largest], target = next;
    if (options->target_count > 0)
        ARCHSIM_TRY(read_target(learner, options, &target));
    const char *reason = choose_recording(learner, options->target_count ? &target : NULL, &next);
    archsim_setting *labels =
        archsim_arena_alloc(learner->arena, ARCHSIM_MOST_LABELS, sizeof *labels);
    if (!labels)
        return archsim_no_memory(learner->err);
    for (int label = 0; label < learner->label_count; label++)
        labels[label] = (archsim_setting){learner->labels[label], .number = next.labels[label]};
    if (reason)
        *advice =
            (archsim_learning_advice){next.procs, labels, (size_t)learner->label_count, reason};
    return ARCHSIM_OK;
}
