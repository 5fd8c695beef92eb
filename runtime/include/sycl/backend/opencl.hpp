// OpenCL interoperability together with OpenCL's own API. A program that calls that links with -lOpenCL.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <sycl/sycl.hpp>
