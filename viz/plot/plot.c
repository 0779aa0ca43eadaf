#include "viz/plot/plot.h"

#include <math.h>
#include <string.h>

#include "core/base/array.h"

enum {
    PLOT_HEIGHT = 320,
    SQUARE_HEIGHT = 450,
    BAR_PITCH = 26,
    GUTTER = 36,
    POLE = 52,
    AXIS_ROOM = 42,     /* under the frame, for ticks and the label */
    MOST_MARKED = 48,   /* a line with more dots shows none of them */
    MOST_WHISKERS = 300 /* more would hide the dots */
};

typedef struct {
    FILE *out;
    double left, right, top, bottom;
    archsim_scale x, y;
} frame;

typedef struct {
    double low, high;
} extent;

static const archsim_font tick_font = {.size = 11, .colour = ARCHSIM_MUTED};

static double x_of(const frame *f, double x)
{
    return f->left + archsim_scale_place(&f->x, x) * (f->right - f->left);
}

static double y_of(const frame *f, double y)
{
    return f->bottom - archsim_scale_place(&f->y, y) * (f->bottom - f->top);
}

static void extend(extent *range, double value)
{
    if (isfinite(value))
        *range = (extent){fmin(range->low, value), fmax(range->high, value)};
}

static bool has_interval(const archsim_plot_point *dot)
{
    return isfinite(dot->y) && dot->high > dot->low;
}

/* A very wide interval runs off the plot, so that it does not flatten the values themselves. */
static void find_extents(const archsim_plot *plot, extent *x, extent *y)
{
    *x = *y = (extent){INFINITY, -INFINITY};
    extent bands = *y;
    for (const archsim_plot_series *t = plot->series; t < plot->series + plot->series_count; t++) {
        for (const archsim_plot_point *dot = t->dots;
             t->key.style != ARCHSIM_GUIDE && dot < t->dots + t->dot_count; dot++) {
            if (!isfinite(dot->y))
                continue;
            extend(x, dot->x);
            extend(y, dot->y);
            extend(&bands, has_interval(dot) ? dot->low : dot->y);
            extend(&bands, has_interval(dot) ? dot->high : dot->y);
        }
    }
    double reach = plot->y.log ? 3 : 1.5;
    extend(y, fmax(bands.low, y->low / reach));
    extend(y, fmin(bands.high, y->high * reach));
    if (plot->same_scales)
        *x = *y = (extent){fmin(x->low, y->low), fmax(x->high, y->high)};
}

/* Counts that double from 24 read better as themselves than as 20, 50, 100. */
static void tick_at_dots(archsim_scale *scale, const archsim_plot *plot)
{
    const archsim_plot_series *longest = NULL;
    for (const archsim_plot_series *t = plot->series; t < plot->series + plot->series_count; t++) {
        if (t->key.style != ARCHSIM_GUIDE && (!longest || t->dot_count > longest->dot_count))
            longest = t;
    }
    if (!longest || longest->key.style == ARCHSIM_DOTS || longest->key.style == ARCHSIM_RINGS ||
        longest->dot_count < 2 || longest->dot_count > 16 ||
        archsim_scale_place(scale, longest->dots[0].x) > 0.1)
        return;
    scale->tick_count = longest->dot_count;
    for (size_t i = 0; i < longest->dot_count; i++)
        scale->ticks[i] = longest->dots[i].x;
}

