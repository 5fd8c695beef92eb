// A buffer's memory on the host and on devices, and the copies between them.
#include "runtime/core/buffer_state.hpp"

#include "runtime/core/host_transfer.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"

#include <thread>

namespace spoke::core {
namespace {

/// Drops those that are complete, or that a later one on the same stream stands for.
void drop_covered(std::vector<EventPtr>& readers) {
  std::unordered_map<const Stream*, std::uint64_t> latest;
  for (const EventPtr& reader : readers)
    if (reader->is_issued()) latest[reader->stream] = std::max(latest[reader->stream], reader->position);
  std::erase_if(readers, [&](const EventPtr& reader) {
    return reader->is_complete() || (reader->is_issued() && reader->position < latest[reader->stream]);
  });
}

bool writes(const Requirement& use) { return use.access != Access::read && use.begin < use.end; }

} // namespace

BufferState::BufferState(Buffer::Options given) : options(std::move(given)), locations_(2), regions_(options.bytes) {
  locations_[original].start = static_cast<std::byte*>(const_cast<void*>(options.host_data));
  if (options.host_data != nullptr && options.host_initialized) regions_.initialize(original);
}

LocationId BufferState::locate_on_host(bool writes) {
  Location& own = locations_[own_host];
  if (own.start != nullptr) return own_host;
  const auto start = reinterpret_cast<std::uintptr_t>(options.host_data);
  if (start != 0 && start % std::max<std::size_t>(options.alignment, 1) == 0) {
    // Once anything has been written, even a reader may need a copy made here.
    if (!writes && !written) return original;
    if (original_is_written_ || (options.host_writable && write_back)) return original;
  }
  own.memory = require_memory(nullptr, MemoryKind::host, options.bytes, options.alignment);
  own.start = own.memory.get();
  return own_host;
}

LocationId BufferState::locate(Device* device, bool writes) {
  if (options.bytes == 0) return own_host;
  if (device == nullptr || device->capabilities().is_host()) return locate_on_host(writes);
  const auto known = std::ranges::find(locations_, device, &Location::device);
  if (known != locations_.end()) return known - locations_.begin();
  // Bytes go from one device to another by way of the host.
  if (locations_.back().device != nullptr) locate_on_host(true);
  RawMemory memory = require_memory(device, MemoryKind::device, options.bytes, options.alignment);
  locations_.push_back({device, memory.get(), memory});
  return locations_.size() - 1;
}

void BufferState::gather(Graph& graph, ByteRange range, LocationId location, const std::shared_ptr<Queue>& queue,
                         Stream* user) {
  for (const Gap& gap : regions_.gaps(range, location)) {
    if (locations_[gap.source].device == nullptr || locations_[location].device == nullptr) {
      add_copy(graph, gap, location, queue, user);
      continue;
    }
    const LocationId host = locate_on_host(true);
    add_copy(graph, gap, host, queue, nullptr);
    add_copy(graph, {gap.range, host}, location, queue, user);
  }
}

void BufferState::gather_missing(Graph& graph, ByteRange range, LocationId location,
                                 const std::shared_ptr<Queue>& queue, Stream* user, const EventPtr& event,
                                 Dependencies& dependencies) {
  for (const Gap& gap : regions_.gaps(range, location)) {
    gather(graph, gap.range, location, queue, user);
    use(gap.range, location, Access::read, event, dependencies);
  }
}

void BufferState::add_copy(Graph& graph, const Gap& gap, LocationId to, const std::shared_ptr<Queue>& queue,
                           Stream* user) {
  const std::size_t bytes = gap.range.end - gap.range.begin;
  const TraceSpan span("move buffer", [&] { return std::to_string(bytes) + " bytes"; });
  const Copy copy{{address(gap.source) + gap.range.begin}, {address(to) + gap.range.begin}, {bytes, 1, 1}};
  Work work;
  work.queue = queue;
  Device* source = locations_[gap.source].device;
  work.stream = source != nullptr ? &Stream::of_runtime(*source) : user;
  if (work.stream != nullptr)
    work.batch.steps.emplace_back(copy);
  else
    work.task = [copy] { copy_on_host(copy, std::max(1U, std::thread::hardware_concurrency())); };

  const auto event = std::make_shared<Event>();
  event->loss = loss;
  std::vector<EventPtr> dependencies;
  regions_.fill(gap, to, event, [&](const EventPtr& earlier) { dependencies.push_back(earlier); });
  original_is_written_ |= to == original;
  graph.add(event, std::move(work), dependencies);
}

void BufferState::use(ByteRange range, LocationId location, Access access, const EventPtr& event,
                      Dependencies& dependencies) {
  if (range.begin == range.end) return;
  if (event && access == Access::discard && range == ByteRange{0, options.bytes} && loss->has_happened())
    loss = std::make_shared<Loss>();
  if (access == Access::read) {
    regions_.prune_readers(range, drop_covered);
  } else {
    written = true;
    original_is_written_ |= location == original;
  }
  regions_.use(range, location, access, event, [&](const EventPtr& earlier) {
    if (dependencies.empty() || dependencies.back() != earlier) dependencies.push_back(earlier);
  });
}

BufferUses::BufferUses(const Graph&, std::span<const Requirement> requirements, Device* device,
                       std::pmr::memory_resource* memory)
    : requirements_(requirements), locations_(memory), addresses_(memory) {
  locations_.reserve(requirements.size());
  addresses_.reserve(requirements.size());
  for (const Requirement& use : requirements) {
    BufferState& buffer = *use.buffer->state();
    if (buffer.closed) throw Error(ErrorKind::invalid, "an accessor is used after its buffer was destroyed");
    if (use.begin > use.end || std::max({use.end, use.offset, use.visible_end}) > buffer.options.bytes)
      throw Error(ErrorKind::invalid, "bytes " + std::to_string(use.begin) + " to " + std::to_string(use.end) +
                                          " are not within a buffer of " + std::to_string(buffer.options.bytes));
    // All uses of one buffer must see the same memory.
    const bool any_writes = std::ranges::any_of(
        requirements, [&](const Requirement& other) { return other.buffer == use.buffer && writes(other); });
    locations_.push_back(buffer.locate(device, any_writes));
    addresses_.push_back(buffer.address(locations_.back()) + use.offset);
  }
}

void BufferUses::commit(Graph& graph, const EventPtr& event, const std::shared_ptr<Queue>& queue, Stream* user,
                        Dependencies& dependencies) {
  for (std::size_t i = 0; i < requirements_.size(); ++i)
    if (const Requirement& use = requirements_[i]; use.visible_begin < use.visible_end)
      use.buffer->state()->gather_missing(graph, {use.visible_begin, use.visible_end}, locations_[i], queue, user,
                                          event, dependencies);
  // All copies come first: another requirement may discard the bytes that one reads.
  for (std::size_t i = 0; i < requirements_.size(); ++i)
    if (const Requirement& use = requirements_[i]; use.access != Access::discard)
      use.buffer->state()->gather(graph, {use.begin, use.end}, locations_[i], queue, user);
  for (std::size_t i = 0; i < requirements_.size(); ++i) {
    const Requirement& use = requirements_[i];
    use.buffer->state()->use({use.begin, use.end}, locations_[i], use.access, event, dependencies);
    if (queue) use.buffer->state()->last_queue = queue;
  }
}

void BufferUses::add_stakes(Batch& batch) const {
  batch.stakes.reserve(requirements_.size());
  for (const Requirement& use : requirements_)
    batch.stakes.push_back({use.buffer->state()->loss, use.access == Access::discard});
}

} // namespace spoke::core
