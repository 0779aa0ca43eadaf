#include "core/rules/loggops/rules.h"

#include <math.h>

#include "core/engine/energy.h"
#include "core/rules/loggops/queues.h"

/* About 13 days. No cost is above it either, so sums of a few do not overflow. */
#define LATEST_PS 0x1p60

enum {
    EVENTS_BETWEEN_POLLS = 1 << 14
};

static int64_t rounded(double picoseconds)
{
    return (int64_t)(picoseconds < LATEST_PS ? picoseconds + 0.5 : LATEST_PS);
}

static int64_t for_each_byte(const archsim_activity *message, double picoseconds)
{
    return message->message.bytes > 1 ? rounded((message->message.bytes - 1) * picoseconds) : 0;
}

static inline archsim_station *station_of(archsim_loggops *rules, int32_t lane, uint8_t cpu,
                                          uint8_t nic)
{
    return cpu | nic ? archsim_station_find(rules, lane, cpu, nic) : &rules->lanes[lane];
}

/* Issuing */

/* Call the waiter then. `sleep` is NULL if the timer only delays the end of something else. */
static archsim_status set_timer(archsim_loggops *rules, const archsim_request *request,
                                int64_t due_ps, archsim_activity **sleep)
{
    archsim_station *station = rules->free_timers;
    if (station)
        rules->free_timers = station->next_free;
    else if (!(station = archsim_station_create(rules)))
        return archsim_no_memory(rules->run->err);
    archsim_activity *timer;
    ARCHSIM_TRY(archsim_envelope_open(rules->engine, ARCHSIM_SLEEPING, request,
                                      (archsim_envelope){0}, &timer));
    timer->parts = sleep != NULL;
    if (sleep)
        *sleep = timer;
    archsim_queue_join(rules, station, ARCHSIM_RECEIVES, timer, due_ps);
    return ARCHSIM_OK;
}

static archsim_status issue_sleep(archsim_engine *engine, const archsim_request *request,
                                  double delay_s)
{
    archsim_loggops *rules = archsim_rules_state(engine);
    const archsim_clocks *cpu = rules->lanes[request->lane].cpu;
    bool follows_cpu = rules->ends_early && request->operation >= 0 && cpu->cpu_ps > rules->now_ps;
    int64_t start_ps = follows_cpu ? cpu->cpu_ps : rules->now_ps;
    archsim_activity *sleep;
    ARCHSIM_TRY(set_timer(rules, request, start_ps + rounded(delay_s * 1e12), &sleep));
    sleep->start_s = archsim_run_seconds(rules, start_ps);
    if (follows_cpu)
        sleep->cause = cpu->cause;
    return ARCHSIM_OK;
}

static archsim_status issue_compute(archsim_engine *engine, const archsim_request *request,
                                    const archsim_work *work)
{
    archsim_loggops *rules = archsim_rules_state(engine);
    archsim_lane_state *lane = &rules->lane_states[request->lane];
    int32_t threads = work->serial || lane->pooled ? 1 : lane->core_count;
    double longest_s = 0;
    for (int32_t thread = 0; thread < threads; thread++) {
        double seconds;
        ARCHSIM_TRY(archsim_arithmetic_time(engine, request, work, thread, threads, &seconds));
        longest_s = seconds > longest_s ? seconds : longest_s;
        if (lane->core_count > 1) /* else the lane's busy times tell */
            lane->cores[thread]->busy_s += seconds;
    }
    uint8_t cpu = request->cpu;
    if (lane->pooled)
        cpu = (uint8_t)(lane->next_core++ % (uint32_t)lane->core_count);
    archsim_station *station = station_of(rules, request->lane, cpu, 0);
    if (!station)
        return archsim_no_memory(rules->run->err);
    archsim_activity *calc;
    ARCHSIM_TRY(archsim_activity_open(engine, ARCHSIM_COMPUTING, request, &calc));
    calc->message.time_ps = rounded(longest_s * 1e12);
    archsim_queue_join(rules, station, ARCHSIM_CALCS, calc, rules->now_ps);
    return ARCHSIM_OK;
}

