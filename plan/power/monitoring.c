/* Averaging readings per node and minute. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/map.h"
#include "core/text/words.h"
#include "plan/power/export.h"

enum {
    LONGEST_NAME = 255, /* as in DNS */
    SHORT_TAIL = 64
};

typedef struct {
    int64_t minute;
    double load, watts; /* sums */
    uint32_t loads, powers;
} tally;

/* Exports come in order of time, so a row nearly always belongs to the last tally used or the next.
 * Minutes that come out of order wait in a tail, which is sorted in once it is as long as the rest.
 */
typedef struct {
    ARCHSIM_ARRAY(tally) tallies;
    size_t sorted, last;
} node_tallies;

typedef struct {
    archsim_monitoring monitoring;
    archsim_arena arena;
    archsim_names names;
    ARCHSIM_ARRAY(node_tallies) by_node;
    const archsim_export_sink *paired;
} owned_monitoring;

typedef struct {
    char text[LONGEST_NAME + 1];
} short_name;

/* Each exporter on a node has a port of its own: node1:9100. Several colons are an address's. */
static bool is_port(const char *name, const char *at)
{
    return *at == ':' && strchr(name, ':') == at && !at[1 + strspn(at + 1, "0123456789")];
}

/* An address such as 10.0.0.7 has no domain to drop. */
static void shorten(const char *name, short_name *out)
{
    bool is_address = true;
    size_t length = 0;
    for (; name[length] && length < LONGEST_NAME && (name[length] != '.' || is_address); length++) {
        char letter = name[length];
        if (is_port(name, name + length))
            break;
        is_address &= letter == '.' || (letter >= '0' && letter <= '9');
        out->text[length] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    out->text[length] = '\0';
}

static node_tallies *tallies_of(owned_monitoring *all, const char *node)
{
    short_name name;
    shorten(node, &name);
    int64_t number = archsim_names_keep(&all->names, name.text, &all->arena);
    if (number < 0 || ((size_t)number == all->by_node.count &&
                       !archsim_array_push(&all->by_node, (node_tallies){0})))
        return NULL;
    return &all->by_node.items[number];
}

static int by_minute(const void *first, const void *second)
{
    const tally *a = first, *b = second;
    return (a->minute > b->minute) - (a->minute < b->minute);
}

static void add_to(tally *sum, const tally *more)
{
    sum->load += more->load;
    sum->watts += more->watts;
    sum->loads += more->loads;
    sum->powers += more->powers;
}

static void sort_in(node_tallies *node)
{
    tally *items = node->tallies.items;
    if (node->sorted == node->tallies.count)
        return;
    qsort(items, node->tallies.count, sizeof *items, by_minute);
    size_t count = 1;
    for (size_t i = 1; i < node->tallies.count; i++) {
        if (items[i].minute == items[count - 1].minute)
            add_to(&items[count - 1], &items[i]);
        else
            items[count++] = items[i];
    }
    node->sorted = node->tallies.count = count;
}

static tally *find_tally(const node_tallies *node, const tally *wanted)
{
    tally *items = node->tallies.items;
    for (size_t i = node->last; i < node->last + 2 && i < node->tallies.count; i++) {
        if (items[i].minute == wanted->minute)
            return &items[i];
    }
    if (node->sorted == 0 || wanted->minute > items[node->sorted - 1].minute)
        return NULL;
    return bsearch(wanted, items, node->sorted, sizeof *items, by_minute);
}

static bool add_row(void *context, const archsim_export_row *row)
{
    node_tallies *node = tallies_of(context, row->node);
    if (!node)
        return false;
    tally one = {.minute = row->seconds / 60 - (row->seconds % 60 < 0),
                 .load = isnan(row->load) ? 0 : row->load,
                 .watts = isnan(row->watts) ? 0 : row->watts,
                 .loads = isnan(row->load) ? 0U : 1U,
                 .powers = isnan(row->watts) ? 0U : 1U};
    tally *found = find_tally(node, &one);
    if (found) {
        add_to(found, &one);
        node->last = (size_t)(found - node->tallies.items);
        return true;
    }
    size_t count = node->last = node->tallies.count;
    if (!archsim_array_push(&node->tallies, one))
        return false;
    if (node->sorted == count && (count == 0 || node->tallies.items[count - 1].minute < one.minute))
        node->sorted++;
    else if (count > 2 * node->sorted + SHORT_TAIL)
        sort_in(node);
    return true;
}

static bool pass_pair(void *context, double load, double watts)
{
    const archsim_export_sink *paired = ((owned_monitoring *)context)->paired;
    return paired->paired(paired->context, load, watts);
}

/* Each node's tallies are released as soon as its means are taken. */
static bool take_means(owned_monitoring *all)
{
    archsim_node_series *nodes =
        archsim_arena_alloc(&all->arena, all->by_node.count, sizeof *nodes);
    if (!(all->monitoring.nodes = nodes))
        return false;
    for (size_t i = 0; i < all->by_node.count; i++) {
        node_tallies *node = &all->by_node.items[i];
        sort_in(node);
        archsim_node_minute *means = archsim_arena_alloc(&all->arena, node->sorted, sizeof *means);
        if (!means)
            return false;
        for (size_t j = 0; j < node->sorted; j++) {
            const tally *sum = &node->tallies.items[j];
            means[j] = (archsim_node_minute){sum->minute, sum->loads ? sum->load / sum->loads : NAN,
                                             sum->powers ? sum->watts / sum->powers : NAN};
        }
        nodes[i] = (archsim_node_series){all->names.list.items[i], means, node->sorted};
        free(node->tallies.items);
        *node = (node_tallies){0};
    }
    all->monitoring.node_count = all->by_node.count;
    return true;
}

archsim_status archsim_monitoring_gather(const char *const *paths, size_t path_count,
                                         const archsim_monitoring_options *options,
                                         const archsim_export_sink *paired,
                                         archsim_export_summary *summary, archsim_monitoring **out,
                                         archsim_error *err)
{
    *out = NULL;
    owned_monitoring *all = calloc(1, sizeof *all);
    if (!all)
        return archsim_no_memory(err);
    all->paired = paired;
    archsim_export_sink sink = {add_row, paired ? pass_pair : NULL, all};
    archsim_status status = archsim_exports_read(paths, path_count, options, &sink, summary, err);
    if (status == ARCHSIM_OK && !take_means(all))
        status = archsim_no_memory(err);
    if (status != ARCHSIM_OK) {
        archsim_monitoring_destroy(&all->monitoring);
        return status;
    }
    *out = &all->monitoring;
    (*out)->load_is_pct = summary->load_is_pct;
    (*out)->rows = summary->rows;
    (*out)->gaps = summary->gaps;
    return ARCHSIM_OK;
}

archsim_status archsim_monitoring_load(const char *const *paths, size_t path_count,
                                       const archsim_monitoring_options *options,
                                       archsim_monitoring **out, archsim_error *err)
{
    archsim_export_summary summary;
    return archsim_monitoring_gather(paths, path_count, options, NULL, &summary, out, err);
}

void archsim_monitoring_destroy(archsim_monitoring *monitoring)
{
    owned_monitoring *all = (owned_monitoring *)monitoring;
    if (!all)
        return;
    for (size_t i = 0; i < all->by_node.count; i++)
        free(all->by_node.items[i].tallies.items);
    free(all->by_node.items);
    archsim_names_clear(&all->names);
    archsim_arena_clear(&all->arena);
    free(all);
}

const archsim_node_series *archsim_monitoring_find(const archsim_monitoring *monitoring,
                                                   const char *name)
{
    short_name wanted;
    shorten(name, &wanted);
    int64_t number =
        archsim_names_find(&((const owned_monitoring *)monitoring)->names, wanted.text);
    return number < 0 ? NULL : &monitoring->nodes[number];
}
