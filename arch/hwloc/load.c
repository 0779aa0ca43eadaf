/*
 * libhwloc is handed the objects written out afresh, and not the user's bytes: its own small parser
 * takes only the spelling that it writes, it trusts its input, and hwloc 2 refuses format 3.
 */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "arch/hwloc/import.h"
#include "core/text/words.h"

enum {
    MOST_BITS = 1 << 16, /* of a set; libhwloc allocates up to the highest index, for each object */
    WORD_BITS = 32
};

void archsim_hwloc_attribute(FILE *file, const char *name, const char *value)
{
    fprintf(file, " %s=\"", name);
    for (; *value; value++)
        fputc(strchr("\"&<>\t\r\n", *value) ? ' ' : *value, file);
    fputc('"', file);
}

static archsim_status check_index(const archsim_xml *object, const char *name, archsim_error *err)
{
    hwloc_obj_type_t type;
    if (hwloc_type_sscanf(name, &type, NULL, 0) != 0 ||
        (type != HWLOC_OBJ_PU && type != HWLOC_OBJ_NUMANODE))
        return ARCHSIM_OK;
    const char *index;
    ARCHSIM_TRY(archsim_xml_require(object, "os_index", &index, err));
    if (strtoull(index, NULL, 10) >= MOST_BITS)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, object->location,
                               "os_index=\"%.40s\" must be under %d", index, MOST_BITS);
    return ARCHSIM_OK;
}

static bool is_mask(const char *text)
{
    size_t length = strlen(text), commas = 0;
    for (size_t i = 0; i < length; i++)
        commas += text[i] == ',';
    return length > 0 && text[0] != ',' && text[length - 1] != ',' &&
           strspn(text, "0123456789abcdefABCDEFx,.") == length && commas < MOST_BITS / WORD_BITS;
}

/* libhwloc follows a null pointer where an object has only some of its sets. */
static archsim_status check_object(const archsim_xml *object, int format, archsim_error *err)
{
    static const char *const sets[] = {"cpuset", "complete_cpuset", "nodeset", "complete_nodeset"};
    const char *type;
    ARCHSIM_TRY(archsim_xml_require(object, "type", &type, err));
    if (archsim_words_find("Bridge PCIDev OSDev Misc", type) >= 0)
        return ARCHSIM_OK;
    ARCHSIM_TRY(check_index(object, type, err));
    size_t needed = format > 1 || archsim_xml_get(object, "nodeset") ? 4 : 2;
    for (size_t i = 0; i < needed; i++) {
        const char *set;
        ARCHSIM_TRY(archsim_xml_require(object, sets[i], &set, err));
        if (!is_mask(set))
            return archsim_bad_input(
                err, object->location,
                "%s=\"%.40s\" must be a mask such as 0x000000ff, of at most %d bits", sets[i], set,
                MOST_BITS);
    }
    return ARCHSIM_OK;
}

static archsim_status write_object(const archsim_xml *object, int format, FILE *file,
                                   archsim_error *err)
{
    static const char kept[] =
        "os_index name subtype cpuset complete_cpuset allowed_cpuset online_cpuset nodeset "
        "complete_nodeset allowed_nodeset local_memory cache_size cache_linesize cache_type depth "
        "kind subkind dont_merge bridge_type bridge_pci pci_busid pci_type";
    ARCHSIM_TRY(check_object(object, format, err));
    fputs("<object", file);
    archsim_hwloc_attribute(file, "type", archsim_xml_get(object, "type"));
    for (size_t i = 0; i < object->attribute_count; i++) {
        const archsim_xml_attribute *attribute = &object->attributes[i];
        if (archsim_words_find(kept, attribute->name) >= 0)
            archsim_hwloc_attribute(file, attribute->name, attribute->value);
    }
    fputs(">\n", file);
    for (const archsim_xml *child = object->children; child; child = child->next) {
        const char *name = archsim_xml_get(child, "name");
        const char *value = archsim_xml_get(child, "value");
        if (archsim_xml_is(child, "info") && name && value) {
            fputs("<info", file);
            archsim_hwloc_attribute(file, "name", name);
            archsim_hwloc_attribute(file, "value", value);
            fputs("/>\n", file);
        }
    }
    for (const archsim_xml *child = object->children; child; child = child->next) {
        if (archsim_xml_is(child, "object"))
            ARCHSIM_TRY(write_object(child, format, file, err));
    }
    fputs("</object>\n", file);
    return ARCHSIM_OK;
}

