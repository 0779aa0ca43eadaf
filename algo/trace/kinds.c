/* The actions that a trace may hold, and how a line's word names one. */
#include <strings.h>

#include "algo/trace/packing.h"
#include "core/text/words.h"

#define NAME(word) word, sizeof(word) - 1
#define TYPES "sendtype recvtype"
#define COLLECTIVE(kind) .verb = ARCHSIM_VERB_COLLECTIVE, .collective = ARCHSIM_##kind

/*
 * The commonest come first. An argument's letter is a capital if it may be left out.
 *   d destination   o origin   r root   g tag   t tag or wildcard   a flops or seconds
 *   s size   c counts   y their type   n, k, u a size, counts or a type that change nothing
 *   * anything   x what extension.c reads
 */
const archsim_action_kind archsim_action_kinds[ARCHSIM_ACTION_KINDS] = {
    {NAME("isend"), "dgsY", "dst tag size [type]", .verb = ARCHSIM_VERB_SEND, .immediate = true},
    {NAME("irecv"), "otnU", "src tag size [type]", .verb = ARCHSIM_VERB_RECEIVE, .immediate = true},
    {NAME("compute"), "aGS", "flops [phase [flops of other threads]]",
     .verb = ARCHSIM_VERB_COMPUTE},
    {NAME("waitall"), "N", "", .verb = ARCHSIM_VERB_WAIT_ALL},
    {NAME("send"), "dgsY", "dst tag size [type]", .verb = ARCHSIM_VERB_SEND},
    {NAME("recv"), "otnU", "src tag size [type]", .verb = ARCHSIM_VERB_RECEIVE},
    {NAME("wait"), "odt", "src dst tag", .verb = ARCHSIM_VERB_WAIT},
    {NAME("await"), "a", "number", .verb = ARCHSIM_VERB_AWAIT},
    {NAME("test"), "odt", "src dst tag", .verb = ARCHSIM_VERB_TEST},
    {NAME("allreduce"), "saY", "size flops [type]", COLLECTIVE(ALLREDUCE)},
    {NAME("sendRecv"), "sdnoYU", "sendsize dst recvsize src [" TYPES "]",
     .verb = ARCHSIM_VERB_SEND_RECEIVE},
    {NAME("sleep"), "a", "seconds", .verb = ARCHSIM_VERB_SLEEP},
    {NAME("barrier"), "", "", COLLECTIVE(BARRIER)},
    {NAME("bcast"), "sRY", "size [root [type]]", COLLECTIVE(BROADCAST)},
    {NAME("reduce"), "saRY", "size flops [root [type]]", COLLECTIVE(REDUCE)},
    {NAME("scan"), "saY", "size flops [type]", COLLECTIVE(SCAN)},
    {NAME("exscan"), "saY", "size flops [type]", COLLECTIVE(SCAN)},
    {NAME("alltoall"), "snYU", "sendsize recvsize [" TYPES "]", COLLECTIVE(ALLTOALL)},
    {NAME("allgather"), "snYU", "sendsize recvsize [" TYPES "]", COLLECTIVE(ALLGATHER)},
    {NAME("gather"), "snRYU", "sendsize recvsize [root [" TYPES "]]", COLLECTIVE(GATHER)},
    {NAME("scatter"), "nsRUY", "sendsize recvsize [root [" TYPES "]]", COLLECTIVE(SCATTER)},
    {NAME("gatherv"), "skRYU", "sendsize counts [root [" TYPES "]]", COLLECTIVE(GATHER),
     .uneven = true},
    {NAME("allgatherv"), "skYU", "sendsize counts [" TYPES "]", COLLECTIVE(ALLGATHER),
     .uneven = true},
    {NAME("scatterv"), "cnRYU", "counts recvsize [root [" TYPES "]]", COLLECTIVE(SCATTER),
     .uneven = true},
    {NAME("alltoallv"), "ncnkYU", "sendtotal counts recvtotal counts [" TYPES "]",
     COLLECTIVE(ALLTOALL), .uneven = true},
    {NAME("reducescatter"), "caY", "counts flops [type]", COLLECTIVE(REDUCE_SCATTER),
     .uneven = true},
    {NAME("init"), "*", "", .verb = ARCHSIM_VERB_INIT},
    {NAME("finalize"), "", "", .verb = ARCHSIM_VERB_NOTHING},
    {NAME("location"), "*", "", .verb = ARCHSIM_VERB_NOTHING},
    {NAME("comm_size"), "*", "", .verb = ARCHSIM_VERB_NOTHING},
    {NAME("comm_split"), "*", "", .verb = ARCHSIM_VERB_NOTHING},
    {NAME("comm_dup"), "*", "", .verb = ARCHSIM_VERB_NOTHING},
    {NAME("forget"), "a", "number", .verb = ARCHSIM_VERB_FORGET},
    {NAME("overlap"), "", "", .verb = ARCHSIM_VERB_OVERLAP},
    {NAME("within"), "x", "group", .verb = ARCHSIM_VERB_WITHIN},
    {NAME("group"), "x", "group rank...", .verb = ARCHSIM_VERB_GROUP},
    {NAME("version"), "x", "number", .verb = ARCHSIM_VERB_VERSION},
    {NAME("unmodelled"), "x", "calls name", .verb = ARCHSIM_VERB_UNMODELLED},
    {NAME("read"), "sA", "size [nanoseconds]", .verb = ARCHSIM_VERB_READ},
    {NAME("write"), "sA", "size [nanoseconds]", .verb = ARCHSIM_VERB_WRITE},
    {NAME("phase"), "x", "number site bytes_a_second caller [function]",
     .verb = ARCHSIM_VERB_PHASE},
    {NAME("memory"), "x", "bytes", .verb = ARCHSIM_VERB_MEMORY},
    {NAME("label"), "x", "name value", .verb = ARCHSIM_VERB_LABEL},
    {NAME("timed"), "x", "peak scalar_speed machine", .verb = ARCHSIM_VERB_TIMED},
    {NAME("threads"), "x", "number", .verb = ARCHSIM_VERB_THREADS},
    {NAME("Ssend"), "dgsY", "dst tag size [type]", .verb = ARCHSIM_VERB_SEND, .synchronous = true},
    {NAME("ISsend"), "dgsY", "dst tag size [type]", .verb = ARCHSIM_VERB_SEND, .immediate = true,
     .synchronous = true},
    {NAME("bsend"), "dgsY", "dst tag size [type]", .verb = ARCHSIM_VERB_SEND, .immediate = true,
     .buffered = true},
    {NAME("ibsend"), "dgsY", "dst tag size [type]", .verb = ARCHSIM_VERB_SEND, .immediate = true},
    {NAME("Start"), "dtsU", "dst tag bytes [type]", .verb = ARCHSIM_VERB_SEND, .immediate = true},
    {NAME("waitAny"), "N", "", .verb = ARCHSIM_VERB_WAIT_ANY},
    {NAME("testany"), "*", "", .verb = ARCHSIM_VERB_NOTHING},
};

