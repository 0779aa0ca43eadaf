/* Making the recordings to learn from, out of a command with placeholders. */
#include <inttypes.h>
#include <stdlib.h>

#include "algo/learn/model.h"
#include "archsim/algorithm.h"
#include "core/base/file.h"

enum {
    MOST_COMBINATIONS = 8, /* up to so many are all recorded */
    MOST_VALUES = 1 + ARCHSIM_MOST_LABELS
};

typedef struct {
    const archsim_recording_series *series;
    archsim_axis axes[MOST_VALUES]; /* procs, and then the labels */
    size_t axis_count;
    archsim_algorithm *traces[ARCHSIM_MOST_RECORDINGS];
    size_t count, planned;
    archsim_arena arena;
    archsim_error *err;
} recorder;

static const char *text_of(recorder *r, const archsim_setting *value)
{
    return value->text ? value->text : archsim_arena_printf(&r->arena, "%.15g", value->number);
}

/* Braces around anything else, such as a shell's, stay. NULL when memory runs out. */
static const char *fill_in(recorder *r, const char *word, const archsim_setting *values)
{
    for (size_t i = 0; word && i < r->axis_count; i++) {
        const char *mark = archsim_arena_printf(&r->arena, "{%s}", values[i].name), *at;
        while (word && mark && (at = strstr(word, mark)))
            word = archsim_arena_printf(&r->arena, "%.*s%s%s", (int)(at - word), word,
                                        values[i].text, at + strlen(mark));
        word = mark ? word : NULL;
    }
    return word;
}

static archsim_status record_to(const archsim_record_options *options, const char *path,
                                archsim_error *err)
{
    archsim_outfile file = {0};
    archsim_recording *recording = NULL;
    archsim_status status = archsim_outfile_open(path, &file, err);
    if (status == ARCHSIM_OK)
        status = archsim_record_program(options, &recording, err);
    if (status == ARCHSIM_OK)
        status = archsim_recording_write(recording, file.stream, err);
    if (status == ARCHSIM_OK)
        status = archsim_outfile_commit(&file, 1, err);
    archsim_recording_destroy(recording);
    archsim_outfile_discard(&file);
    return status;
}

static archsim_status record_one(recorder *r, archsim_setting *values)
{
    const archsim_workers *workers = r->series->workers;
    if (workers && workers->cancelled && workers->cancelled(workers->context))
        return archsim_fail(r->err, ARCHSIM_ERR_CANCELLED, "the recordings were cancelled");
    if (workers && workers->progress)
        workers->progress(workers->context, "record", r->count, r->planned);
    archsim_record_options options = r->series->record;
    const char *path = r->series->prefix;
    for (size_t i = 0; i < r->axis_count; i++) {
        values[i] = (archsim_setting){r->axes[i].name, .text = text_of(r, &values[i])};
        if (!values[i].text ||
            !(path = archsim_arena_printf(&r->arena, "%s-%s%s%s", path, i ? values[i].name : "",
                                          values[i].text, i + 1 == r->axis_count ? ".trace" : "")))
            return archsim_no_memory(r->err);
        if (strspn(values[i].text, "0123456789.eE+-") < strlen(values[i].text))
            return archsim_fail(r->err, ARCHSIM_ERR_USAGE,
                                "the label %s needs plain numbers, not '%s'", values[i].name,
                                values[i].text);
    }
    size_t words = 0;
    while (options.command[words])
        words++;
    const char **command = archsim_arena_alloc(&r->arena, words + 1, sizeof *command);
    for (size_t i = 0; i < words; i++) {
        if (!command || !(command[i] = fill_in(r, options.command[i], values)))
            return archsim_no_memory(r->err);
    }
    options.command = command;
    options.labels = values + 1;
    options.label_count = r->axis_count - 1;
    archsim_status status = record_to(&options, path, r->err);
    if (status != ARCHSIM_OK) {
        archsim_error_append(r->err, " (while recording %s)", path);
        return status;
    }
    return archsim_algorithm_load(path, &r->traces[r->count++], r->err);
}

/* Of many combinations: the most ranks with the first values; each other value in turn; and the
 * fewest ranks with the last values. */
