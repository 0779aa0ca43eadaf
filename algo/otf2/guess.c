/*
 * EZTrace does not record what most non-blocking receives received. They get the messages that no
 * known receive takes, in the order of sending. One that ended before the next of those was sent,
 * and can be spared, was from MPI_PROC_NULL.
 */
#include <stdlib.h>

#include "algo/otf2/archive.h"

typedef struct {
    int32_t from, to; /* ranks */
    const archsim_otf2_step *send;
} message;

typedef ARCHSIM_ARRAY(message) message_list;

static int32_t rank_of(const archsim_otf2_archive *archive, const archsim_otf2_step *step)
{
    return step->comm < 0 ? step->peer
                          : (int32_t)archive->comms.items[step->comm].members[step->peer];
}

static uint64_t envelope(int32_t from, int32_t to, const archsim_otf2_step *step)
{
    return archsim_hash((uint64_t)from << 32 | (uint32_t)to,
                        (uint64_t)step->tag << 32 | (uint32_t)step->comm);
}

static int compare_messages(const void *left, const void *right)
{
    const message *a = left, *b = right;
    if (a->to != b->to)
        return a->to - b->to;
    if (a->send->other != b->send->other)
        return a->send->other < b->send->other ? -1 : 1;
    return a->from != b->from ? a->from - b->from : (a->send > b->send) - (a->send < b->send);
}

/* First count the known receives of each envelope, then list the sends that are left over. */
static bool list_unclaimed(const archsim_otf2_archive *archive, archsim_map *claims,
                           message_list *list)
{
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t rank = 0; rank < archive->rank_count; rank++) {
            for (size_t i = 0; i < archive->ranks[rank].steps.count; i++) {
                const archsim_otf2_step *step = &archive->ranks[rank].steps.items[i];
                if (step->kind != (pass ? ARCHSIM_OTF2_SEND : ARCHSIM_OTF2_RECEIVE))
                    continue;
                int32_t peer = rank_of(archive, step);
                uint64_t key = pass ? envelope(rank, peer, step) : envelope(peer, rank, step);
                int64_t count = archsim_map_find(claims, key);
                count = count < 0 ? 0 : count;
                if (pass && count == 0
                        ? !archsim_array_push(list, (message){rank, peer, step})
                        : !archsim_map_put(claims, key, pass ? count - 1 : count + 1))
                    return false;
            }
        }
    }
    return true;
}

static size_t count_unknown(const archsim_otf2_rank *rank)
{
    size_t count = 0;
    for (size_t i = 0; i < rank->steps.count; i++)
        count += rank->steps.items[i].kind == ARCHSIM_OTF2_UNKNOWN_RECEIVE;
    return count;
}

static int32_t position_of(const archsim_otf2_archive *archive, const message *sent)
{
    if (sent->send->comm < 0)
        return sent->from;
    const archsim_otf2_comm *comm = &archive->comms.items[sent->send->comm];
    if ((uint32_t)sent->from < comm->size && comm->members[sent->from] == (uint64_t)sent->from)
        return sent->from;
    uint32_t position = 0;
    while (position + 1 < comm->size && comm->members[position] != (uint64_t)sent->from)
        position++;
    return (int32_t)position;
}

static uint64_t epoch_of(const archsim_otf2_step *step)
{
    return step->other >> ARCHSIM_OTF2_TICK_BITS;
}

/* The unknown receives from this one on that end in its epoch. */
static size_t count_in_epoch(const archsim_otf2_step *first, const archsim_otf2_step *end)
{
    size_t count = 0;
    for (const archsim_otf2_step *step = first; step < end; step++) {
        if (step->kind == ARCHSIM_OTF2_UNKNOWN_RECEIVE && epoch_of(step) != epoch_of(first))
            break;
        count += step->kind == ARCHSIM_OTF2_UNKNOWN_RECEIVE;
    }
    return count;
}

static void assign(archsim_otf2_archive *archive, const message *messages, size_t count)
{
    archsim_otf2_rank *rank = &archive->ranks[messages->to];
    archsim_otf2_step *end = rank->steps.items + rank->steps.count;
    size_t receives = 0, sent = 0; /* that are left in the epoch */
    for (archsim_otf2_step *step = rank->steps.items; step < end; step++) {
        if (step->kind != ARCHSIM_OTF2_UNKNOWN_RECEIVE)
            continue;
        receives = receives ? receives : count_in_epoch(step, end);
        while (sent < count && epoch_of(messages[sent].send) <= epoch_of(step))
            sent++;
        if (receives-- > sent && (sent == 0 || step->other < messages->send->other))
            continue;
        step->kind = ARCHSIM_OTF2_RECEIVE;
        step->comm = messages->send->comm;
        step->tag = messages->send->tag;
        step->amount = messages->send->amount;
        step->peer = position_of(archive, messages);
        messages++;
        count--;
        sent--;
        archive->guessed++;
    }
}

archsim_status archsim_otf2_guess_receives(archsim_otf2_archive *archive)
{
    size_t unknown = 0;
    for (int32_t rank = 0; rank < archive->rank_count; rank++)
        unknown += count_unknown(&archive->ranks[rank]);
    archsim_map claims = {0};
    message_list list = {0};
    bool listed = unknown == 0 || list_unclaimed(archive, &claims, &list);
    if (listed && list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_messages);
    for (size_t first = 0, end = 0; listed && first < list.count; first = end) {
        while (end < list.count && list.items[end].to == list.items[first].to)
            end++;
        assign(archive, &list.items[first], end - first);
    }
    archsim_map_clear(&claims);
    free(list.items);
    return listed ? ARCHSIM_OK : archsim_no_memory(archive->err);
}
