// The actions of a command group.
#include "runtime/core/kernel_info.hpp"
#include "runtime/sycl/command_group.hpp"
#include "runtime/sycl/errors.hpp"

#include <sycl/kernel_bundle.hpp>

namespace spoke::detail {
namespace {

/// One side of a copy or a fill.
struct Side {
  core::Place place;
  Box box;
};

void check_pointer(const void* pointer, std::size_t bytes, const char* role) {
  if (!pointer && bytes != 0)
    fail(sycl::errc::invalid, std::string("The ") + role + " of " + core::describe_bytes(bytes) +
                                  " is a null pointer. Check that its allocation succeeded.");
}

Side side_of(const void* pointer, std::size_t bytes, const char* role) {
  check_pointer(pointer, bytes, role);
  return {{.pointer = pointer}, Box::dense(bytes)};
}

/// A default-constructed accessor has no record, and no elements.
Side side_of(CommandGroup& group, accessor_record* record) {
  if (!record) return {};
  return {{.requirement = group.require(state_of(*record))}, state_of(*record).box};
}

void add_copy(CommandGroup& group, const Side& from, const Side& to) {
  if (from.box.bytes() > to.box.bytes())
    fail(sycl::errc::invalid, "The source of a copy has " + std::to_string(from.box.bytes()) +
                                  " bytes, but its destination only " + std::to_string(to.box.bytes()) + ".");
  for (const core::Copy& copy : copies_between(from.place, from.box, to.place, to.box)) group.add(copy);
  const bool into_other_accessor = to.place.requirement >= 0 && to.place.requirement != from.place.requirement;
  if (into_other_accessor && from.box.bytes() == to.box.bytes()) group.overwrite(to.place.requirement);
}

void add_fill(CommandGroup& group, const Side& to, const void* pattern, std::size_t pattern_size) {
  if (to.box.bytes() == 0) return;
  const auto kept = group.keep({static_cast<const std::byte*>(pattern), pattern_size});
  group.add(core::Fill{to.box.at(to.place), kept, to.box.extents});
  if (to.place.requirement >= 0) group.overwrite(to.place.requirement);
}

void add_launch(CommandGroup& group, const kernel_launch& launch) {
  core::Launch command = to_command(launch);
  command.closure = group.keep(command.closure);
  group.add(command);
}

/// A hierarchical kernel that leaves the size open gets groups of one, as with DPC++. Programs count on that.
void choose_group(kernel_launch& launch) {
  const auto& required = translating([&] { return core::manifest_of(*launch.code).required_group_size; });
  if (required[0] != 0) std::ranges::copy(required, launch.shape.local);
  launch.shape.has_groups = true;
}

} // namespace

std::size_t bytes_of(std::size_t count, std::size_t element_size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes))
    fail(sycl::errc::invalid, "A copy or fill of " + std::to_string(count) +
                                  " elements is larger than any memory. Check the count for a negative number.");
  return bytes;
}

void reduction_hook::append(sycl::handler& group, const kernel_launch& launch) { add_launch(group_of(group), launch); }

std::size_t reduction_hook::reserve_local(sycl::handler& group, std::size_t bytes, std::size_t alignment) {
  return group_of(group).reserve_local(bytes, alignment);
}

void* reduction_hook::temporary(sycl::handler& group, std::size_t bytes) { return group_of(group).temporary(bytes); }

device_limits reduction_hook::limits(const sycl::handler& group) {
  const core::Capabilities& can = group_of(group).queue().core->device().capabilities();
  return {.is_cpu = can.type == core::DeviceType::cpu,
          .compute_units = can.compute_units,
          .max_group_size = can.max_group_size,
          .free_local_bytes = can.local_bytes - std::min<std::size_t>(can.local_bytes, group_of(group).local_bytes()),
          .vector_lanes = can.native_widths.of_int};
}

std::size_t reduction_hook::max_group_size(const sycl::handler& group, device_code* code) {
  const QueueState& queue = group_of(group).queue();
  return translating(&queue.context, [&] { return core::limits_of(*code, queue.core->device()).max_group_size; });
}

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;

