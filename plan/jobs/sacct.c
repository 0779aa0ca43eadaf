#include "plan/jobs/sacct.h"

#include <math.h>
#include <strings.h>

#include "core/text/lines.h"

#define MIB 1048576.0
#define PER_CORE_FLAG_MIB 2147483648.0 /* some versions print this bit as part of ReqMem */

typedef enum {
    OTHER,
    ID,
    SUBMIT,
    START,
    END,
    ELAPSED,
    ELAPSED_SECONDS,
    LIMIT,
    LIMIT_MINUTES,
    CORES,
    ASKED_CORES,
    NODES,
    MEMORY,
    RESOURCES,
    HOSTS,
    QUEUE,
    STATE,
    FREE_TEXT,
    ROLES
} role;

#define DIGITS "0123456789"

static const struct {
    const char *names;
    const char *starts; /* a field that is not empty starts with one of these; NULL for any */
} roles[ROLES] = {
    [ID] = {"jobid jobidraw", DIGITS},
    [SUBMIT] = {"submit", DIGITS "UN"},
    [START] = {"start", DIGITS "UN"},
    [END] = {"end", DIGITS "UN"},
    [ELAPSED] = {"elapsed", DIGITS "I"},
    [ELAPSED_SECONDS] = {"elapsedraw", DIGITS},
    [LIMIT] = {"timelimit", DIGITS "UPI"},
    [LIMIT_MINUTES] = {"timelimitraw", DIGITS "UPI"},
    [CORES] = {"ncpus alloccpus", DIGITS},
    [ASKED_CORES] = {"reqcpus", DIGITS},
    [NODES] = {"nnodes allocnodes", DIGITS},
    [MEMORY] = {"reqmem", DIGITS},
    [RESOURCES] = {"alloctres", NULL},
    [HOSTS] = {"nodelist", NULL},
    [QUEUE] = {"partition", NULL},
    [STATE] = {"state", "BCDFNOPRST"},
    [FREE_TEXT] = {"jobname constraints comment admincomment systemcomment submitline workdir "
                   "container extra stdin stdout stderr",
                   NULL},
};

static role role_of(const char *name, size_t length)
{
    for (role r = ID; r < ROLES; r++) {
        for (const char *known = roles[r].names; *known; known += *known == ' ') {
            size_t known_length = strcspn(known, " ");
            if (known_length == length && strncasecmp(known, name, length) == 0)
                return r;
            known += known_length;
        }
    }
    return OTHER;
}

void archsim_sacct_name(archsim_sacct_columns *columns, const char *names, const char *separators)
{
    for (bool more = true; more && columns->count < ARCHSIM_SACCT_MOST_COLUMNS; more = *names++) {
        names += strspn(names, " \"");
        columns->roles[columns->count++] =
            (unsigned char)role_of(names, strcspn(names, "|,;\t% \""));
        names += strcspn(names, separators);
    }
}

static bool has(const archsim_sacct_columns *columns, role r)
{
    return memchr(columns->roles, (int)r, (size_t)columns->count) != NULL;
}

bool archsim_sacct_is_header(const archsim_sacct_columns *columns)
{
    return has(columns, ID) || has(columns, START) || has(columns, SUBMIT) || has(columns, CORES);
}

archsim_status archsim_sacct_check(const archsim_sacct_columns *columns, archsim_location location,
                                   archsim_error *err)
{
    const char *lacking = NULL;
    if (!has(columns, START) && !has(columns, SUBMIT))
        lacking = "Start";
    else if (!has(columns, ELAPSED) && !has(columns, ELAPSED_SECONDS) &&
             !(has(columns, END) && has(columns, START)))
        lacking = has(columns, START) ? "End or Elapsed" : "Elapsed";
    else if (!has(columns, CORES) && !has(columns, ASKED_CORES) && !has(columns, RESOURCES))
        lacking = "NCPUS";
    if (!lacking)
        return ARCHSIM_OK;
    return archsim_bad_input(err, location,
                             "the columns lack %s\nExport the log with: sacct -a -X -P -o "
                             "jobid,submit,start,end,elapsed,ncpus,timelimit,reqmem,nodelist",
                             lacking);
}

bool archsim_sacct_is_free(const archsim_sacct_columns *columns, int column)
{
    return columns->roles[column] == FREE_TEXT;
}

bool archsim_sacct_admits(const archsim_sacct_columns *columns, int column, const char *text)
{
    role r = columns->roles[column];
    return *text ? !roles[r].starts || strchr(roles[r].starts, *text)
                 : r != ID && r != STATE && r != CORES;
}

typedef struct {
    archsim_log_reader *reader;
    const char *of[ROLES]; /* NULL where there is no such column */
} row;

static const char *field(const row *s, role r)
{
    return s->of[r] ? s->of[r] : "";
}

/* sacct shortens counts: 1.50K. */
static bool read_count(const char *text, double *count)
{
    const char *rest;
    return archsim_log_size(text, 1, count, &rest) && !*rest && *count < 1e15;
}

/* Words such as None, Unknown and Partition_Limit leave the number as it is. */
static bool read_field(const row *s, role r, double *number)
{
    const char *text = field(s, r);
    archsim_stamp stamp;
    if (!*text || (archsim_is_letter(*text) && strchr(roles[r].starts, *text)))
        return true;
    if (r == ELAPSED || r == LIMIT || r == LIMIT_MINUTES)
        return archsim_slurm_duration(text, number);
    if (r > END)
        return read_count(text, number);
    if (!archsim_stamp_read(text, s->reader->zone, &stamp))
        return false;
    *number = (double)stamp.seconds;
    return true;
}

