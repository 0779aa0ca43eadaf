/* Attributes that several elements share. */
#include <stdio.h>
#include <string.h>

#include "algo/xml/reader.h"
#include "core/base/file.h"
#include "core/text/words.h"

archsim_status archsim_reader_check(archsim_reader *reader, const archsim_xml *element,
                                    const char *attributes, const char *children)
{
    ARCHSIM_TRY(archsim_xml_check(element, attributes, children, reader->err));
    if (*element->text)
        return archsim_bad_input(reader->err, element->location,
                                 "<%s> holds the stray text '%.40s'; a comment is written "
                                 "<!-- like this -->",
                                 element->name, element->text);
    return ARCHSIM_OK;
}

archsim_status archsim_reader_text(archsim_reader *reader, const archsim_xml *element,
                                   const char *attribute, const char **out)
{
    const char *text = archsim_xml_get(element, attribute);
    if (!text)
        return ARCHSIM_OK;
    if (!*text && strcmp(attribute, "about") != 0)
        return archsim_bad_input(reader->err, element->location, "'%s' of <%s> is empty", attribute,
                                 element->name);
    *out = archsim_arena_text(reader->arena, text);
    return *out ? ARCHSIM_OK : archsim_no_memory(reader->err);
}

archsim_status archsim_reader_flag(archsim_reader *reader, const archsim_xml *element,
                                   const char *attribute, bool *out)
{
    int choice = *out;
    ARCHSIM_TRY(
        archsim_xml_choice(element, attribute, "false true no yes 0 1", &choice, reader->err));
    *out = choice % 2;
    return ARCHSIM_OK;
}

archsim_status archsim_reader_expr(archsim_reader *reader, const archsim_xml *element,
                                   const char *attribute, const archsim_dimension *dimension,
                                   const archsim_expr **out)
{
    const char *text = archsim_xml_get(element, attribute);
    if (!text)
        return ARCHSIM_OK;
    /* Draws are told apart by the innermost name in scope, so each statement gets its own. */
    char label[48];
    snprintf(label, sizeof label, "<statement %zu>", reader->statements);
    archsim_scope scope = {.outer = reader->scope, .name = label, .bank = ARCHSIM_AMBIGUOUS};
    ARCHSIM_TRY(archsim_expr_compile(text, &scope, dimension, element->location, reader->arena, out,
                                     reader->err));
    archsim_params *params = &reader->algorithm->params;
    for (int slot = 0; (size_t)slot < params->list.count; slot++) {
        archsim_param *param = &params->list.items[slot];
        param->read_by_steps |= param->takes_fastest && archsim_expr_reads_global(*out, slot);
    }
    reader->locals_read |= archsim_expr_locals(*out);
    reader->algorithm->draws |= archsim_expr_is_random(*out);
    return archsim_expr_count_terms(*out, &reader->inserted_terms, reader->err);
}

archsim_status archsim_reader_need_text(archsim_reader *reader, const archsim_xml *element,
                                        const char *attribute, const char **out)
{
    ARCHSIM_TRY(archsim_xml_require(element, attribute, out, reader->err));
    return archsim_reader_text(reader, element, attribute, out);
}

archsim_status archsim_reader_need_expr(archsim_reader *reader, const archsim_xml *element,
                                        const char *attribute, const archsim_dimension *dimension,
                                        const archsim_expr **out)
{
    const char *text;
    ARCHSIM_TRY(archsim_xml_require(element, attribute, &text, reader->err));
    return archsim_reader_expr(reader, element, attribute, dimension, out);
}

archsim_status archsim_reader_amount(archsim_reader *reader, const archsim_xml *element,
                                     bool required, archsim_amount *amount)
{
    bool sized = archsim_xml_get(element, "size");
    bool typed = archsim_xml_get(element, "type");
    bool counted = archsim_xml_get(element, "count");
    if (typed != counted || (sized && typed) || (required && !sized && !typed))
        return archsim_bad_input(reader->err, element->location,
                                 "<%s> needs either a size, as in size=\"8MB\", or both a type and "
                                 "a count, as in type=\"double\" count=\"1e6\"",
                                 element->name);
    ARCHSIM_TRY(archsim_xml_type(element, &amount->type, reader->err));
    return archsim_reader_expr(reader, element, sized ? "size" : "count",
                               sized ? &ARCHSIM_SIZE : &ARCHSIM_NUMBER, &amount->count);
}

/* A time or a block is the whole cost, so it rules out the attributes in `others`. */
static archsim_status exclude(archsim_reader *reader, const archsim_xml *element,
                              const char *attribute, const char *others)
{
    for (size_t i = 0; archsim_xml_get(element, attribute) && i < element->attribute_count; i++) {
        const char *other = element->attributes[i].name;
        if (archsim_words_find(others, other) >= 0)
            return archsim_bad_input(reader->err, element->location,
                                     "<compute> has both '%s' and '%s'; its cost is a time, or a "
                                     "block, or operations and bytes",
                                     attribute, other);
    }
    return ARCHSIM_OK;
}

