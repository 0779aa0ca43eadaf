/*
 * Learning a program from its recordings.
 *
 * Call sites that take part in the same messages form one *call*, whatever a rank's place on the
 * grid makes it skip. The model is a list of *items*: each call, and the time that leads up to it.
 * An item has a schedule, which says how often it happens, and formulas for its amounts.
 */
#ifndef ARCHSIM_ALGO_LEARN_MODEL_H
#define ARCHSIM_ALGO_LEARN_MODEL_H

#include <math.h>
#include <stdio.h>

#include "algo/trace/trace.h"
#include "archsim/learn.h"

enum {
    ARCHSIM_MOST_RECORDINGS = 64,
    ARCHSIM_MOST_LABELS = 8,
    ARCHSIM_MOST_ITEMS = 20000,
    ARCHSIM_AXES = 3,
    ARCHSIM_AXIS_ORDERS = 6,
    ARCHSIM_DIRECTIONS = 27, /* a step of -1, 0 or 1 along each axis, as digits in base 3 */
    ARCHSIM_SIDES = 8,       /* a bit for each axis that a direction moves along */
    ARCHSIM_NO_LABEL = -1
};

/** Ranks count along the first axis first. An axis that is not cut has the size 1. */
typedef struct {
    int32_t sizes[ARCHSIM_AXES];
    bool wraps[ARCHSIM_AXES];
} archsim_process_grid;

/** All that one rank sent to another in one call. */
typedef struct {
    struct archsim_item *call;
    int32_t from, to;
    int32_t stage; /* how often the sender had waited for a message before it first sent this */
    int32_t uses;  /* how many of the call's directions lead from the one to the other */
    double messages, bytes;
} archsim_rank_pair;

typedef struct {
    const archsim_algorithm *algorithm;
    const archsim_trace *trace;
    int32_t procs;
    double labels[ARCHSIM_MOST_LABELS];
    ARCHSIM_ARRAY(archsim_rank_pair) pairs; /* once tallied, sorted by call, sender and receiver */
    archsim_process_grid grid;
    double
        unexplained; /* the share by which its replay outlasts the plain model; NaN if not known */
    double steps;    /* of the main loop */
    double edges[ARCHSIM_AXES], size; /* of a rank's part of the problem */
    bool partial; /* it lacks a call that has much work before it, which then stands elsewhere */
} archsim_recorded_run;

/** A coefficient times powers of a rank's size and of procs, and perhaps more; plus a constant. */
typedef struct {
    double coefficient, constant;
    double size_power, procs_power;
    double rim;     /* added to each edge that is a factor */
    unsigned edges; /* a bit for each of those, */
    unsigned bare;  /* and for each that goes without the rim */
    int label;      /* a factor too, or ARCHSIM_NO_LABEL */
    bool shared;    /* divided by the group's members */
    enum {
        ARCHSIM_NO_NEIGHBOURS,
        ARCHSIM_INNER_FACES,   /* times the share of a part's faces that have a neighbour */
        ARCHSIM_ALL_NEIGHBOURS /* times their number, with those at edges and corners */
    } inner;
    enum {
        ARCHSIM_NO_LOG,
        ARCHSIM_LOG_OF_PROCS,
        ARCHSIM_LOG_OF_PROBLEM
    } logarithm;
    double score; /* lower is better */
} archsim_formula;

/** What is expected of a quantity decides among formulas that fit alike. */
typedef enum {
    ARCHSIM_FIT_FACE,      /* a message to a neighbour on the grid */
    ARCHSIM_FIT_CUT,       /* all that a rank sends to its neighbours */
    ARCHSIM_FIT_BLOCK,     /* any other size */
    ARCHSIM_FIT_MEMORY,    /* what a rank holds */
    ARCHSIM_FIT_DEGREE,    /* how many neighbours it has */
    ARCHSIM_FIT_COUNT,     /* how often something happens */
    ARCHSIM_FIT_TIME,      /* in the main loop */
    ARCHSIM_FIT_OTHER_TIME /* in the set-up, or on the first rank alone */
} archsim_fit_kind;

/** One value for each recording; NaN where it has none. */
typedef struct {
    archsim_fit_kind kind;
    unsigned side; /* of a face */
    double values[ARCHSIM_MOST_RECORDINGS], members[ARCHSIM_MOST_RECORDINGS];
} archsim_observations;

typedef struct {
    int64_t before;  /* times in the set-up; -1 if the first step leaves it out */
    int64_t each;    /* times in each step */
    int64_t period;  /* every so many steps, or 0, */
    int extra;       /* it happens once more (1) or once less (-1), */
    bool from_first; /* in the first of them; else in the last */
    int corners;     /* of a wavefront: it starts from so many in turn; else 0 */
    enum {
        ARCHSIM_FIXED_COUNT,
        ARCHSIM_COUNT_IN_SETUP, /* `count` stands for `before`, */
        ARCHSIM_COUNT_IN_STEP   /* or for `each` */
    } varies;
    archsim_formula count;
} archsim_schedule_of_item;

