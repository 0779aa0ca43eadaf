/* Which elements of a layout are joined. A part may lie in islands that the part around it joins.
 */
#include <stdlib.h>

#include "core/machine/hardware_layout.h"

enum {
    MAX_UNJOINED_PIECES = 1 << 20
};

static int64_t island_of(const archsim_layout *layout, int64_t element)
{
    return layout->island_of_piece ? layout->island_of_piece[archsim_layout_piece(layout, element)]
                                   : 0;
}

int64_t archsim_layout_piece(const archsim_layout *layout, int64_t element)
{
    archsim_spot spot = archsim_layout_spot(layout, element);
    if (spot.group->is_spoke)
        spot = archsim_layout_spot(layout, spot.group->hub);
    const archsim_layout *inner = spot.group->inner;
    return spot.group->first_piece + spot.copy * inner->island_count + island_of(inner, spot.rest);
}

static int64_t piece_count(const archsim_member_group *group)
{
    if (group->is_spoke || group->inner->total[ARCHSIM_TALLY_ELEMENTS] == 0)
        return 0;
    return group->count * group->inner->island_count;
}

static archsim_status number_pieces(archsim_layout *layout, archsim_error *err)
{
    const archsim_member_group *largest = layout->groups;
    for (size_t i = 0; i < layout->group_count; i++) {
        archsim_member_group *group = &layout->groups[i];
        group->first_piece = layout->piece_count;
        layout->piece_count += piece_count(group);
        largest = piece_count(group) > piece_count(largest) ? group : largest;
    }
    if (layout->piece_count - (int64_t)layout->edges.count <= MAX_UNJOINED_PIECES)
        return ARCHSIM_OK;
    return archsim_bad_input(err, largest->member->location,
                             "nothing reaches most copies of '%s'; link them to the rest",
                             largest->member->name ? largest->member->name : layout->part->name);
}

static int32_t find_root(int32_t *parent, int32_t piece)
{
    while (parent[piece] != piece)
        piece = parent[piece] = parent[parent[piece]];
    return piece;
}

static archsim_status index_route(archsim_layout *layout, size_t number, uint64_t pieces,
                                  archsim_error *err)
{
    const archsim_edge *edge = &layout->edges.items[number];
    const archsim_listed_route *routes = layout->part->routes.items;
    int64_t earlier = archsim_map_find(&layout->listed, pieces);
    if (earlier < 0)
        return archsim_map_put(&layout->listed, pieces, (int64_t)number) ? ARCHSIM_OK
                                                                         : archsim_no_memory(err);
    const archsim_listed_route *route = &routes[edge->source];
    return archsim_bad_input(
        err, route->location,
        "the route from '%s' to '%s' is already given on line %d; a route also serves the way back "
        "unless it says otherwise",
        (edge->reversed ? route->to : route->from).text,
        (edge->reversed ? route->from : route->to).text,
        routes[layout->edges.items[earlier].source].location.line);
}

/* Leaves each piece's island in parent. The lowest piece of an island is its root. */
static archsim_status join_pieces(archsim_layout *layout, int32_t *parent, archsim_error *err)
{
    for (int32_t i = 0; i < layout->piece_count; i++)
        parent[i] = i;
    for (size_t i = 0; i < layout->edges.count; i++) {
        const archsim_edge *edge = &layout->edges.items[i];
        int64_t from = archsim_layout_piece(layout, edge->from);
        int64_t to = archsim_layout_piece(layout, edge->to);
        if (edge->is_route)
            ARCHSIM_TRY(index_route(layout, i, archsim_pair_key(from, to), err));
        int32_t a = find_root(parent, (int32_t)from);
        int32_t b = find_root(parent, (int32_t)to);
        parent[a > b ? a : b] = a > b ? b : a;
    }
    layout->island_count = 0;
    for (int32_t i = 0; i < layout->piece_count; i++)
        parent[i] = parent[i] == i ? (int32_t)layout->island_count++ : parent[parent[i]];
    return ARCHSIM_OK;
}

archsim_status archsim_layout_find_islands(archsim_hardware *hardware, archsim_layout *layout,
                                           archsim_error *err)
{
    ARCHSIM_TRY(number_pieces(layout, err));
    int32_t *parent =
        archsim_arena_alloc(&hardware->arena, (size_t)layout->piece_count, sizeof *parent);
    if (!parent)
        return archsim_no_memory(err);
    ARCHSIM_TRY(join_pieces(layout, parent, err));
    layout->island_of_piece = layout->island_count > 1 ? parent : NULL;
    return ARCHSIM_OK;
}

/* An element of an island, and where the outermost member that lies wholly in it was declared. */
static int64_t sample(const archsim_layout *layout, int64_t island, archsim_location *location)
{
    if (!layout->island_of_piece)
        return 0;
    int64_t piece = 0;
    while (layout->island_of_piece[piece] != island)
        piece++;
    const archsim_member_group *group = layout->groups;
    while (piece >= group->first_piece + piece_count(group))
        group++;
    piece -= group->first_piece;
    int64_t islands = group->inner->island_count;
    *location = group->member->location;
    archsim_spot spot = {group, piece / islands, sample(group->inner, piece % islands, location)};
    return archsim_layout_element(layout, spot);
}

archsim_status archsim_layout_check_joined(const archsim_layout *layout, archsim_error *err)
{
    if (layout->island_count <= 1)
        return ARCHSIM_OK;
    int64_t *sizes = calloc((size_t)layout->island_count, sizeof *sizes);
    if (!sizes)
        return archsim_no_memory(err);
    for (size_t i = 0; i < layout->group_count; i++) {
        const archsim_member_group *group = &layout->groups[i];
        int64_t elements = group->inner->total[ARCHSIM_TALLY_ELEMENTS];
        if (group->is_spoke)
            sizes[island_of(layout, group->hub)] += group->count * elements;
        /* Of a part in islands, the first stands for its bulk. */
        for (int64_t j = 0; j < piece_count(group); j++)
            sizes[layout->island_of_piece[group->first_piece + j]] +=
                j % group->inner->island_count == 0 ? elements : 1;
    }
    int64_t largest = 0;
    int64_t smallest = -1;
    for (int64_t i = 0; i < layout->island_count; i++)
        largest = sizes[i] > sizes[largest] ? i : largest;
    for (int64_t i = 0; i < layout->island_count; i++) {
        if (i != largest && (smallest < 0 || sizes[i] < sizes[smallest]))
            smallest = i;
    }
    free(sizes);
    archsim_location location = layout->part->location;
    archsim_path rest = archsim_layout_path(layout, sample(layout, largest, &location));
    archsim_path lost = archsim_layout_path(layout, sample(layout, smallest, &location));
    return archsim_bad_input(
        err, location, "nothing reaches '%s' from '%s'; add a link or a route that joins them",
        lost.text, rest.text);
}
