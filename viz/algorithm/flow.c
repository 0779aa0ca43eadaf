#include "viz/algorithm/flow.h"

#include <math.h>

#include "core/base/map.h"
#include "viz/text/number.h"

enum {
    LOCALS = 64,
    MOST_RANKS = 2048 /* of more, what follows from the rank is left open */
};

typedef struct {
    archsim_document *document;
    const archsim_shown_values *shown;
    const archsim_result *run;
    size_t ranks;
    archsim_value (*locals)[LOCALS]; /* by rank */
    int *skips;                      /* by rank: how many of the enclosing tests keep it out */
    uint64_t known;                  /* the locals that are alike in all iterations */
} tracer;

static bool evaluate(const tracer *t, const archsim_expr *expr, size_t rank, archsim_value *value)
{
    archsim_env env = {t->shown->values, t->locals[rank], 0};
    return archsim_expr_eval(expr, &env, value, NULL) == ARCHSIM_OK;
}

static bool is_known(const tracer *t, const archsim_expr *expr)
{
    return expr && !(archsim_expr_locals(expr) & ~t->known) && !archsim_expr_is_random(expr) &&
           !archsim_expr_reads_marked(expr, t->shown->unknown);
}

/* An expression's values on the ranks that reach it; NAN if they are not known. */
typedef struct {
    double least, most;
    size_t ranks, nonzero;
} spread;

static spread spread_of(const tracer *t, const archsim_expr *expr)
{
    const spread unknown = {NAN, NAN, 0, 0};
    spread found = unknown;
    archsim_value value = {0};
    for (size_t rank = 0, end = is_known(t, expr) ? t->ranks : 0; rank < end; rank++) {
        if (t->skips[rank])
            continue;
        bool may_differ = found.ranks == 0 || archsim_expr_locals(expr);
        if (may_differ && !evaluate(t, expr, rank, &value))
            return unknown;
        double real = archsim_value_real(value);
        found = (spread){fmin(found.least, real), fmax(found.most, real), found.ranks + 1,
                         found.nonzero + (real != 0)};
    }
    return found;
}

static void set_local(tracer *t, int slot, const archsim_expr *expr)
{
    if (slot < 0)
        return;
    bool known = is_known(t, expr);
    for (size_t rank = 0; known && rank < t->ranks; rank++)
        known = t->skips[rank] || evaluate(t, expr, rank, &t->locals[rank][slot]);
    t->known = (t->known & ~((uint64_t)1 << slot)) | (uint64_t)known << slot;
}

static const char *number_text(const tracer *t, double number, archsim_dimension dimension)
{
    archsim_quantity_text text = archsim_dimension_equal(dimension, ARCHSIM_NUMBER)
                                     ? archsim_count_text(number)
                                 : archsim_dimension_equal(dimension, ARCHSIM_TIME)
                                     ? archsim_duration_text(number)
                                     : archsim_quantity_format(number, dimension);
    return archsim_phrase(t->document, "%s", text.text);
}

static const char *spread_text(const tracer *t, spread values, double factor,
                               archsim_dimension dimension)
{
    if (values.ranks == 0)
        return NULL;
    const char *most = number_text(t, values.most * factor, dimension);
    return values.least < values.most ? archsim_phrase(t->document, "up to %s", most) : most;
}

/* A peer that differs by rank, and a choice between two branches, read best as written. */
static const char *value_text(const tracer *t, const archsim_step *step, spread values)
{
    if (!step->value)
        return NULL;
    const char *written = archsim_expr_text(step->value);
    if (step->kind == ARCHSIM_STEP_IF && !step->otherwise)
        return values.ranks
                   ? archsim_phrase(t->document, "on %zu of %zu ranks", values.nonzero, t->ranks)
                   : archsim_phrase(t->document, "if %s", written);
    bool is_amount = step->kind == ARCHSIM_STEP_REPEAT || step->kind == ARCHSIM_STEP_SLEEP;
    return values.least == values.most || (is_amount && values.ranks)
               ? spread_text(t, values, 1, archsim_expr_dimension(step->value))
               : written;
}

static const char *amount_text(const tracer *t, const archsim_step *step)
{
    if (step->kind == ARCHSIM_STEP_COMPUTE)
        return spread_text(t, spread_of(t, step->cost.time), 1, ARCHSIM_TIME);
    archsim_type type = step->amount.type;
    return spread_text(t, spread_of(t, step->amount.count),
                       type == ARCHSIM_UNTYPED ? 1 : archsim_type_bytes(type), ARCHSIM_SIZE);
}

