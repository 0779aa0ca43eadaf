/* Reading what nccl-tests and `nvidia-smi topo -m` print. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "arch/probe/gpus.h"
#include "core/text/lines.h"
#include "core/text/words.h"

enum {
    MOST_WORDS = 128,
    MOST_ROWS = 10000,
    MOST_GPUS = 64, /* of a node */
    MOST_RANKS = 1 << 20,
    LARGEST_ITEM_BYTES = 8
};

/* The columns of a table, by the position of their titles; -1 if it lacks one. */
typedef struct {
    int size, count, reduction, root, time, algbw, busbw;
} columns;

typedef struct {
    archsim_probe *probe;
    archsim_gpu_probe *found;
    archsim_error *err;
    archsim_location location;
    char *words[MOST_WORDS];
    int word_count;

    int64_t stated_nodes;
    archsim_names hosts; /* of the ranks that the next table lists */
    int32_t ranks;
    bool in_table, is_other;
    columns at;
    size_t first_row;
    double algbw, busbw; /* the table's highest */

    int gpu_columns, nic_columns;
    uint64_t near_nics;
} reader;

bool archsim_gpu_output_recognises(const char *text)
{
    return strstr(text, "busbw") || (strstr(text, "GPU0") && strstr(text, "Affinity"));
}

static void split_line(reader *r, char *line)
{
    line = archsim_line_undecorate(line);
    r->word_count = 0;
    for (char *rest, *word = strtok_r(line, " \t#", &rest); word && r->word_count < MOST_WORDS;
         word = strtok_r(NULL, " \t#", &rest))
        r->words[r->word_count++] = word;
}

static int find_word(const reader *r, const char *words)
{
    for (int i = 0; i < r->word_count; i++) {
        if (archsim_words_find(words, r->words[i]) >= 0)
            return i;
    }
    return -1;
}

/* NaN if it is none. */
static double number_at(const reader *r, int column)
{
    if (column < 0 || column >= r->word_count)
        return NAN;
    char *end;
    double number = strtod(r->words[column], &end);
    return isfinite(number) && !*end ? number : NAN;
}

/* An all-reduce's bus bandwidth is 2 (n - 1) / n times the other. Both have two decimals. */
static int32_t ranks_from_ratio(const reader *r)
{
    double fewest = 2 / (2 - (r->busbw - 0.005) / (r->algbw + 0.005));
    double most = 2 / (2 - (r->busbw + 0.005) / (r->algbw - 0.005));
    return r->algbw > 0.01 && fewest > 0 && most < MOST_RANKS && ceil(fewest) == floor(most)
               ? (int32_t)most
               : 0;
}

static archsim_status end_table(reader *r)
{
    archsim_gpu_probe *found = r->found;
    int32_t ranks = r->ranks ? r->ranks : ranks_from_ratio(r);
    int64_t nodes = r->hosts.list.count ? (int64_t)r->hosts.list.count : r->stated_nodes;
    bool has_rows = found->rows.count > r->first_row, is_other = r->is_other;
    archsim_names_clear(&r->hosts);
    r->ranks = 0;
    r->in_table = r->is_other = false;
    if (is_other || (has_rows && ranks == 1)) {
        found->rows.count = r->first_row;
        return archsim_probe_remark(r->probe, r->err,
                                    "%s: only all-reduces among several GPUs count, so a table "
                                    "was left out",
                                    r->location.file);
    }
    if (has_rows && ranks == 0)
        return archsim_bad_input(r->err, r->location,
                                 "the table does not tell how many GPUs ran; keep the lines above "
                                 "it that list the ranks");
    if (has_rows && nodes > 0 && ranks % nodes != 0)
        return archsim_bad_input(r->err, r->location,
                                 "%d GPUs do not divide evenly among %lld nodes", ranks,
                                 (long long)nodes);
    for (size_t i = r->first_row; i < found->rows.count; i++) {
        found->rows.items[i].ranks = ranks;
        found->rows.items[i].nodes = (int32_t)nodes;
    }
    return ARCHSIM_OK;
}

/* "Rank 0 Group 0 Pid 21 on HOST device 0 [0x27] NVIDIA A100-SXM4-40GB" */
static archsim_status read_rank(reader *r, int on)
{
    if (r->in_table)
        ARCHSIM_TRY(end_table(r));
    if (++r->ranks > MOST_RANKS)
        return archsim_fail_at(r->err, ARCHSIM_ERR_LIMIT, r->location, "more than %d ranks",
                               MOST_RANKS);
    char *card = r->found->card;
    *card = '\0';
    for (int i = on + 5; i < r->word_count; i++)
        snprintf(card + strlen(card), sizeof r->found->card - strlen(card), "%s%s",
                 *card ? " " : "", r->words[i]);
    return archsim_names_add(&r->hosts, r->words[on + 1]) < 0 ? archsim_no_memory(r->err)
                                                              : ARCHSIM_OK;
}

static archsim_status begin_table(reader *r)
{
    if (r->in_table)
        ARCHSIM_TRY(end_table(r));
    r->at = (columns){find_word(r, "size"), find_word(r, "count"),        find_word(r, "redop"),
                      find_word(r, "root"), find_word(r, "time cputime"), find_word(r, "algbw"),
                      find_word(r, "busbw")};
    r->in_table = true;
    r->first_row = r->found->rows.count;
    r->algbw = r->busbw = 0;
    return ARCHSIM_OK;
}

