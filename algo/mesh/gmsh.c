/* Gmsh's formats 2.2 and 4.1, as text or binary. It reads nodes, elements and periodic links. */
#include <inttypes.h>
#include <stdlib.h>

#include "algo/mesh/import.h"
#include "algo/mesh/shapes.h"
#include "core/base/map.h"

#define SAVE_AGAIN "save it again with: gmsh FILE -save -format msh41"

enum {
    INT_BYTES = 4
};

typedef struct {
    double at[3];
} position;

typedef struct {
    archsim_mesh_scanner *s;
    archsim_algorithm *algorithm;
    bool old, binary;
    int size_bytes; /* of counts and tags */
    ARCHSIM_ARRAY(int64_t) tags;
    archsim_map strays; /* the nodes whose tag is not their number from 1 */
    ARCHSIM_ARRAY(position) nodes;
    ARCHSIM_ARRAY(int64_t) periodic_tags; /* in pairs, of nodes that are one */
    int dimensions;                       /* the highest so far, whose elements are the cells */
    archsim_indices first_corner, corners;
    int64_t counts[ARCHSIM_GMSH_TYPES];
} reader;

bool archsim_gmsh_recognises(const archsim_algorithm_input *input)
{
    const char *at = archsim_text_start(input->bytes);
    return at[strspn(at, " \t\r\n")] == '$' || archsim_has_extension(input->path, ".msh");
}

static int64_t read_int(reader *r, const char *what)
{
    return archsim_scan_whole(r->s, INT_BYTES, INT32_MIN, INT32_MAX, what);
}

static int64_t read_size(reader *r, const char *what)
{
    return archsim_scan_whole(r->s, r->size_bytes, 0, INT64_MAX, what);
}

static void next_line(reader *r, const char *after)
{
    archsim_scan_end_line(r->s, after);
    archsim_scan_skip_space(r->s);
}

static bool take_line(archsim_mesh_scanner *s, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(s->at, text, length) != 0 || (unsigned char)s->at[length] > ' ')
        return false;
    archsim_scan_skip_line(s);
    return true;
}

static void end_section(reader *r, const char *mark)
{
    archsim_mesh_scanner *s = r->s;
    s->binary = false;
    archsim_scan_skip_space(s);
    if (s->at == s->end)
        archsim_scan_expected(s, mark);
    else if (!take_line(s, mark))
        archsim_scan_fault(s, "expected %s, not %s; the section holds more than it counts", mark,
                           archsim_quote_word(s->at).text);
}

/* Whether to go on with item i of count. */
static bool has_more(reader *r, int64_t i, int64_t count, const char *items)
{
    if (i < count && !r->s->binary && *r->s->at == '$')
        archsim_scan_fault(r->s, "the section ends after %" PRId64 " of %" PRId64 " %s", i, count,
                           items);
    return i < count && archsim_scanning(r->s);
}

static void read_format(reader *r)
{
    archsim_mesh_scanner *s = r->s;
    archsim_scan_skip_space(s);
    double version = archsim_scan_real(s, "the format's version");
    r->old = version >= 2 && version < 3;
    if (!r->old && version != 4.1)
        archsim_scan_fault(s, "this is Gmsh's format %g, not 2.2 or 4.1; " SAVE_AGAIN, version);
    r->binary = archsim_scan_whole(s, 0, 0, 1, "the file type");
    int64_t size = read_int(r, "the data size");
    if (r->binary && size != 8 && (size != 4 || r->old))
        archsim_scan_fault(s, "the data size is %" PRId64 ", not 8; " SAVE_AGAIN, size);
    r->size_bytes = r->old || size == 4 ? INT_BYTES : 8;
    archsim_scan_end_line(s, "the data size");
    if (r->binary && archsim_scanning(s)) {
        s->binary = s->has_binary = true;
        int64_t one = read_int(r, "the binary 1");
        s->swapped = one == 1 << 24;
        if (one != 1 && !s->swapped)
            archsim_scan_fault(s, "the header says binary, and no binary 1 follows; " SAVE_AGAIN);
    }
    end_section(r, "$EndMeshFormat");
}

static int64_t find_node(const reader *r, int64_t tag)
{
    if (tag >= 1 && tag <= (int64_t)r->tags.count && r->tags.items[tag - 1] == tag)
        return tag - 1;
    return archsim_map_find(&r->strays, (uint64_t)tag);
}

