/* From the tables' curves to the figures and the speeds of the links, within and between nodes. */
#include <math.h>
#include <string.h>

#include "arch/probe/probe.h"

#define UNSEEN_NETWORK_BYTES_S 9e9

enum {
    TINY_BYTES = 64,       /* a longer message says little of a rank's own time, */
    SHORT_BYTES = 1 << 10, /* a longer one little of the latency, */
    LONG_BYTES = 64 << 10, /* and a shorter one little of the bandwidth */
    LONGEST_BYTES = 64 << 20
};

double archsim_message_time(const archsim_message_curve *curve, double bytes)
{
    bytes = fmax(bytes, 1);
    size_t above = 0;
    for (size_t span = curve->count; span > 1; span -= span / 2)
        above += curve->points[above + span / 2].bytes <= bytes ? span / 2 : 0;
    double low = fmax(curve->points[above].bytes, 1), speed = low / curve->points[above].seconds;
    if (++above < curve->count && bytes > low) {
        double high = curve->points[above].bytes;
        speed += (high / curve->points[above].seconds - speed) * (bytes - low) / (high - low);
    }
    return bytes / speed;
}

const archsim_message_curve *archsim_next_all_to_all(const archsim_probe *probe, int64_t nodes)
{
    const archsim_message_curve *widest = &probe->network.direct, *next = NULL;
    for (size_t i = 0; i < probe->all_to_alls.count; i++) {
        const archsim_message_curve *curve = &probe->all_to_alls.items[i];
        if (curve->per_node == widest->per_node && curve->nodes > nodes &&
            curve->nodes < widest->nodes &&
            (!next || curve->nodes < next->nodes ||
             (curve->nodes == next->nodes && curve->weight > next->weight)))
            next = curve;
    }
    return next;
}

static void add_point(archsim_message_curve *curve, double bytes, double seconds)
{
    curve->points[curve->count].bytes = bytes;
    curve->points[curve->count++].seconds = seconds;
}

static bool has_long_messages(const archsim_message_curve *curve)
{
    return curve->count > 0 && curve->points[curve->count - 1].bytes >= LONG_BYTES;
}

/* A link holds its last measured speed, which for short messages is far below its bandwidth. */
static void extend(archsim_message_curve *curve, double bytes_s)
{
    if (curve->count == 0 || has_long_messages(curve))
        return;
    double bytes = curve->points[curve->count - 1].bytes;
    double seconds = curve->points[curve->count - 1].seconds;
    for (int64_t more = 4 * (int64_t)bytes + 4; more < LONGEST_BYTES; more *= 4)
        add_point(curve, (double)more, seconds + ((double)more - bytes) / bytes_s);
}

static void settle_latency(archsim_probe *probe, archsim_message_curve *alone,
                           archsim_probe_figure latency)
{
    double least_s = INFINITY;
    for (size_t i = 0; i < alone->count; i++)
        least_s = fmin(least_s, 0.9 * alone->points[i].seconds);
    if (alone->count > 0 &&
        (alone->points[0].bytes <= SHORT_BYTES || least_s < probe->figures[latency].value))
        archsim_probe_set(probe, latency, least_s, alone->source);
    for (size_t i = 0; i < alone->count; i++)
        alone->points[i].seconds -= probe->figures[latency].value;
    if (alone->count > 1 && alone->points[0].bytes == 0) /* an empty message has no speed */
        memmove(alone->points, alone->points + 1, --alone->count * sizeof *alone->points);
}

static double best_speed(const archsim_message_curve *curve)
{
    double best = 0;
    for (size_t i = 0; i < curve->count; i++)
        best = fmax(best, curve->points[i].bytes / curve->points[i].seconds);
    return best;
}