static inline archsim_status queue_message(archsim_loggops *rules, const archsim_request *request,
                                           archsim_envelope envelope, double bytes,
                                           archsim_station *from, archsim_station *to)
{
    archsim_activity *message;
    if (!from || !to)
        return archsim_no_memory(rules->run->err);
    ARCHSIM_TRY(archsim_envelope_open(rules->engine, ARCHSIM_MESSAGE, request, envelope, &message));
    message->message.bytes = bytes;
    message->message.holds_sender = true;
    message->message.queued.destination = to;
    archsim_queue_join(rules, from, ARCHSIM_SENDS, message, rules->now_ps);
    return ARCHSIM_OK;
}

static archsim_status issue_send(archsim_engine *engine, const archsim_request *request,
                                 archsim_envelope envelope, archsim_type type, double bytes)
{
    (void)type;
    archsim_loggops *rules = archsim_rules_state(engine);
    archsim_station *from = station_of(rules, request->lane, request->cpu, request->nic);
    archsim_station *to = station_of(rules, envelope.peer, request->cpu, request->nic);
    return queue_message(rules, request, envelope, bytes, from, to);
}

static archsim_status issue_transfer(archsim_engine *engine, const archsim_request *request,
                                     archsim_element from, archsim_element to, archsim_type type,
                                     double bytes)
{
    (void)type;
    archsim_loggops *rules = archsim_rules_state(engine);
    archsim_station *source, *destination;
    ARCHSIM_TRY(archsim_station_at(rules, from, &source));
    ARCHSIM_TRY(archsim_station_at(rules, to, &destination));
    return queue_message(rules, request, (archsim_envelope){.peer = -1}, bytes, source,
                         destination);
}

static archsim_status issue_receive(archsim_engine *engine, const archsim_request *request,
                                    archsim_envelope envelope)
{
    archsim_loggops *rules = archsim_rules_state(engine);
    archsim_station *station = station_of(rules, request->lane, request->cpu, 0);
    if (!station)
        return archsim_no_memory(rules->run->err);
    archsim_activity *receive;
    ARCHSIM_TRY(archsim_envelope_open(engine, ARCHSIM_RECEIVING, request, envelope, &receive));
    archsim_queue_join(rules, station, ARCHSIM_RECEIVES, receive,
                       archsim_later(rules->now_ps, station->cpu->cpu_ps));
    return ARCHSIM_OK;
}

static archsim_status nothing_follows(archsim_engine *engine, archsim_waiter *waiter, int64_t token)
{
    (void)engine, (void)waiter, (void)token;
    return ARCHSIM_OK;
}

/* The receiver's cpu must take the message in, as it does any other. */
static archsim_status issue_put(archsim_engine *engine, const archsim_request *request, int32_t to,
                                archsim_type type, double bytes)
{
    archsim_request send = *request, receive = *request;
    int64_t tag = (int64_t)archsim_next_serial(engine);
    receive.lane = to;
    receive.ends_exactly = true;
    ARCHSIM_TRY(issue_receive(engine, &receive, (archsim_envelope){send.lane, 0, tag}));
    send.waiter = &((archsim_loggops *)archsim_rules_state(engine))->unheard;
    return issue_send(engine, &send, (archsim_envelope){to, 0, tag}, type, bytes);
}

/* Accounting */

/* What let an operation start now: the cpu, or else its own release or its message. */
static inline archsim_cause cause_of_start(const archsim_loggops *rules, const archsim_clocks *cpu,
                                           const archsim_activity *activity)
{
    bool own = rules->served_when_due && cpu->cpu_ps != rules->now_ps;
    archsim_cause cause = own ? activity->cause : cpu->cause;
    while (archsim_cause_end(rules->engine, cause)->end_s > rules->clock_s)
        cause = archsim_cause_end(rules->engine, cause)->before;
    return cause;
}

