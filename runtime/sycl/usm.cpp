// Allocates and describes unified shared memory.
#include "runtime/core/memory.hpp"
#include "runtime/core/ordered_memory.hpp"
#include "runtime/sycl/context_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/queue_state.hpp"

#include <spoke/async_memory.hpp>
#include <sycl/usm.hpp>

#include <bit>

namespace spoke::detail {
namespace {

void* allocate_in(const usm_request& request, core::Device* device, const sycl::context& context) {
  core::MemoryKind kind{};
  switch (request.kind) {
  case sycl::usm::alloc::host: kind = core::MemoryKind::host; break;
  case sycl::usm::alloc::device: kind = core::MemoryKind::device; break;
  case sycl::usm::alloc::shared: kind = core::MemoryKind::shared; break;
  case sycl::usm::alloc::unknown: return nullptr;
  }
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(request.count, request.size, &bytes)) return nullptr;
  if (request.alignment != 0 && !std::has_single_bit(request.alignment)) return nullptr;
  return translating(&context, [&] {
    return core::allocate(core_of(context),
                          kind == core::MemoryKind::host || !device ? nullptr
                                                                    : &core_of(context)->member(device->original()),
                          kind, bytes, std::max(request.alignment, request.least_alignment));
  });
}

std::optional<core::Allocation> find_in(const sycl::context& context, const void* pointer) {
  std::optional<core::Allocation> found = core::find_allocation(pointer);
  if (found && found->context != core_of(context)) return {};
  return found;
}

} // namespace

void* allocate_usm(const usm_request& request, const sycl::queue& queue) {
  return allocate_in(request, &state_of(queue).core->device(), state_of(queue).context);
}

void* allocate_usm(const usm_request& request, const sycl::device& device, const sycl::context& context) {
  return allocate_in(request, &core_of(device), context);
}

void* allocate_usm(const usm_request& request, const sycl::context& context) {
  return allocate_in(request, nullptr, context);
}

void* allocate_async(std::size_t count, std::size_t size, std::size_t alignment, const sycl::queue& queue) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
  const QueueState& state = state_of(queue);
  return translating(&state.context, [&] { return core::allocate_in_order(*state.core, bytes, alignment); });
}

std::size_t bytes_after(const void* pointer) {
  const std::optional<core::Allocation> around = core::find_allocation(pointer);
  return around ? around->start + around->bytes - static_cast<const std::byte*>(pointer) : SIZE_MAX;
}

void deallocate_async(void* pointer, const sycl::queue& queue) {
  const QueueState& state = state_of(queue);
  translating(&state.context, [&] { core::deallocate_in_order(*state.core, pointer); });
}

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;
namespace core = spoke::core;

void free(void* pointer, const context& owner) {
  translating(&owner, [&] { core::deallocate(pointer); });
}

void free(void* pointer, const queue& owner) { free(pointer, state_of(owner).context); }

usm::alloc get_pointer_type(const void* pointer, const context& owner) {
  const auto found = find_in(owner, pointer);
  if (!found) return usm::alloc::unknown;
  switch (found->kind) {
  case core::MemoryKind::host: return usm::alloc::host;
  case core::MemoryKind::device: return usm::alloc::device;
  case core::MemoryKind::shared: break;
  }
  return usm::alloc::shared;
}

device get_pointer_device(const void* pointer, const context& owner) {
  const auto found = find_in(owner, pointer);
  if (!found)
    throw exception(owner, errc::invalid,
                    "get_pointer_device: the pointer is not inside a USM allocation of this "
                    "context. Ask get_pointer_type first.");
  return wrap(*found->device);
}

} // namespace sycl
