/* What the reader makes of a <process>. */
#include "tests/support/algorithms.h"
#include "tests/support/check.h"

static const archsim_algorithm *program(const char *declarations, const char *statements)
{
    return algorithm_holding(text_of("%s<process>%s</process>", declarations, statements));
}

/* A process on its own, which adds up the counts of its computes. */
typedef struct {
    archsim_value globals[8], locals[ARCHSIM_MAX_LOCALS];
    double total;
} walker;

static archsim_value value_in(walker *w, const archsim_expr *expr)
{
    archsim_value value;
    archsim_error err;
    assert_ok(archsim_expr_eval(expr, &(archsim_env){w->globals, w->locals, 0}, &value, &err),
              &err);
    return value;
}

static void walk(walker *w, const archsim_step *step)
{
    for (; step; step = step->next) {
        archsim_value value = step->value ? value_in(w, step->value) : archsim_integer(1);
        if (step->kind == ARCHSIM_STEP_COMPUTE)
            w->total += archsim_value_real(value_in(w, step->cost.count));
        if (step->kind == ARCHSIM_STEP_LET)
            w->locals[step->slot] = value;
        if (step->kind == ARCHSIM_STEP_IF && !value.integer)
            walk(w, step->otherwise);
        for (int64_t i = 0; step->body && i < value.integer; i++) {
            if (step->slot >= 0)
                w->locals[step->slot] = archsim_integer(i);
            walk(w, step->body);
        }
    }
}

static double total_count(const archsim_algorithm *algorithm, int rank)
{
    walker w = {.locals = {archsim_integer(rank)}};
    archsim_error err;
    assert_ok(archsim_params_resolve(NULL, &algorithm->params, false, NULL, 0, w.globals, &err),
              &err);
    walk(&w, algorithm->program.setup);
    walk(&w, algorithm->program.steps);
    return w.total;
}

static void the_ring_example_is_a_program(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = algorithm_at(shared_path("examples/ring.xml"));
    assert_int_equal(algorithm->kind, ARCHSIM_PROGRAM);
    const archsim_step *loop = algorithm->program.steps;
    assert_int_equal(loop->slot, -1);
    assert_int_equal(loop->body->kind, ARCHSIM_STEP_PARALLEL);
    assert_int_equal(loop->body->body->next->kind, ARCHSIM_STEP_RECEIVE);
    assert_ptr_equal(loop->body->next->cost.block, algorithm->blocks.items[0]);
    assert_string_equal(loop->body->next->name, "relax");
    assert_int_equal(loop->body->next->next->collective, ARCHSIM_ALLREDUCE);
    assert_int_equal(loop->body->next->next->group, -1);
}

static void conditions_chain(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = program(
        "", "<if test='rank == 0'><compute count='1'/></if><else test='rank lt 2'><compute "
            "count='20'/></else>"
            "<else><compute count='300'/></else><if test='rank == 1'><compute count='4000'/></if>");
    assert_close(total_count(algorithm, 0), 1, 0);
    assert_close(total_count(algorithm, 1), 4020, 0);
    assert_close(total_count(algorithm, 2), 300, 0);
}

static void arguments_are_computed_in_the_callers_scope(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = program(
        "<param name='a' default='7'/>"
        "<procedure name='outer' args='a b'><call procedure='inner' a='b + 0' b='a'/></procedure>"
        "<procedure name='inner' args='a b'><let name='top' value='100 * a'/><compute count='top + "
        "b'/></procedure>",
        "<let name='top' value='rank + 1'/>"
        "<repeat times='2' index='i'><call procedure='outer' a='i + top' b='a'/></repeat>"
        "<let name='late' value='rank * 1000'/><compute count='top + late'/>");
    assert_close(total_count(algorithm, 2), (700 + 3) + (700 + 4) + (3 + 2000), 0);
}

static void a_loop_has_a_slot_only_if_its_index_is_read(void **state)
{
    (void)state;
    const archsim_step *step =
        program("<procedure name='uses' args='x'><compute count='x'/></procedure>"
                "<procedure name='ignores' args='x'><compute count='1'/></procedure>",
                "<repeat times='2' index='i'><call procedure='uses' x='i'/></repeat>"
                "<repeat times='2' index='i' concurrent='true'><call procedure='ignores' "
                "x='i'/></repeat>")
            ->program.steps;
    assert_int_equal(step->slot, ARCHSIM_GIVEN_LOCALS);
    assert_int_equal(step->next->slot, -1);
    assert_true(step->next->concurrent);
}

