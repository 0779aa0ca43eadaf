#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algorithm/algorithm.h"
#include "viz/algorithm/write.h"
#include "viz/describe/describe.h"
#include "viz/describe/mapping.h"
#include "viz/gantt/log.h"
#include "viz/gantt/ranks.h"

#define NOTABLE_WAIT 0.05 /* of the time */

enum {
    GLANCE_LANES = 4,
    GLANCE_METHODS = 6,
    GLANCE_TREE_LINES = 20,
    PAGE_OPERATIONS = 500
};

static void add_tally(archsim_document *document, const archsim_result *run)
{
    const char *name = document->report->algorithm ? document->report->algorithm->tallied : NULL;
    for (size_t i = 0; name && i < run->operation_count; i++) {
        if (strcmp(run->operations[i].name, name) == 0)
            archsim_add_paragraph(
                document,
                archsim_phrase(document, "It does '%s' %s.", name,
                               archsim_counted(document, run->operations[i].calls, "time")));
    }
}

static void add_answer(archsim_document *document, const archsim_prediction *prediction)
{
    const archsim_result *run = prediction->result;
    const char *where = archsim_cores_text(document, (double)run->cores);
    if (run->nodes > 1)
        where = archsim_phrase(document, "%s on %s", where,
                               archsim_counted(document, (double)run->nodes, "node"));
    document->answer = archsim_phrase(document, "%s takes %s with %s", document->title,
                                      archsim_duration(document, prediction->time.seconds), where);
    document->caption = archsim_trust(document, &prediction->time);
    archsim_add_paragraph(document, prediction->doubt_count
                                        ? document->caption
                                        : archsim_phrase(document, "%s %s", document->caption,
                                                         prediction->measure_next));
    add_tally(document, run);
    archsim_add_paragraph(document, prediction->explanation.summary);
    const char *mapping = archsim_mapping_sentence(document, run);
    archsim_add_paragraph(document, mapping);
    if (mapping)
        document->caption = archsim_phrase(document, "%s %s", mapping, document->caption);
    archsim_add_lead(document);

    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_forecast(top, "makespan_s", NULL, &prediction->time);
    archsim_put(top, "cores", NULL, ARCHSIM_CELL_COUNT, (double)run->cores);
    archsim_put(top, "nodes", NULL, ARCHSIM_CELL_COUNT, (double)run->nodes);
    archsim_put(top, "threads", NULL, ARCHSIM_CELL_COUNT, (double)run->threads);
    archsim_put(top, "energy_j", NULL, ARCHSIM_CELL_ENERGY, prediction->energy.total_j);
    archsim_put(top, "noiseless_s", NULL, ARCHSIM_CELL_SECONDS, run->makespan_s);
    archsim_put(top, "folded_s", NULL, ARCHSIM_CELL_SECONDS, run->folded_s);
    archsim_put(top, "sampling_error_s", NULL, ARCHSIM_CELL_SECONDS, run->sampling_error_s);
    archsim_put(top, "simulated_processes", NULL, ARCHSIM_CELL_COUNT,
                (double)run->simulated_processes);
    archsim_put(top, "data_bytes", NULL, ARCHSIM_CELL_BYTES, run->data_bytes);
    archsim_put(top, "transfers", NULL, ARCHSIM_CELL_COUNT, run->transfers);
    archsim_put(top, "transfer_bytes", NULL, ARCHSIM_CELL_BYTES, run->transfer_bytes);
    archsim_put(top, "io_bytes", NULL, ARCHSIM_CELL_BYTES, run->io_bytes);
    archsim_put_text(top, "why", NULL, prediction->explanation.summary);
    archsim_put_text(top, "measure_next", NULL, prediction->measure_next);
}

static void add_waiting(archsim_document *document, const archsim_prediction *prediction)
{
    const archsim_waiting *waiting = &prediction->explanation.waiting;
    archsim_put_waiting(archsim_add_record(document, "waiting", NULL), waiting);
    double seconds = prediction->time.seconds;
    if (!(prediction->explanation.split.wait_s > NOTABLE_WAIT * seconds))
        return;
    archsim_section *record = archsim_add_record(document, NULL, "Waiting, as a share of the time");
    archsim_put(record, NULL, "Idle ranks", ARCHSIM_CELL_SHARE, waiting->idle_s / seconds);
    archsim_put(record, NULL, "Imbalance", ARCHSIM_CELL_SHARE, waiting->imbalance_s / seconds);
    archsim_put(record, NULL, "Overhead", ARCHSIM_CELL_SHARE, waiting->overhead_s / seconds);
    archsim_put(record, NULL, "Dependencies", ARCHSIM_CELL_SHARE, waiting->dependency_s / seconds);
}

