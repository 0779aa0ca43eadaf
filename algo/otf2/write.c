/* An archive's steps as the lines of a recorded trace, with a flop for each nanosecond. */
#include <math.h>

#include "algo/otf2/archive.h"

#define LARGEST 999999999999999999U /* that a line may hold */
#define LONG_BLOCK_BYTES 256        /* shorter ones are often three or six numbers */

typedef struct {
    archsim_otf2_archive *archive;
    FILE *out;
    int32_t rank, comm;
    int32_t groups;   /* declared so far */
    bool has_world;   /* the first communicator of all ranks in order needs no group */
    uint64_t started; /* non-blocking actions of the rank */
} writer;

/* A trace has millions of these, and printf would take most of the time. */
static void put_number(const writer *w, uint64_t number, char before)
{
    char digits[24], *at = digits + sizeof digits;
    for (number = number < LARGEST ? number : LARGEST; at == digits + sizeof digits || number;
         number /= 10)
        *--at = (char)('0' + number % 10);
    *--at = before;
    fwrite_unlocked(at, 1, (size_t)(digits + sizeof digits - at), w->out);
}

static void begin(const writer *w, const char *action)
{
    put_number(w, (uint64_t)w->rank, '\n');
    putc_unlocked(' ', w->out);
    fputs_unlocked(action, w->out);
}

static void put(const writer *w, uint64_t number)
{
    put_number(w, number, ' ');
}

static void put_each(const writer *w, uint64_t number)
{
    put(w, number);
    putc_unlocked('*', w->out);
}

static uint64_t nanoseconds(const writer *w, double ticks)
{
    return (uint64_t)fmin(round(ticks * 1e9 / w->archive->ticks_per_s), 1e17);
}

static void declare(writer *w, archsim_otf2_comm *comm)
{
    bool is_world = !w->has_world && comm->size == (uint32_t)w->archive->rank_count;
    for (uint32_t i = 0; is_world && i < comm->size; i++)
        is_world = comm->members[i] == i;
    w->has_world |= is_world;
    comm->number = is_world ? -1 : ++w->groups;
    if (is_world)
        return;
    begin(w, "group");
    put(w, (uint64_t)comm->number);
    for (uint32_t i = 0; i < comm->size; i++)
        put(w, comm->members[i]);
}

static void enter_comm(writer *w, int32_t index)
{
    archsim_otf2_comm *comm = index < 0 ? NULL : &w->archive->comms.items[index];
    if (comm && comm->number == 0)
        declare(w, comm);
    int32_t number = comm && comm->number > 0 ? comm->number : 0;
    if (number != w->comm) {
        begin(w, "within");
        put(w, (uint64_t)number);
    }
    w->comm = number;
}

/* As 4,096 and 8,000 are. */
static bool is_round(uint64_t bytes)
{
    while (bytes > 0 && bytes % 5 == 0)
        bytes /= 5;
    return (bytes & (bytes - 1)) == 0;
}

/*
 * Score-P counts a member's block once for each member that gets it, itself too unless the call was
 * in place. Only the quotients tell which, and blocks are mostly of whole 4-byte words. If both
 * quotients are, a long block is more likely the round one.
 */
static uint64_t block_of(const writer *w, uint64_t total, uint64_t members, uint64_t in_place)
{
    if (!w->archive->by_scorep)
        return total;
    if (in_place == 0)
        return total / members;
    bool fits = total % (4 * members) == 0, fits_in_place = total % (4 * in_place) == 0;
    bool was_in_place = fits ? fits_in_place && total / in_place >= LONG_BLOCK_BYTES &&
                                   is_round(total / in_place) && !is_round(total / members)
                             : fits_in_place || total % members != 0;
    return total / (was_in_place ? in_place : members);
}

/* A member's own block; a root that works in place states only what it has of the others. */
static uint64_t rooted_block(const writer *w, uint64_t own, uint64_t others, uint32_t size)
{
    return own ? own : w->archive->by_scorep && size > 1 ? others / (size - 1) : others;
}

static void write_even(const writer *w, const char *action, uint64_t bytes, bool reduces,
                       int32_t root)
{
    begin(w, action);
    put(w, bytes);
    put(w, reduces ? 0 : bytes);
    if (root >= 0)
        put(w, (uint64_t)root);
}

/* OTF2 has only each member's totals. */
static void write_uneven(writer *w, const archsim_otf2_step *step, uint32_t size)
{
    uint64_t sent = step->amount, received = step->other, each = sent / size;
    bool has_own_share = w->archive->by_scorep && size > 1; /* unless the call was in place */
    bool is_even = step->collective == OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK;
    switch (step->collective) {
    case OTF2_COLLECTIVE_OP_GATHERV:
        begin(w, "gatherv");
        put(w, sent);
        put_each(w, 0);
        put(w, (uint64_t)step->peer);
        return;
    case OTF2_COLLECTIVE_OP_ALLGATHERV:
        begin(w, "allgatherv");
        put(w, sent ? block_of(w, sent, size, size - 1) : received / size);
        put_each(w, 0);
        return;
    case OTF2_COLLECTIVE_OP_SCATTERV:
        begin(w, "scatterv");
        put_each(w, has_own_share && sent > received ? (sent - received) / (size - 1) : each);
        put(w, 0);
        put(w, (uint64_t)step->peer);
        break;
    case OTF2_COLLECTIVE_OP_ALLTOALLV:
    case OTF2_COLLECTIVE_OP_ALLTOALLW:
        begin(w, "alltoallv 0");
        put_each(w, each);
        put(w, 0);
        put_each(w, 0);
        break;
    default:
        begin(w, "reducescatter");
        put_each(w, has_own_share && is_even ? block_of(w, sent, size, size - 1) : each);
        put(w, 0);
    }
    w->archive->spread_out += !is_even;
}

