/* The steps of learning in their order, and the check of the model against its recordings. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "algo/learn/model.h"
#include "algo/reader/readers.h"
#include "archsim/algorithm.h"

/* Standard deviations of a time's logarithm. */
static const double least_deviation = 0.05;    /* two recordings of one run may differ so much */
static const double unchecked_deviation = 0.4; /* of a model from one recording */
static const double gridless_deviation = 0.2;  /* added where neighbours are made up */

/* The factors by which the model may miss the very recordings that it was fitted to. */
static const double most_time_misfit = 1.4, most_bytes_misfit = 1.6;

typedef struct {
    archsim_learning result;
    archsim_arena arena;
} owner;

const char *archsim_learner_text(archsim_learner *learner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = archsim_arena_vprintf(learner->arena, format, arguments);
    va_end(arguments);
    learner->out_of_memory |= !text;
    return text ? text : "";
}

void archsim_learner_warn(archsim_learner *learner, const char *text)
{
    learner->out_of_memory |= !archsim_array_push(&learner->warnings, text);
}

bool archsim_label_varies(const archsim_learner *learner, int label)
{
    for (size_t run = 1; run < learner->run_count; run++) {
        if (learner->runs[run].labels[label] != learner->runs[0].labels[label])
            return true;
    }
    return false;
}

static archsim_status take_labels(archsim_learner *learner, archsim_recorded_run *run)
{
    const archsim_trace *first = learner->runs[0].trace;
    archsim_location location = run->algorithm->location;
    if (first->labels.count > ARCHSIM_MOST_LABELS)
        return archsim_fail_at(learner->err, ARCHSIM_ERR_LIMIT, location,
                               "learn takes at most %d labels", ARCHSIM_MOST_LABELS);
    learner->label_count = (int)first->labels.count;
    size_t found = 0;
    for (size_t label = 0; label < first->labels.count; label++) {
        learner->labels[label] =
            archsim_learner_text(learner, "%s", first->labels.items[label].name);
        for (size_t i = 0; i < run->trace->labels.count; i++) {
            if (strcmp(run->trace->labels.items[i].name, learner->labels[label]) != 0)
                continue;
            run->labels[label] = run->trace->labels.items[i].value;
            found++;
        }
    }
    if (found == first->labels.count && found == run->trace->labels.count)
        return ARCHSIM_OK;
    return archsim_bad_input(
        learner->err, location,
        "its labels are not those of %s; record all with the same -D names, or "
        "edit their lines '0 label NAME VALUE'",
        learner->runs[0].algorithm->name);
}

static bool share_sites(const archsim_trace *a, const archsim_trace *b)
{
    size_t shared = 0;
    for (size_t i = 1; i < a->phases.count; i++) {
        size_t j = 1;
        while (j < b->phases.count && b->phases.items[j].site != a->phases.items[i].site)
            j++;
        if (j < b->phases.count && ++shared > 1)
            return true;
    }
    return shared + 1 == a->phases.count && shared + 1 == b->phases.count;
}

static archsim_status take_traces(archsim_learner *learner, const archsim_algorithm *const *traces,
                                  size_t count)
{
    if (count == 0 || count > ARCHSIM_MOST_RECORDINGS)
        return archsim_fail(learner->err, count ? ARCHSIM_ERR_LIMIT : ARCHSIM_ERR_USAGE,
                            "learn takes from 1 to %d recordings", ARCHSIM_MOST_RECORDINGS);
    for (size_t i = 0; i < count; i++) {
        if (traces[i]->source != &archsim_trace_source)
            return archsim_bad_input(learner->err, traces[i]->location,
                                     "this is no trace; archsim record makes one");
        const archsim_trace *trace = traces[i]->source_data;
        if (trace->rank_count == 1) {
            archsim_learner_warn(
                learner, archsim_learner_text(learner, "%s is left out: one rank sends no messages",
                                              traces[i]->name));
            continue;
        }
        archsim_recorded_run *run = &learner->runs[learner->run_count++];
        *run = (archsim_recorded_run){traces[i], trace, trace->rank_count, .grid.sizes = {1, 1, 1},
                                      .unexplained = NAN};
        if (!share_sites(trace, learner->runs[0].trace))
            return archsim_bad_input(learner->err, traces[i]->location,
                                     "its calls come from other places than those of %s; record "
                                     "one build of one program",
                                     learner->runs[0].algorithm->name);
        ARCHSIM_TRY(take_labels(learner, run));
        if (run->procs > learner->runs[learner->largest].procs)
            learner->largest = learner->run_count - 1;
    }
    if (learner->runs[learner->largest].procs >= 4)
        return ARCHSIM_OK;
    return archsim_fail(learner->err, ARCHSIM_ERR_INPUT,
                        "no recording has four ranks or more, so no pattern of messages shows; "
                        "record 8 and 27, which may share a few cores");
}

