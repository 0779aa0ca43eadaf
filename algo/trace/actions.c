/* The parsing of a line's action and its arguments. */
#include "algo/trace/dialects.h"
#include "algo/trace/packing.h"
#include "core/base/map.h"
#include "core/text/lines.h"

/* What SimGrid writes for wildcards, and for a derived type. */
enum {
    ANY_SOURCE = -555,
    ANY_TAG = -444,
    DERIVED_TYPE = -1
};

#define FIELD(letter, field) [(letter)&31] = ARCHSIM_FIELD_##field
static const unsigned char fields_by_letter[32] = {
    FIELD('d', TO),     FIELD('r', TO),     FIELD('o', FROM),   FIELD('g', TAG),
    FIELD('t', TAG),    FIELD('s', SIZE),   FIELD('a', AMOUNT), FIELD('y', TYPE),
    FIELD('c', COUNTS), FIELD('k', COUNTS), FIELD('*', COUNTS), FIELD('n', UNUSED),
    FIELD('u', UNUSED), FIELD('x', COUNTS), FIELD(0, COUNTS)};

archsim_action_parser archsim_parser_for(archsim_trace *trace, const archsim_location *location,
                                         archsim_error *err)
{
    return (archsim_action_parser){.trace = trace,
                                   .location = location,
                                   .limits = {[ARCHSIM_FIELD_TO] = trace->rank_count,
                                              [ARCHSIM_FIELD_FROM] = trace->rank_count,
                                              [ARCHSIM_FIELD_TAG] = (int64_t)INT32_MAX + 1,
                                              [ARCHSIM_FIELD_SIZE] = INT64_MAX,
                                              [ARCHSIM_FIELD_AMOUNT] = INT64_MAX,
                                              [ARCHSIM_FIELD_TYPE] = ARCHSIM_TRACE_TYPES,
                                              [ARCHSIM_FIELD_UNUSED] = INT64_MAX},
                                   .err = err};
}

/* How many ranks the line's peers, root and counts are among. */
static int32_t members(const archsim_action_parser *parser)
{
    return parser->rank->group_size ? parser->rank->group_size : parser->trace->rank_count;
}

static archsim_status report_usage(const archsim_action_parser *parser, const char *fault)
{
    const archsim_action_kind *kind = parser->action.kind;
    archsim_error_set(parser->err, *parser->location, "%s has too %s arguments; write: RANK %s%s%s",
                      kind->name, fault, kind->name, *kind->usage ? " " : "", kind->usage);
    if (kind->uneven)
        archsim_error_append(parser->err, ", where counts is %d numbers, one for each rank",
                             members(parser));
    return ARCHSIM_ERR_INPUT;
}

static archsim_status report_argument(const archsim_action_parser *parser, const char *word,
                                      const char *wanted)
{
    return archsim_bad_input(parser->err, *parser->location, "%s needs %s where it has %s",
                             parser->action.kind->name, wanted, archsim_quote_word(word).text);
}

static archsim_status report_rank(const archsim_action_parser *parser, const char *word)
{
    archsim_error_set(parser->err, *parser->location,
                      "there is no rank %s: the last in the %s is %d",
                      archsim_quote_word(word).text, parser->rank->group_size ? "group" : "trace",
                      members(parser) - 1);
    if (*word != '-' && !parser->rank->group_size)
        archsim_error_append(parser->err,
                             "; if each rank has its own file, run a file that lists them");
    return ARCHSIM_ERR_INPUT;
}

static archsim_status read_number(const archsim_action_parser *parser, const char **at,
                                  double *number)
{
    const char *word = *at;
    int64_t whole;
    const char *end = archsim_scan_digits(word, &whole);
    *number = (double)whole;
    if (archsim_ends_line(*word))
        return report_usage(parser, "few");
    if (!end || (unsigned char)*end > ' ') {
        bool negative = *word == '-';
        size_t length = strspn(word + negative, "0123456789.eE+-");
        char text[64] = "";
        memcpy(text, word + negative, length < sizeof text ? length : 0);
        end = word + negative + length;
        archsim_value value;
        if (!(archsim_is_blank(*end) || archsim_ends_line(*end)) ||
            archsim_quantity_parse(text, ARCHSIM_NUMBER, *parser->location, &value, NULL))
            return report_argument(parser, word, "a number");
        *number = negative ? -archsim_value_real(value) : archsim_value_real(value);
    }
    *at = archsim_skip_blanks(end);
    return ARCHSIM_OK;
}

