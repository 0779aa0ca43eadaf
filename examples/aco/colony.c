/*
 * An agent copies its colony's weights, builds a batch of tours from the copy, and updates the
 * pheromone with the best of them. So agents meet only for moments, and none waits for a slower
 * one.
 */
#include "colony.h"

#include <math.h>
#include <stdatomic.h>

#define EVAPORATION 0.1F
#define FIRST_PHEROMONE 1.0F
#define LEAST_PHEROMONE 0.002F /* keeps every edge possible, as in the MAX-MIN ant system */
#define LEAST_APPEAL 1e-12F

enum {
    CLAIM = 8 /* tours that an agent takes at a time from those that are left */
};

typedef struct {
    int *cities;
    int64_t length;
} tour;

typedef struct {
    pthread_mutex_t lock;
    float *pheromone;
    tour best;
    double exchange_s; /* when the next is due */
} colony;

typedef struct {
    const tsp_problem *problem;
    const aco_settings *settings;
    int n, pairs;
    float *appeal;
    colony *colonies;
    char apart[128]; /* keeps the counter off the cache line that all agents read */
    atomic_llong claimed;
} search;

typedef struct {
    pthread_t thread;
    search *search;
    int number;
    int64_t tours, exchanges;
} post;

/* What one thread has to itself. */
typedef struct {
    search *search;
    colony *colony;
    uint64_t random;
    float *weights, *sums;
    tour latest, best;
    int64_t claimed, tours, exchanges;
} agent;

clockid_t aco_block_clock = CLOCK_MONOTONIC;

double aco_now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void stop(const search *s, archsim_timer timer)
{
    if (s->settings->time_blocks)
        archsim_timer_stop(timer);
}

/* The fourth power of how near a city is, beside the nearest. */
static float *appeal_of(const tsp_problem *problem)
{
    int n = problem->cities;
    float *appeal = aco_allocate(n, n, sizeof *appeal);
    for (int a = 0; a < n; a++) {
        float nearest = INFINITY;
        for (int b = 0; b < n; b++) {
            appeal[a * n + b] = b == a ? INFINITY : (float)problem->distances[a * n + b] + 0.5F;
            nearest = fminf(nearest, appeal[a * n + b]);
        }
        for (int b = 0; b < n; b++) {
            float ratio = nearest / appeal[a * n + b];
            appeal[a * n + b] = fmaxf(ratio * ratio * ratio * ratio, LEAST_APPEAL);
        }
    }
    return appeal;
}

static tour new_tour(int n)
{
    tour made = {aco_allocate(1, n, sizeof(int)), INT64_MAX};
    for (int i = 0; i < n; i++)
        made.cities[i] = i;
    return made;
}

static void copy_tour(tour *to, const tour *from, int n)
{
    memcpy(to->cities, from->cities, (size_t)n * sizeof(int));
    to->length = from->length;
}

/* A roulette wheel over the open cities. It has no branch that depends on the weights, so a tour
 * takes as long late in the search as early. */
static int spin(const float *weights, const int *open, int count, float *sums, uint64_t *random)
{
    float total = 0;
    for (int i = 0; i < count; i++)
        sums[i] = total += weights[open[i]];
    float mark = total * (float)tsp_random(random);
    int low = 0;
    for (int span = count; span > 1; span -= span / 2)
        low += (sums[low + span / 2 - 1] <= mark) * (span / 2);
    return low;
}

/* The cities after position i of the last tour are the open ones. */
static void build_tour(agent *self)
{
    int n = self->search->n, *cities = self->latest.cities;
    for (int i = 0, next = (int)(n * tsp_random(&self->random)); i < n - 1; i++) {
        int city = cities[next];
        cities[next] = cities[i];
        cities[i] = city;
        next = i + 1 +
               spin(&self->weights[(size_t)city * (size_t)n], cities + i + 1, n - i - 1, self->sums,
                    &self->random);
    }
    self->latest.length = tsp_length(self->search->problem, cities);
    if (self->latest.length < self->best.length)
        copy_tour(&self->best, &self->latest, n);
}

static bool may_build(agent *self)
{
    const aco_settings *settings = self->search->settings;
    if (self->claimed == 0) {
        int64_t left = settings->tours - atomic_fetch_add(&self->search->claimed, CLAIM);
        self->claimed = left < CLAIM ? left : CLAIM;
    }
    return self->claimed-- > 0 && (self->tours == 0 || aco_now_s() < settings->deadline_s);
}

/* False once the search is over. One row for the batch keeps the timer out of the loop. */
static bool build_batch(agent *self)
{
    const search *s = self->search;
    long long start_ns = archsim_timer_now_ns();
    self->best.length = INT64_MAX;
    for (int ant = 0; ant < s->settings->ants; ant++, self->tours++) {
        if (!may_build(self))
            return false;
        build_tour(self);
    }
    if (s->settings->time_blocks)
        archsim_timer_add("tour", s->pairs,
                          (archsim_timer_now_ns() - start_ns) / s->settings->ants);
    return true;
}

static void weigh(agent *self)
{
    const search *s = self->search;
    archsim_timer timer = archsim_timer_start("weigh", s->pairs);
    pthread_mutex_lock(&self->colony->lock);
    const float *pheromone = self->colony->pheromone, *appeal = s->appeal;
    for (int i = 0, pairs = s->pairs; i < pairs; i++)
        self->weights[i] = pheromone[i] * appeal[i];
    pthread_mutex_unlock(&self->colony->lock);
    stop(s, timer);
}

