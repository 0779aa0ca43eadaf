#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "archsim/fit.h"
#include "core/base/array.h"
#include "core/text/table.h"
#include "tests/support/check.h"

typedef struct {
    const char *machine, *solver;
    int64_t cores;
    double nx, ny, nz;
    archsim_setting others[4];
} job;

#define LOSSLESS                                                                                   \
    {"nonlinear", .number = 0}, {"absorbing", .number = 0},                                        \
    {                                                                                              \
        "heterogeneous", .number = 0                                                               \
    }

/* Two steps, with the shipped calibration. */
static archsim_status attempt(job run, archsim_prediction **out, archsim_error *err)
{
    archsim_setting settings[4 + ARCHSIM_COUNT(run.others)] = {{"nx", .number = run.nx},
                                                               {"ny", .number = run.ny},
                                                               {"nz", .number = run.nz},
                                                               {"nt", .number = 2}};
    archsim_study_options options = {
        .run = {.cores = run.cores, .settings = settings, .setting_count = 4}};
    for (size_t i = 0; i < ARCHSIM_COUNT(run.others) && run.others[i].name; i++)
        settings[options.run.setting_count++] = run.others[i];
    archsim_machine *machine;
    archsim_algorithm *algorithm;
    archsim_calibration *calibration;
    assert_ok(archsim_machine_load(run.machine, &machine, err), err);
    assert_ok(archsim_algorithm_load(run.solver, &algorithm, err), err);
    assert_ok(archsim_calibration_select(machine, algorithm, NULL, &calibration, err), err);
    options.calibration = calibration;
    archsim_status status = archsim_predict(machine, algorithm, &options, out, err);
    archsim_calibration_destroy(calibration);
    archsim_algorithm_destroy(algorithm);
    archsim_machine_destroy(machine);
    return status;
}

static archsim_prediction *predict(job run)
{
    archsim_error err;
    archsim_prediction *prediction;
    assert_ok(attempt(run, &prediction, &err), &err);
    return prediction;
}

/* Only its numbers may be read. */
static archsim_result totals(job run)
{
    archsim_prediction *prediction = predict(run);
    archsim_result result = *prediction->result;
    archsim_prediction_destroy(prediction);
    return result;
}

static double calls_a_step(const archsim_result *result, const char *ending)
{
    double calls = 0;
    for (size_t i = 0; i < result->operation_count; i++) {
        const char *name = result->operations[i].name;
        size_t length = strlen(name), wanted = strlen(ending);
        if (length >= wanted && strcmp(name + length - wanted, ending) == 0)
            calls += result->operations[i].calls;
    }
    return calls / 2;
}

/* The counts of the real solver, version 1.3. */
static void a_step_has_the_solvers_ffts_and_loops(void **state)
{
    (void)state;
    const struct {
        double nz, nonlinear, absorbing, source_steps, forward, inverse, loops;
    } cases[] = {{32, 0, 0, 0, 4, 6, 7},  {32, 1, 2, 0, 4, 6, 7}, {32, 1, 1, 0, 6, 8, 9},
                 {32, 0, 1, 0, 6, 8, 10}, {1, 0, 0, 0, 3, 4, 6},  {1, 1, 1, 0, 5, 6, 8},
                 {32, 0, 0, 5, 5, 7, 8}};
    for (size_t i = 0; i < 2 * ARCHSIM_COUNT(cases); i++) {
        job run = {"anselm",
                   i % 2 ? "kwave-cuda" : "kwave-omp",
                   2,
                   32,
                   32,
                   cases[i / 2].nz,
                   {{"nonlinear", .number = cases[i / 2].nonlinear},
                    {"absorbing", .number = cases[i / 2].absorbing},
                    {"source_steps", .number = cases[i / 2].source_steps}}};
        archsim_prediction *prediction = predict(run);
        assert_close(calls_a_step(prediction->result, "forward/fft"), cases[i / 2].forward, 1e-9);
        assert_close(calls_a_step(prediction->result, "inverse/fft"), cases[i / 2].inverse, 1e-9);
        double starts = calls_a_step(prediction->result, i % 2 ? "/launch" : "/barrier");
        assert_close(starts - cases[i / 2].forward - cases[i / 2].inverse, cases[i / 2].loops,
                     1e-9);
        archsim_prediction_destroy(prediction);
    }
}