static bool is_whole_below(double number, int64_t limit)
{
    return number >= 0 && number < (double)limit && (double)(int64_t)number == number;
}

static archsim_trace_figure figure_of(double number)
{
    if (is_whole_below(number, INT64_MAX))
        return 2 * (uint64_t)number;
    if (number < 0)
        return 2 * (uint64_t)(uint32_t)(int32_t)number;
    return 2 * archsim_bits_of(number) + 1;
}

/* The same size for each member. */
static archsim_status set_even_counts(archsim_action_parser *parser, size_t size)
{
    size_t count = (size_t)members(parser);
    if (!archsim_array_reserve(&parser->counts, count))
        return archsim_no_memory(parser->err);
    for (parser->counts.count = 0; parser->counts.count < count;)
        parser->counts.items[parser->counts.count++] = 2 * size;
    parser->action.fields[ARCHSIM_FIELD_COUNTS] = 2 * count;
    parser->given |= 1U << ARCHSIM_FIELD_COUNTS;
    return ARCHSIM_OK;
}

static archsim_status read_counts(archsim_action_parser *parser, const char **at, bool kept)
{
    int64_t each;
    const char *end = archsim_scan_digits(*at, &each);
    if (end && *end == '*' && (unsigned char)end[1] <= '#') {
        *at = archsim_skip_blanks(end + 1);
        return kept ? set_even_counts(parser, (size_t)each) : ARCHSIM_OK;
    }
    size_t count = (size_t)members(parser);
    if (!archsim_array_reserve(&parser->counts, count))
        return archsim_no_memory(parser->err);
    for (size_t i = 0; i < count; i++) {
        const char *word = *at;
        double number;
        ARCHSIM_TRY(read_number(parser, at, &number));
        if (number < 0)
            return report_argument(parser, word, "a count of 0 or more");
        if (kept)
            parser->counts.items[i] = figure_of(number);
    }
    if (kept) {
        parser->counts.count = count;
        parser->action.fields[ARCHSIM_FIELD_COUNTS] = 2 * count;
        parser->given |= 1U << ARCHSIM_FIELD_COUNTS;
    }
    return ARCHSIM_OK;
}

/* Judge a number that is not a whole one below its field's limit. */
static archsim_status check_special(archsim_action_parser *parser, const char *word, int letter,
                                    double *number)
{
    const archsim_action_kind *kind = parser->action.kind;
    bool unsure = *number == ARCHSIM_UNSURE_RANK;
    if (letter == 'o' && unsure && kind->immediate) {
        parser->rank->unsure++;
        return ARCHSIM_OK;
    }
    if (letter == 'd' && unsure)
        *number = ARCHSIM_NO_RANK;
    if ((letter == 'o' && (*number == ANY_SOURCE || unsure)) ||
        (letter == 't' && *number == ANY_TAG))
        *number = ARCHSIM_ANY;
    if (letter == 't' && *number < ARCHSIM_ANY && kind->verb <= ARCHSIM_VERB_TEST) {
        *number = ARCHSIM_COLLECTIVE_TAG;
        return ARCHSIM_OK;
    }
    if (((letter == 'o' || letter == 't') && *number == ARCHSIM_ANY) ||
        ((letter == 'o' || letter == 'd') && *number == ARCHSIM_NO_RANK))
        return ARCHSIM_OK;
    switch (fields_by_letter[letter & 31]) {
    case ARCHSIM_FIELD_TO:
    case ARCHSIM_FIELD_FROM:
        return is_whole_below(*number, members(parser)) ? ARCHSIM_OK : report_rank(parser, word);
    case ARCHSIM_FIELD_TAG:
        return report_argument(parser, word, "a whole tag from 0 to 2147483647");
    case ARCHSIM_FIELD_TYPE:
        if (*number != DERIVED_TYPE)
            return report_argument(parser, word,
                                   "a type (0 double, 1 int, 2 char, 4 long, 5 float, 6 byte)");
        *number = ARCHSIM_TRACE_BYTE;
        if (!parser->derived_type.file)
            parser->derived_type = *parser->location;
        return ARCHSIM_OK;
    case ARCHSIM_FIELD_UNUSED:
        *number = 0;
        return ARCHSIM_OK;
    default:
        return *number >= 0 ? ARCHSIM_OK : report_argument(parser, word, "an amount of 0 or more");
    }
}

