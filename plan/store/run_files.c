#include "plan/store/run_files.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "core/algorithm/algorithm.h"
#include "core/base/file.h"
#include "core/base/map.h"
#include "core/calibration/runs.h"
#include "core/machine/hardware.h"
#include "core/text/words.h"

/* The columns of an export that say nothing of the run itself. */
#define BOOKKEEPING "id source line added"

/* One file being read. */
typedef struct {
    archsim_intake *intake;
    const char *path, *full_path;
    uint64_t content;
    size_t run_count;
    archsim_map repeats; /* from a run's fingerprint */
    archsim_error *err;
} reading;

/* A run being put together. Its values have room for its own, the settings and k-Wave's facts. */
typedef struct {
    archsim_stored_run stored;
    archsim_setting *values;
    archsim_location location;
    uint64_t fingerprint;
    uint64_t report_mark, partner_mark; /* 0 for a row of a table, which a setting overrules */
} draft;

double archsim_setting_number(const archsim_setting *setting)
{
    if (!setting->text)
        return setting->number;
    bool negative = *setting->text == '-';
    archsim_scanner scanner = {.text = setting->text, .at = setting->text + negative};
    archsim_value value;
    archsim_dimension dimension;
    if (archsim_scan_quantity(&scanner, &value, &dimension, NULL) != ARCHSIM_OK || *scanner.at)
        return NAN;
    return (negative ? -1 : 1) * archsim_value_real(value);
}

const archsim_setting *archsim_run_value(const archsim_measured_run *run, const char *name)
{
    for (size_t i = 0; i < run->value_count; i++) {
        if (strcasecmp(run->values[i].name, name) == 0)
            return &run->values[i];
    }
    return NULL;
}

static archsim_status start_run(const reading *file, size_t value_count, int line, draft *run)
{
    const archsim_intake *intake = file->intake;
    size_t room = value_count + intake->facts.setting_count + ARCHSIM_KWAVE_FACTS;
    *run = (draft){.stored = {.version = "", .overhead_s = NAN},
                   .values = archsim_workspace_alloc(intake->store, room, sizeof *run->values),
                   .location = {file->path, line}};
    run->stored.run.values = run->values;
    return run->values ? ARCHSIM_OK : archsim_no_memory(file->err);
}

/* The model whose parameters a run's values must suit; NULL if only its name is known. */
static const archsim_algorithm *model_of(const reading *file, const draft *run)
{
    const archsim_algorithm *given = file->intake->facts.algorithm;
    return given                                               ? given
           : archsim_kwave_solver_named(run->stored.algorithm) ? file->intake->kwave
                                                               : NULL;
}

/* Spell a value as its parameter is spelt, and check it. Only a column may name no parameter. */
static archsim_status adopt_value(const reading *file, const draft *run, bool is_column,
                                  archsim_setting *value)
{
    archsim_workspace *store = file->intake->store;
    const archsim_algorithm *model = model_of(file, run);
    int fact = archsim_kwave_solver_named(run->stored.algorithm)
                   ? archsim_kwave_fact_named(value->name)
                   : -1;
    *value = (archsim_setting){
        fact >= 0 ? archsim_kwave_fact_name(fact) : archsim_workspace_text(store, value->name),
        value->text ? archsim_workspace_text(store, value->text)
                    : archsim_workspace_printf(store, "%.17g", value->number),
        archsim_setting_number(value)};
    if (!model)
        return ARCHSIM_OK;
    const archsim_params *params[] = {&model->params,
                                      archsim_machine_params(file->intake->machine)};
    archsim_param_ref ref;
    archsim_status status =
        archsim_params_find(params[1], params[0], value->name, &ref, is_column ? NULL : file->err);
    if (status != ARCHSIM_OK)
        return is_column ? ARCHSIM_OK : status;
    const archsim_param *param = &params[ref.of_machine]->list.items[ref.index];
    archsim_value parsed;
    archsim_error cause;
    if (param->kind != ARCHSIM_PARAM_SETTABLE)
        return ARCHSIM_OK;
    if (archsim_param_value(param, value, &parsed, &cause) != ARCHSIM_OK)
        return archsim_bad_input(file->err, run->location, "%s", cause.message);
    if (fact >= 0) {
        value->number = archsim_value_real(parsed);
        value->text = archsim_workspace_printf(store, "%.17g", value->number);
    }
    return ARCHSIM_OK;
}

static archsim_status add_own_value(const reading *file, draft *run, archsim_setting value)
{
    ARCHSIM_TRY(adopt_value(file, run, true, &value));
    if (archsim_run_value(&run->stored.run, value.name))
        return archsim_bad_input(file->err, run->location, "two columns set %s; remove one",
                                 value.name);
    run->values[run->stored.run.value_count++] = value;
    return ARCHSIM_OK;
}

