/* Reading a SimGrid time-independent trace: one file of all ranks, or an index of their files. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "algo/reader/import.h"
#include "algo/reader/readers.h"
#include "algo/trace/dialects.h"
#include "core/base/file.h"
#include "core/base/map.h"
#include "core/text/lines.h"

enum {
    MOST_MISSING_RANKS = 1 << 16 /* up to this, room is made for them, and the first is named */
};

typedef struct {
    archsim_algorithm *algorithm;
    archsim_trace *trace;
    archsim_lines lines;
    archsim_action_parser parser;
    const char *index_path;
    int folder_length; /* of index_path, where the listed files lie beside it; else 0 */
    archsim_names listed;
    ARCHSIM_ARRAY(int) listed_lines;
    archsim_names operation_names;
    ARCHSIM_ARRAY(int32_t) named_operations;
    int64_t action_count;
    archsim_tag_evidence tags;
    archsim_error *err;
} reader;

/* May move *at along a line that is not blank or a comment. */
typedef archsim_status line_handler(reader *r, const char **at);

static const char *first_statement(const archsim_algorithm_input *input)
{
    const char *at = archsim_text_start(input->bytes);
    for (at += strspn(at, " \t\r\n"); *at == '#'; at += strspn(at, " \t\r\n"))
        at += strcspn(at, "\n");
    return at;
}

static bool holds_actions(const archsim_algorithm_input *input)
{
    int64_t rank;
    const char *at = archsim_scan_digits(first_statement(input), &rank);
    return at && archsim_is_blank(*at) && archsim_is_letter(*archsim_skip_blanks(at));
}

static void name_listed(const char *index, int folder_length, const char *name, char path[PATH_MAX])
{
    int length = (int)strcspn(name, "\n");
    while (length > 0 && archsim_is_blank(name[length - 1]))
        length--;
    snprintf(path, PATH_MAX, "%.*s%.*s", *name == '/' ? 0 : folder_length, index, length, name);
}

/* Listed files lie beside the index or, as SimGrid has it, in the working folder. The first one
 * decides, since a look for each of thousands would take a tenth of a short run. */
static int folder_length_for(const archsim_algorithm_input *index)
{
    char path[PATH_MAX];
    int beside = (int)(basename(index->path) - index->path);
    name_listed(index->path, beside, first_statement(index), path);
    return archsim_file_is_regular(path) ? beside : 0;
}

bool archsim_trace_recognises(const archsim_algorithm_input *input)
{
    if (holds_actions(input))
        return true;
    char path[PATH_MAX];
    name_listed(input->path, folder_length_for(input), first_statement(input), path);
    const char *extension = strrchr(path, '.');
    return archsim_file_is_regular(path) || (extension && strcmp(extension, ".txt") == 0);
}

static inline archsim_status each_line(reader *r, const archsim_algorithm_input *input,
                                       line_handler *handle)
{
    archsim_lines *lines = &r->lines;
    ARCHSIM_TRY(archsim_lines_open(lines, input->path, input->whole ? input->bytes : NULL,
                                   input->size, r->err));
    do {
        ARCHSIM_TRY(archsim_lines_fill(lines, r->err));
        for (const char *at = lines->at, *end = lines->end; at < end; at++) {
            lines->location.line++;
            if (!archsim_is_digit(*at))
                at = archsim_skip_blanks(at);
            if (*at != '\n' && *at != '#')
                ARCHSIM_TRY(handle(r, &at));
            if (*at != '\n')
                at = rawmemchr(at, '\n');
        }
    } while (lines->at != lines->end);
    return ARCHSIM_OK;
}

