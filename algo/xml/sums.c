/* <table> and <sum>: rows of numbers, and functions that add an expression up over them. */
#include <stdlib.h>

#include "algo/xml/reader.h"
#include "core/text/words.h"

enum {
    MOST_ROWS = 500,
    MOST_COLUMNS = 8
};

typedef struct archsim_number_table {
    const struct archsim_number_table *earlier;
    const char *name, *when;
    const char *const *columns;
    size_t column_count, row_count;
    double cells[MOST_ROWS][MOST_COLUMNS];
} number_table;

static archsim_status next_row(number_table *table, archsim_location location, double **cells,
                               archsim_error *err)
{
    if (table->row_count == MOST_ROWS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, location,
                               "a table may have at most %d rows; join some", MOST_ROWS);
    *cells = table->cells[table->row_count++];
    return ARCHSIM_OK;
}

static archsim_status read_row(archsim_reader *reader, const archsim_xml *row,
                               const char *attributes, number_table *table)
{
    double *cells;
    ARCHSIM_TRY(archsim_reader_check(reader, row, attributes, ""));
    ARCHSIM_TRY(next_row(table, row->location, &cells, reader->err));
    reader->scope = NULL;
    for (size_t i = 0; i < table->column_count; i++) {
        const archsim_expr *cell;
        ARCHSIM_TRY(
            archsim_reader_need_expr(reader, row, table->columns[i], &ARCHSIM_NUMBER, &cell));
        ARCHSIM_TRY(archsim_expr_amount(cell, &(archsim_env){0}, &cells[i], reader->err));
    }
    return ARCHSIM_OK;
}

static archsim_status read_file(archsim_table *file, number_table *table, archsim_error *err)
{
    int positions[MOST_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++)
        ARCHSIM_TRY(archsim_table_require(file, table->columns[i], &positions[i], err));
    for (;;) {
        bool found;
        double *cells;
        ARCHSIM_TRY(archsim_table_next_measurement(file, &found, err));
        if (!found)
            return ARCHSIM_OK;
        ARCHSIM_TRY(next_row(table, archsim_table_location(file), &cells, err));
        for (size_t i = 0; i < table->column_count; i++) {
            archsim_value value;
            ARCHSIM_TRY(
                archsim_table_quantity(file, positions[i], ARCHSIM_NUMBER, NULL, &value, err));
            if ((cells[i] = archsim_value_real(value)) < 0)
                return archsim_bad_input(err, archsim_table_location(file), "'%s' is negative",
                                         table->columns[i]);
        }
    }
}

static archsim_status read_rows(archsim_reader *reader, const archsim_xml *element,
                                const char *columns, number_table *table)
{
    const char *attributes = archsim_arena_printf(&reader->scratch, "name about %s", columns);
    const char *path = archsim_xml_get(element, "file");
    if (!attributes)
        return archsim_no_memory(reader->err);
    for (const archsim_xml *row = element->children; row; row = row->next)
        ARCHSIM_TRY(read_row(reader, row, attributes, table));
    if (!path)
        return ARCHSIM_OK;
    archsim_table *file;
    ARCHSIM_TRY(archsim_reader_table(reader, element, path, columns, &file));
    archsim_status status = read_file(file, table, reader->err);
    archsim_table_destroy(file);
    return status;
}

archsim_status archsim_reader_number_table(archsim_reader *reader, const archsim_xml *element)
{
    number_table *table = archsim_arena_alloc(&reader->scratch, 1, sizeof *table);
    const char *columns;
    const archsim_expr *checked;
    if (!table)
        return archsim_no_memory(reader->err);
    table->when = "1";
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name columns when file about", "row"));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "name", &table->name));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "columns", &columns));
    ARCHSIM_TRY(archsim_reader_text(reader, element, "when", &table->when));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "when", &ARCHSIM_NUMBER, &checked));
    if (!(table->columns = archsim_words_split(columns, reader->arena, &table->column_count)))
        return archsim_no_memory(reader->err);
    if (table->column_count == 0 || table->column_count > MOST_COLUMNS)
        return archsim_fail_at(reader->err, ARCHSIM_ERR_LIMIT, element->location,
                               "a table must have from 1 to %d columns", MOST_COLUMNS);
    for (size_t i = 0; i < table->column_count; i++)
        ARCHSIM_TRY(archsim_name_check(table->columns[i], element->location, reader->err));
    ARCHSIM_TRY(read_rows(reader, element, columns, table));
    if (table->row_count == 0)
        return archsim_bad_input(reader->err, element->location, "the table '%s' has no rows",
                                 table->name);
    table->earlier = reader->number_tables;
    reader->number_tables = table;
    return ARCHSIM_OK;
}