static void draw_x_axis(const frame *f, const char *label)
{
    archsim_font font = tick_font;
    font.anchor = ARCHSIM_CENTRE;
    double taken = -INFINITY;
    for (size_t i = 0; i < f->x.tick_count; i++) {
        double x = x_of(f, f->x.ticks[i]);
        archsim_quantity_text text = archsim_tick_text(&f->x, f->x.ticks[i]);
        double half = archsim_text_width(text.text, font) / 2;
        if (x - half < taken + 8)
            continue;
        archsim_draw_line(f->out, x, f->top, x, f->bottom, ARCHSIM_GRID);
        archsim_draw_text(f->out, x, f->bottom + 16, text.text, font);
        taken = x + half;
    }
    archsim_draw_line(f->out, f->left, f->bottom, f->right, f->bottom, ARCHSIM_RULE);
    font.size = 0;
    font.width = f->right - f->left;
    if (label)
        archsim_draw_text(f->out, (f->left + f->right) / 2, f->bottom + 34, label, font);
}

static void draw_y_axis(frame *f)
{
    archsim_font font = tick_font;
    font.anchor = ARCHSIM_RIGHT;
    double widest = 36;
    for (size_t i = 0; i < f->y.tick_count; i++)
        widest =
            fmax(widest, archsim_text_width(archsim_tick_text(&f->y, f->y.ticks[i]).text, font));
    f->left += widest + 8;
    for (size_t i = 0; i < f->y.tick_count; i++) {
        double y = y_of(f, f->y.ticks[i]);
        archsim_draw_line(f->out, f->left, y, f->right, y, ARCHSIM_GRID);
        archsim_draw_text(f->out, f->left - 8, y + 4, archsim_tick_text(&f->y, f->y.ticks[i]).text,
                          font);
    }
}

/* A path that leaves out points within a pixel of the last, so that its size is bounded. */
typedef struct {
    const frame *frame;
    double x, y;
    bool started;
} pen;

static void pen_to(pen *p, double x_value, double y_value)
{
    double x = x_of(p->frame, x_value), y = y_of(p->frame, y_value);
    if (p->started && fabs(x - p->x) < 1 && fabs(y - p->y) < 1)
        return;
    fprintf(p->frame->out, "%c%.1f %.1f", p->started ? 'L' : 'M', x, y);
    *p = (pen){p->frame, x, y, true};
}

static void draw_band(const frame *f, const archsim_plot_series *trace)
{
    bool solid = trace->key.style == ARCHSIM_AREA;
    pen p = {.frame = f};
    for (size_t i = 0; i < 2 * trace->dot_count; i++) {
        bool upper = i < trace->dot_count;
        const archsim_plot_point *dot = &trace->dots[upper ? i : 2 * trace->dot_count - 1 - i];
        /* A band narrows to a dot that is exact, as a baseline is. */
        if (!isfinite(dot->y) ||
            !(solid || has_interval(dot) || (dot->y != 0 && dot->low == dot->y)))
            continue;
        fputs(p.started ? "" : "<path d=\"", f->out);
        pen_to(&p, dot->x, upper ? dot->high : dot->low);
    }
    if (p.started)
        fprintf(f->out, "Z\" fill=\"%s\" fill-opacity=\"%s\"/>\n", trace->key.colour,
                solid ? "0.9" : "0.15");
}

/* The x at which the straight line between two dots, as it is drawn, reaches y. */
static double crossing(const frame *f, const archsim_plot_point *a, const archsim_plot_point *b,
                       double y)
{
    double along = f->y.log ? log(y / a->y) / log(b->y / a->y) : (y - a->y) / (b->y - a->y);
    return f->x.log ? a->x * pow(b->x / a->x, along) : a->x + along * (b->x - a->x);
}

static void draw_curve(const frame *f, const archsim_plot_series *trace)
{
    pen p = {.frame = f};
    const archsim_plot_point *last = NULL;
    fputs("<path d=\"", f->out);
    for (const archsim_plot_point *dot = trace->dots; dot < trace->dots + trace->dot_count; dot++) {
        if (!isfinite(dot->y))
            continue;
        double held = fmin(fmax(dot->y, f->y.low), f->y.high);
        if (trace->key.style == ARCHSIM_GUIDE && last && held != dot->y && last->y != dot->y) {
            pen_to(&p, crossing(f, last, dot, held), held);
            break;
        }
        pen_to(&p, dot->x, dot->y);
        last = dot;
    }
    fprintf(f->out, "\" fill=\"none\" stroke=\"%s\" stroke-linejoin=\"round\" stroke-width=%s/>\n",
            trace->key.colour,
            trace->key.style == ARCHSIM_GUIDE ? "\"1.2\"" ARCHSIM_DASHES : "\"2\"");
}