/* Make the stretch from `before` to end_ps the cause of what follows. */
static inline archsim_status extend_path(archsim_loggops *rules, archsim_cause before,
                                         int32_t operation, int64_t end_ps)
{
    archsim_engine *engine = rules->engine;
    ARCHSIM_TRY(archsim_cause_add(engine, before, operation, archsim_seconds(end_ps)));
    if (end_ps > rules->latest_ps) {
        rules->latest_ps = end_ps;
        rules->latest = archsim_cause_now(engine);
    }
    return ARCHSIM_OK;
}

static inline void book(int64_t *total_ps, int64_t *until_ps, int64_t start_ps, int64_t end_ps)
{
    int64_t from_ps = archsim_later(start_ps, *until_ps);
    *until_ps = archsim_later(end_ps, from_ps);
    *total_ps += *until_ps - from_ps;
}

static inline archsim_status occupy(archsim_loggops *rules, archsim_station *station,
                                    const archsim_activity *activity, int64_t end_ps)
{
    archsim_engine *engine = rules->engine;
    archsim_clocks *cpu = station->cpu;
    ARCHSIM_TRY(extend_path(rules, cause_of_start(rules, cpu, activity),
                            activity->request.operation, end_ps));
    cpu->cause = archsim_cause_now(engine);
    cpu->cpu_ps = end_ps;
    book(&station->times->busy_ps, &station->times->busy_until_ps, rules->now_ps, end_ps);
    return ARCHSIM_OK;
}

static inline archsim_status record(archsim_loggops *rules, archsim_kind kind,
                                    const archsim_activity *activity, int64_t end_ps)
{
    bool moves = kind == ARCHSIM_TRANSFER;
    return archsim_record_span(rules->engine, kind, &activity->request, activity->start_s,
                               archsim_run_seconds(rules, end_ps),
                               moves ? activity->message.envelope.peer : -1,
                               moves ? activity->message.bytes : 0);
}

/* Telling the source */

static inline archsim_status tell_start(archsim_loggops *rules, const archsim_request *request)
{
    if (!request->tells_start)
        return ARCHSIM_OK;
    return request->waiter->done(rules->engine, request->waiter, ~request->token);
}

/* What follows on the cpu that is busy with the request cannot start too soon, so it may queue at
 * once. That decides ties as LogGOPSim does. */
static inline archsim_status tell_end(archsim_loggops *rules, const archsim_request *request,
                                      int64_t end_ps, uint8_t busy_cpu)
{
    if (end_ps > rules->now_ps &&
        (!rules->ends_early || request->ends_exactly || request->cpu != busy_cpu))
        return set_timer(rules, request, end_ps, NULL);
    return request->waiter->done(rules->engine, request->waiter, request->token);
}

/* Taking turns */

static archsim_status serve_timer(archsim_loggops *rules, archsim_station *station,
                                  archsim_activity *timer)
{
    archsim_engine *engine = rules->engine;
    archsim_request request = timer->request;
    station->next_free = rules->free_timers;
    rules->free_timers = station;
    if (timer->parts)
        ARCHSIM_TRY(extend_path(rules, timer->cause, request.operation, rules->now_ps));
    else
        archsim_cause_set(engine, timer->cause);
    /* A timer that belongs to no operation is the source's own, and leaves no trace on the lane. */
    if (request.operation >= 0) {
        if (timer->parts)
            ARCHSIM_TRY(record(rules, ARCHSIM_WAIT, timer, rules->now_ps));
        rules->lane_states[request.lane].finish_s = archsim_now_s(engine);
    }
    archsim_activity_close(engine, timer);
    return request.waiter->done(engine, request.waiter, request.token);
}

