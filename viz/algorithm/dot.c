/* An algorithm as DOT: a graph as it is, and a program as a flow chart with its procedures beside.
 */
#include <stdlib.h>
#include <string.h>

#include "viz/algorithm/outline.h"
#include "viz/plot/svg.h"
#include "viz/show/show.h"

enum {
    NODES_IN_COLUMN = 14,
    MOST_IN_SEQUENCE = 40,
    MOST_NODES = 600 /* past this, dot is slow and the picture is unreadable */
};

typedef struct {
    FILE *file;
    int nodes, clusters;
    const char *edge_label; /* of the next edge */
} chart;

static void draw_edge(chart *out, int from, int to, bool arrow)
{
    if (from >= 0)
        fprintf(out->file, "n%d -> n%d [label=\"%s\"%s];\n", from, to,
                out->edge_label ? out->edge_label : "", arrow ? "" : ", arrowhead=none");
    out->edge_label = NULL;
}

static int draw_box(chart *out, const archsim_item *item)
{
    static const char *const styles[] = {
        [ARCHSIM_ITEM_NOTE] = "shape=note, fillcolor=white",
        [ARCHSIM_ITEM_COMPUTE] = "fillcolor=\"#dce9f7\", color=\"" ARCHSIM_BLUE "\"",
        [ARCHSIM_ITEM_TRANSFER] = "fillcolor=\"#fcead6\", color=\"" ARCHSIM_ORANGE "\"",
        [ARCHSIM_ITEM_WAIT] = "fillcolor=\"" ARCHSIM_GRID "\"",
        [ARCHSIM_ITEM_IF] = "shape=hexagon, style=filled, fillcolor=white, margin=0",
        [ARCHSIM_ITEM_CALL] = "fillcolor=\"#dff2f0\", color=\"" ARCHSIM_TEAL "\""};
    fprintf(out->file, "n%d [%s, ", out->nodes, styles[item->kind]);
    archsim_write_dot_label(out->file, item->word, item->name, item->detail);
    fputs("];\n", out->file);
    return out->nodes++;
}

static int draw_point(chart *out)
{
    fprintf(out->file, "n%d [shape=point, width=0.07, fillcolor=\"" ARCHSIM_RULE "\"];\n",
            out->nodes);
    return out->nodes++;
}

/* These draw from the node `from`, or -1, and return the node at which they end. */
static int draw_item(chart *out, const archsim_item *item, int from);

static const archsim_item *next_drawn(const archsim_item *item)
{
    return item->next && item->next->kind == ARCHSIM_ITEM_ELSE ? item->next->next : item->next;
}

static int draw_rest(chart *out, const archsim_item *item, int from)
{
    size_t count = 0;
    for (; item; item = next_drawn(item))
        count++;
    char text[48];
    snprintf(text, sizeof text, "%zu more", count);
    int node = draw_box(out, &(archsim_item){.word = text});
    draw_edge(out, from, node, true);
    return node;
}

static int draw_sequence(chart *out, const archsim_item *item, int from)
{
    for (int drawn = 0; item; item = next_drawn(item)) {
        if (item->kind == ARCHSIM_ITEM_NOTE)
            continue;
        if (drawn++ == MOST_IN_SEQUENCE || out->nodes >= MOST_NODES)
            return draw_rest(out, item, from);
        from = draw_item(out, item, from);
    }
    return from;
}

static int draw_if(chart *out, const archsim_item *item, int from)
{
    int test = draw_box(out, item);
    draw_edge(out, from, test, true);
    int join = draw_point(out);
    out->edge_label = " yes";
    draw_edge(out, draw_sequence(out, item->children, test), join, false);
    bool has_else = item->next && item->next->kind == ARCHSIM_ITEM_ELSE;
    out->edge_label = " no";
    draw_edge(out, draw_sequence(out, has_else ? item->next->children : NULL, test), join, false);
    return join;
}

static int draw_branches(chart *out, const archsim_item *branch, int from)
{
    int fork = draw_point(out);
    draw_edge(out, from, fork, false);
    int join = draw_point(out);
    for (int drawn = 0; branch; branch = next_drawn(branch)) {
        bool cut = drawn++ == MOST_IN_SEQUENCE || out->nodes >= MOST_NODES;
        draw_edge(out, (cut ? draw_rest : draw_item)(out, branch, fork), join, false);
        if (cut)
            break;
    }
    return join;
}

