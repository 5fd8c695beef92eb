// Turns the core's errors into SYCL's exceptions.
#pragma once

#include "runtime/core/error.hpp"

#include <sycl/exception.hpp>

#include <string>

namespace spoke::detail {

[[noreturn]] void fail(sycl::errc code, const std::string& message);

/// The context may be null.
sycl::exception to_exception(const core::Error& error, const sycl::context* context);

/// Every call into the core goes through this. Other exceptions, such as the user's own, pass unchanged.
template <class Call> decltype(auto) translating(const sycl::context* context, Call&& call) {
  try {
    return call();
  } catch (const core::Error& error) {
    throw to_exception(error, context);
  }
}

template <class Call> decltype(auto) translating(Call&& call) { return translating(nullptr, call); }

/// Writes "Spoke: heading: what()" to the standard error stream.
void print_error(const char* heading, const std::exception_ptr& error) noexcept;

} // namespace spoke::detail
