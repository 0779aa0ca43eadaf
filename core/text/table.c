/* A table's lines, rows and cells. */
#include <limits.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/text/lines.h"
#include "core/text/table_state.h"

enum {
    LONGEST_ROW = 256 << 10 /* also how far ahead the notation of numbers is sought */
};

/* Lines */

static archsim_status refill(archsim_table *table, archsim_error *err)
{
    table->end -= table->start;
    memmove(table->buffer, table->buffer + table->start, table->end);
    table->start = 0;
    table->end += fread(table->buffer + table->end, 1, LONGEST_ROW - table->end, table->stream);
    table->buffer[table->end] = '\0';
    return ferror(table->stream) ? archsim_file_fail(table->location.file, "read", err)
                                 : ARCHSIM_OK;
}

static archsim_status row_too_long(archsim_location location, archsim_error *err)
{
    return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, location,
                           "a row is longer than the limit of %d KiB; is a quote left open?",
                           LONGEST_ROW >> 10);
}

archsim_status archsim_table_read_line(archsim_table *table, archsim_error *err)
{
    size_t length = strcspn(table->buffer + table->start, "\r\n");
    if (table->start + length + 1 >= table->end && !feof(table->stream)) {
        ARCHSIM_TRY(refill(table, err));
        length = strcspn(table->buffer, "\r\n");
    }
    const char *line = table->buffer + table->start;
    table->line = table->start < table->end ? line : NULL;
    table->line_length = length;
    table->line_number += table->line_number < INT_MAX;

    archsim_location location = {table->location.file, table->line_number};
    if (length + 1 >= LONGEST_ROW)
        return row_too_long(location, err);
    if (!line[length] && table->start + length < table->end)
        return archsim_bad_input(err, location,
                                 "this is a binary or UTF-16 file; save it as CSV in UTF-8");
    table->start += length + archsim_line_end_length(line + length);
    if (table->line) {
        table->line = archsim_text_start(line);
        table->line_length -= (size_t)(table->line - line);
    }
    return ARCHSIM_OK;
}

