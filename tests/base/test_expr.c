#include <math.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/expr/expr.h"
#include "tests/support/check.h"

static const archsim_location here = {"f.xml", 3};

/* n = 12, wire = 1 GB/s, k = 2; rank = 5, peer = 3, row.rank = 1. */
static const archsim_scope names[] = {
    {.name = "n", .bank = ARCHSIM_GLOBAL, .slot = 0},
    {.outer = &names[0],
     .name = "wire",
     .bank = ARCHSIM_GLOBAL,
     .slot = 1,
     .dimension = {-1, 1, 0}},
    {.outer = &names[1], .name = "k", .bank = ARCHSIM_GLOBAL, .slot = 2},
    {.outer = &names[2], .name = "rank", .bank = ARCHSIM_LOCAL, .slot = 0},
    {.outer = &names[3], .name = "peer", .bank = ARCHSIM_LOCAL, .slot = 1},
    {.outer = &names[4], .name = "row.rank", .bank = ARCHSIM_LOCAL, .slot = 63},
};
static const archsim_value globals[] = {
    {.integer = 12, .is_integer = true}, {.real = 1e9}, {.integer = 2, .is_integer = true}};
static archsim_value locals[ARCHSIM_MAX_LOCALS];
static archsim_env env;
static archsim_arena arena;

static int set_up(void **state)
{
    (void)state;
    locals[0] = archsim_integer(5);
    locals[1] = archsim_integer(3);
    locals[63] = archsim_integer(1);
    env = (archsim_env){globals, locals, 0};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    archsim_arena_clear(&arena);
    return 0;
}

static const archsim_expr *compiled(const char *text)
{
    const archsim_expr *expr;
    archsim_error err;
    assert_ok(archsim_expr_compile(text, &names[5], NULL, here, &arena, &expr, &err), &err);
    return expr;
}

static archsim_value value_of(const archsim_expr *expr)
{
    archsim_value value;
    archsim_error err;
    assert_ok(archsim_expr_eval(expr, &env, &value, &err), &err);
    return value;
}

static void integers_are_exact(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t expected;
    } cases[] = {
        {"1 + 2 * 3 - 4", 3},
        {"n - 2 - 3", 7},
        {"2 ^ 3 ^ 2", 512},
        {"-k ^ 2", -4},
        {"k ** 62", 4611686018427387904},
        {"(0 - rank) % n", 7},
        {"rank % -3", -1},
        {"n % 12", 0},
        {"div(-rank, 2)", -3},
        {"ceil_div(rank, 2)", 3},
        {"ceil_div(-rank, 2)", -2},
        {"div(n / 5, 0.5)", 4},
        {"9007199254740993 + n - 12", 9007199254740993},
        {"9007199254740993 gt 9007199254740992", 1},
        {"rank lt n and n le 12", 1},
        {"rank >= n || rank != 5", 0},
        {"not rank eq 4", 1},
        {"!rank + 1", 1},
        {"1 or 0 and 0", 1},
        {"rank == 4 ? 1 : rank == 5 ? 2 : 3", 2},
        {"min(n, 7, rank, 9)", 5},
        {"max(1, n)", 12},
        {"abs(rank - n)", 7},
        {"floor(-n / 5)", -3},
        {"ceil(n / 5)", 3},
        {"round(rank / 2)", 3},
        {"xor(rank, 1)", 4},
        {"bit_and(n, rank)", 4},
        {"bit_or(n, rank)", 13},
        {"1 << k + 1", 8},
        {"shift_right(-rank, 1)", -3},
        {"gcd(n, -18)", 6},
        {"largest_prime_factor(1)", 1},
        {"largest_prime_factor(2 * 3 * 97 * 97)", 97},
        {"prime_factor_sum(360)", 17},
        {"multiplicity(360, 2)", 3},
        {"next_smooth(177)", 180},
        {"next_smooth(1)", 1},
        {"next_smooth(121)", 125},
        {"next_smooth(999999999999)", 1000000000000},
        {"rough_part(2 * 7 * 11 * 13, 7)", 143},
        {"largest_divisor(48, sqrt(48))", 6},
        {"largest_divisor(48, 47)", 24},
        {"ceil(cbrt(27))", 3},
        {"floor(64 ^ (1 / 3))", 4},
        {"floor(1e18 ^ (1 / 3))", 1000000},
        {"ceil(log(125) / log(5))", 3},
        {"div(0.3s, 0.1s)", 3},
        {"gcd(1 / 49 * 49 * n, 8)", 4},
        {"floor(899999999999999 / 900000000000000)", 0},
        {"ceil(1e-300)", 1},
        {"row.rank + true + false", 2},
        {"n * 1KiB", 12288},
        {"div(1MB, 1kB)", 1000},
        {"rank lt 9 or 1 / 0", 1},
        {"rank lt 9 ? 4 : 1 / 0", 4},
        {"rank gt 9 and 1 / 0", 0},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_value value = value_of(compiled(cases[i].text));
        if (!value.is_integer || value.integer != cases[i].expected)
            check_failed(__FILE__, __LINE__, "%s is %g", cases[i].text, archsim_value_real(value));
    }
}

