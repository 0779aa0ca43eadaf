file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC archsim PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# A program exits with this if it skipped any of its tests and failed none.
set(skipped_status 77)
target_compile_definitions(test_support PRIVATE SKIPPED_STATUS=${skipped_status})

# The library looks for archsim-graph beside the running program.
add_dependencies(test_support archsim-graph)
file(CREATE_LINK ../bin/archsim-graph ${CMAKE_CURRENT_BINARY_DIR}/archsim-graph SYMBOLIC)

# Each test_*.c is one cmocka program.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped_status})
endforeach()

# Each cli/test_*.py drives the built programs. Debian's Python comes before any other on PATH.
find_program(ARCHSIM_PYTHON python3 HINTS /usr/bin)
file(GLOB script_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(script ${script_tests})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli_${name} COMMAND ${ARCHSIM_PYTHON} -B run.py ${name} ${skipped_status}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT ARCHSIM_BUILD=${PROJECT_BINARY_DIR}
                                              SKIP_RETURN_CODE ${skipped_status})
endforeach()

if(TARGET archsim-mpi)
  add_executable(mpi_ranks cli/mpi_ranks.c ../cli/mpi/ranks.c)
  set_target_properties(mpi_ranks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(mpi_ranks PRIVATE test_support MPI::MPI_C)

  add_subdirectory(../examples/mesh mesh_example)

  # The tests build these as users do; this gives them the warnings and the linter.
  add_library(recorded_programs OBJECT cli/mpi_calls.c ../examples/record/heat.c
                                       ../examples/cg/cg.c)
  target_link_libraries(recorded_programs PRIVATE MPI::MPI_C)
endif()

# The install test builds the example as users do; this gives it the warnings and the linter.
add_library(library_example OBJECT ../examples/library/scaling.c)
target_link_libraries(library_example PRIVATE archsim)

# Beside the command, where the library finds archsim-graph and the tracing library.
add_executable(bench_everything bench/everything.c)
target_link_libraries(bench_everything PRIVATE archsim-cli)

add_executable(archsim-in-locale cli/host_locale.c ../cli/main.c)
target_link_libraries(archsim-in-locale PRIVATE archsim-cli)

add_subdirectory(fuzz)
