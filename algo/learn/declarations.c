/* A learnt model's parameters, grid and provenance. */
#include <math.h>
#include <stdarg.h>

#include "algo/learn/writer.h"
#include "core/text/lines.h"

#define LINE(...) archsim_model_line(w, __VA_ARGS__)
#define TEXT(...) archsim_learner_text(w->learner, __VA_ARGS__)

void archsim_model_line(archsim_model_writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = archsim_arena_vprintf(w->learner->arena, format, arguments);
    va_end(arguments);
    w->learner->out_of_memory |= !line;
    if (!line)
        return;
    w->depth -= strncmp(line, "</", 2) == 0;
    fprintf(w->out, "%*s%s\n", *line ? 2 * w->depth : 0, "", line);
    w->depth += *line == '<' && line[1] != '!' && !strstr(line, "</") && !strstr(line, "/>");
}

const char *archsim_model_name(archsim_learner *learner, const char *name)
{
    char plain[80] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof plain; i++) {
        plain[i] = name[i];
        if (!archsim_is_letter(name[i]) && !archsim_is_digit(name[i]) && !strchr(" :.-", name[i]))
            plain[i] = '_';
    }
    return archsim_learner_text(learner, "%s", plain);
}

const char *archsim_model_count(archsim_learner *learner, const archsim_formula *count)
{
    if (archsim_formula_is_constant(count))
        return archsim_learner_text(learner, "%.0f",
                                    fmax(round(count->coefficient + count->constant), 1));
    return archsim_learner_text(learner, "max(round(%s), 1)",
                                archsim_formula_text(learner, count, 1, ARCHSIM_NUMBER, "procs"));
}

bool archsim_model_has(const archsim_learner *learner, archsim_item_kind kind)
{
    for (size_t i = 0; i < learner->items.count; i++) {
        if (learner->items.items[i]->kind == kind)
            return true;
    }
    return false;
}

static bool is_whole_label(const archsim_learner *learner, int label)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        if (fmod(learner->runs[run].labels[label], 1) != 0)
            return false;
    }
    return true;
}

static int label_of_axis(const archsim_learner *learner, int axis)
{
    for (int label = 0; label < learner->label_count; label++) {
        /* With equal sides, each axis takes the next such label. */
        bool equal = label != learner->steps_label && archsim_label_varies(learner, label);
        for (size_t run = 0; run < learner->run_count; run++)
            equal &= learner->runs[run].labels[label] == learner->runs[run].grid.sizes[axis];
        for (int earlier = 0; earlier < axis; earlier++)
            equal &= label_of_axis(learner, earlier) != label;
        if (equal)
            return label;
    }
    return ARCHSIM_NO_LABEL;
}

static const char *role_of(const archsim_learner *learner, int label)
{
    for (int axis = 0; axis < learner->shape.dimensions; axis++) {
        if (learner->shape.labels[axis] != label)
            continue;
        if (learner->shape.counts)
            return learner->shape.shared ? "Items in the whole problem" : "Items on each rank";
        return learner->shape.shared ? "An edge of the whole problem"
                                     : "An edge of each rank's part";
    }
    return label == learner->steps_label ? "Steps of the main loop" : "A label of the recordings";
}

static void write_labels(archsim_model_writer *w)
{
    const archsim_learner *learner = w->learner;
    for (int label = 0; label < learner->label_count; label++) {
        bool is_axis = false;
        for (int axis = 0; axis < learner->axes; axis++)
            is_axis |= label_of_axis(learner, axis) == label;
        if (!is_axis)
            LINE("<param name=\"%s\" default=\"%.15g\"%s min=\"0\" about=\"%s\"/>",
                 learner->labels[label], learner->runs[learner->largest].labels[label],
                 is_whole_label(learner, label) && label == learner->steps_label ? " type=\"whole\""
                                                                                 : "",
                 role_of(learner, label));
    }
}

static void write_grid(archsim_model_writer *w)
{
    static const char *const factors[][ARCHSIM_AXES] = {
        {"procs"},
        {"shortest", "div(procs, shortest)"},
        {"shortest", "middle", "div(procs, shortest * middle)"}};
    const archsim_learner *learner = w->learner;
    LINE("%s", "");
    LINE("<!-- The process grid. Ranks count along x first. -->");
    if (learner->axes > 1)
        LINE("<let name=\"shortest\" value=\"largest_divisor(procs, %s(procs) + 1e-6)\"/>",
             learner->axes == 2 ? "sqrt" : "cbrt");
    if (learner->axes > 2)
        LINE("<let name=\"middle\" value=\"largest_divisor(div(procs, shortest), "
             "sqrt(procs / shortest) + 1e-6)\"/>");
    for (int axis = 0; axis < learner->axes; axis++) {
        int label = label_of_axis(learner, axis);
        const char *value = factors[learner->axes - 1][learner->order[axis]];
        if (label != ARCHSIM_NO_LABEL)
            LINE("<param name=\"%s\" default=\"%s\" type=\"whole\" min=\"1\"/>",
                 learner->labels[label], value);
        LINE("<param name=\"grid_%c\" default=\"%s\" type=\"whole\" min=\"1\" about=\"Ranks along "
             "%c%s\"/>",
             'x' + axis, label == ARCHSIM_NO_LABEL ? value : learner->labels[label], 'x' + axis,
             learner->wraps[axis] ? ", which wraps round" : "");
    }
    LINE("<let name=\"grid_ranks\" value=\"%.*s\" min=\"procs\" max=\"procs\" about=\"The grid "
         "must hold all ranks\"/>",
         9 * learner->axes - 3, "grid_x * grid_y * grid_z");
}

