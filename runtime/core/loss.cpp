// Remembers that a failure of the driver has cost a buffer its contents.
#include "runtime/core/loss.hpp"

#include "runtime/core/error.hpp"

namespace spoke::core {
namespace {

std::exception_ptr explained(const std::exception_ptr& cause) {
  try {
    std::rethrow_exception(cause);
  } catch (const Error& error) {
    const std::string message = std::string("a buffer has lost its contents, since ") + error.what();
    return std::make_exception_ptr(Error(error.kind(), message, error.status()));
  } catch (...) {
    return cause;
  }
}

} // namespace

void Loss::record(const std::exception_ptr& cause) {
  std::call_once(first_, [&] { error_ = explained(cause); });
  happened_.store(true, std::memory_order_release);
}

void Loss::check() const {
  if (!has_happened()) [[likely]]
    return;
  std::rethrow_exception(error_);
}

} // namespace spoke::core
