find_package(OpenCL REQUIRED)

add_executable(test_several several.cpp)
target_link_libraries(test_several PRIVATE spoke_test_main)
target_compile_options(test_several PRIVATE -O0)
add_sycl_to_target(TARGET test_several)

# Unrestricted, the routes are mixed, and so are USM, fine-grained SVM and plain buffers.
foreach(restriction none nvidia intel-laptop)
  spoke_test_on(several_${restriction} intel/spirv LABEL devices
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on_all_drivers ${restriction} $<TARGET_FILE:test_several>)
endforeach()
spoke_test_on(random_commands intel-laptop/spirv LABEL devices
  COMMAND $<TARGET_FILE:test_several> "--test-case=buffers follow*")

add_library(broken_driver MODULE broken_driver.cpp)
target_include_directories(broken_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
spoke_test_on(broken_drivers intel/spirv LABEL devices COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/broken_drivers.sh
  $<TARGET_FILE:spoke_cli> $<TARGET_FILE:broken_driver> $<TARGET_FILE:test_several>)
