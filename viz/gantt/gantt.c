#include "viz/gantt/gantt.h"

#include <math.h>
#include <string.h>

#include "viz/gantt/ranks.h"
#include "viz/gantt/steps.h"
#include "viz/text/number.h"

enum {
    MOST_BARS = 1200,
    MOST_LANES = 64, /* with bars */
    MOST_BANDS = 160,
    TALLEST = 640,
    LABEL_PITCH = 13,
    STEP_PITCH = 44, /* between the marks of steps, at least */
    MOST_LABELS = 64 /* on the time axis */
};

static const archsim_font small_font = {.size = 11, .colour = ARCHSIM_MUTED};
static const archsim_font rank_font = {.size = 11, .bold = true};

typedef struct {
    archsim_document *document;
    archsim_ranks ranks;
    const archsim_result *run; /* that of `ranks` */
    FILE *out;
    int width;
    double element_room;
    archsim_timeline timeline;
    archsim_box box;
    struct {
        double from, to;
    } labels[MOST_LABELS];
    size_t label_count;
} chart;

static double x_of(const chart *c, double seconds)
{
    return c->box.left + c->box.width * archsim_timeline_place(&c->timeline, seconds);
}

/* Lanes are named every so many, at a stride that falls on the first core of a node. */
static size_t label_stride(const archsim_result *run, double lane_pitch)
{
    size_t least = (size_t)ceil(LABEL_PITCH / lane_pitch);
    size_t per_node = run->nodes > 0 ? (run->lane_count - 1) / (size_t)run->nodes + 1 : 0;
    if (least == 1 || per_node == 0)
        return least;
    for (size_t stride = 2 * least; stride <= per_node; stride++) {
        if (per_node % stride == 0)
            return stride;
    }
    return per_node * ((2 * least + per_node - 1) / per_node);
}

/* The lane that waits most is always named, and those too near it give way. */
static bool is_named(const chart *c, size_t lane, size_t stride, double lane_pitch)
{
    return lane == c->ranks.idlest ||
           (lane % stride == 0 &&
            (stride == 1 ||
             fabs((double)lane - (double)c->ranks.idlest) * lane_pitch >= LABEL_PITCH));
}

/* A narrow chart has room only for the numbers. */
static const char *rank_label(const chart *c, size_t lane)
{
    const archsim_rank_label *label = &c->ranks.labels[lane];
    return c->width >= ARCHSIM_PICTURE_WIDTH ? label->full : label->brief;
}

/* Ranks stand on the left, and then their elements. */
static void make_room_for_labels(chart *c)
{
    double ranks = 0, elements = 0;
    for (size_t lane = 0; lane < c->run->lane_count; lane++) {
        ranks = fmax(ranks, archsim_text_width(rank_label(c, lane), rank_font));
        elements = fmax(elements, archsim_text_width(c->run->lanes[lane].element, small_font));
    }
    c->element_room = fmin(elements, fmax(0.28 * c->width - ranks, 0.1 * c->width + 40));
    c->box.left = ceil(ARCHSIM_PICTURE_MARGIN + ranks + c->element_room + 16);
    c->box.width = c->width - ARCHSIM_PICTURE_MARGIN - c->box.left;
}

/* An element that is too long loses its end, so that its node stays. */
static void draw_lane_label(const chart *c, size_t lane, double middle)
{
    const char *rank = rank_label(c, lane), *element = c->run->lanes[lane].element;
    archsim_font font = {.size = 11,
                         .colour = lane == c->ranks.idlest ? ARCHSIM_RED : NULL,
                         .bold = lane == c->ranks.idlest};
    if (*rank) {
        archsim_draw_text(c->out, ARCHSIM_PICTURE_MARGIN, middle + 4, rank, font);
        font = small_font;
    }
    font.bold = false;
    font.anchor = ARCHSIM_RIGHT;
    while (archsim_text_width(element, font) > c->element_room && strchr(element, '/'))
        element =
            archsim_phrase(c->document, "%.*s", (int)(strrchr(element, '/') - element), element);
    font.width = c->element_room;
    archsim_draw_text(c->out, c->box.left - 8, middle + 4, element, font);
}

static const char *describe_row(const chart *c, const archsim_log_row *row)
{
    double took_s = row->end_s - row->start_s;
    bool awaited = row->kind == ARCHSIM_WAIT && row->operation >= 0;
    return archsim_phrase(c->document, "%s%s: %s from %s", awaited ? "wait for " : "",
                          archsim_row_operation(c->run, row), archsim_duration_text(took_s).text,
                          archsim_elapsed_text(row->start_s, took_s / 100).text);
}

