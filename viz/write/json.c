/* A document as one JSON object. It is streamed, since a table may have a million rows. */
#include <math.h>

#include "viz/text/escape.h"
#include "viz/text/number.h"
#include "viz/write/writers.h"

static void write_cell(const archsim_column *column, const archsim_cell *cell, FILE *file)
{
    const char *words = archsim_cell_words(column, cell);
    if (words)
        archsim_write_escaped(file, words, ARCHSIM_AS_JSON);
    else if (!isfinite(cell->number))
        fputs_unlocked("null", file);
    else if (column->type == ARCHSIM_CELL_FLAG)
        fputs_unlocked(cell->number != 0 ? "true" : "false", file);
    else if (column->type == ARCHSIM_CELL_INTERVAL)
        fprintf(file, "[%s, %s]", archsim_exact_text(cell->number).text,
                isfinite(cell->other) ? archsim_exact_text(cell->other).text : "null");
    else
        fputs_unlocked(archsim_exact_text(cell->number).text, file);
}

static void write_key(const char *key, FILE *file)
{
    archsim_write_escaped(file, key, ARCHSIM_AS_JSON);
    fputs_unlocked(": ", file);
}

static void write_fields(const archsim_section *section, size_t row, const char *separator,
                         FILE *file)
{
    for (size_t i = 0; i < section->columns.count; i++) {
        fputs_unlocked(i ? separator : "", file);
        write_key(section->columns.items[i].name, file);
        write_cell(&section->columns.items[i], archsim_cell_at(section, row, i), file);
    }
}

static void write_row(const archsim_section *section, size_t row, FILE *file)
{
    if (section->shape == ARCHSIM_LIST) {
        write_cell(section->columns.items, archsim_cell_at(section, row, 0), file);
        return;
    }
    putc_unlocked('{', file);
    write_fields(section, row, ", ", file);
    putc_unlocked('}', file);
}

static void write_section(const archsim_section *section, FILE *file)
{
    if (!*section->name) {
        write_fields(section, 0, ",\n  ", file);
        return;
    }
    write_key(section->name, file);
    if (section->shape == ARCHSIM_RECORD) {
        write_row(section, 0, file);
        return;
    }
    putc_unlocked('[', file);
    for (size_t row = 0; row < section->row_count; row++) {
        fputs_unlocked(row ? ",\n    " : "\n    ", file);
        write_row(section, row, file);
    }
    fputs_unlocked(section->row_count ? "\n  ]" : "]", file);
}

archsim_status archsim_write_json(archsim_document *document, FILE *file, archsim_error *err)
{
    (void)err;
    fputs_unlocked("{\n  ", file);
    for (const archsim_section *section = document->first; section; section = section->next) {
        write_section(section, file);
        fputs_unlocked(section->next ? ",\n  " : "\n", file);
    }
    fputs_unlocked("}\n", file);
    return ARCHSIM_OK;
}
