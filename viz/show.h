/* What showing a machine and showing an algorithm have in common. */
#ifndef ARCHSIM_VIZ_SHOW_H
#define ARCHSIM_VIZ_SHOW_H

#include "archsim/output.h"
#include "core/expr/params.h"

/* These check the parameters first. The options may be NULL. */
archsim_status archsim_machine_write(const archsim_machine *machine,
                                     const archsim_run_options *options, archsim_format format,
                                     FILE *file, archsim_error *err);
archsim_status archsim_algorithm_write(const archsim_algorithm *algorithm,
                                       const archsim_run_options *options, archsim_format format,
                                       FILE *file, archsim_error *err);

/** The tree alone, as text. With a run's totals, it shows critical times; else pass NULL. */
archsim_status archsim_algorithm_write_tree(const archsim_algorithm *algorithm,
                                            const archsim_result *result, FILE *file,
                                            archsim_error *err);

typedef archsim_status archsim_dot_writer(const void *subject, FILE *file, archsim_error *err);

/** Lay out the DOT that write_dot makes of a subject. */
archsim_status archsim_show_svg(archsim_dot_writer *write_dot, const void *subject, FILE *file,
                                archsim_error *err);

/** A label attribute: "word: name" over a smaller detail. Name and detail may be NULL. */
void archsim_write_dot_label(FILE *file, const char *word, const char *name, const char *detail);

archsim_quantity_text archsim_param_text(const archsim_param *param, archsim_value value);

#endif
