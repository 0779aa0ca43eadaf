#include "viz/describe/schedule_chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "archsim/jobs.h"
#include "core/text/stamp.h"
#include "viz/describe/describe.h"
#include "viz/plot/tiles.h"
#include "viz/text/number.h"

#define OFF_COLOUR ARCHSIM_RULE
#define IDLE_COLOUR "#eef1f4"

enum {
    LABEL_WIDTH = 84,
    GUTTER = 20,
    MOST_ROWS = 64,
    HEAT_COLUMNS = 144,
    MOST_EXACT_SLICES = 3000, /* of more, only what covers the centre of a cell is drawn */
    CELL = 2,
    JOB_COLOURS = ARCHSIM_SERIES_COLOURS - 1, /* the last is a grey, like a node without jobs */
    OFF_SHADE = JOB_COLOURS
};

static const char *const heat_colours[] = {IDLE_COLOUR, "#fde9b8", "#fbc96b", "#f39c3d",
                                           "#de6a2c",   "#b63a26", "#7d1d1d"};
static const char *const heat_labels[] = {"idle", "to 20%", "40%", "60%", "80%", "99%", "full"};
static const archsim_font small = {.size = 11, .colour = ARCHSIM_MUTED};

/* The time that all pictures share. */
typedef struct {
    double from_s, span_s;
    archsim_time_unit unit;
} period;

static period period_of(const archsim_replay *replay)
{
    const archsim_schedule *first = replay->schedules, *last = first + replay->schedule_count - 1;
    double span_s = fmax(first->to_s, last->to_s) - first->from_s;
    archsim_time_unit unit = span_s > 3 * 86400  ? (archsim_time_unit){"Days", 86400}
                             : span_s > 3 * 3600 ? (archsim_time_unit){"Hours", 3600}
                             : span_s > 600      ? (archsim_time_unit){"Minutes", 60}
                                                 : (archsim_time_unit){"Seconds", 1};
    return (period){first->from_s, span_s, unit};
}

static const char *time_label(archsim_document *document, period time)
{
    if (!document->report->replay->dated)
        return archsim_phrase(document, "%s from the start", time.unit.name);
    return archsim_phrase(document, "%s from %s", time.unit.name,
                          archsim_stamp_format((int64_t)time.from_s).text);
}

typedef struct {
    archsim_document *document;
    const archsim_replay *replay;
    const archsim_schedule *schedule;
    period time;
    FILE *out;
    double left, width, top, height;
    size_t stride, rows; /* a row stands for `stride` nodes */
} panel;

static double x_of(const panel *p, double time_s)
{
    time_s = fmin(time_s, p->schedule->to_s);
    return p->left + p->width * fmax(time_s - p->time.from_s, 0) / p->time.span_s;
}

static double row_height(const panel *p)
{
    return p->height / (double)p->rows;
}

static double row_top(const panel *p, size_t row)
{
    return p->top + row_height(p) * (double)row;
}

static int compare_starts(const void *left, const void *right)
{
    const archsim_scheduled_job *a = *(const archsim_scheduled_job *const *)left;
    const archsim_scheduled_job *b = *(const archsim_scheduled_job *const *)right;
    return a->held_s != b->held_s ? (a->held_s < b->held_s ? -1 : 1) : (a > b) - (a < b);
}

/* Unshaded ones, or none when memory runs out. */
static archsim_tiles blank_tiles(const panel *p, size_t rows, size_t columns,
                                 const char *const *colours, size_t colour_count)
{
    archsim_tiles tiles = {rows, columns, archsim_document_alloc(p->document, rows, columns),
                           colour_count, colours};
    if (tiles.shades)
        memset(tiles.shades, UINT8_MAX, rows * columns);
    return tiles;
}

static void draw_tiles(const panel *p, const archsim_tiles *tiles)
{
    archsim_draw_tiles(p->out, tiles, (archsim_box){p->left, p->top, p->width, p->height});
}

static const char *colour_of(size_t shade)
{
    return shade == OFF_SHADE ? OFF_COLOUR : archsim_series_colour(shade);
}

/* The first node of a row: when each of its cores is free again, and when all are. */
typedef struct {
    double *free_s;
    double idle_s;
} lane;

