/* Making the items few enough to read, and putting them in order. */
#include <math.h>
#include <stdlib.h>

#include "algo/learn/model.h"

static const double minor_share = 0.03; /* of the computing: a time below it joins another */

static void move_share(double *to, double *from, double share)
{
    double moved = share * *from;
    *to += moved;
    *from -= moved;
}

static void absorb(const archsim_learner *learner, archsim_item *into, archsim_item *item,
                   const double *shares)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_item_tally *to = &into->tallies[run], *from = &item->tallies[run];
        double share = shares ? shares[run] : 1;
        for (int side = 0; side < ARCHSIM_SIDES; side++) {
            move_share(&to->amounts[side], &from->amounts[side], share);
            to->messages[side] = fmax(to->messages[side], from->messages[side]);
        }
        for (int32_t rank = 0; to->rank_s && rank < learner->runs[run].procs; rank++)
            move_share(&to->rank_s[rank], &from->rank_s[rank], share);
        move_share(&to->watched_s, &from->watched_s, share);
        move_share(&to->touched_bytes, &from->touched_bytes, share);
        move_share(&to->serial_s, &from->serial_s, share);
        to->count += archsim_item_is_time(into) ? 0 : from->count;
        to->members = from->members > to->members ? from->members : to->members;
        to->beyond_root |= from->beyond_root;
    }
    if (!shares && !into->in_setup && item->name && item->votes_s > into->votes_s) {
        into->name = item->name;
        into->votes_s = item->votes_s;
    }
    item->merged = !shares;
}

static double total_s(const archsim_learner *learner, const archsim_item *item)
{
    double seconds = 0;
    for (size_t run = 0; run < learner->run_count; run++)
        seconds += item->tallies[run].amounts[0];
    return seconds;
}

/* Such as a rebuild of lists before every twentieth call, or the set-up before the first. */
static bool is_rare(const archsim_learner *learner, const archsim_item *item)
{
    if (!item->call || item->previous == item->call)
        return !item->call;
    for (size_t run = 0; run < learner->run_count; run++) {
        double calls = item->call->tallies[run].count;
        if (calls > 0 && 2 * item->tallies[run].count > calls)
            return false;
    }
    return true;
}

/* Which call came last depends on a rank's place on the grid, so it counts only where it is rare.
 * The others become one time for each call, whose `previous` is that call itself. */
static void merge_usual_times(archsim_learner *learner)
{
    archsim_item **items = learner->items.items;
    for (size_t i = 0; i < learner->items.count; i++) {
        if (!archsim_item_is_time(items[i]) || is_rare(learner, items[i]))
            continue;
        items[i]->previous = items[i]->call;
        for (size_t j = 0; j < i && !items[i]->merged; j++) {
            if (!items[j]->merged && items[j]->kind == items[i]->kind &&
                items[j]->call == items[i]->call && items[j]->previous == items[j]->call)
                absorb(learner, items[j], items[i], NULL);
        }
    }
}

static bool is_usual(const archsim_item *item)
{
    return archsim_item_is_time(item) && !item->merged && item->call &&
           item->previous == item->call;
}

static bool stands_in_for(const archsim_item *item, const archsim_item *usual)
{
    return archsim_item_is_time(item) && !item->merged && item != usual &&
           item->call == usual->call && item->kind == usual->kind;
}

/* A rare time stands in place of a usual one, so only what it has beyond that is its own. */
static void complete_usual_time(archsim_learner *learner, archsim_item *usual)
{
    double each_s[ARCHSIM_MOST_RECORDINGS] = {0}, shares[ARCHSIM_MOST_RECORDINGS] = {0};
    for (size_t run = 0; run < learner->run_count; run++) {
        double count = usual->call->tallies[run].count, procs = learner->runs[run].procs;
        for (size_t i = 0; i < learner->items.count; i++) {
            const archsim_item_tally *tally = &learner->items.items[i]->tallies[run];
            count -= stands_in_for(learner->items.items[i], usual)
                         ? tally->count * tally->takers / procs
                         : 0;
        }
        each_s[run] = count > 0 ? usual->tallies[run].amounts[0] / count : 0;
    }
    for (size_t i = 0; i < learner->items.count; i++) {
        archsim_item *item = learner->items.items[i];
        if (!stands_in_for(item, usual))
            continue;
        double explained_s = 0;
        for (size_t run = 0; run < learner->run_count; run++) {
            const archsim_item_tally *tally = &item->tallies[run];
            double seconds = each_s[run] * tally->count * tally->takers / learner->runs[run].procs;
            shares[run] = seconds < tally->amounts[0] ? seconds / tally->amounts[0] : 1;
            explained_s += shares[run] * tally->amounts[0];
        }
        absorb(learner, usual, item, explained_s > 0.85 * total_s(learner, item) ? NULL : shares);
    }
}

