// Counts references to shared state.
#include "runtime/sycl/shared_object.hpp"

#include <sycl/exception.hpp>

namespace spoke::detail {

void retain(shared_object* object) noexcept { object->references_.fetch_add(1, std::memory_order_relaxed); }

void release(shared_object* object) noexcept {
  if (object->references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete object;
}

void fail_moved_from() {
  fail(sycl::errc::invalid, "A queue, context, event or buffer was used after being moved from. Copy it instead.");
}

} // namespace spoke::detail
