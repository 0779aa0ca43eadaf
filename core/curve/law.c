/* Scaling laws: short sums of powers and logarithms, fitted in relative error. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/curve/method.h"

/* No timing is better than this, so neither is a law that comes closer. */
static const double finest_error = 0.003;

/* How far an exponent may well be from zero. It settles those that the points cannot tell apart. */
static const double usual_exponent = 3;

/* Terms are chosen on at most this many points, and then fitted to all. */
static const size_t most_searched = 400;

typedef struct {
    const archsim_curve *curve;
    archsim_squares squares;
    size_t varied[ARCHSIM_CURVE_MAX_INPUTS]; /* the inputs that take several values */
    size_t varied_count;
    archsim_law power; /* the fitted power law, from which other laws start */
    bool strong; /* the time falls with the first input, so no term grows faster than that does */
} fitter;

static double term_shape(const archsim_law_term *term, const double *x, size_t inputs)
{
    double shape = 1;
    for (size_t i = 0; i < inputs; i++) {
        if (term->power[i] != 0)
            shape *= pow(x[i], term->power[i]);
        for (int k = 0; k < term->logs[i]; k++)
            shape *= log2(fmax(x[i], 1));
    }
    return shape;
}

static void fit_signed(fitter *fit, archsim_law *law)
{
    const archsim_curve *curve = fit->curve;
    double *cell = fit->squares.matrix;
    bool all = fit->squares.rows == curve->count;
    for (size_t i = 0; i < fit->squares.rows; i++) {
        const archsim_curve_point *point = &curve->points[all ? i : archsim_mix(i) % curve->count];
        for (size_t j = 0; j < law->term_count; j++)
            *cell++ = term_shape(&law->terms[j], point->x, curve->inputs) / point->y;
        fit->squares.target[i] = 1;
    }
    fit->squares.columns = law->term_count;
    law->squares = archsim_squares_solve(&fit->squares);
    for (size_t j = 0; j < law->term_count; j++)
        law->terms[j].coefficient = fit->squares.solution[j];
}

/* A cost cannot be negative, so a term that comes out so is left out. */
static archsim_law fit_positive(fitter *fit, archsim_law law)
{
    for (;;) {
        fit_signed(fit, &law);
        size_t j = 0;
        while (j < law.term_count && law.terms[j].coefficient > 0)
            j++;
        if (j == law.term_count || law.term_count == 1 || !isfinite(law.squares))
            return law;
        law.term_count--;
        memmove(&law.terms[j], &law.terms[j + 1], (law.term_count - j) * sizeof law.terms[0]);
    }
}

static archsim_law constant_law(fitter *fit)
{
    return fit_positive(fit, (archsim_law){.name = "constant", .term_count = 1, .freedom = 1});
}

/* A straight line through the logarithms. An input that reaches zero stays out of it. */
static double solve_exponents(fitter *fit, double damping)
{
    const archsim_curve *curve = fit->curve;
    double *cell = fit->squares.matrix;
    for (size_t i = 0; i < curve->count; i++) {
        *cell++ = 1;
        for (size_t j = 0; j < fit->varied_count; j++) {
            double low = curve->low[fit->varied[j]];
            *cell++ = low > 0 ? log(curve->points[i].x[fit->varied[j]] / low) : 0;
        }
        fit->squares.target[i] = log(curve->points[i].y);
    }
    fit->squares.columns = 1 + fit->varied_count;
    fit->squares.damping = damping;
    double squares = archsim_squares_solve(&fit->squares);
    fit->squares.damping = 0;
    return squares;
}

/* Inputs that nearly follow each other would turn noise into vast exponents, so it damps them. */
static archsim_law fit_power(fitter *fit)
{
    archsim_law law = {.name = "power", .term_count = 1, .freedom = 1 + fit->varied_count};
    double squares = solve_exponents(fit, 0);
    double largest = 0, spare = fmax(1, (double)fit->curve->count - (double)law.freedom);
    for (size_t j = 0; j < fit->varied_count; j++)
        largest = fmax(largest, fabs(fit->squares.solution[j + 1]));
    if (fit->varied_count > 1 && isfinite(squares) && largest > usual_exponent)
        squares = solve_exponents(fit, sqrt(squares / spare) / usual_exponent);
    for (size_t j = 0; isfinite(squares) && j < fit->varied_count; j++)
        law.terms[0].power[fit->varied[j]] = fit->squares.solution[j + 1];
    return fit_positive(fit, law);
}

static archsim_law power_law(fitter *fit)
{
    return fit->power;
}

