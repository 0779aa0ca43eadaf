/* Why runs take as long as they do. Runs share each table, and a column tells them apart. */
#include <math.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/gantt/log.h"

void archsim_put_efficiencies(archsim_section *section, const archsim_efficiencies *efficiency)
{
    archsim_put(section, "parallel", "Parallel", ARCHSIM_CELL_SHARE, efficiency->parallel);
    archsim_put(section, "load_balance", "Load balance", ARCHSIM_CELL_SHARE,
                efficiency->load_balance);
    archsim_put(section, "serialisation", "Serialisation", ARCHSIM_CELL_SHARE,
                efficiency->serialisation);
    archsim_put(section, "transfer", "Transfer", ARCHSIM_CELL_SHARE, efficiency->transfer);
}

/* For people, the second end leaves out the folders of the first: "a/b/c -> d", not "-> a/b/d". */
static void put_link(archsim_section *table, const char *name)
{
    const char *arrow = strstr(name, "-> "), *second = arrow ? arrow + 3 : name;
    const char *slash = memrchr(name, '/', (size_t)(second - name));
    size_t shared = slash ? (size_t)(slash + 1 - name) : 0;
    archsim_put_text(table, "link", NULL, name);
    if (shared > 0 && strncmp(name, second, shared) == 0)
        name =
            archsim_phrase(table->document, "%.*s%s", (int)(second - name), name, second + shared);
    archsim_put_text(table, NULL, "Link", name);
}

static size_t count_critical(const archsim_explanation *explanation)
{
    return explanation->critical_count;
}

static void put_critical(archsim_section *table, const archsim_explanation *explanation, size_t i)
{
    const archsim_critical_part *part = &explanation->critical_path[i];
    archsim_put_text(table, "operation", "Operation", part->name);
    archsim_put_text(table, "kind", "Kind", archsim_kind_text(part->kind));
    archsim_put(table, "time_s", "Time", ARCHSIM_CELL_SECONDS, part->seconds);
    archsim_put(table, "share", "Share", ARCHSIM_CELL_SHARE, part->share);
}

static size_t count_busiest(const archsim_explanation *explanation)
{
    return explanation->busiest_count;
}

static void put_busiest(archsim_section *table, const archsim_explanation *explanation, size_t i)
{
    const archsim_busy_resource *resource = &explanation->busiest[i];
    put_link(table, resource->name);
    archsim_put_text(table, "declaration", NULL, resource->declaration);
    archsim_put_text(table, "kind", "Kind", resource->is_memory ? "memory" : "network");
    archsim_put(table, "bytes", "Carried", ARCHSIM_CELL_BYTES, resource->bytes);
    archsim_put(table, "utilisation", "Busy", ARCHSIM_CELL_SHARE, resource->utilisation);
}

static size_t count_gains(const archsim_explanation *explanation)
{
    return explanation->gain_count;
}

static void put_gain(archsim_section *table, const archsim_explanation *explanation, size_t i)
{
    const archsim_gain *gain = &explanation->gains[i];
    archsim_put_text(table, "declaration", "Resource", gain->declaration);
    archsim_put(table, "makespan_s", "Time", ARCHSIM_CELL_SECONDS, gain->makespan_s);
    archsim_put(table, "gain", "Saved", ARCHSIM_CELL_SHARE, gain->gain);
}

static size_t count_transfers(const archsim_explanation *explanation)
{
    return explanation->transfer ? 1 : 0;
}

static void put_transfer(archsim_section *table, const archsim_explanation *explanation, size_t i)
{
    const archsim_worked_transfer *transfer = explanation->transfer + i;
    archsim_put_text(table, "operation", "Operation", transfer->operation);
    archsim_put_text(table, "from", "From", transfer->from);
    archsim_put_text(table, "to", "To", transfer->to);
    archsim_put(table, "bytes", "Size", ARCHSIM_CELL_BYTES, transfer->bytes);
    archsim_put(table, "latency_s", NULL, ARCHSIM_CELL_SECONDS, transfer->latency_s);
    archsim_put(table, "alone_s", "Alone", ARCHSIM_CELL_SECONDS, transfer->alone_s);
    archsim_put(table, "took_s", "In this run", ARCHSIM_CELL_SECONDS, transfer->took_s);
    archsim_put_text(table, "arithmetic", NULL, transfer->arithmetic);
}

