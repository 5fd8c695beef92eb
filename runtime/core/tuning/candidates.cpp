// No rewrite always wins, so these rules only keep the field small. The timings decide.
#include "runtime/core/tuning/candidates.hpp"

#include "runtime/core/error.hpp"
#include "spirv/round_up.hpp"
#include "spirv/tune/merge_plan.hpp"

#include <algorithm>
#include <bit>

namespace spoke::core {
namespace {

using spirv::ArgumentKind;
using spirv::MergeFactors;

constexpr std::size_t most_merged_instructions = 4000;

std::size_t product(const auto& extents) { return std::size_t{extents[0]} * extents[1] * extents[2]; }

bool has_argument(const spirv::Manifest& manifest, ArgumentKind kind) {
  return std::ranges::count(manifest.arguments, kind, &spirv::Argument::kind) != 0;
}

bool checks_range(const Occasion& occasion, std::uint32_t dimension) {
  return !occasion.has_groups &&
         std::ranges::any_of(occasion.kernel.linked.manifest.arguments, [&](const spirv::Argument& argument) {
           return argument.kind == ArgumentKind::launch_range && argument.offset == dimension;
         });
}

/// Whether the kernel cannot tell what its work-groups are.
bool can_regroup(const Occasion& occasion) {
  const spirv::Manifest& manifest = occasion.kernel.linked.manifest;
  const spirv::Summary& summary = occasion.kernel.summary;
  return !summary.knows_groups && !summary.synchronises && !(summary.has_atomics && occasion.has_groups) &&
         manifest.required_group_size[0] == 0 && manifest.required_sub_group_size == 0 &&
         !has_argument(manifest, ArgumentKind::local_memory) && !has_argument(manifest, ArgumentKind::group_scratch);
}

/// Whether the work-items can be merged, and then share loads in a loop if `must_share`.
bool can_merge(const Occasion& occasion, const MergeFactors& factors, bool must_share) {
  const spirv::Summary& summary = occasion.kernel.summary;
  if (summary.visits_elements || summary.instructions * product(factors) > most_merged_instructions) return false;
  const spirv::MergePlan plan(occasion.kernel.linked, factors);
  return plan.obstacle == nullptr && (plan.shares_loads || !must_share);
}

/// Collects the choices that fit, each without its range check if it can do without.
class Field {
public:
  explicit Field(const Occasion& occasion) : occasion_(occasion) {}

  /// The group is cut down to what the range and the device allow.
  void add(spirv::Rewrites rewrites, Extents group) {
    group = can_regroup(occasion_) ? trim(group, rewrites.merged) : Extents{};
    Choice choice{std::move(rewrites), group};
    for (const bool unchecked : {checks_range(occasion_, 0), false}) {
      choice.rewrites.unchecked = unchecked;
      if (shape_for(choice, occasion_)) return choices.push_back(std::move(choice));
    }
  }

  std::vector<Choice> choices;

private:
  Extents trim(Extents group, const MergeFactors& merged) const {
    std::size_t budget = occasion_.limits.max_size;
    for (std::uint32_t d = 0; d < 3; ++d) {
      const std::size_t extent = occasion_.range[d];
      group[d] = std::bit_floor(std::min({group[d], budget, occasion_.limits.max_extents[d]}));
      const auto suits = [&](std::size_t span) {
        return (checks_range(occasion_, d) ? round_up(extent, span) - extent : extent % span * extent) <= extent / 8;
      };
      while (group[d] > 1 && !suits(group[d] * merged[d])) group[d] /= 2;
      budget /= group[d];
    }
    // Each compute unit needs several groups, or some stand idle at the end.
    const auto groups = [&] { return product(occasion_.range) / (product(group) * product(merged)); };
    for (std::size_t d = 3; d-- > 0;)
      while (group[d] > (d == 0 ? 16 : 1) && groups() < 8 * occasion_.limits.compute_units) group[d] /= 2;
    return group;
  }

