// What the functions of the C API share: the handles, and the turning of exceptions into a status.
#pragma once

#include <spoke/module.hpp>
#include <spoke/spoke.h>
#include <sycl/sycl.hpp>

struct spoke_queue {
  sycl::queue queue;
  spoke_device device;
};

namespace spoke::c {

/// For the exception that is being handled. It keeps the message.
spoke_status current_failure(const char* function) noexcept;

template <class Work> spoke_status call(const Work& work, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    work();
    return SPOKE_SUCCESS;
  } catch (...) {
    return current_failure(function);
  }
}

[[noreturn]] void refuse(const std::string& reason);

template <class T> T* named(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(std::string(name) + " is null");
  return pointer;
}

[[noreturn]] inline void refuse_value(const char* name, std::int64_t value) {
  refuse(std::string(name) + " cannot be " + std::to_string(value));
}

} // namespace spoke::c
