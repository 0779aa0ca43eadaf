/* What a call's messages are: an all-to-all, a star, a halo or wavefront on the grid, or neither.
 */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "algo/learn/model.h"

enum {
    LEAST_MEMBERS = 4, /* among fewer, a ring, a star and an all-to-all look alike */
    CENTRE = ARCHSIM_DIRECTIONS / 2
};

static double sum_bytes(const archsim_item_tally *tally)
{
    double bytes = 0;
    for (size_t i = 0; i < tally->pair_count; i++)
        bytes += tally->pairs[i].bytes;
    return bytes;
}

/* Blocks may be uneven, but not as a halo's faces and corners are. */
static bool is_all_to_all(const archsim_item_tally *tally)
{
    double most_bytes = 0, large = 0;
    for (size_t i = 0; i < tally->pair_count; i++)
        most_bytes = fmax(most_bytes, tally->pairs[i].bytes);
    for (size_t i = 0; i < tally->pair_count; i++)
        large += 4.5 * tally->pairs[i].bytes >= most_bytes;
    double senders = tally->takers, peers = fmin(tally->members, senders) - 1;
    return 2 * senders > tally->members && (double)tally->pair_count >= 0.9 * senders * peers &&
           large >= 0.7 * (double)tally->pair_count;
}

static bool is_root(const archsim_item_tally *tally, int32_t rank)
{
    return rank / tally->stride % tally->members == 0;
}

static bool is_star(const archsim_item_tally *tally)
{
    for (size_t i = 0; i < tally->pair_count; i++) {
        if (!is_root(tally, tally->pairs[i].from) && !is_root(tally, tally->pairs[i].to))
            return false;
    }
    return 2 * tally->pair_count >= (size_t)tally->members;
}

static bool is_always(const archsim_learner *learner, const archsim_item *call,
                      bool (*test)(const archsim_item_tally *))
{
    bool seen = false;
    for (size_t run = 0; run < learner->run_count; run++) {
        const archsim_item_tally *tally = &call->tallies[run];
        if (tally->pair_count == 0 || tally->members < LEAST_MEMBERS)
            continue;
        if (!test(tally))
            return false;
        seen = true;
    }
    return seen;
}

