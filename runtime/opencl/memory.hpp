// Memory behind pointers: one interface over each way in which drivers provide it.
#pragma once

#include "runtime/opencl/handles.hpp"

#include <cstddef>
#include <cstdint>
#include <shared_mutex>
#include <span>

namespace spoke::opencl {

class Device;

enum class MemoryKind : std::uint8_t { host, device, shared };

/// What the device has done with an allocation since the host last had it.
enum class Contents : std::uint8_t { undefined, unchanged, changed };

/// A pointer as a kernel with offset arguments takes it.
struct SplitPointer {
  const void* base = nullptr;
  std::uint64_t offset = 0;
  /// The size of the plain buffer that it points into; otherwise zero.
  std::uint64_t buffer_bytes = 0;
};

/// Every use of an address by the driver passes through here. Thread safe.
class Memory {
public:
  /// What all schemes can align to: the size of OpenCL's largest type.
  static constexpr std::size_t alignment = 128;
  static constexpr std::size_t cache_line = 64;

  virtual ~Memory() = default;

  /// Null if there is no room. `bytes` is a multiple of the alignment, and commands use only the first `used` of them.
  void* allocate(MemoryKind kind, std::size_t bytes, std::size_t used = SIZE_MAX);
  /// Of the addresses that allocate() returns.
  virtual std::size_t granted_alignment() const { return alignment; }
  /// No command may still use it.
  void free(void* pointer);
  /// Changes with every allocation or free on any device. A driver may resolve an address as soon as it is given
  /// one, so what was set on a kernel before a change has to be set again.
  static std::uint64_t generation();

  virtual void copy(_cl_command_queue* queue, void* to, const void* from, std::size_t bytes, _cl_event** event) = 0;
  /// The pattern's size is a power of two up to 128, and `to` is pointer memory aligned to it.
  virtual void fill(_cl_command_queue* queue, void* to, std::span<const std::byte> pattern, std::size_t bytes,
                    _cl_event** event) = 0;
  /// On plain buffers the pointer must be a base from split().
  virtual void set_argument(_cl_kernel* kernel, unsigned index, const void* pointer) = 0;
  /// Lets the kernel reach all live allocations, not only its arguments.
  virtual void allow_indirect_access(_cl_kernel* kernel) = 0;
  /// Hold it from before that until the launch, if the driver is given a list, from which nothing may be freed.
  virtual std::shared_lock<std::shared_mutex> hold_frees_back() { return {}; }

  /// Only with Capabilities::may_borrow_host_memory(). Returns addresses that stand for the host's memory in commands,
  /// which go back through free(); or null. Kernels take them through split(), and a copy only to or from the host.
  virtual void* borrow(const void* /*host*/, std::size_t /*bytes*/, bool /*writable*/) { return nullptr; }

  /// Not for a device that is the host. Returns addresses that stand for the program's own buffer, as borrow() does.
  virtual void* adopt(Handle<_cl_mem> /*buffer*/, std::size_t /*bytes*/) { return nullptr; }
  /// Whether it is such an address, which means nothing to the device though other addresses do.
  virtual bool is_stand_in(const void* /*pointer*/) const { return false; }

  /// Whether it points into no allocation, so that a device without system pointers may refuse it as an argument.
  virtual bool is_foreign(const void* pointer) const = 0;
  /// The driver takes the base for any pointer. It is null only for null, and foreign pointers share one.
  virtual SplitPointer split(const void* pointer) const = 0;

  // These two only matter with Capabilities::migrates_memory().

  /// A host or shared allocation starts out with the device. Commands may use it only while it is there, and the host
  /// only while it is not. Its first `bytes` bytes move, which must be as many each time.
  virtual void hand_to_device(_cl_command_queue* /*queue*/, void* /*start*/, std::size_t /*bytes*/) {}
  virtual void hand_to_host(_cl_command_queue* /*queue*/, void* /*start*/, std::size_t /*bytes*/,
                            Contents /*contents*/) {}

protected:
  /// Advances generation().
  static void note_change();
  /// An allocation to be the base of foreign pointers. A compiler may take any offset from null for null.
  void* allocate_anchor();
  SplitPointer split_at(const void* anchor, const void* pointer) const;

private:
  virtual void* allocate_from_driver(MemoryKind kind, std::size_t bytes, std::size_t used) = 0;
  virtual void free_to_driver(void* pointer) = 0;
};

/// The one of those below that the device's record names.
std::unique_ptr<Memory> make_memory(Device& device);
std::unique_ptr<Memory> make_usm_memory(Device& device);
std::unique_ptr<Memory> make_borrowing_memory(Device& device, std::unique_ptr<Memory> pointers);
std::unique_ptr<Memory> make_svm_memory(Device& device);
std::unique_ptr<Memory> make_buffer_memory(Device& device);

} // namespace spoke::opencl
