/* The parameters of gpu-cluster with which NCCL's all-reduces take the times that were measured. */
#include "arch/probe/gpus.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/collective/nccl.h"

#define NVLINK_BYTES_S 25e9     /* each way, from the V100 to the H200 */
#define INNER_EFFICIENCY 0.75   /* gpu-cluster's nvlink_efficiency */
#define OUTER_EFFICIENCY 0.9    /* and its net_efficiency */
#define USUAL_MISS 0.1          /* of ln(time); a row that is further off counts less */
#define MOST_LL_EFFICIENCY 1.17 /* at which LL128 has its whole payload, 120 bytes of 128 */

enum {
    USUAL_GPUS = 8
};

/* What the benchmarks do not tell, from the makers' figures. The first is taken for others. */
static const struct archsim_gpu_model {
    const char *name;
    int nvlinks;
    bool switch_reduces;
    double memory_gib, nvlink_bytes_s;
    const char *tensor_flops, *fp8_flops, *gpu_bandwidth; /* NULL for gpu-cluster's */
} models[] = {
    {"A100", 12, false, 80, 300e9, NULL, NULL, NULL},
    {"V100", 6, false, 16, 150e9, "125Tflop/s", NULL, "900GB/s"},
    {"H100", 18, true, 79.6, 450e9, "989Tflop/s", "1979Tflop/s", "3350GB/s"},
    {"H200", 18, true, 140, 450e9, "989Tflop/s", "1979Tflop/s", "4800GB/s"},
    {"B200", 18, true, 179, 900e9, "2250Tflop/s", "4500Tflop/s", "8000GB/s"},
};

static const struct {
    const char *name, *about;
    archsim_dimension dimension;
    double scale; /* from the figure to the parameter */
} parameters[ARCHSIM_GPU_FIGURES] = {
    {"collective_launch", "What any collective takes", {.seconds = 1}, 1},
    {"nvlink_latency", "Between two GPUs of a node", {.seconds = 1}, 1},
    {"nvlink",
     "Peak from a GPU to the others of its node",
     {.seconds = -1, .bytes = 1},
     1 / INNER_EFFICIENCY},
    {"ll_efficiency", "Of the low-latency protocols in a node", {0}, 1},
    {"net_latency", "Between GPUs of two nodes", {.seconds = 1}, 1},
    {"network",
     "Peak of a node, over all its cards",
     {.seconds = -1, .bytes = 1},
     1 / OUTER_EFFICIENCY},
};

/* The logarithms of the figures, and their prior. */
typedef struct {
    double x[ARCHSIM_GPU_FIGURES];
} point;

typedef struct {
    const archsim_gpu_probe *found;
    point mean, deviation;
    unsigned methods; /* among which NCCL chooses */
} problem;

static double miss_of(const problem *p, const double *figures, const archsim_nccl_row *row)
{
    const archsim_gpu_probe *found = p->found;
    int per_node = row->ranks / row->nodes, cards = (per_node - 1) * found->nics / found->gpus + 1;
    archsim_nccl_group group = {row->ranks,
                                row->nodes,
                                figures[ARCHSIM_GPU_INNER_LATENCY],
                                figures[ARCHSIM_GPU_INNER_BANDWIDTH],
                                figures[ARCHSIM_GPU_OUTER_LATENCY],
                                figures[ARCHSIM_GPU_OUTER_BANDWIDTH] * cards / found->nics,
                                figures[ARCHSIM_GPU_LAUNCH],
                                figures[ARCHSIM_GPU_LL_EFFICIENCY],
                                found->switch_reduces};
    return log(archsim_nccl_choose(&group, ARCHSIM_ALLREDUCE, p->methods, row->bytes).seconds /
               row->seconds);
}

static double loss_at(const problem *p, const point *at)
{
    double figures[ARCHSIM_GPU_FIGURES], loss = 0;
    if (at->x[ARCHSIM_GPU_LL_EFFICIENCY] > log(MOST_LL_EFFICIENCY))
        return INFINITY;
    for (int i = 0; i < ARCHSIM_GPU_FIGURES; i++) {
        figures[i] = exp(at->x[i]);
        loss += hypot(1, (at->x[i] - p->mean.x[i]) / p->deviation.x[i]);
    }
    /* The median stands for all repeats, which a file may have by the thousand. */
    const archsim_nccl_row *rows = p->found->rows.items;
    for (size_t i = 0; i < p->found->rows.count; i += rows[i].repeats) {
        const archsim_nccl_row *median = &rows[i + (rows[i].repeats - 1) / 2];
        loss += (double)rows[i].repeats * hypot(1, miss_of(p, figures, median) / USUAL_MISS);
    }
    return loss;
}

