/* The lines of a trace that declare something: its version, its groups, and what it leaves out. */
#include <inttypes.h>

#include "algo/trace/trace.h"
#include "core/text/lines.h"

typedef struct {
    archsim_action_parser *parser;
    archsim_algorithm *algorithm;
    const char *at;
    int32_t rank;
    archsim_error *err;
} line;

static bool has_ended(const line *l)
{
    return *l->at == '\n' || *l->at == '#';
}

static archsim_status report_usage(const line *l)
{
    const archsim_action_kind *kind = l->parser->action.kind;
    return archsim_bad_input(l->err, *l->parser->location,
                             "%s cannot take %s here; write: RANK %s %s", kind->name,
                             archsim_quote_word(l->at).text, kind->name, kind->usage);
}

static archsim_status read_whole(line *l, int64_t *whole)
{
    const char *end = archsim_scan_digits(l->at, whole);
    if (!end || (unsigned char)*end > ' ')
        return report_usage(l);
    l->at = archsim_skip_blanks(end);
    return ARCHSIM_OK;
}

static uint64_t member_key(int64_t group, int64_t rank)
{
    return (uint64_t)group << 32 | (uint64_t)rank;
}

static archsim_status add_member(const line *l, int64_t rank, int32_t *ranks, int32_t *size)
{
    archsim_trace *trace = l->parser->trace;
    uint64_t key = member_key((int64_t)trace->groups.count, rank);
    if (rank >= trace->rank_count || archsim_map_find(&trace->members, key) >= 0)
        return archsim_bad_input(l->err, *l->parser->location,
                                 "rank %" PRId64 " cannot join this group: its members are "
                                 "different ranks from 0 to %d",
                                 rank, trace->rank_count - 1);
    if (!archsim_map_put(&trace->members, key, *size))
        return archsim_no_memory(l->err);
    ranks[(*size)++] = (int32_t)rank;
    return ARCHSIM_OK;
}

static archsim_status read_group(line *l, int64_t name)
{
    archsim_trace *trace = l->parser->trace;
    if (name == 0 || archsim_map_find(&trace->group_numbers, (uint64_t)name) >= 0)
        return archsim_bad_input(l->err, *l->parser->location,
                                 "there is already a group %" PRId64 "; choose another number",
                                 name);
    int32_t *ranks =
        archsim_arena_alloc(&l->algorithm->arena, strcspn(l->at, "\n") / 2 + 1, sizeof *ranks);
    if (!ranks)
        return archsim_no_memory(l->err);
    archsim_trace_group group = {ranks, 0};
    do {
        int64_t rank;
        ARCHSIM_TRY(read_whole(l, &rank));
        ARCHSIM_TRY(add_member(l, rank, ranks, &group.size));
    } while (!has_ended(l));
    bool stored =
        archsim_map_put(&trace->group_numbers, (uint64_t)name, (int64_t)trace->groups.count) &&
        archsim_array_push(&trace->groups, group);
    return stored ? ARCHSIM_OK : archsim_no_memory(l->err);
}

/* The action holds the group's number from 1, or 0 for all ranks, and the rank's position in it. */
static archsim_status use_group(const line *l, int64_t name)
{
    archsim_action_parser *parser = l->parser;
    const archsim_trace *trace = parser->trace;
    int64_t number = archsim_map_find(&trace->group_numbers, (uint64_t)name);
    int64_t member =
        name == 0 ? l->rank : archsim_map_find(&trace->members, member_key(number, l->rank));
    if (member < 0)
        return archsim_bad_input(l->err, *parser->location,
                                 "rank %d is in no group %" PRId64 "; an earlier line must list "
                                 "it: RANK group %" PRId64 " rank...",
                                 l->rank, name, name);
    parser->rank->group_size = number < 0 ? 0 : trace->groups.items[number].size;
    parser->action.fields[ARCHSIM_FIELD_TAG] = 2 * (uint64_t)(number + 1);
    parser->action.fields[ARCHSIM_FIELD_TO] = 2 * (uint64_t)member;
    parser->given = 1U << ARCHSIM_FIELD_TAG | 1U << ARCHSIM_FIELD_TO;
    if (number >= 0 && parser->rank->group_size < parser->limits[ARCHSIM_FIELD_TO])
        parser->limits[ARCHSIM_FIELD_TO] = parser->limits[ARCHSIM_FIELD_FROM] =
            parser->rank->group_size;
    return ARCHSIM_OK;
}

static archsim_status warn_of_calls(line *l, int64_t calls)
{
    int length = (int)strcspn(l->at, "\r\n");
    const char *warning =
        archsim_arena_printf(&l->algorithm->arena, "%s:%d: not modelled: %.*s, %" PRId64 " time%s",
                             l->parser->location->file, l->parser->location->line, length, l->at,
                             calls, calls == 1 ? "" : "s");
    l->at = strchrnul(l->at, '\n');
    return warning && archsim_array_push(&l->algorithm->warnings, warning)
               ? ARCHSIM_OK
               : archsim_no_memory(l->err);
}

static archsim_status read_line(line *l)
{
    int64_t first;
    ARCHSIM_TRY(read_whole(l, &first));
    switch (l->parser->action.kind->verb) {
    case ARCHSIM_VERB_WITHIN:
        return use_group(l, first);
    case ARCHSIM_VERB_GROUP:
        return read_group(l, first);
    case ARCHSIM_VERB_UNMODELLED:
        return warn_of_calls(l, first);
    default:
        if (first == ARCHSIM_TRACE_VERSION)
            return ARCHSIM_OK;
        return archsim_bad_input(l->err, *l->parser->location,
                                 "the trace has format version %" PRId64 ", and this archsim reads "
                                 "version %d",
                                 first, ARCHSIM_TRACE_VERSION);
    }
}

archsim_status archsim_extension_read(archsim_action_parser *parser, const char **at)
{
    line l = {parser, parser->algorithm, *at, (int32_t)(parser->rank - parser->trace->ranks),
              parser->err};
    ARCHSIM_TRY(read_line(&l));
    *at = l.at;
    return has_ended(&l) ? ARCHSIM_OK : report_usage(&l);
}
