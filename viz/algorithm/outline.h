/* An algorithm in words, with its repeated parts collapsed: what its writers all start from. */
#ifndef ARCHSIM_VIZ_ALGORITHM_OUTLINE_H
#define ARCHSIM_VIZ_ALGORITHM_OUTLINE_H

#include <stdio.h>

#include "core/algorithm/algorithm.h"

enum {
    ARCHSIM_OUTLINE_TASKS = 60 /* the most items that stand for a graph's tasks */
};

typedef enum {
    ARCHSIM_OUTLINE_NOTE, /* a let, a group or data */
    ARCHSIM_OUTLINE_COMPUTE,
    ARCHSIM_OUTLINE_TRANSFER,
    ARCHSIM_OUTLINE_WAIT,
    ARCHSIM_OUTLINE_SEQUENCE,
    ARCHSIM_OUTLINE_PARALLEL,
    ARCHSIM_OUTLINE_REPEAT,
    ARCHSIM_OUTLINE_IF,
    ARCHSIM_OUTLINE_ELSE, /* the sibling after its if */
    ARCHSIM_OUTLINE_CALL,
    ARCHSIM_OUTLINE_PROCEDURE
} archsim_outline_item_kind;

typedef struct archsim_outline_item {
    archsim_outline_item_kind kind;
    const char *word;   /* "compute", "repeat" */
    const char *name;   /* may be NULL */
    const char *detail; /* may be "" */
    struct archsim_outline_item *children, *next;
    double seconds; /* on the critical path, of the operations that no earlier item has shown */
    bool timed;
    bool ran;       /* though an earlier item of the same name may hold its time */
    int number;     /* in a graph, its place among the tasks' items */
    uint64_t after; /* and the set of those that it waits for */
} archsim_outline_item;

/** Whether an item of a graph waits for another. */
static inline bool archsim_item_follows(const archsim_outline_item *item,
                                        const archsim_outline_item *other)
{
    return other->kind != ARCHSIM_OUTLINE_NOTE && (item->after >> other->number & 1);
}

typedef struct {
    archsim_arena arena;
    archsim_outline_item
        root; /* its siblings are the procedures, in the order of their first calls */
} archsim_outline;

/** result may be NULL. Whatever happens, release the outline by clearing its arena. */
archsim_status archsim_outline_build(const archsim_algorithm *algorithm,
                                     const archsim_result *result, archsim_outline *outline,
                                     archsim_error *err);

/** The values of an algorithm's parameters, where they do not hang on an unknown -n. */
typedef struct {
    archsim_value *values;
    bool *unknown;
} archsim_shown_values;

archsim_status archsim_algorithm_write_text(const archsim_algorithm *algorithm,
                                            const archsim_shown_values *shown, FILE *file,
                                            archsim_error *err);
archsim_status archsim_algorithm_write_json(const archsim_algorithm *algorithm,
                                            const archsim_shown_values *shown, FILE *file,
                                            archsim_error *err);

/** With a run's totals, it shows critical times; else pass NULL. */
archsim_status archsim_algorithm_write_dot(const archsim_algorithm *algorithm,
                                           const archsim_shown_values *shown,
                                           const archsim_result *run, FILE *file,
                                           archsim_error *err);

#endif
