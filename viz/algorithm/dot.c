/* An algorithm's operation graph as DOT, with a run's times if there is one. */
#include "core/base/map.h"
#include "viz/algorithm/flow.h"
#include "viz/show/show.h"
#include "viz/text/number.h"

#define NOTABLE_SHARE 0.1 /* of the time: such an operation has a heavy outline */

enum {
    FEWEST_IN_FRAME = 3, /* operations */
    MOST_IN_SEQUENCE = 40,
    MOST_NODES = 600 /* past this, dot is slow and the picture is unreadable */
};

typedef struct {
    archsim_document *document;
    const archsim_result *run; /* may be NULL */
    FILE *file;
    int nodes, clusters;
    const char *edge_label; /* of the next edge */
    bool *timed;            /* for each operation: a box has shown its time */
    archsim_map drawn;      /* the shapes of the calls that have a frame */
} chart;

static void draw_edge(chart *out, int from, int to, bool arrow)
{
    if (from >= 0) {
        fprintf(out->file, "n%d -> n%d [arrowhead=%s", from, to, arrow ? "normal" : "none");
        if (out->edge_label)
            fprintf(out->file, ", label=\"%s\"", out->edge_label);
        fputs("];\n", out->file);
    }
    out->edge_label = NULL;
}

static int draw_box(chart *out, const archsim_outline_item *item, int from)
{
    static const char *const styles[] = {
        [ARCHSIM_OUTLINE_NOTE] = "shape=note, fillcolor=white",
        [ARCHSIM_OUTLINE_COMPUTE] = "fillcolor=\"#dce9f7\", color=\"" ARCHSIM_BLUE "\"",
        [ARCHSIM_OUTLINE_TRANSFER] = "fillcolor=\"#fcead6\", color=\"" ARCHSIM_ORANGE "\"",
        [ARCHSIM_OUTLINE_WAIT] = "fillcolor=\"" ARCHSIM_GRID "\"",
        [ARCHSIM_OUTLINE_IF] = "shape=hexagon, style=filled, fillcolor=white, margin=0, width=0",
        [ARCHSIM_OUTLINE_CALL] = "fillcolor=\"#dff2f0\", color=\"" ARCHSIM_TEAL "\""};
    double share = item->timed && item->seconds > 0 ? item->seconds / out->run->makespan_s : 0;
    const char *detail = item->detail;
    if (share > 0)
        detail = archsim_joined(out->document, detail, "\n",
                                archsim_phrase(out->document, "%s, %s",
                                               archsim_duration_text(item->seconds).text,
                                               archsim_share_text(share).text));
    else if (item->ran)
        detail = archsim_joined(out->document, detail, "\n",
                                item->timed ? "not on the critical path"
                                            : "counted in the first of this name");
    fprintf(out->file, "n%d [%s%s, ", out->nodes, styles[item->kind],
            share >= NOTABLE_SHARE ? ", penwidth=2.5" : "");
    archsim_write_dot_label(out->file, item->word, item->name, detail);
    fputs("];\n", out->file);
    draw_edge(out, from, out->nodes, true);
    return out->nodes++;
}

static int draw_point(chart *out)
{
    fprintf(out->file, "n%d [shape=point, width=0.07, fillcolor=\"" ARCHSIM_RULE "\"];\n",
            out->nodes);
    return out->nodes++;
}

/*
 * These draw from the node `from`, or -1, and return the node at which they end. `note` says how
 * often or when a stage runs; a loop or test around a single box is only such a note.
 */
static int draw_stage(chart *out, const archsim_stage *stage, const char *note, int from);

