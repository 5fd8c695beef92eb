// What every entry point does around its work: turning exceptions into codes, and tracing.
#pragma once

#include "runtime/cuda/model/status.hpp"

#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace spoke::cuda {

enum class Api : std::uint8_t { driver, runtime };

struct Dim3 {
  unsigned x, y, z;
};

/// An argument, for the trace.
struct Traced {
  enum Kind : std::uint8_t { number, address, text, extents, record };

  template <class T> Traced(const T& value) {
    if constexpr (std::is_same_v<T, const char*>) {
      kind = text;
      bits = reinterpret_cast<std::uint64_t>(value);
    } else if constexpr (std::is_pointer_v<T>) {
      kind = address;
      bits = reinterpret_cast<std::uint64_t>(value);
    } else if constexpr (std::is_class_v<T>) {
      kind = std::is_same_v<T, Dim3> ? extents : record;
      bits = reinterpret_cast<std::uint64_t>(&value);
    } else {
      bits = static_cast<std::uint64_t>(value);
    }
  }

  Kind kind = number;
  std::uint64_t bits;
};

struct Call {
  Api api;
  const char* name;
  /// Separated by ", ".
  const char* parameters;
  /// A null stream means the thread's own.
  bool is_per_thread;
  std::initializer_list<Traced> arguments;

  template <class Work> Status run(const Work& work) const {
    return run([](const void* erased) { (*static_cast<const Work*>(erased))(); }, &work);
  }
  Status run(void (*work)(const void*), const void* state) const;
};

/// The innermost one on this thread.
const Call& current_call();

/// What cudaGetLastError() gives.
Status& last_error();

Status refuse_call(Api api, const char* name);

} // namespace spoke::cuda

#define SPOKE_EXPORT extern "C" __attribute__((visibility("default")))

#define SPOKE_ENTRY(symbol, name, is_per_thread, parameters, ...)                                                      \
  SPOKE_EXPORT int symbol parameters {                                                                                 \
    return Call{this_api, #symbol, #__VA_ARGS__, is_per_thread, {__VA_ARGS__}}.run(                                    \
        [&] { work_of_##name(__VA_ARGS__); });                                                                         \
  }

/// CALL(name, (parameters), their names) { ... } defines an entry point. Its body throws to fail.
#define CALL(name, parameters, ...)                                                                                    \
  static void work_of_##name parameters;                                                                               \
  SPOKE_ENTRY(name, name, false, parameters, __VA_ARGS__)                                                              \
  static void work_of_##name parameters

/// The same, with a twin for programs built with a default stream for each thread. Its name has the suffix.
#define STREAM_CALL(name, suffix, parameters, ...)                                                                     \
  static void work_of_##name parameters;                                                                               \
  SPOKE_ENTRY(name##suffix, name, true, parameters, __VA_ARGS__)                                                       \
  CALL(name, parameters, __VA_ARGS__)
