/* An algorithm as text: its parameters, its blocks and its tree. */
#include <math.h>
#include <string.h>

#include "core/curve/curve.h"
#include "viz/algorithm/outline.h"
#include "viz/algorithm/write.h"
#include "viz/show/show.h"
#include "viz/text/escape.h"

typedef struct {
    FILE *file;
    const archsim_outline_item *root;
    double makespan_s; /* 0 without times */
} tree;

static void put(FILE *file, const char *before, const char *text)
{
    if (!text || !*text)
        return;
    fputs(before, file);
    archsim_write_escaped(file, text, ARCHSIM_AS_PLAIN);
}

static void write_after(const tree *out, const archsim_outline_item *item)
{
    const char *before = "; after ";
    for (const archsim_outline_item *other = out->root->children; item->after && other;
         other = other->next) {
        if (archsim_item_follows(item, other)) {
            put(out->file, before, other->name);
            before = ", ";
        }
    }
}

static void write_item(const tree *out, const archsim_outline_item *item, int depth)
{
    FILE *file = out->file;
    if (out->makespan_s > 0 && item->timed)
        fprintf(file, "%10s %5.1f%%  ", archsim_duration_text(item->seconds).text,
                100 * item->seconds / out->makespan_s);
    else if (out->makespan_s > 0)
        fprintf(file, "%19s", item->ran ? "counted above  " : "");
    fprintf(file, "%*s", 2 * depth, "");
    put(file, "", item->word);
    put(file, " ", item->name);
    put(file,
        strcmp(item->word, "let") == 0 ? " = "
        : item->name || depth == 0     ? ": "
                                       : " ",
        item->detail);
    write_after(out, item);
    fputc('\n', file);
    for (const archsim_outline_item *child = item->children; child; child = child->next)
        write_item(out, child, depth + 1);
}

archsim_status archsim_algorithm_write_tree(const archsim_algorithm *algorithm,
                                            const archsim_result *result, FILE *file,
                                            archsim_error *err)
{
    archsim_outline outline;
    archsim_status status = archsim_outline_build(algorithm, result, &outline, err);
    if (status == ARCHSIM_OK) {
        tree out = {file, &outline.root, result ? result->makespan_s : 0};
        for (const archsim_outline_item *item = &outline.root; item; item = item->next)
            write_item(&out, item, 0);
    }
    archsim_arena_clear(&outline.arena);
    return status;
}

static void write_param(const archsim_param *param, const char *value, int name_width, FILE *file)
{
    fprintf(file, "  %-*s", name_width, param->name);
    put(file, "  ", value);
    size_t used = archsim_character_count(value);
    if (param->about || param->choice_count > 0 || param->prior_factor > 0)
        fprintf(file, "%*s", used < 10 ? (int)(11 - used) : 1, "");
    put(file, " ", param->about);
    for (size_t i = 0; i < param->choice_count; i++)
        put(file, i ? ", " : " (", param->choices[i]);
    fputs(param->choice_count > 0   ? ")\n"
          : param->prior_factor > 0 ? " (may be fitted)\n"
                                    : "\n",
          file);
}

static void write_params(const archsim_params *params, const archsim_shown_values *shown,
                         FILE *file)
{
    size_t width = 0;
    for (size_t i = 0; i < params->list.count; i++) {
        const archsim_param *param = &params->list.items[i];
        if (param->kind == ARCHSIM_PARAM_SETTABLE && strlen(param->name) > width)
            width = strlen(param->name);
    }
    if (width > 0)
        fputs("\nParameters\n", file);
    for (size_t i = 0; i < params->list.count; i++) {
        const archsim_param *param = &params->list.items[i];
        if (param->kind == ARCHSIM_PARAM_SETTABLE)
            write_param(param,
                        shown->unknown[i] ? archsim_expr_text(param->value)
                                          : archsim_param_text(param, shown->values[i]).text,
                        (int)width, file);
    }
}

static void write_series(const archsim_block *block, const archsim_block_series *series, FILE *file)
{
    put(file, "  ", block->name);
    put(file, " on ", series->on);
    if (series->curve) {
        fprintf(file, ": %s through %zu counts from %g to %g", archsim_curve_method(series->curve),
                series->size_count, series->least_count, series->most_count);
    } else {
        fprintf(file, ": %s", archsim_duration_text(series->mean_s).text);
        double error_s = series->jitter_s / sqrt((double)series->timing_count);
        if (error_s > 0)
            fprintf(file, " +- %s", archsim_duration_text(error_s).text);
        if (series->least_count > 0)
            fprintf(file, " for a count of %g", series->least_count);
    }
    fprintf(file, ", from %zu timing%s\n", series->timing_count,
            series->timing_count == 1 ? "" : "s");
}

archsim_status archsim_algorithm_write_text(const archsim_algorithm *algorithm,
                                            const archsim_shown_values *shown, FILE *file,
                                            archsim_error *err)
{
    put(file, "", algorithm->name);
    put(file, ": ", algorithm->about);
    fputc('\n', file);
    write_params(&algorithm->params, shown, file);
    if (algorithm->blocks.count > 0)
        fputs("\nBlocks\n", file);
    for (size_t i = 0; i < algorithm->blocks.count; i++) {
        const archsim_block *block = algorithm->blocks.items[i];
        for (size_t k = 0; k < block->series_count; k++)
            write_series(block, &block->series[k], file);
    }
    fputc('\n', file);
    return archsim_algorithm_write_tree(algorithm, NULL, file, err);
}
