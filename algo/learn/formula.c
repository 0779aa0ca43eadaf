/*
 * Short formulas through a few points. With so few, many fit, so each form has a cost for how
 * unlikely it is, which it must earn back by a smaller error.
 */
#include <math.h>

#include "algo/learn/model.h"

static const double cost_weight = 0.4;  /* a cost of 1 must cut the error by a third */
static const double exact_noise = 0.01; /* of a size that a program works out */

enum {
    RIMS_TRIED = 160
};

typedef struct {
    const archsim_learner *learner;
    const archsim_observations *observed;
    size_t runs[ARCHSIM_MOST_RECORDINGS], count;
    double least_scale; /* errors are relative, but to no less than this */
    double noise;
    bool is_time;
    archsim_formula best;
} search;

static double rim_of(const archsim_formula *f, int axis)
{
    return f->bare & 1U << axis ? 0 : f->rim;
}

static double term(const archsim_learner *learner, const archsim_formula *f,
                   const archsim_recorded_run *run, double members)
{
    double value = pow(run->size, f->size_power) * pow(run->procs, f->procs_power);
    for (int axis = 0; axis < ARCHSIM_AXES; axis++)
        value *= f->edges & 1U << axis ? run->edges[axis] + rim_of(f, axis) : 1;
    if (f->label != ARCHSIM_NO_LABEL)
        value *= run->labels[f->label];
    double inner = 1 - pow(run->procs, -1.0 / learner->shape.dimensions);
    if (f->inner)
        value *= f->inner == ARCHSIM_INNER_FACES
                     ? inner
                     : pow(1 + 2 * inner, learner->shape.dimensions) - 1;
    if (f->logarithm != ARCHSIM_NO_LOG)
        value *=
            log2(f->logarithm == ARCHSIM_LOG_OF_PROCS ? run->procs : 1 + run->size * run->procs);
    return f->shared ? value / fmax(members, 1) : value;
}

double archsim_formula_value(const archsim_learner *learner, const archsim_formula *formula,
                             const archsim_recorded_run *run, double members)
{
    return formula->constant + formula->coefficient * term(learner, formula, run, members);
}

bool archsim_formula_is_constant(const archsim_formula *f)
{
    return f->coefficient == 0 ||
           (f->size_power == 0 && f->procs_power == 0 && !f->edges && !f->shared && !f->inner &&
            f->label == ARCHSIM_NO_LABEL && f->logarithm == ARCHSIM_NO_LOG);
}

/* Least squares of the relative errors. Returns their sum; infinite if a part would be negative. */
static double solve(const search *s, archsim_formula *f, bool with_constant)
{
    double tt = 0, tc = 0, cc = 0, ty = 0, cy = 0, yy = 0;
    for (size_t i = 0; i < s->count; i++) {
        size_t run = s->runs[i];
        double value = s->observed->values[run], c = 1 / fmax(value, s->least_scale), y = c * value;
        double t = c * term(s->learner, f, &s->learner->runs[run], s->observed->members[run]);
        tt += t * t, tc += t * c, cc += c * c, ty += t * y, cy += c * y, yy += y * y;
    }
    double determinant = tt * cc - tc * tc;
    if (!(tt > 0) || !isfinite(tt) || (with_constant && determinant < 1e-6 * tt * cc))
        return INFINITY;
    f->coefficient = with_constant ? (ty * cc - cy * tc) / determinant : ty / tt;
    f->constant = with_constant ? (cy * tt - ty * tc) / determinant : 0;
    if (f->coefficient < 0 || f->constant < 0)
        return INFINITY;
    return fmax(yy - f->coefficient * ty - f->constant * cy, 0);
}

static bool could_win(const search *s, double cost)
{
    return log(s->noise) + cost_weight * cost < s->best.score;
}

/* Sizes are exact, so two of them may settle two numbers; a time needs a point to spare. */
static void consider(search *s, archsim_formula f, double cost, size_t numbers, bool with_constant)
{
    if (!could_win(s, cost) || (numbers > 1 && s->count < numbers + (s->is_time || cost > 2)))
        return;
    double spare = s->count > numbers ? (double)(s->count - numbers) : 1;
    f.score = log(sqrt(solve(s, &f, with_constant) / spare) + s->noise) + cost_weight * cost;
    /* A loop over the ranks, or over a row of them, makes a whole number of calls for each. */
    if (s->observed->kind == ARCHSIM_FIT_COUNT && f.procs_power > 0 && f.size_power == 0 &&
        fabs(f.coefficient - fmax(round(f.coefficient), 1)) > 0.02)
        f.score += cost_weight * 3;
    if (f.score < s->best.score)
        s->best = f;
}

