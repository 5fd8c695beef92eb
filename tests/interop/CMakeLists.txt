find_package(OpenCL REQUIRED)
spoke_device_test(interop LABEL interop SOURCES boost_compute.cpp LIBRARIES OpenCL::OpenCL)
