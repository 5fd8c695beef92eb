// Error codes, exceptions and lists of them.
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/shared_object.hpp"

#include <sycl/context.hpp>

#include <cstdio>

namespace spoke::detail {
namespace {

template <class Value> struct Shared final : shared_object {
  explicit Shared(Value kept) : value(std::move(kept)) {}
  Value value;
};

class Category final : public std::error_category {
public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    using enum sycl::errc;
    switch (static_cast<sycl::errc>(value)) {
    case success: return "success";
    case runtime: return "runtime error";
    case kernel: return "kernel error";
    case accessor: return "accessor error";
    case nd_range: return "invalid nd_range";
    case event: return "event error";
    case kernel_argument: return "invalid kernel argument";
    case build: return "kernel build failed";
    case invalid: return "invalid use";
    case memory_allocation: return "memory allocation failed";
    case platform: return "platform error";
    case profiling: return "profiling error";
    case feature_not_supported: return "feature not supported";
    case kernel_not_supported: return "kernel not supported by the device";
    case backend_mismatch: return "backend mismatch";
    }
    return "unknown SYCL error " + std::to_string(value);
  }
};

sycl::errc code_of(core::ErrorKind kind) {
  using enum core::ErrorKind;
  switch (kind) {
  case runtime: break;
  case kernel: return sycl::errc::kernel;
  case accessor: return sycl::errc::accessor;
  case nd_range: return sycl::errc::nd_range;
  case event: return sycl::errc::event;
  case kernel_argument: return sycl::errc::kernel_argument;
  case build: return sycl::errc::build;
  case invalid: return sycl::errc::invalid;
  case memory_allocation: return sycl::errc::memory_allocation;
  case platform: return sycl::errc::platform;
  case profiling: return sycl::errc::profiling;
  case feature_not_supported: return sycl::errc::feature_not_supported;
  case kernel_not_supported: return sycl::errc::kernel_not_supported;
  }
  return sycl::errc::runtime;
}

} // namespace

void fail(sycl::errc code, const char* message) { throw sycl::exception(code, message); }
void fail(sycl::errc code, const std::string& message) { throw sycl::exception(code, message); }

sycl::exception to_exception(const core::Error& error, const sycl::context* context) {
  if (context) return {*context, code_of(error.kind()), error.what()};
  return {code_of(error.kind()), error.what()};
}

void print_error(const char* heading, const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    std::fprintf(stderr, "Spoke: %s: %s\n", heading, known.what());
  } catch (...) {
    std::fprintf(stderr, "Spoke: %s: an exception that is not a std::exception\n", heading);
  }
}

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;

const std::error_category& sycl_category() noexcept {
  // Never destroyed, so that the destructors of global objects can still throw and catch.
  static const auto* const category = new Category; // NOLINT(bugprone-unhandled-exception-at-new)
  return *category;
}

std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

exception::exception(std::error_code code, const std::string& message)
    : code_(code), message_(make_state<Shared<std::string>>(message)) {}
exception::exception(std::error_code code, const char* message)
    : exception(code, message ? std::string(message) : code.message()) {}
exception::exception(std::error_code code) : exception(code, code.message()) {}
exception::exception(int value, const std::error_category& category, const std::string& message)
    : exception(std::error_code(value, category), message) {}
exception::exception(int value, const std::error_category& category, const char* message)
    : exception(std::error_code(value, category), message) {}
exception::exception(int value, const std::error_category& category) : exception(std::error_code(value, category)) {}

exception::exception(context origin, std::error_code code, const std::string& message) : exception(code, message) {
  context_ = internals::state(origin);
}
exception::exception(context origin, std::error_code code, const char* message) : exception(code, message) {
  context_ = internals::state(origin);
}
exception::exception(context origin, std::error_code code) : exception(std::move(origin), code, code.message()) {}
exception::exception(context origin, int value, const std::error_category& category, const std::string& message)
    : exception(std::move(origin), std::error_code(value, category), message) {}
exception::exception(context origin, int value, const std::error_category& category, const char* message)
    : exception(std::move(origin), std::error_code(value, category), message) {}
exception::exception(context origin, int value, const std::error_category& category)
    : exception(std::move(origin), std::error_code(value, category)) {}

exception::~exception() = default;

const char* exception::what() const noexcept { return state_as<Shared<std::string>>(message_).value.c_str(); }

context exception::get_context() const {
  if (!has_context()) fail(errc::invalid, "This exception has no context. Ask has_context() first.");
  return internals::make<context>(context_);
}

exception_list::exception_list(internals, std::vector<std::exception_ptr>&& errors)
    : state_(make_state<Shared<std::vector<std::exception_ptr>>>(std::move(errors))) {
  const auto& kept = state_as<Shared<std::vector<std::exception_ptr>>>(state_).value;
  begin_ = kept.data();
  end_ = begin_ + kept.size();
}

} // namespace sycl
