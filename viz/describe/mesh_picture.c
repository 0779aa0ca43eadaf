#include "viz/describe/mesh_picture.h"

#include <math.h>
#include <stdlib.h>

#include "archsim/partition.h"
#include "viz/describe/describe.h"

enum {
    MOST_HEIGHT = 620,
    MOST_DRAWN_CELLS = 20000,
    SHADES = 5
};

/* A side of a part's outline. Each stands twice, once from either end. */
typedef struct {
    int32_t part, from, to;
    bool drawn;
} side;

typedef struct {
    FILE *out;
    const archsim_partitioning *partition;
    const archsim_mesh *mesh;
    int axes[2]; /* the two along which the mesh is longest */
    double low[3], scale, left, bottom;
    ARCHSIM_ARRAY(side) sides;
} map;

/* Returns the height. */
static double fit(map *m, const archsim_canvas *canvas)
{
    const archsim_mesh *mesh = m->mesh;
    double length[3];
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int32_t i = 0; i < mesh->first_corner[mesh->cell_count]; i++) {
            low = fmin(low, mesh->nodes[mesh->corners[i]][axis]);
            high = fmax(high, mesh->nodes[mesh->corners[i]][axis]);
        }
        m->low[axis] = low;
        length[axis] = fmax(high - low, 1e-100);
    }
    int flat = length[2] <= fmin(length[0], length[1]) ? 2 : length[1] <= length[0] ? 1 : 0;
    m->axes[0] = flat == 0;
    m->axes[1] = flat == 2 ? 1 : 2;
    double room = canvas->width - 2 * ARCHSIM_PICTURE_MARGIN;
    m->scale = fmin(room / length[m->axes[0]], MOST_HEIGHT / length[m->axes[1]]);
    m->left = (canvas->width - m->scale * length[m->axes[0]]) / 2;
    m->bottom = canvas->y + m->scale * length[m->axes[1]];
    return m->bottom - canvas->y;
}

static void put_node(const map *m, char command, int32_t node)
{
    const double *at = m->mesh->nodes[node];
    fprintf(m->out, "%c%.2f %.2f", command,
            m->left + m->scale * (at[m->axes[0]] - m->low[m->axes[0]]),
            m->bottom - m->scale * (at[m->axes[1]] - m->low[m->axes[1]]));
}

/* The side of a cell that begins at one of its entries in `corners`. */
static side side_of(const map *m, int32_t cell, int32_t corner)
{
    const archsim_mesh *mesh = m->mesh;
    int32_t next =
        corner + 1 < mesh->first_corner[cell + 1] ? corner + 1 : mesh->first_corner[cell];
    return (side){m->partition->ranks[cell], mesh->corners[corner], mesh->corners[next], false};
}

/* The cell beyond a side, or -1. */
static int32_t beyond(const archsim_mesh *mesh, int32_t cell, side s)
{
    for (int32_t e = mesh->first[cell]; e < mesh->first[cell + 1]; e++) {
        int32_t other = mesh->neighbours[e], shared = 0;
        for (int32_t i = mesh->first_corner[other]; i < mesh->first_corner[other + 1]; i++)
            shared += mesh->corners[i] == s.from || mesh->corners[i] == s.to;
        if (shared >= 2)
            return other;
    }
    return -1;
}

static int compare_sides(const void *left, const void *right)
{
    const side *a = left, *b = right;
    int64_t by = a->part != b->part   ? a->part - b->part
                 : a->from != b->from ? a->from - b->from
                                      : a->to - b->to;
    return (by > 0) - (by < 0);
}

static bool find_outlines(map *m)
{
    const archsim_mesh *mesh = m->mesh;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        for (int32_t i = mesh->first_corner[cell]; i < mesh->first_corner[cell + 1]; i++) {
            side s = side_of(m, cell, i), back = {s.part, s.to, s.from, false};
            int32_t other = beyond(mesh, cell, s);
            if ((other < 0 || m->partition->ranks[other] != s.part) &&
                !(archsim_array_push(&m->sides, s) && archsim_array_push(&m->sides, back)))
                return false;
        }
    }
    if (m->sides.items)
        qsort(m->sides.items, m->sides.count, sizeof(side), compare_sides);
    return true;
}