static size_t count_hops(const archsim_explanation *explanation)
{
    return explanation->transfer ? explanation->transfer->hop_count : 0;
}

static void put_hop(archsim_section *table, const archsim_explanation *explanation, size_t i)
{
    const archsim_route_hop *hop = &explanation->transfer->hops[i];
    bool narrowest = i == explanation->transfer->narrowest;
    put_link(table, hop->name);
    archsim_put(table, "latency_s", "Latency", ARCHSIM_CELL_SECONDS, hop->latency_s);
    archsim_put(table, "cost_s", NULL, ARCHSIM_CELL_SECONDS, hop->cost_s);
    archsim_put(table, NULL, "Cost", ARCHSIM_CELL_SECONDS, hop->cost_s > 0 ? hop->cost_s : NAN);
    archsim_put(table, "bandwidth_bytes_s", "Bandwidth", ARCHSIM_CELL_BANDWIDTH,
                hop->bandwidth_bytes_s);
    archsim_put(table, "narrowest", NULL, ARCHSIM_CELL_FLAG, narrowest);
    archsim_put_text(table, NULL, "", narrowest ? "narrowest" : NULL);
}

typedef struct {
    const char *key, *title;
    size_t glance_rows; /* for each run */
    size_t (*count)(const archsim_explanation *explanation);
    void (*put)(archsim_section *table, const archsim_explanation *explanation, size_t i);
} topic;

static const topic topics[] = {
    {"critical_path", "Critical path", 6, count_critical, put_critical},
    {"busiest", "Busiest links and memories", 3, count_busiest, put_busiest},
    {"gains", "If one resource were twice as fast", 30, count_gains, put_gain},
    {"longest_transfer", "Longest transfer", 1, count_transfers, put_transfer},
    {"route", "Its route", 30, count_hops, put_hop},
};

static void add_topic(archsim_document *document, const topic *about, const archsim_explained *runs,
                      size_t count)
{
    size_t most = document->audience == ARCHSIM_FOR_GLANCE ? about->glance_rows : SIZE_MAX;
    size_t rows = 0, glance_rows = 0;
    for (size_t run = 0; run < count; run++) {
        size_t own = about->count(runs[run].explanation);
        rows += own;
        glance_rows += own < about->glance_rows ? own : about->glance_rows;
    }
    archsim_section *table =
        archsim_add_table(document, about->key, about->title, rows, glance_rows);
    if (table && table->left_out == 0)
        most = SIZE_MAX;
    for (const archsim_explained *run = runs; run < runs + count; run++) {
        size_t own = about->count(run->explanation);
        for (size_t i = 0; i < own && i < most && archsim_add_row(table); i++) {
            if (run->label)
                archsim_put_text(table, "point", count > 1 ? "Point" : NULL, run->label);
            about->put(table, run->explanation, i);
        }
    }
}

void archsim_add_explanations(archsim_document *document, const archsim_explained *runs,
                              size_t count)
{
    for (size_t i = 0; count > 0 && i < ARCHSIM_COUNT(topics); i++)
        add_topic(document, &topics[i], runs, count);
    for (const archsim_explained *run = runs; run < runs + count; run++) {
        const archsim_worked_transfer *transfer = run->explanation->transfer;
        if (transfer)
            archsim_add_paragraph(document, archsim_phrase(document, "Alone on its route%s%s: %s.",
                                                           count > 1 ? ", at " : "",
                                                           count > 1 ? run->label : "",
                                                           transfer->arithmetic));
    }
}