static bool is_in_loop(const archsim_schedule_of_item *schedule)
{
    return schedule->each > 0 || schedule->period > 0 || schedule->varies == ARCHSIM_COUNT_IN_STEP;
}

static bool go_together(const archsim_item *a, const archsim_item *b)
{
    const archsim_schedule_of_item *s = &a->schedule, *t = &b->schedule;
    return s->each == t->each && s->period == t->period && s->extra == t->extra &&
           s->from_first == t->from_first && s->corners == t->corners && s->varies == t->varies &&
           (s->before < 0) == (t->before < 0) && (!s->varies || a->call == b->call);
}

static bool is_same_call(const archsim_item *a, const archsim_item *b)
{
    return a->kind == b->kind && a->collective == b->collective && a->group == b->group &&
           a->schedule.corners == b->schedule.corners &&
           memcmp(a->stages, b->stages, sizeof a->stages) == 0;
}

/* What the set-up computes, or sleeps, becomes one time; and its calls of one form become one. */
static archsim_item *setup_item_for(archsim_learner *learner, const archsim_item *item)
{
    archsim_item_kind kind = item->kind == ARCHSIM_ITEM_OVERLAP ? ARCHSIM_ITEM_COMPUTE : item->kind;
    for (size_t i = learner->items.count; learner->items.items[i - 1]->in_setup; i--) {
        archsim_item *other = learner->items.items[i - 1];
        if (archsim_item_is_time(item) ? other->kind == kind : is_same_call(other, item))
            return other;
    }
    archsim_item *added = archsim_item_add(learner, kind, NULL);
    if (!added)
        return NULL;
    added->in_setup = true;
    added->name = "set-up";
    added->collective = item->collective;
    added->group = item->group;
    added->position = archsim_item_is_time(item) ? 0 : item->position;
    added->schedule = (archsim_schedule_of_item){.before = 1, .corners = item->schedule.corners};
    memcpy(added->stages, item->stages, sizeof added->stages);
    return added;
}

static bool move_to_setup(archsim_learner *learner, archsim_item *item)
{
    bool loops = is_in_loop(&item->schedule);
    if (loops && item->schedule.before <= 0)
        return true;
    archsim_item *setup = setup_item_for(learner, item);
    if (!setup)
        return false;
    double shares[ARCHSIM_MOST_RECORDINGS] = {0}, counts[ARCHSIM_MOST_RECORDINGS] = {0};
    for (size_t run = 0; loops && run < learner->run_count; run++) {
        double before = (double)item->schedule.before, *count = &item->tallies[run].count;
        counts[run] = fmax(*count - before, 0);
        shares[run] = before / (archsim_item_is_time(item) || *count < before
                                    ? archsim_schedule_count(learner, &item->schedule, run)
                                    : *count);
        *count -= counts[run];
    }
    absorb(learner, setup, item, loops ? shares : NULL);
    for (size_t run = 0; loops && run < learner->run_count; run++)
        item->tallies[run].count = counts[run];
    item->schedule.before = 0;
    return true;
}

static bool is_loop_computing(const archsim_item *item)
{
    return !item->merged && !item->in_setup &&
           (item->kind == ARCHSIM_ITEM_COMPUTE || item->kind == ARCHSIM_ITEM_OVERLAP);
}

/* The largest that happens as often; else, if it is slight, the largest of all. */
static archsim_item *host_for(const archsim_learner *learner, const archsim_item *item, bool slight)
{
    archsim_item *host = NULL;
    double most = 0;
    for (size_t i = 0; i < learner->items.count; i++) {
        archsim_item *other = learner->items.items[i];
        if (other == item || !is_loop_computing(other) || other->kind != ARCHSIM_ITEM_COMPUTE ||
            !(slight || go_together(item, other)))
            continue;
        double merit = total_s(learner, other) * (go_together(item, other) ? 1e6 : 1);
        host = merit > most ? other : host;
        most = fmax(most, merit);
    }
    return host;
}

static void merge_minor_times(archsim_learner *learner)
{
    double loop_s = 0;
    for (size_t i = 0; i < learner->items.count; i++) {
        const archsim_item *item = learner->items.items[i];
        loop_s += is_loop_computing(item) ? total_s(learner, item) : 0;
    }
    for (size_t i = 0; i < learner->items.count; i++) {
        archsim_item *item = learner->items.items[i], *host;
        double share = total_s(learner, item) / loop_s;
        item->merged |= item->kind == ARCHSIM_ITEM_SLEEP && share < minor_share / 3;
        if (!is_loop_computing(item) || share >= minor_share / 3)
            continue;
        if ((host = host_for(learner, item, share < minor_share / 10)))
            absorb(learner, host, item, NULL);
        else
            item->kind = ARCHSIM_ITEM_COMPUTE;
    }
    for (size_t i = 0; i < learner->items.count; i++) {
        const archsim_item *item = learner->items.items[i];
        if (!is_loop_computing(item) || total_s(learner, item) < minor_share * loop_s)
            continue;
        for (size_t run = 0; run < learner->run_count; run++)
            learner->runs[run].partial |= item->tallies[run].amounts[0] == 0;
    }
}

