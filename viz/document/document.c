#include "viz/document/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viz/text/number.h"

enum {
    PAGE_ROWS = 500
};

void archsim_document_clear(archsim_document *document)
{
    for (archsim_section *section = document->first; section; section = section->next) {
        free(section->columns.items);
        free(section->cells.items);
    }
    archsim_arena_clear(&document->arena);
}

const char *archsim_phrase(archsim_document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = archsim_arena_vprintf(&document->arena, format, arguments);
    va_end(arguments);
    document->failed |= !text;
    return text ? text : "";
}

const char *archsim_joined(archsim_document *document, const char *first, const char *separator,
                           const char *second)
{
    if (!first || !*first)
        return second ? second : "";
    return second && *second ? archsim_phrase(document, "%s%s%s", first, separator, second) : first;
}

void *archsim_document_alloc(archsim_document *document, size_t count, size_t item_size)
{
    void *items = archsim_arena_alloc(&document->arena, count, item_size);
    document->failed |= !items;
    return items;
}

const char *archsim_capture(archsim_document *document, archsim_writer *write, archsim_error *err)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    if (!file) {
        document->failed = true;
        return NULL;
    }
    bool written = write(document, file, err) == ARCHSIM_OK;
    document->failed |= ferror(file) != 0;
    document->failed |= fclose(file) != 0;
    const char *text = written && !document->failed ? archsim_phrase(document, "%s", bytes) : NULL;
    free(bytes);
    return text;
}

static const char *name_for(const archsim_document *document, const char *key, const char *label)
{
    return document->audience == ARCHSIM_FOR_PROGRAMS ? key : label;
}

static archsim_section *add_section(archsim_document *document, archsim_shape shape,
                                    const char *name, bool minor)
{
    if (!name || (minor && document->audience == ARCHSIM_FOR_GLANCE))
        return NULL;
    archsim_section *section = archsim_document_alloc(document, 1, sizeof *section);
    if (!section)
        return NULL;
    *section =
        (archsim_section){.document = document, .shape = shape, .name = name, .minor = minor};
    *(document->last ? &document->last->next : &document->first) = section;
    document->last = section;
    return section;
}

static void add_text(archsim_document *document, archsim_shape shape, const char *title,
                     const char *text, bool minor)
{
    if (!text || !*text)
        return;
    archsim_section *section = add_section(document, shape, name_for(document, NULL, title), minor);
    if (section)
        section->text = text;
}

void archsim_add_paragraph(archsim_document *document, const char *text)
{
    add_text(document, ARCHSIM_PARAGRAPH, "", text, false);
}

void archsim_add_listing(archsim_document *document, const char *title, const char *text,
                         bool minor)
{
    add_text(document, ARCHSIM_LISTING, title, text, minor);
}

archsim_section *archsim_add_table(archsim_document *document, const char *key, const char *title,
                                   size_t rows, size_t glance_rows)
{
    const char *name = name_for(document, key, rows ? title : NULL);
    archsim_section *table = add_section(document, ARCHSIM_TABLE, name, glance_rows == 0);
    if (!table)
        return NULL;
    size_t limit = document->audience == ARCHSIM_FOR_GLANCE ? glance_rows
                   : document->audience == ARCHSIM_FOR_PAGE ? PAGE_ROWS
                                                            : rows;
    /* One more row takes no more room than saying that there is one. */
    table->row_limit = rows > limit && rows - limit > 1 ? limit : rows;
    table->left_out = rows - table->row_limit;
    return table;
}

archsim_section *archsim_add_record(archsim_document *document, const char *key, const char *title)
{
    archsim_section *record =
        add_section(document, ARCHSIM_RECORD, name_for(document, key, title), false);
    if (record)
        record->row_count = record->row_limit = 1;
    return record;
}

void archsim_add_list(archsim_document *document, const char *key, const char *title,
                      const char *const *items, size_t count)
{
    archsim_section *list = archsim_add_table(document, key, title, count, count);
    if (list)
        list->shape = ARCHSIM_LIST;
    for (size_t i = 0; i < count && archsim_add_row(list); i++)
        archsim_put_text(list, "text", "", items[i]);
}

bool archsim_add_row(archsim_section *table)
{
    if (!table || table->document->failed || table->row_count == table->row_limit)
        return false;
    table->row_count++;
    return true;
}