/* `teller` is -D, or the input file. */
static archsim_status tell(const reading *file, draft *run, archsim_setting value,
                           const char *teller, bool overrules)
{
    ARCHSIM_TRY(adopt_value(file, run, false, &value));
    const archsim_setting *own = archsim_run_value(&run->stored.run, value.name);
    if (own && !overrules && own->number != value.number)
        return archsim_bad_input(file->err, run->location,
                                 "this run has %s=%s, but %s says %s; add it without that",
                                 own->name, own->text, teller, value.text);
    run->values[own ? (size_t)(own - run->values) : run->stored.run.value_count++] = value;
    return ARCHSIM_OK;
}

static archsim_status complete_kwave(reading *file, draft *run)
{
    /* An input of another length has other steps, and may have a source of another length. */
    archsim_kwave_problem input = file->intake->input;
    input.nt = ARCHSIM_KWAVE_UNSTATED;
    if (archsim_run_value(&run->stored.run, archsim_kwave_fact_name(ARCHSIM_KWAVE_SOURCE_STEPS)))
        input.source_steps = input.source_components = ARCHSIM_KWAVE_UNSTATED;
    archsim_setting told[ARCHSIM_KWAVE_FACTS];
    size_t count = archsim_kwave_settings(&input, told);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(tell(file, run, told[i], file->intake->facts.input, false));
    for (int fact = 0; fact <= ARCHSIM_KWAVE_HETEROGENEOUS; fact++) {
        const char *name = archsim_kwave_fact_name(fact);
        if (archsim_run_value(&run->stored.run, name))
            continue;
        if (fact <= ARCHSIM_KWAVE_NT)
            return archsim_bad_input(file->err, run->location,
                                     "the run does not state %s; add that column, or -D %s=N", name,
                                     name);
        file->intake->lacks[fact] = true;
    }
    archsim_kwave_problem problem;
    archsim_error cause;
    if (archsim_kwave_problem_of(file->intake->kwave, run->values, run->stored.run.value_count,
                                 &problem, &cause) != ARCHSIM_OK)
        return archsim_bad_input(file->err, run->location, "%s", cause.message);
    return ARCHSIM_OK;
}

static archsim_status complete(reading *file, draft *run)
{
    const archsim_run_facts *facts = &file->intake->facts;
    for (size_t i = 0; i < facts->setting_count; i++)
        ARCHSIM_TRY(tell(file, run, facts->settings[i], "-D", !run->report_mark));
    if (archsim_kwave_solver_named(run->stored.algorithm))
        ARCHSIM_TRY(complete_kwave(file, run));
    archsim_measured_run *measured = &run->stored.run;
    measured->cores = facts->cores ? facts->cores : measured->cores;
    measured->threads = facts->threads ? facts->threads : measured->threads;
    measured->per_node = facts->per_node ? facts->per_node : measured->per_node;
    if (measured->cores < 1)
        return archsim_bad_input(file->err, run->location,
                                 "the run does not state its cores; give them with -n");
    run->stored.version = archsim_workspace_text(
        file->intake->store, facts->version ? facts->version : run->stored.version);
    run->stored.machine = archsim_machine_name(file->intake->machine);
    measured->source = file->full_path;
    measured->line = run->location.line;
    return ARCHSIM_OK;
}

static archsim_status finish_run(reading *file, draft *run)
{
    ARCHSIM_TRY(complete(file, run));
    int64_t repeat = archsim_map_find(&file->repeats, run->fingerprint) + 1;
    uint64_t origin =
        archsim_hash_bytes(run->fingerprint, file->full_path, strlen(file->full_path));
    archsim_new_run added = {run->stored, archsim_hash(file->content, file->run_count++),
                             archsim_hash(origin, (uint64_t)repeat), run->report_mark,
                             run->partner_mark};
    if (!archsim_map_put(&file->repeats, run->fingerprint, repeat) ||
        !archsim_array_push(&file->intake->runs, added))
        return archsim_no_memory(file->err);
    return ARCHSIM_OK;
}

static archsim_status name_algorithm(const reading *file, draft *run, const char *stated)
{
    const archsim_algorithm *given = file->intake->facts.algorithm;
    if (!given && !stated)
        return archsim_fail_at(file->err, ARCHSIM_ERR_USAGE, run->location,
                               "the table does not say which algorithm ran; give one, as in "
                               "--algorithm kwave-omp or --algorithm mine.xml");
    if (given && stated && strcmp(given->name, stated) != 0)
        return archsim_bad_input(file->err, run->location,
                                 "this is a run of %s, not of %s; leave out --algorithm", stated,
                                 given->name);
    run->stored.algorithm =
        archsim_workspace_text(file->intake->store, given ? given->name : stated);
    return ARCHSIM_OK;
}

