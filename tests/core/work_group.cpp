// Choosing and checking work-groups.
#include "runtime/core/work_group.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

using namespace spoke::core;

namespace {

constexpr GroupLimits cpu{true, 8, 4096, {4096, 4096, 4096}}, gpu{false, 40, 1024, {1024, 1024, 64}};

Extents choose(const Extents& range, const GroupLimits& limits) {
  return choose_group(range, {true, true, true}, limits);
}

} // namespace

TEST_CASE("a large range gets full groups, even if it is prime") {
  CHECK(choose({4000037, 1, 1}, cpu) == Extents{1024, 1, 1});
  CHECK(choose({4000037, 1, 1}, gpu) == Extents{256, 1, 1});
  CHECK(choose({std::size_t{1} << 40, 1, 1}, gpu) == Extents{256, 1, 1});
}

TEST_CASE("groups run along dimension 0, and spill into the next when that is short") {
  CHECK(choose({2048, 2048, 1}, cpu) == Extents{2048, 2, 1});
  CHECK(choose({2048, 2048, 1}, gpu) == Extents{64, 4, 1});
  CHECK(choose({3, 1000000, 1}, cpu) == Extents{4, 256, 1});
  CHECK(choose({1, 1, 1000000}, gpu) == Extents{1, 1, 64});
}

TEST_CASE("a tiny range stays tiny, and still reaches every core") {
  CHECK(choose({1, 1, 1}, cpu) == Extents{1, 1, 1});
  CHECK(choose({1, 1, 1}, gpu) == Extents{1, 1, 1});
  CHECK(choose({8, 1, 1}, cpu) == Extents{1, 1, 1});
  CHECK(choose({5, 1, 1}, gpu) == Extents{8, 1, 1});
}

TEST_CASE("a CPU sees few shapes over all lengths") {
  std::set<Extents> shapes;
  for (std::size_t length = 1; length < 1 << 22; length += 1 + length / 50) shapes.insert(choose({length, 1, 1}, cpu));
  CHECK(shapes.size() <= 5);
}

TEST_CASE("every choice can be launched, and leaves few work-items idle") {
  std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 5000; ++round) {
    const GroupLimits limits{random() % 2 == 0,
                             1 + random() % 64,
                             1 + random() % 1500,
                             {1 + random() % 1500, 1 + random() % 300, 1 + random() % 64}};
    Extents range, global;
    std::array<bool, 3> roundable{};
    for (std::size_t d = 0; d < 3; ++d) {
      range[d] = 1 + random() % (1U << random() % 14);
      roundable[d] = random() % 4 != 0;
    }
    const Extents group = choose_group(range, roundable, limits);
    for (std::size_t d = 0; d < 3; ++d) {
      global[d] = roundable[d] ? (range[d] + group[d] - 1) / group[d] * group[d] : range[d];
      REQUIRE(global[d] < 2 * range[d]);
    }
    REQUIRE(group_fault(global, group, 3, limits) == "");
  }
}

TEST_CASE("a bad group is described in the user's order of dimensions") {
  CHECK(group_fault({10, 8, 1}, {4, 2, 1}, 2, gpu)
            .starts_with("the global range {8, 10} is not a multiple of the work-group {2, 4}"));
  CHECK(group_fault({8, 1, 1}, {0, 1, 1}, 1, gpu) == "the work-group {0} has an extent of zero");
  CHECK(group_fault({64, 64, 1}, {64, 64, 1}, 2, gpu).find("more than the 1024 work-items") != std::string::npos);
  CHECK(group_fault({1, 1, 128}, {1, 1, 128}, 3, gpu).find("largest extents, {64, 1024, 1024}") != std::string::npos);
}
