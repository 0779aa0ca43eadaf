/* An algorithm as JSON. Each function returns NULL when memory runs out. */
#include <jansson.h>

#include "viz/algorithm/outline.h"
#include "viz/text/escape.h"

/* Takes both; a failure anywhere leaves NULL. */
static json_t *with(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *value_json(const archsim_param *param, archsim_value value)
{
    if (param->choice_count > 0)
        return json_string(param->choices[value.integer]);
    return value.is_integer ? json_integer(value.integer) : json_real(value.real);
}

static json_t *params_json(const archsim_params *params, const archsim_shown_values *shown)
{
    json_t *list = json_array();
    for (size_t i = 0; i < params->list.count; i++) {
        const archsim_param *param = &params->list.items[i];
        if (param->kind != ARCHSIM_PARAM_SETTABLE)
            continue;
        json_t *choices = json_array();
        for (size_t k = 0; k < param->choice_count; k++)
            choices = with(choices, json_string(param->choices[k]));
        list = with(list,
                    json_pack("{ss so ss ss ss? so sb}", "name", param->name, "value",
                              shown->unknown[i] ? json_null() : value_json(param, shown->values[i]),
                              "unit", archsim_quantity_exact(1, param->dimension).text + 1,
                              "default", archsim_expr_text(param->value), "about", param->about,
                              "choices", choices, "fitted", param->prior_factor > 0));
    }
    return list;
}

static json_t *blocks_json(const archsim_algorithm *algorithm)
{
    json_t *list = json_array();
    for (size_t i = 0; i < algorithm->blocks.count; i++) {
        const archsim_block *block = algorithm->blocks.items[i];
        for (size_t k = 0; k < block->series_count; k++) {
            const archsim_block_series *series = &block->series[k];
            list = with(list, json_pack("{ss ss? sI s[ff] so}", "name", block->name, "on",
                                        *series->on ? series->on : NULL, "timings",
                                        (json_int_t)series->timing_count, "counts",
                                        series->least_count, series->most_count, "mean_s",
                                        series->curve ? json_null() : json_real(series->mean_s)));
        }
    }
    return list;
}

static json_t *list_json(const archsim_outline_item *first);

static json_t *item_json(const archsim_outline_item *item, const archsim_outline_item *siblings)
{
    json_t *after = json_array();
    for (const archsim_outline_item *other = siblings; item->after && other; other = other->next) {
        if (archsim_item_follows(item, other))
            after = with(after, json_string(other->name));
    }
    return json_pack("{ss ss? ss so so}", "kind", item->word, "name", item->name, "detail",
                     item->detail, "after", after, "children", list_json(item->children));
}

static json_t *list_json(const archsim_outline_item *first)
{
    json_t *list = json_array();
    for (const archsim_outline_item *item = first; item; item = item->next)
        list = with(list, item_json(item, first));
    return list;
}

/* A transfer between two operations is one edge. */
static json_t *with_graph_size(json_t *document, const archsim_algorithm *algorithm)
{
    json_int_t nodes = 0, edges = 0;
    for (size_t i = 0; algorithm->kind == ARCHSIM_GRAPH && i < algorithm->graph.tasks.count; i++) {
        const archsim_task *task = &algorithm->graph.tasks.items[i];
        bool is_edge = task->sender && task->receiver;
        nodes += !is_edge;
        edges += (json_int_t)task->after_count - is_edge;
    }
    if (nodes == 0 ||
        json_object_update_new(document, json_pack("{sI sI}", "nodes", nodes, "edges", edges)) == 0)
        return document;
    json_decref(document);
    return NULL;
}

archsim_status archsim_algorithm_write_json(const archsim_algorithm *algorithm,
                                            const archsim_shown_values *shown, FILE *file,
                                            archsim_error *err)
{
    archsim_outline outline;
    json_t *document = NULL;
    if (archsim_outline_build(algorithm, NULL, &outline, err) == ARCHSIM_OK)
        document = json_pack(
            "{ss? ss? sI so so so so}", "name",
            archsim_escaped(&outline.arena, algorithm->name, ARCHSIM_AS_PLAIN), "about",
            algorithm->about, "operations", (json_int_t)algorithm->operations.count, "parameters",
            params_json(&algorithm->params, shown), "blocks", blocks_json(algorithm), "tree",
            item_json(&outline.root, NULL), "procedures", list_json(outline.root.next));
    archsim_arena_clear(&outline.arena);
    document = with_graph_size(document, algorithm);
    if (!document)
        return archsim_no_memory(err);
    json_dumpf(document, file, JSON_INDENT(2));
    fputc('\n', file);
    json_decref(document);
    return ARCHSIM_OK;
}