static void choose(const recorder *r, size_t number, bool all, archsim_setting *values)
{
    bool is_last = number + 1 == r->planned;
    for (size_t i = 0; i < r->axis_count; i++) {
        size_t count = r->axes[i].value_count, pick = 0;
        if (all) {
            pick = number % count;
            number /= count;
        } else if (is_last) {
            pick = count - 1;
        } else {
            pick = number < count ? number : 0;
            number = number < count ? 0 : number - (count - 1);
        }
        values[i] = r->axes[i].values[i == 0 ? count - 1 - pick : pick];
    }
}

static archsim_status list_axes(recorder *r)
{
    static const int64_t usual_procs[] = {8, 27};
    const archsim_recording_series *series = r->series;
    const int64_t *listed = usual_procs;
    size_t count = 2;
    if (series->procs_count > 0) {
        listed = series->procs;
        count = series->procs_count;
    }
    archsim_setting *procs = archsim_arena_alloc(&r->arena, count, sizeof *procs);
    if (!procs)
        return archsim_no_memory(r->err);
    for (size_t i = 0; i < count; i++)
        procs[i].number = (double)listed[i];
    if (series->label_count > ARCHSIM_MOST_LABELS)
        return archsim_fail(r->err, ARCHSIM_ERR_LIMIT, "learn takes at most %d labels",
                            ARCHSIM_MOST_LABELS);
    r->axes[r->axis_count++] = (archsim_axis){"procs", procs, count};
    for (size_t i = 0; i < series->label_count; i++)
        r->axes[r->axis_count++] = series->labels[i];
    for (size_t i = 0; i < r->axis_count; i++) {
        const char *mark = archsim_arena_printf(&r->arena, "{%s}", r->axes[i].name);
        const char *const *word = series->record.command;
        while (mark && word && *word && !strstr(*word, mark))
            word++;
        if (!word || !*word || r->axes[i].value_count == 0)
            return archsim_fail(r->err, ARCHSIM_ERR_USAGE,
                                "the command has no %s, so its values would change nothing", mark);
    }
    return ARCHSIM_OK;
}

static archsim_status record_and_learn(recorder *r, const archsim_learn_options *options,
                                       archsim_learning **out)
{
    ARCHSIM_TRY(list_axes(r));
    double combinations = 1;
    r->planned = 2;
    for (size_t i = 0; i < r->axis_count; i++) {
        combinations *= (double)r->axes[i].value_count;
        r->planned += r->axes[i].value_count - 1;
    }
    bool all = combinations <= MOST_COMBINATIONS || combinations < (double)r->planned;
    r->planned = all ? (size_t)combinations : r->planned;
    if (r->planned >= ARCHSIM_MOST_RECORDINGS)
        return archsim_fail(r->err, ARCHSIM_ERR_LIMIT,
                            "that is %zu recordings; two or three values of each will do",
                            r->planned);
    archsim_setting values[MOST_VALUES] = {0};
    while (r->count < r->planned) {
        choose(r, r->count, all, values);
        ARCHSIM_TRY(record_one(r, values));
    }
    const archsim_algorithm *const *traces = (const archsim_algorithm *const *)r->traces;
    ARCHSIM_TRY(archsim_learn(traces, r->count, options, out, r->err));
    archsim_learning_advice advice = (*out)->advice;
    if (options->target_count == 0 || advice.procs == 0)
        return ARCHSIM_OK;
    values[0] = (archsim_setting){.number = (double)advice.procs};
    memcpy(values + 1, advice.labels, advice.label_count * sizeof *values);
    archsim_learning_destroy(*out);
    *out = NULL;
    r->planned++;
    ARCHSIM_TRY(record_one(r, values));
    return archsim_learn(traces, r->count, options, out, r->err);
}

archsim_status archsim_learn_program(const archsim_recording_series *series,
                                     const archsim_learn_options *options, archsim_learning **out,
                                     archsim_error *err)
{
    recorder r = {.series = series, .err = err};
    *out = NULL;
    archsim_status status = record_and_learn(&r, options, out);
    for (size_t i = 0; i < r.count; i++)
        archsim_algorithm_destroy(r.traces[i]);
    archsim_arena_clear(&r.arena);
    return status;
}
