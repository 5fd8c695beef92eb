// Phis, and random control-flow graphs against an interpreter.
#include "tests/spirv/driver.hpp"

#include <array>
#include <doctest/doctest.h>
#include <numeric>
#include <random>

using namespace spoke::test;
using std::to_string;

TEST_CASE("phis swap at once, and keep their old value after the loop") {
  const auto output = run(kernel(R"(
    OpBranch %loop
    %loop = OpLabel
    %a = OpPhi %u64 %u64_10 %entry %b %loop; %b = OpPhi %u64 %u64_20 %entry %a %loop
    %i = OpPhi %u64 %u64_0 %entry %next %loop
    %p = OpPhi %global_u64 %in %entry %q %loop
    %next = OpIAdd %u64 %i %u64_1; %q = OpInBoundsPtrAccessChain %global_u64 %p %u64_1
    %again = OpULessThan %bool %next %x; OpBranchConditional %again %loop %done
    %done = OpLabel
    %last = OpLoad %u64 %p
    put u64 %a 0; put u64 %b 1; put u64 %i 2; put u64 %last 3)"),
                          {1, 2, 3}, 4);
  CHECK(output == std::vector<Numbers>{{10, 20, 10}, {20, 10, 20}, {0, 1, 2}, {1, 2, 3}});
}

TEST_CASE("branches nested deeper than a compiler's limit on braces") {
  constexpr unsigned depth = 300;
  std::string body;
  for (unsigned i = 0; i < depth; ++i)
    body += replaced("%c@ = OpUGreaterThan %bool %x %u64_@; OpBranchConditional %c@ %in@ %join@; %in@ = OpLabel;", "@",
                     to_string(i));
  for (unsigned i = depth; i-- > 0;)
    body += replaced("OpBranch %join@; %join@ = OpLabel; put u64 %u64_1 @;", "@", to_string(i));
  if (device_target().limits_control_flow) {
    CHECK_THROWS_WITH(run(kernel(body), {0, 150, 999}, depth), "trap 4");
    return;
  }
  const auto output = run(kernel(body), {0, 150, 999}, depth);
  for (unsigned i = 0; i < depth; ++i) CHECK(output[i] == Numbers{i == 0, i <= 150, 1});
}

namespace {

/// Three variables and some fuel flow through the blocks. Each block mixes one variable, and each edge shuffles them.
class RandomGraph {
public:
  RandomGraph(unsigned seed, bool reducible) {
    std::mt19937 random(seed);
    blocks_.resize(4 + random() % 12);
    const std::size_t last = blocks_.size() - 1;
    const auto add_edge = [&](std::size_t from, std::size_t to) {
      for (const Edge& edge : blocks_[from].edges)
        if (edge.to == to) return;
      Edge edge{to, {0, 1, 2}};
      if (random() % 3 == 0) std::swap(edge.sources[random() % 3], edge.sources[random() % 3]);
      blocks_[from].edges.push_back(edge);
    };
    // Each block is entered from an earlier one, and its first edge leads forwards, for when the fuel runs out.
    for (std::size_t to = 1; to <= last; ++to) add_edge(to - 1 - random() % std::min<std::size_t>(to, 3), to);
    for (std::size_t from = 0; from < last; ++from) {
      blocks_[from].mixed = random() % 3;
      if (blocks_[from].edges.empty() || random() % 4 == 0) add_edge(from, from + 1 + random() % (last - from));
    }
    for (std::size_t from = 1; from < last; ++from)
      if (const std::size_t to = from - random() % from; random() % 2 == 0 && (!reducible || dominates(to, from)))
        add_edge(from, to);
  }

  std::uint32_t evaluate(std::uint32_t input) const {
    std::array<std::uint32_t, 3> values{input, 1, 2};
    for (std::size_t at = 0, steps = 1;; ++steps) {
      const Node& block = blocks_[at];
      std::uint32_t& mixed = values[block.mixed];
      mixed = mixed * 2654435761U + values[(block.mixed + 1) % 3];
      if (block.edges.empty()) return (values[0] - values[1]) ^ values[2];
      const Edge& edge = block.edges[steps < fuel ? (mixed >> 9U) % block.edges.size() : 0];
      values = {values[edge.sources[0]], values[edge.sources[1]], values[edge.sources[2]]};
      at = edge.to;
    }
  }

  /// A function from u32 to u32 called @f.
  std::string assembly() const {
    std::string text = "@f = OpFunction %u32 None %unary; @input = OpFunctionParameter %u32;";
    for (std::size_t at = 0; at < blocks_.size(); ++at)
      text += replaced("#label = OpLabel;" + phis(at) + work(at) + branch(at), "#", "@b" + to_string(at));
    return text + "OpFunctionEnd;";
  }

private:
  static constexpr std::size_t fuel = 40;

