#include "viz/gantt/ranks.h"

#include <math.h>
#include <string.h>

#include "core/algorithm/algorithm.h"
#include "core/base/map.h"
#include "viz/text/number.h"

#define PLACES                                                                                     \
    999983.0 /* times that differ by less than a part in so many of the chart are alike */

typedef struct {
    size_t first, second, last, count;
    size_t adjacent; /* how many follow the first without a gap, itself included */
    bool uneven;     /* the ranks are not evenly spaced */
    size_t common;   /* the length of the path that their elements share */
} rank_set;

size_t archsim_rank_count(const archsim_document *document)
{
    const archsim_algorithm *algorithm = document->report->algorithm;
    return algorithm && algorithm->kind == ARCHSIM_GRAPH ? 0 : document->run->process_count;
}

/* A sum, since rows that end together may be logged in any order. */
static void hash_lanes(const archsim_timeline *timeline, uint64_t *hashes)
{
    const archsim_result *run = timeline->run;
    for (size_t i = 0; i < run->log_count; i++) {
        const archsim_log_row *row = &run->log[i];
        if (row->kind == ARCHSIM_FOLD)
            continue;
        uint64_t from = (uint64_t)lround(archsim_timeline_place(timeline, row->start_s) * PLACES);
        uint64_t to = (uint64_t)lround(archsim_timeline_place(timeline, row->end_s) * PLACES);
        if (to > from || row->kind != ARCHSIM_WAIT)
            hashes[row->lane] +=
                archsim_hash(from << 32 | to, (uint64_t)row->operation << 8 | row->kind);
    }
}

static void add_rank(const archsim_result *run, rank_set *set, size_t rank)
{
    const char *element = run->lanes[rank].element;
    if (set->count++ == 0) {
        *set = (rank_set){rank, rank, rank, 1, 1, false, strlen(element)};
        return;
    }
    set->second = set->count == 2 ? rank : set->second;
    set->uneven |= rank - set->last != set->second - set->first;
    set->adjacent += rank == set->first + set->adjacent;
    set->last = rank;
    const char *first = run->lanes[set->first].element;
    while (set->common > 0 &&
           (strncmp(first, element, set->common) != 0 || !strchr("/", first[set->common]) ||
            !strchr("/", element[set->common])))
        set->common--;
}

/* The ranks that a label lists. *more is how many it leaves out. */
static const char *numbers_of(archsim_document *document, const rank_set *set, size_t *more)
{
    *more = !set->uneven ? 0 : set->count - (set->adjacent > 1 ? set->adjacent : 2);
    if (set->count == 1)
        return archsim_phrase(document, "%zu", set->first);
    if (set->uneven && set->adjacent > 1)
        return archsim_phrase(document, "%zu\u2013%zu", set->first, set->first + set->adjacent - 1);
    if (set->uneven || (set->count == 2 && set->second != set->first + 1))
        return archsim_phrase(document, "%zu, %zu", set->first, set->second);
    if (set->second == set->first + 1)
        return archsim_phrase(document, "%zu\u2013%zu", set->first, set->last);
    return archsim_phrase(document, "%zu, %zu, %s%zu", set->first, set->second,
                          set->count > 3 ? "\u2026 " : "", set->last);
}

static archsim_rank_label label_of(archsim_document *document, const rank_set *set)
{
    size_t more;
    const char *numbers = numbers_of(document, set, &more);
    if (more > 0)
        return (archsim_rank_label){
            archsim_phrase(document, "ranks %s and %zu more", numbers, more),
            archsim_phrase(document, "%s +%zu", numbers, more)};
    return (archsim_rank_label){
        archsim_phrase(document, "rank%s %s", set->count > 1 ? "s" : "", numbers), numbers};
}

/* The length of the path, such as "cluster/", that all lanes lie in and that has no index. */
static size_t needless_start(const archsim_result *run)
{
    const char *first = run->lane_count ? run->lanes[0].element : "";
    size_t length = strcspn(first, "[");
    for (size_t lane = 0; lane < run->lane_count; lane++) {
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, run->lanes[lane].element, length) != 0))
            length--;
    }
    return length;
}

/* The part that holds them all, or else their first and last nodes. */
static const char *place_of(archsim_document *document, const rank_set *set, size_t skipped)
{
    const char *first = document->run->lanes[set->first].element + skipped;
    const char *last = document->run->lanes[set->last].element + skipped;
    if (set->count == 1)
        return first;
    if (set->common > skipped)
        return archsim_phrase(document, "%.*s", (int)(set->common - skipped), first);
    size_t name = strcspn(first, "[/");
    if (first[name] == '[' && strncmp(first, last, name + 1) == 0)
        return archsim_phrase(document, "%.*s\u2026%.*s", (int)strcspn(first, "]"), first,
                              (int)strcspn(last + name + 1, "/"), last + name + 1);
    return archsim_phrase(document, "%.*s\u2026%.*s", (int)strcspn(first, "/"), first,
                          (int)strcspn(last, "/"), last);
}

