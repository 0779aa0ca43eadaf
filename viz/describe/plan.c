/* A plan: what to ask of the batch system, and what else there was to choose. */
#include <inttypes.h>
#include <math.h>

#include "core/study/tariff.h"
#include "viz/describe/describe.h"
#include "viz/text/number.h"

enum {
    GLANCE_ROWS = 20
};

static const char *const goals[] = {
    [ARCHSIM_PLAN_PRODUCT] = "product", [ARCHSIM_PLAN_COST] = "cost", [ARCHSIM_PLAN_TIME] = "time"};

static const char *walltime(archsim_document *document, double seconds)
{
    return archsim_phrase(document, "%s", archsim_walltime_text(seconds).text);
}

/* A long time reads as a walltime does, so that the two compare. */
static const char *span(archsim_document *document, double seconds)
{
    return seconds < 100 ? archsim_duration(document, seconds) : walltime(document, round(seconds));
}

static const char *interval(archsim_document *document, const archsim_forecast *time)
{
    return archsim_phrase(document, "%s to %s", span(document, time->low_s),
                          span(document, time->high_s));
}

/* For people, aligned as numbers are. */
static void put_spelt(archsim_section *section, const char *label, const char *text)
{
    archsim_put_cell(section, NULL, label, ARCHSIM_CELL_VALUE, (archsim_cell){.text = text});
}

static const char *grid_text(archsim_document *document, const int64_t grid[3])
{
    const char *plane = archsim_phrase(document, "%" PRId64 " x %" PRId64, grid[0], grid[1]);
    return grid[2] > 1 ? archsim_phrase(document, "%s x %" PRId64, plane, grid[2]) : plane;
}

/* "2 nodes (48 cores) in qprod for 01:30:00" */
static const char *request_text(archsim_document *document, const archsim_plan_request *request)
{
    const char *used = archsim_counted(
        document, (double)(request->accelerator ? request->processes : request->cores),
        archsim_processor_name(request->accelerator));
    return archsim_phrase(document, "%s (%s)%s%s for %s",
                          archsim_counted(document, (double)request->nodes, "node"), used,
                          request->queue ? " in " : "", request->queue ? request->queue : "",
                          walltime(document, request->walltime_s));
}

static void describe_job(archsim_document *document, const archsim_plan *plan)
{
    const archsim_kwave_problem *problem = plan->problem;
    if (!problem)
        return;
    static const char *const losses[] = {"lossless", "power-law absorption", "Stokes absorption"};
    const int64_t grid[] = {problem->nx, problem->ny, problem->nz};
    document->settings = archsim_phrase(
        document, "%s points, %s; %s, %s, %s; %s of memory.", grid_text(document, grid),
        archsim_counted(document, (double)problem->nt, "step"),
        problem->nonlinear ? "nonlinear" : "linear", losses[problem->absorbing % 3],
        problem->heterogeneous ? "heterogeneous" : "homogeneous",
        archsim_quantity_format(plan->memory_bytes, ARCHSIM_SIZE).text);
}

static void explain_choice(archsim_document *document, const archsim_plan *plan)
{
    const archsim_plan_option *choice = plan->choice;
    const char *basis = archsim_basis_name(choice->time.basis);
    if (choice->repeats)
        basis = archsim_phrase(document, "the median of %s like it",
                               archsim_counted(document, (double)choice->repeats, "stored run"));
    else if (plan->subject.calibration)
        basis = archsim_phrase(document, "%s: %s", basis, plan->subject.calibration);
    document->caption = archsim_phrase(document, "It takes %s (%s); 90%% interval: %s.",
                                       span(document, choice->time.seconds), basis,
                                       interval(document, &choice->time));
    archsim_add_paragraph(document, document->caption);
    archsim_add_paragraph(
        document,
        archsim_phrase(
            document,
            "The walltime covers %s at a %g%% risk of being killed, %s to start, and %s to "
            "load and write%s.",
            span(document, choice->bound_s), 100 * plan->risk,
            archsim_duration(document, choice->startup_s), archsim_duration(document, choice->io_s),
            choice->jobs > 1 ? "; no queue is that long, so each job writes a checkpoint "
                               "and submits the next"
                             : ""));
    if (choice->wait.job_count)
        archsim_add_paragraph(
            document,
            archsim_phrase(document,
                           "Going by the log's %s most like it, %s waits about %s, and nine times "
                           "in ten at most %s.",
                           archsim_counted(document, (double)choice->wait.job_count, "job"),
                           choice->jobs > 1 ? "each job" : "it",
                           span(document, choice->wait.median_s),
                           span(document, choice->wait.bound_s)));
}

