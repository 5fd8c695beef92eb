// Repeats the bodies of small loops, for a driver that limits the number of turns and ignores #pragma unroll.
#include "spirv/opencl_c/blocks.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

using enum Statement::Kind;

/// The driver's time to build grows with the text.
constexpr std::size_t most_characters = 1600;

bool is_loop(const Statement& statement) { return statement.kind == while_loop || statement.kind == do_while; }

/// A label cannot be repeated, and only innermost loops are worth it, so either counts as too long.
std::size_t characters_in(const Statements& list) {
  std::size_t total = 0;
  for (const Statement& statement : list)
    total += statement.kind == label || is_loop(statement)
                 ? most_characters
                 : statement.text.size() + characters_in(statement.body) + characters_in(statement.otherwise);
  return total;
}

void allow_many_assignments(Statements& list) {
  for (Statement& statement : list) {
    if (statement.kind == definition) statement.kind = copy;
    allow_many_assignments(statement.body);
    allow_many_assignments(statement.otherwise);
  }
}

void unroll(Statement& loop) {
  const std::size_t copies =
      std::min<std::size_t>(most_loop_copies, most_characters / (characters_in(loop.body) + loop.text.size() + 1));
  if (copies < 2) return;
  allow_many_assignments(loop.body);
  Statements turn = loop.body;
  if (!loop.text.empty())
    turn.insert(turn.begin(), {if_else, "!(" + loop.text + ")", {}, loop.reads, loop.line, {{jump, "break"}}});
  for (std::size_t made = 1; made < copies; ++made) loop.body.insert(loop.body.end(), turn.begin(), turn.end());
}

} // namespace

void unroll_loops(Statements& body) {
  for (Statement& statement : body) {
    unroll_loops(statement.body);
    unroll_loops(statement.otherwise);
    if (is_loop(statement)) unroll(statement);
  }
}

} // namespace spoke::spirv::opencl_c
