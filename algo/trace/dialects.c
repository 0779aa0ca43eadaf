#include "algo/trace/dialects.h"

#include "core/text/lines.h"

static bool is_zero(const char *word)
{
    return word[0] == '0' && (unsigned char)word[1] <= '#';
}

static const char *next_word(const char *at)
{
    while (!archsim_is_blank(*at) && !archsim_ends_line(*at))
        at++;
    return archsim_skip_blanks(at);
}

static size_t count_words(const char *at)
{
    size_t words = 0;
    for (; !archsim_ends_line(*at); at = next_word(at))
        words++;
    return words;
}

/* Versions without tags knew the types up to 6, and wrote -1 for any other. */
static bool may_be_old_type(const char *word)
{
    size_t sign = *word == '-';
    return word[sign] >= '0' && word[sign] <= '6' && (unsigned char)word[sign + 1] <= '#';
}

/* "send 1 8 0" fits both forms, so the capitals of Isend and allReduce count too. */
archsim_tag_evidence archsim_tag_evidence_at(const char *at)
{
    const archsim_action_kind *kind = archsim_action_at(at);
    archsim_tag_evidence evidence = ARCHSIM_TAGS_UNSEEN;
    if (!kind) {
        char name[sizeof kind->name] = "";
        for (size_t i = 0; i + 1 < sizeof name && (unsigned char)at[i] > '#'; i++)
            name[i] = at[i];
        if (!(kind = archsim_action_named(name)))
            return ARCHSIM_TAGS_UNSEEN;
        if (*name == 'I' || *name >= 'a')
            evidence = ARCHSIM_TAGS_ABSENT;
    }
    if (archsim_untagged_arguments(kind) == kind->arguments)
        return evidence;
    const char *first = next_word(at);
    size_t words = count_words(first);
    if (kind->verb <= ARCHSIM_VERB_TEST)
        return words ? ARCHSIM_TAGS_PRESENT : ARCHSIM_TAGS_ABSENT;
    if (words > 3 || (words == 3 && !may_be_old_type(next_word(next_word(first)))))
        return ARCHSIM_TAGS_PRESENT;
    return words == 2 ? ARCHSIM_TAGS_ABSENT : evidence;
}

const char *archsim_untagged_arguments(const archsim_action_kind *kind)
{
    switch (kind->verb) {
    case ARCHSIM_VERB_SEND:
        return "dsY";
    case ARCHSIM_VERB_RECEIVE:
        return "onU";
    case ARCHSIM_VERB_WAIT:
    case ARCHSIM_VERB_TEST:
        return "";
    default:
        return kind->arguments;
    }
}

/* With MPI_IN_PLACE one size is 0, and the other counts. SimGrid leaves out a recvsize of 0. */
static const char *even_arguments(const archsim_action_kind *kind, const char *first)
{
    if (kind->collective != ARCHSIM_GATHER && kind->collective != ARCHSIM_SCATTER)
        return is_zero(first) ? "nsUY" : kind->arguments;
    size_t words = count_words(first);
    if (words == 4 && (kind->collective == ARCHSIM_GATHER || !is_zero(first)))
        return kind->collective == ARCHSIM_GATHER || is_zero(next_word(first)) ? "sryu"
                                                                               : kind->arguments;
    if (kind->collective == ARCHSIM_GATHER)
        return is_zero(first) && words == 5 ? "nsRUY" : kind->arguments;
    return is_zero(next_word(first)) && words == 5 ? "snRYU" : kind->arguments;
}

/* For MPI_Reduce_scatter_block, SimGrid writes a zero for each element of a block, and the type. */
static size_t block_of_zeros(size_t members, const char **position)
{
    size_t zeros = 0;
    const char *at = archsim_skip_blanks(*position);
    for (; is_zero(at) && !archsim_ends_line(*next_word(at)); at = next_word(at))
        zeros++;
    if (zeros == 0 || !archsim_ends_line(*next_word(at)) || zeros == members ||
        zeros == members + 1)
        return 0;
    *position = at - 1;
    return zeros;
}

const char *archsim_collective_arguments(const archsim_action_kind *kind, size_t members,
                                         const char **at, size_t *block)
{
    const char *first = archsim_skip_blanks(*at);
    if (!kind->uneven)
        return strchr(kind->arguments, 'n') ? even_arguments(kind, first) : kind->arguments;
    if (kind->collective == ARCHSIM_REDUCE_SCATTER && (*block = block_of_zeros(members, at)) > 0)
        return "y";
    /* An allgatherv may end with its displacements. On two ranks, those would look like types. */
    size_t words = kind->collective == ARCHSIM_ALLGATHER ? count_words(first) : 0;
    if (words == 2 * members + 3)
        return "skyuk";
    return words == 2 * members + 1 && members > 2 ? "skk" : kind->arguments;
}
