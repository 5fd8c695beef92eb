// Finds the buffers that a launch can reach, and tells the kernel which addresses they stand for.
#include "runtime/core/host_addresses.hpp"

#include "runtime/core/stream.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/quirks.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

namespace spoke::core {
namespace {

using spirv::AddressUse;
using spirv::ArgumentKind;

constexpr std::size_t word_bytes = 8;

std::uint64_t word_at(std::span<const std::byte> closure, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, closure.data() + offset, word_bytes);
  return word;
}

/// The same for all pointers into one allocation, and zero for any other number.
std::uint64_t allocation_of(std::uint64_t word, const opencl::Memory& memory) {
  constexpr std::uint64_t first_page_end = 4096, address_end = std::uint64_t{1} << 56U;
  if (word < first_page_end || word >= address_end) return 0;
  const opencl::SplitPointer place = memory.split(reinterpret_cast<const void*>(word));
  return place.buffer_bytes != 0 ? word - place.offset : 0;
}

std::size_t added_pointers(const Capabilities& device) { return opencl::quirks::limits_control_flow(device) ? 1 : 0; }

std::size_t pointer_arguments(const spirv::Manifest& manifest, const Capabilities& device) {
  return std::ranges::count_if(manifest.arguments, &spirv::Argument::is_global_pointer) + added_pointers(device);
}

std::size_t bytes_before_extra_buffers(const spirv::Manifest& manifest, const Capabilities& device, AddressUse use) {
  return least_argument_bytes(manifest, device) + (use >= AddressUse::follows ? 2 * word_bytes : 0);
}

} // namespace

AddressUse address_use_for(std::span<const std::byte> closure, const KernelCode& code, const Device& device) {
  if (device.capabilities().pointer_memory != opencl::PointerMemory::buffers) return AddressUse::none;
  const bool has_stray = std::ranges::any_of(code.manifest().arguments, [&](const spirv::Argument& argument) {
    if (argument.kind != ArgumentKind::pointer || (!argument.reads && !argument.writes)) return false;
    const std::uint64_t word = word_at(closure, argument.offset);
    return word != 0 && !is_token(word) && allocation_of(word, device.driver().memory()) == 0;
  });
  return has_stray ? AddressUse::strays : code.address_use();
}

std::pmr::vector<std::uint32_t> find_hidden_pointers(std::span<const std::byte> closure, const KernelCode& code,
                                                     const Device& device, std::pmr::memory_resource* memory) {
  std::pmr::vector<std::uint32_t> offsets(memory);
  const spirv::Manifest& manifest = code.manifest();
  const auto identify = [&](std::uint32_t offset, bool may_be_token) {
    const std::uint64_t word = word_at(closure, offset);
    return may_be_token && is_token(word) ? word : allocation_of(word, device.driver().memory());
  };
  std::set<std::uint64_t> known{0};
  const auto consider = [&](std::uint32_t offset, bool may_be_token) {
    if (offset + word_bytes <= closure.size() && known.insert(identify(offset, may_be_token)).second)
      offsets.push_back(offset);
  };
  const auto consider_around = [&](std::uint32_t start, std::uint32_t bytes) {
    for (std::uint32_t offset = std::max(start, 7U) - 7; offset < start + bytes; ++offset) consider(offset, false);
  };

  for (const spirv::Argument& argument : manifest.arguments)
    if (argument.kind == ArgumentKind::pointer) known.insert(identify(argument.offset, true));
  for (const spirv::Argument& argument : manifest.arguments) {
    if (argument.kind == ArgumentKind::maybe_pointer) consider(argument.offset, true);
    if (argument.kind == ArgumentKind::value || argument.kind == ArgumentKind::maybe_pointer)
      consider_around(argument.offset, argument.size);
    if (argument.kind == ArgumentKind::closure_buffer) consider_around(0, manifest.closure_size);
  }
  for (const std::uint32_t offset : manifest.pointer_offsets) consider(offset, true);
  return offsets;
}

std::size_t least_argument_bytes(const spirv::Manifest& manifest, const Capabilities& device) {
  // A pointer has an offset. The two more are for an address table and for constant data.
  return (manifest.arguments.size() + added_pointers(device) + pointer_arguments(manifest, device) + 2) * word_bytes;
}

std::uint32_t extra_buffers_for(std::size_t hidden_pointers, const KernelCode& code, const Device& device) {
  if (hidden_pointers == 0) return 0;
  const std::size_t limit = device.capabilities().max_argument_bytes;
  const std::size_t room = (limit - std::min(limit, bytes_before_extra_buffers(code.manifest(), device.capabilities(),
                                                                               AddressUse::follows))) /
                           word_bytes;
  if (hidden_pointers > room)
    throw Error(ErrorKind::kernel_not_supported,
                code.title() + " needs SVM or USM to follow pointers into " + std::to_string(hidden_pointers) +
                    " further allocations. '" + device.capabilities().name + "' has only plain buffers, and room for " +
                    std::to_string(room) + " among this kernel's arguments. Use fewer and larger allocations");
  return std::min(std::bit_ceil(hidden_pointers), room);
}

bool needs_address_table(const spirv::Manifest& manifest, const Capabilities& device, Variant variant) {
  const std::size_t words = variant.extra_buffers + 2 * (pointer_arguments(manifest, device) + variant.extra_buffers);
  return bytes_before_extra_buffers(manifest, device, variant.address_use) + words * word_bytes >
         device.max_argument_bytes;
}

HostAddresses::HostAddresses(const LaunchStep& step, Stream& stream, std::span<const void* const> pointers) {
  const BuiltKernel& kernel = *step.kernel;
  const opencl::Memory& memory = kernel.device.driver().memory();
  const auto describe = [&](const void* pointer) {
    const opencl::SplitPointer place = memory.split(pointer);
    words_.insert(words_.end(), {reinterpret_cast<std::uintptr_t>(pointer) - place.offset, place.buffer_bytes});
    return place.base;
  };
  std::ranges::for_each(pointers, describe);
  for (std::size_t extra = 0; extra < kernel.variant.extra_buffers; ++extra) {
    const bool is_used = extra < step.hidden_pointers.size();
    const std::uint64_t word = is_used ? word_at(step.closure, step.hidden_pointers[extra]) : 0;
    extra_buffers_.push_back(describe(reinterpret_cast<const void*>(word)));
  }
  if (kernel.variant.address_use >= AddressUse::follows)
    stray_record_ = stream.traps().record_for(kernel.code, stream.current_position());
  if (needs_address_table(kernel.code.manifest(), kernel.device.capabilities(), kernel.variant))
    table_ = stream.upload(std::as_bytes(std::span(words_)));
}

unsigned HostAddresses::set_arguments(opencl::Kernel& kernel, unsigned index) const {
  if (stray_record_ != nullptr) {
    kernel.set_split_pointer(index, stray_record_);
    index += 2;
  }
  for (const void* buffer : extra_buffers_) kernel.set_pointer(index++, buffer);
  if (table_.address != nullptr)
    kernel.set_pointer(index++, table_.address);
  else
    for (const std::uint64_t word : words_) kernel.set_value(index++, word, word_bytes);
  return index;
}

} // namespace spoke::core