static archsim_status list_file(reader *r, const char **at)
{
    archsim_algorithm *algorithm = r->algorithm;
    char path[PATH_MAX];
    name_listed(r->index_path, r->folder_length, *at, path);
    if (archsim_names_find(&r->listed, path) >= 0)
        return ARCHSIM_OK;
    archsim_algorithm_file file = {.path = archsim_arena_text(&algorithm->arena, path)};
    bool stored = file.path && archsim_names_add(&r->listed, file.path) >= 0 &&
                  archsim_array_push(&r->listed_lines, r->lines.location.line) &&
                  archsim_array_push(&algorithm->files, file);
    return stored ? ARCHSIM_OK : archsim_no_memory(r->err);
}

/* Each line of a listed file; or of the input itself, if it lists none. */
static inline archsim_status each_action(reader *r, const archsim_algorithm_input *input,
                                         size_t number, line_handler *handle)
{
    if (r->listed.list.count == 0)
        return each_line(r, input, handle);
    const char *path = r->listed.list.items[number];
    archsim_status status = each_line(r, &(archsim_algorithm_input){.path = path}, handle);
    if (status != ARCHSIM_ERR_IO || archsim_file_is_regular(path))
        return status;
    return archsim_fail_at(r->err, status,
                           (archsim_location){r->index_path, r->listed_lines.items[number]},
                           "there is no file '%s'; the listed traces all lie beside this list, or "
                           "all in the working folder",
                           path);
}

static inline archsim_status read_rank(reader *r, const char **at, int64_t *rank)
{
    const char *end = archsim_scan_digits(*at, rank);
    if (!end || (unsigned char)*end > ' ')
        return archsim_bad_input(r->err, r->lines.location,
                                 "a line of a trace starts with its rank, not with %s",
                                 archsim_quote_word(*at).text);
    if (*rank >= ARCHSIM_MAX_THREADS)
        return archsim_fail_at(r->err, ARCHSIM_ERR_LIMIT, r->lines.location,
                               "rank %" PRId64 " is past the limit of %d ranks", *rank,
                               ARCHSIM_MAX_THREADS);
    *at = archsim_skip_blanks(end + (*end == ' '));
    return ARCHSIM_OK;
}

/* What must be known before any action is read: how many ranks there are, and if they have tags. */
static archsim_status survey(reader *r, const char **at)
{
    int64_t rank;
    ARCHSIM_TRY(read_rank(r, at, &rank));
    if (rank >= r->trace->rank_count)
        r->trace->rank_count = (int32_t)rank + 1;
    if (r->tags != ARCHSIM_TAGS_PRESENT) {
        archsim_tag_evidence evidence = archsim_tag_evidence_at(*at);
        r->tags = evidence > r->tags ? evidence : r->tags;
    }
    return ARCHSIM_OK;
}

static inline archsim_status choose_rank(reader *r, const char **at)
{
    const char *file = r->lines.location.file;
    int64_t number;
    ARCHSIM_TRY(read_rank(r, at, &number));
    if (number >= r->trace->rank_count)
        return archsim_bad_input(r->err, r->lines.location,
                                 "this is rank %" PRId64 ", but %s lists only %d files; list one "
                                 "for each rank, from rank 0",
                                 number, r->index_path, r->trace->rank_count);
    archsim_trace_rank *rank = r->parser.rank = &r->trace->ranks[number];
    if (rank->file != file && rank->file)
        return archsim_bad_input(r->err, r->lines.location,
                                 "rank %" PRId64 " also has actions in %s; keep them in one file",
                                 number, rank->file);
    rank->file = file;
    return ARCHSIM_OK;
}