static void each_fft_sends_the_spectrum_but_for_what_stays(void **state)
{
    (void)state;
    /* 17 x 32 x 32 complex floats, of which each of 4 ranks keeps a sixteenth; 2 steps of 10. */
    archsim_result result = totals((job){"salomon", "kwave-mpi", 4, 32, 32, 32, {LOSSLESS}});
    assert_close(result.transfer_bytes, 20 * 8 * 17 * 32 * 32 * 0.75, 1e-12);
}

static double ffts_a_step(job run)
{
    archsim_prediction *prediction = predict(run);
    double count = calls_a_step(prediction->result, "/fft");
    archsim_prediction_destroy(prediction);
    return count;
}

/* Counted in the real solver: 1,600 in 100 steps with ux, uy and uz. */
static void sources_and_the_radius_add_ffts(void **state)
{
    (void)state;
    job run = {"anselm",
               "kwave-omp",
               1,
               32,
               32,
               32,
               {{"absorbing", .number = 0},
                {"source_steps", .number = 2},
                {"source_components", .number = 3}}};
    assert_close(ffts_a_step(run), 16, 1e-9);
    run.others[3] = (archsim_setting){"u_non_staggered_raw", .number = 1};
    assert_close(ffts_a_step(run), 18, 1e-9);
    run.others[2] = (archsim_setting){"sampling_start", .number = 2};
    assert_close(ffts_a_step(run), 13, 1e-9);
    run = (job){"anselm", "kwave-omp", 1, 32, 32, 1, {{"axisymmetric", .number = 1}}};
    assert_close(ffts_a_step(run), 8, 1e-9);
    archsim_error err;
    archsim_prediction *prediction;
    run.solver = "kwave-cuda";
    assert_int_not_equal(attempt(run, &prediction, &err), ARCHSIM_OK);
    assert_contains(err.message, "Only the OpenMP solver");
}

static void pencils_transpose_twice_and_blocks_swap_their_overlap(void **state)
{
    (void)state;
    /* On 2 x 2 ranks, half of 16 x 32 x 32 complex floats move in each transpose. */
    job run = {"salomon", "kwave-mpi", 4, 30, 32, 32, {LOSSLESS, {"partitioning", "pencil", 0}}};
    assert_close(totals(run).transfer_bytes, 20 * 8 * 16 * 32 * 32, 1e-12);
    /* Eight blocks of 64^3, with their overlap 96^3, send six faces before 4 FFTs of a step. */
    run = (job){"salomon", "kwave-mpi", 8, 128, 128, 128, {LOSSLESS, {"partitioning", "local", 0}}};
    double bytes = 2 * 4 * 8 * 6 * (4 * 16 * 96 * 96);
    archsim_prediction *prediction = predict(run);
    assert_close(prediction->result->transfer_bytes, bytes, 1e-12);
    assert_int_equal(prediction->time.basis, ARCHSIM_EXTRAPOLATED);
    archsim_prediction_destroy(prediction);
    run = (job){"anselm", "kwave-multigpu", 8, 128, 128, 128, {LOSSLESS}};
    assert_close(totals(run).transfer_bytes, bytes, 1e-12);

    archsim_error err;
    run.cores = 11;
    assert_int_not_equal(attempt(run, &prediction, &err), ARCHSIM_OK);
    assert_contains(err.message, "as thick as the overlap");
}

/* Within a node a transpose is a copy, so the two solvers do about the same work. */
static void on_one_node_mpi_is_near_openmp(void **state)
{
    (void)state;
    double ratio = totals((job){"salomon", "kwave-mpi", 24, 384, 384, .nz = 384}).makespan_s /
                   totals((job){"salomon", "kwave-omp", 24, 384, 384, .nz = 384}).makespan_s;
    assert_that(ratio > 0.8 && ratio < 2);
}

/* FFTW's own transform of 256^3 on two ranks of that computer takes 8 to 12 ns for each mode. */
static void a_ranks_own_work_is_what_fftw_takes(void **state)
{
    (void)state;
    job run = {SOURCE_DIR "/examples/kwave/desk.xml", "kwave-mpi", 2, 256, 256, 256, {LOSSLESS}};
    double mode_s = totals(run).makespan_s / 20 / (129 * 256 * 128);
    assert_that(mode_s > 8e-9 && mode_s < 12e-9); /* the loops add about 1 ns */
}

