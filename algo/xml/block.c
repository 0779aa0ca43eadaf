/* <block>: timings written inline or kept in a table. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "algo/xml/reader.h"
#include "core/curve/curve.h"
#include "core/text/table.h"
#include "core/text/words.h"

typedef struct {
    archsim_reader *reader;
    archsim_block *block;
    ARCHSIM_ARRAY(archsim_block_timing) timings;
    archsim_names elements; /* so that a long table keeps each once */
} block_reader;

typedef struct {
    int block, count, seconds, element;
} columns;

static archsim_status add_timing(block_reader *in, archsim_block_timing timing,
                                 archsim_location location)
{
    if (timing.seconds < 0 || timing.count < 0)
        return archsim_bad_input(in->reader->err, location, "a time or a count is negative");
    return archsim_array_push(&in->timings, timing) ? ARCHSIM_OK
                                                    : archsim_no_memory(in->reader->err);
}

static archsim_status read_count(archsim_reader *reader, const archsim_xml *element, double *count)
{
    const char *text = archsim_xml_get(element, "count");
    if (!text)
        return ARCHSIM_OK;
    const archsim_expr *expr;
    ARCHSIM_TRY(archsim_expr_compile(text, NULL, &ARCHSIM_NUMBER, element->location,
                                     &reader->scratch, &expr, reader->err));
    ARCHSIM_TRY(archsim_expr_amount(expr, &(archsim_env){0}, count, reader->err));
    if (*count == 0)
        return archsim_bad_input(reader->err, element->location,
                                 "a measured count must be above 0");
    return ARCHSIM_OK;
}

/* Whether the time from start to end is the first part of one such as "1min 30s" or "1h 5min". */
static bool reads_as_sum(const char *start, const char *end)
{
    const char *unit = start + strspn(start, "0123456789 ");
    const char *next_unit = end + strspn(end, "0123456789. ");
    return (*unit == 'h' && strncmp(next_unit, "min", 3) == 0) ||
           (strncmp(unit, "min", 3) == 0 && *next_unit == 's');
}

static archsim_status read_measured(block_reader *in, const archsim_xml *element)
{
    archsim_error *err = in->reader->err;
    ARCHSIM_TRY(archsim_xml_check(element, "count on about", "", err));
    archsim_block_timing timing = {.on = ""};
    ARCHSIM_TRY(archsim_reader_text(in->reader, element, "on", &timing.on));
    ARCHSIM_TRY(read_count(in->reader, element, &timing.count));
    if (!*element->text)
        return archsim_bad_input(err, element->location,
                                 "<measured> holds no times; write them between its tags, as in "
                                 "<measured>2.1ms 2.0ms</measured>");
    archsim_scanner scanner = {
        .text = element->text, .at = element->text, .location = element->location};
    while (*scanner.at) {
        const char *start = scanner.at;
        archsim_value value;
        archsim_dimension dimension;
        ARCHSIM_TRY(archsim_scan_quantity(&scanner, &value, &dimension, err));
        if (!archsim_dimension_equal(dimension, ARCHSIM_TIME))
            return *scanner.at == ',' && isdigit((unsigned char)scanner.at[1])
                       ? archsim_scan_unexpected(&scanner, err)
                       : archsim_bad_input(err, element->location,
                                           "'%.*s' is not a time; give each repeat a unit such as "
                                           "s, ms or us",
                                           (int)(scanner.at - start), start);
        timing.seconds = archsim_value_real(value);
        if (reads_as_sum(start, scanner.at))
            return archsim_bad_input(
                err, element->location,
                "'%.20s' may be one time or two; write it in one unit, or put a "
                "comma between repeats",
                start);
        ARCHSIM_TRY(add_timing(in, timing, element->location));
        scanner.at += strspn(scanner.at, " ,;");
        archsim_scan_blanks(&scanner);
    }
    return ARCHSIM_OK;
}

static const char *cell(const archsim_table *table, int column)
{
    return column < 0 ? "" : archsim_table_text(table, column);
}

static archsim_status read_row(block_reader *in, archsim_table *table, const columns *at)
{
    archsim_error *err = in->reader->err;
    if (at->block >= 0 && !*cell(table, at->block))
        return archsim_bad_input(err, archsim_table_location(table), "this row names no block");
    if (at->block >= 0 && strcasecmp(cell(table, at->block), in->block->name) != 0)
        return archsim_names_keep(&in->reader->passed_blocks, cell(table, at->block),
                                  &in->reader->scratch) >= 0
                   ? ARCHSIM_OK
                   : archsim_no_memory(err);
    archsim_value seconds;
    archsim_value count = archsim_integer(0);
    ARCHSIM_TRY(archsim_table_quantity(table, at->seconds, ARCHSIM_TIME, "s", &seconds, err));
    if (*cell(table, at->count))
        ARCHSIM_TRY(archsim_table_quantity(table, at->count, ARCHSIM_NUMBER, NULL, &count, err));
    int64_t on = archsim_names_keep(&in->elements, cell(table, at->element), in->reader->arena);
    if (on < 0)
        return archsim_no_memory(err);
    archsim_block_timing timing = {in->elements.list.items[on], archsim_value_real(count),
                                   archsim_value_real(seconds)};
    return add_timing(in, timing, archsim_table_location(table));
}

