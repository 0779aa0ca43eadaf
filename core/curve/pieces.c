/* Curves made of cubic pieces: the interpolations and spline regression. */
#include <gsl/gsl_bspline.h>
#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>

#include "core/curve/method.h"

static double width(const archsim_curve *curve, size_t piece)
{
    return curve->points[piece + 1].x[0] - curve->points[piece].x[0];
}

static double secant(const archsim_curve *curve, size_t piece)
{
    return (curve->points[piece + 1].y - curve->points[piece].y) / width(curve, piece);
}

/* From the slopes at a third and two thirds of the way, which are exact for any cubic and keep
 * clear of the corners that linear and Akima curves have at the points. */
static archsim_curve_piece piece_through(double first, double last, double third, double two_thirds)
{
    double rise = last - first, cubic = 6 * (rise - (third + two_thirds) / 2);
    double square = 1.5 * (two_thirds - third) - 1.5 * cubic;
    return (archsim_curve_piece){{first, rise - square - cubic, square, cubic}};
}

/* The power law from an end to the first point at least a factor of two further in: nearer points
 * would turn their noise into a slope. */
static double end_power(const archsim_curve *curve, bool upper)
{
    const archsim_curve_point *end = &curve->points[upper ? curve->count - 1 : 0], *inner = end;
    for (size_t i = 1; i < curve->count && fabs(log2(inner->x[0] / end->x[0])) < 1; i++) {
        const archsim_curve_point *next = upper ? inner - 1 : inner + 1;
        if (next->x[0] == 0)
            return inner == end ? fmax(0, 1 - next->y / end->y)
                                : log(inner->y / end->y) / log(inner->x[0] / end->x[0]);
        inner = next;
    }
    return inner == end ? 0 : log(inner->y / end->y) / log(inner->x[0] / end->x[0]);
}

static bool start_pieces(archsim_curve *curve, archsim_arena *arena)
{
    curve->power_below = end_power(curve, false);
    curve->power_above = end_power(curve, true);
    curve->pieces = archsim_arena_alloc(arena, curve->count - 1, sizeof *curve->pieces);
    return curve->pieces != NULL;
}

/* GSL's interpolants become plain coefficients, which need no accelerator and no release. */
static bool interpolate(archsim_curve *curve, const gsl_interp_type *type, archsim_arena *arena)
{
    size_t count = curve->count;
    double *x = calloc(count, 2 * sizeof *x);
    gsl_interp *interp = gsl_interp_alloc(type, count);
    bool done = x && interp && start_pieces(curve, arena);
    if (done) {
        double *y = x + count;
        for (size_t i = 0; i < count; i++) {
            x[i] = curve->points[i].x[0];
            y[i] = curve->points[i].y;
        }
        done = gsl_interp_init(interp, x, y, count) == GSL_SUCCESS;
        for (size_t i = 0; done && i + 1 < count; i++) {
            double step = width(curve, i);
            double third = gsl_interp_eval_deriv(interp, x, y, x[i] + step / 3, NULL);
            double two_thirds = gsl_interp_eval_deriv(interp, x, y, x[i + 1] - step / 3, NULL);
            curve->pieces[i] = piece_through(y[i], y[i + 1], third * step, two_thirds * step);
        }
    }
    gsl_interp_free(interp);
    free(x);
    return done;
}

bool archsim_curve_linear(archsim_curve *curve, archsim_arena *arena)
{
    return interpolate(curve, gsl_interp_linear, arena);
}

bool archsim_curve_cubic(archsim_curve *curve, archsim_arena *arena)
{
    return interpolate(curve, gsl_interp_cspline, arena);
}

bool archsim_curve_akima(archsim_curve *curve, archsim_arena *arena)
{
    return interpolate(curve, gsl_interp_akima, arena);
}

/* A one-sided three-point slope, held back so that the end piece stays monotone. */
static double pchip_end_slope(const archsim_curve *curve, size_t outer, size_t inner)
{
    double near = secant(curve, outer), far = secant(curve, inner);
    double share = width(curve, outer) / (width(curve, outer) + width(curve, inner));
    double slope = near + share * (near - far);
    if (slope * near <= 0)
        return 0;
    return fabs(slope) > 3 * fabs(near) ? 3 * near : slope;
}