static bool is_free_label(const search *s, int label)
{
    const archsim_learner *learner = s->learner;
    for (int axis = 0; axis < learner->shape.dimensions; axis++) {
        if (learner->shape.labels[axis] == label)
            return false;
    }
    return label != learner->steps_label && archsim_label_varies(learner, label);
}

static double two_digits(double value)
{
    double unit = value > 0 ? pow(10, floor(log10(value * 1.02)) - 1) : 1;
    return unit * round(value / unit);
}

/* Ghost cells and shared nodes make each edge longer by a fixed amount, but not twice as long. */
static void consider_rim(search *s, archsim_formula f, double cost)
{
    if (!f.edges || !could_win(s, cost))
        return;
    double shortest = INFINITY, least = INFINITY, best = 0;
    for (size_t i = 0; i < s->count; i++)
        shortest = fmin(shortest,
                        pow(s->learner->runs[s->runs[i]].size, 1.0 / s->learner->shape.dimensions));
    for (int fine = 0; fine < 2; fine++) {
        double centre = fine ? best : 0.2 * shortest;
        for (int i = -15; i <= (fine ? 15 : 8); i++) {
            f.rim = centre * pow(fine ? 1.012 : 1.2, i);
            double squares = solve(s, &f, false);
            best = squares < least ? f.rim : best;
            least = fmin(least, squares);
        }
    }
    f.rim = two_digits(best);
    consider(s, f, cost, 2, false);
}

static void offer(search *s, archsim_formula f, double cost)
{
    size_t numbers = cost >= 2 ? 2 : 1; /* an unusual power is as good as a fitted number */
    bool has_base =
        s->observed->kind == ARCHSIM_FIT_MEMORY || s->observed->kind == ARCHSIM_FIT_OTHER_TIME;
    for (f.label = ARCHSIM_NO_LABEL; f.label < s->learner->label_count; f.label++) {
        if (f.label != ARCHSIM_NO_LABEL && !is_free_label(s, f.label))
            continue;
        double own = cost + (f.label == ARCHSIM_NO_LABEL ? 0 : 0.7);
        consider(s, f, own, numbers, false);
        if (!has_base)
            consider_rim(s, f, own + 0.8);
        /* Beside a constant, a steep power fits any slight rise, and then swamps a large run. */
        if (f.size_power <= 1)
            consider(s, f, own + (has_base ? 0.2 : 1.2), numbers + 1, true);
    }
}

/* A time that seems to grow with procs would swamp a large run, so that needs the best evidence. */
static void offer_powers(search *s, double procs_cost)
{
    static const double sizes[] = {0, 1, 1 / 3.0, 0.5, 2 / 3.0, 4 / 3.0, 1.5, 2};
    static const double procs[] = {0, 1, -1, 0.5, -0.5, 1 / 3.0, -1 / 3.0, 2 / 3.0};
    for (size_t i = 0; i < ARCHSIM_COUNT(sizes); i++) {
        for (size_t j = 0; j < ARCHSIM_COUNT(procs); j++) {
            double cost = j > 0 ? procs_cost : s->is_time && sizes[i] > 1 ? 3 : 2.5;
            cost += i > 1 && j > 0 && sizes[i] != procs[j] ? 0.5 : 0;
            offer(s, (archsim_formula){.size_power = sizes[i], .procs_power = procs[j]}, cost);
        }
    }
}

static bool has_surfaces(const archsim_learner *learner)
{
    return learner->axes > 0 || archsim_learnt_gridless(learner);
}

