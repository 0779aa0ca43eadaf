/* The readers of machine files. A new format takes a function here and a row in arch/load.c. */
#ifndef ARCHSIM_ARCH_READER_READERS_H
#define ARCHSIM_ARCH_READER_READERS_H

#include "core/machine/machine.h"

/** A part that a file offers by name to the file that includes it. */
typedef struct {
    const char *name;
    const archsim_part *part;
} archsim_offered_part;

/** A file being read. Its bytes and its tree live in the machine's arena. */
typedef struct archsim_machine_input {
    archsim_machine *machine;
    const struct archsim_machine_input *outer; /* the file that includes it, or NULL */
    archsim_location included_at;
    const char *path;
    bool built_in;
    const char *bytes;
    size_t size;
    const archsim_xml *xml;
    /* Read a built-in or a file of any format into included->whole, which is called `as` unless
     * that is NULL. The caller sets the machine, outer and included_at of `included`. */
    archsim_status (*include)(struct archsim_machine_input *included, const char *name_or_path,
                              const char *as, archsim_error *err);

    archsim_part *whole; /* the reader fills this with all that the file describes */
    const archsim_offered_part *parts;
    size_t part_count;
} archsim_machine_input;

archsim_status archsim_read_machine_xml(archsim_machine_input *input, archsim_error *err);
archsim_status archsim_read_simgrid_platform(archsim_machine_input *input, archsim_error *err);

/** Replaces the input's bytes and tree by those of the same machine in archsim's format. */
archsim_status archsim_read_hwloc_topology(archsim_machine_input *input, archsim_error *err);

#endif
