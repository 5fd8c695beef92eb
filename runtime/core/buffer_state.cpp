// A buffer's memory on the host and on devices, and the copies between them.
#include "runtime/core/buffer_state.hpp"

#include "runtime/core/borrowing.hpp"
#include "runtime/core/host_transfer.hpp"
#include "runtime/core/memory.hpp"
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

/// A vector that straddles two cache lines takes two loads. That shows only for data that stays in the caches, and a
/// copy pays only for data that is read again and again.
void BufferState::align_if_reused() {
  constexpr std::size_t least_bytes = 64 << 10, most_bytes = 16 << 20;
  Location& own = locations_[own_host];
  if (commands < 2 || written || options.keeps_place || own.start != nullptr) return;
  if (options.bytes < least_bytes || options.bytes > most_bytes) return;
  if (reinterpret_cast<std::uintptr_t>(options.host_data) % opencl::Memory::cache_line == 0) return;
  own.memory = try_memory(nullptr, MemoryKind::host, options.bytes, options.alignment);
  own.start = own.memory.get();
}

std::optional<LocationId> BufferState::find(const Device& device, std::optional<LocationId> lender) const {
  for (LocationId id = own_host + 1; id < locations_.size(); ++id)
    if (locations_[id].device == &device && locations_[id].lender == lender) return id;
  return std::nullopt;
}

LocationId BufferState::add(Location location) {
  // Bytes go from one device to another by way of the host.
  if (locations_.back().device != nullptr) locate_on_host(true);
  locations_.push_back(std::move(location));
  return locations_.size() - 1;
}

std::optional<LocationId> BufferState::locate_without_copy(Device& device, bool writes, Placement placement) {
  if (options.bytes + 2 * opencl::Memory::cache_line > device.capabilities().max_allocation_bytes) return std::nullopt;
  const LocationId host = locate_on_host(writes);
  // The buffer's own memory is aligned and padded.
  const bool writable =
      host == own_host || (options.host_writable && is_whole_cache_lines(options.host_data, options.bytes));
  if (writes && !writable) return std::nullopt;
  if (placement == Placement::on_host) return host;
  if (const std::optional<LocationId> known = find(device, host)) return known;
  // Drivers have rules of their own for a buffer over USM.
  if (host == original && find_allocation(options.host_data)) return std::nullopt;

  const RawMemory stand_in = borrow(device, address(host), options.bytes, writable, locations_[host].memory);
  if (!stand_in) return std::nullopt;
  const LocationId borrowed = add({&device, stand_in.get(), stand_in, host});
  // Else the driver would be asked to write what may be constant.
  if (host == original && !written) regions_.mirror(borrowed);
  return borrowed;
}

LocationId BufferState::locate(Device* device, bool writes, Placement placement) {
  if (options.bytes == 0) return own_host;
  if (device != nullptr && device->capabilities().is_host() && !writes) align_if_reused();
  if (device == nullptr || device->capabilities().is_host()) return locate_on_host(writes);
  // Once it has needed the device's memory it stays there, rather than move back and forth.
  if (const std::optional<LocationId> known = find(*device, std::nullopt)) return *known;
  if (placement != Placement::on_device)
    if (const std::optional<LocationId> shared = locate_without_copy(*device, writes, placement)) return *shared;
  const RawMemory memory = require_memory(device, MemoryKind::device, options.bytes, options.alignment);
  return add({device, memory.get(), memory});
}

ByteRange BufferState::written_range(ByteRange range, LocationId location) const {
  constexpr std::size_t line = opencl::Memory::cache_line;
  if (!locations_[location].lender) return range;
  return {range.begin / line * line, std::min((range.end + line - 1) / line * line, options.bytes)};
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
  original_is_written_ |= is_in_original(to);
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
    original_is_written_ |= is_in_original(location);
  }
  regions_.use(range, location, access, event, [&](const EventPtr& earlier) {
    if (dependencies.empty() || dependencies.back() != earlier) dependencies.push_back(earlier);
  });
}

BufferUses::BufferUses(const Graph&, std::span<const Requirement> requirements, Device* device, Placement placement,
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
    locations_.push_back(buffer.locate(device, any_writes, placement));
    addresses_.push_back(buffer.address(locations_.back()) + use.offset);
  }
}

std::pair<ByteRange, Access> BufferUses::extent_of(std::size_t index) const {
  const Requirement& use = requirements_[index];
  const ByteRange asked{use.begin, use.end};
  const ByteRange taken = writes(use) ? use.buffer->state()->written_range(asked, locations_[index]) : asked;
  return {taken, taken == asked ? use.access : Access::read_write};
}

void BufferUses::commit(Graph& graph, const EventPtr& event, const std::shared_ptr<Queue>& queue, Stream* user,
                        Dependencies& dependencies) {
  for (std::size_t i = 0; i < requirements_.size(); ++i)
    if (const Requirement& use = requirements_[i]; use.visible_begin < use.visible_end)
      use.buffer->state()->gather_missing(graph, {use.visible_begin, use.visible_end}, locations_[i], queue, user,
                                          event, dependencies);
  // All copies come first: another requirement may discard the bytes that one reads.
  for (std::size_t i = 0; i < requirements_.size(); ++i)
    if (const auto [range, access] = extent_of(i); access != Access::discard)
      requirements_[i].buffer->state()->gather(graph, range, locations_[i], queue, user);
  for (std::size_t i = 0; i < requirements_.size(); ++i) {
    const Requirement& use = requirements_[i];
    const auto [range, access] = extent_of(i);
    use.buffer->state()->use(range, locations_[i], access, event, dependencies);
    if (queue) use.buffer->state()->last_queue = queue;
    if (user != nullptr) ++use.buffer->state()->commands;
  }
}

void BufferUses::add_stakes(Batch& batch) const {
  batch.stakes.reserve(requirements_.size());
  for (const Requirement& use : requirements_)
    batch.stakes.push_back({use.buffer->state()->loss, use.access == Access::discard});
}

} // namespace spoke::core
