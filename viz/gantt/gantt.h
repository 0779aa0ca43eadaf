/* Gantt charts of a document's run. They set its `failed` when memory runs out. */
#ifndef ARCHSIM_VIZ_GANTT_GANTT_H
#define ARCHSIM_VIZ_GANTT_GANTT_H

#include "viz/document/document.h"
#include "viz/gantt/log.h"
#include "viz/gantt/timeline.h"
#include "viz/plot/tiles.h"

/** A bar for each operation while they are few, else a mosaic. Linear in the log. */
void archsim_draw_gantt(archsim_canvas *canvas, archsim_document *document);

/** Where a row of the log lies in its lane, in shares of the lane's height. */
typedef struct {
    double top, height;
} archsim_strip;

archsim_strip archsim_strip_of(const archsim_result *run, const archsim_tracks *tracks, size_t row);

/**
 * Fill the box with tiles, in band_count bands of neighbouring lanes. A tile has the paint of what
 * ran there, so the picture's size is bounded whatever the log's. False when memory runs out.
 */
bool archsim_draw_mosaic(FILE *out, const archsim_timeline *timeline, size_t band_count,
                         archsim_box box);

/** The JSON from which gantt.js draws its chart. Returns whether that holds the whole log. */
bool archsim_write_gantt_data(archsim_document *document, FILE *file);

#endif
