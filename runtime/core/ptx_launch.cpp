// Picks the translation whose assumptions a launch meets, and fills in the hidden arguments.
#include "runtime/core/ptx_launch.hpp"

#include "runtime/core/kernel_info.hpp"
#include "runtime/core/messages.hpp"

#include <algorithm>

namespace spoke::core {
namespace {

using ptx::HiddenArguments;

std::size_t threads_in(const Extents& block) { return block[0] * block[1] * block[2]; }

void check_block(const PtxLaunch& launch, const Device& device) {
  const ptx::Signature& kernel = launch.kernel->signature;
  const auto shown = [](const auto& block) {
    return std::to_string(block[0]) + " x " + std::to_string(block[1]) + " x " + std::to_string(block[2]);
  };
  const auto refuse = [&](const std::string& reason) {
    throw Error(ErrorKind::nd_range,
                "cannot launch kernel '" + kernel.name + "' in blocks of " + shown(launch.block) + ": " + reason);
  };
  const std::size_t most = most_threads(kernel, device);
  if (std::ranges::max(launch.block) > most || threads_in(launch.block) > most)
    refuse("it takes at most " + std::to_string(most) + " threads");
  if (kernel.required_block[0] != 0 && !std::ranges::equal(kernel.required_block, launch.block))
    refuse("it requires " + shown(kernel.required_block));
  if (std::ranges::max(launch.grid) > INT32_MAX) refuse("a grid's extents must be below 2^31");
}

bool is_small(std::uint64_t word, std::span<const Requirement> requirements) {
  if (word == 0) return true;
  if (is_token(word))
    return std::ranges::all_of(requirements, [&](const Requirement& use) {
      return use.token != word || use.buffer->bytes() < ptx::small_allocation_bytes;
    });
  std::optional<Allocation> allocation = find_allocation(reinterpret_cast<const void*>(word));
  // A pointer past one allocation's end may be the start of the next.
  const std::optional<Allocation> before = !allocation || allocation->start == reinterpret_cast<std::byte*>(word)
                                               ? find_allocation(reinterpret_cast<const void*>(word - 1))
                                               : std::nullopt;
  if (before && (!allocation || before->bytes > allocation->bytes)) allocation = before;
  return allocation && allocation->bytes < ptx::small_allocation_bytes;
}

bool meets_assumptions(const PtxLaunch& launch, TranslatedKernel& kernel, std::span<const Requirement> requirements) {
  if (kernel.about.assumes_whole_warps && launch.block[0] % 32 != 0) return false;
  if (!kernel.about.assumes_small_allocations) return true;
  const ptx::Description& module = launch.kernel->module.description();
  if (std::max(module.data_bytes, module.managed_bytes) >= ptx::small_allocation_bytes) return false;
  const auto holds_small = [&](std::uint32_t offset) {
    std::uint64_t word = 0;
    if (offset < launch.kernel->signature.parameter_bytes) std::memcpy(&word, &launch.parameters[offset], sizeof word);
    return is_small(word, requirements);
  };
  const spirv::Manifest& manifest = manifest_of(kernel.code);
  return std::ranges::all_of(manifest.pointer_offsets, holds_small) &&
         std::ranges::all_of(manifest.arguments, [&](const spirv::Argument& argument) {
           return argument.kind != spirv::ArgumentKind::pointer || holds_small(argument.offset);
         });
}

bool reads_pointer_at(const spirv::Manifest& manifest, std::size_t offset) {
  return std::ranges::count(manifest.pointer_offsets, offset) != 0 ||
         std::ranges::any_of(manifest.arguments, [&](const spirv::Argument& argument) {
           return argument.kind == spirv::ArgumentKind::pointer && argument.offset == offset;
         });
}

} // namespace

std::size_t most_threads(const ptx::Signature& kernel, const Device& device) {
  return std::min<std::size_t>(kernel.max_threads, device.capabilities().max_group_size);
}

PtxWork prepare(const PtxLaunch& launch, Queue& queue, std::span<const Requirement> requirements) {
  Device& device = queue.device();
  check_block(launch, device);
  ptx::Options options = ptx_options_for(device);
  options.assumes = meets_assumptions(launch, launch.kernel->translated(options), requirements);
  TranslatedKernel& kernel = launch.kernel->translated(options);
  const spirv::Manifest& manifest = manifest_of(kernel.code);

  const std::size_t hidden_offset = launch.kernel->signature.hidden_offset();
  HiddenArguments hidden{.dynamic_shared_bytes = static_cast<std::uint32_t>(launch.dynamic_shared_bytes)};
  std::ranges::copy(launch.block, hidden.block);
  if (reads_pointer_at(manifest, hidden_offset + offsetof(HiddenArguments, data)))
    hidden.data = launch.data->start(false);
  if (reads_pointer_at(manifest, hidden_offset + offsetof(HiddenArguments, managed)))
    hidden.managed = launch.data->start(true);

  PtxWork work;
  static constexpr std::byte zero{};
  if (kernel.about.prints) {
    Temporary buffer = queue.temporary(sizeof(ptx::MessageBuffer));
    hidden.messages = buffer.address;
    work.lease = std::move(buffer.lease);
    work.commands.emplace_back(Fill{{hidden.messages}, {&zero, 1}, {offsetof(ptx::MessageBuffer, words), 1, 1}});
  }
  work.closure.resize(hidden_offset + sizeof hidden);
  std::ranges::copy(launch.parameters, work.closure.begin());
  std::memcpy(&work.closure[hidden_offset], &hidden, sizeof hidden);

  const Extents group = kernel.about.is_flat ? Extents{threads_in(launch.block), 1, 1} : launch.block;
  const Extents global{launch.grid[0] * group[0], launch.grid[1] * group[1], launch.grid[2] * group[2]};
  const unsigned dimensions = global[2] != 1 ? 3 : global[1] != 1 ? 2 : 1;
  const std::size_t shared_bytes =
      kernel.about.shared_bytes + std::min<std::size_t>(launch.dynamic_shared_bytes, UINT32_MAX);
  work.commands.emplace_back(Launch{&kernel.code, work.closure, dimensions, global, group, true, shared_bytes});
  if (!kernel.about.prints) return work;

  const std::shared_ptr<ptx::MessageBuffer> messages(new ptx::MessageBuffer);
  messages->used = messages->lost = 0;
  work.commands.emplace_back(Copy{{hidden.messages}, {messages.get()}, {sizeof *messages, 1, 1}});
  work.messages = messages;
  // The formats are among the module's variables.
  work.print = [messages, data = launch.data, &device](std::span<void* const>) { print_messages(*messages, device); };
  return work;
}

} // namespace spoke::core
