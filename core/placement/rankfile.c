/* Open MPI's rankfiles and hostfiles, as mpirun(1) describes them. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/base/arena.h"
#include "core/base/file.h"
#include "core/base/map.h"
#include "core/placement/placement.h"
#include "core/text/lines.h"
#include "core/text/words.h"

typedef struct {
    archsim_slots slots;
    int64_t room; /* a hostfile's count of processes */
    bool counted; /* the line states it */
} host_line;

typedef struct {
    archsim_hardware *hardware;
    const archsim_placement_request *request;
    archsim_placement *placement;
    archsim_location location;
    archsim_error *err;
    archsim_map slots_taken; /* by a node's first element */
    archsim_map sockets;     /* by kind of node and number: the first slot, above the count */
    ARCHSIM_ARRAY(host_line) hosts;
    archsim_map listed;  /* the hosts, by their first slot */
    archsim_names real;  /* names of real hosts, which stand for the machine's nodes in turn */
    bool names_own_node; /* some line does */
    archsim_arena arena;
} reader;

static char *skip_spaces(char *text)
{
    return text + strspn(text, " \t");
}

static bool take_word(char **text, const char *word)
{
    bool found = strncasecmp(*text, word, strlen(word)) == 0;
    if (found)
        *text = skip_spaces(*text + strlen(word));
    return found;
}

static bool take_number(char **text, int64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    *number = strtoll(*text, text, 10);
    *text = skip_spaces(*text);
    return true;
}

static archsim_status each_line(reader *r, archsim_status (*read_line)(reader *, char *))
{
    char *bytes;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(r->location.file, &bytes, &size, r->err));
    archsim_status status = ARCHSIM_OK;
    char *rest = bytes, *line;
    while (status == ARCHSIM_OK && (line = archsim_line_take(&rest, &r->location.line))) {
        line = skip_spaces(line);
        line[strcspn(line, "#")] = '\0';
        if (*line)
            status = read_line(r, line);
    }
    free(bytes);
    return status;
}

/* A machine's file seldom knows what a cluster calls its hosts. A SimGrid platform does. */
static archsim_status find_host(reader *r, const char *name, archsim_slots *slots)
{
    const char *kind = r->request->kind;
    bool may_be_real = *name && !strpbrk(name, "[/") && !r->request->hosts_singly;
    if (r->real.list.count == 0 || !may_be_real) {
        archsim_status status =
            archsim_hardware_find_slots(r->hardware, name, kind, r->location, slots, r->err);
        r->names_own_node |= status == ARCHSIM_OK;
        if (status != ARCHSIM_ERR_INPUT || !may_be_real || r->names_own_node)
            return status;
    }
    int64_t index = archsim_names_keep(&r->real, name, &r->arena);
    if (index < 0)
        return archsim_no_memory(r->err);
    if (index >= archsim_hardware_node_count(r->hardware, kind))
        return archsim_bad_input(r->err, r->location,
                                 "'%s' is the file's host number %" PRId64
                                 ", and the machine has fewer nodes",
                                 name, index + 1);
    return archsim_hardware_node(r->hardware, kind, index, slots, r->err);
}

/* Take a host's name, a node's path, or +nK for the machine's K-th node. */
static archsim_status take_host(reader *r, char **text, archsim_slots *slots)
{
    int64_t index;
    if (take_word(text, "+n") && take_number(text, &index)) {
        int64_t count = archsim_hardware_node_count(r->hardware, r->request->kind);
        if (index >= count)
            return archsim_bad_input(r->err, r->location,
                                     "there is no node +n%" PRId64 "; the machine has %" PRId64,
                                     index, count);
        r->names_own_node = true;
        return archsim_hardware_node(r->hardware, r->request->kind, index, slots, r->err);
    }
    char *end = *text + strcspn(*text, " \t:"), after = *end;
    *end = '\0';
    archsim_status status = find_host(r, *text, slots);
    *end = after;
    *text = skip_spaces(end);
    return status;
}

