/* The parts of a 2-D mesh, as a map. */
#ifndef ARCHSIM_VIZ_DESCRIBE_MESH_PICTURE_H
#define ARCHSIM_VIZ_DESCRIBE_MESH_PICTURE_H

#include "viz/document/document.h"

/** Of the document's partition. Past a few thousand cells, only the parts' outlines are drawn. */
void archsim_draw_mesh(archsim_canvas *canvas, archsim_document *document);

#endif