static void draw_whiskers(const frame *f, const archsim_plot_series *trace)
{
    for (const archsim_plot_point *dot = trace->dots; dot < trace->dots + trace->dot_count; dot++) {
        if (has_interval(dot))
            fprintf(f->out, "<path d=\"M%.1f %.1fV%.1f\" stroke=\"%s\" stroke-opacity=\"0.4\"/>\n",
                    x_of(f, dot->x), y_of(f, dot->low), y_of(f, dot->high), trace->key.colour);
    }
}

/* Of many dots, those that fall on one already drawn are left out. */
static void draw_dots(const frame *f, const archsim_plot_series *trace, double radius)
{
    enum {
        CELLS = 128
    };
    bool taken[CELLS + 1][CELLS + 1] = {{false}}, many = trace->dot_count > MOST_WHISKERS;
    for (const archsim_plot_point *dot = trace->dots; dot < trace->dots + trace->dot_count; dot++) {
        bool *cell = &taken[(int)(archsim_scale_place(&f->x, dot->x) * CELLS)]
                           [(int)(archsim_scale_place(&f->y, dot->y) * CELLS)];
        if (!isfinite(dot->y) || (many && *cell))
            continue;
        *cell = true;
        archsim_tip_begin(f->out, dot->tip);
        archsim_draw_marker(f->out, x_of(f, dot->x), y_of(f, dot->y), radius, trace->key);
        archsim_tip_end(f->out);
    }
}

static void draw_under(const frame *f, const archsim_plot_series *trace)
{
    archsim_mark_style style = trace->key.style;
    if (style == ARCHSIM_AREA || (style == ARCHSIM_LINE && trace->dot_count > 1))
        draw_band(f, trace);
    else if (trace->dot_count <= MOST_WHISKERS)
        draw_whiskers(f, trace);
}

static void draw_over(const frame *f, const archsim_plot_series *trace)
{
    archsim_mark_style style = trace->key.style;
    if (style == ARCHSIM_LINE || style == ARCHSIM_CURVE || style == ARCHSIM_GUIDE)
        draw_curve(f, trace);
    if (style == ARCHSIM_DOTS || style == ARCHSIM_RINGS)
        draw_dots(f, trace, 3.5);
    else if (style == ARCHSIM_LINE && trace->dot_count <= MOST_MARKED)
        draw_dots(f, trace, trace->dot_count > 20 ? 2.4 : 3.2);
}

/* A note is on a leader line, clear of the curve: above its dot, or below it near the top. */
/* Whether the line through the dots crosses a line of text. */
static bool crosses(const frame *f, const archsim_plot_series *trace, extent text, double baseline)
{
    for (size_t i = 1; i < trace->dot_count; i++) {
        const archsim_plot_point *a = &trace->dots[i - 1], *b = a + 1;
        double from = x_of(f, a->x), to = x_of(f, b->x), y = y_of(f, a->y);
        double slope = (y_of(f, b->y) - y) / (to - from);
        double first = y + slope * (fmax(from, text.low) - from);
        double last = y + slope * (fmin(to, text.high) - from);
        if (from < text.high && to > text.low && fmin(first, last) < baseline + 5 &&
            fmax(first, last) > baseline - 12)
            return true;
    }
    return false;
}

/* The end of a note's pole: above its dot if the note is clear there, else below, or further off.
 */