/* Narrow a span to its widest part that no fold's band covers. */
static void keep_clear_of_folds(const chart *c, double *left, double *width)
{
    double from = *left, end = *left + *width;
    *width = 0;
    for (size_t i = 0; i <= c->timeline.fold_count; i++) {
        const archsim_fold *fold = i < c->timeline.fold_count ? &c->timeline.folds[i] : NULL;
        double to = fold ? fmin(c->box.left + c->box.width * fold->from, end) : end;
        if (to - from > *width) {
            *left = from;
            *width = to - from;
        }
        from = fold ? fmax(from, c->box.left + c->box.width * fold->to) : from;
    }
}

static void draw_bar(const chart *c, const archsim_log_row *row, double top, double height)
{
    const archsim_paint *paint = &c->timeline.paints[archsim_timeline_paint(&c->timeline, row)];
    double left = x_of(c, archsim_timeline_start_s(&c->timeline, row));
    double width = x_of(c, row->end_s) - left;
    if (row->end_s <= row->start_s || (row->kind == ARCHSIM_WAIT && width < 0.1))
        return;
    archsim_tip_begin(c->out, describe_row(c, row));
    /* A hair's gap parts neighbours of one colour. */
    archsim_draw_box(c->out, left, top, width > 4 ? width - 0.6 : fmax(width, 0.5), height,
                     paint->key.colour);
    const char *name = archsim_row_operation(c->run, row);
    archsim_font font = {.size = 11, .colour = paint->dark ? "#fff" : NULL};
    keep_clear_of_folds(c, &left, &width);
    if (height >= 12 && row->kind != ARCHSIM_WAIT &&
        width >= fmin(archsim_text_width(name, font), 70) + 6) {
        font.width = width - 6;
        archsim_draw_text(c->out, left + 4, top + height / 2 + 4, name, font);
    }
    archsim_tip_end(c->out);
}

static bool any_overlap(const archsim_result *run, const archsim_tracks *tracks)
{
    return tracks->first[run->lane_count] > run->lane_count;
}

/* Lanes are equally high. Transfers that overlap other work share the lower part. */
archsim_strip archsim_strip_of(const archsim_result *run, const archsim_tracks *tracks, size_t row)
{
    size_t lane = (size_t)run->log[row].lane;
    double track = (double)tracks->of_row[row], own = (double)tracks->first_transfer[lane];
    double sending = (double)(tracks->first[lane + 1] - tracks->first[lane]) - own;
    double upper = own == 0 ? 0 : any_overlap(run, tracks) && (sending > 0 || own == 1) ? 0.6 : 1;
    if (track < own)
        return (archsim_strip){upper * track / own, upper / own};
    return (archsim_strip){upper + (1 - upper) * (track - own) / sending, (1 - upper) / sending};
}

static void draw_bars(chart *c, const archsim_tracks *tracks)
{
    const archsim_result *run = c->run;
    double pitch =
        fmin(any_overlap(run, tracks) ? 46 : 32, floor(TALLEST / (double)run->lane_count));
    double height = pitch - ceil(pitch / 8);
    c->box.height = pitch * (double)run->lane_count;
    for (size_t lane = 0, stride = label_stride(run, pitch); lane < run->lane_count; lane++) {
        double top = c->box.top + pitch * (double)lane;
        archsim_draw_box(c->out, c->box.left, top, c->box.width, height, "#f5f7f9");
        if (is_named(c, lane, stride, pitch))
            draw_lane_label(c, lane, top + height / 2);
    }
    for (size_t turn = 0; turn < 2 * run->log_count; turn++) {
        size_t i = turn % run->log_count;
        const archsim_log_row *row = &run->log[i];
        bool waits_turn = turn == i; /* they lie behind the rest */
        if (row->kind == ARCHSIM_FOLD || (row->kind == ARCHSIM_WAIT) != waits_turn)
            continue;
        archsim_strip strip = archsim_strip_of(run, tracks, i);
        double own = height * strip.height;
        draw_bar(c, row, c->box.top + pitch * row->lane + height * strip.top,
                 own > 4 ? own - 1 : fmax(own, 0.2));
    }
}

/* Returns how many lanes share a band. */
static size_t draw_bands(chart *c)
{
    size_t lanes = c->run->lane_count;
    size_t share = (lanes - 1) / MOST_BANDS + 1, bands = (lanes - 1) / share + 1;
    c->box.height = fmin(26, floor(TALLEST / (double)bands)) * (double)bands;
    c->document->failed |= !archsim_draw_mosaic(c->out, &c->timeline, bands, c->box);
    double pitch = c->box.height / (double)lanes;
    size_t stride = label_stride(c->run, pitch);
    for (size_t lane = 0; lane < lanes; lane++) {
        if (!is_named(c, lane, stride, pitch))
            continue;
        double middle = c->box.top + pitch * ((double)lane + 0.5);
        draw_lane_label(c, lane, middle);
        if (stride > 1)
            archsim_draw_line(c->out, c->box.left - 5, middle, c->box.left, middle, ARCHSIM_RULE);
    }
    return share;
}