/* Into the cells, or without them exactly. */
static void draw_block(const panel *p, const archsim_tiles *cells, double from_s, double to_s,
                       double top, double bottom, size_t shade)
{
    double left = x_of(p, from_s), right = x_of(p, to_s);
    if (!(right > left && bottom > top))
        return;
    if (!cells) {
        archsim_draw_box(p->out, left, top, fmax(right - left, 0.5), bottom - top,
                         colour_of(shade));
        return;
    }
    size_t first = (size_t)((left - p->left) / CELL + 0.5);
    size_t end = (size_t)fmin((right - p->left) / CELL + 0.5, (double)cells->columns);
    size_t end_row = (size_t)((bottom - p->top) / CELL + 0.5);
    for (size_t row = (size_t)((top - p->top) / CELL + 0.5); first < end && row < end_row; row++)
        memset(cells->shades + row * cells->columns + first, (int)shade, end - first);
}

static void draw_off(const panel *p, const archsim_tiles *cells, size_t row, const lane *node,
                     double until_s)
{
    if (p->schedule->power_off)
        draw_block(p, cells, node->idle_s + p->replay->idle_s, until_s, row_top(p, row),
                   row_top(p, row + 1), OFF_SHADE);
}

/* The job takes the node's lowest free cores. */
static void draw_slice(const panel *p, const archsim_tiles *cells, const archsim_scheduled_job *job,
                       archsim_job_slice slice, lane *lanes)
{
    size_t row = (size_t)slice.node / p->stride;
    lane *node = &lanes[row];
    int32_t cores = p->replay->nodes[slice.node].cores, left = slice.cores;
    double pitch = row_height(p) / cores;
    size_t shade = (size_t)(job - p->schedule->jobs) % JOB_COLOURS;
    draw_off(p, cells, row, node, job->held_s);
    node->idle_s = fmax(node->idle_s, job->end_s);
    if (!cells)
        archsim_tip_begin(p->out, job->id);
    for (int32_t core = 0; core < cores && left > 0 && job->end_s > job->held_s; core++) {
        int32_t first = core;
        for (; core < cores && left > 0 && node->free_s[core] <= job->held_s; core++, left--)
            node->free_s[core] = job->end_s;
        draw_block(p, cells, job->start_s, job->end_s, row_top(p, row) + pitch * first,
                   row_top(p, row) + pitch * core, shade);
    }
    if (!cells)
        archsim_tip_end(p->out);
}

static void draw_jobs(const panel *p)
{
    size_t count = p->replay->job_count, slices = 0;
    const archsim_scheduled_job **order = archsim_document_alloc(p->document, count, sizeof *order);
    lane lanes[MOST_ROWS] = {0};
    for (size_t row = 0; row < p->rows; row++) {
        size_t cores = (size_t)p->replay->nodes[row * p->stride].cores;
        lanes[row] =
            (lane){archsim_document_alloc(p->document, cores, sizeof(double)), p->time.from_s};
    }
    const char *colours[OFF_SHADE + 1];
    for (size_t shade = 0; shade <= OFF_SHADE; shade++)
        colours[shade] = colour_of(shade);
    archsim_tiles tiles = blank_tiles(p, (size_t)p->height / CELL, (size_t)p->width / CELL, colours,
                                      ARCHSIM_COUNT(colours));
    if (p->document->failed)
        return;
    for (size_t i = 0; i < count; i++) {
        order[i] = &p->schedule->jobs[i];
        slices += (size_t)order[i]->slice_count;
    }
    qsort(order, count, sizeof *order, compare_starts);
    const archsim_tiles *cells = slices > MOST_EXACT_SLICES ? &tiles : NULL;
    for (size_t i = 0; i < count; i++) {
        const archsim_job_slice *own = p->schedule->slices + order[i]->first_slice;
        for (int32_t k = 0; k < order[i]->slice_count; k++) {
            if ((size_t)own[k].node % p->stride == 0)
                draw_slice(p, cells, order[i], own[k], lanes);
        }
    }
    for (size_t row = 0; row < p->rows; row++)
        draw_off(p, cells, row, &lanes[row], p->schedule->to_s);
    if (cells)
        draw_tiles(p, cells);
    for (size_t row = 1; row < p->rows && row_height(p) >= 12; row++)
        archsim_draw_line(p->out, p->left, row_top(p, row), p->left + p->width, row_top(p, row),
                          "#ffffff");
}

