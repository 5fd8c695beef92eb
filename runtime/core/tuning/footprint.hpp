// The memory that launches touch, and what may be concluded from it. All of it is plain data.
#pragma once

#include "spirv/tune/affine.hpp"

#include <functional>

namespace spoke::core {

struct AddressRange {
  std::uint64_t begin = 0, end = UINT64_MAX;

  std::uint64_t size() const { return end - begin; }
  bool overlaps(const AddressRange& other) const { return begin < other.end && other.begin < end; }
  bool operator==(const AddressRange&) const = default;
};

/// One load or store, over all work-items.
struct Touch {
  std::uint32_t argument = 0;
  std::uint64_t pointer = 0;
  AddressRange range;
  /// Each work-item's own address, if that is known.
  std::optional<spirv::Affine> address;
  std::uint32_t bytes = 0;
  bool writes = false;
};

class Footprint {
public:
  /// `allocation_of` bounds the accesses through a pointer whose addresses are not known.
  void measure(const spirv::Summary& summary, std::span<const std::uint64_t> arguments, const spirv::Grid& grid,
               const std::function<AddressRange(std::uint64_t pointer)>& allocation_of);

  /// Why a launch on the same grid cannot follow within each work-item; null if it can.
  const char* conflict_with(const Footprint& later, bool later_is_reduction) const;
  /// From now on, arguments that hold the same pointer count as one.
  void add(const Footprint& later);

  /// Whether what is written through one argument is touched through no other.
  bool has_no_alias() const;
  /// Whether neighbouring work-items are known to use the same element or neighbouring ones, at every access.
  bool is_contiguous() const;
  std::span<const Touch> touches() const { return touches_; }

private:
  spirv::Grid grid_{};
  std::vector<Touch> touches_;
  bool is_joined_ = false;
  std::vector<std::optional<spirv::Affine>> values_;
};

} // namespace spoke::core
