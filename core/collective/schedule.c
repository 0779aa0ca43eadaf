#include "core/collective/schedule.h"

#include "core/base/map.h"

enum {
    RECENT_CHOICES = 8
};

struct archsim_choice {
    archsim_collective_case call;
    const archsim_collective_method *method;
};

/* Replace each node's identity by its number. Returns their count, or 0 when memory runs out. */
static int32_t number_nodes(int32_t *nodes, int32_t members)
{
    archsim_map numbers = {0};
    int32_t count = 0, last = -1;
    bool stored = true;
    for (int32_t i = 0; i < members && stored; i++) {
        int64_t number =
            nodes[i] == last ? nodes[i - 1] : archsim_map_find(&numbers, (uint64_t)nodes[i]);
        if (number < 0)
            stored = archsim_map_put(&numbers, (uint64_t)nodes[i], number = count++);
        last = nodes[i];
        nodes[i] = (int32_t)number;
    }
    archsim_map_clear(&numbers);
    return stored ? count : 0;
}

bool archsim_members_arrange(archsim_members *group, int32_t *nodes, int32_t members,
                             archsim_arena *arena)
{
    group->members = group->places = members;
    group->nodes = number_nodes(nodes, members);
    int32_t *first = archsim_arena_alloc(arena, (size_t)group->nodes + 2, sizeof *first);
    int32_t *by_node = archsim_arena_alloc(arena, (size_t)members, sizeof *by_node);
    int32_t *index = archsim_arena_alloc(arena, (size_t)members, sizeof *index);
    group->recent = archsim_arena_alloc(arena, RECENT_CHOICES, sizeof *group->recent);
    if (!group->nodes || !first || !by_node || !index || !group->recent)
        return false;
    /* Counts at first[i + 2] become starts at first[i + 1]; filling moves them to first[i]. */
    for (int32_t i = 0; i < members; i++)
        first[nodes[i] + 2]++;
    for (int32_t node = 0; node < group->nodes; node++) {
        group->places = first[node + 2] < group->places ? first[node + 2] : group->places;
        first[node + 2] += first[node + 1];
    }
    for (int32_t i = 0; i < members; i++)
        by_node[index[i] = first[nodes[i] + 1]++] = i;
    group->node_of = nodes;
    group->first = first;
    group->by_node = by_node;
    group->index = index;
    return true;
}

static archsim_status choose(const archsim_members *group, archsim_collective_case call,
                             const archsim_collective_method **method, archsim_error *err)
{
    struct archsim_choice *kept = &group->recent[(3 * (unsigned)call.kind + (call.nodes == 1) +
                                                  (call.nodes == call.ranks) * 2U) %
                                                 RECENT_CHOICES];
    call.accelerated = group->accelerated;
    if (!kept->method || kept->call.kind != call.kind || kept->call.bytes != call.bytes ||
        kept->call.ranks != call.ranks || kept->call.nodes != call.nodes) {
        kept->call = call;
        ARCHSIM_TRY(
            archsim_library_choose(group->library, group->globals, &call, &kept->method, err));
    }
    *method = kept->method;
    return ARCHSIM_OK;
}

archsim_status archsim_members_choose(const archsim_members *group, archsim_collective_kind kind,
                                      double bytes, const archsim_collective_method **method,
                                      archsim_error *err)
{
    return choose(group,
                  (archsim_collective_case){kind, group->members, group->nodes, .bytes = bytes},
                  method, err);
}

/* For a number below twice the count. */
static int32_t wrapped(int32_t number, int32_t count)
{
    return number < count ? number : number - count;
}

static int32_t node_size(const archsim_members *group, int32_t node)
{
    return group->first[node + 1] - group->first[node];
}

/* The root's node is turned round, so that the root has place 0. */
static int32_t turn_of(const archsim_round_cursor *s, int32_t node)
{
    return s->group->node_of[s->root] == node ? s->group->index[s->root] - s->group->first[node]
                                              : 0;
}

static int32_t own_place(const archsim_round_cursor *s)
{
    int32_t node = s->group->node_of[s->member], size = node_size(s->group, node);
    return wrapped(s->group->index[s->member] - s->group->first[node] - turn_of(s, node) + size,
                   size);
}

