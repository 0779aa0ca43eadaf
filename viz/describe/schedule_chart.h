/* The pictures of a replayed job log, as logged and as replayed. */
#ifndef ARCHSIM_VIZ_DESCRIBE_SCHEDULE_CHART_H
#define ARCHSIM_VIZ_DESCRIBE_SCHEDULE_CHART_H

#include "viz/document/document.h"

/** The jobs on each node, and a heat map of the load. Their size does not grow with the log. */
void archsim_draw_schedules(archsim_canvas *canvas, archsim_document *document);

/** Add power over time to the document's figure. */
void archsim_plot_power(archsim_document *document);

#endif
