// Bytes that move to wherever they are needed, and order the commands that use them.
#pragma once

#include "runtime/core/event.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>

namespace spoke::core {

class BufferState;

/// Sub-buffers and reinterpreted buffers are byte ranges of one Buffer. Thread safe.
class Buffer {
public:
  struct Options {
    std::size_t bytes = 0;
    /// Of the element type. Memory that the buffer allocates is aligned to at least 128 bytes as well.
    std::size_t alignment = 1;
    /// Host memory that the buffer may use, in place, until close(). Null if there is none.
    const void* host_data = nullptr;
    /// Whether `host_data` may be written. If so, close() leaves the final contents there.
    bool host_writable = false;
    /// False if `host_data` is only storage, with nothing in it worth copying.
    bool host_initialized = true;
    /// Kept while `host_data` is in use. With it, close() need not wait unless it has to write back.
    std::shared_ptr<const void> host_owner;
    /// Whether the host must work on `host_data` itself even where a copy would be faster.
    bool keeps_place = false;
  };

  /// Allocates nothing. Memory comes with the first use on each device, which may throw ErrorKind::memory_allocation.
  explicit Buffer(Options options);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  /// Calls close().
  ~Buffer();

  std::size_t bytes() const;

  /// Whether any command or host access that may write has been submitted.
  bool written() const;

  /// Turned off before the first write, `host_data` stays untouched. For any other final destination, turn it off
  /// and, if written(), copy from a HostAccess before close().
  void set_write_back(bool enabled);

  /// Waits for the commands that use the buffer, and writes back what changed. Later calls do nothing.
  /// Call it when the user's last handle goes: accessors inside a host task may keep the object itself for longer.
  /// Throws if the contents could not be written back.
  void close();

  /// For a destructor: makes it an asynchronous error of the last queue that used the buffer. False if that has gone.
  bool report_to_queue(std::exception_ptr error);

  const std::shared_ptr<BufferState>& state() const { return state_; }

private:
  std::shared_ptr<BufferState> state_;
};

enum class Access : std::uint8_t {
  read,
  /// Also for write-only access, since what is not written must survive.
  read_write,
  /// The old contents of all of [begin, end) are not needed. Not for a range with gaps.
  discard,
};

/// The top 16 bits of a token.
constexpr std::uint64_t token_tag = 0x5ACC;
constexpr bool is_token(std::uint64_t word) { return word >> 48 == token_tag; }

/// One use of a buffer by a submission.
struct Requirement {
  /// Must be open during the call that takes the requirement.
  Buffer* buffer = nullptr;
  Access access = Access::read;
  /// The bytes that may be touched, from the start of the Buffer: for a ranged accessor, its first to its last.
  std::size_t begin = 0, end = 0;
  /// The requirement's address is that of the Buffer's byte `offset`: the start of the sub-buffer.
  std::size_t offset = 0;
  /// A closure word with this value is replaced by the requirement's address. Zero if no kernel uses it.
  std::uint64_t token = 0;
  /// Further bytes that must be there to be read: a ranged accessor's pointer reaches all of its buffer. They order the
  /// submission after other work only if they have to be copied.
  std::size_t visible_begin = 0, visible_end = 0;
};

/// The host's use of a buffer. Conflicting commands submitted meanwhile are held back until it is destroyed.
class HostAccess {
public:
  /// Blocks until the bytes are on the host. It does not wait for other HostAccess objects made by this thread.
  explicit HostAccess(const Requirement& requirement);
  HostAccess(const HostAccess&) = delete;
  HostAccess& operator=(const HostAccess&) = delete;
  ~HostAccess();

  /// The requirement's address; null for an empty buffer. It stays valid even if the Buffer goes first.
  void* address() const { return address_; }

private:
  std::shared_ptr<BufferState> buffer_;
  EventPtr event_;
  void* address_ = nullptr;
};

} // namespace spoke::core
