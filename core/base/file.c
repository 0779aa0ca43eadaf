#include "core/base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/array.h"

enum {
    READ_BYTES = 64 << 10,
    MAX_FILES = 1000,
    MAX_INCLUDE_DEPTH = 32
};

archsim_status archsim_file_read(const char *path, char **bytes, size_t *size, archsim_error *err)
{
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return archsim_file_fail(path, "read", err);

    archsim_status status = ARCHSIM_OK;
    ARCHSIM_ARRAY(char) text = {0};
    struct stat info;
    size_t stated = fstat(fileno(file), &info) == 0 ? (size_t)info.st_size : 0;
    do {
        if (stated > ARCHSIM_MAX_FILE_BYTES || text.count > ARCHSIM_MAX_FILE_BYTES) {
            status = archsim_fail(err, ARCHSIM_ERR_LIMIT, "%s: larger than the limit of %d GiB",
                                  path, ARCHSIM_MAX_FILE_BYTES >> 30);
            goto done;
        }
        if (!archsim_array_reserve(&text, text.count + READ_BYTES + 1)) {
            status = archsim_no_memory(err);
            goto done;
        }
        text.count += fread(text.items + text.count, 1, READ_BYTES, file);
        if (ferror(file)) {
            status = archsim_file_fail(path, "read", err);
            goto done;
        }
    } while (!feof(file));

    text.items[text.count] = '\0';
    *bytes = text.items;
    *size = text.count;
    text.items = NULL;
done:
    free(text.items);
    fclose(file);
    return status;
}

bool archsim_file_is_regular(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

bool archsim_file_same(const char *a, const char *b)
{
    struct stat a_info, b_info;
    return stat(a, &a_info) == 0 && stat(b, &b_info) == 0 && S_ISREG(a_info.st_mode) &&
           a_info.st_dev == b_info.st_dev && a_info.st_ino == b_info.st_ino;
}

void archsim_path_beside_self(const char *name, char path[PATH_MAX])
{
    static const char here = 0;
    char folder[PATH_MAX] = "";
    const char *step = "";
    Dl_info info;
    struct link_map *module; /* only the program's own has no name */
    if (dladdr1(&here, &info, (void **)&module, RTLD_DL_LINKMAP) && *module->l_name &&
        dlinfo(module, RTLD_DI_ORIGIN, folder) == 0)
        step = "/" ARCHSIM_BINDIR_FROM_LIBDIR "/";
    else if (readlink("/proc/self/exe", folder, sizeof folder - 1) > 0)
        strrchr(folder, '/')[1] = '\0';
    if (snprintf(path, PATH_MAX, "%s%s%s", folder, step, name) >= PATH_MAX)
        snprintf(path, PATH_MAX, "%s", name);
}

const char *archsim_path_beside(const char *file, const char *name, archsim_arena *arena)
{
    const char *slash = *name == '/' ? NULL : strrchr(file, '/');
    return archsim_arena_printf(arena, "%.*s%s", slash ? (int)(slash + 1 - file) : 0, file, name);
}

archsim_status archsim_file_keep(const char *path, archsim_arena *arena, const char **bytes,
                                 size_t *size, archsim_error *err)
{
    char *loaded;
    ARCHSIM_TRY(archsim_file_read(path, &loaded, size, err));
    *bytes = archsim_arena_copy(arena, loaded, *size + 1, 1);
    free(loaded);
    return *bytes ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_include_check(size_t files, int depth, archsim_location location,
                                     archsim_error *err)
{
    if (files <= MAX_FILES && depth <= MAX_INCLUDE_DEPTH)
        return ARCHSIM_OK;
    return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, location,
                           "more than %d files, or includes more than %d deep", MAX_FILES,
                           MAX_INCLUDE_DEPTH);
}
