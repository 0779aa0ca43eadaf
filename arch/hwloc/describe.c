/*
 * An hwloc topology as an archsim machine. Packages, memory domains and last-level caches become
 * parts, and equal ones become copies of one part. Smaller caches and hardware threads are left
 * out.
 */
#include <stdlib.h>
#include <string.h>

#include "arch/hwloc/import.h"

#define CORE_LIMIT " name=\"memory limit of a core\" bandwidth=\"core_bandwidth\" shared=\"false\""
#define SOCKET_LINK                                                                                \
    " name=\"socket link\" bandwidth=\"socket_bandwidth\" latency=\"socket_latency / 2\""

typedef struct {
    const char *kind, *name, *body;
    const char *port;   /* where the part around it links to it, */
    const char *uplink; /* and that link's attributes */
    int copies;         /* in the part being written */
} part;

typedef struct {
    int count;
    unsigned long long least_kib; /* of their memories; 0 if none is stated */
} gpus;

typedef struct {
    hwloc_topology_t topology;
    gpus cards;
    archsim_hwloc_style style;
    hwloc_obj_type_t core, last_cache;
    bool sized; /* some NUMA node states its size */
    FILE *file; /* takes each new part */
    archsim_arena arena;
    archsim_names bodies;
    ARCHSIM_ARRAY(part) parts; /* one for each body */
    bool failed;
} describer;

static bool starts_domain(const describer *d, hwloc_obj_t object)
{
    return object->memory_arity > 0 || object->type == d->last_cache ||
           object->type == HWLOC_OBJ_PACKAGE;
}

static bool holds_domain(const describer *d, hwloc_obj_t object)
{
    for (hwloc_obj_t child = object->first_child; child; child = child->next_sibling) {
        if (starts_domain(d, child) || holds_domain(d, child))
            return true;
    }
    return false;
}

/* Where other NUMA nodes state a size, one that states none has no memory. */
static bool is_filled(const describer *d, hwloc_obj_t memory)
{
    return !d->sized || memory->total_memory > 0;
}

static bool holds_memory(const describer *d, hwloc_obj_t object)
{
    bool holds = false;
    for (hwloc_obj_t memory = object->memory_first_child; memory; memory = memory->next_sibling)
        holds |= is_filled(d, memory);
    for (hwloc_obj_t child = object->first_child; child && !holds; child = child->next_sibling)
        holds = holds_memory(d, child);
    return holds;
}

static int count_cores(const describer *d, hwloc_obj_t object)
{
    int count = object->type == d->core;
    for (hwloc_obj_t child = object->first_child; child; child = child->next_sibling)
        count += count_cores(d, child);
    return count;
}

static void write_link(FILE *out, const char *from, const char *to, const char *attributes)
{
    if (from)
        fprintf(out, "    <link from=\"%s\" to=\"%s\"%s/>\n", from, to, attributes);
}

static archsim_quantity_text exact_size(unsigned long long bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; bytes % 1024 == 0 && unit + 1 < ARCHSIM_COUNT(units); unit++)
        bytes /= 1024;
    archsim_quantity_text size;
    snprintf(size.text, sizeof size.text, "%llu%s", bytes, units[unit]);
    return size;
}

/* The first memory is the cores' home. Returns how many there are so far. */
static int write_memories(const describer *d, hwloc_obj_t object, int count, FILE *out)
{
    for (hwloc_obj_t memory = object->memory_first_child; memory; memory = memory->next_sibling) {
        if (!is_filled(d, memory))
            continue;
        char name[24] = "ram";
        if (count++ > 0)
            snprintf(name, sizeof name, "ram%d", count);
        fprintf(out, "    <memory name=\"%s\"", name);
        if (memory->type == HWLOC_OBJ_NUMANODE && memory->attr->numanode.local_memory > 0)
            fprintf(out, " capacity=\"%s\"", exact_size(memory->attr->numanode.local_memory).text);
        fputs("/>\n", out);
        write_link(out, name, "controller",
                   " name=\"memory bus\" bandwidth=\"memory_efficiency * memory_bandwidth\" "
                   "duplex=\"half\"");
    }
    return count;
}

