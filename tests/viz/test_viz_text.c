/* Escaping, numbers and ticks. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "tests/support/check.h"
#include "viz/plot/axis.h"
#include "viz/text/escape.h"
#include "viz/text/number.h"

static void names_stay_text(void **state)
{
    (void)state;
    static const struct {
        archsim_syntax syntax;
        const char *name, *escaped;
    } cases[] = {
        {ARCHSIM_AS_PLAIN, "a\x1b[2J\nb", "a [2J b"},
        {ARCHSIM_AS_PLAIN,
         "j\xc3\xa1"
         "dro",
         "j\xc3\xa1"
         "dro"},
        {ARCHSIM_AS_PLAIN, "j\xe1z", "j\xef\xbf\xbdz"},             /* Latin-1 */
        {ARCHSIM_AS_PLAIN, "\xc2\x9b", "\xef\xbf\xbd"},             /* a terminal's escape */
        {ARCHSIM_AS_PLAIN, "\xc0\xbc", "\xef\xbf\xbd\xef\xbf\xbd"}, /* an overlong < */
        {ARCHSIM_AS_MARKUP, "<a b=\"c\">&'", "&#60;a b=&#34;c&#34;&#62;&#38;&#39;"},
        {ARCHSIM_AS_MARKUP_LINES, "a\n<", "a\n&#60;"},
        {ARCHSIM_AS_JSON, "</script>\"\\\n", "\"\\u003c/script>\\\"\\\\\\u000a\""},
        {ARCHSIM_AS_CSV, "node[0]/core", "node[0]/core"},
        {ARCHSIM_AS_CSV, "a,\"b\"", "\"a,\"\"b\"\"\""},
        {ARCHSIM_AS_CSV, "=1+1", "'=1+1"},
        {ARCHSIM_AS_CSV, "\t@SUM(1,2)", "\"' @SUM(1,2)\""},
        {ARCHSIM_AS_CSV, "-x", "'-x"},
        {ARCHSIM_AS_CSV, "", ""},
    };
    archsim_arena arena = {0};
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        assert_string_equal(archsim_escaped(&arena, cases[i].name, cases[i].syntax),
                            cases[i].escaped);
    assert_int_equal(archsim_character_count("j\xc3\xa1z\xff"), 4);
    archsim_arena_clear(&arena);
}

static void exact_numbers_read_back(void **state)
{
    (void)state;
    assert_string_equal(archsim_exact_text(0.750001).text, "0.750001");
    assert_string_equal(archsim_exact_text(48).text, "48");
    assert_string_equal(archsim_exact_text(0).text, "0");
    assert_string_equal(archsim_exact_text(999999999999999).text, "999999999999999");
    assert_string_equal(archsim_exact_text(0.1 + 0.2).text, "0.30000000000000004");
    for (uint64_t i = 0; i < 50000; i++) {
        uint64_t bits = archsim_mix(i);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (i % 2) /* few digits, where the short form is tried */
            value = (double)(bits >> (10 + i % 50)) / pow(10, (double)(i % 29));
        assert_that(!isfinite(value) || strtod(archsim_exact_text(value).text, NULL) == value);
    }
}

static void numbers_read_well(void **state)
{
    (void)state;
    assert_string_equal(archsim_count_text(24192).text, "24,192");
    assert_string_equal(archsim_count_text(-123456).text, "-123,456");
    assert_string_equal(archsim_number_text(1.5).text, "1.50");
    assert_string_equal(archsim_number_text(99.96).text, "100");
    assert_string_equal(archsim_share_text(0.8902).text, "89.0%");
    assert_string_equal(archsim_share_text(1.035e-5).text, "0.001%");
    assert_string_equal(archsim_share_text(1e-8).text, "<0.001%");
    assert_string_equal(archsim_moment_text(0.0277312, 1e-5).text, "27.73 ms");
    assert_string_equal(archsim_moment_text(2500, 500).text, "2500 s");
    assert_string_equal(archsim_moment_text(3600.0005, 1e-4).text, "3600.0005 s");
}

static const char *ticks_of(archsim_axis_unit unit, bool log, double low, double high)
{
    archsim_scale scale = archsim_scale_over(unit, log, low, high, 6);
    const char *all = "";
    for (size_t i = 0; i < scale.tick_count; i++)
        all = text_of("%s%s%s", all, i ? "|" : "", archsim_tick_text(&scale, scale.ticks[i]).text);
    return all;
}

static void ticks_are_round(void **state)
{
    (void)state;
    assert_string_equal(ticks_of(ARCHSIM_OF_COUNTS, false, 24, 1032), "0|200|400|600|800|1,000");
    assert_string_equal(ticks_of(ARCHSIM_OF_COUNTS, false, 1, 2), "0|1|2");
    assert_string_equal(ticks_of(ARCHSIM_OF_SHARES, false, -0.25, 0.3), "-20%|-10%|0%|10%|20%|30%");
    assert_string_equal(ticks_of(ARCHSIM_OF_SECONDS, false, 60, 1700),
                        "0|5 min|10 min|15 min|20 min|25 min|30 min");
    assert_string_equal(ticks_of(ARCHSIM_OF_SECONDS, true, 0.5, 130),
                        "500 ms|1 s|2 s|5 s|10 s|20 s|1 min|2 min");
    assert_string_equal(ticks_of(ARCHSIM_OF_SECONDS, true, 1, 40000),
                        "1 s|10 s|1 min|10 min|1 h|10 h");
}

static void any_range_has_ticks(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 4000; i++) {
        double low = pow(10, (double)(archsim_hash(i, 0) % 2400) / 100 - 12);
        double high = low * pow(10, pow((double)(archsim_hash(i, 1) % 100) / 25, 2));
        archsim_scale scale = archsim_scale_over(i % 2 ? ARCHSIM_OF_SECONDS : ARCHSIM_OF_NUMBERS,
                                                 i % 4 < 2, low, high, 6);
        assert_that(scale.low <= low && high <= scale.high * (1 + 1e-9));
        assert_in_range(scale.tick_count, 2, 9);
        for (size_t t = 1; t < scale.tick_count; t++)
            assert_that(scale.ticks[t - 1] < scale.ticks[t]);
    }
    assert_in_range(archsim_scale_over(ARCHSIM_OF_SECONDS, true, 1e-9, 1e308, 6).tick_count, 2, 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_stay_text),     cmocka_unit_test(exact_numbers_read_back),
        cmocka_unit_test(numbers_read_well),   cmocka_unit_test(ticks_are_round),
        cmocka_unit_test(any_range_has_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
