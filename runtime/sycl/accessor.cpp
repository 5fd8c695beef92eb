// Grants accessors their part of a buffer or of local memory, and streams their channel.
#include "runtime/opencl/quirks.hpp"
#include "runtime/sycl/accessor_state.hpp"
#include "runtime/sycl/command_group.hpp"
#include "runtime/sycl/errors.hpp"
#include "runtime/sycl/queue_state.hpp"
#include "spirv/local_bounds.hpp"

#include <sycl/stream.hpp>

namespace spoke::detail {
namespace {

struct HostLock final : shared_object {
  HostLock(std::shared_ptr<Storage> owner, const core::Requirement& requirement)
      : storage(std::move(owner)), access(requirement) {}

  // Declared first so that it goes last: closing the buffer waits for commands that the access holds back.
  std::shared_ptr<Storage> storage;
  core::HostAccess access;
};

/// A word that no other accessor has had, under a tag in its top 16 bits.
std::uint64_t unique_word(std::uint64_t tag) {
  static std::atomic<std::uint64_t> next{1};
  return tag << 48 | next.fetch_add(1, std::memory_order_relaxed);
}

const BufferState& buffer_of(const access_request& request) {
  if (!request.buffer) fail_moved_from();
  return static_cast<const BufferState&>(*request.buffer);
}

Box checked_box(const access_request& request) {
  if (!fits(request.offset, request.range, request.extent))
    fail(sycl::errc::invalid, "An accessor must lie inside its buffer, but has " +
                                  describe_box(request.offset, request.range, request.extent) + ".");
  if (request.no_init && request.mode == sycl::access_mode::read)
    fail(sycl::errc::invalid, "A read-only accessor cannot have no_init, as there would be nothing to read. Drop the "
                              "property, or use write_only.");
  return Box::inside(request.extent, request.range, request.element_size);
}

core::Access access_for(const access_request& request, const Box& box) {
  using enum sycl::access_mode;
  if (request.mode == read) return core::Access::read;
  const bool discards = request.no_init || request.mode == discard_write || request.mode == discard_read_write;
  return discards && box.is_dense() ? core::Access::discard : core::Access::read_write;
}

core::Requirement requirement_for(const access_request& request, const Box& box) {
  const BufferState& buffer = buffer_of(request);
  const std::size_t before = elements_before(request.offset, request.extent) * request.element_size;
  // Only an empty accessor can start past the end.
  const std::size_t first = buffer.offset + std::min(before, buffer.bytes);
  const core::Access access = access_for(request, box);
  const bool sees_more = access != core::Access::discard && box.reach() != 0 && box.reach() < buffer.bytes;
  return {.buffer = &buffer.storage->core,
          .access = access,
          .begin = first,
          .end = first + box.reach(),
          .offset = first,
          .visible_begin = buffer.offset,
          .visible_end = buffer.offset + (sees_more ? buffer.bytes : 0)};
}

} // namespace

void retain(accessor_record* record) noexcept { retain(static_cast<shared_object*>(&state_of(*record))); }
void release(accessor_record* record) noexcept { release(static_cast<shared_object*>(&state_of(*record))); }

device_grant request_device_access(const access_request& request, sycl::target target, sycl::handler* group) {
  auto state = std::make_unique<AccessorState>();
  state->box = checked_box(request);
  state->requirement = requirement_for(request, state->box);
  state->requirement.token = unique_word(core::token_tag);
  state->storage = buffer_of(request).storage;
  state->element_size = request.element_size;
  state->buffer_offset = buffer_of(request).offset;
  state->buffer_bytes = buffer_of(request).bytes;
  state->device_origin = target == sycl::target::host_task ? 0 : buffer_of(request).offset;
  if (group) group_of(*group).require(*state);
  const std::uint64_t token = state->requirement.token;
  // The identity leaves out the tag, so that nothing takes it for a second token.
  return {state.release(), reinterpret_cast<void*>(token), token & ~(core::token_tag << 48)};
}

host_grant request_host_access(const access_request& request) {
  const core::Requirement requirement = requirement_for(request, checked_box(request));
  auto* const lock = translating([&] { return new HostLock(buffer_of(request).storage, requirement); });
  return {lock, lock->access.address()};
}

local_grant request_local_memory(sycl::handler& group, const extents3& range, std::size_t element_size,
                                 std::size_t alignment) {
  constexpr std::uint64_t local_tag = 0x10CA;
  const std::size_t bytes = buffer_bytes(range, element_size), offset = group_of(group).reserve_local(bytes, alignment);
  const std::uint64_t identity = unique_word(local_tag);
  group_of(group).note_local_accessor(identity);
  const bool has_bounds = opencl::quirks::is_simulator(group_of(group).queue().core->device().capabilities());
  return {has_bounds ? spirv::local_bounds::tagged(offset, bytes) : offset, identity};
}

stream_grant request_stream(sycl::handler& group, std::size_t characters) {
  return {group_of(group).kernel_setting().add_stream(characters), unique_word(0)};
}

} // namespace spoke::detail