static void add_figures(archsim_document *document, const archsim_prediction *prediction)
{
    size_t count = prediction->figure_count;
    archsim_section *record = count ? archsim_add_record(document, "figures", NULL) : NULL;
    archsim_section *table =
        count ? archsim_add_table(document, NULL, "Figures", count, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const archsim_figure *one = &prediction->figures[i];
        archsim_put(record, one->name, NULL, ARCHSIM_CELL_NUMBER, one->value);
        archsim_put(record, archsim_phrase(document, "%s_low", one->name), NULL,
                    ARCHSIM_CELL_NUMBER, one->low);
        archsim_put(record, archsim_phrase(document, "%s_high", one->name), NULL,
                    ARCHSIM_CELL_NUMBER, one->high);
        if (!archsim_add_row(table))
            continue;
        archsim_put_text(table, NULL, "Figure", one->about);
        archsim_put(table, NULL, "Value", ARCHSIM_CELL_NUMBER, one->value);
        archsim_put(table, NULL, "90% from", ARCHSIM_CELL_NUMBER,
                    one->low < one->high ? one->low : NAN);
        archsim_put(table, NULL, "To", ARCHSIM_CELL_NUMBER, one->low < one->high ? one->high : NAN);
    }
}

static void add_ranking(archsim_document *document, const archsim_ranking *ranking)
{
    if (ranking->count == 0)
        return;
    archsim_section *record = archsim_add_record(document, "search", NULL);
    archsim_put(record, "tried", NULL, ARCHSIM_CELL_COUNT, (double)ranking->tried);
    archsim_put(record, "fitting", NULL, ARCHSIM_CELL_COUNT, (double)ranking->fitting);
    archsim_section *table =
        archsim_add_table(document, "ranking",
                          archsim_phrase(document, "The fastest settings (%zu fit, of %zu tried)",
                                         ranking->fitting, ranking->tried),
                          ranking->count, ranking->count);
    for (const archsim_ranked *row = ranking->rows; archsim_add_row(table); row++) {
        for (size_t i = 0; i < ranking->value_count; i++)
            archsim_put_value(table, row->values[i].name, row->values[i].text,
                              row->values[i].number);
        archsim_put_forecast(table, "makespan_s", "Time", &row->time);
        archsim_put(table, "peak_memory_bytes", "Memory", ARCHSIM_CELL_BYTES, row->peak_bytes);
        archsim_put(table, "screened", NULL, ARCHSIM_CELL_FLAG, row->screened);
        archsim_put_text(table, NULL, "Remark", row->screened ? "from a sample" : NULL);
    }
}

static void add_split(archsim_document *document, const archsim_prediction *prediction)
{
    const archsim_split *split = &prediction->explanation.split;
    const struct {
        const char *name;
        double seconds;
    } parts[] = {{"compute", split->compute_s},
                 {"memory", split->memory_s},
                 {"transfer", split->transfer_s},
                 {"wait", split->wait_s},
                 {"I/O", split->io_s}};
    size_t count = ARCHSIM_COUNT(parts) - (split->io_s == 0);
    bool several = prediction->result->process_count > 1;
    archsim_put_split(archsim_add_record(document, "split", NULL), split, false);
    archsim_section *table = archsim_add_table(
        document, NULL, several ? "Where the mean process's time goes" : "Where the time goes",
        count, count);
    for (size_t i = 0; i < count && archsim_add_row(table); i++) {
        archsim_put_text(table, NULL, "Part", parts[i].name);
        archsim_put(table, NULL, "Time", ARCHSIM_CELL_SECONDS, parts[i].seconds);
        archsim_put(table, NULL, "Share", ARCHSIM_CELL_SHARE,
                    parts[i].seconds / prediction->time.seconds);
    }
    add_waiting(document, prediction);
    archsim_put_efficiencies(
        archsim_add_record(document, "efficiency", several ? "Efficiency" : NULL),
        &prediction->explanation.efficiency);
}

static void add_energy(archsim_document *document, const archsim_prediction *prediction)
{
    const archsim_energy *energy = &prediction->energy;
    if (!(energy->total_j > 0))
        return;
    archsim_section *record =
        archsim_add_record(document, "energy", archsim_energy_label(document));
    archsim_put(record, "total_j", "Total", ARCHSIM_CELL_ENERGY, energy->total_j);
    archsim_put(record, "idle_j", "Nodes at idle", ARCHSIM_CELL_ENERGY, energy->idle_j);
    archsim_put(record, "load_j", "Added by load", ARCHSIM_CELL_ENERGY, energy->load_j);
    archsim_put(record, "shared_j", energy->shared_j > 0 ? "Shared equipment" : NULL,
                ARCHSIM_CELL_ENERGY, energy->shared_j);
    archsim_put(record, "site_j", energy->site_j > 0 ? "Cooling and losses" : NULL,
                ARCHSIM_CELL_ENERGY, energy->site_j);
    archsim_put(record, "mean_w", "Mean power", ARCHSIM_CELL_POWER,
                energy->total_j / prediction->time.seconds);
}

