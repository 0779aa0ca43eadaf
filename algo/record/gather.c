/* Reading the ranks' summaries, notes and stretches. */
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "algo/record/recording.h"
#include "core/base/file.h"

/* Ranks that waited for a core for more than this share of their computing shared it. */
static const double shared_core = 0.1;
static const double least_threaded = 0.03; /* of the computing */

typedef ARCHSIM_ARRAY(uint32_t) numbering;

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

static archsim_status read_summary(const archsim_recording *recording, int rank,
                                   archsim_rank_summary *summary, archsim_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, ARCHSIM_RECORD_SUMMARY, recording->folder, rank);
    FILE *file = fopen(path, "rbe");
    bool whole = file && fread(summary, sizeof *summary, 1, file) == 1 && summary->ranks > 0;
    if (file)
        fclose(file);
    return whole ? ARCHSIM_OK : report_missing(recording, rank, err);
}

static bool add_unmodelled(archsim_recording *recording, const archsim_rank_note *note)
{
    for (size_t i = 0; i < recording->unmodelled.count; i++) {
        if (strcmp(recording->unmodelled.items[i].name, note->name) == 0) {
            recording->unmodelled.items[i].count += note->count;
            return true;
        }
    }
    return archsim_array_push(&recording->unmodelled, *note);
}

static bool add_phase(archsim_recording *recording, const archsim_rank_note *note, numbering *own)
{
    uint64_t key = archsim_hash(note->after, note->before);
    int64_t number = archsim_map_find(&recording->phase_numbers, key);
    if (number < 0) {
        number = (int64_t)recording->phases.count;
        archsim_recorded_phase phase = {
            .site = note->before, .caller = archsim_arena_text(&recording->arena, note->name)};
        if (!phase.caller || !archsim_array_push(&recording->phases, phase) ||
            !archsim_map_put(&recording->phase_numbers, key, number))
            return false;
    }
    recording->phases.items[number].touched_bytes += note->touched_bytes;
    recording->phases.items[number].probed_ns += note->probed_ns;
    return archsim_array_push(own, (uint32_t)number);
}

static bool add_samples(archsim_recording *recording, const archsim_rank_note *note,
                        uint32_t number)
{
    archsim_recorded_phase *phase = &recording->phases.items[number];
    uint64_t key = archsim_hash_bytes(number, note->name, strlen(note->name));
    int64_t before = archsim_map_find(&recording->samples, key);
    int64_t samples = (before < 0 ? 0 : before) + note->count;
    if (samples > phase->samples) {
        phase->samples = samples;
        if (!(phase->function = archsim_arena_text(&recording->arena, note->name)))
            return false;
    }
    return archsim_map_put(&recording->samples, key, samples);
}

static archsim_status read_notes(archsim_recording *recording, int rank, numbering *own,
                                 archsim_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, ARCHSIM_RECORD_NOTES, recording->folder, rank);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return archsim_file_fail(path, "open", err);
    bool stored = true;
    for (archsim_rank_note note; stored && fread(&note, sizeof note, 1, file) == 1;) {
        note.name[sizeof note.name - 1] = '\0';
        for (char *c = note.name; *c; c++) {
            if ((unsigned char)*c <= '#')
                *c = '_'; /* it is one word of a line */
        }
        if (note.kind == ARCHSIM_NOTE_UNMODELLED)
            stored = add_unmodelled(recording, &note);
        else if (note.kind == ARCHSIM_NOTE_PHASE)
            stored = add_phase(recording, &note, own);
        else if (note.phase < own->count)
            stored = add_samples(recording, &note, own->items[note.phase]);
    }
    fclose(file);
    return stored ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status map_stretches(archsim_recording *recording, int rank, const numbering *own,
                                    archsim_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, ARCHSIM_RECORD_STRETCHES, recording->folder, rank);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return archsim_file_fail(path, "open", err);
    struct stat about = {0};
    fstat(file, &about);
    archsim_stretch *stretches =
        mmap(NULL, (size_t)about.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    close(file);
    if (stretches == MAP_FAILED)
        return archsim_file_fail(path, "read", err);
    archsim_recorded_rank *recorded = &recording->ranks[rank];
    recorded->stretches = stretches;
    recorded->stretch_count = (size_t)about.st_size / sizeof *stretches;
    for (size_t i = 0; i < recorded->stretch_count; i++) {
        if (stretches[i].phase >= own->count)
            return report_missing(recording, rank, err);
        stretches[i].phase = own->items[stretches[i].phase];
    }
    return ARCHSIM_OK;
}