/** What one recording says of an item. */
typedef struct {
    double count;
    /* Summed over the count, and each for one message or rank. A message's are by its side. */
    double amounts[ARCHSIM_SIDES];
    double messages[ARCHSIM_SIDES];  /* of all ranks, each time */
    double serial_s;                 /* summed likewise, */
    double watched_s, touched_bytes; /* and so is the time whose memory traffic is known */
    double *rank_s;                  /* a time, for each rank */
    double *occurrence_s;            /* the same in order, for the mean rank; merging leaves it */
    size_t occurrences, occurrence_room;
    double first, last;      /* where it first and last stood among a rank's calls */
    int32_t members, stride; /* of its group */
    int32_t takers,
        followers;    /* ranks that take part; that compute on a message before they send */
    bool beyond_root; /* a rank other than the first takes part */
    archsim_rank_pair *pairs;
    size_t pair_count;
} archsim_item_tally;

typedef enum {
    /* Times, in the order in which they lead up to their call. */
    ARCHSIM_ITEM_SLEEP,
    ARCHSIM_ITEM_ROOT, /* what the first rank computes beyond the others */
    ARCHSIM_ITEM_COMPUTE,
    ARCHSIM_ITEM_OVERLAP, /* computed while the call is under way */
    /* Calls. */
    ARCHSIM_ITEM_READ,
    ARCHSIM_ITEM_WRITE,
    ARCHSIM_ITEM_COLLECTIVE,
    ARCHSIM_ITEM_MESSAGES, /* whose pattern is not known yet, or which never leave their rank */
    ARCHSIM_ITEM_HALO,
    ARCHSIM_ITEM_WAVEFRONT,
    ARCHSIM_ITEM_STAR,      /* amounts: to the first member, and from it */
    ARCHSIM_ITEM_NEIGHBOURS /* amounts: a rank's bytes, and its neighbours */
} archsim_item_kind;

typedef struct archsim_item {
    archsim_item_kind kind;
    archsim_collective_kind collective;
    const char *name;
    double votes_s; /* by which that name leads */
    size_t number;
    struct archsim_item *call, *previous; /* a time lies between these; NULL for the run's ends */
    struct archsim_item *successor;       /* of a call, in the program's order */
    size_t position;                      /* of a call, likewise */
    archsim_item_tally *tallies;
    bool merged; /* another item has taken it over */
    bool in_setup;

    signed char stages[ARCHSIM_DIRECTIONS]; /* from 1; 0 for a direction that it does not use */
    int group;                              /* from 1; 0 for all ranks */
    archsim_schedule_of_item schedule;
    archsim_formula formulas[ARCHSIM_SIDES];
} archsim_item;

/** Members at equal distances in rank. Both are expressions. */
typedef struct {
    const char *members, *stride;
    bool inexact; /* no rule fits all recordings */
} archsim_learnt_group;

/** How the labels give the edges of a rank's part. */
typedef struct {
    int dimensions;
    int labels[ARCHSIM_AXES]; /* or ARCHSIM_NO_LABEL */
    bool counts;              /* the one label counts items, and is no edge */
    bool shared;              /* it is of the whole problem, which the ranks divide */
} archsim_problem_shape;

/** What formulas miss at each recorded size for a rank, as a factor. */
typedef struct {
    size_t count;
    double sizes[ARCHSIM_MOST_RECORDINGS + 1], factors[ARCHSIM_MOST_RECORDINGS + 1];
} archsim_learnt_correction;

/** The first `steps` of the loop cost as much as `extra_steps` more, or fewer, would later. */
typedef struct {
    double steps, extra_steps;
} archsim_warm_up;

typedef struct {
    archsim_arena *arena;
    archsim_error *err;
    bool out_of_memory; /* while making a text */
    ARCHSIM_ARRAY(const char *) warnings;
    archsim_recorded_run runs[ARCHSIM_MOST_RECORDINGS];
    size_t run_count, largest; /* the one with most ranks */
    const char *labels[ARCHSIM_MOST_LABELS];
    int label_count;

    ARCHSIM_ARRAY(archsim_item *) items; /* once outlined, in order */
    int axes;                            /* that the grid cuts; 0 without a grid */
    bool wraps[ARCHSIM_AXES];
    int order[ARCHSIM_AXES]; /* which factor of procs an axis gets, from the smallest */
    ARCHSIM_ARRAY(archsim_learnt_group) groups;
    int steps_label;
    archsim_problem_shape shape;
    archsim_warm_up warm_up;

    /* These are fitted again for each recording that is left out. */
    size_t left_out; /* run_count for none */
    archsim_formula steps, memory;
    archsim_learnt_correction time_correction, size_correction;
    double
        jump; /* the largest factor between the messages of two nearby sizes, beyond the formulas */
    double imbalance, skew, serial_share;
} archsim_learner;

static inline bool archsim_item_is_time(const archsim_item *item)
{
    return item->kind < ARCHSIM_ITEM_READ;
}

