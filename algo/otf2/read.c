/* An OTF2 archive as an algorithm: it is respelt as a recorded trace, and read as one. */
#include <inttypes.h>
#include <stdlib.h>

#include "algo/otf2/archive.h"
#include "algo/reader/readers.h"
#include "algo/trace/trace.h"

archsim_status archsim_otf2_check(const archsim_otf2_archive *archive, OTF2_ErrorCode code,
                                  const char *what)
{
    if (code == OTF2_SUCCESS)
        return ARCHSIM_OK;
    return archsim_bad_input(archive->err, archive->location,
                             "cannot read the archive's %s: %s; copy its whole folder", what,
                             OTF2_Error_GetDescription(code));
}

static OTF2_ErrorCode keep_quiet(void *data, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    return code;
}

/* Anchor files are all called alike, so their folders name the runs. */
static const char *folder_name(archsim_otf2_archive *archive)
{
    char *path = realpath(archive->location.file, NULL), *slash = path ? strrchr(path, '/') : NULL;
    if (slash)
        *slash = '\0';
    const char *name =
        archsim_arena_text(&archive->arena, slash && *path ? basename(path) : "otf2");
    free(path);
    return name;
}

/* A folder called heat.n=24 gives the label n. */
static void write_labels(const char *name, FILE *out)
{
    for (const char *mark = name; (mark = strchr(mark, '=')); mark++) {
        const char *start = mark;
        while (start > name && !strchr(".,- =", start[-1]))
            start--;
        char *end;
        double value = strtod(mark + 1, &end);
        if (end > mark + 1 && value >= 0 && value < 1e18 &&
            archsim_is_label_name(start, (size_t)(mark - start)))
            fprintf(out, "0 label %.*s %.17g\n", (int)(mark - start), start, value);
    }
}

static archsim_status warn(const archsim_otf2_archive *archive, archsim_algorithm *algorithm,
                           int64_t count, const char *before, const char *what)
{
    if (count == 0)
        return ARCHSIM_OK;
    return archsim_algorithm_warn(algorithm, archive->err, "%s: %s%s, %" PRId64 " time%s",
                                  archive->location.file, before, what, count,
                                  count == 1 ? "" : "s");
}

static archsim_status warn_of_gaps(archsim_otf2_archive *archive, archsim_algorithm *algorithm)
{
    archsim_otf2_region *regions = archive->regions.items;
    for (size_t i = 0; i < archive->regions.count; i++) {
        for (size_t j = i + 1; regions[i].omitted > 0 && j < archive->regions.count; j++) {
            if (regions[j].hash == regions[i].hash) {
                regions[i].omitted += regions[j].omitted;
                regions[j].omitted = 0;
            }
        }
        ARCHSIM_TRY(
            warn(archive, algorithm, regions[i].omitted, "not modelled: ", regions[i].name));
    }
    ARCHSIM_TRY(warn(archive, algorithm, archive->threads > 1 && !archive->forks,
                     "not modelled: ", "the work of each rank's other threads"));
    ARCHSIM_TRY(warn(archive, algorithm, archive->pauses,
                     "not modelled: ", "what a rank did while measurement was off"));
    ARCHSIM_TRY(warn(archive, algorithm, archive->guessed,
                     "not recorded, so inferred: ", "the sender of a receive"));
    return warn(archive, algorithm, archive->spread_out,
                "not recorded, so taken to be even: ", "the shares of an uneven collective");
}

static archsim_status read_as_trace(archsim_otf2_archive *archive, archsim_algorithm **out)
{
    const char *name = folder_name(archive);
    char *text = NULL;
    size_t size = 0;
    FILE *lines = name ? open_memstream(&text, &size) : NULL;
    if (!lines)
        return archsim_no_memory(archive->err);
    write_labels(name, lines);
    archsim_otf2_write(archive, lines);
    bool written = !ferror(lines);
    written &= fclose(lines) == 0;
    archsim_algorithm_input input = {archive->location.file, text, size, true, false};
    archsim_status status =
        written ? archsim_trace_read(&input, out, archive->err) : archsim_no_memory(archive->err);
    free(text);
    ARCHSIM_TRY(status);
    ((archsim_trace *)(*out)->source_data)->is_binary = true;
    for (size_t i = 0; i < (*out)->operations.count; i++)
        (*out)->operations.items[i].location.line = 0;
    (*out)->name = archsim_arena_text(&(*out)->arena, name);
    return (*out)->name ? warn_of_gaps(archive, *out) : archsim_no_memory(archive->err);
}

static archsim_status read_archive(archsim_otf2_archive *archive, archsim_algorithm **out)
{
    archive->reader = OTF2_Reader_Open(archive->location.file);
    if (!archive->reader)
        return archsim_bad_input(archive->err, archive->location,
                                 "this OTF2 anchor file is damaged, newer than OTF2 " OTF2_VERSION
                                 " reads, or has a name that does not end in .otf2");
    ARCHSIM_TRY(archsim_otf2_check(
        archive, OTF2_Reader_SetSerialCollectiveCallbacks(archive->reader), "anchor file"));
    char *creator = NULL;
    OTF2_Reader_GetCreator(archive->reader, &creator);
    archive->by_scorep = creator && strstr(creator, "Score-P");
    free(creator);
    ARCHSIM_TRY(archsim_otf2_read_definitions(archive));
    ARCHSIM_TRY(archsim_otf2_read_events(archive));
    ARCHSIM_TRY(archsim_otf2_guess_receives(archive));
    return read_as_trace(archive, out);
}

archsim_status archsim_otf2_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err)
{
    archsim_otf2_archive archive = {.location.file = input->path, .err = err};
    OTF2_ErrorCallback former = OTF2_Error_RegisterCallback(keep_quiet, NULL);
    archsim_status status = read_archive(&archive, out);
    if (archive.reader)
        OTF2_Reader_Close(archive.reader);
    OTF2_Error_RegisterCallback(former, NULL);
    for (int32_t rank = 0; rank < archive.rank_count; rank++)
        free(archive.ranks[rank].steps.items);
    free(archive.regions.items);
    free(archive.comms.items);
    free(archive.phases.items);
    archsim_map_clear(&archive.region_numbers);
    archsim_map_clear(&archive.comm_numbers);
    archsim_map_clear(&archive.phase_numbers);
    archsim_arena_clear(&archive.arena);
    return status;
}