  struct Edge {
    std::size_t to;
    std::array<unsigned, 3> sources;
  };
  struct Node {
    unsigned mixed = 0;
    std::vector<Edge> edges;
  };

  bool dominates(std::size_t dominator, std::size_t node) const {
    std::set<std::size_t> reached{0};
    for (const std::size_t at : reached)
      for (const Edge& edge : blocks_[at].edges)
        if (at != dominator && edge.to > at) reached.insert(edge.to);
    return node == dominator || !reached.contains(node);
  }

  std::string leaving(std::size_t at, unsigned variable) const {
    return " @b" + to_string(at) +
           (variable == 3                   ? "steps"
            : variable == blocks_[at].mixed ? "new"
                                            : "v" + to_string(variable));
  }

  std::string phis(std::size_t at) const {
    if (at == 0)
      return "#v0 = OpCopyObject %u32 @input; #v1 = OpCopyObject %u32 %u32_1; #v2 = OpCopyObject %u32 %u32_2; #v3 = "
             "OpCopyObject %u32 %u32_0;";
    std::string text;
    for (unsigned variable = 0; variable < 4; ++variable) {
      text += "#v" + to_string(variable) + " = OpPhi %u32";
      for (std::size_t from = 0; from < blocks_.size(); ++from)
        for (const Edge& edge : blocks_[from].edges)
          if (edge.to == at)
            text += leaving(from, variable == 3 ? 3 : edge.sources[variable]) + " @b" + to_string(from) + "label";
      text += ";";
    }
    return text;
  }

  std::string work(std::size_t at) const {
    const unsigned mixed = blocks_[at].mixed;
    return "#product = OpIMul %u32 #v" + to_string(mixed) + " %u32_2654435761; #new = OpIAdd %u32 #product #v" +
           to_string((mixed + 1) % 3) + "; #steps = OpIAdd %u32 #v3 %u32_1;";
  }

  std::string branch(std::size_t at) const {
    const std::vector<Edge>& edges = blocks_[at].edges;
    const auto label = [&](std::size_t edge) { return " @b" + to_string(edges[edge].to) + "label"; };
    if (edges.empty())
      return "#d = OpISub %u32" + leaving(at, 0) + leaving(at, 1) + "; #r = OpBitwiseXor %u32 #d" + leaving(at, 2) +
             "; OpReturnValue #r;";
    if (edges.size() == 1) return "OpBranch" + label(0) + ";";
    std::string text = "#high = OpShiftRightLogical %u32 #new %u32_9; #any = OpUMod %u32 #high %u32_" +
                       to_string(edges.size()) + "; #fuelled = OpULessThan %bool #steps %u32_" + to_string(fuel) +
                       "; #way = OpSelect %u32 #fuelled #any %u32_0;";
    if (edges.size() == 2)
      return text + "#first = OpIEqual %bool #way %u32_0; OpBranchConditional #first" + label(0) + label(1) + ";";
    text += "OpSwitch #way" + label(0);
    for (std::size_t edge = 1; edge < edges.size(); ++edge) text += " " + to_string(edge) + label(edge);
    return text + ";";
  }

  std::vector<Node> blocks_;
};

void check_random_graphs(unsigned first_seed, unsigned count, bool reducible) {
  std::vector<RandomGraph> graphs;
  std::string body = "%n = OpUConvert %u32 %x;";
  std::string functions = "%unary = OpTypeFunction %u32 %u32;";
  for (unsigned i = 0; i < count; ++i) {
    const std::string prefix = "%g" + to_string(i);
    functions += replaced(graphs.emplace_back(first_seed + i, reducible).assembly(), "@", prefix);
    body += replaced("@r = OpFunctionCall %u32 @f %n; put u32 @r " + to_string(i) + ";", "@", prefix);
  }
  Numbers input(64);
  std::iota(input.begin(), input.end(), 1000);
  if (!reducible && device_target().limits_control_flow) {
    CHECK_THROWS_WITH(run(kernel(body, functions), input, count), doctest::Contains("several entries"));
    return;
  }
  const auto output = run(kernel(body, functions), input, count);
  for (unsigned i = 0; i < count; ++i) {
    Numbers expected;
    for (const std::uint64_t value : input) expected.push_back(graphs[i].evaluate(static_cast<std::uint32_t>(value)));
    CHECK_MESSAGE(output[i] == expected, "seed ", first_seed + i);
  }
}

} // namespace

TEST_CASE("random control flow, reducible or not, runs as an interpreter runs it") {
  const char* wanted = std::getenv("SPOKE_TEST_GRAPH_BATCHES");
  const unsigned batches = wanted != nullptr ? std::stoul(wanted) : 4;
  for (unsigned batch = 0; batch < batches; ++batch) check_random_graphs(batch * 15, 15, batch % 4 != 3);
}