static void offer_all(search *s)
{
    archsim_fit_kind kind = s->observed->kind;
    int dimensions = s->learner->shape.dimensions;
    unsigned all = (1U << dimensions) - 1;
    double surface = 1 - 1.0 / dimensions, spread = kind == ARCHSIM_FIT_TIME ? 3.5 : 1;
    bool is_bulk = s->is_time || kind == ARCHSIM_FIT_MEMORY, is_halo = kind <= ARCHSIM_FIT_CUT;
    if (kind == ARCHSIM_FIT_FACE)
        offer(s, (archsim_formula){.edges = all & ~s->observed->side}, 0);
    if (kind != ARCHSIM_FIT_DEGREE)
        offer(s, (archsim_formula){.edges = all}, is_bulk ? 0 : is_halo ? 3 : 0.5);
    offer(s, (archsim_formula){0},
          kind == ARCHSIM_FIT_BLOCK || kind == ARCHSIM_FIT_COUNT ? 0 : 0.5);
    double without_halo = s->is_time && !has_surfaces(s->learner) ? 2 : 0;
    offer(s, (archsim_formula){.size_power = surface},
          without_halo + (kind == ARCHSIM_FIT_FACE ? 1.9 : 0.7));
    if (kind == ARCHSIM_FIT_FACE)
        return;
    offer(s, (archsim_formula){.size_power = surface, .inner = ARCHSIM_INNER_FACES},
          without_halo + (kind != ARCHSIM_FIT_CUT));
    offer(s, (archsim_formula){.inner = ARCHSIM_INNER_FACES}, kind == ARCHSIM_FIT_DEGREE ? 0 : 1.5);
    if (kind == ARCHSIM_FIT_DEGREE)
        offer(s, (archsim_formula){.inner = ARCHSIM_ALL_NEIGHBOURS}, 0);
    if (s->is_time)
        offer(s, (archsim_formula){.size_power = 1, .logarithm = ARCHSIM_LOG_OF_PROBLEM}, 1.2);
    else
        offer(s, (archsim_formula){.logarithm = ARCHSIM_LOG_OF_PROCS}, 1.5 + 2 * is_halo);
    if (kind == ARCHSIM_FIT_COUNT) /* as the levels of a multigrid solver */
        offer(s, (archsim_formula){.logarithm = ARCHSIM_LOG_OF_PROBLEM}, 1.2);
    /* Neighbours grow in number until each part has them all round, and then no more. */
    if (is_halo || kind == ARCHSIM_FIT_DEGREE)
        spread = 4;
    if (!s->is_time)
        offer(s, (archsim_formula){.size_power = 1, .shared = true}, spread - 0.5);
    offer(s, (archsim_formula){.size_power = 1, .procs_power = 1}, spread + s->is_time * 0.5);
    offer(s, (archsim_formula){.procs_power = 1}, spread + s->is_time * 0.9);
    offer_powers(s, spread > 1 || s->is_time ? 4 : 2.5);
}

archsim_formula archsim_formula_fit(const archsim_learner *learner,
                                    const archsim_observations *observed)
{
    search s = {.learner = learner,
                .observed = observed,
                .is_time = observed->kind >= ARCHSIM_FIT_TIME,
                .best = {.label = ARCHSIM_NO_LABEL, .score = INFINITY}};
    s.noise = s.is_time ? 0.06
              : observed->kind == ARCHSIM_FIT_FACE || observed->kind == ARCHSIM_FIT_BLOCK
                  ? exact_noise
                  : 0.04;
    /* What only the left-out recording has is part of the program's outline, and stays. */
    for (int pass = 0; pass < 2 && s.count == 0; pass++) {
        for (size_t run = 0; run < learner->run_count; run++) {
            if (isnan(observed->values[run]) || (run == learner->left_out && pass == 0))
                continue;
            s.runs[s.count++] = run;
            s.least_scale = fmax(s.least_scale, 1e-3 * observed->values[run]);
        }
    }
    if (s.least_scale > 0)
        offer_all(&s);
    if (!isfinite(s.best.score))
        s.best = (archsim_formula){.label = ARCHSIM_NO_LABEL};
    return s.best;
}

/* One coefficient for all faces, each with a rim along the axes that come before its own. */
static double solve_faces(const archsim_learner *learner, const archsim_observations *observed,
                          const int *order, double rim, archsim_formula *faces)
{
    unsigned all = (1U << learner->shape.dimensions) - 1, earlier = 0;
    double sum = 0, squares = 0, count = 0;
    for (int i = 0; i < ARCHSIM_AXES; earlier |= 1U << order[i++]) {
        unsigned side = 1U << order[i];
        faces[side] = (archsim_formula){
            .edges = all & ~side, .rim = rim, .bare = ~earlier, .label = ARCHSIM_NO_LABEL};
        for (size_t run = 0; run < learner->run_count; run++) {
            if (run == learner->left_out || !(observed[side].values[run] > 0))
                continue;
            double t =
                term(learner, &faces[side], &learner->runs[run], 1) / observed[side].values[run];
            sum += t, squares += t * t, count++;
        }
    }
    for (int axis = 0; axis < ARCHSIM_AXES; axis++)
        faces[1U << axis].coefficient = sum / squares;
    return count > 3 ? sqrt(fmax(count - sum * sum / squares, 0) / (count - 2)) : (double)INFINITY;
}

