/* k-Wave's console logs. */
#include <stdlib.h>
#include <string.h>

#include "algo/kwave/report.h"
#include "tests/support/check.h"

#define HEAD                                                                                       \
    "+-------------------------------+\n"                                                          \
    "|   kspaceFirstOrder-OMP v1.3   |\n"                                                          \
    "| Number of CPU threads:     24 |\n"                                                          \
    "| Domain dimensions: 40 x 50 x 60 |\n"                                                        \
    "| Simulation time steps:    500 |\n"
#define BEFORE                                                                                     \
    "| Elapsed time:  0.25s |\n| Elapsed time:  1.00s |\n| Progress |  Elapsed time  |\n|   5% | " \
    " 0.7s |\n"
#define LOOP "| Elapsed time:  12.50s |\n"
#define AFTER "| Elapsed time:  0.50s |\n| Total execution time:  14.30s |\n"
#define RUN HEAD BEFORE LOOP AFTER
#define SUMMARY "kwave-omp 1.3: 40 50 60, 500 steps, 24 cores, 12.5 + 1.75 s"

static archsim_error err;
static archsim_kwave_log log_read;

static const archsim_kwave_run *parse(const char *text)
{
    free(log_read.runs);
    assert_true(archsim_kwave_is_log(text, strlen(text)));
    assert_ok(archsim_kwave_parse_log("a.log", text, strlen(text), &log_read, &err), &err);
    return log_read.runs;
}

static const char *summary(const archsim_kwave_run *run)
{
    const archsim_kwave_problem *p = &run->problem;
    return text_of("%s %s: %ld %ld %ld, %ld steps, %ld cores, %g + %g s", run->solver, run->version,
                   p->nx, p->ny, p->nz, p->nt, run->cores, run->seconds, run->overhead_s);
}

static const char *replaced(const char *text, const char *old, const char *with)
{
    const char *at = strstr(text, old);
    return at ? text_of("%.*s%s%s", (int)(at - text), text, with,
                        replaced(at + strlen(old), old, with))
              : text;
}

static void every_dress_gives_the_same_run(void **state)
{
    (void)state;
    const char *texts[] = {RUN,
                           replaced(RUN, "|", "\u2502"),
                           replaced(RUN, "\n", "\r\n"),
                           replaced(RUN, "\n", "\r"),
                           replaced(RUN, "\n", "\n12:00:01 rank 0: "),
                           "Loading modules | done\n\xff\n" RUN "real 0m14s"};
    uint64_t fingerprint = parse(RUN)->fingerprint;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_string_equal(summary(parse(texts[i])), SUMMARY);
        assert_int_equal(log_read.run_count, 1);
        assert_true(log_read.runs->fingerprint == fingerprint);
        assert_int_equal(log_read.runs->problem.absorbing, ARCHSIM_KWAVE_UNSTATED);
    }
    assert_false(archsim_kwave_is_log("cores,seconds\n", 14));
}

static void runs_that_cannot_count_are_counted(void **state)
{
    (void)state;
    const archsim_kwave_run *runs =
        parse(RUN HEAD BEFORE HEAD "| Medium type: AS |\n" BEFORE LOOP AFTER RUN);
    assert_int_equal(log_read.run_count, 3);
    assert_int_equal(log_read.unfinished, 1);
    assert_int_equal(runs[1].problem.axisymmetric, 1);
    assert_int_equal(runs[2].line, 12 + 9 + 13 + 2);
}

static void a_leg_is_a_run_of_its_own_steps(void **state)
{
    (void)state;
    const archsim_kwave_run *runs =
        parse(HEAD BEFORE LOOP "| Number of time steps completed: 300 |\n" AFTER HEAD
                               "| Recovered from time step: 300 |\n" BEFORE LOOP AFTER);
    assert_true(runs[0].interrupted && !runs[1].interrupted);
    assert_int_equal(runs[0].problem.nt, 300);
    assert_int_equal(runs[1].problem.nt, 200);
}