/* changes[i] is how much the mean of column i exceeds that of the column before. */
static void add_step(const panel *p, double *changes, double time_s, double cores)
{
    double position = HEAT_COLUMNS * (x_of(p, time_s) - p->left) / p->width,
           part = position - (int)position;
    changes[(int)position] += cores * (1 - part);
    changes[(int)position + 1] += cores * part;
}

static int heat_of(double share)
{
    return share < 0.002 ? 0 : share > 0.99 ? 6 : (int)ceil(5 * share - 1e-9);
}

static void draw_heat(const panel *p)
{
    double(*changes)[HEAT_COLUMNS + 2] =
        archsim_document_alloc(p->document, p->rows, sizeof *changes);
    double cores[MOST_ROWS] = {0};
    archsim_tiles tiles =
        blank_tiles(p, p->rows, HEAT_COLUMNS, heat_colours, ARCHSIM_COUNT(heat_colours));
    if (p->document->failed)
        return;
    for (size_t n = 0; n < p->replay->node_count; n++)
        cores[n / p->stride] += p->replay->nodes[n].cores;
    for (size_t i = 0; i < p->replay->job_count; i++) {
        const archsim_scheduled_job *job = &p->schedule->jobs[i];
        for (int32_t k = 0; k < job->slice_count; k++) {
            archsim_job_slice slice = p->schedule->slices[job->first_slice + (size_t)k];
            add_step(p, changes[(size_t)slice.node / p->stride], job->start_s,
                     job->load * slice.cores);
            add_step(p, changes[(size_t)slice.node / p->stride], job->end_s,
                     -job->load * slice.cores);
        }
    }
    for (size_t row = 0; row < p->rows; row++) {
        double busy = 0;
        for (size_t column = 0; column < HEAT_COLUMNS; column++) {
            busy += changes[row][column];
            int heat = heat_of(busy / cores[row]);
            if (heat > 0)
                tiles.shades[row * HEAT_COLUMNS + column] = (uint8_t)heat;
        }
    }
    draw_tiles(p, &tiles);
}

static void draw_panel(const panel *p, const char *title, void (*draw)(const panel *p))
{
    archsim_font centred = small;
    centred.anchor = ARCHSIM_CENTRE;
    archsim_draw_text(p->out, p->left, p->top - 6, title, (archsim_font){.width = p->width});
    fputs("<g shape-rendering=\"crispEdges\">\n", p->out);
    archsim_draw_box(p->out, p->left, p->top, x_of(p, p->schedule->to_s) - p->left, p->height,
                     IDLE_COLOUR);
    draw(p);
    fputs("</g>\n", p->out);
    double bottom = p->top + p->height, span = p->time.span_s / p->time.unit.seconds;
    double step = archsim_round_step(span * 60 / p->width);
    archsim_draw_line(p->out, p->left, bottom, p->left + p->width, bottom, ARCHSIM_RULE);
    for (int i = 0; i * step <= span; i++) {
        double x = p->left + p->width * i * step / span;
        archsim_draw_line(p->out, x, bottom, x, bottom + 4, ARCHSIM_RULE);
        archsim_draw_text(p->out, x, bottom + 16, archsim_phrase(p->document, "%g", i * step),
                          centred);
    }
}

static void draw_pair(archsim_canvas *canvas, panel p, const char *title, const archsim_key *keys,
                      size_t key_count, void (*draw)(const panel *p))
{
    const double right = canvas->width - ARCHSIM_PICTURE_MARGIN;
    archsim_font bold = {.size = 13, .bold = true}, label = small;
    archsim_draw_text(p.out, ARCHSIM_PICTURE_MARGIN, canvas->y + 13, title, bold);
    double keys_left = ARCHSIM_PICTURE_MARGIN + archsim_text_width(title, bold) + 18;
    archsim_legend legend = {keys_left, right, keys_left, canvas->y};
    for (size_t i = 0; i < key_count; i++)
        archsim_legend_add(p.out, &legend, keys[i]);
    bool pair = p.replay->schedule_count > 1;
    p.top = CELL * ceil((archsim_legend_bottom(&legend) + 26) / CELL);
    p.left = ARCHSIM_PICTURE_MARGIN + LABEL_WIDTH;
    p.width = pair ? (right - p.left - GUTTER) / 2 : right - p.left;
    label.anchor = ARCHSIM_RIGHT;
    label.width = LABEL_WIDTH + 8;
    for (size_t row = 0; row < p.rows; row += (size_t)ceil(13 / row_height(&p)))
        archsim_draw_text(p.out, p.left - 6, row_top(&p, row) + row_height(&p) / 2 + 4,
                          p.replay->nodes[row * p.stride].name, label);
    label.anchor = ARCHSIM_CENTRE;
    label.width = 0;
    archsim_draw_text(p.out, (p.left + right) / 2, p.top + p.height + 32,
                      time_label(p.document, p.time), label);
    draw_panel(&p, "As logged", draw);
    p.left += p.width + GUTTER;
    p.schedule += p.replay->schedule_count - 1;
    if (pair)
        draw_panel(&p, "Replayed", draw);
    canvas->y = p.top + p.height + 48;
}

