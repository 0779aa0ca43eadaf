/* Finding a table's header, and its columns by name. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/text/table_state.h"

enum {
    MOST_TITLE_LINES = 1000,
    MOST_COLUMNS = 4096
};

static int fold(char letter)
{
    return letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

static bool starts_with_name(const char *text, const char *name, size_t length)
{
    size_t at = 0;
    while (at < length && text[at] && fold(text[at]) == fold(name[at]))
        at++;
    return at == length;
}

static bool same_name(const char *text, const char *name, size_t length)
{
    return starts_with_name(text, name, length) && !text[length];
}

/* Steps *list to its next space-separated name, whose length it returns. */
static size_t next_name(const char **list, size_t last_length)
{
    *list += last_length;
    *list += strspn(*list, " ");
    return strcspn(*list, " ");
}

/* Marks of a plain count, which change no value. */
static bool is_count_mark(const char *unit)
{
    return !unit[strspn(unit, "-")] || strcmp(unit, "#") == 0 || strcasecmp(unit, "count") == 0;
}

/* Cuts a cell such as "# Time [ms]" in place. */
static archsim_table_column cut_header(char *cell)
{
    cell += strspn(cell, "# ");
    size_t length = strlen(cell);
    char *open = strpbrk(cell, "([");
    if (!open || open == cell || !strchr(")]", cell[length - 1]))
        return (archsim_table_column){.name = cell};
    cell[length - 1] = '\0';
    const char *unit = open + 1 + strspn(open + 1, " ");
    while (open[-1] == ' ')
        open--;
    *open = '\0';
    bool is_count = is_count_mark(unit) || strcmp(unit, "1") == 0;
    return (archsim_table_column){.name = cell, .unit = is_count ? NULL : unit};
}

typedef struct {
    int known; /* cells with a known name */
    size_t cells;
    char separator;
} header_score;

static archsim_status score_line(archsim_table *table, const char *known, header_score *best,
                                 archsim_error *err)
{
    *best = (header_score){0};
    for (const char *separator = ",;\t"; *separator; separator++) {
        ARCHSIM_TRY(
            archsim_table_split_loosely(table, table->line, table->line_length, *separator, err));
        header_score score = {.cells = table->used_cells, .separator = *separator};
        for (size_t i = 0; i < table->used_cells; i++) {
            const char *name = cut_header(archsim_table_cell(table, i)).name;
            const char *list = known;
            for (size_t length = 0; (length = next_name(&list, length)) > 0;)
                score.known += same_name(name, list, length);
        }
        if (score.known > best->known || (score.known == best->known && score.cells > best->cells))
            *best = score;
    }
    return ARCHSIM_OK;
}

static const char *copy_line(archsim_table *table)
{
    return archsim_arena_printf(&table->arena, "%.*s", (int)table->line_length, table->line);
}

static archsim_status keep_header(archsim_table *table, char separator, archsim_error *err)
{
    table->header = copy_line(table);
    table->units = NULL;
    table->location.line = table->line_number;
    table->notation.separator = separator;
    return table->header ? ARCHSIM_OK : archsim_no_memory(err);
}

/* Cuts "[ms]" in place. */
static const char *without_brackets(char *cell)
{
    cell += strspn(cell, "([");
    cell[strcspn(cell, ")]")] = '\0';
    return cell;
}

