/* What a machine adds up to: memory, peak rate and kinds of node. */
#include <stdlib.h>
#include <string.h>

#include "core/machine/hardware_layout.h"

/* The rate for doubles, else for any type, else for the first type. */
static double peak_of(const archsim_element_spec *core)
{
    const archsim_offer *best = NULL;
    for (const archsim_offer *offer = core->offers; offer < core->offers + core->offer_count;
         offer++) {
        if (strcmp(offer->name, "flop") == 0 &&
            (!best || offer->type == ARCHSIM_DOUBLE ||
             (offer->type == ARCHSIM_UNTYPED && best->type != ARCHSIM_DOUBLE)))
            best = offer;
    }
    return best ? best->rate_per_s : 0;
}

void archsim_layout_take_census(archsim_layout *layout)
{
    size_t cores = archsim_tally_slots(0);
    if (layout->spec && layout->spec->role == ARCHSIM_MEMORY)
        layout->memory_bytes = layout->spec->capacity_bytes;
    if (layout->spec && layout->total[cores] > 0)
        layout->peak_flop_per_s = peak_of(layout->spec);
    for (size_t i = 0; i < layout->group_count; i++) {
        const archsim_layout *inner = layout->groups[i].inner;
        double count = (double)layout->groups[i].count;
        bool is_card = inner->is_node && inner->total[cores] == 0 && layout->total[cores] > 0;
        layout->peak_flop_per_s += count * inner->peak_flop_per_s;
        if (count > 0 && !is_card)
            layout->memory_bytes += count * inner->memory_bytes;
    }
}

typedef struct {
    int64_t copies;
    int64_t first; /* the lowest element of its first copy */
} presence;

static archsim_status add_kind(archsim_hardware *hardware, const archsim_layout *layout,
                               presence where, archsim_node_kind *kind, archsim_error *err)
{
    /* The path of its first element, less that element's path inside it. */
    archsim_path path = archsim_layout_path(hardware->root, where.first);
    size_t length = strlen(path.text);
    size_t inner = strlen(archsim_layout_path(layout, 0).text);
    if (inner > 0)
        path.text[length > inner ? length - inner - 1 : 0] = '\0';
    *kind = (archsim_node_kind){.name = layout->part ? layout->part->name : layout->spec->name,
                                .about = layout->part ? layout->part->about : NULL,
                                .first = archsim_arena_text(&hardware->arena, path.text),
                                .count = where.copies,
                                .cores = layout->total[archsim_tally_slots(0)],
                                .accelerated = layout->total[ARCHSIM_TALLY_PLAIN_NODES] == 0,
                                .memory_bytes = layout->memory_bytes,
                                .peak_flop_per_s = layout->peak_flop_per_s,
                                .layout = layout,
                                .first_element = (archsim_element)where.first};
    return kind->first ? ARCHSIM_OK : archsim_no_memory(err);
}

/* Hand a part's copies on to its members. An element that is a node by itself is a kind at once. */
static archsim_status hand_down(archsim_hardware *hardware, const archsim_layout *layout,
                                presence *parts, archsim_node_kind *kinds, size_t *count,
                                archsim_error *err)
{
    presence outer = parts[layout->part->number];
    for (size_t i = 0; i < layout->group_count; i++) {
        const archsim_member_group *group = &layout->groups[i];
        if (group->count == 0 || group->inner->total[ARCHSIM_TALLY_NODES] == 0 ||
            group->inner->total[ARCHSIM_TALLY_ELEMENTS] == 0)
            continue;
        presence here = {outer.copies * group->count,
                         outer.first + archsim_layout_first(layout, ARCHSIM_TALLY_ELEMENTS)[i]};
        if (!group->inner->part) {
            ARCHSIM_TRY(add_kind(hardware, group->inner, here, &kinds[(*count)++], err));
            continue;
        }
        presence *inner = &parts[group->inner->part->number];
        inner->first = inner->copies > 0 && inner->first < here.first ? inner->first : here.first;
        inner->copies += here.copies;
    }
    return ARCHSIM_OK;
}

static int compare_kinds(const void *a, const void *b)
{
    return ((const archsim_node_kind *)a)->first_element -
           ((const archsim_node_kind *)b)->first_element;
}

archsim_status archsim_hardware_node_kinds(archsim_hardware *hardware,
                                           const archsim_node_kind **out, size_t *count,
                                           archsim_error *err)
{
    const archsim_machine *machine = hardware->machine;
    size_t most = 1;
    for (size_t i = 0; i < machine->parts.count; i++)
        most += machine->parts.items[i]->members.count;
    presence *parts = archsim_arena_alloc(&hardware->arena, machine->parts.count, sizeof *parts);
    archsim_node_kind *kinds = archsim_arena_alloc(&hardware->arena, most, sizeof *kinds);
    if (!parts || !kinds)
        return archsim_no_memory(err);
    *count = 0;
    parts[machine->root->number].copies = 1;
    /* A part is deeper than all that it uses, so this order finds each one's count complete. */
    for (int depth = machine->root->depth; depth >= 0; depth--) {
        for (size_t i = 0; i < machine->parts.count; i++) {
            const archsim_layout *layout = hardware->layouts[i];
            if (parts[i].copies == 0 || layout->part->depth != depth)
                continue;
            ARCHSIM_TRY(layout->is_node
                            ? add_kind(hardware, layout, parts[i], &kinds[(*count)++], err)
                            : hand_down(hardware, layout, parts, kinds, count, err));
        }
    }
    qsort(kinds, *count, sizeof *kinds, compare_kinds);
    *out = kinds;
    return ARCHSIM_OK;
}
