/* A probe as a machine file, as a summary, and as JSON. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "arch/probe/gpus.h"

enum {
    NODES_ON_A_SWITCH = 4 /* of a small job, which the scheduler keeps together */
};

static const struct figure {
    const char *name;
    const archsim_dimension *dimension;
    double assumed;
    const char *prior, *about;
} figures[ARCHSIM_PROBE_FIGURES] = {
    {"core_flops", &ARCHSIM_RATE, 40e9, NULL, "Peak of a core in double precision"},
    {"float_ratio", &ARCHSIM_NUMBER, 2, NULL, "Single precision over double"},
    {"core_scalar", &ARCHSIM_RATE, 2e9, NULL, "Scalar speed of a core"},
    {"cache_bandwidth", &ARCHSIM_BANDWIDTH, 25e9, "1.5", "What one core draws from the last cache"},
    {"cache_sharing", &ARCHSIM_NUMBER, 0.75, NULL, "The share of that when all cores draw"},
    {"core_bandwidth", &ARCHSIM_BANDWIDTH, 13e9, "1.5", "What one core draws from memory"},
    {"memory_bandwidth", &ARCHSIM_BANDWIDTH, 125e9, NULL, "What all cores draw from one NUMA node"},
    {"memory_efficiency", &ARCHSIM_NUMBER, 0.8, "1.2", "The share of that which programs reach"},
    {"socket_bandwidth", &ARCHSIM_BANDWIDTH, 40e9, NULL, "Out of a NUMA node"},
    {"socket_latency", &ARCHSIM_TIME, 0.4e-6, NULL, "Between two NUMA nodes"},
    {"local_latency", &ARCHSIM_TIME, 0.3e-6, "2", "Of a message within a NUMA node"},
    {"local_bandwidth", &ARCHSIM_BANDWIDTH, 8e9, "1.5", "The best of messages within a node"},
    {"rank_overhead", &ARCHSIM_TIME, 0.25e-6, "2", "For each message of a collective"},
    {"copy_bandwidth", &ARCHSIM_BANDWIDTH, 5e9, NULL, "Of a rank that packs a collective's data"},
    {"reduction_bandwidth", &ARCHSIM_BANDWIDTH, 3e9, NULL, "Of a rank that combines two vectors"},
    {"net_latency", &ARCHSIM_TIME, 1.2e-6, "2", "Between two nodes"},
    {"net_bandwidth", &ARCHSIM_BANDWIDTH, 12e9, "1.5", "The best of a node's link"},
    {"message_cost", &ARCHSIM_TIME, 0.1e-6, "3", "What a message takes of a node's link"},
};

void archsim_probe_assume(archsim_probe *probe)
{
    for (archsim_probe_figure i = 0; i < ARCHSIM_PROBE_FIGURES; i++)
        archsim_probe_set(probe, i, figures[i].assumed, NULL);
}

static bool applies(const archsim_probe *probe, size_t figure)
{
    if (figure == ARCHSIM_SOCKET_BANDWIDTH || figure == ARCHSIM_SOCKET_LATENCY)
        return probe->domains > 1;
    if (figure == ARCHSIM_MESSAGE_COST && probe->network.loaded.count > 0)
        return false;
    return figure < ARCHSIM_NET_LATENCY || archsim_probe_has_network(probe);
}

static const char *source_of(const archsim_probe *probe, size_t figure)
{
    return probe->figures[figure].source ? probe->figures[figure].source : "assumed";
}

static archsim_quantity_text in_flops(double rate)
{
    archsim_quantity_text out;
    snprintf(out.text, sizeof out.text, "%.1f Gflop/s", rate / 1e9);
    return out;
}

static archsim_quantity_text value_of(const archsim_probe *probe, size_t figure)
{
    double value = probe->figures[figure].value;
    return figure == ARCHSIM_CORE_FLOPS
               ? in_flops(value)
               : archsim_quantity_format(value, *figures[figure].dimension);
}

static void write_parameters(const archsim_probe *probe, FILE *file)
{
    for (size_t i = 0; i < ARCHSIM_PROBE_FIGURES; i++) {
        if (i >= ARCHSIM_NET_LATENCY && !applies(probe, i))
            continue;
        char about[512];
        snprintf(about, sizeof about, "%s (%s)", figures[i].about, source_of(probe, i));
        fprintf(file, "  <param name=\"%s\" default=\"%s\"", figures[i].name,
                value_of(probe, i).text);
        if (figures[i].prior && applies(probe, i))
            archsim_hwloc_attribute(file, "fit", figures[i].prior);
        archsim_hwloc_attribute(file, "about", about);
        fputs("/>\n", file);
    }
}

