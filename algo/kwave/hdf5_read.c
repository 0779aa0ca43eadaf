/* k-Wave's input and output files, from their scalars, attributes and the shapes of their arrays.
 */
#include <hdf5.h>
#include <math.h>
#include <stdlib.h>

#include "algo/kwave/problem.h"
#include "core/base/array.h"
#include "core/base/file.h"
#include "core/base/map.h"

#define MAGIC "\211HDF\r\n\032\n"
#define LONGEST_SIDE 1e6
#define LARGEST_COUNT 1e15

enum {
    NEWEST_MINOR_VERSION = 2,
    CORRECTED_MODE = 2, /* of a source; it takes two more FFTs */
    CORNER_NUMBERS = 6,
    MOST_CUBOIDS = 1000000
};

typedef struct {
    archsim_location location;
    hid_t file;
    archsim_error *err;
} reader;

typedef struct {
    char text[256];
} attribute_text;

bool archsim_is_hdf5(const char *path)
{
    FILE *file = archsim_file_is_regular(path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char head[sizeof MAGIC - 1];
    bool found = fread(head, sizeof head, 1, file) == 1 && memcmp(head, MAGIC, sizeof head) == 0;
    fclose(file);
    return found;
}

static void copy_text(hid_t attribute, hid_t type, attribute_text *out)
{
    if (H5Tis_variable_str(type) > 0) {
        char *text = NULL;
        if (H5Aread(attribute, type, &text) >= 0 && text)
            snprintf(out->text, sizeof out->text, "%s", text);
        H5free_memory(text);
    } else if (H5Tset_size(type, sizeof out->text) < 0 ||
               H5Tset_strpad(type, H5T_STR_NULLTERM) < 0 ||
               H5Aread(attribute, type, out->text) < 0) {
        *out->text = '\0';
    }
}

/* On one line; "" if the root has no such text. */
static attribute_text read_attribute(const reader *in, const char *name)
{
    attribute_text out = {""};
    hid_t attribute = H5Aopen(in->file, name, H5P_DEFAULT);
    hid_t stored = H5Aget_type(attribute), type = H5Tcopy(stored), space = H5Aget_space(attribute);
    if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1)
        copy_text(attribute, type, &out);
    H5Sclose(space);
    H5Tclose(type);
    H5Tclose(stored);
    H5Aclose(attribute);
    out.text[strcspn(out.text, "\r\n")] = '\0';
    return out;
}

/* How many numbers a dataset holds; 0 if there is none. */
static double count_of(const reader *in, const char *name)
{
    hid_t dataset = H5Dopen2(in->file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    H5Dclose(dataset);
    return count > 0 ? (double)count : 0;
}

/* numbers has room for all of the dataset. */
static archsim_status read_numbers(const reader *in, const char *name, double *numbers)
{
    hid_t dataset = H5Dopen2(in->file, name, H5P_DEFAULT);
    herr_t read = H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers);
    H5Dclose(dataset);
    if (read < 0)
        return archsim_bad_input(in->err, in->location,
                                 "the dataset %s cannot be read as numbers; save the file again",
                                 name);
    return ARCHSIM_OK;
}

static archsim_status read_scalar(const reader *in, const char *name, double least, double most,
                                  int64_t *value)
{
    double count = count_of(in, name), number = 0;
    if (count != 1)
        return archsim_bad_input(in->err, in->location, "the dataset %s %s; save the file again",
                                 name, count == 0 ? "is missing or damaged" : "is not one number");
    ARCHSIM_TRY(read_numbers(in, name, &number));
    if (!(number >= least && number <= most) || number != floor(number))
        return archsim_bad_input(in->err, in->location,
                                 "%s is %.15g, but must be a whole number from %.15g to %.15g",
                                 name, number, least, most);
    *value = (int64_t)number;
    return ARCHSIM_OK;
}

/* 0 if it is absent. */
static archsim_status read_optional(const reader *in, const char *name, double most, int64_t *value)
{
    *value = 0;
    return H5Lexists(in->file, name, H5P_DEFAULT) == 0 ? ARCHSIM_OK
                                                       : read_scalar(in, name, 0, most, value);
}

