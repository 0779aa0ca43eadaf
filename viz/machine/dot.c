/* A machine's sketch as DOT. */
#include <string.h>

#include "viz/describe/describe.h"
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
                "labeljust=l, labelloc=b, fontsize=13, margin=10, ",
                box->number, frames++ % 2 ? "white" : "#f4f6f8");
        archsim_write_dot_label(file, "", box->title, box->detail);
        fputs("];\n", file);
    }
    for (size_t i = (size_t)box->number; i < sketch->boxes.count; i++) {
        const archsim_sketch_box *inner = sketch->boxes.items[i];
        if (inner->parent == box && !inner->absorbed)
            write_box(sketch, inner, frames, file);
    }
    fputs(box->framed ? "}\n" : "", file);
}

/* With a margin, or the line would touch the text; SVG drops plain blanks. */
static const char *line_label(archsim_document *document, const archsim_sketch_line *line)
{
    const char *text = line->peers ? archsim_phrase(document, "to another %s", line->peers) : "";
    text = archsim_joined(document, text, "\n", line->label);
    const char *label = "";
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        label = archsim_joined(document, label, "\n",
                               archsim_phrase(document, "\u00a0\u00a0%.*s ", (int)length, text));
    }
    return label;
}

static void write_line(const archsim_sketch *sketch, const archsim_sketch_line *line, FILE *file)
{
    bool upward = line->from->rank > line->to->rank;
    const char *arrow = upward ? "back" : "forward";
    fprintf(file, "n%d -> n%d [dir=%s", (upward ? line->to : line->from)->number,
            (upward ? line->from : line->to)->number, line->directed ? arrow : "none");
    const char *label = line_label(sketch->document, line);
    if (*label && sketch->lines.count <= MOST_LABELLED_LINES) {
        fputs(", ", file);
        archsim_write_dot_label(file, "", label, NULL);
    }
    fputs("];\n", file);
}

static void write_sketch(const archsim_sketch *sketch, FILE *file)
{
    const archsim_hardware *hardware = sketch->hardware;
    const char *detail = archsim_contents_phrase(sketch->document, hardware, hardware->root);
    if (sketch->lines_left_out > 0)
        detail = archsim_joined(sketch->document, detail, "\n", "Not every route is drawn");
    fputs("digraph machine {\n"
          "graph [fontname=Helvetica, fontsize=20, fontcolor=\"" ARCHSIM_INK
          "\", color=\"" ARCHSIM_RULE "\", labelloc=t, ranksep=0.25, nodesep=0.35, pad=0.2, ",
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
    write_box(sketch, sketch->boxes.items[0], 0, file);
    for (size_t i = 0; i < sketch->lines.count; i++)
        write_line(sketch, &sketch->lines.items[i], file);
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