static void an_idle_rank_more_changes_little(void **state)
{
    (void)state;
    assert_close(totals((job){"salomon", "kwave-mpi", 97, 96, 96, .nz = 96}).makespan_s,
                 totals((job){"salomon", "kwave-mpi", 96, 96, 96, .nz = 96}).makespan_s, 0.01);
}

static void the_defaults_are_the_costliest_physics(void **state)
{
    (void)state;
    static const char *const solvers[] = {"kwave-omp", "kwave-cuda", "kwave-mpi"};
    static const char *const flags[] = {"nonlinear", "absorbing", "heterogeneous"};
    for (size_t s = 0; s < ARCHSIM_COUNT(solvers); s++) {
        job run = {s == 1 ? "anselm" : "salomon", solvers[s], 8, 128, 128, .nz = 128};
        archsim_result costliest = totals(run);
        for (size_t f = 0; f < ARCHSIM_COUNT(flags); f++) {
            run.others[0].name = flags[f];
            archsim_result result = totals(run);
            assert_that(result.data_bytes < costliest.data_bytes);
            /* A linear absorbing step has one loop more, which costs about what B/A saves. */
            assert_that(result.makespan_s < costliest.makespan_s * (f == 0 ? 1.01 : 1));
        }
    }
}

static void padding_a_bad_length_saves_time(void **state)
{
    (void)state;
    const job runs[] = {{"salomon", "kwave-omp", 24, 177, 177, .nz = 177},
                        {"anselm", "kwave-cuda", 1, 177, 177, .nz = 177},
                        {"salomon", "kwave-mpi", 12, 177, 177, .nz = 177}};
    for (size_t i = 0; i < ARCHSIM_COUNT(runs); i++) {
        job padded = runs[i];
        padded.nx = padded.ny = padded.nz = 180;
        assert_that(totals(padded).makespan_s < 0.8 * totals(runs[i]).makespan_s);
    }
}

static void mpi_time_falls_in_steps(void **state)
{
    (void)state;
    /* 48 planes: the busiest rank holds two of them on 24 to 47 ranks, and one on 48. */
    job run = {"salomon", "kwave-mpi", 24, 4096, 48, .nz = 48};
    archsim_result two_planes = totals(run);
    run.cores = 47;
    assert_close(totals(run).makespan_s, two_planes.makespan_s, 0.02);
    run.cores = 48;
    assert_that(totals(run).most_work_s < 0.6 * two_planes.most_work_s);
}

/* Jaros, Rendell and Treeby measured about 1.7, over many nodes. */
static void mpi_gains_as_published_from_each_doubling(void **state)
{
    (void)state;
    job run = {"salomon", "kwave-mpi", 96, 768, 768, .nz = 768};
    double seconds = totals(run).makespan_s;
    run.cores *= 4;
    assert_close(sqrt(seconds / totals(run).makespan_s), 1.7, 0.15);
}

static void a_large_factor_costs_most_along_an_odd_x(void **state)
{
    (void)state;
    /* 393 = 3 * 131 and 394 = 2 * 197; y is transformed as complex points in either case. */
    job run = {"salomon", "kwave-omp", 24, 393, 394, .nz = 64};
    job turned = {"salomon", "kwave-omp", 24, 394, 393, .nz = 64};
    assert_that(totals(run).makespan_s > 1.1 * totals(turned).makespan_s);
}

static void the_gpu_solver_ignores_the_cores(void **state)
{
    (void)state;
    job run = {"anselm", "kwave-cuda", 1, 320, 320, .nz = 352};
    double one_core = totals(run).makespan_s;
    run.cores = 16;
    assert_close(totals(run).makespan_s, one_core, 0);

    archsim_error err;
    archsim_prediction *prediction;
    run.nx = run.ny = run.nz = 384;
    assert_int_equal(attempt(run, &prediction, &err), ARCHSIM_ERR_CAPACITY);
}

static void a_large_grid_needs_tens_of_gigabytes(void **state)
{
    (void)state;
    /* 4 * (22 * 6e8 + 9 * 3.006e8) */
    assert_close(totals((job){"salomon", "kwave-omp", 24, 1000, 1000, .nz = 600}).data_bytes,
                 63.62e9, 0.002);
}

