/* What the readers of a <process> and of its statements share. */
#ifndef ARCHSIM_ALGO_XML_PROGRAM_H
#define ARCHSIM_ALGO_XML_PROGRAM_H

#include "algo/xml/reader.h"

#define ARCHSIM_STATEMENT_ELEMENTS                                                                 \
    "compute sleep read write send receive repeat if else parallel sequence let clock pool "       \
    "call " ARCHSIM_COLLECTIVE_ELEMENTS

/** The procedure being inserted; zeroed outside any. */
typedef struct {
    const char *procedure;
    const char *prefix;        /* the names of the enclosing calls: "halo/" */
    const archsim_scope *base; /* the scope that it started from, whose names it may hide */
} archsim_call_frame;

typedef struct {
    archsim_reader *reader;
    archsim_names group_names;
    archsim_call_frame frame;
    const archsim_scope *process_scope; /* what is declared directly in <process> and before it */
    const archsim_scope *group_scope;   /* the same, with each let standing for its expression */
    uint64_t slots_taken;               /* local slots that are not free here */
    uint64_t slots_touched;             /* and those that have been, at some time */
    size_t inserted;                    /* statements that calls have added */
    int depth;
} archsim_program_reader;

/* program.c */

/** Read any statement into a new step. */
archsim_status archsim_program_step(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step **out);

/** The statement after this one, past the <else>s that were read with it. */
const archsim_xml *archsim_program_next(const archsim_xml *element);

archsim_status archsim_program_new_step(archsim_program_reader *program, archsim_step_kind kind,
                                        archsim_location location, archsim_step **out);
archsim_status archsim_program_let(archsim_program_reader *program, const archsim_xml *element,
                                   archsim_step *step);

/** Give a name a free slot, and put it in scope. */
archsim_status archsim_program_add_local(archsim_program_reader *program, const char *name,
                                         archsim_dimension dimension, archsim_location location,
                                         int *slot);

/** Refuse a name for a local value that would hide another. */
archsim_status archsim_program_check_name(archsim_program_reader *program, const char *name,
                                          archsim_location location);

/* pool.c */
archsim_status archsim_program_pool(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step *step);

/** Add a <load> or a <reclaim> at the end of a list, and move *link past it. */
archsim_status archsim_program_interval(archsim_program_reader *program, const archsim_xml *element,
                                        const archsim_load_interval ***link);

/* operations.c */
archsim_status archsim_program_add_operation(archsim_program_reader *program,
                                             const archsim_xml *element, archsim_kind kind,
                                             archsim_step *step);
archsim_status archsim_program_group(archsim_program_reader *program, const archsim_xml *element,
                                     archsim_step *step);

/* Each of these checks and reads one statement that takes time. */
archsim_status archsim_program_compute(archsim_program_reader *program, const archsim_xml *element,
                                       archsim_step *step);
archsim_status archsim_program_sleep(archsim_program_reader *program, const archsim_xml *element,
                                     archsim_step *step);
archsim_status archsim_program_io(archsim_program_reader *program, const archsim_xml *element,
                                  archsim_step *step);
archsim_status archsim_program_send(archsim_program_reader *program, const archsim_xml *element,
                                    archsim_step *step);
archsim_status archsim_program_receive(archsim_program_reader *program, const archsim_xml *element,
                                       archsim_step *step);
archsim_status archsim_program_collective(archsim_program_reader *program,
                                          const archsim_xml *element, archsim_step *step);

#endif