#define FOLD_COLOUR "#f6f1e4"
#define FOLD_EDGE "#b9a878"

static void label_fold(const chart *c, const archsim_fold *fold, double left, double width)
{
    archsim_font font = {.size = 11, .anchor = ARCHSIM_CENTRE};
    archsim_quantity_text count = archsim_count_text((double)fold->repeats);
    const char *label =
        archsim_phrase(c->document, "%s repeat%s", count.text, fold->repeats == 1 ? "" : "s");
    if (archsim_text_width(label, font) > width - 6)
        label = archsim_phrase(c->document, "+%s", count.text);
    if (archsim_text_width(label, font) > width - 2)
        return;
    double x = left + width / 2, y = c->box.top + fmin(c->box.height / 2, 120);
    archsim_draw_text(c->out, x, y - 2, label, font);
    font.colour = ARCHSIM_MUTED;
    archsim_quantity_text time = archsim_duration_text(fold->end_s - fold->start_s);
    if (archsim_text_width(time.text, font) <= width - 2)
        archsim_draw_text(c->out, x, y + 11, time.text, font);
}

/* Folds too narrow to see are marked above the lanes, at most once in two pixels. */
static void draw_folds(const chart *c)
{
    double marked = -INFINITY;
    for (size_t i = 0; i < c->timeline.fold_count; i++) {
        const archsim_fold *fold = &c->timeline.folds[i];
        double left = x_of(c, fold->start_s), width = x_of(c, fold->end_s) - left;
        if (left + width < marked + 2)
            continue;
        marked = left + width;
        archsim_draw_box(c->out, left, c->box.top - 6, fmax(width, 1), 3, FOLD_EDGE);
        if (width < 1)
            continue;
        archsim_draw_box(c->out, left, c->box.top - 3, width, c->box.height + 3, FOLD_COLOUR);
        label_fold(c, fold, left, width);
    }
}

/* The first labels to come win the room. */
static void draw_time(chart *c, double seconds, double resolution_s)
{
    archsim_quantity_text text = archsim_elapsed_text(seconds, resolution_s);
    double x = x_of(c, seconds), width = archsim_text_width(text.text, small_font);
    double from = fmin(x - width / 2, c->width - 4 - width);
    for (size_t i = 0; i < c->label_count; i++) {
        if (from < c->labels[i].to + 12 && c->labels[i].from < from + width + 12)
            return;
    }
    if (c->label_count == MOST_LABELS)
        return;
    c->labels[c->label_count].from = from;
    c->labels[c->label_count++].to = from + width;
    double y = c->box.top + c->box.height + 4;
    archsim_font font = small_font;
    font.anchor = ARCHSIM_CENTRE;
    archsim_draw_line(c->out, x, y, x, y + 5, ARCHSIM_RULE);
    archsim_draw_text(c->out, from + width / 2, y + 18, text.text, font);
}

static double clock_step(double least_s)
{
    static const double steps_s[] = {60,   120,  300,   600,   1200, 1800,
                                     3600, 7200, 10800, 21600, 43200};
    for (size_t i = 0; least_s > 50 && i < ARCHSIM_COUNT(steps_s); i++) {
        if (steps_s[i] >= least_s)
            return steps_s[i];
    }
    return least_s > 50 ? 86400 * archsim_round_step(fmax(least_s / 86400, 1))
                        : archsim_round_step(least_s);
}

static void draw_time_axis(chart *c)
{
    const archsim_timeline *timeline = &c->timeline;
    double y = c->box.top + c->box.height + 4, end_s = c->run->makespan_s;
    double step_s = clock_step(0.1 / timeline->places_per_s);
    archsim_draw_line(c->out, c->box.left, y, c->box.left + c->box.width, y, ARCHSIM_RULE);
    draw_time(c, 0, step_s);
    draw_time(c, end_s, fmin(step_s, end_s / 100));
    for (size_t i = 0; i <= timeline->fold_count; i++) {
        double from_s = i > 0 ? timeline->folds[i - 1].end_s : 0;
        double to_s = i < timeline->fold_count ? timeline->folds[i].start_s : end_s;
        double first = ceil(from_s / step_s);
        for (int tick = 0; tick <= 10 && (first + tick) * step_s <= to_s; tick++)
            draw_time(c, (first + tick) * step_s, step_s);
    }
    /* Between many folds there may be no round time. */
    for (size_t i = 0; timeline->fold_count > 2 && i < timeline->fold_count; i++)
        draw_time(c, timeline->folds[i].end_s, fmin(step_s, timeline->folds[i].end_s / 100));
}