static double pole_end(const frame *f, const archsim_plot_series *trace, extent text, double y)
{
    static const double poles[] = {-POLE, POLE, -1.5 * POLE, 1.5 * POLE};
    for (size_t i = 0; i < ARCHSIM_COUNT(poles); i++) {
        double end = y + poles[i];
        if (end > f->top && end < f->bottom - 4 && !crosses(f, trace, text, end + (end < y) * 8))
            return end;
    }
    return y - POLE > f->top ? y - POLE : y + POLE;
}

static void draw_notes(const frame *f, const archsim_plot_series *trace)
{
    for (const archsim_plot_point *dot = trace->dots; dot < trace->dots + trace->dot_count; dot++) {
        if (!dot->note || !isfinite(dot->y))
            continue;
        archsim_font font = {.size = 11, .halo = true};
        double x = x_of(f, dot->x), y = y_of(f, dot->y);
        double width = 5 + archsim_text_width(dot->note, font);
        bool leftwards = x + width > f->right;
        double end =
            pole_end(f, trace, leftwards ? (extent){x - width, x} : (extent){x, x + width}, y);
        font.anchor = leftwards ? ARCHSIM_RIGHT : ARCHSIM_LEFT;
        archsim_draw_line(f->out, x, y, x, end, ARCHSIM_MUTED);
        archsim_draw_marker(f->out, x, y, 4, (archsim_key){NULL, ARCHSIM_INK, ARCHSIM_RINGS});
        archsim_draw_text(f->out, x + (leftwards ? -5 : 5), end + (end < y ? 8 : 0), dot->note,
                          font);
    }
}

static void draw_traces(frame *f, const archsim_plot *plot)
{
    extent x, y;
    find_extents(plot, &x, &y);
    f->x = archsim_scale_over(plot->x.unit, plot->x.log, x.low, x.high, 7);
    f->y = archsim_scale_over(plot->y.unit, plot->y.log, y.low, y.high, 7);
    if (plot->x.unit == ARCHSIM_OF_COUNTS)
        tick_at_dots(&f->x, plot);
    draw_y_axis(f);
    draw_x_axis(f, plot->x.label);
    for (size_t i = 0; i < plot->series_count; i++)
        draw_under(f, &plot->series[i]);
    for (size_t i = 0; i < plot->series_count; i++)
        draw_over(f, &plot->series[i]);
    for (size_t i = 0; i < plot->series_count; i++)
        draw_notes(f, &plot->series[i]);
}

void archsim_plot_add_bar(archsim_plot *plot, archsim_bar bar)
{
    if (plot->bar_count < ARCHSIM_MAX_BARS) {
        plot->bars[plot->bar_count++] = bar;
        return;
    }
    plot->bars_left_out++;
    if (strcmp(bar.colour, ARCHSIM_BLUE) == 0)
        plot->bars[ARCHSIM_MAX_BARS - 1] = bar;
}

static void draw_bar(const frame *f, const archsim_bar *bar, double y)
{
    double end = f->left;
    if (isfinite(bar->value)) {
        end = x_of(f, bar->value);
        archsim_draw_box(f->out, f->left, y - 8, fmax(end - f->left, 1), 16, bar->colour);
    }
    if (isfinite(bar->value) && bar->high > bar->low) {
        end = x_of(f, bar->high);
        const char *arrow = "m-5-4l5 4l-5 4", *cap = "m0-4v8";
        fprintf(f->out,
                "<path d=\"M%.1f %.1fv8m0-4H%.1f%s\" fill=\"none\" stroke=\"" ARCHSIM_INK "\"/>\n",
                x_of(f, bar->low), y - 4, end, bar->high > f->x.high * (1 + 1e-9) ? arrow : cap);
    }
    archsim_draw_text(f->out, end + 6, y + 4, bar->note, (archsim_font){.size = 11, .halo = true});
}

