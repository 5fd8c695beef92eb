// Where the running work-item is, in SYCL's numbering of dimensions.
#pragma once

#include <spoke/detail/device_builtin.hpp>
#include <sycl/id.hpp>

namespace spoke::detail {

/// Builds the classes that users cannot construct: factory::make<sycl::nd_item<2>>().
struct factory {
  template <class T, class... Arguments> static constexpr T make(const Arguments&... arguments) {
    return T(arguments...);
  }
};

// SYCL's last dimension is OpenCL's dimension 0.
#define SPOKE_QUERY(name, Result)                                                                                      \
  template <int Dimensions> Result<Dimensions> name() {                                                                \
    Result<Dimensions> result;                                                                                         \
    result[Dimensions - 1] = SPOKE_BUILTIN(std::size_t, #name, 0U);                                                    \
    if constexpr (Dimensions > 1) result[Dimensions - 2] = SPOKE_BUILTIN(std::size_t, #name, 1U);                      \
    if constexpr (Dimensions > 2) result[Dimensions - 3] = SPOKE_BUILTIN(std::size_t, #name, 2U);                      \
    return result;                                                                                                     \
  }
SPOKE_QUERY(global_id, sycl::id)
SPOKE_QUERY(global_offset, sycl::id)
SPOKE_QUERY(local_id, sycl::id)
SPOKE_QUERY(group_id, sycl::id)
SPOKE_QUERY(global_size, sycl::range)
SPOKE_QUERY(local_size, sycl::range)
SPOKE_QUERY(group_count, sycl::range)
SPOKE_QUERY(launch_range, sycl::range)
#undef SPOKE_QUERY

} // namespace spoke::detail