void archsim_draw_schedules(archsim_canvas *canvas, archsim_document *document)
{
    const archsim_replay *replay = document->report->replay;
    panel p = {.document = document,
               .replay = replay,
               .schedule = replay->schedules,
               .time = period_of(replay),
               .out = canvas->out,
               .stride = (replay->node_count + MOST_ROWS - 1) / MOST_ROWS};
    if (!(p.time.span_s > 0))
        return;
    p.rows = (replay->node_count + p.stride - 1) / p.stride;
    p.height = (double)p.rows * CELL * fmin(24, floor(192 / (double)p.rows));
    archsim_key keys[ARCHSIM_COUNT(heat_colours)] = {
        {"a job, as tall as its cores", archsim_series_colour(0), ARCHSIM_AREA},
        {"idle", IDLE_COLOUR, ARCHSIM_AREA},
        {"off", OFF_COLOUR, ARCHSIM_AREA}};
    draw_pair(canvas, p,
              p.stride > 1 ? archsim_phrase(document, "Jobs on one node in %zu", p.stride)
                           : "Jobs by node",
              keys, replay->schedules[replay->schedule_count - 1].power_off ? 3 : 2, draw_jobs);
    for (size_t i = 0; i < ARCHSIM_COUNT(keys); i++)
        keys[i] = (archsim_key){heat_labels[i], heat_colours[i], ARCHSIM_AREA};
    p.height = (double)p.rows * fmin(28, floor(256 / (double)p.rows));
    draw_pair(canvas, p,
              p.stride > 1 ? archsim_phrase(document, "Load, over %zu nodes a row", p.stride)
                           : "Load by node",
              keys, ARCHSIM_COUNT(keys), draw_heat);
}

static void add_power(archsim_document *document, archsim_plot *plot,
                      const archsim_schedule *schedule, double unit_w, archsim_key key)
{
    period time = period_of(document->report->replay);
    double bin = (schedule->to_s - schedule->from_s) / time.unit.seconds / ARCHSIM_POWER_BINS;
    archsim_plot_point *dots = archsim_add_series(document, plot, key, ARCHSIM_POWER_BINS);
    for (int i = 0; dots && i < ARCHSIM_POWER_BINS; i++)
        dots[i] = (archsim_plot_point){.x = bin * (i + 0.5), .y = schedule->watts[i] / unit_w};
}

void archsim_plot_power(archsim_document *document)
{
    const archsim_replay *replay = document->report->replay;
    const archsim_schedule *first = replay->schedules, *last = first + replay->schedule_count - 1;
    if (!(first->energy.total_j > 0))
        return;
    double unit_w = first->energy.total_j / (first->to_s - first->from_s) >= 2000 ? 1000 : 1;
    archsim_plot *plot =
        archsim_add_plot(document, unit_w > 1 ? "Power, kW" : "Power, W",
                         (archsim_plot_axis){.label = time_label(document, period_of(replay))},
                         (archsim_plot_axis){0});
    add_power(
        document, plot, first, unit_w,
        (archsim_key){"as logged", last > first ? ARCHSIM_ORANGE : ARCHSIM_BLUE, ARCHSIM_LINE});
    if (last > first)
        add_power(document, plot, last, unit_w,
                  (archsim_key){"replayed", ARCHSIM_BLUE, ARCHSIM_LINE});
}
