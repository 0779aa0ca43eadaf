#include "core/calibration/run_layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/algorithm/algorithm.h"
#include "core/calibration/runs.h"
#include "core/machine/hardware.h"
#include "core/text/table.h"

static const char *const role_names[ARCHSIM_RUN_ROLES] = {
    "cores", "ranks", "gpus", "nodes", "threads", "per_node", "cores_per_node", "seconds"};

bool archsim_run_header_is_known(const void *options, const char *name)
{
    const archsim_runs_options *given = options;
    for (size_t i = 0; i < given->column_count; i++) {
        const char *mark = strchr(given->columns[i], '=');
        if (mark && archsim_header_names(mark + 1, name, strlen(name)))
            return true;
    }
    for (archsim_run_role role = 0; role < ARCHSIM_ROLE_SECONDS; role++) {
        if (archsim_count_header_score(name, role) > 0)
            return true;
    }
    return archsim_time_header_read(name, NULL).score > ARCHSIM_HEADER_POSSIBLE;
}

static void list_names(const archsim_run_layout *layout, archsim_error *err)
{
    const char *before = "; the file has";
    for (int i = 0; i < layout->count; i++) {
        if (!*layout->names[i])
            continue;
        archsim_error_append(err, "%s '%s'", before, layout->names[i]);
        before = ",";
    }
}

archsim_status archsim_run_layout_lacks(const archsim_run_layout *layout, archsim_run_role role,
                                        archsim_error *err)
{
    archsim_error_set(err, layout->location, "no column '%s': name it with --column %s=HEADER",
                      role_names[role], role_names[role]);
    list_names(layout, err);
    return ARCHSIM_ERR_INPUT;
}

static archsim_status take_given(archsim_run_layout *layout, const char *text, archsim_error *err)
{
    size_t length = strcspn(text, "=");
    int role = archsim_name_position(ARCHSIM_ROLE_NAMES " time", text, length);
    if (role < 0 || !text[length])
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "--column %.80s: write ROLE=HEADER, where ROLE is one of: %s", text,
                            ARCHSIM_ROLE_NAMES);
    role = role < ARCHSIM_RUN_ROLES ? role : ARCHSIM_ROLE_SECONDS;
    const char *header = text + length + 1;
    layout->given[role] = true;
    layout->at[role] = -1;
    for (int i = 0; i < layout->count && layout->at[role] < 0; i++) {
        if (archsim_header_names(header, layout->names[i], strlen(layout->names[i])))
            layout->at[role] = i;
    }
    if (!*header || layout->at[role] >= 0)
        return ARCHSIM_OK;
    archsim_error_set(err, layout->location, "--column %.80s: there is no such header", text);
    list_names(layout, err);
    return ARCHSIM_ERR_INPUT;
}

static bool is_taken(const archsim_run_layout *layout, int column)
{
    for (archsim_run_role role = 0; role < ARCHSIM_RUN_ROLES; role++) {
        if (layout->at[role] == column)
            return true;
    }
    return false;
}

archsim_status archsim_run_layout_choose(archsim_run_layout *layout, archsim_run_role role,
                                         const int *scores, archsim_error *err)
{
    int best = -1, rival = -1;
    for (int i = 0; i < layout->count && !layout->given[role]; i++) {
        if (scores[i] == 0 || is_taken(layout, i) || (best >= 0 && scores[i] < scores[best]))
            continue;
        bool ties = best >= 0 && scores[i] == scores[best];
        rival = ties ? i : -1;
        best = ties ? best : i;
    }
    if (best >= 0)
        layout->at[role] = best;
    if (rival < 0)
        return ARCHSIM_OK;
    archsim_error_set(err, layout->location,
                      "either '%s' or '%s' may hold the %s: say which with --column %s=HEADER",
                      layout->names[best], layout->names[rival], role_names[role],
                      role_names[role]);
    list_names(layout, err);
    return ARCHSIM_ERR_INPUT;
}