/* Take a side not yet drawn from that node, to the other node unless that is -1. */
static side *take_side(const map *m, side wanted)
{
    side *s = m->sides.items, *end = s + m->sides.count;
    for (size_t span = m->sides.count; span > 0;) {
        size_t half = span / 2;
        bool before = compare_sides(s + half, &wanted) < 0;
        s += before ? half + 1 : 0;
        span = before ? span - half - 1 : half;
    }
    for (; s < end && s->part == wanted.part && s->from == wanted.from; s++) {
        if (!s->drawn && (wanted.to < 0 || s->to == wanted.to)) {
            s->drawn = true;
            return s;
        }
    }
    return NULL;
}

static void put_loop(const map *m, side start)
{
    put_node(m, 'M', start.from);
    for (side *s = take_side(m, start); s; s = take_side(m, (side){s->part, s->to, -1, false})) {
        take_side(m, (side){s->part, s->to, s->from, false});
        put_node(m, 'L', s->to);
    }
}

/* Over several nodes a colour is a node, and its shades are the parts. */
static void draw_parts(const map *m, archsim_document *document)
{
    const side *s = m->sides.items, *end = s + m->sides.count;
    bool by_node = m->partition->nodes > 1;
    while (s < end) {
        int32_t rank = s->part;
        const archsim_mesh_part *part = &m->partition->parts[rank];
        archsim_tip_begin(m->out,
                          archsim_phrase(document, "Rank %d on %s: %s", rank, part->element,
                                         archsim_counted(document, (double)part->weight, "cell")));
        fprintf(m->out, "<path fill=\"%s\" fill-opacity=\"%.2f\" d=\"",
                archsim_series_colour((size_t)(by_node ? part->node : rank)),
                0.85 -
                    0.12 * ((by_node ? 2 * rank : 2 * (rank / ARCHSIM_SERIES_COLOURS)) % SHADES));
        for (; s < end && s->part == rank; s++) {
            if (!s->drawn)
                put_loop(m, *s);
        }
        fputs("\"/>\n", m->out);
        archsim_tip_end(m->out);
    }
}

/* The sides between two cells of one part, or else those between two nodes. */
static void draw_sides(const map *m, bool between_nodes, const char *style)
{
    const archsim_mesh *mesh = m->mesh;
    const archsim_mesh_part *parts = m->partition->parts;
    fprintf(m->out, "<path fill=\"none\" pointer-events=\"none\" %s d=\"", style);
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        for (int32_t i = mesh->first_corner[cell]; i < mesh->first_corner[cell + 1]; i++) {
            side s = side_of(m, cell, i);
            int32_t other = beyond(mesh, cell, s);
            if (other < cell)
                continue;
            int32_t rank = m->partition->ranks[other];
            if (between_nodes ? parts[rank].node != parts[s.part].node : rank == s.part) {
                put_node(m, 'M', s.from);
                put_node(m, 'L', s.to);
            }
        }
    }
    fputs("\"/>\n", m->out);
}

void archsim_draw_mesh(archsim_canvas *canvas, archsim_document *document)
{
    const archsim_partitioning *partition = document->report->partition;
    map m = {.out = canvas->out, .partition = partition, .mesh = partition->mesh};
    canvas->y += fit(&m, canvas) + 10;
    document->failed |= !find_outlines(&m);
    fputs("<g fill-rule=\"evenodd\" stroke=\"" ARCHSIM_INK "\" stroke-width=\"0.6\" "
          "stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
          m.out);
    if (!document->failed)
        draw_parts(&m, document);
    if (m.mesh->cell_count <= MOST_DRAWN_CELLS)
        draw_sides(&m, false, "stroke=\"#fff\" stroke-width=\"0.4\" stroke-opacity=\"0.5\"");
    draw_sides(&m, true, "stroke-width=\"2.4\"");
    fputs("</g>\n", m.out);
    free(m.sides.items);
    archsim_draw_paragraph(canvas,
                           partition->nodes > 1 ? "A colour is a node, and each of its shades a "
                                                  "part. Thick lines cross the network."
                                                : "Each colour is a part. All are in one node.",
                           (archsim_font){.size = 11, .colour = ARCHSIM_MUTED});
    canvas->y += 14;
}
