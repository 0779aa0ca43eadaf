#include "plan/power/export.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/text/stamp.h"
#include "core/text/table.h"
#include "core/text/words.h"

typedef enum {
    TIME,
    NODE,
    LOAD_PCT,
    LOAD,
    WATTS,
    ROLES
} role;

#define MOST_PCT 110 /* a monitor's rounding goes a little past 100 */
#define ROLE_NAMES "time, node, load_pct, load or watts"

/* The first header of each is the role's own name. */
static const char *const headers[ROLES] = {
    [TIME] = "time timestamp clock datetime date_time loadClock loadTime powerTimestamp date",
    [NODE] = "node host hostname host_name node_name server instance loadComp powerHostname",
    [LOAD_PCT] = "load_pct load_% load% cpu_pct cpu_% cpu% cpu_util utilisation utilization "
                 "cpu_utilisation cpu_utilization cpu_usage cpu_percent cpu_util_percent "
                 "cpu_usage_percent %cpu",
    [LOAD] = "load load_avg loadavg load_average load1 cpu_load loadValue loadValueRound",
    [WATTS] = "watts power power_w watt powerReading powerValue powerValueRound "
              "power_watts power_consumption power_usage power_draw average_power avg_power "
              "total_power node_power",
};

/* One --column. */
typedef struct {
    const char *text;
    const char *file; /* NULL for every table */
    const char *header;
    role role;
    bool used;
} mapping;

typedef struct {
    archsim_arena arena;
    mapping *mappings;
    size_t mapping_count;
    archsim_zone *zone;
    const archsim_export_sink *sink;
    archsim_export_summary *summary;
    archsim_error *err;

    archsim_table *table;
    int columns[ROLES]; /* -1 for none; LOAD has either kind of load */
    bool is_pct;        /* by the header */
    archsim_stamp_counts counts;
    bool has_fraction; /* of some time */
} reader;

static role role_of(const char *name)
{
    role found = 0;
    while (found < ROLES && archsim_words_find(headers[found], name) < 0)
        found++;
    return found;
}

