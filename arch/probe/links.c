/* Where each benchmark's ranks ran, and so what its table tells of. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arch/probe/benchmark.h"

typedef struct {
    const char *path;
    archsim_benchmark_tables tables;
    int64_t nodes; /* 0 if not known */
} job;

int64_t archsim_nodes_in_name(const char *path)
{
    const char *name = basename(path);
    for (const char *word = name; (word = strcasestr(word, "node")); word++) {
        const char *end = word - (word > name && strchr("-_", word[-1])), *start = end;
        while (start > name && isdigit((unsigned char)start[-1]))
            start--;
        if (start < end && end - start < 7)
            return strtoll(start, NULL, 10);
    }
    return 0;
}

/* Its ranks on each node, or 0 if it does not tell. Two ranks are taken to be on two nodes. */
static int64_t own_per_node(const job *run, const archsim_benchmark_table *table)
{
    int64_t ranks = table->ranks + table->idle_ranks;
    if (run->nodes > 0)
        return (ranks + run->nodes - 1) / run->nodes;
    return ranks == 2 ? 1 : 0;
}

static void offer(archsim_message_curve *kept, const archsim_message_curve *curve)
{
    if (curve->weight > kept->weight)
        *kept = *curve;
}

/* The messages that share a node's memory, or its link, in the table's time; 0 if none is known to.
 */
static double sharing_messages(const archsim_benchmark_table *table, int64_t ranks,
                               int64_t per_node)
{
    double all = (double)ranks, local = (double)per_node;
    switch (table->pattern) {
    case ARCHSIM_RING: /* across full nodes, the messages within them hide the few between */
        return ranks <= per_node ? all : per_node == 1;
    case ARCHSIM_PAIRS:
        return ranks <= per_node || ranks == 2 * per_node;
    default:
        return ranks <= per_node ? all * (all - 1) : local * (all - local);
    }
}

/* Ranks fill one node after the other. */
static archsim_status use_table(archsim_probe *probe, const job *run,
                                archsim_benchmark_table *table, int64_t per_node,
                                archsim_error *err)
{
    int64_t ranks = table->ranks ? table->ranks : run->nodes * per_node;
    if (ranks == 0)
        return archsim_bad_input(err, ((archsim_location){run->path, table->line}),
                                 "this table does not say how many processes ran; put --nodes N "
                                 "before the file, and give --per-node");
    archsim_message_path *path = ranks <= per_node ? &probe->local : &probe->network;
    archsim_message_curve *curve = &table->curve;
    curve->weight = (int64_t)table->pattern << 56 | ranks;
    curve->per_node = per_node;
    curve->nodes = (ranks + per_node - 1) / per_node;
    curve->source = archsim_arena_printf(&probe->arena, "%s:%d", basename(run->path), table->line);
    if (!curve->source)
        return archsim_no_memory(err);
    probe->spans_nodes |= ranks > per_node;
    archsim_collective_table whole = {table->collective, ranks, table->understates, *curve};
    if (table->pattern >= ARCHSIM_EACH_TO_ALL && ranks > 1 &&
        !archsim_array_push(&probe->collectives, whole))
        return archsim_no_memory(err);
    if (table->pattern == ARCHSIM_RELAYING)
        return ARCHSIM_OK;
    if (table->pattern == ARCHSIM_PING_PONG || (table->pattern == ARCHSIM_PAIRS && ranks == 2)) {
        offer(table->pattern == ARCHSIM_PAIRS ? &path->stream : &path->alone, curve);
        return ARCHSIM_OK;
    }
    /* A few ranks cannot fill a node's memory, as they can a network's link. */
    double messages = sharing_messages(table, ranks, per_node);
    if (messages == 0 || (path == &probe->local && 2 * ranks <= per_node))
        return ARCHSIM_OK;
    for (size_t i = 0; i < curve->count; i++)
        curve->points[i].seconds /= messages;
    if (table->pattern != ARCHSIM_EACH_TO_ALL) {
        offer(&path->loaded, curve);
        return ARCHSIM_OK;
    }
    size_t relayed = 0;
    while (relayed < curve->count && curve->points[relayed].bytes < ARCHSIM_DIRECT_BYTES)
        relayed++;
    curve->count -= relayed;
    memmove(curve->points, curve->points + relayed, curve->count * sizeof *curve->points);
    if (curve->count == 0)
        return ARCHSIM_OK;
    offer(&path->direct, curve);
    bool kept = path == &probe->local || archsim_array_push(&probe->all_to_alls, *curve);
    return kept ? ARCHSIM_OK : archsim_no_memory(err);
}