const archsim_action archsim_bare_action = {.fields[ARCHSIM_FIELD_TYPE] =
                                                2 * (uint64_t)ARCHSIM_TRACE_BYTE};

const unsigned char archsim_trace_type_bytes[ARCHSIM_TRACE_TYPES] = {
    8, 4,  1, 2,  8,  4, 1,  8,  1, 1,  2,  4,  8,  8,  16, 4, 1,  1,  2, 4,
    8, 1,  2, 4,  8,  8, 16, 32, 8, 8,  8,  16, 16, 8,  8,  8, 16, 16, 4, 4,
    8, 16, 8, 16, 32, 1, 2,  4,  8, 16, 32, 1,  8,  16, 32, 0, 0,  1,  8, 8};

/* Older versions of SimGrid wrote Isend and allReduce. */
const archsim_action_kind *archsim_action_named(const char *word)
{
    for (size_t i = 0; i < ARCHSIM_ACTION_KINDS; i++) {
        if (strcasecmp(word, archsim_action_kinds[i].name) == 0)
            return &archsim_action_kinds[i];
    }
    return NULL;
}

bool archsim_action_is_unmodelled(const char *word)
{
    return strncmp(word, "Win_", 4) == 0 ||
           archsim_words_find("testall testsome Put Get Rput Rget Accumulate Raccumulate "
                              "Get_accumulate Rget_accumulate Compare_and_swa",
                              word) >= 0;
}

const archsim_action_kind *archsim_action_at(const char *at)
{
    /* No name is under 4 letters, and two looks of 4 cover one of up to 8. */
    for (size_t i = 0; i < ARCHSIM_ACTION_KINDS; i++) {
        const archsim_action_kind *kind = &archsim_action_kinds[i];
        size_t length = kind->name_length;
        if (memcmp(at, kind->name, 4) == 0 && (unsigned char)at[length] <= '#' &&
            (length <= 8 ? memcmp(at + length - 4, kind->name + length - 4, 4)
                         : memcmp(at, kind->name, length)) == 0)
            return kind;
    }
    return NULL;
}
