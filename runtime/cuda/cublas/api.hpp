// What the entry points of libcublas share. Enumerations are ints, numbered as in the cuBLAS reference.
#pragma once

#include "runtime/cuda/model/call.hpp"

#include <spoke/library/views.hpp>

namespace spoke::cublas {

enum Code : int {
  ok = 0,
  not_initialised = 1,
  allocation_failed = 3,
  invalid_value = 7,
  mapping_error = 11,
  execution_failed = 13,
  internal_error = 14,
  not_supported = 15
};

/// What a call throws to return an error. The reason is printed once.
struct Refusal {
  Code code;
  std::string reason;
};

struct Handle {
  std::atomic<void*> stream{nullptr};
  /// Whether scalars and results are in device memory.
  std::atomic<int> takes_device_pointers{0};
  /// Only remembered: sums are always as precise as their type, and repeat exactly.
  std::atomic<int> math_mode{0}, atomics_mode{0};
};

std::shared_ptr<Handle> handle_at(void* handle);

/// Turns what `work` throws into a code.
int call(const char* name, const std::function<void()>& work);

inline void require(bool holds, const char* reason) {
  if (!holds) throw Refusal{invalid_value, reason};
}

/// For a pointer that may be to device memory. Through a reference, the compiler could read that ahead of any test.
template <class T> T* not_null(T* pointer, const char* name) {
  if (pointer == nullptr) throw Refusal{invalid_value, std::string(name) + " is null"};
  return pointer;
}

template <class T> T& named(T* pointer, const char* name) { return *not_null(pointer, name); }

inline std::size_t count_of(std::int64_t value, const char* name) {
  if (value < 0) throw Refusal{invalid_value, std::string(name) + " is " + std::to_string(value)};
  return value;
}

/// In the handle's stream, or in the graph that it is capturing.
void enqueue(const Handle& handle, std::function<void(sycl::queue&)> work);
/// For a result that the host waits for, which cannot be captured.
void run_now(const Handle& handle, const std::function<void(sycl::queue&)>& work);

template <class T> blas::scalar<T> scalar_at(const Handle& handle, const T* pointer, const char* name) {
  not_null(pointer, name);
  return handle.takes_device_pointers != 0 ? blas::scalar<T>(pointer) : blas::scalar<T>(*pointer);
}

/// As in BLAS, a vector with a negative increment starts at its far end.
template <class T> blas::vector<T> vector_at(T* data, std::size_t size, std::int64_t increment) {
  return {increment < 0 && size != 0 && data != nullptr ? data - static_cast<std::int64_t>(size - 1) * increment : data,
          size, increment};
}

/// `rows` and `columns` are those after the operation.
template <class T>
blas::matrix<T> matrix_at(T* data, int operation, std::size_t rows, std::size_t columns, std::int64_t leading,
                          const char* leading_name) {
  require(operation >= 0 && operation <= 2, "an operation is not CUBLAS_OP_N, _T or _C");
  const auto least = static_cast<std::int64_t>(std::max<std::size_t>(operation == 0 ? rows : columns, 1));
  if (leading < least)
    throw Refusal{invalid_value, std::string(leading_name) + " is " + std::to_string(leading) +
                                     ", but must be at least " + std::to_string(least)};
  return {data, rows, columns, static_cast<std::size_t>(leading), operation != 0};
}

} // namespace spoke::cublas

#define SPOKE_CUBLAS(name, parameters, ...)                                                                            \
  SPOKE_EXPORT int name parameters {                                                                                   \
    return spoke::cublas::call(#name, [&] { __VA_ARGS__; });                                                           \
  }

/// Also defines the twin for 64-bit sizes. In the parameters, Int is the type of those.
#define SPOKE_CUBLAS_SIZED(name, parameters, ...)                                                                      \
  namespace narrow {                                                                                                   \
  using Int = int;                                                                                                     \
  SPOKE_CUBLAS(name, parameters, __VA_ARGS__)                                                                          \
  }                                                                                                                    \
  namespace wide {                                                                                                     \
  using Int = std::int64_t;                                                                                            \
  SPOKE_CUBLAS(name##_64, parameters, __VA_ARGS__)                                                                     \
  }