/* Fritsch and Butland's weighted harmonic mean. GSL has no PCHIP. */
static double pchip_slope(const archsim_curve *curve, size_t point)
{
    if (curve->count == 2)
        return secant(curve, 0);
    if (point == 0)
        return pchip_end_slope(curve, 0, 1);
    if (point == curve->count - 1)
        return pchip_end_slope(curve, point - 1, point - 2);
    double before = secant(curve, point - 1), after = secant(curve, point);
    if (before * after <= 0)
        return 0;
    double weight_before = 2 * width(curve, point) + width(curve, point - 1);
    double weight_after = width(curve, point) + 2 * width(curve, point - 1);
    return (weight_before + weight_after) / (weight_before / before + weight_after / after);
}

bool archsim_curve_pchip(archsim_curve *curve, archsim_arena *arena)
{
    if (!start_pieces(curve, arena))
        return false;
    for (size_t i = 0; i + 1 < curve->count; i++) {
        double rise = curve->points[i + 1].y - curve->points[i].y;
        double first = pchip_slope(curve, i) * width(curve, i);
        double last = pchip_slope(curve, i + 1) * width(curve, i);
        curve->pieces[i] = (archsim_curve_piece){
            {curve->points[i].y, first, 3 * rise - 2 * first - last, first + last - 2 * rise}};
    }
    return true;
}

/* Measurements are usually spaced by factors, so the knots are too. */
static double spline_position(const archsim_curve *curve, size_t point)
{
    double shift = curve->low[0] > 0 ? 0 : curve->points[1].x[0];
    double low = log(curve->low[0] + shift), high = log(curve->high[0] + shift);
    return fmin(1, fmax(0, (log(curve->points[point].x[0] + shift) - low) / (high - low)));
}

static void smooth(archsim_curve *curve, gsl_bspline_workspace *spline, archsim_squares *squares)
{
    size_t columns = squares->columns = gsl_bspline_ncoeffs(spline);
    gsl_bspline_knots_uniform(0, 1, spline);
    for (size_t i = 0; i < curve->count; i++) {
        gsl_vector_view row = gsl_vector_view_array(squares->matrix + i * columns, columns);
        gsl_bspline_eval(spline_position(curve, i), &row.vector, spline);
        squares->target[i] = log(curve->points[i].y);
    }
    if (!isfinite(archsim_squares_solve(squares)))
        return;
    gsl_vector_view basis = gsl_vector_view_array(squares->matrix, columns);
    for (size_t i = 0; i < curve->count; i++) {
        double logarithm = 0;
        gsl_bspline_eval(spline_position(curve, i), &basis.vector, spline);
        for (size_t j = 0; j < columns; j++)
            logarithm += squares->matrix[j] * squares->solution[j];
        curve->points[i].y = exp(logarithm);
    }
}

/* A cubic B-spline of the logarithms, with a knot for every four points, replaces the means. */
bool archsim_curve_spline(archsim_curve *curve, archsim_arena *arena)
{
    size_t knots = 1 + curve->count / 4, most = ARCHSIM_SQUARES_MAX_COLUMNS - 2;
    gsl_bspline_workspace *spline = gsl_bspline_alloc(4, knots < most ? knots : most);
    archsim_squares squares;
    bool done = archsim_squares_init(&squares, curve->count) && spline;
    if (done)
        smooth(curve, spline, &squares);
    free(squares.matrix);
    gsl_bspline_free(spline);
    return done && archsim_curve_pchip(curve, arena);
}

double archsim_pieces_at(const archsim_curve *curve, double x)
{
    if (x < curve->low[0])
        return curve->points[0].y * pow(x / curve->low[0], curve->power_below);
    if (x >= curve->high[0])
        return curve->points[curve->count - 1].y * pow(x / curve->high[0], curve->power_above);
    size_t i = archsim_curve_locate(curve, x);
    const double *c = curve->pieces[i].coefficients;
    double t = (x - curve->points[i].x[0]) / width(curve, i);
    /* Cubic and Akima curves swing past their points, even below zero. */
    double least = fmin(curve->points[i].y, curve->points[i + 1].y) / 2;
    return fmax(least, c[0] + t * (c[1] + t * (c[2] + t * c[3])));
}