static void draw_bars(frame *f, const archsim_plot *plot)
{
    archsim_font font = {.anchor = ARCHSIM_RIGHT, .width = (f->right - f->left) * 0.36};
    double labels = 0, notes = 0, longest = 0, reach = 0;
    for (const archsim_bar *bar = plot->bars; bar < plot->bars + plot->bar_count; bar++) {
        labels = fmax(labels, archsim_text_width(bar->label, font));
        notes = fmax(notes, isfinite(bar->value) ? archsim_text_width(bar->note, tick_font) : 0);
        longest = fmax(longest, bar->value);
        reach = fmax(reach, bar->high);
    }
    f->left += labels + 8;
    f->right = fmax(f->right - notes, f->left + 40);
    f->x = archsim_scale_over(plot->x.unit, false, 0, fmin(fmax(reach, longest), 2 * longest), 5);
    draw_x_axis(f, plot->x.label);
    for (size_t i = 0; i < plot->bar_count; i++) {
        double y = f->top + BAR_PITCH * ((double)i + 0.5);
        archsim_draw_text(f->out, f->left - 8, y + 4, plot->bars[i].label, font);
        draw_bar(f, &plot->bars[i], y);
    }
}

/* Returns where the plot ends. Its keys stand beside its title. */
static double draw_plot(FILE *out, const archsim_plot *plot, double left, double width, double top,
                        double height)
{
    archsim_font font = {.size = 13, .bold = true, .width = width};
    archsim_draw_text(out, left, top + 13, plot->title, font);
    double keys_left = left + archsim_text_width(plot->title, font) + 18;
    char remark[64] = "log scale";
    if (plot->bars_left_out)
        snprintf(remark, sizeof remark, "%zu more not drawn", plot->bars_left_out);
    if (plot->y.log || plot->bars_left_out) {
        archsim_draw_text(out, keys_left - 10, top + 13, remark, tick_font);
        keys_left += archsim_text_width(remark, tick_font) + 10;
    }
    archsim_legend legend = {keys_left, left + width, keys_left, top};
    for (size_t i = 0; i < plot->series_count; i++)
        archsim_legend_add(out, &legend, plot->series[i].key);

    frame f = {.out = out, .left = left, .right = left + width - 12};
    f.top = fmax(archsim_legend_bottom(&legend), top + 19) + 12;
    if (plot->bar_count) {
        f.bottom = f.top + BAR_PITCH * (double)plot->bar_count + 4;
        draw_bars(&f, plot);
        return f.bottom + (plot->x.label ? AXIS_ROOM : 22);
    }
    f.bottom = top - AXIS_ROOM + height;
    draw_traces(&f, plot);
    return f.bottom + AXIS_ROOM;
}

void archsim_draw_figure(archsim_canvas *canvas, const archsim_plot_grid *figure)
{
    const double left = ARCHSIM_PICTURE_MARGIN, whole = canvas->width - 2 * left;
    const double half = (whole - GUTTER) / 2;
    archsim_legend legend = {left, left + whole, left, canvas->y};
    for (size_t i = 0; i < figure->key_count; i++)
        archsim_legend_add(canvas->out, &legend, figure->keys[i]);
    canvas->y = archsim_legend_bottom(&legend) + (figure->key_count ? 14 : 0);

    size_t columns = canvas->width < ARCHSIM_PICTURE_WIDTH ? 1 : 2;
    for (size_t i = 0; i < figure->plot_count; i += columns) {
        const archsim_plot *row = &figure->plots[i];
        bool pair = columns == 2 && i + 1 < figure->plot_count;
        double height = row->same_scales ? SQUARE_HEIGHT : PLOT_HEIGHT;
        double bottom = draw_plot(canvas->out, row, left, pair ? half : whole, canvas->y, height);
        if (pair)
            bottom = fmax(bottom, draw_plot(canvas->out, row + 1, left + half + GUTTER, half,
                                            canvas->y, height));
        canvas->y = bottom + 14;
    }
    archsim_draw_paragraph(canvas, figure->footnote, tick_font);
}
