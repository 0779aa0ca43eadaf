#include <math.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/text/units.h"
#include "tests/support/check.h"

static const archsim_location here = {"f.xml", 7};

static archsim_value parsed(const char *text, archsim_dimension dimension)
{
    archsim_value value;
    archsim_error err;
    assert_ok(archsim_quantity_parse(text, dimension, here, &value, &err), &err);
    return value;
}

/* Spellings are parted by |. The compiler rounds `expected` correctly, so the bits must agree. */
static void all_mean(const char *spellings, archsim_dimension dimension, double expected)
{
    while (*spellings) {
        int length = (int)strcspn(spellings, "|");
        const char *text = text_of("%.*s", length, spellings);
        double value = archsim_value_real(parsed(text, dimension));
        if (value != expected)
            check_failed(__FILE__, __LINE__, "%s is %.17g, not %.17g", text, value, expected);
        spellings += length + (spellings[length] == '|');
    }
}

static void every_usual_spelling_is_read(void **state)
{
    (void)state;
    all_mean("1.1us|1.1 us|1.1\u00b5s|1.1\u03bcs|1100ns|0.0011ms|1.1e-6s|1100000ps|1.1 usec|"
             " 1.1\u00a0us |1.1 microseconds",
             ARCHSIM_TIME, 1.1e-6);
    all_mean("1.5h|90min|5400s|5400 seconds|.0625d|+5.4E3 s", ARCHSIM_TIME, 5400);
    all_mean("1GB|1000MB|1e6kB|1e6KB|1e9B|8Gb|8 Gbit|0.001TB|1 GByte|1e9 bytes", ARCHSIM_SIZE, 1e9);
    all_mean("1.5GiB|1536MiB|1572864KiB|12Gib", ARCHSIM_SIZE, 1610612736);
    all_mean("100GB/s|100 GB / s|800Gb/s|800Gbps|100GBps|0.1TB/s|100MB/ms|800 Gbit/sec",
             ARCHSIM_BANDWIDTH, 1e11);
    all_mean("1Tflop/s|1000Gflops|1 TFLOPS|1000 gflops|1T/s|1e12/s|1THz|1000GHz|1 TFlops/s",
             ARCHSIM_RATE, 1e12);
    all_mean("1Gflop|1G|1e9|1000M|1e6k|1 GFLOP", ARCHSIM_NUMBER, 1e9);
    all_mean("1.5kW|1500W|1500 J/s", ARCHSIM_POWER, 1500);
    all_mean("1kWh|3.6MJ|1000Wh", ARCHSIM_ENERGY, 3.6e6);
    all_mean("6ns/B", (archsim_dimension){1, -1, 0}, 6e-9);
    all_mean("-2ms", ARCHSIM_TIME, -0.002);
    all_mean("0|0.0|0s", ARCHSIM_TIME, 0);
}

static void whole_counts_and_sizes_are_exact(void **state)
{
    (void)state;
    assert_true(parsed("1e9", ARCHSIM_NUMBER).is_integer);
    assert_int_equal(parsed("8GiB", ARCHSIM_SIZE).integer, 8589934592);
    assert_int_equal(parsed("9007199254740993", ARCHSIM_NUMBER).integer, 9007199254740993);
    assert_int_equal(parsed("9223372036854775807", ARCHSIM_NUMBER).integer, INT64_MAX);
    assert_false(parsed("2.0", ARCHSIM_NUMBER).is_integer);
    all_mean("1e30", ARCHSIM_NUMBER, 1e30);
    all_mean("4b", ARCHSIM_SIZE, 0.5);
}

