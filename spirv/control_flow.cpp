// Orders blocks and finds dominators, by the method of Cooper, Harvey and Kennedy, and loops.
#include "spirv/control_flow.hpp"

#include <algorithm>

namespace spoke::spirv {

ControlFlow::ControlFlow(const Function& function) {
  if (function.blocks.empty()) return;
  number_blocks(function);
  find_dominators();
  find_loops();
}

void ControlFlow::number_blocks(const Function& function) {
  std::unordered_map<Id, const Block*> unvisited;
  for (const Block& block : function.blocks) unvisited[block.label] = &block;

  std::vector<std::pair<const Block*, std::vector<Id>>> path;
  const auto visit = [&](Id label) {
    if (const auto entry = unvisited.extract(label)) path.emplace_back(entry.mapped(), entry.mapped()->successors());
  };
  visit(function.blocks.front().label);
  while (!path.empty()) {
    auto& [block, pending] = path.back();
    if (pending.empty()) {
      nodes_.push_back({block});
      path.pop_back();
    } else {
      // Visiting the last successor first puts the first one first in the final order.
      const Id next = pending.back();
      pending.pop_back();
      visit(next);
    }
  }
  std::reverse(nodes_.begin(), nodes_.end());

  for (Node number = 0; number < size(); ++number) numbers_[block(number).label] = number;
  for (Node from = 0; from < size(); ++from) {
    for (const Id label : block(from).successors()) {
      const Node to = node(label);
      if (to == none)
        throw Error(Error::Kind::malformed, "a branch goes to %" + std::to_string(label.value) + ", which is no block");
      nodes_[from].successors.push_back(to);
      nodes_[to].predecessors.push_back(from);
    }
  }
}

void ControlFlow::find_dominators() {
  const auto common_dominator = [&](Node a, Node b) {
    while (a != b) {
      Node& later = a > b ? a : b;
      later = nodes_[later].dominator;
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (Node node = 1; node < size(); ++node) {
      Node dominator = none;
      for (const Node predecessor : predecessors(node))
        if (predecessor == 0 || nodes_[predecessor].dominator != none)
          dominator = dominator == none ? predecessor : common_dominator(dominator, predecessor);
      changed |= dominator != nodes_[node].dominator;
      nodes_[node].dominator = dominator;
    }
  }
}

void ControlFlow::find_loops() {
  // An inner header comes after the outer one, so going backwards finds inner loops first.
  for (Node header = size(); header-- > 0;) {
    std::vector<Node> pending;
    for (const Node predecessor : predecessors(header))
      if (is_back_edge(predecessor, header)) pending.push_back(predecessor);
    if (!pending.empty()) nodes_[header].loop = header;
    while (!pending.empty()) {
      Node node = pending.back();
      pending.pop_back();
      if (loop(node) == none) {
        nodes_[node].loop = header;
      } else {
        node = loop(node);
        while (outer_loop(node) != none) node = outer_loop(node);
        if (node == header) continue;
        nodes_[node].outer_loop = header;
      }
      pending.insert(pending.end(), predecessors(node).begin(), predecessors(node).end());
    }
  }
}

ControlFlow::Node ControlFlow::node(Id label) const {
  const auto found = numbers_.find(label);
  return found == numbers_.end() ? none : found->second;
}

bool ControlFlow::dominates(Node dominator, Node node) const {
  while (node > dominator) node = immediate_dominator(node);
  return node == dominator;
}

bool ControlFlow::is_reducible() const {
  for (Node from = 0; from < size(); ++from)
    for (const Node to : successors(from))
      if (to <= from && !is_back_edge(from, to)) return false;
  return true;
}

bool ControlFlow::loop_contains(Node header, Node node) const {
  Node enclosing = loop(node);
  while (enclosing != none && enclosing != header) enclosing = outer_loop(enclosing);
  return enclosing != none;
}

} // namespace spoke::spirv
