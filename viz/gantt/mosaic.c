#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viz/gantt/gantt.h"

enum {
    MOST_RECTANGLES = 8000
};

typedef struct {
    const archsim_timeline *timeline;
    size_t bands, columns;
    double *cover;  /* [band][paint][column]: the share of the band's lanes that ran that paint */
    uint8_t *tiles; /* [band][column]: paints */
} mosaic;

static double *cover_of(const mosaic *m, size_t band, size_t paint)
{
    return m->cover + (band * m->timeline->paint_count + paint) * (m->columns + 2);
}

static size_t first_lane(const mosaic *m, size_t band)
{
    return (band * m->timeline->run->lane_count + m->bands - 1) / m->bands;
}

/* Cover is first kept as changes from column to column, so a row costs the same at any length. */
static void add_edge(const mosaic *m, double *changes, double seconds, double weight)
{
    double at = archsim_timeline_place(m->timeline, seconds) * (double)m->columns;
    size_t column = (size_t)at;
    changes[column] += weight * (1 - (at - (double)column));
    changes[column + 1] += weight * (at - (double)column);
}

static void measure_cover(const mosaic *m)
{
    const archsim_result *run = m->timeline->run;
    for (size_t i = 0; i < run->log_count; i++) {
        const archsim_log_row *row = &run->log[i];
        if (row->kind == ARCHSIM_FOLD || row->kind == ARCHSIM_WAIT)
            continue;
        size_t band = (size_t)row->lane * m->bands / run->lane_count;
        double weight = 1 / (double)(first_lane(m, band + 1) - first_lane(m, band));
        double *changes = cover_of(m, band, archsim_timeline_paint(m->timeline, row));
        add_edge(m, changes, archsim_timeline_start_s(m->timeline, row), weight);
        add_edge(m, changes, row->end_s, -weight);
    }
    for (size_t line = 0; line < m->bands * m->timeline->paint_count; line++) {
        double *cover = cover_of(m, 0, line);
        for (size_t column = 1; column < m->columns; column++)
            cover[column] += cover[column - 1];
    }
}

/* Shares of a tile that add up to 1. Computing hides transfers, they hide I/O, and the rest waits.
 */
static void tile_shares(const mosaic *m, size_t band, size_t column, size_t width, double *shares)
{
    const archsim_paint *paints = m->timeline->paints;
    size_t waiting = m->timeline->paint_count - 1;
    double sums[ARCHSIM_IO + 1] = {0};
    for (size_t paint = 0; paint < waiting; paint++) {
        const double *cover = cover_of(m, band, paint) + column;
        shares[paint] = 0;
        for (size_t i = 0; i < width; i++)
            shares[paint] += cover[i] / (double)width;
        sums[paints[paint].kind] += shares[paint];
    }
    double shown[ARCHSIM_IO + 1] = {[ARCHSIM_COMPUTE] = fmin(sums[ARCHSIM_COMPUTE], 1)};
    shown[ARCHSIM_TRANSFER] = fmin(sums[ARCHSIM_TRANSFER], 1 - shown[ARCHSIM_COMPUTE]);
    double free_share = 1 - shown[ARCHSIM_COMPUTE] - shown[ARCHSIM_TRANSFER];
    shown[ARCHSIM_IO] = fmin(sums[ARCHSIM_IO], free_share);
    for (size_t paint = 0; paint < waiting; paint++) {
        archsim_kind kind = paints[paint].kind;
        shares[paint] *= sums[kind] > 0 ? shown[kind] / sums[kind] : 0;
    }
    shares[waiting] = free_share - shown[ARCHSIM_IO];
}

/* A paint that loses a tile is owed its share in the next, so that a short operation which recurs
 * keeps its part of the picture. */
static void choose_tiles(const mosaic *m, size_t band, size_t tile_width)
{
    double shares[ARCHSIM_MAX_PAINTS], owed[ARCHSIM_MAX_PAINTS] = {0};
    for (size_t column = 0; column < m->columns; column += tile_width) {
        size_t width = column + tile_width < m->columns ? tile_width : m->columns - column;
        tile_shares(m, band, column, width, shares);
        size_t best = m->timeline->paint_count - 1;
        double most = -INFINITY;
        for (size_t paint = 0; paint < m->timeline->paint_count; paint++) {
            bool present = shares[paint] > 1e-6;
            owed[paint] = present ? owed[paint] + shares[paint] : 0;
            if (present && owed[paint] > most)
                most = owed[best = paint];
        }
        owed[best] -= 1;
        memset(m->tiles + band * m->columns + column, (int)best, width);
    }
}

static void draw_finest_tiles(FILE *out, const mosaic *m, archsim_box box)
{
    const char *colours[ARCHSIM_MAX_PAINTS];
    archsim_tiles tiles = {m->bands, m->columns, m->tiles, m->timeline->paint_count - 1, colours};
    for (size_t paint = 0; paint < tiles.colour_count; paint++)
        colours[paint] = m->timeline->paints[paint].key.colour;
    size_t width = 1;
    do {
        for (size_t band = 0; band < m->bands; band++)
            choose_tiles(m, band, width);
        width += (width + 1) / 2;
    } while (archsim_tiles_cost(&tiles) > MOST_RECTANGLES);

    double pitch = box.height / (double)m->bands;
    archsim_draw_box(out, box.left, box.top, box.width, box.height, ARCHSIM_IDLE);
    archsim_draw_tiles(out, &tiles, box);
    for (size_t band = 1; pitch >= 8 && band < m->bands; band++)
        archsim_draw_box(out, box.left, box.top + pitch * (double)band - 1, box.width,
                         pitch >= 16 ? 2 : 1, "#fff");
}

bool archsim_draw_mosaic(FILE *out, const archsim_timeline *timeline, size_t band_count,
                         archsim_box box)
{
    mosaic m = {.timeline = timeline, .bands = band_count, .columns = (size_t)box.width};
    m.cover = calloc(m.bands * timeline->paint_count * (m.columns + 2), sizeof *m.cover);
    m.tiles = calloc(m.bands, m.columns);
    bool ok = m.cover && m.tiles;
    if (ok) {
        measure_cover(&m);
        draw_finest_tiles(out, &m, box);
    }
    free(m.cover);
    free(m.tiles);
    return ok;
}