static double most_of_others_s(const archsim_item_tally *tally, int32_t procs)
{
    double most_s = 0;
    for (int32_t rank = 1; rank < procs; rank++)
        most_s = fmax(most_s, tally->rank_s[rank]);
    return most_s;
}

/* Work that only the first rank does stays as it is while the rest shrinks, so it stands apart. */
static bool split_root(archsim_learner *learner, archsim_item *item)
{
    const archsim_item_tally *largest = &item->tallies[learner->largest];
    int32_t most_procs = learner->runs[learner->largest].procs;
    if (most_procs < 3 || largest->rank_s[0] <= 1.5 * most_of_others_s(largest, most_procs))
        return true;
    archsim_item *root = archsim_item_add(learner, ARCHSIM_ITEM_ROOT, item->call);
    if (!root)
        return false;
    root->name = item->name;
    root->schedule = item->schedule;
    root->previous = item->previous;
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_item_tally *tally = &item->tallies[run];
        int32_t procs = learner->runs[run].procs;
        double others_s = procs > 1 ? (procs * tally->amounts[0] - tally->rank_s[0]) / (procs - 1)
                                    : tally->rank_s[0];
        double excess_s = fmax(tally->rank_s[0] - others_s, 0);
        root->tallies[run].amounts[0] = excess_s;
        root->tallies[run].count = tally->count;
        double kept = excess_s > 0 ? others_s / tally->amounts[0] : 1;
        tally->watched_s *= kept;
        tally->touched_bytes *= kept;
        tally->rank_s[0] -= excess_s;
        tally->amounts[0] -= excess_s / procs;
    }
    return true;
}

/* Such as reading an input that was not yet cached, or what a planner tried once. */
static bool is_stray(const archsim_learner *learner, const archsim_item *item)
{
    size_t absent = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        const archsim_item_tally *tally = &item->tallies[run];
        absent += (archsim_item_is_time(item) ? tally->amounts[0] : tally->count) == 0;
    }
    if (item->kind == ARCHSIM_ITEM_SLEEP)
        return 2 * absent >= learner->run_count;
    if (!item->in_setup || archsim_item_is_time(item))
        return item->kind == ARCHSIM_ITEM_MESSAGES;
    return item->kind == ARCHSIM_ITEM_MESSAGES || (item->kind == ARCHSIM_ITEM_READ && absent > 0) ||
           (item->group && 2 * absent > learner->run_count);
}

static int by_place(const void *first, const void *second)
{
    const archsim_item *a = *(archsim_item *const *)first, *b = *(archsim_item *const *)second;
    if (a->in_setup != b->in_setup)
        return b->in_setup - a->in_setup;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    bool a_rare = archsim_item_is_time(a) && a->previous != a->call;
    bool b_rare = archsim_item_is_time(b) && b->previous != b->call;
    if (a_rare != b_rare)
        return b_rare - a_rare;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->number < b->number ? -1 : 1;
}

archsim_status archsim_learn_outline(archsim_learner *learner)
{
    merge_usual_times(learner);
    for (size_t i = 0; i < learner->items.count; i++) {
        if (is_usual(learner->items.items[i]))
            complete_usual_time(learner, learner->items.items[i]);
    }
    archsim_schedules_find(learner);
    bool stored = true;
    for (size_t i = 0, count = learner->items.count; stored && i < count; i++) {
        archsim_item *item = learner->items.items[i];
        if (archsim_item_is_time(item))
            item->position = item->call ? item->call->position : SIZE_MAX;
        stored = item->merged || move_to_setup(learner, item);
    }
    merge_minor_times(learner);
    for (size_t i = 0, count = learner->items.count; stored && i < count; i++)
        stored = !is_loop_computing(learner->items.items[i]) ||
                 split_root(learner, learner->items.items[i]);
    if (!stored || !archsim_warm_up_find(learner))
        return archsim_no_memory(learner->err);
    size_t kept = 0;
    for (size_t i = 0; i < learner->items.count; i++) {
        archsim_item *item = learner->items.items[i];
        if (item->in_setup && !archsim_item_is_time(item))
            item->schedule.varies = ARCHSIM_COUNT_IN_SETUP;
        if (!item->merged && !is_stray(learner, item))
            learner->items.items[kept++] = item;
    }
    learner->items.count = kept;
    if (kept > 0)
        qsort(learner->items.items, kept, sizeof *learner->items.items, by_place);
    return ARCHSIM_OK;
}
