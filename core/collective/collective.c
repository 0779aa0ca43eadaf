/* The patterns follow Thakur, Rabenseifner and Gropp, "Optimization of collective communication
 * operations in MPICH" (2005), as do the sizes at which the defaults change. */
#include "core/collective/collective.h"

#include <string.h>

#include "core/base/array.h"

typedef archsim_collective_view view;

static int32_t wrap(const view *v, int64_t member)
{
    return (int32_t)((member % v->members + v->members) % v->members);
}

static int32_t ceil_log2(int32_t n)
{
    return n <= 1 ? 0 : 32 - __builtin_clz((unsigned)n - 1);
}

static int32_t floor_log2(int32_t n)
{
    return 31 - __builtin_clz((unsigned)n);
}

static int32_t fewer(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static void send_to(archsim_round *round, int32_t member, double bytes)
{
    round->to = member;
    round->send_count = 1;
    round->bytes = bytes;
}

static void receive_from(archsim_round *round, int32_t member)
{
    round->from = member;
    round->receive_count = 1;
}

static bool shift(const view *v, int64_t distance, double bytes, archsim_round *round)
{
    send_to(round, wrap(v, v->member + distance), bytes);
    receive_from(round, wrap(v, v->member - distance));
    return true;
}

static view split_among_members(const view *v)
{
    return (view){v->member, v->members, v->bytes / v->members, v->per_node};
}

/* One level of a binomial tree. With `blocks`, a message holds a block for each member below. */
static bool tree_level(const view *v, int32_t level, bool down, bool blocks, archsim_round *round)
{
    if (level < 0 || level >= ceil_log2(v->members))
        return false;
    int32_t span = 1 << level, child = v->member | span, parent = v->member & ~span;
    if (v->member % span != 0 || child >= v->members)
        return true;
    int32_t other = v->member == child ? parent : child;
    if (down == (v->member == parent))
        send_to(round, other, v->bytes * (blocks ? fewer(span, v->members - child) : 1));
    else
        receive_from(round, other);
    return true;
}

static bool broadcast_binomial(const view *v, int32_t index, archsim_round *round)
{
    return tree_level(v, ceil_log2(v->members) - 1 - index, true, false, round);
}

static bool scatter_binomial(const view *v, int32_t index, archsim_round *round)
{
    return tree_level(v, ceil_log2(v->members) - 1 - index, true, true, round);
}

static bool reduce_binomial(const view *v, int32_t index, archsim_round *round)
{
    return tree_level(v, index, false, false, round);
}

static bool gather_binomial(const view *v, int32_t index, archsim_round *round)
{
    return tree_level(v, index, false, true, round);
}

static bool from_root(const view *v, int32_t index, archsim_round *round)
{
    if (v->member == 0)
        *round = (archsim_round){.to = 1, .send_count = v->members - 1, .bytes = v->bytes};
    else
        receive_from(round, 0);
    return index == 0;
}

static bool to_root(const view *v, int32_t index, archsim_round *round)
{
    if (v->member == 0)
        *round = (archsim_round){.from = 1, .receive_count = v->members - 1};
    else
        send_to(round, 0, v->bytes);
    return index == 0;
}

static bool to_root_and_back(const view *v, int32_t index, archsim_round *round)
{
    return index == 0 ? to_root(v, 0, round) : from_root(v, index - 1, round);
}

static bool up_and_down_tree(const view *v, int32_t index, archsim_round *round)
{
    return reduce_binomial(v, index, round) ||
           broadcast_binomial(v, index - ceil_log2(v->members), round);
}

static bool chain(const view *v, int32_t index, archsim_round *round)
{
    if (index == 0 && v->member > 0)
        receive_from(round, v->member - 1);
    if (index == 1 && v->member + 1 < v->members)
        send_to(round, v->member + 1, v->bytes);
    return index < 2;
}

static bool ring(const view *v, int32_t index, archsim_round *round)
{
    return index < v->members - 1 && shift(v, 1, v->bytes, round);
}

static bool pairwise(const view *v, int32_t index, archsim_round *round)
{
    return index < v->members - 1 && shift(v, index + 1, v->bytes, round);
}

static bool all_at_once(const view *v, int32_t index, archsim_round *round)
{
    int32_t next = wrap(v, v->member + 1);
    *round = (archsim_round){next, v->members - 1, next, v->members - 1, v->bytes};
    return index == 0;
}

static bool dissemination(const view *v, int32_t index, archsim_round *round)
{
    return index < ceil_log2(v->members) && shift(v, 1 << index, 0, round);
}

static bool allgather_bruck(const view *v, int32_t index, archsim_round *round)
{
    if (index >= ceil_log2(v->members))
        return false;
    int32_t span = 1 << index;
    return shift(v, -span, v->bytes * fewer(span, v->members - span), round);
}

static bool alltoall_bruck(const view *v, int32_t index, archsim_round *round)
{
    if (index >= ceil_log2(v->members))
        return false;
    /* The blocks whose distance has this bit set. */
    int64_t span = (int64_t)1 << index, rest = v->members % (2 * span) - span;
    int64_t blocks = v->members / (2 * span) * span + (rest > 0 ? rest : 0);
    return shift(v, span, v->bytes * (double)blocks, round);
}

/* A butterfly needs a power of two, so the lowest members pair up, and the odd one of each pair
 * acts for both. */
static int32_t pair_count(const view *v)
{
    return v->members - (1 << floor_log2(v->members));
}

static bool pair_up(const view *v, bool inward, double bytes, archsim_round *round)
{
    if (v->member >= 2 * pair_count(v))
        return true;
    if (inward == (v->member % 2 == 0))
        send_to(round, v->member ^ 1, bytes);
    else
        receive_from(round, v->member ^ 1);
    return true;
}

/* The member's number in the butterfly, or -1 if it sits out. */
static int32_t butterfly_number(const view *v)
{
    if (v->member >= 2 * pair_count(v))
        return v->member - pair_count(v);
    return v->member % 2 ? v->member / 2 : -1;
}

static bool butterfly(const view *v, int32_t level, double bytes, archsim_round *round)
{
    if (butterfly_number(v) < 0)
        return true;
    int32_t number = butterfly_number(v) ^ (1 << level);
    int32_t partner = number < pair_count(v) ? 2 * number + 1 : number + pair_count(v);
    send_to(round, partner, bytes);
    receive_from(round, partner);
    return true;
}

static bool recursive_doubling(const view *v, int32_t index, archsim_round *round)
{
    int32_t levels = floor_log2(v->members);
    if (index == 0 || index == levels + 1)
        return pair_up(v, index == 0, v->bytes, round);
    return index <= levels && butterfly(v, index - 1, v->bytes, round);
}

static bool allgather_doubling(const view *v, int32_t index, archsim_round *round)
{
    int32_t levels = floor_log2(v->members);
    if (index == 0 || index == levels + 1)
        return pair_up(v, index == 0, v->bytes * (index == 0 ? 1 : v->members), round);
    if (index > levels)
        return false;
    int32_t span = 1 << (index - 1), pairs_held = pair_count(v) - (butterfly_number(v) & -span);
    int32_t blocks = span + (pairs_held > 0 ? fewer(pairs_held, span) : 0);
    return butterfly(v, index - 1, v->bytes * blocks, round);
}

static bool rabenseifner(const view *v, int32_t index, archsim_round *round)
{
    int32_t levels = floor_log2(v->members);
    if (index == 0 || index == 2 * levels + 1)
        return pair_up(v, index == 0, v->bytes, round);
    int32_t level = index <= levels ? index - 1 : 2 * levels - index;
    return level >= 0 && butterfly(v, level, v->bytes / (2 << level), round);
}

static bool allreduce_ring(const view *v, int32_t index, archsim_round *round)
{
    return index / 2 < v->members - 1 && shift(v, 1, v->bytes / v->members, round);
}

/* Each node reduces to its first member; those double among themselves, and broadcast. */
static bool by_node(const view *v, int32_t index, archsim_round *round)
{
    int32_t first = v->member - v->member % v->per_node;
    view node = {v->member - first, fewer(v->per_node, v->members - first), v->bytes, 1};
    view firsts = {first / v->per_node, (v->members - 1) / v->per_node + 1, v->bytes, 1};
    int32_t inner = ceil_log2(node.members), outer = floor_log2(firsts.members) + 2;
    if (index >= inner && index < inner + outer) {
        if (v->member == first)
            recursive_doubling(&firsts, index - inner, round);
        round->to *= v->per_node;
        round->from *= v->per_node;
        return true;
    }
    bool goes_on = up_and_down_tree(&node, index < inner ? index : index - outer, round);
    round->to += first;
    round->from += first;
    return goes_on;
}

static bool scatter_then_ring(const view *v, int32_t index, archsim_round *round)
{
    view pieces = split_among_members(v);
    return scatter_binomial(&pieces, index, round) ||
           ring(&pieces, index - ceil_log2(v->members), round);
}

static bool ring_then_gather(const view *v, int32_t index, archsim_round *round)
{
    view pieces = split_among_members(v);
    return ring(&pieces, index, round) || gather_binomial(&pieces, index - v->members + 1, round);
}

static bool scan_doubling(const view *v, int32_t index, archsim_round *round)
{
    if (index >= ceil_log2(v->members))
        return false;
    int32_t span = 1 << index;
    if (span < v->members - v->member)
        send_to(round, v->member + span, v->bytes);
    if (span <= v->member)
        receive_from(round, v->member - span);
    return true;
}

static const archsim_collective_method methods[] = {
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "dissemination", dissemination},
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "tree", up_and_down_tree},
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "linear", to_root_and_back},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "binomial", broadcast_binomial},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "scatter_allgather", scatter_then_ring},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "linear", from_root},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "chain", chain},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "binomial", reduce_binomial},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "scatter_gather", ring_then_gather},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "linear", to_root},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "recursive_doubling", recursive_doubling},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "rabenseifner", rabenseifner},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "ring", allreduce_ring},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "tree", up_and_down_tree},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "by_node", by_node},
    {ARCHSIM_GATHER, ARCHSIM_RELAYED, "binomial", gather_binomial},
    {ARCHSIM_GATHER, ARCHSIM_DIRECT, "linear", to_root},
    {ARCHSIM_SCATTER, ARCHSIM_RELAYED, "binomial", scatter_binomial},
    {ARCHSIM_SCATTER, ARCHSIM_DIRECT, "linear", from_root},
    {ARCHSIM_ALLGATHER, ARCHSIM_RELAYED, "bruck", allgather_bruck},
    {ARCHSIM_ALLGATHER, ARCHSIM_RELAYED, "recursive_doubling", allgather_doubling},
    {ARCHSIM_ALLGATHER, ARCHSIM_RELAYED, "ring", ring},
    {ARCHSIM_ALLGATHER, ARCHSIM_DIRECT, "pairwise", pairwise},
    {ARCHSIM_ALLTOALL, ARCHSIM_TOGETHER, "together", all_at_once},
    {ARCHSIM_ALLTOALL, ARCHSIM_DIRECT, "linear", all_at_once},
    {ARCHSIM_ALLTOALL, ARCHSIM_DIRECT, "pairwise", pairwise},
    {ARCHSIM_ALLTOALL, ARCHSIM_RELAYED, "bruck", alltoall_bruck},
    {ARCHSIM_REDUCE_SCATTER, ARCHSIM_DIRECT, "pairwise", pairwise},
    {ARCHSIM_REDUCE_SCATTER, ARCHSIM_RELAYED, "ring", ring},
    {ARCHSIM_SCAN, ARCHSIM_RELAYED, "recursive_doubling", scan_doubling},
    {ARCHSIM_SCAN, ARCHSIM_RELAYED, "chain", chain},
};

