/* <algorithm>: the file, its includes, and its declarations. */
#include <stdlib.h>
#include <unistd.h>

#include "algo/reader/readers.h"
#include "algo/xml/reader.h"
#include "core/base/builtin.h"
#include "core/base/file.h"
#include "core/source/graph/graph.h"
#include "core/source/program/program.h"
#include "core/text/words.h"

/* A file being read, and the one that includes it. */
typedef struct open_file {
    archsim_reader *reader;
    const struct open_file *outer;
    const char *path;
    bool built_in;
    int depth;
} open_file;

static archsim_status visit_declaration(void *context, const archsim_xml *root);

bool archsim_xml_algorithm_recognises(const archsim_algorithm_input *input)
{
    /* Byte-order marks, and UTF-16's zeros, may come before the first character. */
    static const char passed[] = " \t\r\n\xef\xbb\xbf\xff\xfe";
    size_t at = 0;
    while (at < input->size && strchr(passed, input->bytes[at]))
        at++;
    return input->bytes[at] == '<';
}

static archsim_status check_root(archsim_reader *reader, const archsim_xml *root)
{
    if (strcmp(root->name, "algorithm") != 0)
        return archsim_bad_input(reader->err, root->location, "expected <algorithm>, not <%s>%s",
                                 root->name,
                                 archsim_words_find("machine platform topology", root->name) >= 0
                                     ? "; swap the machine and the algorithm"
                                     : "");
    ARCHSIM_TRY(archsim_reader_check(
        reader, root, "name about version",
        "param let function block tasks procedure include table sum report process compute "
        "provenance walltime transfer data"));
    const char *version = archsim_xml_get(root, "version");
    if (version && strcmp(version, "1") != 0)
        return archsim_bad_input(reader->err, root->location,
                                 "the file has format version %s, and this archsim reads version 1",
                                 version);
    return ARCHSIM_OK;
}

/* Keep a file's content, which is loaded from its path if it has none. */
static archsim_status keep_file(archsim_reader *reader, archsim_algorithm_file *file)
{
    if (file->bytes)
        file->bytes = archsim_arena_copy(reader->arena, file->bytes, file->size + 1, 1);
    else
        ARCHSIM_TRY(
            archsim_file_keep(file->path, reader->arena, &file->bytes, &file->size, reader->err));
    return file->bytes && archsim_array_push(&reader->algorithm->files, *file)
               ? ARCHSIM_OK
               : archsim_no_memory(reader->err);
}

/* A graph may have millions of operations, so each is read as it is parsed. */
static archsim_status read_declarations(open_file *open, const archsim_algorithm_file *file,
                                        const archsim_xml **root)
{
    archsim_reader *reader = open->reader;
    archsim_xml_visitor visitor = {visit_declaration, open, "compute transfer"};
    reader->inserted_terms -= (int64_t)file->size;
    ARCHSIM_TRY(archsim_xml_visit(file->path, file->bytes, file->size, &visitor, &reader->scratch,
                                  root, reader->err));
    return check_root(reader, *root);
}

static bool same_file(const char *a, const char *b)
{
    return strcmp(a, b) == 0 || archsim_file_same(a, b);
}

static bool was_read(const archsim_algorithm *algorithm, const char *path)
{
    for (size_t i = 0; i < algorithm->files.count; i++) {
        if (algorithm->files.items[i].bytes && same_file(algorithm->files.items[i].path, path))
            return true;
    }
    return false;
}

static archsim_status check_include(archsim_reader *reader, const open_file *file,
                                    archsim_location location)
{
    for (const open_file *outer = file->outer; outer; outer = outer->outer) {
        if (same_file(outer->path, file->path))
            return archsim_bad_input(reader->err, location,
                                     "%s includes itself; remove this <include>", file->path);
    }
    return archsim_include_check(reader->algorithm->files.count + 1, file->depth, location,
                                 reader->err);
}

static archsim_status read_include(archsim_reader *reader, const archsim_xml *element,
                                   const open_file *outer)
{
    const char *name;
    ARCHSIM_TRY(archsim_reader_check(reader, element, "file about", ""));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "file", &name));
    archsim_algorithm_file file = {
        .path = archsim_path_beside(element->location.file, name, reader->arena)};
    if (!file.path)
        return archsim_no_memory(reader->err);
    const archsim_builtin *row = outer->built_in || access(file.path, F_OK) != 0
                                     ? archsim_builtin_find(archsim_builtin_algorithms, name)
                                     : NULL;
    if (row)
        file = (archsim_algorithm_file){row->file, row->bytes, row->size, true};
    open_file inner = {reader, outer, file.path, row != NULL, outer->depth + 1};
    ARCHSIM_TRY(check_include(reader, &inner, element->location));
    if (was_read(reader->algorithm, file.path)) {
        file.bytes = NULL;
        return archsim_array_push(&reader->algorithm->files, file) ? ARCHSIM_OK
                                                                   : archsim_no_memory(reader->err);
    }

    const archsim_xml *root;
    archsim_status status = keep_file(reader, &file);
    if (status == ARCHSIM_ERR_IO && reader->err)
        archsim_error_set(reader->err, element->location, "%s", reader->err->message);
    return status == ARCHSIM_OK ? read_declarations(&inner, &file, &root) : status;
}

static archsim_status read_walltime(archsim_reader *reader, const archsim_xml *element)
{
    archsim_scope risk = {.name = "risk", .bank = ARCHSIM_LOCAL};
    ARCHSIM_TRY(archsim_reader_check(reader, element, "margin about", ""));
    ARCHSIM_TRY(archsim_scope_push(&reader->scope, risk, &reader->scratch, reader->err));
    return archsim_reader_need_expr(reader, element, "margin", &ARCHSIM_NUMBER,
                                    &reader->algorithm->margin);
}