static void find_idlest(archsim_document *document, const rank_set *sets, archsim_ranks *ranks)
{
    const archsim_result *run = &ranks->run;
    size_t idlest = 0;
    for (size_t lane = 1; lane < run->process_count; lane++) {
        if (run->lanes[lane].split.wait_s > run->lanes[idlest].split.wait_s * (1 + 1e-9))
            idlest = lane;
    }
    if (run->process_count < 2 || !(run->lanes[idlest].split.wait_s > 1e-9 * run->makespan_s))
        return;
    double wait_s = run->lanes[idlest].split.wait_s;
    const char *label = ranks->labels[idlest].full;
    ranks->idlest = idlest;
    ranks->remark =
        archsim_phrase(document, "%s%s wait%s most: %s, %s of the time.",
                       *label ? "R" : run->lanes[idlest].element, label + !!*label,
                       sets[idlest].count > 1 ? "" : "s", archsim_duration_text(wait_s).text,
                       archsim_share_text(wait_s / run->makespan_s).text);
}

/* Each lane's hash becomes the number of its set. Returns how many sets there are. */
static size_t sort_into_sets(archsim_document *document, uint64_t *hashes, rank_set *sets)
{
    archsim_map known = {0};
    size_t count = 0;
    for (size_t lane = 0; lane < document->run->lane_count; lane++) {
        bool is_rank = lane < archsim_rank_count(document);
        int64_t set = is_rank ? archsim_map_find(&known, hashes[lane]) : -1;
        if (set < 0) {
            set = (int64_t)count++;
            document->failed |= is_rank && !archsim_map_put(&known, hashes[lane], set);
        }
        hashes[lane] = (uint64_t)set;
        add_rank(document->run, &sets[set], lane);
    }
    archsim_map_clear(&known);
    return count;
}

static bool keep_first_ranks(archsim_document *document, const uint64_t *set_of,
                             const rank_set *sets, archsim_result *part)
{
    const archsim_result *run = document->run;
    part->log = archsim_document_alloc(document, run->log_count + 1, sizeof *part->log);
    part->log_count = 0;
    part->nodes = 0; /* lanes no longer follow them */
    for (size_t i = 0; part->log && i < run->log_count; i++) {
        archsim_log_row row = run->log[i];
        if (row.kind != ARCHSIM_FOLD) {
            if (sets[set_of[row.lane]].first != (size_t)row.lane)
                continue;
            row.lane = (int32_t)set_of[row.lane];
        }
        part->log[part->log_count++] = row;
    }
    return part->log;
}

bool archsim_ranks_gather(archsim_document *document, const archsim_timeline *timeline,
                          archsim_ranks *ranks)
{
    const archsim_result *run = document->run;
    size_t room = run->lane_count + 1;
    uint64_t *hashes = archsim_document_alloc(document, room, sizeof *hashes);
    rank_set *sets = archsim_document_alloc(document, room, sizeof *sets);
    *ranks = (archsim_ranks){*run, archsim_document_alloc(document, room, sizeof *ranks->labels),
                             SIZE_MAX, ""};
    archsim_result *part = &ranks->run;
    part->lanes = archsim_document_alloc(document, room, sizeof *part->lanes);
    if (!hashes || !sets || !ranks->labels || !part->lanes)
        return false;
    hash_lanes(timeline, hashes);
    part->lane_count = sort_into_sets(document, hashes, sets);
    part->process_count -= run->lane_count - part->lane_count;
    size_t skipped = needless_start(run);
    for (size_t lane = 0; lane < part->lane_count; lane++) {
        const rank_set *set = &sets[lane];
        part->lanes[lane] = run->lanes[set->first];
        part->lanes[lane].element = place_of(document, set, skipped);
        ranks->labels[lane] = set->first < archsim_rank_count(document)
                                  ? label_of(document, set)
                                  : (archsim_rank_label){"", ""};
    }
    find_idlest(document, sets, ranks);
    if (part->lane_count == run->lane_count)
        return true;
    ranks->remark = archsim_joined(document, ranks->remark, " ",
                                   "Ranks that do the same at the same times share a row.");
    return keep_first_ranks(document, hashes, sets, part);
}