static archsim_status write_model(archsim_learner *learner, const char *name, double deviation,
                                  const char **xml)
{
    char *bytes = NULL;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    if (!out)
        return archsim_no_memory(learner->err);
    archsim_learnt_write(learner, name, deviation, out);
    *xml = fclose(out) == 0 ? archsim_arena_text(learner->arena, bytes) : NULL;
    free(bytes);
    return *xml && !learner->out_of_memory ? ARCHSIM_OK : archsim_no_memory(learner->err);
}

static archsim_status simulate(const archsim_machine *machine, const archsim_algorithm *algorithm,
                               const archsim_run_options *options, double figures[3],
                               archsim_error *err)
{
    archsim_simulator *simulator;
    archsim_result *result;
    ARCHSIM_TRY(archsim_simulator_create(machine, algorithm, &simulator, err));
    archsim_status status = archsim_simulate(simulator, options, &result, err);
    if (status == ARCHSIM_OK) {
        figures[0] = result->makespan_s;
        figures[1] = result->transfers;
        figures[2] = result->transfer_bytes;
        archsim_result_destroy(result);
    }
    archsim_simulator_destroy(simulator);
    return status;
}

/* A few ranks to a node, so that the network counts and the memory holds them. */
static archsim_run_options placement_of(const archsim_recorded_run *run)
{
    return (archsim_run_options){.cores = run->procs, .per_node = 4};
}

static archsim_status predict(archsim_learner *learner, const archsim_machine *machine,
                              const char *xml, const archsim_recorded_run *run, double figures[3])
{
    static const char *const axes[] = {"algorithm.grid_x", "algorithm.grid_y", "algorithm.grid_z"};
    archsim_setting settings[ARCHSIM_MOST_LABELS + ARCHSIM_AXES];
    archsim_run_options options = placement_of(run);
    options.settings = settings;
    for (int label = 0; label < learner->label_count; label++)
        settings[options.setting_count++] =
            (archsim_setting){archsim_learner_text(learner, "algorithm.%s", learner->labels[label]),
                              .number = run->labels[label]};
    for (int axis = 0; axis < learner->axes; axis++)
        settings[options.setting_count++] =
            (archsim_setting){axes[axis], .number = run->grid.sizes[axis]};
    archsim_algorithm_input input = {"the learnt model", xml, strlen(xml), .whole = true};
    archsim_algorithm *model = NULL;
    archsim_status status = archsim_xml_algorithm_read(&input, &model, learner->err);
    if (status == ARCHSIM_OK)
        status = simulate(machine, model, &options, figures, learner->err);
    else if (status == ARCHSIM_ERR_INPUT)
        archsim_error_append(learner->err, "; if that is a label's name, choose another");
    archsim_algorithm_destroy(model);
    return status;
}

static double distance(double a, double b)
{
    return a > 0 && b > 0 ? fabs(log(a / b)) : a == b ? 0 : (double)INFINITY;
}

static archsim_status replay_all(archsim_learner *learner, const archsim_machine *machine,
                                 archsim_learning_check *checks)
{
    for (size_t i = 0; i < learner->run_count; i++) {
        const archsim_recorded_run *run = &learner->runs[i];
        archsim_run_options options = placement_of(run);
        double figures[3];
        ARCHSIM_TRY(simulate(machine, run->algorithm, &options, figures, learner->err));
        checks[i] = (archsim_learning_check){
            .trace = archsim_learner_text(learner, "%s", run->algorithm->name),
            .procs = run->procs,
            .replay_s = figures[0],
            .replay_messages = figures[1],
            .replay_bytes = figures[2]};
    }
    return ARCHSIM_OK;
}

static const char *describe_misfit(archsim_learner *learner, const archsim_learning_check *check,
                                   const double figures[3])
{
    return archsim_learner_text(
        learner, "the model takes %s and sends %s, where %s replays in %s and sends %s",
        archsim_quantity_format(figures[0], ARCHSIM_TIME).text,
        archsim_quantity_format(figures[2], ARCHSIM_SIZE).text, check->trace,
        archsim_quantity_format(check->replay_s, ARCHSIM_TIME).text,
        archsim_quantity_format(check->replay_bytes, ARCHSIM_SIZE).text);
}

/* A prediction starts from the recordings with most ranks, so at least half of those must fit. */
static archsim_status check_fit(archsim_learner *learner, const archsim_machine *machine,
                                const archsim_learning *result)
{
    const char *xml, *misfit = NULL;
    int lead = 0;
    ARCHSIM_TRY(write_model(learner, "learnt", least_deviation, &xml));
    for (size_t i = 0; i < learner->run_count; i++) {
        const archsim_learning_check *check = &result->checks[i];
        double figures[3];
        if (2 * check->procs < learner->runs[learner->largest].procs)
            continue;
        ARCHSIM_TRY(predict(learner, machine, xml, &learner->runs[i], figures));
        bool fits = distance(figures[0], check->replay_s) <= log(most_time_misfit) &&
                    distance(figures[2], check->replay_bytes) <= log(most_bytes_misfit);
        lead += fits ? 1 : -1;
        if (fits && figures[0] > 0)
            learner->runs[i].unexplained = check->replay_s / figures[0] - 1;
        if (!fits)
            archsim_learner_warn(learner, misfit = describe_misfit(learner, check, figures));
    }
    if (lead >= 0)
        return ARCHSIM_OK;
    return archsim_fail(learner->err, ARCHSIM_ERR_INPUT,
                        "no model fits: %s. %s %s %s Give a label for all that differs between the "
                        "recordings; if work moves from rank to rank, write the model by hand",
                        misfit, result->ranks, result->problem, result->loop);
}