/* An item's children in a labelled frame. Its first node is the next to be numbered. */
static int draw_frame(chart *out, const archsim_item *item, const char *style)
{
    fprintf(out->file, "subgraph cluster_%d {\nstyle=\"rounded,%s\"; labeljust=l; fontsize=12; ",
            out->clusters++, style);
    archsim_write_dot_label(out->file, item->word, item->name, item->detail);
    fputs(";\n", out->file);
    int last = (item->kind == ARCHSIM_ITEM_PARALLEL ? draw_branches
                                                    : draw_sequence)(out, item->children, -1);
    last = last < 0 ? draw_point(out) : last;
    fputs("}\n", out->file);
    return last;
}

static int draw_item(chart *out, const archsim_item *item, int from)
{
    if (item->kind == ARCHSIM_ITEM_IF)
        return draw_if(out, item, from);
    if (item->kind == ARCHSIM_ITEM_SEQUENCE && !item->name)
        return draw_sequence(out, item->children, from);
    if (item->kind < ARCHSIM_ITEM_SEQUENCE || item->kind == ARCHSIM_ITEM_CALL) {
        int node = draw_box(out, item);
        draw_edge(out, from, node, true);
        return node;
    }
    /* An edge written inside a cluster would pull `from` into it, so that edge comes after. */
    const char *label = out->edge_label;
    out->edge_label = NULL;
    int first = out->nodes;
    int last = draw_frame(out, item, item->kind == ARCHSIM_ITEM_REPEAT ? "bold" : "dashed");
    out->edge_label = label;
    draw_edge(out, from, first, true);
    return last;
}

/* Graphviz's own packing loses order and edge labels, so unseen edges stack the parts in columns.
 */
static void draw_program(chart *out, const archsim_item *root)
{
    int column_start = 0;
    int above = -1;
    for (const archsim_item *part = root; part && out->nodes < MOST_NODES; part = part->next) {
        int first = out->nodes;
        int last = draw_frame(out, part, "solid");
        if (above >= 0 && out->nodes - column_start <= NODES_IN_COLUMN)
            fprintf(out->file, "n%d -> n%d [style=invis];\n", above, first);
        else
            column_start = first;
        above = last;
    }
}

static void draw_graph(chart *out, const archsim_item *items, bool has_tasks)
{
    for (const archsim_item *item = items; item; item = item->next) {
        if (item->kind == ARCHSIM_ITEM_NOTE && has_tasks)
            continue;
        draw_box(out, item);
        for (const archsim_item *other = items; other; other = other->next) {
            if (archsim_item_follows(item, other))
                draw_edge(out, other->number, item->number, true);
        }
    }
}

archsim_status archsim_algorithm_write_dot(const archsim_algorithm *algorithm, FILE *file,
                                           archsim_error *err)
{
    archsim_outline outline;
    archsim_status status = archsim_outline_build(algorithm, NULL, &outline, err);
    if (status == ARCHSIM_OK) {
        fputs("digraph algorithm {\n"
              "graph [fontname=Helvetica, fontsize=16, fontcolor=\"" ARCHSIM_INK
              "\", color=\"" ARCHSIM_RULE "\", labelloc=t,  ranksep=0.25, nodesep=0.3, pad=0.2, ",
              file);
        archsim_write_dot_label(file, "", algorithm->name, algorithm->about);
        fputs("];\n"
              "node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, "
              "height=0.3, margin=\"0.15,0.06\", fontcolor=\"" ARCHSIM_INK
              "\", color=\"" ARCHSIM_RULE "\"];\n"
              "edge [fontname=Helvetica, fontsize=10, arrowsize=0.6, color=\"" ARCHSIM_RULE
              "\", fontcolor=\"" ARCHSIM_MUTED "\"];\n",
              file);
        chart out = {.file = file};
        if (algorithm->kind == ARCHSIM_PROGRAM)
            draw_program(&out, &outline.root);
        else
            draw_graph(&out, outline.root.children, algorithm->kind == ARCHSIM_GRAPH);
        fputs("}\n", file);
    }
    archsim_arena_clear(&outline.arena);
    return status;
}
