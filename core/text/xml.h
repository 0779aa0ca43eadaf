/* XML files as small read-only trees with exact line numbers. */
#ifndef ARCHSIM_TEXT_XML_H
#define ARCHSIM_TEXT_XML_H

#include <stdbool.h>

#include "core/base/arena.h"
#include "core/base/fail.h"
#include "core/text/units.h"

typedef struct {
    const char *name, *value;
} archsim_xml_attribute;

/** An element. Comments and attributes of the xsi namespace are left out. */
typedef struct archsim_xml {
    const char *name;
    archsim_location location;
    const archsim_xml_attribute *attributes;
    size_t attribute_count;
    const char *text; /* its own character data, trimmed; never NULL */
    const struct archsim_xml *children, *next;
} archsim_xml;

/** Parse size bytes, called file in messages, into arena. No DTD or entity is ever loaded. */
archsim_status archsim_xml_parse(const char *file, const char *bytes, size_t size,
                                 archsim_arena *arena, const archsim_xml **root,
                                 archsim_error *err);
archsim_status archsim_xml_read(const char *path, archsim_arena *arena, const archsim_xml **root,
                                archsim_error *err);

typedef struct {
    /* Called as each child of the root ends. Then the root has that child alone, and no text. */
    archsim_status (*visit)(void *context, const archsim_xml *root);
    void *context;
    const char *fleeting; /* the names of those children that are not kept after their visit */
} archsim_xml_visitor;

/** Parse a file that may be too large for one tree. *root has no children. `file` is borrowed. */
archsim_status archsim_xml_visit(const char *file, const char *bytes, size_t size,
                                 const archsim_xml_visitor *visitor, archsim_arena *arena,
                                 const archsim_xml **root, archsim_error *err);

/** False for NULL. */
bool archsim_xml_is(const archsim_xml *element, const char *name);

/** A file's first tag alone, to tell its format; NULL if it has none. path is borrowed. */
const archsim_xml *archsim_xml_peek(const char *path, archsim_arena *arena);

/** An attribute's value, or NULL. */
const char *archsim_xml_get(const archsim_xml *element, const char *attribute);
archsim_status archsim_xml_require(const archsim_xml *element, const char *attribute,
                                   const char **value, archsim_error *err);

/** Refuse any attribute or child that is not in the space-separated lists, naming the nearest. */
archsim_status archsim_xml_check(const archsim_xml *element, const char *attributes,
                                 const char *children, archsim_error *err);

/** The position of an attribute's value in a space-separated list. Absent, *choice is kept. */
archsim_status archsim_xml_choice(const archsim_xml *element, const char *attribute,
                                  const char *choices, int *choice, archsim_error *err);

/** A required number of at least `least`, which is bare or has that dimension. */
archsim_status archsim_xml_number(const archsim_xml *element, const char *attribute,
                                  archsim_dimension dimension, double least, double *number,
                                  archsim_error *err);

/** The data type that the attribute `type` names. Without one, *type stays as it is. */
archsim_status archsim_xml_type(const archsim_xml *element, archsim_type *type, archsim_error *err);

#endif
