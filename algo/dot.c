/* Task graphs in DOT, by SimGrid's conventions. archsim-graph parses them. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "algo/reader/graph.h"
#include "algo/reader/import.h"
#include "core/base/file.h"
#include "core/base/graphviz.h"
#include "core/source/graph/graph.h"
#include "core/text/words.h"

typedef struct {
    archsim_algorithm *algorithm;
    archsim_error *err;
    const char *at, *end; /* in what archsim-graph wrote */
    ARCHSIM_ARRAY(archsim_dependency) orders;
    size_t sized, unsized;
    const char *first_unsized;
} reader;

static const char *skip_comments(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n\xef\xbb\xbf");
        bool line = *text == '#' || strncmp(text, "//", 2) == 0;
        if (!line && strncmp(text, "/*", 2) != 0)
            return text;
        const char *end = strstr(text + 1, line ? "\n" : "*/");
        if (!end)
            return "";
        text = end + (line ? 1 : 2);
    }
}

bool archsim_dot_recognises(const archsim_algorithm_input *input)
{
    static const char *const openings[] = {"digraph", "strict", "graph"};
    const char *text = skip_comments(input->bytes), *extension = strrchr(input->path, '.');
    for (size_t i = 0; i < ARCHSIM_COUNT(openings); i++) {
        size_t length = strlen(openings[i]);
        if (strncasecmp(text, openings[i], length) == 0 && !isalnum((unsigned char)text[length]))
            return true;
    }
    /* The comments go on past the part of the file that is at hand. */
    return !*text && extension && archsim_words_find(".dot .gv", extension) >= 0;
}

static const char *next_field(reader *r)
{
    const char *field = r->at < r->end ? r->at : "";
    r->at += r->at < r->end ? strlen(field) + 1 : 0;
    return field;
}

/* A bare number is in flop or bytes. *out stays NULL unless the text is there and may be positive.
 */
static archsim_status read_size(reader *r, const char *text, archsim_dimension dimension,
                                const char *owner, const archsim_expr **out)
{
    archsim_algorithm *algorithm = r->algorithm;
    char *end;
    double number = strtod(text, &end);
    if (end[strspn(end, " ")] == '\0' && isfinite(number)) {
        if (number > 0 && !(*out = archsim_expr_constant(archsim_real(number), dimension,
                                                         algorithm->location, &algorithm->arena)))
            return archsim_no_memory(r->err);
        return ARCHSIM_OK;
    }
    if (archsim_expr_compile(text, NULL, &dimension, algorithm->location, &algorithm->arena, out,
                             r->err) == ARCHSIM_OK)
        return ARCHSIM_OK;
    return archsim_bad_input(r->err, algorithm->location,
                             "cannot read the size '%s' of '%s'; write it as \"2.5e9\", \"3Gflop\" "
                             "for a node or \"4MB\" for data",
                             text, owner);
}

static archsim_status add_task(reader *r, const char *name, archsim_kind kind, archsim_task task)
{
    archsim_operation operation = {name, kind, r->algorithm->location};
    return name && archsim_array_push(&r->algorithm->graph.tasks, task) &&
                   archsim_array_push(&r->algorithm->operations, operation)
               ? ARCHSIM_OK
               : archsim_no_memory(r->err);
}

static bool keep_field(reader *r, const char **out)
{
    const char *text = next_field(r);
    return !*text || (*out = archsim_arena_text(&r->algorithm->arena, text));
}

static archsim_status read_node(reader *r)
{
    archsim_task task = {.cost.type = ARCHSIM_DOUBLE};
    const char *name = "";
    if (!keep_field(r, &name) || !keep_field(r, &task.on) || !keep_field(r, &task.needs))
        return archsim_no_memory(r->err);
    const char *size = next_field(r), *memory = next_field(r);
    if (strtod(size, NULL) < 0)
        return archsim_bad_input(r->err, r->algorithm->location,
                                 "'%s' has the size %s; a flop count must not be negative", name,
                                 size);
    ARCHSIM_TRY(read_size(r, size, ARCHSIM_NUMBER, name, &task.cost.count));
    ARCHSIM_TRY(read_size(r, memory, ARCHSIM_SIZE, name, &task.memory));
    task.cost.op = task.cost.count ? "flop" : NULL;
    if (!task.on && !task.needs)
        task.needs = "cpu";
    r->algorithm->graph.unplaced |= !task.on;
    r->sized += *size != '\0';
    if (!*size && archsim_words_find("root end", name) < 0 && r->unsized++ == 0)
        r->first_unsized = name;
    return add_task(r, name, ARCHSIM_COMPUTE, task);
}