/* The rank one step away, or a negative number beyond the edge. */
static void write_neighbour(archsim_model_writer *w)
{
    static const char *const places[] = {"r", "div(r, grid_x)", "div(r, grid_x * grid_y)"};
    static const char *const strides[] = {"", "grid_x * ", "grid_x * grid_y * "};
    const archsim_learner *learner = w->learner;
    const char *sum = "";
    int wrapping = 0;
    for (int axis = 0; axis < learner->axes && axis < ARCHSIM_AXES; axis++) {
        wrapping += learner->wraps[axis];
        sum = TEXT("%s%s%s%s(%s, d%c, grid_%c)", sum, axis ? " + " : "", strides[axis],
                   learner->wraps[axis] ? "around" : "along", places[axis], 'x' + axis, 'x' + axis);
    }
    if (wrapping > 0)
        LINE("<function name=\"around\" args=\"at by count\" value=\"(at + by) %% count\"/>");
    if (wrapping < learner->axes)
        LINE("<function name=\"along\" args=\"at by count\" value=\"at %% count + by ge 0 and "
             "at %% count + by lt count ? at %% count + by : -procs\"/>");
    LINE("<function name=\"neighbour\" args=\"r %.*s\" value=\"%s\"/>", 3 * learner->axes - 1,
         "dx dy dz", sum);
}

static void write_part(archsim_model_writer *w)
{
    const archsim_learner *learner = w->learner;
    const archsim_problem_shape *shape = &learner->shape;
    LINE("%s", "");
    LINE("<!-- A rank's part of the problem. -->");
    for (int axis = 0; axis < shape->dimensions; axis++) {
        const char *edge =
            shape->labels[axis] == ARCHSIM_NO_LABEL ? "1" : learner->labels[shape->labels[axis]];
        const char *root = shape->dimensions == 3 ? "cbrt" : "sqrt";
        if (shape->counts && shape->dimensions > 1)
            edge = TEXT("%s(%s)", root, edge);
        if (shape->shared && axis < learner->axes)
            edge = TEXT("%s / grid_%c", edge, 'x' + axis);
        else if (shape->shared && learner->axes == 0)
            edge = shape->dimensions > 1 ? TEXT("%s / %s(procs)", edge, root)
                                         : TEXT("%s / procs", edge);
        LINE("<let name=\"edge_%c\" value=\"%s\"/>", 'x' + axis, edge);
    }
    LINE("<param name=\"local_size\" default=\"1.0 * %.*s\" about=\"It follows from the labels\"/>",
         9 * shape->dimensions - 3, "edge_x * edge_y * edge_z");
    LINE("<let name=\"inner_share\" value=\"1 - procs ^ (-1 / %d)\" about=\"Of the parts' faces, "
         "those that meet another\"/>",
         shape->dimensions);
}

static void write_correction(archsim_model_writer *w, const char *name,
                             const archsim_learnt_correction *correction)
{
    if (correction->count == 0)
        return;
    const char *value = TEXT("%.3f", correction->factors[0]);
    for (size_t i = 1; i < correction->count; i++) {
        double rise = correction->factors[i] - correction->factors[i - 1];
        value = TEXT("%s %c %.3f * ramp(%.4g, %.4g)", value, rise < 0 ? '-' : '+', fabs(rise),
                     correction->sizes[i - 1], correction->sizes[i]);
    }
    LINE("<let name=\"%s\" value=\"%s\"/>", name, value);
}

