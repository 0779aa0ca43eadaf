# find_package(archsim) gives archsim::archsim, which is static, and archsim::shared.
# With COMPONENTS shared, it does not look for the libraries that only the static one needs.
if(NOT archsim_FIND_COMPONENTS STREQUAL "shared")
  if(NOT CMAKE_C_COMPILER_LOADED)
    enable_language(C) # FindHDF5 needs it
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/archsimTargets.cmake)
