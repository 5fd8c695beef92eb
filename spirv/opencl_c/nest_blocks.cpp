// Arranges written blocks into loops, branches and jumps.
#include "spirv/opencl_c/blocks.hpp"
#include "spirv/opencl_c/placement.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

using Node = ControlFlow::Node;
using enum Statement::Kind;

/// Deeper branches are written flat, with goto, as compilers limit the nesting of braces.
constexpr unsigned deepest_nesting = 40;

/// Somewhere that control can go.
struct Place {
  enum class Kind { nowhere, block, next_iteration, kernel_end };
  Kind kind = Kind::nowhere;
  Node node = 0;

  auto operator<=>(const Place&) const = default;
};

struct Scope {
  /// Where falling off the end leads.
  Place end;
  Place on_break{};
  Place on_continue{};
  unsigned depth = 0;
};

/// Blocks that are still to be written at one level.
using Queue = std::deque<Node>;

void append(Statements& to, Statements more) { std::ranges::move(more, std::back_inserter(to)); }

bool may_fall_through(const Statements& list) {
  if (list.empty()) return true;
  const Statement& last = list.back();
  if (last.kind == if_else) return may_fall_through(last.body) || may_fall_through(last.otherwise);
  return last.kind != jump;
}

/// The break or continue statements that belong to the loop with this body.
std::size_t count_jumps(const Statements& list, std::string_view word) {
  std::size_t count = 0;
  for (const Statement& statement : list) {
    if (statement.kind == jump && statement.text == word) ++count;
    if (statement.kind == while_loop || statement.kind == do_while) continue;
    if (statement.kind != switch_block || word != "break")
      count += count_jumps(statement.body, word) + count_jumps(statement.otherwise, word);
  }
  return count;
}

bool is_exit_test(const Statement& statement) {
  return statement.kind == if_else && statement.otherwise.empty() && !statement.body.empty() &&
         statement.body.back().kind == jump && statement.body.back().text == "break";
}

/// The phis of loop headers that are read outside their loop.
std::set<Id> phis_leaving_loops(const ControlFlow& flow) {
  std::unordered_map<Id, Node> headers;
  for (Node node = 0; node < flow.size(); ++node)
    for (const Instruction& phi : flow.block(node).instructions)
      if (phi.op == Op::OpPhi && flow.loop(node) == node) headers[phi.result] = node;
  std::set<Id> leaving;
  for (Node node = 0; node < flow.size(); ++node)
    for (const Instruction& instruction : flow.block(node).instructions)
      for (const Operand& operand : instruction.operands)
        if (operand.is_id && headers.contains(operand.id()) && !flow.loop_contains(headers[operand.id()], node))
          leaving.insert(operand.id());
  return leaving;
}

class Nester {
public:
  Nester(const ControlFlow& flow, std::vector<WrittenBlock> blocks)
      : flow_(flow), placement_(flow), blocks_(std::move(blocks)), phis_read_later_(phis_leaving_loops(flow)) {}

  Statements run() {
    Statements body;
    write_all(body, {0}, {{Place::Kind::kernel_end}});
    return body;
  }

private:
  static Place next_place(const Queue& queue, const Scope& scope) {
    return queue.empty() ? scope.end : Place{Place::Kind::block, queue.front()};
  }

  static std::string label_of(Place place) {
    return (place.kind == Place::Kind::block ? "block" : "continue") + std::to_string(place.node);
  }

  void write_label(Statements& out, Place place) {
    // In an irreducible graph a goto may still be to come.
    const auto& sources = flow_.predecessors(place.node);
    const bool awaits_goto =
        place.kind == Place::Kind::block && std::ranges::any_of(sources, [&](Node from) {
          return !written_edges_.contains({from, place.node}) && !flow_.is_back_edge(from, place.node);
        });
    if (awaits_goto || goto_targets_.contains(place)) out.push_back({label, label_of(place)});
  }

  void write_all(Statements& out, Queue queue, const Scope& scope) {
    while (!queue.empty()) {
      const Node node = queue.front();
      queue.pop_front();
      write_label(out, {Place::Kind::block, node});
      flow_.loop(node) == node ? write_loop(out, node, queue, scope) : write_block(out, node, queue, scope);
    }
  }

  void write_loop(Statements& out, Node header, Queue& queue, const Scope& outer) {
    queue.insert(queue.begin(), placement_.after_loop[header].begin(), placement_.after_loop[header].end());
    const Place again{Place::Kind::next_iteration, header};
    const Scope scope{again, next_place(queue, outer), again, outer.depth + 1};
    Statement loop{while_loop};
    Queue inside;
    write_block(loop.body, header, inside, scope);
    write_all(loop.body, std::move(inside), scope);
    write_label(loop.body, again);

    Statements after;
    if (!move_test_to_top(loop) && every_latch_chooses(header)) move_test_to_bottom(loop, after);
    out.push_back(std::move(loop));
    append(out, std::move(after));
  }

  /// If so, the assignments on the back edges compute nothing, and so cannot fault.
  bool every_latch_chooses(Node header) const {
    return std::ranges::all_of(flow_.predecessors(header), [&](Node from) {
      return !flow_.is_back_edge(from, header) || flow_.successors(from).size() > 1;
    });
  }

  static void take_condition(Statement& loop, const Statement& exit_test) {
    loop.text = exit_test.opposite;
    loop.reads = exit_test.reads;
    loop.line = exit_test.line;
  }

  static bool move_test_to_top(Statement& loop) {
    if (loop.body.empty() || !is_exit_test(loop.body.front()) || loop.body.front().body.size() != 1) return false;
    take_condition(loop, loop.body.front());
    loop.body.erase(loop.body.begin());
    return true;
  }

