#include "viz/describe/request.h"

#include <inttypes.h>
#include <math.h>

#include "viz/text/number.h"

const char *archsim_walltime(archsim_document *document, double seconds)
{
    return archsim_phrase(document, "%s", archsim_walltime_text(seconds).text);
}

const char *archsim_span(archsim_document *document, double seconds)
{
    return seconds < 100 ? archsim_duration(document, seconds)
                         : archsim_walltime(document, round(seconds));
}

const char *archsim_grid_text(archsim_document *document, const int64_t grid[3])
{
    const char *plane = archsim_phrase(document, "%" PRId64 " x %" PRId64, grid[0], grid[1]);
    return grid[2] > 1 ? archsim_phrase(document, "%s x %" PRId64, plane, grid[2]) : plane;
}

void archsim_put_request(archsim_section *section, const char *solver,
                         const archsim_plan_request *request)
{
    archsim_put_text(section, "solver", "Solver", solver);
    archsim_put(section, "nodes", "Nodes", ARCHSIM_CELL_COUNT, (double)request->nodes);
    archsim_put(section, "cores", NULL, ARCHSIM_CELL_COUNT, (double)request->cores);
    archsim_put(section, NULL, "Cores", ARCHSIM_CELL_COUNT,
                request->accelerator ? NAN : (double)request->cores);
    archsim_put(section, NULL, "GPUs", ARCHSIM_CELL_COUNT,
                request->accelerator ? (double)request->processes : NAN);
    archsim_put(section, "processes", NULL, ARCHSIM_CELL_COUNT, (double)request->processes);
    archsim_put(section, "threads", NULL, ARCHSIM_CELL_COUNT, (double)request->threads);
    archsim_put(section, "per_node", "Per node", ARCHSIM_CELL_COUNT,
                request->per_node ? (double)request->per_node : NAN);
    archsim_put(section, "walltime_s", NULL, ARCHSIM_CELL_SECONDS, request->walltime_s);
    archsim_put_text(section, "queue", NULL, request->queue);
    archsim_put(section, "memory_bytes", NULL, ARCHSIM_CELL_BYTES, request->memory_bytes);
}

void archsim_put_wait(archsim_document *document, archsim_section *section,
                      const archsim_queue_wait *wait)
{
    bool known = wait->job_count > 0;
    archsim_put(section, "wait_s", NULL, ARCHSIM_CELL_SECONDS, known ? wait->median_s : NAN);
    archsim_put(section, "wait_bound_s", NULL, ARCHSIM_CELL_SECONDS, known ? wait->bound_s : NAN);
    if (!known)
        return;
    archsim_put_spelt(section, "Wait", wait->median_s, archsim_span(document, wait->median_s));
    archsim_put_spelt(section, "90% within", wait->bound_s, archsim_span(document, wait->bound_s));
}

const char *archsim_walltimes(archsim_document *document, int64_t jobs, double each_s)
{
    const char *each = archsim_walltime(document, each_s);
    return jobs > 1 ? archsim_phrase(document, "%" PRId64 " x %s", jobs, each) : each;
}
