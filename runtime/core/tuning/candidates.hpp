// Which variants are safe for a launch, and which of those are worth a trial. All of it is plain data.
#pragma once

#include "runtime/core/tuning/contest.hpp"
#include "runtime/core/tuning/mode.hpp"
#include "runtime/core/tuning/tunable.hpp"
#include "runtime/core/work_group.hpp"

namespace spoke::core {

/// What a launch's pointers are known to be. See Footprint.
struct PointerFacts {
  bool have_no_alias, are_contiguous, are_aligned;
};

/// One launch of a kernel, which may be a fused one.
struct Occasion {
  const Tunable& kernel;
  /// A word for each argument.
  std::span<const std::uint64_t> arguments;
  unsigned dimensions;
  Extents range, local;
  bool has_groups;
  GroupLimits limits;
  PointerFacts pointers;
};

struct Shape {
  Extents global, local;
};

/// How the choice is launched; nothing if it would be wrong here. No-alias is left to the caller.
std::optional<Shape> shape_for(const Choice& choice, const Occasion& occasion);

std::vector<Choice> first_candidates(const Occasion& occasion, std::span<const spirv::KnownArgument> steady);
/// Neighbours of the best so far.
std::vector<Choice> refinements_of(const Choice& best, const Occasion& occasion);
Choice forced_choice(const TuningMode& mode, const Occasion& occasion, std::span<const spirv::KnownArgument> steady);

std::string describe(const Choice& choice, unsigned dimensions);

} // namespace spoke::core
