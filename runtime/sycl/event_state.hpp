// What the copies of a sycl::event share.
#pragma once

#include "runtime/core/event.hpp"
#include "runtime/opencl/handles.hpp"
#include "runtime/sycl/shared_object.hpp"

#include <sycl/event.hpp>

#include <span>
#include <vector>

namespace spoke::detail {

struct EventState final : shared_object {
  /// Null for a default-constructed event.
  core::EventPtr core;
  /// Weak, or the last event of a long chain would keep all the others.
  std::vector<std::weak_ptr<core::Event>> waits_for;
  /// Those that make_event was given.
  std::vector<opencl::Handle<_cl_event>> adopted;
};

inline const core::EventPtr& core_of(const sycl::event& event) {
  return live_state<EventState>(internals::state(event)).core;
}

sycl::event wrap(core::EventPtr event, std::span<const core::EventPtr> dependencies = {});

} // namespace spoke::detail
