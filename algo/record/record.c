/* A recording: its labels, the speed of its cores, and the folder that the ranks write in. */
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "algo/record/launch.h"
#include "algo/record/recording.h"
#include "algo/trace/trace.h"
#include "core/base/file.h"
#include "core/base/meter.h"
#include "core/machine/machine.h"

enum {
    PEAK_SLOTS = 300
};

static archsim_status first_core_speeds(archsim_hardware *hardware, archsim_recording *recording,
                                        archsim_error *err)
{
    double *flops = &recording->totals.core_flops;
    archsim_slots cores = {0};
    if (archsim_hardware_node_count(hardware, "cpu") > 0)
        ARCHSIM_TRY(archsim_hardware_node(hardware, "cpu", 0, &cores, err));
    if (cores.count > 0) {
        archsim_element first = cores.first + cores.offsets[0];
        *flops =
            archsim_offered_rate(archsim_hardware_element(hardware, first), "flop", ARCHSIM_DOUBLE);
        recording->scalar_per_s = archsim_offered_rate(archsim_hardware_element(hardware, first),
                                                       "scalar", ARCHSIM_UNTYPED);
    }
    if (*flops > 0 && *flops < 1e15)
        return ARCHSIM_OK;
    return archsim_fail(err, ARCHSIM_ERR_INPUT,
                        "the machine has no core with a rate for 'flop'; name another, or none");
}

static archsim_status find_speeds(const archsim_machine *machine, archsim_recording *recording,
                                  archsim_error *err)
{
    if (!machine) {
        double rates[PEAK_SLOTS];
        archsim_measure_rates((archsim_exercise){.kind = ARCHSIM_DOUBLE_FLOPS}, archsim_clock_ns(),
                              rates, PEAK_SLOTS);
        recording->totals.core_flops = archsim_undisturbed(rates, PEAK_SLOTS);
        recording->scalar_per_s = archsim_measure_scalar();
        return ARCHSIM_OK;
    }
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_hardware_configure(machine, 1, NULL, 0, &hardware, err));
    archsim_status status = first_core_speeds(hardware, recording, err);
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

static archsim_status keep_label(archsim_recording *recording, const archsim_setting *label,
                                 archsim_error *err)
{
    archsim_value value = {.real = label->number};
    if (!archsim_is_label_name(label->name, strlen(label->name)))
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "'%s' cannot be a label; use letters, digits and _, and none of procs, "
                            "cores, threads and rank, which the recording knows by itself",
                            label->name);
    if (label->text ? archsim_quantity_parse(label->text, ARCHSIM_NUMBER, (archsim_location){0},
                                             &value, NULL) != ARCHSIM_OK ||
                          archsim_value_real(value) < 0
                    : !(label->number >= 0))
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "the label %s needs a plain number, 0 or more, as in -D steps=40",
                            label->name);
    const char *text =
        archsim_arena_printf(&recording->arena, "%s %.15g", label->name, archsim_value_real(value));
    return text && archsim_array_push(&recording->labels, text) ? ARCHSIM_OK
                                                                : archsim_no_memory(err);
}

static archsim_status record(archsim_recording *recording, const archsim_record_options *options,
                             archsim_error *err)
{
    if (!options->command || !options->command[0])
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "there is no command to record");
    for (size_t i = 0; i < options->label_count; i++)
        ARCHSIM_TRY(keep_label(recording, &options->labels[i], err));
    if (options->machine &&
        !(recording->machine = archsim_arena_text(&recording->arena, options->machine->name)))
        return archsim_no_memory(err);
    ARCHSIM_TRY(make_folder(recording, options->folder ? options->folder : ".", err));
    ARCHSIM_TRY(find_speeds(options->machine, recording, err));
    ARCHSIM_TRY(archsim_record_launch(options, recording->folder, &recording->arena, err));
    char path[PATH_MAX];
    snprintf(path, sizeof path, ARCHSIM_RECORD_TWICE, recording->folder);
    if (access(path, F_OK) == 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "the command started more than one MPI job; record one at a time");
    return archsim_recording_gather(recording, err);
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
    *calls = recording->unmodelled.items[index].count;
    return recording->unmodelled.items[index].name;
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
    for (int rank = 0; rank < recording->totals.ranks; rank++) {
        const archsim_recorded_rank *recorded = &recording->ranks[rank];
        if (recorded->stretches)
            munmap(recorded->stretches, recorded->stretch_count * sizeof *recorded->stretches);
    }
    free(recording->labels.items);
    free(recording->phases.items);
    archsim_map_clear(&recording->phase_numbers);
    archsim_map_clear(&recording->samples);
    free(recording->unmodelled.items);
    archsim_arena_clear(&recording->arena);
    free(recording);
}
