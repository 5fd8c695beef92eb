// Dominators, cloning, inlining, simplifying and dead-code removal.
#include "spirv/control_flow.hpp"
#include "spirv/edit/clone.hpp"
#include "spirv/edit/inline_calls.hpp"
#include "spirv/edit/remove_dead_code.hpp"
#include "spirv/edit/simplify.hpp"
#include "spirv/validate.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>
#include <random>

using namespace spoke::spirv;
using namespace spoke::test;
using Node = ControlFlow::Node;

namespace {

/// Block n has the label n + 1.
Function graph(const std::vector<std::vector<Word>>& edges) {
  Function function{};
  for (const auto& targets : edges) {
    Instruction branch{targets.empty() ? Op::OpReturn : Op::OpSwitch, {}, {}, {Id{999}}};
    for (const Word target : targets) branch.operands.emplace_back(Id{target + 1});
    function.add_block(Id{static_cast<Word>(function.blocks.size() + 1)}).instructions.push_back(branch);
  }
  return function;
}

bool is_reached_without(const ControlFlow& flow, Node goal, Node avoided) {
  std::set<Node> reached;
  for (std::vector<Node> pending{0}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (node != avoided && reached.insert(node).second)
      pending.insert(pending.end(), flow.successors(node).begin(), flow.successors(node).end());
  }
  return reached.contains(goal);
}

} // namespace

TEST_CASE("a block dominates exactly those that cannot be reached without it") {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int round = 0; round < 200; ++round) {
    std::vector<std::vector<Word>> edges(10);
    for (auto& targets : edges)
      for (auto count = 1 + random() % 2; count > 0; --count) targets.push_back(1 + random() % 9);
    const Function function = graph(edges);
    const ControlFlow flow(function);
    int faults = 0;
    for (Node a = 0; a < flow.size(); ++a)
      for (Node b = 0; b < flow.size(); ++b) faults += flow.dominates(a, b) == is_reached_without(flow, b, a);
    CHECK(faults == 0);
  }
}

TEST_CASE("loops nest, and a cycle with two entries is irreducible") {
  const Function nested = graph({{1}, {2}, {3}, {2, 4}, {1, 5}, {}, {5}});
  const ControlFlow flow(nested);
  CHECK(flow.node(Id{7}) == ControlFlow::none);
  CHECK(flow.loop(3) == 2);
  CHECK(flow.loop(4) == 1);
  CHECK(flow.outer_loop(2) == 1);
  CHECK(flow.loop_contains(1, 3));
  CHECK(!flow.loop_contains(1, 5));
  CHECK(flow.is_reducible());
  CHECK(!ControlFlow(graph({{1, 2}, {2}, {1}})).is_reducible());
}

TEST_CASE("a clone has its own ids and the same decorations") {
  Module module = kernel("%sum = OpIAdd %u64 %x %x; OpDecorate %sum NoSignedWrap; OpName %sum \"sum\"; put u64 %sum 0");
  const Id sum = module.names.begin()->first;
  IdMap map;
  module.functions.push_back(clone_function(module, module, module.functions.front(), map));
  CHECK(validation_error(module).value_or("") == "");
  CHECK(map.at(sum) != sum);
  CHECK(module.name(map.at(sum)) == "sum");
  CHECK(module.find_decoration(map.at(sum), spv::Decoration::NoSignedWrap) != nullptr);
}

