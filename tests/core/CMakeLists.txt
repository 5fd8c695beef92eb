spoke_host_test(core_decisions LABEL core LIBRARIES spoke_core
  SOURCES device_choice.cpp disk_cache.cpp regions.cpp restriction.cpp work_group.cpp)

add_library(core_test_rig OBJECT rig.cpp)
target_link_libraries(core_test_rig PUBLIC spoke_core)

spoke_host_test(core LABEL core ON_DRIVERS LIBRARIES spoke_core core_test_rig
  SOURCES buffers.cpp launches.cpp memory.cpp migration.cpp queues.cpp)

add_executable(core_process process.cpp)
target_link_libraries(core_process PRIVATE spoke_core core_test_rig)
spoke_test_on_drivers(core_process LABEL core
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/process.sh $<TARGET_FILE:core_process>)

# The checks take far longer to optimise than to run.
foreach(target test_core_decisions test_core core_test_rig core_process)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