static archsim_status check_left_out(archsim_learner *learner, const archsim_machine *machine,
                                     archsim_learning_check *checks, double *deviation)
{
    double squares = 0;
    for (size_t i = 0; i < learner->run_count; i++) {
        const char *xml;
        double figures[3];
        learner->left_out = learner->run_count > 1 ? i : learner->run_count;
        archsim_learn_figures(learner);
        ARCHSIM_TRY(write_model(learner, "learnt", least_deviation, &xml));
        ARCHSIM_TRY(predict(learner, machine, xml, &learner->runs[i], figures));
        checks[i].model_s = figures[0];
        checks[i].model_messages = figures[1];
        checks[i].model_bytes = figures[2];
        squares += pow(fmin(distance(figures[0], checks[i].replay_s), 3), 2);
    }
    *deviation = learner->run_count > 1
                     ? hypot(sqrt(squares / (double)(learner->run_count - 1)), least_deviation)
                     : unchecked_deviation;
    if (archsim_learnt_gridless(learner))
        *deviation = hypot(*deviation, gridless_deviation);
    learner->left_out = learner->run_count;
    archsim_learn_figures(learner);
    return ARCHSIM_OK;
}

static archsim_status learn(archsim_learner *learner, const archsim_learn_options *options,
                            archsim_learning *result)
{
    archsim_learning_check *checks =
        archsim_arena_alloc(learner->arena, learner->run_count, sizeof *checks);
    if (!checks)
        return archsim_no_memory(learner->err);
    result->checks = checks;
    result->check_count = learner->left_out = learner->run_count;
    ARCHSIM_TRY(replay_all(learner, options->machine, checks));
    archsim_status status = archsim_learn_items(learner);
    if (status != ARCHSIM_OK && learner->items.count == ARCHSIM_MOST_ITEMS)
        return archsim_fail(learner->err, ARCHSIM_ERR_LIMIT,
                            "the program calls MPI in more than %d ways, so it has no short model",
                            ARCHSIM_MOST_ITEMS);
    ARCHSIM_TRY(status);
    ARCHSIM_TRY(archsim_learn_patterns(learner));
    ARCHSIM_TRY(archsim_learn_groups(learner));
    ARCHSIM_TRY(archsim_learn_outline(learner));
    archsim_learn_shape(learner);
    archsim_learn_figures(learner);
    archsim_learnt_describe(learner, result);
    ARCHSIM_TRY(check_fit(learner, options->machine, result));
    double deviation;
    ARCHSIM_TRY(check_left_out(learner, options->machine, checks, &deviation));
    result->error_factor = exp(deviation);
    ARCHSIM_TRY(archsim_learnt_advise(learner, options, &result->advice));
    result->warning_count = learner->warnings.count;
    result->warnings = archsim_arena_copy(learner->arena, learner->warnings.items,
                                          learner->warnings.count, sizeof *result->warnings);
    learner->out_of_memory |= !result->warnings;
    return write_model(learner, options->name ? options->name : "learnt", deviation, &result->xml);
}

archsim_status archsim_learn(const archsim_algorithm *const *traces, size_t count,
                             const archsim_learn_options *options, archsim_learning **out,
                             archsim_error *err)
{
    *out = NULL;
    if (!options->machine)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "learning needs a machine for its checks");
    owner *made = calloc(1, sizeof *made);
    archsim_learner *learner = made ? archsim_arena_alloc(&made->arena, 1, sizeof *learner) : NULL;
    if (!learner) {
        free(made);
        return archsim_no_memory(err);
    }
    learner->arena = &made->arena;
    learner->err = err;
    archsim_status status = take_traces(learner, traces, count);
    if (status == ARCHSIM_OK)
        status = learn(learner, options, &made->result);
    for (size_t run = 0; run < learner->run_count; run++)
        free(learner->runs[run].pairs.items);
    free(learner->items.items);
    free(learner->groups.items);
    free(learner->warnings.items);
    if (status == ARCHSIM_OK)
        *out = &made->result;
    else
        archsim_learning_destroy(&made->result);
    return status;
}

void archsim_learning_destroy(archsim_learning *learning)
{
    if (!learning)
        return;
    owner *made = ARCHSIM_HOLDER(learning, owner, result);
    archsim_arena_clear(&made->arena);
    free(made);
}