static void slots_are_reused_but_not_by_parallel_branches(void **state)
{
    (void)state;
    const char *procedure = "<procedure name='p' args='x'><compute count='x'/></procedure>";
    const char *calls = "";
    for (int i = 0; i < 62; i++)
        calls = text_of("%s<call procedure='p' x='rank + 1'/>", calls);
    assert_int_equal(program(procedure, calls)->program.local_count, ARCHSIM_GIVEN_LOCALS + 1);
    assert_int_equal(
        program(procedure, text_of("<parallel>%s</parallel>%s", calls, calls))->program.local_count,
        64);
    assert_contains(algorithm_fault_in(text_of(
                        "%s<process><let name='y' value='1'/><parallel>%s</parallel></process>",
                        procedure, calls)),
                    "more than 62 lets");
}

static void operations_are_named_so_that_totals_read_well(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm =
        program("<procedure name='p'><compute name='work' count='1'/><barrier/></procedure>",
                "<call procedure='p'/><call procedure='p'/><call procedure='p' name='halo'/>\n"
                "<compute count='1'/>\n<compute count='2'/>\n<compute name='work' count='3'/><send "
                "name='work' to='0'/>");
    static const char *const names[] = {"work",         "p/barrier", "halo/work",
                                        "halo/barrier", "compute",   "compute (line 3)",
                                        "work (line 4)"};
    assert_int_equal(algorithm->operations.count, ARCHSIM_COUNT(names));
    for (size_t i = 0; i < ARCHSIM_COUNT(names); i++)
        assert_string_equal(algorithm->operations.items[i].name, names[i]);
}

static void each_statement_draws_for_itself(void **state)
{
    (void)state;
    const archsim_step *step =
        program("<procedure name='p'><compute count='uniform(0, 1)'/></procedure>",
                "<call procedure='p'/><call procedure='p'/>")
            ->program.steps;
    walker w = {0};
    assert_true(value_in(&w, step->body->cost.count).real !=
                value_in(&w, step->next->body->cost.count).real);
}

static void groups_see_through_lets(void **state)
{
    (void)state;
    const archsim_algorithm *algorithm = program(
        "<param name='how' default='ring' choices='ring tree'/>"
        "<procedure name='sum' args='by'><allreduce group='row' size='8B' "
        "algorithm='by'/></procedure>",
        "<let name='y' value='div(rank, 4)'/><group name='row' color='2 * y' where='rank gt 0'/>"
        "<data type='float' count='y * row.procs'/><call procedure='sum' by='how'/>"
        "<alltoall size='1B * peer * row.rank' algorithm='pairwise'/>");
    const archsim_group *row = algorithm->program.groups.items;
    assert_int_equal(archsim_expr_locals(row->color), 1 << ARCHSIM_LOCAL_RANK);
    assert_int_equal(value_in(&(walker){.locals = {archsim_integer(9)}}, row->color).integer, 4);
    assert_int_equal(algorithm->program.steps->body->group, 0);
    assert_int_equal(algorithm->program.steps->body->method_param, ARCHSIM_GIVEN_GLOBALS);
    const archsim_step *exchange = algorithm->program.steps->next;
    assert_string_equal(exchange->method->name, "pairwise");
    assert_int_equal(archsim_expr_locals(exchange->amount.count),
                     1 << ARCHSIM_LOCAL_PEER | 1 << row->rank_slot);
}

static void every_collective_is_an_element(void **state)
{
    (void)state;
    for (archsim_collective_kind kind = 0; kind < ARCHSIM_COLLECTIVE_KINDS; kind++) {
        const char *element = text_of("<%s %s/>", archsim_collective_name(kind),
                                      kind == ARCHSIM_BARRIER ? "" : "size='1B'");
        assert_int_equal(program("", element)->program.steps->collective, kind);
    }
}