static archsim_status check_header(const reader *in, const char *wanted)
{
    attribute_text type = read_attribute(in, "file_type");
    bool is_input = strcmp(type.text, "input") == 0, is_output = strcmp(type.text, "output") == 0;
    if (!is_input && !is_output && strcmp(type.text, "checkpoint") != 0)
        return archsim_bad_input(in->err, in->location,
                                 "this HDF5 file is not a k-Wave %s file: it lacks k-Wave's "
                                 "file_type%s",
                                 wanted, *wanted == 'o' ? ", as after a run that was killed" : "");
    if (strcmp(type.text, wanted) != 0)
        return archsim_bad_input(
            in->err, in->location, "this is a k-Wave %s file; give the run's %s file%s", type.text,
            wanted, is_output ? ", or store this with 'archsim runs add'" : "");
    long major = strtol(read_attribute(in, "major_version").text, NULL, 10);
    long minor = strtol(read_attribute(in, "minor_version").text, NULL, 10);
    if (major > 1 || minor > NEWEST_MINOR_VERSION)
        return archsim_bad_input(in->err, in->location,
                                 "the file has version %ld.%ld; archsim reads 1.0 to 1.%d", major,
                                 minor, NEWEST_MINOR_VERSION);
    return ARCHSIM_OK;
}

/* Each component takes two FFTs on each of its steps. Unequal ones count at their mean length. */
static archsim_status read_sources(const reader *in, archsim_kwave_problem *problem)
{
    static const char *const sources[][2] = {{"p_source_flag", "p_source_mode"},
                                             {"ux_source_flag", "u_source_mode"},
                                             {"uy_source_flag", "u_source_mode"},
                                             {"uz_source_flag", "u_source_mode"}};
    int64_t components = 0, steps = 0, longest = 0;
    for (size_t i = 0; i < ARCHSIM_COUNT(sources); i++) {
        int64_t active, mode;
        ARCHSIM_TRY(read_optional(in, sources[i][0], LARGEST_COUNT, &active));
        ARCHSIM_TRY(read_optional(in, sources[i][1], CORRECTED_MODE, &mode));
        if (mode != CORRECTED_MODE || active == 0)
            continue;
        components++;
        steps += active < problem->nt ? active : problem->nt;
        longest = active > longest ? active : longest;
    }
    problem->source_components = components ? components : 1;
    problem->source_steps = components > 1 ? (steps + components - 1) / components : longest;
    return ARCHSIM_OK;
}

/* What inputs and outputs both state. */
static archsim_status read_scalars(const reader *in, archsim_kwave_problem *problem)
{
    *problem = archsim_kwave_unstated();
    ARCHSIM_TRY(read_optional(in, "axisymmetric_flag", 1, &problem->axisymmetric));
    ARCHSIM_TRY(read_scalar(in, "Nx", 2, LONGEST_SIDE, &problem->nx));
    ARCHSIM_TRY(read_scalar(in, "Ny", 2, LONGEST_SIDE, &problem->ny));
    ARCHSIM_TRY(read_scalar(in, "Nz", 1, problem->axisymmetric ? 1 : LONGEST_SIDE, &problem->nz));
    ARCHSIM_TRY(read_scalar(in, "Nt", 1, LARGEST_COUNT, &problem->nt));
    ARCHSIM_TRY(read_scalar(in, "nonlinear_flag", 0, 1, &problem->nonlinear));
    ARCHSIM_TRY(read_scalar(in, "absorbing_flag", 0, 2, &problem->absorbing));
    return read_sources(in, problem);
}

static archsim_status read_medium(const reader *in, archsim_kwave_problem *problem)
{
    const struct {
        const char *name;
        bool used;
    } arrays[] = {{"c0", true},
                  {"rho0", true},
                  {"BonA", problem->nonlinear != 0},
                  {"alpha_coeff", problem->absorbing != 0}};
    problem->heterogeneous = 0;
    for (size_t i = 0; i < ARCHSIM_COUNT(arrays); i++) {
        double count = arrays[i].used ? count_of(in, arrays[i].name) : 1;
        if (count == 0)
            return archsim_bad_input(in->err, in->location,
                                     "the dataset %s is missing or damaged; save the file again",
                                     arrays[i].name);
        problem->heterogeneous |= count > 1;
    }
    return ARCHSIM_OK;
}

