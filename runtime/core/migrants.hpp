// The table of allocations that migrate, and the moves themselves. Only for migration.cpp and migrants.cpp.
#pragma once

#include "runtime/core/raw_memory.hpp"
#include "runtime/opencl/command_queue.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <set>

namespace spoke::core {

class Stream;

struct Migrant {
  /// The positions in one stream of the commands that have used it since it left the host.
  struct Use {
    Stream* stream;
    std::uint64_t first, last;
  };

  /// Bytes that a copy leaves in `staged`, and that belong at `to` once the stream has reached `position`.
  struct Delivery {
    Stream* stream;
    std::uint64_t position;
    void* to;
    RawMemory staged;
    std::size_t bytes;
  };

  const Device* device;
  std::byte* start;
  std::size_t bytes, padded;
  bool on_device = false, changed_on_device = false;
  std::vector<Use> uses{};
  /// In the order of their copies. There are none while it is on the device.
  std::vector<Delivery> deliveries{};

  /// Whether the host's bytes are the current ones, and no issued command will change them.
  bool is_at_rest() const { return !on_device && deliveries.empty(); }
};

/// All but `any_away` needs the mutex.
class Migrants {
public:
  std::mutex mutex;
  std::map<const void*, Migrant> by_start;
  /// Those that are not at rest, so that a wait need not look at the others.
  std::set<Migrant*> away;
  /// Only cleared once the bytes have arrived.
  std::atomic<bool> any_away{false};

  void note_away(Migrant& migrant);
  // These return when the moves are complete.
  void move_to_device(std::span<Migrant* const> migrants);
  void move_to_host(std::span<Migrant* const> migrants);
  /// Does nothing unless one of those threw. Call it before touching an allocation that seems to be with the host.
  void finish_moves();
  /// Moves go through a queue of their own, so that they never wait behind kernels.
  opencl::CommandQueue& courier(const Device& device);

private:
  template <class Move> void move_each(std::span<Migrant* const> migrants, Move move);

  std::map<const Device*, opencl::CommandQueue> couriers_;
  /// After a failed wait, moves are not known to be complete until another succeeds.
  std::set<opencl::CommandQueue*> unfinished_;
};

} // namespace spoke::core
