// What a launch gives its kernel besides the captures. Compiled programs hold these layouts, so they never change.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spoke::detail {

/// The start of a block of device memory. Places in it count 8-byte words.
struct launch_data {
  /// Kernels append messages at `next_message`, which passes `end` once one has not fitted.
  std::uint32_t next_message, end;
  /// This many constant_entry records follow, for SYCL_EXTERNAL functions. Then come their values, then the messages.
  std::uint64_t constants;
};

struct constant_entry {
  std::uint64_t key, place;
};

/// Follows the closure of a kernel that needs it, and is itself followed by the kernel's specialisation constants.
struct hidden_captures {
  /// Null unless the kernel prints, or calls a SYCL_EXTERNAL function that reads a specialisation constant.
  launch_data* data;
  /// Where in local memory a hierarchical kernel keeps its work-group's variables.
  std::uint64_t group_variables;
};

/// A message is two words, a header and a value. The value of a text is its length, and its characters follow.
enum class message_kind : std::uint8_t {
  /// Nothing after it is valid.
  none,
  text,
  character,
  int16,
  int32,
  int64,
  unsigned_integer,
  float32,
  float64,
  pointer,
  /// A sycl::stream_manipulator.
  manipulator,
  precision,
  width,
  /// A printf format, as a text. The work-item's messages since the last one are its arguments.
  format,
};

/// The header has the kind in its lowest byte, then the channel's byte, and then the number of the work-item.
inline constexpr unsigned message_channel_shift = 8, message_sender_shift = 16;
/// Each sycl::stream of a command group has a channel after this one.
inline constexpr unsigned printf_channel = 0;

} // namespace spoke::detail
