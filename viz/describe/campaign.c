/* A plan of many inputs: its job arrays, and their charge. */
#include <math.h>

#include "viz/describe/request.h"

enum {
    GLANCE_ROWS = 20
};

static void add_arrays(archsim_document *document, const archsim_campaign *campaign)
{
    archsim_section *table =
        archsim_add_table(document, "arrays", "Job arrays", campaign->array_count, GLANCE_ROWS);
    for (const archsim_plan_array *array = campaign->arrays; archsim_add_row(table); array++) {
        archsim_put(table, "array", "Array", ARCHSIM_CELL_COUNT, (double)table->row_count);
        archsim_put(table, "tasks", "Tasks", ARCHSIM_CELL_COUNT, (double)array->task_count);
        archsim_put_request(table, array->longest->solver, &array->request);
        archsim_put(table, "jobs", NULL, ARCHSIM_CELL_COUNT, (double)array->longest->jobs);
        archsim_put_text(table, NULL, "Queue", array->request.queue);
        archsim_put_spelt(
            table, "Walltime", (double)array->longest->jobs * array->request.walltime_s,
            archsim_walltimes(document, array->longest->jobs, array->request.walltime_s));
        archsim_put_cost(table, &array->cost, &campaign->cost);
        archsim_put_wait(document, table, &array->longest->wait);
    }
}

static void add_inputs(archsim_document *document, const archsim_campaign *campaign)
{
    archsim_section *table =
        archsim_add_table(document, "inputs", "Inputs", campaign->input_count, GLANCE_ROWS);
    document->main_table = table;
    for (const archsim_planned_input *input = campaign->inputs; archsim_add_row(table); input++) {
        const archsim_plan_option *choice = input->plan->choice;
        const archsim_kwave_problem *problem = input->plan->problem;
        const archsim_padding *padding = input->plan->padding;
        archsim_put_text(table, "input", NULL, input->input);
        archsim_put_text(table, "name", "Input", input->name);
        archsim_put(table, "array", "Array", ARCHSIM_CELL_COUNT, (double)input->array + 1);
        archsim_put(table, "task", "Task", ARCHSIM_CELL_COUNT, (double)input->task);
        archsim_put_text(
            table, "grid", "Grid",
            archsim_grid_text(document, (const int64_t[]){problem->nx, problem->ny, problem->nz}));
        archsim_put(table, "steps", "Steps", ARCHSIM_CELL_COUNT, (double)problem->nt);
        archsim_put(table, "cores", NULL, ARCHSIM_CELL_COUNT, (double)choice->request.cores);
        if (document->audience == ARCHSIM_FOR_PROGRAMS)
            archsim_put_forecast(table, "makespan_s", NULL, &choice->time);
        archsim_put_spelt(table, "Time", choice->time.seconds,
                          archsim_span(document, choice->time.seconds));
        archsim_put_cost(table, &choice->cost, &campaign->cost);
        archsim_put_text(table, "padded_grid", "Faster padded to",
                         padding ? archsim_grid_text(document, padding->grid) : NULL);
    }
}

/* A bar for each array. The tasks' errors are mostly the model's, so their intervals add. */
static archsim_plot_point plot_arrays(archsim_document *document, const archsim_campaign *campaign)
{
    archsim_plot_axis axis = {.unit = ARCHSIM_OF_NUMBERS};
    archsim_plot *plot =
        archsim_add_plot(document, archsim_cost_label(document, &campaign->cost), axis, axis);
    archsim_plot_point total = {0};
    for (size_t array = 0; array < campaign->array_count; array++) {
        double amount = campaign->arrays[array].cost.amount, low = 0, high = 0;
        for (size_t i = 0; i < campaign->input_count; i++) {
            const archsim_plan_option *choice = campaign->inputs[i].plan->choice;
            if (campaign->inputs[i].array != array || choice->time.seconds == 0)
                continue;
            low += choice->cost.amount * choice->time.low_s / choice->time.seconds;
            high += choice->cost.amount * choice->time.high_s / choice->time.seconds;
        }
        total.low += low;
        total.high += high;
        archsim_plot_add_bar(
            plot, (archsim_bar){archsim_phrase(document, "Array %zu", array + 1),
                                archsim_phrase(document, "%s", archsim_number_text(amount).text),
                                ARCHSIM_BLUE, amount, low, high});
    }
    document->figure.footnote = "Whiskers are 90% intervals.";
    return total;
}

void archsim_describe_campaign(archsim_document *document, const archsim_campaign *campaign)
{
    archsim_set_subject(document, &campaign->subject);
    document->settings = NULL;
    bool summed = !isnan(campaign->cost.amount);
    document->answer =
        archsim_phrase(document, "%s on %s: %s, %s",
                       archsim_counted(document, (double)campaign->input_count, "input"),
                       campaign->subject.machine,
                       archsim_counted(document, (double)campaign->array_count, "job array"),
                       summed ? archsim_phrase(document, "charged %s in all",
                                               archsim_cost_text(document, &campaign->cost))
                              : "charged in different units");
    archsim_plot_point range = plot_arrays(document, campaign);
    document->caption = archsim_phrase(
        document,
        "%sEach walltime covers its array's longest task at a %g%% risk of being killed.%s",
        summed ? archsim_phrase(document, "90%% interval: %s to %s. ",
                                archsim_number_text(range.low).text,
                                archsim_number_text(range.high).text)
               : "",
        100 * campaign->lead->risk,
        campaign->lead->choice->wait.job_count
            ? " Each wait is that of a last task, behind all the others."
            : "");
    archsim_add_paragraph(document, document->caption);
    archsim_add_lead(document);
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_cost(top, &campaign->cost, &campaign->cost);
    archsim_put(top, "charge", NULL, ARCHSIM_CELL_NUMBER,
                campaign->cost.priced ? campaign->cost.amount : NAN);
    add_arrays(document, campaign);
    add_inputs(document, campaign);
}
