/* Results and models out: text, JSON, CSV, HDF5, Perfetto traces, SVG, HTML and DOT. */
#ifndef ARCHSIM_OUTPUT_H
#define ARCHSIM_OUTPUT_H

#include <stdio.h>

#include "archsim/choose.h"
#include "archsim/fit.h"
#include "archsim/plan.h"
#include "archsim/power.h"
#include "archsim/run_store.h"
#include "archsim/study.h"
#include "archsim/sweep.h"

ARCHSIM_BEGIN_DECLS

enum {
    ARCHSIM_MAX_CSV_LOG_ROWS = 50000000 /* with folds expanded */
};

typedef enum {
    ARCHSIM_REPORT_RUN,
    ARCHSIM_REPORT_SWEEP,
    ARCHSIM_REPORT_ESTIMATE,
    ARCHSIM_REPORT_FIT,
    ARCHSIM_REPORT_VALIDATION,
    ARCHSIM_REPORT_CHOICE,
    ARCHSIM_REPORT_PARTITION,
    ARCHSIM_REPORT_POWER,
    ARCHSIM_REPORT_JOBS,
    ARCHSIM_REPORT_PLAN,
    ARCHSIM_REPORT_RUNS,
    ARCHSIM_REPORT_MACHINE, /* these two show the report's machine or algorithm */
    ARCHSIM_REPORT_ALGORITHM
} archsim_report_kind;

/** Every kind of report has the first three, for standard output. */
typedef enum {
    ARCHSIM_FORMAT_TEXT,      /* short, with the answer first */
    ARCHSIM_FORMAT_FULL_TEXT, /* .txt: every table, and for a run the whole log */
    ARCHSIM_FORMAT_JSON,      /* --json, and .json but for a run */
    ARCHSIM_FORMAT_TRACE,     /* .json for a run: a Perfetto trace */
    ARCHSIM_FORMAT_CSV,
    ARCHSIM_FORMAT_HDF5,
    ARCHSIM_FORMAT_SVG,
    ARCHSIM_FORMAT_HTML,
    ARCHSIM_FORMAT_PARTS,   /* for a partition, under .txt or any other name: a rank on each line */
    ARCHSIM_FORMAT_XML,     /* a calibration, a power curve, or a model's copy to edit */
    ARCHSIM_FORMAT_DOT,     /* of a model, with its repeated parts collapsed */
    ARCHSIM_FORMAT_MAPPING, /* .map: where a graph's operations were placed */
    ARCHSIM_FORMAT_RANKFILE, /* where a search placed the processes */
} archsim_format;

/** A result to write. All is borrowed, and all but the result may be NULL. */
typedef struct {
    archsim_report_kind kind;
    union {
        const archsim_prediction *run;
        const archsim_scaling *sweep;
        const struct archsim_estimation *estimate;
        const archsim_fit_result *fit;
        const archsim_validation *validation;
        const struct archsim_partitioning *partition;
        const archsim_choice *choice;
        const archsim_power_fit *power;
        const struct archsim_replay *replay;
        const archsim_plan *plan;
        const archsim_run_list *runs;
        const archsim_run_options *shown_at; /* a model's cores, threads and settings, or NULL */
    };
    const archsim_machine *machine;     /* for its picture; of a choice, the winner */
    const archsim_algorithm *algorithm; /* for its tree */
    const char *command;                /* as a shell would take it; shown in a page */
    const archsim_run_list *stored;     /* the stored runs among those of a fit or a validation */
    const archsim_campaign *campaign;   /* of which the plan is the lead */
} archsim_report;

/** The format that a path's extension asks for. ARCHSIM_ERR_USAGE lists those that the kind has. */
archsim_status archsim_format_of(archsim_report_kind kind, const char *path, archsim_format *format,
                                 archsim_error *err);

/** How much a run must record to be written in that format. */
archsim_detail archsim_format_needs(archsim_report_kind kind, archsim_format format);

/** Equal reports give equal bytes. The caller checks the stream for errors when closing it. */
archsim_status archsim_report_write(const archsim_report *report, archsim_format format, FILE *file,
                                    archsim_error *err);

/** Write in the format of the path's extension. The file appears whole or not at all. */
archsim_status archsim_report_save(const archsim_report *report, const char *path,
                                   archsim_error *err);

ARCHSIM_END_DECLS

#endif