/* Terms in successive powers of the first varied input, times the power law of the others. */
static archsim_law leading_terms(const fitter *fit, const char *name, size_t count, int step)
{
    archsim_law law = {.name = name, .term_count = count, .freedom = count + fit->varied_count - 1};
    for (size_t j = 0; j < count; j++) {
        law.terms[j] = fit->power.terms[0];
        law.terms[j].power[fit->varied[0]] = (double)j * step;
    }
    return law;
}

static archsim_law amdahl_law(fitter *fit)
{
    return fit_positive(fit, leading_terms(fit, "amdahl", 2, -1));
}

static archsim_law line_law(fitter *fit)
{
    return fit_positive(fit, leading_terms(fit, "polynomial", 2, 1));
}

/* Its constant may be negative: that only says from what size the doublings are counted. */
static archsim_law log_law(fitter *fit)
{
    archsim_law law = leading_terms(fit, "log", 2, 0);
    law.terms[1].logs[fit->varied[0]] = 1;
    fit_signed(fit, &law);
    return law.terms[1].coefficient > 0 ? law : fit_positive(fit, law);
}

static double law_misfit(const fitter *fit, const archsim_law *law)
{
    return sqrt(law->squares / fmax(1, (double)fit->curve->count - (double)law->freedom));
}

/* The relative error to expect of a law on a new point in the measured range. */
static double law_error(const fitter *fit, const archsim_law *law)
{
    return hypot(law_misfit(fit, law), finest_error);
}

/* A law with more freedom must earn it, and the fewer points are left to check it, the more. */
static bool clearly_better(const fitter *fit, const archsim_law *law, const archsim_law *simpler,
                           double margin)
{
    if (!isfinite(simpler->squares))
        return isfinite(law->squares);
    if (law->freedom >= fit->curve->count)
        return false;
    double spare = (double)(fit->curve->count - law->freedom);
    return law_error(fit, law) * margin * (1 + 2 / spare) < law_error(fit, simpler);
}

static archsim_law polynomial_law(fitter *fit)
{
    archsim_law best = {.squares = INFINITY};
    for (size_t count = 2; count <= ARCHSIM_LAW_MAX_TERMS; count++) {
        archsim_law law = leading_terms(fit, "polynomial", count, 1);
        fit_signed(fit, &law);
        if (clearly_better(fit, &law, &best, 1))
            best = law;
    }
    return best;
}

/* Try each usual factor for one input of one term; true if one fits better than *best. */
static bool improve_factor(fitter *fit, archsim_law *shape, size_t term, size_t input,
                           archsim_law *best)
{
    static const double powers[] = {0,       1,        -1,      2,        3,   0.5, -0.5,
                                    1.0 / 3, -1.0 / 3, 2.0 / 3, -2.0 / 3, 1.5, 4};
    archsim_law trial = *shape;
    bool improved = false;
    for (int logs = 0; logs <= 2; logs++) {
        for (size_t i = 0; i < ARCHSIM_COUNT(powers); i++) {
            if (fit->strong && input == 0 && (powers[i] > 1 || (powers[i] == 1 && logs > 0)))
                continue;
            trial.terms[term].power[input] = powers[i];
            trial.terms[term].logs[input] = logs;
            archsim_law law = fit_positive(fit, trial);
            if (law.squares < 0.99 * best->squares - 1e-14) {
                *best = law;
                *shape = trial;
                improved = true;
            }
        }
    }
    return improved;
}

/* Change one factor at a time while that helps. Term 0 stays the constant. */
static archsim_law descend(fitter *fit, archsim_law *shape)
{
    size_t count = fit->curve->count;
    fit->squares.rows = count < most_searched ? count : most_searched;
    archsim_law best = fit_positive(fit, *shape);
    bool improved = true;
    for (int round = 0; improved && round < 5; round++) {
        improved = false;
        for (size_t term = shape->term_count - 1; term > 0; term--) {
            for (size_t j = 0; j < fit->varied_count; j++)
                improved |= improve_factor(fit, shape, term, fit->varied[j], &best);
        }
    }
    fit->squares.rows = count;
    return fit_positive(fit, best);
}

/* A constant and one or two terms, each a product of the usual powers and logarithms. */
static archsim_law terms_law(fitter *fit)
{
    archsim_law shape = {.name = "terms", .term_count = 2, .freedom = 2 + fit->varied_count};
    for (size_t j = 0; j < fit->varied_count; j++)
        shape.terms[1].power[fit->varied[j]] = round(fit->power.terms[0].power[fit->varied[j]]);
    archsim_law divided = shape, one = descend(fit, &shape);

    /* Two starts: the best single term, and work that the first input divides. */
    divided.terms[1].power[fit->varied[0]] = -1;
    shape.term_count = divided.term_count = 3;
    shape.freedom = divided.freedom = one.freedom + 1 + fit->varied_count;
    if (shape.freedom >= fit->curve->count)
        return one;
    archsim_law two = descend(fit, &shape), other = descend(fit, &divided);
    if (other.squares < two.squares)
        two = other;
    return clearly_better(fit, &two, &one, 1.25) ? two : one;
}