/* A cuboid is its first corner, then its last. */
static archsim_status count_cuboid_points(const reader *in, double *points)
{
    const char *name = "sensor_mask_corners";
    double count = count_of(in, name);
    if (count == 0 || fmod(count, CORNER_NUMBERS) != 0 || count > CORNER_NUMBERS * MOST_CUBOIDS)
        return archsim_bad_input(in->err, in->location,
                                 "%s must hold %d numbers for each of 1 to %d cuboids", name,
                                 CORNER_NUMBERS, MOST_CUBOIDS);
    double *corners = calloc((size_t)count, sizeof *corners);
    if (!corners)
        return archsim_no_memory(in->err);
    archsim_status status = read_numbers(in, name, corners);
    *points = 0;
    for (const double *at = corners; at < corners + (size_t)count; at += CORNER_NUMBERS)
        *points +=
            (fabs(at[3] - at[0]) + 1) * (fabs(at[4] - at[1]) + 1) * (fabs(at[5] - at[2]) + 1);
    free(corners);
    return status;
}

static archsim_status read_input(const reader *in, void *result)
{
    static const struct {
        const char *name;
        double item_bytes;
    } sources[] = {{"p_source_input", 4},          {"ux_source_input", 4},
                   {"uy_source_input", 4},         {"uz_source_input", 4},
                   {"transducer_source_input", 4}, {"p_source_index", 8},
                   {"u_source_index", 8},          {"delay_mask", 8}};
    archsim_kwave_problem *problem = result;
    ARCHSIM_TRY(check_header(in, "input"));
    ARCHSIM_TRY(read_scalars(in, problem));
    ARCHSIM_TRY(read_medium(in, problem));
    int64_t has_corners;
    ARCHSIM_TRY(read_optional(in, "sensor_mask_type", 1, &has_corners));
    double points = count_of(in, "sensor_mask_index");
    if (has_corners)
        ARCHSIM_TRY(count_cuboid_points(in, &points));
    problem->sensor_points = (int64_t)fmin(points, LARGEST_COUNT);
    for (size_t i = 0; i < ARCHSIM_COUNT(sources); i++)
        problem->source_bytes += sources[i].item_bytes * count_of(in, sources[i].name);
    return ARCHSIM_OK;
}

static archsim_status read_details(const reader *in, void *result)
{
    int64_t initial_pressure, has_corners;
    ARCHSIM_TRY(read_optional(in, "p0_source_flag", 1, &initial_pressure));
    ARCHSIM_TRY(read_optional(in, "sensor_mask_type", 1, &has_corners));
    /* A medium that is uniform throughout says nothing of one that -D makes heterogeneous. */
    archsim_kwave_problem problem;
    ARCHSIM_TRY(read_scalars(in, &problem));
    ARCHSIM_TRY(read_medium(in, &problem));
    bool uniform = !problem.heterogeneous;
    const archsim_setting details[ARCHSIM_KWAVE_DETAILS] = {
        {"initial_pressure", NULL, (double)initial_pressure},
        {"sensor_cuboids", NULL, (double)has_corners},
        {"varying_c0", NULL, uniform || count_of(in, "c0") != 1},
        {"varying_rho0", NULL, uniform || count_of(in, "rho0") != 1},
        {"varying_BonA", NULL, uniform || count_of(in, "BonA") != 1},
        {"varying_alpha_coeff", NULL, uniform || count_of(in, "alpha_coeff") != 1}};
    memcpy(result, details, sizeof details);
    return ARCHSIM_OK;
}

/* An attribute such as "    3.31s". */
static archsim_status read_time(const reader *in, const char *name, double *seconds)
{
    attribute_text found = read_attribute(in, name);
    char *end;
    *seconds = strtod(found.text, &end);
    if (end == found.text || end[strspn(end, " s")] || !(*seconds >= 0) || isinf(*seconds))
        return archsim_bad_input(in->err, in->location,
                                 "the attribute %s is '%s', not a time; add the run's console log "
                                 "instead",
                                 name, found.text);
    return ARCHSIM_OK;
}

