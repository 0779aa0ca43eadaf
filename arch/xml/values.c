/* Reading the values of attributes. */
#include <stdio.h>

#include "arch/xml/reader.h"

archsim_status archsim_machine_xml_check(const archsim_machine_reader *reader,
                                         const archsim_xml *element, const char *attributes,
                                         const char *children)
{
    char allowed[256];
    snprintf(allowed, sizeof allowed, "%s about", attributes);
    ARCHSIM_TRY(archsim_xml_check(element, allowed, children, reader->err));
    if (element->text[0])
        return archsim_bad_input(reader->err, element->location,
                                 "<%s> holds the stray text '%.40s'; values go in attributes",
                                 element->name, element->text);
    return ARCHSIM_OK;
}

archsim_status archsim_machine_xml_compile(const archsim_machine_reader *reader,
                                           const archsim_xml *element, const char *text,
                                           const archsim_scope *scope, archsim_dimension dimension,
                                           const archsim_expr **out)
{
    ARCHSIM_TRY(archsim_expr_compile(text, scope ? scope : reader->machine->params.scope,
                                     &dimension, element->location, reader->arena, out,
                                     reader->err));
    if (archsim_expr_is_random(*out))
        return archsim_bad_input(reader->err, element->location,
                                 "'%.200s' draws at random, which a machine cannot", text);
    reader->machine->grows |= archsim_expr_reads_global(*out, ARCHSIM_MACHINE_CORES);
    return ARCHSIM_OK;
}

archsim_status archsim_machine_xml_expr(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        archsim_dimension dimension, const archsim_expr **out)
{
    const char *text = archsim_xml_get(element, attribute);
    return text ? archsim_machine_xml_compile(reader, element, text, NULL, dimension, out)
                : ARCHSIM_OK;
}

archsim_status archsim_machine_xml_need(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        archsim_dimension dimension, const archsim_expr **out)
{
    const char *text;
    ARCHSIM_TRY(archsim_xml_require(element, attribute, &text, reader->err));
    return archsim_machine_xml_compile(reader, element, text, NULL, dimension, out);
}

archsim_status archsim_machine_xml_flag(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        bool *out)
{
    int choice = *out;
    ARCHSIM_TRY(archsim_xml_choice(element, attribute, "false true", &choice, reader->err));
    *out = choice;
    return ARCHSIM_OK;
}

archsim_status archsim_machine_xml_name(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        const char **out)
{
    ARCHSIM_TRY(archsim_xml_require(element, attribute, out, reader->err));
    size_t length = strlen(*out);
    if (length == 0 || length > 100 || strcspn(*out, "/[]* \t\n") < length)
        return archsim_bad_input(reader->err, element->location,
                                 "'%.100s' cannot be a name; use 1 to 100 characters, with no "
                                 "space, slash, bracket or star",
                                 *out);
    return ARCHSIM_OK;
}

void *archsim_machine_xml_room(const archsim_machine_reader *reader, const archsim_xml *element,
                               size_t item_size)
{
    size_t count = 0;
    for (const archsim_xml *child = element->children; child; child = child->next)
        count++;
    return archsim_arena_alloc(reader->arena, count, item_size);
}
