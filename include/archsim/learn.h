/* Learning an algorithm from small recordings of a program, to predict large runs of it. */
#ifndef ARCHSIM_LEARN_H
#define ARCHSIM_LEARN_H

#include "archsim/record.h"
#include "archsim/sweep.h"

ARCHSIM_BEGIN_DECLS

typedef struct {
    const archsim_machine *machine; /* on which model and replays are compared, such as "generic" */
    const char *name;               /* of the model; NULL for "learnt" */
    /* The run that is to be predicted, for the advice: procs, and labels. May be empty. */
    const archsim_setting *target;
    size_t target_count;
} archsim_learn_options;

/** A recording's replay beside a model whose figures were fitted without it. */
typedef struct {
    const char *trace;
    int64_t procs;
    double replay_s, model_s;
    double replay_messages, model_messages;
    double replay_bytes, model_bytes;
} archsim_learning_check;

/** The recording that would help most. */
typedef struct {
    int64_t procs;                 /* 0 if none is needed */
    const archsim_setting *labels; /* as numbers */
    size_t label_count;
    const char *reason;
} archsim_learning_advice;

/** Owns all that it points to. */
typedef struct {
    const char *xml;                    /* the algorithm */
    const char *ranks, *problem, *loop; /* what was found, each as a sentence */
    const char *const *warnings;
    size_t warning_count;
    const archsim_learning_check *checks; /* of one recording alone, nothing is left out */
    size_t check_count;
    double error_factor; /* one standard deviation of the model's own error, which the XML states */
    archsim_learning_advice advice;
} archsim_learning;

/**
 * Learn from traces of one build of a program, as archsim_algorithm_load gives them.
 *
 * If no model fits, that is ARCHSIM_ERR_INPUT, and err says what was seen. On failure *out is NULL.
 */
archsim_status archsim_learn(const archsim_algorithm *const *traces, size_t count,
                             const archsim_learn_options *options, archsim_learning **out,
                             archsim_error *err);

typedef struct {
    /* In its command, {procs} and each {label} stand for their values. Its labels are not read. */
    archsim_record_options record;
    const int64_t *procs; /* none: 8 and 27 */
    size_t procs_count;
    const archsim_axis *labels;
    size_t label_count;
    const char *prefix;             /* of the traces' paths, as in PREFIX-27-n24-steps40.trace */
    const archsim_workers *workers; /* for its progress and cancelling; may be NULL */
} archsim_recording_series;

/**
 * Record a few combinations of those values, one at a time, and learn from them. With a target, the
 * recording that is then advised is made too. The traces are kept.
 */
archsim_status archsim_learn_program(const archsim_recording_series *series,
                                     const archsim_learn_options *options, archsim_learning **out,
                                     archsim_error *err);

typedef enum {
    ARCHSIM_LEARNING_TEXT,
    ARCHSIM_LEARNING_JSON,
    ARCHSIM_LEARNING_XML /* the model */
} archsim_learning_format;

archsim_status archsim_learning_write(const archsim_learning *learning,
                                      archsim_learning_format format, FILE *out,
                                      archsim_error *err);

/** NULL is allowed. */
void archsim_learning_destroy(archsim_learning *learning);

ARCHSIM_END_DECLS

#endif
