/* Tables whose cells are parted by blanks. Each line is respelt with tabs, and then read as usual.
 */
#include <string.h>

#include "core/text/lines.h"
#include "core/text/table_state.h"

bool archsim_table_is_rule(const char *line, size_t length)
{
    return strspn(line, "-=+|: \t") >= length &&
           (memmem(line, length, "---", 3) || memmem(line, length, "===", 3) ||
            memmem(line, length, "-|", 2));
}

static bool starts_word(const char *line, size_t at)
{
    return !archsim_is_blank(line[at]) && (at == 0 || archsim_is_blank(line[at - 1]));
}

/* Where a cell starts, if a rule of dashes marks the columns, or else so many blanks part them. */
static bool starts_cell(const char *line, size_t at, const char *rule, size_t blanks)
{
    if (rule)
        return rule[at] == '-' && rule[at - 1] == ' ';
    if (!starts_word(line, at) || line[at] == '(' || line[at] == '[') /* a header's unit */
        return false;
    return blanks == 1 || line[at - 1] == '\t' || (at > 1 && archsim_is_blank(line[at - 2]));
}

/* The number of cells; 0 if the rule cuts through a word. out has room for twice the line. */
static size_t part(const char *line, size_t length, const char *rule, size_t blanks, char *out)
{
    size_t cells = 1, ruled = rule ? strlen(rule) : length;
    size_t first = strspn(rule ? rule : line, " \t");
    bool quoted = false;
    for (size_t at = 0; at < length; at++) {
        if (at > first && at < ruled && !quoted && starts_cell(line, at, rule, blanks)) {
            if (!archsim_is_blank(line[at - 1]) && !archsim_is_blank(line[at]))
                return 0;
            *out++ = '\t';
            cells++;
        }
        quoted ^= !rule && line[at] == '"';
        *out++ = (char)(line[at] == '\t' ? ' ' : line[at]);
    }
    *out = '\0';
    return cells;
}

archsim_status archsim_table_align(archsim_table *table, const char *line, size_t length,
                                   const char *rule, size_t wanted, bool *fits, archsim_error *err)
{
    if (!archsim_array_reserve(&table->aligned, 2 * length + 1))
        return archsim_no_memory(err);
    char *out = table->aligned.items;
    *fits = (rule && part(line, length, rule, 0, out) > 0) ||
            part(line, length, NULL, 2, out) == wanted ||
            part(line, length, NULL, 1, out) == wanted;
    table->aligned.count = strlen(out);
    return ARCHSIM_OK;
}

/* The next line of the buffer that is not blank. */
static const char *peek(const char *at, size_t *length)
{
    at += strspn(at, "\r\n");
    *length = strcspn(at, "\r\n");
    return at;
}

archsim_status archsim_table_align_header(archsim_table *table, const char **rule, bool *fits,
                                          archsim_error *err)
{
    size_t length;
    const char *next = peek(table->buffer + table->start, &length);
    *rule = NULL;
    *fits = false;
    if (archsim_table_is_rule(next, length)) {
        if (memmem(next, length, "- -", 3) || memmem(next, length, "-  -", 4)) {
            *rule = archsim_arena_printf(&table->arena, "%.*s", (int)length, next);
            if (!*rule)
                return archsim_no_memory(err);
        }
        next = peek(next + length, &length);
    }
    bool numbers = *rule != NULL;
    for (size_t at = 0; at < length; at++)
        numbers |= starts_word(next, at) && archsim_is_digit(next[at]);
    if (!numbers)
        return ARCHSIM_OK;
    if (!archsim_array_reserve(&table->aligned, 2 * length + 1))
        return archsim_no_memory(err);
    size_t mark = *rule ? 0 : strspn(table->line, "# ");
    for (size_t blanks = 1; blanks <= 2 && !*fits; blanks++) {
        size_t cells = part(next, length, NULL, blanks, table->aligned.items);
        if (cells > 1 || *rule)
            ARCHSIM_TRY(archsim_table_align(table, table->line + mark, table->line_length - mark,
                                            *rule, cells, fits, err));
    }
    return ARCHSIM_OK;
}
