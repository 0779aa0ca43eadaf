/* Messages that need no receive, as those of a runtime system. */
#include "core/engine/accounting.h"

static archsim_status nothing_follows(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)engine, (void)waiter, (void)token;
    return ARCHSIM_OK;
}

/* Where operations queue, the receiver's cpu must take the message in, as it does any other. */
static archsim_status send_and_receive(archsim_engine *engine, archsim_request request, int32_t to,
                                       archsim_type type, double bytes)
{
    archsim_request receive = request;
    int64_t tag = (int64_t)engine->serial++;
    receive.lane = to;
    receive.ends_exactly = true;
    ARCHSIM_TRY(engine->rules->receive(engine, &receive, (archsim_envelope){request.lane, 0, tag}));
    engine->unheard.done = nothing_follows;
    request.waiter = &engine->unheard;
    return engine->rules->send(engine, &request, (archsim_envelope){to, 0, tag}, type, bytes);
}

archsim_status archsim_issue_put(archsim_engine *engine, const archsim_request *request, int32_t to,
                                 archsim_type type, double bytes)
{
    engine->operations[request->operation].calls++;
    if (engine->rules->queues)
        return send_and_receive(engine, *request, to, type, bytes);
    archsim_activity *put;
    ARCHSIM_TRY(
        archsim_envelope_open(engine, ARCHSIM_PUT, request, (archsim_envelope){.peer = to}, &put));
    put->message.bytes = bytes;
    put->message.type = type;
    engine->lanes[request->lane].open_sends++;
    return archsim_message_depart(engine, put);
}

archsim_status archsim_put_arrive(archsim_engine *engine, archsim_activity *put)
{
    ARCHSIM_TRY(archsim_message_arrive(engine, put));
    ARCHSIM_TRY(archsim_request_end(engine, &put->request));
    archsim_activity_close(engine, put);
    return ARCHSIM_OK;
}

archsim_status archsim_need_sharing(const archsim_engine *engine, archsim_location location,
                                    const char *what)
{
    if (!engine->rules->queues)
        return ARCHSIM_OK;
    return archsim_bad_input(engine->err, location,
                             "the timing rules '%s' cannot express %s; choose another machine",
                             engine->rules->name, what);
}
