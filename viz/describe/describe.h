/* One function for each kind of report, which fills in a document, and the pieces they share. */
#ifndef ARCHSIM_VIZ_DESCRIBE_DESCRIBE_H
#define ARCHSIM_VIZ_DESCRIBE_DESCRIBE_H

#include "viz/document/document.h"

typedef void archsim_describer(archsim_document *document);

archsim_describer archsim_describe_run, archsim_describe_sweep, archsim_describe_estimate,
    archsim_describe_fit, archsim_describe_validation, archsim_describe_choice,
    archsim_describe_power, archsim_describe_jobs;
archsim_describer archsim_describe_plan, archsim_describe_runs, archsim_describe_partition;

/** Say which stored runs went into the report, if any did. */
void archsim_add_stored(archsim_document *document);

/* Of the document's partition. */
archsim_writer archsim_write_parts;

/* Of the document's power fit. */
archsim_writer archsim_write_power_xml;

/** "1 core", "1,024 cores" */
const char *archsim_counted(archsim_document *document, double count, const char *noun);
const char *archsim_duration(archsim_document *document, double seconds);

/** Those of the words that are not NULL, with commas between them. */
const char *archsim_listed(archsim_document *document, const char *const *words, size_t count);

/** "64 cores" or "8 GPUs", and the heading of such counts, as the document's subject has it. */
const char *archsim_cores_text(archsim_document *document, double count);
const char *archsim_cores_label(archsim_document *document);

/** "143 core-hours", and a heading for such costs. */
const char *archsim_cost_text(archsim_document *document, const archsim_bill *cost);
const char *archsim_cost_label(archsim_document *document, const archsim_bill *cost);

/** The column is headed for `usual`; a cost in another unit names its own. NULL for none. */
void archsim_put_cost(archsim_section *section, const archsim_bill *cost,
                      const archsim_bill *usual);

/** "1.25 (1.10 to 1.42)"; NULL for a zeroed ratio. */
const char *archsim_ratio_text(archsim_document *document, archsim_ratio ratio);

/** It says so if the power is assumed. */
const char *archsim_energy_label(const archsim_document *document);

/** Set the document's subject, title and settings. */
void archsim_set_subject(archsim_document *document, const archsim_subject *subject);

/** The settings and the subject's notes, as the paragraphs that end the opening. */
void archsim_add_lead(archsim_document *document);

/** The subject's values, and for programs what wrote this. It comes last. */
void archsim_add_provenance(archsim_document *document, const char *kind);

/** A sentence on how far to trust a time. */
const char *archsim_trust(archsim_document *document, const archsim_forecast *time);

/** "1.2 s (90% interval 1.1 s to 1.4 s)", or the time alone if it has no interval. */
const char *archsim_forecast_text(archsim_document *document, const archsim_forecast *time);

/** The time under that key and label, its interval and its basis. NULL for no time. */
void archsim_put_forecast(archsim_section *section, const char *key, const char *label,
                          const archsim_forecast *time);

static inline double archsim_split_total(const archsim_split *split)
{
    return split->compute_s + split->memory_s + split->transfer_s + split->io_s + split->wait_s;
}

/** In seconds; NULL for none. People get it only if it is labelled. */
void archsim_put_split(archsim_section *section, const archsim_split *split, bool labelled);
void archsim_put_waiting(archsim_section *section, const archsim_waiting *waiting);
void archsim_put_efficiencies(archsim_section *section, const archsim_efficiencies *efficiency);

typedef struct {
    const char *label; /* NULL for a single run */
    const archsim_explanation *explanation;
} archsim_explained;

/** The critical paths, busiest resources, gains and worked transfers of some runs. */
void archsim_add_explanations(archsim_document *document, const archsim_explained *runs,
                              size_t count);

/** The figures of pools and deferred transfers, and the plot of memory over time; if they ran. */
void archsim_add_distribution(archsim_document *document, const archsim_result *run);

/** The same for a sweep, best first. True if that says all that its table of points would. */
bool archsim_add_ranking(archsim_document *document, const archsim_scaling *scaling);

/** The log as a table for people. */
void archsim_add_log(archsim_document *document, const archsim_result *run);

/** The plots of a sweep, which is simulated, or of an estimate. */
void archsim_plot_scaling(archsim_document *document, const archsim_scaling *scaling,
                          bool simulated);

/** As archsim_cores_label, but the series may run on different kinds of processor. */
const char *archsim_counts_label(archsim_document *document, const archsim_scaling *scaling);

/* Building the document's figure. */

archsim_plot *archsim_add_plot(archsim_document *document, const char *title, archsim_plot_axis x,
                               archsim_plot_axis y);

/** Zeroed dots to fill in, or NULL. */
archsim_plot_point *archsim_add_series(archsim_document *document, archsim_plot *plot,
                                       archsim_key key, size_t dot_count);

/** A straight guide. Its ends may lie outside the plot. */
void archsim_add_guide(archsim_document *document, archsim_plot *plot, const char *label,
                       archsim_plot_point from, archsim_plot_point to);

#endif
