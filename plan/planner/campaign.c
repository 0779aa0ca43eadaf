/* Planning many k-Wave inputs at once, and gathering their jobs into arrays. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "archsim/plan.h"
#include "core/base/map.h"
#include "core/study/workspace.h"

/** A campaign, and the plans that it owns: one for each distinct problem. */
typedef struct {
    archsim_campaign campaign;
    archsim_plan **plans;
    size_t plan_count;
} owned_campaign;

typedef struct {
    const archsim_machine *machine;
    archsim_plan_options options;
    owned_campaign *owned;
    archsim_workspace *space;
    archsim_planned_input *inputs;
    archsim_map plan_numbers; /* by the hash of a problem */
    archsim_names names;
    archsim_error *err;
} campaigning;

/* Inputs from different folders may share a name, and their outputs must not. */
static const char *unique_name(campaigning *job, const char *path, size_t number)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    name = archsim_workspace_printf(
        job->space, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
    while (!job->space->failed && archsim_names_find(&job->names, name) >= 0)
        name = archsim_workspace_printf(job->space, "%s_%zu", name, number);
    job->space->failed |= archsim_names_add(&job->names, name) < 0;
    return name;
}

static archsim_status plan_problem(campaigning *job, const char *path, uint64_t key)
{
    owned_campaign *owned = job->owned;
    job->options.input = path;
    archsim_status status = archsim_plan_create(job->machine, NULL, &job->options,
                                                &owned->plans[owned->plan_count], job->err);
    if (status != ARCHSIM_OK) {
        if (job->err && !strstr(job->err->message, path))
            archsim_error_append(job->err, "\nThe input is %s.", path);
        return status;
    }
    return archsim_map_put(&job->plan_numbers, key, (int64_t)owned->plan_count++)
               ? ARCHSIM_OK
               : archsim_no_memory(job->err);
}

