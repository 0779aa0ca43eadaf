/* Slurm's job completion log, which clusters without its database keep: "JobId=12 Name=a ...". */
#include <string.h>

#include "plan/jobs/sacct.h"

static bool claims(const char *line)
{
    return strncmp(line, "JobId=", strlen("JobId=")) == 0;
}

/* Each line names its own columns. A word without = is the rest of a name or a folder. */
static void split(char *line, archsim_sacct_columns *columns)
{
    for (char *word; columns->count < ARCHSIM_SACCT_MOST_COLUMNS && (word = strsep(&line, " "));) {
        const char *name = strsep(&word, "=");
        if (!word)
            continue;
        columns->fields[columns->count] = word;
        archsim_sacct_name(columns, name, "");
    }
}

static archsim_status read_jobcomp(archsim_log_reader *reader, archsim_error *err)
{
    (void)err;
    archsim_sacct_columns columns = {.options = reader->options};
    for (char *line; (line = archsim_log_next_line(reader));) {
        columns.count = 0;
        if (claims(line))
            split(line, &columns);
        if (archsim_sacct_check(&columns, reader->location, NULL) == ARCHSIM_OK)
            archsim_sacct_add_row(reader, &columns);
        else
            archsim_log_damaged(reader, "the line lacks JobId=, StartTime=, EndTime= or ProcCnt=");
    }
    return ARCHSIM_OK;
}

const archsim_log_format archsim_jobcomp_format = {"Slurm's job completion log", claims,
                                                   read_jobcomp, NULL, NULL};
