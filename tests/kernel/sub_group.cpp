// The group functions and algorithms, over sub-groups of whatever size the device gives.
#include "collectives.hpp"

#include <map>

using namespace kernel_test;

namespace {

/// Leaves a partial last sub-group for every usual size.
constexpr std::size_t group_size = 75;
constexpr std::size_t total = 2 * group_size;

struct Lane {
  std::size_t group;
  unsigned sub_group, sub_groups, lane, size, max_size;
};

template <int Dimensions> Lane lane_of(sycl::nd_item<Dimensions> item) {
  const sycl::sub_group sub = item.get_sub_group();
  return {item.get_group(0),         sub.get_group_linear_id(),    sub.get_group_linear_range(),
          sub.get_local_linear_id(), sub.get_local_linear_range(), static_cast<unsigned>(sub.get_max_local_range()[0])};
}

/// The global ids of each sub-group's work-items, by lane. Checks that the sub-groups divide up each work-group.
std::vector<std::vector<std::size_t>> members(const Shared<Lane>& lanes) {
  std::map<std::pair<std::size_t, unsigned>, std::map<unsigned, std::size_t>> found;
  for (std::size_t i = 0; i < total; ++i)
    REQUIRE(found[{lanes[i].group, lanes[i].sub_group}].emplace(lanes[i].lane, i).second);
  REQUIRE(found.size() == 2 * lanes[0].sub_groups);
  std::vector<std::vector<std::size_t>> result;
  for (const auto& [key, by_lane] : found) {
    auto& ids = result.emplace_back();
    for (const auto& [lane, i] : by_lane) {
      REQUIRE(lane == ids.size());
      REQUIRE(lanes[i].size == by_lane.size());
      REQUIRE(lanes[i].size <= lanes[i].max_size);
      ids.push_back(i);
    }
  }
  return result;
}

/// Runs body(sub_group, global id), and returns the members of each sub-group.
template <class Body> auto launch(Body body) {
  const Shared<Lane> lanes(total);
  queue()
      .parallel_for(sycl::nd_range<1>(total, group_size),
                    [=, out = lanes.get()](sycl::nd_item<1> item) {
                      out[item.get_global_id(0)] = lane_of(item);
                      body(item.get_sub_group(), item.get_global_id(0));
                    })
      .wait_and_throw();
  return members(lanes);
}

int sum_of(const std::vector<std::size_t>& ids) {
  return std::accumulate(ids.begin(), ids.end(), 0, [](int sum, std::size_t i) { return sum + sample(i); });
}

} // namespace

TEST_CASE("collectives are right in full and partial sub-groups") {
  const Shared<Collected> results(total);
  for (const auto& ids :
       launch([out = results.get()](sycl::sub_group sub, std::size_t i) { out[i] = collect(sub, sample(i), 3); })) {
    std::vector<int> inputs;
    std::vector<Collected> got;
    for (const std::size_t i : ids) {
      inputs.push_back(sample(i));
      got.push_back(results[i]);
    }
    check_collected(inputs, got, 3);
  }
}

TEST_CASE("lanes exchange values of any size") {
  struct Exchanged {
    char left;
    long long right;
    Affine partner;
    sycl::short3 mirrored;
  };
  const Shared<Exchanged> results(total);
  const auto sub_groups = launch([out = results.get()](sycl::sub_group sub, std::size_t i) {
    const int x = sample(i);
    out[i] = {sycl::shift_group_left(sub, static_cast<char>(x)), sycl::shift_group_right(sub, x * 0x100000001LL, 2),
              sycl::permute_group_by_xor(sub, affine(x), 3),
              sycl::select_from_group(sub, sycl::short3(x, i, -x),
                                      sub.get_local_linear_range() - 1 - sub.get_local_linear_id())};
  });
  for (const auto& ids : sub_groups) {
    for (std::size_t lane = 0; lane < ids.size(); ++lane) {
      const Exchanged& got = results[ids[lane]];
      if (lane + 1 < ids.size()) REQUIRE(got.left == static_cast<char>(sample(ids[lane + 1])));
      if (lane >= 2) REQUIRE(got.right == sample(ids[lane - 2]) * 0x100000001LL);
      if ((lane ^ 3) < ids.size()) REQUIRE(got.partner == affine(sample(ids[lane ^ 3])));
      const std::size_t mirror = ids[ids.size() - 1 - lane];
      REQUIRE(holds(got.mirrored, sample(mirror), mirror, -sample(mirror)));
    }
  }
}