static void calls_cannot_expand_without_bound(void **state)
{
    (void)state;
    const char *wide = "<procedure name='p0'/>";
    const char *deep = wide;
    for (int i = 0; i < 210; i++) {
        wide = i < 40 ? text_of("%s<procedure name='p%d'><call procedure='p%d'/><call "
                                "procedure='p%d'/></procedure>",
                                wide, i + 1, i, i)
                      : wide;
        deep =
            text_of("%s<procedure name='p%d'><call procedure='p%d'/></procedure>", deep, i + 1, i);
    }
    assert_contains(
        algorithm_fault_in(text_of("%s<process><call procedure='p40'/></process>", wide)),
        "calls insert more than");
    assert_contains(
        algorithm_fault_in(text_of("%s<process><call procedure='p210'/></process>", deep)),
        "nest more than");
}

static void faults_name_their_cause(void **state)
{
    (void)state;
    static const char *const statements[][2] = {
        {"<repaet/>", "did you mean 'repeat'?"},
        {"<repeat/>", "needs the attribute 'times'"},
        {"<repeat times='2' concurrent='maybe'/>", "cannot be 'maybe'"},
        {"<repeat times='2' index='idx'/><compute count='idx'/>", "unknown name 'idx'"},
        {"<repeat times='2' index='rank'/>", "already has a value"},
        {"<let name='x' value='1'/><repeat times='2'><let name='x' value='x + 1'/></repeat>",
         "cannot change"},
        {"<barrier/><else/>", "must come straight after an </if>"},
        {"<if test='1'/><else/><else/>", "must come straight after"},
        {"<parallel><let name='x' value='1'/></parallel>", "cannot be a branch"},
        {"<sequence><data size='1B'/></sequence>", "must stand directly in <process>"},
        {"<data on='ram' size='1B'/><barrier/>", "remove on="},
        {"<receive size='1B'/>", "on its <send> alone"},
        {"<send to='peer'/>", "unknown name 'peer'"},
        {"<sleep time='5'/>", "a time is needed"},
        {"<allreduce/>", "needs either a size"},
        {"<allreduce size='1B' root='1'/>", "has no attribute 'root'"},
        {"<allreduce size='1B' algorithm='rnig'/>", "did you mean 'ring'?"},
        {"<group name='row'/><barrier group='rwo'/>", "did you mean 'row'?"},
        {"<group name='a'/><group name='b' color='a.rank'/>", "not from another group"},
        {"<call procedure='p'/>", "there is no procedure 'p'"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(statements); i++)
        assert_contains(algorithm_fault_in(text_of("<process>%s</process>", statements[i][0])),
                        statements[i][1]);

    static const char *const files[][2] = {
        {"<process threads='4'/>", "cannot be '4'"},
        {"<process threads='all' count='2'/>", "means one process"},
        {"<let name='p' value='procs + 1'/><process count='p'/>", "count sets procs"},
        {"<param name='rank' default='1'/><process/>", "each process's own number"},
        {"<param name='m' default='ring' choices='ring chain'/><process><allreduce size='1B' "
         "algorithm='m'/></process>",
         "no algorithm 'chain'"},
        {"<procedure name='p' args='name'/>", "cannot be called 'name'"},
        {"<procedure name='p'><call procedure='p'/></procedure><process><call "
         "procedure='p'/></process>",
         "calls itself"},
        {"<process><send to='rank ^ 1'/></process>", "write xor(rank, 1)"},
        {"<procedure name='p' args='size'/><process><call procedure='p'/></process>",
         "needs the attribute 'size'"},
        {"<procedure name='p' args='size'/><process><call procedure='p' szie='1'/></process>",
         "did you mean 'size'?"},
        {"<procedure name='p' args='t'><sleep time='t'/></procedure><process>\n<call procedure='p' "
         "t='1'/></process>",
         "in p, called at "},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(files); i++)
        assert_contains(algorithm_fault_in(files[i][0]), files[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ring_example_is_a_program),
        cmocka_unit_test(conditions_chain),
        cmocka_unit_test(arguments_are_computed_in_the_callers_scope),
        cmocka_unit_test(a_loop_has_a_slot_only_if_its_index_is_read),
        cmocka_unit_test(slots_are_reused_but_not_by_parallel_branches),
        cmocka_unit_test(operations_are_named_so_that_totals_read_well),
        cmocka_unit_test(each_statement_draws_for_itself),
        cmocka_unit_test(groups_see_through_lets),
        cmocka_unit_test(every_collective_is_an_element),
        cmocka_unit_test(calls_cannot_expand_without_bound),
        cmocka_unit_test(faults_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
