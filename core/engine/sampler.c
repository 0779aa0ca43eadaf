#include "core/engine/sampler.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "core/engine/accounting.h"
#include "core/engine/strata.h"
#include "core/engine/watch.h"

#define DRIFT_OVER_CHANGE 3.0

/* Of the mean's standard error, over the mean. Halving it takes four times the work, so past a
 * second or so it widens in step with the work done. */
#define TOLERANCE 0.005
#define WIDEST_TOLERANCE 0.02
#define OPERATIONS_AT_TOLERANCE 4e6

/* Contention may take tens of iterations to settle, and a small run can afford them. */
#define FEWEST_OPERATIONS 2e5

/* From so many on, an iteration is dear, and is itself a mean over thousands of processes. */
#define OPERATIONS_OF_LARGE_TURN 2e5

enum {
    FEWEST_BLOCKS = 3,
    FEWEST_LARGE_BLOCKS = 2,
    /* A rare iteration runs among usual ones, with which it may overlap. */
    SHORTEST_BLOCK = 4,
    BATCHES = 12,
    /* With so many, the log's whole number of repeats hardly shows that a fraction was added. */
    REPEATS_FOR_FRACTION = 8,
    NO_STRATUM = -1
};

/** An iteration as it was simulated. */
typedef struct {
    int64_t index;
    int32_t stratum;
    int32_t begun; /* by so many processes */
    double at_s;   /* when the last of them did */
} turn;

/** Where a window of turns begins. */
typedef struct {
    archsim_snapshot totals;
    size_t turn;
    int64_t all_begun;
    ARCHSIM_ARRAY(int64_t) positions; /* by lane */
} mark;

struct archsim_sampler {
    archsim_watch *watch;
    archsim_loop **loops; /* by lane; NULL for one that only waits */
    size_t lane_count, members, staying;
    int64_t total;
    archsim_strata strata; /* if it has no list, all iterations are stratum 0, in their order */
    ARCHSIM_ARRAY(turn) turns;
    int64_t offset; /* a loop's iterations so far, skipped ones too, less its number in `turns` */
    int64_t all_begun;
    uint64_t first_serial;
    bool stopped, is_large;

    int32_t leader_stratum;
    int64_t leader_turns; /* in that stratum, skipped ones too */

    size_t lagging; /* the last turn that all have begun */
    bool is_due;
    int32_t stratum;
    int64_t first_turn, next_mark, next_check; /* the last two in blocks from the first */
    mark marks[2];                             /* the window is from the older */
    int mark_count;
};

static int64_t position_of(const archsim_loop *loop)
{
    return loop->total - loop->left;
}

static bool is_plain(const archsim_watch *watch)
{
    return !watch->traits.reads_index && !watch->traits.classifier && !watch->traits.is_whole;
}

/* Ranks with different roles may be in different loops of the text, if those are as long. */
static bool gather(archsim_sampler *s, const archsim_snapshot *now, const archsim_loop *anchor)
{
    for (size_t i = 0; i < now->loops.count; i++) {
        archsim_loop *loop = now->loops.items[i].live, **own = &s->loops[now->loops.items[i].lane];
        if (loop->total != anchor->total || loop->sampler)
            continue;
        if (loop->watch == anchor->watch && *own && (*own)->watch == anchor->watch)
            return false; /* two branches of one process */
        if (loop->watch == anchor->watch ||
            (!*own && is_plain(loop->watch) && is_plain(anchor->watch) && !loop->watch->sampler))
            *own = loop;
    }
    for (size_t lane = 0; lane < s->lane_count; lane++) {
        if (!s->loops[lane] && now->lanes.items[lane].is_active)
            return false;
        s->members += s->loops[lane] != NULL;
    }
    return s->members > 0;
}

static archsim_status list_begun_turns(archsim_engine *engine, archsim_sampler *s, int64_t least,
                                       int64_t most)
{
    s->offset = least;
    for (int64_t position = least; position <= most; position++) {
        if (!archsim_array_push(
                &s->turns,
                (turn){position - 1, s->strata.list.count ? NO_STRATUM : 0, 0, engine->now_s}))
            return archsim_no_memory(engine->err);
    }
    for (size_t lane = 0; s->turns.items && lane < s->lane_count; lane++) {
        if (!s->loops[lane])
            continue;
        s->loops[lane]->sampler = s;
        for (int64_t n = position_of(s->loops[lane]) - least; n > 0; n--)
            s->turns.items[n].begun++;
    }
    s->staying = s->members;
    s->leader_turns = s->strata.list.count ? 0 : most;
    /* The iterations so far count as the warm-up of a loop without strata. */
    s->stratum = s->strata.list.count ? NO_STRATUM : 0;
    s->first_turn = 1 - least;
    return ARCHSIM_OK;
}

