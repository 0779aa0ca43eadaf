#include "core/study/sweep/merge.h"

#include <math.h>
#include <string.h>

typedef struct {
    archsim_scaling *all;
    const char **names;
    archsim_point *points;
    archsim_series *series;
    archsim_timing_point *runs;
    archsim_used_value *values; /* axis_count for each point */
} merger;

static size_t axis_of(const merger *work, const char *name)
{
    size_t axis = 0;
    while (axis < work->all->axis_count && strcmp(work->names[axis], name) != 0)
        axis++;
    return axis;
}

static void append_points(const merger *work, const archsim_scaling *part)
{
    archsim_scaling *all = work->all;
    for (size_t i = 0; i < part->point_count; i++) {
        archsim_used_value *values = &work->values[all->point_count * all->axis_count];
        for (size_t axis = 0; axis < all->axis_count; axis++)
            values[axis] = (archsim_used_value){.name = work->names[axis], .number = NAN};
        for (size_t axis = 0; axis < part->axis_count; axis++)
            values[axis_of(work, part->axis_names[axis])] = part->points[i].values[axis];
        work->points[all->point_count] = part->points[i];
        work->points[all->point_count++].values = values;
    }
}

static void append(const merger *work, const archsim_scaling *part)
{
    archsim_scaling *all = work->all;
    const archsim_point *first = &work->points[all->point_count];
    append_points(work, part);
    for (size_t i = 0; i < part->run_count; i++) {
        archsim_timing_point run = part->runs[i];
        if (run.series)
            run.series = &work->series[all->series_count + (size_t)(run.series - part->series)];
        work->runs[all->run_count++] = run;
    }
    for (size_t i = 0; i < part->series_count; i++) {
        archsim_series *series = &work->series[all->series_count++];
        *series = part->series[i];
        const archsim_point **marks[] = {&series->points,   &series->baseline, &series->fastest,
                                         &series->cheapest, &series->knee,     &series->explained,
                                         &series->stop};
        for (size_t k = 0; k < ARCHSIM_COUNT(marks); k++)
            *marks[k] = *marks[k] ? first + (*marks[k] - part->points) : NULL;
        if (series->fastest &&
            (!all->fastest || series->fastest->time.seconds < all->fastest->time.seconds))
            all->fastest = series->fastest;
    }
}

archsim_status archsim_scaling_merge(const archsim_scaling *parts, size_t count,
                                     archsim_workspace *space, archsim_scaling *all,
                                     archsim_error *err)
{
    archsim_scaling sum = {0};
    for (const archsim_scaling *part = parts; part < parts + count; part++) {
        sum.axis_count += part->axis_count;
        sum.point_count += part->point_count;
        sum.series_count += part->series_count;
        sum.run_count += part->run_count;
    }
    merger work = {all,
                   archsim_workspace_alloc(space, sum.axis_count, sizeof *work.names),
                   archsim_workspace_alloc(space, sum.point_count, sizeof *work.points),
                   archsim_workspace_alloc(space, sum.series_count, sizeof *work.series),
                   archsim_workspace_alloc(space, sum.run_count, sizeof *work.runs),
                   NULL};
    if (!work.names || !work.points || !work.series || !work.runs)
        return archsim_no_memory(err);
    *all = (archsim_scaling){.subject = parts->subject,
                             .axis_names = work.names,
                             .points = work.points,
                             .series = work.series,
                             .runs = work.runs};
    for (const archsim_scaling *part = parts; part < parts + count; part++) {
        for (size_t i = 0; i < part->axis_count; i++) {
            if (axis_of(&work, part->axis_names[i]) == all->axis_count)
                work.names[all->axis_count++] = part->axis_names[i];
        }
    }
    work.values =
        archsim_workspace_alloc(space, sum.point_count * all->axis_count, sizeof *work.values);
    if (!work.values)
        return archsim_no_memory(err);
    for (size_t i = 0; i < count; i++)
        append(&work, &parts[i]);
    return ARCHSIM_OK;
}
