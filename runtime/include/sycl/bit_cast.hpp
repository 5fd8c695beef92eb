// sycl::bit_cast: the bytes of a value, read as another type.
#pragma once

#include <type_traits>
#if __cplusplus >= 202002L
#include <bit>
#endif

namespace sycl {

#if __cplusplus >= 202002L
// One function under both names, so that an unqualified call is not ambiguous.
using std::bit_cast;
#else
template <class To, class From>
constexpr std::enable_if_t<
    sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>, To>
bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}
#endif

} // namespace sycl
