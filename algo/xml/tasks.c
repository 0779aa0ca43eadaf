/* <tasks>: a table with a row for each task of a pool. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "algo/xml/reader.h"

/* A spreadsheet rounds what it shows, so its total may be off by this share. */
#define ROUNDING 0.01

typedef ARCHSIM_ARRAY(double) cell_list;

typedef struct {
    const char *name, *headers, *unit;
    archsim_dimension dimension;
    int position;
} column;

static archsim_status read_row(archsim_table *file, const column *columns, size_t count,
                               cell_list *cells, archsim_error *err)
{
    for (const column *at = columns; at < columns + count; at++) {
        archsim_value value;
        ARCHSIM_TRY(
            archsim_table_quantity(file, at->position, at->dimension, at->unit, &value, err));
        if (archsim_value_real(value) < 0)
            return archsim_bad_input(err, archsim_table_location(file), "the task's %s is negative",
                                     archsim_table_name(file, at->position));
        if (!archsim_array_push(cells, archsim_value_real(value)))
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

/* A last row that is labelled as a total, and adds up those above it, is no task. */
static bool has_total_label(const archsim_table *file)
{
    for (int i = 0; i < archsim_table_column_count(file); i++) {
        const char *text = archsim_table_text(file, i);
        if (strncasecmp(text, "total", 5) == 0 || strncasecmp(text, "sum", 3) == 0)
            return true;
    }
    return false;
}

static bool last_row_adds_up(const archsim_task_table *table, const double *cells)
{
    double sum = 0;
    for (size_t row = 0; row + 1 < table->row_count; row++)
        sum += cells[row * table->column_count];
    return fabs(cells[(table->row_count - 1) * table->column_count] - sum) < ROUNDING * sum;
}

static archsim_status read_rows(archsim_table *file, archsim_task_table *table, cell_list *cells,
                                archsim_error *err)
{
    column columns[ARCHSIM_TASK_COLUMNS] = {{"seconds", "seconds time", "s", ARCHSIM_TIME, 0},
                                            {"count", "count", NULL, ARCHSIM_NUMBER, 0},
                                            {"input", "input", "B", ARCHSIM_SIZE, 0},
                                            {"result", "result", "B", ARCHSIM_SIZE, 0}};
    for (size_t i = 0; i < ARCHSIM_TASK_COLUMNS; i++) {
        columns[i].position = archsim_table_find(file, columns[i].headers);
        if (columns[i].position < 0)
            continue;
        table->columns[table->column_count] = columns[i].name;
        table->dimensions[table->column_count] = columns[i].dimension;
        columns[table->column_count++] = columns[i];
    }
    if (table->column_count == 0)
        return archsim_table_require(file, columns->headers, &columns->position, err);
    for (bool labelled = false;; table->row_count++) {
        bool found;
        ARCHSIM_TRY(archsim_table_next(file, &found, err));
        if (!found) {
            table->row_count -= labelled && last_row_adds_up(table, cells->items);
            return ARCHSIM_OK;
        }
        labelled = has_total_label(file);
        if (table->row_count == ARCHSIM_MAX_POOL_TASKS)
            return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, archsim_table_location(file),
                                   "a pool may have at most %d tasks", ARCHSIM_MAX_POOL_TASKS);
        ARCHSIM_TRY(read_row(file, columns, table->column_count, cells, err));
    }
}

archsim_status archsim_reader_tasks(archsim_reader *reader, const archsim_xml *element)
{
    const char *name;
    archsim_task_table *table = archsim_arena_alloc(reader->arena, 1, sizeof *table);
    if (!table || !archsim_array_push(&reader->tables, table))
        return archsim_no_memory(reader->err);
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name file about", ""));
    ARCHSIM_TRY(archsim_reader_declare(reader, &reader->table_names, element, &table->name));
    ARCHSIM_TRY(archsim_name_check(table->name, element->location, reader->err));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "file", &name));
    archsim_table *file;
    ARCHSIM_TRY(
        archsim_reader_table(reader, element, name, "seconds time count input result", &file));
    cell_list cells = {0};
    archsim_status status = read_rows(file, table, &cells, reader->err);
    archsim_table_destroy(file);
    if (status == ARCHSIM_OK && table->row_count == 0)
        status = archsim_bad_input(reader->err, element->location,
                                   "%s has no rows; give each task one", name);
    if (status == ARCHSIM_OK) {
        table->cells = archsim_arena_copy(reader->arena, cells.items, cells.count, sizeof(double));
        status = table->cells ? ARCHSIM_OK : archsim_no_memory(reader->err);
    }
    free(cells.items);
    return status;
}