static archsim_status open_sampler(archsim_engine *engine, archsim_sampler *s,
                                   const archsim_snapshot *now, const archsim_loop *anchor,
                                   bool *never)
{
    if (!(s->loops = calloc(s->lane_count, sizeof *s->loops)))
        return archsim_no_memory(engine->err);
    if (!gather(s, now, anchor))
        return ARCHSIM_OK;
    int64_t least = INT64_MAX, most = 0;
    for (size_t lane = 0; lane < s->lane_count; lane++) {
        int64_t position = position_of(s->loops[lane] ? s->loops[lane] : anchor);
        least = position < least ? position : least;
        most = position > most ? position : most;
    }
    if (most - least > anchor->total - most ||
        most - least > (int64_t)(engine->serial - s->first_serial))
        return ARCHSIM_OK;
    s->is_large = (double)(engine->serial - s->first_serial) >
                  OPERATIONS_OF_LARGE_TURN * (double)(anchor->watch->turns - 1);
    archsim_classifier *classifier = anchor->watch->traits.classifier;
    if (classifier) {
        int64_t shortest = !s->is_large ? SHORTEST_BLOCK : classifier->synchronises ? 1 : 2;
        ARCHSIM_TRY(
            archsim_strata_find(engine, classifier, most, anchor->total, shortest, &s->strata));
        if ((*never = s->strata.list.count == 0))
            return ARCHSIM_OK;
        engine->result->sampled = engine->run->sampled = true;
    } else {
        s->strata.block_length = 1;
    }
    s->is_due = least == most && !anchor->watch->traits.prefers_exchange;
    return list_begun_turns(engine, s, least, most);
}

archsim_status archsim_sampler_create(archsim_engine *engine, const archsim_snapshot *now,
                                      const archsim_loop *anchor, uint64_t first_serial,
                                      archsim_sampler **out, bool *never)
{
    archsim_sampler *s = *out = calloc(1, sizeof *s);
    if (!s)
        return archsim_no_memory(engine->err);
    *s = (archsim_sampler){anchor->watch, .lane_count = engine->lane_count, .total = anchor->total,
                           .first_serial = first_serial};
    archsim_status status = open_sampler(engine, s, now, anchor, never);
    if (s->staying == 0) {
        archsim_sampler_destroy(s);
        *out = NULL;
    }
    return status;
}

void archsim_sampler_destroy(archsim_sampler *sampler)
{
    if (!sampler)
        return;
    archsim_strata_clear(&sampler->strata);
    for (int i = 0; i < 2; i++) {
        archsim_snapshot_release(&sampler->marks[i].totals);
        free(sampler->marks[i].positions.items);
    }
    free(sampler->loops);
    free(sampler->turns.items);
    free(sampler);
}

/* The iterations of the leader's stratum, and so the turn that ends it. */
static int64_t leader_end(const archsim_sampler *s)
{
    const archsim_strata *strata = &s->strata;
    return strata->list.count ? strata->list.items[s->leader_stratum].blocks * strata->block_length
                              : s->total;
}

static turn next_turn(archsim_sampler *s, const archsim_loop *leader)
{
    const archsim_strata *strata = &s->strata;
    if (strata->list.count == 0)
        return (turn){.index = s->leader_turns++};
    if (leader->index >= strata->tail)
        return (turn){leader->index, .stratum = NO_STRATUM};
    if (s->leader_turns == leader_end(s)) {
        s->leader_stratum++;
        s->leader_turns = 0;
    }
    int64_t n = s->leader_turns++, length = strata->block_length;
    return (turn){archsim_stratum_pick(&strata->list.items[s->leader_stratum], n / length) +
                      n % length,
                  .stratum = s->leader_stratum};
}

archsim_status archsim_sampler_turn(archsim_engine *engine, archsim_loop *loop)
{
    archsim_sampler *s = loop->sampler;
    if (s->stopped && s->strata.list.count == 0)
        return ARCHSIM_OK;
    size_t n = (size_t)(position_of(loop) - s->offset);
    if (n == s->turns.count && !archsim_array_push(&s->turns, next_turn(s, loop)))
        return archsim_no_memory(engine->err);
    turn *begun = &s->turns.items[n];
    loop->index = begun->index;
    s->all_begun++;
    if ((size_t)++begun->begun == s->members && !s->stopped) {
        begun->at_s = engine->now_s;
        s->lagging = n;
        s->is_due = engine->snapshot_wanted = true;
    }
    return ARCHSIM_OK;
}

/* The mean time of a turn from one block of the window up to another. */
static double pace_s(const archsim_sampler *s, int64_t from, int64_t to)
{
    const turn *first = &s->turns.items[s->marks[0].turn];
    int64_t length = s->strata.block_length;
    return (first[to * length].at_s - first[from * length].at_s) / (double)((to - from) * length);
}

