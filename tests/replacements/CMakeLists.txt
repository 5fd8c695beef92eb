# What stands in for a driver's lacks. The same tests run where the driver lacks nothing.
spoke_device_test(kernel_replacements LABEL kernel
  SOURCES closures.cpp constants.cpp external.cpp half.cpp pointers.cpp)