/* The length of the path up to its first part whose name starts with the word; 0 for none. */
static size_t path_through(const char *path, const char *word)
{
    for (const char *at = path; strchr(at, '/'); at = strchr(at, '/') + 1) {
        if (strncmp(at, word, strlen(word)) == 0)
            return (size_t)(strchr(at, '/') + 1 - path);
    }
    return 0;
}

/*
 * Whether two neighbouring slots are in one socket. That is a part called socket or package.
 * Without one, it is a part of the node with all that shares its memory, unless that is only a NUMA
 * domain.
 */
static archsim_status share_socket(reader *r, archsim_element a, archsim_element b,
                                   size_t node_length, bool *shared)
{
    archsim_path first = archsim_hardware_element_path(r->hardware, a);
    archsim_path second = archsim_hardware_element_path(r->hardware, b);
    size_t length = path_through(first.text, "socket");
    length = length ? length : path_through(first.text, "package");
    *shared = strncmp(first.text, second.text, length) == 0;
    const char *part = first.text + node_length;
    if (length > 0 || strncmp(part, "domain", 6) == 0 || strncmp(part, "numa", 4) == 0)
        return ARCHSIM_OK;
    archsim_home homes[2];
    ARCHSIM_TRY(archsim_hardware_home(r->hardware, a, &homes[0], NULL, r->err));
    ARCHSIM_TRY(archsim_hardware_home(r->hardware, b, &homes[1], NULL, r->err));
    *shared = homes[0].memory == homes[1].memory ||
              strncmp(first.text, second.text, node_length + strcspn(part, "/") + 1) == 0;
    return ARCHSIM_OK;
}

/* The length of the parts that the paths of all the slots begin with. */
static size_t common_path(const reader *r, const archsim_slots *slots)
{
    archsim_path first =
        archsim_hardware_element_path(r->hardware, slots->first + slots->offsets[0]);
    archsim_path last =
        archsim_hardware_element_path(r->hardware, slots->first + slots->offsets[slots->count - 1]);
    size_t length = 0;
    for (size_t at = 0; first.text[at] && first.text[at] == last.text[at]; at++)
        length = first.text[at] == '/' ? at + 1 : length;
    return length;
}

static archsim_status find_socket(reader *r, int64_t socket, archsim_slots *slots)
{
    archsim_slots found = {slots->first, NULL, 0};
    size_t node_length = common_path(r, slots);
    int64_t current = -1;
    for (size_t i = 0; i < slots->count; i++) {
        bool shared = false;
        if (i > 0)
            ARCHSIM_TRY(share_socket(r, slots->first + slots->offsets[i - 1],
                                     slots->first + slots->offsets[i], node_length, &shared));
        current += !shared;
        if (current == socket && found.count++ == 0)
            found.offsets = &slots->offsets[i];
    }
    if (!found.count)
        return archsim_bad_input(r->err, r->location,
                                 "there is no socket %" PRId64 "; the node has %" PRId64, socket,
                                 current + 1);
    *slots = found;
    return ARCHSIM_OK;
}

/* Nodes of one kind share their offsets, and so their sockets. */
static archsim_status narrow_to_socket(reader *r, int64_t socket, archsim_slots *slots)
{
    const archsim_element *offsets = slots->offsets;
    uint64_t key = archsim_hash((uintptr_t)offsets, (uint64_t)socket);
    int64_t known = archsim_map_find(&r->sockets, key);
    if (known >= 0) {
        *slots = (archsim_slots){slots->first, offsets + (known >> 32), (uint32_t)known};
        return ARCHSIM_OK;
    }
    ARCHSIM_TRY(find_socket(r, socket, slots));
    known = (slots->offsets - offsets) << 32 | (int64_t)slots->count;
    return archsim_map_put(&r->sockets, key, known) ? ARCHSIM_OK : archsim_no_memory(r->err);
}

