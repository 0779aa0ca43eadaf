/* What a topology must provide: its size, its routing rule and the ends of its links. */
#ifndef ARCHSIM_MACHINE_TOPOLOGY_H
#define ARCHSIM_MACHINE_TOPOLOGY_H

#include "core/machine/machine.h"

enum {
    ARCHSIM_MAX_DIMENSIONS = 30
};

/**
 * A topology with its numbers set. An endpoint is one copy of a wired member. Switches are numbered
 * through all tiers. Vertex v is endpoint v, or beyond the endpoints, switch v - endpoints.
 */
typedef struct {
    const archsim_topology *topology;
    int64_t endpoints, per_switch;
    int64_t shape[ARCHSIM_MAX_DIMENSIONS], up[ARCHSIM_MAX_DIMENSIONS];

    /* Filled in by the kind. */
    int64_t room;                              /* the most endpoints */
    int64_t switches[ARCHSIM_MAX_DIMENSIONS];  /* in each tier */
    int64_t links[ARCHSIM_MAX_DIMENSIONS + 1]; /* of each level, a bound on their numbers, or 0 */
    int level_count;

    int64_t cables[ARCHSIM_MAX_DIMENSIONS + 1]; /* the most in parallel, once the links are known */
} archsim_network;

typedef struct archsim_walk archsim_walk;

/** Cross a link to a vertex. Of parallel links, the one at cable modulo their count is taken. */
void archsim_walk_cross(archsim_walk *walk, int level, int64_t link, bool backward, int64_t cable,
                        int64_t vertex);

/**
 * Where routing is adaptive: use one end of a pool of links, whose number is that of no single
 * link. A hop loads the pools at both its ends, and `crosses` one of them, which adds the latency.
 */
void archsim_walk_pool(archsim_walk *walk, int level, int64_t link, bool arriving, bool crosses);

/** Say that there is no route. */
void archsim_walk_give_up(archsim_walk *walk);

typedef struct archsim_topology_kind {
    const char *name;
    const char *shape;       /* what the shape lists, for messages; NULL if it takes none */
    size_t dimensions;       /* that the shape must have; 0 for any number */
    const char *const *tier; /* names of the lowest and the highest; NULL if there is one tier */
    bool direct;             /* without per_switch, nodes are joined to each other */

    /** Sizes may saturate at INT64_MAX: the caller refuses what is too large. */
    void (*plan)(archsim_network *network);

    /** Walk from one vertex to another. Spread, the destination's number, breaks ties. */
    void (*route)(const archsim_network *network, int64_t from, int64_t to, int64_t spread,
                  archsim_walk *walk);

    /** The vertices that a link joins, going forward. Link i of level 0 leaves endpoint i / up[0].
     */
    void (*ends)(const archsim_network *network, int level, int64_t link, int64_t ends[2]);

    /** The links of a level that adaptive routing uses as one; NULL if it has no such routing. */
    int64_t (*pool)(const archsim_network *network, int level);
} archsim_topology_kind;

/** The product of two counts, or INT64_MAX if that is less. */
static inline int64_t archsim_count_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

#endif
