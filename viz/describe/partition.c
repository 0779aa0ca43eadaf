#include <math.h>
#include <string.h>

#include "archsim/partition.h"
#include "viz/describe/describe.h"
#include "viz/describe/mesh_picture.h"
#include "viz/text/number.h"

archsim_status archsim_write_parts(archsim_document *document, FILE *file, archsim_error *err)
{
    (void)err;
    const archsim_partitioning *partition = document->report->partition;
    for (int32_t cell = 0; cell < partition->mesh->cell_count; cell++)
        fprintf(file, "%d\n", partition->ranks[cell]);
    return ARCHSIM_OK;
}

static void put_score(archsim_section *section, const archsim_partition_score *score)
{
    archsim_put_text(section, "method", NULL, score->method);
    archsim_put_text(section, NULL, "Method", score->about);
    archsim_put(section, "step_s", "Step", ARCHSIM_CELL_SECONDS, score->step_s);
    archsim_put(section, "imbalance", "Imbalance", ARCHSIM_CELL_SHARE, score->imbalance);
    archsim_put(section, "cut", "Cut edges", ARCHSIM_CELL_COUNT, (double)score->cut);
    archsim_put(section, "node_cut", "Between nodes", ARCHSIM_CELL_COUNT, (double)score->node_cut);
    archsim_put(section, "messages", "Messages", ARCHSIM_CELL_COUNT, (double)score->messages);
    archsim_put(section, "halo_bytes", "Halos", ARCHSIM_CELL_BYTES, score->halo_bytes);
}

static void add_parts(archsim_document *document, const archsim_partitioning *partition)
{
    archsim_section *table =
        archsim_add_table(document, "parts", "Parts", partition->part_count, 0);
    for (size_t rank = 0; archsim_add_row(table); rank++) {
        const archsim_mesh_part *part = &partition->parts[rank];
        archsim_put(table, "rank", "Rank", ARCHSIM_CELL_COUNT, (double)rank);
        archsim_put_text(table, "element", "Core", part->element);
        archsim_put(table, "node", NULL, ARCHSIM_CELL_COUNT, (double)part->node);
        archsim_put(table, "cells", "Cells", ARCHSIM_CELL_COUNT, (double)part->weight);
        archsim_put(table, "share", "Share", ARCHSIM_CELL_NUMBER, part->share);
        archsim_put(table, "neighbours", "Neighbours", ARCHSIM_CELL_COUNT,
                    (double)part->neighbours);
        archsim_put(table, "work_s", "Work", ARCHSIM_CELL_SECONDS, part->work_s);
        archsim_put(table, "transfer_s", "Transfer", ARCHSIM_CELL_SECONDS, part->transfer_s);
    }
}

static void add_totals(archsim_document *document, const archsim_partitioning *partition)
{
    archsim_section *top = archsim_add_record(document, "", NULL);
    put_score(top, partition->scores);
    archsim_put_forecast(top, NULL, NULL, &partition->step);
    archsim_put(top, "cores", NULL, ARCHSIM_CELL_COUNT, (double)partition->cores);
    archsim_put(top, "nodes", NULL, ARCHSIM_CELL_COUNT, (double)partition->nodes);

    const archsim_mesh *mesh = partition->mesh;
    double known = mesh->nodes ? 1 : NAN;
    archsim_section *record = archsim_add_record(document, "mesh", NULL);
    archsim_put_text(record, "format", NULL, mesh->format);
    archsim_put(record, "cells", NULL, ARCHSIM_CELL_COUNT, mesh->cell_count);
    archsim_put(record, "edges", NULL, ARCHSIM_CELL_COUNT, mesh->first[mesh->cell_count] / 2.0);
    archsim_put(record, "dimensions", NULL, ARCHSIM_CELL_COUNT, known * mesh->dimensions);
    archsim_put(record, "nodes", NULL, ARCHSIM_CELL_COUNT, known * mesh->node_count);
    archsim_section *table =
        archsim_add_table(document, "elements", NULL, mesh->element_type_count, 0);
    for (const archsim_mesh_elements *kind = mesh->elements; archsim_add_row(table); kind++) {
        archsim_put_text(table, "type", NULL, kind->name);
        archsim_put(table, "count", NULL, ARCHSIM_CELL_COUNT, (double)kind->count);
    }
}

static void plot_scores(archsim_document *document, const archsim_partitioning *partition)
{
    const archsim_plot_axis seconds = {.unit = ARCHSIM_OF_SECONDS};
    const archsim_plot_axis numbers = {.unit = ARCHSIM_OF_NUMBERS};
    bool by_node = partition->nodes > 1;
    archsim_plot *steps = archsim_add_plot(document, "Time of a step", seconds, seconds);
    archsim_plot *cuts = archsim_add_plot(
        document, by_node ? "Edges between nodes" : "Edges between parts", numbers, numbers);
    for (size_t i = 0; i < partition->score_count; i++) {
        const archsim_partition_score *score = &partition->scores[i];
        bool fits = isfinite(score->step_s);
        archsim_bar bar = {.label = score->about, .colour = i ? ARCHSIM_PALE : ARCHSIM_BLUE};
        bar.value = fits ? score->step_s : NAN;
        bar.note = fits ? archsim_duration(document, score->step_s) : "does not fit";
        archsim_plot_add_bar(steps, bar);
        bar.value = (double)(by_node ? score->node_cut : score->cut);
        bar.note = archsim_phrase(document, "%s", archsim_count_text(bar.value).text);
        archsim_plot_add_bar(cuts, bar);
    }
}

static const char *against_metis(archsim_document *document, const archsim_partitioning *partition)
{
    for (size_t i = 1; i < partition->score_count; i++) {
        const archsim_partition_score *score = &partition->scores[i];
        if (strcmp(score->method, "metis") != 0)
            continue;
        if (!isfinite(score->step_s))
            return "; plain METIS's parts do not fit";
        double gain = 1 - partition->scores->step_s / score->step_s;
        return fabs(gain) >= 0.0005
                   ? archsim_phrase(document, ", %s %s than with plain METIS",
                                    archsim_share_text(fabs(gain)).text, gain > 0 ? "less" : "more")
                   : ", as with plain METIS";
    }
    return "";
}

void archsim_describe_partition(archsim_document *document)
{
    const archsim_partitioning *partition = document->report->partition;
    archsim_set_subject(document, &partition->subject);
    document->cores = partition->cores;
    document->answer = archsim_phrase(document, "%s: %s a step on %s%s", document->title,
                                      archsim_duration(document, partition->scores->step_s),
                                      archsim_counted(document, (double)partition->cores, "core"),
                                      against_metis(document, partition));
    document->caption =
        archsim_phrase(document, "%s in %s on %s. %s",
                       archsim_counted(document, partition->mesh->cell_count, "cell"),
                       archsim_counted(document, (double)partition->part_count, "part"),
                       archsim_counted(document, (double)partition->nodes, "node"),
                       archsim_trust(document, &partition->step));
    archsim_add_paragraph(document, document->caption);
    archsim_add_lead(document);

    size_t count = partition->score_count;
    archsim_section *table = archsim_add_table(document, "methods", "Methods", count, count);
    document->main_table = table;
    for (const archsim_partition_score *score = partition->scores; archsim_add_row(table);
         score++) {
        put_score(table, score);
        archsim_put_text(table, NULL, "", isfinite(score->step_s) ? NULL : "does not fit");
    }
    add_parts(document, partition);
    add_totals(document, partition);
    plot_scores(document, partition);
    if (partition->mesh->dimensions == 2)
        document->draw = archsim_draw_mesh;
}