/* Start an expression that gives a smaller machine the speed that was measured on one. */
static void write_smaller_speeds(const archsim_probe *probe, double bytes, FILE *file)
{
    double whole = probe->figures[ARCHSIM_NET_BANDWIDTH].value;
    for (const archsim_message_curve *curve = archsim_next_all_to_all(probe, 0); curve;
         curve = archsim_next_all_to_all(probe, curve->nodes)) {
        for (size_t i = 0; i < curve->count; i++) {
            if (curve->points[i].bytes == bytes)
                fprintf(file, "nodes le %lld ? %.4g * net_bandwidth : ", (long long)curve->nodes,
                        bytes / curve->points[i].seconds / whole);
        }
    }
}

/* The rest of a <link>, whose speeds follow the figure's parameter. `parts` links share the load.
 */
static void write_speeds(const archsim_probe *probe, const archsim_message_curve *curve,
                         archsim_probe_figure figure, int parts, FILE *file)
{
    const char *scale =
        curve == &probe->network.loaded ? "net_efficiency * net_bandwidth" : figures[figure].name;
    if (curve->count == 0) {
        fprintf(file, " bandwidth=\"%s\"/>\n", scale);
        return;
    }
    fputs(">\n", file);
    for (size_t i = 0; i < curve->count; i++) {
        double bytes = fmax(curve->points[i].bytes, 1);
        fprintf(file, "      <speed size=\"%.0fB\" bandwidth=\"", bytes);
        if (curve == &probe->network.loaded)
            write_smaller_speeds(probe, bytes, file);
        fprintf(file, "%.4g * %s\"/>\n",
                bytes / curve->points[i].seconds / probe->figures[figure].value / parts, scale);
    }
    fputs("    </link>\n", file);
}

static char *loopback_of(const archsim_probe *probe)
{
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    fputs("    <link name=\"message\" latency=\"local_latency\" shared=\"false\"", file);
    write_speeds(probe, &probe->local.alone, ARCHSIM_LOCAL_BANDWIDTH, 1, file);
    fputs("    <link name=\"all messages\"", file);
    /* An all-to-all, unlike the other benchmarks, has already gone through a large buffer. */
    if (probe->local.loaded.count > 0 && probe->local.direct.count == 0)
        fputs(" cached=\"true\"", file);
    if (probe->local.loaded.count > 0)
        write_speeds(probe, &probe->local.loaded, ARCHSIM_LOCAL_BANDWIDTH, probe->domains, file);
    else /* a copy reads and writes */
        fputs(" bandwidth=\"max(local_bandwidth, memory_efficiency * memory_bandwidth / 2)\"/>\n",
              file);
    fputs("    <route from=\"ram\" to=\"ram\"><via link=\"message\"/><via link=\"all "
          "messages\"/></route>\n",
          file);
    if (fclose(file) == 0)
        return text;
    free(text);
    return NULL;
}

/* One message may be slower than its link, so a limit for each lies in series with the link. */
static void write_network(const archsim_probe *probe, const char *port, FILE *file)
{
    const archsim_message_path *network = &probe->network;
    fprintf(file,
            "\n  <topology kind=\"star\">\n    <use part=\"node\" count=\"nodes\" port=\"%s\"/>\n"
            "    <link name=\"node link\" level=\"node\"",
            port);
    /* The measured latency includes the way out of each node. */
    if (probe->hubs > 0)
        fprintf(file, " latency=\"max(0s, net_latency - %d * socket_latency) / 2\"", probe->hubs);
    else
        fputs(" latency=\"net_latency / 2\"", file);
    if (applies(probe, ARCHSIM_MESSAGE_COST))
        fputs(" cost=\"message_cost\"", file);
    write_speeds(probe, &network->loaded, ARCHSIM_NET_BANDWIDTH, 1, file);
    if (network->alone.count > 0) {
        fputs("    <link name=\"limit of a message\" level=\"switch\" shared=\"false\"", file);
        write_speeds(probe, &network->alone, ARCHSIM_NET_BANDWIDTH, 1, file);
    }
    fputs("  </topology>\n", file);
}

/* A larger job spans more switches, and its routes collide on the links between them. */
static void write_scale(const archsim_probe *probe, FILE *file)
{
    fprintf(file,
            "  <param name=\"nodes\" default=\"max(1, ceil(cores / %d))\" type=\"whole\" min=\"1\" "
            "about=\"As many as the run needs, unless it is set\"/>\n"
            "  <param name=\"net_efficiency\" default=\"max(0.5, min(1, (%.0f / nodes) ^ 0.2))\" "
            "max=\"1\" "
            "about=\"The share of a link that collisions leave, on more nodes than were measured "
            "(assumed)\"/>\n",
            probe->cores, fmax((double)probe->most_nodes, NODES_ON_A_SWITCH));
}

