/* How work was handed out, and the memory that it took: for pools and deferred transfers. */
#include <math.h>
#include <stdlib.h>

#include "viz/describe/describe.h"

enum {
    GLANCE_RANKS = 100
};

/* People are spared the columns in which nothing happened. */
static void put_distribution(archsim_section *section, const archsim_distribution *own,
                             const archsim_distribution *any)
{
    archsim_put(section, "efficiency", "Efficiency", ARCHSIM_CELL_SHARE, own->efficiency);
    archsim_put(section, "waiting_share", "Waiting", ARCHSIM_CELL_SHARE, own->waiting_share);
    archsim_put(section, "messages", "Messages", ARCHSIM_CELL_COUNT, own->messages);
    archsim_put(section, "control_messages", NULL, ARCHSIM_CELL_COUNT, own->control_messages);
    archsim_put(section, "tasks", NULL, ARCHSIM_CELL_COUNT, own->tasks);
    archsim_put(section, "moves", any->moves > 0 ? "Moves" : NULL, ARCHSIM_CELL_COUNT, own->moves);
    archsim_put(section, "migrations", any->tasks > 0 ? "Migrations" : NULL, ARCHSIM_CELL_COUNT,
                own->migrations);
    archsim_put(section, "restarts", any->restarts > 0 ? "Restarts" : NULL, ARCHSIM_CELL_COUNT,
                own->restarts);
    archsim_put(section, "lost_s", any->restarts > 0 ? "Work lost" : NULL, ARCHSIM_CELL_SECONDS,
                own->lost_s);
    archsim_put(section, "deferred", any->deferred > 0 ? "Deferred" : NULL, ARCHSIM_CELL_COUNT,
                own->deferred);
    archsim_put(section, "mean_memory_bytes", any->peak_bytes > 0 ? "Mean memory" : NULL,
                ARCHSIM_CELL_BYTES, own->mean_bytes);
    archsim_put(section, "peak_memory_bytes", any->peak_bytes > 0 ? "Peak memory" : NULL,
                ARCHSIM_CELL_BYTES, own->peak_bytes);
}

static void plot_memory(archsim_document *document, const archsim_result *run)
{
    archsim_plot *plot = archsim_add_plot(document, "Memory of a process over time",
                                          (archsim_plot_axis){.unit = ARCHSIM_OF_SECONDS},
                                          (archsim_plot_axis){.unit = ARCHSIM_OF_BYTES});
    const archsim_key keys[] = {{"mean", ARCHSIM_BLUE, ARCHSIM_LINE},
                                {"the fullest", ARCHSIM_ORANGE, ARCHSIM_LINE}};
    for (size_t line = 0; line < ARCHSIM_COUNT(keys); line++) {
        archsim_plot_point *dots =
            archsim_add_series(document, plot, keys[line], run->memory_count);
        for (size_t i = 0; dots && i < run->memory_count; i++) {
            const archsim_memory_slice *slice = &run->memory[i];
            dots[i].x = (slice->start_s + slice->end_s) / 2;
            dots[i].y = line ? slice->most_bytes : slice->mean_bytes;
        }
    }
}

void archsim_add_distribution(archsim_document *document, const archsim_result *run)
{
    if (!run->distribution.used)
        return;
    put_distribution(archsim_add_record(document, "distribution", "Distribution of work"),
                     &run->distribution, &run->distribution);
    if (run->memory_count == 0)
        return;
    archsim_section *table = archsim_add_table(document, "memory", NULL, run->memory_count, 0);
    for (const archsim_memory_slice *slice = run->memory; archsim_add_row(table); slice++) {
        archsim_put(table, "start_s", NULL, ARCHSIM_CELL_SECONDS, slice->start_s);
        archsim_put(table, "end_s", NULL, ARCHSIM_CELL_SECONDS, slice->end_s);
        archsim_put(table, "mean_bytes", NULL, ARCHSIM_CELL_BYTES, slice->mean_bytes);
        archsim_put(table, "most_bytes", NULL, ARCHSIM_CELL_BYTES, slice->most_bytes);
    }
    plot_memory(document, run);
}

static int fastest_first(const void *left, const void *right)
{
    const archsim_point *a = *(const archsim_point *const *)left;
    const archsim_point *b = *(const archsim_point *const *)right;
    if (a->cores != b->cores)
        return a->cores < b->cores ? -1 : 1;
    if (a->time.seconds != b->time.seconds)
        return a->time.seconds < b->time.seconds ? -1 : 1;
    return (a > b) - (a < b);
}

bool archsim_add_ranking(archsim_document *document, const archsim_scaling *scaling)
{
    const archsim_point **order =
        archsim_document_alloc(document, scaling->point_count, sizeof(const archsim_point *));
    archsim_distribution any = {0};
    size_t count = 0;
    for (size_t i = 0; order && i < scaling->point_count; i++) {
        const archsim_distribution *own = &scaling->points[i].distribution;
        if (!scaling->points[i].problem)
            order[count++] = &scaling->points[i];
        any.used |= own->used;
        any.tasks += own->tasks;
        any.moves += own->moves;
        any.restarts += own->restarts;
        any.deferred += own->deferred;
        any.peak_bytes += own->peak_bytes;
    }
    if (!any.used || scaling->series_count < 2)
        return false;
    qsort((void *)order, count, sizeof(const archsim_point *), fastest_first);
    bool several = scaling->point_count > scaling->series_count;
    archsim_section *table =
        archsim_add_table(document, "ranking", several ? "Ranking on each core count" : "Ranking",
                          count, GLANCE_RANKS);
    for (size_t i = 0, first = 0; archsim_add_row(table); i++) {
        const archsim_point *point = order[i];
        first = point->cores == order[first]->cores ? first : i;
        archsim_put(table, "cores", several ? archsim_cores_label(document) : NULL,
                    ARCHSIM_CELL_COUNT, (double)point->cores);
        archsim_put(table, "place", "Place", ARCHSIM_CELL_COUNT, (double)(i - first + 1));
        for (size_t axis = 0; axis < scaling->axis_count; axis++)
            archsim_put_value(table, scaling->axis_names[axis], point->values[axis].text,
                              point->values[axis].number);
        archsim_put_forecast(table, "makespan_s", "Time", &point->time);
        put_distribution(table, &point->distribution, &any);
    }
    if (!several)
        document->main_table = table;
    return !several;
}