static void add_uncertainty(archsim_document *document, const archsim_prediction *prediction)
{
    static const char *const kinds[] = {[ARCHSIM_DOUBT_BLOCK] = "block",
                                        [ARCHSIM_DOUBT_PARAMETER] = "parameter",
                                        [ARCHSIM_DOUBT_MODEL] = "model",
                                        [ARCHSIM_DOUBT_EXTRAPOLATION] = "extrapolation",
                                        [ARCHSIM_DOUBT_JITTER] = "jitter",
                                        [ARCHSIM_DOUBT_SPEED] = "speed",
                                        [ARCHSIM_DOUBT_DRAWS] = "draws",
                                        [ARCHSIM_DOUBT_SAMPLING] = "sampling",
                                        [ARCHSIM_DOUBT_UNEXPLAINED] = "unexplained"};
    archsim_section *table =
        archsim_add_table(document, "uncertainty", "Uncertainty", prediction->doubt_count, 3);
    for (const archsim_doubt *source = prediction->doubts; archsim_add_row(table); source++) {
        archsim_put_text(table, "source", "Source", source->name);
        archsim_put_text(table, "kind", NULL, kinds[source->kind]);
        archsim_put(table, "share", "Share", ARCHSIM_CELL_SHARE, source->share);
    }
    if (prediction->doubt_count > 0)
        archsim_add_paragraph(document, prediction->measure_next);
}

static void put_lane(const archsim_document *document, archsim_section *table,
                     const archsim_lane *lane)
{
    bool buffers = document->run->memory_count > 0;
    size_t rank = (size_t)(lane - document->run->lanes);
    if (document->audience == ARCHSIM_FOR_PAGE)
        archsim_put(table, NULL, "Rank", ARCHSIM_CELL_COUNT,
                    rank < archsim_rank_count(document) ? (double)rank : NAN);
    archsim_put_text(table, "element", "Element", lane->element);
    archsim_put_split(table, &lane->split, true);
    archsim_put(table, "finish_s", "Finish", ARCHSIM_CELL_SECONDS, lane->finish_s);
    archsim_put(table, "data_bytes", NULL, ARCHSIM_CELL_BYTES, lane->data_bytes);
    archsim_put(table, NULL, "Data", ARCHSIM_CELL_BYTES,
                lane->data_bytes > 0 ? lane->data_bytes : NAN);
    archsim_put(table, "mean_memory_bytes", buffers ? "Mean memory" : NULL, ARCHSIM_CELL_BYTES,
                lane->mean_bytes);
    archsim_put(table, "peak_memory_bytes", buffers ? "Peak memory" : NULL, ARCHSIM_CELL_BYTES,
                lane->peak_bytes);
}

static double work_s(const archsim_lane *lane)
{
    return lane->split.compute_s + lane->split.memory_s;
}

static void add_extreme_lanes(archsim_document *document, const archsim_result *run)
{
    const archsim_lane *ends[2] = {run->lanes, run->lanes};
    for (const archsim_lane *lane = run->lanes; lane < run->lanes + run->process_count; lane++) {
        ends[0] = work_s(lane) > work_s(ends[0]) ? lane : ends[0];
        ends[1] = work_s(lane) <= work_s(ends[1]) ? lane : ends[1];
    }
    archsim_section *table =
        archsim_add_table(document, NULL, "Totals of the busiest and the idlest element", 2, 2);
    for (size_t i = 0; i < 2 && archsim_add_row(table); i++)
        put_lane(document, table, ends[i]);
}

static int by_work(const void *first, const void *second)
{
    const archsim_lane *a = *(const archsim_lane *const *)first,
                       *b = *(const archsim_lane *const *)second;
    return work_s(a) != work_s(b) ? (work_s(a) < work_s(b) ? 1 : -1) : (a > b) - (a < b);
}

/* A page's table that cannot hold all lanes leaves out the middling ones. */
static void put_busiest_and_idlest(archsim_section *table, const archsim_result *run)
{
    const archsim_lane **lanes =
        archsim_document_alloc(table->document, run->lane_count, sizeof *lanes);
    if (!lanes)
        return;
    for (size_t i = 0; i < run->lane_count; i++)
        lanes[i] = &run->lanes[i];
    qsort(lanes, run->lane_count, sizeof *lanes, by_work);
    size_t half = table->row_limit / 2;
    table->name =
        archsim_phrase(table->document, "Totals of the %zu busiest and the %zu idlest elements",
                       half, table->row_limit - half);
    for (size_t i = 0; archsim_add_row(table); i++)
        put_lane(table->document, table, lanes[i < half ? i : i + table->left_out]);
}

