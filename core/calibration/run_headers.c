#include "core/calibration/run_headers.h"

#include <ctype.h>
#include <string.h>

#include "core/base/array.h"
#include "core/text/table.h"
#include "core/text/words.h"

enum {
    MOST_WORDS = 12,
    LONGEST_WORD = 32
};

typedef struct {
    int count;
    char items[MOST_WORDS][LONGEST_WORD];
} header_words;

/* "avgTime_ms" and "avgtime ms" are avg, time, ms. What does not fit is dropped. */
static void add_words(header_words *words, const char *text)
{
    while (*text && words->count + 1 < MOST_WORDS) {
        char *word = words->items[words->count];
        size_t length = 0;
        for (; isalnum((unsigned char)*text) || (unsigned char)*text > 127; text++) {
            if (length > 0 && isupper((unsigned char)*text) && islower((unsigned char)text[-1]))
                break;
            if (length + 1 < LONGEST_WORD)
                word[length++] = (char)tolower((unsigned char)*text);
        }
        word[length] = '\0';
        text += length == 0;
        words->count += length > 0;
        if (length > 4 && strcmp(word + length - 4, "time") == 0) {
            word[length - 4] = '\0';
            memcpy(words->items[words->count++], "time", sizeof "time");
        }
    }
}

static bool is_in(const char *list, const char *word)
{
    return archsim_words_find(list, word) >= 0;
}

/* Counts */

/* Names match whatever their letter case, blanks and underscores. */
static const struct {
    const char *first;    /* in their order, these go before all others */
    const char *likely;   /* alone, or with words around them as in "No. of MPI ranks" */
    const char *singular; /* the same, but alone it may number them */
    const char *possible;
} counts[ARCHSIM_ROLE_SECONDS] = {
    [ARCHSIM_ROLE_CORES] = {"cores ncpus alloccpus total_cores total_threads",
                            "cores cpus cpu_cores vcpus", "core", "cpu"},
    [ARCHSIM_ROLE_RANKS] = {"ranks ntasks mpi_tasks",
                            "ranks procs processes processors pes np world_size comm_size mpi_size",
                            "rank proc process processor", "p tasks workers mpi"},
    [ARCHSIM_ROLE_GPUS] = {"gpus", "gpus", "", "gpu"},
    [ARCHSIM_ROLE_NODES] = {"nodes", "nodes", "node", ""},
    [ARCHSIM_ROLE_THREADS] = {"threads",
                              "threads threads_per_rank threads_per_process threads_per_proc "
                              "threads_per_task cpus_per_task cores_per_rank cores_per_task",
                              "thread", "omp openmp"},
    [ARCHSIM_ROLE_PER_NODE] = {"per_node",
                               "ppn ranks_per_node procs_per_node processes_per_node "
                               "tasks_per_node gpus_per_node mpi_per_node",
                               "", ""},
    [ARCHSIM_ROLE_CORES_PER_NODE] = {"cores_per_node", "cpus_per_node cores_per_node", "", ""},
};

/* counted: words such as "num" stood around it. */
static int score_stem(const char *stem, size_t length, archsim_run_role role, bool counted)
{
    static const char *const around[] = {"number", "num",  "no",    "nb",   "nr",
                                         "n",      "of",   "total", "mpi",  "omp",
                                         "openmp", "used", "alloc", "count"};
    if (archsim_name_position(counts[role].likely, stem, length) >= 0)
        return ARCHSIM_HEADER_LIKELY;
    if (archsim_name_position(counts[role].singular, stem, length) >= 0)
        return counted ? ARCHSIM_HEADER_LIKELY : ARCHSIM_HEADER_POSSIBLE;
    if (length > 1 && archsim_name_position(counts[role].possible, stem, length) >= 0)
        return counted ? ARCHSIM_HEADER_POSSIBLE : 0;
    int score = 0;
    for (size_t i = 0; i < ARCHSIM_COUNT(around) && score == 0; i++) {
        size_t word = strlen(around[i]);
        if (word < length && strncmp(stem, around[i], word) == 0)
            score = score_stem(stem + word, length - word, role, true);
    }
    return score;
}

int archsim_count_header_score(const char *name, archsim_run_role role)
{
    int position = archsim_name_position(counts[role].first, name, strlen(name));
    if (position >= 0)
        return ARCHSIM_HEADER_LIKELY + 10 - position;
    char stem[LONGEST_WORD] = {0};
    size_t length = 0;
    for (const char *at = name; *at; at++) {
        if (length + 4 > sizeof stem)
            return 0;
        if (*at == '/')
            length = (size_t)(stpcpy(stem + length, "per") - stem);
        else if (!strchr(" _-.#", *at))
            stem[length++] = (char)tolower((unsigned char)*at);
    }
    if (archsim_name_position(counts[role].possible, stem, length) >= 0)
        return strcmp(stem, "cpu") == 0 || strcmp(stem, "gpu") == 0 ? 0 : ARCHSIM_HEADER_POSSIBLE;
    static const char *const endings[] = {"count", "counts", "cnt", "used", "num", "total"};
    for (size_t i = 0; i < ARCHSIM_COUNT(endings); i++) {
        size_t word = strlen(endings[i]);
        if (word < length && strcmp(stem + length - word, endings[i]) == 0)
            return score_stem(stem, length - word, role, true);
    }
    return score_stem(stem, length, role, false);
}

