/* A recording: the folder that the ranks write in, and their files joined into one trace. */
#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "algo/record/exchange.h"
#include "algo/record/launch.h"
#include "algo/trace/trace.h"
#include "core/base/file.h"
#include "core/base/meter.h"

enum {
    PEAK_SLOTS = 300,
    COPY_BYTES = 1 << 16
};

struct archsim_recording {
    archsim_arena arena;
    const char *folder;
    archsim_recording_totals totals;
    ARCHSIM_ARRAY(archsim_rank_tally) unmodelled;
};

static archsim_status first_core_peak(archsim_hardware *hardware, double *flops, archsim_error *err)
{
    archsim_slots cores = {0};
    if (archsim_hardware_node_count(hardware, "cpu") > 0)
        ARCHSIM_TRY(archsim_hardware_node(hardware, "cpu", 0, &cores, err));
    if (cores.count > 0)
        *flops =
            archsim_offered_rate(archsim_hardware_element(hardware, cores.first + cores.offsets[0]),
                                 "flop", ARCHSIM_DOUBLE);
    if (*flops > 0 && *flops < 1e15)
        return ARCHSIM_OK;
    return archsim_fail(err, ARCHSIM_ERR_INPUT,
                        "the machine has no core with a rate for 'flop'; name another, or none");
}

static archsim_status find_peak(const archsim_machine *machine, double *flops, archsim_error *err)
{
    if (!machine) {
        double rates[PEAK_SLOTS];
        archsim_measure_rates((archsim_exercise){.kind = ARCHSIM_DOUBLE_FLOPS}, archsim_clock_ns(),
                              rates, PEAK_SLOTS);
        *flops = archsim_undisturbed(rates, PEAK_SLOTS);
        return ARCHSIM_OK;
    }
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_hardware_configure(machine, 1, NULL, 0, &hardware, err));
    archsim_status status = first_core_peak(hardware, flops, err);
    archsim_hardware_destroy(hardware);
    return status;
}

static archsim_status make_folder(archsim_recording *recording, const char *within,
                                  archsim_error *err)
{
    char whole[PATH_MAX];
    if (!realpath(within, whole))
        return archsim_file_fail(within, "open", err);
    char *folder = archsim_arena_printf(&recording->arena, "%s/.archsim-record-XXXXXX", whole);
    if (!folder)
        return archsim_no_memory(err);
    return (recording->folder = mkdtemp(folder)) ? ARCHSIM_OK
                                                 : archsim_file_fail(within, "write", err);
}

static bool add_tally(archsim_recording *recording, archsim_rank_tally tally)
{
    tally.name[sizeof tally.name - 1] = '\0';
    for (size_t i = 0; i < recording->unmodelled.count; i++) {
        if (strcmp(recording->unmodelled.items[i].name, tally.name) == 0) {
            recording->unmodelled.items[i].calls += tally.calls;
            return true;
        }
    }
    return archsim_array_push(&recording->unmodelled, tally);
}

static archsim_status report_missing(const archsim_recording *recording, int rank,
                                     archsim_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, ARCHSIM_RECORD_ACTIONS, recording->folder, rank);
    if (access(path, F_OK) == 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "rank %d did not finish its trace; every rank must reach MPI_Finalize",
                            rank);
    if (rank == 0)
        return archsim_fail(
            err, ARCHSIM_ERR_INPUT,
            "the command made no MPI call that could be traced; its program must "
            "call MPI_Init, and link dynamically to the MPI that archsim was built with");
    return archsim_fail(
        err, ARCHSIM_ERR_INPUT,
        "rank %d was not traced; its node must see the output's folder, and get the "
        "variables LD_PRELOAD and " ARCHSIM_RECORD_VARIABLE " (with Open MPI, by -x)",
        rank);
}

