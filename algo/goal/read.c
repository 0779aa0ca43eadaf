/*
 * Reading the text of a GOAL schedule, as LogGOPSim's tools write it.
 *
 * The scanning functions take a position and return the next, or NULL once they have set a fault.
 * Each leaves the position past any blanks and comments.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "algo/goal/block.h"
#include "algo/reader/import.h"
#include "algo/reader/readers.h"
#include "core/text/lines.h"

#define WORD(literal) literal, sizeof(literal) - 1

typedef struct {
    archsim_algorithm *algorithm;
    archsim_goal_schedule *goal;
    archsim_lines lines;
    archsim_goal_block block;
    archsim_goal_rank *rank;     /* whose block is open or about to be */
    int rank_line, comment_line; /* where these began; 0 outside them */
    bool in_block;
    int64_t step_count, edge_count;
    ARCHSIM_ARRAY(int64_t) long_tags;
    archsim_map long_tag_places;
    archsim_status status;
    archsim_error *err;
} reader;

#define fault(r, ...)                                                                              \
    ((r)->status = archsim_bad_input((r)->err, (r)->lines.location, __VA_ARGS__),                  \
     (const char *)NULL)

static const char *const kind_names[ARCHSIM_GOAL_KINDS] = {"send", "recv", "calc"};

bool archsim_goal_recognises(const archsim_algorithm_input *input)
{
    const char *at = archsim_text_start(input->bytes);
    while (at) {
        at += strspn(at, " \t\r\n");
        if (strncmp(at, "//", 2) == 0)
            at = strchr(at, '\n');
        else if (strncmp(at, "/*", 2) == 0)
            at = (at = strstr(at + 2, "*/")) ? at + 2 : NULL;
        else
            return strncmp(at, "num_ranks", 9) == 0 ||
                   (strncmp(at, "rank ", 5) == 0 && at[5 + strspn(at + 5, "0123456789 ")] == '{');
    }
    return true; /* the comment is longer than the part that was read */
}

static const char *expected(reader *r, const char *at, const char *wanted)
{
    return fault(r, "expected %s, but found %s", wanted, archsim_quote_word(at).text);
}

static const char *past_comment(reader *r, const char *at)
{
    while (*at != '\n' && !(at[0] == '*' && at[1] == '/'))
        at++;
    if (*at == '\n')
        return at;
    r->comment_line = 0;
    return at + 2;
}

static const char *skip_any(reader *r, const char *at)
{
    for (at = archsim_skip_blanks(at); at[0] == '/' && at[1] == '*'; at = archsim_skip_blanks(at)) {
        r->comment_line = r->lines.location.line;
        at = past_comment(r, at + 2);
    }
    return at[0] == '/' && at[1] == '/' ? memchr(at, '\n', (size_t)(r->lines.end - at)) : at;
}

static inline const char *skip(reader *r, const char *at)
{
    if (at[0] == ' ' && at[1] > '/')
        return at + 1;
    return at[0] > '/' || at[0] == '\n' ? at : skip_any(r, at);
}

static inline bool is_word_character(char c)
{
    return archsim_is_letter(c) || archsim_is_digit(c) || c == '_';
}

static inline bool starts_with(const char *at, const char *word, size_t length)
{
    return memcmp(at, word, length) == 0;
}

static inline bool is_word(const char *at, const char *word, size_t length)
{
    return starts_with(at, word, length) && (at[length] == ' ' || !is_word_character(at[length]));
}

static const char *scan_any_label(const char *at, archsim_label *label)
{
    const char *end = at, *digits;
    while (is_word_character(*end))
        end++;
    for (digits = end; archsim_is_digit(digits[-1]) && end - digits < 18;)
        digits--;
    while (digits + 1 < end && *digits == '0')
        digits++;
    int64_t number = -1;
    if (digits < end)
        archsim_scan_digits(digits, &number);
    uint64_t stem = digits == at + 1 ? (uint64_t)*at * 0x9e3779b97f4a7c15U
                                     : archsim_hash_bytes(0, at, (size_t)(digits - at));
    *label = (archsim_label){stem + (uint64_t)number, at, (int)(end - at)};
    return end;
}

/* It starts with a letter. Nearly all are that and a number. */
static inline const char *scan_label(reader *r, const char *at, archsim_label *label)
{
    int64_t number;
    const char *end = archsim_scan_digits(at + 1, &number);
    if (end && at[1] != '0' && (*end < 'A' || !is_word_character(*end)))
        *label = (archsim_label){(uint64_t)*at * 0x9e3779b97f4a7c15U + (uint64_t)number, at,
                                 (int)(end - at)};
    else
        end = scan_any_label(at, label);
    return skip(r, end);
}

