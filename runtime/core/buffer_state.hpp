// A buffer's memory on the host and on devices, and the copies between them. The graph's lock guards all of it.
#pragma once

#include "runtime/core/graph.hpp"
#include "runtime/core/raw_memory.hpp"
#include "runtime/core/regions.hpp"

#include <optional>

namespace spoke::core {

using Dependencies = std::pmr::vector<EventPtr>;

class BufferState {
public:
  /// The user's memory and the buffer's own host memory. Devices with memory of their own follow.
  static constexpr LocationId original = 0, own_host = 1;

  explicit BufferState(Buffer::Options options);

  /// Where `device`, or the host if that is null, will find the bytes. This allocates, but changes nothing else.
  LocationId locate(Device* device, bool writes, Placement placement);
  std::byte* address(LocationId location) const { return locations_[location].start; }

  /// A device that writes borrowed memory takes whole cache lines from everyone else.
  ByteRange written_range(ByteRange range, LocationId location) const;

  /// Adds the copies that bring `range` to `location`. `user` is the stream that needs them, or null for the host.
  void gather(Graph& graph, ByteRange range, LocationId location, const std::shared_ptr<Queue>& queue, Stream* user);

  /// gather() and use() for reading, but only of those parts of `range` that are not at `location`.
  void gather_missing(Graph& graph, ByteRange range, LocationId location, const std::shared_ptr<Queue>& queue,
                      Stream* user, const EventPtr& event, Dependencies& dependencies);

  /// Records an access that has been gathered for, and appends what it must wait for.
  void use(ByteRange range, LocationId location, Access access, const EventPtr& event, Dependencies& dependencies);

  const Buffer::Options options;
  /// How many commands have used it.
  std::uint64_t commands = 0;
  bool written = false, write_back = true, closed = false;
  /// Replaced when all of a lost buffer is overwritten.
  std::shared_ptr<Loss> loss = std::make_shared<Loss>();
  std::weak_ptr<Queue> last_queue;

private:
  struct Location {
    Device* device = nullptr;
    std::byte* start = nullptr;
    RawMemory memory{};
    /// The host location whose memory the device borrows, if it has none of its own.
    std::optional<LocationId> lender{};
  };

  LocationId locate_on_host(bool writes);
  void align_if_reused();
  std::optional<LocationId> locate_without_copy(Device& device, bool writes, Placement placement);
  std::optional<LocationId> find(const Device& device, std::optional<LocationId> lender) const;
  LocationId add(Location location);
  bool is_in_original(LocationId location) const { return locations_[location].lender.value_or(location) == original; }
  void add_copy(Graph& graph, const Gap& gap, LocationId to, const std::shared_ptr<Queue>& queue, Stream* user);

  std::vector<Location> locations_;
  Regions<EventPtr> regions_;
  bool original_is_written_ = false;
};

/// Chooses where a device, or the host, finds each requirement, and then has it brought there.
class BufferUses {
public:
  /// Throws for a bad range or a lack of memory, before anything has changed.
  BufferUses(const Graph& lock, std::span<const Requirement> requirements, Device* device, Placement placement,
             std::pmr::memory_resource* memory);

  std::span<void* const> addresses() const { return addresses_; }

  /// Adds the copies to the graph, and appends what `event` must wait for.
  void commit(Graph& graph, const EventPtr& event, const std::shared_ptr<Queue>& queue, Stream* user,
              Dependencies& dependencies);
  /// After commit().
  void add_stakes(Batch& batch) const;

private:
  std::pair<ByteRange, Access> extent_of(std::size_t index) const;

  std::span<const Requirement> requirements_;
  std::pmr::vector<LocationId> locations_;
  std::pmr::vector<void*> addresses_;
};

} // namespace spoke::core