static void reals_carry_dimensions(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double expected;
        archsim_dimension dimension;
    } cases[] = {
        {"rank / 2", 2.5, {0}},
        {"2 ^ -2", 0.25, {0}},
        {"-0.5 % 2", 1.5, {0}},
        {"log2(8) + log10(100) + log(exp(2))", 7, {0}},
        {"1.0 * 4000000 * 4000000 * 4000000", 6.4e19, {0}},
        {"1us + 8B * n / wire", 1.096e-6, {1, 0, 0}},
        {"100MB / 2GB/s", 0.05, {1, 0, 0}},
        {"n / 4G/s", 3e-9, {1, 0, 0}},
        {"2ns/B * 1kB", 2e-6, {1, 0, 0}},
        {"sqrt((3s) ^ 2 + 4s * 4s)", 5, {1, 0, 0}},
        {"max(0, 1ms - 2ms)", 0, {1, 0, 0}},
        {"rank ? 2 W : 0", 2, {-1, 0, 1}},
        {"24 / k", 12, {0}},
        {"8B/k", 4, {0, 1, 0}},
        {"200W * 1h", 720000, {0, 0, 1}},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        const archsim_expr *expr = compiled(cases[i].text);
        assert_close(archsim_value_real(value_of(expr)), cases[i].expected, 1e-15);
        assert_true(archsim_dimension_equal(archsim_expr_dimension(expr), cases[i].dimension));
    }
}

static const char *fault_in(const char *text)
{
    const archsim_expr *expr;
    archsim_error err;
    archsim_value value;
    assert_that(archsim_expr_compile(text, &names[5], NULL, here, &arena, &expr, &err) !=
                    ARCHSIM_OK ||
                archsim_expr_eval(expr, &env, &value, &err) != ARCHSIM_OK);
    assert_contains(err.message, "f.xml:3: ");
    return text_of("%s", err.message);
}

static void faults_name_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"4000000 * 4000000 * 4000000", "overflows a 64-bit integer"},
        {"9223372036854775807 + n", "overflows"},
        {"k ^ 63", "overflows"},
        {"-(-9223372036854775807 - 1)", "overflows"},
        {"n << 60", "overflows"},
        {"div(-9223372036854775807 - 1, -1)", "overflows"},
        {"1 << 63", "shifts by"},
        {"n / (k - 2)", "divides by zero"},
        {"n % 0", "divides by zero"},
        {"div(n, 0)", "divides by zero"},
        {"log(0)", "no finite value"},
        {"min(1, sqrt(-n))", "no finite value"},
        {"xor(1.5, 1)", "a fraction"},
        {"largest_prime_factor(0)", "between 1 and"},
        {"multiplicity(8, 1)", "below 2"},
        {"normal(1, -1)", "negative mean or deviation"},
        {"1s + n", "'+' joins a time and a plain number"},
        {"wire gt 5", "joins a bandwidth"},
        {"log(1s)", "needs a plain number"},
        {"1s ^ n", "needs a plain number"},
        {"sqrt(1s)", "to the power 0.5"},
        {"1s ? 1 : 2", "needs a plain number"},
        {"rnak + 1", "unknown name 'rnak' in 'rnak + 1'; did you mean 'rank'?"},
        {"sqr(2)", "did you mean 'sqrt'?"},
        {"max(1)", "takes 2 arguments, not 1"},
        {"abs()", "takes 1 argument, not 0"},
        {"2n", "write * between"},
        {"2k/n", "write * between"},
        {"2k", "write * between"},
        {"8 / h", "unknown name 'h'"},
        {"1,5GB", "a comma in a number"},
        {"rank = 0", "write == or eq"},
        {"0 lt rank lt n", "chains comparisons"},
        {"(n + 1", "expected ')'"},
        {"n ? 1", "expected ':'"},
        {"n +", "ends too early"},
        {"48:00:00", "write a time with units"},
        {"n ms", "write * 1ms"},
        {"n n", "cannot read 'n'"},
        {"", "is empty"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_contains(fault_in(cases[i][0]), cases[i][1]);
}

static void long_and_deep_texts_are_refused(void **state)
{
    (void)state;
    static const char *const pieces[] = {"(", "-", "n+", "n^", "abs(", "n?1:", "not "};
    for (size_t i = 0; i < ARCHSIM_COUNT(pieces); i++) {
        size_t length = strlen(pieces[i]);
        char *text = archsim_arena_alloc(&arena, 50001, length);
        assert_that(text);
        for (size_t k = 0; k < 50000; k++)
            memcpy(text + k * length, pieces[i], length);
        assert_contains(fault_in(text), "split it with <let>");
    }
}