/* A parameter may be called "nodes", as one of our own columns is. The parameter gives way. */
static void add_column(archsim_section *section, archsim_column column)
{
    archsim_document *document = section->document;
    for (size_t i = 0; i < section->columns.count; i++) {
        archsim_column *earlier = &section->columns.items[i];
        archsim_column *value = column.type == ARCHSIM_CELL_VALUE ? &column : earlier;
        if (value->type == ARCHSIM_CELL_VALUE && strcmp(earlier->name, column.name) == 0)
            value->name = archsim_phrase(document, "parameter.%s", value->name);
    }
    document->failed |= !archsim_array_push(&section->columns, column);
}

static bool holds_text(archsim_cell_type type)
{
    return type == ARCHSIM_CELL_TEXT || type == ARCHSIM_CELL_VALUE;
}

void archsim_put_cell(archsim_section *section, const char *key, const char *label,
                      archsim_cell_type type, archsim_cell cell)
{
    const char *name = section ? name_for(section->document, key, label) : NULL;
    if (!name)
        return;
    if (section->row_count == 1)
        add_column(section, (archsim_column){.name = name, .type = type});
    if (section->document->failed)
        return;
    archsim_column *column = &section->columns.items[section->cells.count % section->columns.count];
    column->filled |= holds_text(type) ? cell.text && *cell.text : isfinite(cell.number);
    column->has_words |= type == ARCHSIM_CELL_TEXT || archsim_cell_words(column, &cell);
    section->document->failed |= !archsim_array_push(&section->cells, cell);
}

void archsim_put(archsim_section *section, const char *key, const char *label,
                 archsim_cell_type type, double number)
{
    archsim_put_cell(section, key, label, type, (archsim_cell){.number = number});
}

void archsim_put_text(archsim_section *section, const char *key, const char *label,
                      const char *text)
{
    archsim_put_cell(section, key, label, ARCHSIM_CELL_TEXT,
                     (archsim_cell){.number = NAN, .text = text});
}

void archsim_put_value(archsim_section *section, const char *name, const char *text, double number)
{
    /* The number of a choice, such as "bruck", is only its place in a list. */
    bool numeric = text && *text && strchr("0123456789+-.", *text);
    archsim_put_cell(section, name, name, ARCHSIM_CELL_VALUE,
                     (archsim_cell){.number = numeric ? number : NAN, .text = text});
}

void archsim_put_spelt(archsim_section *section, const char *label, double number, const char *text)
{
    archsim_put_cell(section, NULL, label, ARCHSIM_CELL_VALUE,
                     (archsim_cell){.number = number, .text = text});
}

const char *archsim_cell_words(const archsim_column *column, const archsim_cell *cell)
{
    return holds_text(column->type) && !isfinite(cell->number) ? cell->text : NULL;
}

static archsim_quantity_text number_for_people(archsim_cell_type type, const archsim_cell *cell)
{
    switch (type) {
    case ARCHSIM_CELL_FLAG:
        return cell->number != 0 ? (archsim_quantity_text){"yes"} : (archsim_quantity_text){"no"};
    case ARCHSIM_CELL_COUNT:
        return archsim_count_text(cell->number);
    case ARCHSIM_CELL_SECONDS:
    case ARCHSIM_CELL_INTERVAL:
        return archsim_duration_text(cell->number);
    case ARCHSIM_CELL_MOMENT:
        return archsim_moment_text(cell->number, cell->other);
    case ARCHSIM_CELL_BYTES:
        return archsim_quantity_format(cell->number, ARCHSIM_SIZE);
    case ARCHSIM_CELL_BANDWIDTH:
        return archsim_quantity_format(cell->number, ARCHSIM_BANDWIDTH);
    case ARCHSIM_CELL_POWER:
        return archsim_quantity_format(cell->number, ARCHSIM_POWER);
    case ARCHSIM_CELL_ENERGY:
        return archsim_quantity_format(cell->number, ARCHSIM_ENERGY);
    case ARCHSIM_CELL_SHARE:
        return archsim_share_text(cell->number);
    case ARCHSIM_CELL_PERCENT:
    case ARCHSIM_CELL_CHANGE:
        return archsim_share_text(round(cell->number * 10) / 1000);
    default:
        return archsim_number_text(cell->number);
    }
}

const char *archsim_cell_show(archsim_cell_type type, const archsim_cell *cell,
                              archsim_cell_buffer *buffer)
{
    if (holds_text(type))
        return cell->text ? cell->text : "";
    if (!isfinite(cell->number))
        return "";
    archsim_quantity_text number = number_for_people(type, cell);
    char *end = buffer->text;
    if (type == ARCHSIM_CELL_CHANGE && cell->number >= 0.05)
        *end++ = '+';
    end = stpcpy(end, number.text);
    if (type == ARCHSIM_CELL_INTERVAL)
        stpcpy(stpcpy(end, " to "), archsim_duration_text(cell->other).text);
    return buffer->text;
}
