// Works out the bytes of boxes and the copies between them.
#include "runtime/sycl/box.hpp"

#include <algorithm>

namespace spoke::detail {

Box Box::inside(const extents3& extent, const extents3& range, std::size_t element_size) {
  const std::size_t row_pitch = extent.of[2] * element_size;
  Box box{{range.of[2] * element_size, range.of[1], range.of[0]}, row_pitch, extent.of[1] * row_pitch};
  if (box.bytes() == 0) return {};
  for (int merges = 0; merges < 2; ++merges) {
    if (box.extents[1] != 1 && box.extents[0] != box.row_pitch) break;
    box = {{box.extents[0] * box.extents[1], box.extents[2], 1}, box.slice_pitch, box.extents[2] * box.slice_pitch};
  }
  return box;
}

std::size_t Box::position_of(std::size_t nth) const {
  const std::size_t row = nth / extents[0];
  return row / extents[1] * slice_pitch + row % extents[1] * row_pitch + nth % extents[0];
}

core::Place Box::at(core::Place start) const {
  start.row_pitch = row_pitch;
  start.slice_pitch = slice_pitch;
  return start;
}

namespace {

/// A box with no gaps, cut into the rows and slices of another.
Box shaped_like(const Box& model) { return {model.extents, model.extents[0], model.extents[0] * model.extents[1]}; }

} // namespace

std::vector<core::Copy> copies_between(const core::Place& from, const Box& source, const core::Place& to,
                                       const Box& destination) {
  if (source.bytes() == 0) return {};
  if (source.extents == destination.extents) return {{source.at(from), destination.at(to), source.extents}};
  if (destination.is_dense()) return {{source.at(from), shaped_like(source).at(to), source.extents}};
  if (source.is_dense() && source.bytes() == destination.bytes())
    return {{shaped_like(destination).at(from), destination.at(to), destination.extents}};

  // The shapes differ, so each copy runs to whichever row ends first.
  std::vector<core::Copy> copies;
  for (std::size_t done = 0; done < source.bytes(); done += copies.back().extents[0]) {
    const std::size_t run =
        std::min(source.extents[0] - done % source.extents[0], destination.extents[0] - done % destination.extents[0]);
    core::Copy& copy = copies.emplace_back(core::Copy{from, to, {run, 1, 1}});
    copy.from.offset += source.position_of(done);
    copy.to.offset += destination.position_of(done);
  }
  return copies;
}

bool fits(const extents3& offset, const extents3& range, const extents3& extent) {
  for (int d = 0; d < 3; ++d)
    if (range.of[d] > extent.of[d] || offset.of[d] > extent.of[d] - range.of[d]) return false;
  return true;
}

std::size_t elements_before(const extents3& offset, const extents3& extent) {
  return (offset.of[0] * extent.of[1] + offset.of[1]) * extent.of[2] + offset.of[2];
}

std::string describe_box(const extents3& offset, const extents3& range, const extents3& extent) {
  int first = 0;
  while (first < 2 && extent.of[first] == 1 && range.of[first] == 1 && offset.of[first] == 0) ++first;
  const auto braced = [first](const extents3& values) {
    std::string text = "{";
    for (int d = first; d < 3; ++d) text += std::to_string(values.of[d]) + (d < 2 ? ", " : "}");
    return text;
  };
  return "range " + braced(range) + " at offset " + braced(offset) + ", in a buffer of " + braced(extent);
}

} // namespace spoke::detail
