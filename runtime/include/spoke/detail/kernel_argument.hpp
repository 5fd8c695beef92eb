// The arguments of a kernel that is not a C++ function object.
#pragma once

#include <spoke/detail/opencl_types.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/local_accessor.hpp>

namespace spoke {

/// An argument for a local pointer. After a PTX kernel's own arguments, it gives the dynamic shared memory.
struct local_memory {
  std::size_t bytes;
};

namespace detail {

/// What a pointer points to. Its size is zero unless that is numbers; bytes may stand for anything.
struct element_type {
  std::size_t size = 0;
  bool is_real = false;
};

template <class T> constexpr element_type element_type_of() {
  if constexpr (std::is_arithmetic_v<T>)
    return {sizeof(T), std::is_floating_point_v<T>};
  else
    return {};
}

/// Only views its bytes.
struct kernel_argument {
  enum kind_of : unsigned char { integer, real, other_value, pointer, local };
  kind_of kind;
  const void* bytes;
  std::size_t size;
  /// A pointer's own value, so that it need not be kept elsewhere.
  const void* address = nullptr;
  accessor_record* accessor = nullptr;
  element_type element = {};
};

template <class T> kernel_argument to_argument(const T& value) {
  static_assert(sycl::is_device_copyable_v<T>, "a kernel's argument must be device copyable");
  if constexpr ((std::is_pointer_v<T> && !std::is_same_v<T, _cl_mem*>) || std::is_null_pointer_v<T>) {
    return {kernel_argument::pointer,
            nullptr,
            sizeof(void*),
            const_cast<const void*>(static_cast<const volatile void*>(value)),
            nullptr,
            element_type_of<std::remove_pointer_t<T>>()};
  } else {
    constexpr auto kind = std::is_integral_v<T>         ? kernel_argument::integer
                          : std::is_floating_point_v<T> ? kernel_argument::real
                                                        : kernel_argument::other_value;
    return {kind, __builtin_addressof(value), sizeof value};
  }
}

inline kernel_argument to_argument(local_memory memory) { return {kernel_argument::local, nullptr, memory.bytes}; }

template <class T, int D> kernel_argument to_argument(const sycl::local_accessor<T, D>& memory) {
  return to_argument(local_memory{memory.byte_size()});
}

template <class T, int D, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder P>
kernel_argument to_argument(const sycl::accessor<T, D, Mode, Target, P>& given) {
  if constexpr (Target == sycl::target::local) {
    return to_argument(local_memory{given.byte_size()});
  } else {
    const auto& window = internals::state(given);
    return {kernel_argument::pointer, nullptr, sizeof(void*), window.address, window.handle.get(),
            element_type_of<T>()};
  }
}

} // namespace detail

} // namespace spoke