static archsim_status read_any_argument(archsim_action_parser *parser, const char **at, char letter)
{
    if (!letter)
        return report_usage(parser, "many");
    if (letter == 'c' || letter == 'k')
        return read_counts(parser, at, letter == 'c');
    if (letter == 'x')
        return archsim_extension_read(parser, at);
    if (letter == '*') {
        parser->rank->sizes_double |= parser->action.kind->verb == ARCHSIM_VERB_INIT;
        while (**at != '\n')
            ++*at;
        return ARCHSIM_OK;
    }
    const char *word = *at;
    unsigned field = fields_by_letter[letter & 31];
    double number;
    ARCHSIM_TRY(read_number(parser, at, &number));
    if (!is_whole_below(number, parser->limits[field]))
        ARCHSIM_TRY(check_special(parser, word, letter | 0x20, &number));
    parser->action.fields[field] = figure_of(number);
    parser->given |= 1U << field;
    return ARCHSIM_OK;
}

static archsim_status report_kind(const archsim_action_parser *parser, const char *at,
                                  const char *word)
{
    if (strcmp(word, "Startall") == 0)
        return archsim_bad_input(parser->err, *parser->location,
                                 "SimGrid does not write what Startall starts; trace this program "
                                 "with archsim record");
    archsim_suggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < ARCHSIM_ACTION_KINDS; i++)
        archsim_suggestion_offer(&suggestion, archsim_action_kinds[i].name);
    archsim_error_set(parser->err, *parser->location,
                      "an action such as compute, send or recv must follow the rank, not %s",
                      archsim_quote_word(at).text);
    archsim_error_suggest(parser->err, &suggestion);
    return ARCHSIM_ERR_INPUT;
}

/* The names that are no row of the table, such as iallreduce and "IO - read_all". Moves past it. */
static archsim_status find_kind_slowly(archsim_action_parser *parser, const char **at)
{
    bool is_io = strncmp(*at, "IO - ", 5) == 0;
    const char *start = *at;
    char word[sizeof archsim_action_kinds->name] = "";
    size_t length = 0;
    for (*at += is_io ? 5 : 0; (unsigned char)**at > '#'; ++*at) {
        if (length + 1 < sizeof word)
            word[length++] = **at;
    }
    const archsim_action_kind *kind =
        archsim_action_named(is_io                                ? *word == 'r' ? "read" : "write"
                             : archsim_action_is_unmodelled(word) ? "testany"
                                                                  : word);
    if (!kind && *word == 'i' && (kind = archsim_action_named(word + 1))) {
        if (kind->verb != ARCHSIM_VERB_COLLECTIVE)
            return report_kind(parser, start, word);
        parser->action.kind = archsim_action_named("overlap");
        parser->given = 0;
        parser->rank->waitall_line = 0;
        ARCHSIM_TRY(archsim_action_pack(parser));
    }
    parser->action.kind = kind;
    return kind ? ARCHSIM_OK : report_kind(parser, start, word);
}

/* A persistent request whose destination is the rank itself is a receive. */
static void tally_message(archsim_action_parser *parser)
{
    archsim_action *action = &parser->action;
    archsim_trace_rank *ranks = parser->trace->ranks;
    int32_t to = archsim_figure_whole(action->fields[ARCHSIM_FIELD_TO]);
    if (action->kind->arguments[1] == 't' && action->kind->verb == ARCHSIM_VERB_SEND &&
        to == parser->rank - ranks) {
        action->kind = archsim_action_named("irecv");
        action->fields[ARCHSIM_FIELD_FROM] = figure_of(ARCHSIM_ANY);
        parser->given |= 1U << ARCHSIM_FIELD_FROM;
    }
    if (action->kind->verb != ARCHSIM_VERB_RECEIVE && to >= 0)
        ranks[to].surplus--;
    if (action->kind->verb != ARCHSIM_VERB_SEND)
        parser->rank->surplus +=
            archsim_figure_whole(action->fields[ARCHSIM_FIELD_FROM]) != ARCHSIM_NO_RANK;
}