static uint64_t report_mark(const archsim_kwave_run *run, bool in_log)
{
    uint64_t mark = archsim_hash_bytes(in_log, &run->seconds, sizeof run->seconds);
    for (int fact = 0; fact <= ARCHSIM_KWAVE_NT; fact++)
        mark = archsim_hash(mark, (uint64_t)archsim_kwave_fact(&run->problem, fact));
    return mark;
}

static archsim_status add_solver_run(reading *file, const archsim_kwave_run *found)
{
    draft run;
    ARCHSIM_TRY(start_run(file, 0, found->line, &run));
    run.fingerprint = found->fingerprint;
    run.stored.version = found->version;
    run.stored.overhead_s = found->overhead_s;
    run.stored.run.seconds = found->seconds;
    run.stored.run.cores = found->cores;
    run.report_mark = report_mark(found, found->line > 0);
    run.partner_mark = report_mark(found, found->line == 0);
    ARCHSIM_TRY(name_algorithm(file, &run, found->solver));
    archsim_setting facts[ARCHSIM_KWAVE_FACTS];
    size_t count = archsim_kwave_settings(&found->problem, facts);
    for (size_t i = 0; i < count; i++)
        ARCHSIM_TRY(add_own_value(file, &run, facts[i]));
    return finish_run(file, &run);
}

static void note_runs(const reading *file, size_t count, const char *remark)
{
    if (count > 0)
        archsim_workspace_note(file->intake->store, "%s: %zu run%s %s.", file->path, count,
                               count == 1 ? " was" : "s were", remark);
}

static archsim_status add_solver_runs(reading *file, const archsim_kwave_run *runs, size_t count)
{
    size_t instant = 0, interrupted = 0;
    for (size_t i = 0; i < count; i++)
        file->content = archsim_hash(file->content, runs[i].fingerprint);
    for (size_t i = 0; i < count; i++) {
        instant += runs[i].seconds == 0;
        interrupted += runs[i].interrupted;
        if (runs[i].seconds > 0)
            ARCHSIM_TRY(add_solver_run(file, &runs[i]));
    }
    if (instant == count)
        return archsim_bad_input(file->err, (archsim_location){.file = file->path},
                                 "the time loop took 0.00 s, too short to measure; run more steps");
    note_runs(file, instant, "left out as too short to measure");
    note_runs(file, interrupted, "interrupted at a checkpoint; the steps that were done count");
    return ARCHSIM_OK;
}

static archsim_status read_log(reading *file, const char *bytes, size_t size)
{
    archsim_kwave_log log;
    ARCHSIM_TRY(archsim_kwave_parse_log(file->path, bytes, size, &log, file->err));
    note_runs(file, log.unfinished, "left out as unfinished");
    archsim_status status = add_solver_runs(file, log.runs, log.run_count);
    free(log.runs);
    return status;
}

/* Whether a cell is in a column that describes the run, and is no parameter of the algorithm. */
static bool describes(const reading *file, const archsim_setting *cell, const char *names)
{
    const archsim_algorithm *given = file->intake->facts.algorithm;
    archsim_param_ref ref;
    return archsim_words_find(names, cell->name) >= 0 &&
           !(given &&
             archsim_params_find(NULL, &given->params, cell->name, &ref, NULL) == ARCHSIM_OK);
}

static const archsim_setting *description(const reading *file, const archsim_measured_run *row,
                                          const char *name)
{
    for (size_t i = 0; i < row->value_count; i++) {
        if (describes(file, &row->values[i], name))
            return &row->values[i];
    }
    return NULL;
}

static archsim_status describe_row(const reading *file, const archsim_measured_run *row, draft *run)
{
    const char *own_machine = archsim_machine_name(file->intake->machine);
    const archsim_setting *cell = description(file, row, "machine");
    if (cell && strcmp(cell->text, own_machine) != 0)
        return archsim_bad_input(file->err, run->location,
                                 "this is a run on %s, not on %s; add each machine's rows apart",
                                 cell->text, own_machine);
    if ((cell = description(file, row, "version")))
        run->stored.version = cell->text;
    if ((cell = description(file, row, "overhead_s")) && cell->number >= 0)
        run->stored.overhead_s = cell->number;
    cell = description(file, row, "algorithm");
    return name_algorithm(file, run, cell ? cell->text : NULL);
}

