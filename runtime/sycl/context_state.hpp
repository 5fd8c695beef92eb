// What the copies of a sycl::context share.
#pragma once

#include "runtime/core/context.hpp"
#include "runtime/sycl/shared_object.hpp"

#include <sycl/context.hpp>

namespace spoke::detail {

struct ContextState final : shared_object {
  ContextState(std::shared_ptr<core::Context> devices, sycl::async_handler handler, sycl::property_list given)
      : core(std::move(devices)), on_errors(std::move(handler)), properties(std::move(given)) {}

  std::shared_ptr<core::Context> core;
  sycl::async_handler on_errors;
  sycl::property_list properties;
};

inline ContextState& state_of(const sycl::context& context) {
  return live_state<ContextState>(internals::state(context));
}

inline const std::shared_ptr<core::Context>& core_of(const sycl::context& context) { return state_of(context).core; }

/// Queues made with no context share this one, so that they can use each other's allocations.
const sycl::context& default_context_of(const sycl::device& device);

} // namespace spoke::detail