  const Occasion& occasion_;
};

spirv::Rewrites proven(const Occasion& occasion) {
  return {.no_alias = occasion.pointers.have_no_alias,
          .aligned = occasion.pointers.are_aligned,
          .wide_indices = occasion.limits.is_cpu};
}

spirv::Rewrites merging(spirv::Rewrites rewrites, const MergeFactors& factors) {
  rewrites.merged = factors;
  return rewrites;
}

} // namespace

std::optional<Shape> shape_for(const Choice& choice, const Occasion& occasion) {
  const spirv::Rewrites& rewrites = choice.rewrites;
  if (rewrites.aligned && !occasion.pointers.are_aligned) return std::nullopt;
  for (const auto& [index, value] : rewrites.constants)
    if (occasion.arguments[index] != value) return std::nullopt;
  Shape shape{};
  for (std::uint32_t d = 0; d < 3; ++d) {
    const std::size_t factor = rewrites.merged[d], extent = occasion.range[d];
    const std::size_t span = choice.group[d] != 0 ? choice.group[d] * factor : occasion.local[d];
    const std::size_t padded = round_up(extent, span);
    if (span % factor != 0 || padded > INT32_MAX) return std::nullopt;
    if (padded != extent && (rewrites.unchecked || !checks_range(occasion, d))) return std::nullopt;
    shape.global[d] = padded / factor;
    shape.local[d] = span / factor;
  }
  return shape;
}

std::vector<Choice> first_candidates(const Occasion& occasion, std::span<const spirv::KnownArgument> steady) {
  const spirv::Summary& summary = occasion.kernel.summary;
  const spirv::Rewrites plain = proven(occasion);
  const bool has_loops = summary.loop_depth > (summary.visits_elements ? 1 : 0);
  const bool has_rows = occasion.range[1] >= 8, is_cpu = occasion.limits.is_cpu;
  Field field(occasion);
  if (plain.no_alias || !occasion.has_groups || occasion.kernel.is_fused) field.add(plain, occasion.local);

  if (has_loops && has_rows && can_merge(occasion, {1, 4, 1}, true)) {
    field.add(merging(plain, {1, can_merge(occasion, {1, 8, 1}, true) ? 8U : 4U, 1}), {64, 4, 1});
    if (can_merge(occasion, {2, 4, 1}, true) && !(is_cpu && summary.synchronises))
      field.add(merging(plain, {2, 4, 1}), {32, 8, 1});
  } else if (has_loops && can_merge(occasion, {4, 1, 1}, true)) {
    field.add(merging(plain, {4, 1, 1}), occasion.local);
    // Work-items that each walk along a row do best with no gathers, and several sums under way at once.
    if (is_cpu && can_regroup(occasion) && can_merge(occasion, {8, 1, 1}, true))
      field.add(merging(plain, {8, 1, 1}), {1, 1, 1});
  }
  if (!occasion.pointers.are_contiguous && !summary.synchronises) {
    spirv::Rewrites scalar = plain;
    scalar.scalar = true;
    if (is_cpu) field.add(scalar, occasion.local);
    if (has_rows && !has_loops && can_regroup(occasion)) field.add(plain, {16, is_cpu ? 64U : 16U, 1});
  }
  if (!steady.empty() && (has_loops || summary.divides)) {
    spirv::Rewrites fixed = plain;
    fixed.constants.assign(steady.begin(), steady.end());
    field.add(fixed, occasion.local);
  }
  return std::move(field.choices);
}

std::vector<Choice> refinements_of(const Choice& best, const Occasion& occasion) {
  const spirv::Rewrites rewrites = best == Choice{} ? proven(occasion) : best.rewrites;
  const bool has_rows = occasion.range[1] >= 8, is_cpu = occasion.limits.is_cpu;
  const bool has_loops = occasion.kernel.summary.loop_depth != 0;
  const Extents group = best.group[0] != 0 ? best.group : occasion.local;
  Field field(occasion);
  // It streams through memory, as fast as the memory allows.
  if (is_cpu && occasion.pointers.are_contiguous && !has_loops) return {};

  MergeFactors more = rewrites.merged;
  more[has_rows && more[1] < 8 ? 1 : 0] *= rewrites.scalar && has_rows ? 8 : 2;
  if ((product(more) > 2 || has_rows) && can_merge(occasion, more, false)) field.add(merging(rewrites, more), group);
  if (!can_regroup(occasion)) return std::move(field.choices);
  if (has_rows) {
    field.add(rewrites, is_cpu ? Extents{16, 32, 1} : Extents{32, 8, 1});
    field.add(rewrites, is_cpu ? Extents{512, 4, 1} : Extents{128, 2, 1});
  } else if (!is_cpu) {
    field.add(rewrites, {128, 1, 1});
    field.add(rewrites, {512, 1, 1});
  } else if (group[0] > 16 && !rewrites.scalar) {
    field.add(rewrites, {has_loops ? 16U : 8192U, 1, 1});
  }
  return std::move(field.choices);
}

Choice forced_choice(const TuningMode& mode, const Occasion& occasion, std::span<const spirv::KnownArgument> steady) {
  Choice choice{{.no_alias = mode.no_alias && occasion.pointers.have_no_alias,
                 .aligned = mode.aligned && occasion.pointers.are_aligned,
                 .wide_indices = mode.wide,
                 .scalar = mode.scalar}};
  if (mode.constants) choice.rewrites.constants.assign(steady.begin(), steady.end());
  const auto attempt = [&](const auto& change) {
    Choice changed = choice;
    change(changed);
    if (shape_for(changed, occasion)) choice = changed;
  };
  const bool has_rows = occasion.dimensions > 1;
  if (mode.groups && can_regroup(occasion)) attempt([&](Choice& next) { next.group = {4, has_rows ? 3U : 1U, 1}; });
  for (const MergeFactors& factors : {MergeFactors{2, 1, 1}, MergeFactors{2, 2, 1}, MergeFactors{2, 2, 2}})
    if (mode.merge && product(factors) <= 1U << occasion.dimensions && can_merge(occasion, factors, false))
      attempt([&](Choice& next) {
        next.rewrites.merged = factors;
        if (next.group[0] == 0 && !occasion.has_groups && can_regroup(occasion)) next.group = occasion.local;
      });
  if (mode.unchecked && checks_range(occasion, 0)) attempt([](Choice& next) { next.rewrites.unchecked = true; });
  return choice;
}

std::string describe(const Choice& choice, unsigned dimensions) {
  std::string text = describe(choice.rewrites);
  if (choice.group[0] != 0)
    text += (text.empty() ? "groups of " : ", groups of ") + describe_extents(choice.group, dimensions);
  return text;
}

} // namespace spoke::core
