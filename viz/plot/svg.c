#include "viz/plot/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viz/text/escape.h"

enum {
    LONGEST_LINE = 1024, /* bytes */
    LEGEND_LINE = 19
};

bool archsim_canvas_open(archsim_canvas *canvas, int width)
{
    *canvas = (archsim_canvas){.width = width};
    canvas->out = open_memstream(&canvas->bytes, &canvas->size);
    return canvas->out;
}

bool archsim_canvas_finish(archsim_canvas *canvas, const char *label, FILE *file)
{
    bool whole = !ferror(canvas->out);
    whole &= fclose(canvas->out) == 0;
    if (whole) {
        fprintf(file,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
                "viewBox=\"0 0 %d %.0f\" font-family=\"Helvetica, Arial, sans-serif\" "
                "font-size=\"12\" fill=\"" ARCHSIM_INK "\" role=\"img\" aria-label=\"",
                canvas->width, canvas->y, canvas->width, canvas->y);
        archsim_write_escaped(file, label, ARCHSIM_AS_MARKUP);
        fputs("\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", file);
        fwrite(canvas->bytes, 1, canvas->size, file);
        fputs("</svg>\n", file);
    }
    free(canvas->bytes);
    return whole;
}

static double size_of(archsim_font font)
{
    return font.size > 0 ? font.size : 12;
}

/* Roughly those of DejaVu Sans, which is the widest font that stands in for Helvetica. Characters
 * of three bytes or more are mostly East Asian, and square. */
static double character_width(const char *text, size_t bytes, archsim_font font)
{
    double ems = bytes >= 3 || strchr("MW@%=+", *text) ? 0.95
                 : strchr("mw", *text)                 ? 0.90
                 : strchr("ijl'|", *text)              ? 0.28
                 : strchr(" .,:;!/[]()-ftrI", *text)   ? 0.37
                 : *text >= 'A' && *text <= 'Z'        ? 0.70
                                                       : 0.61;
    return ems * size_of(font) * (font.bold ? 1.13 : 1);
}

/* The bytes at the start of text that fit in *width, which becomes what they take. */
static size_t fitting(const char *text, archsim_font font, double *width)
{
    size_t length = 0;
    double used = 0;
    while (text[length] && length + 8 < LONGEST_LINE) {
        size_t bytes = archsim_character_size(text + length);
        double next = character_width(text + length, bytes, font);
        if (used + next > *width + 1e-6)
            break;
        used += next;
        length += bytes ? bytes : 1;
    }
    *width = used;
    return length;
}

double archsim_text_width(const char *text, archsim_font font)
{
    double width = INFINITY;
    fitting(text, font, &width);
    return font.width > 0 ? fmin(width, font.width) : width;
}

static void write_text(FILE *out, double x, double y, const char *line, archsim_font font,
                       const char *attributes)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\"%s%s%s", x, y, anchors[font.anchor],
            font.bold ? " font-weight=\"bold\"" : "", attributes);
    if (font.size > 0)
        fprintf(out, " font-size=\"%g\"", font.size);
    if (font.colour)
        fprintf(out, " fill=\"%s\"", font.colour);
    fputc('>', out);
    archsim_write_escaped(out, line, ARCHSIM_AS_MARKUP);
    fputs("</text>\n", out);
}

void archsim_draw_text(FILE *out, double x, double y, const char *text, archsim_font font)
{
    double width = font.width > 0 ? font.width : INFINITY;
    size_t length = fitting(text, font, &width);
    bool cut = text[length] != '\0';
    if (cut) {
        width -= size_of(font) / 2;
        length = fitting(text, font, &width);
    }
    char line[LONGEST_LINE + 8];
    snprintf(line, sizeof line, "%.*s%s", (int)length, text, cut ? "\xe2\x80\xa6" : "");
    if (font.halo)
        write_text(out, x, y, line, font,
                   " stroke=\"#fff\" stroke-width=\"3.5\" stroke-linejoin=\"round\"");
    write_text(out, x, y, line, font, "");
}

void archsim_draw_paragraph(archsim_canvas *canvas, const char *text, archsim_font font)
{
    while (text && *text) {
        double width = canvas->width - 2 * ARCHSIM_PICTURE_MARGIN;
        size_t length = fitting(text, font, &width);
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        if (space && space > text)
            length = (size_t)(space - text);
        char line[LONGEST_LINE];
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        write_text(canvas->out, ARCHSIM_PICTURE_MARGIN, canvas->y + size_of(font), line, font, "");
        canvas->y += 1.45 * size_of(font);
        text += length + strspn(text + length, " ");
    }
}

void archsim_draw_line(FILE *out, double x1, double y1, double x2, double y2, const char *colour)
{
    fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", x1, y1, x2, y2, colour);
}

void archsim_draw_box(FILE *out, double x, double y, double width, double height,
                      const char *colour)
{
    fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", x, y,
            width, height, colour);
}

void archsim_tip_begin(FILE *out, const char *tip)
{
    fputs("<g>", out);
    if (!tip)
        return;
    fputs("<title>", out);
    archsim_write_escaped(out, tip, ARCHSIM_AS_MARKUP);
    fputs("</title>", out);
}

void archsim_tip_end(FILE *out)
{
    fputs("</g>", out);
}

void archsim_draw_marker(FILE *out, double x, double y, double radius, archsim_key key)
{
    bool ring = key.style == ARCHSIM_RINGS;
    fprintf(out,
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\" stroke=\"%s\" "
            "stroke-width=\"%s\"/>\n",
            x, y, radius, ring ? "#fff" : key.colour, ring ? key.colour : "#fff",
            ring ? "1.6" : "0.6");
}

static void draw_sample(FILE *out, double x, double y, archsim_key key)
{
    if (key.style == ARCHSIM_AREA)
        archsim_draw_box(out, x + 4, y - 6, 12, 12, key.colour);
    else if (key.style == ARCHSIM_DOTS || key.style == ARCHSIM_RINGS)
        archsim_draw_marker(out, x + 10, y, 3.5, key);
    else
        fprintf(out, "<path d=\"M%.1f %.1fh16\" stroke=\"%s\" stroke-width=\"2\"%s/>\n", x, y,
                key.colour, key.style == ARCHSIM_GUIDE ? ARCHSIM_DASHES : "");
}

void archsim_legend_add(FILE *out, archsim_legend *legend, archsim_key key)
{
    if (!key.label)
        return;
    archsim_font font = {.width = fmin(legend->right - legend->left - 21, 440)};
    double width = 21 + archsim_text_width(key.label, font);
    if (legend->x > legend->left && legend->x + width > legend->right) {
        legend->x = legend->left;
        legend->top += LEGEND_LINE;
    }
    draw_sample(out, legend->x, legend->top + 9, key);
    archsim_draw_text(out, legend->x + 21, legend->top + 13, key.label, font);
    legend->x += width + 14;
}

double archsim_legend_bottom(const archsim_legend *legend)
{
    return legend->top + (legend->x > legend->left ? LEGEND_LINE : 0);
}

const char *archsim_series_colour(size_t index)
{
    static const char *const colours[ARCHSIM_SERIES_COLOURS] = {
        ARCHSIM_BLUE, ARCHSIM_ORANGE, ARCHSIM_TEAL, ARCHSIM_RED, "#8464b8",
        "#7d9c2e",    "#d671a8",      "#8a5a3c",    "#56b4e9",   "#39434f"};
    return colours[index % ARCHSIM_SERIES_COLOURS];
}