/* An all-reduce reduces, has no root, and counts the items of the whole vector. */
static archsim_status read_row(reader *r)
{
    double bytes = number_at(r, r->at.size), items = number_at(r, r->at.count);
    double seconds = 1e-6 * number_at(r, r->at.time), algbw = number_at(r, r->at.algbw);
    if (!(bytes > 0 && items > 0 && seconds > 0 && number_at(r, r->at.busbw) >= 0))
        return ARCHSIM_OK;
    if (algbw > r->algbw) {
        r->algbw = algbw;
        r->busbw = number_at(r, r->at.busbw);
    }
    archsim_type type = ARCHSIM_UNTYPED;
    bool typed =
        r->at.count + 1 < r->word_count &&
        archsim_type_parse(r->words[r->at.count + 1], r->location, &type, NULL) == ARCHSIM_OK;
    r->is_other |= r->at.reduction < 0 || r->at.reduction >= r->word_count ||
                   strcmp(r->words[r->at.reduction], "none") == 0 ||
                   number_at(r, r->at.root) >= 0 ||
                   bytes > items * (typed ? archsim_type_bytes(type) : LARGEST_ITEM_BYTES);
    if (r->found->rows.count == MOST_ROWS)
        return archsim_fail_at(r->err, ARCHSIM_ERR_LIMIT, r->location,
                               "more than %d rows of nccl-tests", MOST_ROWS);
    return archsim_array_push(&r->found->rows,
                              ((archsim_nccl_row){.bytes = bytes, .seconds = seconds}))
               ? ARCHSIM_OK
               : archsim_no_memory(r->err);
}

static bool is_gpu(const char *word)
{
    return strncmp(word, "GPU", 3) == 0 && archsim_is_digit(word[3]);
}

static archsim_status read_matrix_titles(reader *r)
{
    int end = find_word(r, "CPU NUMA");
    for (r->gpu_columns = 0; r->gpu_columns < end && is_gpu(r->words[r->gpu_columns]);)
        r->gpu_columns++;
    r->nic_columns = end - r->gpu_columns;
    if (r->gpu_columns > MOST_GPUS || r->nic_columns > MOST_GPUS)
        return archsim_fail_at(r->err, ARCHSIM_ERR_LIMIT, r->location,
                               "more than %d GPUs or network cards in a node", MOST_GPUS);
    r->found->gpus = r->gpu_columns;
    r->found->nics = r->nic_columns;
    r->near_nics = 0;
    return ARCHSIM_OK;
}

/* Behind a switch, every pair shows all of a GPU's links; in a mesh, each shows its own. */
static archsim_status read_matrix_row(reader *r)
{
    if (r->word_count <= r->gpu_columns + r->nic_columns)
        return archsim_bad_input(r->err, r->location, "the row of %s is cut short", r->words[0]);
    int64_t sum = 0, fewest = MOST_GPUS;
    for (int i = 1; i <= r->gpu_columns; i++) {
        int64_t links = 0;
        if (strncmp(r->words[i], "NV", 2) == 0 &&
            (!archsim_scan_digits(r->words[i] + 2, &links) || links > MOST_GPUS))
            return archsim_bad_input(r->err, r->location, "'%.20s' is no number of NVLinks",
                                     r->words[i]);
        sum += links;
        fewest = links < fewest && strcmp(r->words[i], "X") != 0 ? links : fewest;
    }
    /* Pairs that only a bridge joins leave a ring to PCIe. */
    bool in_pairs = fewest == 0 && r->gpu_columns > 2 && sum != 6;
    r->found->nvlinks = in_pairs ? 0 : (int)(fewest >= 6 && fewest < sum ? fewest : sum);
    for (int i = 0; i < r->nic_columns; i++)
        r->near_nics |=
            (uint64_t)(archsim_words_find("PIX PXB", r->words[1 + r->gpu_columns + i]) >= 0) << i;
    if (r->near_nics)
        r->found->nics = __builtin_popcountll(r->near_nics);
    return ARCHSIM_OK;
}

static archsim_status read_line(reader *r)
{
    int on = find_word(r, "on");
    if (r->word_count < 2)
        return ARCHSIM_OK;
    if (strcmp(r->words[0], "Rank") == 0 && on > 0 && on + 2 < r->word_count)
        return read_rank(r, on);
    if (find_word(r, "busbw") > 0 && find_word(r, "size") == 0 && find_word(r, "count") > 0)
        return begin_table(r);
    if (is_gpu(r->words[0]) && find_word(r, "Affinity") > 0 && find_word(r, "CPU NUMA") > 0)
        return read_matrix_titles(r);
    if (is_gpu(r->words[0]) && r->gpu_columns > 0 && find_word(r, "X") > 0 &&
        find_word(r, "OK CNS NS") < 0)
        return read_matrix_row(r);
    return r->in_table ? read_row(r) : ARCHSIM_OK;
}

archsim_status archsim_gpu_output_read(archsim_probe *probe, const archsim_benchmark *file,
                                       char *text, archsim_error *err)
{
    reader r = {probe,
                probe->gpus,
                err,
                {.file = file->path},
                .stated_nodes = file->nodes ? file->nodes : archsim_nodes_in_name(file->path)};
    archsim_status status = ARCHSIM_OK;
    text += archsim_text_start(text) - text;
    for (char *line; status == ARCHSIM_OK && (line = archsim_line_take(&text, &r.location.line));) {
        split_line(&r, line);
        status = read_line(&r);
    }
    if (status == ARCHSIM_OK && r.in_table)
        status = end_table(&r);
    archsim_names_clear(&r.hosts);
    return status;
}