static void add_lanes(archsim_document *document, const archsim_result *run)
{
    bool few = run->lane_count <= GLANCE_LANES;
    if (!few && document->audience == ARCHSIM_FOR_GLANCE)
        add_extreme_lanes(document, run);
    archsim_section *table = archsim_add_table(document, NULL, "Totals per element",
                                               run->lane_count, few ? GLANCE_LANES : 0);
    if (table && table->left_out && document->audience == ARCHSIM_FOR_PAGE)
        put_busiest_and_idlest(table, run);
    for (const archsim_lane *lane = run->lanes; archsim_add_row(table); lane++)
        put_lane(document, table, lane);

    table = archsim_add_table(document, "processes", NULL, run->process_count, 0);
    for (const archsim_lane *lane = run->lanes; archsim_add_row(table); lane++)
        put_lane(document, table, lane);
    if (run->lane_count == run->process_count)
        return;
    table = archsim_add_table(document, "other_elements", NULL,
                              run->lane_count - run->process_count, 0);
    for (const archsim_lane *lane = run->lanes + run->process_count; archsim_add_row(table); lane++)
        put_lane(document, table, lane);
}

static void add_operations(archsim_document *document, const archsim_result *run)
{
    archsim_section *table = archsim_add_table(
        document, "operations", "Totals per operation, over all elements", run->operation_count, 0);
    for (const archsim_operation_total *total = run->operations; archsim_add_row(table); total++) {
        archsim_put_text(table, "operation", "Operation", total->name);
        archsim_put_text(table, "kind", "Kind", archsim_kind_text(total->kind));
        archsim_put(table, "calls", "Calls", ARCHSIM_CELL_COUNT, total->calls);
        archsim_put(table, "busy_s", "Busy", ARCHSIM_CELL_SECONDS, total->busy_s);
        archsim_put(table, "wait_s", "Wait", ARCHSIM_CELL_SECONDS, total->wait_s);
        archsim_put(table, "critical_s", "Critical", ARCHSIM_CELL_SECONDS, total->critical_s);
    }
}

static void add_methods(archsim_document *document, const archsim_result *run)
{
    if (run->method_count == 0)
        return;
    archsim_section *table = archsim_add_table(document, "collectives", "Collectives",
                                               run->method_count, GLANCE_METHODS);
    for (const archsim_method_used *used = run->methods; archsim_add_row(table); used++) {
        archsim_put_text(table, "operation", "Operation", run->operations[used->operation].name);
        archsim_put_text(table, "algorithm", "Algorithm", used->algorithm);
        archsim_put_text(table, "library", "Rules", used->library);
        archsim_put_text(table, "phases", "Phases", used->phases);
    }
}

static archsim_status write_tree(archsim_document *document, FILE *file, archsim_error *err)
{
    return archsim_algorithm_write_tree(document->report->algorithm, document->run, file, err);
}

static void add_tree(archsim_document *document)
{
    size_t most = document->audience == ARCHSIM_FOR_GLANCE ? GLANCE_TREE_LINES
                  : document->audience == ARCHSIM_FOR_PAGE ? PAGE_OPERATIONS
                                                           : SIZE_MAX;
    size_t count = document->run->operation_count;
    if (!document->report->algorithm || document->audience == ARCHSIM_FOR_PROGRAMS || count > most)
        return;
    const char *tree = archsim_capture(document, write_tree, NULL);
    document->failed |= !tree;
    size_t lines = 0;
    for (const char *at = tree; at && *at; at++)
        lines += *at == '\n';
    archsim_add_listing(document, "Algorithm, with each operation's time on the critical path",
                        tree, lines > GLANCE_TREE_LINES);
}

void archsim_describe_run(archsim_document *document)
{
    const archsim_prediction *prediction = document->report->run;
    document->run = prediction->result;
    document->cores = prediction->result->cores;
    archsim_set_subject(document, &prediction->subject);
    add_answer(document, prediction);
    add_figures(document, prediction);
    add_ranking(document, &prediction->ranking);
    archsim_add_mapping(document, prediction->result);
    add_split(document, prediction);
    add_energy(document, prediction);
    archsim_add_distribution(document, prediction->result);
    archsim_add_explanations(document, &(archsim_explained){NULL, &prediction->explanation}, 1);
    add_uncertainty(document, prediction);
    add_methods(document, prediction->result);
    add_lanes(document, prediction->result);
    add_operations(document, prediction->result);
    archsim_add_log(document, prediction->result);
    add_tree(document);
    if (document->audience == ARCHSIM_FOR_GLANCE)
        archsim_add_paragraph(document,
                              "--full prints the whole log, all totals and the algorithm's tree.");
}
