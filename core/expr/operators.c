/* The operators and built-in functions of expressions. One with a single operand ignores b. */
#include <math.h>
#include <stdlib.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/expr/node.h"

#define OPERATOR(name)                                                                             \
    static archsim_value name(archsim_value a, __attribute__((unused)) archsim_value b,            \
                              __attribute__((unused)) archsim_evaluation *evaluation)

static int order(archsim_value a, archsim_value b)
{
    if (a.is_integer && b.is_integer)
        return (a.integer > b.integer) - (a.integer < b.integer);
    double x = archsim_value_real(a);
    double y = archsim_value_real(b);
    return (x > y) - (x < y);
}

static archsim_value integer_if_whole(double real)
{
    int64_t whole;
    return archsim_value_whole(archsim_real(real), &whole) ? archsim_integer(whole)
                                                           : archsim_real(real);
}

static int64_t whole_operand(archsim_value value, archsim_evaluation *evaluation)
{
    int64_t whole;
    if (archsim_value_whole(archsim_value_snapped(value), &whole))
        return whole;
    return archsim_fault(evaluation, "gives a fraction to a function of whole numbers").integer;
}

/* Trial division stays under a millisecond or so up to this bound. */
static int64_t factored_operand(archsim_value value, archsim_evaluation *evaluation)
{
    int64_t whole = whole_operand(value, evaluation);
    if (whole >= 1 && whole <= 1000000000000)
        return whole;
    return archsim_fault(evaluation, "factors a number that is not between 1 and 1e12").integer;
}

/* clang-format off */
OPERATOR(less) { return archsim_integer(order(a, b) < 0); }
OPERATOR(at_most) { return archsim_integer(order(a, b) <= 0); }
OPERATOR(greater) { return archsim_integer(order(a, b) > 0); }
OPERATOR(at_least) { return archsim_integer(order(a, b) >= 0); }
OPERATOR(equal) { return archsim_integer(order(a, b) == 0); }
OPERATOR(unequal) { return archsim_integer(order(a, b) != 0); }
OPERATOR(negation) { return archsim_integer(archsim_value_real(a) == 0); }
OPERATOR(minimum) { return order(a, b) <= 0 ? a : b; }
OPERATOR(maximum) { return order(a, b) >= 0 ? a : b; }
OPERATOR(round_down) { return a.is_integer ? a : integer_if_whole(floor(archsim_value_snapped(a).real)); }
OPERATOR(round_up) { return a.is_integer ? a : integer_if_whole(ceil(archsim_value_snapped(a).real)); }
OPERATOR(round_nearest) { return a.is_integer ? a : integer_if_whole(round(a.real)); }
OPERATOR(square_root) { return archsim_finite(sqrt(archsim_value_real(a)), evaluation); }
OPERATOR(natural_log) { return archsim_finite(log(archsim_value_real(a)), evaluation); }
OPERATOR(binary_log) { return archsim_finite(log2(archsim_value_real(a)), evaluation); }
OPERATOR(decimal_log) { return archsim_finite(log10(archsim_value_real(a)), evaluation); }
OPERATOR(exponent) { return archsim_finite(exp(archsim_value_real(a)), evaluation); }
/* clang-format on */

/* The C library's cbrt(27) is above 3. */
OPERATOR(cube_root)
{
    double root = cbrt(archsim_value_real(a));
    double whole = round(root);
    return archsim_real(whole * whole * whole == archsim_value_real(a) ? whole : root);
}

OPERATOR(opposite)
{
    if (!a.is_integer)
        return archsim_real(0 - a.real);
    return a.integer == INT64_MIN ? archsim_overflow(evaluation) : archsim_integer(-a.integer);
}

OPERATOR(magnitude)
{
    return archsim_value_real(a) < 0 ? opposite(a, b, evaluation) : a;
}