static const char *report_number(reader *r, const char *at, const char *meaning, int64_t most)
{
    if (most == INT64_MAX)
        return fault(r, "expected %s as a whole number, but found %s", meaning,
                     archsim_quote_word(at).text);
    return fault(r, "expected %s from 0 to %" PRId64 ", but found %s", meaning, most,
                 archsim_quote_word(at).text);
}

static inline const char *scan_number(reader *r, const char *at, const char *meaning, int64_t most,
                                      bool may_be_any, int64_t *number)
{
    const char *end = archsim_scan_digits(at, number);
    if (end && *number <= most && *end != '.' && *end != 'e')
        return skip(r, end);
    *number = ARCHSIM_ANY;
    if (may_be_any && is_word(at, WORD("-1")))
        return skip(r, at + 2);
    return report_number(r, at, meaning, most);
}

static inline const char *scan_message(reader *r, const char *at, archsim_goal_step *step)
{
    bool sends = step->kind == ARCHSIM_GOAL_SEND;
    if (!(at = scan_number(r, at, "the size", INT64_MAX, false, &step->amount)))
        return NULL;
    if (*at != 'b')
        return expected(r, at, "'b' after the size, as in 8b");
    at = skip(r, at + 1);
    if (sends ? !starts_with(at, WORD("to")) : !starts_with(at, WORD("from")))
        return expected(r, at, sends ? "'to' and a rank" : "'from' and a rank");
    int64_t peer;
    at = scan_number(r, skip(r, at + (sends ? 2 : 4)), "a rank", r->goal->rank_count - 1, !sends,
                     &peer);
    step->peer = (int32_t)peer;
    return at;
}

/* Few schedules have such tags, so steps have no room for them. */
static bool keep_long_tag(reader *r, int64_t tag, archsim_goal_step *step)
{
    int64_t place = archsim_map_find(&r->long_tag_places, (uint64_t)tag);
    if (place < 0) {
        place = (int64_t)r->long_tags.count;
        if (!archsim_array_push(&r->long_tags, tag) ||
            !archsim_map_put(&r->long_tag_places, (uint64_t)tag, place)) {
            r->status = archsim_no_memory(r->err);
            return false;
        }
    }
    step->tag = ARCHSIM_GOAL_LONG_TAG + (uint32_t)place;
    return true;
}

static inline const char *scan_options(reader *r, const char *at, archsim_goal_step *step)
{
    bool is_message = step->kind != ARCHSIM_GOAL_CALC;
    while (at && *at != '\n' && *at != '}') {
        int64_t number;
        if (is_message && starts_with(at, WORD("tag"))) {
            at = scan_number(r, skip(r, at + 3), "a tag", INT64_MAX,
                             step->kind == ARCHSIM_GOAL_RECV, &number);
            step->tag = (uint32_t)number;
            if (at && number >= ARCHSIM_GOAL_LONG_TAG && !keep_long_tag(r, number, step))
                return NULL;
        } else if (starts_with(at, WORD("cpu"))) {
            at = scan_number(r, skip(r, at + 3), "a cpu", UINT8_MAX, false, &number);
            step->cpu = (uint8_t)number;
        } else if (is_message && starts_with(at, WORD("nic"))) {
            at = scan_number(r, skip(r, at + 3), "a nic", UINT8_MAX, false, &number);
            step->nic = (uint8_t)number;
        } else {
            return expected(r, at,
                            is_message ? "tag, cpu, nic or the end of the line"
                                       : "cpu or the end of the line");
        }
    }
    return at;
}

static inline archsim_goal_kind kind_at(const char *at)
{
    return is_word(at, WORD("send"))   ? ARCHSIM_GOAL_SEND
           : is_word(at, WORD("recv")) ? ARCHSIM_GOAL_RECV
           : is_word(at, WORD("calc")) ? ARCHSIM_GOAL_CALC
                                       : ARCHSIM_GOAL_KINDS;
}

static const char *no_memory(reader *r)
{
    r->status = archsim_no_memory(r->err);
    return NULL;
}

