/* A document for a terminal. */
#include <string.h>

#include "viz/text/escape.h"
#include "viz/write/writers.h"

enum {
    LINE_WIDTH = 100,
    WIDEST_COLUMN = 60 /* one long name must not push every row off the screen */
};

static void write_spaces(FILE *file, size_t count)
{
    while (count--)
        putc_unlocked(' ', file);
}

static void write_wrapped(archsim_document *document, const char *text, size_t indent, FILE *file)
{
    char *words = archsim_arena_text(&document->arena, text), *rest = NULL;
    document->failed |= !words;
    if (!words)
        return;
    size_t at = indent;
    for (char *word = strtok_r(words, " \n", &rest); word; word = strtok_r(NULL, " \n", &rest)) {
        size_t width = archsim_character_count(word);
        if (at > indent && at + 1 + width > LINE_WIDTH) {
            fputc('\n', file);
            write_spaces(file, at = indent);
        } else if (at > indent) {
            write_spaces(file, 1);
            at++;
        }
        archsim_write_escaped(file, word, ARCHSIM_AS_PLAIN);
        at += width;
    }
    fputc('\n', file);
}

static void write_listing(archsim_document *document, const char *text, FILE *file)
{
    char *lines = archsim_arena_text(&document->arena, text), *rest = NULL;
    document->failed |= !lines;
    if (!lines)
        return;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        write_spaces(file, 2);
        archsim_write_escaped(file, line, ARCHSIM_AS_PLAIN);
        fputc('\n', file);
    }
}

/* A column being written. It remembers its last cell, since a log repeats most of its numbers. */
typedef struct {
    size_t width;
    const archsim_cell *cell;
    const char *text;
    archsim_cell_buffer buffer;
} column_state;

static const char *show(const archsim_section *table, size_t row, size_t column,
                        column_state *state)
{
    const archsim_cell *cell = archsim_cell_at(table, row, column);
    if (!state->cell || cell->number != state->cell->number || cell->text != state->cell->text)
        state->text = archsim_cell_show(table->columns.items[column].type, cell, &state->buffer);
    state->cell = cell;
    return state->text;
}

static void measure(const archsim_section *table, size_t column, column_state *state)
{
    state->width = archsim_character_count(table->columns.items[column].name);
    for (size_t row = 0; row < table->row_count; row++) {
        size_t width = archsim_character_count(show(table, row, column, state));
        if (width > state->width && width <= WIDEST_COLUMN)
            state->width = width;
    }
}

/* Row -1 is the header. Spaces are owed until a text follows, so that no line ends in them. */
static void write_row(const archsim_section *table, ptrdiff_t row, column_state *states, FILE *file)
{
    size_t owed = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        const archsim_column *column = &table->columns.items[i];
        if (!column->filled)
            continue;
        const char *text = row < 0 ? column->name : show(table, (size_t)row, i, &states[i]);
        size_t width = archsim_character_count(text);
        size_t padding = width < states[i].width ? states[i].width - width : 0;
        owed += 2 + (column->has_words ? 0 : padding);
        if (*text) {
            write_spaces(file, owed);
            archsim_write_escaped(file, text, ARCHSIM_AS_PLAIN);
            owed = 0;
        }
        owed += column->has_words ? padding : 0;
    }
    fputc('\n', file);
}

static void write_table(archsim_document *document, const archsim_section *table, FILE *file)
{
    column_state *states = archsim_document_alloc(document, table->columns.count, sizeof *states);
    if (!states)
        return;
    for (size_t i = 0; i < table->columns.count; i++)
        measure(table, i, &states[i]);
    for (ptrdiff_t row = -1; row < (ptrdiff_t)table->row_count; row++)
        write_row(table, row, states, file);
    if (table->left_out)
        fprintf(file, "  and %zu more\n", table->left_out);
}

static void write_body(archsim_document *document, const archsim_section *section, FILE *file)
{
    if (section->shape == ARCHSIM_PARAGRAPH) {
        write_wrapped(document, section->text, 0, file);
    } else if (section->shape == ARCHSIM_LISTING) {
        write_listing(document, section->text, file);
    } else if (section->shape == ARCHSIM_LIST) {
        for (size_t row = 0; row < section->row_count; row++) {
            fputs("  - ", file);
            write_wrapped(document, archsim_cell_at(section, row, 0)->text, 4, file);
        }
    } else {
        write_table(document, section, file);
    }
}

archsim_status archsim_write_text(archsim_document *document, FILE *file, archsim_error *err)
{
    (void)err;
    write_wrapped(document, document->answer, 0, file);
    archsim_shape before = ARCHSIM_PARAGRAPH;
    for (const archsim_section *section = document->first; section; section = section->next) {
        if (section->shape != ARCHSIM_PARAGRAPH || before != ARCHSIM_PARAGRAPH)
            fputc('\n', file);
        if (*section->name)
            write_wrapped(document, section->name, 0, file);
        write_body(document, section, file);
        before = section->shape;
    }
    return ARCHSIM_OK;
}