static void faults_name_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"10",
         "f.xml:7: '10' is a plain number, but a bandwidth is needed; give it a unit such as GB/s"},
        {"10GB", "is a size, but a bandwidth"},
        {"10gb/s",
         "'gb' is ambiguous, because case matters: write GB or GiB for bytes, Gb for bits"},
        {"10mbps", "case matters"},
        {"10GIB/s", "case matters"},
        {"1,5GB/s", "a comma in a number is ambiguous"},
        {"1 000GB/s", "do not separate thousands"},
        {"1.000.000B/s", "do not separate thousands"},
        {"1_000B/s", "do not separate thousands"},
        {"5m", "write ms, min, or M"},
        {"5GBB/s", "'GBB' is not a unit; did you mean 'GB'?"},
        {"5furlongs", "the choices are s, ms"},
        {"fast", "cannot read 'fast'"},
        {" ", "is empty"},
        {"-", "ends too early"},
        {"1e999B/s", "too large"},
        {"9223372036854775808", "overflows a 64-bit integer"},
        {"1B/s/s", "a quantity in B/s/s"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_value value;
        archsim_error err;
        assert_int_equal(archsim_quantity_parse(cases[i][0], ARCHSIM_BANDWIDTH, here, &value, &err),
                         ARCHSIM_ERR_INPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

static void quantities_are_written_for_people(void **state)
{
    (void)state;
    assert_string_equal(archsim_quantity_format(0.0015, ARCHSIM_TIME).text, "1.50 ms");
    assert_string_equal(archsim_quantity_format(0.99996, ARCHSIM_TIME).text, "1.00 s");
    assert_string_equal(archsim_quantity_format(4321.4, ARCHSIM_TIME).text, "4321 s");
    assert_string_equal(archsim_quantity_format(0, ARCHSIM_TIME).text, "0 s");
    assert_string_equal(archsim_quantity_format(68e9, ARCHSIM_BANDWIDTH).text, "68 GB/s");
    assert_string_equal(archsim_quantity_format(-12345, ARCHSIM_SIZE).text, "-12.3 kB");
    assert_string_equal(archsim_quantity_format(1e10, ARCHSIM_RATE).text, "10 G/s");
    assert_string_equal(archsim_quantity_format(24192, ARCHSIM_NUMBER).text, "24192");
    assert_string_equal(archsim_quantity_format(0.125, ARCHSIM_NUMBER).text, "0.125");
}

static void exact_text_reads_back_to_the_same_bits(void **state)
{
    (void)state;
    const archsim_dimension dimensions[] = {
        ARCHSIM_NUMBER, ARCHSIM_TIME, ARCHSIM_SIZE, ARCHSIM_RATE, ARCHSIM_BANDWIDTH, ARCHSIM_POWER,
        {1, -1, 0},     {2, 0, 0},    {0, -1, 1},   {0, -1, 0},   {1, 1, -1},        {-2, 2, 0}};
    for (uint64_t i = 0; i < 3000; i++) {
        double value =
            ldexp((double)(archsim_hash(1, i) >> 11), (int)(archsim_hash(2, i) % 160) - 120);
        archsim_dimension dimension = dimensions[i % ARCHSIM_COUNT(dimensions)];
        all_mean(archsim_quantity_exact(value, dimension).text, dimension, value);
    }
}

static void types_have_names_and_sizes(void **state)
{
    (void)state;
    archsim_type type;
    archsim_error err;
    assert_ok(archsim_type_parse("complex-float", here, &type, &err), &err);
    assert_int_equal(archsim_type_bytes(type), 8);
    assert_ok(archsim_type_parse("float64", here, &type, &err), &err);
    assert_string_equal(archsim_type_name(type), "double");
    assert_int_equal(archsim_type_parse("duoble", here, &type, &err), ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "did you mean 'double'?");
    assert_int_equal(archsim_type_parse("quaternion", here, &type, &err), ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "the types are byte, char");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_usual_spelling_is_read),
        cmocka_unit_test(whole_counts_and_sizes_are_exact),
        cmocka_unit_test(faults_name_their_cause),
        cmocka_unit_test(quantities_are_written_for_people),
        cmocka_unit_test(exact_text_reads_back_to_the_same_bits),
        cmocka_unit_test(types_have_names_and_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
