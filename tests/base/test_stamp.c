/* Time stamps and zones. The expected instants are from GNU date. */

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/text/stamp.h"
#include "tests/support/check.h"

#define NOON 1511956800 /* 2017-11-29 12:00:00 UTC */

static int64_t instant(const char *text, const char *zone_name)
{
    archsim_zone *zone;
    archsim_stamp stamp;
    archsim_error err;
    assert_ok(archsim_zone_create(zone_name, &zone, &err), &err);
    assert_ok(archsim_stamp_parse(text, zone, (archsim_location){0}, &stamp, &err), &err);
    archsim_zone_destroy(zone);
    return stamp.seconds;
}

static void every_form_gives_one_instant(void **state)
{
    (void)state;
    const char *zoned[] = {
        "2017-11-29 12:00:00.000 UTC", "2017-11-29T12:00:00Z",      "1511956800",
        "2017-11-29T13:00+01:00",      "2017-11-29 06:30:00 -0530", "1511956800.75",
        "2017-11-29 13:00:00 CET",     "2017-11-29 14:00:00+02",    "1511956800123",
        "1511956800123456789",         "2017-11-29 13:00 UTC+1"};
    for (size_t i = 0; i < ARCHSIM_COUNT(zoned); i++)
        assert_int_equal(instant(zoned[i], "Asia/Tokyo"), NOON);
    const char *local[] = {"2017-11-29T13:00:00",   "29.11.2017 13:00:00",  "29. 11. 2017 13:00",
                           "2017/11/29 1:00:00 PM", "29 Nov 2017 13:00:00", "29-Nov-2017 1:00pm"};
    for (size_t i = 0; i < ARCHSIM_COUNT(local); i++) {
        assert_int_equal(instant(local[i], "Europe/Prague"), NOON);
        assert_int_equal(instant(local[i], "+01:00"), NOON);
        assert_int_equal(instant(local[i], NULL), NOON + 3600);
    }
    assert_int_equal(instant("2017-11-29", "UTC"), NOON - 12 * 3600);
    assert_string_equal(archsim_stamp_format(NOON).text, "2017-11-29 12:00:00 UTC");
}

static void a_zone_changes_its_clocks(void **state)
{
    (void)state;
    const char *hours[][2] = {{"2017-03-26 01:59", "2017-03-26 00:59"},
                              {"2017-03-26 03:00", "2017-03-26 01:00"},
                              {"2017-07-01 12:00", "2017-07-01 10:00"},
                              {"2017-10-29 02:30", "2017-10-29 00:30"},
                              {"2017-10-29 03:00", "2017-10-29 02:00"}};
    archsim_zone *zone;
    archsim_error err;
    assert_ok(archsim_zone_create("Europe/Prague", &zone, &err), &err);
    for (size_t i = 0; i < ARCHSIM_COUNT(hours); i++)
        assert_int_equal(archsim_zone_to_utc(zone, instant(hours[i][0], NULL)),
                         instant(hours[i][1], NULL));
    archsim_zone_destroy(zone);
}

static void dates_agree_with_the_c_library(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 2000; i++) {
        int64_t seconds = (int64_t)(archsim_mix(i) % 8000000000U) - 1000000000;
        assert_int_equal(instant(archsim_stamp_format(seconds).text, NULL), seconds);
    }
}

static void what_is_no_instant_is_refused(void **state)
{
    (void)state;
    const char *texts[] = {"",      "11/12/2017 10:00",     "2017-02-29 10:00", "2017-11-29 24:00",
                           "14:20", "2017-11-29 10:00 IST", "29.11.17 10:00",   "2017-11-29 10",
                           "1.5e9"};
    archsim_error err;
    for (size_t i = 0; i < ARCHSIM_COUNT(texts); i++) {
        archsim_stamp stamp;
        assert_int_equal(
            archsim_stamp_parse(texts[i], NULL, (archsim_location){"f", 3}, &stamp, &err),
            ARCHSIM_ERR_INPUT);
        assert_contains(err.message, text_of("f:3: '%s' is not a date", texts[i]));
    }
    const char *zones[] = {"Europe/Prag", "BST", "", "+25:00"};
    for (size_t i = 0; i < ARCHSIM_COUNT(zones); i++) {
        archsim_zone *zone;
        assert_int_equal(archsim_zone_create(zones[i], &zone, &err), ARCHSIM_ERR_USAGE);
        assert_contains(err.message, "is not a time zone");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_one_instant),
        cmocka_unit_test(a_zone_changes_its_clocks),
        cmocka_unit_test(dates_agree_with_the_c_library),
        cmocka_unit_test(what_is_no_instant_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
