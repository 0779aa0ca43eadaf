/* A machine's figures in words. */
#include <math.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/machine/view.h"
#include "viz/text/number.h"

static const char *scaled(archsim_document *document, double value, const char *unit)
{
    return archsim_phrase(document, "%s", archsim_prefixed_text(value, unit).text);
}

static const char *short_size(archsim_document *document, double bytes)
{
    if (bytes < 1024 || fmod(bytes, 1e6) == 0 || (bytes < 1e6 && fmod(bytes, 1024) != 0))
        return bytes < 1e6 ? archsim_phrase(document, "%.0f B", bytes)
                           : scaled(document, bytes, "B");
    int power = (int)fmin(log2(bytes) / 10, 6);
    return archsim_phrase(document, "%.4g %ciB", ldexp(bytes, -10 * power), " KMGTPE"[power]);
}

const char *archsim_short_quantity(archsim_document *document, double value,
                                   archsim_dimension dimension)
{
    if (!isfinite(value))
        return "";
    if (archsim_dimension_equal(dimension, ARCHSIM_SIZE))
        return short_size(document, value);
    return scaled(document, value, archsim_dimension_equal(dimension, ARCHSIM_TIME) ? "s" : "B/s");
}

const char *archsim_short_rate(archsim_document *document, double rate_per_s, const char *operation)
{
    return archsim_phrase(
        document, "%s/s",
        strcmp(operation, "flop") == 0
            ? scaled(document, rate_per_s, "flop")
            : archsim_phrase(document, "%s %s", scaled(document, rate_per_s, ""), operation));
}

const char *archsim_link_phrase(archsim_document *document, const archsim_link_spec *link,
                                int64_t cables)
{
    const char *text = archsim_short_quantity(document, link->bandwidth_bytes_s, ARCHSIM_BANDWIDTH);
    if (*text && cables > 1)
        text = archsim_phrase(document, "%lld × %s", (long long)cables, text);
    if (*text)
        text = archsim_phrase(document, "%s%s%s", link->speeds ? "about " : "", text,
                              link->unshared ? " each" : "");
    if (link->latency_s > 0)
        text = archsim_joined(document, text, ", ",
                              archsim_short_quantity(document, link->latency_s, ARCHSIM_TIME));
    return text;
}

const char *archsim_accelerators_phrase(archsim_document *document,
                                        const archsim_hardware *hardware,
                                        const archsim_layout *layout)
{
    const archsim_names *kinds = &hardware->machine->kinds;
    const char *text = "";
    for (size_t kind = 1; kind < kinds->list.count; kind++) {
        double count = (double)layout->total[archsim_tally_slots(kind)];
        const char *name = kinds->list.items[kind];
        if (count > 0)
            text = archsim_joined(
                document, text, ", ",
                strcmp(name, "gpu") == 0
                    ? archsim_counted(document, count, "GPU")
                    : archsim_phrase(document, "%s %s", archsim_count_text(count).text, name));
    }
    return text;
}

const char *archsim_contents_phrase(archsim_document *document, const archsim_hardware *hardware,
                                    const archsim_layout *layout)
{
    double nodes = (double)layout->total[ARCHSIM_TALLY_NODES];
    double cores = (double)layout->total[archsim_tally_slots(0)];
    bool counts_nodes = layout == hardware->root || (nodes > 1 && layout->holds_nodes);
    const char *text = counts_nodes ? archsim_counted(document, nodes, "node") : "";
    if (cores > 0 || counts_nodes)
        text = archsim_joined(document, text, ", ", archsim_counted(document, cores, "core"));
    text = archsim_joined(document, text, ", ",
                          archsim_accelerators_phrase(document, hardware, layout));
    if (counts_nodes || layout->memory_bytes <= 0)
        return text;
    return archsim_joined(document, text, ", ",
                          archsim_short_quantity(document, layout->memory_bytes, ARCHSIM_SIZE));
}

const char *archsim_topology_phrase(archsim_document *document, const archsim_layout *layout)
{
    const archsim_network *network = &layout->interconnect->network;
    const archsim_topology_kind *kind = network->topology->kind;
    const char *size = "";
    for (size_t i = 0; i < network->topology->dimensions && !kind->tier; i++)
        size = archsim_joined(document, size, " × ",
                              archsim_phrase(document, "%lld", (long long)network->shape[i]));
    if (kind->tier || (!kind->shape && kind->direct))
        size = archsim_phrase(document, kind->tier ? "%d-tier" : "%d-D",
                              network->level_count - !kind->tier);
    return archsim_joined(document, size, " ", kind->name);
}

const char *archsim_levels_phrase(archsim_document *document, const archsim_layout *layout)
{
    const archsim_interconnect *interconnect = layout->interconnect;
    const char *text = "";
    int end = interconnect->network.level_count;
    for (int first = 1, last = 1; first < end; first = ++last) {
        const archsim_link_group *level = &interconnect->levels[first];
        while (last + 1 < end && interconnect->levels[last + 1].link == level->link)
            last++;
        if (!level->link)
            continue;
        const char *which = last > first ? archsim_phrase(document, "levels %d-%d", first, last)
                                         : archsim_phrase(document, "level %d", first);
        const char *speed = archsim_link_phrase(document, &level->spec, level->cables);
        text = archsim_joined(
            document, text, "\n",
            archsim_joined(document, first == 1 && last + 1 == end ? "links" : which, ": ", speed));
    }
    return text;
}