static archsim_rank_pair *find_pair(const archsim_item_tally *tally, int32_t from, int32_t to)
{
    size_t low = 0, high = tally->pair_count;
    while (low < high) {
        archsim_rank_pair *pair = &tally->pairs[(low + high) / 2];
        if (pair->from == from && pair->to == to)
            return pair;
        if (pair->from < from || (pair->from == from && pair->to < to))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return NULL;
}

/* The call happens as often as the pair at that quantile has a message. `room` has a place for each
 * pair. */
static void count_rounds(archsim_item_tally *tally, double quantile, double *room)
{
    for (size_t i = 0; i < tally->pair_count; i++)
        room[i] = tally->pairs[i].messages / fmax(tally->pairs[i].uses, 1);
    size_t place = (size_t)(quantile * (double)tally->pair_count);
    tally->count =
        tally->pair_count ? ceil(gsl_stats_select(room, 1, tally->pair_count, place)) : 0;
}

static void tally_star(archsim_item_tally *tally, int32_t procs)
{
    for (size_t i = 0; i < tally->pair_count; i++) {
        int way = is_root(tally, tally->pairs[i].from);
        tally->messages[way] = procs - (double)procs / tally->members;
        tally->amounts[way] += tally->pairs[i].bytes / tally->messages[way];
    }
}

static void tally_others(archsim_item *call, archsim_item_tally *tally, int32_t procs)
{
    if (call->kind == ARCHSIM_ITEM_STAR) {
        tally_star(tally, procs);
        return;
    }
    bool is_dense = call->kind == ARCHSIM_ITEM_COLLECTIVE;
    tally->messages[0] = is_dense ? (double)procs * (tally->members - 1) : procs;
    tally->amounts[0] = sum_bytes(tally) / tally->messages[0];
    for (size_t i = 0; !is_dense && i < tally->pair_count; i++)
        tally->amounts[1] += tally->pairs[i].messages / procs;
}

static bool is_ambiguous(const archsim_process_grid *grid, int direction)
{
    for (int axis = 0; axis < ARCHSIM_AXES; axis++) {
        if (grid->wraps[axis] && grid->sizes[axis] == 2 && archsim_direction_step(direction, axis))
            return true;
    }
    return false;
}

static void add_direction(archsim_item *call, const archsim_process_grid *grid,
                          const archsim_rank_pair *pair, bool ambiguous)
{
    int direction = archsim_grid_direction(grid, pair->from, pair->to);
    if (is_ambiguous(grid, direction) != ambiguous)
        return;
    bool leads[ARCHSIM_DIRECTIONS];
    for (int other = 0; other < ARCHSIM_DIRECTIONS; other++) {
        leads[other] = archsim_direction_side(other) == archsim_direction_side(direction) &&
                       archsim_grid_neighbour(grid, pair->from, other) == pair->to;
        if (leads[other] && call->stages[other] && ambiguous)
            return;
    }
    for (int other = 0; other < ARCHSIM_DIRECTIONS; other++) {
        /* A rank at the edge skips stages, so the latest is the true one. */
        if (leads[other] && call->stages[other] <= pair->stage && pair->stage < ARCHSIM_DIRECTIONS)
            call->stages[other] = (signed char)(pair->stage + 1);
    }
}

static void find_directions(const archsim_learner *learner, archsim_item *call)
{
    for (int ambiguous = 0; ambiguous < 2; ambiguous++) {
        for (size_t run = 0; run < learner->run_count; run++) {
            const archsim_item_tally *tally = &call->tallies[run];
            for (size_t i = 0; i < tally->pair_count; i++)
                add_direction(call, &learner->runs[run].grid, &tally->pairs[i], ambiguous);
        }
    }
}

/* In a wavefront all ranks but the first wait for a message before they send their own. Where even
 * and odd ranks take turns, only half do. */
static void find_wavefront(const archsim_learner *learner, archsim_item *call)
{
    const archsim_item_tally *tally = &call->tallies[learner->largest];
    int corners = 1;
    for (int direction = 0; direction < ARCHSIM_DIRECTIONS; direction++) {
        unsigned side = archsim_direction_side(direction);
        if (!call->stages[direction])
            continue;
        if ((side & (side - 1)) || learner->wraps[__builtin_ctz(side)])
            return;
        corners *= direction > CENTRE && call->stages[2 * CENTRE - direction] ? 2 : 1;
    }
    if (tally->takers < 3 || tally->followers < 0.6 * tally->takers)
        return;
    call->kind = ARCHSIM_ITEM_WAVEFRONT;
    call->schedule.corners = corners;
}

static void tally_on_grid(const archsim_item *call, const archsim_recorded_run *run,
                          archsim_item_tally *tally, double *room)
{
    /* A wavefront that comes from every corner goes each way half the time. */
    double share = call->schedule.corners > 1 ? 0.5 : 1, links[ARCHSIM_SIDES] = {0};
    for (int direction = 0; direction < ARCHSIM_DIRECTIONS; direction++) {
        for (int32_t rank = 0; call->stages[direction] && rank < run->procs; rank++) {
            int32_t peer = archsim_grid_neighbour(&run->grid, rank, direction);
            archsim_rank_pair *pair = find_pair(tally, rank, peer);
            links[archsim_direction_side(direction)] += peer >= 0 ? share : 0;
            if (pair)
                pair->uses++;
        }
    }
    count_rounds(tally, 0.5, room);
    tally->count /= share;
    for (size_t i = 0; i < tally->pair_count; i++) {
        const archsim_rank_pair *pair = &tally->pairs[i];
        unsigned side =
            archsim_direction_side(archsim_grid_direction(&run->grid, pair->from, pair->to));
        tally->messages[side] = links[side];
        tally->amounts[side] += links[side] > 0 ? pair->bytes / links[side] : 0;
    }
}

static bool lies_on_grid(const archsim_learner *learner, const archsim_item *call)
{
    for (size_t run = 0; learner->axes > 0 && run < learner->run_count; run++) {
        if (!archsim_grid_fits(&learner->runs[run].grid, &call->tallies[run]))
            return false;
    }
    return learner->axes > 0;
}

static bool has_pairs(const archsim_learner *learner, const archsim_item *call)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        if (call->tallies[run].pair_count > 0)
            return true;
    }
    return false;
}