static inline int archsim_direction_step(int direction, int axis)
{
    return direction / (axis == 0 ? 1 : axis == 1 ? 3 : 9) % 3 - 1;
}

static inline unsigned archsim_direction_side(int direction)
{
    unsigned side = 0;
    for (int axis = 0; axis < ARCHSIM_AXES; axis++)
        side |= (unsigned)(archsim_direction_step(direction, axis) != 0) << axis;
    return side;
}

/** The mean of that power of 0, 1/7, ... 1, by which eight ranks in a row differ in speed. */
static inline double archsim_skewed_mean(double skew)
{
    double sum = 0;
    for (int level = 1; level < 8; level++)
        sum += pow(level / 7.0, skew);
    return sum / 8;
}

/* The steps of learning, in order. */

/** Make the items, and tally every recording's. */
archsim_status archsim_learn_items(archsim_learner *learner);

/** Find each call's pattern of messages, the process grid, and the groups. */
archsim_status archsim_learn_patterns(archsim_learner *learner);
archsim_status archsim_learn_groups(archsim_learner *learner);

/** Find the main loop, schedule the items, merge those that can be, and put them in order. */
archsim_status archsim_learn_outline(archsim_learner *learner);

void archsim_learn_shape(archsim_learner *learner);

/** Fit all figures, without the recording learner->left_out. */
void archsim_learn_figures(archsim_learner *learner);

/** Fit the corrections to the formulas, and `jump`. */
void archsim_learn_corrections(archsim_learner *learner);

void archsim_learnt_describe(archsim_learner *learner, archsim_learning *result);
archsim_status archsim_learnt_advise(archsim_learner *learner, const archsim_learn_options *options,
                                     archsim_learning_advice *advice);

/** `deviation` is the model's own error, in the logarithm of a time. */
void archsim_learnt_write(archsim_learner *learner, const char *name, double deviation, FILE *out);

/* What those share. */

/** In the arena. If memory runs out it is "", and the learner remembers that. */
const char *archsim_learner_text(archsim_learner *learner, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void archsim_learner_warn(archsim_learner *learner, const char *text);

/** NULL when memory runs out. */
archsim_item *archsim_item_add(archsim_learner *learner, archsim_item_kind kind,
                               archsim_item *call);
bool archsim_label_varies(const archsim_learner *learner, int label);

/** Whether the learner's correction applies to that amount. */
bool archsim_item_is_corrected(const archsim_item *item, unsigned side);

bool archsim_group_is_used(const archsim_learner *learner, size_t group);

/** Whether the main loop has neighbours that are known only by their statistics. */
bool archsim_learnt_gridless(const archsim_learner *learner);

/** Whether sizes rise and fall so much that one recorded size says little of the next. */
bool archsim_learnt_sizes_jump(const archsim_learner *learner);

/** Add to a time's occurrence of that number. False when memory runs out. */
bool archsim_tally_occurrence(archsim_learner *learner, archsim_item_tally *tally, size_t number,
                              double seconds);

/** Find the warm-up, and take it out of the loop's times. False when memory runs out. */
bool archsim_warm_up_find(archsim_learner *learner);

/** Give each recording its grid, if most messages of each fit one. */
archsim_status archsim_grids_find(archsim_learner *learner);
bool archsim_grid_fits(const archsim_process_grid *grid, const archsim_item_tally *tally);

/** The direction from one rank to another, or -1; and the rank in a direction, or -1. */
int archsim_grid_direction(const archsim_process_grid *grid, int32_t from, int32_t to);
int32_t archsim_grid_neighbour(const archsim_process_grid *grid, int32_t rank, int direction);

/** Each order of the axes. The first is that of MPI_Dims_create with MPI_Cart_create. */
extern const int archsim_axis_orders[ARCHSIM_AXIS_ORDERS][ARCHSIM_AXES];

/** procs as `count` factors that are near each other, from the smallest. */
void archsim_balanced_factors(int64_t procs, int count, int32_t factors[ARCHSIM_AXES]);

/** Find the number of steps of each recording; then a schedule for each item that needs one. */
void archsim_schedules_find(archsim_learner *learner);
double archsim_schedule_count(const archsim_learner *learner,
                              const archsim_schedule_of_item *schedule, size_t run);

/** Set a run's edges and size from its labels, procs and grid. */
void archsim_shape_apply(const archsim_learner *learner, archsim_recorded_run *run);

archsim_formula archsim_formula_fit(const archsim_learner *learner,
                                    const archsim_observations *observed);

/** Replace the faces' own formulas, given by side, if one law for them all does about as well. */
void archsim_faces_fit(const archsim_learner *learner, const archsim_observations *observed,
                       archsim_formula *formulas);
double archsim_formula_value(const archsim_learner *learner, const archsim_formula *formula,
                             const archsim_recorded_run *run, double members);
bool archsim_formula_is_constant(const archsim_formula *formula);

/** As an expression, multiplied by `scale`. A sum stands in brackets. */
const char *archsim_formula_text(archsim_learner *learner, const archsim_formula *formula,
                                 double scale, archsim_dimension dimension, const char *members);

#endif
