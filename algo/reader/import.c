#include "algo/reader/import.h"

#include <string.h>

archsim_status archsim_import_create(const archsim_algorithm_input *input, size_t data_bytes,
                                     archsim_algorithm **out, archsim_error *err)
{
    ARCHSIM_TRY(archsim_algorithm_create(basename(input->path), (archsim_location){input->path, 0},
                                         out, err));
    archsim_algorithm *algorithm = *out;
    algorithm->source_data = archsim_arena_alloc(&algorithm->arena, 1, data_bytes);
    archsim_algorithm_file file = {.path = algorithm->location.file};
    return algorithm->source_data && archsim_array_push(&algorithm->files, file)
               ? ARCHSIM_OK
               : archsim_no_memory(err);
}

archsim_status archsim_import_processes(archsim_algorithm *algorithm, int32_t count,
                                        archsim_error *err)
{
    algorithm->procs = archsim_expr_constant(archsim_integer(count), ARCHSIM_NUMBER,
                                             algorithm->location, &algorithm->arena);
    return algorithm->procs ? ARCHSIM_OK : archsim_no_memory(err);
}
