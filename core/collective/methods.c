/* The patterns follow Thakur, Rabenseifner and Gropp, "Optimization of collective communication
 * operations in MPICH" (2005). */
#include "core/collective/collective.h"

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

/* What it receives in this round, each message of that size, is combined with its own. */
static bool reduces(archsim_round *round, double bytes)
{
    round->reduced_bytes = round->receive_count * bytes;
    return true;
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
    round->reduced_bytes = down || blocks ? 0 : round->receive_count * v->bytes;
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

static bool reduce_linear(const view *v, int32_t index, archsim_round *round)
{
    return to_root(v, index, round) && reduces(round, v->bytes);
}

/* A binary tree, in which member m has the children 2m + 1 and 2m + 2. */
static bool binary_tree(const view *v, bool down, int32_t index, archsim_round *round)
{
    int32_t child = 2 * v->member + 1, children = fewer(2, v->members - child);
    bool with_parent = (index == 0) == down;
    int32_t peer = with_parent ? (v->member - 1) / 2 : child;
    int32_t count = with_parent ? v->member > 0 : children > 0 ? children : 0;
    *round = index == 0 ? (archsim_round){.from = peer, .receive_count = count}
                        : (archsim_round){.to = peer, .send_count = count, .bytes = v->bytes};
    return index < 2 && reduces(round, down ? 0 : v->bytes);
}

static bool broadcast_binary(const view *v, int32_t index, archsim_round *round)
{
    return binary_tree(v, true, index, round);
}

static bool reduce_binary(const view *v, int32_t index, archsim_round *round)
{
    return binary_tree(v, false, index, round);
}

/* A tree of radix 4. At each level a parent sends to its three children, one in each round. */
static bool broadcast_knomial(const view *v, int32_t index, archsim_round *round)
{
    int32_t level = (ceil_log2(v->members) + 1) / 2 - 1 - index / 3;
    if (level < 0)
        return false;
    int64_t span = (int64_t)1 << 2 * level, distance = (index % 3 + 1) * span;
    if (v->member % (4 * span) == 0 && v->member + distance < v->members)
        send_to(round, (int32_t)(v->member + distance), v->bytes);
    if (v->member % (4 * span) == distance)
        receive_from(round, (int32_t)(v->member - distance));
    return true;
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
    round->alike = v->members - 2 - index;
    return index < v->members - 1 && shift(v, 1, v->bytes, round);
}

static bool pairwise(const view *v, int32_t index, archsim_round *round)
{
    return index < v->members - 1 && shift(v, index + 1, v->bytes, round);
}

static bool all_at_once(const view *v, int32_t index, archsim_round *round)
{
    int32_t next = wrap(v, v->member + 1);
    *round = (archsim_round){next, v->members - 1, next, v->members - 1, .bytes = v->bytes};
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
    if (span >= v->members - span && v->member > 0) /* at the end, it rotates the blocks */
        round->copied_bytes = v->bytes * v->members;
    return shift(v, -span, v->bytes * fewer(span, v->members - span), round);
}

static bool alltoall_bruck(const view *v, int32_t index, archsim_round *round)
{
    if (index >= ceil_log2(v->members))
        return false;
    /* The blocks whose distance has this bit set. */
    int64_t span = (int64_t)1 << index, rest = v->members % (2 * span) - span;
    int64_t blocks = v->members / (2 * span) * span + (rest > 0 ? rest : 0);
    /* They are packed and unpacked, and all blocks are rotated at the start and at the end. */
    int rotations = (index == 0) + (2 * span >= v->members);
    round->copied_bytes = v->bytes * (2.0 * (double)blocks + (double)rotations * v->members);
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

static int32_t butterfly_member(const view *v, int32_t number)
{
    return number < pair_count(v) ? 2 * number + 1 : number + pair_count(v);
}

static bool butterfly(const view *v, int32_t level, double bytes, archsim_round *round)
{
    if (butterfly_number(v) < 0)
        return true;
    int32_t partner = butterfly_member(v, butterfly_number(v) ^ (1 << level));
    send_to(round, partner, bytes);
    receive_from(round, partner);
    return true;
}

static bool recursive_doubling(const view *v, int32_t index, archsim_round *round)
{
    int32_t levels = floor_log2(v->members);
    if (index == 0 || index == levels + 1)
        return pair_up(v, index == 0, v->bytes, round) && reduces(round, index ? 0 : v->bytes);
    return index <= levels && butterfly(v, index - 1, v->bytes, round) && reduces(round, v->bytes);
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

/* Round 0 pairs up; then each round swaps and combines half as much of a vector as the last. */
static bool halve(const view *v, int32_t index, double whole_bytes, archsim_round *round)
{
    double bytes = whole_bytes / (1 << index);
    return (index == 0 ? pair_up(v, true, bytes, round) : butterfly(v, index - 1, bytes, round)) &&
           reduces(round, bytes);
}

static bool recursive_halving(const view *v, int32_t index, archsim_round *round)
{
    int32_t levels = floor_log2(v->members);
    if (index <= levels)
        return halve(v, index, v->bytes * v->members, round);
    return index == levels + 1 && pair_up(v, false, v->bytes, round);
}

static bool allreduce_rabenseifner(const view *v, int32_t index, archsim_round *round)
{
    int32_t levels = floor_log2(v->members), level = 2 * levels - index;
    if (index <= levels)
        return halve(v, index, v->bytes, round);
    if (level == -1)
        return pair_up(v, false, v->bytes, round);
    return level >= 0 && butterfly(v, level, v->bytes / (2 << level), round);
}

/* The root must not sit out, so the members of each pair change places. */
static int32_t swapped(const view *v, int32_t member)
{
    return member < 2 * pair_count(v) ? member ^ 1 : member;
}

static bool reduce_rabenseifner(const view *own, int32_t index, archsim_round *round)
{
    view v = {swapped(own, own->member), own->members, own->bytes};
    int32_t levels = floor_log2(v.members), level = 2 * levels - index;
    int32_t number = butterfly_number(&v);
    if (index <= levels) {
        halve(&v, index, v.bytes, round);
    } else if (level >= 0 && number >= 0 && number < 2 << level) {
        butterfly(&v, level, v.bytes / (2 << level), round);
        *(number >> level ? &round->receive_count : &round->send_count) = 0;
    }
    round->to = swapped(&v, round->to);
    round->from = swapped(&v, round->from);
    return level >= 0;
}

static bool reducing_ring(const view *v, int32_t index, archsim_round *round)
{
    return ring(v, index, round) && reduces(round, v->bytes);
}

static bool reducing_pairwise(const view *v, int32_t index, archsim_round *round)
{
    return pairwise(v, index, round) && reduces(round, v->bytes);
}

static bool reducing_chain(const view *v, int32_t index, archsim_round *round)
{
    return chain(v, index, round) && reduces(round, v->bytes);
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
    return reduces(round, v->bytes);
}

#define PHASES(...)                                                                                \
    .phases = (const archsim_phase[]){__VA_ARGS__},                                                \
    .phase_count = sizeof((archsim_phase[]){__VA_ARGS__}) / sizeof(archsim_phase)

/* A kind's first row serves where a library has no rule. */
static bool no_round(const archsim_collective_view *v, int32_t index, archsim_round *round)
{
    (void)v, (void)index, (void)round;
    return false;
}

#define NCCL(kind, name, algorithms)                                                               \
    {                                                                                              \
        kind, ARCHSIM_RELAYED, name, .round = no_round, .nccl = (algorithms)                       \
    }
#define ANY_NCCL (ARCHSIM_NCCL_RING | ARCHSIM_NCCL_TREE | ARCHSIM_NCCL_SWITCH)

static const archsim_collective_method methods[] = {
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "dissemination", .round = dissemination},
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "recursive_doubling", .round = recursive_doubling},
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "tree",
     PHASES({ARCHSIM_REDUCE, ARCHSIM_AMONG_ALL, "binomial", ARCHSIM_SAME_SIZE},
            {ARCHSIM_BROADCAST, ARCHSIM_AMONG_ALL, "binomial", ARCHSIM_SAME_SIZE})},
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "linear",
     PHASES({ARCHSIM_REDUCE, ARCHSIM_AMONG_ALL, "linear", ARCHSIM_SAME_SIZE},
            {ARCHSIM_BROADCAST, ARCHSIM_AMONG_ALL, "linear", ARCHSIM_SAME_SIZE})},
    {ARCHSIM_BARRIER, ARCHSIM_RELAYED, "two_level",
     PHASES({ARCHSIM_REDUCE, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_BARRIER, ARCHSIM_AMONG_LEADERS, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_BROADCAST, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE})},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "binomial", .round = broadcast_binomial},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "knomial", .round = broadcast_knomial},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "binary", .round = broadcast_binary},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "scatter_allgather",
     PHASES({ARCHSIM_SCATTER, ARCHSIM_AMONG_ALL, "binomial", ARCHSIM_MEMBER_SHARE},
            {ARCHSIM_ALLGATHER, ARCHSIM_AMONG_ALL, "ring", ARCHSIM_MEMBER_SHARE})},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "scatter_doubling",
     PHASES({ARCHSIM_SCATTER, ARCHSIM_AMONG_ALL, "binomial", ARCHSIM_MEMBER_SHARE},
            {ARCHSIM_ALLGATHER, ARCHSIM_AMONG_ALL, "recursive_doubling", ARCHSIM_MEMBER_SHARE})},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "linear", .round = from_root},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "chain", .round = chain},
    {ARCHSIM_BROADCAST, ARCHSIM_RELAYED, "two_level",
     PHASES({ARCHSIM_BROADCAST, ARCHSIM_AMONG_LEADERS, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_BROADCAST, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE})},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "binomial", .round = reduce_binomial},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "binary", .round = reduce_binary},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "rabenseifner", .round = reduce_rabenseifner},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "scatter_gather",
     PHASES({ARCHSIM_REDUCE_SCATTER, ARCHSIM_AMONG_ALL, "ring", ARCHSIM_MEMBER_SHARE},
            {ARCHSIM_GATHER, ARCHSIM_AMONG_ALL, "binomial", ARCHSIM_MEMBER_SHARE})},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "linear", .round = reduce_linear},
    {ARCHSIM_REDUCE, ARCHSIM_RELAYED, "two_level",
     PHASES({ARCHSIM_REDUCE, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_REDUCE, ARCHSIM_AMONG_LEADERS, NULL, ARCHSIM_SAME_SIZE})},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "recursive_doubling", .round = recursive_doubling},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "rabenseifner", .round = allreduce_rabenseifner},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "ring",
     PHASES({ARCHSIM_REDUCE_SCATTER, ARCHSIM_AMONG_ALL, "ring", ARCHSIM_MEMBER_SHARE},
            {ARCHSIM_ALLGATHER, ARCHSIM_AMONG_ALL, "ring", ARCHSIM_MEMBER_SHARE})},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "tree",
     PHASES({ARCHSIM_REDUCE, ARCHSIM_AMONG_ALL, "binomial", ARCHSIM_SAME_SIZE},
            {ARCHSIM_BROADCAST, ARCHSIM_AMONG_ALL, "binomial", ARCHSIM_SAME_SIZE})},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "by_node",
     PHASES({ARCHSIM_REDUCE, ARCHSIM_IN_NODE, "binomial", ARCHSIM_SAME_SIZE},
            {ARCHSIM_ALLREDUCE, ARCHSIM_AMONG_LEADERS, "recursive_doubling", ARCHSIM_SAME_SIZE},
            {ARCHSIM_BROADCAST, ARCHSIM_IN_NODE, "binomial", ARCHSIM_SAME_SIZE})},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "two_level",
     PHASES({ARCHSIM_REDUCE, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_ALLREDUCE, ARCHSIM_AMONG_LEADERS, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_BROADCAST, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE})},
    {ARCHSIM_ALLREDUCE, ARCHSIM_RELAYED, "multi_leader",
     PHASES({ARCHSIM_REDUCE_SCATTER, ARCHSIM_IN_NODE, NULL, ARCHSIM_MEMBER_SHARE},
            {ARCHSIM_ALLREDUCE, ARCHSIM_ACROSS_NODES, NULL, ARCHSIM_PLACE_SHARE},
            {ARCHSIM_ALLGATHER, ARCHSIM_IN_NODE, NULL, ARCHSIM_MEMBER_SHARE})},
    {ARCHSIM_GATHER, ARCHSIM_RELAYED, "binomial", .round = gather_binomial},
    {ARCHSIM_GATHER, ARCHSIM_DIRECT, "linear", .round = to_root},
    {ARCHSIM_GATHER, ARCHSIM_RELAYED, "two_level",
     PHASES({ARCHSIM_GATHER, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_GATHER, ARCHSIM_AMONG_LEADERS, NULL, ARCHSIM_NODE_BLOCKS})},
    {ARCHSIM_SCATTER, ARCHSIM_RELAYED, "binomial", .round = scatter_binomial},
    {ARCHSIM_SCATTER, ARCHSIM_DIRECT, "linear", .round = from_root},
    {ARCHSIM_SCATTER, ARCHSIM_RELAYED, "two_level",
     PHASES({ARCHSIM_SCATTER, ARCHSIM_AMONG_LEADERS, NULL, ARCHSIM_NODE_BLOCKS},
            {ARCHSIM_SCATTER, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE})},
    {ARCHSIM_ALLGATHER, ARCHSIM_RELAYED, "bruck", .round = allgather_bruck},
    {ARCHSIM_ALLGATHER, ARCHSIM_RELAYED, "recursive_doubling", .round = allgather_doubling},
    {ARCHSIM_ALLGATHER, ARCHSIM_RELAYED, "ring", .round = ring},
    {ARCHSIM_ALLGATHER, ARCHSIM_DIRECT, "pairwise", .round = pairwise},
    {ARCHSIM_ALLGATHER, ARCHSIM_RELAYED, "two_level",
     PHASES({ARCHSIM_GATHER, ARCHSIM_IN_NODE, NULL, ARCHSIM_SAME_SIZE},
            {ARCHSIM_ALLGATHER, ARCHSIM_AMONG_LEADERS, NULL, ARCHSIM_NODE_BLOCKS},
            {ARCHSIM_BROADCAST, ARCHSIM_IN_NODE, NULL, ARCHSIM_ALL_BLOCKS})},
    {ARCHSIM_ALLTOALL, ARCHSIM_TOGETHER, "together", .round = all_at_once},
    {ARCHSIM_ALLTOALL, ARCHSIM_DIRECT, "linear", .round = all_at_once},
    {ARCHSIM_ALLTOALL, ARCHSIM_DIRECT, "pairwise", .round = pairwise},
    {ARCHSIM_ALLTOALL, ARCHSIM_RELAYED, "bruck", .round = alltoall_bruck},
    {ARCHSIM_REDUCE_SCATTER, ARCHSIM_DIRECT, "pairwise", .round = reducing_pairwise},
    {ARCHSIM_REDUCE_SCATTER, ARCHSIM_RELAYED, "ring", .round = reducing_ring},
    {ARCHSIM_REDUCE_SCATTER, ARCHSIM_RELAYED, "recursive_halving", .round = recursive_halving},
    {ARCHSIM_SCAN, ARCHSIM_RELAYED, "recursive_doubling", .round = scan_doubling},
    {ARCHSIM_SCAN, ARCHSIM_RELAYED, "chain", .round = reducing_chain},
    NCCL(ARCHSIM_BARRIER, "nccl", ANY_NCCL),
    NCCL(ARCHSIM_BROADCAST, "nccl", ARCHSIM_NCCL_RING),
    NCCL(ARCHSIM_REDUCE, "nccl", ARCHSIM_NCCL_RING),
    NCCL(ARCHSIM_ALLREDUCE, "nccl", ANY_NCCL),
    NCCL(ARCHSIM_ALLGATHER, "nccl", ARCHSIM_NCCL_RING),
    NCCL(ARCHSIM_REDUCE_SCATTER, "nccl", ARCHSIM_NCCL_RING),
    NCCL(ARCHSIM_ALLTOALL, "nccl", ARCHSIM_NCCL_RING),
    NCCL(ARCHSIM_ALLREDUCE, "nccl_ring", ARCHSIM_NCCL_RING),
    NCCL(ARCHSIM_ALLREDUCE, "nccl_tree", ARCHSIM_NCCL_TREE),
    NCCL(ARCHSIM_ALLREDUCE, "nccl_switch", ARCHSIM_NCCL_SWITCH),
};

const archsim_collective_method *archsim_collective_methods(size_t *count)
{
    *count = ARCHSIM_COUNT(methods);
    return methods;
}