/* With the colony locked. */
static void deposit(colony *target, const tour *found, int n)
{
    if (found->length < target->best.length)
        copy_tour(&target->best, found, n);
    for (int i = 0, from = found->cities[n - 1]; i < n; from = found->cities[i++]) {
        target->pheromone[from * n + found->cities[i]] += EVAPORATION;
        target->pheromone[found->cities[i] * n + from] += EVAPORATION;
    }
}

/* True if an exchange is due; the agent then holds the colony's best tour. */
static bool update(agent *self)
{
    const search *s = self->search;
    colony *own = self->colony;
    archsim_timer timer = archsim_timer_start("update", s->pairs);
    pthread_mutex_lock(&own->lock);
    float *pheromone = own->pheromone;
    for (int i = 0, pairs = s->pairs; i < pairs; i++)
        pheromone[i] += EVAPORATION * (LEAST_PHEROMONE - pheromone[i]);
    if (self->best.length < INT64_MAX)
        deposit(own, &self->best, s->n);
    bool due = aco_now_s() >= own->exchange_s;
    if (due) {
        own->exchange_s += s->settings->period_s;
        copy_tour(&self->best, &own->best, s->n);
    }
    pthread_mutex_unlock(&own->lock);
    stop(s, timer);
    return due;
}

/* While blocks are timed, a lone colony sends to itself, so that this one has its time too. */
static void exchange(agent *self)
{
    const search *s = self->search;
    int colonies = s->settings->colonies;
    int links = colonies == 1 ? s->settings->time_blocks : s->settings->ring ? 1 : colonies - 1;
    for (int link = 1; link <= links; link++, self->exchanges++) {
        archsim_timer timer = archsim_timer_start("exchange", s->n);
        colony *target = &s->colonies[(self->colony - s->colonies + link) % colonies];
        pthread_mutex_lock(&target->lock);
        deposit(target, &self->best, s->n);
        pthread_mutex_unlock(&target->lock);
        stop(s, timer);
    }
}

static void *work(void *argument)
{
    post *own = argument;
    search *s = own->search;
    archsim_timer timer = archsim_timer_start("agent", s->pairs);
    agent self = {.search = s,
                  .colony = &s->colonies[own->number % s->settings->colonies],
                  .random = s->settings->seed << 20 ^ (uint64_t)own->number,
                  .weights = aco_allocate(s->n, s->n, sizeof(float)),
                  .sums = aco_allocate(1, s->n, sizeof(float)),
                  .latest = new_tour(s->n),
                  .best = new_tour(s->n)};
    memcpy(self.weights, s->appeal, (size_t)s->pairs * sizeof(float));
    stop(s, timer);
    for (bool goes_on = true; goes_on;) {
        weigh(&self);
        goes_on = build_batch(&self);
        if (update(&self) && goes_on)
            exchange(&self);
    }
    own->tours = self.tours;
    own->exchanges = self.exchanges;
    free(self.weights);
    free(self.sums);
    free(self.latest.cities);
    free(self.best.cities);
    return NULL;
}

static void found_colony(const search *s, colony *made)
{
    archsim_timer timer = archsim_timer_start("colony", s->pairs);
    pthread_mutex_init(&made->lock, NULL);
    made->pheromone = aco_allocate(s->n, s->n, sizeof(float));
    for (int i = 0; i < s->pairs; i++)
        made->pheromone[i] = FIRST_PHEROMONE;
    made->best = new_tour(s->n);
    made->exchange_s = aco_now_s() + s->settings->period_s;
    stop(s, timer);
}

static void run_agents(search *s, aco_outcome *outcome)
{
    int count = s->settings->colonies * s->settings->agents;
    post *posts = aco_allocate(1, count, sizeof *posts);
    for (int i = 0; i < count; i++) {
        posts[i] = (post){.search = s, .number = i};
        int fault = pthread_create(&posts[i].thread, NULL, work, &posts[i]);
        if (fault) {
            fprintf(stderr, "aco: cannot start agent %d: %s\n", i + 1, strerror(fault));
            _Exit(1);
        }
    }
    for (int i = 0; i < count; i++) {
        pthread_join(posts[i].thread, NULL);
        outcome->tours += posts[i].tours;
        outcome->exchanges += posts[i].exchanges;
    }
    free(posts);
}

aco_outcome aco_search(const tsp_problem *problem, const aco_settings *settings, int *best)
{
    search s = {problem, settings, problem->cities, .pairs = problem->cities * problem->cities};
    archsim_timer timer = archsim_timer_start("precalculate", s.pairs);
    s.appeal = appeal_of(problem);
    stop(&s, timer);
    s.colonies = aco_allocate(1, settings->colonies, sizeof *s.colonies);
    for (int i = 0; i < settings->colonies; i++)
        found_colony(&s, &s.colonies[i]);

    aco_outcome outcome = {.best_length = INT64_MAX};
    run_agents(&s, &outcome);
    for (colony *each = s.colonies; each < s.colonies + settings->colonies; each++) {
        if (each->best.length < outcome.best_length) {
            outcome.best_length = each->best.length;
            memcpy(best, each->best.cities, (size_t)s.n * sizeof *best);
        }
        pthread_mutex_destroy(&each->lock);
        free(each->pheromone);
        free(each->best.cities);
    }
    free(s.colonies);
    free(s.appeal);
    return outcome;
}