/* Many programs exchange along one axis after the other, and pass on the ghosts that they have. */
void archsim_faces_fit(const archsim_learner *learner, const archsim_observations *observed,
                       archsim_formula *formulas)
{
    double score = 0, faces = 0, shortest = INFINITY;
    for (int axis = 0; axis < learner->axes; axis++) {
        const archsim_formula *own = &formulas[1U << axis];
        score += own->coefficient > 0 ? own->score : 0;
        faces += own->coefficient > 0;
        for (size_t run = 0; run < learner->run_count; run++)
            shortest = fmin(shortest, learner->runs[run].edges[axis]);
    }
    if (faces < 2)
        return;
    archsim_formula tried[ARCHSIM_SIDES], best[ARCHSIM_SIDES];
    double least = INFINITY;
    for (int i = 0; i <= RIMS_TRIED; i++) {
        double rim = i ? two_digits(shortest * pow(0.97, RIMS_TRIED - i)) : 0;
        for (int order = 0; order < (i ? ARCHSIM_AXIS_ORDERS : 1); order++) {
            double misfit = solve_faces(learner, observed, archsim_axis_orders[order], rim, tried);
            double own = log(misfit + exact_noise) - cost_weight * (i ? 0.5 : 1);
            if (own < least) {
                least = own;
                memcpy(best, tried, sizeof best);
            }
        }
    }
    for (int axis = 0; least < score / faces && axis < learner->axes; axis++) {
        if (formulas[1U << axis].coefficient > 0)
            formulas[1U << axis] = best[1U << axis];
    }
}

static const char *amount_text(archsim_learner *learner, double value, archsim_dimension dimension)
{
    static const char *const time_units[] = {"s", "ms", "us", "ns"};
    const char *unit = archsim_dimension_equal(dimension, ARCHSIM_SIZE) ? "B" : "";
    if (archsim_dimension_equal(dimension, ARCHSIM_TIME)) {
        size_t i = 0;
        for (; i + 1 < ARCHSIM_COUNT(time_units) && value < 1; i++)
            value *= 1000;
        return archsim_learner_text(learner, value < 999 ? "%.3g%s" : "%.0f%s", value,
                                    time_units[i]);
    }
    return archsim_learner_text(learner, value < 999 ? "%.4g%s" : "%.0f%s", value, unit);
}

static const char *power_text(archsim_learner *learner, const char *name, double power)
{
    double size = fabs(power);
    char sign = power > 0 ? '*' : '/';
    if (size == 0 || size == 1)
        return size > 0 ? archsim_learner_text(learner, " %c %s", sign, name) : "";
    if (fmod(size, 0.5) == 0)
        return archsim_learner_text(learner, " %c %s ^ %g", sign, name, size);
    return archsim_learner_text(learner, " %c %s ^ (%.0f / 3)", sign, name, 3 * size);
}

static const char *edges_text(archsim_learner *learner, const archsim_formula *f)
{
    if (f->rim == 0 && f->edges == (1U << learner->shape.dimensions) - 1)
        return " * local_size";
    const char *text = "";
    for (int axis = 0; axis < ARCHSIM_AXES; axis++) {
        if (f->edges & 1U << axis && rim_of(f, axis) > 0)
            text = archsim_learner_text(learner, "%s * (edge_%c + %g)", text, 'x' + axis, f->rim);
        else if (f->edges & 1U << axis)
            text = archsim_learner_text(learner, "%s * edge_%c", text, 'x' + axis);
    }
    return text;
}

const char *archsim_formula_text(archsim_learner *learner, const archsim_formula *f, double scale,
                                 archsim_dimension dimension, const char *members)
{
    static const char *const logarithms[] = {"", " * log2(procs)",
                                             " * log2(1 + local_size * procs)"};
    if (archsim_formula_is_constant(f))
        return amount_text(learner, scale * (f->coefficient + f->constant), dimension);
    const char *text = archsim_learner_text(
        learner, "%s%s%s%s%s%s%s%s", amount_text(learner, scale * f->coefficient, dimension),
        f->label == ARCHSIM_NO_LABEL ? "" : power_text(learner, learner->labels[f->label], 1),
        edges_text(learner, f), power_text(learner, "local_size", f->size_power),
        !f->inner ? ""
        : f->inner == ARCHSIM_INNER_FACES
            ? " * inner_share"
            : archsim_learner_text(learner, " * ((1 + 2 * inner_share) ^ %d - 1)",
                                   learner->shape.dimensions),
        logarithms[f->logarithm], power_text(learner, "procs", f->procs_power),
        power_text(learner, members, -f->shared));
    if (f->constant == 0)
        return text;
    return archsim_learner_text(learner, "(%s + %s)",
                                amount_text(learner, scale * f->constant, dimension), text);
}
