/* The lines of a machine's picture: one between two boxes, however many links it stands for. */
#include <math.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/machine/view.h"

enum {
    MOST_LINES = 150
};

/* The box in which an element of a box's layout is drawn. */
static archsim_sketch_box *box_of(archsim_sketch_box *box, int64_t element)
{
    while (box && box->inside) {
        archsim_spot spot = archsim_layout_spot(box->layout, element);
        box = box->inside[spot.group - box->layout->groups];
        element = spot.rest;
    }
    return box;
}

static archsim_sketch_box *island_of(archsim_sketch_box *box)
{
    while (box->joined)
        box = box->joined;
    return box;
}

static archsim_sketch_box *far_end(const archsim_sketch_line *line, const archsim_sketch_box *box)
{
    return line->from == box ? line->to : line->to == box ? line->from : NULL;
}

static archsim_sketch_line *find_line(const archsim_sketch *sketch, const archsim_sketch_box *a,
                                      const archsim_sketch_box *b)
{
    for (size_t i = 0; i < sketch->lines.count; i++) {
        if (far_end(&sketch->lines.items[i], a) == b)
            return &sketch->lines.items[i];
    }
    return NULL;
}

/* The line between two boxes, which has no label if it is new. NULL if it is not drawn. */
static archsim_sketch_line *line_between(archsim_sketch *sketch, archsim_sketch_box *from,
                                         archsim_sketch_box *to, bool directed)
{
    if (!from || !to)
        return NULL;
    archsim_sketch_line *line = find_line(sketch, from, to);
    if (line) {
        line->directed &= directed && line->from == from && from != to;
        return line;
    }
    if (sketch->lines.count == MOST_LINES) {
        sketch->lines_left_out++;
        return NULL;
    }
    if (!archsim_array_push(&sketch->lines,
                            (archsim_sketch_line){from, to, .directed = directed})) {
        sketch->document->failed = true;
        return NULL;
    }
    if (island_of(from) != island_of(to))
        island_of(from)->joined = island_of(to);
    from->degree++;
    to->degree++;
    return &sketch->lines.items[sketch->lines.count - 1];
}

/* Up to two different speeds are spelt out. */
static void add_speed(archsim_sketch *sketch, archsim_sketch_line *line,
                      const archsim_link_spec *link, int64_t cables)
{
    if (!line || (line->label && strstr(line->label, "...")))
        return;
    const char *speed = archsim_link_phrase(sketch->document, link, cables);
    if (line->label && strstr(line->label, speed))
        return;
    line->label = archsim_joined(sketch->document, line->label, "\n",
                                 line->label && strchr(line->label, '\n') ? "..." : speed);
}

static archsim_sketch_line *add_link(archsim_sketch *sketch, archsim_sketch_box *from,
                                     archsim_sketch_box *to, const archsim_link_group *bundle)
{
    archsim_sketch_line *line =
        line_between(sketch, from, to, bundle->link->duplex == ARCHSIM_ONE_WAY);
    add_speed(sketch, line, &bundle->spec, bundle->cables);
    return line;
}

/* A line from a box to itself joins the copies of some member. */
static void name_peers(const archsim_sketch_box *box, archsim_sketch_line *line,
                       const archsim_edge *edge)
{
    const archsim_member *member = archsim_layout_spot(box->layout, edge->from).group->member;
    if (line && line->from == line->to)
        line->peers = member->count && !member->suffix ? member->name : "one";
}

/*
 * A listed route shows as one link: its narrowest bandwidth and its whole latency. One of several
 * links is left out where other lines already lead from its one end to the other.
 */
static void add_route(archsim_sketch *sketch, archsim_sketch_box *box, const archsim_edge *edge)
{
    const archsim_listed_route *route = &box->layout->part->routes.items[edge->source];
    archsim_link_spec whole = {.bandwidth_bytes_s = INFINITY};
    if (edge->from == edge->to)
        return;
    archsim_sketch_box *from = box_of(box, edge->from);
    archsim_sketch_box *to = box_of(box, edge->to);
    if (route->via_count > 1 && from && to && island_of(from) == island_of(to) &&
        !find_line(sketch, from, to)) {
        sketch->lines_left_out++;
        return;
    }
    for (size_t i = 0; i < route->via_count; i++) {
        const archsim_link *link = route->via[i].link;
        const archsim_layout *owner = sketch->hardware->layouts[link->part->number];
        const archsim_link_spec *spec = &owner->bundles[link->number].spec;
        whole.bandwidth_bytes_s = fmin(whole.bandwidth_bytes_s, spec->bandwidth_bytes_s);
        whole.latency_s += spec->latency_s;
    }
    archsim_sketch_line *line = line_between(sketch, from, to, true);
    add_speed(sketch, line, &whole, 1);
    name_peers(box, line, edge);
}

static archsim_sketch_box *port_box(const archsim_sketch_box *box, size_t member)
{
    return box_of(box->inside[member], box->layout->groups[member].port);
}

static void add_topology(archsim_sketch *sketch, const archsim_sketch_box *box)
{
    const archsim_layout *layout = box->layout;
    size_t lowest = layout->part->topology->port_count;
    for (size_t i = 0; i < lowest; i++) {
        if (layout->groups[i].access)
            add_link(sketch, box->inside[lowest], port_box(box, i), layout->groups[i].access);
        else
            line_between(sketch, box->inside[lowest], port_box(box, i), false);
    }
    for (size_t i = lowest + 1; i < layout->group_count; i++)
        add_link(sketch, box->inside[i], box->inside[i - 1],
                 &layout->interconnect->levels[i - lowest]);
}