static void write_costs(archsim_model_writer *w)
{
    archsim_learner *learner = w->learner;
    if (learner->time_correction.count + learner->size_correction.count > 0) {
        LINE("<!-- What the formulas below miss at the sizes that were recorded. -->");
        LINE("<function name=\"ramp\" args=\"low high\" value=\"min(max(log(max(local_size, low) / "
             "low) / log(high / low), 0), 1)\"/>");
    }
    write_correction(w, "time_factor", &learner->time_correction);
    write_correction(w, "size_factor", &learner->size_correction);
    if (learner->steps_label == ARCHSIM_NO_LABEL)
        LINE("<param name=\"%s\" default=\"%s\" type=\"whole\" min=\"0\" "
             "about=\"Steps of the main loop\"/>",
             w->steps, archsim_model_count(learner, &learner->steps));
    if (learner->warm_up.steps > 0)
        LINE("<let name=\"warm_up\" value=\"1 %c %.3g / max(%s, %.0f)\" about=\"The first %.0f "
             "steps cost %s, which is spread over all\"/>",
             learner->warm_up.extra_steps < 0 ? '-' : '+', fabs(learner->warm_up.extra_steps),
             w->steps, learner->warm_up.steps, learner->warm_up.steps,
             learner->warm_up.extra_steps < 0 ? "less" : "more");
    LINE("%s", "");
    LINE("<param name=\"imbalance\" default=\"%.3f\" min=\"0\" max=\"%g\" about=\"By how much the "
         "slowest rank exceeds the mean\"/>",
         learner->imbalance, floor(100 / archsim_skewed_mean(learner->skew) - 100.5) / 100);
    LINE("<param name=\"serial_share\" default=\"%.3f\" min=\"0\" max=\"1\" about=\"Of the "
         "computing, what threads do not share\"/>",
         learner->serial_share);
}

static void write_range(archsim_model_writer *w, const char *name, size_t offset)
{
    double low = INFINITY, high = 0;
    for (size_t run = 0; run < w->learner->run_count; run++) {
        double value;
        memcpy(&value, (const char *)&w->learner->runs[run] + offset, sizeof value);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    if (low > 0)
        LINE("<range name=\"%s\" low=\"%.4g\" high=\"%.4g\"/>", name, low * 0.999, high * 1.001);
}

static void write_provenance(archsim_model_writer *w, double deviation)
{
    archsim_learner *learner = w->learner;
    const archsim_provenance *timed = &learner->runs[learner->largest].algorithm->provenance;
    int32_t fewest = INT32_MAX, fewest_threads = INT32_MAX, most_threads = 1;
    for (size_t run = 0; run < learner->run_count; run++) {
        int32_t threads = learner->runs[run].trace->threads;
        fewest = learner->runs[run].procs < fewest ? learner->runs[run].procs : fewest;
        fewest_threads = threads < fewest_threads ? threads : fewest_threads;
        most_threads = threads > most_threads ? threads : most_threads;
    }
    LINE("<provenance%s%s>",
         timed->machine ? TEXT(" machine=\"%s\"", archsim_model_name(learner, timed->machine)) : "",
         timed->scalar_per_s > 0 ? TEXT(" scalar=\"%.4g/s\"", timed->scalar_per_s) : "");
    LINE("<%s of=\"model\" factor=\"%.3f\"/>", learner->run_count > 1 ? "measured" : "assumed",
         exp(deviation));
    LINE("<!-- On another machine the program has another build, too. -->");
    LINE("<assumed of=\"compute\" factor=\"1.45\"/>");
    for (size_t i = 0; i < learner->items.count; i++) {
        if (archsim_item_memory_rate(learner, learner->items.items[i]) == 0)
            continue;
        LINE("<!-- A phase may move the memory that it touches more than once. -->");
        LINE("<assumed of=\"memory\" factor=\"1.6\"/>");
        break;
    }
    LINE("<range name=\"procs\" low=\"%d\" high=\"%d\"/>", fewest,
         learner->runs[learner->largest].procs);
    LINE("<range name=\"threads\" low=\"%d\" high=\"%d\"/>", fewest_threads, most_threads);
    write_range(w, "local_size", offsetof(archsim_recorded_run, size));
    for (int label = 0; label < learner->label_count; label++) {
        if (label != learner->steps_label && !archsim_label_varies(learner, label))
            write_range(w, learner->labels[label],
                        offsetof(archsim_recorded_run, labels) + (size_t)label * sizeof(double));
    }
    LINE("</provenance>");
}

void archsim_learnt_write(archsim_learner *learner, const char *name, double deviation, FILE *out)
{
    archsim_model_writer writer = {learner, out, .steps = "steps"}, *w = &writer;
    for (int label = 0; label < learner->label_count; label++) {
        if (strcmp(learner->labels[label], "steps") == 0)
            writer.steps = "loop_steps";
    }
    if (learner->steps_label != ARCHSIM_NO_LABEL)
        writer.steps = learner->labels[learner->steps_label];
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    LINE("<algorithm name=\"%s\" version=\"1\" about=\"Learnt from %zu recording%s of up to %d "
         "ranks\">",
         archsim_model_name(learner, name), learner->run_count, learner->run_count > 1 ? "s" : "",
         learner->runs[learner->largest].procs);
    write_labels(w);
    if (learner->axes > 0) {
        write_grid(w);
        write_neighbour(w);
    }
    write_part(w);
    write_costs(w);
    write_provenance(w, deviation);
    archsim_model_write_procedures(w);
    archsim_model_write_process(w);
    LINE("</algorithm>");
}
