/* What the parts of the table reader share. */
#ifndef ARCHSIM_TEXT_TABLE_STATE_H
#define ARCHSIM_TEXT_TABLE_STATE_H

#include <csv.h>

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/text/table.h"
#include "core/text/table_cell.h"

typedef struct {
    const char *name, *unit;
    bool holds_words; /* in the first row */
} archsim_table_column;

struct archsim_table {
    FILE *stream;
    archsim_location location;
    archsim_notation notation;
    archsim_arena arena;
    archsim_table_column *columns;
    int column_count;
    const char *header; /* as written, to pass over its repeats in joined files */
    const char *names;  /* the same with its separator, which is a tab for blanks */
    const char *units;  /* a row of them under the header, or NULL */

    /* For cells that are parted by blanks. */
    bool by_blanks;
    const char *rule; /* the dashes under the header that mark the columns, or NULL */
    ARCHSIM_ARRAY(char) aligned;

    /* Lines are cut from buffer[start, end). */
    char *buffer;
    size_t start, end;
    const char *line; /* NULL at the end of the file */
    size_t line_length;
    int line_number;
    bool line_held; /* it was read in search of the header, and is the first row */

    struct csv_parser parser;
    ARCHSIM_ARRAY(char) text;    /* the row's cells, each ended by a zero */
    ARCHSIM_ARRAY(size_t) cells; /* where each starts */
    size_t used_cells;           /* up to the last that is not empty */
    bool row_ended, out_of_memory;

    /* For telling a row of totals from a measurement. */
    int first_row_cells; /* that are not empty; 0 before it is read */
    bool labels_are_data;
};

static inline char *archsim_table_cell(const archsim_table *table, size_t index)
{
    return table->text.items + table->cells.items[index];
}

archsim_status archsim_table_read_line(archsim_table *table, archsim_error *err);
bool archsim_table_at_comment(const archsim_table *table);

/** Make the row's cells out of text whose form is not yet known, forgiving stray quotes. */
archsim_status archsim_table_split_loosely(archsim_table *table, const char *text, size_t size,
                                           char separator, archsim_error *err);

/** Read up to the first row, and learn the columns and the notation. */
archsim_status archsim_table_read_header(archsim_table *table, const archsim_headers *known,
                                         archsim_error *err);

/** Whether a line is only drawn, as ---- ---- or |---|---| are. */
bool archsim_table_is_rule(const char *line, size_t length);

/** Respell a line with tabs, in table->aligned. *fits: by the rule, or as so many cells. */
archsim_status archsim_table_align(archsim_table *table, const char *line, size_t length,
                                   const char *rule, size_t wanted, bool *fits, archsim_error *err);

/** The same for the current line, which fits if a rule or a row of as many cells follows it. */
archsim_status archsim_table_align_header(archsim_table *table, const char **rule, bool *fits,
                                          archsim_error *err);

#endif
