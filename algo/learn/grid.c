/* The process grid that the traffic shows. Few programs tell MPI of theirs. */
#include <math.h>

#include "algo/learn/model.h"

/* A call fits a grid if it uses this share of all links in its directions. A small grid that wraps
 * round makes every rank a neighbour, so being among the neighbours proves nothing by itself. */
static const double least_completeness = 0.85;

/* Links round the back have this share of the others' messages at least. With fewer they are a
 * stranger's, as on the coarse levels of a multigrid solver. */
static const double least_wrapping = 0.7;

int archsim_grid_direction(const archsim_process_grid *grid, int32_t from, int32_t to)
{
    int direction = 0;
    for (int axis = 0, digit = 1; axis < ARCHSIM_AXES; axis++, digit *= 3) {
        int32_t size = grid->sizes[axis], step = to % size - from % size;
        if (grid->wraps[axis] && size > 2 && (step == size - 1 || step == 1 - size))
            step = step > 0 ? -1 : 1;
        if (step < -1 || step > 1)
            return -1;
        direction += digit * (step + 1);
        from /= size;
        to /= size;
    }
    return direction;
}

int32_t archsim_grid_neighbour(const archsim_process_grid *grid, int32_t rank, int direction)
{
    int32_t neighbour = 0, stride = 1;
    for (int axis = 0; axis < ARCHSIM_AXES; stride *= grid->sizes[axis++]) {
        int32_t size = grid->sizes[axis];
        int32_t at = rank / stride % size + archsim_direction_step(direction, axis);
        if (!grid->wraps[axis] && (at < 0 || at >= size))
            return -1;
        neighbour += stride * ((at + size) % size);
    }
    return neighbour == rank ? -1 : neighbour;
}

static bool wraps_evenly(const archsim_process_grid *grid, const archsim_item_tally *tally)
{
    archsim_process_grid open = *grid;
    memset(open.wraps, 0, sizeof open.wraps);
    double messages[2] = {0}, links[2] = {0};
    for (size_t i = 0; i < tally->pair_count; i++) {
        bool wraps = archsim_grid_direction(&open, tally->pairs[i].from, tally->pairs[i].to) < 0;
        messages[wraps] += tally->pairs[i].messages;
        links[wraps]++;
    }
    /* Two ranks along an axis that wraps are neighbours twice over. */
    int doubled = 0;
    for (int axis = 0; axis < ARCHSIM_AXES; axis++)
        doubled |= grid->sizes[axis] == 2;
    return messages[1] * links[0] * (1 + doubled) >= least_wrapping * messages[0] * links[1];
}

/* How many directions the call has on the grid; 0 if it does not fit. */
static int directions_on(const archsim_process_grid *grid, const archsim_item_tally *tally)
{
    bool used[ARCHSIM_DIRECTIONS] = {0};
    double links = 0;
    int count = 0;
    for (size_t i = 0; i < tally->pair_count; i++) {
        int direction = archsim_grid_direction(grid, tally->pairs[i].from, tally->pairs[i].to);
        if (direction < 0)
            return 0;
        if (used[direction])
            continue;
        used[direction] = true;
        count++;
        double own = 1;
        for (int axis = 0; axis < ARCHSIM_AXES; axis++) {
            bool wraps = grid->wraps[axis] && grid->sizes[axis] > 2;
            own *= grid->sizes[axis] - (archsim_direction_step(direction, axis) && !wraps);
        }
        links += own;
    }
    bool is_complete = (double)tally->pair_count >= least_completeness * links;
    return is_complete && wraps_evenly(grid, tally) ? count : 0;
}

bool archsim_grid_fits(const archsim_process_grid *grid, const archsim_item_tally *tally)
{
    return tally->pair_count == 0 || directions_on(grid, tally) > 0;
}

/* The share of the messages whose calls fit, less a little for each direction that they need. */
static double merit(const archsim_learner *learner, size_t run, const archsim_process_grid *grid)
{
    double all = 0, fitting = 0;
    for (size_t i = 0; i < learner->items.count; i++) {
        const archsim_item_tally *tally = &learner->items.items[i]->tallies[run];
        if (learner->items.items[i]->kind != ARCHSIM_ITEM_MESSAGES)
            continue;
        double messages = 0;
        for (size_t j = 0; j < tally->pair_count; j++)
            messages += tally->pairs[j].messages;
        int directions = directions_on(grid, tally);
        all += messages;
        fitting += directions ? messages * (1 - 1e-4 * directions) : 0;
    }
    return all > 0 ? fitting / all : 1;
}

