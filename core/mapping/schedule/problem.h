/* A task graph and the elements that may run it, as plain numbers for list scheduling. */
#ifndef ARCHSIM_MAPPING_SCHEDULE_PROBLEM_H
#define ARCHSIM_MAPPING_SCHEDULE_PROBLEM_H

#include <math.h>

#include "core/base/map.h"
#include "core/mapping/trial.h"

/** A route, as far as the time of a transfer that has it to itself goes. */
typedef struct {
    double latency_s;                /* infinite if there is no route */
    const archsim_link_spec **links; /* those that may be the slowest */
    size_t link_count;
    double shared_s_per_byte; /* of the narrowest link that transfers compete for */
} archsim_passage;

/** What a memory can still take: in all, and of each type. */
typedef struct {
    double bytes, typed_bytes[ARCHSIM_TYPE_COUNT];
} archsim_room;

/** A memory, or another end of a transfer. */
typedef struct {
    archsim_element element;
    archsim_room room;
} archsim_site;

/** Processors on which every operation takes the same time. */
typedef struct {
    const archsim_element_spec *spec;
    int32_t threads, count;
    double bandwidth_bytes_s;      /* of one thread, to its memory */
    double best_bandwidth_bytes_s; /* the same if the nearest cache holds everything */
} archsim_sort;

/** Processor i is lane i of the placement. */
typedef struct {
    int32_t site, sort;
    int32_t copy;           /* the passage to another processor of its site */
    int32_t site_end;       /* the next processor with another site */
    int32_t next_new_sort;  /* from the first of a sort to the first of the next */
    double workspace_bytes; /* already taken from its site's room */
} archsim_processor;

typedef struct {
    int32_t *items;
    int32_t count;
} archsim_processor_list;

/** Data that comes from a node's processor, or with ~origin from that site. */
typedef struct {
    int32_t origin;
    archsim_type type;
    double bytes; /* negative for none */
} archsim_cargo;

/** A compute operation, or a transfer that is more than an arc between two of them. */
typedef struct {
    int32_t task;
    bool computes;
    double start_s, least_s;
    archsim_processor_list allowed; /* without items, all the open ones */
    double workspace_bytes;
    archsim_room *held;  /* data that lies with it; may be NULL */
    archsim_cargo cargo; /* of a transfer to a site */
    int32_t destination;
    int32_t choices; /* processors that can run it; only counted for packing */
} archsim_node;

typedef struct {
    int32_t other;
    archsim_cargo cargo;
} archsim_arc;

/** Node i's arcs are from first[i] up to first[i + 1]. */
typedef struct {
    int32_t *first;
    archsim_arc *items;
} archsim_arcs;

typedef struct {
    const archsim_run_context *run;
    archsim_placement *placement;
    archsim_arena arena;

    ARCHSIM_ARRAY(archsim_processor) processors;
    int32_t open_count; /* the others run only what names them */
    ARCHSIM_ARRAY(archsim_sort) sorts;
    ARCHSIM_ARRAY(archsim_site) sites;
    archsim_map processor_of_slot, sort_numbers, site_numbers, passage_numbers;
    ARCHSIM_ARRAY(archsim_passage) passages;
    struct archsim_known_passage *known; /* between sites; a new pair takes an old one's place */
    size_t known_mask;
    int32_t no_passage; /* stands for a missing route */
    archsim_hops hops;
    bool out_of_memory; /* while looking for a passage */

    archsim_work *works; /* by task */
    archsim_node *nodes;
    int32_t *node_of_task; /* -1 for a transfer that is only an arc */
    int32_t node_count, compute_count;
    archsim_arcs before, after;
    int32_t *sorted;     /* each node after those that it waits for */
    double *durations_s; /* a row of sorts for each node; infinite where it cannot run */
    double *shortest_s;  /* the same with the best luck in caches */
    bool has_cargo, has_traffic, holds_data;
    bool tight; /* some memory might overflow */
} archsim_problem;

/* problem.c */

archsim_status archsim_problem_evaluate(archsim_problem *problem);

/** Once all processors are listed. `named` holds each task's allowed processors. */
archsim_status archsim_problem_build(archsim_problem *problem, const archsim_processor_list *named);
void archsim_problem_clear(archsim_problem *problem);

static inline double archsim_node_time(const archsim_problem *problem, int32_t node,
                                       int32_t processor)
{
    return problem->durations_s[(size_t)node * problem->sorts.count +
                                (size_t)problem->processors.items[processor].sort];
}

static inline int32_t archsim_choice_count(const archsim_problem *problem, const archsim_node *node)
{
    return node->allowed.items ? node->allowed.count : problem->open_count;
}

static inline int32_t archsim_choice_at(const archsim_node *node, int32_t index)
{
    return node->allowed.items ? node->allowed.items[index] : index;
}

/* processors.c */

/** List the run's cores, and the accelerators that some operation can use. */
archsim_status archsim_processors_open(archsim_problem *problem,
                                       const archsim_placement_request *request);

/** The processors that a path names, new if need be. */
archsim_status archsim_processors_named(archsim_problem *problem, const char *path,
                                        const char *kind, archsim_location location,
                                        archsim_processor_list *list);

/** A task's arithmetic on so many such elements; infinite if it may not run there. */
double archsim_task_time(const archsim_problem *problem, size_t task,
                         const archsim_element_spec *spec, int32_t threads);
archsim_status archsim_report_no_processor(const archsim_problem *problem, size_t task,
                                           archsim_processor_list named);

/* passages.c */

archsim_status archsim_site_find(archsim_problem *problem, archsim_element element, int32_t *site);

/** The number of the passage over problem->hops. */
archsim_status archsim_passage_add(archsim_problem *problem, int32_t *passage);
archsim_status archsim_passages_open(archsim_problem *problem);
double archsim_passage_time(const archsim_passage *passage, const archsim_cargo *cargo);

/** The passage to a site from a processor, or from the site ~from. */
int32_t archsim_passage_between(archsim_problem *problem, int32_t from, int32_t site);

/* memory.c */

/** Take the declared data from the sites' room, or give it to its nodes. */
archsim_status archsim_memory_declare(archsim_problem *problem);

/** Whether a node fits beside what a room holds, on a processor that has so much workspace. */
bool archsim_node_fits(const archsim_node *node, const archsim_room *room, double workspace_bytes);
void archsim_node_settle(const archsim_node *node, archsim_room *room, double *workspace_bytes);

/** Reserve room for every node, the largest first, so that no list schedule can run out of it. */
archsim_status archsim_memory_pack(archsim_problem *problem);

/* bound.c */

/** A time that no mapping to these processors can beat. */
archsim_status archsim_lower_bound(archsim_problem *problem, double *bound_s);

/* mapping_file.c */

/** Fill in the assignments from a table, adding the processors that it names. */
archsim_status archsim_mapping_read(archsim_problem *problem, const char *path,
                                    const archsim_processor_list *named,
                                    archsim_mapping_result *mapped);

#endif