static archsim_status add_summary(archsim_recording *recording, int rank, archsim_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, ARCHSIM_RECORD_SUMMARY, recording->folder, rank);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return report_missing(recording, rank, err);
    archsim_rank_summary summary;
    bool whole = fread(&summary, sizeof summary, 1, file) == 1 && summary.ranks > 0, stored = true;
    for (archsim_rank_tally tally; stored && fread(&tally, sizeof tally, 1, file) == 1;)
        stored = add_tally(recording, tally);
    fclose(file);
    if (!whole)
        return report_missing(recording, rank, err);
    archsim_recording_totals *totals = &recording->totals;
    totals->ranks = summary.ranks;
    totals->calls += summary.calls;
    totals->elapsed_s = fmax(totals->elapsed_s, 1e-9 * (double)summary.elapsed_ns);
    totals->compute_s += 1e-9 * (double)summary.compute_ns / (double)summary.ranks;
    totals->queued_s += 1e-9 * (double)summary.queued_ns / (double)summary.ranks;
    return stored ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status record(archsim_recording *recording, const archsim_record_options *options,
                             archsim_error *err)
{
    if (!options->command || !options->command[0])
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "there is no command to record");
    archsim_recording_totals *totals = &recording->totals;
    ARCHSIM_TRY(make_folder(recording, options->folder ? options->folder : ".", err));
    ARCHSIM_TRY(find_peak(options->machine, &totals->core_flops, err));
    ARCHSIM_TRY(archsim_record_launch(options, recording->folder, totals->core_flops,
                                      &recording->arena, err));
    char path[PATH_MAX];
    snprintf(path, sizeof path, ARCHSIM_RECORD_TWICE, recording->folder);
    if (access(path, F_OK) == 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "the command started more than one MPI job; record one at a time");
    for (int rank = 0; rank == 0 || rank < totals->ranks; rank++)
        ARCHSIM_TRY(add_summary(recording, rank, err));
    return ARCHSIM_OK;
}

archsim_status archsim_record_program(const archsim_record_options *options,
                                      archsim_recording **out, archsim_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return archsim_no_memory(err);
    archsim_status status = record(*out, options, err);
    if (status != ARCHSIM_OK) {
        archsim_recording_destroy(*out);
        *out = NULL;
    }
    return status;
}

archsim_recording_totals archsim_recording_summary(const archsim_recording *recording)
{
    return recording->totals;
}

const char *archsim_recording_unmodelled(const archsim_recording *recording, size_t index,
                                         int64_t *calls)
{
    if (index >= recording->unmodelled.count)
        return NULL;
    *calls = recording->unmodelled.items[index].calls;
    return recording->unmodelled.items[index].name;
}

static archsim_status copy_actions(const archsim_recording *recording, int rank, FILE *out,
                                   archsim_error *err)
{
    char path[PATH_MAX], bytes[COPY_BYTES];
    snprintf(path, sizeof path, ARCHSIM_RECORD_ACTIONS, recording->folder, rank);
    FILE *in = fopen(path, "rbe");
    if (!in)
        return archsim_file_fail(path, "open", err);
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, in)) > 0 && !ferror(out);)
        fwrite(bytes, 1, size, out);
    archsim_status status = ferror(in) ? archsim_file_fail(path, "read", err) : ARCHSIM_OK;
    fclose(in);
    return status;
}

/* The ranks start each line with its line break. */
archsim_status archsim_recording_write(const archsim_recording *recording, FILE *file,
                                       archsim_error *err)
{
    const archsim_recording_totals *totals = &recording->totals;
    fprintf(file, "# Recorded by archsim\n# elapsed_s %.9f\n# core_flops %.0f\n0 version %d",
            totals->elapsed_s, totals->core_flops, ARCHSIM_TRACE_VERSION);
    for (size_t i = 0; i < recording->unmodelled.count; i++)
        fprintf(file, "\n0 unmodelled %" PRId64 " %s", recording->unmodelled.items[i].calls,
                recording->unmodelled.items[i].name);
    for (int rank = 0; rank < totals->ranks; rank++)
        ARCHSIM_TRY(copy_actions(recording, rank, file, err));
    fputc('\n', file);
    return ARCHSIM_OK;
}

void archsim_recording_destroy(archsim_recording *recording)
{
    if (!recording)
        return;
    DIR *folder = recording->folder ? opendir(recording->folder) : NULL;
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
        rmdir(recording->folder);
    }
    free(recording->unmodelled.items);
    archsim_arena_clear(&recording->arena);
    free(recording);
}
