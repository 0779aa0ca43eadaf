#include "viz/plot/tiles.h"

#include <string.h>

/* The rows from this one on that look the same, and so are drawn as one. */
static size_t alike_rows(const archsim_tiles *tiles, size_t row)
{
    const uint8_t *first = tiles->shades + row * tiles->columns;
    size_t count = 1;
    while (row + count < tiles->rows &&
           memcmp(first, first + count * tiles->columns, tiles->columns) == 0)
        count++;
    return count;
}

/* Counts the rectangles of one shade, and writes them unless out is NULL. */
static size_t trace_shade(const archsim_tiles *tiles, size_t shade, FILE *out)
{
    size_t count = 0;
    for (size_t row = 0, height; row < tiles->rows; row += height) {
        const uint8_t *shades = tiles->shades + row * tiles->columns;
        height = alike_rows(tiles, row);
        for (size_t start = 0, end = 0; start < tiles->columns; start = end) {
            while (end < tiles->columns && shades[end] == shades[start])
                end++;
            count += shades[start] == shade;
            if (shades[start] == shade && out)
                fprintf(out, "M%zu %zuH%zuv%zuH%zu", start, row, end, height, start);
        }
    }
    return count;
}

size_t archsim_tiles_cost(const archsim_tiles *tiles)
{
    size_t count = 0;
    for (size_t shade = 0; shade < tiles->colour_count; shade++)
        count += trace_shade(tiles, shade, NULL);
    return count;
}

void archsim_draw_tiles(FILE *out, const archsim_tiles *tiles, archsim_box box)
{
    fprintf(out, "<g transform=\"translate(%g %g) scale(%g %g)\" shape-rendering=\"crispEdges\">\n",
            box.left, box.top, box.width / (double)tiles->columns,
            box.height / (double)tiles->rows);
    for (size_t shade = 0; shade < tiles->colour_count; shade++) {
        fprintf(out, "<path fill=\"%s\" d=\"", tiles->colours[shade]);
        trace_shade(tiles, shade, out);
        fputs("\"/>\n", out);
    }
    fputs("</g>\n", out);
}
