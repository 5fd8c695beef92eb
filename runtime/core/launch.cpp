// The three stages of a launch: checking it, giving it its buffers' addresses, and handing it to the driver.
#include "runtime/core/launch.hpp"

#include "runtime/core/borrowing.hpp"
#include "runtime/core/device_times.hpp"
#include "runtime/core/host_addresses.hpp"
#include "runtime/core/kernel.hpp"
#include "runtime/core/large_allocations.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/quirks.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {
namespace {

using spirv::ArgumentKind;

[[noreturn]] void refuse(ErrorKind kind, const KernelCode& code, const std::string& reason) {
  throw Error(kind, "cannot launch " + code.title() + ": " + reason);
}

bool has_narrow_ids(const Launch& launch, const Device& device) {
  const std::size_t rounding = launch.has_groups ? 0 : device.capabilities().max_group_size;
  return launch.offset == Extents{} && std::ranges::max(launch.global) < (std::size_t{1} << 31) - rounding;
}

/// Plain buffers have no interior pointers, and a GPU's driver may take no pointer to what it did not allocate.
bool needs_pointer_offsets(const Launch& launch, const spirv::Manifest& manifest, const Device& device) {
  if (device.capabilities().pointer_memory == opencl::PointerMemory::buffers) return true;
  if (device.capabilities().system_pointers) return false;
  const opencl::Memory& memory = device.driver().memory();
  return std::ranges::any_of(manifest.arguments, [&](const spirv::Argument& argument) {
    std::uint64_t word = 0;
    if (argument.kind == ArgumentKind::pointer)
      std::memcpy(&word, launch.closure.data() + argument.offset, sizeof word);
    return word != 0 && !is_token(word) &&
           (memory.is_foreign(reinterpret_cast<const void*>(word)) ||
            memory.is_stand_in(reinterpret_cast<const void*>(word)));
  });
}

/// The address that stands for a program's own buffer works only as an argument.
void refuse_hidden_stand_ins(const Launch& launch, const KernelCode& code, const Device& device) {
  const auto check = [&](std::uint32_t offset) {
    const void* word = nullptr;
    std::memcpy(static_cast<void*>(&word), launch.closure.data() + offset, sizeof word);
    if (device.driver().memory().is_stand_in(word))
      refuse(ErrorKind::kernel_argument, code,
             "on this driver, a pointer to an OpenCL buffer must be a plain capture of a kernel with few captures");
  };
  std::ranges::for_each(code.manifest().pointer_offsets, check);
  for (const spirv::Argument& argument : code.manifest().arguments)
    if (argument.kind == ArgumentKind::maybe_pointer) check(argument.offset);
}

Extents settle_group(const Launch& launch, const BuiltKernel& kernel) {
  const auto& required = kernel.code.manifest().required_group_size;
  if (required[0] == 0)
    return launch.has_groups ? launch.local : choose_group(launch.global, kernel.code.checks_range(), kernel.limits);
  const Extents group{required[0], std::max(required[1], 1U), std::max(required[2], 1U)};
  const unsigned dimensions = std::max(launch.dimensions, group[2] > 1 ? 3U : group[1] > 1 ? 2U : 1U);
  if (dimensions != launch.dimensions || (launch.has_groups && launch.local != group))
    refuse(ErrorKind::nd_range, kernel.code,
           "it requires the work-group " + describe_extents(group, dimensions) + ", not " +
               describe_extents(launch.local, launch.dimensions));
  return group;
}

Extents round_up(const Launch& launch, const Extents& group, const KernelCode& code) {
  Extents global = launch.global;
  std::size_t items = 1;
  for (unsigned d = 0; d < launch.dimensions; ++d) {
    const bool rounds = !launch.has_groups && code.checks_range()[d];
    if ((rounds && __builtin_add_overflow(global[d], (group[d] - global[d] % group[d]) % group[d], &global[d])) ||
        __builtin_mul_overflow(items, global[d], &items) || items > PTRDIFF_MAX)
      refuse(ErrorKind::nd_range, code,
             "the range " + describe_extents(launch.global, launch.dimensions) +
                 " has 2^63 work-items or more; was an extent negative?");
  }
  return global;
}

std::size_t items_in(const Extents& extents) { return extents[0] * extents[1] * extents[2]; }

std::size_t scratch_bytes(const LaunchStep& step) {
  return step.kernel->code.manifest().scratch_bytes_per_item * (items_in(step.local) + 1);
}

std::size_t own_local_bytes(const LaunchStep& step) {
  return scratch_bytes(step) + step.kernel->driver.own_local_bytes();
}

bool has_enough_local_memory(const LaunchStep& step) {
  const std::size_t offered = step.kernel->device.capabilities().local_bytes;
  return step.local_bytes <= offered && own_local_bytes(step) <= offered - step.local_bytes;
}

void check_local_memory(const LaunchStep& step) {
  if (has_enough_local_memory(step)) return;
  const std::size_t offered = step.kernel->device.capabilities().local_bytes, besides = own_local_bytes(step);
  refuse(ErrorKind::memory_allocation, step.kernel->code,
         "it asks for " + std::to_string(step.local_bytes) + " bytes of local memory" +
             (besides != 0 ? " and needs " + std::to_string(besides) + " more itself" : "") + ", but the device has " +
             std::to_string(offered) + ". Use smaller local accessors or work-groups");
}

std::uint64_t read_word(const LaunchStep& step, std::size_t offset, std::size_t bytes = 8) {
  std::uint64_t word = 0;
  std::memcpy(&word, step.closure.data() + offset, bytes);
  return word;
}

void require_whole_buffer(const LaunchStep& step, const void* pointer) {
  const Device& device = step.kernel->device;
  if (!device.capabilities().system_pointers && device.driver().memory().split(pointer).offset != 0)
    refuse(ErrorKind::kernel_argument, step.kernel->code,
           device.capabilities().pointer_memory == opencl::PointerMemory::buffers
               ? "with neither SVM nor USM, it can be given only the start of an allocation or of a buffer"
               : "one of its pointers is not into an allocation of this device");
}

/// The step's kernel, or its variant that gives the driver a first dimension in which the group is wider than 1.
BuiltKernel& kernel_to_enqueue(const LaunchStep& step) {
  BuiltKernel& kernel = *step.kernel;
  // The manifest of a loaded module does not list its barriers.
  const bool may_have_barriers = kernel.code.manifest().has(spirv::Feature::barriers) || kernel.code.foreign();
  if (step.local[0] != 1 || items_in(step.local) == 1 || !may_have_barriers ||
      !opencl::quirks::repeats_first_work_item(kernel.device.capabilities()) ||
      (kernel.code.foreign() && kernel.code.foreign()->program))
    return kernel;
  Variant variant = kernel.variant;
  variant.first_dimension = step.local[1] != 1 ? 1 : 2;
  return kernel.code.built_for(kernel.device, variant);
}

} // namespace

