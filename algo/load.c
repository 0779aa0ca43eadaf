/* Finding an algorithm by name or path, and the reader for its content. */
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "algo/reader/readers.h"
#include "archsim/algorithm.h"
#include "core/base/builtin.h"
#include "core/base/file.h"

enum {
    HEAD_BYTES = 4096
};

static bool is_otf2_anchor(const archsim_algorithm_input *input)
{
    return input->size > 7 && memcmp(input->bytes + 2, "OTF2", sizeof "OTF2") == 0;
}

#ifndef ARCHSIM_HAS_OTF2
archsim_status archsim_otf2_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err)
{
    (void)out;
    return archsim_bad_input(err, (archsim_location){.file = input->path},
                             "this archsim was built without OTF2; install that library, version 3 "
                             "or later, and build it again");
}
#endif

static const archsim_algorithm_reader readers[] = {
    {"OTF2", is_otf2_anchor, archsim_otf2_read},
    {"k-Wave input", archsim_kwave_input_recognises, archsim_kwave_input_read},
    {"archsim XML", archsim_xml_algorithm_recognises, archsim_xml_algorithm_read},
    {"Hugging Face config.json", archsim_model_config_recognises, archsim_model_config_read},
    {"DOT", archsim_dot_recognises, archsim_dot_read},
    {"GOAL", archsim_goal_recognises, archsim_goal_read},
    {"Gmsh mesh", archsim_gmsh_recognises, archsim_gmsh_read},
    {"METIS graph", archsim_metis_graph_recognises, archsim_metis_graph_read},
    {"SimGrid trace", archsim_trace_recognises, archsim_trace_read},
};

static archsim_status read_input(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err)
{
    archsim_location location = {.file = input->path};
    if (input->whole && strspn(input->bytes, " \t\r\n") == input->size)
        return archsim_bad_input(err, location, "the file is empty");
    for (size_t i = 0; i < ARCHSIM_COUNT(readers); i++) {
        if (readers[i].recognises(input))
            return readers[i].read(input, out, err);
    }
    archsim_error_set(err, location, "this is not an algorithm in a known format");
    for (size_t i = 0; i < ARCHSIM_COUNT(readers); i++)
        archsim_error_append(err, "%s%s", i ? ", " : "; the formats are: ", readers[i].format);
    return ARCHSIM_ERR_INPUT;
}

static archsim_status read_regular_file(const char *path, archsim_algorithm **out,
                                        archsim_error *err)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return archsim_file_fail(path, "open", err);
    char head[HEAD_BYTES + 1] = {0};
    archsim_algorithm_input input = {.path = path, .bytes = head};
    input.size = fread(head, 1, HEAD_BYTES, file);
    input.whole = input.size < HEAD_BYTES;
    archsim_status status = ferror(file) ? archsim_file_fail(path, "read", err) : ARCHSIM_OK;
    fclose(file);
    return status == ARCHSIM_OK ? read_input(&input, out, err) : status;
}

static archsim_status read_pipe(const char *path, archsim_algorithm **out, archsim_error *err)
{
    char *bytes;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(path, &bytes, &size, err));
    archsim_status status =
        read_input(&(archsim_algorithm_input){path, bytes, size, true, false}, out, err);
    free(bytes);
    return status;
}

static int names_anchor(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ".otf2") == 0;
}

/* A folder stands for the OTF2 archive in it. */
static archsim_status read_folder(const char *folder, archsim_algorithm **out, archsim_error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, names_anchor, NULL);
    char path[PATH_MAX];
    if (count == 1)
        snprintf(path, sizeof path, "%s%s%s", folder, *basename(folder) ? "/" : "",
                 entries[0]->d_name);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    if (count == 1)
        return read_regular_file(path, out, err);
    return archsim_bad_input(err, (archsim_location){.file = folder},
                             "this is a folder; for a trace, give its .otf2 file, or a file that "
                             "lists its ranks' files, one on each line");
}

const char *archsim_algorithm_builtin(size_t index)
{
    /* A file without a program is a part that the others include. */
    for (const archsim_builtin *row = archsim_builtin_algorithms; row->name; row++) {
        if (strstr(row->bytes, "</process>") && index-- == 0)
            return row->name;
    }
    return NULL;
}

static archsim_status not_found(const char *name, archsim_error *err)
{
    if (errno != ENOENT)
        return archsim_file_fail(name, "open", err);
    archsim_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; archsim_algorithm_builtin(i); i++)
        archsim_suggestion_offer(&suggestion, archsim_algorithm_builtin(i));
    archsim_error_set(err, (archsim_location){.file = name}, "no such file or built-in algorithm");
    archsim_error_suggest(err, &suggestion);
    if (!suggestion.nearest)
        archsim_error_append(err, "; 'archsim show' lists the built-in ones");
    return ARCHSIM_ERR_IO;
}

static archsim_status load(const char *name, archsim_algorithm **out, archsim_error *err)
{
    const archsim_builtin *row = archsim_builtin_named(archsim_builtin_algorithms, name);
    if (row) {
        archsim_algorithm_input input = {row->file, row->bytes, row->size, true, true};
        ARCHSIM_TRY(read_input(&input, out, err));
        (*out)->builtin = true;
        return ARCHSIM_OK;
    }
    struct stat about;
    if (stat(name, &about) != 0)
        return not_found(name, err);
    if (S_ISDIR(about.st_mode))
        return read_folder(name, out, err);
    return S_ISREG(about.st_mode) ? read_regular_file(name, out, err) : read_pipe(name, out, err);
}

archsim_status archsim_algorithm_load(const char *name_or_path, archsim_algorithm **out,
                                      archsim_error *err)
{
    *out = NULL;
    archsim_status status = load(name_or_path, out, err);
    if (status != ARCHSIM_OK) {
        archsim_algorithm_destroy(*out);
        *out = NULL;
    }
    return status;
}
