/* What showing a machine and showing an algorithm have in common. */
#ifndef ARCHSIM_VIZ_SHOW_SHOW_H
#define ARCHSIM_VIZ_SHOW_SHOW_H

#include "archsim/output.h"
#include "core/expr/params.h"

typedef archsim_status archsim_dot_writer(const void *subject, FILE *file, archsim_error *err);

/** Lay out the DOT that write_dot makes of a subject. */
archsim_status archsim_show_svg(archsim_dot_writer *write_dot, const void *subject, FILE *file,
                                archsim_error *err);

/** A label attribute: "word: name" over a smaller detail. Name and detail may be NULL. */
void archsim_write_dot_label(FILE *file, const char *word, const char *name, const char *detail);

archsim_quantity_text archsim_param_text(const archsim_param *param, archsim_value value);

#endif
