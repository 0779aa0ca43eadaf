/* Drawing in SVG. It uses attributes only, no styles or ids, so that a page can hold several. */
#ifndef ARCHSIM_VIZ_PLOT_SVG_H
#define ARCHSIM_VIZ_PLOT_SVG_H

#include <stdbool.h>
#include <stdio.h>

enum {
    ARCHSIM_PICTURE_WIDTH = 1000,
    ARCHSIM_NARROW_WIDTH = 440, /* for a phone */
    ARCHSIM_PICTURE_MARGIN = 24
};

#define ARCHSIM_INK "#1f2933"
#define ARCHSIM_MUTED "#5f6b7a"
#define ARCHSIM_RULE "#9aa5b1"
#define ARCHSIM_GRID "#e6e9ed"
#define ARCHSIM_BLUE "#2f6fb5"
#define ARCHSIM_PALE "#9dbfe3"
#define ARCHSIM_TEAL "#3aa6a0"
#define ARCHSIM_ORANGE "#e8892b"
#define ARCHSIM_RED "#c8452f"
#define ARCHSIM_PLUM "#a23b8f"
#define ARCHSIM_IDLE "#d5dae0"

/** A picture that grows downwards. It is held in memory until its height is known. */
typedef struct {
    FILE *out;
    int width;
    double y; /* the top of what is still empty */
    char *bytes;
    size_t size;
} archsim_canvas;

/* Both are false when memory runs out. The label is for those who cannot see the picture. */
bool archsim_canvas_open(archsim_canvas *canvas, int width);
bool archsim_canvas_finish(archsim_canvas *canvas, const char *label, FILE *file);

/** Zeroed, it is 12 px ink from the left. */
typedef struct {
    double size;
    const char *colour;
    enum {
        ARCHSIM_LEFT,
        ARCHSIM_CENTRE,
        ARCHSIM_RIGHT
    } anchor;
    bool bold;
    bool halo;    /* stays legible over lines */
    double width; /* a longer text is cut, with an ellipsis */
} archsim_font;

/** An estimate, as the reader's font is unknown. */
double archsim_text_width(const char *text, archsim_font font);

void archsim_draw_text(FILE *out, double x, double y, const char *text, archsim_font font);

/** Wrapped over the picture's width. NULL draws nothing. */
void archsim_draw_paragraph(archsim_canvas *canvas, const char *text, archsim_font font);

void archsim_draw_line(FILE *out, double x1, double y1, double x2, double y2, const char *colour);
void archsim_draw_box(FILE *out, double x, double y, double width, double height,
                      const char *colour);

/** Group what follows under a text that shows on hover. */
void archsim_tip_begin(FILE *out, const char *tip);
void archsim_tip_end(FILE *out);

typedef enum {
    ARCHSIM_LINE,  /* through the dots, over a band from their low to their high */
    ARCHSIM_CURVE, /* a line whose dots are not marked */
    ARCHSIM_GUIDE, /* a dashed line, which the axes need not hold */
    ARCHSIM_AREA,  /* the band alone, solid */
    ARCHSIM_DOTS,  /* with a whisker from low to high */
    ARCHSIM_RINGS
} archsim_mark_style;

/** How something is drawn, and what the legend calls it. */
typedef struct {
    const char *label; /* NULL to leave it out of the legend */
    const char *colour;
    archsim_mark_style style;
} archsim_key;

#define ARCHSIM_DASHES " stroke-dasharray=\"5 4\""

void archsim_draw_marker(FILE *out, double x, double y, double radius, archsim_key key);

/** Keys that flow from left to right in lines. Start with x at left. */
typedef struct {
    double left, right;
    double x, top;
} archsim_legend;

void archsim_legend_add(FILE *out, archsim_legend *legend, archsim_key key);
double archsim_legend_bottom(const archsim_legend *legend);

/** Colours that stay apart, for series. They repeat after ARCHSIM_SERIES_COLOURS. */
enum {
    ARCHSIM_SERIES_COLOURS = 10
};
const char *archsim_series_colour(size_t index);

#endif