static const char *misspelt(reader *r, const char *at, const char *const *words, size_t count,
                            const char *wanted)
{
    char word[16] = "";
    for (size_t i = 0; i + 1 < sizeof word && is_word_character(at[i]); i++)
        word[i] = at[i];
    archsim_suggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < count; i++)
        archsim_suggestion_offer(&suggestion, words[i]);
    expected(r, at, wanted);
    archsim_error_suggest(r->err, &suggestion);
    return NULL;
}

static inline const char *read_step(reader *r, const char *at)
{
    archsim_goal_kind kind = kind_at(at);
    if (kind == ARCHSIM_GOAL_KINDS)
        return misspelt(r, at, kind_names, ARCHSIM_GOAL_KINDS, "send, recv or calc");
    archsim_goal_block *block = &r->block;
    if (!archsim_array_reserve(&block->steps, block->steps.count + 1))
        return no_memory(r);
    archsim_goal_step *step = &block->steps.items[block->steps.count++];
    *step = (archsim_goal_step){.line = r->lines.location.line, .kind = kind & 3};
    archsim_operation operation = {kind_names[kind],
                                   kind == ARCHSIM_GOAL_CALC ? ARCHSIM_COMPUTE : ARCHSIM_TRANSFER,
                                   r->lines.location};
    if (archsim_import_operation(r->algorithm, operation, &r->goal->operations[kind], r->err))
        return no_memory(r);
    at = skip(r, at + 4);
    at = kind == ARCHSIM_GOAL_CALC
             ? scan_number(r, at, "the nanoseconds", INT64_MAX, false, &step->amount)
             : scan_message(r, at, step);
    return scan_options(r, at, step);
}

static inline const char *read_dependency(reader *r, const char *at, const archsim_label *label,
                                          bool needs_start)
{
    archsim_label other;
    if (!archsim_is_letter(*at))
        return expected(r, at, "a label");
    at = scan_label(r, at, &other);
    if (*at != '\n' && *at != '}')
        return expected(r, at, "the end of the line, with one dependency on each");
    int64_t successor = archsim_label_find(&r->block, label->key);
    int64_t required = archsim_label_find(&r->block, other.key);
    bool stored = successor >= 0 && required >= 0
                      ? archsim_goal_block_join(&r->block, successor, required, needs_start)
                      : archsim_goal_block_defer(
                            &r->block, (archsim_early_edge){*label, other, r->lines.location.line,
                                                            needs_start});
    return stored ? at : no_memory(r);
}

static const char *report_statement(reader *r, const char *start, const char *after_label)
{
    static const char *const verbs[] = {"requires", "irequires"};
    if (is_word(start, WORD("rank")))
        return fault(r, "the rank that began on line %d is still open; end it with '}'",
                     r->rank_line);
    if (archsim_is_digit(*after_label))
        return misspelt(r, start, kind_names, ARCHSIM_GOAL_KINDS, "send, recv or calc");
    return misspelt(r, after_label, verbs, ARCHSIM_COUNT(verbs),
                    "':', 'requires' or 'irequires' after the label");
}

static const char *close_rank(reader *r, const char *at)
{
    r->status = archsim_goal_block_close(&r->block, r->algorithm, r->rank, r->err);
    if (r->status != ARCHSIM_OK)
        return NULL;
    r->step_count += r->rank->step_count;
    if (r->rank->step_count > r->goal->most_steps)
        r->goal->most_steps = r->rank->step_count;
    r->edge_count += r->rank->steps[r->rank->step_count].first_successor;
    r->rank = NULL;
    r->in_block = false;
    return skip(r, at + 1);
}

static inline const char *read_statement(reader *r, const char *start)
{
    if (!archsim_is_letter(*start))
        return *start == '}' ? close_rank(r, start)
                             : expected(r, start, "a label, send, recv, calc or '}'");
    archsim_label label;
    const char *at = scan_label(r, start, &label);
    bool needs_end = is_word(at, WORD("requires"));
    if (needs_end || is_word(at, WORD("irequires")))
        return read_dependency(r, needs_end ? skip(r, at + 8) : skip(r, at + 9), &label,
                               !needs_end);
    if (*at == ':') {
        r->status = archsim_label_define(&r->block, &label, r->lines.location, r->err);
        if (r->status != ARCHSIM_OK)
            return NULL;
        start = skip(r, at + 1);
    } else if (kind_at(start) == ARCHSIM_GOAL_KINDS) {
        return report_statement(r, start, at);
    }
    return read_step(r, start);
}