static archsim_status read_declaration(archsim_reader *reader, const archsim_xml *element,
                                       const open_file *file)
{
    const char *name = element->name;
    bool is_task = archsim_words_find("compute transfer", name) >= 0;
    bool is_process = strcmp(name, "process") == 0;
    if (is_process && reader->process)
        return archsim_bad_input(reader->err, element->location,
                                 "a second <process>; write one, and tell its ranks apart with "
                                 "<if test=\"rank == 0\">");
    if ((is_task && reader->process) || (is_process && reader->algorithm->kind == ARCHSIM_GRAPH))
        return archsim_bad_input(reader->err, element->location,
                                 "an algorithm is either a <process> or a graph of <compute> and "
                                 "<transfer>, not both");
    reader->scope = reader->algorithm->params.scope;
    if (is_task || is_process)
        reader->algorithm->kind = is_task ? ARCHSIM_GRAPH : ARCHSIM_PROGRAM;
    if (is_process)
        reader->algorithm->program.local_count = ARCHSIM_GIVEN_LOCALS;
    if (is_task)
        return archsim_reader_task(reader, element);
    if (is_process)
        return archsim_reader_process(reader, element);
    if (strcmp(name, "include") == 0)
        return read_include(reader, element, file);
    if (strcmp(name, "provenance") == 0) {
        if (reader->provenance)
            return archsim_bad_input(reader->err, element->location,
                                     "a second <provenance>; join the two");
        reader->provenance = element; /* its ranges may name parameters that follow */
        return ARCHSIM_OK;
    }
    if (strcmp(name, "walltime") == 0)
        return read_walltime(reader, element);
    if (strcmp(name, "block") == 0)
        return archsim_reader_block(reader, element);
    if (strcmp(name, "tasks") == 0)
        return archsim_reader_tasks(reader, element);
    if (strcmp(name, "procedure") == 0)
        return archsim_reader_procedure(reader, element);
    if (strcmp(name, "table") == 0)
        return archsim_reader_number_table(reader, element);
    if (strcmp(name, "sum") == 0)
        return archsim_reader_sum(reader, element);
    if (strcmp(name, "report") == 0)
        return archsim_reader_report(reader, element);
    if (strcmp(name, "data") == 0)
        return archsim_reader_data(reader, element);
    return archsim_params_read(&reader->algorithm->params, element, reader->arena, reader->err);
}

static archsim_status visit_declaration(void *context, const archsim_xml *root)
{
    const open_file *file = context;
    ARCHSIM_TRY(check_root(file->reader, root));
    return read_declaration(file->reader, root->children, file);
}

static archsim_status finish(archsim_reader *reader)
{
    archsim_algorithm *algorithm = reader->algorithm;
    if (algorithm->operations.count == 0)
        return archsim_bad_input(reader->err, algorithm->location,
                                 "the algorithm is empty; give it a <process> that does something, "
                                 "or <compute> and <transfer> operations");
    for (size_t i = 0; i < algorithm->data.count; i++) {
        const archsim_data *data = &algorithm->data.items[i];
        if (reader->process && data->on)
            return archsim_bad_input(reader->err, data->location,
                                     "a process's data lies in its own memory; remove on=");
        if (!reader->process && !data->on)
            return archsim_bad_input(
                reader->err, data->location,
                "in a graph, <data> needs on= to name its memory or its operation");
    }
    ARCHSIM_TRY(archsim_reader_warn_of_rows(reader));
    if (reader->provenance)
        ARCHSIM_TRY(archsim_provenance_read(reader->provenance, &algorithm->params, false,
                                            reader->arena, &algorithm->provenance, reader->err));
    algorithm->source = reader->process ? &archsim_program_source : &archsim_graph_source;
    return reader->process ? ARCHSIM_OK : archsim_reader_link_tasks(reader);
}

static archsim_status read_algorithm(archsim_reader *reader, const archsim_algorithm_input *input)
{
    archsim_algorithm *algorithm = reader->algorithm;
    archsim_algorithm_file file = {algorithm->location.file, input->whole ? input->bytes : NULL,
                                   input->size, input->built_in};
    const archsim_xml *root;
    open_file outermost = {.reader = reader, .path = file.path, .built_in = input->built_in};
    ARCHSIM_TRY(keep_file(reader, &file));
    ARCHSIM_TRY(read_declarations(&outermost, &file, &root));
    algorithm->location = root->location;
    ARCHSIM_TRY(archsim_reader_text(reader, root, "name", &algorithm->name));
    ARCHSIM_TRY(archsim_reader_text(reader, root, "about", &algorithm->about));
    return finish(reader);
}

archsim_status archsim_xml_algorithm_read(const archsim_algorithm_input *input,
                                          archsim_algorithm **out, archsim_error *err)
{
    ARCHSIM_TRY(archsim_algorithm_create(basename(input->path),
                                         (archsim_location){.file = input->path}, out, err));
    archsim_reader reader = {.algorithm = *out, .arena = &(*out)->arena, .err = err};
    archsim_status status = read_algorithm(&reader, input);
    archsim_names_clear(&reader.operation_names);
    archsim_names_clear(&reader.block_names);
    archsim_names_clear(&reader.procedure_names);
    archsim_names_clear(&reader.passed_blocks);
    archsim_names_clear(&reader.table_names);
    free(reader.tables.items);
    free(reader.procedures.items);
    free(reader.afters.items);
    archsim_arena_clear(&reader.scratch);
    return status;
}
