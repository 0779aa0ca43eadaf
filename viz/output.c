/* Which kinds of report there are, and which writer each format has. */
#include "archsim/output.h"

#include <string.h>
#include <strings.h>

#include "core/base/file.h"
#include "core/text/words.h"
#include "viz/algorithm/write.h"
#include "viz/describe/describe.h"
#include "viz/describe/mapping.h"
#include "viz/machine/write.h"
#include "viz/page/html.h"
#include "viz/write/writers.h"

static archsim_status write_calibration(archsim_document *document, FILE *file, archsim_error *err)
{
    return archsim_calibration_write(document->report->fit->calibration, file, err);
}

static const struct {
    const char *extension;
    archsim_writer *write;
    archsim_audience audience;
    bool needs_log; /* of a run */
} formats[] = {
    [ARCHSIM_FORMAT_TEXT] = {"txt", archsim_write_text, ARCHSIM_FOR_GLANCE, false},
    [ARCHSIM_FORMAT_FULL_TEXT] = {"txt", archsim_write_text, ARCHSIM_FOR_READING, true},
    [ARCHSIM_FORMAT_JSON] = {"json", archsim_write_json, ARCHSIM_FOR_PROGRAMS, false},
    [ARCHSIM_FORMAT_TRACE] = {"json", archsim_write_trace, ARCHSIM_FOR_GLANCE, true},
    [ARCHSIM_FORMAT_CSV] = {"csv", archsim_write_csv, ARCHSIM_FOR_PROGRAMS, true},
    [ARCHSIM_FORMAT_HDF5] = {"h5", archsim_write_hdf5, ARCHSIM_FOR_PROGRAMS, true},
    [ARCHSIM_FORMAT_SVG] = {"svg", archsim_write_svg, ARCHSIM_FOR_GLANCE, true},
    [ARCHSIM_FORMAT_HTML] = {"html", archsim_write_html, ARCHSIM_FOR_PAGE, true},
    [ARCHSIM_FORMAT_PARTS] = {"txt", .write = archsim_write_parts},
    [ARCHSIM_FORMAT_XML] = {.extension = "xml"},
    [ARCHSIM_FORMAT_DOT] = {"dot", .write = archsim_write_run_dot},
    [ARCHSIM_FORMAT_MAPPING] = {"map", .write = archsim_write_mapping},
    [ARCHSIM_FORMAT_RANKFILE] = {"rankfile", .write = archsim_write_rankfile},
};

/* Sets of formats. */
#define AS(format) (1U << ARCHSIM_FORMAT_##format)
#define PRINTED (AS(TEXT) | AS(FULL_TEXT) | AS(JSON))
#define TABLES (PRINTED | AS(CSV) | AS(HDF5) | AS(HTML))
#define RESULTS (TABLES | AS(SVG))
#define MODELS (PRINTED | AS(SVG) | AS(XML) | AS(DOT))

static const struct {
    const char *name; /* its command's */
    unsigned formats;
    archsim_describer *describe; /* a model has writers of its own */
    archsim_writer *write_xml;
} kinds[] = {
    [ARCHSIM_REPORT_RUN] = {"run", RESULTS | AS(TRACE) | AS(DOT) | AS(MAPPING) | AS(RANKFILE),
                            .describe = archsim_describe_run},
    [ARCHSIM_REPORT_SWEEP] = {"sweep", RESULTS, .describe = archsim_describe_sweep},
    [ARCHSIM_REPORT_ESTIMATE] = {"estimate", RESULTS, .describe = archsim_describe_estimate},
    [ARCHSIM_REPORT_FIT] = {"fit", RESULTS | AS(XML), .describe = archsim_describe_fit,
                            .write_xml = write_calibration},
    [ARCHSIM_REPORT_VALIDATION] = {"validate", RESULTS, .describe = archsim_describe_validation},
    [ARCHSIM_REPORT_PARTITION] = {"partition", RESULTS | AS(PARTS),
                                  .describe = archsim_describe_partition},
    [ARCHSIM_REPORT_CHOICE] = {"choose", RESULTS, .describe = archsim_describe_choice},
    [ARCHSIM_REPORT_POWER] = {"power", RESULTS | AS(XML), .describe = archsim_describe_power,
                              .write_xml = archsim_write_power_xml},
    [ARCHSIM_REPORT_JOBS] = {"jobs", RESULTS, .describe = archsim_describe_jobs},
    [ARCHSIM_REPORT_PLAN] = {"plan", RESULTS, .describe = archsim_describe_plan},
    [ARCHSIM_REPORT_RUNS] = {"runs", TABLES, .describe = archsim_describe_runs},
    [ARCHSIM_REPORT_MACHINE] = {"show", .formats = MODELS},
    [ARCHSIM_REPORT_ALGORITHM] = {"show", .formats = MODELS},
};