static archsim_status serve_calc(archsim_loggops *rules, archsim_station *station,
                                 archsim_activity *calc)
{
    int64_t end_ps = rules->now_ps + calc->message.time_ps;
    archsim_activity_restart(rules->engine, calc);
    book(&station->times->compute_ps, &station->times->compute_until_ps, rules->now_ps, end_ps);
    ARCHSIM_TRY(occupy(rules, station, calc, end_ps));
    ARCHSIM_TRY(record(rules, ARCHSIM_COMPUTE, calc, end_ps));
    ARCHSIM_TRY(tell_start(rules, &calc->request));
    ARCHSIM_TRY(tell_end(rules, &calc->request, end_ps, calc->request.cpu));
    archsim_activity_close(rules->engine, calc);
    return ARCHSIM_OK;
}

static archsim_status serve_send(archsim_loggops *rules, archsim_station *station,
                                 archsim_activity *message)
{
    archsim_engine *engine = rules->engine;
    int64_t now_ps = rules->now_ps;
    int64_t end_ps = now_ps + rules->o_ps + for_each_byte(message, rules->O_ps);
    ARCHSIM_TRY(occupy(rules, station, message, end_ps));
    station->nic->transmit_ps = now_ps + rules->g_ps + for_each_byte(message, rules->G_ps);
    message->cause = archsim_cause_now(engine);
    archsim_activity_restart(engine, message);
    archsim_count_transfers(engine, 1, message->message.bytes);
    archsim_queue_join(rules, message->message.queued.destination, ARCHSIM_ARRIVALS, message,
                       now_ps + rules->o_ps + rules->L_ps);

    ARCHSIM_TRY(tell_start(rules, &message->request));
    if (message->message.bytes > rules->S_bytes || message->message.envelope.peer < 0)
        return ARCHSIM_OK;
    message->message.holds_sender = false;
    return tell_end(rules, &message->request, end_ps, message->request.cpu);
}

/* A rendezvous ends at the match, and the sender's clocks catch up with that. */
static archsim_status free_sender(archsim_loggops *rules, const archsim_activity *message,
                                  archsim_cause match)
{
    archsim_engine *engine = rules->engine;
    const archsim_request *request = &message->request;
    archsim_station *sender = station_of(rules, request->lane, request->cpu, request->nic);
    if (!sender)
        return archsim_no_memory(rules->run->err);
    int64_t now_ps = rules->now_ps;
    sender->nic->transmit_ps = archsim_later(sender->nic->transmit_ps, now_ps);
    book(&sender->times->busy_ps, &sender->times->busy_until_ps, now_ps, now_ps);
    ARCHSIM_TRY(extend_path(rules, match, request->operation, now_ps));
    if (sender->cpu->cpu_ps < now_ps) {
        sender->cpu->cpu_ps = now_ps;
        sender->cpu->cause = archsim_cause_now(engine);
    }
    int64_t sent_ps =
        rounded(message->start_s * 1e12) + rules->o_ps + for_each_byte(message, rules->O_ps);
    return tell_end(rules, request, sent_ps, request->cpu);
}

/* `match` is the cause of this moment. Of two hosts, the lower releases its operations first. */
static inline archsim_status deliver(archsim_loggops *rules, archsim_activity *message,
                                     archsim_activity *receive, archsim_cause match,
                                     bool just_posted)
{
    archsim_engine *engine = rules->engine;
    bool held = message->message.holds_sender;
    bool sender_first = message->request.lane <= receive->request.lane;
    if (held && sender_first)
        ARCHSIM_TRY(free_sender(rules, message, match));
    int64_t end_ps = archsim_later(rules->now_ps, message->message.time_ps);
    archsim_cause_set(engine, end_ps > rules->now_ps ? message->cause : match);
    ARCHSIM_TRY(record(rules, ARCHSIM_WAIT, receive, end_ps));
    if (just_posted)
        ARCHSIM_TRY(tell_start(rules, &receive->request));
    ARCHSIM_TRY(tell_end(rules, &receive->request, end_ps, message->request.cpu));
    if (held && !sender_first)
        ARCHSIM_TRY(free_sender(rules, message, match));
    archsim_activity_close(engine, receive);
    archsim_activity_close(engine, message);
    return ARCHSIM_OK;
}

