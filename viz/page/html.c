/* A document as one page that needs nothing else. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "archsim/version.h"
#include "core/base/builtin.h"
#include "core/machine/hardware.h"
#include "viz/gantt/gantt.h"
#include "viz/machine/write.h"
#include "viz/page/html.h"
#include "viz/text/escape.h"
#include "viz/write/writers.h"

static void write_element(FILE *file, const char *tag, const char *class, const char *text)
{
    fprintf(file, "<%s", tag);
    if (class)
        fprintf(file, " class=\"%s\"", class);
    fputc('>', file);
    archsim_write_escaped(file, text, ARCHSIM_AS_MARKUP);
    fprintf(file, "</%s>\n", tag);
}

static void write_asset(FILE *file, const char *tag, const char *name)
{
    fprintf(file, "<%s>\n%s</%s>\n", tag, archsim_builtin_find(archsim_builtin_assets, name)->bytes,
            tag);
}

static const char *class_of(const archsim_column *column)
{
    return column->has_words ? "words" : column->type == ARCHSIM_CELL_SHARE ? "share" : NULL;
}

static void write_cell(const archsim_column *column, const archsim_cell *cell, FILE *file)
{
    archsim_cell_buffer buffer;
    fputs(column->has_words ? "<td class=\"words\"" : "<td", file);
    if (column->type == ARCHSIM_CELL_SHARE && isfinite(cell->number))
        fprintf(file, " class=\"share\" style=\"--share:%.3f\"", fmin(fmax(cell->number, 0), 1));
    if (!column->has_words && isfinite(cell->number))
        fprintf(file, " data-n=\"%.12g\"", cell->number); /* to sort by */
    fputc('>', file);
    archsim_write_escaped(file, archsim_cell_show(column->type, cell, &buffer), ARCHSIM_AS_MARKUP);
    fputs("</td>", file);
}

static void write_table(const archsim_section *table, FILE *file)
{
    const archsim_column *columns = table->columns.items;
    fputs("<div class=\"scroll\"><table><thead><tr>", file);
    for (size_t i = 0; i < table->columns.count; i++) {
        if (columns[i].filled)
            write_element(file, "th", class_of(&columns[i]), columns[i].name);
    }
    fputs("</tr></thead><tbody>\n", file);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs("<tr>", file);
        for (size_t i = 0; i < table->columns.count; i++) {
            if (columns[i].filled)
                write_cell(&columns[i], archsim_cell_at(table, row, i), file);
        }
        fputs("</tr>\n", file);
    }
    fputs("</tbody></table></div>\n", file);
    if (table->left_out)
        fprintf(file, "<p class=\"small\">And %zu more.</p>\n", table->left_out);
}

static void write_record(const archsim_section *record, FILE *file)
{
    fputs("<dl class=\"figures\">\n", file);
    for (size_t i = 0; i < record->columns.count; i++) {
        const archsim_column *column = &record->columns.items[i];
        archsim_cell_buffer buffer;
        if (!column->filled)
            continue;
        fputs("<div>", file);
        write_element(file, "dt", NULL, column->name);
        write_element(file, "dd", NULL,
                      archsim_cell_show(column->type, archsim_cell_at(record, 0, i), &buffer));
        fputs("</div>", file);
    }
    fputs("</dl>\n", file);
}

static void write_listing(const char *text, FILE *file)
{
    fputs("<pre>", file);
    archsim_write_escaped(file, text, ARCHSIM_AS_MARKUP_LINES);
    fputs("</pre>\n", file);
}

static void write_section(const archsim_section *section, FILE *file)
{
    fputs(section->minor ? "<details>" : "", file);
    if (*section->name)
        write_element(file, section->minor ? "summary" : "h2", NULL, section->name);
    if (section->shape == ARCHSIM_PARAGRAPH) {
        write_element(file, "p", NULL, section->text);
    } else if (section->shape == ARCHSIM_LISTING) {
        write_listing(section->text, file);
    } else if (section->shape == ARCHSIM_RECORD) {
        write_record(section, file);
    } else if (section->shape == ARCHSIM_TABLE) {
        write_table(section, file);
    } else {
        fputs("<ul>", file);
        for (size_t row = 0; row < section->row_count; row++)
            write_element(file, "li", NULL, archsim_cell_at(section, row, 0)->text);
        fputs("</ul>\n", file);
    }
    fputs(section->minor ? "</details>\n" : "", file);
}

/* The style sheet shows the one that suits the screen. */
static archsim_status write_both_widths(archsim_document *document, FILE *file, archsim_error *err)
{
    fputs("<div class=\"wide\">\n", file);
    ARCHSIM_TRY(archsim_write_svg(document, file, err));
    fputs("</div>\n<div class=\"narrow\">\n", file);
    ARCHSIM_TRY(archsim_write_narrow_svg(document, file, err));
    fputs("</div>\n</figure>\n", file);
    return ARCHSIM_OK;
}