/* The first of cores, ranks and GPUs that is there counts the run. Without them, nodes do. */
static archsim_status find_counts(archsim_run_layout *layout, int *scores, archsim_error *err)
{
    const int *at = layout->at;
    for (int least = ARCHSIM_HEADER_LIKELY; least > 0; least--) {
        for (archsim_run_role role = 0; role < ARCHSIM_ROLE_SECONDS; role++) {
            bool counted = at[ARCHSIM_ROLE_CORES] >= 0 || at[ARCHSIM_ROLE_RANKS] >= 0 ||
                           at[ARCHSIM_ROLE_GPUS] >= 0 || layout->given[ARCHSIM_ROLE_NODES];
            bool unsure = least == ARCHSIM_HEADER_POSSIBLE;
            if (at[role] >= 0 || (role <= ARCHSIM_ROLE_GPUS && counted) ||
                (role == ARCHSIM_ROLE_NODES &&
                 (at[ARCHSIM_ROLE_CORES] >= 0 || (unsure && counted))) ||
                (role == ARCHSIM_ROLE_CORES_PER_NODE && counted) ||
                (unsure && at[ARCHSIM_ROLE_CORES] >= 0))
                continue;
            for (int i = 0; i < layout->count; i++) {
                int score = archsim_count_header_score(layout->names[i], role);
                scores[i] = score >= least ? score : 0;
            }
            ARCHSIM_TRY(archsim_run_layout_choose(layout, role, scores, err));
        }
    }
    return ARCHSIM_OK;
}

static archsim_status check_nodes(const archsim_run_layout *layout, archsim_runs *runs,
                                  archsim_error *err)
{
    const archsim_runs_options *options = layout->options;
    const char *nodes = layout->names[layout->at[ARCHSIM_ROLE_NODES]];
    if (layout->at[ARCHSIM_ROLE_PER_NODE] >= 0 || layout->at[ARCHSIM_ROLE_CORES_PER_NODE] >= 0 ||
        options->per_node > 0)
        return ARCHSIM_OK;
    if (layout->at[ARCHSIM_ROLE_THREADS] >= 0)
        return archsim_runs_note(runs, layout->location, err,
                                 "each of the '%s' is taken to run one process; --per-node sets "
                                 "another number",
                                 nodes);
    if (options->node_cores > 0)
        return archsim_runs_note(runs, layout->location, err,
                                 "the '%s' are taken to be full, with %lld cores each; --per-node "
                                 "sets another number",
                                 nodes, (long long)options->node_cores);
    if (options->without_machine)
        return archsim_runs_note(runs, layout->location, err,
                                 "the runs count '%s', so read nodes for cores; --per-node gives "
                                 "the cores of each",
                                 nodes);
    return archsim_bad_input(err, layout->location,
                             "the runs count '%s'; give the processes on each with --per-node, or "
                             "add a column 'cores'",
                             nodes);
}

archsim_status archsim_run_layout_find(archsim_run_layout *layout, bool first_stands_in,
                                       archsim_runs *runs, archsim_error *err)
{
    int *at = layout->at;
    memset(at, -1, sizeof layout->at);
    for (size_t i = 0; i < layout->options->column_count; i++)
        ARCHSIM_TRY(take_given(layout, layout->options->columns[i], err));
    int *scores = calloc((size_t)layout->count + 1, sizeof *scores);
    archsim_status status = scores ? find_counts(layout, scores, err) : archsim_no_memory(err);
    free(scores);
    ARCHSIM_TRY(status);
    const char *ranks = at[ARCHSIM_ROLE_RANKS] >= 0 ? layout->names[at[ARCHSIM_ROLE_RANKS]] : "";
    if (strcasestr(ranks, "tasks") && !layout->given[ARCHSIM_ROLE_RANKS] &&
        archsim_count_header_score(ranks, ARCHSIM_ROLE_RANKS) == ARCHSIM_HEADER_POSSIBLE &&
        at[ARCHSIM_ROLE_THREADS] >= 0 && at[ARCHSIM_ROLE_NODES] < 0)
        return archsim_bad_input(err, layout->location,
                                 "'%s' may count processes or work; give --column ranks=%s, or "
                                 "--column ranks= if only the threads count",
                                 ranks, ranks);
    if (at[ARCHSIM_ROLE_CORES] >= 0 || at[ARCHSIM_ROLE_RANKS] >= 0 || at[ARCHSIM_ROLE_GPUS] >= 0)
        return ARCHSIM_OK;
    if (at[ARCHSIM_ROLE_NODES] >= 0)
        return check_nodes(layout, runs, err);
    if (at[ARCHSIM_ROLE_THREADS] >= 0)
        return ARCHSIM_OK;
    if (!first_stands_in || layout->count == 0)
        return archsim_run_layout_lacks(layout, ARCHSIM_ROLE_CORES, err);
    at[ARCHSIM_ROLE_CORES] = 0;
    return ARCHSIM_OK;
}