/* Phases with one name share one operation. */
static archsim_status name_operation(reader *r, const archsim_trace_phase *phase,
                                     const archsim_action_kind *kind, int32_t *number)
{
    archsim_arena *arena = &r->algorithm->arena;
    archsim_operation operation = {kind->name, ARCHSIM_TRANSFER, r->lines.location};
    if (kind->verb < ARCHSIM_VERB_SEND)
        operation.kind = kind->verb == ARCHSIM_VERB_COMPUTE ? ARCHSIM_COMPUTE
                         : kind->verb == ARCHSIM_VERB_SLEEP ? ARCHSIM_WAIT
                                                            : ARCHSIM_IO;
    if (phase->caller && kind->verb != ARCHSIM_VERB_COMPUTE)
        operation.name = archsim_arena_printf(arena, "%s/%s", phase->caller, kind->name);
    else if (phase->caller)
        operation.name = phase->function ? phase->function
                                         : archsim_arena_printf(arena, "before %s", phase->caller);
    int64_t named = operation.name ? archsim_names_add(&r->operation_names, operation.name) : -1;
    if (named < 0)
        return archsim_no_memory(r->err);
    if ((size_t)named < r->named_operations.count) {
        *number = r->named_operations.items[named];
        return ARCHSIM_OK;
    }
    ARCHSIM_TRY(archsim_import_operation(r->algorithm, operation, number, r->err));
    return archsim_array_push(&r->named_operations, *number) ? ARCHSIM_OK
                                                             : archsim_no_memory(r->err);
}

static archsim_status name_collective(reader *r, const archsim_action_kind *kind)
{
    if (!kind->uneven)
        ARCHSIM_TRY(archsim_trace_offer_methods(r->algorithm, kind->collective, r->err));
    if (!(r->parser.given & 1U << ARCHSIM_FIELD_AMOUNT) ||
        r->parser.action.fields[ARCHSIM_FIELD_AMOUNT] == 0)
        return ARCHSIM_OK;
    archsim_operation operation = {"reduction", ARCHSIM_COMPUTE, r->lines.location};
    return archsim_import_operation(r->algorithm, operation, &r->trace->reduction, r->err);
}

static inline archsim_status read_action(reader *r, const char **at)
{
    ARCHSIM_TRY(choose_rank(r, at));
    ARCHSIM_TRY(archsim_action_read(&r->parser, at));
    r->action_count++;
    const archsim_action_kind *kind = r->parser.action.kind;
    if (kind->verb < ARCHSIM_VERB_COMPUTE)
        return ARCHSIM_OK;
    archsim_trace_rank *rank = r->parser.rank;
    if (kind->verb == ARCHSIM_VERB_COMPUTE) {
        bool has_phase = r->parser.given & 1U << ARCHSIM_FIELD_TAG;
        rank->phase =
            has_phase ? archsim_figure_whole(r->parser.action.fields[ARCHSIM_FIELD_TAG]) : 0;
        if ((size_t)rank->phase >= r->trace->phases.count)
            return archsim_bad_input(
                r->err, r->lines.location,
                "compute has too many arguments, or no earlier line declares its phase %d",
                rank->phase);
    }
    archsim_trace_phase *phase = &r->trace->phases.items[rank->phase];
    int32_t *number = &phase->operations[kind - archsim_action_kinds];
    if (*number < 0)
        ARCHSIM_TRY(name_operation(r, phase, kind, number));
    return kind->verb == ARCHSIM_VERB_COLLECTIVE ? name_collective(r, kind) : ARCHSIM_OK;
}

static archsim_status check_whole(const reader *r)
{
    for (int32_t rank = 0; rank < r->trace->rank_count; rank++) {
        if (!r->trace->ranks[rank].file)
            return archsim_bad_input(r->err, r->algorithm->location,
                                     "rank %d of %d has no actions; if it is idle, add '%d init'",
                                     rank, r->trace->rank_count, rank);
        const archsim_trace_rank *own = &r->trace->ranks[rank];
        if (own->surplus > 0 && own->surplus < own->unsure)
            return archsim_bad_input(
                r->err, (archsim_location){.file = own->file},
                "rank %d has irecvs from -333, of which some are from any rank "
                "and some from MPI_PROC_NULL; write -555 and -666 for those",
                rank);
    }
    if (r->algorithm->operations.count == 0)
        return archsim_bad_input(r->err, r->algorithm->location,
                                 "the trace is empty; it needs lines such as '0 compute 1e9'");
    return ARCHSIM_OK;
}

