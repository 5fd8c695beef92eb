// The maths functions that trade accuracy for speed: sycl::native and sycl::half_precision. They compute in float.
#pragma once

#include <sycl/math.hpp>

namespace spoke::detail {

template <std::size_t Count, class... A> using approximate_t = with_element_t<numeric_t<Count, A...>, float>;

} // namespace spoke::detail

#define SPOKE_APPROXIMATE(prefix, count, name, ...)                                                                    \
  template <class... A> spoke::detail::approximate_t<count, A...> name(A... arguments) {                               \
    using T = spoke::detail::element_t<spoke::detail::approximate_t<count, A...>>;                                     \
    return spoke::detail::map_elements<spoke::detail::approximate_t<count, A...>>(                                     \
        [](SPOKE_PARAMETERS_##count) { return SPOKE_INSTRUCTION_OR(prefix #name, count, __VA_ARGS__); },               \
        arguments...);                                                                                                 \
  }
#define SPOKE_LIKE_EXACT(prefix, count, name) SPOKE_APPROXIMATE(prefix, count, name, sycl::name(SPOKE_OPERANDS_##count))
#define SPOKE_ALL_APPROXIMATE(prefix)                                                                                  \
  SPOKE_LIKE_EXACT(prefix, 1, cos)                                                                                     \
  SPOKE_LIKE_EXACT(prefix, 1, exp)                                                                                     \
  SPOKE_LIKE_EXACT(prefix, 1, exp2)                                                                                    \
  SPOKE_LIKE_EXACT(prefix, 1, exp10)                                                                                   \
  SPOKE_LIKE_EXACT(prefix, 1, log)                                                                                     \
  SPOKE_LIKE_EXACT(prefix, 1, log2)                                                                                    \
  SPOKE_LIKE_EXACT(prefix, 1, log10)                                                                                   \
  SPOKE_LIKE_EXACT(prefix, 1, rsqrt)                                                                                   \
  SPOKE_LIKE_EXACT(prefix, 1, sin)                                                                                     \
  SPOKE_LIKE_EXACT(prefix, 1, sqrt)                                                                                    \
  SPOKE_LIKE_EXACT(prefix, 1, tan)                                                                                     \
  SPOKE_LIKE_EXACT(prefix, 2, powr)                                                                                    \
  SPOKE_APPROXIMATE(prefix, 1, recip, 1 / x)                                                                           \
  SPOKE_APPROXIMATE(prefix, 2, divide, x / y)

namespace sycl::native {
SPOKE_ALL_APPROXIMATE("native_")
} // namespace sycl::native

namespace sycl::half_precision {
SPOKE_ALL_APPROXIMATE("half_")
} // namespace sycl::half_precision

#undef SPOKE_ALL_APPROXIMATE
#undef SPOKE_LIKE_EXACT
#undef SPOKE_APPROXIMATE