static int draw_operation(chart *out, const archsim_stage *stage, const char *note, int from)
{
    static const struct {
        const char *word, *before_value;
    } forms[] = {
        [ARCHSIM_STEP_COMPUTE] = {"", NULL},      [ARCHSIM_STEP_SLEEP] = {"", ""},
        [ARCHSIM_STEP_READ] = {"read", NULL},     [ARCHSIM_STEP_WRITE] = {"write", NULL},
        [ARCHSIM_STEP_SEND] = {"send", "to "},    [ARCHSIM_STEP_RECEIVE] = {"receive", "from "},
        [ARCHSIM_STEP_COLLECTIVE] = {NULL, NULL}, [ARCHSIM_STEP_INPUT] = {"input", "from "},
        [ARCHSIM_STEP_RESULT] = {"result", NULL}};
    archsim_document *document = out->document;
    const archsim_step *step = stage->step;
    const char *word = forms[step->kind].word, *before = forms[step->kind].before_value;
    const char *detail = word ? word : archsim_collective_name(step->collective);
    detail = archsim_joined(document, detail, " ", stage->amount ? stage->amount : "");
    if (before && stage->value)
        detail = archsim_joined(document, detail, " ",
                                archsim_phrase(document, "%s%s", before, stage->value));
    if (out->run && *detail && word && !*word)
        detail = archsim_phrase(document, "%s each", detail);
    archsim_outline_item item = {.kind =
                                     step->kind == ARCHSIM_STEP_COMPUTE ? ARCHSIM_OUTLINE_COMPUTE
                                     : step->kind == ARCHSIM_STEP_SLEEP ? ARCHSIM_OUTLINE_WAIT
                                                                        : ARCHSIM_OUTLINE_TRANSFER,
                                 .word = step->name,
                                 .detail = archsim_joined(document, detail, ", ", note),
                                 .ran = out->run};
    if (out->run && !out->timed[step->operation]) {
        item.timed = out->timed[step->operation] = true;
        item.seconds = out->run->operations[step->operation].critical_s;
    }
    return draw_box(out, &item, from);
}

static int draw_rest(chart *out, const archsim_stage *stage, int from)
{
    size_t count = 0;
    for (; stage; stage = stage->next)
        count += stage->operations;
    return draw_box(
        out, &(archsim_outline_item){.word = archsim_phrase(out->document, "%zu more", count)},
        from);
}

static int draw_sequence(chart *out, const archsim_stage *stage, const char *note, int from)
{
    for (int drawn = 0; stage; stage = stage->next) {
        if (drawn++ == MOST_IN_SEQUENCE || out->nodes >= MOST_NODES)
            return draw_rest(out, stage, from);
        from = draw_stage(out, stage, note, from);
    }
    return from;
}

static int draw_if(chart *out, const archsim_stage *stage, int from)
{
    archsim_outline_item question = {
        .kind = ARCHSIM_OUTLINE_IF, .word = "if", .detail = stage->value};
    int test = draw_box(out, &question, from), join = draw_point(out);
    out->edge_label = " yes";
    draw_edge(out, draw_sequence(out, stage->body, "", test), join, false);
    out->edge_label = " no";
    draw_edge(out, draw_sequence(out, stage->otherwise, "", test), join, false);
    return join;
}

static int draw_branches(chart *out, const archsim_stage *branch, int from)
{
    int fork = draw_point(out);
    draw_edge(out, from, fork, false);
    int join = draw_point(out);
    for (int drawn = 0; branch; branch = branch->next) {
        if (drawn++ == MOST_IN_SEQUENCE || out->nodes >= MOST_NODES) {
            draw_edge(out, draw_rest(out, branch, fork), join, false);
            break;
        }
        draw_edge(out, draw_stage(out, branch, "", fork), join, false);
    }
    return join;
}

/* The name of a call or a sequence; NULL for all else. */
static const char *title_of(const archsim_stage *stage)
{
    const archsim_step *step = stage->step;
    if (step->kind != ARCHSIM_STEP_SEQUENCE || step->own_name)
        return step->own_name;
    return step->call ? step->call->procedure : NULL;
}

