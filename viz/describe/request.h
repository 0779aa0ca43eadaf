/* What is asked of the batch system, as the reports of one job and of many both put it. */
#ifndef ARCHSIM_VIZ_DESCRIBE_REQUEST_H
#define ARCHSIM_VIZ_DESCRIBE_REQUEST_H

#include "viz/describe/describe.h"

/** "01:30:00", and for a chain "3 x 48:00:00". */
const char *archsim_walltime(archsim_document *document, double seconds);
const char *archsim_walltimes(archsim_document *document, int64_t jobs, double each_s);

/** A duration. A long one reads as a walltime does, so that the two compare. */
const char *archsim_span(archsim_document *document, double seconds);

/** "256 x 256 x 128" */
const char *archsim_grid_text(archsim_document *document, const int64_t grid[3]);

void archsim_put_request(archsim_section *section, const char *solver,
                         const archsim_plan_request *request);
void archsim_put_wait(archsim_document *document, archsim_section *section,
                      const archsim_queue_wait *wait);

void archsim_describe_campaign(archsim_document *document, const archsim_campaign *campaign);

#endif
