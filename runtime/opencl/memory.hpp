// Memory behind pointers: one interface over each way in which drivers provide it.
#pragma once

#include "runtime/opencl/handles.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace spoke::opencl {

class Device;

enum class MemoryKind : std::uint8_t { host, device, shared };

/// Every use of an address by the driver passes through here, so a scheme that has to map memory around commands, or
/// turn addresses into buffers, is one more implementation. Thread safe.
class Memory {
public:
  /// What all schemes can align to: the size of OpenCL's largest type.
  static constexpr std::size_t alignment = 128;

  virtual ~Memory() = default;

  /// Null if there is no room. Host and shared memory need Capabilities::has_host_visible_memory().
  void* allocate(MemoryKind kind, std::size_t bytes);
  /// No command may still use it.
  void free(void* pointer);
  /// Changes with every allocation or free on any device. A driver may resolve an address as soon as it is given
  /// one, so what was set on a kernel before a change has to be set again.
  static std::uint64_t generation();

  virtual void copy(_cl_command_queue* queue, void* to, const void* from, std::size_t bytes, _cl_event** event) = 0;
  /// The pattern's size is a power of two up to 128, and `to` is pointer memory aligned to it.
  virtual void fill(_cl_command_queue* queue, void* to, std::span<const std::byte> pattern, std::size_t bytes,
                    _cl_event** event) = 0;
  virtual void set_argument(_cl_kernel* kernel, unsigned index, const void* pointer) = 0;
  /// Lets the kernel reach all live allocations, not only its arguments.
  virtual void allow_indirect_access(_cl_kernel* kernel) = 0;

private:
  virtual void* allocate_from_driver(MemoryKind kind, std::size_t bytes) = 0;
  virtual void free_to_driver(void* pointer) = 0;
};

std::unique_ptr<Memory> make_memory(Device& device);

} // namespace spoke::opencl
