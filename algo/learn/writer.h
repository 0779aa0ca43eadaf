/* Writing the model as XML: declarations.c what stands before the program, and program.c that. */
#ifndef ARCHSIM_ALGO_LEARN_WRITER_H
#define ARCHSIM_ALGO_LEARN_WRITER_H

#include "algo/learn/model.h"

typedef struct {
    archsim_learner *learner;
    FILE *out;
    int depth;
    const char *steps; /* the parameter's name */
} archsim_model_writer;

/** A line that starts with "</" is indented less, and what follows one that opens an element more.
 */
void archsim_model_line(archsim_model_writer *writer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/** With anything but letters, digits and a few signs replaced, so that it can stand in XML. */
const char *archsim_model_name(archsim_learner *learner, const char *name);

/** As an expression for a whole number, 1 or more. */
const char *archsim_model_count(archsim_learner *learner, const archsim_formula *count);

bool archsim_model_has(const archsim_learner *learner, archsim_item_kind kind);

/** The bytes that a computation touches in a second of its formula, if they could limit it
 * anywhere; else 0. */
double archsim_item_memory_rate(const archsim_learner *learner, const archsim_item *item);

void archsim_model_write_procedures(archsim_model_writer *writer);
void archsim_model_write_process(archsim_model_writer *writer);

#endif