static archsim_status warn_at(reader *r, archsim_location location, const char *text)
{
    if (!location.file)
        return ARCHSIM_OK;
    return archsim_algorithm_warn(r->algorithm, r->err, "%s:%d: %s", location.file, location.line,
                                  text);
}

static archsim_status read_trace(reader *r, archsim_algorithm_input input)
{
    archsim_algorithm *algorithm = r->algorithm;
    archsim_trace *trace = r->trace;
    r->index_path = input.path = algorithm->location.file;
    if (!holds_actions(&input)) {
        r->folder_length = folder_length_for(&input);
        ARCHSIM_TRY(each_line(r, &input, list_file));
    }
    size_t file_count = r->listed.list.count;
    for (size_t i = 0; i == 0 || (i < file_count && r->tags == ARCHSIM_TAGS_ABSENT); i++)
        ARCHSIM_TRY(each_action(r, &input, i, survey));
    trace->untagged = r->tags == ARCHSIM_TAGS_ABSENT;
    if (file_count > 1)
        trace->rank_count = (int32_t)file_count;
    if (file_count <= 1 && trace->rank_count - r->lines.location.line > MOST_MISSING_RANKS)
        return archsim_bad_input(r->err, algorithm->location,
                                 "the ranks go up to %d, but there are only %d lines; number the "
                                 "ranks from 0, without gaps",
                                 trace->rank_count - 1, r->lines.location.line);
    trace->ranks =
        archsim_arena_alloc(&algorithm->arena, (size_t)trace->rank_count, sizeof *trace->ranks);
    if (!trace->ranks)
        return archsim_no_memory(r->err);
    r->parser = archsim_parser_for(trace, &r->lines.location, r->err);
    r->parser.algorithm = algorithm;
    ARCHSIM_TRY(archsim_trace_add_phase(algorithm, (archsim_trace_phase){0}, r->err));
    for (size_t i = 0; i == 0 || i < file_count; i++)
        ARCHSIM_TRY(each_action(r, &input, i, read_action));
    ARCHSIM_TRY(check_whole(r));
    ARCHSIM_TRY(
        warn_at(r, r->parser.derived_type,
                "the type -1 is a derived one, whose size the trace does not state, so each "
                "element counts as a byte; write such sizes in bytes, with the type 6"));
    ARCHSIM_TRY(warn_at(r, r->parser.omitted,
                        "not modelled: one-sided calls, and tests that do not name their request"));
    algorithm->about =
        archsim_arena_printf(&algorithm->arena, "A trace of %" PRId64 " actions on %d rank%s",
                             r->action_count, trace->rank_count, trace->rank_count > 1 ? "s" : "");
    if (!algorithm->about)
        return archsim_no_memory(r->err);
    return archsim_import_processes(algorithm, trace->rank_count, r->err);
}

static void release(void *source_data)
{
    archsim_trace *trace = source_data;
    for (int32_t rank = 0; trace->ranks && rank < trace->rank_count; rank++) {
        free(trace->ranks[rank].stream.tail);
        free(trace->ranks[rank].spared.tail);
    }
    archsim_spool_release(&trace->spool);
    free(trace->groups.items);
    free(trace->labels.items);
    free(trace->phases.items);
    archsim_map_clear(&trace->group_numbers);
    archsim_map_clear(&trace->members);
}

archsim_status archsim_trace_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                  archsim_error *err)
{
    ARCHSIM_TRY(archsim_import_create(input, sizeof(archsim_trace), out, err));
    archsim_trace *trace = (*out)->source_data;
    (*out)->source = &archsim_trace_source;
    (*out)->release = release;
    trace->threads = 1;
    trace->reduction = -1;

    reader r = {.algorithm = *out, .trace = trace, .err = err};
    archsim_status status = read_trace(&r, *input);
    archsim_lines_release(&r.lines);
    archsim_names_clear(&r.listed);
    free(r.listed_lines.items);
    archsim_names_clear(&r.operation_names);
    free(r.named_operations.items);
    free(r.parser.counts.items);
    return status;
}