static void read_tag(reader *r)
{
    int64_t tag = read_size(r, "a node's number"), index = (int64_t)r->tags.count;
    if (find_node(r, tag) >= 0)
        archsim_scan_fault(r->s, "node %" PRId64 " stands twice; number each once", tag);
    archsim_scan_has_room(
        r->s, archsim_array_push(&r->tags, tag) &&
                  (tag == index + 1 || archsim_map_put(&r->strays, (uint64_t)tag, index)));
}

static void read_position(reader *r, int64_t parameters)
{
    position p;
    for (int axis = 0; axis < 3; axis++)
        p.at[axis] = archsim_scan_real(r->s, "a node's coordinate");
    for (int64_t i = 0; i < parameters; i++)
        archsim_scan_real(r->s, "a node's parametric coordinate");
    archsim_scan_has_room(r->s, archsim_array_push(&r->nodes, p));
    next_line(r, "the node's coordinates");
}

/* In format 2 a section's count is text, even in a binary file. */
static int64_t read_old_count(reader *r, const char *what)
{
    archsim_scan_skip_space(r->s);
    int64_t count = read_size(r, what);
    archsim_scan_end_line(r->s, what);
    r->s->binary = r->binary;
    archsim_scan_skip_space(r->s);
    return count;
}

static void read_old_nodes(reader *r)
{
    int64_t count = read_old_count(r, "the number of nodes");
    for (int64_t i = 0; has_more(r, i, count, "nodes"); i++) {
        read_tag(r);
        read_position(r, 0);
    }
}

/* A section of format 4. read_block returns how many items it has read. */
static void read_blocks(reader *r, int64_t (*read_block)(reader *r), const char *items)
{
    archsim_mesh_scanner *s = r->s;
    s->binary = r->binary;
    archsim_scan_skip_space(s);
    const char *header = s->at;
    int64_t blocks = read_size(r, "the number of blocks");
    int64_t stated = read_size(r, "the section's count"), found = 0;
    read_size(r, "the lowest number");
    read_size(r, "the highest number");
    next_line(r, "the section's four numbers");
    for (int64_t i = 0; has_more(r, i, blocks, "blocks"); i++)
        found += read_block(r);
    if (found != stated) {
        s->at = header;
        archsim_scan_fault(s, "the section counts %" PRId64 " %s, and its blocks hold %" PRId64,
                           stated, items, found);
    }
}

static int64_t read_node_block(reader *r)
{
    int64_t dimensions = archsim_scan_whole(r->s, INT_BYTES, 0, 3, "the block's dimension");
    read_int(r, "the block's entity");
    int64_t parametric = archsim_scan_whole(r->s, INT_BYTES, 0, 1, "the flag 'parametric'");
    int64_t count = read_size(r, "the block's number of nodes"), i;
    next_line(r, "the block's four numbers");
    for (i = 0; has_more(r, i, count, "nodes"); i++) {
        read_tag(r);
        archsim_scan_skip_space(r->s);
    }
    for (i = 0; has_more(r, i, count, "nodes"); i++)
        read_position(r, parametric * dimensions);
    return i;
}

static int64_t read_type(reader *r)
{
    int64_t type = read_int(r, "the element's type");
    if (!archsim_gmsh_type(type).shape)
        archsim_scan_fault(r->s,
                           "the element type %" PRId64 " is unknown; mesh with an order of at most "
                           "5, and without polygons",
                           type);
    return type;
}

/* Format 2 repeats an element for each physical group that it is in. */
static bool repeats_last_cell(const reader *r, const int32_t *corners, size_t count)
{
    if (r->first_corner.count == 0 || !r->corners.items)
        return false;
    size_t first = (size_t)r->first_corner.items[r->first_corner.count - 1];
    return r->corners.count - first == count &&
           memcmp(r->corners.items + first, corners, count * sizeof *corners) == 0;
}

static void add_cell(reader *r, const archsim_table_value_shape *shape, const int32_t *corners)
{
    if (shape->dimensions < r->dimensions)
        return;
    if (shape->dimensions > r->dimensions)
        r->first_corner.count = r->corners.count = 0;
    r->dimensions = shape->dimensions;
    if (r->old && repeats_last_cell(r, corners, (size_t)shape->corners))
        return;
    bool kept = archsim_array_push(&r->first_corner, (int32_t)r->corners.count);
    for (int i = 0; kept && i < shape->corners; i++)
        kept = archsim_array_push(&r->corners, corners[i]);
    archsim_scan_has_room(r->s, kept);
}