/* Without scripts the fixed chart stays. With them it does so only if it shows more. */
static archsim_status write_charts(archsim_document *document, FILE *file, archsim_error *err)
{
    bool replaceable = false;
    if (document->run) {
        fputs("<script type=\"application/json\" id=\"log\">", file);
        replaceable = archsim_write_gantt_data(document, file);
        fputs("</script>\n", file);
    }
    fprintf(file, "<figure id=\"plots\"%s>\n", replaceable ? " data-replaceable" : "");
    ARCHSIM_TRY(write_both_widths(document, file, err));
    if (!document->run)
        return ARCHSIM_OK;
    write_asset(file, "script", "gantt.js");
    if (document->figure.plot_count == 0)
        return ARCHSIM_OK;
    const archsim_result *run = document->run;
    document->run = NULL;
    fputs("<figure class=\"plots\">\n", file);
    archsim_status status = write_both_widths(document, file, err);
    document->run = run;
    return status;
}

/* Whether the machine was simulated with this value, and not with its file's. A choice also lists
 * the settings of the machines that did not win. */
static bool changes_machine(const archsim_document *document, const archsim_used_value *value)
{
    archsim_param_ref found;
    return value->of_machine && value->from != ARCHSIM_FROM_DEFAULT &&
           archsim_params_find(archsim_machine_params(document->report->machine), NULL, value->name,
                               &found, NULL) == ARCHSIM_OK;
}

static archsim_status draw_machine(archsim_document *document, FILE *file, archsim_error *err)
{
    const archsim_subject *subject = document->subject;
    archsim_setting *settings =
        archsim_document_alloc(document, subject->value_count, sizeof *settings);
    if (!settings)
        return archsim_no_memory(err);
    archsim_run_options options = {.cores = document->cores, .settings = settings};
    for (size_t i = 0; i < subject->value_count; i++) {
        const archsim_used_value *value = &subject->values[i];
        if (changes_machine(document, value))
            settings[options.setting_count++] = (archsim_setting){value->name, NULL, value->number};
    }
    return archsim_machine_write(document->report->machine, &options, ARCHSIM_FORMAT_SVG, file,
                                 err);
}

/* The results are worth having even where Graphviz is missing, so the page says what went wrong. */
static void write_machine(archsim_document *document, FILE *file)
{
    archsim_error err = {""};
    const char *picture = archsim_capture(document, draw_machine, &err);
    const char *start = picture ? strstr(picture, "<svg") : NULL;
    bool changed = false;
    for (size_t i = 0; i < document->subject->value_count; i++)
        changed |= changes_machine(document, &document->subject->values[i]);
    write_element(file, "h2", NULL,
                  changed ? "The machine, with the values that were set or calibrated"
                          : "The machine");
    if (start)
        fprintf(file, "<figure class=\"machine\">\n%s</figure>\n", start);
    else
        write_element(file, "p", "small", archsim_phrase(document, "No picture: %s", err.message));
}

static void write_head(const archsim_document *document, FILE *file)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          file);
    write_element(file, "title", NULL, document->title);
    write_asset(file, "style", "report.css");
    fputs("</head>\n<body>\n", file);
}

static void write_footer(archsim_document *document, FILE *file)
{
    fputs("<footer>\n", file);
    if (document->report->command)
        write_listing(document->report->command, file);
    fprintf(file, "<p>archsim " ARCHSIM_VERSION ", seed %" PRIu64, document->subject->seed);
    if (document->subject->samples > 0)
        fprintf(file, ", %" PRId64 " samples", document->subject->samples);
    fputs("</p>\n</footer>\n</body>\n</html>\n", file);
}

archsim_status archsim_write_html(archsim_document *document, FILE *file, archsim_error *err)
{
    const archsim_section *section = document->first;
    write_head(document, file);
    fputs("<header>\n", file);
    write_element(file, "h1", NULL, document->answer);
    for (; section && section->shape == ARCHSIM_PARAGRAPH; section = section->next)
        write_section(section, file);
    fputs("</header>\n<div id=\"tip\" role=\"status\" hidden></div>\n<main>\n", file);
    ARCHSIM_TRY(write_charts(document, file, err));
    for (const archsim_section *major = section; major; major = major->next) {
        if (!major->minor)
            write_section(major, file);
    }
    if (document->report->machine)
        write_machine(document, file);
    for (const archsim_section *minor = section; minor; minor = minor->next) {
        if (minor->minor)
            write_section(minor, file);
    }
    fputs("</main>\n", file);
    write_asset(file, "script", "report.js");
    write_footer(document, file);
    return ARCHSIM_OK;
}
