/* Saying who waits for whom when nothing is left to happen. */
#include <inttypes.h>

#include "core/engine/state.h"

enum {
    MOST_LINES = 10
};

typedef struct {
    const archsim_activity *wait; /* its oldest */
    bool told;
} suspect;

static bool blocks_its_lane(const archsim_engine *engine, const archsim_activity *activity)
{
    return activity->kind == ARCHSIM_RECEIVING ||
           (activity->kind == ARCHSIM_MESSAGE && activity->message.holds_sender) ||
           (activity->kind == ARCHSIM_MEMBER &&
            archsim_moves_together(engine, &activity->member.participant->collective));
}

/* The lane of the first member that has not entered the communicator's collective of that number.
 */
static int32_t first_absent(const archsim_comm *comm, int64_t number)
{
    int32_t member = 0;
    while (member + 1 < comm->size && comm->entered[member] > number)
        member++;
    return archsim_comm_lane(comm, member);
}

static int32_t awaited_lane(const archsim_activity *wait)
{
    if (wait->kind != ARCHSIM_MEMBER)
        return wait->message.envelope.peer;
    return first_absent(wait->member.participant->collective.comm, wait->member.participant->tag);
}

static void tell_wait(const archsim_engine *engine, const archsim_activity *wait)
{
    const archsim_request *request = &wait->request;
    archsim_location location = archsim_request_location(engine, request);
    archsim_error_append(engine->err, "\n  %s:%d: rank %d waits for ", location.file, location.line,
                         request->lane);
    if (awaited_lane(wait) == ARCHSIM_ANY)
        archsim_error_append(engine->err, "any rank");
    else
        archsim_error_append(engine->err, "rank %d", awaited_lane(wait));
    if (request->operation >= 0)
        archsim_error_append(engine->err, " in '%s'",
                             engine->run->algorithm->operations.items[request->operation].name);
    if (wait->kind == ARCHSIM_MEMBER || archsim_comm_of(engine, wait->message.envelope.context))
        return;
    if (wait->message.envelope.tag > 0)
        archsim_error_append(engine->err, ", tag %" PRId64, wait->message.envelope.tag);
    if (wait->kind == ARCHSIM_MESSAGE)
        archsim_error_append(engine->err, "; a message of %s holds its sender until it is received",
                             archsim_quantity_format(wait->message.bytes, ARCHSIM_SIZE).text);
}

/* Follow the waits from each lane, to a cycle or to a lane that has finished. */
static archsim_status report_waits(archsim_engine *engine, suspect *suspects, size_t waiting)
{
    size_t lines = 0;
    for (size_t first = 0; first < engine->lane_count; first++) {
        if (!suspects[first].wait)
            continue;
        if (lines == 0)
            archsim_error_set(engine->err,
                              archsim_request_location(engine, &suspects[first].wait->request),
                              "deadlock at %s: %zu of %zu processes wait for ever",
                              archsim_quantity_format(engine->now_s, ARCHSIM_TIME).text, waiting,
                              engine->lane_count);
        for (int32_t lane = (int32_t)first; lane >= 0 && !suspects[lane].told && lines < MOST_LINES;
             lane = awaited_lane(suspects[lane].wait)) {
            suspects[lane].told = true;
            lines++;
            if (!suspects[lane].wait) {
                archsim_error_append(engine->err, "\n  rank %d has finished", lane);
                break;
            }
            tell_wait(engine, suspects[lane].wait);
        }
    }
    archsim_error_append(
        engine->err,
        "%s\nGive each receive a send, and let all members of a group enter its "
        "collectives; %s",
        lines == MOST_LINES ? "\n  ..." : "",
        engine->run->algorithm->kind == ARCHSIM_PROGRAM
            ? "put a send and a receive that cross in one <parallel>"
            : "of a send and a receive that cross, neither may wait for the other");
    return ARCHSIM_ERR_DEADLOCK;
}

static archsim_status check_calls(const archsim_engine *engine)
{
    for (size_t i = 0; i < engine->comms.count; i++) {
        const archsim_comm *comm = engine->comms.items[i];
        if (comm->first_open == comm->calls.count)
            continue;
        const archsim_collective_call *call = comm->calls.items[comm->first_open];
        return archsim_fail_at(
            engine->err, ARCHSIM_ERR_DEADLOCK, archsim_request_location(engine, &call->first),
            "rank %d enters this %s, and rank %d never does; let all members of the group enter it",
            call->first.lane, archsim_collective_name(call->agreed.kind),
            first_absent(comm, comm->closed));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_check_ended(archsim_engine *engine)
{
    if (engine->open && engine->run->symmetry.copies)
        return archsim_fail(engine->err, ARCHSIM_ERR_DEADLOCK, "deadlock among like ranks");
    if (!engine->open)
        return check_calls(engine);
    suspect *suspects =
        archsim_arena_alloc(&engine->run->arena, engine->lane_count, sizeof *suspects);
    if (!suspects)
        return archsim_no_memory(engine->err);
    size_t waiting = 0;
    for (archsim_ring *ring = engine->open; ring; ring = archsim_ring_next(engine->open, ring)) {
        const archsim_activity *activity = ARCHSIM_HOLDER(ring, archsim_activity, open);
        if (blocks_its_lane(engine, activity) && !suspects[activity->request.lane].wait) {
            suspects[activity->request.lane].wait = activity;
            waiting++;
        }
    }
    if (waiting)
        return report_waits(engine, suspects, waiting);
    ARCHSIM_TRY(check_calls(engine));
    const archsim_activity *lost = ARCHSIM_HOLDER(engine->open, archsim_activity, open);
    return archsim_bad_input(engine->err, archsim_request_location(engine, &lost->request),
                             "rank %d never receives this message from rank %d; add the receive",
                             lost->message.envelope.peer, lost->request.lane);
}