/* The tasks have room for all edges, so pointers to them hold. */
static archsim_status read_edge(reader *r, size_t node_count)
{
    archsim_algorithm *algorithm = r->algorithm;
    size_t tail = strtoul(next_field(r), NULL, 10), head = strtoul(next_field(r), NULL, 10);
    const char *size = next_field(r);
    if (tail >= node_count || head >= node_count)
        return archsim_fail(r->err, ARCHSIM_ERR_IO, "archsim-graph is not of this version");
    archsim_task task = {.from = algorithm->operations.items[tail].name,
                         .to = algorithm->operations.items[head].name,
                         .sender = &algorithm->graph.tasks.items[tail],
                         .receiver = &algorithm->graph.tasks.items[head]};
    const char *name =
        *size ? archsim_arena_printf(&algorithm->arena, "%s -> %s", task.from, task.to) : "";
    ARCHSIM_TRY(read_size(r, size, ARCHSIM_SIZE, name ? name : "", &task.amount.count));
    if (task.amount.count)
        return add_task(r, name, ARCHSIM_TRANSFER, task);
    return archsim_array_push(&r->orders, (archsim_dependency){(int32_t)tail, (int32_t)head})
               ? ARCHSIM_OK
               : archsim_no_memory(r->err);
}

static archsim_status warn_of_sizes(const reader *r)
{
    archsim_algorithm *algorithm = r->algorithm;
    if (r->sized == 0)
        return archsim_bad_input(r->err, algorithm->location,
                                 "no node has a size; give each its flop count, as in "
                                 "a [size=\"2e9\"]");
    if (r->unsized == 0)
        return ARCHSIM_OK;
    return archsim_algorithm_warn(algorithm, r->err,
                                  "%s: nodes without a size take no time; '%s' is the first of %zu",
                                  algorithm->location.file, r->first_unsized, r->unsized);
}

static archsim_status read_listing(reader *r)
{
    archsim_algorithm *algorithm = r->algorithm;
    size_t nodes = strtoul(next_field(r), NULL, 10), edges = strtoul(next_field(r), NULL, 10);
    if (!archsim_array_reserve(&algorithm->graph.tasks, nodes + edges + 1))
        return archsim_no_memory(r->err);
    for (size_t i = 0; i < nodes; i++)
        ARCHSIM_TRY(read_node(r));
    ARCHSIM_TRY(warn_of_sizes(r));
    for (size_t i = 0; i < edges; i++)
        ARCHSIM_TRY(read_edge(r, nodes));
    return archsim_graph_finish(algorithm, r->orders.items, r->orders.count, r->err);
}

/* Graphviz says "Error: <stdin>: syntax error in line 3 near 'x'". */
static archsim_status locate_complaint(const char *path, archsim_error *err)
{
    if (!err)
        return ARCHSIM_ERR_INPUT;
    archsim_error said = *err;
    said.message[strcspn(said.message, "\n")] = '\0';
    const char *line = strstr(said.message, " in line "), *near = strstr(said.message, " near ");
    const char *colon = strstr(said.message, ": ");
    if (!line)
        return archsim_bad_input(err, (archsim_location){.file = path}, "%s",
                                 colon ? colon + 2 : said.message);
    archsim_location location = {path, (int)strtol(line + strlen(" in line "), NULL, 10)};
    if (strstr(said.message, "badly delimited number"))
        return archsim_bad_input(
            err, location, "a number runs into letters; put it in quotes, as in size=\"2e9\"");
    return archsim_bad_input(
        err, location, "this is not valid DOT%s; check the brackets and quotes", near ? near : "");
}

static archsim_status list_text(const char *path, const char *text, size_t length, char **listing,
                                size_t *size, archsim_error *err)
{
    FILE *stream = open_memstream(listing, size);
    if (!stream)
        return archsim_no_memory(err);
    archsim_status status = archsim_graphviz_run("tasks", text, length, stream, err);
    if ((ferror(stream) | fclose(stream)) != 0 && status == ARCHSIM_OK)
        return archsim_no_memory(err);
    if (status != ARCHSIM_ERR_INPUT)
        return status;
    /* To Graphviz they are one line, which the first comment ends. */
    if (!strchr(text, '\n') && strchr(text, '\r'))
        return archsim_bad_input(err, (archsim_location){path, 1},
                                 "its lines end in CR alone; convert it with mac2unix");
    return locate_complaint(path, err);
}

static archsim_status list_graph(const archsim_algorithm_input *input, char **listing, size_t *size,
                                 archsim_error *err)
{
    if (input->whole)
        return list_text(input->path, input->bytes, input->size, listing, size, err);
    char *text;
    size_t length;
    ARCHSIM_TRY(archsim_file_read(input->path, &text, &length, err));
    archsim_status status = list_text(input->path, text, length, listing, size, err);
    free(text);
    return status;
}

archsim_status archsim_dot_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                archsim_error *err)
{
    ARCHSIM_TRY(archsim_import_create(input, 0, out, err));
    (*out)->kind = ARCHSIM_GRAPH;
    (*out)->graph = (archsim_graph_spec){0};
    (*out)->source = &archsim_graph_source;
    char *listing = NULL;
    size_t size = 0;
    reader r = {.algorithm = *out, .err = err};
    archsim_status status = list_graph(input, &listing, &size, err);
    if (status == ARCHSIM_OK) {
        r.at = listing;
        r.end = listing + size;
        status = read_listing(&r);
    }
    free(r.orders.items);
    free(listing);
    return status;
}
