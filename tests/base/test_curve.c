#include <math.h>
#include <stdlib.h>

#include "core/base/array.h"
#include "core/curve/curve.h"
#include "tests/support/check.h"

static const char *const methods[] = {"auto",   "amdahl", "power", "log",   "terms", "polynomial",
                                      "spline", "linear", "cubic", "akima", "pchip"};
static const double doublings[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512};
static archsim_arena arena;

static const archsim_curve *fitted(archsim_curve_data data)
{
    archsim_error err;
    const archsim_curve *curve;
    assert_ok(archsim_curve_fit(&data, &arena, &curve, &err), &err);
    return curve;
}

static const archsim_curve *through(const char *method, const double *x, const double *y,
                                    size_t count)
{
    return fitted((archsim_curve_data){.x = x, .y = y, .count = count, .method = method});
}

static double at(const archsim_curve *curve, double x)
{
    return archsim_curve_at(curve, &x);
}

static void interpolations_agree_with_scipy(void **state)
{
    (void)state;
    const double y[] = {100, 52, 28, 16, 17, 30}, between[] = {1.5, 6, 20};
    const struct {
        const char *method;
        double expected[3];
    } cases[] = {{"linear", {76, 22, 20.25}},
                 {"cubic", {73.7084654636, 22.8449607934, 21.7271678967}},
                 {"akima", {70.15, 20.1889621766, 19.7132428279}},
                 {"pchip", {71.0714285714, 19.4285714286, 18.5288955479}}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        const archsim_curve *curve = through(cases[i].method, doublings, y, ARCHSIM_COUNT(y));
        for (size_t j = 0; j < ARCHSIM_COUNT(between); j++)
            assert_close(at(curve, between[j]), cases[i].expected[j], 1e-10);
        for (size_t j = 0; j < ARCHSIM_COUNT(y); j++)
            assert_close(at(curve, doublings[j]), y[j], 1e-15);
    }
}

static void interpolations_go_on_as_a_power_or_hold(void **state)
{
    (void)state;
    archsim_curve_data data = {
        .x = doublings, .y = (double[]){3, 6, 24}, .count = 3, .method = "linear"};
    assert_close(at(fitted(data), 8), 96, 1e-12);
    assert_close(at(fitted(data), 0.5), 1.5, 1e-12);
    data.hold_ends = true;
    assert_close(at(fitted(data), 8), 24, 1e-15);
    assert_close(at(fitted(data), 0), 3, 1e-15);
}

static double amdahl(double x)
{
    return 4 + 96 / x;
}

static double line(double x)
{
    return 5 + 2 * x;
}

static double power(double x)
{
    return 3 * pow(x, 2.7);
}

static double logarithm(double x)
{
    return 1 + 7 * log2(x);
}

static double sorting(double x)
{
    return 20 + 3 * x * log2(x);
}

static double turning(double x)
{
    return 1 + 100 / x + 0.05 * x;
}

static double parabola(double x)
{
    return 900 - 3 * x + 0.01 * x * x;
}

