/* Rankings of three machines whose times and costs are known in closed form. */
#include <math.h>

#include "archsim/choose.h"
#include "tests/support/studies.h"

/* (100 / p + p) hours at 1 Gflop/s: least on 10 cores, and cheapest on one. */
static const char bowl[] =
    "<param name='held' default='0B'/><process><data name='grid' size='held / procs'/>"
    "<compute count='3600e9 * (100 / procs + procs)'/></process>";

enum {
    SLOW,
    FAST,
    UNPRICED,
    MACHINES
};

static int set_up(void **state)
{
    static archsim_candidate candidates[MACHINES];
    candidates[SLOW].machine = star_machine("star", "1G/s", "<batch charge='1'/>");
    candidates[FAST].machine = star_machine("fast", "4G/s",
                                            "<param name='price' default='8'/><batch "
                                            "charge='price'><queue name='q' nodes='5'/></batch>");
    candidates[UNPRICED].machine = star_machine("unpriced", "2G/s", "");
    *state = candidates;
    return 0;
}

static int tear_down(void **state)
{
    const archsim_candidate *candidates = *state;
    for (int i = 0; i < MACHINES; i++)
        archsim_machine_destroy((archsim_machine *)candidates[i].machine);
    return 0;
}

static archsim_choice *chosen(void **state, size_t count, archsim_choose_options options)
{
    archsim_choice *choice;
    archsim_error err;
    assert_ok(archsim_choose(algorithm_holding(bowl), *state, count, &options, &choice, &err),
              &err);
    return choice;
}

static void check_rank(const archsim_rank *rank, const char *machine, int64_t cores, double hours)
{
    assert_string_equal(rank->machine, machine);
    assert_int_equal(rank->cores, cores);
    assert_close(rank->time.seconds, 3600 * hours, 1e-12);
}

static void each_machine_runs_at_its_own_best_count(void **state)
{
    archsim_choice *choice = chosen(state, MACHINES, (archsim_choose_options){0});
    check_rank(&choice->ranking[0], "fast", 5, 6.25); /* all that its queue gives */
    check_rank(&choice->ranking[1], "unpriced", 10, 10);
    check_rank(&choice->ranking[2], "star", 10, 20);
    assert_close(choice->ranking[0].cost, 5 * 6.25 * 8, 1e-12);
    assert_true(isnan(choice->ranking[1].cost) && !choice->ranking[0].too_close);
    assert_contains(choice->answer, "fast is fastest");
    archsim_choice_destroy(choice);
}

static void the_cheapest_depends_on_the_deadline_and_the_price(void **state)
{
    archsim_choice *choice =
        chosen(state, MACHINES, (archsim_choose_options){.goal = ARCHSIM_BY_COST});
    check_rank(&choice->ranking[0], "star", 1, 101);
    assert_string_equal(choice->ranking[2].remark, "states no price");
    archsim_choice_destroy(choice);

    choice = chosen(state, 2,
                    (archsim_choose_options){.goal = ARCHSIM_BY_COST, .deadline_s = 26 * 3600});
    check_rank(&choice->ranking[0], "star", 5, 25);
    archsim_choice_destroy(choice);

    choice = chosen(state, 2,
                    (archsim_choose_options){.study.run = {SETTINGS(SET("price", "2"))},
                                             .goal = ARCHSIM_BY_COST});
    check_rank(&choice->ranking[0], "fast", 1, 25.25);
    assert_string_equal(choice->subject.values[choice->subject.value_count - 1].name, "price");
    archsim_choice_destroy(choice);
}

static void limits_that_cannot_be_met_are_said(void **state)
{
    archsim_choice *choice = chosen(state, 2, (archsim_choose_options){.budget = 120});
    check_rank(&choice->ranking[0], "star", 4, 29); /* 116, and 125 on five */
    assert_int_equal(choice->ranking[1].verdict, ARCHSIM_TOO_DEAR);
    archsim_choice_destroy(choice);

    choice = chosen(state, 2, (archsim_choose_options){.deadline_s = 3600});
    assert_contains(choice->answer, "No machine meets the deadline; fast comes nearest");
    archsim_choice_destroy(choice);

    choice =
        chosen(state, 2, (archsim_choose_options){.study.run = {SETTINGS(SET("held", "12GB"))}});
    check_rank(&choice->ranking[0], "star", 12, 100.0 / 12 + 12);
    assert_int_equal(choice->ranking[1].verdict, ARCHSIM_DOES_NOT_FIT);
    assert_contains(choice->ranking[1].remark, "does not fit");
    archsim_choice_destroy(choice);
}