static void write_collectives(const archsim_probe *probe, FILE *file)
{
    fputs("\n  <collectives", file);
    if (probe->library)
        archsim_hwloc_attribute(file, "library", probe->library);
    fputs(" overhead=\"rank_overhead\" copy=\"copy_bandwidth\" "
          "reduction=\"reduction_bandwidth\"/>\n",
          file);
}

/* Short collectives are mostly latency, and long ones bandwidth. */
static void write_misfit(const archsim_probe *probe, FILE *file)
{
    if (probe->most_nodes == 0)
        return;
    fputs("  <provenance about=\"By how much the machine misses the collective benchmarks\">\n",
          file);
    for (int i = 0; i < 2; i++) {
        if (probe->misfit[i] > 0)
            fprintf(file, "    <measured of=\"%s\" factor=\"%.3f\"/>\n",
                    i ? "bandwidth" : "latency", probe->misfit[i]);
    }
    fprintf(file, "    <range name=\"nodes\" low=\"1\" high=\"%lld\"/>\n  </provenance>\n",
            (long long)probe->most_nodes);
}

static archsim_status write_machine(const archsim_probe *probe, FILE *file, archsim_error *err)
{
    char *loopback = loopback_of(probe);
    if (!loopback)
        return archsim_no_memory(err);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by archsim probe. -->\n", file);
    archsim_hwloc_open_machine(probe->topology, probe->name, !archsim_probe_has_network(probe),
                               file);
    write_parameters(probe, file);
    if (archsim_probe_has_network(probe))
        write_scale(probe, file);
    const char *port;
    archsim_hwloc_style style = {"float_ratio * core_flops", "cache_sharing", loopback,
                                 archsim_probe_has_network(probe)};
    archsim_status status = archsim_hwloc_write_node(probe->topology, style, file, &port, err);
    free(loopback);
    ARCHSIM_TRY(status);
    if (archsim_probe_has_network(probe))
        write_network(probe, port, file);
    write_collectives(probe, file);
    write_misfit(probe, file);
    fputs("</machine>\n", file);
    return ARCHSIM_OK;
}

static void write_text(const archsim_probe *probe, FILE *file)
{
    fprintf(file, "%s: %s of %d core%s in %d NUMA node%s", probe->name,
            archsim_probe_has_network(probe) ? "any number of nodes" : "one node", probe->cores,
            probe->cores == 1 ? "" : "s", probe->domains, probe->domains == 1 ? "" : "s");
    if (probe->all_cores_flops > 0)
        fprintf(file, ", which together reach %s", in_flops(probe->all_cores_flops).text);
    fputs("\n\n", file);
    for (size_t i = 0; i < ARCHSIM_PROBE_FIGURES; i++) {
        if (applies(probe, i))
            fprintf(file, "  %-19s %13s  %-40s %s\n", figures[i].name, value_of(probe, i).text,
                    figures[i].about, source_of(probe, i));
    }
    if (probe->library)
        fprintf(file, "\nCollectives follow the rules of '%s'.\n", probe->library);
    for (int i = 0; i < 2; i++) {
        if (probe->misfit[i] > 0)
            fprintf(file,
                    "The machine misses the %s collectives between nodes by a factor of %.2f.\n",
                    i ? "long" : "short", probe->misfit[i]);
    }
}

static archsim_status write_json(const archsim_probe *probe, FILE *file, archsim_error *err)
{
    json_t *parameters = json_object();
    bool made = true;
    for (size_t i = 0; i < ARCHSIM_PROBE_FIGURES; i++) {
        json_t *row = json_pack("{sfsb}", "value", probe->figures[i].value, "measured",
                                probe->figures[i].source != NULL);
        if (applies(probe, i))
            made &= json_object_set(parameters, figures[i].name, row) == 0;
        json_decref(row);
    }
    json_t *all = json_pack(
        "{sisiso?soss?so?so?}", "cores", probe->cores, "numa_nodes", probe->domains,
        "all_cores_flops", probe->all_cores_flops > 0 ? json_real(probe->all_cores_flops) : NULL,
        "parameters", parameters, "library", probe->library, "short_misfit",
        probe->misfit[0] > 0 ? json_real(probe->misfit[0]) : NULL, "long_misfit",
        probe->misfit[1] > 0 ? json_real(probe->misfit[1]) : NULL);
    if ((made &= all != NULL)) {
        json_dumpf(all, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        fputc('\n', file);
    }
    json_decref(all);
    return made ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_probe_write(const archsim_probe *probe, archsim_probe_format format,
                                   FILE *file, archsim_error *err)
{
    if (probe->gpus)
        return archsim_probe_write_gpus(probe, format, file, err);
    if (format == ARCHSIM_PROBE_XML)
        return write_machine(probe, file, err);
    if (format == ARCHSIM_PROBE_JSON)
        return write_json(probe, file, err);
    write_text(probe, file);
    return ARCHSIM_OK;
}
