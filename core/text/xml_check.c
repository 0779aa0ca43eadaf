/* Reading and checking the attributes and children of an element. */
#include "core/text/xml.h"

#include <string.h>

#include "core/text/words.h"

bool archsim_xml_is(const archsim_xml *element, const char *name)
{
    return element && strcmp(element->name, name) == 0;
}

const char *archsim_xml_get(const archsim_xml *element, const char *attribute)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        if (strcmp(element->attributes[i].name, attribute) == 0)
            return element->attributes[i].value;
    }
    return NULL;
}

archsim_status archsim_xml_require(const archsim_xml *element, const char *attribute,
                                   const char **value, archsim_error *err)
{
    *value = archsim_xml_get(element, attribute);
    if (!*value)
        return archsim_bad_input(err, element->location, "<%s> needs the attribute '%s'",
                                 element->name, attribute);
    return ARCHSIM_OK;
}

archsim_status archsim_xml_check(const archsim_xml *element, const char *attributes,
                                 const char *children, archsim_error *err)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const char *name = element->attributes[i].name;
        if (archsim_words_find(attributes, name) < 0) {
            archsim_error_set(err, element->location, "<%s> has no attribute '%s'", element->name,
                              name);
            archsim_words_suggest(attributes, name, err);
            return ARCHSIM_ERR_INPUT;
        }
    }
    for (const archsim_xml *child = element->children; child; child = child->next) {
        if (archsim_words_find(children, child->name) < 0) {
            archsim_error_set(err, child->location, "<%s> cannot hold <%s>", element->name,
                              child->name);
            archsim_words_suggest(children, child->name, err);
            return ARCHSIM_ERR_INPUT;
        }
    }
    return ARCHSIM_OK;
}

archsim_status archsim_xml_choice(const archsim_xml *element, const char *attribute,
                                  const char *choices, int *choice, archsim_error *err)
{
    const char *value = archsim_xml_get(element, attribute);
    if (!value)
        return ARCHSIM_OK;
    int position = archsim_words_find(choices, value);
    if (position < 0) {
        archsim_error_set(err, element->location, "'%s' of <%s> cannot be '%s'", attribute,
                          element->name, value);
        archsim_words_suggest(choices, value, err);
        return ARCHSIM_ERR_INPUT;
    }
    *choice = position;
    return ARCHSIM_OK;
}

archsim_status archsim_xml_type(const archsim_xml *element, archsim_type *type, archsim_error *err)
{
    const char *name = archsim_xml_get(element, "type");
    return name ? archsim_type_parse(name, element->location, type, err) : ARCHSIM_OK;
}

archsim_status archsim_xml_number(const archsim_xml *element, const char *attribute,
                                  archsim_dimension dimension, double least, double *number,
                                  archsim_error *err)
{
    const char *text;
    archsim_value value;
    ARCHSIM_TRY(archsim_xml_require(element, attribute, &text, err));
    if (archsim_quantity_parse(text, ARCHSIM_NUMBER, element->location, &value, NULL) != ARCHSIM_OK)
        ARCHSIM_TRY(archsim_quantity_parse(text, dimension, element->location, &value, err));
    *number = archsim_value_real(value);
    if (*number < least)
        return archsim_bad_input(err, element->location, "%s is %s; it must be at least %g",
                                 attribute, text, least);
    return ARCHSIM_OK;
}
