// Host and shared allocations on a device where only one side can have them at a time.
//
// An allocation goes to the device with the first command that can reach it, and stays there until the host learns
// that such a command has finished. Locks are taken in the order graph, migration, stream.
#pragma once

#include "runtime/core/batch.hpp"
#include "runtime/opencl/memory.hpp"

#include <mutex>
#include <optional>

namespace spoke::core {

class Stream;
struct Migrant;

/// It starts out with the host. What lies past `bytes` is padding, which never moves. Null if there is no room.
void* allocate_migrant(const Device& device, opencl::MemoryKind kind, std::size_t bytes, std::size_t padded);
void free_migrant(void* start);

/// Gives the host every allocation that finished work has used, first waiting for any later commands that use it too.
/// Whatever tells the user that work has finished calls this, with no lock held. Next to free if nothing is away.
/// If it throws, the next call tries again.
void return_migrants();

/// Readies memory for one batch, and is a lock that keeps the memory where it is until the batch is in the stream.
class Migration {
public:
  explicit Migration(Stream& stream);

  /// Returns the batch to issue instead.
  const Batch& prepare(const Batch& batch);
  /// Call this even if preparing or issuing failed.
  void issued(std::uint64_t position, bool succeeded);

private:
  struct Reached {
    Migrant* migrant;
    bool written;
    /// Only as one of all that a kernel with indirect access might use.
    bool incidental;
  };

  Migrant* find(const void* pointer) const;
  void reach(const void* pointer, bool written);
  void reach_from(const LaunchStep& launch);
  void reach_from(const Step& step);
  void spare_host_memory(const Batch& batch);
  void stage(Copy& copy, Batch& batch);

  std::lock_guard<std::mutex> lock_;
  Stream& stream_;
  std::vector<Reached> reached_;
  std::optional<Batch> replacement_;
  /// Set if the batch copies to a stand-in for memory that stays with the host.
  Migrant* receiver_ = nullptr;
};

} // namespace spoke::core