/* Cores that share a cache with those of other memory domains get their share of it. */
static const char *write_cores(const describer *d, hwloc_obj_t object, FILE *out)
{
    int cores = count_cores(d, object);
    hwloc_obj_t cache = object;
    while (cache && cache->type != d->last_cache)
        cache = cache->parent;
    fprintf(out,
            "    <switch name=\"ring\"/>\n"
            "    <arithmetic name=\"core\" count=\"%d\">\n"
            "      <op name=\"flop\" type=\"double\" rate=\"core_flops\"/>\n"
            "      <op name=\"flop\" type=\"float\" rate=\"%s\"/>\n"
            "      <op name=\"scalar\" rate=\"core_scalar\"/>\n"
            "    </arithmetic>\n",
            cores, d->style.float_rate);
    write_link(out, "ring", "core[*]",
               " name=\"cache limit of a core\" bandwidth=\"cache_bandwidth\" shared=\"false\"");
    if (!cache || cores == 0)
        return "ring";
    fprintf(out, "    <cache name=\"cache\" capacity=\"%s\"/>\n",
            exact_size(cache->attr->cache.size * (unsigned)cores / (unsigned)count_cores(d, cache))
                .text);
    fprintf(out,
            "    <link from=\"cache\" to=\"ring\" name=\"cache bus\" bandwidth=\"max(1, %s * %d) * "
            "cache_bandwidth\" duplex=\"half\"/>\n",
            d->style.cache_sharing, cores);
    return "cache";
}

static size_t define_part(describer *d, hwloc_obj_t object);

/* Cores without memory use that of the domains beside them, in turn. False if there is none. */
static bool link_to_neighbours(const part *bare, const part *domain, int domains, FILE *out)
{
    if (!domain || strcmp(bare->uplink, CORE_LIMIT) != 0)
        return false;
    for (int i = 0; i < bare->copies; i++)
        fprintf(out, "    <link from=\"%s[%d]/controller\" to=\"%s[%d]/%s\"%s/>\n", domain->name,
                i % domains, bare->name, i, bare->port, bare->uplink);
    return true;
}

static void write_children(describer *d, hwloc_obj_t object, const char *hub, FILE *out)
{
    size_t *numbers = archsim_arena_alloc(&d->arena, object->arity, sizeof *numbers);
    d->failed |= !numbers;
    for (unsigned i = 0; i < object->arity && !d->failed; i++)
        numbers[i] = define_part(d, object->children[i]);
    for (unsigned i = 0; i < object->arity && !d->failed; i++)
        d->parts.items[numbers[i]].copies++;
    const part *domain = NULL;
    for (unsigned i = 0; i < object->arity && !d->failed && !domain; i++) {
        if (strcmp(hub, "controller") != 0 && strcmp(d->parts.items[numbers[i]].port, "ram") == 0)
            domain = &d->parts.items[numbers[i]];
    }
    int domains = domain ? domain->copies : 0;
    for (unsigned i = 0; i < object->arity && !d->failed; i++) {
        part *inner = &d->parts.items[numbers[i]];
        if (inner->copies == 0)
            continue;
        fprintf(out, "    <use part=\"%s\" count=\"%d\"/>\n", inner->name, inner->copies);
        if (!link_to_neighbours(inner, domain, domains, out))
            fprintf(out, "    <link from=\"%s\" to=\"%s[*]/%s\"%s/>\n", hub, inner->name,
                    inner->port, inner->uplink);
        inner->copies = 0;
    }
}

/* An object, with all below it for as long as that does not branch. */
static part write_body(describer *d, hwloc_obj_t object, FILE *out)
{
    bool is_root = !object->parent;
    part made = {.kind = "group", .uplink = holds_memory(d, object) ? SOCKET_LINK : ""};
    int memories = 0;
    for (;; object = object->first_child) {
        if (object->type == HWLOC_OBJ_PACKAGE)
            made.kind = "socket";
        memories = write_memories(d, object, memories, out);
        if (object->arity != 1 || !holds_domain(d, object))
            break;
    }
    if (memories > 0 && strcmp(made.kind, "group") == 0)
        made.kind = "domain";
    const char *hub = memories > 0 ? "controller" : NULL;
    if (!hub && holds_domain(d, object))
        hub = is_root ? "nic" : "hub";
    if (hub)
        fprintf(out, "    <switch name=\"%s\"/>\n", hub);
    if (memories > 0)
        fputs(d->style.beside_memory, out);
    made.port = memories > 0 ? "ram" : hub;
    if (holds_domain(d, object)) {
        write_children(d, object, hub, out);
    } else if (!hub || count_cores(d, object) > 0) {
        const char *top = write_cores(d, object, out);
        write_link(out, hub, top, CORE_LIMIT);
        if (!hub) {
            made.port = top;
            made.uplink = CORE_LIMIT;
        }
    }
    if (is_root && d->cards.count > 0) {
        fprintf(out, "    <use part=\"card\" count=\"%d\"/>\n", d->cards.count);
        write_link(out, made.port, "card[*]/ram",
                   " name=\"PCIe\" bandwidth=\"pcie_bandwidth\" latency=\"pcie_latency\"");
    }
    return made;
}