static void overlapping_intervals_are_too_close_to_call(void **state)
{
    archsim_candidate *candidates = *state;
    archsim_calibration *calibration =
        calibration_holding("<left-out error='0' cores='1'/><left-out error='0' cores='1'/>"
                            "<left-out error='0' cores='1'/>");
    candidates[SLOW].calibration = calibration;
    archsim_choice *choice = chosen(state, MACHINES, (archsim_choose_options){0});
    candidates[SLOW].calibration = NULL;
    /* Carried, 6.25 h and 10 h are each uncertain by a factor of 1.57; 20 h is exact. */
    assert_true(choice->ranking[0].too_close && choice->ranking[1].too_close);
    assert_false(choice->ranking[2].too_close);
    assert_contains(choice->answer, "too close to call with unpriced.");
    archsim_choice_destroy(choice);
    archsim_calibration_destroy(calibration);
}

static void bad_questions_are_refused(void **state)
{
    const struct {
        size_t count;
        archsim_choose_options options;
        const char *message;
    } cases[] = {
        {0, {.goal = ARCHSIM_BY_TIME}, "no machine to choose from"},
        {2, {.goal = ARCHSIM_BY_ENERGY}, "no machine states its power"},
        {2, {.study.run = {SETTINGS(SET("hled", "1B"))}}, "did you mean 'held'"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++) {
        archsim_choice *choice;
        archsim_error err;
        assert_int_not_equal(archsim_choose(algorithm_holding(bowl), *state, cases[i].count,
                                            &cases[i].options, &choice, &err),
                             ARCHSIM_OK);
        assert_contains(err.message, cases[i].message);
    }
}

static void a_budget_ranks_by_what_is_known_of_the_cost(void **state)
{
    archsim_choice *choice = chosen(state, MACHINES, (archsim_choose_options){.budget = 120});
    check_rank(&choice->ranking[0], "star", 4, 29);
    assert_string_equal(choice->ranking[1].remark, "states no price");
    archsim_choice_destroy(choice);

    /* On one core each: 101, and 202 on the faster machine. */
    choice = chosen(state, 2, (archsim_choose_options){.budget = 50});
    assert_contains(choice->answer, "No machine meets the budget; star comes nearest");
    archsim_choice_destroy(choice);
}

static void a_power_of_two_is_tried_between_whole_nodes(void **state)
{
    (void)state;
    archsim_machine *salomon;
    archsim_choice *choice;
    archsim_error err;
    assert_ok(archsim_machine_load("salomon", &salomon, &err), &err);
    /* 128 slabs, and 1 ms for each rank. Nodes have 24 cores. */
    const archsim_algorithm *slabs = algorithm_holding(
        "<process><compute time='ceil_div(128, procs) * 1s + procs * 1ms'/></process>");
    assert_ok(archsim_choose(slabs, &(archsim_candidate){.machine = salomon}, 1,
                             &(archsim_choose_options){0}, &choice, &err),
              &err);
    check_rank(choice->ranking, "salomon", 128, 1.128 / 3600);
    archsim_choice_destroy(choice);
    archsim_machine_destroy(salomon);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_machine_runs_at_its_own_best_count),
        cmocka_unit_test(the_cheapest_depends_on_the_deadline_and_the_price),
        cmocka_unit_test(limits_that_cannot_be_met_are_said),
        cmocka_unit_test(overlapping_intervals_are_too_close_to_call),
        cmocka_unit_test(bad_questions_are_refused),
        cmocka_unit_test(a_budget_ranks_by_what_is_known_of_the_cost),
        cmocka_unit_test(a_power_of_two_is_tried_between_whole_nodes),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
