// Finds what merged work-items have in common, and what to do where they may part ways.
#pragma once

#include "spirv/control_flow.hpp"
#include "spirv/tune/definitions.hpp"
#include "spirv/tune/specialise.hpp"

namespace spoke::spirv {

/// A bit for each dimension along which something differs among the merged work-items.
using Variation = unsigned;

struct MergePlan {
  /// The blocks between a branch and the `join` where its sides meet. The work-items go through them in turn.
  struct Region {
    std::vector<ControlFlow::Node> blocks;
    ControlFlow::Node join;
  };

  MergePlan(const LinkedKernel& kernel, const MergeFactors& factors);

  Variation variation(Id value) const;
  Variation variation(const Instruction& instruction) const;
  /// Whether the block's branch is more than one branch for all.
  bool splits(ControlFlow::Node node) const {
    return regions.contains(node) || variation(flow.block(node).terminator()) != 0;
  }

  const ControlFlow flow;
  const Definitions definitions;
  Variation all = 0;
  /// Why the work-items cannot be merged; null if they can.
  const char* obstacle = nullptr;
  /// By the block that ends in the branch. Any other varying branch comes before all effects, so work-items that
  /// disagree there can start again, one at a time.
  std::map<ControlFlow::Node, Region> regions;
  std::set<ControlFlow::Node> in_region;
  /// Whether some load in a loop serves several work-items.
  bool shares_loads = false;

private:
  bool propagate(const Function& function);
  void find_effects(const Module& module, const Function& function);
  bool settle_branches();
  std::optional<Region> region_after(ControlFlow::Node branch) const;

  std::unordered_map<Id, Variation> variations_;
  /// By block: whether it has a barrier, and whether memory may have been written by its end.
  std::vector<bool> has_barrier_, follows_effect_;
};

} // namespace spoke::spirv
