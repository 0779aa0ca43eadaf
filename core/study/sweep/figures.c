#include "core/study/sweep/figures.h"

#include <math.h>

#include "core/study/tariff.h"

typedef struct {
    const archsim_case *assessed;
    archsim_tariff tariff;
    const archsim_element_spec *element; /* the first that the run uses */
} basis;

/* NaN where it cannot be worked out, as without a cost. */
static double value_at(const basis *b, const archsim_figure_spec *figure, double seconds)
{
    const archsim_outcome *outcome = &b->assessed->outcome;
    const archsim_value *globals = b->assessed->values.of[false];
    archsim_type type = figure->type.text ? (archsim_type)archsim_chosen_row(&figure->type, globals)
                                          : ARCHSIM_DOUBLE;
    archsim_bill bill = archsim_tariff_bill(&b->tariff, outcome, seconds);
    archsim_value value,
        locals[ARCHSIM_FIGURE_LOCALS] = {
            [ARCHSIM_FIGURE_TIME] = archsim_real(seconds),
            [ARCHSIM_FIGURE_COST] = archsim_real(bill.priced ? bill.amount : NAN),
            [ARCHSIM_FIGURE_PEAK] = archsim_real((double)(outcome->processes * outcome->threads) *
                                                 archsim_offered_rate(b->element, "flop", type))};
    return seconds > 0 && archsim_expr_eval(figure->value, &(archsim_env){globals, locals, 0},
                                            &value, NULL) == ARCHSIM_OK
               ? archsim_value_real(value)
               : NAN;
}

static archsim_status evaluate(archsim_study_context *study, basis *b, archsim_hardware *hardware,
                               archsim_figure *figures, archsim_error *err)
{
    const char *accelerator = archsim_accelerator_on(study->algorithm, hardware);
    archsim_slots node;
    ARCHSIM_TRY(archsim_hardware_node(hardware, accelerator ? accelerator : "cpu", 0, &node, err));
    b->element = archsim_hardware_element(hardware, node.first + node.offsets[0]);
    const archsim_forecast *time = &b->assessed->forecast;
    for (size_t i = 0; i < study->algorithm->figures.count; i++) {
        const archsim_figure_spec *spec = &study->algorithm->figures.items[i];
        double early = value_at(b, spec, time->low_s), late = value_at(b, spec, time->high_s);
        const char *about = spec->about ? spec->about : spec->name;
        const char *unit = archsim_tariff_bill(&b->tariff, &b->assessed->outcome, 1).unit;
        bool is_cost = archsim_expr_locals(spec->value) >> ARCHSIM_FIGURE_COST & 1;
        figures[i] = (archsim_figure){
            archsim_workspace_text(study->space, spec->name),
            is_cost && unit ? archsim_workspace_printf(study->space, "%s, in %s", about, unit)
                            : archsim_workspace_text(study->space, about),
            value_at(b, spec, time->seconds), fmin(early, late), fmax(early, late)};
    }
    return ARCHSIM_OK;
}

archsim_status archsim_figures_evaluate(archsim_study_context *study, const archsim_case *assessed,
                                        archsim_prediction *prediction, archsim_error *err)
{
    size_t count = study->algorithm->figures.count;
    if (count == 0)
        return ARCHSIM_OK;
    archsim_figure *figures = archsim_workspace_alloc(study->space, count, sizeof *figures);
    if (!figures)
        return archsim_no_memory(err);
    prediction->figures = figures;
    prediction->figure_count = count;
    basis b = {.assessed = assessed};
    archsim_hardware *hardware;
    ARCHSIM_TRY(
        archsim_tariff_survey(study, archsim_trial_settings(&assessed->trial), &b.tariff, err));
    ARCHSIM_TRY(archsim_hardware_create(study->machine, assessed->values.of[true], &hardware, err));
    archsim_status status = evaluate(study, &b, hardware, figures, err);
    archsim_hardware_destroy(hardware);
    return status;
}