static int32_t member_at(const archsim_round_cursor *s, int32_t node, int32_t place)
{
    return s->group->by_node[s->group->first[node] +
                             wrapped(place + turn_of(s, node), node_size(s->group, node))];
}

int32_t archsim_round_cursor_peer(const archsim_round_cursor *s, int32_t number)
{
    const archsim_members *group = s->group;
    number = wrapped(number, s->view.members);
    if (s->among == ARCHSIM_AMONG_ALL)
        return wrapped(number + s->root, group->members);
    if (s->among == ARCHSIM_IN_NODE)
        return member_at(s, group->node_of[s->member], number);
    return member_at(s, wrapped(number + group->node_of[s->root], group->nodes), own_place(s));
}

static double phase_bytes(const archsim_round_cursor *s, const archsim_phase *phase, double bytes)
{
    switch (phase->size) {
    case ARCHSIM_MEMBER_SHARE:
        return bytes / s->view.members;
    case ARCHSIM_PLACE_SHARE:
        return bytes / s->group->places;
    case ARCHSIM_NODE_BLOCKS:
        return bytes * s->group->members / s->group->nodes;
    case ARCHSIM_ALL_BLOCKS:
        return bytes * s->group->members;
    default:
        return bytes;
    }
}

archsim_status archsim_round_cursor_open_stage(archsim_round_cursor *s, archsim_error *err)
{
    const archsim_members *group = s->group;
    s->phase = 0;
    s->of_stage = NULL;
    if (!archsim_works_by_node(s->method)) {
        s->stage++;
        s->view.member = wrapped(s->member - s->root + group->members, group->members);
        s->view.members = group->members;
        s->stage_bytes = s->bytes;
        s->of_stage = s->method;
        return ARCHSIM_OK;
    }
    const archsim_phase *stage = &s->method->phases[s->stage++];
    int32_t node = group->node_of[s->member], place = own_place(s);
    bool inside = stage->among == ARCHSIM_IN_NODE;
    if (!inside && place >= (stage->among == ARCHSIM_AMONG_LEADERS ? 1 : group->places))
        return ARCHSIM_OK;
    s->among = stage->among;
    s->view.members = inside ? node_size(group, node) : group->nodes;
    s->view.member =
        inside ? place : wrapped(node - group->node_of[s->root] + group->nodes, group->nodes);
    s->stage_bytes = phase_bytes(s, stage, s->bytes);
    if (stage->method) {
        s->of_stage = archsim_collective_named(stage->kind, stage->method);
        return ARCHSIM_OK;
    }
    archsim_collective_case call = {stage->kind, s->view.members, inside ? 1 : group->nodes,
                                    .bytes = s->stage_bytes};
    return choose(group, call, &s->of_stage, err);
}

/* Or close the stage, after its last phase. */
static void open_phase(archsim_round_cursor *s)
{
    const archsim_collective_method *method = s->of_stage;
    if (s->phase >= (method->phases ? method->phase_count : 1)) {
        s->of_stage = NULL;
        return;
    }
    const archsim_phase *phase = method->phases ? &method->phases[s->phase] : NULL;
    s->of_phase = phase ? archsim_collective_named(phase->kind, phase->method) : method;
    s->view.bytes = phase ? phase_bytes(s, phase, s->stage_bytes) : s->stage_bytes;
    s->phase++;
    s->round = 0;
}

archsim_status archsim_round_cursor_next(archsim_round_cursor *s, archsim_round *round, bool *ended,
                                         archsim_error *err)
{
    for (*ended = false; !*ended;) {
        if (s->of_phase) {
            *round = (archsim_round){0};
            if (!s->of_phase->round(&s->view, s->round++, round))
                s->of_phase = NULL;
            else if (round->send_count + round->receive_count > 0)
                break;
        } else if (s->of_stage) {
            open_phase(s);
        } else if (s->stage < (archsim_works_by_node(s->method) ? s->method->phase_count : 1)) {
            ARCHSIM_TRY(archsim_round_cursor_open_stage(s, err));
        } else {
            *ended = true;
        }
    }
    return ARCHSIM_OK;
}