static void read_element_nodes(reader *r, int64_t element, int64_t type_number)
{
    archsim_element_type type = archsim_gmsh_type(type_number);
    int32_t corners[ARCHSIM_MOST_CORNERS] = {0};
    for (int i = 0; i < type.nodes; i++) {
        if (!r->s->binary && archsim_scan_at_line_end(r->s))
            archsim_scan_fault(r->s, "element %" PRId64 " has %d nodes, and its type needs %d",
                               element, i, type.nodes);
        int64_t tag = read_size(r, "a node of the element"), node = find_node(r, tag);
        if (node < 0)
            archsim_scan_fault(r->s,
                               "element %" PRId64 " names node %" PRId64 ", which $Nodes has not "
                               "listed",
                               element, tag);
        if (i < ARCHSIM_MOST_CORNERS)
            corners[i] = (int32_t)node;
    }
    next_line(r, "the nodes that the element's type has");
    if (archsim_scanning(r->s) && type.shape) {
        r->counts[type_number]++;
        add_cell(r, type.shape, corners);
    }
}

static void read_old_elements(reader *r)
{
    archsim_mesh_scanner *s = r->s;
    int64_t count = read_old_count(r, "the number of elements"), type = 0, tags = 0, alike = 0;
    for (int64_t i = 0; has_more(r, i, count, "elements"); i++, alike--) {
        if (s->binary && alike == 0) {
            type = read_type(r);
            alike = archsim_scan_whole(s, INT_BYTES, 1, count - i, "the size of a run of elements");
            tags = read_size(r, "the number of tags");
        }
        int64_t element = read_size(r, "an element's number");
        if (!s->binary) {
            type = read_type(r);
            tags = read_size(r, "the number of tags");
        }
        for (int64_t k = 0; k < tags && archsim_scanning(s); k++)
            read_int(r, "a tag of the element");
        read_element_nodes(r, element, type);
    }
}

static int64_t read_element_block(reader *r)
{
    read_int(r, "the block's dimension");
    read_int(r, "the block's entity");
    int64_t type = read_type(r), count = read_size(r, "the block's number of elements"), i;
    next_line(r, "the block's four numbers");
    for (i = 0; has_more(r, i, count, "elements"); i++)
        read_element_nodes(r, read_size(r, "an element's number"), type);
    return i;
}

static void read_periodic_link(reader *r)
{
    archsim_mesh_scanner *s = r->s;
    for (int i = 0; i < 3; i++)
        read_int(r, "the link's dimension and two entities");
    next_line(r, "the link's three numbers");
    if (r->old && strncmp(s->at, "Affine", 6) == 0)
        archsim_scan_skip_line(s);
    int64_t count = r->old ? 0 : read_size(r, "the size of the link's transform");
    for (int64_t i = 0; i < count && archsim_scanning(s); i++)
        archsim_scan_real(s, "a number of the link's transform");
    archsim_scan_skip_space(s);
    count = read_size(r, "the link's number of nodes");
    next_line(r, "the link's number of nodes");
    for (int64_t i = 0; has_more(r, i, count, "pairs of nodes"); i++) {
        for (int k = 0; k < 2; k++)
            archsim_scan_has_room(
                s, archsim_array_push(&r->periodic_tags, read_size(r, "a periodic node")));
        next_line(r, "the pair of nodes");
    }
}

/* In format 2 this section is text, even in a binary file. */
static void read_periodic(reader *r)
{
    r->s->binary = r->binary && !r->old;
    archsim_scan_skip_space(r->s);
    int64_t count = read_size(r, "the number of periodic links");
    next_line(r, "the number of periodic links");
    for (int64_t i = 0; has_more(r, i, count, "links"); i++)
        read_periodic_link(r);
}

static void skip_section(reader *r)
{
    archsim_mesh_scanner *s = r->s;
    char mark[64];
    snprintf(mark, sizeof mark, "\n$End%.*s", (int)strcspn(s->at + 1, " \t\r\n"), s->at + 1);
    const char *end = memmem(s->at, (size_t)(s->end - s->at), mark, strlen(mark));
    if (!end) {
        archsim_scan_fault(s, "this section has no %s; the file was cut short", mark + 1);
        return;
    }
    s->at = end + 1;
    archsim_scan_skip_line(s);
}

