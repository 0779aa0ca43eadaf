# The tracing library is loaded into other people's programs, which have no sanitizer's runtime.
file(GLOB tracer_sources CONFIGURE_DEPENDS *.c)
add_library(archsim-trace MODULE ${tracer_sources} ../../core/base/array.c ../../core/base/map.c)
target_include_directories(archsim-trace PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(archsim-trace PRIVATE -fno-sanitize=all -fno-optimize-sibling-calls
                                             -ftls-model=initial-exec -O2)
target_link_options(archsim-trace PRIVATE -fno-sanitize=all LINKER:--no-undefined)
target_link_libraries(archsim-trace PRIVATE MPI::MPI_C Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(archsim-trace PROPERTIES C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                      INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(archsim-command archsim-trace)
install(TARGETS archsim-trace LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/archsim COMPONENT mpi)
