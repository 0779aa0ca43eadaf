/* A plan: what to ask of the batch system, and what else there was to choose. */
#include <inttypes.h>
#include <math.h>

#include "core/study/tariff.h"
#include "viz/describe/request.h"
#include "viz/text/number.h"

static const char *const goals[] = {
    [ARCHSIM_PLAN_PRODUCT] = "product", [ARCHSIM_PLAN_COST] = "cost", [ARCHSIM_PLAN_TIME] = "time"};

static const char *interval(archsim_document *document, const archsim_forecast *time)
{
    return archsim_phrase(document, "%s to %s", archsim_span(document, time->low_s),
                          archsim_span(document, time->high_s));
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
                          archsim_walltime(document, request->walltime_s));
}

static void describe_job(archsim_document *document, const archsim_plan *plan)
{
    const archsim_kwave_problem *problem = plan->problem;
    if (!problem)
        return;
    static const char *const losses[] = {"lossless", "power-law absorption", "Stokes absorption"};
    const int64_t grid[] = {problem->nx, problem->ny, problem->nz};
    document->settings = archsim_phrase(
        document, "%s points, %s; %s, %s, %s; %s of memory.", archsim_grid_text(document, grid),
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
                                       archsim_span(document, choice->time.seconds), basis,
                                       interval(document, &choice->time));
    archsim_add_paragraph(document, document->caption);
    archsim_add_paragraph(
        document,
        archsim_phrase(
            document,
            "The walltime covers %s at a %g%% risk of being killed, %s to start, and %s to "
            "load and write%s.",
            archsim_span(document, choice->bound_s), 100 * plan->risk,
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
                           archsim_span(document, choice->wait.median_s),
                           archsim_span(document, choice->wait.bound_s)));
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

static void put_option(archsim_document *document, archsim_section *section,
                       const archsim_plan_option *option)
{
    bool chosen = option == document->report->plan->choice;
    archsim_put_request(section, option->solver, &option->request);
    if (document->audience == ARCHSIM_FOR_PROGRAMS)
        archsim_put_forecast(section, "makespan_s", NULL, &option->time);
    archsim_put_spelt(section, "Time", option->time.seconds,
                      archsim_span(document, option->time.seconds));
    archsim_put_spelt(section, "90% interval", option->time.low_s,
                      interval(document, &option->time));
    archsim_put_spelt(section, "Walltime", (double)option->jobs * option->request.walltime_s,
                      archsim_walltimes(document, option->jobs, option->request.walltime_s));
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
    archsim_put_wait(document, section, &option->wait);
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
                archsim_grid_text(document, padding->grid),
                archsim_span(document, padding->saved_s),
                archsim_share_text(padding->saved_s / plan->choice->time.seconds).text));
}

static void add_benchmark(archsim_document *document, const archsim_plan_benchmark *benchmark)
{
    archsim_put_request(archsim_add_record(document, "benchmark", NULL), benchmark->solver,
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
                    ? archsim_span(document, time->seconds)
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

void archsim_describe_plan(archsim_document *document)
{
    const archsim_campaign *campaign = document->report->campaign;
    if (campaign && campaign->array_count > 0) {
        archsim_describe_campaign(document, campaign);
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
