/* A machine's sketch as DOT. */
#include "viz/machine/view.h"
#include "viz/plot/svg.h"
#include "viz/show/show.h"

enum {
    MOST_LABELLED_LINES = 60,
    MOST_ABREAST = 16 /* with more boxes at the bottom, the picture lies on its side */
};

static const char *style_of(const archsim_sketch_box *box)
{
    static const char *const styles[] = {
        [ARCHSIM_MEMORY] = "fillcolor=\"#dff2f0\", color=\"" ARCHSIM_TEAL "\"",
        [ARCHSIM_CACHE] = "fillcolor=\"#f1f9f8\", color=\"" ARCHSIM_TEAL "\"",
        [ARCHSIM_ARITHMETIC] = "fillcolor=\"#dce9f7\", color=\"" ARCHSIM_BLUE "\"",
        [ARCHSIM_SWITCH] = "fillcolor=\"#fcead6\", color=\"" ARCHSIM_ORANGE "\""};
    return box->layout->spec ? styles[box->layout->spec->role]
                             : "fillcolor=white, color=\"" ARCHSIM_BLUE "\"";
}

static const char *line_label(const archsim_sketch *sketch, const archsim_sketch_line *line)
{
    if (sketch->lines.count > MOST_LABELLED_LINES)
        return "";
    const char *peers =
        line->peers ? archsim_phrase(sketch->document, "to another %s", line->peers) : "";
    return archsim_joined(sketch->document, peers, "\n", line->label);
}

static bool holds(const archsim_sketch_box *box, const archsim_sketch_box *inner)
{
    while (inner && inner != box)
        inner = inner->parent;
    return inner;
}

/* The innermost box around both ends. */
static const archsim_sketch_box *home_of(const archsim_sketch_line *line)
{
    const archsim_sketch_box *home = line->from->parent;
    while (home && !holds(home, line->to))
        home = home->parent;
    return home;
}

/* Graphviz draws lines across edges' labels but around nodes, so a label is a node on its line. */
static void write_label_nodes(const archsim_sketch *sketch, const archsim_sketch_box *box,
                              FILE *file)
{
    for (size_t i = 0; i < sketch->lines.count; i++) {
        const archsim_sketch_line *line = &sketch->lines.items[i];
        if (!*line_label(sketch, line) || home_of(line) != box)
            continue;
        fprintf(file,
                "l%zu [shape=plaintext, style=\"\", fontsize=10, height=0, width=0, "
                "margin=\"0.06,0.03\", "
                "fontcolor=\"" ARCHSIM_MUTED "\", ",
                i);
        archsim_write_dot_label(file, "", line_label(sketch, line), NULL);
        fputs("];\n", file);
    }
}

static void write_box(const archsim_sketch *sketch, const archsim_sketch_box *box, int frames,
                      FILE *file)
{
    if (!box->inside) {
        fprintf(file, "n%d [%s%s, ", box->number, style_of(box), box->many ? ", penwidth=2" : "");
        archsim_write_dot_label(file, "", box->title, box->detail);
        fputs("];\n", file);
        return;
    }
    if (box->framed) {
        fprintf(file,
                "subgraph cluster_%d {\ngraph [style=\"rounded,filled\", fillcolor=\"%s\", "
                "labelloc=b, fontsize=13, margin=10, ",
                box->number, frames++ % 2 ? "white" : "#f4f6f8");
        archsim_write_dot_label(file, "", box->title, box->detail);
        fputs("];\n", file);
    }
    for (size_t i = (size_t)box->number; i < sketch->boxes.count; i++) {
        const archsim_sketch_box *inner = sketch->boxes.items[i];
        if (inner->parent == box && !inner->absorbed)
            write_box(sketch, inner, frames, file);
    }
    write_label_nodes(sketch, box, file);
    fputs(box->framed ? "}\n" : "", file);
}

static void write_line(const archsim_sketch *sketch, size_t index, FILE *file)
{
    const archsim_sketch_line *line = &sketch->lines.items[index];
    bool upward = line->from->rank > line->to->rank;
    int upper = (upward ? line->to : line->from)->number,
        lower = (upward ? line->from : line->to)->number;
    const char *up = line->directed && upward ? "back" : "none";
    const char *down = line->directed && !upward ? "forward" : "none";
    if (upper == lower && *line_label(sketch, line)) /* its label says where it leads */
        fprintf(file, "n%d -> l%zu [dir=%s];\n", upper, index, down);
    else if (*line_label(sketch, line))
        fprintf(file, "n%d -> l%zu [dir=%s];\nl%zu -> n%d [dir=%s];\n", upper, index, up, index,
                lower, down);
    else
        fprintf(file, "n%d -> n%d [dir=%s];\n", upper, lower, upward ? up : down);
}

static void write_sketch(const archsim_sketch *sketch, FILE *file)
{
    const archsim_hardware *hardware = sketch->hardware;
    const char *detail = archsim_contents_phrase(sketch->document, hardware, hardware->root);
    if (sketch->lines_left_out > 0)
        detail = archsim_joined(sketch->document, detail, "\n", "Not every route is drawn");
    fputs("digraph machine {\n"
          "graph [fontname=Helvetica, fontsize=20, fontcolor=\"" ARCHSIM_INK
          "\", color=\"" ARCHSIM_RULE "\", labelloc=t, ranksep=0.16, nodesep=0.35, pad=0.2, ",
          file);
    archsim_write_dot_label(file, "", hardware->machine->name, detail);
    fputs("];\n"
          "node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=13, "
          "height=0.3, margin=\"0.15,0.07\", fontcolor=\"" ARCHSIM_INK "\"];\n"
          "edge [fontname=Helvetica, fontsize=10, arrowsize=0.6, color=\"" ARCHSIM_RULE
          "\", fontcolor=\"" ARCHSIM_MUTED "\"];\n",
          file);
    int leaves = 0;
    for (size_t i = 0; i < sketch->boxes.count; i++)
        leaves += sketch->boxes.items[i]->degree == 1;
    fputs(leaves > MOST_ABREAST ? "graph [rankdir=LR, nodesep=0.12];\n" : "", file);
    /* Frames have their labels away from the side on which links come in. */
    fprintf(file, "subgraph {\ngraph [labeljust=%c];\n", leaves > MOST_ABREAST ? 'r' : 'l');
    write_box(sketch, sketch->boxes.items[0], 0, file);
    fputs("}\n", file);
    for (size_t i = 0; i < sketch->lines.count; i++)
        write_line(sketch, i, file);
    fputs("}\n", file);
}

archsim_status archsim_hardware_write_dot(const void *hardware, FILE *file, archsim_error *err)
{
    archsim_document document = {0};
    archsim_sketch sketch = {.document = &document, .hardware = hardware};
    archsim_sketch_machine(&sketch);
    if (!document.failed)
        write_sketch(&sketch, file);
    archsim_status status = document.failed ? archsim_no_memory(err) : ARCHSIM_OK;
    archsim_sketch_clear(&sketch);
    archsim_document_clear(&document);
    return status;
}
