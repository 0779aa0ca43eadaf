#include "tests/support/check.h"

#include <sched.h>
#include <stdatomic.h>

#include "core/base/fail.h"
#include "core/base/parallel.h"

enum {
    ITEMS = 500,
    MOST_WORKERS = 8
};

typedef struct {
    atomic_bool busy[MOST_WORKERS];
    atomic_size_t started;
    size_t reported;
    bool out_of_order;
} watch;

static archsim_status square(void *context, size_t item, int worker, void *result,
                             archsim_error *err)
{
    watch *seen = context;
    if (worker >= MOST_WORKERS || atomic_exchange(&seen->busy[worker], true))
        return archsim_bad_input(err, (archsim_location){0}, "worker %d is in use", worker);
    seen->started++;
    *(size_t *)result = item * item;
    seen->busy[worker] = false;
    return ARCHSIM_OK;
}

static void count_progress(void *context, const char *label, size_t done, size_t total)
{
    watch *seen = context;
    seen->out_of_order |= done != ++seen->reported || total != ITEMS || *label != 's';
}

static void results_are_the_same_for_any_number_of_jobs(void **state)
{
    (void)state;
    for (int jobs = 1; jobs <= MOST_WORKERS; jobs++) {
        size_t results[ITEMS] = {0};
        watch seen = {0};
        archsim_workers workers = {.jobs = jobs, .progress = count_progress, .context = &seen};
        archsim_work_list work = {ITEMS, sizeof *results, results, square, &seen, "squares"};
        archsim_error err;
        assert_ok(archsim_parallel_run(&workers, &work, &err), &err);
        for (size_t i = 0; i < ITEMS; i++)
            assert_int_equal(results[i], i * i);
        assert_int_equal(seen.started, ITEMS);
        assert_int_equal(seen.reported, ITEMS);
        assert_false(seen.out_of_order);
    }
    assert_int_equal(archsim_worker_count(NULL), 1);
    assert_int_equal(archsim_worker_count(&(archsim_workers){.jobs = 1 << 20}), ARCHSIM_MAX_JOBS);
    assert_true(archsim_worker_count(&(archsim_workers){0}) >= 1);
}

/* Item 0 fails only once item 1 has, which takes two threads. */
static archsim_status fail_backwards(void *context, size_t item, int worker, void *result,
                                     archsim_error *err)
{
    (void)worker, (void)result;
    watch *seen = context;
    while (item == 0 && seen->started == 0)
        sched_yield();
    seen->started++;
    return archsim_fail(err, item == 0 ? ARCHSIM_ERR_DEADLOCK : ARCHSIM_ERR_INPUT, "item %zu",
                        item);
}

static void the_first_item_to_fail_is_the_first_in_the_list(void **state)
{
    (void)state;
    watch seen = {0};
    archsim_work_list work = {.count = ITEMS, .run = fail_backwards, .context = &seen};
    archsim_error err;
    assert_int_equal(archsim_parallel_run(&(archsim_workers){.jobs = 2}, &work, &err),
                     ARCHSIM_ERR_DEADLOCK);
    assert_string_equal(err.message, "item 0");
    assert_int_equal(seen.started, 2);
}

static bool after_ten(void *context)
{
    return ((watch *)context)->started >= 10;
}

static void cancelling_starts_no_further_item(void **state)
{
    (void)state;
    size_t results[ITEMS];
    watch seen = {0};
    archsim_workers workers = {.jobs = 3, .cancelled = after_ten, .context = &seen};
    archsim_work_list work = {ITEMS, sizeof *results, results, square, &seen, NULL};
    assert_int_equal(archsim_parallel_run(&workers, &work, NULL), ARCHSIM_ERR_CANCELLED);
    assert_in_range(seen.started, 10, 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_the_same_for_any_number_of_jobs),
        cmocka_unit_test(the_first_item_to_fail_is_the_first_in_the_list),
        cmocka_unit_test(cancelling_starts_no_further_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
