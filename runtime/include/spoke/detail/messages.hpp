// How a kernel prints: it leaves typed values in the launch's data, and the host formats them.
#pragma once

#include <spoke/detail/device_builtin.hpp>
#include <spoke/detail/launch_data.hpp>

namespace spoke::detail {

inline std::uint64_t message_sender() {
  const std::size_t row = SPOKE_BUILTIN(std::size_t, "global_id", 2U) * SPOKE_BUILTIN(std::size_t, "global_size", 1U) +
                          SPOKE_BUILTIN(std::size_t, "global_id", 1U);
  return row * SPOKE_BUILTIN(std::size_t, "global_size", 0U) + SPOKE_BUILTIN(std::size_t, "global_id", 0U);
}

/// Returns where `extra` more words may be written, or null if there is no room.
inline std::uint64_t* send(unsigned channel, message_kind kind, std::uint64_t value, std::uint32_t extra = 0) {
  constexpr int device = 3, relaxed = 0;
  SPOKE_BUILTIN(void, "prints");
  auto* const data = SPOKE_BUILTIN(launch_data*, "launch_data");
  const std::uint32_t end = data->end;
  // Or the counter would wrap round in the end.
  if (SPOKE_BUILTIN(std::uint32_t, "atomic.load", &data->next_message, device, relaxed) > end) return nullptr;
  const auto place = SPOKE_BUILTIN(std::uint32_t, "atomic.add", &data->next_message, device, relaxed, 2 + extra);
  if (place >= end) return nullptr;
  auto* const words = reinterpret_cast<std::uint64_t*>(data) + place;
  const bool fits = 2 + extra <= end - place;
  words[0] = !fits ? 0
                   : static_cast<std::uint64_t>(kind) | channel << message_channel_shift |
                         message_sender() << message_sender_shift;
  if (!fits) return nullptr;
  words[1] = value;
  return words + 2;
}

inline void send_text(unsigned channel, message_kind kind, const char* text) {
  std::uint32_t length = 0;
  while (text != nullptr && text[length] != 0) ++length;
  if (auto* const out = reinterpret_cast<char*>(send(channel, kind, length, (length + 7) / 8)))
    for (std::uint32_t i = 0; i < length; ++i) out[i] = text[i];
}

} // namespace spoke::detail