/** How well the window's mean is known. */
typedef struct {
    double mean_s;
    double error_s; /* by chance; more than the standard error where that rests on few batches */
    double trend_s; /* between its halves, beyond what chance explains */
    double drift_s; /* how far the last process's pace may yet move towards the mean one's */
    double mean_turns;
} estimate;

static estimate estimate_window(const archsim_sampler *s)
{
    int64_t turns = (int64_t)(s->lagging - s->marks[0].turn),
            blocks = turns / s->strata.block_length;
    int64_t batches = blocks < BATCHES ? blocks : BATCHES;
    estimate e = {.mean_s = pace_s(s, 0, blocks)};
    e.mean_turns = (double)(s->all_begun - s->marks[0].all_begun) / (double)s->members;
    e.drift_s = fabs(e.mean_turns / (double)turns - 1) * e.mean_s / 2;
    if (batches < 2)
        return e;
    /* Successive iterations are correlated, and the means of batches far less. */
    double squares = 0, freedom = (double)batches - 1;
    for (int64_t i = 0; i < batches; i++)
        squares += pow(pace_s(s, i * blocks / batches, (i + 1) * blocks / batches) - e.mean_s, 2);
    double standard_s = sqrt(squares / freedom / (double)batches);
    e.error_s = standard_s * gsl_cdf_tdist_Pinv(0.975, freedom) / gsl_cdf_ugaussian_Pinv(0.975);
    double change_s = fabs(pace_s(s, 0, blocks / 2) - pace_s(s, blocks / 2, blocks));
    e.trend_s = fmax(0, change_s - 2 * standard_s);
    /* A process that is last by chance is so by less and less, which the halves show in part. One
     * that is slower for good keeps its pace. */
    e.drift_s = fmin(e.drift_s, DRIFT_OVER_CHANGE * (change_s + e.error_s));
    return e;
}

/* Time may be added only if processes outside the loop did nothing in the window but wait. */
static bool others_only_wait(const archsim_engine *engine, const archsim_sampler *s)
{
    for (size_t i = 0; i < s->lane_count; i++) {
        if (!s->loops[i] && engine->lanes[i].finish_s > s->marks[0].totals.now_s)
            return false;
    }
    return true;
}

static archsim_status scale_window(archsim_engine *engine, archsim_sampler *s, int64_t skipped,
                                   double mean_turns)
{
    int64_t window = (int64_t)(s->lagging - s->marks[0].turn);
    double *lanes = malloc(s->lane_count * sizeof *lanes);
    if (!lanes)
        return archsim_no_memory(engine->err);
    for (size_t i = 0; i < s->lane_count; i++) {
        /* One turn more may only mean that the window's end falls just after its start. */
        int64_t turns = s->loops[i] ? position_of(s->loops[i]) - s->marks[0].positions.items[i] : 0;
        lanes[i] = (double)skipped / (double)(turns > window + 1 ? turns : window);
        if (s->loops[i])
            s->loops[i]->left -= skipped;
    }
    archsim_scale_factors by = {(double)skipped / (double)window, (double)skipped / mean_turns,
                                lanes};
    archsim_status status = archsim_skip_time(engine, &s->marks[0].totals, NULL, by);
    free(lanes);
    return status;
}

/*
 * A rare iteration may leave processes that never meet out of step for long. If the usual ones have
 * not settled within the gap between two rare ones, their order matters.
 */
static bool depends_on_order(const archsim_sampler *s)
{
    if (s->strata.list.count < 2 || s->watch->traits.classifier->synchronises)
        return false;
    int64_t own = s->strata.list.items[s->stratum].blocks, others = -own;
    for (size_t i = 0; i < s->strata.list.count; i++)
        others += s->strata.list.items[i].blocks;
    int64_t done = ((int64_t)s->lagging - s->first_turn) / s->strata.block_length;
    return others < own && done * (others + 1) >= own && done > FEWEST_BLOCKS;
}

/* As for a set-up's collectives. Within another loop, an error would count many times. */
static bool is_negligible(const archsim_engine *engine, const archsim_sampler *s, double error_s)
{
    return archsim_outermost_loop(engine) == s->watch &&
           engine->result->sampling_error_s + error_s <= TOLERANCE * engine->now_s / 2;
}