/* The remainder has the divisor's sign. */
OPERATOR(modulo)
{
    if (archsim_value_real(b) == 0)
        return archsim_fault(evaluation, "divides by zero");
    if (a.is_integer && b.is_integer) {
        if (a.integer >= 0 && a.integer < b.integer)
            return a;
        int64_t rest = b.integer == -1 ? 0 : a.integer % b.integer;
        return archsim_integer(rest != 0 && (rest < 0) != (b.integer < 0) ? rest + b.integer
                                                                          : rest);
    }
    double divisor = archsim_value_real(b);
    double rest = fmod(archsim_value_real(a), divisor);
    return archsim_real(rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest + 0);
}

static archsim_value rounded_quotient(archsim_value a, archsim_value b, bool up,
                                      archsim_evaluation *evaluation)
{
    if (archsim_value_real(b) == 0)
        return archsim_fault(evaluation, "divides by zero");
    if (!a.is_integer || !b.is_integer) {
        archsim_value real =
            archsim_finite(archsim_value_real(a) / archsim_value_real(b), evaluation);
        return (up ? round_up : round_down)(real, real, evaluation);
    }
    if (b.integer == -1)
        return opposite(a, b, evaluation);
    int64_t quotient = a.integer / b.integer;
    bool positive = (a.integer < 0) == (b.integer < 0);
    if (a.integer % b.integer != 0 && up == positive)
        quotient += up ? 1 : -1;
    return archsim_integer(quotient);
}

OPERATOR(floor_quotient)
{
    return rounded_quotient(a, b, false, evaluation);
}

OPERATOR(ceil_quotient)
{
    return rounded_quotient(a, b, true, evaluation);
}

OPERATOR(power)
{
    if (!a.is_integer || !b.is_integer || b.integer < 0)
        return archsim_finite(pow(archsim_value_real(a), archsim_value_real(b)), evaluation);
    int64_t result = 1;
    for (int64_t base = a.integer, rest = b.integer; rest > 0; rest /= 2) {
        if ((rest % 2 && __builtin_mul_overflow(result, base, &result)) ||
            (rest > 1 && __builtin_mul_overflow(base, base, &base)))
            return archsim_overflow(evaluation);
    }
    return archsim_integer(result);
}

OPERATOR(bits_xor)
{
    return archsim_integer(whole_operand(a, evaluation) ^ whole_operand(b, evaluation));
}

OPERATOR(bits_and)
{
    return archsim_integer(whole_operand(a, evaluation) & whole_operand(b, evaluation));
}

OPERATOR(bits_or)
{
    return archsim_integer(whole_operand(a, evaluation) | whole_operand(b, evaluation));
}

static int64_t shift_factor(archsim_value bits, archsim_evaluation *evaluation)
{
    int64_t count = whole_operand(bits, evaluation);
    if (count >= 0 && count < 63)
        return (int64_t)1 << count;
    return archsim_fault(evaluation, "shifts by less than 0 or more than 62 bits").integer;
}

OPERATOR(shift_left)
{
    int64_t result;
    if (__builtin_mul_overflow(whole_operand(a, evaluation), shift_factor(b, evaluation), &result))
        return archsim_overflow(evaluation);
    return archsim_integer(result);
}

OPERATOR(shift_right)
{
    return floor_quotient(archsim_integer(whole_operand(a, evaluation)),
                          archsim_integer(shift_factor(b, evaluation)), evaluation);
}

OPERATOR(common_divisor)
{
    int64_t x = magnitude(archsim_integer(whole_operand(a, evaluation)), b, evaluation).integer;
    int64_t y = magnitude(archsim_integer(whole_operand(b, evaluation)), b, evaluation).integer;
    while (y != 0) {
        int64_t rest = x % y;
        x = y;
        y = rest;
    }
    return archsim_integer(x);
}

/* The least prime factor of n > 1, given that none lies below `from`. */
static int64_t least_factor(int64_t n, int64_t from)
{
    for (int64_t factor = from; factor * factor <= n; factor += 1 + factor % 2) {
        if (n % factor == 0)
            return factor;
    }
    return n;
}

