file(GLOB cli_sources CONFIGURE_DEPENDS *.c commands/*.c common/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(archsim-cli STATIC ${cli_sources})
target_link_libraries(archsim-cli PUBLIC archsim)

add_executable(archsim-command main.c)
set_target_properties(archsim-command PROPERTIES OUTPUT_NAME archsim)
target_link_libraries(archsim-command PRIVATE archsim-cli)
add_dependencies(archsim-command archsim-graph)

pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libcgraph libgvc)
file(GLOB graph_sources CONFIGURE_DEPENDS graph/*.c)
add_executable(archsim-graph ${graph_sources})
target_include_directories(archsim-graph PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(archsim-graph PRIVATE PkgConfig::GRAPHVIZ)

install(TARGETS archsim-command archsim-graph)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME archsim)

set(manual ${PROJECT_BINARY_DIR}/archsim.1)
set(manual_script ${PROJECT_SOURCE_DIR}/cmake/WriteManual.cmake)
add_custom_command(
  OUTPUT ${manual}
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:archsim-command> -DOUTPUT=${manual}
          -P ${manual_script}
  DEPENDS archsim-command ${manual_script}
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual})
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(MPI_C_FOUND)
  add_executable(archsim-mpi mpi/main.c mpi/ranks.c)
  target_link_libraries(archsim-mpi PRIVATE archsim-cli MPI::MPI_C)
  add_dependencies(archsim-mpi archsim-graph)
  install(TARGETS archsim-mpi COMPONENT mpi)
  add_subdirectory(pmpi)
endif()
