// For each part of a buffer: where it is up to date, what made it so, and what has read it since.
// Which copies and dependencies an access needs follows from this alone, so it is tested with no device.
#pragma once

#include "runtime/core/buffer.hpp"

#include <algorithm>
#include <vector>

namespace spoke::core {

/// Places that can hold a copy of the bytes. Of several that could be copied from, the lowest is.
using LocationId = unsigned;

struct ByteRange {
  std::size_t begin = 0, end = 0;

  bool operator==(const ByteRange&) const = default;
};

struct Gap {
  ByteRange range;
  LocationId source = 0;

  bool operator==(const Gap&) const = default;
};

/// `Task` names a command; `Task{}` names none.
template <class Task> class Regions {
public:
  /// At first the bytes are nowhere.
  explicit Regions(std::size_t bytes) : parts_{{bytes, {}, {}}} {}

  /// The bytes start out at `location`.
  void initialize(LocationId location) { parts_.front().holders = {{location, Task{}}}; }

  /// They are at `location` as well. Nothing may have written them yet.
  void mirror(LocationId location) {
    for (Part& part : parts_)
      if (!part.holders.empty()) part.holders.push_back({location, Task{}});
  }

  /// What must be copied for `range` to be up to date at `location`. Bytes that were never written need no copy.
  std::vector<Gap> gaps(ByteRange range, LocationId location) const {
    std::vector<Gap> gaps;
    for (std::size_t i = index_of(range.begin), at = range.begin; at < range.end; at = parts_[i++].end) {
      const Part& part = parts_[i];
      if (part.holders.empty() || part.find(location) != nullptr) continue;
      const LocationId source = std::ranges::min_element(part.holders, {}, &Holder::location)->location;
      const std::size_t end = std::min(part.end, range.end);
      if (!gaps.empty() && gaps.back().range.end == at && gaps.back().source == source)
        gaps.back().range.end = end;
      else
        gaps.push_back({{at, end}, source});
    }
    return gaps;
  }

  /// Records that `copy` fills a gap, and calls `depend_on` with each task that it must follow.
  /// A use() of those bytes must come next, since that is what keeps writers behind the copy.
  template <class Depend> void fill(const Gap& gap, LocationId location, const Task& copy, Depend depend_on) {
    for (auto [i, end] = isolate(gap.range); i < end; ++i) {
      if (const Task& source = parts_[i].find(gap.source)->ready; source != Task{}) depend_on(source);
      parts_[i].holders.push_back({location, copy});
    }
  }

  /// Records an access, whose gaps are filled unless it discards. Calls `depend_on` with each task that it must follow.
  template <class Depend>
  void use(ByteRange range, LocationId location, Access access, const Task& task, Depend depend_on) {
    if (range.begin >= range.end) return;
    const auto follow = [&](const Task& earlier) {
      if (earlier != Task{} && earlier != task) depend_on(earlier);
    };
    const auto [first, end] = isolate(range);
    for (std::size_t i = first; i < end; ++i) {
      Part& part = parts_[i];
      if (access == Access::read) {
        if (const Holder* holder = part.find(location)) follow(holder->ready);
        if (part.readers.empty() || part.readers.back() != task) part.readers.push_back(task);
        continue;
      }
      for (const Holder& holder : part.holders) follow(holder.ready);
      for (const Task& reader : part.readers) follow(reader);
    }
    if (access == Access::read) return;
    parts_.erase(parts_.begin() + first, parts_.begin() + end - 1);
    parts_[first].holders.assign(1, {location, task});
    parts_[first].readers.clear();
  }

  /// Lets `prune` drop readers of `range` that no longer matter. It is called seldom enough to take linear time.
  template <class Prune> void prune_readers(ByteRange range, Prune prune) {
    for (std::size_t i = index_of(range.begin), at = range.begin; at < range.end; at = parts_[i++].end) {
      std::vector<Task>& readers = parts_[i].readers;
      if (readers.size() < 8 || readers.size() < readers.capacity()) continue;
      prune(readers);
      readers.reserve(2 * readers.size());
    }
  }

private:
  struct Holder {
    LocationId location;
    /// The last writer, or a copy that follows it.
    Task ready;
  };

  /// It begins where the one before ends.
  struct Part {
    std::size_t end;
    std::vector<Holder> holders;
    std::vector<Task> readers;

    const Holder* find(LocationId location) const {
      const auto holder = std::ranges::find(holders, location, &Holder::location);
      return holder != holders.end() ? &*holder : nullptr;
    }
  };

  std::size_t index_of(std::size_t byte) const {
    return std::ranges::upper_bound(parts_, byte, {}, &Part::end) - parts_.begin();
  }

  /// Returns the index of the part that now begins at `byte`.
  std::size_t split_at(std::size_t byte) {
    const std::size_t index = index_of(byte);
    if (byte == (index == 0 ? 0 : parts_[index - 1].end)) return index;
    parts_.insert(parts_.begin() + index, Part{byte, parts_[index].holders, parts_[index].readers});
    return index + 1;
  }

  std::pair<std::size_t, std::size_t> isolate(ByteRange range) {
    const std::size_t first = split_at(range.begin);
    return {first, split_at(range.end)};
  }

  std::vector<Part> parts_;
};

} // namespace spoke::core
