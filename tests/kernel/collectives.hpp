// The checks that work-groups and sub-groups share: what a kernel computes, and what a plain loop says it should.
#pragma once

#include "checks.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

namespace kernel_test {

/// What one work-item got. Neighbouring calls differ in the width of their values, to catch overlapping scratch memory.
struct Collected {
  int sum;
  Affine ordered;
  signed char least_before;
  std::int64_t before;
  Affine last;
  float greatest_so_far;
  unsigned short bits;
  bool any, all;
  int repeated;
};

template <class Group> Collected collect(Group group, int x, int rounds) {
  Collected got;
  got.sum = sycl::reduce_over_group(group, x, 1000, sycl::plus<>());
  got.ordered = sycl::inclusive_scan_over_group(group, affine(x), sycl::multiplies<>());
  got.least_before = sycl::exclusive_scan_over_group(group, static_cast<signed char>(x), sycl::minimum<>());
  got.before = sycl::exclusive_scan_over_group(group, x * (std::int64_t{1} << 32), sycl::plus<>());
  got.last = sycl::group_broadcast(group, affine(x), group.get_local_linear_range() - 1);
  got.greatest_so_far = sycl::inclusive_scan_over_group(group, static_cast<float>(x), sycl::maximum<float>(), -20.F);
  got.bits = sycl::reduce_over_group(group, static_cast<unsigned short>(x), sycl::bit_xor<>());
  got.any = sycl::any_of_group(group, x > 45);
  got.all = sycl::all_of_group(group, x, [](int value) { return value > -46; });
  got.repeated = 0;
  for (int round = 0; round < rounds; ++round)
    got.repeated += sycl::reduce_over_group(group, x + round, sycl::maximum<>());
  return got;
}

inline void check_collected(const std::vector<int>& inputs, const std::vector<Collected>& results, int rounds) {
  const auto [least, greatest] = std::ranges::minmax(inputs);
  const int sum = std::accumulate(inputs.begin(), inputs.end(), 1000);
  const auto bits = static_cast<unsigned short>(std::accumulate(inputs.begin(), inputs.end(), 0, std::bit_xor<>()));
  Affine ordered{1, 0, 0};
  std::int64_t before = 0;
  int greatest_so_far = -20, least_before = 127;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    INFO("work-item ", i, " of ", inputs.size());
    const Collected& got = results[i];
    ordered = ordered * affine(inputs[i]);
    greatest_so_far = std::max(greatest_so_far, inputs[i]);
    REQUIRE(got.sum == sum);
    REQUIRE(got.ordered == ordered);
    REQUIRE(got.least_before == least_before);
    REQUIRE(got.before == before * (std::int64_t{1} << 32));
    REQUIRE(got.last == affine(inputs.back()));
    REQUIRE(got.greatest_so_far == greatest_so_far);
    REQUIRE(got.bits == bits);
    REQUIRE(got.any == (greatest > 45));
    REQUIRE(got.all == (least > -46));
    REQUIRE(got.repeated == rounds * greatest + rounds * (rounds - 1) / 2);
    before += inputs[i];
    least_before = std::min(least_before, inputs[i]);
  }
}

/// The ranges that one group works on, and what it found.
struct Joint {
  static constexpr int capacity = 300;
  int input[capacity], in_place[capacity];
  Affine ordered[capacity];
  int greatest;
  std::int64_t sum;
  bool none, all, ends_match;
};

template <class Group> void collect_jointly(Group group, Joint& joint, int length) {
  // Written backwards and with no barrier, so that each algorithm reads what other work-items wrote.
  for (int i = length - 1 - static_cast<int>(group.get_local_linear_id()); i >= 0;
       i -= group.get_local_linear_range()) {
    joint.input[i] = joint.in_place[i] = sample(i);
    joint.ordered[i] = affine(sample(i));
  }
  const int* first = joint.input;
  const int greatest = sycl::joint_reduce(group, first, first + length, sycl::maximum<>());
  const auto sum = sycl::joint_reduce(group, first, first + length, std::int64_t{1} << 40, sycl::plus<>());
  const bool none = sycl::joint_none_of(group, first, first + length, [](int x) { return x == 50; });
  const bool all = sycl::joint_all_of(group, first, first + length, [](int x) { return x > -50; });
  const sycl::raw_global_ptr<int> in_place(joint.in_place);
  const auto end = sycl::joint_exclusive_scan(group, in_place, in_place + length, in_place, 7, sycl::plus<>());
  sycl::joint_inclusive_scan(group, joint.ordered, joint.ordered + length, joint.ordered, sycl::multiplies<>());
  if (group.get_local_linear_id() != group.get_local_linear_range() - 1) return;
  joint.greatest = greatest;
  joint.sum = sum;
  joint.none = none;
  joint.all = all;
  joint.ends_match = end == in_place + length;
}

inline void check_joint(const Joint& joint, int length) {
  CAPTURE(length);
  int sum = 0, least = INT_MAX, greatest = INT_MIN;
  Affine ordered{1, 0, 0};
  for (int i = 0; i < length; ++i) {
    CAPTURE(i);
    ordered = ordered * affine(sample(i));
    REQUIRE(joint.in_place[i] == 7 + sum);
    REQUIRE(joint.ordered[i] == ordered);
    sum += sample(i);
    least = std::min(least, sample(i));
    greatest = std::max(greatest, sample(i));
  }
  CHECK(joint.in_place[length] == 0);
  CHECK(joint.greatest == greatest);
  CHECK(joint.sum == (std::int64_t{1} << 40) + sum);
  CHECK(joint.none == (greatest < 50));
  CHECK(joint.all == (least > -50));
  CHECK(joint.ends_match);
}

inline constexpr int joint_lengths[] = {0, 1, 5, 37, 38, 299};

} // namespace kernel_test