static void tally_messages(const archsim_learner *learner, archsim_item *call, double *room)
{
    if (call->kind == ARCHSIM_ITEM_MESSAGES && lies_on_grid(learner, call)) {
        call->kind = ARCHSIM_ITEM_HALO;
        find_directions(learner, call);
        find_wavefront(learner, call);
    } else if (call->kind == ARCHSIM_ITEM_MESSAGES) {
        call->kind = ARCHSIM_ITEM_NEIGHBOURS;
    }
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_item_tally *tally = &call->tallies[run];
        if (call->kind == ARCHSIM_ITEM_HALO || call->kind == ARCHSIM_ITEM_WAVEFRONT) {
            tally_on_grid(call, &learner->runs[run], tally, room);
            continue;
        }
        /* Without a grid, only the nearest neighbours need be in every round. */
        count_rounds(tally, call->kind == ARCHSIM_ITEM_NEIGHBOURS ? 0.9 : 0.5, room);
        if (tally->pair_count > 0)
            tally_others(call, tally, learner->runs[run].procs);
    }
}

/* So far a collective, a read or a write has the bytes of all its ranks. */
static void tally_plain(const archsim_learner *learner, archsim_item *call)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_item_tally *tally = &call->tallies[run];
        bool is_collective = call->kind == ARCHSIM_ITEM_COLLECTIVE;
        if (tally->takers == 0)
            continue;
        tally->amounts[0] /=
            is_collective || !tally->beyond_root ? tally->takers : learner->runs[run].procs;
        tally->messages[0] = tally->takers;
        if (is_collective && call->collective == ARCHSIM_ALLTOALL)
            tally->messages[0] *= tally->members - 1;
    }
}

static bool classify_gridless(const archsim_learner *learner, archsim_item *call)
{
    if (call->kind != ARCHSIM_ITEM_MESSAGES || !has_pairs(learner, call))
        return false;
    if (is_always(learner, call, is_all_to_all)) {
        call->kind = ARCHSIM_ITEM_COLLECTIVE;
        call->collective = ARCHSIM_ALLTOALL;
    } else if (is_always(learner, call, is_star)) {
        call->kind = ARCHSIM_ITEM_STAR;
    }
    return call->kind == ARCHSIM_ITEM_MESSAGES;
}

archsim_status archsim_learn_patterns(archsim_learner *learner)
{
    bool needs_grid = false;
    size_t most_pairs = 0;
    for (size_t i = 0; i < learner->items.count; i++)
        needs_grid |= classify_gridless(learner, learner->items.items[i]);
    if (needs_grid)
        ARCHSIM_TRY(archsim_grids_find(learner));
    for (size_t run = 0; run < learner->run_count; run++) {
        size_t count = learner->runs[run].pairs.count;
        most_pairs = count > most_pairs ? count : most_pairs;
    }
    double *room = archsim_arena_alloc(learner->arena, most_pairs, sizeof *room);
    if (!room)
        return archsim_no_memory(learner->err);
    for (size_t i = 0; i < learner->items.count; i++) {
        archsim_item *call = learner->items.items[i];
        if (has_pairs(learner, call))
            tally_messages(learner, call, room);
        else if (!archsim_item_is_time(call) && call->kind != ARCHSIM_ITEM_MESSAGES)
            tally_plain(learner, call);
    }
    return ARCHSIM_OK;
}