bool archsim_table_at_comment(const archsim_table *table)
{
    const char *text = table->line;
    while (*text == ' ' || *text == '"')
        text++;
    if (*text == '-' || *text == '=' || *text == '+' || *text == '|' || *text == ':')
        return archsim_table_is_rule(table->line, table->line_length);
    if (*text != '#')
        return *text == '`' && strncmp(text, "```", 3) == 0;
    /* A spreadsheet's failed formula, such as #DIV/0!, is a cell that must not vanish. */
    char after_capitals = text[1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0")];
    return after_capitals != '!' && after_capitals != '?' && strncmp(text, "#N/A", 4) != 0;
}

/* Cells */

static void add_cell(void *bytes, size_t size, void *context)
{
    archsim_table *table = context;
    if (!archsim_array_reserve(&table->text, table->text.count + size + 1) ||
        !archsim_array_push(&table->cells, table->text.count)) {
        table->out_of_memory = true;
        return;
    }
    char *cell = table->text.items + table->text.count;
    *(char *)mempcpy(cell, size ? bytes : "", size) = '\0';
    size_t length = 0;
    for (const char *at = cell; *at;) {
        size_t blank = (unsigned char)*at <= ' ' ? 1 : archsim_blank_length(at);
        if (!blank)
            cell[length++] = *at;
        else if (length > 0)
            cell[length++] = ' ';
        at += blank ? blank : 1;
    }
    while (length > 0 && cell[length - 1] == ' ')
        length--;
    cell[length] = '\0';
    table->text.count += length + 1;
    if (length > 0)
        table->used_cells = table->cells.count;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((archsim_table *)context)->row_ended = true;
}

static void start_row(archsim_table *table)
{
    table->text.count = table->cells.count = table->used_cells = 0;
    table->row_ended = false;
}

archsim_status archsim_table_split_loosely(archsim_table *table, const char *text, size_t size,
                                           char separator, archsim_error *err)
{
    start_row(table);
    csv_set_delim(&table->parser, (unsigned char)separator);
    bool parsed = csv_parse(&table->parser, text, size, add_cell, NULL, table) == size;
    csv_fini(&table->parser, add_cell, NULL, table);
    return parsed && !table->out_of_memory ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status start_reading(archsim_table *table, const archsim_headers *known,
                                    archsim_error *err)
{
    table->buffer = malloc(LONGEST_ROW + 1);
    if (!table->buffer || csv_init(&table->parser, 0) != 0)
        return archsim_no_memory(err);
    table->buffer[0] = '\0';
    ARCHSIM_TRY(archsim_table_read_header(table, known, err));
    /* sacct does not escape a quote in a job's name. */
    bool lax = table->notation.separator == '|' || table->rule;
    csv_set_opts(&table->parser, (lax ? 0 : CSV_STRICT) | CSV_STRICT_FINI | CSV_REPALL_NL);
    start_row(table);
    return ARCHSIM_OK;
}

archsim_status archsim_table_open_by(FILE *stream, const char *file, const archsim_headers *known,
                                     archsim_table **out, archsim_error *err)
{
    *out = NULL;
    archsim_table *table = calloc(1, sizeof *table);
    if (!table) {
        fclose(stream);
        return archsim_no_memory(err);
    }
    table->stream = stream;
    table->location.file = file;
    archsim_status status = start_reading(table, known, err);
    if (status == ARCHSIM_OK)
        *out = table;
    else
        archsim_table_destroy(table);
    return status;
}

archsim_status archsim_table_open_stream(FILE *stream, const char *file, const char *known,
                                         archsim_table **out, archsim_error *err)
{
    return archsim_table_open_by(stream, file, &(archsim_headers){.list = known}, out, err);
}

archsim_status archsim_table_open(const char *path, const char *known, archsim_table **out,
                                  archsim_error *err)
{
    *out = NULL;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return archsim_file_fail(path, "read", err);
    return archsim_table_open_stream(stream, path, known, out, err);
}

void archsim_table_destroy(archsim_table *table)
{
    if (!table)
        return;
    fclose(table->stream);
    csv_free(&table->parser);
    archsim_arena_clear(&table->arena);
    free(table->buffer);
    free(table->aligned.items);
    free(table->text.items);
    free(table->cells.items);
    free(table);
}

/* Rows */

static archsim_status feed_line(archsim_table *table, archsim_error *err)
{
    struct csv_parser *parser = &table->parser;
    bool parsed = csv_parse(parser, table->line, table->line_length, add_cell, end_row, table) ==
                      table->line_length &&
                  csv_parse(parser, "\n", 1, add_cell, end_row, table) == 1;
    if (!parsed && csv_error(parser) == CSV_EPARSE)
        return archsim_bad_input(err, table->location,
                                 "a stray quote; put the cell in quotes, and double those in it");
    return parsed && !table->out_of_memory ? ARCHSIM_OK : archsim_no_memory(err);
}

/* Most lines have no quotes and nothing to trim, and are cut where they stand. False for others. */
static bool split_plain(archsim_table *table)
{
    size_t length = table->line_length;
    if (!archsim_array_reserve(&table->text, length + 1) ||
        !archsim_array_reserve(&table->cells, length + 1))
        return false;
    const char separator = table->notation.separator;
    char *text = memcpy(table->text.items, table->line, length);
    size_t count = 0, used = 0;
    text[length] = separator;
    for (size_t start = 0, at = 0; at <= length; start = ++at) {
        for (; text[at] != separator; at++) {
            if ((signed char)text[at] < ' ' || text[at] == '"')
                return false;
        }
        if (at > start && (text[start] == ' ' || text[at - 1] == ' '))
            return false;
        text[at] = '\0';
        table->cells.items[count++] = start;
        used = at > start ? count : used;
    }
    table->cells.count = count;
    table->used_cells = used;
    table->row_ended = true;
    return true;
}

static archsim_status align_row(archsim_table *table, archsim_error *err)
{
    bool fits;
    ARCHSIM_TRY(archsim_table_align(table, table->line, table->line_length, table->rule,
                                    (size_t)table->column_count, &fits, err));
    if (!fits && strspn(table->line, " \t") < table->line_length)
        return archsim_bad_input(err, table->location,
                                 "the row does not have the header's %d cells; between blanks "
                                 "none may be empty, so part them by commas",
                                 table->column_count);
    table->line = table->aligned.items;
    table->line_length = table->aligned.count;
    return ARCHSIM_OK;
}

/* A row goes on over further lines while a quote is open. */
static archsim_status read_row(archsim_table *table, archsim_error *err)
{
    table->location.line = table->line_number;
    if (table->by_blanks)
        ARCHSIM_TRY(align_row(table, err));
    if (!split_plain(table))
        ARCHSIM_TRY(feed_line(table, err));
    for (size_t length = table->line_length; !table->row_ended; length += table->line_length + 1) {
        if (length > LONGEST_ROW)
            return row_too_long(table->location, err);
        ARCHSIM_TRY(archsim_table_read_line(table, err));
        if (!table->line)
            return archsim_bad_input(err, table->location, "a quote is never closed");
        ARCHSIM_TRY(feed_line(table, err));
    }
    if (table->used_cells > (size_t)table->column_count)
        return archsim_bad_input(
            err, table->location, "the row has %zu cells, but the header names %d%s",
            table->used_cells, table->column_count,
            table->notation.separator == ','
                ? "; with decimal commas, quote the numbers or part the cells by semicolons"
                : "");
    return ARCHSIM_OK;
}

static bool repeats_header(const archsim_table *table)
{
    return strncmp(table->header, table->line, table->line_length) == 0 &&
           !table->header[table->line_length];
}

archsim_status archsim_table_next(archsim_table *table, bool *found, archsim_error *err)
{
    *found = false;
    do {
        start_row(table);
        if (!table->line_held)
            ARCHSIM_TRY(archsim_table_read_line(table, err));
        table->line_held = false;
        if (!table->line)
            return ARCHSIM_OK;
        if (!archsim_table_at_comment(table) && !repeats_header(table))
            ARCHSIM_TRY(read_row(table, err));
    } while (table->used_cells == 0);
    *found = true;
    return ARCHSIM_OK;
}

archsim_location archsim_table_location(const archsim_table *table)
{
    return table->location;
}

const char *archsim_table_text(const archsim_table *table, int column)
{
    return (size_t)column < table->used_cells ? archsim_table_cell(table, (size_t)column) : "";
}

static archsim_table_value cell_of(const archsim_table *table, int column)
{
    return (archsim_table_value){.text = archsim_table_text(table, column),
                                 .column = table->columns[column].name,
                                 .location = table->location,
                                 .unit = table->columns[column].unit};
}

archsim_status archsim_table_quantity(archsim_table *table, int column, archsim_dimension dimension,
                                      const char *default_unit, archsim_value *value,
                                      archsim_error *err)
{
    archsim_table_value cell = cell_of(table, column);
    cell.dimension = dimension;
    if (!cell.unit)
        cell.unit = default_unit;
    return archsim_table_value_parse(&cell, table->notation, value, err);
}

archsim_status archsim_table_number(archsim_table *table, int column, double *number, bool *is_pct,
                                    archsim_error *err)
{
    archsim_table_value cell = cell_of(table, column);
    *is_pct = cell.unit && (strchr(cell.unit, '%') || strncasecmp(cell.unit, "perc", 4) == 0);
    cell.unit = NULL;
    char bare[64];
    size_t length = strlen(cell.text);
    if (length > 1 && length < sizeof bare && cell.text[length - 1] == '%') {
        memcpy(bare, cell.text, length);
        bare[length - 1 - (cell.text[length - 2] == ' ')] = '\0';
        cell.text = bare;
        *is_pct = true;
    }
    archsim_value value;
    ARCHSIM_TRY(archsim_table_value_parse(&cell, table->notation, &value, err));
    *number = archsim_value_real(value);
    return ARCHSIM_OK;
}

archsim_status archsim_table_check_marks(const archsim_table *table, int column, archsim_error *err)
{
    archsim_table_value cell = cell_of(table, column);
    return archsim_table_value_check_marks(&cell, table->notation, err);
}

archsim_status archsim_table_whole(archsim_table *table, int column, int64_t *whole,
                                   archsim_error *err)
{
    archsim_table_value cell = cell_of(table, column);
    cell.whole = true;
    archsim_value value;
    ARCHSIM_TRY(archsim_table_value_parse(&cell, table->notation, &value, err));
    *whole = value.integer;
    return ARCHSIM_OK;
}