TEST_CASE("inlining into a loop keeps phis valid and runs initialisers on each call") {
  Module module = kernel(R"(
    OpBranch %loop; %loop = OpLabel; %i = OpPhi %u64 %x %entry %next %loop
    %next = OpFunctionCall %u64 %step %i; %more = OpULessThan %bool %next %size; OpBranchConditional %more %loop %done
    %done = OpLabel; put u64 %next 0)",
                         R"(
    %unary = OpTypeFunction %u64 %u64; %step = OpFunction %u64 None %unary; %a = OpFunctionParameter %u64
    %top = OpLabel; %one = OpVariable %private_u64 Function %u64_1
    %zero = OpIEqual %bool %a %u64_0; OpBranchConditional %zero %early %late
    %early = OpLabel; OpReturnValue %u64_5
    %late = OpLabel; %b = OpLoad %u64 %one; %c = OpIAdd %u64 %a %b; OpReturnValue %c; OpFunctionEnd)");
  inline_calls(module);
  CHECK(validation_error(module).value_or("") == "");
  remove_dead_code(module);
  CHECK(module.functions.size() == 1);
  CHECK(count(module, Op::OpFunctionCall) == 0);
  CHECK(count(module, Op::OpStore) == 2);
}

TEST_CASE("recursion is refused by name") {
  Module module = kernel("%a = OpFunctionCall %void %again", R"(
    %plain = OpTypeFunction %void; %again = OpFunction %void None %plain; OpName %again "again"
    %top = OpLabel; %b = OpFunctionCall %void %again; OpReturn; OpFunctionEnd)");
  CHECK_THROWS_WITH(inline_calls(module), doctest::Contains("'again' is recursive"));
}

TEST_CASE("simplifying leaves one block where only one way is possible") {
  Module module = kernel(R"(
    OpBranchConditional %false %never %next
    %never = OpLabel; OpBranch %join
    %next = OpLabel; OpSwitch %x %dead 1 %join
    %dead = OpLabel; OpUnreachable
    %join = OpLabel; %v = OpPhi %u64 %u64_1 %never %x %next; put u64 %v 0)");
  simplify(module);
  CHECK(validation_error(module).value_or("") == "");
  CHECK(module.functions.front().blocks.size() == 1);
  CHECK(count(module, Op::OpPhi) == 0);
}

TEST_CASE("a comparison of constants decides its branch, by its own width and sign") {
  const std::pair<std::string, bool> cases[] = {
      {"OpIEqual", false},       {"OpINotEqual", true},         {"OpULessThan", false}, {"OpULessThanEqual", false},
      {"OpUGreaterThan", true},  {"OpUGreaterThanEqual", true}, {"OpSLessThan", true},  {"OpSLessThanEqual", true},
      {"OpSGreaterThan", false}, {"OpSGreaterThanEqual", false}};
  for (const auto& [op, holds] : cases) {
    for (const bool equal : {false, true}) {
      Module module =
          kernel("%a = OpCopyObject %u8 %u8_200; %c = " + op + " %bool %a " + (equal ? "%u8_200" : "%u8_1") +
                 "; OpBranchConditional %c %yes %end; %yes = OpLabel; OpStore %out %x; OpBranch %end; %end = OpLabel");
      simplify(module);
      const bool expected = equal ? op.ends_with("Equal") && op != "OpINotEqual" : holds;
      CHECK_MESSAGE(count(module, Op::OpStore) == expected, op);
      CHECK(module.functions.front().blocks.size() == 1);
    }
  }
}

TEST_CASE("dead code goes, cycles and types included, and effects stay") {
  Module module = kernel(R"(
    %e = OpVariable %private_u32 Function; %f = OpExtInst %f32 %std frexp %f32_3 %e
    %seen = OpLoad %u64 %in Volatile; %old = OpAtomicIAdd %u64 %out %u32_1 %u32_0 %u64_1
    OpBranch %loop; %loop = OpLabel; %a = OpPhi %f64 %f64_1 %entry %b %loop; %b = OpExtInst %f64 %std sin %a
    OpBranchConditional %false %loop %done; %done = OpLabel)");
  remove_dead_code(module);
  CHECK(validation_error(module).value_or("") == "");
  CHECK(count(module, Op::OpPhi) == 0);
  CHECK(count(module, Op::OpExtInst) == 1);
  CHECK(count(module, Op::OpLoad) == 1);
  CHECK(count(module, Op::OpAtomicIAdd) == 1);
  CHECK(disassemble(module).find("OpTypeFloat 64") == std::string::npos);
}