static archsim_status settle_bandwidth(archsim_probe *probe, const archsim_message_path *path,
                                       archsim_probe_figure bandwidth, archsim_error *err)
{
    bool streams =
        has_long_messages(&path->stream) &&
        (!has_long_messages(&path->alone) || best_speed(&path->stream) > best_speed(&path->alone));
    const archsim_message_curve *curves[] = {&path->direct, &path->loaded,
                                             streams ? &path->stream : &path->alone, &path->stream};
    const char *source = NULL;
    for (size_t i = 0; i < ARCHSIM_COUNT(curves); i++) {
        if (has_long_messages(curves[i])) {
            archsim_probe_set(probe, bandwidth, best_speed(curves[i]), curves[i]->source);
            return ARCHSIM_OK;
        }
        source = curves[i]->count > 0 ? curves[i]->source : source;
    }
    if (!source || strcmp(source, ARCHSIM_MEASURED) == 0)
        return ARCHSIM_OK;
    return archsim_probe_remark(
        probe, err, "%s: no message has 64 KiB or more, so the speed of long ones is assumed",
        source);
}

/* Collectives are fitted by a link's speeds, so one that was not measured gets the assumed ones. */
static void assume_speeds(const archsim_probe *probe, archsim_message_path *path)
{
    const __typeof__(*probe->figures) *figures = probe->figures;
    bool local = path == &probe->local;
    double cost_s = local ? 0 : figures[ARCHSIM_MESSAGE_COST].value;
    double bytes_s = figures[ARCHSIM_NET_BANDWIDTH].value;
    if (local)
        bytes_s = fmax(figures[ARCHSIM_LOCAL_BANDWIDTH].value,
                       figures[ARCHSIM_MEMORY_EFFICIENCY].value *
                           figures[ARCHSIM_MEMORY_BANDWIDTH].value / 2) *
                  probe->domains;
    for (int64_t bytes = 1; bytes <= LONGEST_BYTES; bytes *= 2)
        add_point(&path->loaded, (double)bytes, cost_s + (double)bytes / bytes_s);
}

/* An all-to-all's speeds hold from its shortest direct message up. */
static void join_direct(archsim_message_path *path)
{
    archsim_message_curve *loaded = &path->loaded;
    while (loaded->count > 0 &&
           (loaded->count > ARCHSIM_MOST_SIZES - 16 ||
            loaded->points[loaded->count - 1].bytes >= path->direct.points[0].bytes))
        loaded->count--;
    for (size_t i = 0; i < path->direct.count; i++)
        add_point(loaded, path->direct.points[i].bytes, path->direct.points[i].seconds);
}

archsim_status archsim_probe_settle(archsim_probe *probe, archsim_message_path *path,
                                    archsim_probe_figure latency, archsim_probe_figure bandwidth,
                                    archsim_error *err)
{
    settle_latency(probe, &path->alone, latency);
    /* Only a ring tells the speeds within the cache; the fit brings them to an all-to-all. */
    if (path == &probe->local && has_long_messages(&path->loaded))
        path->direct.count = 0;
    /* With no sign of the network's kind: the middle of 56 and 100 Gb/s, less the protocol. */
    if (path == &probe->network && path->alone.count + path->stream.count == 0)
        probe->figures[bandwidth].value = UNSEEN_NETWORK_BYTES_S;
    ARCHSIM_TRY(settle_bandwidth(probe, path, bandwidth, err));
    extend(&path->alone, probe->figures[bandwidth].value);
    /* One pair's short messages wait for their sender, and not for the link. */
    if (path->stream.count > 0 && path->stream.points[0].bytes <= TINY_BYTES)
        archsim_probe_set(probe, ARCHSIM_RANK_OVERHEAD, path->stream.points[0].seconds,
                          path->stream.source);
    /* A link's time for one of many messages is no more than a whole ping-pong leaves for it. */
    if (path == &probe->network && path->alone.count > 0) {
        double *cost_s = &probe->figures[ARCHSIM_MESSAGE_COST].value;
        bool is_short = path->alone.points[0].bytes <= SHORT_BYTES;
        *cost_s = is_short ? fmin(*cost_s, path->alone.points[0].seconds) : 0;
        for (size_t i = 0; i < path->loaded.count; i++)
            path->loaded.points[i].seconds =
                fmin(path->loaded.points[i].seconds,
                     archsim_message_time(&path->alone, path->loaded.points[i].bytes));
    }
    if (path->loaded.count == 0 && probe->collectives.count > 0)
        assume_speeds(probe, path);
    if (path->direct.count > 0)
        join_direct(path);
    extend(&path->loaded, probe->figures[bandwidth].value);
    return ARCHSIM_OK;
}
