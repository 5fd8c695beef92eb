// DPC++'s name for printf in a kernel.
#pragma once

#include <cstdio>
#include <sycl/half.hpp>

namespace sycl::ext::oneapi::experimental {

template <class... Arguments> int printf(const char* format, Arguments... arguments) {
  // One more argument keeps compilers from warning of a format that is not a literal.
  return std::printf(format, static_cast<spoke::detail::widened_t<Arguments>>(arguments)..., 0);
}

} // namespace sycl::ext::oneapi::experimental