/* A table that does not tell its ranks on a node has the stated ones, else the most of any table.
 */
static archsim_status use_job(archsim_probe *probe, job *run, int64_t stated, int64_t widest,
                              archsim_error *err)
{
    int64_t usual = stated ? stated : widest > 1 ? widest : probe->cores, remarked = 0;
    for (size_t i = 0; i < run->tables.count; i++) {
        archsim_benchmark_table *table = &run->tables.items[i];
        int64_t own = own_per_node(run, table), per_node = own ? own : usual;
        ARCHSIM_TRY(use_table(probe, run, table, per_node, err));
        bool guessed = own ? run->nodes == 0 : !stated;
        if (guessed && per_node != remarked)
            ARCHSIM_TRY(archsim_probe_remark(
                probe, err,
                "%s:%d: the ranks are taken to have run %" PRId64 " to a node; if not, %s",
                run->path, table->line, remarked = per_node,
                run->nodes ? "give --per-node" : "put --nodes N before the file"));
    }
    return ARCHSIM_OK;
}

/* As in "openmpi-4.1/osu_latency.out". No benchmark prints its library. */
static archsim_status library_in_path(archsim_probe *probe, const char *path, archsim_error *err)
{
    static const char *const spellings[] = {"openmpi", "open-mpi", "open_mpi"};
    for (size_t i = 0; i < ARCHSIM_COUNT(spellings) && !probe->library; i++) {
        const char *found = strcasestr(path, spellings[i]);
        if (!found)
            continue;
        found += strlen(spellings[i]);
        found += *found && strchr("-_/", *found);
        probe->library = *found == '5' || *found == '6' ? "openmpi" : "openmpi4";
        return archsim_probe_remark(probe, err,
                                    "%s: by this name, the rules for collectives are "
                                    "taken to be '%s'; if not, give --library",
                                    path, probe->library);
    }
    return ARCHSIM_OK;
}

static archsim_status use_jobs(archsim_probe *probe, const archsim_probe_options *options,
                               job *jobs, int64_t *per_node, archsim_error *err)
{
    *per_node = options->per_node;
    for (size_t i = 0; i < options->benchmark_count; i++) {
        const archsim_benchmark *given = &options->benchmarks[i];
        job *run = &jobs[i];
        *run = (job){given->path,
                     .nodes = given->nodes > 0 ? given->nodes : archsim_nodes_in_name(given->path)};
        ARCHSIM_TRY(library_in_path(probe, given->path, err));
        ARCHSIM_TRY(archsim_benchmark_read(probe, given->path, &run->tables, err));
        for (size_t j = 0; j < run->tables.count; j++) {
            int64_t own = own_per_node(run, &run->tables.items[j]);
            *per_node = own > *per_node ? own : *per_node;
        }
    }
    for (size_t i = 0; i < options->benchmark_count; i++)
        ARCHSIM_TRY(use_job(probe, &jobs[i], options->per_node, *per_node, err));
    return ARCHSIM_OK;
}

archsim_status archsim_probe_benchmarks(archsim_probe *probe, const archsim_probe_options *options,
                                        int64_t *per_node, archsim_error *err)
{
    job *jobs = archsim_arena_alloc(&probe->arena, options->benchmark_count, sizeof *jobs);
    if (!jobs)
        return archsim_no_memory(err);
    archsim_status status = use_jobs(probe, options, jobs, per_node, err);
    for (size_t i = 0; i < options->benchmark_count; i++)
        free(jobs[i].tables.items);
    return status;
}
