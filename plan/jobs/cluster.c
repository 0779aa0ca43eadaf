/* The nodes for a replay: the machine's, or for a machine that grows, the hosts of the log. */
#include "plan/jobs/cluster.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBE_CORES = 1 << 16,
    MOST_NODE_CORES = 1 << 20
};

static int compare_edges(const void *left, const void *right)
{
    const archsim_log_edge *a = left, *b = right;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return a->sign != b->sign ? a->sign - b->sign : (a->job > b->job) - (a->job < b->job);
}

archsim_log_edge *archsim_log_edges(const archsim_job_log *log, size_t *count)
{
    archsim_log_edge *edges = calloc(2 * log->jobs.count + 1, sizeof *edges);
    *count = 0;
    for (size_t i = 0; edges && i < log->jobs.count; i++) {
        double start_s = archsim_logged_start(&log->jobs.items[i]);
        if (log->jobs.items[i].run_s == 0)
            continue;
        edges[(*count)++] = (archsim_log_edge){start_s, i, 1};
        edges[(*count)++] = (archsim_log_edge){start_s + log->jobs.items[i].run_s, i, -1};
    }
    if (edges)
        qsort(edges, *count, sizeof *edges, compare_edges);
    return edges;
}

typedef struct {
    double now, most;
} gauge;

static void move_gauge(gauge *g, double change)
{
    g->now += change;
    g->most = fmax(g->most, g->now);
}

/* The most that the log shows in use at once. */
typedef struct {
    const char *name;
    int32_t number;
    gauge cores, bytes;
} host_use;

typedef struct {
    const archsim_machine *machine;
    const archsim_job_log *log;
    const archsim_replay_options *options;
    archsim_workspace *space;
    archsim_cluster *cluster;
    host_use *hosts; /* by name, once they are measured */
    size_t host_count;
    double peak_cores;
    double core_bytes; /* that each core gets at least, where the log sizes the machine */
} builder;

static int compare_names(const void *a, const void *b)
{
    return strverscmp(((const host_use *)a)->name, ((const host_use *)b)->name);
}

static void use_hosts(builder *b, const archsim_logged_job *job, int sign)
{
    for (int32_t i = 0; i < job->slice_count; i++) {
        archsim_job_slice slice = b->log->slices.items[job->first_slice + (size_t)i];
        move_gauge(&b->hosts[slice.node].cores, (double)sign * slice.cores);
        move_gauge(&b->hosts[slice.node].bytes, sign * archsim_core_bytes(job) * slice.cores);
    }
}

static archsim_status measure_log(builder *b, archsim_error *err)
{
    const archsim_job_log *log = b->log;
    size_t count;
    b->hosts = archsim_workspace_alloc(b->space, log->hosts.count, sizeof *b->hosts);
    archsim_log_edge *edges = b->hosts ? archsim_log_edges(log, &count) : NULL;
    if (!edges)
        return archsim_no_memory(err);
    gauge all = {0};
    for (size_t i = 0; i < count; i++) {
        const archsim_logged_job *job = &log->jobs.items[edges[i].job];
        /* Jobs without a logged start only seem to overlap, which cannot outweigh a stated size. */
        if (log->stated_cores == 0 || !isnan(job->start_s))
            move_gauge(&all, edges[i].sign * (double)job->cores);
        use_hosts(b, job, edges[i].sign);
    }
    free(edges);
    for (size_t i = 0; i < log->jobs.count; i++) { /* also those that took no time */
        all.most = fmax(all.most, (double)log->jobs.items[i].cores);
        use_hosts(b, &log->jobs.items[i], 1);
        use_hosts(b, &log->jobs.items[i], -1);
    }
    b->peak_cores = all.most;
    for (size_t i = 0; i < log->hosts.count; i++) {
        host_use host = b->hosts[i];
        if (host.cores.most == 0)
            continue;
        host.name = log->host_names.list.items[i];
        host.number = (int32_t)i;
        /* Numbered cores are the better guide, since logged jobs may overlap by a second. */
        double in_use = log->hosts.items[i].unnumbered ? host.cores.most : 0;
        host.cores.most = fmin(fmax(in_use, log->hosts.items[i].slots), MOST_NODE_CORES);
        b->hosts[b->host_count++] = host;
    }
    qsort(b->hosts, b->host_count, sizeof *b->hosts, compare_names);
    return ARCHSIM_OK;
}

typedef struct {
    int64_t nodes, cores;
    double node_bytes;
} shape;

static archsim_status shape_of(const builder *b, int64_t cores, bool set, shape *out,
                               archsim_error *err)
{
    archsim_hardware *hardware;
    const archsim_node_kind *kinds;
    size_t count = 0;
    *out = (shape){0};
    ARCHSIM_TRY(archsim_hardware_configure(b->machine, cores, b->options->settings,
                                           set ? b->options->setting_count : 0, &hardware, err));
    archsim_status status = archsim_hardware_node_kinds(hardware, &kinds, &count, err);
    if (status == ARCHSIM_OK && count > 0)
        *out = (shape){archsim_hardware_node_count(hardware, "cpu"),
                       archsim_hardware_slot_count(hardware, "cpu"), kinds->memory_bytes};
    archsim_hardware_destroy(hardware);
    return status;
}