LaunchStep prepare_launch(const Launch& launch, std::span<const Requirement> requirements, Device& device,
                          std::pmr::memory_resource* memory) {
  KernelCode& code = KernelCode::of(*launch.code);
  if (launch.closure.size() < code.manifest().closure_size)
    refuse(ErrorKind::kernel_argument, code,
           "it was compiled for a closure of " + describe_bytes(code.manifest().closure_size) + " but given " +
               describe_bytes(launch.closure.size()));
  if (!device.capabilities().is_host()) refuse_hidden_stand_ins(launch, code, device);
  const bool takes_offsets = !code.foreign() || code.foreign()->takes_offsets;
  Variant variant{has_narrow_ids(launch, device),
                  takes_offsets && needs_pointer_offsets(launch, code.manifest(), device)};
  const bool can_borrow = takes_offsets && !requirements.empty() && borrows_host_memory(device) &&
                          can_use_borrowed_memory(launch, code.manifest());
  variant.pointer_offsets |= can_borrow;
  variant.large_allocations = reaches_large_allocation(launch, code.manifest(), requirements, device);
  if (takes_offsets) variant.address_use = address_use_for(launch.closure, code, device);
  std::pmr::vector<std::uint32_t> hidden_pointers(memory);
  if (variant.address_use >= spirv::AddressUse::follows)
    hidden_pointers = find_hidden_pointers(launch.closure, code, device, memory);
  variant.extra_buffers = extra_buffers_for(hidden_pointers.size(), code, device);
  BuiltKernel& kernel = code.built_for(device, variant);
  const Extents local = settle_group(launch, kernel);
  const Extents global = round_up(launch, local, code);
  if (const std::string fault = group_fault(global, local, launch.dimensions, kernel.limits); !fault.empty())
    refuse(ErrorKind::nd_range, code, fault);
  if (items_in(global) / items_in(local) > kernel.max_groups)
    refuse(ErrorKind::nd_range, code,
           "this driver runs at most " + std::to_string(kernel.max_groups) +
               " work-groups at once; use larger ones or several launches");
  if (std::ranges::max(launch.offset) > PTRDIFF_MAX - std::ranges::max(global))
    refuse(ErrorKind::nd_range, code, "its offset reaches 2^63; was it negative?");
  if (std::ranges::max(global) + std::ranges::max(launch.offset) > UINT32_MAX &&
      opencl::quirks::aborts_on_wide_ranges(device.capabilities()))
    refuse(ErrorKind::nd_range, code, "this driver takes only extents below 2^32; use several launches");

  LaunchStep step{&kernel,
                  std::pmr::vector<std::byte>(launch.closure.size(), memory),
                  launch.dimensions,
                  launch.global,
                  global,
                  local,
                  launch.local_bytes,
                  std::move(hidden_pointers),
                  can_borrow,
                  launch.offset,
                  launch.has_groups,
                  launch.visited,
                  std::pmr::vector<BoundBuffer>(memory)};
  std::ranges::copy(launch.closure, step.closure.begin());
  check_local_memory(step);
  return step;
}

