// A kernel's body: first each block as statements, then the blocks nested into loops and branches.
#pragma once

#include "spirv/control_flow.hpp"
#include "spirv/opencl_c/context.hpp"

namespace spoke::spirv::opencl_c {

struct WrittenBlock {
  Statements statements;
  /// An `if` or a `switch` with nothing in it yet, if the block has several successors.
  Statement choice;
  /// For each successor, the assignments to its phis.
  std::map<ControlFlow::Node, Statements> copies;
  /// For each successor of a switch, its labels.
  std::map<ControlFlow::Node, std::string> cases;
};

/// One for each node. Parameters and variables must be bound already.
std::vector<WrittenBlock> write_blocks(Context& context, const ControlFlow& flow);

/// Writes each block exactly once, so that no barrier is duplicated, and uses goto for any edge that does not nest.
Statements nest_blocks(const ControlFlow& flow, std::vector<WrittenBlock> blocks);

/// Lets small loops do several turns' work in one.
void unroll_loops(Statements& body);

} // namespace spoke::spirv::opencl_c