/* Whether the line holds nothing but units and dashes; if any are units, it is kept. */
static archsim_status take_units(archsim_table *table, bool *taken, archsim_error *err)
{
    ARCHSIM_TRY(archsim_table_split_loosely(table, table->line, table->line_length,
                                            table->notation.separator, err));
    bool has_unit = false;
    *taken = true;
    for (size_t i = 0; i < table->used_cells && *taken; i++) {
        const char *unit = without_brackets(archsim_table_cell(table, i));
        bool is_unit = strcmp(unit, "%") == 0 || archsim_is_unit(unit);
        has_unit |= is_unit;
        *taken = is_unit || is_count_mark(unit);
    }
    if (!*taken || !has_unit)
        return ARCHSIM_OK;
    table->units = copy_line(table);
    return table->units ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status apply_units(archsim_table *table, archsim_error *err)
{
    if (!table->units)
        return ARCHSIM_OK;
    ARCHSIM_TRY(archsim_table_split_loosely(table, table->units, strlen(table->units),
                                            table->notation.separator, err));
    for (size_t i = 0; i < table->used_cells && i < (size_t)table->column_count; i++) {
        const char *unit = without_brackets(archsim_table_cell(table, i));
        if (is_count_mark(unit))
            continue;
        table->columns[i].unit = archsim_arena_text(&table->arena, unit);
        if (!table->columns[i].unit)
            return archsim_no_memory(err);
    }
    return ARCHSIM_OK;
}

static archsim_status lacks_header(const archsim_table *table, const char *known,
                                   archsim_error *err)
{
    if (!table->header)
        return archsim_bad_input(err, table->location,
                                 "the table is empty; it needs a header and rows (columns: %s)",
                                 known);
    return archsim_bad_input(err, table->location,
                             "no header row: '%.60s' names none of the columns (%s); "
                             "name them, parted by commas, semicolons or tabs",
                             table->header, known);
}

/* A title may hold a known name too, so a line is the header only if the next is no better. */
static archsim_status find_header(archsim_table *table, const char *known, archsim_error *err)
{
    header_score best = {0};
    while (best.known > 0 || table->line_number < MOST_TITLE_LINES) {
        ARCHSIM_TRY(archsim_table_read_line(table, err));
        if (!table->line)
            break;
        header_score score;
        ARCHSIM_TRY(score_line(table, known, &score, err));
        bool passed_over = score.cells == 0 || archsim_table_at_comment(table);
        if (best.known > 0 && score.cells > 0) {
            bool is_units;
            ARCHSIM_TRY(take_units(table, &is_units, err));
            if (is_units)
                continue;
        }
        bool better = score.known > best.known || (score.known == best.known && !passed_over &&
                                                   (score.known > 0 || score.cells > best.cells));
        if (better) {
            best = score;
            ARCHSIM_TRY(keep_header(table, score.separator, err));
        } else if (best.known > 0 && !passed_over) {
            table->line_held = true;
            break;
        }
    }
    return best.known > 0 ? ARCHSIM_OK : lacks_header(table, known, err);
}

static archsim_status read_columns(archsim_table *table, archsim_error *err)
{
    ARCHSIM_TRY(archsim_table_split_loosely(table, table->header, strlen(table->header),
                                            table->notation.separator, err));
    if (table->used_cells > MOST_COLUMNS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, table->location,
                               "more columns than the limit of %d", MOST_COLUMNS);
    char *text = archsim_arena_copy(&table->arena, table->text.items, table->text.count, 1);
    table->columns = archsim_arena_alloc(&table->arena, table->used_cells, sizeof *table->columns);
    if (!text || !table->columns)
        return archsim_no_memory(err);
    for (size_t i = 0; i < table->used_cells; i++) {
        archsim_table_column column = cut_header(text + table->cells.items[i]);
        for (size_t j = 0; j < i && *column.name; j++) {
            if (same_name(table->columns[j].name, column.name, strlen(column.name)))
                return archsim_bad_input(err, table->location,
                                         "two columns are called '%s'; rename or remove one",
                                         column.name);
        }
        table->columns[table->column_count++] = column;
    }
    return ARCHSIM_OK;
}

/* Looks through the rows that are already in the buffer, from the held line on. */
static archsim_status learn_notation(archsim_table *table, archsim_error *err)
{
    if (!table->line_held)
        return ARCHSIM_OK;
    const char *end = table->buffer + table->end;
    while (!feof(table->stream) && end > table->line && !strchr("\r\n", end[-1]))
        end--;
    ARCHSIM_TRY(archsim_table_split_loosely(table, table->line, (size_t)(end - table->line),
                                            table->notation.separator, err));
    for (size_t i = 0; i < table->used_cells; i++)
        archsim_notation_learn(&table->notation, archsim_table_cell(table, i));
    return ARCHSIM_OK;
}

archsim_status archsim_table_read_header(archsim_table *table, const char *known,
                                         archsim_error *err)
{
    ARCHSIM_TRY(find_header(table, known, err));
    ARCHSIM_TRY(read_columns(table, err));
    ARCHSIM_TRY(apply_units(table, err));
    return learn_notation(table, err);
}

int archsim_table_column_count(const archsim_table *table)
{
    return table->column_count;
}

const char *archsim_table_name(const archsim_table *table, int column)
{
    return table->columns[column].name;
}

int archsim_table_find(const archsim_table *table, const char *names)
{
    for (size_t length = 0; (length = next_name(&names, length)) > 0;) {
        for (int column = 0; column < table->column_count; column++) {
            if (same_name(table->columns[column].name, names, length))
                return column;
        }
    }
    return -1;
}

/* A column such as time_ms, Time/ms or "time in ms", which then has that unit; or -1. */
static int find_with_unit(archsim_table *table, const char *names)
{
    for (size_t length = 0; (length = next_name(&names, length)) > 0;) {
        for (int i = 0; i < table->column_count; i++) {
            archsim_table_column *column = &table->columns[i];
            if (column->unit || !starts_with_name(column->name, names, length))
                continue;
            const char *rest = column->name + length;
            const char *unit = rest + strspn(rest, " _/,");
            unit += starts_with_name(unit, "in_", 3) ? 3 : 0;
            if (unit > rest && archsim_is_unit(unit)) {
                column->unit = unit;
                return i;
            }
        }
    }
    return -1;
}

archsim_status archsim_table_require(archsim_table *table, const char *names, int *column,
                                     archsim_error *err)
{
    *column = archsim_table_find(table, names);
    if (*column < 0)
        *column = find_with_unit(table, names);
    if (*column >= 0)
        return ARCHSIM_OK;
    archsim_error_set(err, table->location, "no column '%.*s'; the table has",
                      (int)strcspn(names, " "), names);
    for (int i = 0; i < table->column_count; i++)
        archsim_error_append(err, "%s '%s'", i ? "," : "", table->columns[i].name);
    return ARCHSIM_ERR_INPUT;
}
