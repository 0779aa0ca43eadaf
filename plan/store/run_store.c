#include "archsim/run_store.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/store/database.h"
#include "plan/store/run_files.h"

/* In this order in both statements. */
#define COLUMNS                                                                                    \
    "machine, algorithm, version, cores, threads, per_node, seconds, overhead_s, source, line"

enum {
    MACHINE,
    ALGORITHM,
    VERSION,
    CORES,
    THREADS,
    PER_NODE,
    SECONDS,
    OVERHEAD,
    SOURCE,
    LINE,
    EXTRA /* the first of a statement's own */
};

/* One call's work. */
typedef struct {
    archsim_run_list *list;
    archsim_workspace *store; /* of the list */
    archsim_database database;
    sqlite3_stmt *values_query;
    ARCHSIM_ARRAY(archsim_stored_run) runs;
    ARCHSIM_ARRAY(archsim_setting) values; /* of the run being read */
    archsim_error *err;
} visit;

void archsim_run_list_destroy(archsim_run_list *list)
{
    archsim_workspace_destroy(list);
}

archsim_status archsim_run_store_default_path(char **out, archsim_error *err)
{
    *out = NULL;
    const char *folder = getenv("XDG_DATA_HOME");
    bool stated = folder && *folder == '/'; /* XDG has relative paths ignored */
    if (!stated)
        folder = getenv("HOME");
    if (!folder || !*folder)
        return archsim_fail(err, ARCHSIM_ERR_IO,
                            "neither XDG_DATA_HOME nor HOME is set; name a run store with --store");
    if (asprintf(out, "%s%s/archsim/runs.db", folder, stated ? "" : "/.local/share") >= 0)
        return ARCHSIM_OK;
    *out = NULL;
    return archsim_no_memory(err);
}

/* End the visit even if this fails. */
static archsim_status start(visit *call, const char *path, archsim_error *err)
{
    *call = (visit){.err = err};
    call->list = archsim_workspace_create(sizeof *call->list, &call->store);
    if (!call->list)
        return archsim_no_memory(err);
    call->list->subject = (archsim_subject){.machine = "", .algorithm = ""};
    char *default_path = NULL;
    if (!path)
        ARCHSIM_TRY(archsim_run_store_default_path(&default_path, err));
    call->list->path = archsim_workspace_text(call->store, path ? path : default_path);
    free(default_path);
    return ARCHSIM_OK;
}

static archsim_status open_for(visit *call, archsim_database_use use)
{
    return archsim_database_open(&call->database, call->list->path, archsim_run_schema, use,
                                 call->err);
}

static archsim_status end(visit *call, archsim_status status, archsim_run_list **out)
{
    if (status == ARCHSIM_OK) {
        call->list->run_count = call->runs.count;
        call->list->runs = archsim_arena_copy(&call->store->arena, call->runs.items,
                                              call->runs.count, sizeof *call->runs.items);
        call->store->failed |= !call->list->runs;
        status = archsim_workspace_finish(call->store, &call->list->subject, call->err);
    }
    status = archsim_database_close(&call->database, status, call->err);
    free(call->runs.items);
    free(call->values.items);
    *out = status == ARCHSIM_OK ? call->list : NULL;
    if (!*out)
        archsim_run_list_destroy(call->list);
    return status;
}

static archsim_status step(const visit *call, sqlite3_stmt *statement, bool *has_row)
{
    int code = sqlite3_step(statement);
    *has_row = code == SQLITE_ROW;
    ARCHSIM_TRY(archsim_database_check(&call->database, code, call->err));
    if (!*has_row)
        sqlite3_reset(statement);
    return ARCHSIM_OK;
}

static archsim_status prepare(const visit *call, const char *sql, sqlite3_stmt **out)
{
    return archsim_database_prepare(&call->database, sql, out, call->err);
}

static const char *text_at(const visit *call, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return archsim_workspace_text(call->store, text ? text : "");
}

