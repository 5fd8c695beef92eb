spoke_device_test(kernel_index_space LABEL kernel SOURCES index_space.cpp)
spoke_device_test(kernel_groups LABEL kernel SOURCES work_group.cpp sub_group.cpp atomics.cpp)
spoke_device_test(kernel_numbers LABEL kernel SOURCES vec.cpp math.cpp builtins.cpp)
