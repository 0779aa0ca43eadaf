# libarchsim.so, from the static library's objects. It exports what include/archsim declares.
set_target_properties(archsim PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(archsim PRIVATE -fno-semantic-interposition)

add_library(archsim-shared SHARED $<TARGET_OBJECTS:archsim>)
# Until 1.0 a minor release may add fields to the public structs.
set_target_properties(archsim-shared PROPERTIES OUTPUT_NAME archsim EXPORT_NAME shared
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                      INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(archsim-shared PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(archsim-shared archsim)

# A static HDF5 is seldom position-independent, so take the shared one beside it.
list(TRANSFORM HDF5_LIBRARIES REPLACE "/[^/]*$" "" OUTPUT_VARIABLE hdf5_folders)
find_library(ARCHSIM_SHARED_HDF5 libhdf5.so PATHS ${hdf5_folders} NO_DEFAULT_PATH)
set(shared_dependencies ${archsim_dependencies})
if(ARCHSIM_SHARED_HDF5)
  list(TRANSFORM shared_dependencies REPLACE HDF5::HDF5 ${ARCHSIM_SHARED_HDF5})
endif()
target_link_libraries(archsim-shared PRIVATE ${shared_dependencies})

# How the library finds archsim's programs in a moved copy.
file(RELATIVE_PATH bindir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set_property(SOURCE core/base/file.c APPEND PROPERTY COMPILE_DEFINITIONS
             ARCHSIM_BINDIR_FROM_LIBDIR="${bindir_from_libdir}")