/* The time is the least of several, so it has corners, where a descent by gradients would stop.
 * This one steps along each figure and each pair of figures, and halves the step when none helps.
 */
static double descend(const problem *p, point *at)
{
    double loss = loss_at(p, at);
    for (int halvings = 0, passes = 0; halvings < 8 && passes < 300; passes++) {
        double before = loss, step = ldexp(0.4, -halvings);
        for (int move = 0; move < 4 * ARCHSIM_GPU_FIGURES * ARCHSIM_GPU_FIGURES; move++) {
            int i = move / 4 / ARCHSIM_GPU_FIGURES, j = move / 4 % ARCHSIM_GPU_FIGURES;
            point next = *at;
            next.x[i] += move & 1 ? step : -step;
            next.x[j] += i == j ? 0 : move & 2 ? step : -step;
            double tried = i <= j ? loss_at(p, &next) : INFINITY;
            if (tried < loss - 1e-9) {
                loss = tried;
                *at = next;
            }
        }
        halvings += loss == before;
    }
    return loss;
}

static double expected_inner_bytes_s(const archsim_gpu_probe *found, bool named)
{
    const double pcie_bytes_s = 24e9;
    if (found->nvlinks < 0 || (named && found->nvlinks == found->model->nvlinks))
        return INNER_EFFICIENCY * found->model->nvlink_bytes_s;
    return INNER_EFFICIENCY * (found->nvlinks ? found->nvlinks * NVLINK_BYTES_S : pcie_bytes_s);
}

