/* Times, sizes and lists of hosts, as Slurm and PBS write them. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/text/lines.h"
#include "plan/jobs/log.h"

#define LATEST_ZERO_S 86400.0 /* a zero that was written as a date, in any zone */

enum {
    LONGEST_HOST = 256,
    MOST_SLOTS = 1 << 20 /* of one host */
};

bool archsim_log_times(archsim_log_reader *reader, const char *const texts[ARCHSIM_LOG_TIMES],
                       double span_s, double times[ARCHSIM_LOG_TIMES])
{
    double repeats_s[ARCHSIM_LOG_TIMES], latest_s = -INFINITY;
    for (int i = 0; i < ARCHSIM_LOG_TIMES; i++) {
        archsim_stamp stamp = {0};
        archsim_error why;
        if (texts[i] && archsim_stamp_parse_cell(texts[i], reader->zone, &reader->counts,
                                                 (archsim_location){0}, &stamp, &why)) {
            archsim_log_damaged(reader, "%s", why.message);
            return false;
        }
        times[i] = texts[i] ? (double)stamp.seconds : NAN;
        double exact_s; /* simulators' logs have fractions of seconds */
        if (texts[i] && archsim_bare_decimal(texts[i], &exact_s) && floor(exact_s) == times[i])
            times[i] = archsim_log_ticked(exact_s);
        repeats_s[i] = (double)stamp.repeat_s;
        if (times[i] < latest_s) {
            times[i] += repeats_s[i];
            repeats_s[i] = 0;
        }
        latest_s = fmax(latest_s, times[i]);
    }
    for (int i = 0; i < ARCHSIM_LOG_TIMES && latest_s > ARCHSIM_LOG_FIRST_DATE_S; i++)
        times[i] = times[i] < LATEST_ZERO_S ? NAN : times[i];
    double excess_s = times[ARCHSIM_LOG_END] - times[ARCHSIM_LOG_START] - span_s;
    if (excess_s > repeats_s[ARCHSIM_LOG_START] / 2)
        times[ARCHSIM_LOG_START] += repeats_s[ARCHSIM_LOG_START];
    if (-excess_s > repeats_s[ARCHSIM_LOG_END] / 2)
        times[ARCHSIM_LOG_END] += repeats_s[ARCHSIM_LOG_END];
    return true;
}

bool archsim_log_size(const char *text, double bare_bytes, double *bytes, const char **rest)
{
    static const char prefixes[] = "kmgtp";
    char *end;
    if (!archsim_is_digit(*text))
        return false;
    double number = strtod(text, &end);
    const char *prefix = *end ? strchr(prefixes, tolower((unsigned char)*end)) : NULL;
    *bytes = number * (prefix ? (double)(1ULL << 10 * (prefix - prefixes + 1)) : bare_bytes);
    *rest = end + (prefix != NULL);
    return *bytes < 1e30;
}

/* "3" or "3-7"; returns what follows, or NULL. */
static const char *read_range(const char *at, int64_t *low, int64_t *high)
{
    at = archsim_scan_digits(at, low);
    *high = *low;
    if (at && *at == '-')
        at = archsim_scan_digits(at + 1, high);
    return at && *high >= *low ? at : NULL;
}

typedef struct {
    archsim_log_reader *reader;
    int64_t room; /* for more hosts */
    char name[LONGEST_HOST];
} expansion;

/* Add every host of the pattern at `at`, after `length` bytes of a name. Returns its end. */
static const char *expand(expansion *e, const char *at, size_t length)
{
    size_t plain = strcspn(at, "[,'");
    if (length + plain + 24 > sizeof e->name)
        return NULL;
    memcpy(e->name + length, at, plain);
    length += plain;
    at += plain;
    if (*at != '[') {
        e->name[length] = '\0';
        archsim_log_add_host(e->reader, e->name, 1, -1);
        return length > 0 && e->room-- > 0 ? at : NULL;
    }
    const char *close = strchr(at, ']'), *end = NULL;
    while (close && at < close) {
        int64_t low, high;
        int width = (int)strspn(at + 1, "0123456789");
        if (!(at = read_range(at + 1, &low, &high)) || (*at != ',' && at != close))
            return NULL;
        for (int64_t number = low; number <= high; number++) {
            int digits = snprintf(e->name + length, 24, "%0*" PRId64, width, number);
            if (!(end = expand(e, close + 1, length + (size_t)digits)))
                return NULL;
        }
    }
    return end;
}

bool archsim_log_add_slurm_hosts(archsim_log_reader *reader, const char *list, int64_t cores)
{
    /* Hosts that outnumber the cores are forgotten, so there is no need to spell them all. */
    bool few_cores = cores < ARCHSIM_MAX_REPLAY_NODES;
    expansion e = {.reader = reader, .room = few_cores ? cores : ARCHSIM_MAX_REPLAY_NODES};
    const char *before_name = strncmp(list, "['", 2) == 0 ? "[' " : "";
    do {
        list = expand(&e, list + strspn(list, before_name), 0);
        if (list && *list == '\'')
            list++;
    } while (list && *list++ == ',');
    archsim_log_share_cores(reader, cores);
    return list != NULL || (few_cores && e.room < 0);
}

/* TORQUE calls the boards of the node comp06 comp06-0 and comp06-1; compute-0-1 is a node. */
static size_t without_board(const char *name, size_t length)
{
    if (length < 4 || name[length - 2] != '-' || !archsim_is_digit(name[length - 1]))
        return length;
    size_t stem = length - 2;
    while (stem > 1 && archsim_is_digit(name[stem - 1]))
        stem--;
    return stem < length - 2 && archsim_is_letter(name[stem - 1]) ? length - 2 : length;
}

bool archsim_log_add_pbs_hosts(archsim_log_reader *reader, const char *list, bool boards)
{
    const char *at = list;
    do {
        char name[LONGEST_HOST];
        size_t length = strcspn(at, "/+");
        if (length == 0 || length >= sizeof name)
            return false;
        size_t kept = boards ? without_board(at, length) : length;
        snprintf(name, sizeof name, "%.*s", (int)kept, at);
        at += length;
        int64_t cores = *at != '/', low, high = -1;
        while (*at == '/' || *at == ',') {
            if (!(at = read_range(at + 1, &low, &high)) || high >= MOST_SLOTS)
                return false;
            cores += high - low + 1;
        }
        bool numbered = *at != '*' && kept == length;
        if (*at == '*' && !(at = archsim_scan_digits(at + 1, &cores)))
            return false;
        archsim_log_add_host(reader, name, cores, numbered ? high : -1);
    } while (*at++ == '+');
    return at[-1] == '\0';
}