/* Place a process on the first of the cores that a list such as "1:0-2,5" names. */
static archsim_status slot_on_list(reader *r, char *text, const archsim_slots *node)
{
    archsim_slots slots = *node;
    int64_t assigned = 0, first, last;
    do {
        char *item = text;
        if (take_number(&text, &first) && take_word(&text, ":")) {
            slots = *node;
            ARCHSIM_TRY(narrow_to_socket(r, first, &slots));
        } else {
            text = item;
        }
        first = 0;
        last = (int64_t)slots.count - 1;
        if (!take_word(&text, "*")) {
            bool read = take_number(&text, &first);
            last = first;
            if (!read || (take_word(&text, "-") && !take_number(&text, &last)) || last < first)
                return archsim_bad_input(r->err, r->location,
                                         "cannot read the slots; write them as 3, 0-5 or 1:0-2");
        }
        if (last >= (int64_t)slots.count)
            return archsim_bad_input(r->err, r->location,
                                     "there is no slot %" PRId64 "; they run from 0 to %zu", last,
                                     slots.count - 1);
        for (; first <= last && assigned < r->request->threads; first++, assigned++) {
            if (!archsim_array_push(&r->placement->slots, slots.first + slots.offsets[first]))
                return archsim_no_memory(r->err);
        }
    } while (take_word(&text, ",") || take_word(&text, ";"));
    if (*text)
        return archsim_bad_input(r->err, r->location, "'%s' follows the slots; remove it", text);
    if (assigned < r->request->threads)
        return archsim_bad_input(r->err, r->location,
                                 "each process has %" PRId64 " threads; list as many slots",
                                 r->request->threads);
    return ARCHSIM_OK;
}

static archsim_status read_rank(reader *r, char *text)
{
    static const char form[] = "write the line as 'rank 0=node[0] slot=3'";
    int64_t rank;
    archsim_slots node;
    if (!take_word(&text, "rank") || !take_number(&text, &rank) || !take_word(&text, "="))
        return archsim_bad_input(r->err, r->location, "cannot read the rank; %s", form);
    if (rank >= r->request->processes)
        return ARCHSIM_OK; /* one file serves the smaller runs of a sweep too */
    ARCHSIM_TRY(take_host(r, &text, &node));
    if (!take_word(&text, "slot") || !take_word(&text, "="))
        return archsim_bad_input(r->err, r->location, "the slot is missing; %s", form);
    archsim_position *position = &r->placement->lanes.items[rank];
    if (position->slot_count)
        return archsim_bad_input(r->err, r->location, "rank %" PRId64 " stands twice; remove one",
                                 rank);
    position->first_slot = (int32_t)r->placement->slots.count;
    position->slot_count = (int32_t)r->request->threads;
    if (!archsim_map_put(&r->slots_taken, (uint64_t)node.first, 0))
        return archsim_no_memory(r->err);
    return slot_on_list(r, text, &node);
}

static archsim_status read_ranks(reader *r)
{
    archsim_placement *placement = r->placement;
    for (; placement->process_count < (size_t)r->request->processes; placement->process_count++) {
        if (!archsim_array_push(&placement->lanes, (archsim_position){0}))
            return archsim_no_memory(r->err);
    }
    ARCHSIM_TRY(each_line(r, read_rank));
    for (size_t rank = 0; rank < placement->process_count; rank++) {
        if (!placement->lanes.items[rank].slot_count)
            return archsim_bad_input(r->err, (archsim_location){.file = r->location.file},
                                     "rank %zu is missing; the run has %zu processes", rank,
                                     placement->process_count);
    }
    return ARCHSIM_OK;
}

