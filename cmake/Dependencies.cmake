# What libarchsim links. The installed CMake package reads this file too.
# A new library takes a line here, its name in the lists below, and its package in
# scripts/packages.txt.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(GSL REQUIRED)
find_package(ZLIB REQUIRED)
if(NOT DEFINED HDF5_USE_STATIC_LIBRARIES)
  set(HDF5_USE_STATIC_LIBRARIES ON) # where there is one: the shared library adds 6 ms to each start
  find_package(HDF5 QUIET COMPONENTS C)
  set(HDF5_USE_STATIC_LIBRARIES ${HDF5_FOUND})
endif()
find_package(HDF5 REQUIRED COMPONENTS C)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
find_package(SQLite3 REQUIRED)

set(archsim_dependencies LibXml2::LibXml2 GSL::gsl HDF5::HDF5 PkgConfig::JANSSON PkgConfig::HWLOC
                         Threads::Threads ZLIB::ZLIB SQLite::SQLite3)
set(archsim_pkg_config_modules zlib libxml-2.0 gsl hdf5 jansson sqlite3 hwloc)

# Libraries that come with neither a CMake package nor a pkg-config file.
set(archsim_plain_libraries glpk csv metis)
foreach(archsim_plain IN LISTS archsim_plain_libraries)
  find_library(ARCHSIM_LIBRARY_${archsim_plain} ${archsim_plain} REQUIRED)
  find_path(ARCHSIM_INCLUDE_${archsim_plain} ${archsim_plain}.h REQUIRED)
  if(NOT TARGET archsim::${archsim_plain})
    add_library(archsim::${archsim_plain} UNKNOWN IMPORTED)
    set_target_properties(archsim::${archsim_plain} PROPERTIES
                          IMPORTED_LOCATION ${ARCHSIM_LIBRARY_${archsim_plain}}
                          INTERFACE_INCLUDE_DIRECTORIES ${ARCHSIM_INCLUDE_${archsim_plain}})
  endif()
  list(APPEND archsim_dependencies archsim::${archsim_plain})
endforeach()
# OTF2 3.0 or later is optional. Debian gives it a longer name.
find_library(ARCHSIM_LIBRARY_otf2 NAMES open-trace-format2 otf2)
find_path(ARCHSIM_INCLUDE_otf2 otf2/otf2.h)
if(ARCHSIM_LIBRARY_otf2 AND ARCHSIM_INCLUDE_otf2 AND NOT TARGET archsim::otf2
   AND NOT ARCHSIM_WITHOUT_OTF2)
  file(STRINGS ${ARCHSIM_INCLUDE_otf2}/otf2/OTF2_GeneralDefinitions.h archsim_otf2_is_recent
       REGEX "define OTF2_VERSION_MAJOR +[3-9]")
  if(archsim_otf2_is_recent)
    add_library(archsim::otf2 UNKNOWN IMPORTED)
    set_target_properties(archsim::otf2 PROPERTIES IMPORTED_LOCATION ${ARCHSIM_LIBRARY_otf2}
                          INTERFACE_INCLUDE_DIRECTORIES ${ARCHSIM_INCLUDE_otf2})
  endif()
endif()
if(TARGET archsim::otf2)
  list(APPEND archsim_dependencies archsim::otf2)
  string(REGEX REPLACE ".*/lib([^/.]+)[^/]*$" "\\1" archsim_otf2_name ${ARCHSIM_LIBRARY_otf2})
  list(APPEND archsim_plain_libraries ${archsim_otf2_name})
endif()
# ICU, for time zones, is loaded only when one is named.
list(APPEND archsim_dependencies m ${CMAKE_DL_LIBS})
