/* What the methods of curve.c share. */
#ifndef ARCHSIM_CURVE_METHOD_H
#define ARCHSIM_CURVE_METHOD_H

#include "core/curve/curve.h"

enum {
    ARCHSIM_LAW_MAX_TERMS = 4
};

/** The mean of the repeats at one x. Its error and jitter are shares of y. */
typedef struct {
    double x[ARCHSIM_CURVE_MAX_INPUTS];
    double y, error, jitter;
} archsim_curve_point;

/** coefficient * the product over the inputs of x^power * log2(x)^logs */
typedef struct {
    double coefficient;
    double power[ARCHSIM_CURVE_MAX_INPUTS];
    int logs[ARCHSIM_CURVE_MAX_INPUTS];
} archsim_law_term;

typedef struct {
    const char *name;
    archsim_law_term terms[ARCHSIM_LAW_MAX_TERMS];
    size_t term_count;
    size_t freedom; /* how many numbers were fitted or chosen */
    double squares; /* the sum of squared relative residuals; infinite if the fit failed */
} archsim_law;

/** Between two points: a cubic in the share of the way from the first to the second. */
typedef struct {
    double coefficients[4];
} archsim_curve_piece;

struct archsim_curve {
    archsim_curve_point *points; /* sorted by x */
    size_t count, inputs;
    double low[ARCHSIM_CURVE_MAX_INPUTS], high[ARCHSIM_CURVE_MAX_INPUTS];
    double least_y;
    bool hold_ends;
    const char *method, *formula;

    archsim_curve_piece *pieces; /* count - 1 of them; NULL for a law */
    double power_below, power_above;
    archsim_law law;
};

/* Each fills in the curve's pieces or its law, and is false when memory runs out. */
typedef bool archsim_curve_builder(archsim_curve *curve, archsim_arena *arena);

archsim_curve_builder archsim_curve_linear, archsim_curve_cubic, archsim_curve_akima,
    archsim_curve_pchip, archsim_curve_spline;
archsim_curve_builder archsim_curve_simplest, archsim_curve_amdahl, archsim_curve_power,
    archsim_curve_log, archsim_curve_terms, archsim_curve_polynomial;

double archsim_pieces_at(const archsim_curve *curve, double x);
double archsim_law_at(const archsim_curve *curve, const double *x);

/** NULL when memory runs out. */
const char *archsim_law_formula(const archsim_curve *curve, const char *const *names,
                                archsim_arena *arena);

/** Of a curve with one input and several points: the last point but one, at most, not above x. */
size_t archsim_curve_locate(const archsim_curve *curve, double x);

enum {
    ARCHSIM_SQUARES_MAX_COLUMNS = 12
};

/** Linear least squares. Fill in `matrix` by rows of `columns` values, and `target`. */
typedef struct {
    size_t rows, columns;
    double *matrix, *target;
    double damping; /* each coefficient but the first also counts, times this, as a residual */
    double solution[ARCHSIM_SQUARES_MAX_COLUMNS];
} archsim_squares;

/** Makes room for any number of columns. Release with free(squares->matrix). */
bool archsim_squares_init(archsim_squares *squares, size_t rows);

/** The sum of squared residuals; infinite if there is no solution. Overwrites the matrix. */
double archsim_squares_solve(archsim_squares *squares);

#endif