static archsim_status gather_rank(archsim_recording *recording, int rank, archsim_error *err)
{
    archsim_rank_summary *summary = &recording->ranks[rank].summary;
    ARCHSIM_TRY(read_summary(recording, rank, summary, err));
    archsim_recording_totals *totals = &recording->totals;
    double mean = 1e-9 / (double)totals->ranks;
    totals->calls += summary->calls;
    totals->threads = summary->threads > totals->threads ? summary->threads : totals->threads;
    totals->elapsed_s = fmax(totals->elapsed_s, 1e-9 * (double)summary->elapsed_ns);
    totals->queued_s += mean * (double)summary->queued_ns;
    totals->asleep_s += mean * (double)summary->asleep_ns;
    totals->io_s += mean * (double)summary->io_ns;
    numbering own = {0};
    archsim_status status = read_notes(recording, rank, &own, err);
    if (status == ARCHSIM_OK)
        status = map_stretches(recording, rank, &own, err);
    free(own.items);
    return status;
}

static double mean_compute_s(const archsim_recording *recording)
{
    double sum_ns = 0;
    for (int rank = 0; rank < recording->totals.ranks; rank++) {
        const archsim_recorded_rank *recorded = &recording->ranks[rank];
        for (size_t i = 0; i < recorded->stretch_count; i++)
            sum_ns += (double)(recorded->stretches[i].own_ns + recorded->stretches[i].helpers_ns);
    }
    return 1e-9 * sum_ns / (double)recording->totals.ranks;
}

/* Threads that did next to nothing were the MPI library's. */
static void drop_idle_threads(archsim_recording *recording, double compute_s)
{
    double helpers_ns = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int rank = 0; rank < recording->totals.ranks; rank++) {
            const archsim_recorded_rank *recorded = &recording->ranks[rank];
            for (size_t i = 0; i < recorded->stretch_count; i++) {
                helpers_ns += pass == 0 ? (double)recorded->stretches[i].helpers_ns : 0;
                recorded->stretches[i].helpers_ns *= (float)(pass == 0);
            }
        }
        if (1e-9 * helpers_ns > least_threaded * compute_s * (double)recording->totals.ranks)
            return;
    }
    recording->totals.threads = 1;
}

archsim_status archsim_recording_gather(archsim_recording *recording, archsim_error *err)
{
    archsim_recording_totals *totals = &recording->totals;
    archsim_rank_summary first;
    ARCHSIM_TRY(read_summary(recording, 0, &first, err));
    recording->ranks =
        archsim_arena_alloc(&recording->arena, (size_t)first.ranks, sizeof *recording->ranks);
    if (!recording->ranks)
        return archsim_no_memory(err);
    totals->ranks = first.ranks;
    for (int rank = 0; rank < totals->ranks; rank++)
        ARCHSIM_TRY(gather_rank(recording, rank, err));
    if (totals->threads > 1)
        drop_idle_threads(recording, mean_compute_s(recording));
    double measured_s = mean_compute_s(recording), scalar_per_s;
    bool is_shared = totals->queued_s > shared_core * measured_s;
    if (!archsim_recording_speed(recording, &scalar_per_s) ||
        (is_shared && !archsim_recording_smooth(recording, scalar_per_s)))
        return archsim_no_memory(err);
    /* What was measured before the run is of one moment, which may have been a slow one. */
    if (!recording->machine && scalar_per_s > (is_shared ? 0 : recording->scalar_per_s))
        recording->scalar_per_s = scalar_per_s;
    totals->compute_s = mean_compute_s(recording);
    totals->disturbance_s = measured_s - totals->compute_s;
    return ARCHSIM_OK;
}
