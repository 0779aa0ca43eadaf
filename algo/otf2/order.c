/*
 * The order in which messages would be sent if all ranks kept step, each doing one exchange in its
 * turn. The recorded times will not do: the ranks' clocks differ, and a fast neighbour's second
 * message may precede a slow one's first. Since this is a possible run, receives that take their
 * messages in its order do not wait for what they themselves hold up.
 */
#include <stdlib.h>

#include "algo/otf2/archive.h"

typedef struct {
    size_t at;
    bool queued;
    bool in_barrier;
} cursor;

typedef struct {
    archsim_otf2_archive *archive;
    cursor *cursors;
    int32_t *queue; /* a ring of the ranks that may be able to go on */
    size_t first, count;
    archsim_map arrived; /* messages that are not yet taken, by mailbox */
    int32_t in_barrier;
    uint64_t sent;
} turns;

static void wake(turns *t, int32_t rank)
{
    if (!t->cursors[rank].queued)
        t->queue[(t->first + t->count++) % (size_t)t->archive->rank_count] = rank;
    t->cursors[rank].queued = true;
}

/* Add to a mailbox, unless it would hold less than nothing. All guessed messages to a rank share
 * one. */
static bool change_mailbox(turns *t, int32_t rank, const archsim_otf2_step *step, int change,
                           bool *stored)
{
    uint64_t key = !step->guessed ? archsim_otf2_envelope(t->archive, rank, step)
                   : change > 0   ? (uint64_t)archsim_otf2_peer(t->archive, step)
                                  : (uint64_t)rank;
    int64_t count = archsim_map_find(&t->arrived, key);
    count = (count < 0 ? 0 : count) + change;
    *stored &= count < 0 || archsim_map_put(&t->arrived, key, count);
    return count >= 0;
}

/* The last to arrive moves all past it. */
static void enter_barrier(turns *t, cursor *own)
{
    t->in_barrier += !own->in_barrier;
    own->in_barrier = true;
    if (t->in_barrier < t->archive->rank_count)
        return;
    t->in_barrier = 0;
    for (int32_t rank = 0; rank < t->archive->rank_count; rank++) {
        t->cursors[rank].at++;
        t->cursors[rank].in_barrier = false;
        wake(t, rank);
    }
}

/* False when memory runs out. */
static bool take_turn(turns *t, int32_t rank)
{
    cursor *own = &t->cursors[rank];
    archsim_otf2_step *steps = t->archive->ranks[rank].steps.items;
    bool stored = true, has_posted = false;
    for (; own->at < t->archive->ranks[rank].steps.count; own->at++) {
        archsim_otf2_step *step = &steps[own->at];
        bool awaits = step->kind == ARCHSIM_OTF2_AWAIT;
        if (has_posted && (awaits || (step->kind == ARCHSIM_OTF2_RECEIVE && !step->immediate))) {
            wake(t, rank);
            break;
        }
        if (step->ends_epoch) {
            enter_barrier(t, own);
            break;
        }
        const archsim_otf2_step *ended = awaits ? &steps[step->amount] : step;
        bool receives = ended->kind == ARCHSIM_OTF2_RECEIVE ||
                        (ended->kind == ARCHSIM_OTF2_UNKNOWN_RECEIVE && ended->guessed);
        if (receives && (awaits || !step->immediate) &&
            !change_mailbox(t, rank, ended, -1, &stored))
            break;
        if (step->kind == ARCHSIM_OTF2_SEND) {
            change_mailbox(t, rank, step, 1, &stored);
            step->other = t->sent++;
            wake(t, archsim_otf2_peer(t->archive, step));
        }
        has_posted |= step->kind == ARCHSIM_OTF2_SEND || step->immediate;
    }
    return stored;
}

static archsim_status take_turns(turns *t)
{
    archsim_otf2_archive *archive = t->archive;
    for (int32_t rank = 0; rank < archive->rank_count; rank++)
        wake(t, rank);
    while (t->count > 0) {
        int32_t rank = t->queue[t->first++ % (size_t)archive->rank_count];
        t->count--;
        t->cursors[rank].queued = false;
        if (!take_turn(t, rank))
            return archsim_no_memory(archive->err);
    }
    for (int32_t rank = 0; rank < archive->rank_count; rank++) {
        if (t->cursors[rank].at < archive->ranks[rank].steps.count)
            return archsim_bad_input(archive->err, archive->location,
                                     "the tracer left out which messages the waits and tests are "
                                     "for, and the sends do not show it; use archsim record or "
                                     "Score-P for this program");
    }
    return ARCHSIM_OK;
}

archsim_status archsim_otf2_number_sends(archsim_otf2_archive *archive)
{
    turns t = {.archive = archive,
               .cursors = calloc((size_t)archive->rank_count, sizeof *t.cursors),
               .queue = calloc((size_t)archive->rank_count, sizeof *t.queue)};
    archsim_status status = t.cursors && t.queue ? take_turns(&t) : archsim_no_memory(archive->err);
    archsim_map_clear(&t.arrived);
    free(t.cursors);
    free(t.queue);
    return status;
}