/* Its axes are those that it cuts, and then the others. */
static bool find_grid(const archsim_learner *learner, size_t run, archsim_process_grid *best)
{
    int32_t procs = learner->runs[run].procs;
    double best_merit = 0.5;
    *best = (archsim_process_grid){.sizes = {1, 1, 1}};
    for (int32_t x = procs; x > 1; x--) {
        for (int32_t y = procs / x; procs % x == 0 && y >= 1; y--) {
            int32_t z = procs / x / y;
            for (unsigned wraps = 0; x * y * z == procs && (y > 1 || z == 1) && wraps < 8;
                 wraps++) {
                archsim_process_grid grid = {{x, y, z}, {wraps & 1, wraps & 2, wraps & 4}};
                double own = merit(learner, run, &grid);
                if (own > best_merit) {
                    best_merit = own;
                    *best = grid;
                }
            }
        }
    }
    return procs == 1 || best->sizes[0] > 1;
}

static int32_t largest_divisor(int64_t number, double most)
{
    int32_t divisor = (int32_t)(most + 1e-6);
    while (number % divisor != 0)
        divisor--;
    return divisor;
}

void archsim_balanced_factors(int64_t procs, int count, int32_t factors[ARCHSIM_AXES])
{
    for (int i = 0; i < ARCHSIM_AXES; i++) {
        factors[i] = i < count ? largest_divisor(procs, pow((double)procs, 1.0 / (count - i))) : 1;
        procs /= factors[i];
    }
}

static int cut_axes(const archsim_process_grid *grid)
{
    return (grid->sizes[0] > 1) + (grid->sizes[1] > 1) + (grid->sizes[2] > 1);
}

/* A grid that cuts fewer axes than others leaves those with the smallest factors whole. */
static archsim_process_grid aligned(const archsim_process_grid *grid, int axes, const int *order)
{
    archsim_process_grid moved = {.sizes = {1, 1, 1}};
    for (int axis = 0, next = 0; axis < axes; axis++) {
        if (order[axis] >= axes - cut_axes(grid)) {
            moved.wraps[axis] = grid->wraps[next];
            moved.sizes[axis] = grid->sizes[next++];
        }
    }
    return moved;
}

static size_t count_following(const archsim_learner *learner, const int *order)
{
    size_t count = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        int32_t factors[ARCHSIM_AXES];
        archsim_balanced_factors(learner->runs[run].procs, learner->axes, factors);
        archsim_process_grid grid = aligned(&learner->runs[run].grid, learner->axes, order);
        bool follows = true;
        for (int axis = 0; axis < learner->axes; axis++)
            follows &= grid.sizes[axis] == factors[order[axis]];
        count += follows;
    }
    return count;
}

const int archsim_axis_orders[ARCHSIM_AXIS_ORDERS][ARCHSIM_AXES] = {
    {0, 1, 2}, {1, 0, 2}, {2, 1, 0}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}};

static void choose_order(archsim_learner *learner)
{
    size_t best = 0, most = 0;
    for (size_t i = 0; i < (learner->axes == 3 ? ARCHSIM_AXIS_ORDERS : (size_t)learner->axes);
         i++) {
        size_t count = count_following(learner, archsim_axis_orders[i]);
        best = count > most ? i : best;
        most = count > most ? count : most;
    }
    memcpy(learner->order, archsim_axis_orders[best], sizeof learner->order);
    if (most < learner->run_count)
        archsim_learner_warn(learner,
                             "not every recording has the squarest process grid, which the "
                             "model takes unless you set grid_x, grid_y and grid_z");
}

/* Two ranks along an axis cannot show whether it wraps round; it is then like the other axes. */
static archsim_status settle_wraps(archsim_learner *learner)
{
    bool known[ARCHSIM_AXES] = {0}, any = false;
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_process_grid *grid = &learner->runs[run].grid;
        *grid = aligned(grid, learner->axes, learner->order);
        for (int axis = 0; axis < learner->axes; axis++) {
            known[axis] |= grid->sizes[axis] > 2;
            any |= learner->wraps[axis] |= grid->sizes[axis] > 2 && grid->wraps[axis];
        }
    }
    if (!known[0] && !known[1] && !known[2])
        return archsim_fail(learner->err, ARCHSIM_ERR_INPUT,
                            "the ranks form a grid, but no recording has more than two along an "
                            "axis, so left cannot be told from right; add one of %d ranks",
                            learner->axes == 3 ? 27 : 9);
    for (int axis = 0; axis < learner->axes; axis++)
        learner->wraps[axis] |= !known[axis] && any;
    for (size_t run = 0; run < learner->run_count; run++)
        memcpy(learner->runs[run].grid.wraps, learner->wraps, sizeof learner->wraps);
    return ARCHSIM_OK;
}

archsim_status archsim_grids_find(archsim_learner *learner)
{
    int axes = 0;
    for (size_t run = 0; run < learner->run_count; run++) {
        archsim_process_grid *grid = &learner->runs[run].grid;
        if (!find_grid(learner, run, grid))
            return ARCHSIM_OK;
        axes = cut_axes(grid) > axes ? cut_axes(grid) : axes;
    }
    learner->axes = axes;
    choose_order(learner);
    return settle_wraps(learner);
}
