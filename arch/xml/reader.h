/* What the files that read archsim's own machine format share. */
#ifndef ARCHSIM_ARCH_XML_READER_H
#define ARCHSIM_ARCH_XML_READER_H

#include <string.h>

#include "arch/reader/readers.h"

/** A <part>, which is read when it is first used, or a part from an included file. */
typedef struct {
    const archsim_xml *xml;
    const archsim_part *part; /* NULL until it has been read */
    bool started, nested, used;
} archsim_part_entry;

typedef struct {
    archsim_machine_input *input;
    archsim_machine *machine;
    archsim_arena *arena;
    archsim_error *err;
    archsim_names part_names;
    ARCHSIM_ARRAY(archsim_part_entry) parts;
    int depth; /* of parts being read */
} archsim_machine_reader;

/* values.c */

/** archsim_xml_check, and no text. Any element may have `about`. */
archsim_status archsim_machine_xml_check(const archsim_machine_reader *reader,
                                         const archsim_xml *element, const char *attributes,
                                         const char *children);

/** Compile text that the element holds. NULL for the scope means the file's parameters. */
archsim_status archsim_machine_xml_compile(const archsim_machine_reader *reader,
                                           const archsim_xml *element, const char *text,
                                           const archsim_scope *scope, archsim_dimension dimension,
                                           const archsim_expr **out);

/** An attribute's expression; *out is kept if there is no such attribute. */
archsim_status archsim_machine_xml_expr(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        archsim_dimension dimension, const archsim_expr **out);

/** The same, for one that must be there. */
archsim_status archsim_machine_xml_need(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        archsim_dimension dimension, const archsim_expr **out);

/* These keep *out if there is no such attribute. */
archsim_status archsim_machine_xml_flag(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        bool *out);

/** A required name that a path can spell. */
archsim_status archsim_machine_xml_name(const archsim_machine_reader *reader,
                                        const archsim_xml *element, const char *attribute,
                                        const char **out);

/** Zeroed room for one item for each of an element's children, or NULL. */
void *archsim_machine_xml_room(const archsim_machine_reader *reader, const archsim_xml *element,
                               size_t item_size);

/* part.c */

/** Note the <part>s among an element's children and theirs, so that they may be used in any order.
 */
archsim_status archsim_machine_xml_list_parts(archsim_machine_reader *reader,
                                              const archsim_xml *element);
archsim_status archsim_machine_xml_add_entry(archsim_machine_reader *reader, const char *name,
                                             archsim_part_entry entry, archsim_location location);
archsim_status archsim_machine_xml_read_entry(archsim_machine_reader *reader, size_t entry,
                                              archsim_location used_at);

/** Fill a part from the children of <machine> or <part>. */
archsim_status archsim_machine_xml_body(archsim_machine_reader *reader, const archsim_xml *element,
                                        archsim_part *part);

/** Add an element, a <use> or a <part> with a count; ignore anything else. */
archsim_status archsim_machine_xml_member(archsim_machine_reader *reader,
                                          const archsim_xml *element, archsim_part *part);

/* link.c */

/** All but the ends of a <link>. */
archsim_status archsim_machine_xml_link_speeds(const archsim_machine_reader *reader,
                                               const archsim_xml *element, archsim_link *link);

/** Add the <link>s, <repeat>s and <route>s among an element's children. */
archsim_status archsim_machine_xml_wiring(const archsim_machine_reader *reader,
                                          const archsim_xml *element, archsim_part *part);

/* power.c */

archsim_status archsim_machine_xml_power(const archsim_machine_reader *reader,
                                         const archsim_xml *element, archsim_part *part);

/* topology.c */

archsim_status archsim_machine_xml_topology(archsim_machine_reader *reader,
                                            const archsim_xml *element, archsim_part *around);

/* collectives.c */

archsim_status archsim_machine_xml_collectives(const archsim_machine_reader *reader,
                                               const archsim_xml *element);

/** Give a machine of any format the parameter `collectives`, once its file has been read. */
archsim_status archsim_offer_libraries(archsim_machine *machine, archsim_error *err);

#endif
