#include "algo/mesh/import.h"

#include <strings.h>

#include "algo/reader/import.h"

bool archsim_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool archsim_mesh_warn(archsim_algorithm *algorithm, const char *file, const char *text)
{
    const char *warning = archsim_arena_printf(&algorithm->arena, "%s: %s", file, text);
    return warning && archsim_array_push(&algorithm->warnings, warning);
}

archsim_status archsim_mesh_import(const archsim_algorithm_input *input, archsim_mesh_parser *parse,
                                   archsim_algorithm **out, archsim_error *err)
{
    ARCHSIM_TRY(archsim_import_create(input, sizeof(archsim_mesh_model), out, err));
    archsim_algorithm *algorithm = *out;
    ARCHSIM_TRY(archsim_mesh_declare(algorithm, err));
    archsim_mesh_scanner scanner;
    if (archsim_mesh_scanner_open(&scanner, input, err))
        parse(&scanner, algorithm);
    ARCHSIM_TRY(archsim_mesh_scanner_close(&scanner));

    archsim_mesh_model *model = algorithm->source_data;
    archsim_mesh *mesh = &model->mesh;
    mesh->cell_count = model->graph.count;
    mesh->first = model->graph.first;
    mesh->neighbours = model->graph.neighbours;
    algorithm->about =
        archsim_arena_printf(&algorithm->arena, "A solver on a mesh (%s; cells: %d, edges: %d)",
                             mesh->format, mesh->cell_count, mesh->first[mesh->cell_count] / 2);
    return algorithm->about ? ARCHSIM_OK : archsim_no_memory(err);
}