static archsim_status use_block(archsim_reader *reader, const archsim_xml *element,
                                const char *name, archsim_cost *cost)
{
    size_t index;
    ARCHSIM_TRY(archsim_reader_lookup(reader, &reader->block_names, "block", name,
                                      element->location, &index));
    cost->block = reader->algorithm->blocks.items[index];
    for (size_t i = 0; !cost->count && i < cost->block->series_count; i++) {
        if (cost->block->series[i].curve)
            return archsim_bad_input(reader->err, element->location,
                                     "block '%s' was measured at several counts, so say which: "
                                     "add count=",
                                     name);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_reader_cost(archsim_reader *reader, const archsim_xml *element,
                                   archsim_cost *cost)
{
    ARCHSIM_TRY(exclude(reader, element, "time", "block count op type"));
    ARCHSIM_TRY(exclude(reader, element, "block", "op type bytes working_set"));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "time", &ARCHSIM_TIME, &cost->time));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "count", &ARCHSIM_NUMBER, &cost->count));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "bytes", &ARCHSIM_SIZE, &cost->bytes));
    ARCHSIM_TRY(
        archsim_reader_expr(reader, element, "working_set", &ARCHSIM_SIZE, &cost->working_set));
    ARCHSIM_TRY(archsim_reader_flag(reader, element, "serial", &cost->serial));
    const char *block = archsim_xml_get(element, "block");
    if (block)
        return use_block(reader, element, block, cost);
    if (cost->time)
        return ARCHSIM_OK;
    if (!cost->count && (!cost->bytes || archsim_xml_get(element, "op")))
        return archsim_bad_input(reader->err, element->location,
                                 "<compute> needs a cost: time=, block=, a count= of operations, "
                                 "or bytes=");
    cost->op = cost->count ? "flop" : NULL;
    cost->type = ARCHSIM_DOUBLE;
    ARCHSIM_TRY(archsim_reader_text(reader, element, "op", &cost->op));
    const char *type = archsim_xml_get(element, "type");
    if (type && archsim_reader_choosing_param(reader, type) >= 0)
        return archsim_reader_type(reader, element, &cost->chosen_type);
    return archsim_xml_type(element, &cost->type, reader->err);
}

archsim_status archsim_reader_lookup(archsim_reader *reader, const archsim_names *names,
                                     const char *what, const char *name, archsim_location location,
                                     size_t *index)
{
    int64_t found = archsim_names_find(names, name);
    *index = (size_t)found;
    if (found >= 0)
        return ARCHSIM_OK;
    archsim_error_set(reader->err, location, "there is no %s '%s'", what, name);
    if (!archsim_names_suggest(names, name, reader->err) && names != &reader->operation_names)
        archsim_error_append(reader->err, "; declare it before this line");
    return ARCHSIM_ERR_INPUT;
}

archsim_status archsim_reader_declare(archsim_reader *reader, archsim_names *names,
                                      const archsim_xml *element, const char **name)
{
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "name", name));
    size_t count = names->list.count;
    if (archsim_names_add(names, *name) < 0)
        return archsim_no_memory(reader->err);
    if (names->list.count == count)
        return archsim_bad_input(reader->err, element->location,
                                 "the name '%s' is taken; give this <%s> another", *name,
                                 element->name);
    return ARCHSIM_OK;
}

archsim_status archsim_reader_table(archsim_reader *reader, const archsim_xml *element,
                                    const char *file, const char *known, archsim_table **out)
{
    archsim_error *err = reader->err;
    archsim_algorithm_file kept = {
        .path = archsim_path_beside(element->location.file, file, reader->arena)};
    if (!kept.path || !archsim_array_push(&reader->algorithm->files, kept))
        return archsim_no_memory(err);
    archsim_status status = archsim_table_open(kept.path, known, out, err);
    if (status == ARCHSIM_ERR_IO && err)
        archsim_error_set(err, element->location, "%s", err->message);
    return status;
}

archsim_status archsim_reader_data(archsim_reader *reader, const archsim_xml *element)
{
    ARCHSIM_TRY(
        archsim_reader_check(reader, element, "name on " ARCHSIM_AMOUNT_ATTRIBUTES " about", ""));
    archsim_data data = {.name = "data", .location = element->location};
    ARCHSIM_TRY(archsim_reader_text(reader, element, "name", &data.name));
    ARCHSIM_TRY(archsim_reader_text(reader, element, "on", &data.on));
    ARCHSIM_TRY(archsim_reader_amount(reader, element, true, &data.amount));
    return archsim_array_push(&reader->algorithm->data, data) ? ARCHSIM_OK
                                                              : archsim_no_memory(reader->err);
}