static void version_1_1_has_no_boxes(void **state)
{
    (void)state;
    const archsim_kwave_run *run =
        parse("kspaceFirstOrder3D-OMP -i in.h5\n---------\n  kspaceFirstOrder3D-OMP v1.1\n"
              "Number of CPU threads:    16\nDomain dims:   [  40,   50,1024]\n"
              "Simulation time steps:   500\nElapsed time:   0.25s\nRecovered from t_index:  100\n"
              "Elapsed time:   1.00s\n| Elapsed time: 9.00s |\nElapsed time:   12.50s\n"
              "Elapsed time:   0.50s\nElapsed time: 15 seconds\n");
    assert_string_equal(summary(run),
                        "kwave-omp 1.1: 40 50 1024, 400 steps, 16 cores, 12.5 + 1.75 s");
    assert_int_equal(log_read.unfinished, 0);
}

static void a_verbose_log_states_the_physics(void **state)
{
    (void)state;
    archsim_kwave_problem problem =
        parse(HEAD "| Wave propagation: Nonlinear |\n| Absorption type: Stokes |\n| Medium "
                   "parameters: Heterogeneous (c0 and rho0) |\n" BEFORE LOOP AFTER)
            ->problem;
    assert_true(problem.nonlinear == 1 && problem.absorbing == 2 && problem.heterogeneous == 1);
    problem = parse(HEAD "| Wave propagation: Linear |\n| Absorption type: Lossless |\n| Medium "
                         "parameters: Homogeneous |\n" BEFORE LOOP AFTER)
                  ->problem;
    assert_true(problem.nonlinear == 0 && problem.absorbing == 0 && problem.heterogeneous == 0);
}

static void a_log_that_is_cut_anywhere_is_right_or_refused(void **state)
{
    (void)state;
    for (size_t size = 0; size < strlen(RUN); size++) {
        archsim_kwave_log cut;
        if (archsim_kwave_parse_log("a.log", RUN, size, &cut, &err) == ARCHSIM_OK)
            assert_string_equal(summary(cut.runs), SUMMARY);
        else
            assert_contains(err.message, "a.log: the log holds no finished run");
        free(cut.runs);
    }
}

static void faults_name_their_line(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {replaced(RUN, "12.50s", "12,50s"), "a.log:10: '12,50s' is not a time"},
        {replaced(RUN, "40 x 50 x 60", "40"), "a.log:4: '40' is not a grid"},
        {replaced(RUN, "x 60", "x 60 x 2"), "is not a grid"},
        {replaced(RUN, "500", "many"), "a.log:5: 'many' is not a count"},
        {RUN LOOP, "a.log:13: a fifth 'Elapsed time'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        archsim_kwave_log bad;
        assert_int_equal(
            archsim_kwave_parse_log("a.log", cases[i][0], strlen(cases[i][0]), &bad, &err),
            ARCHSIM_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

static void users_logs_read_as_they_are_printed(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"example_na_controlling_the_pml",
         "kwave-omp 1.3: 128 128 1, 604 steps, 2 cores, 0.45 + 0.34 s"},
        {"ph1-bm7-sc1", "kwave-cuda 1.3: 91 91 141, 1004 steps, 2 cores, 7.56 + 0.58 s"},
        {"us_bmode_phased_array",
         "kwave-cuda 1.3: 256 256 128, 1658 steps, 2 cores, 35.59 + 1.68 s"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *text = file_text(shared_path(text_of("data/kwave/files/%s.log", cases[i][0])));
        assert_string_equal(summary(parse(text)), cases[i][1]);
    }
    assert_int_equal(log_read.run_count, 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dress_gives_the_same_run),
        cmocka_unit_test(runs_that_cannot_count_are_counted),
        cmocka_unit_test(a_leg_is_a_run_of_its_own_steps),
        cmocka_unit_test(version_1_1_has_no_boxes),
        cmocka_unit_test(a_verbose_log_states_the_physics),
        cmocka_unit_test(a_log_that_is_cut_anywhere_is_right_or_refused),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(users_logs_read_as_they_are_printed),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(log_read.runs);
    return failed;
}