static void read_section(reader *r)
{
    archsim_mesh_scanner *s = r->s;
    if (take_line(s, "$MeshFormat")) {
        read_format(r);
    } else if (!r->size_bytes && strncmp(s->at, "$Comment", 8) != 0) {
        archsim_scan_fault(s, "expected $MeshFormat, not %s; only Gmsh 2.2 and 4.1 are read",
                           archsim_quote_word(s->at).text);
    } else if (take_line(s, "$Nodes")) {
        r->old ? read_old_nodes(r) : read_blocks(r, read_node_block, "nodes");
        end_section(r, "$EndNodes");
    } else if (take_line(s, "$Elements")) {
        r->old ? read_old_elements(r) : read_blocks(r, read_element_block, "elements");
        end_section(r, "$EndElements");
    } else if (take_line(s, "$Periodic")) {
        read_periodic(r);
        end_section(r, "$EndPeriodic");
    } else if (*s->at == '$') {
        skip_section(r);
    } else {
        archsim_scan_expected(s, "a section such as $Nodes");
    }
}

static bool list_elements(const reader *r, archsim_mesh *mesh)
{
    archsim_arena *arena = &r->algorithm->arena;
    archsim_mesh_elements *list = archsim_arena_alloc(arena, ARCHSIM_GMSH_TYPES, sizeof *list);
    mesh->elements = list;
    for (int i = 0; list && i < ARCHSIM_GMSH_TYPES; i++) {
        archsim_element_type type = archsim_gmsh_type(i);
        if (r->counts[i] == 0)
            continue;
        const char *name = type.nodes == type.shape->corners
                               ? type.shape->name
                               : archsim_arena_printf(arena, "%s%d", type.shape->name, type.nodes);
        if (!name)
            return false;
        list[mesh->element_type_count++] = (archsim_mesh_elements){name, r->counts[i]};
    }
    return list;
}

/* Nodes outside the physical groups are not saved, but their links are. */
static bool join_cells(const reader *r, archsim_mesh_model *model, int64_t *crowded)
{
    archsim_index_pairs twins = {0};
    bool good = true;
    for (size_t i = 0; good && i + 1 < r->periodic_tags.count; i += 2) {
        archsim_index_pair pair = {{(int32_t)find_node(r, r->periodic_tags.items[i]),
                                    (int32_t)find_node(r, r->periodic_tags.items[i + 1])}};
        good = pair.ends[0] < 0 || pair.ends[1] < 0 || archsim_array_push(&twins, pair);
    }
    good = good && archsim_join_cells(&model->mesh, &twins, &model->graph, crowded);
    free(twins.items);
    return good;
}

static bool finish(const reader *r, archsim_mesh_model *model)
{
    static const char *const formats[2][2] = {{"Gmsh 4.1 ascii", "Gmsh 4.1 binary"},
                                              {"Gmsh 2.2 ascii", "Gmsh 2.2 binary"}};
    model->mesh.format = formats[r->old][r->binary];
    int64_t crowded;
    return list_elements(r, &model->mesh) && join_cells(r, model, &crowded) &&
           (crowded == 0 ||
            archsim_mesh_warn(
                r->algorithm, r->s->path,
                "some faces belong to more than two cells, which are joined in a chain"));
}

static void parse(archsim_mesh_scanner *s, archsim_algorithm *algorithm)
{
    reader r = {.s = s, .algorithm = algorithm};
    for (archsim_scan_skip_space(s); archsim_scanning(s) && s->at < s->end;
         archsim_scan_skip_space(s))
        read_section(&r);
    if (r.dimensions == 0)
        archsim_scan_fault(s,
                           "the file has no lines, faces or volumes; mesh it with gmsh -2 or -3");
    int32_t cell_count = (int32_t)r.first_corner.count;
    archsim_scan_has_room(s, archsim_array_push(&r.first_corner, (int32_t)r.corners.count));

    archsim_mesh_model *model = algorithm->source_data;
    model->mesh = (archsim_mesh){.cell_count = cell_count,
                                 .dimensions = r.dimensions,
                                 .node_count = (int32_t)r.nodes.count,
                                 .nodes = (const double(*)[3])r.nodes.items,
                                 .first_corner = r.first_corner.items,
                                 .corners = r.corners.items};
    if (archsim_scanning(s))
        archsim_scan_has_room(s, finish(&r, model));
    free(r.tags.items);
    free(r.periodic_tags.items);
    archsim_map_clear(&r.strays);
}

archsim_status archsim_gmsh_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err)
{
    return archsim_mesh_import(input, parse, out, err);
}
