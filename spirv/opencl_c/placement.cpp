// Places blocks by the dominator tree and the loops.
#include "spirv/opencl_c/placement.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

using Node = ControlFlow::Node;
constexpr Node none = ControlFlow::none;

/// For each loop, where its latch leaves to; failing that, the exit with the most code behind it.
std::set<Node> main_exits(const ControlFlow& flow, const std::vector<std::size_t>& weight) {
  std::map<Node, std::tuple<bool, std::size_t, Node>> best;
  for (Node from = 0; from < flow.size(); ++from) {
    const auto& targets = flow.successors(from);
    for (const Node to : targets)
      for (Node loop = flow.loop(from); loop != none && !flow.loop_contains(loop, to); loop = flow.outer_loop(loop))
        best[loop] = std::max(best[loop], {std::ranges::find(targets, loop) != targets.end(), weight[to], to});
  }
  std::set<Node> exits;
  for (const auto& [loop, exit] : best) exits.insert(std::get<2>(exit));
  return exits;
}

} // namespace

Placement::Placement(const ControlFlow& flow)
    : is_nested(flow.size()), after_block(flow.size()), after_loop(flow.size()), weight(flow.size(), 1) {
  for (Node node = flow.size(); node-- > 1;) weight[flow.immediate_dominator(node)] += weight[node];
  const std::set<Node> exits = main_exits(flow, weight);

  for (Node node = 1; node < flow.size(); ++node) {
    const auto ways_in =
        std::ranges::count_if(flow.predecessors(node), [&](Node from) { return !flow.is_back_edge(from, node); });
    const Node dominator = flow.immediate_dominator(node);
    Node left_loop = none;
    for (Node loop = flow.loop(dominator); loop != none && !flow.loop_contains(loop, node);
         loop = flow.outer_loop(loop))
      left_loop = loop;
    if (left_loop != none && (ways_in > 1 || exits.contains(node)))
      after_loop[left_loop].push_back(node);
    else if (ways_in > 1)
      after_block[dominator].push_back(node);
    else
      is_nested[node] = true;
  }
}

} // namespace spoke::spirv::opencl_c
