/* Pictures of coloured tiles, whose size is bounded whatever they stand for. */
#ifndef ARCHSIM_VIZ_PLOT_TILES_H
#define ARCHSIM_VIZ_PLOT_TILES_H

#include <stdint.h>
#include <stdio.h>

typedef struct {
    double left, top, width, height;
} archsim_box;

typedef struct {
    size_t rows, columns;
    uint8_t *shades;     /* row by row */
    size_t colour_count; /* a tile of any higher shade is not drawn */
    const char *const *colours;
} archsim_tiles;

/** How many rectangles, of about 18 bytes each, the tiles are drawn with. */
size_t archsim_tiles_cost(const archsim_tiles *tiles);

void archsim_draw_tiles(FILE *out, const archsim_tiles *tiles, archsim_box box);

#endif
