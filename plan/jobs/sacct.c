#include "plan/jobs/sacct.h"

#include <math.h>
#include <strings.h>

#include "core/text/lines.h"
#include "core/text/words.h"

#define MIB 1048576.0
#define PER_CORE_FLAG_MIB 2147483648.0 /* some versions print this bit as part of ReqMem */
#define DAY_S 86400.0

typedef enum {
    OTHER,
    ID,
    SUBMIT, /* the four moments, in the order of archsim_log_times */
    ELIGIBLE,
    START,
    END,
    ELAPSED,
    SUSPENDED,
    WAIT,
    LIMIT,
    LIMIT_MINUTES,
    LIMIT_SECONDS,
    CORES,
    ASKED_CORES,
    NODES,
    MEMORY,
    RESOURCES,
    HOSTS,
    QUEUE,
    STATE,
    CLUSTER,
    NAME,
    FREE_TEXT,
    ROLES
} role;

#define DIGITS "0123456789"

/* The first name is sacct's. The others are those of its database and of published tables. */
static const struct {
    const char *names;
    const char *starts; /* a field that is not empty starts with one of these; NULL for any */
} roles[ROLES] = {
    [ID] = {"jobid jobidraw id_job job_number", DIGITS},
    [SUBMIT] = {"submit submit_time time_submit submission_time submitted submit_date "
                "queued_timestamp submit_timestamp",
                DIGITS "UN"},
    [ELIGIBLE] = {"eligible eligible_time time_eligible", DIGITS "UN"},
    [START] = {"start start_time time_start starting_time started start_date start_timestamp",
               DIGITS "UN"},
    [END] = {"end end_time time_end finish_time finished ended end_date end_timestamp",
             DIGITS "UN"},
    [ELAPSED] = {"elapsed elapsedraw elapsed_time run_time runtime_seconds execution_time duration "
                 "wallclock_used",
                 DIGITS "I"},
    [SUSPENDED] = {"suspended time_suspended", DIGITS "I"},
    [WAIT] = {"wait wait_time waiting_time", DIGITS},
    [LIMIT] = {"timelimit", DIGITS "UPI"},
    [LIMIT_MINUTES] = {"timelimitraw", DIGITS "UPI"},
    [LIMIT_SECONDS] = {"wallclock_req requested_time walltime_seconds", DIGITS "UPI"},
    /* The first such column counts: Batsim's allocated_processors, which follows, lists them. */
    [CORES] = {"ncpus alloccpus cpus cores ncores num_cpus num_cores processors nprocs procs "
               "cpu_num proccnt cpus_alloc num_cores_alloc cores_used processors_used "
               "allocated_processors "
               "number_of_allocated_processors requested_number_of_processors",
               DIGITS},
    [ASKED_CORES] = {"reqcpus cpus_req processors_req num_cores_req cores_requested "
                     "requested_processors requested_number_of_resources",
                     DIGITS},
    [NODES] =
        {"nnodes allocnodes nodes_alloc num_nodes num_nodes_alloc nodes_used node_num nodecnt",
         DIGITS},
    [MEMORY] = {"reqmem", DIGITS},
    [RESOURCES] = {"alloctres tres_alloc", NULL},
    [HOSTS] = {"nodelist", NULL},
    [QUEUE] = {"partition queue queue_name", NULL},
    [STATE] = {"state job_state", "BCDFNOPRST"},
    [CLUSTER] = {"cluster", NULL},
    [NAME] = {"jobname", NULL},
    [FREE_TEXT] = {"constraints comment admincomment systemcomment submitline workdir container "
                   "extra stdin stdout stderr",
                   NULL},
};

static role usual_role(const char *name, size_t length)
{
    for (role r = ID; r < ROLES; r++) {
        if (archsim_name_position(roles[r].names, name, length) >= 0)
            return r;
    }
    return OTHER;
}

/* A role that the user gives to one header is taken from any other. */
static role role_of(const archsim_job_log_options *options, const char *name, size_t length)
{
    role usual = usual_role(name, length);
    for (size_t i = 0; options && i < options->header_count; i++) {
        const char *field = options->headers[i], *mark = strchrnul(field, '=');
        role given = usual_role(field, (size_t)(mark - field));
        if (*mark && archsim_header_names(mark + 1, name, length))
            return given;
        usual = usual == given ? OTHER : usual;
    }
    return usual;
}