static void describe_store(archsim_document *document, const archsim_plan *plan)
{
    const char *stored = archsim_counted(document, (double)plan->stored_run_count, "stored run");
    if (plan->used_run_count < plan->stored_run_count)
        stored = archsim_phrase(document, "%s of %s: the nearest to this job that fit the machine",
                                archsim_count_text((double)plan->used_run_count).text, stored);
    archsim_add_paragraph(document, archsim_phrase(document, "Used %s.", stored));
}

static const char *marks_of(archsim_document *document, const archsim_plan_option *option)
{
    const char *const words[] = {option->cheapest ? "cheapest" : NULL,
                                 option->fastest ? "fastest" : NULL,
                                 option->best_product ? "best product" : NULL,
                                 option->cheapest_in_time ? "cheapest within the deadline" : NULL};
    return archsim_listed(document, words, ARCHSIM_COUNT(words));
}

static void put_request(archsim_section *section, const char *solver,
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

static void put_wait(archsim_document *document, archsim_section *section,
                     const archsim_queue_wait *wait)
{
    bool known = wait->job_count > 0;
    archsim_put(section, "wait_s", NULL, ARCHSIM_CELL_SECONDS, known ? wait->median_s : NAN);
    archsim_put(section, "wait_bound_s", NULL, ARCHSIM_CELL_SECONDS, known ? wait->bound_s : NAN);
    if (!known)
        return;
    put_spelt(section, "Wait", span(document, wait->median_s));
    put_spelt(section, "90% within", span(document, wait->bound_s));
}

static const char *walltimes(archsim_document *document, int64_t jobs, double each_s)
{
    const char *each = walltime(document, each_s);
    return jobs > 1 ? archsim_phrase(document, "%" PRId64 " x %s", jobs, each) : each;
}

static void put_option(archsim_document *document, archsim_section *section,
                       const archsim_plan_option *option)
{
    bool chosen = option == document->report->plan->choice;
    put_request(section, option->solver, &option->request);
    if (document->audience == ARCHSIM_FOR_PROGRAMS)
        archsim_put_forecast(section, "makespan_s", NULL, &option->time);
    put_spelt(section, "Time", span(document, option->time.seconds));
    put_spelt(section, "90% interval", interval(document, &option->time));
    put_spelt(section, "Walltime", walltimes(document, option->jobs, option->request.walltime_s));
    archsim_put_cost(section, &option->cost, &document->report->plan->choice->cost);
    archsim_put(section, "charge", NULL, ARCHSIM_CELL_NUMBER, option->charge);
    archsim_put(section, "efficiency", "Efficiency", ARCHSIM_CELL_SHARE, option->efficiency);
    archsim_put(section, "bound_s", NULL, ARCHSIM_CELL_SECONDS, option->bound_s);
    archsim_put(section, "startup_s", NULL, ARCHSIM_CELL_SECONDS, option->startup_s);
    archsim_put(section, "io_s", NULL, ARCHSIM_CELL_SECONDS, option->io_s);
    archsim_put(section, "jobs", NULL, ARCHSIM_CELL_COUNT, (double)option->jobs);
    archsim_put(section, "checkpoint_s", NULL, ARCHSIM_CELL_SECONDS,
                option->jobs > 1 ? option->checkpoint_s : NAN);
    archsim_put(section, "repeats", NULL, ARCHSIM_CELL_COUNT, (double)option->repeats);
    archsim_put(section, "cheapest", NULL, ARCHSIM_CELL_FLAG, option->cheapest);
    archsim_put(section, "fastest", NULL, ARCHSIM_CELL_FLAG, option->fastest);
    archsim_put(section, "best_product", NULL, ARCHSIM_CELL_FLAG, option->best_product);
    archsim_put(section, "cheapest_in_time", NULL, ARCHSIM_CELL_FLAG, option->cheapest_in_time);
    archsim_put(section, "chosen", NULL, ARCHSIM_CELL_FLAG, chosen);
    put_wait(document, section, &option->wait);
    archsim_put_text(
        section, NULL, "",
        archsim_phrase(document, "%s%s", chosen ? "* " : "", marks_of(document, option)));
}

static void put_null(archsim_document *document, const char *key)
{
    archsim_put(archsim_add_record(document, "", NULL), key, NULL, ARCHSIM_CELL_NUMBER, NAN);
}

/* [nx, ny, nz], for programs. */
static void add_grid(archsim_document *document, const char *key, const int64_t *grid)
{
    if (!grid) {
        put_null(document, key);
        return;
    }
    archsim_section *list = archsim_add_table(document, key, NULL, 3, 3);
    if (list)
        list->shape = ARCHSIM_LIST;
    for (size_t axis = 0; axis < 3 && archsim_add_row(list); axis++)
        archsim_put(list, "points", NULL, ARCHSIM_CELL_COUNT, (double)grid[axis]);
}

static void add_padding(archsim_document *document, const archsim_plan *plan)
{
    const archsim_padding *padding = plan->padding;
    add_grid(document, "padded_grid", padding ? padding->grid : NULL);
    archsim_put(archsim_add_record(document, "", NULL), "padding_saves_s", NULL,
                ARCHSIM_CELL_SECONDS, padding ? padding->saved_s : NAN);
    if (padding)
        archsim_add_paragraph(
            document,
            archsim_phrase(
                document,
                "Padding the grid to %s, whose prime factors suit the FFTs, would save %s (%s).",
                grid_text(document, padding->grid), span(document, padding->saved_s),
                archsim_share_text(padding->saved_s / plan->choice->time.seconds).text));
}

static void add_benchmark(archsim_document *document, const archsim_plan_benchmark *benchmark)
{
    put_request(archsim_add_record(document, "benchmark", NULL), benchmark->solver,
                &benchmark->request);
    const char *title =
        archsim_phrase(document, "Benchmark of %s: each run asks for %s", benchmark->solver,
                       request_text(document, &benchmark->request));
    archsim_section *table = archsim_add_table(document, "benchmark_runs", title,
                                               benchmark->run_count, benchmark->run_count);
    document->main_table = table;
    for (const archsim_plan_benchmark_run *run = benchmark->runs; archsim_add_row(table); run++) {
        static const char *const axes[] = {"nx", "ny", "nz"};
        archsim_put(table, "run", "Run", ARCHSIM_CELL_COUNT, (double)table->row_count);
        for (size_t axis = 0; axis < 3; axis++)
            archsim_put(table, axes[axis], axes[axis], ARCHSIM_CELL_COUNT,
                        run->grid[axis] ? (double)run->grid[axis] : NAN);
        archsim_put(table, "nodes", "Nodes", ARCHSIM_CELL_COUNT, (double)run->nodes);
        archsim_put(table, "cores", benchmark->request.accelerator ? "GPUs" : "Cores",
                    ARCHSIM_CELL_COUNT, (double)run->cores);
    }
}

static void plot_options(archsim_document *document, const archsim_plan *plan, bool by_time)
{
    archsim_plot_axis axis = {.unit = by_time ? ARCHSIM_OF_SECONDS : ARCHSIM_OF_NUMBERS};
    archsim_plot *plot = archsim_add_plot(
        document, by_time ? "Time" : archsim_cost_label(document, &plan->choice->cost), axis, axis);
    for (size_t i = 0; i < plan->option_count; i++) {
        const archsim_plan_option *option = &plan->options[i];
        const archsim_forecast *time = &option->time;
        double scale = by_time || time->seconds == 0 ? 1 : option->cost.amount / time->seconds;
        archsim_plot_add_bar(
            plot,
            (archsim_bar){
                archsim_phrase(document, "%s, %" PRId64, option->solver, option->request.cores),
                by_time
                    ? span(document, time->seconds)
                    : archsim_phrase(document, "%s", archsim_charge_text(option->cost.amount).text),
                option == plan->choice ? ARCHSIM_BLUE : ARCHSIM_PALE, scale * time->seconds,
                scale * time->low_s, scale * time->high_s});
    }
    document->figure.footnote = "Solvers and their cores. Whiskers are 90% intervals.";
}

static void add_answer(archsim_document *document, const archsim_plan *plan)
{
    const archsim_plan_option *choice = plan->choice;
    if (!choice) {
        document->answer = archsim_phrase(
            document, "Too little of %s was measured on %s, so any walltime would be a guess",
            plan->subject.algorithm, plan->subject.machine);
        document->caption = archsim_phrase(
            document,
            "Submit the benchmark below, which -o bench.%s writes in place of the job, and plan "
            "again when it has run. Or store runs that you have with 'archsim runs add'.",
            plan->scheduler ? plan->scheduler : "slurm");
        archsim_add_paragraph(document, document->caption);
        return;
    }
    document->answer = archsim_phrase(
        document, "%s: ask for %s%s", document->title, request_text(document, &choice->request),
        choice->jobs > 1
            ? archsim_phrase(document, ", in a chain of up to %" PRId64 " jobs", choice->jobs)
            : "");
    explain_choice(document, plan);
    plot_options(document, plan, true);
    plot_options(document, plan, false);
}

static void add_arrays(archsim_document *document, const archsim_campaign *campaign)
{
    archsim_section *table =
        archsim_add_table(document, "arrays", "Job arrays", campaign->array_count, GLANCE_ROWS);
    for (const archsim_plan_array *array = campaign->arrays; archsim_add_row(table); array++) {
        archsim_put(table, "array", "Array", ARCHSIM_CELL_COUNT, (double)table->row_count);
        archsim_put(table, "tasks", "Tasks", ARCHSIM_CELL_COUNT, (double)array->task_count);
        put_request(table, array->longest->solver, &array->request);
        archsim_put(table, "jobs", NULL, ARCHSIM_CELL_COUNT, (double)array->longest->jobs);
        archsim_put_text(table, NULL, "Queue", array->request.queue);
        put_spelt(table, "Walltime",
                  walltimes(document, array->longest->jobs, array->request.walltime_s));
        archsim_put_cost(table, &array->cost, &campaign->cost);
        put_wait(document, table, &array->longest->wait);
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
            grid_text(document, (const int64_t[]){problem->nx, problem->ny, problem->nz}));
        archsim_put(table, "steps", "Steps", ARCHSIM_CELL_COUNT, (double)problem->nt);
        archsim_put(table, "cores", NULL, ARCHSIM_CELL_COUNT, (double)choice->request.cores);
        if (document->audience == ARCHSIM_FOR_PROGRAMS)
            archsim_put_forecast(table, "makespan_s", NULL, &choice->time);
        put_spelt(table, "Time", span(document, choice->time.seconds));
        archsim_put_cost(table, &choice->cost, &campaign->cost);
        archsim_put_text(table, "padded_grid", "Faster padded to",
                         padding ? grid_text(document, padding->grid) : NULL);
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

static void describe_campaign(archsim_document *document, const archsim_campaign *campaign)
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

void archsim_describe_plan(archsim_document *document)
{
    const archsim_campaign *campaign = document->report->campaign;
    if (campaign && campaign->array_count > 0) {
        describe_campaign(document, campaign);
        return;
    }
    const archsim_plan *plan = document->report->plan;
    const archsim_kwave_problem *problem = plan->problem;
    archsim_set_subject(document, &plan->subject);
    describe_job(document, plan);
    add_answer(document, plan);
    archsim_add_lead(document);
    describe_store(document, plan);

    add_grid(document, "grid",
             problem ? (const int64_t[]){problem->nx, problem->ny, problem->nz} : NULL);
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put(top, "steps", NULL, ARCHSIM_CELL_COUNT, problem ? (double)problem->nt : NAN);
    archsim_put(top, "memory_bytes", NULL, ARCHSIM_CELL_BYTES, ceil(plan->memory_bytes));
    archsim_put_text(top, "goal", NULL, goals[plan->goal]);
    archsim_put(top, "risk_pct", NULL, ARCHSIM_CELL_PERCENT, 100 * plan->risk);
    archsim_put(top, "deadline_s", NULL, ARCHSIM_CELL_SECONDS,
                plan->deadline_s > 0 ? plan->deadline_s : NAN);
    archsim_put(top, "stored_runs", NULL, ARCHSIM_CELL_COUNT, (double)plan->stored_run_count);
    archsim_put(top, "stored_runs_used", NULL, ARCHSIM_CELL_COUNT, (double)plan->used_run_count);
    add_padding(document, plan);
    if (plan->choice)
        put_option(document, archsim_add_record(document, "choice", NULL), plan->choice);
    else
        put_null(document, "choice");

    archsim_section *table = archsim_add_table(document, "options", "Choices that fit",
                                               plan->option_count, plan->option_count);
    document->main_table = table;
    document->last_keys = "cost cost_unit wait_s wait_bound_s";
    for (const archsim_plan_option *option = plan->options; archsim_add_row(table); option++)
        put_option(document, table, option);
    if (plan->benchmark)
        add_benchmark(document, plan->benchmark);
}
