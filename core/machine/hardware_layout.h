/* The inside of archsim_hardware: one layout for each part, shared by all its copies. */
#ifndef ARCHSIM_MACHINE_HARDWARE_LAYOUT_H
#define ARCHSIM_MACHINE_HARDWARE_LAYOUT_H

#include "core/machine/power.h"
#include "core/machine/storage.h"
#include "core/machine/topology.h"

/** What a layout counts. Each kind of arithmetic element adds the two tallies below. */
enum {
    ARCHSIM_TALLY_ELEMENTS,
    ARCHSIM_TALLY_CHANNELS,
    ARCHSIM_TALLY_MEMORIES,
    ARCHSIM_TALLY_NODES,
    ARCHSIM_TALLY_PLAIN_NODES, /* with cores and no accelerator */
    ARCHSIM_TALLY_KINDS
};

static inline size_t archsim_tally_slots(size_t kind)
{
    return ARCHSIM_TALLY_KINDS + 2 * kind;
}

/** Nodes that have the kind; for "cpu", only those that are not plain. */
static inline size_t archsim_tally_nodes(size_t kind)
{
    return ARCHSIM_TALLY_KINDS + 2 * kind + 1;
}

typedef struct archsim_layout archsim_layout;

/** The copies of one declared link. Copy i has the 2 * cables channels from channel + 2 cables i.
 */
typedef struct {
    archsim_link_spec spec;
    const archsim_link *link;
    int64_t cables, copies, channel;
    const struct archsim_member_group
        *spoke;        /* whose copies it joins to a hub; else they are edges, */
    size_t first_edge; /* from this one on */
} archsim_link_group;

/** The copies of one member. */
typedef struct archsim_member_group {
    const archsim_member *member;
    archsim_layout *inner;
    int64_t count;
    int64_t first_piece; /* or in a topology, first vertex */

    /* An endpoint of a topology, or a spoke: a member whose one link goes from each copy to one
     * hub. */
    const archsim_link_group *access; /* NULL for an endpoint that is wired directly */
    archsim_element port;             /* inside each copy */
    archsim_element hub;
    bool port_forwards;
    bool is_spoke, leaves_hub; /* the link's forward direction is from the hub */
} archsim_member_group;

/** One copy of a link, or one direction of a listed route, between two elements of the layout. */
typedef struct {
    archsim_element from, to;
    int32_t source; /* the number of its bundle or its route */
    bool is_route, reversed;
} archsim_edge;

typedef struct {
    archsim_network network;
    /* Level i's copies are numbered as the kind numbers them, and each has room for `cables`. */
    archsim_link_group levels[ARCHSIM_MAX_DIMENSIONS + 1];
    archsim_link_group backplane;                           /* its link is NULL if there is none */
    archsim_link_spec far_ends[ARCHSIM_MAX_DIMENSIONS + 1]; /* the levels' links, with no latency */
    bool has_cards; /* its nodes have several links, of which ranks take the nearest */
} archsim_interconnect;

/** A part, or one element. Elements and channels are numbered from its start, own channels first.
 */
struct archsim_layout {
    const archsim_part *part;   /* NULL for an element, */
    archsim_element_spec *spec; /* which has this */
    int64_t *total;             /* for each tally */
    bool is_node, holds_nodes;
    double memory_bytes, peak_flop_per_s; /* of its cores, if it has any */
    archsim_element **slots;              /* for each kind; made when first asked for */

    archsim_power power;        /* its own */
    archsim_power summed_power; /* with all inside it, unless it holds nodes */
    double shared_w;            /* of what no node holds */
    bool states_power;

    archsim_member_group *groups;
    size_t group_count;
    int64_t *first; /* for each tally, a row of group_count + 1 running sums */
    archsim_link_group *bundles;
    int64_t own_channels;
    archsim_interconnect *interconnect; /* if it has a topology; else it has the following */