static void add_wiring(archsim_sketch *sketch, archsim_sketch_box *box)
{
    const archsim_layout *layout = box->layout;
    for (size_t i = 0; i < layout->group_count; i++) {
        const archsim_member_group *group = &layout->groups[i];
        if (!group->is_spoke)
            continue;
        archsim_sketch_box *ends[2] = {port_box(box, i), box_of(box, group->hub)};
        add_link(sketch, ends[group->leaves_hub], ends[!group->leaves_hub], group->access);
    }
    archsim_sketch_box *last[2] = {NULL, NULL};
    for (size_t i = 0; i < layout->edges.count; i++) {
        const archsim_edge *edge = &layout->edges.items[i];
        archsim_sketch_box *from = box_of(box, edge->from);
        archsim_sketch_box *to = box_of(box, edge->to);
        if (!edge->is_route &&
            (i == 0 || edge[-1].source != edge->source || from != last[0] || to != last[1]))
            name_peers(box, add_link(sketch, from, to, &layout->bundles[edge->source]), edge);
        last[0] = from;
        last[1] = to;
    }
    for (size_t i = 0; i < 2 * layout->edges.count; i++) {
        const archsim_edge *edge = &layout->edges.items[i % layout->edges.count];
        bool second_round = i >= layout->edges.count;
        if (edge->is_route &&
            second_round == (layout->part->routes.items[edge->source].via_count > 1))
            add_route(sketch, box, edge);
    }
}

static bool is_switch(const archsim_sketch_box *box)
{
    return box->layout->spec && box->layout->spec->role == ARCHSIM_SWITCH;
}

/* The top is the highest switch of the first topology, or else the best-connected box. */
static archsim_sketch_box *unranked_top(const archsim_sketch *sketch)
{
    archsim_sketch_box *top = NULL;
    int best = -1;
    for (size_t i = 0; i < sketch->boxes.count; i++) {
        archsim_sketch_box *box = sketch->boxes.items[i];
        const archsim_sketch_box *parent = box->parent;
        if (box->inside || box->rank > 0 || !parent)
            continue;
        int score = box->degree + (box->layout->total[ARCHSIM_TALLY_MEMORIES] > 0 ? 2 : 0);
        if (!parent->framed && is_switch(box) && !parent->layout->is_node)
            score += 1000;
        if (!parent->framed && parent->layout->interconnect &&
            parent->inside[parent->layout->group_count - 1] == box)
            score += 2000;
        if (!parent->parent && (is_switch(box) || box->layout->total[ARCHSIM_TALLY_MEMORIES] > 0))
            score += strcmp(box->title, "nic") == 0 ? 200 : 100;
        if (score > best) {
            best = score;
            top = box;
        }
    }
    return top;
}

static void rank_from(const archsim_sketch *sketch, archsim_sketch_box *top)
{
    top->rank = 1;
    for (int rank = 1, found = 1; found > 0; rank++) {
        found = 0;
        for (size_t i = 0; i < 2 * sketch->lines.count; i++) {
            const archsim_sketch_line *line = &sketch->lines.items[i / 2];
            archsim_sketch_box *near = i % 2 ? line->from : line->to;
            archsim_sketch_box *far = far_end(line, near);
            if (near->rank == rank && far->rank == 0) {
                far->rank = rank + 1;
                found++;
            }
        }
    }
}

/* A lone switch in a node that only joins one link to the next is drawn as part of a line. */
static void absorb(archsim_sketch *sketch, archsim_sketch_box *box)
{
    archsim_sketch_line *pair[2];
    size_t found = 0;
    for (size_t i = 0; i < sketch->lines.count && found < 2; i++) {
        archsim_sketch_line *line = &sketch->lines.items[i];
        const archsim_sketch_box *far = far_end(line, box);
        if (far && far != box && !line->directed && line->label && *line->label)
            pair[found++] = line;
    }
    if (found < 2)
        return;
    bool swap = far_end(pair[0], box)->rank > far_end(pair[1], box)->rank;
    const archsim_sketch_line *upper = pair[swap];
    const archsim_sketch_line *lower = pair[!swap];
    if (far_end(upper, box)->parent != box->parent)
        return; /* it is its part's port */
    *pair[0] = (archsim_sketch_line){
        .from = far_end(upper, box),
        .to = far_end(lower, box),
        .label = archsim_joined(sketch->document, upper->label, "\n", lower->label)};
    size_t after = --sketch->lines.count - (size_t)(pair[1] - sketch->lines.items);
    memmove(pair[1], pair[1] + 1, after * sizeof *pair[1]);
    box->absorbed = true;
}

void archsim_sketch_lines(archsim_sketch *sketch)
{
    for (size_t i = 0; i < sketch->boxes.count; i++) {
        archsim_sketch_box *box = sketch->boxes.items[i];
        if (box->inside && box->layout->interconnect)
            add_topology(sketch, box);
        else if (box->inside)
            add_wiring(sketch, box);
    }
    for (archsim_sketch_box *top; (top = unranked_top(sketch));)
        rank_from(sketch, top);
    for (size_t i = 1; i < sketch->boxes.count; i++) {
        archsim_sketch_box *box = sketch->boxes.items[i];
        const archsim_layout *around = box->parent->layout;
        if (is_switch(box) && !box->many && box->degree == 2 && box->rank > 1 &&
            !around->holds_nodes && !around->interconnect && !around->part->host)
            absorb(sketch, box);
    }
}
