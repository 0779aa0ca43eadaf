/*
 * EZTrace does not record what most non-blocking receives received. They get the messages that no
 * known receive takes, in the order that order.c finds. One that ended before the next of those was
 * sent, and can be spared, was from MPI_PROC_NULL.
 */
#include <stdlib.h>

#include "algo/otf2/archive.h"

typedef struct {
    int32_t from, to; /* ranks */
    const archsim_otf2_step *send;
} message;

typedef ARCHSIM_ARRAY(message) message_list;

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
                archsim_otf2_step *step = &archive->ranks[rank].steps.items[i];
                if (step->kind != (pass ? ARCHSIM_OTF2_SEND : ARCHSIM_OTF2_RECEIVE))
                    continue;
                uint64_t key = archsim_otf2_envelope(archive, rank, step);
                int64_t count = archsim_map_find(claims, key);
                count = count < 0 ? 0 : count;
                step->guessed = pass && count == 0;
                if (step->guessed
                        ? !archsim_array_push(
                              list, (message){rank, archsim_otf2_peer(archive, step), step})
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

/* Mark the receives that had a message, by the recorded times. */
static void mark(archsim_otf2_archive *archive, const message *messages, size_t count)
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
        step->guessed = true;
        messages++;
        count--;
        sent--;
    }
}

static void assign(archsim_otf2_archive *archive, const message *messages, size_t count)
{
    archsim_otf2_rank *rank = &archive->ranks[messages->to];
    for (size_t i = 0, taken = 0; i < rank->steps.count && taken < count; i++) {
        archsim_otf2_step *step = &rank->steps.items[i];
        if (step->kind != ARCHSIM_OTF2_UNKNOWN_RECEIVE || !step->guessed)
            continue;
        const message *sent = &messages[taken++];
        step->kind = ARCHSIM_OTF2_RECEIVE;
        step->comm = sent->send->comm;
        step->tag = sent->send->tag;
        step->amount = sent->send->amount;
        step->peer = position_of(archive, sent);
        archive->guessed++;
    }
}

/* Hand each rank's messages to the function, in the order of their sends' moments. */
static void for_each_rank(archsim_otf2_archive *archive, message_list *list,
                          void (*handle)(archsim_otf2_archive *, const message *, size_t))
{
    qsort(list->items, list->count, sizeof *list->items, compare_messages);
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && list->items[end].to == list->items[first].to)
            end++;
        handle(archive, &list->items[first], end - first);
    }
}

archsim_status archsim_otf2_guess_receives(archsim_otf2_archive *archive)
{
    size_t unknown = 0;
    for (int32_t rank = 0; rank < archive->rank_count; rank++)
        unknown += count_unknown(&archive->ranks[rank]);
    archsim_map claims = {0};
    message_list list = {0};
    archsim_status status = ARCHSIM_OK;
    if (unknown > 0 && !list_unclaimed(archive, &claims, &list)) {
        status = archsim_no_memory(archive->err);
    } else if (list.count > 0) {
        for_each_rank(archive, &list, mark);
        status = archsim_otf2_number_sends(archive);
        for_each_rank(archive, &list, assign);
    }
    archsim_map_clear(&claims);
    free(list.items);
    return status;
}
