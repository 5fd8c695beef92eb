// Proves that accesses are apart, or belong to the same work-item.
#include "runtime/core/tuning/footprint.hpp"

#include <algorithm>
#include <utility>

namespace spoke::core {
namespace {

std::optional<AddressRange> range_of(const spirv::Affine& address, const spirv::Grid& grid, std::uint32_t bytes) {
  const auto interval = spirv::interval_of(address, grid);
  if (!interval) return std::nullopt;
  const AddressRange range{static_cast<std::uint64_t>(interval->least),
                           static_cast<std::uint64_t>(interval->most) + bytes};
  return range.begin < range.end && (interval->least < 0) == (interval->most < 0) ? std::optional(range) : std::nullopt;
}

bool may_clash(const Touch& a, const Touch& b) { return (a.writes || b.writes) && a.range.overlaps(b.range); }

bool are_own_elements(const Touch& a, const Touch& b, const spirv::Grid& grid) {
  if (a.address->steps != b.address->steps) return false;
  const auto own = static_cast<std::uint64_t>(a.address->base), other = static_cast<std::uint64_t>(b.address->base);
  return spirv::keeps_items_apart(a.address->steps, grid,
                                  std::max(own + a.bytes, other + b.bytes) - std::min(own, other));
}

/// A stencil's guarded accesses seem to run into the next allocation. If little of the range is in its pointer's, the
/// pointer itself may lie outside the memory that it is used for.
AddressRange cut_to(const AddressRange& allocation, const AddressRange& range) {
  const AddressRange inside{std::max(allocation.begin, range.begin), std::min(allocation.end, range.end)};
  return allocation.overlaps(range) && inside.size() > range.size() / 4 * 3 ? inside : range;
}

} // namespace

void Footprint::measure(const spirv::Summary& summary, std::span<const std::uint64_t> arguments,
                        const spirv::Grid& grid, const std::function<AddressRange(std::uint64_t)>& allocation_of) {
  grid_ = grid;
  is_joined_ = false;
  touches_.clear();
  spirv::evaluate(summary.terms, arguments, grid, values_);
  std::uint32_t looked_up = UINT32_MAX;
  AddressRange allocation;
  for (const spirv::GlobalAccess& access : summary.accesses) {
    Touch& touch =
        touches_.emplace_back(access.argument, arguments[access.argument], AddressRange(),
                              access.offset ? values_[*access.offset] : std::nullopt, access.bytes, access.writes);
    std::optional<AddressRange> range;
    if (touch.address &&
        !__builtin_add_overflow(touch.address->base, static_cast<std::int64_t>(touch.pointer), &touch.address->base))
      range = range_of(*touch.address, grid, access.bytes);
    if (!range) touch.address.reset();
    // Looking an allocation up is not worth its time for a launch that is mostly overhead.
    constexpr std::uint64_t least_cut_bytes = 16384;
    const bool is_looked_up = !range || range->size() >= least_cut_bytes;
    if (is_looked_up && std::exchange(looked_up, access.argument) != access.argument)
      allocation = allocation_of(touch.pointer);
    touch.range = !range ? allocation : is_looked_up ? cut_to(allocation, *range) : *range;
  }
}

const char* Footprint::conflict_with(const Footprint& later, bool later_is_reduction) const {
  for (const Touch& next : later.touches_) {
    for (const Touch& earlier : touches_) {
      if (!may_clash(earlier, next)) continue;
      if (!earlier.address || !next.address)
        return "one writes memory that the other may use, at an index that depends on a loop, a branch or data";
      // A reduction may have loaded what is the same for all elements before it visits the first.
      if (are_own_elements(earlier, next, grid_) && !(later_is_reduction && next.address->is_constant())) continue;
      return earlier.pointer == next.pointer ? "one writes elements that another work-item uses in the other"
                                             : "one writes memory that the other uses through an overlapping pointer";
    }
  }
  return nullptr;
}

void Footprint::add(const Footprint& later) {
  is_joined_ = true;
  for (const Touch& next : later.touches_) {
    const auto same = std::ranges::find_if(touches_, [&](const Touch& known) {
      return known.pointer == next.pointer && known.range == next.range && known.address == next.address &&
             known.bytes == next.bytes;
    });
    if (same == touches_.end())
      touches_.push_back(next);
    else
      same->writes |= next.writes;
  }
}

bool Footprint::has_no_alias() const {
  for (const Touch& write : touches_) {
    if (!write.writes) continue;
    for (const Touch& other : touches_)
      if ((is_joined_ ? write.pointer != other.pointer : write.argument != other.argument) && may_clash(write, other))
        return false;
  }
  return true;
}

bool Footprint::is_contiguous() const {
  return std::ranges::all_of(touches_, [](const Touch& touch) {
    return touch.address && (touch.address->steps[0] == 0 || touch.address->steps[0] == touch.bytes);
  });
}

} // namespace spoke::core