/* A number counts by its value, since its spelling here may change with archsim's version. */
static uint64_t hash_cell(const archsim_setting *cell)
{
    uint64_t hash = archsim_hash_bytes(0, cell->name, strlen(cell->name));
    double number = archsim_setting_number(cell);
    return isnan(number) ? archsim_hash_bytes(hash, cell->text, strlen(cell->text))
                         : archsim_hash_bytes(hash, &number, sizeof number);
}

static archsim_status add_row(reading *file, const archsim_measured_run *row)
{
    draft run;
    ARCHSIM_TRY(start_run(file, row->value_count, row->line, &run));
    ARCHSIM_TRY(describe_row(file, row, &run));
    run.stored.run = *row;
    run.stored.run.values = run.values;
    run.stored.run.value_count = 0;
    const double own[] = {row->seconds, (double)row->cores, (double)row->threads,
                          (double)row->per_node};
    run.fingerprint = archsim_hash_bytes(0, own, sizeof own);
    for (const archsim_setting *cell = row->values; cell < row->values + row->value_count; cell++) {
        run.fingerprint += hash_cell(cell); /* in any order of columns */
        if (!describes(file, cell, BOOKKEEPING " machine algorithm version overhead_s"))
            ARCHSIM_TRY(add_own_value(file, &run, *cell));
    }
    return finish_run(file, &run);
}

static archsim_status read_table(reading *file, char *bytes, size_t size)
{
    archsim_runs *table;
    ARCHSIM_TRY(archsim_runs_create(&table, file->err));
    file->content = archsim_hash_bytes(0, bytes, size);
    const archsim_run_facts *facts = &file->intake->facts;
    archsim_runs_options options = facts->reading ? *facts->reading : (archsim_runs_options){0};
    options.threads = facts->threads;
    options.per_node = facts->per_node;
    options.node_cores = archsim_runs_node_cores(file->intake->machine, facts->algorithm,
                                                 facts->settings, facts->setting_count);
    archsim_status status = archsim_runs_parse(table, bytes, size, file->path, &options, file->err);
    size_t count;
    const char *const *notes = archsim_runs_notes(table, &count);
    for (size_t i = 0; i < count; i++)
        archsim_workspace_note(file->intake->store, "%s.", notes[i]);
    const archsim_measured_run *rows = archsim_runs_items(table, &count);
    for (size_t i = 0; status == ARCHSIM_OK && i < count; i++)
        status = add_row(file, &rows[i]);
    archsim_runs_destroy(table);
    return status;
}

static archsim_status read_content(reading *file)
{
    if (archsim_is_hdf5(file->path)) {
        archsim_kwave_run run;
        ARCHSIM_TRY(archsim_kwave_read_output(file->path, &run, file->err));
        return add_solver_runs(file, &run, 1);
    }
    char *bytes;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(file->path, &bytes, &size, file->err));
    archsim_status status = archsim_kwave_is_log(bytes, size) ? read_log(file, bytes, size)
                                                              : read_table(file, bytes, size);
    free(bytes);
    return status;
}

void archsim_intake_note_unstated(const archsim_intake *intake)
{
    archsim_workspace *store = intake->store;
    const char *names = "";
    for (int fact = 0; fact < ARCHSIM_KWAVE_FACTS; fact++) {
        if (intake->lacks[fact])
            names = archsim_workspace_join(store, names, ", ", archsim_kwave_fact_name(fact));
    }
    if (*names)
        archsim_workspace_note(
            store,
            "The files do not state: %s. Plans take these runs to have the job's "
            "own, with a wider interval. To state it, add them "
            "again with --input INPUT.h5, or with -D heterogeneous=1 and the like.",
            names);
}

static archsim_status read_file(archsim_intake *intake, const char *path, archsim_error *err)
{
    reading file = {.intake = intake,
                    .path = path,
                    .full_path = archsim_workspace_full_path(intake->store, path),
                    .err = err};
    archsim_status status = read_content(&file);
    archsim_map_clear(&file.repeats);
    return status;
}

archsim_status archsim_intake_read(archsim_intake *intake, const char *const *paths, size_t count,
                                   archsim_error *err)
{
    intake->input = archsim_kwave_unstated();
    if (intake->facts.input)
        ARCHSIM_TRY(archsim_kwave_read_input(intake->facts.input, &intake->input, err));
    ARCHSIM_TRY(archsim_algorithm_load(archsim_kwave_solvers->name, &intake->kwave, err));
    archsim_status status = ARCHSIM_OK;
    for (size_t i = 0; status == ARCHSIM_OK && i < count; i++)
        status = read_file(intake, paths[i], err);
    archsim_algorithm_destroy(intake->kwave);
    return status;
}
