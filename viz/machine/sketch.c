/* Choosing the boxes of a machine's picture. Each part is opened once, where it is first used. */
#include <stdlib.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/machine/view.h"
#include "viz/text/number.h"

enum {
    MOST_BOXES = 90,
    MOST_MEMBERS = 24 /* in one part; past this, those of one kind share a box */
};

typedef struct {
    archsim_sketch *sketch;
    archsim_document *document;
    bool *opened; /* for each part */
    int most_depth;
} sketcher;

static archsim_sketch_box *add_box(const sketcher *s, archsim_sketch_box box)
{
    archsim_sketch_box *copy = archsim_document_alloc(s->document, 1, sizeof *copy);
    if (!copy || !archsim_array_push(&s->sketch->boxes, copy)) {
        s->document->failed = true;
        return NULL;
    }
    *copy = box;
    copy->number = (int)s->sketch->boxes.count;
    return copy;
}

static const char *offers_phrase(archsim_document *document, const archsim_element_spec *spec)
{
    const char *text = "";
    for (size_t i = 0; i < spec->offer_count && i < 4; i++) {
        const archsim_offer *offer = &spec->offers[i];
        const char *type = offer->type == ARCHSIM_UNTYPED ? "" : archsim_type_name(offer->type);
        const char *rate = archsim_short_rate(document, offer->rate_per_s, offer->name);
        text = archsim_joined(document, text, "\n", archsim_joined(document, rate, " ", type));
    }
    return text;
}

static const char *switch_detail(archsim_document *document, const archsim_layout *layout,
                                 size_t member)
{
    const archsim_interconnect *interconnect = layout->interconnect;
    const archsim_topology *topology = layout->part->topology;
    const char *text = "";
    if (member + 1 == layout->group_count)
        text = archsim_joined(document, layout->part->about, ", ",
                              archsim_topology_phrase(document, layout));
    if (!topology->kind->tier)
        text = archsim_joined(document, text, "\n", archsim_levels_phrase(document, layout));
    if (!interconnect->backplane.link)
        return text;
    const char *name = interconnect->backplane.link->name;
    return archsim_joined(
        document, text, "\n",
        archsim_joined(document, name ? name : "backplane", ": ",
                       archsim_link_phrase(document, &interconnect->backplane.spec, 1)));
}

static const char *closed_detail(const sketcher *s, const archsim_layout *layout)
{
    archsim_document *document = s->document;
    if (!layout->part)
        return layout->spec->role == ARCHSIM_ARITHMETIC
                   ? offers_phrase(document, layout->spec)
                   : archsim_short_quantity(document, layout->spec->capacity_bytes, ARCHSIM_SIZE);
    const char *text = archsim_contents_phrase(document, s->sketch->hardware, layout);
    if (layout->peak_flop_per_s > 0)
        text = archsim_joined(document, text, "\n",
                              archsim_short_rate(document, layout->peak_flop_per_s, "flop"));
    return archsim_joined(document, layout->part->about, "\n", text);
}

static const char *title_of(archsim_document *document, const archsim_member_group *group,
                            double count)
{
    const archsim_member *member = group->member;
    const char *name = member->name ? member->name : member->part->name;
    if (member->suffix)
        name = archsim_phrase(document, "%s%lld%s", name, (long long)member->first_number,
                              count > 1 ? "..." : member->suffix);
    else if (count > (double)group->count)
        name = archsim_phrase(document, "%s...", name);
    return count > 1 ? archsim_phrase(document, "%s × %s", name, archsim_count_text(count).text)
                     : name;
}

static void open_box(const sketcher *s, archsim_sketch_box *box, int depth);

/* A foreign host has no inside worth drawing, and a zone of one element is that element. */
static bool should_open(const sketcher *s, const archsim_layout *around,
                        const archsim_layout *layout, int depth)
{
    return layout->part && !s->opened[layout->part->number] && depth < s->most_depth &&
           !(around->part->host && layout->is_node && layout->part->is_node);
}