typedef struct {
    int64_t largest, sum, product;
} factor_totals;

/* Over the prime factors above a bound, each as often as it divides. */
static factor_totals factors_above(int64_t n, double bound)
{
    factor_totals totals = {.largest = 1, .product = 1};
    for (int64_t factor = 2; n > 1; n /= factor) {
        factor = least_factor(n, factor);
        if ((double)factor > bound)
            totals = (factor_totals){factor, totals.sum + factor, totals.product * factor};
    }
    return totals;
}

OPERATOR(largest_prime_factor)
{
    return archsim_integer(factors_above(factored_operand(a, evaluation), 1).largest);
}

OPERATOR(prime_factor_sum)
{
    return archsim_integer(factors_above(factored_operand(a, evaluation), 1).sum);
}

OPERATOR(rough_part)
{
    return archsim_integer(
        factors_above(factored_operand(a, evaluation), archsim_value_real(b)).product);
}

OPERATOR(next_smooth)
{
    int64_t n = factored_operand(a, evaluation), least = 2 * n;
    for (int64_t sevens = 1; sevens < least; sevens *= 7) {
        for (int64_t fives = sevens; fives < least; fives *= 5) {
            for (int64_t threes = fives; threes < least; threes *= 3) {
                int64_t product = threes;
                while (product < n)
                    product *= 2;
                least = product < least ? product : least;
            }
        }
    }
    return archsim_integer(least);
}

OPERATOR(multiplicity)
{
    int64_t n = factored_operand(a, evaluation);
    int64_t factor = whole_operand(b, evaluation);
    if (factor < 2)
        return archsim_fault(evaluation, "counts a factor below 2");
    int64_t count = 0;
    for (; n % factor == 0; n /= factor)
        count++;
    return archsim_integer(count);
}

OPERATOR(largest_divisor)
{
    int64_t n = factored_operand(a, evaluation);
    double bound = archsim_value_real(b);
    int64_t best = 1;
    for (int64_t low = 1; low * low <= n && (double)low <= bound; low++) {
        if (n % low != 0)
            continue;
        int64_t high = n / low;
        if ((double)high <= bound)
            return archsim_integer(high);
        best = low;
    }
    return archsim_integer(best);
}

/* Strictly between 0 and 1. */
static double unit_draw(uint64_t key)
{
    return ((double)(key >> 12) + 0.5) * 0x1p-52;
}

/* Box and Muller's transform. */
static double gaussian_draw(uint64_t key)
{
    return sqrt(-2 * log(unit_draw(key))) * cos(2 * M_PI * unit_draw(archsim_hash(key, 1)));
}

static double spread(archsim_value value, archsim_evaluation *evaluation)
{
    if (archsim_value_real(value) < 0)
        archsim_fault(evaluation, "draws with a negative mean or deviation");
    return archsim_value_real(value);
}

OPERATOR(uniform)
{
    double low = archsim_value_real(a);
    return archsim_finite(low + (archsim_value_real(b) - low) * unit_draw(evaluation->draw_key),
                          evaluation);
}

OPERATOR(normal)
{
    double drawn =
        spread(a, evaluation) + spread(b, evaluation) * gaussian_draw(evaluation->draw_key);
    return archsim_finite(fmax(0, drawn), evaluation);
}

/* a and b are the mean and deviation of the result, so that they can carry its unit. */
OPERATOR(lognormal)
{
    double mean = spread(a, evaluation);
    if (mean == 0)
        return a;
    double ratio = spread(b, evaluation) / mean;
    double variance = log1p(ratio * ratio);
    return archsim_finite(
        mean * exp(sqrt(variance) * gaussian_draw(evaluation->draw_key) - variance / 2),
        evaluation);
}

OPERATOR(exponential)
{
    return archsim_finite(-spread(a, evaluation) * log(unit_draw(evaluation->draw_key)),
                          evaluation);
}

