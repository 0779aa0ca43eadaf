/* Models of power over load, and the best as a piece of a machine file. */
#include <math.h>

#include "core/base/fail.h"
#include "viz/describe/describe.h"
#include "viz/text/number.h"

enum {
    GLANCE_NODES = 12
};

static double idle_w(const archsim_power_model *model)
{
    return model->curve[0].watts;
}

static double full_w(const archsim_power_model *model)
{
    return model->curve[model->curve_count - 1].watts;
}

archsim_status archsim_write_power_xml(archsim_document *document, FILE *file, archsim_error *err)
{
    const archsim_power_fit *fit = document->report->power;
    const archsim_power_model *best = fit->best;
    if (full_w(best) < idle_w(best) * (1 - 1e-9))
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "the fitted power falls as the load rises, which no machine file "
                            "takes\nCheck the columns, and that load and power have one clock.");
    fprintf(file, "<!-- For a node's <part>: a %s fit, with a mean error of %.2f%%", best->name,
            best->error_pct);
    if (!fit->load_is_pct)
        fprintf(file, "; a load of 1 is %g busy cores", fit->full_load);
    fprintf(file, ". -->\n<power idle=\"%.5gW\" full=\"%.5gW\">\n", idle_w(best), full_w(best));
    for (size_t i = 1; i + 1 < best->curve_count; i++)
        fprintf(file, "  <point load=\"%.4g\" watts=\"%.5gW\"/>\n",
                best->curve[i].load / fit->full_load, best->curve[i].watts);
    fputs("</power>\n", file);
    return ARCHSIM_OK;
}

static const char *sources(archsim_document *document, const archsim_power_fit *fit)
{
    const char *text =
        archsim_phrase(document, "From %s", archsim_counted(document, (double)fit->rows, "row"));
    if (fit->node_count > 0)
        text = archsim_phrase(document, "%s, averaged and joined into %s on %s", text,
                              archsim_counted(document, (double)fit->points, "node-minute"),
                              archsim_counted(document, (double)fit->node_count, "node"));
    if ((int64_t)fit->sample_count < fit->points)
        text = archsim_phrase(document, "%s; a sample of %s was fitted", text,
                              archsim_count_text((double)fit->sample_count).text);
    if (fit->gaps > 0)
        text = archsim_phrase(document, "%s. %s lacked a reading", text,
                              archsim_counted(document, (double)fit->gaps, "row"));
    if (fit->unpaired > 0)
        text = archsim_phrase(document, "%s. %s had only load or only power", text,
                              archsim_counted(document, (double)fit->unpaired, "node-minute"));
    return archsim_phrase(document, "%s.", text);
}

static void add_totals(archsim_document *document, const archsim_power_fit *fit)
{
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "best", NULL, fit->best->name);
    archsim_put(top, "error_pct", NULL, ARCHSIM_CELL_PERCENT, fit->best->error_pct);
    archsim_put(top, "idle_w", NULL, ARCHSIM_CELL_POWER, idle_w(fit->best));
    archsim_put(top, "full_w", NULL, ARCHSIM_CELL_POWER, full_w(fit->best));
    archsim_put_text(top, "load", NULL, fit->load_is_pct ? "percent" : "average");
    archsim_put(top, "full_load", NULL, ARCHSIM_CELL_NUMBER, fit->full_load);
    archsim_put(top, "rows", NULL, ARCHSIM_CELL_COUNT, (double)fit->rows);
    archsim_put(top, "gaps", NULL, ARCHSIM_CELL_COUNT, (double)fit->gaps);
    archsim_put(top, "points", NULL, ARCHSIM_CELL_COUNT, (double)fit->points);
    archsim_put(top, "unpaired", NULL, ARCHSIM_CELL_COUNT, (double)fit->unpaired);
}