static void add_up(archsim_stage *stage, const archsim_stage *inner)
{
    for (; inner; inner = inner->next) {
        stage->operations += inner->operations;
        stage->shape = archsim_hash(stage->shape, inner->shape);
    }
}

static archsim_stage **add_stages(tracer *t, archsim_stage **link, const archsim_step *step);

/* The steps that run on the ranks for which the test comes out as `holds`. */
static void add_branch(tracer *t, archsim_stage **link, const archsim_step *first,
                       const archsim_expr *test, bool holds)
{
    for (size_t rank = 0; rank < t->ranks; rank++) {
        archsim_value value;
        if (t->skips[rank] ||
            (evaluate(t, test, rank, &value) && (archsim_value_real(value) != 0) != holds))
            t->skips[rank]++;
    }
    add_stages(t, link, first);
    for (size_t rank = 0; rank < t->ranks; rank++)
        t->skips[rank] -= t->skips[rank] > 0;
}

static void add_inner_stages(tracer *t, archsim_stage *stage, const archsim_step *step,
                             spread values)
{
    if (step->kind == ARCHSIM_STEP_REPEAT || step->pool)
        set_local(t, step->slot, NULL);
    if (step->kind != ARCHSIM_STEP_IF || values.ranks == 0) {
        add_stages(t, &stage->body, step->body);
        add_stages(t, &stage->otherwise, step->otherwise);
    } else if (values.nonzero == 0 || values.nonzero == values.ranks) {
        add_stages(t, &stage->body, values.nonzero ? step->body : step->otherwise);
    } else {
        add_branch(t, &stage->body, step->body, step->value, true);
        add_branch(t, &stage->otherwise, step->otherwise, step->value, false);
    }
}

static archsim_stage **add_stage(tracer *t, archsim_stage **link, const archsim_step *step)
{
    if (step->kind == ARCHSIM_STEP_LET) {
        set_local(t, step->slot, step->value);
        return link;
    }
    spread values = spread_of(t, step->value);
    double number = values.least == values.most ? values.most : NAN;
    bool loops = step->kind == ARCHSIM_STEP_REPEAT, tests = step->kind == ARCHSIM_STEP_IF;
    if (step->kind == ARCHSIM_STEP_STATE || step->kind == ARCHSIM_STEP_CONTROL ||
        (loops && number == 0) ||
        (t->run && step->operation >= 0 && t->run->operations[step->operation].calls == 0 &&
         !step->body))
        return link;
    /* What is left is a sequence, which stays one branch of a <parallel>. */
    static const archsim_step plain = {.kind = ARCHSIM_STEP_SEQUENCE, .operation = -1};
    bool decided =
        (tests && values.ranks && values.nonzero % values.ranks == 0) || (loops && number == 1);
    archsim_stage stage = {.step = decided ? &plain : step,
                           .value = value_text(t, step, values),
                           .amount = amount_text(t, step),
                           .times = number};
    add_inner_stages(t, &stage, step, values);
    stage.operations = step->operation >= 0 && !step->body;
    stage.shape = archsim_hash((uint64_t)stage.step->kind, (uint64_t)step->operation);
    if (loops)
        stage.shape = archsim_hash_bytes(stage.shape, &number, sizeof number);
    add_up(&stage, stage.body);
    add_up(&stage, stage.otherwise);
    if (stage.operations == 0 || !(*link = archsim_document_alloc(t->document, 1, sizeof stage)))
        return link;
    **link = stage;
    return &(*link)->next;
}

static archsim_stage **add_stages(tracer *t, archsim_stage **link, const archsim_step *step)
{
    for (; step; step = step->next)
        link = add_stage(t, link, step);
    return link;
}

archsim_stage *archsim_flow_build(archsim_document *document, const archsim_algorithm *algorithm,
                                  const archsim_shown_values *shown, const archsim_result *run,
                                  size_t ranks)
{
    tracer t = {.document = document, .shown = shown, .run = run};
    t.known = ranks > 0 && ranks <= MOST_RANKS ? 1U << ARCHSIM_LOCAL_RANK : 0;
    t.ranks = t.known ? ranks : 1;
    t.locals = archsim_document_alloc(document, t.ranks, sizeof *t.locals);
    t.skips = archsim_document_alloc(document, t.ranks, sizeof *t.skips);
    if (!t.locals || !t.skips)
        return NULL;
    for (size_t rank = 0; rank < t.ranks; rank++)
        t.locals[rank][ARCHSIM_LOCAL_RANK] = archsim_integer((int64_t)rank);
    archsim_stage *first = NULL;
    add_stages(&t, add_stages(&t, &first, algorithm->program.setup), algorithm->program.steps);
    return first;
}
