/* A machine as its file describes it, and the builder that every reader uses. */
#ifndef ARCHSIM_MACHINE_MACHINE_H
#define ARCHSIM_MACHINE_MACHINE_H

#include "core/base/map.h"
#include "core/machine/hardware.h"

enum {
    ARCHSIM_MAX_ELEMENTS = 1000000000,
    ARCHSIM_MAX_LISTED_LINKS = 10000000, /* outside topologies and plain stars */
    ARCHSIM_MAX_PARALLEL_LINKS = 4096,
    ARCHSIM_MAX_NESTING = 64,
    ARCHSIM_MAX_KINDS = 32
};

typedef struct archsim_part archsim_part;

typedef struct {
    const char *name;
    archsim_type type;
    const archsim_expr *rate;
} archsim_operation_rate;

/** An element, or a use of another part, in one or many copies. */
typedef struct {
    /* NULL for a single copy of a part whose members count as those of the part around it. */
    const char *name;
    /* If not NULL, copy i is called name, first_number + i, suffix: "node-7.example.org". */
    const char *suffix;
    int64_t first_number;
    archsim_location location;
    const archsim_expr *count; /* NULL for one copy, whose path has no index */
    const archsim_part *part;  /* NULL for an element, which the rest describes */

    int role;    /* as in archsim_element_spec */
    size_t kind; /* of an arithmetic element: its number in the machine's kinds */
    const char *declaration;
    const archsim_expr *capacity;
    const archsim_expr *const *holds; /* NULL, or one for each type */
    const archsim_operation_rate *operations;
    size_t operation_count;
} archsim_member;

typedef struct {
    size_t member;
    const archsim_expr *index; /* NULL for the only copy, or for every one */
    bool every;
} archsim_path_step;

/** A path down from a part. One that ends at a part means that part's first memory. */
typedef struct {
    const archsim_path_step *steps;
    size_t count;
    const char *text;
} archsim_endpoint;

/** The links inside it are made once for each value of local slot `depth`. */
typedef struct archsim_link_loop {
    const struct archsim_link_loop *outer;
    const archsim_expr *times;
    int depth;
} archsim_link_loop;

typedef struct {
    archsim_type type;
    const archsim_expr *size, *bandwidth;
} archsim_measured_speed;

/** In a topology, level 0 joins nodes to switches, and higher levels join switches. */
enum {
    ARCHSIM_LEVEL_REST = -1,  /* every level that has no link of its own */
    ARCHSIM_LEVEL_SWITCH = -2 /* one inside each switch, which all its traffic crosses */
};

typedef struct {
    const char *name; /* needed only without endpoints */
    const char *declaration;
    archsim_location location;
    const archsim_part *part; /* set by the builder, with its number there */
    size_t number;

    archsim_endpoint from, to; /* of no steps in a topology, and for listed routes */
    const archsim_link_loop *loop;
    bool matching; /* with [*] at both ends: the first to the first, not each to each */
    int level;
    const archsim_member *only; /* of level 0: the one member that it serves, or NULL */

    const archsim_expr *count, *bandwidth, *latency, *cost; /* each may be NULL */
    enum {
        ARCHSIM_FULL_DUPLEX,
        ARCHSIM_HALF_DUPLEX,
        ARCHSIM_ONE_WAY
    } duplex;
    bool unshared, cached;
    const archsim_measured_speed *speeds;
    size_t speed_count;
    const char *speed_method;
} archsim_link;

typedef struct {
    const archsim_link *link; /* of the route's part, or of one of that part's hosts */
    bool backward;
} archsim_via;

/** Carries what goes from the member that holds one gateway to the member that holds the other. */
typedef struct {
    archsim_location location;
    archsim_endpoint from, to;
    const archsim_via *via;
    size_t via_count;
    bool symmetric; /* the way back crosses the same links backward, last first */
} archsim_listed_route;

typedef struct {
    const struct archsim_topology_kind *kind;
    archsim_location location;
    const archsim_expr *const *shape, *const *up; /* up may be NULL */
    size_t dimensions;
    const archsim_expr *per_switch; /* may be NULL */
    const char *switch_name; /* of a star's one switch, whose path then has no index; may be NULL */
    /* For each member that is wired, where inside it the link ends. The switches follow them. */
    const archsim_endpoint *ports;
    size_t port_count;
    /* As in SimGrid: a fat tree's cable down goes by the source, and a message from a memory to
     * itself goes out to the switch and back. */
    bool down_by_source, loops_at_switch;
    enum {
        ARCHSIM_BY_DESTINATION, /* as in SimGrid, it picks among all parallel links */
        ARCHSIM_STATIC,         /* ranks take their nearest card, and trunks carry even shares */
        ARCHSIM_ADAPTIVE        /* the same, and traffic spreads over all ways that are alike */
    } routing;
    bool loop_counts_once; /* such a loop crosses a half-duplex link once, not twice */
} archsim_topology;

typedef struct {
    archsim_location location;
    const archsim_expr *load, *watts;
} archsim_power_point_rule;

/** What a part draws, beside the parts inside it. All but `idle` may be NULL. */
typedef struct {
    archsim_location location;
    const archsim_expr *idle, *full, *off, *boot_time, *boot_energy;
    const archsim_power_point_rule *points; /* between idle and full */
    size_t point_count;
} archsim_power_rule;

typedef struct {
    archsim_names names;
    ARCHSIM_ARRAY(size_t) members; /* one for each name */
} archsim_member_index;

/** The number of the member that a name leads to, or -1. */
static inline int64_t archsim_member_find(const archsim_member_index *index, const char *name)
{
    int64_t number = archsim_names_find(&index->names, name);
    return number < 0 ? -1 : (int64_t)index->members.items[number];
}

