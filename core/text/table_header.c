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

static size_t skip_marks(const char *text, size_t at, size_t length)
{
    while (at < length && text[at] && strchr(" _-.#", text[at]))
        at++;
    return at;
}

/* Whether two names differ only in letter case, blanks and _ - . # ("Job Id", "jobid"). */
static bool name_matches(const char *text, size_t text_length, const char *name, size_t length)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        i = skip_marks(text, i, text_length);
        j = skip_marks(name, j, length);
        if (i == text_length || j == length)
            return i == text_length && j == length;
        if (fold(text[i]) != fold(name[j]))
            return false;
    }
}

int archsim_name_position(const char *list, const char *text, size_t length)
{
    int position = 0;
    for (size_t each = 0; (each = next_name(&list, each)) > 0; position++) {
        if (name_matches(text, length, list, each))
            return position;
    }
    return -1;
}

bool archsim_header_names(const char *header, const char *name, size_t length)
{
    return *header && (name_matches(header, strlen(header), name, length) ||
                       name_matches(header, strcspn(header, "(["), name, length));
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
    char separator;   /* ' ' for blanks */
    const char *rule; /* that goes with them */
} header_score;

static header_score score_cells(archsim_table *table, const archsim_headers *known, char separator)
{
    header_score score = {.cells = table->used_cells, .separator = separator};
    for (size_t i = 0; i < table->used_cells; i++) {
        const char *name = cut_header(archsim_table_cell(table, i)).name;
        score.known += *name && (archsim_name_position(known->list, name, strlen(name)) >= 0 ||
                                 (known->test && known->test(known->context, name)));
    }
    return score;
}

static archsim_status score_line(archsim_table *table, const archsim_headers *known,
                                 header_score *best, archsim_error *err)
{
    *best = (header_score){0};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        ARCHSIM_TRY(
            archsim_table_split_loosely(table, table->line, table->line_length, *separator, err));
        header_score score = score_cells(table, known, *separator);
        if (score.known > best->known || (score.known == best->known && score.cells > best->cells))
            *best = score;
    }
    if (best->known > 1 || (best->known == 1 && best->cells > 1))
        return ARCHSIM_OK;
    const char *rule;
    bool fits;
    ARCHSIM_TRY(archsim_table_align_header(table, &rule, &fits, err));
    if (!fits)
        return ARCHSIM_OK;
    ARCHSIM_TRY(
        archsim_table_split_loosely(table, table->aligned.items, table->aligned.count, '\t', err));
    header_score score = score_cells(table, known, ' ');
    score.rule = rule;
    if (score.known > best->known)
        *best = score;
    return ARCHSIM_OK;
}

static const char *copy_line(archsim_table *table)
{
    return archsim_arena_printf(&table->arena, "%.*s", (int)table->line_length, table->line);
}

static archsim_status keep_header(archsim_table *table, header_score score, archsim_error *err)
{
    table->header = copy_line(table);
    table->units = NULL;
    table->location.line = table->line_number;
    table->by_blanks = score.separator == ' ';
    table->rule = score.rule;
    table->notation.separator = (char)(table->by_blanks ? '\t' : score.separator);
    table->names =
        table->by_blanks ? archsim_arena_text(&table->arena, table->aligned.items) : table->header;
    return table->header && table->names ? ARCHSIM_OK : archsim_no_memory(err);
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
    *taken = archsim_table_is_rule(table->line, table->line_length);
    if (*taken)
        return ARCHSIM_OK;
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
                             "name them, parted by commas, semicolons, tabs or blanks",
                             table->header, known);
}

/* A title may hold a known name too, so a line is the header only if the next is no better. */
static archsim_status find_header(archsim_table *table, const archsim_headers *known,
                                  archsim_error *err)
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
            ARCHSIM_TRY(keep_header(table, score, err));
        } else if (best.known > 0 && !passed_over) {
            table->line_held = true;
            break;
        }
    }
    return best.known > 0 ? ARCHSIM_OK : lacks_header(table, known->list, err);
}

static archsim_status read_columns(archsim_table *table, archsim_error *err)
{
    ARCHSIM_TRY(archsim_table_split_loosely(table, table->names, strlen(table->names),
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
    ARCHSIM_TRY(archsim_table_split_loosely(
        table, table->line, (size_t)(end - table->line),
        (char)(table->by_blanks ? ' ' : table->notation.separator), err));
    csv_set_delim(&table->parser, (unsigned char)table->notation.separator);
    for (size_t i = 0; i < table->used_cells; i++)
        archsim_notation_learn(&table->notation, archsim_table_cell(table, i));
    return ARCHSIM_OK;
}

archsim_status archsim_table_read_header(archsim_table *table, const archsim_headers *known,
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

const char *archsim_table_unit(const archsim_table *table, int column)
{
    return table->columns[column].unit;
}

void archsim_table_set_unit(archsim_table *table, int column, const char *unit)
{
    table->columns[column].unit = unit;
}

static void list_columns(const archsim_table *table, archsim_error *err)
{
    const char *before = "; the table has";
    for (int i = 0; i < table->column_count; i++) {
        if (!*table->columns[i].name)
            continue;
        archsim_error_append(err, "%s '%s'", before, table->columns[i].name);
        before = ",";
    }
}

int archsim_table_find(const archsim_table *table, const char *names)
{
    for (size_t length = 0; (length = next_name(&names, length)) > 0;) {
        int found = -1;
        for (int column = 0; column < table->column_count; column++) {
            const char *name = table->columns[column].name;
            if (same_name(name, names, length))
                return column;
            if (found < 0 && name_matches(name, strlen(name), names, length))
                found = column;
        }
        if (found >= 0)
            return found;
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
    archsim_error_set(err, table->location, "no column '%.*s'", (int)strcspn(names, " "), names);
    list_columns(table, err);
    return ARCHSIM_ERR_INPUT;
}
