// Which copies and dependencies accesses to a buffer need.
#include "runtime/core/regions.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

using namespace spoke::core;

namespace {

using Tasks = std::set<int>;
using Gaps = std::vector<Gap>;
constexpr LocationId host = 0, first_gpu = 1, second_gpu = 2;

struct Tracked {
  Tasks use(int task, ByteRange range, LocationId location, Access access) {
    Tasks after;
    regions.use(range, location, access, task, [&](int earlier) { after.insert(earlier); });
    return after;
  }
  Tasks copy(int task, const Gap& gap, LocationId location) {
    Tasks after;
    regions.fill(gap, location, task, [&](int earlier) { after.insert(earlier); });
    return after;
  }

  Regions<int> regions{100};
};

} // namespace

TEST_CASE_FIXTURE(Tracked, "readers run together, and a writer follows them all") {
  CHECK(use(1, {0, 100}, host, Access::discard).empty());
  CHECK(use(2, {0, 100}, host, Access::read) == Tasks{1});
  CHECK(use(3, {0, 100}, host, Access::read) == Tasks{1});
  CHECK(use(4, {0, 100}, host, Access::read_write) == Tasks{1, 2, 3});
  CHECK(use(5, {0, 100}, host, Access::discard) == Tasks{4});
}

TEST_CASE_FIXTURE(Tracked, "disjoint and empty ranges are independent") {
  CHECK(use(1, {0, 50}, host, Access::read_write).empty());
  CHECK(use(2, {50, 100}, host, Access::read_write).empty());
  CHECK(use(3, {20, 20}, host, Access::read_write).empty());
  CHECK(use(4, {49, 51}, host, Access::read) == Tasks{1, 2});
  CHECK(use(5, {0, 49}, host, Access::read_write) == Tasks{1});
}

TEST_CASE_FIXTURE(Tracked, "only bytes that were written elsewhere are copied, and only once") {
  CHECK(regions.gaps({0, 100}, first_gpu).empty());
  use(1, {0, 10}, host, Access::discard);
  use(2, {10, 20}, host, Access::discard);
  use(3, {40, 60}, second_gpu, Access::discard);
  CHECK(regions.gaps({5, 50}, first_gpu) == Gaps{{{5, 20}, host}, {{40, 50}, second_gpu}});

  CHECK(copy(4, {{5, 20}, host}, first_gpu) == Tasks{1, 2});
  CHECK(use(5, {5, 20}, first_gpu, Access::read) == Tasks{4});
  CHECK(regions.gaps({0, 20}, first_gpu) == Gaps{{{0, 5}, host}});
  CHECK(regions.gaps({0, 20}, host).empty());
}

TEST_CASE("random accesses see the last write, and conflicting ones are ordered") {
  constexpr std::size_t bytes = 24;
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 100; ++round) {
    Tracked tracked{Regions<int>(bytes)};
    tracked.regions.initialize(host);
    // Each byte holds the number of the task that wrote it.
    std::vector<std::vector<int>> memory{std::vector(bytes, 0), std::vector(bytes, -1), std::vector(bytes, -1)};
    std::vector<int> latest(bytes, 0);
    struct Touch {
      int task;
      ByteRange range;
      LocationId location;
      bool writes;
    };
    std::vector<Touch> touches;
    std::vector<Tasks> ancestors(1);
    const auto add_task = [&](const Tasks& after) {
      Tasks all = after;
      for (const int earlier : after) all.insert(ancestors[earlier].begin(), ancestors[earlier].end());
      ancestors.push_back(all);
    };
    bool sound = true;
    const auto touch = [&](const Touch& now) {
      for (const Touch& old : touches)
        if (old.location == now.location && (old.writes || now.writes) && old.range.begin < now.range.end &&
            now.range.begin < old.range.end)
          sound &= ancestors[now.task].contains(old.task);
      touches.push_back(now);
    };

    for (int step = 0; step < 30; ++step) {
      const std::size_t begin = random() % bytes;
      const ByteRange range{begin, begin + 1 + random() % (bytes - begin)};
      const LocationId location = random() % 3;
      const auto access = static_cast<Access>(random() % 3);
      for (const Gap& gap : access == Access::discard ? Gaps{} : tracked.regions.gaps(range, location)) {
        const int task = static_cast<int>(ancestors.size());
        add_task(tracked.copy(task, gap, location));
        touch({task, gap.range, gap.source, false});
        touch({task, gap.range, location, true});
        for (std::size_t i = gap.range.begin; i < gap.range.end; ++i) {
          sound &= memory[location][i] != latest[i];
          memory[location][i] = memory[gap.source][i];
        }
      }
      const int task = static_cast<int>(ancestors.size());
      add_task(tracked.use(task, range, location, access));
      touch({task, range, location, access != Access::read});
      for (std::size_t i = range.begin; i < range.end; ++i) {
        sound &= access == Access::discard || memory[location][i] == latest[i];
        if (access != Access::read) memory[location][i] = latest[i] = task;
      }
    }
    REQUIRE_MESSAGE(sound, "round ", round);
  }
}
