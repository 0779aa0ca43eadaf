#include "core/engine/strata.h"

#include <stdlib.h>
#include <string.h>

#include "core/engine/accounting.h"

enum {
    LONGEST_BLOCK = 64,
    BLOCKS_FOR_GAIN = 8,
    FEWEST_BLOCKS = 16,
    ITERATIONS_FOR_LENGTH = 1 << 13,
    MOST_STARTS = 1 << 14,
    MOST_STRATA = 1 << 10,
    ITERATIONS_BETWEEN_POLLS = 256
};

typedef struct {
    archsim_engine *engine;
    archsim_classifier *classifier;
    int64_t first, shortest;
    ARCHSIM_ARRAY(uint64_t) early; /* the signatures from `first` on */
    archsim_map numbers;           /* of the strata */
} sorting;

static archsim_status signature_of(sorting *s, int64_t index, uint64_t *signature)
{
    if ((size_t)(index - s->first) < s->early.count) {
        *signature = s->early.items[index - s->first];
        return ARCHSIM_OK;
    }
    if (index % ITERATIONS_BETWEEN_POLLS == 0)
        ARCHSIM_TRY(archsim_check_cancelled(s->engine));
    return s->classifier->signature(s->classifier, index, signature);
}

static archsim_status number_block(sorting *s, int64_t start, int64_t length, int64_t *number)
{
    uint64_t hash = 0;
    for (int64_t index = start; index < start + length; index++) {
        uint64_t signature;
        ARCHSIM_TRY(signature_of(s, index, &signature));
        hash = archsim_mix(hash + signature) + 1;
    }
    *number = archsim_map_find(&s->numbers, hash);
    if (*number < 0 && !archsim_map_put(&s->numbers, hash, *number = (int64_t)s->numbers.count))
        return archsim_no_memory(s->engine->err);
    return ARCHSIM_OK;
}

/* That which leaves fewest iterations to simulate: the period, if there is a short one. */
static archsim_status choose_length(sorting *s, int64_t *best)
{
    int64_t count = (int64_t)s->early.count, least = INT64_MAX;
    for (int64_t length = s->shortest;
         length < least && length <= LONGEST_BLOCK && FEWEST_BLOCKS * length <= count; length++) {
        int64_t number;
        for (int64_t at = 0; at + length <= count && (int64_t)s->numbers.count * length < least;
             at += length)
            ARCHSIM_TRY(number_block(s, s->first + at, length, &number));
        if ((int64_t)s->numbers.count * length < least) {
            least = (int64_t)s->numbers.count * length;
            *best = length;
        }
        archsim_map_clear(&s->numbers);
    }
    return ARCHSIM_OK;
}

/* 0 if the early iterations do not show one at least twice. */
static int64_t period_of(const sorting *s)
{
    const uint64_t *early = s->early.items;
    for (size_t period = 1; 2 * period <= s->early.count; period++) {
        if (memcmp(early, early + period, (s->early.count - period) * sizeof *early) == 0)
            return (int64_t)period;
    }
    return 0;
}

static bool add_block(archsim_stratum *stratum, int64_t start)
{
    if (stratum->starts.count == MOST_STARTS) {
        stratum->stride *= 2;
        stratum->starts.count /= 2;
        for (size_t i = 0; i < stratum->starts.count; i++)
            stratum->starts.items[i] = stratum->starts.items[2 * i];
    }
    return stratum->blocks++ % stratum->stride != 0 || archsim_array_push(&stratum->starts, start);
}

static archsim_status sort_blocks(sorting *s, int64_t end, archsim_strata *strata)
{
    for (int64_t index = s->first; index < end && s->early.count < ITERATIONS_FOR_LENGTH; index++) {
        uint64_t signature;
        ARCHSIM_TRY(signature_of(s, index, &signature));
        if (!archsim_array_push(&s->early, signature))
            return archsim_no_memory(s->engine->err);
    }
    /* Whole periods are all alike, so to pick among them changes no order. */
    bool in_order =
        s->engine->run->short_cuts == ARCHSIM_SHORT_CUTS_IN_ORDER && !s->classifier->synchronises;
    size_t most_strata = in_order ? 1 : MOST_STRATA;
    if (in_order)
        strata->block_length = period_of(s);
    else
        ARCHSIM_TRY(choose_length(s, &strata->block_length));
    int64_t length = strata->block_length;
    /* The last iteration stays last, since a program may treat it apart. */
    for (strata->tail = s->first;
         length > 0 && strata->tail + length < end && strata->list.count <= most_strata;
         strata->tail += length) {
        int64_t number;
        ARCHSIM_TRY(number_block(s, strata->tail, length, &number));
        if (((size_t)number == strata->list.count &&
             !archsim_array_push(&strata->list, (archsim_stratum){.stride = 1})) ||
            !strata->list.items || !add_block(&strata->list.items[number], strata->tail))
            return archsim_no_memory(s->engine->err);
    }
    /* Small strata would each be simulated whole, and so only change the order. */
    if (strata->list.count > most_strata ||
        (int64_t)strata->list.count * BLOCKS_FOR_GAIN * length > end - s->first)
        archsim_strata_clear(strata);
    return ARCHSIM_OK;
}

archsim_status archsim_strata_find(archsim_engine *engine, archsim_classifier *classifier,
                                   int64_t first, int64_t end, int64_t shortest,
                                   archsim_strata *strata)
{
    bool allowed;
    ARCHSIM_TRY(classifier->begin(classifier, end - first, &allowed));
    sorting s = {engine, classifier, .first = first, .shortest = shortest};
    archsim_status status = allowed ? sort_blocks(&s, end, strata) : ARCHSIM_OK;
    free(s.early.items);
    archsim_map_clear(&s.numbers);
    return status;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Steps of about the golden ratio of the whole visit each once, and leave no wide gap meanwhile. */
int64_t archsim_stratum_pick(const archsim_stratum *stratum, int64_t n)
{
    int64_t count = (int64_t)stratum->starts.count,
            step = (int64_t)(0.618034 * (double)count + 0.5);
    while (common_divisor(count, step) != 1)
        step++;
    return stratum->starts.items[n % count * step % count];
}

void archsim_strata_clear(archsim_strata *strata)
{
    for (size_t i = 0; i < strata->list.count; i++)
        free(strata->list.items[i].starts.items);
    free(strata->list.items);
    *strata = (archsim_strata){0};
}
