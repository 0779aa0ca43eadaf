/* TORQUE's table export: JobId, JobStarted, JobFinished, JobHostsFullText, Slots. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "plan/jobs/log.h"

enum {
    SUBMIT,
    ELIGIBLE,
    START,
    END,
    ID,
    HOSTS,
    CORES,
    COLUMNS
};

static const char *const names[COLUMNS] = {
    [SUBMIT] = "JobQueued JobSubmitted JobCreated",
    [ELIGIBLE] = "JobEligible",
    [START] = "JobStarted",
    [END] = "JobFinished",
    [ID] = "JobId",
    [HOSTS] = "JobHostsFullText",
    [CORES] = "Slots",
};

static bool claims(const char *line)
{
    for (const char *at = line; (at = strcasestr(at, "job")); at++) {
        if (archsim_name_position(names[START], at, strcspn(at, ",;\t\"")) >= 0)
            return true;
    }
    return strcasestr(line, names[START]) != NULL;
}

/* "" for a column that the table lacks, and for a database's NULL. */
static const char *cell(const archsim_table *table, int column)
{
    const char *text = column < 0 ? "" : archsim_table_text(table, column);
    return strcasecmp(text, "NULL") == 0 ? "" : text;
}

static void add_row(archsim_log_reader *reader, archsim_table *table, const int columns[COLUMNS])
{
    double times[ARCHSIM_LOG_TIMES];
    const char *texts[ARCHSIM_LOG_TIMES];
    for (int i = SUBMIT; i <= END; i++) {
        const char *text = cell(table, columns[i]);
        texts[i] = *text ? text : NULL;
    }
    if (!archsim_log_times(reader, texts, NAN, times))
        return;
    for (int i = SUBMIT; i <= END; i++)
        times[i] = times[i] > 0 ? times[i] : NAN;
    if (isnan(times[START]) || isnan(times[END])) {
        archsim_log_skip(reader, isnan(times[START]) ? ARCHSIM_SKIP_NEVER_STARTED
                                                     : ARCHSIM_SKIP_UNFINISHED);
        return;
    }
    const char *hosts = cell(table, columns[HOSTS]);
    if (*hosts && !archsim_log_add_pbs_hosts(reader, hosts, true)) {
        archsim_log_damaged(reader, "cannot read the hosts '%.40s'", hosts);
        return;
    }
    int64_t cores = archsim_log_host_cores(reader);
    if (*cell(table, columns[CORES]) && archsim_table_whole(table, columns[CORES], &cores, NULL)) {
        archsim_log_damaged(reader, "Slots is '%.40s', which is not a whole number",
                            cell(table, columns[CORES]));
        return;
    }
    archsim_log_add_job(reader, (archsim_logged_job){.id = cell(table, columns[ID]),
                                                     .submit_s = times[SUBMIT],
                                                     .eligible_s = times[ELIGIBLE],
                                                     .start_s = times[START],
                                                     .run_s = times[END] - times[START],
                                                     .cores = cores});
}

static archsim_status read_table(archsim_log_reader *reader, archsim_error *err)
{
    int columns[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        columns[i] = archsim_table_find(reader->table, names[i]);
        if (i == END || (i == CORES && columns[HOSTS] < 0))
            ARCHSIM_TRY(archsim_table_require(reader->table, names[i], &columns[i], err));
    }
    archsim_status status;
    while (archsim_log_next_row(reader, &status, err))
        add_row(reader, reader->table, columns);
    return status;
}

const archsim_log_format archsim_torque_table_format = {"TORQUE's table export", claims, read_table,
                                                        "JobStarted", NULL};
