/* A document's main table as CSV. */
#include <math.h>

#include "core/text/words.h"
#include "viz/text/escape.h"
#include "viz/text/number.h"
#include "viz/write/writers.h"

static void write_number(double number, FILE *file)
{
    if (isfinite(number))
        fputs_unlocked(archsim_exact_text(number).text, file);
}

static void write_cell(const archsim_column *column, const archsim_cell *cell, FILE *file)
{
    const char *words = archsim_cell_words(column, cell);
    if (words)
        archsim_write_escaped(file, words, ARCHSIM_AS_CSV);
    else
        write_number(cell->number, file);
    if (column->type == ARCHSIM_CELL_INTERVAL) {
        putc_unlocked(',', file);
        write_number(cell->other, file);
    }
}

/* The columns' indices, with the document's last keys last. NULL when memory runs out. */
static const size_t *column_order(archsim_document *document)
{
    const archsim_section *table = document->main_table;
    size_t *order = archsim_document_alloc(document, table->columns.count + 1, sizeof *order);
    size_t placed = 0;
    for (int position = -1; order && placed < table->columns.count; position++) {
        for (size_t i = 0; i < table->columns.count; i++) {
            if (archsim_words_find(document->last_keys, table->columns.items[i].name) == position)
                order[placed++] = i;
        }
    }
    return order;
}

archsim_status archsim_write_csv(archsim_document *document, FILE *file, archsim_error *err)
{
    const size_t *order = column_order(document);
    if (!order)
        return archsim_no_memory(err);
    const archsim_section *table = document->main_table;
    const archsim_column *columns = table->columns.items;
    for (size_t i = 0; i < table->columns.count; i++) {
        if (columns[order[i]].type == ARCHSIM_CELL_INTERVAL)
            fputs_unlocked("interval_low_s,interval_high_s", file);
        else
            archsim_write_escaped(file, columns[order[i]].name, ARCHSIM_AS_CSV);
        putc_unlocked(i + 1 < table->columns.count ? ',' : '\n', file);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t i = 0; i < table->columns.count; i++) {
            write_cell(&columns[order[i]], archsim_cell_at(table, row, order[i]), file);
            putc_unlocked(i + 1 < table->columns.count ? ',' : '\n', file);
        }
    }
    return ARCHSIM_OK;
}