void archsim_sacct_name(archsim_sacct_columns *columns, const char *names, const char *separators)
{
    for (bool more = true; more && columns->count < ARCHSIM_SACCT_MOST_COLUMNS; more = *names++) {
        names += strspn(names, " \"");
        size_t length = strcspn(names, separators), plain = strcspn(names, "%\"([");
        columns->roles[columns->count++] =
            (unsigned char)role_of(columns->options, names, plain < length ? plain : length);
        names += length;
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
    for (size_t i = 0; i < columns->options->header_count; i++) {
        const char *given = columns->options->headers[i];
        role r = usual_role(given, strcspn(given, "="));
        if (r == OTHER || !strchr(given, '='))
            return archsim_fail(err, ARCHSIM_ERR_USAGE,
                                "--column %.80s: write FIELD=HEADER, where FIELD is one of "
                                "sacct's, such as submit, start, end, elapsed or ncpus",
                                given);
        if (!has(columns, r))
            return archsim_bad_input(err, location, "--column %.80s: there is no such header",
                                     given);
    }
    if (!has(columns, START) && !has(columns, SUBMIT))
        lacking = "Start";
    else if (!has(columns, ELAPSED) && !(has(columns, END) && has(columns, START)))
        lacking = has(columns, START) ? "End or Elapsed" : "Elapsed";
    else if (!has(columns, CORES) && !has(columns, ASKED_CORES) && !has(columns, RESOURCES))
        lacking = "NCPUS";
    if (!lacking)
        return ARCHSIM_OK;
    return archsim_bad_input(err, location,
                             "the columns lack %s\nName it as in --column %.*s=HEADER, or export "
                             "the log with: sacct -a -X -D -P -o jobid,partition,submit,eligible,"
                             "start,end,elapsed,suspended,ncpus,timelimit,reqmem,nodelist,state",
                             lacking, (int)strcspn(lacking, " "), lacking);
}

bool archsim_sacct_is_free(const archsim_sacct_columns *columns, int column)
{
    return columns->roles[column] >= NAME;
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
    double unit_s[ROLES];
    int column[ROLES];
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

/* SWF's -1, and words such as None, Unknown, Partition_Limit and null, stand for no value. */
static bool is_stated(const row *s, role r)
{
    const char *text = field(s, r);
    return *text && strcmp(text, "-1") != 0 && strcmp(text, "-1.0") != 0 &&
           !(archsim_is_letter(*text) && (strchr(roles[r].starts, *text) || (*text | 0x20) == 'n'));
}

/* Without -P, sacct ends a field that is too long for its column with a plus. */
static bool is_cut_short(const char *text)
{
    return *text && text[strlen(text) - 1] == '+';
}

/* A spreadsheet that saves dates as day numbers saves the durations that were clocks so too. */
static double bare_unit_s(const row *s, role r, double number)
{
    if (s->unit_s[r] > 0)
        return s->unit_s[r];
    if (s->reader->counts == ARCHSIM_COUNTS_DAYS && r <= LIMIT &&
        (number != floor(number) || (r == LIMIT && number < 10)))
        return DAY_S;
    return r == LIMIT || r == LIMIT_MINUTES ? 60 : 1;
}

/* Only the table's other cells can tell whether 3,600 has decimals or thousands. */
static bool is_spreadsheet_number(const row *s, const char *text)
{
    return s->reader->table && text[strspn(text, DIGITS)] &&
           !text[strspn(text, DIGITS ".,' Ee+\xc2\xa0\xe2\x80\xaf")] && !is_cut_short(text);
}

static bool read_amount(const row *s, role r, double *number)
{
    const char *text = field(s, r);
    *number = NAN;
    if (!is_stated(s, r))
        return true;
    if (is_spreadsheet_number(s, text)) {
        if (archsim_table_number(s->reader->table, s->column[r], number, &(bool){false}, NULL) !=
                ARCHSIM_OK ||
            !(*number < 1e15))
            return false;
    } else if (r >= CORES) {
        return read_count(text, number);
    } else if (!archsim_bare_decimal(text, number)) {
        return archsim_slurm_duration(text, number) || archsim_spelt_duration(text, number) > 0;
    }
    if (r >= CORES)
        return true;
    double unit_s = bare_unit_s(s, r, *number);
    *number = unit_s > 1 ? round(*number * unit_s) : *number;
    return true;
}

static bool read_amounts(const row *s, double numbers[ROLES])
{
    for (role r = ELAPSED; r <= NODES; r++) {
        if (r == WAIT && s->of[START])
            numbers[r] = NAN;
        else if (!read_amount(s, r, &numbers[r])) {
            archsim_log_damaged(
                s->reader, "cannot read '%.40s' as %.*s%s", field(s, r),
                (int)strcspn(roles[r].names, " "), roles[r].names,
                is_spreadsheet_number(s, field(s, r)) ? "; write it without thousands marks" : "");
            return false;
        }
    }
    return true;
}

/* One of "billing=8,cpu=8,mem=24000M", or of the database's "1=8,2=24000"; 0 if it is not there. */
static double resource(const row *s, const char *name, const char *number, double bare)
{
    const char *at = field(s, RESOURCES), *key = archsim_is_digit(*at) ? number : name, *rest;
    double amount;
    while (at && strncmp(at, key, strlen(key)) != 0)
        at = (at = strchr(at, ',')) ? at + 1 : NULL;
    return at && archsim_log_size(at + strlen(key), bare, &amount, &rest) ? amount : 0;
}

/* ReqMem ends in c for each core, in n for each node, and since Slurm 21.08 is the job's. */
static double memory_of(const row *s, double cores, double nodes)
{
    double bytes = resource(s, "mem=", "2=", MIB);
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
    double span_s = numbers[END] - numbers[START] - either(numbers[SUSPENDED], 0);
    /* Some tables' durations hold the wait too. */
    bool from_submit = numbers[ELAPSED] == numbers[END] - numbers[SUBMIT] && span_s >= 0;
    return from_submit || fabs(span_s - numbers[ELAPSED]) < 1 ? span_s
                                                              : either(numbers[ELAPSED], span_s);
}

static void add_job(const row *s, const double numbers[ROLES])
{
    archsim_log_reader *reader = s->reader;
    double cores = either(numbers[CORES], resource(s, "cpu=", "1=", 1));
    cores = round(fmin(cores > 0 ? cores : either(numbers[ASKED_CORES], 0), 1e15));
    const char *hosts = field(s, HOSTS);
    if (*hosts && !is_cut_short(hosts) &&
        !archsim_log_add_slurm_hosts(reader, hosts, (int64_t)cores)) {
        archsim_log_damaged(reader, "cannot read the nodes '%.40s'", hosts);
        return;
    }
    double nodes =
        either(numbers[NODES], fmax((double)(reader->log->slices.count - reader->row_slices), 1));
    double run_s = run_time(numbers);
    double start_s = either(numbers[START], numbers[SUBMIT] + numbers[WAIT]);
    /* Without hosts, nothing could confirm that a gap was a suspension. */
    double gap_s = *hosts ? archsim_log_gap_s(numbers[START], numbers[END], run_s) : 0;
    if (fmax(numbers[SUBMIT], numbers[START]) < ARCHSIM_LOG_FIRST_DATE_S)
        reader->log->dated = false;
    archsim_log_add_job(
        reader,
        (archsim_logged_job){.id = field(s, ID),
                             .queue = field(s, QUEUE),
                             .submit_s = numbers[SUBMIT],
                             .start_s = start_s,
                             .run_s = run_s,
                             .eligible_s = numbers[ELIGIBLE],
                             .suspended_s = either(numbers[SUSPENDED], gap_s),
                             .limit_s = either(either(numbers[LIMIT], numbers[LIMIT_MINUTES]),
                                               numbers[LIMIT_SECONDS]),
                             .memory_bytes = memory_of(s, cores, nodes),
                             .cores = (int64_t)cores});
}

/* A step is 12.batch or 12.0. Where that is cut off or not listed, it has no partition. */
static bool is_step(const row *s)
{
    const char *id = field(s, ID), *point = strchr(id, '.');
    /* A data frame writes job 12 as 12.0, and then no row of job 12 comes before it. */
    uint64_t job = archsim_hash_bytes(0, id, strcspn(id, ".")), last_job = s->reader->last_job;
    s->reader->last_job = job;
    if (point && s->reader->table && strcmp(point, ".0") == 0)
        return job == last_job;
    if (point) /* and not PBS's 12.server */
        return !archsim_is_letter(point[1]) || is_cut_short(id) ||
               archsim_words_find("batch extern interactive", point + 1) >= 0;
    if (*id && !is_cut_short(id))
        return false;
    return (s->of[QUEUE] && !*s->of[QUEUE]) ||
           archsim_words_find("batch extern", field(s, NAME)) >= 0;
}

/* A spreadsheet's last row may have a word for an id, and no times. */
static bool is_total(const row *s)
{
    return *field(s, ID) && !strpbrk(field(s, ID), DIGITS) && !*field(s, SUBMIT) &&
           !*field(s, START);
}

static void add_row(const row *s)
{
    if (is_step(s) || is_total(s)) {
        s->reader->log->other_records++;
        return;
    }
    double numbers[ROLES], span_s;
    const char *texts[ARCHSIM_LOG_TIMES];
    for (role r = SUBMIT; r <= END; r++)
        texts[r - SUBMIT] = is_stated(s, r) ? s->of[r] : NULL;
    if (!read_amount(s, ELAPSED, &span_s))
        span_s = NAN;
    if (!archsim_log_times(s->reader, texts, span_s, &numbers[SUBMIT]) || !read_amounts(s, numbers))
        return;
    const char *state = field(s, STATE);
    /* Older versions give a job that was cancelled in the queue that moment as its start. */
    bool withdrawn = strncasecmp(state, "CANCELLED", strlen("CANCELLED")) == 0 &&
                     !*field(s, HOSTS) && run_time(numbers) == 0;
    if (withdrawn || (s->of[START] && isnan(numbers[START])) || strcasecmp(state, "PENDING") == 0 ||
        strcmp(field(s, HOSTS), "None assigned") == 0 || strcmp(field(s, HOSTS), "[]") == 0)
        archsim_log_skip(s->reader, ARCHSIM_SKIP_NEVER_STARTED);
    else if ((s->of[END] && isnan(numbers[END])) || strcasecmp(state, "RUNNING") == 0)
        archsim_log_skip(s->reader, ARCHSIM_SKIP_UNFINISHED);
    else
        add_job(s, numbers);
}

void archsim_sacct_add_row(archsim_log_reader *reader, const archsim_sacct_columns *columns)
{
    row named = {.reader = reader};
    for (int i = columns->count; i-- > 0;) {
        named.of[columns->roles[i]] = columns->fields[i];
        named.unit_s[columns->roles[i]] = columns->unit_s[i];
        named.column[columns->roles[i]] = i;
    }
    archsim_log_set_cluster(reader, field(&named, CLUSTER));
    add_row(&named);
}

/* Without -P, with --delimiter, or saved from a spreadsheet, the output is a table. */

static bool claims_table(const char *line)
{
    archsim_sacct_columns columns = {0};
    archsim_sacct_name(&columns, line, strpbrk(line, ",;\t") ? ",;\t" : " ");
    return (has(&columns, START) || has(&columns, SUBMIT) || has(&columns, ID)) &&
           (has(&columns, CORES) || has(&columns, ASKED_CORES) || has(&columns, RESOURCES) ||
            has(&columns, END) || has(&columns, ELAPSED));
}

static archsim_status read_table(archsim_log_reader *reader, archsim_error *err)
{
    archsim_sacct_columns columns = {.options = reader->options};
    for (int i = 0; i < archsim_table_column_count(reader->table); i++)
        archsim_sacct_name(&columns, archsim_table_name(reader->table, i), "");
    for (int i = 0; i < columns.count; i++) {
        if (columns.roles[i] >= ELAPSED && columns.roles[i] <= LIMIT_SECONDS)
            columns.unit_s[i] = archsim_time_unit_s(archsim_table_unit(reader->table, i));
    }
    archsim_status status =
        archsim_sacct_check(&columns, archsim_table_location(reader->table), err);
    while (status == ARCHSIM_OK && archsim_log_next_row(reader, &status, err)) {
        for (int i = 0; i < columns.count; i++)
            columns.fields[i] = archsim_table_text(reader->table, i);
        archsim_sacct_add_row(reader, &columns);
    }
    return status;
}

static bool is_header(const void *reader, const char *name)
{
    return role_of(((const archsim_log_reader *)reader)->options, name, strlen(name)) != OTHER;
}

const archsim_log_format archsim_sacct_table_format = {"sacct's output", claims_table, read_table,
                                                       "start end ncpus", is_header};