TEST_CASE("an operation may be reached by only some sub-groups, in loops of different length, or after others left") {
  const Shared<sycl::int3> results(total, sycl::int3(-1));
  const auto sub_groups = launch([out = results.get()](sycl::sub_group sub, std::size_t i) {
    const unsigned kind = sub.get_group_linear_id() % 3;
    if (kind == 1) out[i].x() = sycl::reduce_over_group(sub, sample(i), sycl::plus<>());
    out[i].y() = 0;
    for (unsigned round = 0; round < kind; ++round) out[i].y() += sycl::select_from_group(sub, sample(i + round), 0);
    if (kind == 0) return;
    out[i].z() = sycl::reduce_over_group(sub, 2 * sample(i), sycl::plus<>());
  });
  for (std::size_t n = 0; n < sub_groups.size(); ++n) {
    const auto& ids = sub_groups[n];
    const std::size_t kind = n % (sub_groups.size() / 2) % 3;
    const int selected = (kind > 0 ? sample(ids[0]) : 0) + (kind > 1 ? sample(ids[0] + 1) : 0);
    for (const std::size_t i : ids)
      REQUIRE(holds(results[i], kind == 1 ? sum_of(ids) : -1, selected, kind == 0 ? -1 : 2 * sum_of(ids)));
  }
}

TEST_CASE("sub-groups share ranges of different lengths") {
  constexpr std::size_t kinds = std::size(joint_lengths);
  const Shared<Joint> joints(total);
  const auto sub_groups = launch([out = joints.get()](sycl::sub_group sub, std::size_t i) {
    const std::size_t leader = sycl::group_broadcast(sub, i);
    collect_jointly(sub, out[leader], joint_lengths[(leader + sub.get_group_linear_id() * 4) % 7 % kinds]);
  });
  for (std::size_t n = 0; n < sub_groups.size(); ++n) {
    const std::size_t leader = sub_groups[n][0];
    check_joint(joints[leader], joint_lengths[(leader + n % (sub_groups.size() / 2) * 4) % 7 % kinds]);
  }
}

TEST_CASE("sub-groups divide up a work-group of three dimensions, and share local memory across their barrier") {
  struct Seen {
    Lane place;
    int sum, before, neighbour;
    bool any_negative;
  };
  const Shared<Seen> results(total);
  queue()
      .submit([&](sycl::handler& h) {
        const sycl::local_accessor<int> posted(group_size * 64, h);
        h.parallel_for(sycl::nd_range<3>({6, 5, 5}, {3, 5, 5}), [=, out = results.get()](sycl::nd_item<3> item) {
          const sycl::sub_group sub = item.get_sub_group();
          const Lane place = lane_of(item);
          const int x = sample(item.get_global_linear_id());
          posted[place.sub_group * 64 + place.lane] = x;
          sycl::group_barrier(sub);
          out[item.get_global_linear_id()] = {place, sycl::reduce_over_group(sub, x, sycl::plus<>()),
                                              sycl::exclusive_scan_over_group(sub, x, sycl::plus<>()),
                                              posted[place.sub_group * 64 + (place.lane + 1) % place.size],
                                              sycl::any_of_group(sub, x < 0)};
        });
      })
      .wait_and_throw();
  const Shared<Lane> lanes(total);
  for (std::size_t i = 0; i < total; ++i) lanes[i] = results[i].place;
  for (const auto& ids : members(lanes)) {
    int before = 0;
    for (std::size_t lane = 0; lane < ids.size(); before += sample(ids[lane++])) {
      const Seen& got = results[ids[lane]];
      REQUIRE(got.sum == sum_of(ids));
      REQUIRE(got.before == before);
      REQUIRE(got.neighbour == sample(ids[(lane + 1) % ids.size()]));
      REQUIRE(got.any_negative == std::any_of(ids.begin(), ids.end(), [](std::size_t i) { return sample(i) < 0; }));
    }
  }
}