/* Two runs of one problem differ in their times, or in where and when they ended. */
static uint64_t fingerprint_of(const reader *in, const archsim_kwave_run *run)
{
    static const char *const names[] = {"created_by",           "creation_date",
                                        "host_names",           "number_of_cpu_cores",
                                        "total_execution_time", "simulation_phase_execution_time"};
    uint64_t hash = 0;
    for (int fact = 0; fact <= ARCHSIM_KWAVE_ABSORBING; fact++)
        hash = archsim_hash(hash, (uint64_t)archsim_kwave_fact(&run->problem, fact));
    for (size_t i = 0; i < ARCHSIM_COUNT(names); i++) {
        attribute_text found = read_attribute(in, names[i]);
        hash = archsim_hash_bytes(hash, found.text, strlen(found.text));
    }
    return hash;
}

static archsim_status read_output(const reader *in, void *result)
{
    archsim_kwave_run *run = result;
    *run = (archsim_kwave_run){0};
    ARCHSIM_TRY(check_header(in, "output"));
    ARCHSIM_TRY(read_scalars(in, &run->problem));
    attribute_text creator = read_attribute(in, "created_by");
    if (!archsim_kwave_read_signature(creator.text, run))
        return archsim_bad_input(in->err, in->location,
                                 "it was created by '%s', which is not k-Wave's OpenMP, CUDA or "
                                 "MPI solver",
                                 creator.text);
    int64_t done = run->problem.nt; /* version 1.0 has no checkpoints, and no t_index */
    if (H5Lexists(in->file, "t_index", H5P_DEFAULT) != 0)
        ARCHSIM_TRY(read_scalar(in, "t_index", 1, (double)run->problem.nt, &done));
    run->interrupted = done < run->problem.nt;
    run->problem.nt = done;
    long cores = strtol(read_attribute(in, "number_of_cpu_cores").text, NULL, 10);
    run->cores = cores > 0 ? cores : 0;
    double total_s;
    ARCHSIM_TRY(read_time(in, "simulation_phase_execution_time", &run->seconds));
    ARCHSIM_TRY(read_time(in, "total_execution_time", &total_s));
    run->overhead_s = fmax(total_s - run->seconds, 0);
    run->fingerprint = fingerprint_of(in, run);
    return ARCHSIM_OK;
}

static archsim_status open_file(reader *in)
{
    const char *path = in->location.file;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return archsim_file_fail(path, "open", in->err);
    fclose(file);
    if (!archsim_is_hdf5(path))
        return archsim_bad_input(in->err, in->location,
                                 "this is not an HDF5 file, as k-Wave's are");
    /* Clusters' file systems often lack locks, and a reader needs none. */
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    in->file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    if (in->file < 0)
        return archsim_bad_input(in->err, in->location,
                                 "the HDF5 file is truncated or damaged, by a copy or a job that "
                                 "was cut short; make it again");
    return ARCHSIM_OK;
}

static archsim_status with_file(const char *path, archsim_status (*read)(const reader *, void *),
                                void *result, archsim_error *err)
{
    reader in = {{.file = path}, H5I_INVALID_HID, err};
    archsim_status status;
    H5E_BEGIN_TRY
    {
        status = open_file(&in);
        if (status == ARCHSIM_OK)
            status = read(&in, result);
        H5Fclose(in.file);
    }
    H5E_END_TRY
    return status;
}

archsim_status archsim_kwave_read_input(const char *path, archsim_kwave_problem *problem,
                                        archsim_error *err)
{
    return with_file(path, read_input, problem, err);
}

archsim_status archsim_kwave_read_details(const char *path,
                                          archsim_setting details[ARCHSIM_KWAVE_DETAILS],
                                          archsim_error *err)
{
    return with_file(path, read_details, details, err);
}

archsim_status archsim_kwave_read_output(const char *path, archsim_kwave_run *run,
                                         archsim_error *err)
{
    return with_file(path, read_output, run, err);
}