static bool has_format(archsim_report_kind kind, size_t format)
{
    return format < ARCHSIM_COUNT(formats) && (kinds[kind].formats >> format & 1);
}

/* Of a kind's formats with one extension, the last is meant. -1 if there is none. */
static int find_format(archsim_report_kind kind, const char *extension)
{
    int found = -1;
    for (size_t i = 0; i < ARCHSIM_COUNT(formats); i++) {
        if (has_format(kind, i) && strcasecmp(formats[i].extension, extension) == 0)
            found = (int)i;
    }
    return found;
}

archsim_status archsim_format_of(archsim_report_kind kind, const char *path, archsim_format *format,
                                 archsim_error *err)
{
    const char *dot = strrchr(path, '.'), *extension = dot ? dot + 1 : "";
    int found = find_format(kind, extension);
    /* Partition files have no extension of their own, but these promise something else. */
    if (found < 0 && has_format(kind, ARCHSIM_FORMAT_PARTS) &&
        archsim_words_find("dot xml png pdf vtk vtu msh graph", extension) < 0)
        found = ARCHSIM_FORMAT_PARTS;
    if (found >= 0) {
        *format = (archsim_format)found;
        return ARCHSIM_OK;
    }
    archsim_error_set(
        err, (archsim_location){path, 0},
        "%s cannot write this kind of file\nEnd the name in one of:", kinds[kind].name);
    for (size_t i = 0; i < ARCHSIM_COUNT(formats); i++) {
        if (find_format(kind, formats[i].extension) == (int)i)
            archsim_error_append(err, " .%s", formats[i].extension);
    }
    if (has_format(kind, ARCHSIM_FORMAT_PARTS))
        archsim_error_append(err, " .parts");
    return ARCHSIM_ERR_USAGE;
}

archsim_detail archsim_format_needs(archsim_report_kind kind, archsim_format format)
{
    if (kind != ARCHSIM_REPORT_RUN || !has_format(kind, format))
        return ARCHSIM_SUMMARY;
    return formats[format].needs_log ? ARCHSIM_LOG : ARCHSIM_TOTALS;
}

static bool lacks_log(const archsim_result *run)
{
    for (size_t i = 0; run->log_count == 0 && i < run->operation_count; i++) {
        if (run->operations[i].busy_s > 0)
            return true;
    }
    return false;
}

static archsim_status write_document(const archsim_report *report, archsim_format format,
                                     FILE *file, archsim_error *err)
{
    archsim_document document = {
        .report = report, .format = format, .audience = formats[format].audience};
    archsim_writer *write =
        format == ARCHSIM_FORMAT_XML ? kinds[report->kind].write_xml : formats[format].write;
    if (report->kind == ARCHSIM_REPORT_RUN && format == ARCHSIM_FORMAT_CSV) {
        write = archsim_write_log_csv;
        document.audience = ARCHSIM_FOR_GLANCE; /* it writes none of the tables */
    }
    kinds[report->kind].describe(&document);
    archsim_add_provenance(&document, kinds[report->kind].name);
    archsim_status status = document.failed ? ARCHSIM_OK : write(&document, file, err);
    if (status == ARCHSIM_OK && document.failed)
        status = archsim_no_memory(err);
    archsim_document_clear(&document);
    return status;
}

archsim_status archsim_report_write(const archsim_report *report, archsim_format format, FILE *file,
                                    archsim_error *err)
{
    if (!has_format(report->kind, format))
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "%s has no such format",
                            kinds[report->kind].name);
    if (archsim_format_needs(report->kind, format) == ARCHSIM_LOG && lacks_log(report->run->result))
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "a .%s file needs the run's log\nRun with the detail ARCHSIM_LOG.",
                            formats[format].extension);
    archsim_status status;
    flockfile(file); /* the writers use unlocked calls */
    if (report->kind == ARCHSIM_REPORT_MACHINE)
        status = archsim_machine_write(report->machine, report->shown_at, format, file, err);
    else if (report->kind == ARCHSIM_REPORT_ALGORITHM)
        status = archsim_algorithm_write(report->algorithm, report->shown_at, format, file, err);
    else
        status = write_document(report, format, file, err);
    funlockfile(file);
    return status;
}

archsim_status archsim_report_save(const archsim_report *report, const char *path,
                                   archsim_error *err)
{
    archsim_format format;
    archsim_outfile file = {0};
    ARCHSIM_TRY(archsim_format_of(report->kind, path, &format, err));
    ARCHSIM_TRY(archsim_outfile_open(path, &file, err));
    archsim_status status = archsim_report_write(report, format, file.stream, err);
    if (status == ARCHSIM_OK)
        status = archsim_outfile_commit(&file, 1, err);
    archsim_outfile_discard(&file);
    return status;
}