/* One of "billing=8,cpu=8,mem=24000M"; 0 if it is not there. */
static double resource(const row *s, const char *key, double bare)
{
    const char *at = field(s, RESOURCES), *rest;
    double amount;
    while (at && strncmp(at, key, strlen(key)) != 0)
        at = (at = strchr(at, ',')) ? at + 1 : NULL;
    return at && archsim_log_size(at + strlen(key), bare, &amount, &rest) ? amount : 0;
}

/* ReqMem ends in c for each core, in n for each node, and since Slurm 21.08 is the job's. */
static double memory_of(const row *s, double cores, double nodes)
{
    double bytes = resource(s, "mem=", MIB);
    const char *per;
    if (bytes > 0)
        return bytes;
    if (!archsim_log_size(field(s, MEMORY), MIB, &bytes, &per))
        return 0;
    if (bytes >= PER_CORE_FLAG_MIB * MIB)
        return (bytes - PER_CORE_FLAG_MIB * MIB) * cores;
    return bytes * (*per == 'c' ? cores : *per == 'n' ? nodes : 1);
}

static double either(double first, double second)
{
    return isnan(first) ? second : first;
}

static double run_time(const double numbers[ROLES])
{
    return either(either(numbers[ELAPSED_SECONDS], numbers[ELAPSED]),
                  numbers[END] - numbers[START]);
}

static void add_job(const row *s, const double numbers[ROLES])
{
    archsim_log_reader *reader = s->reader;
    double cores = either(numbers[CORES], resource(s, "cpu=", 1));
    cores = round(fmin(cores > 0 ? cores : either(numbers[ASKED_CORES], 0), 1e15));
    const char *hosts = field(s, HOSTS);
    if (*hosts && !archsim_log_add_slurm_hosts(reader, hosts, (int64_t)cores)) {
        archsim_log_damaged(reader, "cannot read the nodes '%.40s'", hosts);
        return;
    }
    double nodes =
        either(numbers[NODES], fmax((double)(reader->log->slices.count - reader->row_slices), 1));
    archsim_log_add_job(
        reader, (archsim_logged_job){.id = field(s, ID),
                                     .queue = field(s, QUEUE),
                                     .submit_s = numbers[SUBMIT],
                                     .start_s = numbers[START],
                                     .run_s = run_time(numbers),
                                     .limit_s = either(numbers[LIMIT], numbers[LIMIT_MINUTES]),
                                     .memory_bytes = memory_of(s, cores, nodes),
                                     .cores = (int64_t)cores});
}

static void add_row(const row *s)
{
    if (strchr(field(s, ID), '.')) { /* a step: 12.batch, 12.0 */
        s->reader->log->other_records++;
        return;
    }
    double numbers[ROLES];
    for (role r = SUBMIT; r <= NODES; r++) {
        numbers[r] = NAN;
        if (!read_field(s, r, &numbers[r])) {
            archsim_log_damaged(s->reader, "cannot read '%.40s' as %.*s", field(s, r),
                                (int)strcspn(roles[r].names, " "), roles[r].names);
            return;
        }
    }
    const char *state = field(s, STATE);
    /* Older versions give a job that was cancelled in the queue that moment as its start. */
    bool withdrawn = strncmp(state, "CANCELLED", strlen("CANCELLED")) == 0 && !*field(s, HOSTS) &&
                     run_time(numbers) == 0;
    if (withdrawn || (s->of[START] && isnan(numbers[START])) || strcmp(state, "PENDING") == 0 ||
        strcmp(field(s, HOSTS), "None assigned") == 0)
        archsim_log_skip(s->reader, ARCHSIM_SKIP_NEVER_STARTED);
    else if ((s->of[END] && isnan(numbers[END])) || strcmp(state, "RUNNING") == 0)
        archsim_log_skip(s->reader, ARCHSIM_SKIP_UNFINISHED);
    else
        add_job(s, numbers);
}

void archsim_sacct_add_row(archsim_log_reader *reader, const archsim_sacct_columns *columns)
{
    row named = {.reader = reader};
    for (int i = columns->count; i-- > 0;)
        named.of[columns->roles[i]] = columns->fields[i];
    add_row(&named);
}

/* With --delimiter, or saved from a spreadsheet, the output is a table. */

static bool claims_table(const char *line)
{
    archsim_sacct_columns columns = {0};
    archsim_sacct_name(&columns, line, ",;\t");
    return (has(&columns, START) || has(&columns, SUBMIT)) &&
           (has(&columns, CORES) || has(&columns, ASKED_CORES) || has(&columns, RESOURCES));
}

static archsim_status read_table(archsim_log_reader *reader, archsim_error *err)
{
    archsim_sacct_columns columns = {0};
    for (int i = 0; i < archsim_table_column_count(reader->table); i++)
        archsim_sacct_name(&columns, archsim_table_name(reader->table, i), "");
    archsim_status status =
        archsim_sacct_check(&columns, archsim_table_location(reader->table), err);
    while (status == ARCHSIM_OK && archsim_log_next_row(reader, &status, err)) {
        for (int i = 0; i < columns.count; i++)
            columns.fields[i] = archsim_table_text(reader->table, i);
        archsim_sacct_add_row(reader, &columns);
    }
    return status;
}

const archsim_log_format archsim_sacct_table_format = {
    "sacct's output", claims_table, read_table, "start submit ncpus alloccpus reqcpus alloctres"};