/* Times */

/* Beside one of the others, a column called time is likely the time of day. */
#define FIRST_TIMES "seconds time_s runtime elapsed time walltime wall_time"
#define TIME_WORDS                                                                                 \
    "time times timing wall wallclock elapsed elapsedraw duration makespan tts tempo tiempo "      \
    "temps zeit laufzeit"
#define WHOLE_WORDS                                                                                \
    "total tot overall run running exec execution clock taken measured real parallel par in of "   \
    "raw to solution job program"
#define MEAN_WORDS "avg average mean"
#define OTHER_STATISTICS "median med min minimum max maximum best"
#define NOT_A_RUNS_TIME                                                                            \
    "start end submit limit stamp date std stdev stddev sd dev deviation err error var variance "  \
    "ci ideal expected predicted serial seq sequential baseline speedup efficiency cpu core node " \
    "user sys system req requested queue wait steps ticks cycles pct percent fraction ratio"
#define OUTCOME_WORDS                                                                              \
    "speedup efficiency eff throughput gflops mflops tflops fom std stdev stddev fraction pct "    \
    "percent spread imbalance checksum residual jobid exitcode maxrss"

static const char *unit_of(const char *word)
{
    static const char *const units[][2] = {{"s", "s sec secs second seconds"},
                                           {"ms", "ms msec msecs millis millisecond milliseconds"},
                                           {"us", "us \u00b5s \u03bcs usec usecs micros microsec "
                                                  "microsecond microseconds"},
                                           {"ns", "ns nsec nanos nanosecond nanoseconds"},
                                           {"min", "mins minute minutes"},
                                           {"h", "h hr hrs hour hours"},
                                           {"d", "day days"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(units); i++) {
        if (is_in(units[i][1], word))
            return units[i][0];
    }
    return NULL;
}

/* "cells_per_s" and "MB/s" are rates. */
static bool is_rate(const header_words *words, int at, const char *name)
{
    return at > 0 && (strcmp(words->items[at - 1], "per") == 0 || strchr(name, '/'));
}

static int first_time_score(const header_words *words, int count)
{
    char name[MOST_WORDS * LONGEST_WORD] = "", *end = name;
    for (int i = 0; i < count; i++) {
        if (strcmp(words->items[i], "in") != 0)
            end = stpcpy(end, words->items[i]);
    }
    int position = archsim_name_position(FIRST_TIMES, name, (size_t)(end - name));
    return position < 0 ? 0 : 20 - position;
}

archsim_time_header archsim_time_header_read(const char *name, const char *bracketed)
{
    header_words words = {0};
    add_words(&words, name);
    int own = words.count;
    add_words(&words, bracketed ? bracketed : "");
    archsim_time_header header = {0};
    bool timed = false, partial = false, mean = false, other = false, strange = false;
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i], *unit = unit_of(word);
        bool minutes = i > 0 && i + 1 == words.count && !header.unit && strcmp(word, "min") == 0 &&
                       (timed || i >= own);
        header.is_greatest |= timed && is_in("max maximum", word);
        if (is_in(NOT_A_RUNS_TIME, word) || (unit && !timed && is_rate(&words, i, name)) ||
            (i > 0 && strcmp(word, "step") == 0 && strcmp(words.items[i - 1], "time") == 0)) {
            return (archsim_time_header){0};
        }
        if (unit || minutes) {
            header.unit = minutes ? "min" : unit;
            header.may_be_least = minutes && i < own;
            timed |= i >= own || strlen(word) > 2 || (!partial && i > 0);
        } else if (is_in(TIME_WORDS, word)) {
            timed = true;
        } else if (is_in(MEAN_WORDS, word)) {
            mean = true;
        } else if (is_in(OTHER_STATISTICS, word)) {
            other = true;
        } else if (!is_in(WHOLE_WORDS, word) && strcmp(word, "t") != 0) {
            partial = true;
            strange |= i >= own;
        }
    }
    if (!timed)
        return (archsim_time_header){0};
    if (strange || (bracketed && strchr(bracketed, ':')))
        header.unit = bracketed; /* which the cells' reader takes or refuses */
    int first = first_time_score(&words, own);
    if (first == 0 && header.unit && own > 1 && !other && !mean)
        first = first_time_score(&words, own - 1) - 10;
    header.score = first > 0 && !other ? first
                   : partial           ? ARCHSIM_HEADER_POSSIBLE
                                       : ARCHSIM_HEADER_LIKELY + !other;
    return header;
}

bool archsim_header_is_outcome(const char *name)
{
    header_words words = {0};
    add_words(&words, name);
    for (int i = 0; i < words.count; i++) {
        if (is_in(OUTCOME_WORDS, words.items[i]))
            return true;
    }
    return archsim_name_position(OUTCOME_WORDS, name, strlen(name)) >= 0 ||
           archsim_time_header_read(name, NULL).score > 0;
}
