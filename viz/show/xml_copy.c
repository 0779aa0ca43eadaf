#include "viz/show/xml_copy.h"

#include <libxml/parser.h>
#include <stdlib.h>

#include "core/algorithm/algorithm.h"
#include "core/base/builtin.h"
#include "core/base/file.h"
#include "core/machine/machine.h"

/* The bytes have been read once already, so only memory can fail. */
static archsim_status parse(const char *bytes, size_t size, xmlDoc **out, archsim_error *err)
{
    size_t blanks = strspn(bytes, " \t\r\n");
    *out = xmlReadMemory(bytes + blanks, (int)(size - blanks), NULL, NULL,
                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    return *out ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status write_document(xmlDoc *document, FILE *file, archsim_error *err)
{
    xmlChar *text = NULL;
    int size = 0;
    xmlDocDumpMemoryEnc(document, &text, &size, "UTF-8");
    if (!text)
        return archsim_no_memory(err);
    fwrite(text, 1, (size_t)size, file);
    xmlFree(text);
    return ARCHSIM_OK;
}

/* Make the node name its file by the full path. */
static archsim_status anchor(xmlNode *node, const char *attribute, const char *given,
                             archsim_error *err)
{
    char *path = realpath(given, NULL);
    if (!path)
        return archsim_file_fail(given, "find", err);
    bool done = xmlSetProp(node, BAD_CAST attribute, BAD_CAST path) != NULL;
    free(path);
    return done ? ARCHSIM_OK : archsim_no_memory(err);
}

/* Walks the files in the order in which the reader met them. */
typedef struct {
    const archsim_algorithm_file *next, *end;
    archsim_error *err;
} copier;

static archsim_status load_inlined(copier *copy, xmlDoc **out);

/* Takes the node out of its document. */
static archsim_status replace_by_content(xmlNode *node, const xmlDoc *included, archsim_error *err)
{
    const xmlNode *root = included ? xmlDocGetRootElement(included) : NULL;
    for (xmlNode *child = root ? root->children : NULL; child; child = child->next) {
        xmlNode *moved = xmlDocCopyNode(child, node->doc, 1);
        if (!moved)
            return archsim_no_memory(err);
        xmlAddPrevSibling(node, moved);
    }
    xmlUnlinkNode(node);
    xmlFreeNode(node);
    return ARCHSIM_OK;
}

static archsim_status inline_include(copier *copy, xmlNode *node)
{
    xmlDoc *included = NULL;
    archsim_status status = ARCHSIM_OK;
    if (copy->next->bytes)
        status = load_inlined(copy, &included);
    else
        copy->next++;
    if (status == ARCHSIM_OK)
        status = replace_by_content(node, included, copy->err);
    xmlFreeDoc(included);
    return status;
}

/* A table stays where it is, since it is likely to be measured again. */
static archsim_status load_inlined(copier *copy, xmlDoc **out)
{
    const archsim_algorithm_file *file = copy->next++;
    ARCHSIM_TRY(parse(file->bytes, file->size, out, copy->err));
    xmlNode *node = xmlFirstElementChild(xmlDocGetRootElement(*out));
    while (node && copy->next < copy->end) {
        xmlNode *following = xmlNextElementSibling(node);
        if (xmlStrEqual(node->name, BAD_CAST "include"))
            ARCHSIM_TRY(inline_include(copy, node));
        else if (xmlHasProp(node, BAD_CAST "file"))
            ARCHSIM_TRY(anchor(node, "file", copy->next++->path, copy->err));
        node = following;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_algorithm_write_copy(const archsim_algorithm *algorithm, FILE *file,
                                            archsim_error *err)
{
    const archsim_algorithm_file *files = algorithm->files.items;
    if (algorithm->files.count == 0 || !files->bytes)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "%s was not read from XML, so it has no XML copy", algorithm->name);
    if (algorithm->files.count == 1) {
        fwrite(files->bytes, 1, files->size, file);
        return ARCHSIM_OK;
    }
    xmlDoc *document;
    archsim_status status =
        load_inlined(&(copier){files, files + algorithm->files.count, err}, &document);
    if (status == ARCHSIM_OK)
        status = write_document(document, file, err);
    xmlFreeDoc(document);
    return status;
}

/* A machine names other machines and the rules of collectives, each built in or beside it. */
static archsim_status anchor_names(xmlNode *node, const char *own_path, archsim_error *err)
{
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        ARCHSIM_TRY(anchor_names(child, own_path, err));
    bool includes = xmlStrEqual(node->name, BAD_CAST "include");
    const char *attribute = includes ? "file" : "library";
    if (!xmlHasProp(node, BAD_CAST attribute))
        return ARCHSIM_OK;
    char *name = (char *)xmlGetProp(node, BAD_CAST attribute);
    if (!name)
        return archsim_no_memory(err);
    archsim_status status = ARCHSIM_OK;
    if (!archsim_builtin_named(includes ? archsim_builtin_machines : archsim_builtin_collectives,
                               name)) {
        archsim_arena arena = {0};
        const char *path = archsim_path_beside(own_path, name, &arena);
        status = path ? anchor(node, attribute, path, err) : archsim_no_memory(err);
        archsim_arena_clear(&arena);
    }
    xmlFree(name);
    return status;
}

/* An included machine has names of its own and may be in another format, so it is not inlined. */
archsim_status archsim_machine_write_copy(const archsim_machine *machine, FILE *file,
                                          archsim_error *err)
{
    if (machine->files.count <= 1) {
        fwrite(machine->source, 1, machine->source_size, file);
        return ARCHSIM_OK;
    }
    xmlDoc *document;
    ARCHSIM_TRY(parse(machine->source, machine->source_size, &document, err));
    archsim_status status =
        anchor_names(xmlDocGetRootElement(document), machine->files.items[0], err);
    if (status == ARCHSIM_OK)
        status = write_document(document, file, err);
    xmlFreeDoc(document);
    return status;
}