  /// The assignments for the next iteration then run on the last one too, so nothing may see them.
  void move_test_to_bottom(Statement& loop, Statements& after) const {
    Statements& body = loop.body;
    const auto is_copy = [](const Statement& statement) { return statement.kind == copy; };
    const auto copies = std::find_if_not(body.rbegin(), body.rend(), is_copy).base();
    if (copies == body.begin() || !is_exit_test(*std::prev(copies)) || count_jumps(body, "continue") != 0) return;
    Statement& test = *std::prev(copies);
    if (!std::all_of(test.body.begin(), std::prev(test.body.end()), is_copy)) return;
    if (test.body.size() > 1 && count_jumps(body, "break") > 1) return;
    const bool is_seen = std::any_of(copies, body.end(), [&](const Statement& assignment) {
      return phis_read_later_.contains(assignment.variable) ||
             std::ranges::find(test.reads, assignment.variable) != test.reads.end();
    });
    if (is_seen) return;
    loop.kind = do_while;
    take_condition(loop, test);
    after = std::move(test.body);
    after.pop_back();
    body.erase(std::prev(copies));
  }

  void write_block(Statements& out, Node node, Queue& queue, const Scope& scope) {
    append(out, std::move(blocks_[node].statements));
    queue.insert(queue.begin(), placement_.after_block[node].begin(), placement_.after_block[node].end());
    const std::vector<Node>& successors = flow_.successors(node);
    if (scope.depth >= deepest_nesting) {
      for (const Node successor : successors) {
        if (!is_nested(node, successor)) continue;
        placement_.is_nested[successor] = false;
        queue.push_front(successor);
      }
    }
    if (successors.empty())
      write_jump(out, {Place::Kind::kernel_end}, next_place(queue, scope), scope);
    else if (successors.size() == 1)
      write_edge(out, node, successors.front(), queue, scope);
    else if (blocks_[node].choice.kind == if_else)
      write_if(out, node, queue, scope);
    else
      write_switch(out, node, queue, scope);
  }

  bool is_nested(Node from, Node to) const { return placement_.is_nested[to] && !flow_.is_back_edge(from, to); }

  Place place_of(Node from, Node to) const {
    return {flow_.is_back_edge(from, to) ? Place::Kind::next_iteration : Place::Kind::block, to};
  }

  /// Goes on at the current level.
  void write_edge(Statements& out, Node from, Node to, Queue& queue, const Scope& scope) {
    append(out, std::move(blocks_[from].copies.at(to)));
    if (is_nested(from, to))
      queue.push_front(to);
    else
      write_jump(out, place_of(from, to), next_place(queue, scope), scope);
    written_edges_.insert({from, to});
  }

  Statements write_arm(Node from, Node to, Scope scope, Place end) {
    scope.end = end;
    ++scope.depth;
    Statements arm;
    Queue queue;
    write_edge(arm, from, to, queue, scope);
    write_all(arm, std::move(queue), scope);
    return arm;
  }

  void write_jump(Statements& out, Place target, Place next, const Scope& scope) {
    if (target == next) return;
    std::string text;
    if (target == scope.on_break) {
      text = "break";
    } else if (target == scope.on_continue) {
      text = "continue";
    } else if (target.kind == Place::Kind::kernel_end ||
               flow_.block(target.node).instructions.front().op == Op::OpReturn) {
      text = "return";
    } else {
      text = "goto " + label_of(target);
      goto_targets_.insert(target);
    }
    out.push_back({jump, text});
  }

  void write_if(Statements& out, Node node, Queue& queue, const Scope& scope) {
    Statement choice = std::move(blocks_[node].choice);
    const auto invert = [&] { std::swap(choice.text, choice.opposite); };
    const Place next = next_place(queue, scope);
    // The lighter arm is written first: if it ends in a jump, the other needs no braces.
    const auto weight = [&](Node to) -> std::size_t {
      return is_nested(node, to) ? placement_.weight[to] + 1 : place_of(node, to) == next;
    };
    Node first = flow_.successors(node)[0];
    Node second = flow_.successors(node)[1];
    if (weight(second) < weight(first)) {
      std::swap(first, second);
      invert();
    }
    choice.body = write_arm(node, first, scope, next);
    if (!may_fall_through(choice.body)) {
      out.push_back(std::move(choice));
      return write_edge(out, node, second, queue, scope);
    }
    choice.otherwise = write_arm(node, second, scope, next);
    if (choice.body.empty()) {
      std::swap(choice.body, choice.otherwise);
      invert();
    }
    if (!choice.body.empty()) out.push_back(std::move(choice));
  }

  void write_switch(Statements& out, Node node, const Queue& queue, Scope scope) {
    Statement choice = std::move(blocks_[node].choice);
    scope.on_break = next_place(queue, scope);
    std::vector<Node> targets = flow_.successors(node);
    // SPIR-V lists the default first.
    std::rotate(targets.begin(), targets.begin() + 1, targets.end());
    for (const Node target : targets) {
      choice.body.push_back({switch_case, blocks_[node].cases.at(target)});
      choice.body.back().body = write_arm(node, target, scope, {});
    }
    out.push_back(std::move(choice));
  }

  const ControlFlow& flow_;
  Placement placement_;
  std::vector<WrittenBlock> blocks_;
  std::set<Id> phis_read_later_;
  std::set<std::pair<Node, Node>> written_edges_;
  std::set<Place> goto_targets_;
};

} // namespace

Statements nest_blocks(const ControlFlow& flow, std::vector<WrittenBlock> blocks) {
  return Nester(flow, std::move(blocks)).run();
}

} // namespace spoke::spirv::opencl_c
