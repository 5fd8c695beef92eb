// A host task has its buffers on the host, so it is lent a cl_mem over that memory.
#include "runtime/sycl/interop_scope.hpp"

#include "runtime/core/interop.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/sycl/errors.hpp"

#include <sycl/interop_handle.hpp>

#include <algorithm>

namespace spoke::detail {
namespace {

bool writes(const AccessorState& accessor) {
  return accessor.requirement.access != core::Access::read && accessor.requirement.begin != accessor.requirement.end;
}

} // namespace

_cl_command_queue* InteropScope::native_queue() {
  uses_queue_ = true;
  return queue_.share_driver_queue();
}

_cl_mem* InteropScope::native_memory(accessor_record* record) {
  if (record == nullptr || std::ranges::count(accessors_, record, &accessor_handle::get) == 0)
    fail(sycl::errc::invalid, "get_native_mem needs an accessor of the host task's own command group.");
  const AccessorState& accessor = state_of(*record);
  if (accessor.buffer_bytes == 0) return nullptr;
  const auto is_same_buffer = [&](const AccessorState& other) {
    return other.requirement.buffer == accessor.requirement.buffer && other.buffer_offset == accessor.buffer_offset &&
           other.buffer_bytes == accessor.buffer_bytes;
  };
  const auto known = std::ranges::find_if(lent_, [&](const Lent& lent) { return is_same_buffer(*lent.accessor); });
  const bool is_written = std::ranges::any_of(accessors_, [&](const accessor_handle& other) {
    return is_same_buffer(state_of(*other.get())) && writes(state_of(*other.get()));
  });
  void* start = static_cast<std::byte*>(accessor.host_first) - (accessor.requirement.begin - accessor.buffer_offset);
  opencl::Handle<_cl_mem> buffer = translating([&] {
    return known != lent_.end()
               ? opencl::share(known->buffer.get())
               : opencl::buffer_over(core::driver_context(*queue_.context()), start, accessor.buffer_bytes, is_written);
  });
  return lent_.emplace_back(&accessor, std::move(buffer)).buffer.get();
}

void InteropScope::finish() {
  if (uses_queue_) queue_.finish_driver_queue();
  for (const auto& [accessor, buffer] : lent_)
    if (const core::Requirement& use = accessor->requirement; writes(*accessor))
      opencl::update_host(native_queue(), buffer.get(), use.begin - accessor->buffer_offset, use.end - use.begin);
}

} // namespace spoke::detail

namespace sycl {

_cl_command_queue* interop_handle::native_queue() const { return state_->native_queue(); }
_cl_device_id* interop_handle::native_device() const { return state_->queue().device().driver().id(); }
_cl_context* interop_handle::native_context() const { return spoke::core::driver_context(*state_->queue().context()); }
_cl_mem* interop_handle::native_memory(spoke::detail::accessor_record* record) const {
  return state_->native_memory(record);
}

} // namespace sycl
