// Copies and fills host memory, with all cores when there is enough of it.
#include "runtime/core/host_transfer.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>
#include <thread>

namespace spoke::core {
namespace {

/// Less than this takes no longer than starting a thread.
constexpr std::size_t least_bytes_per_thread = std::size_t{2} << 20;
/// Stays in the first-level cache while it is copied over and over.
constexpr std::size_t pattern_block_bytes = 16 << 10;

/// Calls `piece(row, offset, bytes)` to cover the box once. Offsets and sizes are multiples of `grain`.
template <class Piece> void for_each_piece(const Extents& extents, std::size_t grain, unsigned threads, Piece piece) {
  const std::size_t total = extents[0] * extents[1] * extents[2];
  const std::size_t parts = std::clamp<std::size_t>(total / least_bytes_per_thread, 1, threads);
  const std::size_t share = (total / grain + parts - 1) / parts * grain;
  const auto run = [&](std::size_t part) {
    for (std::size_t at = part * share, end = std::min(total, at + share); at < end;) {
      const std::size_t offset = at % extents[0], bytes = std::min(extents[0] - offset, end - at);
      piece(at / extents[0], offset, bytes);
      at += bytes;
    }
  };
  std::vector<std::thread> helpers;
  for (std::size_t part = 1; part < parts; ++part) {
    try {
      helpers.emplace_back(run, part);
    } catch (const std::system_error&) {
      run(part);
    }
  }
  run(0);
  for (std::thread& helper : helpers) helper.join();
}

} // namespace

std::vector<std::byte> repeat_pattern(std::span<const std::byte> pattern, std::size_t bytes) {
  std::vector<std::byte> block(std::max<std::size_t>(bytes / pattern.size(), 1) * pattern.size());
  std::ranges::copy(pattern, block.begin());
  for (std::size_t done = pattern.size(); done < block.size(); done *= 2)
    std::memcpy(block.data() + done, block.data(), std::min(done, block.size() - done));
  return block;
}

void copy_on_host(const Copy& copy, unsigned threads) noexcept {
  for_each_piece(copy.extents, 1, threads, [&](std::size_t row, std::size_t offset, std::size_t bytes) {
    std::memmove(row_start(copy.to, copy.extents, row) + offset, row_start(copy.from, copy.extents, row) + offset,
                 bytes);
  });
}

void fill_on_host(const Place& to, std::span<const std::byte> pattern, const Extents& extents,
                  unsigned threads) noexcept {
  if (std::ranges::count(pattern, pattern[0]) == std::ssize(pattern)) {
    for_each_piece(extents, 1, threads, [&](std::size_t row, std::size_t offset, std::size_t bytes) {
      std::memset(row_start(to, extents, row) + offset, static_cast<int>(pattern[0]), bytes);
    });
    return;
  }
  const std::vector<std::byte> block = repeat_pattern(pattern, std::min(extents[0], pattern_block_bytes));
  for_each_piece(extents, pattern.size(), threads, [&](std::size_t row, std::size_t offset, std::size_t bytes) {
    std::byte* start = row_start(to, extents, row) + offset;
    for (std::size_t done = 0; done < bytes; done += block.size())
      std::memcpy(start + done, block.data(), std::min(block.size(), bytes - done));
  });
}

} // namespace spoke::core