static const char *read_rank_count(reader *r, const char *at)
{
    int64_t count;
    if (!is_word(at, WORD("num_ranks")))
        return expected(r, at, "'num_ranks' and their number first");
    if (!(at = scan_number(r, skip(r, at + 9), "a number of ranks", ARCHSIM_MAX_THREADS, false,
                           &count)))
        return NULL;
    r->goal->rank_count = (int32_t)count;
    r->goal->ranks =
        archsim_arena_alloc(&r->algorithm->arena, (size_t)count, sizeof *r->goal->ranks);
    return r->goal->ranks ? at : no_memory(r);
}

static const char *read_outside_block(reader *r, const char *at)
{
    if (!r->goal->ranks)
        return read_rank_count(r, at);
    if (r->rank) {
        r->in_block = true;
        return *at == '{' ? skip(r, at + 1) : expected(r, at, "'{' after the rank");
    }
    int64_t number;
    if (!is_word(at, WORD("rank")))
        return expected(r, at, "'rank', its number and '{'");
    if (!(at = scan_number(r, skip(r, at + 4), "a rank", r->goal->rank_count - 1, false, &number)))
        return NULL;
    r->rank = &r->goal->ranks[number];
    r->rank_line = r->lines.location.line;
    return r->rank->steps ? fault(r, "rank %" PRId64 " has two blocks; join them", number) : at;
}

static archsim_status read_lines(reader *r)
{
    const char *at = r->lines.at;
    for (const char *end = r->lines.end; at < end; at++) {
        r->lines.location.line++;
        if (r->comment_line)
            at = past_comment(r, at);
        for (at = skip(r, at); *at != '\n';) {
            at = r->in_block ? read_statement(r, at) : read_outside_block(r, at);
            if (!at)
                return r->status;
        }
    }
    return ARCHSIM_OK;
}

static archsim_status check_whole(const reader *r)
{
    archsim_location location = r->algorithm->location;
    location.line = r->comment_line ? r->comment_line : r->rank ? r->rank_line : 0;
    if (location.line)
        return archsim_bad_input(r->err, location, "the file ends inside this %s; end it with '%s'",
                                 r->comment_line ? "comment" : "rank",
                                 r->comment_line ? "*/" : "}");
    if (r->step_count == 0)
        return archsim_bad_input(r->err, location,
                                 "the schedule is empty; give a rank a send, recv or calc");
    for (int32_t i = 0; i < r->goal->rank_count; i++) {
        if (!r->goal->ranks[i].steps)
            return archsim_bad_input(r->err, location,
                                     "rank %d of %d is missing; if it is idle, add 'rank %d { }'",
                                     i, r->goal->rank_count, i);
    }
    return ARCHSIM_OK;
}

static archsim_status read_schedule(reader *r, archsim_algorithm_input input)
{
    archsim_algorithm *algorithm = r->algorithm;
    input.path = algorithm->location.file;
    ARCHSIM_TRY(archsim_lines_open(&r->lines, input.path, input.whole ? input.bytes : NULL,
                                   input.size, r->err));
    do {
        ARCHSIM_TRY(archsim_lines_fill(&r->lines, r->err));
        ARCHSIM_TRY(read_lines(r));
    } while (r->lines.at != r->lines.end);
    ARCHSIM_TRY(check_whole(r));
    algorithm->about = archsim_arena_printf(&algorithm->arena,
                                            "A GOAL schedule (ranks: %d, operations: %" PRId64
                                            ", dependencies: %" PRId64 ")",
                                            r->goal->rank_count, r->step_count, r->edge_count);
    if (!algorithm->about)
        return archsim_no_memory(r->err);
    return archsim_import_processes(algorithm, r->goal->rank_count, r->err);
}

archsim_status archsim_goal_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err)
{
    ARCHSIM_TRY(archsim_import_create(input, sizeof(archsim_goal_schedule), out, err));
    (*out)->source = &archsim_goal_source;
    reader r = {.algorithm = *out, .goal = (*out)->source_data, .err = err};
    memset(r.goal->operations, -1, sizeof r.goal->operations);
    archsim_status status = read_schedule(&r, *input);
    r.goal->long_tags = archsim_arena_copy(&r.algorithm->arena, r.long_tags.items,
                                           r.long_tags.count, sizeof *r.long_tags.items);
    if (status == ARCHSIM_OK && !r.goal->long_tags)
        status = archsim_no_memory(err);
    free(r.long_tags.items);
    archsim_map_clear(&r.long_tag_places);
    archsim_lines_release(&r.lines);
    archsim_goal_block_release(&r.block);
    return status;
}
