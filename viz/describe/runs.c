/* Runs of the store. As CSV they are a table that fit, validate and `runs add` read. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"
#include "viz/describe/describe.h"

enum {
    GLANCE_ROWS = 40,
    GLANCE_CHANGED_ROWS = 10
};

void archsim_add_stored(archsim_document *document)
{
    const archsim_run_list *stored = document->report->stored;
    if (!stored)
        return;
    archsim_add_paragraph(
        document, archsim_phrase(document, "Used %s from %s.",
                                 archsim_counted(document, (double)stored->run_count, "stored run"),
                                 stored->path));
    for (size_t i = 0; i < stored->subject.note_count; i++)
        archsim_add_paragraph(document, stored->subject.notes[i]);
    archsim_put(archsim_add_record(document, "", NULL), "stored_runs_used", NULL,
                ARCHSIM_CELL_COUNT, (double)stored->run_count);
}

static const char *answer_of(archsim_document *document, const archsim_run_list *list)
{
    const char *runs = archsim_counted(document, (double)list->run_count, "run");
    if (list->action == ARCHSIM_RUNS_FOUND)
        return archsim_phrase(document, "%s in %s", runs, list->path);
    if (list->action == ARCHSIM_RUNS_REMOVED)
        return archsim_phrase(document, "Removed %s from %s", runs, list->path);
    const char *added = archsim_phrase(document, "Added %s to %s", runs, list->path);
    if (list->known_count == 0)
        return added;
    return archsim_phrase(document, "%s; %s already stored", added,
                          archsim_counted(document, (double)list->known_count, "run"));
}

/* A value with a unit stays text, so that it reads back with its dimension. */
static void put_values(archsim_section *table, const archsim_names *names,
                       const archsim_measured_run *run, const archsim_setting **row)
{
    memset(row, 0, names->list.count * sizeof *row);
    for (size_t i = 0; i < run->value_count; i++)
        row[archsim_names_find(names, run->values[i].name)] = &run->values[i];
    for (size_t i = 0; i < names->list.count; i++) {
        char *end = NULL;
        double number = row[i] ? strtod(row[i]->text, &end) : NAN;
        archsim_put_value(table, names->list.items[i], row[i] ? row[i]->text : NULL,
                          end && !*end && fabs(number) < 0x1p53 ? number : NAN);
    }
}

static double unless_zero(int64_t count)
{
    return count ? (double)count : NAN;
}

static void put_run(archsim_document *document, archsim_section *table,
                    const archsim_stored_run *stored, const archsim_names *names,
                    const archsim_setting **row)
{
    const archsim_measured_run *run = &stored->run;
    bool in_full = document->audience != ARCHSIM_FOR_GLANCE;
    archsim_put_cell(table, "id", "Id", ARCHSIM_CELL_VALUE,
                     (archsim_cell){.number = (double)stored->id,
                                    .text = archsim_phrase(document, "%.0f", (double)stored->id)});
    archsim_put_text(table, "machine", "Machine", stored->machine);
    archsim_put_text(table, "algorithm", "Algorithm", stored->algorithm);
    archsim_put_text(table, "version", "Version", *stored->version ? stored->version : NULL);
    archsim_put(table, "cores", "Cores", ARCHSIM_CELL_COUNT, (double)run->cores);
    archsim_put(table, "threads", "Threads", ARCHSIM_CELL_COUNT, unless_zero(run->threads));
    archsim_put(table, "per_node", "Per node", ARCHSIM_CELL_COUNT, unless_zero(run->per_node));
    archsim_put(table, "seconds", "Time", ARCHSIM_CELL_SECONDS, run->seconds);
    put_values(table, names, run, row);
    archsim_put(table, "overhead_s", in_full ? "Overhead" : NULL, ARCHSIM_CELL_SECONDS,
                stored->overhead_s);
    archsim_put_text(table, "source", in_full ? "Source" : NULL, run->source);
    archsim_put(table, "line", in_full ? "Line" : NULL, ARCHSIM_CELL_COUNT, unless_zero(run->line));
    archsim_put_text(table, "added", in_full ? "Added" : NULL, stored->added);
}

void archsim_describe_runs(archsim_document *document)
{
    const archsim_run_list *list = document->report->runs;
    document->subject = &list->subject;
    document->title = "Stored runs";
    document->answer = answer_of(document, list);
    archsim_add_lead(document);

    archsim_section *table =
        archsim_add_table(document, "runs", "", list->run_count,
                          list->action == ARCHSIM_RUNS_FOUND ? GLANCE_ROWS : GLANCE_CHANGED_ROWS);
    document->main_table = table;
    archsim_names names = {0};
    for (size_t i = 0; table && i < table->row_limit; i++) {
        const archsim_measured_run *run = &list->runs[i].run;
        for (size_t j = 0; j < run->value_count; j++)
            document->failed |= archsim_names_add(&names, run->values[j].name) < 0;
    }
    const archsim_setting **row = archsim_document_alloc(document, names.list.count, sizeof *row);
    for (const archsim_stored_run *stored = list->runs; archsim_add_row(table); stored++)
        put_run(document, table, stored, &names, row);
    if (table && list->run_count == 0) { /* only a row names the columns, and CSV needs them */
        table->row_count = 1;
        put_run(document, table, &(archsim_stored_run){.version = ""}, &names, row);
        table->row_count = 0;
    }
    archsim_names_clear(&names);

    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "store", NULL, list->path);
    if (list->action == ARCHSIM_RUNS_ADDED)
        archsim_put(top, "already_stored", NULL, ARCHSIM_CELL_COUNT, (double)list->known_count);
}