static void add_models(archsim_document *document, const archsim_power_fit *fit)
{
    archsim_section *table =
        archsim_add_table(document, "models",
                          fit->load_is_pct ? "Models, with x the load in per cent"
                                           : "Models, with x the load average",
                          fit->model_count, fit->model_count);
    document->main_table = table;
    for (const archsim_power_model *model = fit->models; archsim_add_row(table); model++) {
        archsim_put_text(table, "name", "Model", model->name);
        archsim_put(table, "error_pct", "Error", ARCHSIM_CELL_PERCENT, model->error_pct);
        archsim_put_text(table, "formula", "Watts", model->formula);
        archsim_put_text(table, NULL, "", model == fit->best ? "best" : NULL);
    }
    table = archsim_add_table(document, "curve", "The best curve", fit->best->curve_count, 0);
    for (const archsim_power_reading *point = fit->best->curve; archsim_add_row(table); point++) {
        archsim_put(table, "load", "Load", ARCHSIM_CELL_NUMBER, point->load);
        archsim_put(table, "watts", "Power", ARCHSIM_CELL_POWER, point->watts);
    }
}

static void add_nodes(archsim_document *document, const archsim_power_fit *fit)
{
    archsim_section *table = archsim_add_table(
        document, "nodes", fit->node_count > 1 ? "Nodes" : NULL, fit->node_count, GLANCE_NODES);
    for (const archsim_power_node *node = fit->nodes; archsim_add_row(table); node++) {
        archsim_put_text(table, "name", "Node", node->name);
        archsim_put(table, "minutes", "Minutes", ARCHSIM_CELL_COUNT, (double)node->minutes);
        archsim_put(table, "mean_load", "Mean load", ARCHSIM_CELL_NUMBER, node->mean_load);
        archsim_put(table, "mean_w", "Mean power", ARCHSIM_CELL_POWER, node->mean_watts);
        archsim_put(table, "bias_pct", "Curve is off by", ARCHSIM_CELL_CHANGE, node->bias_pct);
    }
}

static void plot_readings(archsim_document *document, archsim_plot *plot, archsim_key key,
                          const archsim_power_reading *readings, size_t count)
{
    archsim_plot_point *dots = archsim_add_series(document, plot, key, count);
    for (size_t i = 0; dots && i < count; i++)
        dots[i] = (archsim_plot_point){.x = readings[i].load, .y = readings[i].watts};
}

static void plot_models(archsim_document *document, const archsim_power_fit *fit)
{
    archsim_plot_axis load = {.label = fit->load_is_pct ? "load, %" : "load average"};
    archsim_plot_axis watts = {.unit = ARCHSIM_OF_NUMBERS};
    archsim_plot_axis shares = {.unit = ARCHSIM_OF_SHARES};
    archsim_plot *curves = archsim_add_plot(document, "Power, W", load, watts);
    archsim_plot *errors =
        archsim_add_plot(document, "Mean error on points left out", shares, shares);
    archsim_key measured = {"measured", ARCHSIM_RULE, ARCHSIM_DOTS};
    plot_readings(document, curves, measured, fit->sample, fit->sample_count);
    for (size_t i = 0; i < fit->model_count; i++) {
        const archsim_power_model *model = &fit->models[i];
        if (model->curve_count == 0)
            continue;
        archsim_key key = {model->name, archsim_series_colour(i), ARCHSIM_CURVE};
        plot_readings(document, curves, key, model->curve, model->curve_count);
        archsim_plot_add_bar(
            errors, (archsim_bar){.label = model->name,
                                  .note = archsim_phrase(document, "%.2f%%%s", model->error_pct,
                                                         model == fit->best ? ", best" : ""),
                                  .colour = key.colour,
                                  .value = model->error_pct / 100});
    }
}

void archsim_describe_power(archsim_document *document)
{
    const archsim_power_fit *fit = document->report->power;
    const archsim_power_model *best = fit->best;
    document->subject = &fit->subject;
    document->title = "Power over load";
    document->answer = archsim_phrase(
        document, "The %s curve fits best, with a mean error of %.2f%%: %s idle, %s at full load",
        best->name, best->error_pct, archsim_quantity_format(idle_w(best), ARCHSIM_POWER).text,
        archsim_quantity_format(full_w(best), ARCHSIM_POWER).text);
    document->caption = sources(document, fit);
    archsim_add_paragraph(document, document->caption);
    archsim_add_lead(document);
    add_totals(document, fit);
    add_models(document, fit);
    add_nodes(document, fit);
    if (document->audience == ARCHSIM_FOR_GLANCE)
        archsim_add_paragraph(document, "-o FILE.xml writes the best curve for a machine file.");
    else
        archsim_add_listing(document, "For a machine file",
                            archsim_capture(document, archsim_write_power_xml, NULL), false);
    plot_models(document, fit);
}
