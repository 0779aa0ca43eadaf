/* Reads and writes under the sharing rules: each is a flow between a memory and the storage. */
#include "core/rules/sharing/state.h"

static void count_io(archsim_link_sharing *rules, int32_t lane, int32_t change)
{
    archsim_lane_book(rules->engine, &rules->lanes[lane]);
    rules->lanes[lane].io += change;
}

archsim_status archsim_io_start(archsim_engine *engine, const archsim_request *request,
                                archsim_io io)
{
    archsim_link_sharing *rules = archsim_rules_state(engine);
    const archsim_run_context *run = rules->run;
    archsim_element memory;
    ARCHSIM_TRY(archsim_tell_start(engine, request));
    ARCHSIM_TRY(archsim_lane_memory(engine, request->lane, &memory));
    rules->hops.count = 0;
    ARCHSIM_TRY(archsim_storage_route(run->hardware, memory, io, !run->options->ideal_network,
                                      &rules->hops, run->err));
    if (!archsim_fabric_route(&rules->fabric, &rules->hops, &rules->route))
        return archsim_no_memory(run->err);

    /* The tag lets a snapshot tell its route. */
    archsim_envelope envelope = {.peer = -1, .tag = 2 * (int64_t)io.stripes + io.writes};
    archsim_activity *access;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_FILE_ACCESS, request, envelope, &access));
    access->message.bytes = io.bytes;
    count_io(rules, request->lane, 1);
    archsim_fabric_carry(&rules->fabric, &rules->route, ARCHSIM_UNTYPED, io.bytes, 1,
                         (archsim_event){.activity = access});
    return ARCHSIM_OK;
}

archsim_status archsim_io_end(archsim_link_sharing *rules, archsim_activity *access)
{
    archsim_engine *engine = rules->engine;
    ARCHSIM_TRY(archsim_record_span(engine, ARCHSIM_IO, &access->request, access->start_s,
                                    archsim_now_s(engine), -1, access->message.bytes));
    ARCHSIM_TRY(archsim_cause_from(engine, access));
    count_io(rules, access->request.lane, -1);
    ARCHSIM_TRY(archsim_request_end(engine, &access->request));
    archsim_activity_close(engine, access);
    return ARCHSIM_OK;
}
