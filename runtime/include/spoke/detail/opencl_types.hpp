// OpenCL's handles and scalar types, which programs expect from <sycl/sycl.hpp>. Each is the type that <CL/cl.h> gives
// it, so a program may include that too, but need not have it.
#pragma once

#include <cstdint>

using cl_platform_id = struct _cl_platform_id*;
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_event = struct _cl_event*;
using cl_program = struct _cl_program*;
using cl_kernel = struct _cl_kernel*;

using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = std::uint16_t;
using cl_float = float;
using cl_double = double;
using cl_bool = cl_uint;
