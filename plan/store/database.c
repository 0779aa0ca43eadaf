/*
 * The journal stays SQLite's default. WAL needs memory that all writers share, and jobs on a
 * cluster share only a file system.
 */
#include "plan/store/database.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

enum {
    APPLICATION_ID = 0x61726368, /* "arch" */
    PATIENCE_MS = 300000
};

archsim_status archsim_database_check(const archsim_database *database, int code,
                                      archsim_error *err)
{
    archsim_location location = {.file = database->path};
    switch (code) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return ARCHSIM_OK;
    case SQLITE_NOMEM:
        return archsim_no_memory(err);
    case SQLITE_NOTADB:
        return archsim_bad_input(err, location,
                                 "this is not a run store; name another with --store");
    case SQLITE_CORRUPT:
        return archsim_bad_input(err, location,
                                 "the run store is damaged; restore a copy, or move it away and "
                                 "add the runs again");
    default:
        return archsim_fail_at(err, ARCHSIM_ERR_IO, location, "cannot use the run store: %s",
                               sqlite3_errmsg(database->handle));
    }
}

archsim_status archsim_database_prepare(const archsim_database *database, const char *sql,
                                        sqlite3_stmt **out, archsim_error *err)
{
    return archsim_database_check(database,
                                  sqlite3_prepare_v2(database->handle, sql, -1, out, NULL), err);
}

static archsim_status execute(const archsim_database *database, const char *sql, archsim_error *err)
{
    return archsim_database_check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL),
                                  err);
}

static archsim_status read_version(const archsim_database *database, archsim_schema schema,
                                   int *version, archsim_error *err)
{
    sqlite3_stmt *query;
    ARCHSIM_TRY(archsim_database_prepare(
        database,
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version",
        &query, err));
    ARCHSIM_TRY(archsim_database_check(database, sqlite3_step(query), err));
    int owner = sqlite3_column_int(query, 0), tables = sqlite3_column_int(query, 2);
    *version = sqlite3_column_int(query, 1);
    sqlite3_finalize(query);
    bool is_blank = owner == 0 && *version == 0 && tables == 0;
    if (!is_blank && (owner != APPLICATION_ID || *version < 1))
        return archsim_database_check(database, SQLITE_NOTADB, err);
    if (*version > schema.version)
        return archsim_bad_input(err, (archsim_location){.file = database->path},
                                 "the run store has schema version %d, newer than this archsim's "
                                 "%d; upgrade archsim, or name another store with --store",
                                 *version, schema.version);
    return ARCHSIM_OK;
}

static archsim_status migrate(const archsim_database *database, archsim_schema schema, int from,
                              archsim_error *err)
{
    for (int version = from; version < schema.version; version++)
        ARCHSIM_TRY(execute(database, schema.steps[version], err));
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, schema.version);
    return execute(database, stamp, err);
}

/* The file may be read-only, or shared with an older archsim, so a reader migrates only a copy. */
static archsim_status move_to_memory(archsim_database *database, archsim_error *err)
{
    sqlite3 *file = database->handle;
    sqlite3_backup *backup = NULL;
    int code = sqlite3_open(":memory:", &database->handle);
    if (code == SQLITE_OK && (backup = sqlite3_backup_init(database->handle, "main", file, "main")))
        sqlite3_backup_step(backup, -1);
    code = backup ? sqlite3_backup_finish(backup) : SQLITE_NOMEM;
    sqlite3_close(file);
    ARCHSIM_TRY(archsim_database_check(database, code, err));
    return execute(database, "BEGIN", err);
}

static archsim_status begin(archsim_database *database, archsim_schema schema,
                            archsim_database_use use, archsim_error *err)
{
    /* A writer takes its lock first: SQLite does not wait to turn a reader into a writer. */
    int version;
    ARCHSIM_TRY(execute(database, use == ARCHSIM_DB_READ ? "BEGIN" : "BEGIN IMMEDIATE", err));
    ARCHSIM_TRY(read_version(database, schema, &version, err));
    if (version == schema.version)
        return ARCHSIM_OK;
    if (version == 0 && use != ARCHSIM_DB_CREATE)
        return archsim_database_close(database, ARCHSIM_OK, err);
    if (use == ARCHSIM_DB_READ)
        ARCHSIM_TRY(move_to_memory(database, err));
    return migrate(database, schema, version, err);
}

/* One that cannot be made shows when the file is opened. XDG asks for this mode. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

archsim_status archsim_database_open(archsim_database *database, const char *path,
                                     archsim_schema schema, archsim_database_use use,
                                     archsim_error *err)
{
    *database = (archsim_database){.path = path};
    if (!*path)
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "--store needs a file's name");
    if (use != ARCHSIM_DB_CREATE && access(path, F_OK) != 0 && errno == ENOENT)
        return ARCHSIM_OK;
    /* To SQLite, names such as ":memory:" and "file:x" are not files. */
    char *plain = sqlite3_mprintf("%s%s", *path == '/' ? "" : "./", path);
    if (!plain)
        return archsim_no_memory(err);
    /* A reader writes too, to undo what a killed writer left half done. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (use == ARCHSIM_DB_CREATE) {
        flags |= SQLITE_OPEN_CREATE;
        make_folders(plain);
    }
    int code = sqlite3_open_v2(plain, &database->handle, flags, NULL);
    sqlite3_free(plain);
    ARCHSIM_TRY(archsim_database_check(database, code, err));
    sqlite3_busy_timeout(database->handle, PATIENCE_MS);
    return begin(database, schema, use, err);
}

archsim_status archsim_database_close(archsim_database *database, archsim_status status,
                                      archsim_error *err)
{
    if (!database->handle)
        return status;
    for (sqlite3_stmt *left; (left = sqlite3_next_stmt(database->handle, NULL));)
        sqlite3_finalize(left);
    if (status == ARCHSIM_OK)
        status = execute(database, "COMMIT", err);
    sqlite3_close(database->handle);
    database->handle = NULL;
    return status;
}