/* Every how many steps a mark has room, going by those before the first fold. A round number. */
static double step_stride(const chart *c, archsim_steps steps)
{
    size_t last = 0;
    while (last + 1 < steps.count && steps.marks[last + 1].number == (double)last + 2)
        last++;
    if (last == 0)
        return 1;
    double pitch =
        (x_of(c, steps.marks[last].start_s) - x_of(c, steps.marks->start_s)) / (double)last;
    return pitch < STEP_PITCH && pitch > 0 ? archsim_round_step(1.5 * STEP_PITCH / pitch) : 1;
}

static void draw_steps(const chart *c, archsim_steps steps)
{
    double taken = -INFINITY, stride = step_stride(c, steps);
    for (size_t i = 0; i < steps.count; i++) {
        const archsim_step_mark *mark = &steps.marks[i];
        double x = x_of(c, mark->start_s);
        if (x < taken || (mark->number > 1 && fmod(mark->number, stride) != 0))
            continue;
        fprintf(c->out,
                "<path d=\"M%.1f %.1fV%.1f\" stroke=\"" ARCHSIM_INK
                "\" stroke-dasharray=\"2 3\"/>\n",
                x, c->box.top - 20, c->box.top + c->box.height);
        const char *label = mark->number > 0 ? archsim_phrase(c->document, "step %s",
                                                              archsim_count_text(mark->number).text)
                                             : "";
        double width = archsim_text_width(label, small_font);
        if (*label && x + 4 + width < c->width)
            archsim_draw_text(c->out, x + 4, c->box.top - 11, label, small_font);
        taken = x + fmax(width + 10, STEP_PITCH);
    }
}

static void draw_legend(archsim_canvas *canvas, const archsim_timeline *timeline)
{
    const double left = ARCHSIM_PICTURE_MARGIN - 4;
    archsim_legend legend = {left, canvas->width - left, left, canvas->y};
    for (size_t i = 0; i < timeline->paint_count; i++)
        archsim_legend_add(canvas->out, &legend, timeline->paints[i].key);
    if (timeline->fold_count)
        archsim_legend_add(canvas->out, &legend, (archsim_key){"folded", FOLD_EDGE, ARCHSIM_AREA});
    canvas->y = archsim_legend_bottom(&legend) + 16;
}

static const char *footnote(const chart *c, size_t lanes_in_band)
{
    const char *bands = "";
    if (lanes_in_band > 1)
        bands = archsim_phrase(c->document,
                               "A stripe stands for up to %s neighbouring rows, and mixes the "
                               "colours of what they do. ",
                               archsim_count_text((double)lanes_in_band).text);
    return archsim_phrase(c->document, "%s%s", bands,
                          c->timeline.fold_count
                              ? "Folded time repeats the iterations just before it. It counts in "
                                "full, but is not drawn to scale."
                              : "");
}

void archsim_draw_gantt(archsim_canvas *canvas, archsim_document *document)
{
    chart c = {.document = document, .out = canvas->out, .width = canvas->width};
    const archsim_result *run = c.run = &c.ranks.run;
    archsim_tracks tracks;
    bool ok = archsim_timeline_build(document->run, &document->arena, &c.timeline) &&
              archsim_ranks_gather(document, &c.timeline, &c.ranks);
    bool few = run->log_count <= MOST_BARS && run->lane_count <= MOST_LANES;
    if (!ok ||
        (few && !archsim_tracks_assign(run, ARCHSIM_WAITS_BEHIND, &document->arena, &tracks))) {
        document->failed = true;
        return;
    }
    if (run->lane_count == 0)
        return;
    c.timeline.run = run;
    archsim_steps steps = archsim_steps_find(document, &c.timeline);
    draw_legend(canvas, &c.timeline);
    make_room_for_labels(&c);
    c.box.top = round(canvas->y) + (steps.count ? 12 : 0);
    size_t lanes_in_band = 1;
    if (few)
        draw_bars(&c, &tracks);
    else
        lanes_in_band = draw_bands(&c);
    draw_folds(&c);
    draw_steps(&c, steps);
    draw_time_axis(&c);
    canvas->y = c.box.top + c.box.height + 36;
    archsim_draw_paragraph(
        canvas,
        archsim_joined(document, c.ranks.remark, " ", steps.count ? ARCHSIM_STEPS_REMARK : ""),
        small_font);
    archsim_draw_paragraph(canvas, footnote(&c, lanes_in_band), small_font);
}
