/* The forms that SimGrid gives a line besides the one in the table of kinds. */
#ifndef ARCHSIM_ALGO_TRACE_DIALECTS_H
#define ARCHSIM_ALGO_TRACE_DIALECTS_H

#include "algo/trace/trace.h"

static inline bool archsim_ends_line(char c)
{
    return c == '\n' || c == '#';
}

/** What lines show of whether a trace has tags, which SimGrid 3.20 added. The greatest counts. */
typedef enum {
    ARCHSIM_TAGS_UNSEEN,
    ARCHSIM_TAGS_ABSENT,
    ARCHSIM_TAGS_PRESENT
} archsim_tag_evidence;

/** `at` is the line's action. */
archsim_tag_evidence archsim_tag_evidence_at(const char *at);

/** The letters of an action's arguments in a trace without tags. */
const char *archsim_untagged_arguments(const archsim_action_kind *kind);

/**
 * The letters of a collective's arguments, which begin at *at. If the line spells a block that each
 * member gets in place of counts, *at moves past that and *block is its size.
 */
const char *archsim_collective_arguments(const archsim_action_kind *kind, size_t members,
                                         const char **at, size_t *block);

#endif