bool archsim_run_layout_is_value(const archsim_run_layout *layout, int column)
{
    const int *at = layout->at;
    bool counted =
        at[ARCHSIM_ROLE_CORES] >= 0 || at[ARCHSIM_ROLE_RANKS] >= 0 || at[ARCHSIM_ROLE_GPUS] >= 0;
    return (counted && column == at[ARCHSIM_ROLE_NODES]) || !is_taken(layout, column);
}

/* A product that is too large stays so, and is refused with the run. */
static int64_t times(int64_t a, int64_t b)
{
    return (int64_t)fmax(fmin((double)a * (double)b, 1e18), -1e18);
}

void archsim_run_layout_apply(const archsim_run_layout *layout,
                              const int64_t counts[ARCHSIM_ROLE_SECONDS], archsim_measured_run *run)
{
    const archsim_runs_options *options = layout->options;
    const int *at = layout->at;
    int64_t nodes = counts[ARCHSIM_ROLE_NODES], ranks = counts[ARCHSIM_ROLE_RANKS];
    run->threads = counts[ARCHSIM_ROLE_THREADS];
    run->per_node = counts[ARCHSIM_ROLE_PER_NODE];
    int64_t threads = run->threads ? run->threads : options->threads ? options->threads : 1;
    int64_t per_node = run->per_node ? run->per_node : options->per_node;
    if (at[ARCHSIM_ROLE_CORES] >= 0) {
        run->cores = counts[ARCHSIM_ROLE_CORES];
    } else if (at[ARCHSIM_ROLE_RANKS] >= 0) {
        run->cores = times(ranks, threads);
        if (!per_node && nodes > 1 && ranks > 0 && !options->without_machine)
            run->per_node = (ranks - 1) / nodes + 1;
    } else if (at[ARCHSIM_ROLE_GPUS] >= 0) {
        run->cores = counts[ARCHSIM_ROLE_GPUS];
    } else if (at[ARCHSIM_ROLE_NODES] < 0) {
        run->cores = run->threads;
    } else if (at[ARCHSIM_ROLE_CORES_PER_NODE] >= 0) {
        run->cores = times(nodes, counts[ARCHSIM_ROLE_CORES_PER_NODE]);
        if (!per_node && !options->without_machine)
            run->per_node = counts[ARCHSIM_ROLE_CORES_PER_NODE] / threads;
    } else if (per_node || run->threads) {
        run->cores = times(nodes, times(per_node ? per_node : 1, threads));
        if (!per_node && !options->without_machine)
            run->per_node = 1;
    } else {
        run->cores = times(nodes, options->node_cores ? options->node_cores : 1);
    }
}

int64_t archsim_runs_node_cores(const archsim_machine *machine, const archsim_algorithm *algorithm,
                                const archsim_setting *settings, size_t setting_count)
{
    if (algorithm && algorithm->needs && strcmp(algorithm->needs, "cpu") != 0)
        return 0;
    archsim_setting *own = calloc(setting_count + 1, sizeof *own);
    size_t count = 0;
    for (size_t i = 0; own && i < setting_count; i++) {
        archsim_param_ref ref;
        if (!archsim_params_find(archsim_machine_params(machine), NULL, settings[i].name, &ref,
                                 NULL))
            own[count++] = settings[i];
    }
    archsim_hardware *hardware = NULL;
    archsim_slots slots = {0};
    if (own && !archsim_hardware_configure(machine, 1, own, count, &hardware, NULL) &&
        archsim_hardware_node_count(hardware, "cpu") > 0)
        archsim_hardware_node(hardware, "cpu", 0, &slots, NULL);
    archsim_hardware_destroy(hardware);
    free(own);
    return (int64_t)slots.count;
}
