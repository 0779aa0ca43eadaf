#include "viz/describe/describe.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "archsim/version.h"
#include "viz/text/number.h"

enum {
    FORMAT_VERSION = 1,
    MOST_NAMED_SETTINGS = 12,
    MOST_NAMED_DEFAULTS = 5,
    MOST_OPENING_NOTES = 2 /* more would bury the answer, and go to the end */
};

const char *archsim_counted(archsim_document *document, double count, const char *noun)
{
    return archsim_phrase(document, "%s %s%s", archsim_count_text(count).text, noun,
                          count == 1 ? "" : "s");
}

const char *archsim_duration(archsim_document *document, double seconds)
{
    return archsim_phrase(document, "%s", archsim_duration_text(seconds).text);
}

const char *archsim_listed(archsim_document *document, const char *const *words, size_t count)
{
    const char *joined = "";
    for (size_t i = 0; i < count; i++)
        joined = archsim_joined(document, joined, ", ", words[i]);
    return joined;
}

const char *archsim_cores_text(archsim_document *document, double count)
{
    const char *processor = document->subject->processor;
    return archsim_counted(document, count, processor ? processor : "core");
}

static const char *capitalised(archsim_document *document, const char *word, const char *ending)
{
    return archsim_phrase(document, "%c%s%s", toupper((unsigned char)*word), word + 1, ending);
}

const char *archsim_cores_label(archsim_document *document)
{
    const char *processor = document->subject->processor;
    return processor && strcmp(processor, "core") != 0 ? capitalised(document, processor, "s")
                                                       : "Cores";
}

const char *archsim_cost_label(archsim_document *document, const archsim_bill *cost)
{
    if (!cost->unit)
        return "Cost";
    return cost->priced ? archsim_phrase(document, "Cost (%s)", cost->unit)
                        : capitalised(document, cost->unit, "");
}

const char *archsim_cost_text(archsim_document *document, const archsim_bill *cost)
{
    return archsim_phrase(document, "%s%s%s", archsim_charge_text(cost->amount).text,
                          cost->unit ? " " : "", cost->unit ? cost->unit : "");
}

void archsim_put_cost(archsim_section *section, const archsim_bill *cost, const archsim_bill *usual)
{
    if (!section)
        return;
    archsim_document *document = section->document;
    archsim_put(section, "core_hours", NULL, ARCHSIM_CELL_NUMBER, cost ? cost->hours : NAN);
    archsim_put(section, "cost", NULL, ARCHSIM_CELL_NUMBER,
                cost && cost->priced ? cost->amount : NAN);
    archsim_put_text(section, "cost_unit", NULL, cost ? cost->unit : NULL);
    const char *shown = cost ? archsim_cost_text(document, cost) : NULL;
    if (cost && cost->unit && usual->unit && strcmp(cost->unit, usual->unit) == 0)
        shown = archsim_phrase(document, "%s", archsim_charge_text(cost->amount).text);
    archsim_put_spelt(section, archsim_cost_label(document, usual), cost ? cost->amount : NAN,
                      shown);
}

const char *archsim_ratio_text(archsim_document *document, archsim_ratio ratio)
{
    if (ratio.value == 0)
        return NULL;
    const char *value = archsim_phrase(document, "%s", archsim_number_text(ratio.value).text);
    if (!(ratio.high > ratio.low))
        return value;
    return archsim_phrase(document, "%s (%s to %s)", value, archsim_number_text(ratio.low).text,
                          archsim_number_text(ratio.high).text);
}

const char *archsim_energy_label(const archsim_document *document)
{
    return document->subject->assumed_power ? "Energy (assumed)" : "Energy";
}

/* "nx=256, nt=3": the values that were set, or else the algorithm's that were not. */
static const char *list_values(archsim_document *document, bool set)
{
    const archsim_subject *subject = document->subject;
    const char *list = NULL;
    size_t count = 0, most = set ? MOST_NAMED_SETTINGS : MOST_NAMED_DEFAULTS;
    for (size_t i = 0; i < subject->value_count; i++) {
        const archsim_used_value *value = &subject->values[i];
        bool wanted = set ? value->from == ARCHSIM_FROM_SETTING || value->from == ARCHSIM_FROM_INPUT
                          : value->from == ARCHSIM_FROM_DEFAULT && !value->of_machine &&
                                strcmp(value->text, "default") != 0;
        if (wanted && ++count <= most)
            list = archsim_phrase(document, "%s%s%s=%s", list ? list : "", list ? ", " : "",
                                  value->name, value->text);
    }
    if (count > most)
        return archsim_phrase(document, "%s and %zu more", list, count - most);
    return list;
}