static int compare_cases(const archsim_nccl_row *a, const archsim_nccl_row *b)
{
    if (a->ranks != b->ranks)
        return a->ranks - b->ranks;
    return a->nodes != b->nodes ? a->nodes - b->nodes
                                : (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

static int compare_rows(const void *left, const void *right)
{
    const archsim_nccl_row *a = left, *b = right;
    int order = compare_cases(a, b);
    return order ? order : (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

static void count_repeats(archsim_nccl_row *rows, size_t count)
{
    if (count > 0)
        qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = count; i-- > 0;) {
        bool recurs = i + 1 < count && compare_cases(&rows[i], &rows[i + 1]) == 0;
        rows[i].repeats = 1 + (recurs ? rows[i + 1].repeats : 0);
    }
}

static void fit(archsim_gpu_probe *found, bool named)
{
    const double card_bytes_s = 25e9;
    count_repeats(found->rows.items, found->rows.count);
    problem p = {found,
                 {{log(7e-6), log(0.7e-6), log(expected_inner_bytes_s(found, named)), 0, log(4e-6),
                   log(OUTER_EFFICIENCY * found->nics * card_bytes_s)}},
                 {{0.4, 0.4, 0.4, 1, 1, 2}},
                 archsim_collective_named(ARCHSIM_ALLREDUCE, "nccl")->nccl};
    point best = p.mean;
    double least = loss_at(&p, &best);
    /* Two nodes may have used a ring or, on half the bandwidth, a tree: so start from several. */
    for (int start = 0; start < 8 && found->rows.count > 0; start++) {
        point at = p.mean;
        at.x[ARCHSIM_GPU_OUTER_BANDWIDTH] += found->most_nodes > 1 ? 1 - 0.6 * start : 0;
        double loss = descend(&p, &at);
        if (loss < least) {
            least = loss;
            best = at;
        }
    }
    for (int i = 0; i < ARCHSIM_GPU_FIGURES; i++)
        found->figures[i] = exp(best.x[i]);
    for (size_t i = 0; i < found->rows.count; i++)
        found->misfit = hypot(found->misfit, miss_of(&p, found->figures, &found->rows.items[i]) /
                                                 sqrt((double)found->rows.count));
}

/* False if the benchmarks do not name it. */
static bool find_model(archsim_gpu_probe *found)
{
    for (found->model = models; found->model < models + ARCHSIM_COUNT(models); found->model++) {
        if (strstr(found->card, found->model->name))
            return true;
    }
    found->model = models;
    for (size_t i = ARCHSIM_COUNT(models); i-- > 0;)
        found->model = models[i].nvlinks == found->nvlinks ? &models[i] : found->model;
    return false;
}

static archsim_status count_gpus(archsim_probe *probe, int64_t stated, archsim_error *err)
{
    archsim_gpu_probe *found = probe->gpus;
    archsim_nccl_row *rows = found->rows.items;
    found->gpus = stated > found->gpus ? (int)stated : found->gpus;
    for (size_t i = 0; i < found->rows.count; i++) {
        if (rows[i].nodes > 0 && rows[i].ranks / rows[i].nodes > found->gpus)
            found->gpus = rows[i].ranks / rows[i].nodes;
    }
    if (found->gpus == 0)
        ARCHSIM_TRY(archsim_probe_remark(
            probe, err, "no file tells how many GPUs a node has, so %d are assumed; see --per-node",
            found->gpus = USUAL_GPUS));
    for (size_t i = 0; i < found->rows.count; i++) {
        rows[i].nodes = rows[i].nodes ? rows[i].nodes : (rows[i].ranks - 1) / found->gpus + 1;
        found->most_nodes = rows[i].nodes > found->most_nodes ? rows[i].nodes : found->most_nodes;
    }
    found->nics = found->nics > 0 && found->nics < found->gpus ? found->nics : found->gpus;
    return ARCHSIM_OK;
}

static archsim_status settle(archsim_probe *probe, int64_t per_node, archsim_error *err)
{
    archsim_gpu_probe *found = probe->gpus;
    if (found->rows.count == 0 && found->gpus == 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "the files hold no all-reduce of nccl-tests, and no matrix of "
                            "nvidia-smi topo -m; run all_reduce_perf -b 8 -e 2G -f 2");
    ARCHSIM_TRY(count_gpus(probe, per_node, err));
    bool named = find_model(found);
    found->switch_reduces = found->model->switch_reduces && found->gpus > 4 &&
                            (found->nvlinks < 0 || found->nvlinks == found->model->nvlinks);
    fit(found, named);
    if (!named)
        ARCHSIM_TRY(archsim_probe_remark(probe, err,
                                         "the files name no GPU that archsim knows, so it has the "
                                         "rates and memory of an %s; set tensor_flops, gpu_memory "
                                         "and gpu_bandwidth",
                                         found->model->name));
    return found->most_nodes > 1
               ? ARCHSIM_OK
               : archsim_probe_remark(probe, err,
                                      "no benchmark measured the network, so it is assumed; run "
                                      "all_reduce_perf on two nodes");
}

static archsim_status read_output(archsim_probe *probe, const archsim_benchmark *file,
                                  bool only_look, archsim_error *err)
{
    char *text;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(file->path, &text, &size, err));
    archsim_status status = ARCHSIM_OK;
    if (!archsim_gpu_output_recognises(text))
        status = only_look ? ARCHSIM_OK
                           : archsim_bad_input(err, (archsim_location){.file = file->path},
                                               "the other files are from nccl-tests or nvidia-smi, "
                                               "and this is not; probe MPI's benchmarks apart");
    else if (!only_look)
        status = archsim_gpu_output_read(probe, file, text, err);
    else if (!(probe->gpus = archsim_arena_copy(&probe->arena, &(archsim_gpu_probe){.nvlinks = -1},
                                                1, sizeof *probe->gpus)))
        status = archsim_no_memory(err);
    free(text);
    return status;
}

archsim_status archsim_probe_gpus(archsim_probe *probe, const archsim_probe_options *options,
                                  archsim_error *err)
{
    /* A pipe can be read only once. */
    for (size_t i = 0; i < options->benchmark_count && !probe->gpus; i++) {
        if (archsim_file_is_regular(options->benchmarks[i].path))
            ARCHSIM_TRY(read_output(probe, &options->benchmarks[i], true, err));
    }
    for (size_t i = 0; i < options->benchmark_count && probe->gpus; i++)
        ARCHSIM_TRY(read_output(probe, &options->benchmarks[i], false, err));
    return probe->gpus ? settle(probe, options->per_node, err) : ARCHSIM_OK;
}

static bool is_measured(const archsim_gpu_probe *found, int figure)
{
    return found->most_nodes > (figure >= ARCHSIM_GPU_OUTER_LATENCY);
}

static double value_of(const archsim_gpu_probe *found, int figure)
{
    return found->figures[figure] * parameters[figure].scale;
}

static void write_default(FILE *file, const char *name, const char *value, const char *about)
{
    if (value)
        fprintf(file, "    <set name=\"%s\" default=\"%s\" about=\"%s\"/>\n", name, value, about);
}

/* As in "A100-SXM4-40GB". */
static double memory_gib(const archsim_gpu_probe *found)
{
    const char *unit = strstr(found->card, "GB"), *start = unit;
    while (start > found->card && start[-1] >= '0' && start[-1] <= '9')
        start--;
    double stated = start != unit ? strtod(start, NULL) : 0;
    return stated > 0 && fabs(stated - found->model->memory_gib) > 2 ? stated
                                                                     : found->model->memory_gib;
}

static void write_machine(const archsim_probe *probe, FILE *file)
{
    const archsim_gpu_probe *found = probe->gpus;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<machine", file);
    archsim_hwloc_attribute(file, "name", probe->name);
    fprintf(
        file,
        " version=\"1\" like=\"%s\" about=\"From nccl-tests and nvidia-smi; it grows to any -n\">\n"
        "  <include file=\"gpu-cluster\">\n"
        "    <set name=\"gpus\" default=\"%d\"/>\n"
        "    <set name=\"nics\" default=\"%d\"/>\n"
        "    <set name=\"gpu_memory\" default=\"%gGiB\"/>\n"
        "    <set name=\"switch_reduces\" default=\"%d\"/>\n",
        found->model->switch_reduces ? "dgx-h100" : "dgx-a100", found->gpus, found->nics,
        memory_gib(found), found->switch_reduces);
    write_default(file, "tensor_flops", found->model->tensor_flops, "datasheet");
    write_default(file, "fp8_flops", found->model->fp8_flops, "datasheet");
    write_default(file, "gpu_bandwidth", found->model->gpu_bandwidth, "datasheet");
    for (int i = 0; i < ARCHSIM_GPU_FIGURES; i++)
        write_default(file, parameters[i].name,
                      archsim_quantity_format(value_of(found, i), parameters[i].dimension).text,
                      is_measured(found, i) ? "measured" : "assumed");
    double card_bytes_s = value_of(found, ARCHSIM_GPU_OUTER_BANDWIDTH) / found->nics;
    write_default(file, "pcie_bandwidth",
                  archsim_quantity_format(fmax(26e9, card_bytes_s), ARCHSIM_BANDWIDTH).text,
                  "assumed");
    fputs("  </include>\n  <use part=\"gpu-cluster\" name=\"cluster\"/>\n"
          "  <collectives launch=\"collective_launch\" switch_reduces=\"switch_reduces\" "
          "ll_efficiency=\"ll_efficiency\"/>\n  <provenance>\n    <assumed of=\"power\"/>\n",
          file);
    if (found->most_nodes > 1)
        fprintf(file,
                "    <measured of=\"latency\" factor=\"%.2f\"/>\n"
                "    <measured of=\"bandwidth\" factor=\"%.2f\"/>\n"
                "    <range name=\"nodes\" low=\"1\" high=\"%d\"/>\n",
                exp(fmax(found->misfit, USUAL_MISS)), exp(fmax(found->misfit, USUAL_MISS)),
                found->most_nodes);
    fputs("  </provenance>\n</machine>\n", file);
}

static void write_text(const archsim_probe *probe, FILE *file)
{
    const archsim_gpu_probe *found = probe->gpus;
    fprintf(file, "%s: any number of nodes of %d %s, with %d network card%s\n\n", probe->name,
            found->gpus, found->model->name, found->nics, found->nics == 1 ? "" : "s");
    for (int i = 0; i < ARCHSIM_GPU_FIGURES; i++)
        fprintf(file, "  %-19s %11s  %-43s %s\n", parameters[i].name,
                archsim_quantity_format(value_of(found, i), parameters[i].dimension).text,
                parameters[i].about, is_measured(found, i) ? "nccl-tests" : "assumed");
    if (found->rows.count > 0)
        fprintf(file, "\nThe machine misses the %zu all-reduces by a factor of %.2f.\n",
                found->rows.count, exp(found->misfit));
}

static archsim_status write_json(const archsim_gpu_probe *found, FILE *file, archsim_error *err)
{
    json_t *values = json_object();
    bool made = true;
    for (int i = 0; i < ARCHSIM_GPU_FIGURES; i++)
        made &= json_object_set_new(values, parameters[i].name,
                                    json_pack("{sfsb}", "value", value_of(found, i), "measured",
                                              is_measured(found, i))) == 0;
    json_t *all = json_pack("{sssisisoso?}", "gpu", found->model->name, "gpus", found->gpus, "nics",
                            found->nics, "parameters", values, "misfit",
                            found->rows.count ? json_real(exp(found->misfit)) : NULL);
    if ((made &= all != NULL)) {
        json_dumpf(all, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        fputc('\n', file);
    }
    json_decref(all);
    return made ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_probe_write_gpus(const archsim_probe *probe, archsim_probe_format format,
                                        FILE *file, archsim_error *err)
{
    if (format == ARCHSIM_PROBE_JSON)
        return write_json(probe->gpus, file, err);
    (format == ARCHSIM_PROBE_XML ? write_machine : write_text)(probe, file);
    return ARCHSIM_OK;
}
