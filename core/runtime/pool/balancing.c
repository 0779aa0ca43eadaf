/* Policies under which workers even out their queues among themselves. */
#include "core/runtime/pool/pool.h"

/* A thief that found nothing waits for this share of the time that it has been idle. */
#define PAUSE_SHARE 0.5
#define PATIENT_PAUSE_SHARE 2.0
#define PAUSES_IN_A_TASK 10
#define SHORTEST_PAUSE_S 1e-6

archsim_worker *archsim_random_peer(archsim_worker *worker)
{
    archsim_pool *pool = worker->pool;
    uint64_t draw = archsim_hash(~pool->key + (uint64_t)worker->member, worker->draws++);
    int32_t peer =
        pool->first_worker + (int32_t)(draw % (uint64_t)(archsim_worker_total(pool) - 1));
    return &pool->members[peer + (peer >= worker->member)];
}

/* One of `parts` of what the worker has more than another; nothing up to the threshold. */
static int64_t surplus(const archsim_worker *worker, int64_t other_load, int64_t parts)
{
    int64_t more = archsim_worker_load(worker) - other_load;
    if (other_load == ARCHSIM_UNAVAILABLE || more <= worker->pool->threshold)
        return 0;
    return more > parts ? more / parts : 1;
}

static int64_t stated_load(const archsim_worker *worker)
{
    return archsim_worker_is_away(worker) ? ARCHSIM_UNAVAILABLE : archsim_worker_load(worker);
}

/* From the back of the queue. The control message tells what the giver has left. */
static archsim_status give(archsim_worker *from, archsim_worker *to, int64_t count, bool *frees)
{
    archsim_task_list tasks = archsim_task_list_take(from->pool, &from->queue, count, true);
    from->pool->all->totals.moves += tasks.count;
    ARCHSIM_TRY(archsim_watch_pace(from));
    return archsim_hand_over(&(archsim_control_message){.from = from,
                                                        .to = to,
                                                        .tasks = tasks,
                                                        .number = archsim_worker_load(from),
                                                        .frees = frees});
}

/* Receiver-initiated. A control message's `other` counts the probes of its round. */

static archsim_status read_plea(archsim_worker *victim, archsim_control_message *message);

static archsim_status plead(archsim_worker *thief, int64_t probe, double pause_share)
{
    thief->asking = archsim_worker_load(thief) == 0 && !archsim_worker_is_away(thief);
    if (!thief->asking)
        return ARCHSIM_OK;
    return archsim_control_post((archsim_control_message){.read = read_plea,
                                                          .from = thief,
                                                          .to = archsim_random_peer(thief),
                                                          .other = probe,
                                                          .share = pause_share},
                                NULL);
}

static archsim_status start_stealing(archsim_worker *thief, double pause_share)
{
    if (thief->asking || archsim_worker_total(thief->pool) == 1)
        return ARCHSIM_OK;
    return plead(thief, 1, pause_share);
}

static archsim_status read_pause_end(archsim_worker *thief, archsim_control_message *message)
{
    return message->number == thief->run ? start_stealing(thief, message->share) : ARCHSIM_OK;
}

static archsim_status read_refusal(archsim_worker *thief, archsim_control_message *message)
{
    if (message->other < thief->pool->probes)
        return plead(thief, message->other + 1, message->share);
    thief->asking = false;
    double idle_s = archsim_now_s(thief->pool->engine) - thief->idle_since_s;
    archsim_control_message pause = {
        .read = read_pause_end, .number = thief->run, .share = message->share};
    double least_s = isfinite(thief->mean_task_s) ? thief->mean_task_s / PAUSES_IN_A_TASK : 0;
    return archsim_control_remind(thief, pause,
                                  fmax(message->share * idle_s, fmax(least_s, SHORTEST_PAUSE_S)));
}

static archsim_status read_plea(archsim_worker *victim, archsim_control_message *message)
{
    victim->discouraged = false;
    int64_t count = surplus(victim, 0, 2);
    if (count > 0)
        return give(victim, message->from, count, &message->from->asking);
    archsim_control_message refusal = *message;
    refusal.read = read_refusal;
    refusal.from = victim;
    refusal.to = message->from;
    return archsim_control_post(refusal, NULL);
}

archsim_status archsim_steal(archsim_worker *worker)
{
    return start_stealing(worker, PAUSE_SHARE);
}

archsim_status archsim_steal_patiently(archsim_worker *worker)
{
    return start_stealing(worker, PATIENT_PAUSE_SHARE);
}

/* Sender-initiated */

static archsim_status read_load(archsim_worker *worker, archsim_control_message *message);

static archsim_status read_probe(archsim_worker *peer, archsim_control_message *message)
{
    return archsim_control_post((archsim_control_message){.read = read_load,
                                                          .from = peer,
                                                          .to = message->from,
                                                          .number = stated_load(peer),
                                                          .other = message->other},
                                NULL);
}

static archsim_status probe_for_taker(archsim_worker *worker, int64_t probe)
{
    worker->pushing = archsim_worker_load(worker) > worker->pool->threshold;
    if (!worker->pushing)
        return ARCHSIM_OK;
    archsim_control_message message = {
        .read = read_probe, .from = worker, .to = archsim_random_peer(worker), .other = probe};
    return archsim_control_post(message, NULL);
}