static int draw_inside(chart *out, const archsim_stage *stage, int from)
{
    if (stage->otherwise)
        return draw_if(out, stage, from);
    bool forks = stage->step->kind == ARCHSIM_STEP_PARALLEL && stage->body->next;
    return forks ? draw_branches(out, stage->body, from)
                 : draw_sequence(out, stage->body, "", from);
}

/* An edge written inside a cluster would pull `from` into it, so that edge comes after. */
static int draw_frame(chart *out, const archsim_stage *stage, const char *title, const char *note,
                      int from)
{
    const char *label = out->edge_label;
    out->edge_label = NULL;
    int first = out->nodes;
    fprintf(out->file,
            "subgraph cluster_%d {\nstyle=\"rounded,%s\"; labeljust=l; fontsize=12; margin=10; ",
            out->clusters++, *note ? "bold" : "dashed");
    archsim_write_dot_label(out->file, title ? title : note, NULL, title ? note : NULL);
    fputs(";\n", out->file);
    int last = draw_inside(out, stage, -1);
    fputs("}\n", out->file);
    out->edge_label = label;
    draw_edge(out, from, first, true);
    return last;
}

static const char *own_note(const chart *out, const archsim_stage *stage)
{
    const archsim_step *step = stage->step;
    if (step->pool)
        return archsim_phrase(out->document, "a pool of %s%stasks",
                              stage->value ? stage->value : "", stage->value ? " " : "");
    if (step->kind == ARCHSIM_STEP_REPEAT)
        return archsim_phrase(out->document, "%s times%s", stage->value,
                              step->concurrent ? " at once" : "");
    if (step->kind != ARCHSIM_STEP_IF || stage->otherwise)
        return "";
    return step->otherwise ? archsim_phrase(out->document, "if %s", stage->value) : stage->value;
}

static int draw_stage(chart *out, const archsim_stage *stage, const char *note, int from)
{
    if (!stage->body && !stage->otherwise)
        return draw_operation(out, stage, note, from);
    /* What holds only one stage shares its box or frame, under the outermost name. */
    const char *title = NULL;
    bool loops = false;
    for (;; stage = stage->body) {
        if (!stage->body && !stage->otherwise)
            return draw_operation(out, stage, note, from);
        bool nested = loops && stage->step->kind == ARCHSIM_STEP_REPEAT;
        note = archsim_joined(out->document, note, nested ? ", each " : ", ", own_note(out, stage));
        title = title ? title : title_of(stage);
        loops |= stage->step->kind == ARCHSIM_STEP_REPEAT || stage->step->pool;
        if (stage->otherwise || stage->body->next)
            break;
    }
    bool small = stage->operations < FEWEST_IN_FRAME && !loops;
    if (small && !stage->otherwise && stage->step->kind != ARCHSIM_STEP_PARALLEL)
        return draw_sequence(out, stage->body, note, from);
    title = small ? NULL : title;
    if (title && archsim_map_find(&out->drawn, stage->shape) >= 0)
        return draw_box(out,
                        &(archsim_outline_item){
                            .kind = ARCHSIM_OUTLINE_CALL,
                            .word = title,
                            .detail = archsim_joined(out->document, "as above", ", ", note)},
                        from);
    if (title)
        out->document->failed |= !archsim_map_put(&out->drawn, stage->shape, 0);
    return title || *note ? draw_frame(out, stage, title, note, from)
                          : draw_inside(out, stage, from);
}

static void draw_graph(chart *out, const archsim_algorithm *algorithm)
{
    archsim_outline outline;
    out->document->failed |=
        archsim_outline_build(algorithm, out->run, &outline, NULL) != ARCHSIM_OK;
    const archsim_outline_item *items = out->document->failed ? NULL : outline.root.children;
    for (const archsim_outline_item *item = items; item; item = item->next) {
        if (item->kind == ARCHSIM_OUTLINE_NOTE)
            continue;
        draw_box(out, item, -1);
        for (const archsim_outline_item *other = items; other; other = other->next) {
            if (archsim_item_follows(item, other))
                draw_edge(out, other->number, item->number, true);
        }
    }
    archsim_arena_clear(&outline.arena);
}