void replace_tokens(LaunchStep& step, std::span<const Requirement> requirements, std::span<void* const> addresses) {
  const auto replace = [&](std::size_t offset) {
    const std::uint64_t word = read_word(step, offset);
    if (!is_token(word)) return true;
    const auto found = std::ranges::find(requirements, word, &Requirement::token);
    if (found == requirements.end()) return false;
    const auto address = reinterpret_cast<std::uint64_t>(addresses[found - requirements.begin()]);
    std::memcpy(step.closure.data() + offset, &address, sizeof address);
    step.buffers.push_back({address, address - found->offset, found->buffer->bytes()});
    return true;
  };
  const spirv::Manifest& manifest = step.kernel->code.manifest();
  for (const spirv::Argument& argument : manifest.arguments) {
    if (argument.kind == ArgumentKind::maybe_pointer) replace(argument.offset);
    if (argument.kind == ArgumentKind::pointer && !replace(argument.offset))
      refuse(ErrorKind::kernel_argument, step.kernel->code,
             "it uses an accessor that is not bound to this command group. Pass a placeholder accessor to "
             "handler::require");
  }
  for (const std::uint32_t offset : manifest.pointer_offsets) replace(offset);
}

bool is_within_limits(const LaunchStep& step) {
  return group_fault(step.global, step.local, step.dimensions, step.kernel->limits).empty() &&
         items_in(step.global) / items_in(step.local) <= step.kernel->max_groups && has_enough_local_memory(step);
}

