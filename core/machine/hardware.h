/* A machine with its parameters set: all that the engine asks of it. */
#ifndef ARCHSIM_MACHINE_HARDWARE_H
#define ARCHSIM_MACHINE_HARDWARE_H

#include "archsim/model.h"
#include "core/machine/provenance.h"

/**
 * Elements and links are numbered by arithmetic over the nested parts, never listed, so creating
 * one costs by the size of the file and not of the machine. It caches routes: one for each thread.
 */
typedef struct archsim_hardware archsim_hardware;

typedef int32_t archsim_element;

typedef struct {
    const char *name;
    archsim_type type;
    double rate_per_s;
} archsim_offer;

/** What all copies of one declared element have in common. Lives as long as the hardware. */
typedef struct {
    const char *declaration; /* unique in the machine, and readable: "socket/core" */
    archsim_location location;
    enum {
        ARCHSIM_MEMORY,
        ARCHSIM_CACHE,
        ARCHSIM_ARITHMETIC,
        ARCHSIM_SWITCH
    } role;
    const char *name;      /* "core" */
    const char *kind;      /* of an arithmetic element: "cpu" for a core, else an accelerator's */
    double capacity_bytes; /* infinite if not stated */
    double holds[ARCHSIM_TYPE_COUNT]; /* items of each type; infinite if not stated */
    const archsim_offer *offers;
    size_t offer_count;
} archsim_element_spec;

/** The rate for the very type, else one for any type, else a wider type's; 0 if there is none. */
double archsim_offered_rate(const archsim_element_spec *spec, const char *op, archsim_type type);

/** What all copies of one declared link have in common. Lives as long as the hardware. */
typedef struct {
    const char *declaration; /* unique in the machine, and readable: "socket/l3 - ram" */
    archsim_location location;
    double latency_s;
    double cost_s;            /* of the link's time, for each message */
    double bandwidth_bytes_s; /* infinite if not stated */
    bool unshared;            /* it limits each transfer, and they do not compete */
    bool cached; /* its speeds were measured on one buffer, which the caches held if they could */
    const struct archsim_link_speeds *speeds; /* by type and block size; may be NULL */
    /* Above 0, a channel stands for so many such links, which carry even shares of its traffic. */
    double pooled;
} archsim_link_spec;

/** bandwidth(type, bytes), from the measured speeds where there are some. */
double archsim_link_bandwidth(const archsim_link_spec *link, archsim_type type, double bytes);

typedef struct {
    /* What transfers compete for: one direction of one link, or both if it is half-duplex. */
    int64_t channel;
    const archsim_link_spec *link;
} archsim_hop;

typedef ARCHSIM_ARRAY(archsim_hop) archsim_hops;

/** The rules by which the machine passes messages. */
typedef struct {
    const char *name;      /* a row of the engine's table of timing rules: "sharing", "loggops" */
    double buffered_bytes; /* a message under this does not hold its sender */
    double eager_bytes;    /* a message under this leaves before its receive is posted */
    double L_s, o_s, g_s, G_s, O_s, S_bytes; /* LogGOPS only */
    /* A rank's own work in a collective: for each message, in packing, and in combining. */
    double overhead_s, copy_bytes_s, reduction_bytes_s;
    double launch_s, ll_efficiency, switch_reduces; /* NCCL's */
} archsim_timing;

/** The global slots that every machine starts with. */
enum {
    ARCHSIM_MACHINE_CORES,    /* given: the cores that the run asks for */
    ARCHSIM_MACHINE_SLOWDOWNS /* a parameter for each archsim_speed_kind: slowdown.compute... */
};

double archsim_hardware_slowdown(const archsim_hardware *hardware, archsim_speed_kind kind);

/** The kinds of speed that follow a parameter of the machine, as bits. */
archsim_status archsim_hardware_speed_kinds(const archsim_hardware *hardware, size_t param,
                                            unsigned *kinds, archsim_error *err);

/** The name of the machine that it was made from. */
const char *archsim_hardware_name(const archsim_hardware *hardware);

const archsim_params *archsim_machine_params(const archsim_machine *machine);

/** False if the machine is the same whatever the number of cores asked for. */
bool archsim_machine_grows(const archsim_machine *machine);

/** Whether a hostfile's line without a count is one process, as it is to smpirun. */
bool archsim_machine_hosts_singly(const archsim_machine *machine);

/** Evaluate and check the machine: values holds one resolved value for each parameter. */
archsim_status archsim_hardware_create(const archsim_machine *machine, const archsim_value *values,
                                       archsim_hardware **out, archsim_error *err);
void archsim_hardware_destroy(archsim_hardware *hardware);

/** The same from settings, which must all name the machine's own parameters. */
archsim_status archsim_hardware_configure(const archsim_machine *machine, int64_t cores,
                                          const archsim_setting *settings, size_t setting_count,
                                          archsim_hardware **out, archsim_error *err);

typedef struct {
    const char *name, *about;       /* about may be NULL */
    const char *kind;               /* of the accelerators that it is for; NULL for plain nodes */
    double most_nodes, most_time_s; /* infinite if not stated */
    double charge;                  /* for a core-hour; NAN if not stated */
    const char *unit;               /* of the charge; may be NULL */
    bool whole_nodes;               /* it allocates and charges them */
    bool restricted;                /* by permission, or for special cases only */
} archsim_queue;

