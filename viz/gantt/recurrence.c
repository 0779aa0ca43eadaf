/*
 * A trace has no loops, so its steps are read from what rank 0 does. A call marks the steps if
 * most stretches from one occurrence of it to the next hold the same calls, and those stretches are
 * most of the run. The call that marks the most such stretches wins.
 */
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"
#include "viz/gantt/steps.h"

/* With fewer stretches alike, the others are more likely a part of each step. */
#define LEAST_REGULAR 0.8

enum {
    LEAST_STRETCHES = 2,
    MOST_STRIDE = 8 /* times that a call may come in one step */
};

typedef struct {
    double start_s;
    uint64_t key; /* the operation and the peer */
    uint64_t sum; /* of the keys before it, which ignores the order of calls that overlap */
    size_t place; /* in order of starting */
} call;

/* Every so many occurrences of one call, from the first regular stretch to the end of the last. */
typedef struct {
    const call *first;
    size_t stride, count, regular;
} recurrence;

static int by_start(const void *a, const void *b)
{
    const call *x = a, *y = b;
    if (x->start_s != y->start_s)
        return x->start_s < y->start_s ? -1 : 1;
    return (x->place > y->place) - (x->place < y->place);
}

static int by_key(const void *a, const void *b)
{
    const call *x = a, *y = b;
    return x->key != y->key ? (x->key < y->key ? -1 : 1) : by_start(a, b);
}

/* Waits are left out, since they come and go with the other ranks' timing. */
static bool is_call(const archsim_log_row *row)
{
    return row->kind != ARCHSIM_FOLD && row->kind != ARCHSIM_WAIT && row->lane == 0;
}

static void list_calls(const archsim_result *run, call *calls, size_t count)
{
    for (size_t i = 0, place = 0; place < count; i++) {
        const archsim_log_row *row = &run->log[i];
        if (!is_call(row))
            continue;
        uint64_t key = archsim_hash((uint64_t)row->operation + 1, (uint64_t)row->peer + 1);
        calls[place] = (call){row->start_s, key, 0, place};
        place++;
    }
    qsort(calls, count, sizeof *calls, by_start);
    for (size_t i = 1; i < count; i++)
        calls[i].sum = calls[i - 1].sum + calls[i - 1].key;
    for (size_t i = 0; i < count; i++)
        calls[i].place = i;
}

/* The order of its parts counts, so that a step is not taken for one that begins in its middle. */
static uint64_t stretch_before(const call *end, size_t stride)
{
    uint64_t hash = 0;
    for (const call *c = end - stride; c < end; c++)
        hash = archsim_hash(hash, c[1].sum - c->sum);
    return hash;
}

static recurrence recurrence_of(const call *same, size_t count, size_t stride, size_t all_calls)
{
    uint64_t usual = 0; /* by Boyer and Moore's majority vote */
    for (size_t i = stride, votes = 0; i < count; i += stride) {
        uint64_t stretch = stretch_before(&same[i], stride);
        usual = votes == 0 ? stretch : usual;
        votes = stretch == usual ? votes + 1 : votes - 1;
    }
    recurrence found = {.stride = stride};
    size_t covered = 0;
    for (size_t i = stride; i < count; i += stride) {
        if (stretch_before(&same[i], stride) != usual)
            continue;
        found.first = found.regular++ ? found.first : &same[i - stride];
        found.count = (size_t)(&same[i] - found.first) / stride + 1;
        covered += same[i].place - same[i - stride].place;
    }
    bool most = found.regular >= LEAST_STRETCHES &&
                (double)found.regular >= LEAST_REGULAR * (double)(found.count - 1) &&
                2 * covered >= all_calls;
    return most ? found : (recurrence){0};
}

static bool is_better(recurrence a, recurrence b)
{
    if (a.regular != b.regular)
        return a.regular > b.regular;
    return a.first && b.first && a.first->place < b.first->place;
}

archsim_steps archsim_steps_by_recurrence(archsim_document *document)
{
    const archsim_result *run = document->run;
    size_t count = 0;
    for (size_t i = 0; i < run->log_count; i++)
        count += is_call(&run->log[i]);
    call *calls = archsim_document_alloc(document, 2 * count + 1, sizeof *calls);
    if (!calls)
        return (archsim_steps){0};
    list_calls(run, calls, count);
    call *sorted = memcpy(calls + count, calls, count * sizeof *calls);
    qsort(sorted, count, sizeof *sorted, by_key);
    recurrence best = {0};
    for (size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && sorted[to].key == sorted[from].key)
            to++;
        for (size_t stride = 1; stride <= MOST_STRIDE; stride++) {
            recurrence found = recurrence_of(sorted + from, to - from, stride, count);
            best = is_better(found, best) ? found : best;
        }
    }
    archsim_step_mark *marks = archsim_document_alloc(document, best.count + 1, sizeof *marks);
    if (!marks || !best.first)
        return (archsim_steps){0};

    /* A step begins as far before the call as the first two steps agree. */
    size_t first = best.first->place, second = best.first[best.stride].place, lead = 0;
    while (lead < first && first + lead + 1 < second &&
           calls[first - lead - 1].key == calls[second - lead - 1].key)
        lead++;
    for (size_t i = 0, least = 0; i < best.count; i++) {
        size_t own = best.first[i * best.stride].place;
        size_t place = own - lead > least ? own - lead : least;
        marks[i] = (archsim_step_mark){calls[place].start_s, (double)i + 1, 0};
        least = own + 1;
    }
    return (archsim_steps){marks, best.count};
}