/* As the table reader matches it: without a unit, and in one word. */
static void make_header(char *text)
{
    size_t length = strcspn(text, "([");
    while (length > 0 && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
    for (char *space = text; (space = strchr(space, ' '));)
        *space = '_';
}

static archsim_status read_mapping(reader *r, const char *text, mapping *out)
{
    char *name = archsim_arena_text(&r->arena, text);
    if (!name)
        return archsim_no_memory(r->err);
    char *header = name + strcspn(name, "=");
    if (*header)
        *header++ = '\0';
    *out = (mapping){.text = text, .header = header};
    char *colon = strrchr(name, ':');
    if (colon) {
        *colon = '\0';
        out->file = name;
        name = colon + 1;
    }
    out->role = role_of(name);
    make_header(header);
    if (out->role == ROLES || !*header)
        return archsim_fail(r->err, ARCHSIM_ERR_USAGE,
                            "--column %.80s: write ROLE=HEADER, where ROLE is " ROLE_NAMES, text);
    return ARCHSIM_OK;
}

static bool applies(const mapping *one, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !one->file || strcmp(one->file, path) == 0 ||
           (slash && strcmp(one->file, slash + 1) == 0);
}

static archsim_status open_table(reader *r, const char *path)
{
    const char *known = "";
    for (size_t i = 0; known && i < r->mapping_count; i++)
        known = archsim_arena_printf(&r->arena, "%s%s ", known, r->mappings[i].header);
    for (role i = ROLES; known && i-- > 0;)
        known = archsim_arena_printf(&r->arena, "%s%s%s", known, headers[i], i ? " " : "");
    if (!known)
        return archsim_no_memory(r->err);
    archsim_status status = archsim_table_open(path, known, &r->table, r->err);
    const char *extension = strrchr(path, '.');
    if (status == ARCHSIM_ERR_INPUT && extension && strcmp(extension, ".gz") == 0)
        return archsim_bad_input(r->err, (archsim_location){.file = path},
                                 "the file is packed; give <(zcat FILE) in its place");
    if (status == ARCHSIM_ERR_INPUT)
        archsim_error_append(r->err, "\nOther headers need --column ROLE=HEADER.");
    return status;
}

static bool is_taken(const reader *r, int column)
{
    for (role i = 0; i < ROLES; i++) {
        if (r->columns[i] == column)
            return true;
    }
    return false;
}

static archsim_status map_columns(reader *r, const char *path)
{
    for (role i = 0; i < ROLES; i++)
        r->columns[i] = -1;
    for (mapping *one = r->mappings; one < r->mappings + r->mapping_count; one++) {
        int column = applies(one, path) ? archsim_table_find(r->table, one->header) : -1;
        if (column < 0)
            continue;
        if (r->columns[one->role] != column && is_taken(r, column))
            return archsim_bad_input(r->err, archsim_table_location(r->table),
                                     "column '%s' is given two roles; say which file each is for, "
                                     "as in --column %s:%s",
                                     one->header, path, one->text);
        r->columns[one->role] = column;
        one->used = true;
    }
    return ARCHSIM_OK;
}

static archsim_status find_columns(reader *r, const char *path)
{
    int *columns = r->columns;
    ARCHSIM_TRY(map_columns(r, path));
    for (role i = 0; i < ROLES; i++) {
        int column = archsim_table_find(r->table, headers[i]);
        if (column < 0 && i == WATTS && (column = archsim_table_find(r->table, "power_kw kw")) >= 0)
            archsim_table_set_unit(r->table, column, "kW");
        if (columns[i] < 0 && !is_taken(r, column) && (i != LOAD_PCT || columns[LOAD] < 0))
            columns[i] = column;
    }
    if (columns[LOAD_PCT] >= 0)
        columns[LOAD] = columns[LOAD_PCT];
    r->is_pct = columns[LOAD_PCT] >= 0;
    bool both = columns[LOAD] >= 0 && columns[WATTS] >= 0;
    const char *lacking = NULL;
    if (columns[TIME] < 0 && !(both && r->sink->paired))
        lacking = r->sink->paired && columns[NODE] < 0 ? columns[LOAD] < 0 ? "load_pct" : "watts"
                                                       : "time";
    if (columns[LOAD] < 0 && columns[WATTS] < 0)
        lacking = "watts";
    if (!lacking)
        return ARCHSIM_OK;
    archsim_table_require(r->table, lacking, &(int){0}, r->err);
    archsim_error_append(r->err,
                         "\nName it with --column ROLE=HEADER, where ROLE is " ROLE_NAMES ".");
    return ARCHSIM_ERR_INPUT;
}

static bool is_missing(const char *text)
{
    static const char *const marks[] = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"};
    for (size_t i = 0; !isdigit((unsigned char)*text) && i < ARCHSIM_COUNT(marks); i++) {
        if (strcasecmp(text, marks[i]) == 0)
            return true;
    }
    return false;
}

static archsim_status read_load(reader *r, double *load)
{
    archsim_export_summary *summary = r->summary;
    int column = r->columns[LOAD];
    *load = NAN;
    if (column < 0 || is_missing(archsim_table_text(r->table, column)))
        return ARCHSIM_OK;
    double number;
    bool is_pct;
    ARCHSIM_TRY(archsim_table_number(r->table, column, &number, &is_pct, r->err));
    is_pct |= r->is_pct;
    if (summary->has_load && is_pct != summary->load_is_pct)
        return archsim_bad_input(r->err, archsim_table_location(r->table),
                                 "this load is %s, and those before it are not; give all in per "
                                 "cent, or all as load averages",
                                 is_pct ? "in per cent" : "a load average");
    if (is_pct && number > MOST_PCT)
        return archsim_bad_input(r->err, archsim_table_location(r->table),
                                 "a load of %g%% is more than the whole node; if it adds up cores, "
                                 "divide by their number, and if it is a total, remove the row",
                                 number);
    summary->has_load = true;
    summary->load_is_pct = is_pct;
    *load = number >= 0 ? number : NAN;
    return ARCHSIM_OK;
}

/* A sensor that has no reading gives 0 or -1. */
static archsim_status read_watts(reader *r, double *watts)
{
    int column = r->columns[WATTS];
    *watts = NAN;
    if (column < 0 || is_missing(archsim_table_text(r->table, column)))
        return ARCHSIM_OK;
    archsim_value value;
    ARCHSIM_TRY(archsim_table_quantity(r->table, column, ARCHSIM_POWER, "W", &value, r->err));
    r->summary->has_watts = true;
    *watts = archsim_value_real(value) > 0 ? archsim_value_real(value) : NAN;
    return ARCHSIM_OK;
}

static archsim_status read_row(reader *r, bool paired)
{
    const int *columns = r->columns;
    const archsim_export_sink *sink = r->sink;
    archsim_export_row row = {.node = ""};
    ARCHSIM_TRY(read_load(r, &row.load));
    ARCHSIM_TRY(read_watts(r, &row.watts));
    bool gap = (columns[LOAD] >= 0 && isnan(row.load)) || (columns[WATTS] >= 0 && isnan(row.watts));
    r->summary->rows++;
    r->summary->gaps += gap;
    if (paired)
        return gap || sink->paired(sink->context, row.load, row.watts) ? ARCHSIM_OK
                                                                       : archsim_no_memory(r->err);
    if (isnan(row.load) && isnan(row.watts))
        return ARCHSIM_OK;
    archsim_stamp stamp;
    const char *time = archsim_table_text(r->table, columns[TIME]);
    ARCHSIM_TRY(archsim_stamp_parse_cell(time, r->zone, &r->counts,
                                         archsim_table_location(r->table), &stamp, r->err));
    *(stamp.zoned ? &r->summary->zoned : &r->summary->unzoned) = true;
    row.seconds = stamp.seconds;
    r->has_fraction = r->has_fraction || strpbrk(time, ".,");
    if (columns[NODE] >= 0)
        row.node = archsim_table_text(r->table, columns[NODE]);
    return sink->timed(sink->context, &row) ? ARCHSIM_OK : archsim_no_memory(r->err);
}

static archsim_status read_table(reader *r, const char *path)
{
    const int *columns = r->columns;
    ARCHSIM_TRY(open_table(r, path));
    ARCHSIM_TRY(find_columns(r, path));
    bool paired = r->sink->paired && columns[LOAD] >= 0 && columns[WATTS] >= 0 &&
                  (columns[TIME] < 0 || columns[NODE] < 0);
    r->counts = ARCHSIM_COUNTS_UNSEEN;
    r->has_fraction = false;
    for (bool found = true; found;) {
        ARCHSIM_TRY(archsim_table_next_measurement(r->table, &found, r->err));
        if (found)
            ARCHSIM_TRY(read_row(r, paired));
    }
    if (r->counts == ARCHSIM_COUNTS_DAYS && !r->has_fraction)
        return archsim_bad_input(r->err, (archsim_location){.file = path},
                                 "the times may be seconds, or a spreadsheet's day numbers; write "
                                 "them as 2017-11-29 14:20:05");
    return ARCHSIM_OK;
}

static archsim_status read_all(reader *r, const char *const *paths, size_t path_count,
                               const archsim_monitoring_options *options)
{
    r->mappings = archsim_arena_alloc(&r->arena, options->column_count, sizeof *r->mappings);
    if (!r->mappings)
        return archsim_no_memory(r->err);
    for (; r->mapping_count < options->column_count; r->mapping_count++)
        ARCHSIM_TRY(
            read_mapping(r, options->columns[r->mapping_count], &r->mappings[r->mapping_count]));
    ARCHSIM_TRY(archsim_zone_create(options->timezone, &r->zone, r->err));
    for (size_t i = 0; i < path_count; i++) {
        archsim_table_destroy(r->table);
        r->table = NULL;
        ARCHSIM_TRY(read_table(r, paths[i]));
    }
    for (size_t i = 0; i < r->mapping_count; i++) {
        if (!r->mappings[i].used)
            return archsim_fail(r->err, ARCHSIM_ERR_INPUT,
                                "--column %.80s: no table has that header; check its spelling",
                                r->mappings[i].text);
    }
    return ARCHSIM_OK;
}

archsim_status archsim_exports_read(const char *const *paths, size_t path_count,
                                    const archsim_monitoring_options *options,
                                    const archsim_export_sink *sink,
                                    archsim_export_summary *summary, archsim_error *err)
{
    const archsim_monitoring_options defaults = {0};
    *summary = (archsim_export_summary){0};
    reader r = {.sink = sink, .summary = summary, .err = err};
    archsim_status status = read_all(&r, paths, path_count, options ? options : &defaults);
    archsim_table_destroy(r.table);
    archsim_zone_destroy(r.zone);
    archsim_arena_clear(&r.arena);
    return status;
}