    ARCHSIM_ARRAY(archsim_edge) edges;
    archsim_map listed; /* from a pair of pieces to the edge of their listed route */
    /* An island is a connected share of a layout; a piece is one island of one copy of a member. */
    int64_t piece_count, island_count;
    int32_t *island_of_piece; /* NULL if it is all one island */

    struct archsim_graph *graph;       /* made for the first search */
    struct archsim_route_cache *cache; /* made for the first route */
};

struct archsim_hardware {
    const archsim_machine *machine;
    archsim_arena arena;
    archsim_env env;
    size_t tally_count;
    archsim_layout **layouts; /* for each part; NULL for one that is not used */
    archsim_layout *root;
    archsim_timing timing;
    archsim_batch batch;
    archsim_storage storage;
    int64_t listed_links;
    double pue;
};

static inline const int64_t *archsim_layout_first(const archsim_layout *layout, size_t tally)
{
    return layout->first + tally * (layout->group_count + 1);
}

/** Where something lies in a layout: at `rest` inside one copy of a member. */
typedef struct {
    const archsim_member_group *group;
    int64_t copy, rest;
} archsim_spot;

/** Find item `number` of a tally. Not for an element's layout, nor for a part's own channels. */
static inline archsim_spot archsim_layout_locate(const archsim_layout *layout, size_t tally,
                                                 int64_t number)
{
    const int64_t *first = archsim_layout_first(layout, tally);
    size_t low = 0;
    for (size_t span = layout->group_count; span > 1; span -= span / 2)
        low += first[low + span / 2] <= number ? span / 2 : 0;
    const archsim_member_group *group = &layout->groups[low];
    int64_t each = group->inner->total[tally];
    number -= first[low];
    if (number < each)
        return (archsim_spot){group, 0, number};
    return (archsim_spot){group, number / each, number % each};
}

static inline archsim_spot archsim_layout_spot(const archsim_layout *layout, int64_t element)
{
    return archsim_layout_locate(layout, ARCHSIM_TALLY_ELEMENTS, element);
}

/** How many items of a tally come before a spot's copy. */
static inline int64_t archsim_layout_before(const archsim_layout *layout, size_t tally,
                                            archsim_spot spot)
{
    return archsim_layout_first(layout, tally)[spot.group - layout->groups] +
           spot.copy * spot.group->inner->total[tally];
}

/** The element at a spot's `rest`. */
static inline archsim_element archsim_layout_element(const archsim_layout *layout,
                                                     archsim_spot spot)
{
    return (archsim_element)(archsim_layout_before(layout, ARCHSIM_TALLY_ELEMENTS, spot) +
                             spot.rest);
}

/* hardware.c */

/** A time, size or count that may be left out. */
archsim_status archsim_hardware_amount(const archsim_hardware *hardware, const archsim_expr *expr,
                                       double otherwise, double *amount, archsim_error *err);

/* power.c */

/** Once the part's nodes are counted. */
archsim_status archsim_layout_evaluate_power(archsim_hardware *hardware, archsim_layout *layout,
                                             archsim_error *err);
archsim_status archsim_hardware_evaluate_pue(archsim_hardware *hardware, archsim_error *err);

/* storage.c */

/** Once the root is laid out. */
archsim_status archsim_hardware_evaluate_storage(archsim_hardware *hardware, archsim_error *err);

/** Of the channel that is `number` past the root's. */
archsim_path archsim_storage_channel_path(const archsim_hardware *hardware, int64_t number);

/* hardware_nodes.c */

const archsim_element_spec *archsim_layout_spec(const archsim_layout *layout, int64_t element);

static inline bool archsim_layout_forwards(const archsim_layout *layout, int64_t element)
{
    return archsim_layout_spec(layout, element)->role != ARCHSIM_ARITHMETIC;
}

/** The element that is item `number` of a tally of elements. */
archsim_element archsim_layout_nth(const archsim_layout *layout, size_t tally, int64_t number);