static void amounts_and_wholes_are_checked(void **state)
{
    (void)state;
    archsim_error err;
    int64_t whole;
    double amount;
    assert_ok(archsim_expr_whole(compiled("8 / k"), &env, &whole, &err), &err);
    assert_int_equal(whole, 4);
    assert_int_equal(archsim_expr_whole(compiled("rank / k"), &env, &whole, &err),
                     ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "is 2.5, but must be a whole number");
    assert_int_equal(archsim_expr_whole(compiled("1e19"), &env, &whole, &err), ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "overflows");
    assert_int_equal(archsim_expr_amount(compiled("1ms - 3ms"), &env, &amount, &err),
                     ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "is -2.00 ms, but must not be negative");
}

static void what_it_reads_is_known(void **state)
{
    (void)state;
    assert_int_equal(archsim_expr_locals(compiled("n * row.rank + peer")), 0x8000000000000002);
    assert_int_equal(archsim_expr_locals(compiled("1 gt 2 ? rank : n")), 0);
    assert_true(archsim_expr_is_bare(compiled("2 * (3 + max(4, 5))")));
    assert_false(archsim_expr_is_bare(compiled("2 * n")));
    assert_true(archsim_expr_reads_global(compiled("rank + k"), 2));
    assert_false(archsim_expr_reads_global(compiled("rank + k"), 0));
    assert_true(archsim_expr_is_random(compiled("1 + uniform(0, 1)")));
    assert_false(archsim_expr_is_random(compiled("rank")));
}

static void ranks_share_a_fingerprint_when_they_are_alike(void **state)
{
    (void)state;
    /* Ranks 0 to 2 hold 2 planes, and the others 1. */
    const archsim_expr *expr = compiled("(rank lt 3 ? 2 : 1) * (n + peer)");
    uint64_t prints[6];
    for (int rank = 0; rank < 6; rank++) {
        locals[0] = archsim_integer(rank);
        locals[1] = archsim_integer(7 - rank);
        prints[rank] = archsim_expr_fingerprint(expr, &env, 1);
        assert_int_equal(prints[rank] == prints[0], rank < 3);
    }
    assert_int_equal(prints[3], prints[5]);

    expr = compiled("peer ? 1 : 1 / (rank * 0)");
    uint64_t failing = archsim_expr_fingerprint(expr, &env, 1);
    locals[0] = archsim_integer(0);
    assert_int_not_equal(archsim_expr_fingerprint(expr, &env, 1), failing);
}

static void check_moments(const char *text, double mean, double deviation)
{
    enum {
        DRAWS = 40000
    };
    const archsim_expr *expr = compiled(text);
    double sum = 0;
    double squares = 0;
    for (env.random_key = 0; env.random_key < DRAWS; env.random_key++) {
        double drawn = archsim_value_real(value_of(expr));
        assert_that(drawn >= 0 && drawn == archsim_value_real(value_of(expr)));
        sum += drawn;
        squares += drawn * drawn;
    }
    assert_close(sum / DRAWS, mean, 0.03);
    assert_close(sqrt(squares / DRAWS - pow(sum / DRAWS, 2)), deviation, 0.03);
}

static void draws_have_their_stated_moments(void **state)
{
    (void)state;
    check_moments("uniform(2s, 8s)", 5, sqrt(3));
    check_moments("normal(10, 2)", 10, 2);
    check_moments("normal(0, 1)", 1 / sqrt(2 * M_PI), sqrt(0.5 - 1 / (2 * M_PI)));
    check_moments("lognormal(4ms, 2ms)", 0.004, 0.002);
    check_moments("exponential(3)", 3, 3);
    /* Two draws are independent: their variances add. */
    check_moments("uniform(0, 1) + uniform(0, 1)", 1, sqrt(2.0 / 12));
}

static void quotient_and_remainder_rebuild_the_dividend(void **state)
{
    (void)state;
    const archsim_expr *expr =
        compiled("div(rank, peer) * peer + rank % peer == rank and "
                 "ceil_div(rank, peer) == -div(-rank, peer) and (peer lt 0 or rank % peer ge 0)");
    for (uint64_t i = 0; i < 2000; i++) {
        locals[0] = archsim_integer((int64_t)(archsim_hash(1, i) >> (2 + i % 60)) - 9);
        locals[1] = archsim_integer((int64_t)(1 + archsim_hash(2, i) % 50) * (i % 7 < 3 ? -1 : 1));
        assert_int_equal(value_of(expr).integer, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(integers_are_exact, set_up, tear_down),
        cmocka_unit_test_setup_teardown(reals_carry_dimensions, set_up, tear_down),
        cmocka_unit_test_setup_teardown(faults_name_their_cause, set_up, tear_down),
        cmocka_unit_test_setup_teardown(long_and_deep_texts_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(amounts_and_wholes_are_checked, set_up, tear_down),
        cmocka_unit_test_setup_teardown(what_it_reads_is_known, set_up, tear_down),
        cmocka_unit_test_setup_teardown(ranks_share_a_fingerprint_when_they_are_alike, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(draws_have_their_stated_moments, set_up, tear_down),
        cmocka_unit_test_setup_teardown(quotient_and_remainder_rebuild_the_dividend, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
