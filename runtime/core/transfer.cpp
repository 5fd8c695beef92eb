// Hands copies and fills to the driver.
#include "runtime/core/transfer.hpp"

#include "runtime/core/device_times.hpp"
#include "runtime/core/host_transfer.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/opencl/device.hpp"

#include <algorithm>
#include <bit>

namespace spoke::core {
namespace {

constexpr std::size_t largest_driver_pattern = 128, staged_fill_bytes = std::size_t{4} << 20;
/// Below this one core does a copy anyway, and the driver starts its own sooner than a host function.
constexpr std::size_t least_shared_copy_bytes = std::size_t{4} << 20;

/// Joins rows that lie end to end in both places.
void join_rows(Extents& extents, Place& a, Place& b) {
  if (extents[1] != 1 && (a.row_pitch != extents[0] || b.row_pitch != extents[0])) return;
  extents = {extents[0] * extents[1], extents[2], 1};
  a.row_pitch = a.slice_pitch;
  b.row_pitch = b.slice_pitch;
  if (a.row_pitch == extents[0] && b.row_pitch == extents[0]) extents = {extents[0] * extents[1], 1, 1};
}

/// The CPU drivers' own fills and copies use one core, and some fill a byte at a time.
bool runs_host_code(const Stream& stream) {
  const Capabilities& device = stream.device().capabilities();
  return device.is_host() && device.native_kernels;
}

std::string describe_box(const Extents& extents) {
  return std::to_string(extents[0] * extents[1] * extents[2]) + " bytes";
}

} // namespace

void enqueue_copy(Copy copy, Stream& stream) {
  const TraceSpan span("copy", [&] { return describe_box(copy.extents); });
  const DeviceSpan timed(stream.driver(), stream.device(), copy);
  join_rows(copy.extents, copy.from, copy.to);
  const bool is_one_short_row = copy.extents[1] * copy.extents[2] == 1 && copy.extents[0] < least_shared_copy_bytes;
  if (runs_host_code(stream) && !is_one_short_row) {
    stream.driver().call(
        [copy, threads = stream.device().capabilities().compute_units] { copy_on_host(copy, threads); });
    return;
  }
  for (std::size_t row = 0; row < copy.extents[1] * copy.extents[2]; ++row) {
    std::byte *to = row_start(copy.to, copy.extents, row), *from = row_start(copy.from, copy.extents, row);
    if (to != from) stream.driver().copy(to, from, copy.extents[0]);
  }
}

void enqueue_fill(const FillStep& fill, Stream& stream) {
  const TraceSpan span("fill", [&] { return describe_box(fill.extents); });
  Extents extents = fill.extents;
  const DeviceSpan timed(stream.driver(), stream.device(), "fill", extents[0] * extents[1] * extents[2], true);
  Place to = fill.to;
  join_rows(extents, to, to);
  if (runs_host_code(stream)) {
    stream.driver().call(
        [to, extents, pattern = std::vector(fill.pattern.begin(), fill.pattern.end()),
         threads = stream.device().capabilities().compute_units] { fill_on_host(to, pattern, extents, threads); });
    return;
  }

  const std::size_t size = fill.pattern.size();
  const bool is_foreign = stream.device().driver().memory().is_foreign(to.pointer);
  std::shared_ptr<std::vector<std::byte>> staged;
  for (std::size_t row = 0; row < extents[1] * extents[2]; ++row) {
    std::byte* start = row_start(to, extents, row);
    if (!is_foreign && std::has_single_bit(size) && size <= largest_driver_pattern &&
        reinterpret_cast<std::uintptr_t>(start) % size == 0) {
      stream.driver().fill(start, fill.pattern, extents[0]);
      continue;
    }
    if (!staged) {
      staged = std::make_shared<std::vector<std::byte>>(
          repeat_pattern(fill.pattern, std::min(extents[0], staged_fill_bytes)));
      stream.keep_for_current(staged);
    }
    for (std::size_t done = 0; done < extents[0]; done += staged->size())
      stream.driver().copy(start + done, staged->data(), std::min(staged->size(), extents[0] - done));
  }
}

} // namespace spoke::core