static archsim_status serve_arrival(archsim_loggops *rules, archsim_station *station,
                                    archsim_activity *message)
{
    archsim_engine *engine = rules->engine;
    int64_t gaps_ps = for_each_byte(message, rules->G_ps);
    int64_t end_ps =
        rules->now_ps + rules->o_ps + archsim_later(gaps_ps, for_each_byte(message, rules->O_ps));
    ARCHSIM_TRY(occupy(rules, station, message, end_ps));
    station->nic->receive_ps = rules->now_ps + rules->g_ps + gaps_ps;
    message->cause = archsim_cause_now(engine);
    message->message.time_ps = end_ps;
    ARCHSIM_TRY(record(rules, ARCHSIM_TRANSFER, message, end_ps));
    if (message->message.envelope.peer < 0) {
        ARCHSIM_TRY(set_timer(rules, &message->request, end_ps, NULL));
        archsim_activity_close(engine, message);
        return ARCHSIM_OK;
    }
    archsim_activity *receive;
    ARCHSIM_TRY(archsim_match_message(engine, message, &receive));
    if (!receive)
        return ARCHSIM_OK;
    return deliver(rules, message, receive, archsim_cause_end(engine, message->cause)->before,
                   false);
}

static archsim_status serve_receive(archsim_loggops *rules, const archsim_station *station,
                                    archsim_activity *receive)
{
    archsim_engine *engine = rules->engine;
    receive->cause = cause_of_start(rules, station->cpu, receive);
    archsim_activity_restart(engine, receive);
    receive->serial =
        archsim_next_serial(engine); /* receives match in the order of their posting */
    archsim_activity *message;
    ARCHSIM_TRY(archsim_match_receive(engine, receive, &message));
    if (message)
        return deliver(rules, message, receive, receive->cause, true);
    if (receive->request.tells_start)
        archsim_cause_set(engine, receive->cause);
    return tell_start(rules, &receive->request);
}

static inline archsim_status serve(archsim_loggops *rules, archsim_station *station,
                                   archsim_queue_kind kind)
{
    rules->served_when_due = station->queues[kind].due_ps == rules->now_ps;
    archsim_activity *first = archsim_queue_leave(&station->queues[kind]);
    switch (kind) {
    case ARCHSIM_SENDS:
        return serve_send(rules, station, first);
    case ARCHSIM_ARRIVALS:
        return serve_arrival(rules, station, first);
    case ARCHSIM_CALCS:
        return serve_calc(rules, station, first);
    default:
        return first->kind == ARCHSIM_SLEEPING ? serve_timer(rules, station, first)
                                               : serve_receive(rules, station, first);
    }
}

static inline archsim_status tell_ready(archsim_loggops *rules)
{
    while (archsim_has_ready(rules->engine))
        ARCHSIM_TRY(archsim_call_ready(rules->engine));
    rules->batch_lane = -1;
    return ARCHSIM_OK;
}

/* No other lane comes between the operations of one batch that start at one time. */
static inline archsim_status serve_station(archsim_loggops *rules, archsim_station *station,
                                           archsim_moment moment)
{
    bool due = archsim_queue_moment(station, archsim_queue_of(moment)) == moment;
    if (due) {
        rules->now_ps = archsim_moment_time(moment);
        rules->clock_s = archsim_seconds(rules->now_ps);
        archsim_clock_set(rules->engine, rules->clock_s);
    }
    archsim_moment next = moment;
    rules->serving = station;
    do {
        if (due) {
            ARCHSIM_TRY(serve(rules, station, archsim_queue_of(next)));
            ARCHSIM_TRY(tell_ready(rules));
        }
        next = archsim_next_moment(station);
    } while (due && next >> ARCHSIM_BATCH_SHIFT == moment >> ARCHSIM_BATCH_SHIFT &&
             rules->numbers.count == 0);
    archsim_agenda_set(&rules->agenda, station->number, next);
    return ARCHSIM_OK;
}

