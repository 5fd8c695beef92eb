# find_package(Spoke) gives the target Spoke::runtime and the function add_sycl_to_target.
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(Spoke_FOUND FALSE)
  set(Spoke_NOT_FOUND_MESSAGE "Spoke needs CMake 3.20 or newer")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/SpokeTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_sycl_to_target.cmake")
# /lib is often a link to /usr/lib.
get_filename_component(Spoke_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(Spoke_PREFIX "${Spoke_PREFIX}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY SPOKE_PREFIX "${Spoke_PREFIX}")
