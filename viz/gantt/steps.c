#include "viz/gantt/steps.h"

#include <math.h>

#include "core/mapping/mesh/model.h"
#include "core/source/mesh/solver.h"
#include "viz/algorithm/flow.h"

enum {
    MOST_TRIES = 8 /* each reads the whole log */
};

/* An operation in the outermost loops. Places count the operations of a loop's body. */
typedef struct {
    const archsim_stage *loop; /* the last that holds it */
    double steps;              /* of all the loops that hold it */
    size_t first_place, last_place;
    bool tried;
} usage;

static void note_usage(const archsim_stage *stage, const archsim_stage *loop, size_t *place,
                       usage *usages)
{
    for (; stage; stage = stage->next) {
        const archsim_step *step = stage->step;
        bool outermost = !loop && step->kind == ARCHSIM_STEP_REPEAT;
        note_usage(stage->body, outermost ? stage : loop, place, usages);
        note_usage(stage->otherwise, loop, place, usages);
        if (!loop || stage->body || stage->otherwise)
            continue;
        usage *u = &usages[step->operation];
        u->last_place = ++*place;
        if (u->loop != loop)
            *u = (usage){loop, u->steps + loop->times, *place, *place, false};
    }
}

/* It must part the body's operations into those before it and those after it. */
static bool parts_body(const usage *usages, size_t count, const usage *marker)
{
    for (const usage *u = usages; u < usages + count; u++) {
        if (u->first_place < marker->first_place && marker->first_place < u->last_place)
            return false;
    }
    return marker->first_place == marker->last_place;
}

/* The latest such computation of the longest loop that has not been tried, or NULL. */
static usage *next_marker(const archsim_result *run, usage *usages)
{
    usage *best = NULL;
    for (size_t i = 0; i < run->operation_count; i++) {
        usage *u = &usages[i];
        if (u->tried || !(u->steps > 1) || run->operations[i].kind != ARCHSIM_COMPUTE ||
            run->operations[i].calls > 1.01 * u->steps * (double)run->process_count)
            continue;
        if (!best || u->steps > best->steps ||
            (u->steps == best->steps && u->first_place > best->first_place))
            best = u;
    }
    return best;
}

/* How many steps had been counted before a row of the log, folded ones included. */
static double counted_before(const archsim_steps *steps, size_t row, double counted)
{
    for (size_t i = steps->count; i > 0 && steps->marks[i - 1].row >= row; i--)
        counted = steps->marks[i - 1].number - 1;
    return counted;
}

/* A step begins with the first operation of the body after the last step's marker. */
static bool count_steps(const archsim_result *run, const archsim_timeline *timeline,
                        const usage *usages, const usage *marker, archsim_steps *steps)
{
    double counted = 0, start_s = INFINITY, last_s = 0;
    size_t exact = SIZE_MAX;
    steps->count = 0;
    for (size_t i = 0; i < run->log_count; i++) {
        const archsim_log_row *row = &run->log[i];
        if (row->kind == ARCHSIM_FOLD) {
            double repeated = counted - counted_before(steps, row->first, counted);
            counted += (double)row->repeats * repeated;
            if (repeated > 0) { /* the step under way becomes its last repeat */
                start_s += row->end_s - row->start_s;
                last_s += (row->end_s - row->start_s) * (1 - 1e-12);
            }
            exact = run->sampled && exact == SIZE_MAX ? steps->count : exact;
            continue;
        }
        if (row->lane != 0 || row->operation < 0)
            continue;
        const usage *u = &usages[row->operation];
        if (u->loop && u->loop == marker->loop && u->first_place <= marker->first_place &&
            row->start_s >= last_s) {
            double drawn_s = archsim_timeline_start_s(timeline, row);
            start_s = fmin(start_s, drawn_s >= last_s ? drawn_s : row->start_s);
        }
        if (u != marker || row->kind != ARCHSIM_COMPUTE)
            continue;
        steps->marks[steps->count++] =
            (archsim_step_mark){fmin(start_s, row->start_s), ++counted, i};
        start_s = INFINITY;
        last_s = row->end_s * (1 - 1e-12);
    }
    for (size_t i = exact; i < steps->count; i++)
        steps->marks[i].number = 0;
    return fabs(counted - marker->steps) <= (run->sampled ? 0.1 * marker->steps : 0);
}

static size_t computations_of_rank_0(const archsim_result *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->log_count; i++)
        count += run->log[i].kind == ARCHSIM_COMPUTE && run->log[i].lane == 0;
    return count;
}

archsim_steps archsim_steps_find(archsim_document *document, const archsim_timeline *timeline)
{
    const archsim_algorithm *algorithm = document->report->algorithm;
    const archsim_result *run = document->run;
    archsim_shown_values shown;
    bool is_mesh = algorithm && algorithm->source == &archsim_mesh_source;
    if (algorithm && algorithm->kind == ARCHSIM_IMPORTED && !is_mesh)
        return archsim_steps_by_recurrence(document);
    if (!algorithm || algorithm->kind == ARCHSIM_GRAPH ||
        archsim_values_of_run(document, &shown, NULL) != ARCHSIM_OK)
        return (archsim_steps){0};
    archsim_steps steps = {.marks = archsim_document_alloc(
                               document, computations_of_rank_0(run) + 1, sizeof *steps.marks)};
    usage *usages = archsim_document_alloc(document, run->operation_count + 1, sizeof *usages);
    if (!usages || !steps.marks)
        return (archsim_steps){0};
    if (is_mesh) /* each step begins with its first operation */
        *usages = (usage){.steps = archsim_value_real(shown.values[ARCHSIM_MESH_STEPS])};
    else
        note_usage(archsim_flow_build(document, algorithm, &shown, run, 1), NULL, &(size_t){0},
                   usages);
    usage *marker;
    for (int tries = 0; tries < MOST_TRIES && (marker = next_marker(run, usages)); tries++) {
        marker->tried = true;
        if (parts_body(usages, run->operation_count, marker) &&
            count_steps(run, timeline, usages, marker, &steps))
            return steps;
    }
    return (archsim_steps){0};
}