/** Fill in the totals and running sums, once the groups and own channels are known. */
archsim_status archsim_layout_add_up(const archsim_hardware *hardware, archsim_layout *layout,
                                     size_t first_tally, size_t end_tally, archsim_error *err);
void archsim_layout_count_nodes(const archsim_hardware *hardware, archsim_layout *layout);

archsim_status archsim_layout_slots(archsim_hardware *hardware, archsim_layout *layout,
                                    const char *kind, archsim_slots *slots, archsim_error *err);

/* hardware_census.c */

void archsim_layout_take_census(archsim_layout *layout);

/* hardware_speeds.c */

/** in_network for a link between nodes; inside a node all counts as memory. */
archsim_speed_kind archsim_link_speed_kind(const archsim_hardware *hardware,
                                           const archsim_link *link, archsim_speed_kind in_network);

/* hardware_link.c */

archsim_status archsim_link_group_evaluate(archsim_hardware *hardware, const archsim_link *link,
                                           archsim_link_group *bundle, archsim_error *err);

/** Give a bundle whose copies are counted the layout's next channels. */
archsim_status archsim_layout_take_channels(archsim_layout *layout, archsim_link_group *bundle,
                                            archsim_error *err);

static inline int64_t archsim_link_group_channel(const archsim_link_group *bundle, int64_t copy,
                                                 int64_t cable, bool backward)
{
    return bundle->channel + 2 * (copy * bundle->cables + cable) +
           (backward && bundle->link->duplex == ARCHSIM_FULL_DUPLEX);
}

/* hardware_wiring.c */

/** Resolve the ends of a part's links and routes, and number the channels. */
archsim_status archsim_layout_wire(archsim_hardware *hardware, archsim_layout *layout,
                                   archsim_error *err);

/* hardware_islands.c */

archsim_status archsim_layout_find_islands(archsim_hardware *hardware, archsim_layout *layout,
                                           archsim_error *err);

/** The piece of an element, or for an element of a spoke, of its hub. */
int64_t archsim_layout_piece(const archsim_layout *layout, int64_t element);

/** An error that names an element which the rest of the layout does not reach, if there is one. */
archsim_status archsim_layout_check_joined(const archsim_layout *layout, archsim_error *err);

static inline uint64_t archsim_pair_key(int64_t a, int64_t b)
{
    return (uint64_t)a << 32 | (uint64_t)b;
}

/* hardware_interconnect.c */

/** Size the topology, once the endpoints' groups are known; then count the switches' groups. */
archsim_status archsim_interconnect_plan(archsim_hardware *hardware, archsim_layout *layout,
                                         archsim_error *err);
archsim_status archsim_interconnect_wire(archsim_hardware *hardware, archsim_layout *layout,
                                         archsim_error *err);

/** An endpoint's copy, with its port as `rest`, or a switch. */
archsim_spot archsim_interconnect_spot(const archsim_layout *layout, int64_t vertex);

/* hardware_path.c */

/** What a path leads to: a copy of a layout, and its first element. */
typedef struct {
    archsim_layout *layout;
    archsim_element first;
} archsim_target;

/** How many things an endpoint's [*] stand for; 1 if it has none. */
int64_t archsim_layout_spread(const archsim_layout *layout, const archsim_endpoint *endpoint);

/** The element that is the `which`th of those. */
archsim_status archsim_layout_resolve(archsim_layout *layout, const archsim_endpoint *endpoint,
                                      int64_t which, const archsim_env *env,
                                      archsim_location location, archsim_element *element,
                                      archsim_error *err);

archsim_path archsim_layout_path(const archsim_layout *layout, int64_t element);

/** What a channel belongs to. Ends are -1 for a link that has none. */
typedef struct {
    const archsim_link_group *bundle;
    int64_t cable;
    bool backward;
    archsim_element ends[2]; /* going forward */
} archsim_channel_owner;

archsim_channel_owner archsim_layout_channel(const archsim_layout *layout, int64_t number);

#endif
