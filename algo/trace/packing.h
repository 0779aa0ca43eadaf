/*
 * An action in a rank's stream: its kind, a bit for each field that it has, the lines since the
 * last action, those fields, and any counts.
 */
#ifndef ARCHSIM_ALGO_TRACE_PACKING_H
#define ARCHSIM_ALGO_TRACE_PACKING_H

#include "algo/trace/trace.h"

/* What a line leaves unsaid. Copying it is quicker than the compiler's way of zeroing a struct. */
extern const archsim_action archsim_bare_action;

/** Add the action that has just been parsed to its rank's stream. */
static inline archsim_status archsim_action_pack(const archsim_action_parser *parser)
{
    const archsim_trace_figure *fields = parser->action.fields;
    archsim_trace_rank *rank = parser->rank;
    archsim_stream *stream = &rank->stream;
    ARCHSIM_TRY(archsim_stream_reserve(&parser->trace->spool, stream, parser->err));
    unsigned given = parser->given;
    int lines = parser->location->line - rank->line;
    rank->line += lines;
    unsigned char *tail = stream->tail, *at = tail + stream->used;
    at[0] = (unsigned char)(parser->action.kind - archsim_action_kinds);
    at[1] = (unsigned char)given;
    at = archsim_pack(at + 2, (uint64_t)lines);
    for (unsigned left = given; left; left &= left - 1)
        at = archsim_pack(at, fields[(unsigned)__builtin_ctz(left)]);
    stream->used = (uint32_t)(at - tail);
    for (size_t i = 0; given & 1U << ARCHSIM_FIELD_COUNTS && i < parser->counts.count; i++) {
        ARCHSIM_TRY(archsim_stream_reserve(&parser->trace->spool, stream, parser->err));
        at = archsim_pack(stream->tail + stream->used, parser->counts.items[i]);
        stream->used = (uint32_t)(at - stream->tail);
    }
    return ARCHSIM_OK;
}

/** The action at a cursor that is not at its end; its counts must be read next. Adds to *line. */
static inline void archsim_action_unpack(archsim_cursor *cursor, archsim_action *action, int *line)
{
    const unsigned char *at = cursor->at;
    unsigned kind = at[0], given = at[1];
    uint64_t lines;
    at = archsim_unpack(at + 2, &lines);
    *line += (int)lines;
    *action = archsim_bare_action;
    action->kind = &archsim_action_kinds[kind];
    for (; given; given &= given - 1)
        at = archsim_unpack(at, &action->fields[(unsigned)__builtin_ctz(given)]);
    cursor->at = at;
}

#endif