static archsim_status try_folding(archsim_loggops *rules)
{
    archsim_engine *engine = rules->engine;
    archsim_cause_set(engine, rules->latest);
    return archsim_fold_if_repeating(engine, true);
}

static archsim_status serve_all(archsim_loggops *rules)
{
    ARCHSIM_TRY(tell_ready(rules));
    for (uint64_t event = 1;; event++) {
        if (archsim_wants_snapshot(rules->engine))
            ARCHSIM_TRY(try_folding(rules));
        ARCHSIM_TRY(archsim_causes_tidy(rules->engine));
        archsim_moment moment = rules->agenda.moments[1];
        if (archsim_moment_time(moment) >= (int64_t)LATEST_PS)
            return ARCHSIM_OK;
        if (event % EVENTS_BETWEEN_POLLS == 0)
            ARCHSIM_TRY(archsim_check_cancelled(rules->engine));
        ARCHSIM_TRY(serve_station(rules, rules->stations.items[rules->agenda.winners[1]], moment));
    }
}

static archsim_status run_to_end(archsim_engine *engine, void *state)
{
    archsim_loggops *rules = state;
    const archsim_run_context *run = rules->run;
    ARCHSIM_TRY(archsim_meters_join(engine, NULL));
    ARCHSIM_TRY(archsim_stations_open(rules));
    ARCHSIM_TRY(run->algorithm->source->start(engine, run->source_state));
    ARCHSIM_TRY(serve_all(rules));
    archsim_stations_settle(rules);
    for (size_t i = 0; i < run->placement.lanes.count; i++)
        rules->clock_s =
            fmax(rules->clock_s, rules->lane_states[i].finish_s - archsim_with_folds_s(engine, 0));
    archsim_clock_set(engine, rules->clock_s);
    if (archsim_moment_time(rules->agenda.moments[1]) != ARCHSIM_NEVER ||
        rules->clock_s * 1e12 >= LATEST_PS)
        return archsim_fail_at(run->err, ARCHSIM_ERR_LIMIT, run->algorithm->location,
                               "the run takes more than 13 days, which is the limit of the LogGOPS "
                               "rules; check the sizes and times");
    archsim_cause_conclude(engine, rules->latest);
    /* Rows were written as their operations started. */
    return archsim_log_sort(engine);
}

/* They are all the lanes' own, which the engine visits next. */
static void settle_totals(archsim_engine *engine, void *state, archsim_total_visitor *visit,
                          void *context)
{
    (void)engine, (void)visit, (void)context;
    archsim_stations_settle(state);
}

static archsim_status open_rules(archsim_engine *engine, void *state)
{
    archsim_run_context *run = archsim_run_of(engine);
    const archsim_timing *timing = archsim_hardware_timing(run->hardware);
    double scale = run->options->ideal_network ? 0 : 1e12;
    *(archsim_loggops *)state =
        (archsim_loggops){engine,
                          run,
                          archsim_lanes(engine),
                          .unheard.done = nothing_follows,
                          .L_ps = rounded(timing->L_s * scale),
                          .o_ps = rounded(timing->o_s * scale),
                          .g_ps = rounded(timing->g_s * scale),
                          .G_ps = timing->G_s * scale,
                          .O_ps = timing->O_s * scale,
                          .S_bytes = timing->S_bytes,
                          .ends_early = run->algorithm->source->stays_on_lane,
                          .batch_lane = -1};
    return ARCHSIM_OK;
}

const archsim_rules archsim_loggops_rules = {
    .name = "loggops",
    .extension = {sizeof(archsim_loggops), archsim_stations_describe, settle_totals,
                  .release = archsim_stations_release},
    .open = open_rules,
    .run = run_to_end,
    .compute = issue_compute,
    .sleep = issue_sleep,
    .send = issue_send,
    .receive = issue_receive,
    .put = issue_put,
    .transfer = issue_transfer,
    .queues = true,
};