/** What the machine says of its batch system. */
typedef struct {
    const char *scheduler; /* "pbs", "slurm" or NULL */
    double charge;         /* for a core-hour; NAN if not stated */
    const char *unit;      /* of the charge; may be NULL */
    bool whole_nodes;      /* as for a queue that does not say */
    const archsim_queue *queues;
    size_t queue_count;
    bool needs_account; /* every job must name one */
} archsim_batch;

const archsim_batch *archsim_hardware_batch(const archsim_hardware *hardware);

const archsim_timing *archsim_hardware_timing(const archsim_hardware *hardware);

/** The rules for collectives, and the values of the parameters that they may read. */
const struct archsim_library *archsim_hardware_library(const archsim_hardware *hardware,
                                                       const archsim_value **globals);

const archsim_element_spec *archsim_hardware_element(const archsim_hardware *hardware,
                                                     archsim_element element);

/**
 * Append the hops from one element to another. There are none from an element to itself, unless the
 * machine gives its node a loopback, as SimGrid platforms do.
 */
archsim_status archsim_hardware_route(archsim_hardware *hardware, archsim_element from,
                                      archsim_element to, archsim_hops *hops, archsim_error *err);

/** A message between two ranks' memories. Each end takes the card that is nearest to its slot. */
archsim_status archsim_hardware_route_ranks(archsim_hardware *hardware,
                                            const archsim_element memories[2],
                                            const archsim_element slots[2], archsim_hops *hops,
                                            archsim_error *err);

/** Slots of one node with equal numbers here use the same network cards. */
int64_t archsim_hardware_card(const archsim_hardware *hardware, archsim_element slot);

enum {
    ARCHSIM_MAX_CACHE_LEVELS = 6
};

/** An arithmetic element's home: its nearest memory that is not a cache. */
typedef struct {
    archsim_element memory;
    struct {
        archsim_element element;
        size_t hops_before;             /* of the route from the memory to the arithmetic element */
    } caches[ARCHSIM_MAX_CACHE_LEVELS]; /* in that route's order */
    size_t cache_count;
} archsim_home;

/** Also appends the route from the home memory to the element, unless hops is NULL. */
archsim_status archsim_hardware_home(archsim_hardware *hardware, archsim_element arithmetic,
                                     archsim_home *home, archsim_hops *hops, archsim_error *err);

/** The arithmetic elements of one kind in one node or other part, socket by socket. */
typedef struct {
    archsim_element first;          /* the part's lowest element, which identifies it */
    const archsim_element *offsets; /* from first; they live as long as the hardware */
    size_t count;
} archsim_slots;

/**
 * Nodes that have elements of a kind, and those elements. For "cpu", plain nodes come first.
 * With NULL for the kind, archsim_hardware_node_count counts all nodes.
 */
int64_t archsim_hardware_node_count(const archsim_hardware *hardware, const char *kind);
int64_t archsim_hardware_slot_count(const archsim_hardware *hardware, const char *kind);
archsim_status archsim_hardware_node(archsim_hardware *hardware, const char *kind, int64_t index,
                                     archsim_slots *slots, archsim_error *err);

/** The lowest element of the node that holds an element. */
archsim_element archsim_hardware_node_of(const archsim_hardware *hardware, archsim_element element);

/** The machine's kinds of arithmetic element but "cpu", in turn; then NULL. */
const char *archsim_hardware_accelerator_kind(const archsim_hardware *hardware, size_t index);

/** The nodes that are copies of one part. */
typedef struct {
    const char *name, *about; /* about may be NULL */
    const char *first;        /* the path of the first: "gpu_node[0]" */
    archsim_element first_element;
    int64_t count;
    int64_t cores; /* this and the following are of one node */
    bool accelerated;
    double memory_bytes;    /* without that of accelerators; infinite if not stated */
    double peak_flop_per_s; /* of its cores, for doubles */
    const struct archsim_layout *layout;
} archsim_node_kind;

/** In the order of the file. They live as long as the hardware. */
archsim_status archsim_hardware_node_kinds(archsim_hardware *hardware,
                                           const archsim_node_kind **out, size_t *count,
                                           archsim_error *err);

/** Resolve a path such as "node[3]/ram". For a part, *element is its first memory. */
archsim_status archsim_hardware_find(archsim_hardware *hardware, const char *path,
                                     archsim_location location, archsim_element *element,
                                     archsim_error *err);

/** The elements of a kind in the part that path names, or the one arithmetic element it names. */
archsim_status archsim_hardware_find_slots(archsim_hardware *hardware, const char *path,
                                           const char *kind, archsim_location location,
                                           archsim_slots *slots, archsim_error *err);

typedef struct {
    char text[512];
} archsim_path;

archsim_path archsim_hardware_element_path(const archsim_hardware *hardware,
                                           archsim_element element);

/** "node[0]/nic -> switch[0]", or the name of a link that has no endpoints. */
archsim_path archsim_hardware_channel_path(const archsim_hardware *hardware, int64_t channel);

#endif
