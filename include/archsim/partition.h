/* Splitting a mesh for a machine, and how the usual ways compare. */
#ifndef ARCHSIM_PARTITION_H
#define ARCHSIM_PARTITION_H

#include "archsim/mesh.h"
#include "archsim/study.h"

ARCHSIM_BEGIN_DECLS

/** How good one partition is. */
typedef struct {
    const char *method; /* as -D method takes it, or "file" */
    const char *about;
    double step_s;         /* simulated; infinite if it does not fit the memories */
    double imbalance;      /* the most by which a part exceeds its share: 0.03 for 3% */
    int64_t cut, node_cut; /* the weight of the edges between parts, and between nodes */
    int64_t messages;      /* in one step */
    double halo_bytes;     /* in those messages */
} archsim_partition_score;

/** One part of a partition. */
typedef struct {
    const char *element; /* the first core of its process */
    int64_t node;        /* in the order in which the machine's nodes are filled */
    int64_t weight;      /* its cells, if they have no weights */
    double share;        /* the weight that its speed and its memory call for */
    int64_t neighbours;
    double work_s, transfer_s; /* in one step */
} archsim_mesh_part;

typedef struct archsim_partitioning {
    archsim_subject subject;
    archsim_forecast step; /* of the result */
    int64_t cores, nodes;
    const archsim_mesh *mesh; /* borrowed from the algorithm */
    const int32_t *ranks;     /* by cell; with one thread for each process, these are the cores */
    const archsim_mesh_part *parts;
    size_t part_count;
    const archsim_partition_score *scores; /* the result's comes first */
    size_t score_count;
} archsim_partitioning;

/** The algorithm must be a mesh. The parts that it has from a file are only compared. */
archsim_status archsim_partition(const archsim_machine *machine, const archsim_algorithm *algorithm,
                                 const archsim_study_options *options, archsim_partitioning **out,
                                 archsim_error *err);
void archsim_partitioning_destroy(archsim_partitioning *partitioning);

ARCHSIM_END_DECLS

#endif
