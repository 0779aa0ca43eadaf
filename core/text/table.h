/*
 * Tables as people save them, read a row at a time.
 *
 * Cells are parted by commas, semicolons, tabs, bars or blanks. A byte-order mark, CRLF, lines
 * above the header, empty rows, rules and lines that start with # are passed over.
 */
#ifndef ARCHSIM_TEXT_TABLE_H
#define ARCHSIM_TEXT_TABLE_H

#include <stdio.h>

#include "core/text/units.h"

typedef struct archsim_table archsim_table;

/**
 * Open a table and read up to its header: the first row with a cell that is named by one of the
 * space-separated `known` names. The path is borrowed. On success the caller owns *out.
 */
archsim_status archsim_table_open(const char *path, const char *known, archsim_table **out,
                                  archsim_error *err);

/** The same for a stream, called `file` in messages. The table closes it, even on failure. */
archsim_status archsim_table_open_stream(FILE *stream, const char *file, const char *known,
                                         archsim_table **out, archsim_error *err);

/** The names by which a header is found: a list as above, and any that pass the test. */
typedef struct {
    const char *list;
    bool (*test)(const void *context, const char *name); /* may be NULL */
    const void *context;
} archsim_headers;

archsim_status archsim_table_open_by(FILE *stream, const char *file, const archsim_headers *known,
                                     archsim_table **out, archsim_error *err);

/** The position of the first name in a space-separated list that matches so, or -1. */
int archsim_name_position(const char *list, const char *text, size_t length);

/** Whether a header as a user typed it, with or without its unit, names this column. */
bool archsim_header_names(const char *header, const char *name, size_t length);

/** NULL is allowed. */
void archsim_table_destroy(archsim_table *table);

int archsim_table_column_count(const archsim_table *table);

/** A column's name as written, without its unit: "Time" for "Time (ms)" or "Time [ms]". */
const char *archsim_table_name(const archsim_table *table, int column);

/** The unit in a column's header, or NULL. One that is set is borrowed. */
const char *archsim_table_unit(const archsim_table *table, int column);
void archsim_table_set_unit(archsim_table *table, int column, const char *unit);

/** The column with the first of the space-separated names that the table has, or -1. */
int archsim_table_find(const archsim_table *table, const char *names);

/** The same, or else one such as time_ms; if none is there, an error that lists the columns. */
archsim_status archsim_table_require(archsim_table *table, const char *names, int *column,
                                     archsim_error *err);

/** Move to the next row. At the end *found is false. */
archsim_status archsim_table_next(archsim_table *table, bool *found, archsim_error *err);

/** The same, but rows at the end that are labelled Total, Average or the like are passed over. */
archsim_status archsim_table_next_measurement(archsim_table *table, bool *found,
                                              archsim_error *err);

/** Where the current row starts; before the first row, where the header is. */
archsim_location archsim_table_location(const archsim_table *table);

/** A cell of the current row, trimmed; "" if the row is short. Valid until the next row. */
const char *archsim_table_text(const archsim_table *table, int column);

/**
 * A cell as a quantity, with a decimal point or comma; a time may also be 1:02:03.
 *
 * Its unit is the cell's, else the header's, else default_unit ("s", "B"), which may be NULL.
 * An empty or ambiguous cell is an error.
 */
archsim_status archsim_table_quantity(archsim_table *table, int column, archsim_dimension dimension,
                                      const char *default_unit, archsim_value *value,
                                      archsim_error *err);

/** A cell as a plain number, whatever unit its header names. *is_pct: it or the header has a %. */
archsim_status archsim_table_number(archsim_table *table, int column, double *number, bool *is_pct,
                                    archsim_error *err);

/** Refuse a cell such as 1.234 if the table does not tell what its mark parts. Others pass. */
archsim_status archsim_table_check_marks(const archsim_table *table, int column,
                                         archsim_error *err);

/** A cell as a whole number. */
archsim_status archsim_table_whole(archsim_table *table, int column, int64_t *whole,
                                   archsim_error *err);

#endif
