#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/curve/method.h"

/* Settles columns that the data cannot tell apart, and moves no other solution visibly. */
static const double ridge = 1e-8;

bool archsim_squares_init(archsim_squares *squares, size_t rows)
{
    size_t height = rows + ARCHSIM_SQUARES_MAX_COLUMNS;
    /* The matrix, then the target, then the residuals. */
    double *room = calloc(height, (ARCHSIM_SQUARES_MAX_COLUMNS + 2) * sizeof *room);
    *squares = (archsim_squares){.rows = rows, .matrix = room};
    if (room)
        squares->target = room + height * ARCHSIM_SQUARES_MAX_COLUMNS;
    return room != NULL;
}

double archsim_squares_solve(archsim_squares *squares)
{
    size_t rows = squares->rows, columns = squares->columns, height = rows + columns;
    double norms[ARCHSIM_SQUARES_MAX_COLUMNS], reflections[ARCHSIM_SQUARES_MAX_COLUMNS];
    memset(squares->matrix + rows * columns, 0, columns * columns * sizeof *squares->matrix);
    memset(squares->target + rows, 0, columns * sizeof *squares->target);

    gsl_matrix_view matrix = gsl_matrix_view_array(squares->matrix, height, columns);
    for (size_t j = 0; j < columns; j++) {
        gsl_vector_view column = gsl_matrix_column(&matrix.matrix, j);
        norms[j] = gsl_blas_dnrm2(&column.vector);
        if (!isfinite(norms[j]))
            return INFINITY;
        if (norms[j] == 0)
            norms[j] = 1;
        gsl_vector_scale(&column.vector, 1 / norms[j]);
        gsl_vector_set(&column.vector, rows + j,
                       j ? fmax(ridge, squares->damping / norms[j]) : ridge);
    }

    gsl_vector_view tau = gsl_vector_view_array(reflections, columns);
    gsl_vector_view target = gsl_vector_view_array(squares->target, height);
    gsl_vector_view residuals = gsl_vector_view_array(squares->target + height, height);
    gsl_vector_view solution = gsl_vector_view_array(squares->solution, columns);
    gsl_linalg_QR_decomp(&matrix.matrix, &tau.vector);
    gsl_linalg_QR_lssolve(&matrix.matrix, &tau.vector, &target.vector, &solution.vector,
                          &residuals.vector);
    for (size_t j = 0; j < columns; j++)
        squares->solution[j] /= norms[j];
    double norm = gsl_blas_dnrm2(&residuals.vector);
    return isfinite(norm) ? norm * norm : INFINITY;
}