/* Small differences between long queues are not worth a move, which would only be undone. */
static archsim_status read_load(archsim_worker *worker, archsim_control_message *message)
{
    int64_t count = surplus(worker, message->number, 2);
    if (count > 0 && 8 * count >= archsim_worker_load(worker)) {
        worker->pause = 0;
        return give(worker, message->from, count, &worker->pushing);
    }
    if (message->other < worker->pool->probes)
        return probe_for_taker(worker, message->other + 1);
    int64_t longest = worker->queue.count / 4;
    worker->pause = 2 * worker->pause + 1 < longest ? 2 * worker->pause + 1 : longest;
    worker->tasks_to_skip = worker->pause;
    worker->pushing = false;
    worker->discouraged = true;
    return ARCHSIM_OK;
}

archsim_status archsim_push(archsim_worker *worker)
{
    if (worker->pushing || worker->tasks_to_skip-- > 0 || archsim_worker_total(worker->pool) == 1)
        return ARCHSIM_OK;
    return probe_for_taker(worker, 1);
}

static archsim_status read_thanks(archsim_worker *worker, archsim_control_message *message)
{
    (void)message;
    return worker->pushing ? ARCHSIM_OK : probe_for_taker(worker, 1);
}

/* The giver goes on only now, since a probe could overtake the tasks and find the taker idle. */
archsim_status archsim_push_receipt(archsim_worker *worker, const archsim_control_message *message)
{
    if (message->frees != &message->from->pushing)
        return ARCHSIM_OK;
    return archsim_control_post(
        (archsim_control_message){.read = read_thanks, .from = worker, .to = message->from}, NULL);
}

archsim_status archsim_push_while_wanted(archsim_worker *worker)
{
    worker->tasks_to_skip = 0;
    return worker->discouraged ? ARCHSIM_OK : archsim_push(worker);
}

/* Diffusion. Workers stand in rows that wrap around, as on a torus; a short list has repeats. */

static archsim_worker *neighbour(const archsim_worker *worker, int side)
{
    archsim_pool *pool = worker->pool;
    int32_t total = archsim_worker_total(pool), own = worker->member - pool->first_worker;
    int32_t row = (int32_t)sqrt(total),
            steps[ARCHSIM_NEIGHBOURS] = {1, total - 1, row, total - row};
    for (int earlier = 0; earlier < side; earlier++) {
        if (steps[earlier] == steps[side])
            return NULL;
    }
    return total > 1 ? &pool->members[pool->first_worker + (own + steps[side]) % total] : NULL;
}

static archsim_status spread(archsim_worker *worker)
{
    int64_t parts = 1, counts[ARCHSIM_NEIGHBOURS];
    for (int side = 0; side < ARCHSIM_NEIGHBOURS; side++)
        parts += neighbour(worker, side) != NULL;
    for (int side = 0; side < ARCHSIM_NEIGHBOURS; side++)
        counts[side] = surplus(worker, worker->neighbour_loads[side], parts);
    for (int side = 0; side < ARCHSIM_NEIGHBOURS; side++) {
        /* What it has given to the others may have used up its surplus. */
        if (counts[side] == 0 || surplus(worker, worker->neighbour_loads[side], parts) == 0)
            continue;
        ARCHSIM_TRY(give(worker, neighbour(worker, side), counts[side], NULL));
        worker->neighbour_loads[side] = ARCHSIM_UNAVAILABLE;
    }
    return ARCHSIM_OK;
}

static archsim_status read_news(archsim_worker *worker, archsim_control_message *message);

static archsim_status tell(archsim_worker *worker, archsim_worker *other)
{
    archsim_control_message news = {
        .read = read_news, .from = worker, .to = other, .number = stated_load(worker)};
    return archsim_control_post(news, NULL);
}

/* Neighbours hear of a load once it has halved or doubled. */
archsim_status archsim_diffuse(archsim_worker *worker)
{
    int64_t load = archsim_worker_load(worker), told = worker->told_load;
    if (worker->asking || load == told || (told >= 0 && 2 * load > told && load < 2 * told))
        return ARCHSIM_OK;
    worker->told_load = load;
    for (int side = 0; side < ARCHSIM_NEIGHBOURS; side++) {
        if (neighbour(worker, side))
            ARCHSIM_TRY(tell(worker, neighbour(worker, side)));
    }
    return ARCHSIM_OK;
}

static archsim_status read_news(archsim_worker *worker, archsim_control_message *message)
{
    for (int side = 0; side < ARCHSIM_NEIGHBOURS; side++) {
        if (neighbour(worker, side) == message->from)
            worker->neighbour_loads[side] = message->number;
    }
    /* Its own load has fallen since it was told, and the neighbour's may have too. */
    if (2 * message->number > archsim_worker_load(worker))
        return ARCHSIM_OK;
    ARCHSIM_TRY(spread(worker));
    return archsim_diffuse(worker);
}

/* The giver sends no more until it has heard the new load. */
archsim_status archsim_diffuse_receipt(archsim_worker *worker,
                                       const archsim_control_message *message)
{
    for (int side = 0; side < ARCHSIM_NEIGHBOURS; side++) {
        if (neighbour(worker, side) == message->from && message->number >= 0)
            worker->neighbour_loads[side] = message->number;
    }
    ARCHSIM_TRY(spread(worker));
    if (message->number >= 0)
        ARCHSIM_TRY(tell(worker, message->from));
    return archsim_diffuse(worker);
}