/* A trace has no structure, so each operation comes once, where it first appears. */
static void draw_trace(chart *out, const archsim_algorithm *algorithm)
{
    size_t count = algorithm->operations.count;
    int last = -1;
    for (size_t i = 0; i < count && i < MOST_NODES; i++) {
        const archsim_operation *operation = &algorithm->operations.items[i];
        archsim_outline_item item = {
            .kind = operation->kind == ARCHSIM_COMPUTE ? ARCHSIM_OUTLINE_COMPUTE
                    : operation->kind == ARCHSIM_WAIT  ? ARCHSIM_OUTLINE_WAIT
                                                       : ARCHSIM_OUTLINE_TRANSFER,
            .word = operation->name,
            .detail = ""};
        if (out->run && i < out->run->operation_count) {
            item.timed = item.ran = true;
            item.seconds = out->run->operations[i].critical_s;
        }
        last = draw_box(out, &item, last);
    }
    if (count > MOST_NODES)
        draw_box(out,
                 &(archsim_outline_item){
                     .word = archsim_phrase(out->document, "%zu more", count - MOST_NODES)},
                 last);
}

archsim_status archsim_algorithm_write_dot(const archsim_algorithm *algorithm,
                                           const archsim_shown_values *shown,
                                           const archsim_result *run, FILE *file,
                                           archsim_error *err)
{
    archsim_document document = {0};
    size_t ranks = algorithm->kind != ARCHSIM_PROGRAM || shown->unknown[ARCHSIM_GLOBAL_PROCS]
                       ? 0
                       : (size_t)archsim_value_real(shown->values[ARCHSIM_GLOBAL_PROCS]);
    chart out = {.document = &document, .run = run, .file = file};
    out.timed = archsim_document_alloc(&document, algorithm->operations.count + 1, sizeof(bool));
    fputs("digraph algorithm {\n"
          "graph [fontname=Helvetica, fontsize=16, fontcolor=\"" ARCHSIM_INK
          "\", color=\"" ARCHSIM_RULE "\", labelloc=t, ranksep=0.22, nodesep=0.3, pad=0.2, ",
          file);
    const char *about =
        run ? archsim_phrase(
                  &document,
                  "%s in all. Each operation has the time of all its calls on the critical path.",
                  archsim_duration_text(run->makespan_s).text)
            : archsim_joined(&document, algorithm->about, "\n",
                             ranks > 1 ? archsim_phrase(&document, "On %zu ranks", ranks) : "");
    archsim_write_dot_label(
        file, "", algorithm->name,
        archsim_joined(&document, about, "\n",
                       algorithm->kind == ARCHSIM_IMPORTED ? "In order of first appearance" : ""));
    fputs("];\n"
          "node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, "
          "height=0.3, margin=\"0.15,0.06\", fontcolor=\"" ARCHSIM_INK "\", color=\"" ARCHSIM_RULE
          "\"];\n"
          "edge [fontname=Helvetica, fontsize=10, arrowsize=0.6, color=\"" ARCHSIM_RULE
          "\", fontcolor=\"" ARCHSIM_MUTED "\"];\n",
          file);
    /* So that a frame's title ends before the line that enters it. */
    fputs(algorithm->kind == ARCHSIM_PROGRAM ? "node [width=2.1];\n" : "", file);
    if (algorithm->kind == ARCHSIM_IMPORTED)
        draw_trace(&out, algorithm);
    else if (algorithm->kind == ARCHSIM_GRAPH)
        draw_graph(&out, algorithm);
    else if (out.timed)
        draw_sequence(&out, archsim_flow_build(&document, algorithm, shown, run, ranks), "", -1);
    fputs("}\n", file);
    bool failed = document.failed;
    archsim_map_clear(&out.drawn);
    archsim_document_clear(&document);
    return failed ? archsim_no_memory(err) : ARCHSIM_OK;
}