static double number_at(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

/* Binding borrowed text allocates nothing, so it cannot fail. NULL binds NULL, and so does NaN. */
static void bind_text(sqlite3_stmt *statement, int column, const char *text)
{
    sqlite3_bind_text(statement, column + 1, text, -1, SQLITE_STATIC);
}

static void bind_whole(sqlite3_stmt *statement, int column, int64_t whole)
{
    sqlite3_bind_int64(statement, column + 1, whole);
}

static void bind_number(sqlite3_stmt *statement, int column, double number)
{
    sqlite3_bind_double(statement, column + 1, number);
}

static archsim_status read_values(visit *call, int64_t id, archsim_measured_run *run)
{
    if (!call->values_query)
        ARCHSIM_TRY(prepare(
            call, "SELECT name, text, number FROM parameters WHERE run = ? ORDER BY position",
            &call->values_query));
    sqlite3_stmt *row = call->values_query;
    bind_whole(row, 0, id);
    call->values.count = 0;
    for (bool found;;) {
        ARCHSIM_TRY(step(call, row, &found));
        if (!found)
            break;
        archsim_setting value = {text_at(call, row, 0), text_at(call, row, 1), number_at(row, 2)};
        if (!archsim_array_push(&call->values, value))
            return archsim_no_memory(call->err);
    }
    run->value_count = call->values.count;
    run->values = archsim_arena_copy(&call->store->arena, call->values.items, call->values.count,
                                     sizeof *run->values);
    return run->values ? ARCHSIM_OK : archsim_no_memory(call->err);
}

static bool has_value(const archsim_measured_run *run, const archsim_setting *wanted)
{
    const archsim_setting *own = archsim_run_value(run, wanted->name);
    return own && (own->number == archsim_setting_number(wanted) ||
                   (wanted->text && strcmp(own->text, wanted->text) == 0));
}

#define SELECT_RUNS "SELECT " COLUMNS ", id, added FROM runs "

/* Append the rows of a SELECT_RUNS that have the filter's values. */
static archsim_status read_runs(visit *call, sqlite3_stmt *row, const archsim_run_filter *filter)
{
    for (bool found;;) {
        ARCHSIM_TRY(step(call, row, &found));
        if (!found)
            return ARCHSIM_OK;
        archsim_stored_run stored = {.id = sqlite3_column_int64(row, EXTRA),
                                     .machine = text_at(call, row, MACHINE),
                                     .algorithm = text_at(call, row, ALGORITHM),
                                     .version = text_at(call, row, VERSION),
                                     .added = text_at(call, row, EXTRA + 1),
                                     .overhead_s = number_at(row, OVERHEAD),
                                     .run = {.seconds = number_at(row, SECONDS),
                                             .cores = sqlite3_column_int64(row, CORES),
                                             .threads = sqlite3_column_int64(row, THREADS),
                                             .per_node = sqlite3_column_int64(row, PER_NODE),
                                             .source = text_at(call, row, SOURCE),
                                             .line = sqlite3_column_int(row, LINE)}};
        ARCHSIM_TRY(read_values(call, stored.id, &stored.run));
        bool matches = true;
        for (size_t i = 0; i < filter->value_count; i++)
            matches &= has_value(&stored.run, &filter->values[i]);
        if (matches && !archsim_array_push(&call->runs, stored))
            return archsim_no_memory(call->err);
    }
}

static archsim_status find(visit *call, const archsim_run_filter *filter)
{
    ARCHSIM_TRY(open_for(call, ARCHSIM_DB_READ));
    if (!call->database.handle)
        return ARCHSIM_OK;
    sqlite3_stmt *query;
    ARCHSIM_TRY(prepare(call,
                        SELECT_RUNS "WHERE machine = ifnull(?, machine)"
                                    " AND algorithm = ifnull(?, algorithm)"
                                    " AND version = ifnull(?, version) AND ? IN (0, cores)"
                                    " ORDER BY id",
                        &query));
    bind_text(query, MACHINE, filter->machine);
    bind_text(query, ALGORITHM, filter->algorithm);
    bind_text(query, VERSION, filter->version);
    bind_whole(query, CORES, filter->cores);
    return read_runs(call, query, filter);
}

/* A filter that matches nothing may be misspelt. */
static archsim_status suggest(visit *call, const char *what, const char *wanted)
{
    if (!wanted || call->runs.count > 0 || !call->database.handle)
        return ARCHSIM_OK;
    sqlite3_stmt *row;
    ARCHSIM_TRY(prepare(
        call, archsim_workspace_printf(call->store, "SELECT DISTINCT %s FROM runs", what), &row));
    archsim_suggestion suggestion = {.wanted = wanted};
    for (bool found = true; found;) {
        ARCHSIM_TRY(step(call, row, &found));
        if (found)
            archsim_suggestion_offer(&suggestion, text_at(call, row, 0));
    }
    if (suggestion.nearest && strcmp(suggestion.nearest, wanted) != 0)
        archsim_workspace_note(call->store, "No run has the %s '%s'; did you mean '%s'?", what,
                               wanted, suggestion.nearest);
    return ARCHSIM_OK;
}

archsim_status archsim_run_store_list(const char *path, const archsim_run_filter *filter,
                                      archsim_run_list **out, archsim_error *err)
{
    const archsim_run_filter wanted = filter ? *filter : (archsim_run_filter){0};
    visit call;
    archsim_status status = start(&call, path, err);
    if (status == ARCHSIM_OK)
        status = find(&call, &wanted);
    if (status == ARCHSIM_OK)
        status = suggest(&call, "machine", wanted.machine);
    if (status == ARCHSIM_OK)
        status = suggest(&call, "algorithm", wanted.algorithm);
    return end(&call, status, out);
}

static void keep_version(visit *call, const char *algorithm, const char *wanted)
{
    const char *version = wanted ? wanted : "";
    for (size_t i = 0; !wanted && i < call->runs.count; i++) {
        if (strverscmp(call->runs.items[i].version, version) > 0)
            version = call->runs.items[i].version;
    }
    size_t kept = 0;
    for (size_t i = 0; i < call->runs.count; i++) {
        const archsim_stored_run *run = &call->runs.items[i];
        if (!*run->version || strcmp(run->version, version) == 0)
            call->runs.items[kept++] = *run;
    }
    size_t others = call->runs.count - kept;
    if (others > 0)
        archsim_workspace_note(call->store,
                               "Left out: %zu stored run%s of %s in other versions than %s; "
                               "--solver-version picks one.",
                               others, others == 1 ? "" : "s", algorithm, version);
    call->runs.count = kept;
}

archsim_status archsim_run_store_select(const char *path, const archsim_machine *machine,
                                        const archsim_algorithm *algorithm, const char *version,
                                        archsim_run_list **out, archsim_error *err)
{
    archsim_run_filter filter = {.machine = archsim_machine_name(machine),
                                 .algorithm = archsim_algorithm_name(algorithm)};
    visit call;
    archsim_status status = start(&call, path, err);
    if (status == ARCHSIM_OK)
        status = find(&call, &filter);
    else if (status == ARCHSIM_ERR_IO) /* without a home there is no default store to learn from */
        status = (call.list->path = "", ARCHSIM_OK);
    if (status == ARCHSIM_OK)
        keep_version(&call, filter.algorithm, version);
    return end(&call, status, out);
}

/* The statements that add runs. */
typedef struct {
    sqlite3_stmt *run, *value, *mark, *marked;
    size_t completed; /* known runs that gained a parameter */
} adder;

static archsim_status perform(const visit *call, sqlite3_stmt *statement)
{
    bool has_row;
    return step(call, statement, &has_row);
}

/* Values that the run has already stay as they are. */
static archsim_status add_values(const visit *call, const adder *sql, int64_t id,
                                 const archsim_measured_run *run)
{
    for (size_t i = 0; i < run->value_count; i++) {
        bind_whole(sql->value, 0, id);
        bind_text(sql->value, 1, run->values[i].name);
        bind_whole(sql->value, 2, (int64_t)i);
        bind_text(sql->value, 3, run->values[i].text);
        bind_number(sql->value, 4, run->values[i].number);
        ARCHSIM_TRY(perform(call, sql->value));
    }
    return ARCHSIM_OK;
}

static archsim_status add_marks(const visit *call, const adder *sql, int64_t id,
                                const archsim_new_run *added)
{
    const uint64_t marks[] = {added->content_mark, added->place_mark, added->report_mark};
    for (size_t i = 0; i < ARCHSIM_COUNT(marks) && marks[i]; i++) {
        bind_whole(sql->mark, 0, id);
        bind_whole(sql->mark, 1, (int64_t)marks[i]);
        ARCHSIM_TRY(perform(call, sql->mark));
    }
    return ARCHSIM_OK;
}

static bool contradicts(const archsim_measured_run *known, const archsim_measured_run *run)
{
    for (size_t i = 0; i < run->value_count; i++) {
        if (archsim_run_value(known, run->values[i].name) && !has_value(known, &run->values[i]))
            return true;
    }
    return known->cores != run->cores;
}

/* The first stored run that has one mark and lacks another; *id stays 0 if there is none. A row of
 * a table that comes again under other options is another run. */
static archsim_status find_marked(visit *call, const adder *sql, const archsim_new_run *added,
                                  uint64_t mark, uint64_t lacked, int64_t *id)
{
    bind_text(sql->marked, 0, added->stored.machine);
    bind_text(sql->marked, 1, added->stored.algorithm);
    bind_whole(sql->marked, 2, (int64_t)mark);
    bind_whole(sql->marked, 3, (int64_t)lacked);
    for (bool found = mark != 0; found && *id == 0;) {
        ARCHSIM_TRY(step(call, sql->marked, &found));
        if (!found)
            break;
        archsim_measured_run known = {.cores = sqlite3_column_int64(sql->marked, 1)};
        ARCHSIM_TRY(read_values(call, sqlite3_column_int64(sql->marked, 0), &known));
        if (added->report_mark || !contradicts(&known, &added->stored.run))
            *id = sqlite3_column_int64(sql->marked, 0);
    }
    sqlite3_reset(sql->marked);
    return ARCHSIM_OK;
}

static archsim_status insert(visit *call, const adder *sql, const archsim_new_run *added)
{
    archsim_stored_run stored = added->stored;
    const archsim_measured_run *run = &stored.run;
    sqlite3_stmt *row = sql->run;
    bind_text(row, MACHINE, stored.machine);
    bind_text(row, ALGORITHM, stored.algorithm);
    bind_text(row, VERSION, stored.version);
    bind_whole(row, CORES, run->cores);
    bind_whole(row, THREADS, run->threads);
    bind_whole(row, PER_NODE, run->per_node);
    bind_number(row, SECONDS, run->seconds);
    bind_number(row, OVERHEAD, stored.overhead_s);
    bind_text(row, SOURCE, run->source);
    bind_whole(row, LINE, run->line);
    ARCHSIM_TRY(perform(call, row));
    stored.id = sqlite3_column_int64(row, 0);
    stored.added = text_at(call, row, 1);
    stored.machine = call->list->subject.machine;
    ARCHSIM_TRY(perform(call, row));
    ARCHSIM_TRY(add_values(call, sql, stored.id, run));
    ARCHSIM_TRY(add_marks(call, sql, stored.id, added));
    return archsim_array_push(&call->runs, stored) ? ARCHSIM_OK : archsim_no_memory(call->err);
}

static archsim_status add_run(visit *call, adder *sql, const archsim_new_run *added)
{
    int64_t id = 0;
    ARCHSIM_TRY(find_marked(call, sql, added, added->content_mark, 0, &id));
    ARCHSIM_TRY(find_marked(call, sql, added, added->place_mark, 0, &id));
    if (id == 0) {
        ARCHSIM_TRY(find_marked(call, sql, added, added->partner_mark, added->report_mark, &id));
        if (id == 0)
            return insert(call, sql, added);
        ARCHSIM_TRY(add_marks(call, sql, id, added));
    }
    int changes = sqlite3_total_changes(call->database.handle);
    ARCHSIM_TRY(add_values(call, sql, id, &added->stored.run));
    sql->completed += sqlite3_total_changes(call->database.handle) != changes;
    call->list->known_count++;
    return ARCHSIM_OK;
}

/* The files are read before the store is locked. */
static archsim_status add(visit *call, archsim_intake *intake, const char *const *files,
                          size_t file_count)
{
    call->list->action = ARCHSIM_RUNS_ADDED;
    call->list->subject.machine =
        archsim_workspace_text(call->store, archsim_machine_name(intake->machine));
    ARCHSIM_TRY(archsim_intake_read(intake, files, file_count, call->err));
    ARCHSIM_TRY(open_for(call, ARCHSIM_DB_CREATE));
    adder sql = {0};
    ARCHSIM_TRY(prepare(call,
                        "INSERT INTO runs (" COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                        " RETURNING id, added",
                        &sql.run));
    ARCHSIM_TRY(prepare(call,
                        "INSERT OR IGNORE INTO parameters (run, name, position, text, number)"
                        " VALUES (?, ?, ?, ?, ?)",
                        &sql.value));
    ARCHSIM_TRY(prepare(call, "INSERT OR IGNORE INTO marks (run, mark) VALUES (?, ?)", &sql.mark));
    ARCHSIM_TRY(prepare(call,
                        "SELECT id, cores FROM marks JOIN runs ON id = run"
                        " WHERE machine = ? AND algorithm = ? AND mark = ?"
                        " AND NOT EXISTS (SELECT 1 FROM marks WHERE run = id AND mark = ?)",
                        &sql.marked));
    for (size_t i = 0; i < intake->runs.count; i++)
        ARCHSIM_TRY(add_run(call, &sql, &intake->runs.items[i]));
    if (sql.completed > 0)
        archsim_workspace_note(
            call->store, "%zu stored run%s gained the parameters that %s lacked.", sql.completed,
            sql.completed == 1 ? "" : "s", sql.completed == 1 ? "it" : "they");
    if (call->runs.count > 0)
        archsim_intake_note_unstated(intake);
    return ARCHSIM_OK;
}

archsim_status archsim_run_store_add(const char *path, const archsim_machine *machine,
                                     const char *const *files, size_t file_count,
                                     const archsim_run_facts *facts, archsim_run_list **out,
                                     archsim_error *err)
{
    visit call;
    archsim_status status = start(&call, path, err);
    archsim_intake intake = {
        .machine = machine, .facts = facts ? *facts : (archsim_run_facts){0}, .store = call.store};
    if (status == ARCHSIM_OK)
        status = add(&call, &intake, files, file_count);
    free(intake.runs.items);
    return end(&call, status, out);
}

static archsim_status remove_runs(visit *call, const int64_t *ids, size_t id_count)
{
    call->list->action = ARCHSIM_RUNS_REMOVED;
    ARCHSIM_TRY(open_for(call, ARCHSIM_DB_CHANGE));
    sqlite3_stmt *query = NULL, *deletion = NULL;
    if (call->database.handle) {
        ARCHSIM_TRY(prepare(call, SELECT_RUNS "WHERE id = ?", &query));
        ARCHSIM_TRY(prepare(call, "DELETE FROM runs WHERE id = ?", &deletion));
    }
    for (size_t i = 0; i < id_count; i++) {
        if (query) {
            bind_whole(query, 0, ids[i]);
            ARCHSIM_TRY(read_runs(call, query, &(archsim_run_filter){0}));
        }
        if (call->runs.count == i)
            return archsim_bad_input(call->err, (archsim_location){.file = call->list->path},
                                     "there is no run %" PRId64 ", so none was removed; 'archsim "
                                     "runs list' shows the ids",
                                     ids[i]);
        bind_whole(deletion, 0, ids[i]);
        ARCHSIM_TRY(perform(call, deletion));
    }
    return ARCHSIM_OK;
}

archsim_status archsim_run_store_remove(const char *path, const int64_t *ids, size_t id_count,
                                        archsim_run_list **out, archsim_error *err)
{
    visit call;
    archsim_status status = start(&call, path, err);
    if (status == ARCHSIM_OK)
        status = remove_runs(&call, ids, id_count);
    return end(&call, status, out);
}