/* The cores to use, or 0 for all; or else the log's own hosts. */
static archsim_status choose_size(builder *b, int64_t *cores, bool *own_hosts, archsim_error *err)
{
    const archsim_job_log *log = b->log;
    shape least, large, plain;
    *cores = b->options->cores;
    bool grows = *cores == 0 && archsim_machine_grows(b->machine);
    if (grows) {
        ARCHSIM_TRY(shape_of(b, 1, true, &least, err));
        grows = shape_of(b, PROBE_CORES, true, &large, NULL) || large.cores != least.cores;
    }
    bool as_stated = log->stated_cores > 0 && b->options->policy != ARCHSIM_POLICY_LOGGED;
    if (log->slices.count > 0 || (grows && !as_stated))
        ARCHSIM_TRY(measure_log(b, err));
    if (!grows)
        return ARCHSIM_OK;
    double wanted = fmax(fmax((double)log->stated_cores, b->peak_cores), 1), on_hosts = 0;
    for (size_t i = 0; i < b->host_count; i++)
        on_hosts += b->hosts[i].cores.most;
    bool own_memory = !shape_of(b, 1, false, &plain, NULL) && plain.node_bytes == least.node_bytes;
    *own_hosts = on_hosts >= fmax(b->peak_cores, 1) && own_memory && plain.cores == least.cores;
    for (size_t i = 0; own_memory && !*own_hosts && i < log->jobs.count; i++)
        b->core_bytes = fmax(b->core_bytes, archsim_core_bytes(&log->jobs.items[i]));
    double node_cores = (double)least.cores / fmax((double)least.nodes, 1);
    if (b->host_count > 0)
        wanted = node_cores * fmax((double)b->host_count, ceil(wanted / node_cores));
    *cores = (int64_t)fmin(wanted, 1e15);
    if (!*own_hosts)
        archsim_workspace_note(
            b->space, "The machine grew to %s cores to hold the log; -n sets another size.",
            archsim_count_text((double)*cores).text);
    return ARCHSIM_OK;
}

static archsim_status make_room(builder *b, int64_t count, archsim_error *err)
{
    if (count > ARCHSIM_MAX_REPLAY_NODES)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                            "a replay may have at most %d nodes\nGive fewer cores with -n.",
                            ARCHSIM_MAX_REPLAY_NODES);
    b->cluster->nodes = archsim_workspace_alloc(b->space, (size_t)count, sizeof *b->cluster->nodes);
    return b->cluster->nodes ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status describe_kind(builder *b, const archsim_node_kind *kind,
                                    archsim_cluster_node *node, archsim_error *err)
{
    archsim_power *power = archsim_workspace_alloc(b->space, 1, sizeof *power);
    if (!power)
        return archsim_no_memory(err);
    if (kind->cores > MOST_NODE_CORES)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT, "in a replay a node may have at most %d cores",
                            MOST_NODE_CORES);
    *power = archsim_node_power(kind);
    b->cluster->longest_boot_s = fmax(b->cluster->longest_boot_s, power->boot_s);
    *node = (archsim_cluster_node){
        .cores = (int32_t)kind->cores,
        .size = (int32_t)kind->cores,
        .memory_bytes = fmax(floor(kind->memory_bytes), b->core_bytes * (double)kind->cores),
        .power = power,
        .scale = 1};
    return ARCHSIM_OK;
}

static void add_node(archsim_cluster *cluster, archsim_cluster_node node)
{
    cluster->nodes[cluster->node_count++] = node;
    cluster->cores += node.cores;
}

static archsim_status take_hosts(builder *b, const archsim_node_kind *kind, archsim_error *err)
{
    archsim_cluster_node model;
    ARCHSIM_TRY(make_room(b, (int64_t)b->host_count, err));
    ARCHSIM_TRY(describe_kind(b, kind, &model, err));
    for (const host_use *host = b->hosts; host < b->hosts + b->host_count; host++) {
        archsim_cluster_node node = model;
        node.name = host->name;
        node.cores = node.size = (int32_t)host->cores.most;
        node.scale = (double)node.size / model.size;
        node.memory_bytes = fmax(floor(model.memory_bytes * node.scale), host->bytes.most);
        b->cluster->node_of_host[host->number] = b->cluster->node_count;
        add_node(b->cluster, node);
    }
    archsim_workspace_note(
        b->space,
        "The nodes are the log's hosts, each as large as the log shows it to be, "
        "with the power per core of %s. -n or a machine file sets others.",
        archsim_machine_name(b->machine));
    return ARCHSIM_OK;
}