static part capture_body(describer *d, hwloc_obj_t object)
{
    char *text = NULL;
    size_t size;
    part made = {0};
    FILE *out = open_memstream(&text, &size);
    if (out) {
        made = write_body(d, object, out);
        made.body = fclose(out) == 0 ? archsim_arena_text(&d->arena, text) : NULL;
    }
    free(text);
    d->failed |= !made.body;
    return made;
}

static size_t define_part(describer *d, hwloc_obj_t object)
{
    part made = capture_body(d, object);
    int64_t number = d->failed ? -1 : archsim_names_add(&d->bodies, made.body);
    if (number >= 0 && (size_t)number < d->parts.count)
        return (size_t)number;
    int namesakes = 0;
    for (size_t i = 0; number >= 0 && i < d->parts.count; i++)
        namesakes += strcmp(d->parts.items[i].kind, made.kind) == 0;
    made.name =
        namesakes ? archsim_arena_printf(&d->arena, "%s%d", made.kind, namesakes + 1) : made.kind;
    d->failed |= number < 0 || !made.name || !archsim_array_push(&d->parts, made);
    if (d->failed)
        return 0;
    fprintf(d->file, "\n  <part name=\"%s\">\n%s  </part>\n", made.name, made.body);
    return (size_t)number;
}

static bool is_gpu(hwloc_obj_t device)
{
    static const char *const prefixes[] = {"cuda", "nvml", "rsmi", "ze", "opencl"};
    for (size_t i = 0; i < ARCHSIM_COUNT(prefixes) && device->name; i++) {
        if (strncmp(device->name, prefixes[i], strlen(prefixes[i])) == 0)
            return device->parent->type == HWLOC_OBJ_PCI_DEVICE;
    }
    return false;
}

/* One card shows as several devices, one for each programming interface. */
static gpus find_gpus(hwloc_topology_t topology)
{
    static const char *const sizes[] = {"CUDAGlobalMemorySize", "RSMIVRAMSize", "LevelZeroHBMSize",
                                        "OpenCLGlobalMemorySize"};
    gpus found = {0};
    hwloc_obj_t card = NULL;
    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(topology, device));) {
        if (!is_gpu(device))
            continue;
        found.count += device->parent != card;
        card = device->parent;
        for (size_t i = 0; i < ARCHSIM_COUNT(sizes); i++) {
            const char *size = hwloc_obj_get_info_by_name(device, sizes[i]);
            unsigned long long kib = size ? strtoull(size, NULL, 10) : 0;
            if (kib > 0 && kib < 1ULL << 40 && (found.least_kib == 0 || kib < found.least_kib))
                found.least_kib = kib;
        }
    }
    return found;
}

#define ASSUMED(name, value, more, about)                                                          \
    "  <param name=\"" name "\" default=\"" value "\"" more " about=\"" about " (assumed)\"/>\n"

/* clang-format off */
static const char speeds[] =
    ASSUMED("core_flops", "40Gflop/s", " fit=\"2\"", "Peak of a core in double precision")
    ASSUMED("core_scalar", "2e9/s", "", "Scalar speed of a core")
    ASSUMED("memory_bandwidth", "60GB/s", " fit=\"2\"", "Peak of one NUMA node")
    ASSUMED("memory_efficiency", "0.8", " max=\"1\"", "Share of that peak that programs reach")
    ASSUMED("core_bandwidth", "13GB/s", " fit=\"1.5\"", "The most that one core draws from memory")
    ASSUMED("cache_bandwidth", "25GB/s", " fit=\"1.5\"", "What one core draws from the last cache")
    ASSUMED("socket_bandwidth", "40GB/s", "", "Out of a NUMA node")
    ASSUMED("socket_latency", "0.4us", "", "Between two NUMA nodes");

static const char gpu_speeds[] =
    ASSUMED("gpu_flops", "7.8Tflop/s", "", "Peak of a GPU in double precision")
    ASSUMED("gpu_bandwidth", "900GB/s", "", "Peak of a GPU's memory")
    ASSUMED("pcie_bandwidth", "12GB/s", "", "To each GPU")
    ASSUMED("pcie_latency", "5us", "", "To each GPU");
