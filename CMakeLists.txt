cmake_minimum_required(VERSION 3.20)

file(STRINGS include/archsim/version.h version REGEX "define ARCHSIM_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(archsim VERSION ${version} LANGUAGES C
        DESCRIPTION "Predicts how an algorithm runs on a parallel machine")

option(ARCHSIM_WERROR "Treat compiler warnings as errors" OFF)
option(ARCHSIM_WITHOUT_OTF2 "Leave out the reader of OTF2 traces, even if its library is there" OFF)
set(ARCHSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Builtins.cmake)
find_package(MPI COMPONENTS C QUIET) # optional, for archsim-mpi and the tracing library
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS core/*.c arch/*.c algo/*.c viz/*.c plan/*.c)
if(TARGET archsim::otf2)
  set_property(SOURCE algo/load.c PROPERTY COMPILE_DEFINITIONS ARCHSIM_HAS_OTF2)
else()
  list(FILTER library_sources EXCLUDE REGEX /algo/otf2/)
endif()
add_library(archsim STATIC ${library_sources})
target_include_directories(archsim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(archsim PUBLIC ${archsim_dependencies})
set_source_files_properties(${library_sources} PROPERTIES
                            COMPILE_OPTIONS "-include${PROJECT_SOURCE_DIR}/core/base/c_locale.h")
set_source_files_properties(core/base/graphviz.c PROPERTIES
                            COMPILE_DEFINITIONS ARCHSIM_BINDIR="${CMAKE_INSTALL_FULL_BINDIR}")
archsim_embed(archsim machines arch/machines/*.xml)
archsim_embed(archsim collectives arch/collectives/*.xml)
archsim_embed(archsim algorithms algo/algorithms/*.xml)
archsim_embed(archsim calibrations algo/calibrations/*.xml)
archsim_embed(archsim assets viz/assets/*)

include(cmake/Shared.cmake)
include(cmake/Measuring.cmake)
add_subdirectory(cli)
add_subdirectory(examples/aco)
include(cmake/Install.cmake)

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(CMOCKA_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
