/* An input file for benchmarks. Its arrays are only a fill value, so they take no room. */
#include "algo/kwave/problem.h"
#include "archsim/version.h"
#include "core/base/array.h"
#include "core/base/file.h"
#include "core/base/hdf5_image.h"

#define SOUND_SPEED 1500.0
#define DENSITY 1000.0
#define SPACING 1e-4

enum {
    LAYER_POINTS = 10,
    LONGEST_CHUNK = 1024
};

typedef struct {
    hid_t file;
    bool failed;
} writer;

/* In HDF5's order: z, y, x. */
typedef struct {
    hsize_t of[3];
} shape;

static const shape scalar = {{1, 1, 1}};

static void put_text(writer *out, hid_t owner, const char *name, const char *text)
{
    hid_t type = H5Tcopy(H5T_C_S1), space = H5Screate(H5S_SCALAR);
    H5Tset_size(type, strlen(text) + 1);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    out->failed |= H5Awrite(attribute, type, text) < 0;
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
}

static void put(writer *out, const char *name, bool whole, shape size, double value)
{
    shape chunk = {{1, 1, size.of[2] < LONGEST_CHUNK ? size.of[2] : LONGEST_CHUNK}};
    chunk.of[1] = size.of[1] < LONGEST_CHUNK ? size.of[1] : LONGEST_CHUNK;
    hid_t space = H5Screate_simple(3, size.of, NULL), options = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(options, false);
    H5Pset_chunk(options, 3, chunk.of);
    out->failed |= H5Pset_fill_value(options, H5T_NATIVE_DOUBLE, &value) < 0;
    hid_t dataset = H5Dcreate2(out->file, name, whole ? H5T_STD_U64LE : H5T_IEEE_F32LE, space,
                               H5P_DEFAULT, options, H5P_DEFAULT);
    put_text(out, dataset, "data_type", whole ? "long" : "float");
    put_text(out, dataset, "domain_type", "real");
    H5Dclose(dataset);
    H5Pclose(options);
    H5Sclose(space);
}

static void put_whole(writer *out, const char *name, int64_t value)
{
    put(out, name, true, scalar, (double)value);
}

static void put_axes(writer *out, const archsim_kwave_problem *problem, shape medium)
{
    static const char *const names[][5] = {{"Nx", "dx", "pml_x_size", "pml_x_alpha", "rho0_sgx"},
                                           {"Ny", "dy", "pml_y_size", "pml_y_alpha", "rho0_sgy"},
                                           {"Nz", "dz", "pml_z_size", "pml_z_alpha", "rho0_sgz"}};
    for (int axis = 0; axis < 3; axis++) {
        int64_t points = archsim_kwave_fact(problem, axis);
        put_whole(out, names[axis][0], points);
        if (points == 1)
            continue;
        put(out, names[axis][1], false, scalar, SPACING);
        put_whole(out, names[axis][2], points / 4 < LAYER_POINTS ? points / 4 : LAYER_POINTS);
        put(out, names[axis][3], false, scalar, 2);
        put(out, names[axis][4], false, medium, DENSITY);
    }
}

static void put_sources(writer *out, const archsim_kwave_problem *problem, shape grid)
{
    put_whole(out, "transducer_source_flag", 0);
    put_whole(out, "p0_source_flag", 1);
    put(out, "p0_source_input", false, grid, 1);
    static const char *const terms[][2] = {{"p_source_flag", "p_source_input"},
                                           {"ux_source_flag", "ux_source_input"},
                                           {"uy_source_flag", "uy_source_input"},
                                           {"uz_source_flag", "uz_source_input"}};
    static const char *const kinds[][3] = {{"p_source_mode", "p_source_many", "p_source_index"},
                                           {"u_source_mode", "u_source_many", "u_source_index"}};
    for (int term = 0; term < (problem->nz > 1 ? 4 : 3); term++) {
        bool active = problem->source_steps > 0 && (term == 0 || term < problem->source_components);
        put_whole(out, terms[term][0], active ? problem->source_steps : 0);
        if (!active)
            continue;
        put(out, terms[term][1], false, (shape){{1, (hsize_t)problem->source_steps, 1}}, 1e-6);
        if (term > 1)
            continue;
        put_whole(out, kinds[term][0], 2);
        put_whole(out, kinds[term][1], 0);
        put_whole(out, kinds[term][2], 1);
    }
}

static void put_problem(writer *out, const archsim_kwave_problem *problem)
{
    static const char *const header[][2] = {{"created_by", "archsim " ARCHSIM_VERSION},
                                            {"creation_date", "not recorded"},
                                            {"file_description", "a benchmark"},
                                            {"file_type", "input"},
                                            {"major_version", "1"},
                                            {"minor_version", "2"}};
    for (size_t i = 0; i < ARCHSIM_COUNT(header); i++)
        put_text(out, out->file, header[i][0], header[i][1]);
    shape grid = {{(hsize_t)problem->nz, (hsize_t)problem->ny, (hsize_t)problem->nx}};
    shape medium = problem->heterogeneous ? grid : scalar;
    put_axes(out, problem, medium);
    put_whole(out, "Nt", problem->nt);
    put(out, "dt", false, scalar, 0.3 * SPACING / SOUND_SPEED);
    put_whole(out, "nonuniform_grid_flag", 0);
    put_whole(out, "axisymmetric_flag", problem->axisymmetric);
    put_whole(out, "nonlinear_flag", problem->nonlinear);
    /* The axisymmetric solver has only Stokes absorption. */
    int64_t absorbing = problem->absorbing && problem->axisymmetric ? 2 : problem->absorbing;
    put_whole(out, "absorbing_flag", absorbing);
    put(out, "c_ref", false, scalar, SOUND_SPEED);
    put(out, "c0", false, medium, SOUND_SPEED);
    put(out, "rho0", false, medium, DENSITY);
    if (problem->nonlinear)
        put(out, "BonA", false, medium, 5);
    if (absorbing) {
        put(out, "alpha_coeff", false, medium, 0.5);
        put(out, "alpha_power", false, scalar, absorbing == 1 ? 1.5 : 2);
    }
    hsize_t sensors = problem->sensor_points > 0 ? (hsize_t)problem->sensor_points : 1;
    put_whole(out, "sensor_mask_type", 0);
    put(out, "sensor_mask_index", true, (shape){{1, 1, sensors}}, 1);
    put_sources(out, problem, grid);
}

archsim_status archsim_kwave_write_input(const archsim_kwave_problem *problem, const char *path,
                                         archsim_error *err)
{
    for (int fact = 0; fact < ARCHSIM_KWAVE_FACTS; fact++) {
        if (archsim_kwave_fact(problem, fact) < (fact <= ARCHSIM_KWAVE_NT))
            return archsim_fail(err, ARCHSIM_ERR_USAGE, "the problem's %s is not set",
                                archsim_kwave_fact_name(fact));
    }
    archsim_outfile file = {0};
    ARCHSIM_TRY(archsim_outfile_open(path, &file, err));
    writer out = {0};
    H5E_BEGIN_TRY
    {
        out.file = archsim_hdf5_image_create(&out);
        put_problem(&out, problem);
        out.failed |= !archsim_hdf5_image_finish(out.file, file.stream);
    }
    H5E_END_TRY
    archsim_status status =
        out.failed ? archsim_fail(err, ARCHSIM_ERR_IO, "%s: HDF5 cannot hold this grid", path)
                   : archsim_outfile_commit(&file, 1, err);
    archsim_outfile_discard(&file);
    return status;
}