void handler::depends_on(event dependency) { state_.depend_on(dependency); }

void handler::depends_on(const std::vector<event>& dependencies) {
  for (const event& dependency : dependencies) state_.depend_on(dependency);
}

void handler::require_record(record* needed) {
  if (needed) state_.require(state_of(*needed));
}

void handler::begin_action(const char* name) { state_.begin_action(name); }

void handler::launch(const kernel_launch& kernel) {
  begin_action("a kernel");
  if (!kernel.shape.has_groups && state_.holds_local_accessor(to_command(kernel).closure))
    fail(errc::kernel_argument, "A local_accessor is captured by a single_task or by a parallel_for over a range. "
                                "Local memory needs work-groups: launch the kernel over an nd_range.");
  add_launch(state_, kernel);
}

void handler::launch_groups(kernel_launch kernel) {
  launch_shape& shape = kernel.shape;
  if (!shape.has_groups) choose_group(kernel);
  for (unsigned d = 0; d < shape.dimensions; ++d)
    if (__builtin_mul_overflow(shape.global[d], std::max<std::size_t>(shape.local[d], 1), &shape.global[d]))
      shape.global[d] = SIZE_MAX;
  launch(kernel);
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
  state_.kernel_setting().use_bundle(internals::state(bundle), state_.queue().context);
}

void handler::set_constant(const void* id, const void* value, std::size_t bytes) {
  state_.kernel_setting().set_constant(id, value, bytes);
}

const void* handler::constant(const void* id) const { return state_.kernel_setting().constant(id); }

void handler::adopt_host_task(host_work* work) {
  std::unique_ptr<host_work> owned(work);
  begin_action("a host task");
  state_.set_host_task(std::move(owned));
}

void handler::memcpy(void* destination, const void* source, std::size_t bytes) {
  begin_action("a copy");
  check_pointer(source, bytes, "source of a copy");
  check_pointer(destination, bytes, "destination of a copy");
  if (bytes != 0) state_.add(spoke::core::Copy{{.pointer = source}, {.pointer = destination}, {bytes, 1, 1}});
}

void handler::memset(void* destination, int value, std::size_t bytes) {
  const auto pattern = static_cast<unsigned char>(value);
  fill_memory(destination, &pattern, 1, bytes);
}

void handler::fill_memory(void* destination, const void* pattern, std::size_t pattern_size, std::size_t count) {
  begin_action("a fill");
  add_fill(state_, side_of(destination, bytes_of(count, pattern_size), "destination of a fill"), pattern, pattern_size);
}

// Both are hints, which only keep their place in the order of commands.
void handler::prefetch(const void*, std::size_t) { begin_action("a prefetch"); }
void handler::mem_advise(const void*, std::size_t, int) { begin_action("memory advice"); }

void handler::copy_out(record* source, void* destination, std::shared_ptr<const void> owner) {
  begin_action("a copy");
  const Side from = side_of(state_, source);
  add_copy(state_, from, side_of(destination, from.box.bytes(), "destination of a copy"));
  state_.keep_until_done(std::move(owner));
}

void handler::copy_in(const void* source, record* destination, std::shared_ptr<const void> owner) {
  begin_action("a copy");
  const Side to = side_of(state_, destination);
  add_copy(state_, side_of(source, to.box.bytes(), "source of a copy"), to);
  state_.keep_until_done(std::move(owner));
}

void handler::copy_between(record* source, record* destination) {
  begin_action("a copy");
  const Side from = side_of(state_, source);
  add_copy(state_, from, side_of(state_, destination));
}

void handler::update_host_record(record* source) {
  begin_action("update_host");
  require_record(source);
  state_.bring_to_host();
}

void handler::fill_record(record* destination, const void* pattern) {
  begin_action("a fill");
  if (destination) add_fill(state_, side_of(state_, destination), pattern, state_of(*destination).element_size);
}

} // namespace sycl
