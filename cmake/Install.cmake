# What is installed and packaged. No installed file depends on the prefix, so a copy can be moved.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/archsim)

install(TARGETS archsim archsim-shared EXPORT archsimTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/archsim TYPE INCLUDE)
file(GLOB_RECURSE schemas CONFIGURE_DEPENDS core/*.xsd arch/*.xsd algo/*.xsd)
install(FILES ${schemas} DESTINATION ${CMAKE_INSTALL_DATADIR}/archsim/schemas)
install(DIRECTORY arch/collectives DESTINATION ${CMAKE_INSTALL_DATADIR}/archsim)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
# HDF5 is linked statically, so its notice must go with the programs. This is where Debian keeps it.
install(FILES /usr/share/doc/libhdf5-dev/copyright TYPE DOC RENAME LICENSE.hdf5 OPTIONAL)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(archsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT archsimTargets NAMESPACE archsim:: DESTINATION ${package_folder})
install(FILES cmake/archsimConfig.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/archsimConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN archsim_pkg_config_modules " " pc_requires)
list(JOIN archsim_plain_libraries " -l" pc_libraries)
configure_file(cmake/archsim.pc.in archsim.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/archsim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The archsim maintainers")
set(CPACK_PACKAGE_DESCRIPTION "A simulator of algorithms on clusters, with its C library.")
set(CPACK_PACKAGE_FILE_NAME archsim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# archsim-mpi has a .deb of its own, so that the main one does not pull in MPI.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME archsim)
# A program that links the static library needs what archsim is built from.
file(STRINGS scripts/packages.txt build_lines REGEX "^build ")
string(REGEX MATCHALL "[a-z0-9.-]+-dev" development_packages "${build_lines}")
list(JOIN development_packages ", " CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "archsim (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)