/* The expression for one row, as a function of the sum's arguments, the cells and their totals. */
static archsim_status declare_term(archsim_reader *reader, const number_table *table,
                                   const char *name, archsim_function term)
{
    size_t own = term.argument_count;
    term.argument_count += 2 * table->column_count;
    const char **arguments =
        archsim_arena_alloc(reader->arena, term.argument_count, sizeof *arguments);
    for (size_t i = 0; arguments && i < term.argument_count; i++) {
        arguments[i] = i < own
                           ? term.arguments[i]
                           : archsim_arena_printf(reader->arena, (i - own) % 2 ? "%s.total" : "%s",
                                                  table->columns[(i - own) / 2]);
        if (!arguments[i])
            return archsim_no_memory(reader->err);
    }
    term.arguments = arguments;
    return arguments && name ? archsim_params_add_function(&reader->algorithm->params, name, &term,
                                                           reader->arena, reader->err)
                             : archsim_no_memory(reader->err);
}

static void write_calls(FILE *text, const number_table *table, const char *term,
                        const archsim_function *sum)
{
    double totals[MOST_COLUMNS] = {0};
    fprintf(text, " + ((%s) ? 0", table->when);
    for (size_t row = 0; row < table->row_count; row++) {
        fprintf(text, " + %s(", term);
        for (size_t i = 0; i < sum->argument_count; i++)
            fprintf(text, "%s, ", sum->arguments[i]);
        for (size_t i = 0; i < table->column_count; i++) {
            totals[i] += table->cells[row][i];
            fprintf(text, "%s%.17g, %.17g", i ? ", " : "", table->cells[row][i], totals[i]);
        }
        fputc(')', text);
    }
    fputs(" : 0)", text);
}

static archsim_status write_body(archsim_reader *reader, const char *name, const char *table_name,
                                 const archsim_function *sum, FILE *text)
{
    int parts = 0;
    fputc('0', text);
    for (const number_table *table = reader->number_tables; table; table = table->earlier) {
        if (strcmp(table->name, table_name) != 0)
            continue;
        const char *term = archsim_arena_printf(reader->arena, "%s.row%d", name, parts++);
        ARCHSIM_TRY(declare_term(reader, table, term, *sum));
        write_calls(text, table, term, sum);
    }
    return parts > 0 ? ARCHSIM_OK
                     : archsim_bad_input(reader->err, sum->location,
                                         "there is no table '%s'; declare it before this line",
                                         table_name);
}

archsim_status archsim_reader_sum(archsim_reader *reader, const archsim_xml *element)
{
    archsim_function sum = {.location = element->location};
    const char *name, *table;
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name table args value about", ""));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "name", &name));
    ARCHSIM_TRY(archsim_name_check(name, element->location, reader->err));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "table", &table));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "value", &sum.body));
    ARCHSIM_TRY(archsim_arguments_read(element, reader->arena, &sum.arguments, &sum.argument_count,
                                       reader->err));
    char *body = NULL;
    size_t size;
    FILE *text = open_memstream(&body, &size);
    if (!text)
        return archsim_no_memory(reader->err);
    archsim_status status = write_body(reader, name, table, &sum, text);
    sum.body = fclose(text) == 0 ? archsim_arena_text(reader->arena, body) : NULL;
    free(body);
    return status == ARCHSIM_OK ? archsim_params_add_function(&reader->algorithm->params, name,
                                                              &sum, reader->arena, reader->err)
                                : status;
}
