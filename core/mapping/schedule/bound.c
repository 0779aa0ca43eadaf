/* Lower bounds. All of them take transfers to be free, so sharing cannot break them. */
#include "core/mapping/schedule/problem.h"

#define ROUNDING 1e-9

enum {
    CUTS = 32,           /* moments at which the remaining work is weighed */
    MOST_LONE_SORTS = 8, /* that are each weighed by themselves */
    MOST_QUANTA = 1 << 20
};

typedef struct {
    const archsim_problem *problem;
    double *least_s, *heads_s, *tails_s; /* by node: its time, and the paths before and after it */
    double *weights;                     /* by sort */
    double path_s;
} bounding;

static const double *row_of(const archsim_problem *problem, int32_t node)
{
    return problem->shortest_s + (size_t)node * problem->sorts.count;
}

static double longest_to(const bounding *b, const archsim_arcs *arcs, int32_t node,
                         const double *paths_s)
{
    double longest_s = 0;
    for (int32_t k = arcs->first[node]; k < arcs->first[node + 1]; k++)
        longest_s =
            fmax(longest_s, paths_s[arcs->items[k].other] + b->least_s[arcs->items[k].other]);
    return longest_s;
}

static void measure_paths(bounding *b)
{
    const archsim_problem *problem = b->problem;
    for (int32_t i = 0; i < problem->node_count; i++) {
        int32_t node = problem->sorted[i];
        b->least_s[node] = INFINITY;
        for (size_t sort = 0; sort < problem->sorts.count; sort++)
            b->least_s[node] = fmin(b->least_s[node], row_of(problem, node)[sort]);
        b->heads_s[node] =
            fmax(problem->nodes[node].start_s, longest_to(b, &problem->before, node, b->heads_s));
        b->path_s = fmax(b->path_s, b->heads_s[node] + b->least_s[node]);
    }
    for (int32_t i = problem->node_count; i-- > 0;)
        b->tails_s[problem->sorted[i]] =
            longest_to(b, &problem->after, problem->sorted[i], b->tails_s);
}

/* Hu's bound: the work that cannot be done before a moment must be shared out after it. */
static double work_after_cuts(const bounding *b, const double *paths_s)
{
    double bound_s = 0, count = (double)b->problem->processors.count;
    for (int cut = 0; cut < CUTS; cut++) {
        double share = (double)cut / CUTS, moment_s = b->path_s * share * share;
        double total_s = 0;
        for (int32_t i = 0; i < b->problem->node_count; i++) {
            double left_s = paths_s[i] + b->least_s[i] - moment_s;
            total_s += left_s < 0 ? 0 : left_s < b->least_s[i] ? left_s : b->least_s[i];
        }
        bound_s = fmax(bound_s, moment_s + total_s / count);
    }
    return bound_s;
}

/* For any prices of the processors' time, the cheapest way to buy the work must be affordable. */
static double weighed_work(const bounding *b)
{
    const archsim_problem *problem = b->problem;
    double cost_s = 0, budget = 0;
    for (size_t sort = 0; sort < problem->sorts.count; sort++)
        budget += b->weights[sort] * problem->sorts.items[sort].count;
    for (int32_t i = 0; i < problem->node_count; i++) {
        double cheapest_s = INFINITY;
        for (size_t sort = 0; sort < problem->sorts.count; sort++) {
            if (isfinite(row_of(problem, i)[sort]))
                cheapest_s = fmin(cheapest_s, b->weights[sort] * row_of(problem, i)[sort]);
        }
        cost_s += cheapest_s;
    }
    return budget > 0 ? cost_s / budget : 0;
}

static double unequal_work(const bounding *b)
{
    const archsim_problem *problem = b->problem;
    size_t count = problem->sorts.count;
    for (size_t sort = 0; sort < count; sort++) {
        double least_s = 0, own_s = 0;
        for (int32_t i = 0; i < problem->node_count; i++) {
            bool runs = isfinite(row_of(problem, i)[sort]);
            least_s += runs ? b->least_s[i] : 0;
            own_s += runs ? row_of(problem, i)[sort] : 0;
        }
        b->weights[sort] = own_s > 0 ? least_s / own_s : 0;
    }
    double bound_s = weighed_work(b);
    for (size_t lone = 0; lone < count && lone < MOST_LONE_SORTS; lone++) {
        for (size_t sort = 0; sort < count; sort++)
            b->weights[sort] = sort == lone;
        bound_s = fmax(bound_s, weighed_work(b));
    }
    return bound_s;
}

/* Euclid's algorithm. It gives 0 once the divisor is too fine to tell from rounding. */
static double common_divisor(double a, double b, double finest)
{
    while (b > finest * ROUNDING * MOST_QUANTA / 16) {
        double rest = fabs(remainder(a, b));
        a = b;
        b = rest;
    }
    return a >= finest ? a : 0;
}

static bool is_multiple(double seconds, double quantum_s)
{
    return !isfinite(seconds) || fabs(remainder(seconds, quantum_s)) <= ROUNDING / 1000 * seconds;
}

/* If every time is a multiple of one quantum, then so is the best schedule's length. */
static double round_up(const archsim_problem *problem, double bound_s)
{
    double quantum_s = 0;
    for (int32_t i = 0; i < problem->node_count; i++) {
        for (size_t k = 0; k <= problem->sorts.count; k++) {
            double seconds = k ? row_of(problem, i)[k - 1] : problem->nodes[i].start_s;
            if (seconds == 0 || !isfinite(seconds) ||
                (quantum_s > 0 && is_multiple(seconds, quantum_s)))
                continue;
            double finer_s = common_divisor(seconds, quantum_s, bound_s / MOST_QUANTA);
            if (finer_s == 0 || !is_multiple(seconds, finer_s) || !is_multiple(quantum_s, finer_s))
                return bound_s;
            quantum_s = finer_s;
        }
    }
    return quantum_s > 0 ? quantum_s * ceil(bound_s * (1 - ROUNDING) / quantum_s) : bound_s;
}

archsim_status archsim_lower_bound(archsim_problem *problem, double *bound_s)
{
    size_t count = (size_t)problem->node_count;
    double *room =
        archsim_arena_alloc(&problem->arena, 3 * count + problem->sorts.count, sizeof *room);
    if (!room)
        return archsim_no_memory(problem->run->err);
    bounding b = {problem, room, room + count, room + 2 * count, room + 3 * count, 0};
    measure_paths(&b);
    *bound_s = fmax(b.path_s, fmax(work_after_cuts(&b, b.heads_s), work_after_cuts(&b, b.tails_s)));
    if (problem->sorts.count > 1)
        *bound_s = fmax(*bound_s, unequal_work(&b));
    *bound_s = round_up(problem, *bound_s);
    return ARCHSIM_OK;
}
