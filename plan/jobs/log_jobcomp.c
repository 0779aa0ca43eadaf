/* Slurm's job completion log, which clusters without its database keep: "JobId=12 Name=a ...". */
#include <string.h>

#include "plan/jobs/sacct.h"

static bool claims(const char *line)
{
    return strncmp(line, "JobId=", strlen("JobId=")) == 0;
}

/*
 * Each line names its own columns, nearly always as the last did, whose names' hashes are kept. A
 * word without = is the rest of a job's name or a folder.
 */
static void split(char *line, archsim_sacct_columns *columns, uint64_t *hashes)
{
    for (char *word; columns->count < ARCHSIM_SACCT_MOST_COLUMNS && (word = strsep(&line, " "));) {
        const char *name = strsep(&word, "=");
        if (!word)
            continue;
        int column = columns->count;
        uint64_t hash = archsim_hash_bytes(0, name, strlen(name));
        if (hash == hashes[column])
            columns->count++;
        else
            archsim_sacct_name(columns, name, "");
        hashes[column] = hash;
        columns->fields[column] = word;
    }
}

static archsim_status read_jobcomp(archsim_log_reader *reader, archsim_error *err)
{
    (void)err;
    archsim_sacct_columns columns = {.options = reader->options};
    uint64_t hashes[ARCHSIM_SACCT_MOST_COLUMNS] = {0};
    for (char *line; (line = archsim_log_next_line(reader));) {
        columns.count = 0;
        if (claims(line))
            split(line, &columns, hashes);
        if (archsim_sacct_check(&columns, reader->location, NULL) == ARCHSIM_OK)
            archsim_sacct_add_row(reader, &columns);
        else
            archsim_log_damaged(reader, "the line lacks JobId=, StartTime=, EndTime= or ProcCnt=");
    }
    return ARCHSIM_OK;
}

const archsim_log_format archsim_jobcomp_format = {"Slurm's job completion log", claims,
                                                   read_jobcomp, NULL, NULL};
