/* The columns of sacct's output, and the job that a row of them is. */
#ifndef ARCHSIM_JOBS_SACCT_H
#define ARCHSIM_JOBS_SACCT_H

#include "plan/jobs/log.h"

enum {
    ARCHSIM_SACCT_MOST_COLUMNS = 256
};

/** Empty when zeroed. */
typedef struct {
    const archsim_job_log_options *options; /* for other headers; may be NULL */
    int count;
    unsigned char roles[ARCHSIM_SACCT_MOST_COLUMNS];
    double unit_s[ARCHSIM_SACCT_MOST_COLUMNS]; /* of a duration, if its header has one; else 0 */
    const char *fields[ARCHSIM_SACCT_MOST_COLUMNS]; /* of the current row */
} archsim_sacct_columns;

/** Add a column for each name in a list. A name may carry a width, as in jobname%30. */
void archsim_sacct_name(archsim_sacct_columns *columns, const char *names, const char *separators);

/** Whether the names were a header's, and not a row's fields. */
bool archsim_sacct_is_header(const archsim_sacct_columns *columns);

/** Refuse columns that do not make a job. */
archsim_status archsim_sacct_check(const archsim_sacct_columns *columns, archsim_location location,
                                   archsim_error *err);

/** Whether a column holds users' own text, and whether it could hold this one. */
bool archsim_sacct_is_free(const archsim_sacct_columns *columns, int column);
bool archsim_sacct_admits(const archsim_sacct_columns *columns, int column, const char *text);

void archsim_sacct_add_row(archsim_log_reader *reader, const archsim_sacct_columns *columns);

#endif
