/* An algorithm in words, with its repeated parts collapsed: what its writers all start from. */
#ifndef ARCHSIM_VIZ_ALGORITHM_OUTLINE_H
#define ARCHSIM_VIZ_ALGORITHM_OUTLINE_H

#include <stdio.h>

#include "core/algorithm/algorithm.h"

enum {
    ARCHSIM_OUTLINE_TASKS = 60 /* the most items that stand for a graph's tasks */
};

typedef enum {
    ARCHSIM_ITEM_NOTE, /* a let, a group or data */
    ARCHSIM_ITEM_COMPUTE,
    ARCHSIM_ITEM_TRANSFER,
    ARCHSIM_ITEM_WAIT,
    ARCHSIM_ITEM_SEQUENCE,
    ARCHSIM_ITEM_PARALLEL,
    ARCHSIM_ITEM_REPEAT,
    ARCHSIM_ITEM_IF,
    ARCHSIM_ITEM_ELSE, /* the sibling after its if */
    ARCHSIM_ITEM_CALL,
    ARCHSIM_ITEM_PROCEDURE
} archsim_item_kind;

typedef struct archsim_item {
    archsim_item_kind kind;
    const char *word;   /* "compute", "repeat" */
    const char *name;   /* may be NULL */
    const char *detail; /* may be "" */
    struct archsim_item *children, *next;
    double seconds; /* on the critical path, of the operations that no earlier item has shown */
    bool timed;
    bool ran;       /* though an earlier item of the same name may hold its time */
    int number;     /* in a graph, its place among the tasks' items */
    uint64_t after; /* and the set of those that it waits for */
} archsim_item;

/** Whether an item of a graph waits for another. */
static inline bool archsim_item_follows(const archsim_item *item, const archsim_item *other)
{
    return other->kind != ARCHSIM_ITEM_NOTE && (item->after >> other->number & 1);
}

typedef struct {
    archsim_arena arena;
    archsim_item root; /* its siblings are the procedures, in the order of their first calls */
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