/* Plain nodes come first, as in a run. */
static archsim_status take_nodes(builder *b, archsim_hardware *hardware,
                                 const archsim_node_kind *kinds, size_t count, int64_t cores,
                                 archsim_error *err)
{
    archsim_cluster *cluster = b->cluster;
    int64_t all = archsim_hardware_slot_count(hardware, "cpu"), nodes = 0, smallest = all;
    if (all == 0 || b->options->cores > all)
        return archsim_fail(err, ARCHSIM_ERR_CAPACITY,
                            "%s has only %" PRId64 " cores\nLower -n, or use the machine generic.",
                            archsim_machine_name(b->machine), all);
    cores = cores > 0 && cores < all ? cores : all;
    for (size_t i = 0; i < count; i++) {
        nodes += kinds[i].cores > 0 ? kinds[i].count : 0;
        smallest = kinds[i].cores > 0 && kinds[i].cores < smallest ? kinds[i].cores : smallest;
    }
    ARCHSIM_TRY(make_room(b, nodes < cores / smallest + 1 ? nodes : cores / smallest + 1, err));
    for (size_t i = 0; i < 2 * count; i++) {
        const archsim_node_kind *kind = &kinds[i < count ? i : i - count];
        archsim_cluster_node node;
        if (kind->cores == 0 || kind->accelerated != (i >= count))
            continue;
        ARCHSIM_TRY(describe_kind(b, kind, &node, err));
        for (int64_t n = 0; n < kind->count && cluster->cores < cores; n++) {
            node.name = archsim_workspace_printf(b->space, "%s[%" PRId64 "]", kind->name, n);
            node.cores = (int32_t)fmin(node.size, (double)(cores - cluster->cores));
            add_node(cluster, node);
        }
    }
    return ARCHSIM_OK;
}

static int compare_sizes(const void *left, const void *right)
{
    const host_use *a = left, *b = right;
    return a->cores.most != b->cores.most ? (a->cores.most < b->cores.most ? 1 : -1)
                                          : compare_names(a, b);
}

/* The largest host first: each gets the smallest node that holds it, or else the largest left. */
static archsim_status match_hosts(builder *b, archsim_error *err)
{
    archsim_cluster *cluster = b->cluster;
    struct {
        int32_t next, end, cores;
    } *runs = calloc((size_t)cluster->node_count + 1, sizeof *runs), *last = NULL;
    if (!runs)
        return archsim_no_memory(err);
    for (int32_t n = 0; n < cluster->node_count; n++) {
        if (!last || last->cores != cluster->nodes[n].cores) {
            last = last ? last + 1 : runs;
            last->next = n;
            last->cores = cluster->nodes[n].cores;
        }
        last->end = n + 1;
    }
    qsort(b->hosts, b->host_count, sizeof *b->hosts, compare_sizes);
    for (const host_use *host = b->hosts; host < b->hosts + b->host_count; host++) {
        ptrdiff_t best = -1;
        double least = INFINITY;
        for (ptrdiff_t i = 0; last && i <= last - runs; i++) {
            double spare = runs[i].cores - host->cores.most;
            double misfit = spare >= 0 ? spare : MOST_NODE_CORES - spare;
            if (runs[i].next < runs[i].end && misfit < least) {
                least = misfit;
                best = i;
            }
        }
        if (best < 0)
            break;
        cluster->nodes[runs[best].next].name = host->name;
        cluster->node_of_host[host->number] = runs[best].next++;
    }
    free(runs);
    return ARCHSIM_OK;
}

archsim_status archsim_cluster_build(const archsim_machine *machine, const archsim_job_log *log,
                                     const archsim_replay_options *options,
                                     archsim_workspace *space, archsim_hardware **hardware,
                                     archsim_cluster *cluster, archsim_error *err)
{
    builder b = {
        .machine = machine, .log = log, .options = options, .space = space, .cluster = cluster};
    int64_t cores;
    bool own_hosts = false;
    const archsim_node_kind *kinds;
    size_t count;
    ARCHSIM_TRY(choose_size(&b, &cores, &own_hosts, err));
    ARCHSIM_TRY(archsim_hardware_configure(machine, cores > 0 ? cores : 1, options->settings,
                                           options->setting_count, hardware, err));
    ARCHSIM_TRY(archsim_hardware_node_kinds(*hardware, &kinds, &count, err));
    *cluster = (archsim_cluster){
        .node_of_host = archsim_workspace_alloc(space, log->hosts.count, sizeof(int32_t)),
        .states_power = archsim_hardware_states_power(*hardware),
        .pue = archsim_hardware_pue(*hardware),
        .shared_w = archsim_hardware_shared_watts(*hardware)};
    if (!cluster->node_of_host)
        return archsim_no_memory(err);
    memset(cluster->node_of_host, -1, log->hosts.count * sizeof(int32_t));
    if (own_hosts && count > 0 && kinds->cores > 0)
        return take_hosts(&b, kinds, err);
    ARCHSIM_TRY(take_nodes(&b, *hardware, kinds, count, cores, err));
    return b.host_count > 0 ? match_hosts(&b, err) : ARCHSIM_OK;
}
