/* Telling the rows that a spreadsheet's user adds under the data from the data. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/text/table_state.h"

static bool is_one_of(const char *cell, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = tolower((unsigned char)*cell) == *words[i] ? strlen(words[i]) : 0;
        if (length && strncasecmp(cell, words[i], length) == 0 &&
            !cell[length + (cell[length] == ':')])
            return true;
    }
    return false;
}

static int filled_cells(const archsim_table *table)
{
    int count = 0;
    for (size_t i = 0; i < table->used_cells; i++)
        count += *archsim_table_cell(table, i) != '\0';
    return count;
}

/* "sum" and "mean" may also be a parameter's choices, in a full row and a column of words. */
static bool has_label(const archsim_table *table)
{
    static const char *const sure[] = {"total", "totals", "subtotal", "grand total"};
    static const char *const likely[] = {"sum", "average", "avg", "mean", "median"};
    for (size_t i = 0; i < table->used_cells; i++) {
        const char *cell = archsim_table_cell(table, i);
        if (*cell < 'A')
            continue;
        if (is_one_of(cell, sure, ARCHSIM_COUNT(sure)) ||
            (is_one_of(cell, likely, ARCHSIM_COUNT(likely)) &&
             (!table->columns[i].holds_words || filled_cells(table) < table->first_row_cells)))
            return true;
    }
    return false;
}

static void learn_from_first_row(archsim_table *table)
{
    for (size_t i = 0; i < table->used_cells; i++)
        table->columns[i].holds_words = isalpha((unsigned char)*archsim_table_cell(table, i));
    table->first_row_cells = filled_cells(table);
    table->labels_are_data = has_label(table);
}

archsim_status archsim_table_next_measurement(archsim_table *table, bool *found, archsim_error *err)
{
    ARCHSIM_TRY(archsim_table_next(table, found, err));
    if (*found && table->first_row_cells == 0)
        learn_from_first_row(table);
    if (!*found || table->labels_are_data || !has_label(table))
        return ARCHSIM_OK;
    archsim_location totals = table->location;
    do
        ARCHSIM_TRY(archsim_table_next(table, found, err));
    while (*found && has_label(table));
    if (*found)
        return archsim_bad_input(
            err, totals, "this looks like a row of totals, but more data follows; remove it");
    return ARCHSIM_OK;
}
