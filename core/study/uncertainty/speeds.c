#include "core/study/uncertainty/speeds.h"

#include <math.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

#include "core/base/map.h"
#include "core/curve/curve.h"
#include "core/study/uncertainty/shares.h"

/* No machine repeats a run more closely than this, whatever a few runs suggest. */
#define LEAST_NOISE 0.02

/* A speed is open while it keeps this share of its prior's deviation. */
#define OPEN_SHARE 0.6

/* An open speed is worth a rerun if it may reach this share of the other terms' width. */
#define WORTH_A_RERUN 0.7
#define MOST_OPERATIONS_RERUN 1e6 /* a longer simulation goes by its split alone */

/* The same prior for all speeds, by which the measured share of a time is told. */
#define EVEN_DEVIATION 0.5

#define KINDS ARCHSIM_SPEED_KINDS

typedef struct {
    double of[KINDS][KINDS];
} matrix;

static const char *speed_phrase(archsim_speed_kind kind)
{
    static const char *const phrases[] = {"speed of computing", "speed of memory",
                                          "network bandwidth", "network latency",
                                          "speed of storage"};
    return phrases[kind];
}

bool archsim_rests_on_measured_speeds(const archsim_study_context *study,
                                      const archsim_case *simulated)
{
    double shares[KINDS], measured = 0;
    archsim_shares_estimate(&simulated->outcome, shares);
    for (archsim_speed_kind kind = 0; kind < KINDS; kind++)
        measured += archsim_stated_speed(study, kind)->measured ? shares[kind] : 0;
    return measured > 0.5;
}

/* The slowdowns' covariance, given the evidence's runs. */
static matrix posterior(const archsim_evidence *evidence, const double priors[KINDS])
{
    matrix m = {0};
    for (int i = 0; i < KINDS; i++)
        m.of[i][i] = 1 / pow(fmax(priors[i], 1e-6), 2);
    for (size_t run = 0; evidence && run < evidence->run_count; run++) {
        const double *shares = evidence->runs[run].shares;
        double noise = fmax(evidence->noise, LEAST_NOISE);
        for (int i = 0; i < KINDS * KINDS; i++)
            m.of[i / KINDS][i % KINDS] += shares[i / KINDS] * shares[i % KINDS] / (noise * noise);
    }
    gsl_matrix_view view = gsl_matrix_view_array(&m.of[0][0], KINDS, KINDS);
    archsim_gsl_quiet();
    gsl_linalg_cholesky_decomp1(&view.matrix);
    gsl_linalg_cholesky_invert(&view.matrix);
    return m;
}

/*
 * Independent parts of the deviation of shares . slowdowns, by a Cholesky factor. The network comes
 * first, so what the runs cannot tell from computing is put down to it.
 */
static void split_deviation(matrix covariance, const double shares[KINDS], double parts[KINDS])
{
    for (int k = KINDS; k-- > 0;) {
        double variance = covariance.of[k][k];
        parts[k] = 0;
        if (!(variance > 1e-11))
            continue;
        for (int i = 0; i <= k; i++)
            parts[k] += shares[i] * covariance.of[i][k] / sqrt(variance);
        for (int i = 0; i < k; i++) {
            for (int j = 0; j < k; j++)
                covariance.of[i][j] -= covariance.of[i][k] * covariance.of[j][k] / variance;
        }
    }
}

static double seen_deviation(const archsim_evidence *evidence, const matrix *covariance)
{
    double squares = 0;
    for (size_t run = 0; evidence && run < evidence->run_count; run++) {
        const double *shares = evidence->runs[run].shares;
        for (int i = 0; i < KINDS * KINDS; i++)
            squares += shares[i / KINDS] * covariance->of[i / KINDS][i % KINDS] *
                       shares[i % KINDS] / (double)evidence->run_count;
    }
    return sqrt(fmax(squares, 0));
}

/* Transfers that computing hides may come out from behind it, so they may be all of a time.
 */
static unsigned worth_rerunning(const archsim_case *simulated, const double priors[KINDS],
                                const matrix *covariance)
{
    if (simulated->outcome.simulated_operations > MOST_OPERATIONS_RERUN)
        return 0;
    const double *shares = simulated->shares;
    double work = shares[ARCHSIM_SPEED_COMPUTE] + shares[ARCHSIM_SPEED_MEMORY];
    double known = archsim_account_spread(&simulated->account, 1).width;
    if (simulated->evidence)
        known = hypot(known, simulated->evidence->error.width);
    unsigned kinds = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        double deviation = sqrt(covariance->of[kind][kind]);
        double most = kind <= ARCHSIM_SPEED_MEMORY ? work : 1;
        if (deviation > OPEN_SHARE * priors[kind] && priors[kind] > 0 &&
            most * deviation * ARCHSIM_WIDTH_PER_DEVIATION > WORTH_A_RERUN * known)
            kinds |= 1U << kind;
    }
    return kinds;
}

