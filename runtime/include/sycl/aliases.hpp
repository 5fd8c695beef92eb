// Short names for scalar, vec and marray types: uchar, float4, mint3 and so on.
#pragma once

#include <cstdint>
#include <sycl/half.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace sycl {

using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

#define SPOKE_ALIAS(name, Element, count)                                                                              \
  using name##count = vec<Element, count>;                                                                             \
  using m##name##count = marray<Element, count>;
#define SPOKE_ALIASES(name, Element)                                                                                   \
  SPOKE_ALIAS(name, Element, 2)                                                                                        \
  SPOKE_ALIAS(name, Element, 3)                                                                                        \
  SPOKE_ALIAS(name, Element, 4) SPOKE_ALIAS(name, Element, 8) SPOKE_ALIAS(name, Element, 16)
SPOKE_ALIASES(bool, bool)
SPOKE_ALIASES(char, std::int8_t)
SPOKE_ALIASES(schar, std::int8_t)
SPOKE_ALIASES(uchar, std::uint8_t)
SPOKE_ALIASES(short, std::int16_t)
SPOKE_ALIASES(ushort, std::uint16_t)
SPOKE_ALIASES(int, std::int32_t)
SPOKE_ALIASES(uint, std::uint32_t)
SPOKE_ALIASES(long, std::int64_t)
SPOKE_ALIASES(ulong, std::uint64_t)
SPOKE_ALIASES(longlong, long long)
SPOKE_ALIASES(ulonglong, unsigned long long)
SPOKE_ALIASES(half, half)
SPOKE_ALIASES(float, float)
SPOKE_ALIASES(double, double)
#undef SPOKE_ALIASES
#undef SPOKE_ALIAS

namespace opencl {

using cl_bool = bool;
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = half;
using cl_float = float;
using cl_double = double;

} // namespace opencl

// SYCL 1.2.1 had these in the main namespace. Those left out would clash with the types of <CL/cl.h>.
using opencl::cl_char, opencl::cl_short, opencl::cl_int, opencl::cl_long, opencl::cl_float, opencl::cl_double;
using opencl::cl_uchar, opencl::cl_ushort, opencl::cl_uint, opencl::cl_ulong;

#define SPOKE_ALIASES(name)                                                                                            \
  using name##2 = vec<opencl::name, 2>;                                                                                \
  using name##3 = vec<opencl::name, 3>;                                                                                \
  using name##4 = vec<opencl::name, 4>;                                                                                \
  using name##8 = vec<opencl::name, 8>;                                                                                \
  using name##16 = vec<opencl::name, 16>;
SPOKE_ALIASES(cl_char)
SPOKE_ALIASES(cl_uchar)
SPOKE_ALIASES(cl_short)
SPOKE_ALIASES(cl_ushort)
SPOKE_ALIASES(cl_int)
SPOKE_ALIASES(cl_uint)
SPOKE_ALIASES(cl_long)
SPOKE_ALIASES(cl_ulong)
SPOKE_ALIASES(cl_half)
SPOKE_ALIASES(cl_float)
SPOKE_ALIASES(cl_double)
#undef SPOKE_ALIASES

} // namespace sycl
