// Decides where each block goes in the nested text.
#pragma once

#include "spirv/control_flow.hpp"

namespace spoke::spirv::opencl_c {

/// A block with one way in goes inside the branch that leads to it. A block where ways join goes after its immediate
/// dominator. Such a block outside its dominator's loop goes after that loop, and so does a loop's main exit.
struct Placement {
  using Node = ControlFlow::Node;

  explicit Placement(const ControlFlow& flow);

  std::vector<bool> is_nested;
  std::vector<std::vector<Node>> after_block;
  /// By the loop's header.
  std::vector<std::vector<Node>> after_loop;
  /// The number of blocks that each dominates.
  std::vector<std::size_t> weight;
};

} // namespace spoke::spirv::opencl_c
