// sycl::device_event: the end of a work-group's copy between global and local memory.
#pragma once

#include <spoke/detail/work_item.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

class device_event {
public:
  /// Each work-item copies its share at once, so waiting is meeting the others.
  void wait() {
    constexpr int work_group = static_cast<int>(memory_scope::work_group);
    SPOKE_BUILTIN(void, "barrier", work_group, work_group);
  }

private:
  friend struct spoke::detail::factory;
  device_event() = default;
};

} // namespace sycl