static void find_unmeasured(archsim_study_context *study, archsim_case *simulated)
{
    double priors[KINDS], shares[KINDS], total = 0, largest = 0;
    for (archsim_speed_kind kind = 0; kind < KINDS; kind++) {
        priors[kind] = EVEN_DEVIATION;
        shares[kind] = archsim_stated_speed(study, kind)->measured ? 0 : simulated->shares[kind];
    }
    shares[ARCHSIM_SPEED_COMPUTE] *= 1 - simulated->timed_part;
    matrix covariance = posterior(simulated->evidence, priors);
    archsim_speed_kind leading = 0;
    for (archsim_speed_kind kind = 0; kind < KINDS; kind++) {
        double left = 0;
        for (int j = 0; j < KINDS; j++)
            left += covariance.of[kind][j] * shares[j] / (EVEN_DEVIATION * EVEN_DEVIATION);
        total += fmax(left, 0);
        leading = left > largest ? kind : leading;
        largest = fmax(largest, left);
    }
    simulated->assumed = total > 0.5;
    if (simulated->assumed)
        simulated->furthest = archsim_workspace_printf(
            &study->scratch, "%.0f%% of the time rests on what nothing measured, mostly the %s",
            100 * fmin(total, 1), speed_phrase(leading));
}

/* A cost adds to the rest, so slowing it down can add more than speeding it up can take away. */
static double skew(double share, double width)
{
    return share > 0 && share < 1 && fabs(width) > 1e-6
               ? log1p(share * expm1(width)) / (share * width)
               : 1;
}

archsim_status archsim_account_for_speeds(archsim_study_context *study, archsim_case *simulated,
                                          double *seen_width, archsim_error *err)
{
    const archsim_evidence *evidence = simulated->evidence;
    double priors[KINDS], parts[KINDS];
    if (!simulated->has_shares)
        archsim_shares_estimate(&simulated->outcome, simulated->shares);
    ARCHSIM_TRY(archsim_speed_priors(study, simulated, evidence != NULL, priors, err));
    matrix covariance = posterior(evidence, priors);
    if (!simulated->has_shares)
        ARCHSIM_TRY(archsim_shares_rerun(study, simulated,
                                         worth_rerunning(simulated, priors, &covariance), err));
    split_deviation(covariance, simulated->shares, parts);
    bool carried = !evidence && simulated->outcome.work_kinds & ARCHSIM_WORK_CARRIED;
    for (archsim_speed_kind kind = 0; kind < KINDS; kind++) {
        double width = ARCHSIM_WIDTH_PER_DEVIATION * parts[kind];
        double own = ARCHSIM_WIDTH_PER_DEVIATION * sqrt(covariance.of[kind][kind]);
        bool is_open = !evidence || own > OPEN_SHARE * ARCHSIM_WIDTH_PER_DEVIATION * priors[kind];
        /* A network is the same for any algorithm, and computing is not. */
        bool of_machine = !evidence && kind != ARCHSIM_SPEED_COMPUTE;
        archsim_term term = {
            .kind = ARCHSIM_DOUBT_SPEED,
            .key = archsim_hash(of_machine ? archsim_machine_key(study) : archsim_model_key(study),
                                kind),
            .width = width,
            .degrees_of_freedom =
                is_open ? ARCHSIM_MOST_FREEDOM : evidence->error.degrees_of_freedom,
            .above = fabs(width) * skew(simulated->shares[kind], own),
            .below = fabs(width) * skew(simulated->shares[kind], -own)};
        archsim_account_add(&simulated->account, term, "%s",
                            carried && kind == ARCHSIM_SPEED_COMPUTE ? "speed of these cores"
                                                                     : speed_phrase(kind));
    }
    gsl_vector_view all_parts = gsl_vector_view_array(parts, KINDS);
    *seen_width = ARCHSIM_WIDTH_PER_DEVIATION *
                  fmin(seen_deviation(evidence, &covariance), gsl_blas_dnrm2(&all_parts.vector));
    find_unmeasured(study, simulated);
    return ARCHSIM_OK;
}
