/* What the readers of meshes share. */
#ifndef ARCHSIM_ALGO_MESH_IMPORT_H
#define ARCHSIM_ALGO_MESH_IMPORT_H

#include "algo/mesh/scan.h"
#include "core/mapping/mesh/model.h"

typedef ARCHSIM_ARRAY(int32_t) archsim_indices;

/** Fills in the algorithm's model: its graph, its format and any geometry. */
typedef void archsim_mesh_parser(archsim_mesh_scanner *scanner, archsim_algorithm *algorithm);

archsim_status archsim_mesh_import(const archsim_algorithm_input *input, archsim_mesh_parser *parse,
                                   archsim_algorithm **out, archsim_error *err);

/** "file: text" as one of the algorithm's warnings. False when memory runs out. */
bool archsim_mesh_warn(archsim_algorithm *algorithm, const char *file, const char *text);

bool archsim_has_extension(const char *path, const char *extension);

#endif