static archsim_sketch_box *add_member(const sketcher *s, archsim_sketch_box *around, size_t member,
                                      double count, int depth)
{
    const archsim_layout *outer = around->layout;
    const archsim_member_group *group = &outer->groups[member];
    const archsim_layout *layout = group->inner;
    archsim_sketch_box *box =
        add_box(s, (archsim_sketch_box){.layout = layout,
                                        .title = title_of(s->document, group, count),
                                        .many = count > 1,
                                        .parent = around});
    if (!box)
        return NULL;
    /* What holds the whole machine needs no frame, and costs no depth. */
    bool is_all = !group->member->name && outer->group_count == 1 && !around->framed;
    if (outer->interconnect && member >= outer->part->topology->port_count) {
        box->detail = switch_detail(s->document, outer, member);
        box->title = group->member->count ? box->title : "switch";
    } else if (count == (double)group->count || outer->part->host) {
        if (!is_all && !should_open(s, outer, layout, depth)) {
            box->detail = closed_detail(s, layout);
            return box;
        }
        box->framed = !is_all && (group->member->name || (layout->part->host && layout->is_node) ||
                                  (layout->part->host && layout->holds_nodes));
        box->detail = layout->part->about;
        open_box(s, box, depth + !is_all);
    } else {
        box->detail = closed_detail(s, layout);
    }
    return box;
}

static bool are_alike(const archsim_member_group *a, const archsim_member_group *b)
{
    return a->inner->part ? a->inner == b->inner
                          : !b->inner->part && a->inner->spec->role == b->inner->spec->role;
}

/* For each member, the member in whose box it is drawn; and for those, how many copies that is. */
static void share_boxes(const archsim_layout *layout, size_t *leader, double *counts)
{
    size_t leaders[MOST_MEMBERS];
    size_t leader_count = 0;
    bool crowded = layout->group_count > MOST_MEMBERS;
    for (size_t i = 0; i < layout->group_count; i++) {
        const archsim_member_group *group = &layout->groups[i];
        bool is_tier = layout->interconnect && i >= layout->part->topology->port_count;
        leader[i] = i;
        if ((crowded || group->member->suffix) && !is_tier && group->count > 0) {
            size_t at = 0;
            while (at < leader_count && !are_alike(&layout->groups[leaders[at]], group))
                at++;
            if (at == leader_count && leader_count < MOST_MEMBERS)
                leaders[leader_count++] = i;
            leader[i] = leaders[at < MOST_MEMBERS ? at : MOST_MEMBERS - 1];
        }
        counts[leader[i]] += (double)group->count;
    }
}

static void open_box(const sketcher *s, archsim_sketch_box *box, int depth)
{
    const archsim_layout *layout = box->layout;
    size_t count = layout->group_count;
    size_t *leader = archsim_document_alloc(s->document, count, sizeof *leader);
    double *counts = archsim_document_alloc(s->document, count, sizeof *counts);
    box->inside = archsim_document_alloc(s->document, count, sizeof *box->inside);
    if (!leader || !counts || !box->inside)
        return;
    s->opened[layout->part->number] = true;
    share_boxes(layout, leader, counts);
    for (size_t i = 0; i < count && (s->most_depth == 0 || s->sketch->boxes.count <= MOST_BOXES);
         i++) {
        if (leader[i] != i)
            box->inside[i] = box->inside[leader[i]];
        else if (counts[i] > 0 && layout->groups[i].inner->total[ARCHSIM_TALLY_ELEMENTS] > 0)
            box->inside[i] = add_member(s, box, i, counts[i], depth);
        if (box->inside[i] && !are_alike(&layout->groups[leader[i]], &layout->groups[i]))
            box->inside[i]->detail = "of various kinds";
    }
}

void archsim_sketch_machine(archsim_sketch *sketch)
{
    const archsim_hardware *hardware = sketch->hardware;
    size_t parts = hardware->machine->parts.count;
    sketcher s = {.sketch = sketch,
                  .document = sketch->document,
                  .opened = archsim_document_alloc(sketch->document, parts, sizeof *s.opened),
                  .most_depth = hardware->machine->root->depth};
    for (; s.opened; s.most_depth--) {
        memset(s.opened, 0, parts * sizeof *s.opened);
        sketch->boxes.count = 0;
        archsim_sketch_box *whole = add_box(&s, (archsim_sketch_box){.layout = hardware->root});
        if (whole)
            open_box(&s, whole, 0);
        if (sketch->boxes.count <= MOST_BOXES || s.most_depth == 0)
            break;
    }
    if (!sketch->document->failed)
        archsim_sketch_lines(sketch);
}

void archsim_sketch_clear(archsim_sketch *sketch)
{
    free(sketch->boxes.items);
    free(sketch->lines.items);
}
