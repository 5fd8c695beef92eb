// What a launch on plain buffers passes so that its kernel can work with the host's addresses. See spirv::Target.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/core/kernel.hpp"

namespace spoke::core {

class Stream;

/// `none` where the device's addresses are the host's.
spirv::AddressUse address_use_for(std::span<const std::byte> closure, const KernelCode& code, const Device& device);

/// Offsets in the closure, one for each allocation or accessor that only a number or the closure's copy leads to.
/// Any 8 bytes that the kernel can read count, so a pointer may be in an integer, a union or a packed struct.
std::pmr::vector<std::uint32_t> find_hidden_pointers(std::span<const std::byte> closure, const KernelCode& code,
                                                     const Device& device, std::pmr::memory_resource* memory);

/// The least that the kernel's arguments take on plain buffers, with each padded to 8 bytes.
std::size_t least_argument_bytes(const spirv::Manifest& manifest, const Capabilities& device);

/// For so many hidden pointers: rounded up, to keep the builds few. Throws if the driver has no room for them.
std::uint32_t extra_buffers_for(std::size_t hidden_pointers, const KernelCode& code, const Device& device);

/// Whether the addresses have to travel in a buffer.
bool needs_address_table(const spirv::Manifest& manifest, const Capabilities& device, Variant variant);

/// Make it before begin_arguments(), since it may allocate. Keep it until the launch is in the stream.
class HostAddresses {
public:
  /// `pointers` are the values of the kernel's own global pointer arguments.
  HostAddresses(const LaunchStep& step, Stream& stream, std::span<const void* const> pointers);

  /// Returns the index of the next argument.
  unsigned set_arguments(opencl::Kernel& kernel, unsigned index) const;

private:
  const void* stray_record_ = nullptr;
  std::vector<const void*> extra_buffers_;
  std::vector<std::uint64_t> words_;
  Temporary table_;
};

} // namespace spoke::core
