/* Attributes that name a row of a table, or a parameter whose choices do. */
#include <string.h>

#include "algo/xml/reader.h"
#include "core/runtime/deferred.h"
#include "core/text/words.h"

int archsim_reader_choosing_param(const archsim_reader *reader, const char *name)
{
    const archsim_scope *entry = archsim_scope_find(reader->scope, name);
    archsim_params *params = &reader->algorithm->params;
    for (int slot = 0; entry && (size_t)slot < params->list.count; slot++) {
        if (params->list.items[slot].choice_count > 0 &&
            (entry->bank == ARCHSIM_ALIAS ? archsim_expr_reads_global(entry->alias, slot)
                                          : entry->bank == ARCHSIM_GLOBAL && entry->slot == slot)) {
            params->list.items[slot].read_by_steps = true;
            return slot;
        }
    }
    return -1;
}

static archsim_status find_row(const char *(*name_of)(int row), const char *attribute,
                               const char *name, archsim_location location, int *row,
                               archsim_error *err)
{
    archsim_error names = {""};
    for (*row = 0; name_of(*row); ++*row) {
        if (strcmp(name_of(*row), name) == 0)
            return ARCHSIM_OK;
        archsim_error_append(&names, "%s%s", *row ? " " : "", name_of(*row));
    }
    archsim_error_set(err, location, "'%s' is not a choice for %s=", name, attribute);
    archsim_words_suggest(names.message, name, err);
    return ARCHSIM_ERR_INPUT;
}

archsim_status archsim_reader_chosen(archsim_reader *reader, const archsim_xml *element,
                                     const char *attribute, const char *(*name_of)(int row),
                                     archsim_chosen *chosen)
{
    ARCHSIM_TRY(archsim_reader_text(reader, element, attribute, &chosen->text));
    if (!chosen->text)
        return ARCHSIM_OK;
    chosen->param = archsim_reader_choosing_param(reader, chosen->text);
    archsim_param written = {
        .location = element->location, .choices = &chosen->text, .choice_count = 1};
    const archsim_param *param =
        chosen->param < 0 ? &written : &reader->algorithm->params.list.items[chosen->param];
    int *rows = archsim_arena_alloc(reader->arena, param->choice_count, sizeof *rows);
    if (!rows)
        return archsim_no_memory(reader->err);
    chosen->rows = rows;
    for (size_t i = 0; i < param->choice_count; i++)
        ARCHSIM_TRY(find_row(name_of, attribute, param->choices[i], param->location, &rows[i],
                             reader->err));
    return ARCHSIM_OK;
}

static const char *type_name(int row)
{
    return row < ARCHSIM_TYPE_COUNT ? archsim_type_name((archsim_type)row) : NULL;
}

archsim_status archsim_reader_type(archsim_reader *reader, const archsim_xml *element,
                                   archsim_chosen *type)
{
    return archsim_reader_chosen(reader, element, "type", type_name, type);
}

archsim_status archsim_reader_defer(archsim_reader *reader, const archsim_xml *element,
                                    archsim_defer *defer)
{
    ARCHSIM_TRY(
        archsim_reader_chosen(reader, element, "defer", archsim_deferral_name, &defer->policy));
    ARCHSIM_TRY(archsim_reader_expr(reader, element, "delay", &ARCHSIM_TIME, &defer->delay));
    if (defer->delay && !defer->policy.text)
        return archsim_bad_input(reader->err, element->location,
                                 "delay= has no effect by itself; add defer=\"delay\"");
    if (reader->algorithm->kind == ARCHSIM_GRAPH)
        reader->algorithm->graph.defers |= defer->policy.text != NULL;
    return ARCHSIM_OK;
}