/* clang-format on */

static const char gpu_card[] =
    "\n  <part name=\"card\">\n"
    "    <memory name=\"ram\" capacity=\"gpu_memory\"/>\n"
    "    <arithmetic name=\"gpu\" kind=\"gpu\">\n"
    "      <op name=\"flop\" type=\"double\" rate=\"gpu_flops\"/>\n"
    "      <op name=\"flop\" type=\"float\" rate=\"2 * gpu_flops\"/>\n"
    "    </arithmetic>\n"
    "    <link from=\"ram\" to=\"gpu\" name=\"memory bus\" bandwidth=\"memory_efficiency * "
    "gpu_bandwidth\" duplex=\"half\"/>\n"
    "  </part>\n";

static void define_card(gpus cards, FILE *file)
{
    fputs(gpu_speeds, file);
    if (cards.least_kib > 0)
        fprintf(file, "  <param name=\"gpu_memory\" default=\"%s\" about=\"Of each GPU\"/>\n",
                exact_size(cards.least_kib << 10).text);
    else
        fputs(ASSUMED("gpu_memory", "16GiB", "", "Of each GPU"), file);
    fputs(gpu_card, file);
}

/* A body is indented for a <part>, which is two blanks more than the machine's own. */
static void write_outdented(const char *body, FILE *file)
{
    for (size_t length; *body; body += length) {
        length = strcspn(body, "\n") + 1;
        fwrite(body + 2, 1, length - 2, file);
    }
}

void archsim_hwloc_open_machine(hwloc_topology_t topology, const char *name, bool is_node,
                                FILE *file)
{
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model =
        hwloc_obj_get_info_by_name(package ? package : hwloc_get_root_obj(topology), "CPUModel");
    fprintf(file, "<machine version=\"1\"%s", is_node ? " node=\"true\"" : "");
    archsim_hwloc_attribute(file, "name", name);
    if (model)
        archsim_hwloc_attribute(file, "about", model);
    fputs(">\n", file);
}

hwloc_obj_type_t archsim_hwloc_last_cache(hwloc_topology_t topology)
{
    hwloc_obj_type_t last = HWLOC_OBJ_TYPE_MAX;
    for (hwloc_obj_type_t cache = HWLOC_OBJ_L1CACHE; cache <= HWLOC_OBJ_L3CACHE; cache++) {
        if (hwloc_get_nbobjs_by_type(topology, cache) > 0)
            last = cache;
    }
    return last;
}

hwloc_obj_type_t archsim_hwloc_core_type(hwloc_topology_t topology)
{
    return hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) > 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU;
}

archsim_status archsim_hwloc_write_node(hwloc_topology_t topology, archsim_hwloc_style style,
                                        FILE *file, const char **port, archsim_error *err)
{
    describer d = {.topology = topology,
                   .style = style,
                   .core = archsim_hwloc_core_type(topology),
                   .last_cache = archsim_hwloc_last_cache(topology),
                   .cards = find_gpus(topology),
                   .sized = hwloc_get_root_obj(topology)->total_memory > 0,
                   .file = file};
    if (d.cards.count > 0)
        define_card(d.cards, file);
    part whole = capture_body(&d, hwloc_get_root_obj(topology));
    fputc('\n', file);
    if (!d.failed && style.as_part)
        fprintf(file, "  <part name=\"node\" node=\"true\">\n%s  </part>\n", whole.body);
    else if (!d.failed)
        write_outdented(whole.body, file);
    *port = whole.port;
    archsim_arena_clear(&d.arena);
    archsim_names_clear(&d.bodies);
    free(d.parts.items);
    return d.failed ? archsim_no_memory(err) : ARCHSIM_OK;
}

archsim_status archsim_hwloc_describe(hwloc_topology_t topology, const char *name, FILE *file,
                                      archsim_error *err)
{
    fputs("<!-- From an hwloc topology, which states no speeds: all of these are assumed. -->\n",
          file);
    archsim_hwloc_open_machine(topology, name, true, file);
    fputs(speeds, file);
    const char *port;
    archsim_hwloc_style style = {"2 * core_flops", "0.75", "", false};
    ARCHSIM_TRY(archsim_hwloc_write_node(topology, style, file, &port, err));
    fputs("</machine>\n", file);
    return ARCHSIM_OK;
}
