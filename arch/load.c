/* Finding a machine by name or path, and the reader for its content. */
#include <stdlib.h>
#include <sys/stat.h>

#include "arch/reader/readers.h"
#include "arch/xml/reader.h"
#include "archsim/machine.h"
#include "core/base/builtin.h"
#include "core/base/file.h"

typedef struct {
    const char *format;
    const char *root; /* the element that its files start with */
    archsim_status (*read)(archsim_machine_input *input, archsim_error *err);
} reader;

static const reader readers[] = {
    {"archsim", "machine", archsim_read_machine_xml},
    {"SimGrid", "platform", archsim_read_simgrid_platform},
    {"hwloc", "topology", archsim_read_hwloc_topology},
};

static const reader *find_reader(const archsim_xml *root)
{
    for (size_t i = 0; i < ARCHSIM_COUNT(readers); i++) {
        if (strcmp(root->name, readers[i].root) == 0)
            return &readers[i];
    }
    return NULL;
}

static archsim_status fail_format(const archsim_xml *root, archsim_error *err)
{
    archsim_error_set(err, root->location, "a machine starts with ");
    for (size_t i = 0; i < ARCHSIM_COUNT(readers); i++)
        archsim_error_append(err, "<%s> (%s), ", readers[i].root, readers[i].format);
    archsim_error_append(err, "not <%s>", root->name);
    if (strcmp(root->name, "algorithm") == 0)
        archsim_error_append(err, "; swap the machine and the algorithm");
    return ARCHSIM_ERR_INPUT;
}

const char *archsim_machine_builtin(size_t index)
{
    const archsim_builtin *row = archsim_builtin_machines;
    for (; row->name && index > 0; index--)
        row++;
    return row->name;
}

bool archsim_is_machine(const char *name_or_path)
{
    if (archsim_builtin_named(archsim_builtin_machines, name_or_path))
        return true;
    if (!archsim_file_is_regular(name_or_path))
        return false;
    archsim_arena arena = {0};
    const archsim_xml *root = archsim_xml_peek(name_or_path, &arena);
    bool is_machine = root && find_reader(root);
    archsim_arena_clear(&arena);
    return is_machine;
}

static archsim_status fail_missing(const archsim_machine_input *input, const char *name,
                                   archsim_error *err)
{
    archsim_suggestion suggestion = {.wanted = name};
    for (const archsim_builtin *row = archsim_builtin_machines; row->name; row++)
        archsim_suggestion_offer(&suggestion, row->name);
    archsim_error_set(err, input->included_at, "%s: no such file or built-in machine", input->path);
    archsim_error_suggest(err, &suggestion);
    if (!suggestion.nearest)
        archsim_error_append(err, "; 'archsim show' lists the built-in ones");
    return ARCHSIM_ERR_IO;
}

static archsim_status read_file(archsim_machine_input *input, const char *name, archsim_error *err)
{
    archsim_machine *machine = input->machine;
    struct stat about;
    input->path =
        archsim_path_beside(input->outer ? input->outer->path : "", name, &machine->arena);
    if (!input->path || !archsim_array_push(&machine->files, input->path))
        return archsim_no_memory(err);
    if (stat(input->path, &about) != 0 && errno == ENOENT)
        return fail_missing(input, name, err);
    archsim_error cause;
    archsim_status status =
        archsim_file_keep(input->path, &machine->arena, &input->bytes, &input->size, &cause);
    if (status != ARCHSIM_OK)
        return archsim_fail_at(err, status, input->included_at, "%s", cause.message);
    return ARCHSIM_OK;
}

static archsim_status check_include(const archsim_machine_input *input, archsim_error *err)
{
    int depth = 0;
    for (const archsim_machine_input *outer = input->outer; outer; outer = outer->outer, depth++) {
        if (!input->built_in && !outer->built_in && archsim_file_same(outer->path, input->path))
            return archsim_bad_input(err, input->included_at,
                                     "%s includes itself; remove this <include>", input->path);
    }
    return archsim_include_check(input->machine->files.count, depth, input->included_at, err);
}

static const char *stem(const char *path, archsim_arena *arena)
{
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    return archsim_arena_printf(arena, "%.*s", dot && dot > name ? (int)(dot - name) : 256, name);
}

static archsim_status read_input(archsim_machine_input *input, const char *name_or_path,
                                 const char *as, archsim_error *err)
{
    archsim_machine *machine = input->machine;
    input->include = read_input;
    const archsim_builtin *row = archsim_builtin_named(archsim_builtin_machines, name_or_path);
    if (row) {
        input->built_in = true;
        input->path = row->file;
        input->bytes = row->bytes;
        input->size = row->size;
    } else {
        ARCHSIM_TRY(read_file(input, name_or_path, err));
    }
    ARCHSIM_TRY(check_include(input, err));
    if (strspn(input->bytes, " \t\r\n") == input->size)
        return archsim_bad_input(err, (archsim_location){.file = input->path}, "the file is empty");
    ARCHSIM_TRY(archsim_xml_parse(input->path, input->bytes, input->size, &machine->arena,
                                  &input->xml, err));
    const reader *format = find_reader(input->xml);
    if (!format)
        return fail_format(input->xml, err);

    const char *name = as ? as : archsim_xml_get(input->xml, "name");
    ARCHSIM_TRY(archsim_machine_add_part(machine, name ? name : stem(input->path, &machine->arena),
                                         input->xml->location, &input->whole, err));
    if (!input->outer) {
        machine->builtin = input->built_in;
        machine->root = input->whole;
        machine->name = input->whole->name;
        machine->format = format->format;
    }
    return format->read(input, err);
}

/* Faults such as an element that nothing reaches show only once the numbers are set. */
static archsim_status check_defaults(const archsim_machine *machine, archsim_error *err)
{
    archsim_hardware *hardware;
    archsim_status status = archsim_hardware_configure(machine, 0, NULL, 0, &hardware, err);
    archsim_hardware_destroy(hardware);
    return status;
}

archsim_status archsim_machine_load(const char *name_or_path, archsim_machine **out,
                                    archsim_error *err)
{
    archsim_machine_input input = {0};
    *out = NULL;
    ARCHSIM_TRY(archsim_machine_create(&input.machine, err));
    archsim_status status = read_input(&input, name_or_path, NULL, err);
    if (status == ARCHSIM_OK)
        status = archsim_offer_libraries(input.machine, err);
    if (status == ARCHSIM_OK)
        status = check_defaults(input.machine, err);
    input.machine->source = input.bytes;
    input.machine->source_size = input.size;
    if (status == ARCHSIM_OK)
        *out = input.machine;
    else
        archsim_machine_destroy(input.machine);
    return status;
}
