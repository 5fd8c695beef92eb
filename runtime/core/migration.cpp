// Works out which allocations a batch can reach, and hands those to the device.
#include "runtime/core/migration.hpp"

#include "runtime/core/host_transfer.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/kernel.hpp"
#include "runtime/core/migrants.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/opencl/device.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {
namespace {

/// A program can run far ahead of the device. Past this, copies move the allocation instead.
constexpr std::size_t most_staged_bytes = std::size_t{256} << 20;
std::atomic<std::size_t> staged_bytes{0};

/// Null if too much is staged already, or there is no room.
RawMemory take_staging(std::size_t bytes) {
  RawMemory memory = staged_bytes < most_staged_bytes ? try_memory(nullptr, MemoryKind::host, bytes) : nullptr;
  if (!memory) return nullptr;
  staged_bytes += bytes;
  return {memory.get(), [memory, bytes](std::byte*) { staged_bytes -= bytes; }};
}

bool is_in_context_of(const Migrant& migrant, const Stream& stream) {
  return &migrant.device->driver().context() == &stream.device().driver().context();
}

} // namespace

Migration::Migration(Stream& stream) : lock_(immortal<Migrants>().mutex), stream_(stream) {}

Migrant* Migration::find(const void* pointer) const {
  auto& by_start = immortal<Migrants>().by_start;
  auto after = by_start.upper_bound(pointer);
  if (after == by_start.begin()) return nullptr;
  Migrant& migrant = (--after)->second;
  const bool is_inside = std::less<const void*>()(pointer, migrant.start + migrant.padded);
  return is_inside && is_in_context_of(migrant, stream_) ? &migrant : nullptr;
}

void Migration::reach(const void* pointer, bool written) {
  if (Migrant* migrant = find(pointer)) reached_.push_back({migrant, written, false});
}

void Migration::reach_from(const LaunchStep& launch) {
  const spirv::Manifest& manifest = launch.kernel->code.manifest();
  const bool on_buffers = stream_.device().capabilities().pointer_memory == opencl::PointerMemory::buffers;
  const bool is_indirect = on_buffers ? launch.kernel->variant.address_use >= spirv::AddressUse::follows
                                      : manifest.has(spirv::Feature::indirect_access);
  const auto pointer_at = [&](std::uint32_t offset) {
    const void* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), launch.closure.data() + offset, sizeof pointer);
    return pointer;
  };
  for (const std::uint32_t offset : launch.hidden_pointers) reach(pointer_at(offset), true);
  if (is_indirect && !on_buffers)
    for (auto& [start, migrant] : immortal<Migrants>().by_start)
      if (is_in_context_of(migrant, stream_)) reached_.push_back({&migrant, true, true});

  for (const spirv::Argument& argument : manifest.arguments) {
    if (argument.kind != spirv::ArgumentKind::pointer && argument.kind != spirv::ArgumentKind::maybe_pointer) continue;
    // An SVM driver takes any argument for used.
    if (on_buffers && !argument.reads && !argument.writes && !is_indirect) continue;
    // A pointer that is made from an integer might be made from any argument's.
    reach(pointer_at(argument.offset), argument.writes || is_indirect);
  }
}

void Migration::reach_from(const Step& step) {
  if (const auto* launch = std::get_if<LaunchStep>(&step)) {
    reach_from(*launch);
  } else if (const auto* copy = std::get_if<Copy>(&step)) {
    reach(copy->from.pointer, false);
    reach(copy->to.pointer, true);
  } else {
    reach(std::get<FillStep>(step).to.pointer, true);
  }
}

void Migration::stage(Copy& copy, Batch& batch) {
  const std::size_t bytes = copy.extents[0];
  Migrant *source = find(copy.from.pointer), *target = find(copy.to.pointer);
  if (RawMemory staged = source != nullptr && source->is_at_rest() ? take_staging(bytes) : nullptr) {
    copy.from.pointer = std::memcpy(staged.get(), copy.from.pointer, bytes);
    batch.keep_alive.push_back(std::move(staged));
  }
  if (target == nullptr || target->on_device || target == find(copy.from.pointer)) return;
  if (const RawMemory staged = take_staging(bytes)) {
    batch.keep_alive.push_back(staged);
    target->deliveries.push_back({&stream_, UINT64_MAX, const_cast<void*>(copy.to.pointer), staged, bytes});
    receiver_ = target;
    copy.to.pointer = staged.get();
  }
}

/// A lone copy or fill leaves an allocation with the host, which may well be working on another part of it.
void Migration::spare_host_memory(const Batch& batch) {
  if (const auto* fill = std::get_if<FillStep>(&batch.steps.front())) {
    const Migrant* target = find(fill->to.pointer);
    if (target == nullptr || !target->is_at_rest()) return;
    fill_on_host(fill->to, fill->pattern, fill->extents, 1);
    replacement_.emplace(batch).steps.clear();
  } else if (const auto* copy = std::get_if<Copy>(&batch.steps.front())) {
    if (copy->extents[1] * copy->extents[2] != 1) return;
    Batch& staged = replacement_.emplace(batch);
    stage(std::get<Copy>(staged.steps.front()), staged);
  }
}

const Batch& Migration::prepare(const Batch& batch) {
  immortal<Migrants>().finish_moves();
  if (batch.steps.size() == 1) spare_host_memory(batch);
  const Batch& chosen = replacement_ ? *replacement_ : batch;
  for (const Step& step : chosen.steps) reach_from(step);
  std::vector<Migrant*> leaving;
  for (const Reached& reached : reached_)
    if (!reached.migrant->on_device) leaving.push_back(reached.migrant);
  immortal<Migrants>().move_to_device(leaving);
  return chosen;
}

void Migration::issued(std::uint64_t position, bool succeeded) {
  if (receiver_ != nullptr) {
    receiver_->deliveries.back().position = position;
    if (!succeeded) receiver_->deliveries.pop_back();
    immortal<Migrants>().note_away(*receiver_);
  }
  for (const auto& [migrant, written, incidental] : reached_) {
    if (!migrant->on_device) continue;
    migrant->changed_on_device |= written;
    auto use = std::ranges::find(migrant->uses, &stream_, &Migrant::Use::stream);
    if (use == migrant->uses.end()) use = migrant->uses.insert(use, {&stream_, position, position});
    use->last = position;
    // The user has no reason to wait for this very command, so any wait must bring the allocation back.
    if (incidental || !succeeded) use->first = 0;
  }
}

} // namespace spoke::core
