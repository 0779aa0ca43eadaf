/* Telling whether a model is still the one that was fitted. */
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "core/algorithm/algorithm.h"
#include "core/calibration/calibration.h"
#include "core/machine/machine.h"
#include "core/text/words.h"

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++) {
        if (!isspace((unsigned char)*text))
            hash = archsim_hash(hash, (unsigned char)*text);
    }
    return archsim_hash(hash, 0);
}

static uint64_t hash_element(uint64_t hash, const archsim_xml *element)
{
    if (archsim_words_find("param batch walltime power", element->name) >= 0)
        return hash;
    uint64_t attributes = 0; /* in any order */
    for (size_t i = 0; i < element->attribute_count; i++) {
        const archsim_xml_attribute *attribute = &element->attributes[i];
        if (strcmp(attribute->name, "about") != 0)
            attributes += hash_text(hash_text(0, attribute->name), attribute->value);
    }
    hash = hash_text(hash_text(archsim_hash(hash, attributes), element->name), element->text);
    for (const archsim_xml *child = element->children; child; child = child->next)
        hash = hash_element(hash, child);
    return archsim_hash(hash, 0);
}

static archsim_status visit(void *hash, const archsim_xml *root)
{
    *(uint64_t *)hash = hash_element(*(uint64_t *)hash, root->children);
    return ARCHSIM_OK;
}

static archsim_status hash_xml(const char *bytes, size_t size, uint64_t *hash, archsim_error *err)
{
    archsim_arena arena = {0};
    archsim_xml_visitor visitor = {visit, hash, "compute transfer"};
    const archsim_xml *root;
    archsim_status status = archsim_xml_visit("", bytes, size, &visitor, &arena, &root, err);
    archsim_arena_clear(&arena);
    return status;
}

archsim_status archsim_machine_hash(const archsim_machine *machine, uint64_t *hash,
                                    archsim_error *err)
{
    *hash = 1;
    ARCHSIM_TRY(hash_xml(machine->source, machine->source_size, hash, err));
    /* The first file is the source, and those that it includes are not kept. */
    for (size_t i = 1; i < machine->files.count; i++) {
        archsim_arena arena = {0};
        const archsim_xml *root;
        if (archsim_xml_read(machine->files.items[i], &arena, &root, NULL) == ARCHSIM_OK)
            *hash = hash_element(*hash, root);
        archsim_arena_clear(&arena);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_algorithm_hash(const archsim_algorithm *algorithm, uint64_t *hash,
                                      archsim_error *err)
{
    *hash = 1;
    for (size_t i = 0; i < algorithm->files.count; i++) {
        const archsim_algorithm_file *file = &algorithm->files.items[i];
        struct stat about;
        if (file->bytes)
            ARCHSIM_TRY(hash_xml(file->bytes, file->size, hash, err));
        else if (algorithm->kind == ARCHSIM_IMPORTED && stat(file->path, &about) == 0)
            *hash = archsim_hash(*hash, (uint64_t)about.st_size); /* a trace may be gigabytes */
    }
    for (size_t i = 0; i < algorithm->blocks.count; i++) {
        const archsim_block *block = algorithm->blocks.items[i];
        *hash = archsim_hash(*hash, block->timings_hash);
    }
    return ARCHSIM_OK;
}
