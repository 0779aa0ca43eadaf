/* What the parts of the XML reader share. Each function reads one element into the algorithm. */
#ifndef ARCHSIM_ALGO_XML_READER_H
#define ARCHSIM_ALGO_XML_READER_H

#include "core/algorithm/algorithm.h"
#include "core/base/map.h"
#include "core/text/table.h"

#define ARCHSIM_COST_ATTRIBUTES "time block count op type bytes working_set serial"
#define ARCHSIM_AMOUNT_ATTRIBUTES "size type count"

typedef struct {
    const archsim_xml *element;
    const char *const *arguments;
    size_t argument_count;
    const char *call_attributes; /* all that a <call> of it may have */
    bool being_called;
} archsim_procedure;

typedef struct {
    archsim_algorithm *algorithm;
    archsim_arena *arena;  /* the algorithm's */
    archsim_arena scratch; /* the XML trees, and whatever else ends with the reading */
    archsim_error *err;
    const archsim_scope *scope;
    uint64_t locals_read;   /* by the expressions compiled so far */
    size_t statements;      /* read so far; it tells the random draws of each from the others' */
    int64_t inserted_terms; /* all that were compiled, less one for each byte of XML */
    archsim_names operation_names, block_names, procedure_names, table_names;
    ARCHSIM_ARRAY(const archsim_task_table *) tables;
    archsim_names passed_blocks; /* those whose rows in a table were passed over */
    ARCHSIM_ARRAY(archsim_procedure) procedures;
    ARCHSIM_ARRAY(const char *) afters; /* each task's attribute, or NULL */
    const archsim_xml *process;
    const struct archsim_number_table *number_tables; /* the latest */
    const archsim_xml *provenance;
} archsim_reader;

/* attributes.c */

/** Refuse unknown attributes and children, and stray text. */
archsim_status archsim_reader_check(archsim_reader *reader, const archsim_xml *element,
                                    const char *attributes, const char *children);

/* These leave *out as it is when the attribute is absent. dimension may be NULL for any. */
archsim_status archsim_reader_text(archsim_reader *reader, const archsim_xml *element,
                                   const char *attribute, const char **out);
archsim_status archsim_reader_flag(archsim_reader *reader, const archsim_xml *element,
                                   const char *attribute, bool *out);
archsim_status archsim_reader_expr(archsim_reader *reader, const archsim_xml *element,
                                   const char *attribute, const archsim_dimension *dimension,
                                   const archsim_expr **out);

/* The same for attributes that must be there. */
archsim_status archsim_reader_need_text(archsim_reader *reader, const archsim_xml *element,
                                        const char *attribute, const char **out);
archsim_status archsim_reader_need_expr(archsim_reader *reader, const archsim_xml *element,
                                        const char *attribute, const archsim_dimension *dimension,
                                        const archsim_expr **out);

archsim_status archsim_reader_amount(archsim_reader *reader, const archsim_xml *element,
                                     bool required, archsim_amount *amount);
archsim_status archsim_reader_cost(archsim_reader *reader, const archsim_xml *element,
                                   archsim_cost *cost);

/** The number of a declared name; `what` is "block" or the like, for the message. */
archsim_status archsim_reader_lookup(archsim_reader *reader, const archsim_names *names,
                                     const char *what, const char *name, archsim_location location,
                                     size_t *index);

/** Number the element's `name`, which must be new. */
archsim_status archsim_reader_declare(archsim_reader *reader, archsim_names *names,
                                      const archsim_xml *element, const char **name);

/** Open the table that a `file` attribute names. On success the caller owns *out. */
archsim_status archsim_reader_table(archsim_reader *reader, const archsim_xml *element,
                                    const char *file, const char *known, archsim_table **out);

archsim_status archsim_reader_data(archsim_reader *reader, const archsim_xml *element);

/* block.c */
archsim_status archsim_reader_block(archsim_reader *reader, const archsim_xml *element);

/** Once all blocks are read, warn of tables' rows that none of them took. */
archsim_status archsim_reader_warn_of_rows(archsim_reader *reader);

/* choices.c */

/** The slot of the parameter with choices that a name means, perhaps as an argument; or -1. */
int archsim_reader_choosing_param(const archsim_reader *reader, const char *name);
archsim_status archsim_reader_chosen(archsim_reader *reader, const archsim_xml *element,
                                     const char *attribute, const char *(*name_of)(int row),
                                     archsim_chosen *chosen);

archsim_status archsim_reader_number_table(archsim_reader *reader, const archsim_xml *element);
archsim_status archsim_reader_sum(archsim_reader *reader, const archsim_xml *element);
archsim_status archsim_reader_report(archsim_reader *reader, const archsim_xml *element);

/** `type`, which may name a parameter whose choices are types. */
archsim_status archsim_reader_type(archsim_reader *reader, const archsim_xml *element,
                                   archsim_chosen *type);
archsim_status archsim_reader_defer(archsim_reader *reader, const archsim_xml *element,
                                    archsim_defer *defer);

/* tasks.c */
archsim_status archsim_reader_tasks(archsim_reader *reader, const archsim_xml *element);

/* graph.c */
archsim_status archsim_reader_task(archsim_reader *reader, const archsim_xml *element);

/** Once all tasks are read, resolve their `after` and refuse cycles. */
archsim_status archsim_reader_link_tasks(archsim_reader *reader);

/* program.c */
archsim_status archsim_reader_procedure(archsim_reader *reader, const archsim_xml *element);

/* process.c */
archsim_status archsim_reader_process(archsim_reader *reader, const archsim_xml *element);

#endif