struct archsim_part {
    const char *name;
    const char *about; /* may be NULL */
    archsim_location location;
    size_t number;
    int depth; /* of the parts inside it */
    bool is_node;
    enum {
        ARCHSIM_LISTED_FIRST, /* a listed route where there is one, else the shortest one */
        ARCHSIM_LISTED_ONLY,
        ARCHSIM_SHORTEST_ONLY,
        ARCHSIM_UP_AND_DOWN /* the same, and a link that leads both up and down counts once */
    } routing;
    const archsim_topology *topology; /* if not NULL, it alone wires the members */
    const archsim_power_rule *power;  /* may be NULL */

    /* For a part that is used once, where: its routes may then cross its host's links. */
    const archsim_part *host;
    size_t host_member;

    ARCHSIM_ARRAY(archsim_member *) members;
    ARCHSIM_ARRAY(archsim_link *) links;
    ARCHSIM_ARRAY(archsim_listed_route) routes;
    archsim_member_index plain;     /* the members that have plain names */
    archsim_member_index hidden;    /* the nameless members, by each plain name inside them */
    ARCHSIM_ARRAY(size_t) numbered; /* the members that are numbered, or nameless around such */
};

typedef struct {
    const char *name, *about;
    const char *kind;                 /* as in archsim_queue */
    const archsim_expr *nodes, *time; /* the most; NULL for no limit */
    const archsim_expr *charge;       /* for a core-hour; NULL for the machine's */
    const char *unit;                 /* of the charge; NULL for the machine's */
    bool whole_nodes;                 /* it allocates and charges them */
    bool restricted;                  /* by permission, or for special cases only */
} archsim_queue_rule;

typedef struct {
    archsim_location location;
    archsim_endpoint at; /* of no steps if it is reached over no network */
    /* Each may be NULL. */
    const archsim_expr *bandwidth, *read_bandwidth, *node_bandwidth, *stripe_bandwidth, *latency;
} archsim_storage_rule;

struct archsim_machine {
    archsim_arena arena;
    const char *name, *about;
    const char *source; /* the file's content, */
    size_t source_size;
    const char *format; /* and the name of its reader */
    archsim_params params;
    archsim_provenance provenance;
    bool builtin;     /* loaded by its built-in name */
    const char *like; /* the built-in whose shipped calibrations it carries; may be NULL */
    bool grows;
    bool hosts_singly;
    bool may_be_apart; /* it need not be connected */

    ARCHSIM_ARRAY(archsim_part *) parts;
    const archsim_part *root;
    archsim_names kinds; /* "cpu" is the first */
    archsim_names declarations;
    ARCHSIM_ARRAY(int) declaration_uses;

    struct {
        const char *name;
        const archsim_expr *buffered, *eager, *L, *o, *g, *G, *O, *S; /* each may be NULL */
        const archsim_expr *overhead, *copy, *reduction;              /* and so may these */
        const archsim_expr *launch, *ll_efficiency, *switch_reduces;
    } timing;
    /* The rules that choose collectives' methods: one for each choice of a parameter. */
    const struct archsim_library *const *libraries;
    size_t library_slot;
    const struct archsim_library *own_library; /* the file's; may be NULL */
    const char *usual_library;                 /* the parameter's default, if the file has none */
    const char *scheduler;                     /* "pbs", "slurm" or NULL */
    const archsim_expr *charge;                /* for a core-hour; may be NULL */
    const char *charge_unit;                   /* may be NULL */
    bool whole_nodes, needs_account;
    ARCHSIM_ARRAY(archsim_queue_rule) queues;
    const archsim_storage_rule *storage; /* may be NULL */
    const archsim_expr *pue;             /* may be NULL */
    archsim_location pue_location;

    ARCHSIM_ARRAY(const char *) warnings; /* "file:line: what is not modelled" */
    ARCHSIM_ARRAY(const char *) files;    /* all that were read */
};

/* The builder. Strings and expressions that it is given must live in the machine's arena. */

/** A machine with no parts, and only the parameters that all have. */
archsim_status archsim_machine_create(archsim_machine **out, archsim_error *err);

/** A part is filled first, and then used in others or made the root. */
archsim_status archsim_machine_add_part(archsim_machine *machine, const char *name,
                                        archsim_location location, archsim_part **out,
                                        archsim_error *err);

/** The number of a kind of arithmetic element, new if need be. */
archsim_status archsim_machine_add_kind(archsim_machine *machine, const char *name,
                                        archsim_location location, size_t *kind,
                                        archsim_error *err);

archsim_status archsim_machine_warn(archsim_machine *machine, archsim_location location,
                                    archsim_error *err, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/** The copy is the last of part->members. */
archsim_status archsim_part_add_member(archsim_machine *machine, archsim_part *part,
                                       const archsim_member *member, archsim_error *err);

/** The copy is the last of part->links. Its declaration is made from its name or its ends. */
archsim_status archsim_part_add_link(archsim_machine *machine, archsim_part *part,
                                     const archsim_link *link, archsim_error *err);

/** Wire all members so far, one for each of topology->ports, and add the switches. */
archsim_status archsim_part_set_topology(archsim_machine *machine, archsim_part *part,
                                         const archsim_topology *topology, archsim_error *err);

/** Resolve a path such as "node[i + 1]/ram" or "core[*]"; its indices are compiled in scope. */
archsim_status archsim_part_endpoint(const archsim_part *part, const char *path,
                                     const archsim_scope *scope, archsim_location location,
                                     archsim_arena *arena, archsim_endpoint *endpoint,
                                     archsim_error *err);

/** How many of its steps are [*]. */
size_t archsim_endpoint_wildcards(const archsim_endpoint *endpoint);

#endif