#define INLINE(name, arity, rule, opcode)                                                          \
    {                                                                                              \
        name, arity, ARCHSIM_RULE_##rule, ARCHSIM_OP_##opcode, false, NULL                         \
    }
#define APPLY(name, arity, rule, function)                                                         \
    {                                                                                              \
        name, arity, ARCHSIM_RULE_##rule, ARCHSIM_OP_APPLY, false, function                        \
    }
#define CHAIN(name, rule, function)                                                                \
    {                                                                                              \
        name, 2, ARCHSIM_RULE_##rule, ARCHSIM_OP_APPLY, true, function                             \
    }
#define DRAW(name, arity, function)                                                                \
    {                                                                                              \
        name, arity, ARCHSIM_RULE_ALIKE, ARCHSIM_OP_DRAW, false, function                          \
    }

static const archsim_operator operators[] = {
    INLINE("*", 2, PRODUCT, MULTIPLY),
    INLINE("+", 2, ALIKE, ADD),
    INLINE("-", 2, ALIKE, SUBTRACT),
    INLINE("/", 2, QUOTIENT, DIVIDE),
    INLINE("&&", 2, NUMBERS, AND),
    INLINE("||", 2, NUMBERS, OR),
    INLINE("?:", 3, CHOOSE, CHOOSE),
    APPLY("%", 2, ALIKE, modulo),
    APPLY("^", 2, POWER, power),
    APPLY("<", 2, COMPARE, less),
    APPLY("<=", 2, COMPARE, at_most),
    APPLY(">", 2, COMPARE, greater),
    APPLY(">=", 2, COMPARE, at_least),
    APPLY("==", 2, COMPARE, equal),
    APPLY("!=", 2, COMPARE, unequal),
    APPLY("!", 1, NUMBERS, negation),
    APPLY("-x", 1, ALIKE, opposite),
    CHAIN("min", ALIKE, minimum),
    CHAIN("max", ALIKE, maximum),
    APPLY("abs", 1, ALIKE, magnitude),
    APPLY("floor", 1, ALIKE, round_down),
    APPLY("ceil", 1, ALIKE, round_up),
    APPLY("round", 1, ALIKE, round_nearest),
    APPLY("sqrt", 1, ROOT, square_root),
    APPLY("cbrt", 1, NUMBERS, cube_root),
    APPLY("pow", 2, POWER, power),
    APPLY("log", 1, NUMBERS, natural_log),
    APPLY("log2", 1, NUMBERS, binary_log),
    APPLY("log10", 1, NUMBERS, decimal_log),
    APPLY("exp", 1, NUMBERS, exponent),
    APPLY("div", 2, QUOTIENT, floor_quotient),
    APPLY("ceil_div", 2, QUOTIENT, ceil_quotient),
    APPLY("xor", 2, NUMBERS, bits_xor),
    APPLY("bit_and", 2, NUMBERS, bits_and),
    APPLY("bit_or", 2, NUMBERS, bits_or),
    APPLY("shift_left", 2, NUMBERS, shift_left),
    APPLY("shift_right", 2, NUMBERS, shift_right),
    CHAIN("gcd", NUMBERS, common_divisor),
    APPLY("largest_prime_factor", 1, NUMBERS, largest_prime_factor),
    APPLY("prime_factor_sum", 1, NUMBERS, prime_factor_sum),
    APPLY("rough_part", 2, NUMBERS, rough_part),
    APPLY("next_smooth", 1, NUMBERS, next_smooth),
    APPLY("multiplicity", 2, NUMBERS, multiplicity),
    APPLY("largest_divisor", 2, NUMBERS, largest_divisor),
    DRAW("uniform", 2, uniform),
    DRAW("normal", 2, normal),
    DRAW("lognormal", 2, lognormal),
    DRAW("exponential", 1, exponential),
};

const archsim_operator *archsim_operators(size_t *count)
{
    *count = ARCHSIM_COUNT(operators);
    return operators;
}