static void exact_laws_are_found(void **state)
{
    (void)state;
    const struct {
        const char *method;
        double (*law)(double);
        const char *formula;
    } cases[] = {{NULL, amdahl, "4 + 96 / x"},
                 {NULL, line, "5 + 2 * x"},
                 {NULL, power, "3 * x^2.7"},
                 {NULL, logarithm, "1 + 7 * log2(x)"},
                 {NULL, sorting, "20 + 3 * log2(x) * x"},
                 {NULL, turning, "100 / x"},
                 {"polynomial", parabola, "900 - 3 * x + 0.01 * x^2"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        double y[ARCHSIM_COUNT(doublings)];
        for (size_t j = 0; j < ARCHSIM_COUNT(y); j++)
            y[j] = cases[i].law(doublings[j]);
        const archsim_curve *curve = through(cases[i].method, doublings, y, ARCHSIM_COUNT(y));
        assert_contains(archsim_curve_formula(curve), cases[i].formula);
        assert_close(at(curve, 4096), cases[i].law(4096), 1e-6);
    }
}

static void a_law_follows_two_inputs(void **state)
{
    (void)state;
    double x[2 * 30], y[30];
    for (size_t i = 0; i < 30; i++) {
        double cores = x[2 * i] = doublings[i / 5], n = x[2 * i + 1] = 100 * doublings[i % 5];
        y[i] = 1e-6 * n * n * n / cores + 2e-5 * n * n;
    }
    const archsim_curve *curve =
        fitted((archsim_curve_data){.x = x, .y = y, .count = 30, .inputs = 2});
    assert_close(archsim_curve_at(curve, (double[]){1000, 4000}), 64 + 320, 1e-6);
    assert_close(archsim_curve_stretch(curve, (double[]){64, 4800}), 2 * 3, 1e-15);
}

static void terms_are_found_in_a_long_table(void **state)
{
    (void)state;
    double x[1000], y[ARCHSIM_COUNT(x)];
    for (size_t i = 0; i < ARCHSIM_COUNT(x); i++) {
        x[i] = (double)i + 1;
        y[i] = sorting(x[i]);
    }
    assert_close(at(through("terms", x, y, ARCHSIM_COUNT(x)), 1e6), sorting(1e6), 1e-6);
}

static void spline_regression_smooths_noise(void **state)
{
    (void)state;
    double x[40], y[40];
    for (size_t i = 0; i < 40; i++) {
        x[i] = pow(1.2, (double)i);
        y[i] = amdahl(x[i]) * (i % 2 ? 1.1 : 1 / 1.1);
    }
    const archsim_curve *curve = through("spline", x, y, 40);
    assert_close(at(curve, x[20]), amdahl(x[20]), 0.01);
}

static void repeats_are_averaged_and_keep_their_spread(void **state)
{
    (void)state;
    const archsim_curve *curve =
        through("linear", (double[]){2, 1, 1, 1}, (double[]){20, 9, 11, 10}, 4);
    assert_close(at(curve, 1), 10, 1e-15);
    archsim_curve_spread spread = archsim_curve_spread_at(curve, &(double){1});
    assert_close(spread.jitter, 0.1, 1e-12);
    assert_close(spread.error, 0.1 / sqrt(3), 1e-12);
    assert_close(spread.stretch, 1, 0);
    assert_close(archsim_curve_spread_at(curve, &(double){1.5}).jitter, 0.05, 1e-12);
    assert_close(archsim_curve_spread_at(curve, &(double){10}).stretch, 5, 1e-15);
}

static void no_method_gives_a_value_that_is_not_positive(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (size_t trial = 0; trial < 60; trial++) {
        double x[8], y[8];
        size_t count = 1 + trial % 8;
        for (size_t i = 0; i < count; i++) {
            x[i] = floor(pow(1000, erand48(seed))) - 1;
            y[i] = pow(1e4, erand48(seed) - 0.5);
        }
        for (size_t m = 0; m < ARCHSIM_COUNT(methods); m++) {
            const archsim_curve *curve = through(methods[m], x, y, count);
            for (int step = 0; step < 80; step++) {
                double value = at(curve, pow(1.3, step) - 1);
                assert_that(value > 0 && isfinite(value));
            }
        }
    }
}

static void bad_data_is_refused(void **state)
{
    (void)state;
    const double *good = doublings;
    const struct {
        archsim_curve_data data;
        const char *message;
    } cases[] = {
        {{.x = good, .y = good, .count = 2, .method = "akma"}, "did you mean 'akima'?"},
        {{.x = good, .y = good}, "no measurements"},
        {{.x = good, .y = (double[]){0}, .count = 1}, "is 0; it must be above zero"},
        {{.x = (double[]){-1}, .y = good, .count = 1}, "is -1; it must be zero or more"},
        {{.x = good, .y = good, .count = 1, .inputs = 9}, "at most 8"},
        {{.x = good, .y = good, .count = 3, .inputs = 2, .method = "cubic"}, "one parameter"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_error err;
        const archsim_curve *curve;
        assert_that(archsim_curve_fit(&cases[i].data, &arena, &curve, &err) != ARCHSIM_OK);
        assert_contains(err.message, cases[i].message);
    }
}

/* Were the last two points a term of their own, it would be a high power of x. */
static void a_jump_at_the_end_of_strong_scaling_does_not_explode(void **state)
{
    (void)state;
    const double x[] = {1, 2, 4, 8, 16, 32, 64, 128, 180, 190};
    double y[ARCHSIM_COUNT(x)];
    for (size_t i = 0; i < ARCHSIM_COUNT(x); i++)
        y[i] = amdahl(x[i]) * (x[i] > 128 ? 1.4 : 1);
    assert_that(at(through(NULL, x, y, ARCHSIM_COUNT(x)), 760) < 4 * y[9]);
}

static void inputs_that_follow_each_other_keep_modest_exponents(void **state)
{
    (void)state;
    /* The steps are 1e6 / n, rounded; the time is n / cores, 10% up or down. */
    double x[3 * 12], y[12];
    for (size_t i = 0; i < 12; i++) {
        double cores = x[3 * i] = doublings[i % 3], n = x[3 * i + 1] = 7 * doublings[i / 3];
        x[3 * i + 2] = floor(1e6 / n);
        y[i] = n / cores * (i / 3 % 2 ? 1.1 : 0.9);
    }
    const archsim_curve *curve =
        fitted((archsim_curve_data){.x = x, .y = y, .count = 12, .inputs = 3});
    assert_close(archsim_curve_at(curve, (double[]){2, 20, 50000}), 10, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interpolations_agree_with_scipy),
        cmocka_unit_test(interpolations_go_on_as_a_power_or_hold),
        cmocka_unit_test(exact_laws_are_found),
        cmocka_unit_test(a_law_follows_two_inputs),
        cmocka_unit_test(terms_are_found_in_a_long_table),
        cmocka_unit_test(spline_regression_smooths_noise),
        cmocka_unit_test(repeats_are_averaged_and_keep_their_spread),
        cmocka_unit_test(no_method_gives_a_value_that_is_not_positive),
        cmocka_unit_test(bad_data_is_refused),
        cmocka_unit_test(a_jump_at_the_end_of_strong_scaling_does_not_explode),
        cmocka_unit_test(inputs_that_follow_each_other_keep_modest_exponents),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    archsim_arena_clear(&arena);
    return failed;
}