static archsim_status read_host(reader *r, char *text)
{
    host_line host;
    ARCHSIM_TRY(take_host(r, &text, &host.slots));
    host.room = (int64_t)host.slots.count / r->request->threads;
    if (host.room == 0)
        return archsim_fail_at(r->err, ARCHSIM_ERR_CAPACITY, r->location,
                               "the node has %zu cores, too few for %" PRId64 " threads",
                               host.slots.count, r->request->threads);
    host.counted = take_word(&text, ":") || (take_word(&text, "slots") && take_word(&text, "="));
    int64_t most;
    if ((host.counted && (!take_number(&text, &host.room) || host.room == 0)) ||
        (*text && !((take_word(&text, "max_slots=") || take_word(&text, "max-slots=")) &&
                    take_number(&text, &most) && !*text)))
        return archsim_bad_input(r->err, r->location,
                                 "cannot read the line; write it as 'node[0]', 'node[0]:4' or "
                                 "'node[0] slots=4'");
    if (r->request->per_node && r->request->per_node < host.room)
        host.room = r->request->per_node;
    uint64_t first_slot = (uint64_t)host.slots.first + (uint64_t)host.slots.offsets[0];
    return archsim_array_push(&r->hosts, host) && archsim_map_put(&r->listed, first_slot, 0)
               ? ARCHSIM_OK
               : archsim_no_memory(r->err);
}

/* Each line takes its processes in turn; after the last line comes the first again. */
static archsim_status fill_hosts(reader *r)
{
    ARCHSIM_TRY(each_line(r, read_host));
    if (r->hosts.count == 0)
        return archsim_bad_input(r->err, (archsim_location){.file = r->location.file},
                                 "it names no node; write one on each line");
    /* A list that repeats a name, as $PBS_NODEFILE does, has a line for each process. */
    bool singly = r->request->hosts_singly || r->listed.count < r->hosts.count;
    size_t threads = (size_t)r->request->threads, wanted = (size_t)r->request->processes;
    for (size_t line = 0; r->placement->process_count < wanted; line++) {
        const host_line *host = &r->hosts.items[line % r->hosts.count];
        int64_t room = singly && !host->counted ? 1 : host->room;
        for (int64_t i = 0; i < room && r->placement->process_count < wanted; i++) {
            int64_t taken = archsim_map_find(&r->slots_taken, (uint64_t)host->slots.first);
            size_t first =
                taken < 0 || (size_t)taken + threads > host->slots.count ? 0 : (size_t)taken;
            if (!archsim_map_put(&r->slots_taken, (uint64_t)host->slots.first,
                                 (int64_t)(first + threads)))
                return archsim_no_memory(r->err);
            ARCHSIM_TRY(
                archsim_placement_add(r->placement, &host->slots, first, threads, 1, r->err));
        }
    }
    return ARCHSIM_OK;
}

static archsim_status run_reader(reader *r, archsim_status (*read)(reader *))
{
    archsim_status status = read(r);
    if (status == ARCHSIM_OK && r->names_own_node && r->real.list.count > 0)
        status = archsim_bad_input(r->err, (archsim_location){.file = r->location.file},
                                   "the machine has no node '%s'; name either its nodes or real "
                                   "hosts, not both",
                                   r->real.list.items[0]);
    r->placement->nodes = (int64_t)r->slots_taken.count;
    archsim_map_clear(&r->slots_taken);
    archsim_map_clear(&r->sockets);
    archsim_map_clear(&r->listed);
    archsim_names_clear(&r->real);
    archsim_arena_clear(&r->arena);
    free(r->hosts.items);
    return status;
}

archsim_status archsim_rankfile_read(archsim_hardware *hardware,
                                     const archsim_placement_request *request,
                                     archsim_placement *placement, archsim_error *err)
{
    reader r = {hardware, request, placement, {.file = request->mapping}, .err = err};
    return run_reader(&r, read_ranks);
}

archsim_status archsim_hostfile_read(archsim_hardware *hardware,
                                     const archsim_placement_request *request,
                                     archsim_placement *placement, archsim_error *err)
{
    reader r = {hardware, request, placement, {.file = request->hostfile}, .err = err};
    return run_reader(&r, fill_hosts);
}