static void memory_follows_the_manual(void **state)
{
    (void)state;
    archsim_error err;
    archsim_table *table;
    assert_ok(archsim_table_open(shared_path("data/kwave/manual-memory.csv"), "nx", &table, &err),
              &err);
    int rows = 0;
    for (;; rows++) {
        bool found;
        assert_ok(archsim_table_next(table, &found, &err), &err);
        if (!found)
            break;
        double cells[4];
        for (int i = 0; i < 4; i++)
            cells[i] = strtod(archsim_table_text(table, i), NULL);
        job run = {"anselm", "kwave-omp", 1, cells[0], cells[1], .nz = cells[2]};
        double share = totals(run).data_bytes / (cells[3] * 1024 * 1024);
        assert_that(share >= 1 && (share <= 1.05 || run.nx * run.ny * run.nz < 256 * 256 * 256));
    }
    archsim_table_destroy(table);
    assert_int_equal(rows, 49);
}

static archsim_validation validated(const char *machine_name, const char *solver, bool cross)
{
    archsim_error err;
    archsim_machine *machine;
    archsim_algorithm *algorithm;
    archsim_calibration *calibration;
    archsim_runs *runs;
    archsim_validation *validation;
    const char *path = text_of("%s/examples/runs/%s-%s.csv", SOURCE_DIR, machine_name, solver);
    assert_ok(archsim_machine_load(machine_name, &machine, &err), &err);
    assert_ok(archsim_algorithm_load(text_of("kwave-%s", solver), &algorithm, &err), &err);
    assert_ok(archsim_calibration_select(machine, algorithm, NULL, &calibration, &err), &err);
    assert_ok(archsim_runs_create(&runs, &err), &err);
    assert_ok(archsim_runs_read(runs, path, &err), &err);
    archsim_study_options options = {.calibration = calibration};
    assert_ok(archsim_validate(machine, algorithm, runs, &options, cross, &validation, &err), &err);
    archsim_validation figures = *validation;
    archsim_validation_destroy(validation);
    archsim_runs_destroy(runs);
    archsim_calibration_destroy(calibration);
    archsim_algorithm_destroy(algorithm);
    archsim_machine_destroy(machine);
    return figures;
}

/* This fails when a model or a machine has changed and scripts/calibrate.sh was not run. */
static void the_shipped_calibrations_match_their_runs(void **state)
{
    (void)state;
    const archsim_validation tables[] = {validated("salomon", "omp", false),
                                         validated("salomon", "mpi", false),
                                         validated("anselm", "cuda", false)};
    for (size_t i = 0; i < ARCHSIM_COUNT(tables); i++) {
        assert_that(tables[i].median_error_pct <= 8 && tables[i].mean_error_pct <= 12);
        assert_that(fabs(tables[i].bias_pct) < 5);
    }
}

static void grids_left_out_of_the_fit_are_predicted(void **state)
{
    (void)state;
    const archsim_validation tables[] = {validated("salomon", "omp", true),
                                         validated("anselm", "cuda", true)};
    for (size_t i = 0; i < ARCHSIM_COUNT(tables); i++)
        assert_that(tables[i].median_error_pct <= 10 && tables[i].mean_error_pct <= 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_has_the_solvers_ffts_and_loops),
        cmocka_unit_test(each_fft_sends_the_spectrum_but_for_what_stays),
        cmocka_unit_test(sources_and_the_radius_add_ffts),
        cmocka_unit_test(pencils_transpose_twice_and_blocks_swap_their_overlap),
        cmocka_unit_test(on_one_node_mpi_is_near_openmp),
        cmocka_unit_test(a_ranks_own_work_is_what_fftw_takes),
        cmocka_unit_test(an_idle_rank_more_changes_little),
        cmocka_unit_test(the_defaults_are_the_costliest_physics),
        cmocka_unit_test(padding_a_bad_length_saves_time),
        cmocka_unit_test(mpi_time_falls_in_steps),
        cmocka_unit_test(mpi_gains_as_published_from_each_doubling),
        cmocka_unit_test(a_large_factor_costs_most_along_an_odd_x),
        cmocka_unit_test(the_gpu_solver_ignores_the_cores),
        cmocka_unit_test(a_large_grid_needs_tens_of_gigabytes),
        cmocka_unit_test(memory_follows_the_manual),
        cmocka_unit_test(the_shipped_calibrations_match_their_runs),
        cmocka_unit_test(grids_left_out_of_the_fit_are_predicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