static archsim_status write_topology(const archsim_xml *root, FILE *file, archsim_error *err)
{
    const char *version = archsim_xml_get(root, "version");
    int format = version ? (int)strtol(version, NULL, 10) : 1;
    if (format < 1 || format > 3)
        return archsim_bad_input(err, root->location,
                                 "this topology has format %s, and archsim reads 1 to 3; export it "
                                 "with lstopo --export-xml-flags v2",
                                 version);
    const archsim_xml *top = root->children;
    while (top && !archsim_xml_is(top, "object"))
        top = top->next;
    const char *type = top ? archsim_xml_get(top, "type") : NULL;
    if (!type || archsim_words_find("Machine System", type) < 0)
        return archsim_bad_input(err, root->location,
                                 "an hwloc topology starts with <object type=\"Machine\">; one of "
                                 "archsim's own goes inside <machine>");
    fprintf(file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<topology%s>\n",
            format > 1 ? " version=\"2.0\"" : "");
    ARCHSIM_TRY(write_object(top, format, file, err));
    fputs("</topology>\n", file);
    return ARCHSIM_OK;
}

archsim_status archsim_hwloc_load(const archsim_xml *root, hwloc_topology_t topology,
                                  archsim_error *err)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return archsim_no_memory(err);
    archsim_status status = write_topology(root, file, err);
    if (fclose(file) != 0 && status == ARCHSIM_OK)
        status = archsim_no_memory(err);
    /* If the buffer is refused, loading would describe this computer instead. */
    if (status == ARCHSIM_OK &&
        (size >= INT_MAX || hwloc_topology_set_xmlbuffer(topology, text, (int)size + 1) != 0 ||
         hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL) != 0 ||
         hwloc_topology_load(topology) != 0))
        status = archsim_bad_input(err, root->location,
                                   "hwloc refuses this topology; export it again with lstopo, or "
                                   "set HWLOC_XML_VERBOSE=1 to see why");
    free(text);
    return status;
}

static archsim_status convert(const archsim_machine_input *input, FILE *file, archsim_error *err)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return archsim_no_memory(err);
    archsim_status status = archsim_hwloc_load(input->xml, topology, err);
    if (status == ARCHSIM_OK)
        status = archsim_hwloc_describe(topology, input->whole->name, file, err);
    hwloc_topology_destroy(topology);
    return status;
}

archsim_status archsim_read_hwloc_topology(archsim_machine_input *input, archsim_error *err)
{
    archsim_machine *machine = input->machine;
    char *text = NULL;
    FILE *file = open_memstream(&text, &input->size);
    if (!file)
        return archsim_no_memory(err);
    archsim_status status = convert(input, file, err);
    input->bytes = fclose(file) == 0 ? archsim_arena_text(&machine->arena, text) : NULL;
    free(text);
    ARCHSIM_TRY(status);
    const char *name = archsim_arena_printf(&machine->arena, "%s (converted)", input->path);
    if (!input->bytes || !name)
        return archsim_no_memory(err);
    ARCHSIM_TRY(
        archsim_xml_parse(name, input->bytes, input->size, &machine->arena, &input->xml, err));
    ARCHSIM_TRY(archsim_read_machine_xml(input, err));
    input->part_count = 0; /* the names of its inner parts are not the user's to choose */
    return ARCHSIM_OK;
}