static archsim_status skip_if_known(archsim_engine *engine, archsim_sampler *s)
{
    int64_t length = s->strata.block_length, window = (int64_t)(s->lagging - s->marks[0].turn);
    int64_t skipped = (leader_end(s) - s->leader_turns) / length * length;
    if (skipped < REPEATS_FOR_FRACTION * window)
        skipped -= skipped % window;
    if (skipped == 0 || s->leader_stratum != s->stratum || !others_only_wait(engine, s))
        return ARCHSIM_OK;
    estimate e = estimate_window(s);
    double error_s = hypot(e.error_s, hypot(e.trend_s, e.drift_s));
    double operations = (double)(engine->serial - s->first_serial);
    double tolerance =
        engine->run->options->rough
            ? WIDEST_TOLERANCE
            : fmin(TOLERANCE * fmax(1, operations / OPERATIONS_AT_TOLERANCE), WIDEST_TOLERANCE);
    bool is_close = error_s <= tolerance * e.mean_s;
    is_close |= is_negligible(engine, s, (double)skipped * error_s);
    bool is_known = is_close && operations >= FEWEST_OPERATIONS &&
                    window >= (s->is_large ? FEWEST_LARGE_BLOCKS : FEWEST_BLOCKS) * length;
    if (!is_known && !engine->run->options->sample_iterations) {
        if (is_close || !depends_on_order(s))
            return ARCHSIM_OK;
        engine->run->short_cuts = ARCHSIM_SHORT_CUTS_IN_ORDER;
        return archsim_fail(engine->err, ARCHSIM_ERR_INPUT, "the iterations' order matters");
    }

    ARCHSIM_TRY(scale_window(engine, s, skipped, e.mean_turns));
    s->offset += skipped;
    s->leader_turns += skipped;
    s->mark_count = 0;
    s->next_mark = INT64_MAX;
    engine->result->sampled = engine->run->sampled = true;
    engine->result->sampling_error_s += (double)skipped * error_s;
    return ARCHSIM_OK;
}

/* While there is a trend, the window forgets the first half of what was simulated. */
static archsim_status move_window(archsim_engine *engine, archsim_sampler *s, int64_t block)
{
    estimate e = s->mark_count == 2 ? estimate_window(s) : (estimate){0};
    if (e.trend_s > 0 || e.drift_s > e.error_s) {
        mark oldest = s->marks[0];
        s->marks[0] = s->marks[1];
        s->marks[1] = oldest;
    }
    s->mark_count -= s->mark_count == 2;
    mark *added = &s->marks[s->mark_count++];
    added->turn = s->lagging;
    added->all_begun = s->all_begun;
    s->next_mark = block + (block > FEWEST_BLOCKS ? block : FEWEST_BLOCKS);
    if (!archsim_array_reserve(&added->positions, s->lane_count))
        return archsim_no_memory(engine->err);
    for (size_t lane = 0; lane < s->lane_count; lane++)
        added->positions.items[lane] = s->loops[lane] ? position_of(s->loops[lane]) : 0;
    return archsim_totals_keep(engine, &added->totals);
}

archsim_status archsim_sampler_inspect(archsim_engine *engine, archsim_sampler *s)
{
    if (!s->is_due || s->stopped)
        return ARCHSIM_OK;
    s->is_due = false;
    if (s->turns.items[s->lagging].stratum != s->stratum) {
        s->stratum = s->turns.items[s->lagging].stratum;
        for (s->first_turn = (int64_t)s->lagging;
             s->first_turn > 0 && s->turns.items[s->first_turn - 1].stratum == s->stratum;)
            s->first_turn--;
        s->mark_count = 0;
        s->next_mark = s->next_check = 0;
    }
    int64_t length = s->strata.block_length, done = (int64_t)s->lagging - s->first_turn;
    int64_t asked = (engine->run->options->sample_iterations + length - 1) / length,
            block = done / length;
    if (s->stratum == NO_STRATUM || done % length != 0 || block < (asked ? asked : 1))
        return ARCHSIM_OK;
    if (engine->now_s < engine->steady_from_s) {
        s->mark_count = 0;
        return ARCHSIM_OK;
    }
    if (s->mark_count > 0 && block >= s->next_check) {
        s->next_check = block + 1 + block / 8;
        ARCHSIM_TRY(skip_if_known(engine, s));
    }
    if (block < s->next_mark)
        return ARCHSIM_OK;
    if (s->mark_count == 0)
        s->next_check = block + asked;
    return move_window(engine, s, block);
}

void archsim_sampler_stop(archsim_sampler *sampler)
{
    sampler->stopped = true;
    sampler->mark_count = 0;
}

archsim_watch *archsim_sampler_leave(archsim_sampler *sampler)
{
    archsim_sampler_stop(sampler);
    return --sampler->staying == 0 ? sampler->watch : NULL;
}

double archsim_sampler_mark_s(const archsim_sampler *sampler, double limit_s)
{
    for (int i = sampler->mark_count; i-- > 0;) {
        if (sampler->marks[i].totals.clock_s <= limit_s)
            return sampler->marks[i].totals.clock_s;
    }
    return 0;
}
