#include "algo/reader/defaults.h"

#include <inttypes.h>
#include <string.h>

archsim_status archsim_input_record(archsim_algorithm *algorithm, archsim_location *input,
                                    archsim_error *err)
{
    input->file = archsim_arena_text(&algorithm->arena, input->file);
    return input->file && archsim_array_push(&algorithm->files,
                                             (archsim_algorithm_file){.path = input->file})
               ? ARCHSIM_OK
               : archsim_no_memory(err);
}

static bool respell_default(archsim_algorithm *algorithm, const char *name, int64_t value)
{
    const char *opening =
        archsim_arena_printf(&algorithm->arena, "<param name=\"%s\" default=\"", name);
    for (size_t i = 0; opening && i < algorithm->files.count; i++) {
        archsim_algorithm_file *file = &algorithm->files.items[i];
        const char *at = file->bytes ? strstr(file->bytes, opening) : NULL;
        if (!at)
            continue;
        at += strlen(opening);
        file->bytes =
            archsim_arena_printf(&algorithm->arena, "%.*s%" PRId64 "%s", (int)(at - file->bytes),
                                 file->bytes, value, strchrnul(at, '"'));
        if (!file->bytes)
            return false;
        file->size = strlen(file->bytes);
    }
    return opening != NULL;
}

archsim_status archsim_default_replace(archsim_algorithm *algorithm, const char *name,
                                       int64_t value, archsim_location input, archsim_error *err)
{
    archsim_param_ref ref;
    ARCHSIM_TRY(archsim_params_find(NULL, &algorithm->params, name, &ref, err));
    archsim_param *param = &algorithm->params.list.items[ref.index];
    param->from_input = true;
    param->value =
        archsim_expr_constant(archsim_integer(value), ARCHSIM_NUMBER, input, &algorithm->arena);
    return param->value && respell_default(algorithm, name, value) ? ARCHSIM_OK
                                                                   : archsim_no_memory(err);
}
