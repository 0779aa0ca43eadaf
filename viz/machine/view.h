/* What the writers of a machine share. */
#ifndef ARCHSIM_VIZ_MACHINE_VIEW_H
#define ARCHSIM_VIZ_MACHINE_VIEW_H

#include "core/machine/hardware_layout.h"
#include "viz/document/document.h"

/* phrases.c: their texts live as long as the document. */

/** With no trailing zeros, and in powers of two where that is exact: "64 GiB", "54.4 GB/s". */
const char *archsim_short_quantity(archsim_document *document, double value,
                                   archsim_dimension dimension);
const char *archsim_short_rate(archsim_document *document, double rate_per_s,
                               const char *operation);

/** "4 x 6 GB/s, 200 ns"; "" for a link that imposes nothing. */
const char *archsim_link_phrase(archsim_document *document, const archsim_link_spec *link,
                                int64_t cables);

/** "2 phi, 1 gpu" */
const char *archsim_accelerators_phrase(archsim_document *document,
                                        const archsim_hardware *hardware,
                                        const archsim_layout *layout);

/** "1,008 nodes, 24,192 cores, 864 phi"; for a node or less, "24 cores, 128 GiB". */
const char *archsim_contents_phrase(archsim_document *document, const archsim_hardware *hardware,
                                    const archsim_layout *layout);

/** "4 x 4 x 2 torus" */
const char *archsim_topology_phrase(archsim_document *document, const archsim_layout *layout);

/** The links between the switches of a topology's one tier, a kind on each line. */
const char *archsim_levels_phrase(archsim_document *document, const archsim_layout *layout);

/* describe.c */

archsim_status archsim_describe_machine(archsim_document *document, archsim_hardware *hardware,
                                        archsim_error *err);

/* sketch.c */

/** A box in the picture: all copies of a member, or several members of one kind. */
typedef struct archsim_sketch_box {
    const archsim_layout *layout;
    const char *title, *detail;
    bool many;
    struct archsim_sketch_box **inside; /* for each member, if it is drawn open; may hold NULL */
    struct archsim_sketch_box *parent;
    struct archsim_sketch_box
        *joined;   /* leads to the one box that stands for all that lines join to it */
    bool framed;   /* it is open, and has a frame */
    bool absorbed; /* a switch that only joins two lines, which are drawn as one */
    int number, rank, degree;
} archsim_sketch_box;

typedef struct {
    archsim_sketch_box *from, *to;
    const char *label;
    const char *peers; /* of a line from a box to itself: the member whose copies it joins */
    bool directed;
} archsim_sketch_line;

/** Zeroed but for its document and its hardware, to start with. */
typedef struct {
    archsim_document *document;
    const archsim_hardware *hardware;
    ARCHSIM_ARRAY(archsim_sketch_box *) boxes; /* each before those inside it */
    ARCHSIM_ARRAY(archsim_sketch_line) lines;
    size_t lines_left_out;
} archsim_sketch;

/** As much detail as a reader can take in. If memory runs out, the document has failed. */
void archsim_sketch_machine(archsim_sketch *sketch);
void archsim_sketch_clear(archsim_sketch *sketch);

/* lines.c */

/** Add the lines of all open boxes, and rank the boxes by their distance from the network's top. */
void archsim_sketch_lines(archsim_sketch *sketch);

/* dot.c */

archsim_status archsim_hardware_write_dot(const void *hardware, FILE *file, archsim_error *err);

#endif