static bool falls_with_first(const fitter *fit, const archsim_law *amdahl)
{
    return isfinite(amdahl->squares) && fit->varied[0] == 0 &&
           amdahl->terms[amdahl->term_count - 1].power[0] < 0 && fit->power.terms[0].power[0] < 0;
}

/* Strong scaling is Amdahl's unless another law is far better: freer laws follow the last runs'
 * noise, and then miss the larger ones by more. */
static archsim_law simplest_law(fitter *fit)
{
    static archsim_law (*const equals[])(fitter *) = {amdahl_law, line_law, power_law, log_law};
    archsim_law best = {.squares = INFINITY};
    for (size_t i = 0; i < ARCHSIM_COUNT(equals); i++) {
        archsim_law law = equals[i](fit);
        if (law_error(fit, &law) < 0.999 * law_error(fit, &best))
            best = law;
    }
    archsim_law amdahl = amdahl_law(fit);
    fit->strong = falls_with_first(fit, &amdahl);
    archsim_law terms = terms_law(fit);
    if (clearly_better(fit, &terms, &best, 2))
        best = terms;
    return fit->strong && !clearly_better(fit, &best, &amdahl, 2) ? amdahl : best;
}

static bool build(archsim_curve *curve, archsim_law (*choose)(fitter *))
{
    fitter fit = {.curve = curve};
    if (!archsim_squares_init(&fit.squares, curve->count))
        return false;
    for (size_t i = 0; i < curve->inputs; i++) {
        if (curve->low[i] < curve->high[i])
            fit.varied[fit.varied_count++] = i;
    }
    curve->law.squares = INFINITY;
    if (fit.varied_count) {
        fit.power = fit_power(&fit);
        curve->law = choose(&fit);
    }
    if (!isfinite(curve->law.squares))
        curve->law = constant_law(&fit);
    curve->method = curve->law.name;
    free(fit.squares.matrix);
    return true;
}

#define LAW_BUILDER(name)                                                                          \
    bool archsim_curve_##name(archsim_curve *curve, archsim_arena *arena)                          \
    {                                                                                              \
        (void)arena;                                                                               \
        return build(curve, name##_law);                                                           \
    }

LAW_BUILDER(simplest)
LAW_BUILDER(amdahl)
LAW_BUILDER(power)
LAW_BUILDER(log)
LAW_BUILDER(terms)
LAW_BUILDER(polynomial)

double archsim_law_at(const archsim_curve *curve, const double *x)
{
    double sum = 0;
    bool subtracts = false;
    for (size_t j = 0; j < curve->law.term_count; j++) {
        const archsim_law_term *term = &curve->law.terms[j];
        sum += term->coefficient * term_shape(term, x, curve->inputs);
        subtracts |= term->coefficient < 0;
    }
    if (!subtracts && sum > 0)
        return sum;
    /* Where a law heads for zero, it gives way to one that only falls in proportion. */
    return fmax(sum, curve->least_y / 2 / archsim_curve_stretch(curve, x));
}

static const char *append_factor(const char *text, const char *name, double power, int logs,
                                 archsim_arena *arena)
{
    if (text && logs)
        text = archsim_arena_printf(arena, "%s * log2(%s)%s", text, name, logs > 1 ? "^2" : "");
    if (text && fabs(power) >= 5e-4)
        text = archsim_arena_printf(arena, "%s %c %s", text, power < 0 ? '/' : '*', name);
    if (text && fabs(power) >= 5e-4 && fabs(fabs(power) - 1) >= 5e-3)
        text = archsim_arena_printf(arena, "%s^%.3g", text, fabs(power));
    return text;
}

const char *archsim_law_formula(const archsim_curve *curve, const char *const *names,
                                archsim_arena *arena)
{
    static const char *const unnamed[ARCHSIM_CURVE_MAX_INPUTS] = {"x",  "x2", "x3", "x4",
                                                                  "x5", "x6", "x7", "x8"};
    const char *text = "";
    for (size_t j = 0; text && j < curve->law.term_count; j++) {
        const archsim_law_term *term = &curve->law.terms[j];
        const char *sign = term->coefficient < 0 ? (j ? " - " : "-") : (j ? " + " : "");
        text = archsim_arena_printf(arena, "%s%s%.4g", text, sign, fabs(term->coefficient));
        for (size_t i = 0; i < curve->inputs; i++)
            text = append_factor(text, (names ? names : unnamed)[i], term->power[i], term->logs[i],
                                 arena);
    }
    return text;
}
