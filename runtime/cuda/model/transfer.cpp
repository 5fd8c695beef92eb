// Checks that a transfer stays inside its allocations, and submits it.
#include "runtime/cuda/model/transfer.hpp"

#include "runtime/cuda/model/memory.hpp"
#include "runtime/cuda/model/stream.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::cuda {
namespace {

/// Past this, a call waits for its copy from pageable memory rather than keep the bytes.
constexpr std::size_t most_staged_bytes = 16 << 20;

/// From the first byte to just past the last.
std::size_t span_of(const core::Place& place, const core::Extents& extents) {
  require(extents[1] == 1 || place.row_pitch >= extents[0], invalid_pitch);
  const unsigned __int128 bytes = static_cast<unsigned __int128>(place.slice_pitch) * (extents[2] - 1) +
                                  static_cast<unsigned __int128>(place.row_pitch) * (extents[1] - 1) + extents[0];
  require(bytes <= PTRDIFF_MAX);
  return bytes;
}

/// Nothing for pageable memory.
std::optional<MemoryKind> check_place(const core::Place& place, const core::Extents& extents, bool is_on_device) {
  const std::size_t bytes = span_of(place, extents);
  const std::optional<Region> region = region_of(place.pointer);
  require(place.pointer != nullptr && (region || !is_on_device));
  if (!region) return std::nullopt;
  require(bytes <=
          static_cast<std::size_t>(region->start + region->bytes - static_cast<const std::byte*>(place.pointer)));
  return region->kind;
}

std::shared_ptr<Stream> stream_of(Ordering ordering) {
  const auto* handle = std::get_if<void*>(&ordering);
  std::shared_ptr<Stream> stream = stream_for(handle != nullptr ? *handle : nullptr);
  if (handle == nullptr) stream->refuse_in_capture();
  return stream;
}

/// The host learns of all faults so far, as it may now use the results of any stream that this one waited for.
void wait_for(Stream& stream) {
  stream.finish();
  for (const std::shared_ptr<Stream>& other : stream.gpu.streams()) other->queue().report_errors();
  stream.gpu.check();
}

} // namespace

void copy(core::Place to, core::Place from, core::Extents extents, int direction, Ordering ordering) {
  require(direction >= host_to_host && direction <= any_direction, invalid_direction);
  const std::shared_ptr<Stream> stream = stream_of(ordering);
  if (std::ranges::min(extents) == 0) return;
  const auto target = check_place(to, extents, direction == host_to_device || direction == device_to_device);
  const auto source = check_place(from, extents, direction == device_to_host || direction == device_to_device);
  bool waits =
      std::holds_alternative<Synchronous>(ordering) && (target != MemoryKind::device || source != MemoryKind::device);

  // A program may reuse pageable memory as soon as the call returns.
  std::shared_ptr<const void> staged;
  if (!stream->capture() && (!target || !source) && !waits) {
    const std::size_t bytes = span_of(from, extents);
    waits = !target || bytes > most_staged_bytes;
    if (!waits) {
      const std::shared_ptr<std::byte[]> kept(new std::byte[bytes]);
      from.pointer = std::memcpy(kept.get(), from.pointer, bytes);
      staged = kept;
    }
  }
  stream->run({Operation::copy, [command = core::Command(core::Copy{from, to, extents}), staged](Stream& on) {
                 on.submit({.commands = {&command, 1}, .keep_alive = {&staged, staged ? 1U : 0U}});
               }});
  if (waits) wait_for(*stream);
}

void fill(core::Place to, std::uint32_t value, std::size_t width, core::Extents extents, Ordering ordering) {
  const std::shared_ptr<Stream> stream = stream_of(ordering);
  if (std::ranges::min(extents) == 0) return;
  require(!__builtin_mul_overflow(extents[0], width, extents.data()) &&
          reinterpret_cast<std::uintptr_t>(to.pointer) % width == 0);
  const auto kind = check_place(to, extents, true);
  stream->run({Operation::fill, [=](Stream& on) {
                 const core::Command command =
                     core::Fill{to, std::as_bytes(std::span(&value, 1)).first(width), extents};
                 on.submit({.commands = {&command, 1}});
               }});
  if (std::holds_alternative<Synchronous>(ordering) && kind != MemoryKind::device) wait_for(*stream);
}

} // namespace spoke::cuda
