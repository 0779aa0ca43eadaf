/* The steps of a probe: the benchmarks, the node's shape, and then the measurements. */
#include "arch/probe/probe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arch/probe/gpus.h"

enum {
    DEFAULT_SECONDS = 6,
    MOST_SECONDS = 600,
    MOST_PER_NODE = 4096
};

#define SPEEDS_SHARE 0.8 /* of the time; messages get the rest */

archsim_status archsim_probe_remark(archsim_probe *probe, archsim_error *err, const char *format,
                                    ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = archsim_arena_vprintf(&probe->arena, format, arguments);
    va_end(arguments);
    return note && archsim_array_push(&probe->notes, note) ? ARCHSIM_OK : archsim_no_memory(err);
}

static void count_parts(archsim_probe *probe)
{
    hwloc_topology_t topology = probe->topology;
    probe->cores = hwloc_get_nbobjs_by_type(topology, archsim_hwloc_core_type(topology));
    probe->domains = probe->hubs = 0;
    hwloc_obj_t first = hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, 0);
    for (hwloc_obj_t memory = first; memory; memory = memory->next_cousin)
        probe->domains +=
            memory == first || !hwloc_bitmap_isequal(memory->prev_cousin->cpuset, memory->cpuset);
    for (hwloc_obj_t above = first ? first->parent->parent : NULL; above; above = above->parent)
        probe->hubs += above->arity > 1;
}

/* From a file, else of that many plain cores, else this computer's. */
static archsim_status load_topology(archsim_probe *probe, const char *path, int64_t plain_cores,
                                    archsim_error *err)
{
    if (probe->topology)
        hwloc_topology_destroy(probe->topology);
    probe->topology = NULL;
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return archsim_no_memory(err);
    probe->topology = topology;
    if (path) {
        const archsim_xml *root;
        ARCHSIM_TRY(archsim_xml_read(path, &probe->arena, &root, err));
        ARCHSIM_TRY(archsim_hwloc_load(root, topology, err));
    } else {
        /* The first would connect to X displays; the second leaks, and Linux's own finds the same.
         */
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "gl");
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "pci");
        char shape[128];
        snprintf(shape, sizeof shape,
                 "pack:1 [numa(memory=%" PRId64 "GB)] l3:1(size=%" PRId64 "MB) core:%" PRId64
                 " pu:1",
                 4 * plain_cores, 2 * plain_cores, plain_cores);
        if ((plain_cores && hwloc_topology_set_synthetic(topology, shape) != 0) ||
            hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT) != 0 ||
            hwloc_topology_load(topology) != 0)
            return archsim_fail(err, ARCHSIM_ERR_IO, "hwloc cannot describe this computer");
    }
    count_parts(probe);
    return ARCHSIM_OK;
}

static archsim_status find_node(archsim_probe *probe, const archsim_probe_options *options,
                                int64_t per_node, archsim_error *err)
{
    if (per_node > MOST_PER_NODE)
        return archsim_fail(err, ARCHSIM_ERR_LIMIT,
                            "a node has at most %d cores, not %" PRId64
                            "; state the benchmarks' --nodes or --per-node",
                            MOST_PER_NODE, per_node);
    if (options->topology && per_node > probe->cores)
        return archsim_bad_input(err, (archsim_location){.file = options->topology},
                                 "this node has %d cores, and the benchmarks ran %" PRId64
                                 " ranks on each; check --nodes and --per-node",
                                 probe->cores, per_node);
    if (options->topology)
        return ARCHSIM_OK;
    if (per_node > probe->cores) {
        ARCHSIM_TRY(archsim_probe_remark(
            probe, err,
            "the benchmarks' nodes have %" PRId64 " cores and this computer has %d, so "
            "it was not measured; the node's memory and speeds are assumed",
            per_node, probe->cores));
        return load_topology(probe, NULL, per_node, err);
    }
    double seconds = options->seconds > 0 ? options->seconds : DEFAULT_SECONDS;
    ARCHSIM_TRY(archsim_probe_speeds(probe, SPEEDS_SHARE * seconds, err));
    return archsim_probe_messages(probe, (1 - SPEEDS_SHARE) * seconds, err);
}

static archsim_status run(archsim_probe *probe, const archsim_probe_options *options,
                          archsim_error *err)
{
    if (!(options->seconds >= 0 && options->seconds <= MOST_SECONDS))
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "a probe takes at most %d s", MOST_SECONDS);
    if (!(probe->name =
              archsim_arena_text(&probe->arena, options->name ? options->name : "probed")))
        return archsim_no_memory(err);
    if (options->library && !(probe->library = archsim_arena_text(&probe->arena, options->library)))
        return archsim_no_memory(err);
    ARCHSIM_TRY(archsim_probe_gpus(probe, options, err));
    if (probe->gpus)
        return ARCHSIM_OK;
    archsim_probe_assume(probe);
    ARCHSIM_TRY(load_topology(probe, options->topology, 0, err));
    int64_t per_node;
    ARCHSIM_TRY(archsim_probe_benchmarks(probe, options, &per_node, err));
    ARCHSIM_TRY(find_node(probe, options, per_node, err));
    ARCHSIM_TRY(archsim_probe_settle(probe, &probe->local, ARCHSIM_LOCAL_LATENCY,
                                     ARCHSIM_LOCAL_BANDWIDTH, err));
    ARCHSIM_TRY(archsim_probe_settle(probe, &probe->network, ARCHSIM_NET_LATENCY,
                                     ARCHSIM_NET_BANDWIDTH, err));
    ARCHSIM_TRY(archsim_probe_fit(probe, err));
    if (probe->spans_nodes && !probe->figures[ARCHSIM_NET_LATENCY].source &&
        !probe->figures[ARCHSIM_NET_BANDWIDTH].source)
        return archsim_probe_remark(
            probe, err,
            "no benchmark tells the network's speed, so it is assumed; "
            "run PingPong or osu_latency on two nodes, and Alltoall on several");
    if (options->benchmark_count > 0 && !archsim_probe_has_network(probe))
        return archsim_probe_remark(
            probe, err,
            "no benchmark measured the network, so the machine is one node; "
            "run PingPong or osu_latency on two nodes, and Alltoall on several");
    return ARCHSIM_OK;
}

archsim_status archsim_probe_create(const archsim_probe_options *options, archsim_probe **out,
                                    archsim_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return archsim_no_memory(err);
    archsim_status status = run(*out, options, err);
    if (status != ARCHSIM_OK) {
        archsim_probe_destroy(*out);
        *out = NULL;
    }
    return status;
}

void archsim_probe_destroy(archsim_probe *probe)
{
    if (!probe)
        return;
    if (probe->topology)
        hwloc_topology_destroy(probe->topology);
    if (probe->gpus)
        free(probe->gpus->rows.items);
    free(probe->notes.items);
    free(probe->all_to_alls.items);
    free(probe->collectives.items);
    archsim_arena_clear(&probe->arena);
    free(probe);
}

const char *archsim_probe_note(const archsim_probe *probe, size_t index)
{
    return index < probe->notes.count ? probe->notes.items[index] : NULL;
}