static archsim_status plan_input(campaigning *job, const char *path, size_t index)
{
    archsim_kwave_problem problem;
    ARCHSIM_TRY(archsim_kwave_read_input(path, &problem, job->err));
    uint64_t key = archsim_hash_bytes(0, &problem, sizeof problem);
    if (archsim_map_find(&job->plan_numbers, key) < 0)
        ARCHSIM_TRY(plan_problem(job, path, key));
    job->inputs[index] = (archsim_planned_input){
        .input = archsim_workspace_full_path(job->space, path),
        .name = unique_name(job, path, index + 1),
        .plan = job->owned->plans[archsim_map_find(&job->plan_numbers, key)]};
    return ARCHSIM_OK;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* All tasks of an array make one request, so a job joins one only if that costs it nothing. */
static bool may_join(const archsim_plan_array *array, const archsim_plan_option *option)
{
    const archsim_plan_request *a = &array->request, *b = &option->request;
    return array->longest->jobs == 1 && option->jobs == 1 &&
           array->task_count < ARCHSIM_MAX_ARRAY_TASKS &&
           same_text(array->longest->solver, option->solver) && same_text(a->queue, b->queue) &&
           a->nodes == b->nodes && a->per_node == b->per_node && a->threads == b->threads &&
           (a->whole_nodes || a->cores == b->cores);
}

static void add_bill(archsim_bill *sum, const archsim_bill *bill)
{
    sum->hours += bill->hours;
    sum->amount += same_text(sum->unit, bill->unit) ? bill->amount : NAN;
}

static archsim_bill empty_bill(const archsim_bill *like)
{
    return (archsim_bill){.unit = like->unit, .priced = like->priced};
}

static void join(archsim_plan_array *array, const archsim_plan_option *option)
{
    double memory_bytes = fmax(array->request.memory_bytes, option->request.memory_bytes);
    if (option->request.cores > array->request.cores)
        array->request = option->request;
    if (option->request.walltime_s > array->longest->request.walltime_s)
        array->longest = option;
    array->request.walltime_s = array->longest->request.walltime_s;
    array->request.memory_bytes = memory_bytes;
    array->task_count++;
    add_bill(&array->cost, &option->cost);
}

static archsim_status gather_arrays(campaigning *job)
{
    archsim_campaign *campaign = &job->owned->campaign;
    archsim_plan_array *arrays =
        archsim_workspace_alloc(job->space, campaign->input_count, sizeof *arrays);
    if (!(campaign->arrays = arrays))
        return archsim_no_memory(job->err);
    campaign->cost = empty_bill(&campaign->lead->choice->cost);
    for (archsim_planned_input *input = job->inputs; input < job->inputs + campaign->input_count;
         input++) {
        const archsim_plan_option *option = input->plan->choice;
        while (input->array < campaign->array_count && !may_join(&arrays[input->array], option))
            input->array++;
        if (input->array == campaign->array_count)
            arrays[campaign->array_count++] = (archsim_plan_array){
                .request = option->request, .longest = option, .cost = empty_bill(&option->cost)};
        join(&arrays[input->array], option);
        input->task = arrays[input->array].task_count;
        add_bill(&campaign->cost, &option->cost);
    }
    return ARCHSIM_OK;
}

/* A plan with a benchmark comes before any without; then the one that holds the most memory. */
static bool leads(const archsim_plan *plan, const archsim_plan *other)
{
    if (!plan->benchmark != !other->benchmark)
        return plan->benchmark;
    return plan->memory_bytes > other->memory_bytes;
}

static archsim_status plan_all(campaigning *job, const char *const *paths, size_t count)
{
    owned_campaign *owned = job->owned;
    archsim_campaign *campaign = &owned->campaign;
    owned->plans = archsim_workspace_alloc(job->space, count, sizeof *owned->plans);
    campaign->inputs = job->inputs =
        archsim_workspace_alloc(job->space, count, sizeof *job->inputs);
    if (!owned->plans || !job->inputs)
        return archsim_no_memory(job->err);
    job->options.jobs_ahead += (int64_t)count - 1;
    for (; campaign->input_count < count; campaign->input_count++)
        ARCHSIM_TRY(plan_input(job, paths[campaign->input_count], campaign->input_count));

    campaign->lead = owned->plans[0];
    for (size_t i = 0; i < owned->plan_count; i++) {
        const archsim_plan *plan = owned->plans[i];
        campaign->lead = leads(plan, campaign->lead) ? plan : campaign->lead;
        for (size_t k = 0; k < plan->subject.note_count; k++)
            archsim_workspace_note(job->space, "%s", plan->subject.notes[k]);
    }
    campaign->subject = campaign->lead->subject;
    if (!campaign->lead->benchmark)
        ARCHSIM_TRY(gather_arrays(job));
    return archsim_workspace_finish(job->space, &campaign->subject, job->err);
}

archsim_status archsim_campaign_create(const archsim_machine *machine, const char *const *inputs,
                                       size_t input_count, const archsim_plan_options *options,
                                       archsim_campaign **out, archsim_error *err)
{
    *out = NULL;
    if (input_count == 0 || input_count > ARCHSIM_MAX_PLANNED_INPUTS)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT, "a plan takes 1 to %d inputs, not %zu",
                            ARCHSIM_MAX_PLANNED_INPUTS, input_count);
    campaigning job = {.machine = machine, .err = err};
    if (options)
        job.options = *options;
    if (!(job.owned = archsim_workspace_create(sizeof *job.owned, &job.space)))
        return archsim_no_memory(err);
    archsim_status status = plan_all(&job, inputs, input_count);
    archsim_map_clear(&job.plan_numbers);
    archsim_names_clear(&job.names);
    if (status == ARCHSIM_OK)
        *out = &job.owned->campaign;
    else
        archsim_campaign_destroy(&job.owned->campaign);
    return status;
}

void archsim_campaign_destroy(archsim_campaign *campaign)
{
    owned_campaign *owned = (owned_campaign *)campaign;
    for (size_t i = 0; owned && i < owned->plan_count; i++)
        archsim_plan_destroy(owned->plans[i]);
    archsim_workspace_destroy(owned);
}
