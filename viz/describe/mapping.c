#include "viz/describe/mapping.h"

#include <math.h>
#include <string.h>

#include "core/base/fail.h"
#include "viz/describe/describe.h"
#include "viz/text/escape.h"

static const char *gain_over(archsim_document *document, const archsim_result *run,
                             const char *other)
{
    double before_s = run->mapping.unsearched_s;
    if (archsim_above_bound(before_s, run->makespan_s) == 0)
        return archsim_phrase(document, "no faster than %s", other);
    return archsim_phrase(document, "%.3g%% under %s (%s)", 100 * (1 - run->makespan_s / before_s),
                          other, archsim_duration(document, before_s));
}

const char *archsim_mapping_sentence(archsim_document *document, const archsim_result *run)
{
    const archsim_found_mapping *mapping = &run->mapping;
    if (!mapping->method)
        return NULL;
    if (!mapping->assignments)
        return archsim_phrase(document, "Ranks placed by search: %s.",
                              gain_over(document, run, "block order"));
    bool searched = strcmp(mapping->method, "search") == 0;
    const char *how = searched                               ? "by search"
                      : strcmp(mapping->method, "heft") == 0 ? "by HEFT"
                                                             : "as the file says";
    double above = archsim_above_bound(run->makespan_s, mapping->lower_bound_s);
    if (above == 0)
        return archsim_phrase(document, "Placed %s: at the lower bound, so no mapping is faster.",
                              how);
    return archsim_phrase(
        document, "Placed %s: %.*f%% above the lower bound of %s%s%s.", how, above < 0.001 ? 3 : 1,
        100 * above, archsim_duration(document, mapping->lower_bound_s), searched ? ", and " : "",
        searched ? gain_over(document, run, "HEFT") : "");
}

void archsim_add_mapping(archsim_document *document, const archsim_result *run)
{
    const archsim_found_mapping *mapping = &run->mapping;
    if (!mapping->method)
        return;
    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "mapping", NULL, mapping->method);
    archsim_put(top, "unsearched_s", NULL, ARCHSIM_CELL_SECONDS,
                strcmp(mapping->method, "search") == 0 ? mapping->unsearched_s : NAN);
    if (!mapping->assignments)
        return;
    archsim_put(top, "lower_bound_s", NULL, ARCHSIM_CELL_SECONDS, mapping->lower_bound_s);
    archsim_put(top, "above_bound", NULL, ARCHSIM_CELL_SHARE,
                archsim_above_bound(run->makespan_s, mapping->lower_bound_s));
    archsim_section *table =
        archsim_add_table(document, "placement", "Placement", mapping->assignment_count, 0);
    for (const archsim_assignment *row = mapping->assignments; archsim_add_row(table); row++) {
        archsim_put_text(table, "operation", "Operation", run->operations[row->operation].name);
        archsim_put_text(table, "element", "Element", run->lanes[row->lane].element);
    }
}

archsim_status archsim_write_mapping(archsim_document *document, FILE *file, archsim_error *err)
{
    const archsim_result *run = document->run;
    if (!run->mapping.assignments)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "a .map file is for a graph whose operations archsim places\n"
                            "For processes, give --mapping search and write a .rankfile.");
    fputs("# archsim mapping 1\nelement,operation\n", file);
    for (size_t i = 0; i < run->mapping.assignment_count; i++) {
        archsim_assignment row = run->mapping.assignments[i];
        archsim_write_escaped(file, run->lanes[row.lane].element, ARCHSIM_AS_CSV);
        fputc(',', file);
        archsim_write_escaped(file, run->operations[row.operation].name, ARCHSIM_AS_CSV);
        fputc('\n', file);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_write_rankfile(archsim_document *document, FILE *file, archsim_error *err)
{
    const char *text = document->run->mapping.rankfile;
    if (!text)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "a .rankfile is for processes that a search has placed\n"
                            "Give --mapping search; for a task graph, write a .map file.");
    fputs(text, file);
    return ARCHSIM_OK;
}
