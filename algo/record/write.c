/* Joining the ranks' files into one trace. They start each line with its line break. */
#include <inttypes.h>
#include <math.h>

#include "algo/record/recording.h"
#include "algo/trace/trace.h"
#include "core/base/file.h"

enum {
    COPY_BYTES = 1 << 16
};

/* Pages count whole, so a phase that picks a value from each would seem to draw more than any core
 * can. */
static const double most_bytes_s = 25e9;

/* A phase that nobody watched is like the others that run its function. */
static double memory_rate(const archsim_recording *recording, const archsim_recorded_phase *phase)
{
    double bytes = phase->touched_bytes, ns = phase->probed_ns;
    for (size_t i = 0; phase->probed_ns == 0 && phase->function && i < recording->phases.count;
         i++) {
        const archsim_recorded_phase *other = &recording->phases.items[i];
        if (other->function && strcmp(other->function, phase->function) == 0) {
            bytes += other->touched_bytes;
            ns += other->probed_ns;
        }
    }
    return ns > 0 ? fmin(1e9 * bytes / ns, most_bytes_s) : 0;
}

static void write_head(const archsim_recording *recording, FILE *file)
{
    const archsim_recording_totals *totals = &recording->totals;
    fprintf(file, "# Recorded by archsim\n# elapsed_s %.9f\n0 version %d", totals->elapsed_s,
            ARCHSIM_TRACE_VERSION);
    fprintf(file, "\n0 timed %.0f %.0f %s", totals->core_flops, recording->scalar_per_s,
            recording->machine ? recording->machine : recording->ranks[0].summary.host);
    if (totals->threads > 1)
        fprintf(file, "\n0 threads %" PRId64, totals->threads);
    for (size_t i = 0; i < recording->labels.count; i++)
        fprintf(file, "\n0 label %s", recording->labels.items[i]);
    for (size_t i = 0; i < recording->unmodelled.count; i++)
        fprintf(file, "\n0 unmodelled %" PRId64 " %s", recording->unmodelled.items[i].count,
                recording->unmodelled.items[i].name);
    for (size_t i = 0; i < recording->phases.count; i++) {
        const archsim_recorded_phase *phase = &recording->phases.items[i];
        fprintf(file, "\n0 phase %zu %" PRIu64 " %.0f %s %s", i + 1, phase->site >> 16,
                memory_rate(recording, phase), *phase->caller ? phase->caller : "?",
                phase->function ? phase->function : "");
    }
}

static void write_stretch(const archsim_recording *recording, int rank, archsim_stretch stretch,
                          FILE *out)
{
    double flops_per_ns = 1e-9 * recording->totals.core_flops;
    fprintf(out, "\n%d compute %" PRId64 " %" PRIu32, rank,
            (int64_t)(flops_per_ns * (double)stretch.own_ns), stretch.phase + 1);
    if (stretch.helpers_ns > 0)
        fprintf(out, " %" PRId64, (int64_t)(flops_per_ns * (double)stretch.helpers_ns));
}

static archsim_status copy(const archsim_recording *recording, int rank, const char *path,
                           FILE *out, archsim_error *err)
{
    FILE *in = fopen(path, "rbe");
    if (!in)
        return archsim_file_fail(path, "open", err);
    const archsim_recorded_rank *recorded = &recording->ranks[rank];
    char bytes[COPY_BYTES];
    size_t next = 0;
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, in)) > 0 && !ferror(out);) {
        for (const char *at = bytes, *end = bytes + size, *mark; at < end; at = mark + 1) {
            mark = memchr(at, ARCHSIM_RECORD_STRETCH_MARK, (size_t)(end - at));
            fwrite(at, 1, (size_t)((mark ? mark : end) - at), out);
            if (!mark)
                break;
            if (next < recorded->stretch_count)
                write_stretch(recording, rank, recorded->stretches[next++], out);
        }
    }
    archsim_status status = ferror(in) ? archsim_file_fail(path, "read", err) : ARCHSIM_OK;
    fclose(in);
    return status;
}

archsim_status archsim_recording_write(const archsim_recording *recording, FILE *file,
                                       archsim_error *err)
{
    char path[PATH_MAX];
    write_head(recording, file);
    for (int rank = 0; rank < recording->totals.ranks; rank++) {
        snprintf(path, sizeof path, ARCHSIM_RECORD_GROUPS, recording->folder, rank);
        ARCHSIM_TRY(copy(recording, rank, path, file, err));
    }
    for (int rank = 0; rank < recording->totals.ranks; rank++) {
        fprintf(file, "\n%d memory %" PRId64, rank, recording->ranks[rank].summary.memory_bytes);
        snprintf(path, sizeof path, ARCHSIM_RECORD_ACTIONS, recording->folder, rank);
        ARCHSIM_TRY(copy(recording, rank, path, file, err));
    }
    fputc('\n', file);
    return ARCHSIM_OK;
}