void archsim_set_subject(archsim_document *document, const archsim_subject *subject)
{
    document->subject = subject;
    document->title =
        *subject->machine
            ? archsim_phrase(document, "%s on %s", subject->algorithm, subject->machine)
            : archsim_phrase(document, "The job in %s", subject->algorithm);
    /* Where runs set the parameters, a note already lists those that took their defaults. */
    archsim_report_kind kind = document->report->kind;
    bool from_runs = kind == ARCHSIM_REPORT_FIT || kind == ARCHSIM_REPORT_VALIDATION;
    const char *set = list_values(document, true);
    const char *defaults = from_runs ? NULL : list_values(document, false);
    if (set && defaults)
        document->settings = archsim_phrase(document, "With %s; by default %s.", set, defaults);
    else if (set || defaults)
        document->settings =
            archsim_phrase(document, "%s %s.", set ? "With" : "By default", set ? set : defaults);
}

static void add_values(archsim_document *document)
{
    static const char *const origins[] = {[ARCHSIM_FROM_DEFAULT] = "default",
                                          [ARCHSIM_FROM_CALIBRATION] = "calibration",
                                          [ARCHSIM_FROM_SETTING] = "setting",
                                          [ARCHSIM_FROM_INPUT] = "input"};
    const archsim_subject *subject = document->subject;
    archsim_section *table =
        archsim_add_table(document, "values", "Parameters", subject->value_count, 0);
    for (const archsim_used_value *value = subject->values; archsim_add_row(table); value++) {
        archsim_put_text(table, "name", "Name", value->name);
        archsim_put(table, "value", NULL, ARCHSIM_CELL_NUMBER, value->number);
        archsim_put_text(table, "text", "Value", value->text);
        archsim_put_text(table, "of", "Of", value->of_machine ? "machine" : "algorithm");
        archsim_put_text(table, "from", "From", origins[value->from]);
    }
}

void archsim_add_provenance(archsim_document *document, const char *kind)
{
    const archsim_subject *subject = document->subject;
    add_values(document);
    archsim_add_list(document, "notes", subject->note_count > MOST_OPENING_NOTES ? "Notes" : NULL,
                     subject->notes, subject->note_count);
    archsim_section *record = archsim_add_record(document, "", NULL);
    archsim_put_text(record, "answer", NULL, document->answer);
    archsim_put_text(record, "machine", NULL, subject->machine);
    archsim_put_text(record, "algorithm", NULL, subject->algorithm);
    archsim_put_text(record, "calibration", NULL, subject->calibration);
    archsim_put(record, "assumed_speeds", NULL, ARCHSIM_CELL_FLAG, subject->assumed_speeds);
    archsim_put(record, "assumed_power", NULL, ARCHSIM_CELL_FLAG, subject->assumed_power);
    /* A seed that a double cannot hold goes as text. */
    archsim_put_cell(record, "seed", NULL, ARCHSIM_CELL_VALUE,
                     (archsim_cell){.number = subject->seed >> 53 ? NAN : (double)subject->seed,
                                    .text = archsim_phrase(document, "%" PRIu64, subject->seed)});
    archsim_put(record, "samples", NULL, ARCHSIM_CELL_COUNT, (double)subject->samples);
    archsim_put_text(record, "report", NULL, kind);
    archsim_put(record, "format_version", NULL, ARCHSIM_CELL_COUNT, FORMAT_VERSION);
    archsim_put_text(record, "archsim_version", NULL, ARCHSIM_VERSION);
}

void archsim_add_lead(archsim_document *document)
{
    archsim_add_paragraph(document, document->settings);
    archsim_add_stored(document);
    size_t count = document->subject->note_count;
    for (size_t i = 0; count <= MOST_OPENING_NOTES && i < count; i++)
        archsim_add_paragraph(document, document->subject->notes[i]);
}

