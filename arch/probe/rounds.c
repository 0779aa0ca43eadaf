#include "arch/probe/rounds.h"

#include <math.h>
#include <string.h>

#include "core/base/map.h"

enum {
    EAGER_BYTES = 64 << 10
};

/* In most methods each round is one hop of the longest path. These two trees are not so. */
static double hops_of_round(const archsim_round_cursor *schedule)
{
    if (strcmp(schedule->of_phase->name, "binary") == 0)
        return floor(log2(schedule->view.members)) / 2;
    return strcmp(schedule->of_phase->name, "knomial") == 0 && schedule->view.bytes < EAGER_BYTES
               ? 0.5
               : 1;
}

static void count_peers(const archsim_round_cursor *schedule, int32_t first, int32_t count,
                        bool sent, archsim_round_load *load)
{
    const archsim_members *members = schedule->group;
    if (load->together) {
        load->messages[0][sent] += members->first[1] - 1;
        load->messages[1][sent] += members->members - members->first[1];
        return;
    }
    for (int32_t i = 0; i < count; i++)
        load->messages[members->node_of[archsim_round_cursor_peer(schedule, first + i)] != 0]
                      [sent]++;
}

static archsim_status add_member(archsim_round_cursor *schedule, archsim_map *numbers,
                                 archsim_round_loads *loads, archsim_error *err)
{
    for (;;) {
        archsim_round round;
        bool ended;
        ARCHSIM_TRY(archsim_round_cursor_next(schedule, &round, &ended, err));
        if (ended)
            return ARCHSIM_OK;
        uint64_t position = (uint64_t)archsim_round_cursor_position(schedule);
        int64_t number = archsim_map_find(numbers, position);
        if (number < 0) {
            archsim_round_load first = {.times = (1 + round.alike) * hops_of_round(schedule),
                                        .own = round,
                                        .together = schedule->method->delivery == ARCHSIM_TOGETHER};
            number = (int64_t)loads->count;
            if (!archsim_array_push(loads, first) || !archsim_map_put(numbers, position, number))
                return archsim_no_memory(err);
        }
        archsim_round_load *load = &loads->items[number];
        load->bytes =
            fmax(load->bytes,
                 round.send_count ? round.bytes : round.reduced_bytes / round.receive_count);
        if (round.reduced_bytes + round.copied_bytes >
            load->own.reduced_bytes + load->own.copied_bytes)
            load->own = round;
        count_peers(schedule, round.from, round.receive_count, false, load);
        count_peers(schedule, round.to, round.send_count, true, load);
        schedule->round += round.alike;
    }
}

archsim_status archsim_rounds_list(const archsim_members *members, archsim_collective_kind kind,
                                   double bytes, archsim_round_loads *loads, archsim_error *err)
{
    const archsim_collective_method *method;
    ARCHSIM_TRY(archsim_members_choose(members, kind, bytes, &method, err));
    archsim_map numbers = {0};
    archsim_status status = ARCHSIM_OK;
    for (int32_t member = 0; member < members->first[1] && status == ARCHSIM_OK; member++) {
        archsim_round_cursor schedule;
        archsim_round_cursor_begin(&schedule, members, method, member, 0, bytes);
        status = add_member(&schedule, &numbers, loads, err);
    }
    archsim_map_clear(&numbers);
    return status;
}

static double link_time_s(const archsim_path_costs *path, double bytes, double buffer_bytes)
{
    bool direct = path->direct && bytes >= path->direct->points[0].bytes;
    double seconds = archsim_message_time(direct ? path->direct : path->loaded, bytes);
    if (!path->cached || buffer_bytes <= bytes)
        return seconds;
    return fmax(seconds, archsim_message_time(path->loaded, buffer_bytes) * bytes / buffer_bytes);
}

double archsim_round_time_s(const archsim_round_load *load, const archsim_round_costs *costs,
                            double buffer_bytes)
{
    double slowest_s = 0, busiest_s = 0, sum_s = 0, sum = 0;
    for (int far = 0; far < 2; far++) {
        const archsim_path_costs *path = &costs->paths[far];
        double count = fmax(load->messages[far][0], load->messages[far][1]);
        if (count == 0)
            continue;
        double link_s = count * link_time_s(path, load->bytes, buffer_bytes);
        double alone_s = path->alone->count > 0 ? archsim_message_time(path->alone, load->bytes)
                                                : load->bytes / path->bytes_s;
        double seconds = path->latency_s + fmax(alone_s, link_s);
        slowest_s = fmax(slowest_s, seconds);
        busiest_s = fmax(busiest_s, link_s);
        sum_s += count * seconds;
        sum += count;
    }
    double own_s = (load->own.send_count + load->own.receive_count) * costs->overhead_s +
                   load->own.copied_bytes / costs->copy_bytes_s +
                   load->own.reduced_bytes / costs->reduction_bytes_s;
    if (load->together)
        return fmax(slowest_s, own_s);
    /* Eager senders do not wait, so a path leaves its node only as often as the mean message. */
    if (load->bytes < EAGER_BYTES)
        return load->times * fmax(sum_s / sum + own_s, busiest_s);
    return load->times * (slowest_s + own_s);
}