static archsim_status read_rows(block_reader *in, archsim_table *table)
{
    archsim_error *err = in->reader->err;
    columns at = {.element = archsim_table_find(table, "element on")};
    ARCHSIM_TRY(archsim_table_require(table, "seconds time", &at.seconds, err));
    at.block = archsim_table_find(table, "block");
    at.count = archsim_table_find(table, "count");
    /* Beside a column that is not understood, a missing one may only be misspelt. */
    int understood = 1 + (at.block >= 0) + (at.count >= 0) + (at.element >= 0);
    if (understood < archsim_table_column_count(table)) {
        ARCHSIM_TRY(archsim_table_require(table, "block", &at.block, err));
        ARCHSIM_TRY(archsim_table_require(table, "count", &at.count, err));
    }
    for (;;) {
        bool found;
        ARCHSIM_TRY(archsim_table_next(table, &found, err));
        if (!found)
            return ARCHSIM_OK;
        ARCHSIM_TRY(read_row(in, table, &at));
    }
}

static archsim_status read_table(block_reader *in, const archsim_xml *element, const char *file)
{
    archsim_error *err = in->reader->err;
    archsim_table *table;
    ARCHSIM_TRY(
        archsim_reader_table(in->reader, element, file, "block count seconds time", &table));
    const char *path = archsim_table_location(table).file;
    archsim_status status = read_rows(in, table);
    archsim_table_destroy(table);
    if (status != ARCHSIM_OK || in->timings.count > 0)
        return status;
    archsim_error_set(err, element->location, "%s has no rows for block '%s'", path,
                      in->block->name);
    archsim_names_suggest(&in->reader->passed_blocks, in->block->name, err);
    return ARCHSIM_ERR_INPUT;
}

static archsim_status read_timings(block_reader *in, const archsim_xml *element)
{
    archsim_reader *reader = in->reader;
    const char *method = archsim_xml_get(element, "method");
    const char *file = archsim_xml_get(element, "file");
    if (method)
        ARCHSIM_TRY(archsim_curve_method_check(method, element->location, reader->err));
    if (file)
        ARCHSIM_TRY(read_table(in, element, file));
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(read_measured(in, child));
    return archsim_block_build(in->block, in->timings.items, in->timings.count, method,
                               reader->arena, reader->err);
}

archsim_status archsim_reader_block(archsim_reader *reader, const archsim_xml *element)
{
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name file method about", "measured"));
    archsim_block *block = archsim_arena_alloc(reader->arena, 1, sizeof *block);
    if (!block || !archsim_array_push(&reader->algorithm->blocks, block))
        return archsim_no_memory(reader->err);
    block->location = element->location;
    block->index = reader->algorithm->blocks.count - 1;
    ARCHSIM_TRY(archsim_reader_declare(reader, &reader->block_names, element, &block->name));

    block_reader in = {.reader = reader, .block = block};
    archsim_status status = read_timings(&in, element);
    free(in.timings.items);
    archsim_names_clear(&in.elements);
    return status;
}

static const char *skip_marks(const char *text)
{
    while (isascii(*text) && *text && !isalnum((unsigned char)*text) && *text != '_')
        text++;
    return text;
}

/* As strcasecmp, but blind to blanks and punctuation. */
static int compare_letters(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_marks(a);
        b = skip_marks(b);
        int order = tolower((unsigned char)*a) - tolower((unsigned char)*b);
        if (order || !*a)
            return order;
    }
}

static const char *find_block(const archsim_reader *reader, const char *name,
                              int (*compare)(const char *, const char *))
{
    for (size_t i = 0; i < reader->block_names.list.count; i++) {
        if (compare(reader->block_names.list.items[i], name) == 0)
            return reader->block_names.list.items[i];
    }
    return NULL;
}

archsim_status archsim_reader_warn_of_rows(archsim_reader *reader)
{
    archsim_error unused = {{0}};
    for (size_t i = 0; i < reader->passed_blocks.list.count; i++) {
        const char *name = reader->passed_blocks.list.items[i];
        if (find_block(reader, name, strcasecmp))
            continue;
        const char *meant = find_block(reader, name, compare_letters);
        if (meant)
            return archsim_bad_input(reader->err, reader->algorithm->location,
                                     "a table has timings of '%s', which no <block> takes; call "
                                     "them '%s', or give them a <block> of their own",
                                     name, meant);
        archsim_error_append(&unused, "%s'%s'", unused.message[0] ? ", " : "", name);
    }
    if (!unused.message[0])
        return ARCHSIM_OK;
    return archsim_algorithm_warn(reader->algorithm, reader->err,
                                  "%s: no <block> takes the timings of %.200s",
                                  reader->algorithm->location.file, unused.message);
}