const char *archsim_trust(archsim_document *document, const archsim_forecast *time)
{
    if (time->basis == ARCHSIM_DATASHEET)
        return archsim_phrase(
            document, "From datasheet figures%s: nothing was measured, so there is no interval.",
            document->subject->assumed_speeds ? " and assumed speeds" : "");
    const char *basis = archsim_basis_name(time->basis), *source = document->subject->calibration;
    if (source)
        basis = archsim_phrase(document, "%s (%s%s)", basis,
                               time->basis == ARCHSIM_EXTRAPOLATED ? "calibration: " : "", source);
    return archsim_phrase(document, "90%% interval: %s to %s, %s.",
                          archsim_duration(document, time->low_s),
                          archsim_duration(document, time->high_s), basis);
}

const char *archsim_forecast_text(archsim_document *document, const archsim_forecast *time)
{
    const char *text = archsim_duration(document, time->seconds);
    return time->high_s > time->low_s
               ? archsim_phrase(document, "%s (90%% interval %s to %s)", text,
                                archsim_duration(document, time->low_s),
                                archsim_duration(document, time->high_s))
               : text;
}

void archsim_put_forecast(archsim_section *section, const char *key, const char *label,
                          const archsim_forecast *time)
{
    archsim_cell interval = {.number = NAN, .other = NAN};
    if (time && time->basis != ARCHSIM_DATASHEET)
        interval = (archsim_cell){.number = time->low_s, .other = time->high_s};
    const char *basis = time ? archsim_basis_name(time->basis) : NULL;
    archsim_put(section, key, label, ARCHSIM_CELL_SECONDS, time ? time->seconds : NAN);
    archsim_put_cell(section, "interval_s", "90% interval", ARCHSIM_CELL_INTERVAL, interval);
    archsim_put_text(section, "basis", NULL, basis);
}

void archsim_put_split(archsim_section *section, const archsim_split *split, bool labelled)
{
    archsim_split parts = split ? *split : (archsim_split){NAN, NAN, NAN, NAN, NAN};
    const archsim_cell_type type = ARCHSIM_CELL_SECONDS;
    archsim_put(section, "compute_s", labelled ? "Compute" : NULL, type, parts.compute_s);
    archsim_put(section, "memory_s", labelled ? "Memory" : NULL, type, parts.memory_s);
    archsim_put(section, "transfer_s", labelled ? "Transfer" : NULL, type, parts.transfer_s);
    archsim_put(section, "wait_s", labelled ? "Wait" : NULL, type, parts.wait_s);
    const archsim_result *run = section ? section->document->run : NULL;
    archsim_put(section, "io_s", labelled && run && run->mean.io_s > 0 ? "I/O" : NULL, type,
                parts.io_s);
}

void archsim_put_waiting(archsim_section *section, const archsim_waiting *waiting)
{
    archsim_waiting parts = waiting ? *waiting : (archsim_waiting){NAN, NAN, NAN, NAN, 0};
    archsim_put(section, "idle_s", NULL, ARCHSIM_CELL_SECONDS, parts.idle_s);
    archsim_put(section, "imbalance_s", NULL, ARCHSIM_CELL_SECONDS, parts.imbalance_s);
    archsim_put(section, "overhead_s", NULL, ARCHSIM_CELL_SECONDS, parts.overhead_s);
    archsim_put(section, "dependency_s", NULL, ARCHSIM_CELL_SECONDS, parts.dependency_s);
    archsim_put(section, "idle_processes", NULL, ARCHSIM_CELL_COUNT,
                waiting ? (double)parts.idle_processes : NAN);
}

archsim_plot *archsim_add_plot(archsim_document *document, const char *title, archsim_plot_axis x,
                               archsim_plot_axis y)
{
    archsim_plot *plot = &document->figure.plots[document->figure.plot_count++];
    *plot = (archsim_plot){.title = title, .x = x, .y = y};
    return plot;
}

archsim_plot_point *archsim_add_series(archsim_document *document, archsim_plot *plot,
                                       archsim_key key, size_t dot_count)
{
    archsim_plot_point *dots = archsim_document_alloc(document, dot_count, sizeof *dots);
    if (dots)
        plot->series[plot->series_count++] = (archsim_plot_series){key, dots, dot_count};
    return dots;
}

void archsim_add_guide(archsim_document *document, archsim_plot *plot, const char *label,
                       archsim_plot_point from, archsim_plot_point to)
{
    archsim_key key = {label, ARCHSIM_MUTED, ARCHSIM_GUIDE};
    archsim_plot_point *ends = archsim_add_series(document, plot, key, 2);
    if (!ends)
        return;
    ends[0] = from;
    ends[1] = to;
}
