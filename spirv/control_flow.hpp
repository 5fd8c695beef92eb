// A snapshot of a function's control-flow graph, with its dominators and natural loops.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// Reachable blocks are numbered in reverse postorder, so the entry is 0 and each block follows its dominators.
class ControlFlow {
public:
  using Node = std::size_t;
  static constexpr Node none = SIZE_MAX;

  explicit ControlFlow(const Function& function);

  std::size_t size() const { return nodes_.size(); }
  /// `none` if the block is unreachable.
  Node node(Id label) const;
  const Block& block(Node node) const { return *nodes_[node].block; }
  const std::vector<Node>& successors(Node node) const { return nodes_[node].successors; }
  const std::vector<Node>& predecessors(Node node) const { return nodes_[node].predecessors; }

  /// `none` for the entry.
  Node immediate_dominator(Node node) const { return nodes_[node].dominator; }
  /// A block dominates itself.
  bool dominates(Node dominator, Node node) const;
  bool is_back_edge(Node from, Node to) const { return dominates(to, from); }
  bool is_reducible() const;

  /// The header of the innermost loop that holds the block, or `none`. A header is in its own loop.
  Node loop(Node node) const { return nodes_[node].loop; }
  Node outer_loop(Node header) const { return nodes_[header].outer_loop; }
  bool loop_contains(Node header, Node node) const;

private:
  struct Facts {
    const Block* block = nullptr;
    std::vector<Node> successors{};
    std::vector<Node> predecessors{};
    Node dominator = none;
    Node loop = none;
    Node outer_loop = none;
  };

  void number_blocks(const Function& function);
  void find_dominators();
  void find_loops();

  std::vector<Facts> nodes_;
  std::unordered_map<Id, Node> numbers_;
};

} // namespace spoke::spirv
