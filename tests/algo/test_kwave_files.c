/* k-Wave's HDF5 files, written here as its manual lays them out. */
#include <hdf5.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "algo/kwave/problem.h"
#include "archsim/algorithm.h"
#include "tests/support/check.h"
#include "tests/support/simulation.h"
#include "viz/algorithm/write.h"

static archsim_error err;
static const char *path;
static hid_t file;

static void put_text(const char *name, const char *text, bool variable)
{
    if (H5Aexists(file, name) > 0)
        H5Adelete(file, name);
    hid_t type = H5Tcopy(H5T_C_S1), space = H5Screate(H5S_SCALAR);
    H5Tset_size(type, variable ? H5T_VARIABLE : strlen(text));
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    hid_t attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    assert_that(H5Awrite(attribute, type, variable ? (const void *)&text : text) >= 0);
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
}

static void drop(const char *name)
{
    if (H5Lexists(file, name, H5P_DEFAULT) > 0)
        H5Ldelete(file, name, H5P_DEFAULT);
}

/* Without values, nothing is written, so it takes no room. */
static void put_array(const char *name, hsize_t nx, hsize_t ny, hsize_t nz, const uint64_t *values)
{
    drop(name);
    hid_t space = H5Screate_simple(3, (hsize_t[]){nz, ny, nx}, NULL);
    hid_t dataset = H5Dcreate2(file, name, values ? H5T_STD_U64LE : H5T_IEEE_F32LE, space,
                               H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    assert_that(dataset >= 0);
    if (values)
        H5Dwrite(dataset, H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    H5Dclose(dataset);
    H5Sclose(space);
}

static void put(const char *name, uint64_t value)
{
    put_array(name, 1, 1, 1, &value);
}

/* Linear, lossless and homogeneous, of 500 steps. */
static void begin(const char *type, const char *minor, uint64_t nx, uint64_t ny, uint64_t nz)
{
    path = scratch_path("k.h5");
    file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    put_text("file_type", type, false);
    put_text("major_version", "1", false);
    put_text("minor_version", minor, false);
    put("Nx", nx);
    put("Ny", ny);
    put("Nz", nz);
    put("Nt", 500);
    put("nonlinear_flag", 0);
    put("absorbing_flag", 0);
    put_array("c0", 1, 1, 1, NULL);
    put_array("rho0", 1, 1, 1, NULL);
}

static void begin_output(void)
{
    begin("output", "2", 40, 50, 60);
    put("t_index", 500);
    put_text("created_by", "kspaceFirstOrder3D-CUDA v1.2", false);
    put_text("number_of_cpu_cores", "16", false);
    put_text("simulation_phase_execution_time", "   12.50s", false);
    put_text("total_execution_time", "   14.00s", false);
}

static archsim_kwave_problem input(void)
{
    H5Fclose(file);
    archsim_kwave_problem problem;
    assert_ok(archsim_kwave_read_input(path, &problem, &err), &err);
    return problem;
}

static archsim_kwave_run output(void)
{
    H5Fclose(file);
    archsim_kwave_run run;
    assert_ok(archsim_kwave_read_output(path, &run, &err), &err);
    return run;
}

static void assert_refused(bool as_input, const char *message)
{
    H5Fclose(file);
    archsim_kwave_run run;
    assert_int_equal(as_input ? archsim_kwave_read_input(path, &run.problem, &err)
                              : archsim_kwave_read_output(path, &run, &err),
                     ARCHSIM_ERR_INPUT);
    assert_contains(err.message, text_of("%s: ", path));
    assert_contains(err.message, message);
    assert_null(strchr(err.message, '\n'));
}

static const char *facts(archsim_kwave_problem p)
{
    return text_of("<%ld %ld %ld, %ld steps, physics %ld %ld %ld, source %ld, sensors %ld>", p.nx,
                   p.ny, p.nz, p.nt, p.nonlinear, p.absorbing, p.heterogeneous, p.source_steps,
                   p.sensor_points);
}

static void every_version_keeps_three_sides_apart(void **state)
{
    (void)state;
    for (int minor = 0; minor <= 2; minor++) {
        begin("input", text_of("%d", minor), 40, 50, 60);
        put_array("sensor_mask_index", 7, 1, 1, NULL);
        if (minor > 0)
            put("sensor_mask_type", 0);
        if (minor > 1)
            put("axisymmetric_flag", 0);
        assert_string_equal(facts(input()),
                            "<40 50 60, 500 steps, physics 0 0 0, source 0, sensors 7>");
    }
}

static void any_array_that_is_used_makes_the_medium_heterogeneous(void **state)
{
    (void)state;
    const char *arrays[] = {"c0", "rho0", "BonA", "alpha_coeff"};
    for (int i = 0; i < 8; i++) {
        bool physics = i >= 4;
        begin("input", "2", 64, 32, 1);
        put_text("file_type", "input", true); /* as h5py writes texts */
        put("nonlinear_flag", physics);
        put("absorbing_flag", physics ? 2 : 0);
        put_array("BonA", 1, 1, 1, NULL);
        put_array("alpha_coeff", 1, 1, 1, NULL);
        put_array(arrays[i % 4], 64, 32, 1, NULL);
        archsim_kwave_problem problem = input();
        assert_int_equal(problem.heterogeneous, physics || i < 2);
        assert_int_equal(problem.absorbing, physics ? 2 : 0);
        assert_int_equal(problem.nz, 1);
    }
}

static void sources_and_cuboids_are_counted(void **state)
{
    (void)state;
    begin("input", "1", 40, 50, 60);
    put("sensor_mask_type", 1);
    put_array("sensor_mask_corners", 6, 2, 1, (uint64_t[]){1, 1, 1, 2, 3, 4, 5, 5, 5, 5, 5, 14});
    put("p_source_flag", 400);
    put("p_source_mode", 1);
    put("uy_source_flag", 30);
    put("u_source_mode", 2);
    put_array("p_source_input", 100, 400, 1, NULL);
    put_array("p_source_index", 100, 1, 1, NULL);
    archsim_kwave_problem problem = input();
    assert_contains(facts(problem), "source 30, sensors 34>");
    assert_close(problem.source_bytes, 100 * 400 * 4 + 100 * 8, 0);
}

static void each_velocity_component_is_a_source(void **state)
{
    (void)state;
    begin("input", "2", 40, 50, 60);
    put("u_source_mode", 2);
    put("ux_source_flag", 900); /* of which the run has 500 */
    put("uy_source_flag", 200);
    put("uz_source_flag", 200);
    archsim_kwave_problem problem = input();
    assert_int_equal(problem.source_components, 3);
    assert_int_equal(problem.source_steps, 300);
}

static double memory_of_input(const char *const *words, size_t count)
{
    archsim_algorithm *solver;
    archsim_setting flags[ARCHSIM_KWAVE_FLAGS];
    archsim_kwave_problem problem;
    assert_ok(archsim_kwave_load(path, "omp", &solver, &err), &err);
    assert_ok(archsim_kwave_read_flags(solver, words, count, flags, &count, &err), &err);
    assert_ok(archsim_kwave_problem_of(solver, flags, count, &problem, &err), &err);
    archsim_algorithm_destroy(solver);
    return problem.memory_bytes;
}

static void memory_follows_the_arrays_and_the_flags(void **state)
{
    (void)state;
    const double array = 4 * 40 * 50 * 60;
    begin("input", "2", 40, 50, 60);
    input();
    double plain = memory_of_input(NULL, 0);
    /* Each statistic is an array, with as much again in HDF5's cache, and two planes. */
    const char *words[] = {"--verbose", "2", "--u_max_all", "--p_min_a", "-s", "20", "-pc4"};
    assert_close(memory_of_input(words, sizeof words / sizeof *words) - plain,
                 2 * 4 * array + 2 * 4 * 40 * 50, 1e-9);
    begin("input", "2", 40, 50, 60);
    put_array("c0", 40, 50, 60, NULL);
    put("p0_source_flag", 1);
    input();
    assert_close(memory_of_input(NULL, 0) - plain, 2 * array, 1e-9);
}

/* Loading 137 GB of arrays would not end. */
static void arrays_are_not_loaded(void **state)
{
    (void)state;
    begin("input", "2", 4096, 2048, 2048);
    put_array("c0", 4096, 2048, 2048, NULL);
    put_array("rho0", 4096, 2048, 2048, NULL);
    assert_contains(facts(input()), "<4096 2048 2048, 500 steps, physics 0 0 1");
}

static void an_input_is_an_algorithm(void **state)
{
    (void)state;
    begin("input", "2", 40, 50, 60);
    put_array("p_source_input", 1000, 250, 1, NULL);
    archsim_kwave_problem problem = input();
    const archsim_setting same[] = {{"nx", "40", 0},           {"ny", "50", 0},
                                    {"nz", "60", 0},           {"nt", "500", 0},
                                    {"nonlinear", "0", 0},     {"absorbing", "0", 0},
                                    {"heterogeneous", "0", 0}, {"initial_pressure", "0", 0}};
    archsim_result told =
        *simulated("salomon", "kwave-mpi",
                   (archsim_run_options){.cores = 10, .settings = same, .setting_count = 8});
    const archsim_result *read = simulated("salomon", path, (archsim_run_options){.cores = 10});
    assert_close(read->makespan_s, told.makespan_s, 0.02); /* the sources take some of the cache */
    assert_close(read->data_bytes - told.data_bytes, 1e6, 1e-6);

    archsim_algorithm *solver;
    assert_ok(archsim_kwave_load(path, "omp", &solver, &err), &err);
    assert_ok(archsim_kwave_problem_of(solver, &(archsim_setting){"nt", "7", 0}, 1, &problem, &err),
              &err);
    assert_contains(facts(problem), "<40 50 60, 7 steps");
    FILE *copy = fopen(scratch_path("copy.xml"), "w");
    assert_ok(archsim_algorithm_write(solver, NULL, ARCHSIM_FORMAT_XML, copy, &err), &err);
    fclose(copy);
    assert_contains(file_text(scratch_path("copy.xml")), "name=\"ny\" default=\"50\"");
    archsim_algorithm_destroy(solver);
    assert_int_equal(archsim_kwave_load(path, "opencl", &solver, &err), ARCHSIM_ERR_USAGE);
    assert_contains(err.message, "give omp, cuda or mpi");
}

static void an_interrupted_output_counts_the_steps_done(void **state)
{
    (void)state;
    begin_output();
    archsim_kwave_run whole = output();
    assert_string_equal(facts(whole.problem),
                        "<40 50 60, 500 steps, physics 0 0 -1, source 0, sensors -1>");
    assert_string_equal(text_of("%s %s %ld %g %g %d", whole.solver, whole.version, whole.cores,
                                whole.seconds, whole.overhead_s, whole.interrupted),
                        "kwave-cuda 1.2 16 12.5 1.5 0");
    begin_output();
    put("t_index", 120);
    archsim_kwave_run part = output();
    assert_true(part.interrupted);
    assert_int_equal(part.problem.nt, 120);
    assert_true(part.fingerprint != whole.fingerprint);
    begin_output();
    drop("t_index");
    assert_int_equal(output().problem.nt, 500);
}

static void faults_get_one_line(void **state)
{
    (void)state;
    const struct {
        const char *dataset;
        uint64_t value;
        const char *message;
    } cases[] = {{"axisymmetric_flag", 2, "from 0 to 1"},
                 {"Nx", 0, "Nx is 0, but must be a whole number from 2"},
                 {"Nt", UINT64_MAX, "Nt is 1.8"},
                 {"absorbing_flag", 3, "from 0 to 2"},
                 {"nonlinear_flag", 1, "BonA is missing"},
                 {"sensor_mask_type", 1, "sensor_mask_corners must hold 6 numbers"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        begin("input", "2", 40, 50, 1);
        put(cases[i].dataset, cases[i].value);
        assert_refused(true, cases[i].message);
    }
    begin("input", "2", 40, 50, 60);
    drop("Ny");
    assert_refused(true, "Ny is missing");
    begin("input", "2", 40, 50, 60);
    put_array("Ny", 2, 1, 1, NULL);
    assert_refused(true, "Ny is not one number");
    begin("input", "3", 40, 50, 60);
    assert_refused(true, "version 1.3; archsim reads 1.0 to 1.2");
    begin("mesh", "2", 40, 50, 60);
    assert_refused(true, "not a k-Wave input file");
    begin("checkpoint", "2", 40, 50, 60);
    assert_refused(false, "a k-Wave checkpoint file; give the run's output");
    begin_output();
    assert_refused(true, "archsim runs add");
    begin_output();
    put("t_index", 501);
    assert_refused(false, "t_index is 501");
    begin_output();
    put_text("created_by", "MATLAB", false);
    assert_refused(false, "created by 'MATLAB'");
    begin_output();
    put_text("total_execution_time", "14,00s", false);
    assert_refused(false, "'14,00s', not a time");
}

static void a_truncated_file_is_refused_at_any_length(void **state)
{
    (void)state;
    begin("input", "2", 40, 50, 60);
    H5Fclose(file);
    struct stat about;
    assert_that(stat(path, &about) == 0);
    archsim_kwave_problem problem;
    for (off_t size = about.st_size - 1; size >= 0; size -= 97) {
        assert_that(truncate(path, size) == 0);
        assert_int_equal(archsim_kwave_read_input(path, &problem, &err), ARCHSIM_ERR_INPUT);
        assert_contains(err.message, size >= 8 ? "truncated" : "not an HDF5 file");
    }
    assert_int_equal(archsim_kwave_read_input(scratch_path("absent.h5"), &problem, &err),
                     ARCHSIM_ERR_IO);
}

static void a_written_input_reads_back_and_is_small(void **state)
{
    (void)state;
    const archsim_kwave_problem problems[] = {
        {3000, 2000, 1000, 100, 1, 1, 1, 20, 5, .source_components = 3},
        {64, 48, 1, 9, 0, 2, 0, 0, 1, .axisymmetric = 1, .source_components = 1}};
    archsim_kwave_problem read;
    path = scratch_path("made.h5");
    for (size_t i = 0; i < 2; i++) {
        assert_ok(archsim_kwave_write_input(&problems[i], path, &err), &err);
        assert_ok(archsim_kwave_read_input(path, &read, &err), &err);
        assert_string_equal(facts(read), facts(problems[i]));
        assert_int_equal(read.axisymmetric, problems[i].axisymmetric);
        assert_int_equal(read.source_components, problems[i].source_components);
        struct stat about;
        assert_that(stat(path, &about) == 0 && about.st_size < 100000);
    }
    assert_int_equal(archsim_kwave_write_input(&(archsim_kwave_problem){0}, path, &err),
                     ARCHSIM_ERR_USAGE);
    assert_int_equal(archsim_kwave_write_input(problems, "/dev/full", &err), ARCHSIM_ERR_IO);
}

static void the_real_samples_read_as_h5dump_shows_them(void **state)
{
    (void)state;
    archsim_kwave_run run;
    assert_ok(
        archsim_kwave_read_input(shared_path("data/kwave/files/input_128.h5"), &run.problem, &err),
        &err);
    assert_string_equal(facts(run.problem),
                        "<128 128 128, 1000 steps, physics 1 1 1, source 0, sensors 16384>");
    assert_ok(archsim_kwave_read_output(shared_path("data/kwave/files/output_128_2threads.h5"),
                                        &run, &err),
              &err);
    assert_string_equal(text_of("%s %s %ld %ld %g", run.solver, run.version, run.cores,
                                run.problem.nt, run.seconds),
                        "kwave-omp 1.3 2 50 15.37");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_keeps_three_sides_apart),
        cmocka_unit_test(any_array_that_is_used_makes_the_medium_heterogeneous),
        cmocka_unit_test(sources_and_cuboids_are_counted),
        cmocka_unit_test(each_velocity_component_is_a_source),
        cmocka_unit_test(memory_follows_the_arrays_and_the_flags),
        cmocka_unit_test(arrays_are_not_loaded),
        cmocka_unit_test(an_input_is_an_algorithm),
        cmocka_unit_test(an_interrupted_output_counts_the_steps_done),
        cmocka_unit_test(faults_get_one_line),
        cmocka_unit_test(a_truncated_file_is_refused_at_any_length),
        cmocka_unit_test(a_written_input_reads_back_and_is_small),
        cmocka_unit_test(the_real_samples_read_as_h5dump_shows_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