static void write_collective(writer *w, const archsim_otf2_step *step)
{
    uint32_t size = w->archive->comms.items[step->comm].size;
    uint64_t sent = step->amount, received = step->other;
    uint64_t each = block_of(w, received, size, size - 1);
    uint64_t both = w->archive->by_scorep ? sent + received : sent;
    if (step->immediate)
        begin(w, "overlap");
    switch (step->collective) {
    case OTF2_COLLECTIVE_OP_BARRIER:
        begin(w, "barrier");
        break;
    case OTF2_COLLECTIVE_OP_BCAST:
        begin(w, "bcast");
        put(w, rooted_block(w, received, sent, size));
        put(w, (uint64_t)step->peer);
        break;
    case OTF2_COLLECTIVE_OP_REDUCE:
        write_even(w, "reduce", rooted_block(w, sent, received, size), true, step->peer);
        break;
    case OTF2_COLLECTIVE_OP_GATHER:
        write_even(w, "gather", rooted_block(w, sent, received, size), false, step->peer);
        break;
    case OTF2_COLLECTIVE_OP_SCATTER:
        write_even(w, "scatter", rooted_block(w, received, sent, size), false, step->peer);
        break;
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
        write_even(w, "allreduce", each, true, -1);
        break;
    case OTF2_COLLECTIVE_OP_ALLGATHER:
        write_even(w, "allgather", each, false, -1);
        break;
    case OTF2_COLLECTIVE_OP_ALLTOALL:
        write_even(w, "alltoall", each, false, -1);
        break;
    case OTF2_COLLECTIVE_OP_SCAN:
        write_even(w, "scan", block_of(w, both, (uint64_t)size + 1, size - 1), true, -1);
        break;
    case OTF2_COLLECTIVE_OP_EXSCAN:
        write_even(w, "exscan", block_of(w, both, size > 1 ? size - 1 : 1, 0), true, -1);
        break;
    default:
        write_uneven(w, step, size);
    }
}

static bool communicates(const archsim_otf2_step *step)
{
    return step->kind >= ARCHSIM_OTF2_SEND && step->kind <= ARCHSIM_OTF2_COLLECTIVE;
}

static const char *message_action(const archsim_otf2_step *step)
{
    if (step->kind == ARCHSIM_OTF2_RECEIVE)
        return step->immediate ? "irecv" : "recv";
    if (step->synchronous)
        return step->immediate ? "ISsend" : "Ssend";
    return step->immediate ? "isend" : "send";
}

static void write_step(writer *w, archsim_otf2_step *steps, archsim_otf2_step *step)
{
    if (communicates(step))
        enter_comm(w, step->comm);
    switch (step->kind) {
    case ARCHSIM_OTF2_COMPUTE:
        begin(w, "compute");
        put(w, nanoseconds(w, (double)step->amount));
        put(w, (uint64_t)step->peer);
        if (step->other > 0)
            put(w, nanoseconds(w, (double)step->other * (w->archive->threads - 1)));
        break;
    case ARCHSIM_OTF2_READ:
    case ARCHSIM_OTF2_WRITE:
        begin(w, step->kind == ARCHSIM_OTF2_READ ? "read" : "write");
        put(w, step->amount);
        put(w, nanoseconds(w, (double)step->other));
        break;
    case ARCHSIM_OTF2_AWAIT:
    case ARCHSIM_OTF2_FORGET:
        if (!communicates(&steps[step->amount]))
            break;
        begin(w, step->kind == ARCHSIM_OTF2_AWAIT ? "await" : "forget");
        put(w, steps[step->amount].other);
        break;
    case ARCHSIM_OTF2_SEND:
    case ARCHSIM_OTF2_RECEIVE:
        begin(w, message_action(step));
        put(w, (uint64_t)step->peer);
        put(w, step->tag);
        put(w, step->amount);
        break;
    case ARCHSIM_OTF2_COLLECTIVE:
        write_collective(w, step);
        break;
    default:
        break;
    }
    if (communicates(step) && step->immediate)
        step->other = w->started++; /* by which it is awaited */
}

void archsim_otf2_write(archsim_otf2_archive *archive, FILE *out)
{
    writer w = {.archive = archive, .out = out};
    fprintf(out, "0 timed 1000000000 0\n0 threads %d",
            archive->forks && archive->threads > 1 ? archive->threads : 1);
    for (size_t i = 0; i < archive->phases.count; i++) {
        const archsim_otf2_phase *phase = &archive->phases.items[i];
        begin(&w, "phase");
        put(&w, i + 1);
        put(&w, phase->site >> 5);
        fprintf(out, " 0 %s %s", phase->caller, phase->function);
    }
    for (; w.rank < archive->rank_count; w.rank++) {
        archsim_otf2_rank *rank = &archive->ranks[w.rank];
        w.comm = 0;
        w.started = 0;
        for (size_t i = 0; i < rank->steps.count; i++)
            write_step(&w, rank->steps.items, &rank->steps.items[i]);
    }
    putc('\n', out);
}
