// The back ends and the macros that describe this SYCL implementation.
#pragma once

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#ifndef __SYCL_SINGLE_SOURCE__
#define __SYCL_SINGLE_SOURCE__ 1
#endif
#define SYCL_IMPLEMENTATION_SPOKE 1
#define SYCL_FEATURE_SET_FULL 1
#define SYCL_BACKEND_OPENCL 1

namespace sycl {

enum class backend { opencl };

} // namespace sycl