const char *archsim_collective_name(archsim_collective_kind kind)
{
    static const char *const names[ARCHSIM_COLLECTIVE_KINDS] = {
        "barrier", "broadcast", "reduce",   "allreduce",     "gather",
        "scatter", "allgather", "alltoall", "reducescatter", "scan"};
    return names[kind];
}

const archsim_collective_method *archsim_collective_methods(size_t *count)
{
    *count = ARCHSIM_COUNT(methods);
    return methods;
}

static const archsim_collective_method *method_named(archsim_collective_kind kind, const char *name)
{
    for (size_t i = 0; i < ARCHSIM_COUNT(methods); i++) {
        if (methods[i].kind == kind && (!name || strcmp(methods[i].name, name) == 0))
            return &methods[i];
    }
    return NULL;
}

archsim_status archsim_collective_find(archsim_collective_kind kind, const char *name,
                                       archsim_location location,
                                       const archsim_collective_method **method, archsim_error *err)
{
    *method = method_named(kind, name);
    if (*method)
        return ARCHSIM_OK;
    archsim_suggestion suggestion = {.wanted = name};
    archsim_error_set(err, location, "%s has no algorithm '%s'; it has",
                      archsim_collective_name(kind), name);
    for (size_t i = 0; i < ARCHSIM_COUNT(methods); i++) {
        if (methods[i].kind != kind)
            continue;
        archsim_error_append(err, "%s %s", &methods[i] == method_named(kind, NULL) ? "" : ",",
                             methods[i].name);
        archsim_suggestion_offer(&suggestion, methods[i].name);
    }
    archsim_error_suggest(err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

const archsim_collective_method *archsim_collective_default(archsim_collective_kind kind,
                                                            int32_t members, double bytes)
{
    const char *name = NULL; /* a kind's first row serves short messages */
    if (kind == ARCHSIM_BROADCAST && bytes >= 512 * 1024 && members >= 8)
        name = "scatter_allgather";
    if (kind == ARCHSIM_ALLREDUCE && bytes > 2048)
        name = "rabenseifner";
    if (kind == ARCHSIM_ALLGATHER && bytes * members >= 512 * 1024)
        name = "ring";
    return method_named(kind, name);
}

const archsim_collective_method *archsim_collective_uneven(archsim_collective_kind kind)
{
    for (size_t i = 0; i < ARCHSIM_COUNT(methods); i++) {
        if (methods[i].kind == kind && methods[i].delivery != ARCHSIM_RELAYED)
            return &methods[i];
    }
    return NULL;
}
