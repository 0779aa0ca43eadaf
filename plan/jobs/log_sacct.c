/*
 * The output of sacct -P. It escapes nothing, so a job's name may hold | and its submit line may
 * hold line breaks. Such a row is aligned so that its typed fields look as they should.
 */
#include <stdlib.h>
#include <string.h>

#include "plan/jobs/sacct.h"

enum {
    MOST_SURPLUS = 255, /* of separators in one row */
    MOST_ROW_BYTES = 1 << 16
};

typedef struct {
    archsim_log_reader *reader;
    archsim_sacct_columns columns;
    char *pieces[ARCHSIM_SACCT_MOST_COLUMNS + MOST_SURPLUS];
    int piece_count;
    bool open; /* the pieces may be the start of a row whose free text goes on in the next line */
    bool tried[ARCHSIM_SACCT_MOST_COLUMNS][MOST_SURPLUS + 1];
    char *header; /* to know it again where files were joined */
    ARCHSIM_ARRAY(char) pending, text;
    size_t restart; /* the latest pending line that may itself begin a row */
    int pending_line, pending_lines, lines_before_restart;
} sacct;

static bool claims(const char *line)
{
    const char *first = strchr(line, '|');
    return first && strchr(first + 1, '|') && *line != '#';
}

/* Give the columns from this one on their pieces, `surplus` of which earlier ones took. */
static bool align(sacct *s, int column, int surplus)
{
    int piece = column + surplus, left = s->piece_count - piece;
    if (column == s->columns.count)
        return left == 0 || (left == 1 && !*s->pieces[piece]); /* sacct -p ends a row with | */
    if (left == 0 || surplus > MOST_SURPLUS || s->tried[column][surplus])
        return false;
    s->tried[column][surplus] = true;
    s->columns.fields[column] = s->pieces[piece];
    if (!archsim_sacct_admits(&s->columns, column, s->pieces[piece]))
        return false;
    bool is_free = archsim_sacct_is_free(&s->columns, column);
    s->open |= is_free;
    for (int more = 0; more < (is_free ? left : 1); more++) {
        if (align(s, column + 1, surplus + more))
            return true;
    }
    return false;
}

/* Whether the text is a whole row; if so, its fields are set. */
static bool split(sacct *s, const char *row)
{
    size_t size = strlen(row) + 1;
    s->open = false;
    if (!archsim_array_reserve(&s->text, size)) {
        s->reader->failed = true;
        return false;
    }
    char *rest = memcpy(s->text.items, row, size);
    for (s->piece_count = 0; rest && s->piece_count < s->columns.count + MOST_SURPLUS;)
        s->pieces[s->piece_count++] = strsep(&rest, "|");
    if (s->piece_count == s->columns.count) {
        memcpy(s->columns.fields, s->pieces, (size_t)s->columns.count * sizeof *s->columns.fields);
        return true;
    }
    memset(s->tried, 0, (size_t)s->columns.count * sizeof *s->tried);
    return !rest && align(s, 0, 0);
}

static void drop_pending(sacct *s, int lines)
{
    int line = s->reader->location.line;
    s->reader->location.line = s->pending_line;
    for (; lines > 0; lines--)
        archsim_log_damaged(s->reader, "the row does not match the %d columns", s->columns.count);
    s->reader->location.line = line;
    s->pending.count = s->restart = 0;
    s->pending_lines = s->lines_before_restart = 0;
}

static bool extend_pending(sacct *s, const char *line)
{
    size_t length = strlen(line);
    if (!archsim_array_reserve(&s->pending, s->pending.count + length + 1)) {
        s->reader->failed = true;
        return false;
    }
    memcpy(s->pending.items + s->pending.count, line, length + 1);
    s->pending.count += length;
    if (s->pending_lines++ == 0)
        s->pending_line = s->reader->location.line;
    return true;
}

/* Of the ways in which the latest lines form a row, the shortest wins; the lines before are lost.
 */
static void add_line(sacct *s, const char *line)
{
    size_t offset = s->pending.count;
    int lost = s->pending_lines;
    bool whole = split(s, line), may_begin = s->open;
    if (!whole && extend_pending(s, line)) {
        whole = s->restart > 0 && split(s, s->pending.items + s->restart);
        lost = whole ? s->lines_before_restart : 0;
        whole = whole || split(s, s->pending.items);
    }
    if (whole) {
        drop_pending(s, lost);
        archsim_sacct_add_row(s->reader, &s->columns);
    } else if (!s->open || s->pending.count > MOST_ROW_BYTES) {
        drop_pending(s, s->pending_lines);
    } else if (may_begin) {
        s->restart = offset;
        s->lines_before_restart = s->pending_lines - 1;
    }
}

static archsim_status read_lines(sacct *s, archsim_error *err)
{
    archsim_log_reader *reader = s->reader;
    const char *line = archsim_log_next_line(reader);
    while (line && !claims(line))
        line = archsim_log_next_line(reader);
    if (!line)
        return ARCHSIM_OK;
    s->columns.options = reader->options;
    archsim_sacct_name(&s->columns, line, "|");
    bool headed = archsim_sacct_is_header(&s->columns);
    if (headed && !(s->header = strdup(line)))
        return archsim_no_memory(err);
    if (!headed && !reader->options->columns)
        return archsim_bad_input(err, reader->location,
                                 "this output of sacct has no header\nName its columns as sacct's "
                                 "--format did, as in --columns jobid,submit,start,end,ncpus");
    if (!headed) {
        s->columns.count = 0;
        archsim_sacct_name(&s->columns, reader->options->columns, ",|");
    }
    ARCHSIM_TRY(archsim_sacct_check(&s->columns, reader->location, err));
    for (; line; line = archsim_log_next_line(reader)) {
        if (!headed || strcmp(line, s->header) != 0)
            add_line(s, line);
    }
    drop_pending(s, s->pending_lines);
    return ARCHSIM_OK;
}

static archsim_status read_sacct(archsim_log_reader *reader, archsim_error *err)
{
    sacct *s = calloc(1, sizeof *s);
    if (!s)
        return archsim_no_memory(err);
    s->reader = reader;
    archsim_status status = read_lines(s, err);
    free(s->header);
    free(s->pending.items);
    free(s->text.items);
    free(s);
    return status;
}

const archsim_log_format archsim_sacct_format = {"sacct's output", claims, read_sacct, NULL, NULL};