void enqueue_launch(const LaunchStep& step, Stream& stream, opencl::CommandQueue& queue) {
  const spirv::Manifest& manifest = step.kernel->code.manifest();
  const TraceSpan span("launch", [&] {
    const std::string& rewrites = step.kernel->code.rewrites();
    return manifest.name + ' ' + describe_extents(step.global, step.dimensions) + " in groups of " +
           describe_extents(step.local, step.dimensions) + (rewrites.empty() ? "" : " (" + rewrites + ')');
  });
  // These may allocate, which must come before begin_arguments().
  BuiltKernel& built = kernel_to_enqueue(step);
  Temporary closure;
  bool has_traps = step.kernel->reports_exceeded_limits;
  for (const spirv::Argument& argument : manifest.arguments) {
    if (argument.kind == ArgumentKind::closure_buffer) closure = stream.upload(step.closure);
    has_traps |= argument.kind == ArgumentKind::trap_record;
  }
  const void* trap_record =
      has_traps ? stream.traps().record_for(step.kernel->code, stream.current_position()) : nullptr;
  const auto pointer_for = [&](const spirv::Argument& argument) -> const void* {
    if (argument.kind == ArgumentKind::pointer) return reinterpret_cast<const void*>(read_word(step, argument.offset));
    return argument.kind == ArgumentKind::closure_buffer ? closure.address : trap_record;
  };
  std::optional<HostAddresses> host_addresses;
  if (step.kernel->variant.address_use != spirv::AddressUse::none) {
    std::vector<const void*> pointers;
    for (const spirv::Argument& argument : manifest.arguments)
      if (argument.is_global_pointer()) pointers.push_back(pointer_for(argument));
    if (step.kernel->reports_exceeded_limits) pointers.push_back(trap_record);
    host_addresses.emplace(step, stream, pointers);
  }

  const std::lock_guard lock(built.mutex);
  opencl::Kernel& kernel = built.driver;
  const auto no_frees = kernel.begin_arguments(manifest.has(spirv::Feature::indirect_access));
  unsigned index = 0;
  const bool has_offsets = step.kernel->variant.pointer_offsets;
  const bool is_foreign = step.kernel->code.foreign().has_value();
  const auto set_pointer = [&](const void* pointer) {
    if (is_foreign && !has_offsets) require_whole_buffer(step, pointer);
    has_offsets ? kernel.set_split_pointer(index++, pointer) : kernel.set_pointer(index, pointer);
  };
  for (const spirv::Argument& argument : manifest.arguments) {
    switch (argument.kind) {
    case ArgumentKind::value:
      if (argument.size > 8)
        kernel.set_bytes(index, std::span(step.closure).subspan(argument.offset, argument.size));
      else
        kernel.set_value(index, read_word(step, argument.offset, argument.size), argument.size);
      break;
    case ArgumentKind::maybe_pointer: kernel.set_value(index, read_word(step, argument.offset), 8); break;
    case ArgumentKind::pointer:
    case ArgumentKind::closure_buffer:
    case ArgumentKind::trap_record: set_pointer(pointer_for(argument)); break;
    // OpenCL refuses local arguments of no size.
    case ArgumentKind::local_memory:
      kernel.set_local(index,
                       std::max<std::size_t>(is_foreign ? read_word(step, argument.offset) : step.local_bytes, 1));
      break;
    case ArgumentKind::group_scratch: kernel.set_local(index, std::max<std::size_t>(scratch_bytes(step), 1)); break;
    case ArgumentKind::launch_range: kernel.set_value(index, step.range[argument.offset], 8); break;
    }
    ++index;
  }
  if (step.kernel->reports_exceeded_limits) {
    set_pointer(trap_record);
    ++index;
  }
  if (host_addresses) index = host_addresses->set_arguments(kernel, index);
  if (step.kernel->constant_data) kernel.set_pointer(index, step.kernel->constant_data.get());
  const DeviceSpan timed(queue, step);
  const auto swapped = [&](Extents extents) {
    std::swap(extents[0], extents[built.variant.first_dimension]);
    return extents;
  };
  queue.launch(kernel, step.dimensions, swapped(step.global), swapped(step.local), swapped(step.offset));
}

} // namespace spoke::core
