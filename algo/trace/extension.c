/* The lines of a trace that declare something: its version, groups, phases and labels, and what
 * it leaves out. */
#include <inttypes.h>

#include "algo/trace/trace.h"
#include "core/text/lines.h"
#include "core/text/words.h"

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
    const char *name = l->at;
    l->at = strchrnul(l->at, '\n');
    return archsim_algorithm_warn(l->algorithm, l->err,
                                  "%s:%d: not modelled: %.*s, %" PRId64 " time%s",
                                  l->parser->location->file, l->parser->location->line, length,
                                  name, calls, calls == 1 ? "" : "s");
}

/* NULL at the end of the line. */
static archsim_status read_word(line *l, const char **word)
{
    int length = (int)strcspn(l->at, " \t\r\n#");
    *word = length ? archsim_arena_printf(&l->algorithm->arena, "%.*s", length, l->at) : NULL;
    l->at = archsim_skip_blanks(l->at + length);
    return *word || !length ? ARCHSIM_OK : archsim_no_memory(l->err);
}

bool archsim_is_label_name(const char *name, size_t length)
{
    char word[32] = "";
    for (size_t i = 0; i < length && length < sizeof word; i++) {
        if (!archsim_is_letter(name[i]) && name[i] != '_' && !(i && archsim_is_digit(name[i])))
            return false;
        word[i] = name[i];
    }
    return *word && archsim_words_find("procs cores threads rank", word) < 0;
}

static archsim_status read_label(line *l)
{
    archsim_trace *trace = l->parser->trace;
    archsim_trace_label label;
    const char *number;
    archsim_value value;
    if (!archsim_is_label_name(l->at, strcspn(l->at, " \t\r\n")))
        return report_usage(l);
    ARCHSIM_TRY(read_word(l, &label.name));
    if (!archsim_is_digit(*l->at))
        return report_usage(l);
    ARCHSIM_TRY(read_word(l, &number));
    ARCHSIM_TRY(
        archsim_quantity_parse(number, ARCHSIM_NUMBER, *l->parser->location, &value, l->err));
    label.value = archsim_value_real(value);
    return archsim_array_push(&trace->labels, label) ? ARCHSIM_OK : archsim_no_memory(l->err);
}

archsim_status archsim_trace_add_phase(archsim_algorithm *algorithm, archsim_trace_phase phase,
                                       archsim_error *err)
{
    archsim_trace *trace = algorithm->source_data;
    phase.operations =
        archsim_arena_alloc(&algorithm->arena, ARCHSIM_ACTION_KINDS, sizeof *phase.operations);
    if (!phase.operations || !archsim_array_push(&trace->phases, phase))
        return archsim_no_memory(err);
    memset(phase.operations, -1, ARCHSIM_ACTION_KINDS * sizeof *phase.operations);
    return ARCHSIM_OK;
}

static archsim_status read_phase(line *l, int64_t number)
{
    size_t next = l->parser->trace->phases.count;
    if (number != (int64_t)next)
        return archsim_bad_input(l->err, *l->parser->location,
                                 "phases are numbered in order, so this one must be %zu", next);
    int64_t site, bytes_s;
    ARCHSIM_TRY(read_whole(l, &site));
    ARCHSIM_TRY(read_whole(l, &bytes_s));
    archsim_trace_phase phase = {.site = (uint64_t)site, .memory_bytes_s = (double)bytes_s};
    ARCHSIM_TRY(read_word(l, &phase.caller));
    ARCHSIM_TRY(read_word(l, &phase.function));
    return phase.caller ? archsim_trace_add_phase(l->algorithm, phase, l->err) : report_usage(l);
}

static archsim_status read_timed(line *l, int64_t core_flops)
{
    int64_t scalar_per_s;
    ARCHSIM_TRY(read_whole(l, &scalar_per_s));
    l->parser->trace->core_flops = (double)core_flops;
    archsim_provenance *provenance = &l->algorithm->provenance;
    provenance->timed = core_flops > 0;
    provenance->scalar_per_s = (double)scalar_per_s;
    ARCHSIM_TRY(read_word(l, &provenance->machine));
    l->at = strchrnul(l->at, '\n');
    return ARCHSIM_OK;
}

static archsim_status read_line(line *l)
{
    if (l->parser->action.kind->verb == ARCHSIM_VERB_LABEL)
        return read_label(l);
    int64_t first;
    ARCHSIM_TRY(read_whole(l, &first));
    switch (l->parser->action.kind->verb) {
    case ARCHSIM_VERB_WITHIN:
        return use_group(l, first);
    case ARCHSIM_VERB_GROUP:
        return read_group(l, first);
    case ARCHSIM_VERB_UNMODELLED:
        return warn_of_calls(l, first);
    case ARCHSIM_VERB_PHASE:
        return read_phase(l, first);
    case ARCHSIM_VERB_TIMED:
        return read_timed(l, first);
    case ARCHSIM_VERB_MEMORY:
        l->parser->rank->memory_bytes = (double)first;
        return ARCHSIM_OK;
    case ARCHSIM_VERB_THREADS:
        l->parser->trace->threads = (int32_t)first;
        return first >= 1 && first <= ARCHSIM_MAX_THREADS ? ARCHSIM_OK : report_usage(l);
    default:
        if (first >= 1 && first <= ARCHSIM_TRACE_VERSION)
            return ARCHSIM_OK;
        return archsim_bad_input(l->err, *l->parser->location,
                                 "the trace has format version %" PRId64 ", and this archsim reads "
                                 "versions 1 to %d",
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
