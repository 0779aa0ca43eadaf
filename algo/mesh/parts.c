/* A partition file, as gpmetis and `partition` write it: one rank on each line. */
#include "algo/mesh/import.h"
#include "algo/reader/import.h"

static void read_ranks(archsim_mesh_scanner *s, const archsim_mesh *mesh, int32_t *parts)
{
    int32_t count = 0;
    for (archsim_scan_skip_space(s); archsim_scanning(s) && s->at < s->end;
         archsim_scan_skip_space(s)) {
        if (*s->at == '%' || *s->at == '#') {
            archsim_scan_skip_line(s);
        } else if (count == mesh->cell_count) {
            archsim_scan_fault(s, "the mesh has only %d cells; is this its partition?", count);
        } else {
            parts[count++] =
                (int32_t)archsim_scan_whole(s, 0, 0, ARCHSIM_MAX_THREADS - 1, "the cell's rank");
            archsim_scan_end_line(s, "the cell's rank");
        }
    }
    if (count < mesh->cell_count)
        archsim_scan_fault(s, "the file has %d lines, and the mesh has %d cells; give one for each",
                           count, mesh->cell_count);
}

archsim_status archsim_mesh_read_parts(archsim_algorithm *algorithm, const char *path,
                                       archsim_error *err)
{
    if (!archsim_mesh_of(algorithm))
        return archsim_fail(err, ARCHSIM_ERR_USAGE, "a partition file needs a mesh, and %s is none",
                            algorithm->name);
    archsim_mesh *mesh = &((archsim_mesh_model *)algorithm->source_data)->mesh;
    archsim_algorithm_file file = {.path = archsim_arena_text(&algorithm->arena, path)};
    int32_t *parts =
        archsim_arena_alloc(&algorithm->arena, (size_t)mesh->cell_count, sizeof *parts);
    if (!parts || !file.path || !archsim_array_push(&algorithm->files, file))
        return archsim_no_memory(err);
    archsim_mesh_scanner scanner;
    if (archsim_mesh_scanner_open(&scanner, &(archsim_algorithm_input){.path = path}, err))
        read_ranks(&scanner, mesh, parts);
    ARCHSIM_TRY(archsim_mesh_scanner_close(&scanner));

    int32_t least = parts[0], most = parts[0];
    for (int32_t i = 0; i < mesh->cell_count; i++) {
        least = parts[i] < least ? parts[i] : least;
        most = parts[i] > most ? parts[i] : most;
    }
    if (least > 0 &&
        !archsim_mesh_warn(algorithm, path, "rank 0 has no cells; ranks count from 0, not 1"))
        return archsim_no_memory(err);
    ARCHSIM_TRY(archsim_import_processes(algorithm, most + 1, err));
    mesh->parts = parts;
    mesh->part_count = most + 1;
    return ARCHSIM_OK;
}