/* SimGrid does not write which requests a waitall ends. One that a later wait names was not. */
static archsim_status note_waits(const archsim_action_parser *parser)
{
    const archsim_action *action = &parser->action;
    archsim_trace_rank *rank = parser->rank;
    archsim_verb verb = action->kind->verb;
    if (action->kind->immediate || verb == ARCHSIM_VERB_OVERLAP)
        rank->waitall_line = 0;
    else if (verb == ARCHSIM_VERB_WAIT_ALL && !rank->waitall_line)
        rank->waitall_line = parser->location->line;
    if (verb != ARCHSIM_VERB_WAIT || !rank->waitall_line || parser->trace->untagged)
        return ARCHSIM_OK;
    archsim_stream *spared = &rank->spared;
    ARCHSIM_TRY(archsim_stream_reserve(&parser->trace->spool, spared, parser->err));
    unsigned char *at = archsim_pack(spared->tail + spared->used, (uint64_t)rank->waitall_line);
    for (int field = ARCHSIM_FIELD_TO; field <= ARCHSIM_FIELD_TAG; field++)
        at = archsim_pack(at, action->fields[field]);
    spared->used = (uint32_t)(at - spared->tail);
    return ARCHSIM_OK;
}

archsim_status archsim_action_read(archsim_action_parser *parser, const char **position)
{
    const archsim_action_kind *kind = parser->action.kind = archsim_action_at(*position);
    const char *at = *position + (kind ? kind->name_length : 0);
    if (!kind) {
        archsim_status status = find_kind_slowly(parser, &at);
        kind = parser->action.kind;
        if (status != ARCHSIM_OK || !kind)
            return status;
    }
    const char *letter = kind->arguments;
    unsigned given = 0;
    if (kind->verb == ARCHSIM_VERB_COLLECTIVE) {
        size_t block = 0;
        letter = archsim_collective_arguments(kind, (size_t)members(parser), &at, &block);
        if (block > 0) {
            ARCHSIM_TRY(set_even_counts(parser, block));
            given = 1U << ARCHSIM_FIELD_COUNTS;
        }
    } else if (parser->trace->untagged) {
        letter = archsim_untagged_arguments(kind);
    }
    for (; *at == ' '; letter++) {
        unsigned field = fields_by_letter[*letter & 31];
        int64_t whole;
        const char *end = archsim_scan_digits(at + 1, &whole);
        if (!end || (unsigned char)*end > ' ' || whole >= parser->limits[field])
            break;
        parser->action.fields[field] = 2 * (uint64_t)whole;
        given |= 1U << field;
        at = end;
    }
    parser->given = given;
    *position = at;
    /* The rest of a line that is not all plain numbers, with one space before each. */
    while (*at != '\n' && !archsim_ends_line(*(*position = archsim_skip_blanks(*position))))
        ARCHSIM_TRY(read_any_argument(parser, position, *letter++));
    if (*letter >= 'a')
        return report_usage(parser, "few");
    if (kind->verb <= ARCHSIM_VERB_INIT) {
        if (!parser->omitted.file && strcmp(kind->name, "testany") == 0)
            parser->omitted = *parser->location;
        return ARCHSIM_OK;
    }
    if (kind->verb >= ARCHSIM_VERB_SEND && kind->verb <= ARCHSIM_VERB_SEND_RECEIVE)
        tally_message(parser);
    ARCHSIM_TRY(note_waits(parser));
    parser->given &= ~(1U << ARCHSIM_FIELD_UNUSED);
    if (parser->rank->sizes_double && !(parser->given & 1U << ARCHSIM_FIELD_TYPE)) {
        parser->action.fields[ARCHSIM_FIELD_TYPE] = 2 * (uint64_t)ARCHSIM_TRACE_DOUBLE;
        parser->given |= 1U << ARCHSIM_FIELD_TYPE;
    }
    return archsim_action_pack(parser);
}
