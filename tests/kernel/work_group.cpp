// The group functions and algorithms, over work-groups.
#include "collectives.hpp"

using namespace kernel_test;

static_assert(sycl::is_group_v<sycl::group<2>> && sycl::is_group_v<sycl::sub_group> &&
              !sycl::is_group_v<sycl::nd_item<1>>);
static_assert(sycl::known_identity_v<sycl::bit_and<>, unsigned char> == 255 &&
              sycl::known_identity_v<sycl::logical_and<>, bool>);
static_assert(sycl::known_identity_v<sycl::maximum<float>, float> == -std::numeric_limits<float>::infinity());
static_assert(sycl::known_identity_v<sycl::minimum<>, short> == 32767 &&
              sycl::known_identity_v<sycl::multiplies<>, sycl::half> == 1);
static_assert(!sycl::has_known_identity_v<sycl::bit_or<>, float> &&
              !sycl::has_known_identity_v<sycl::multiplies<>, Affine>);

namespace {

template <int Dimensions> void check_collectives(sycl::range<Dimensions> shape) {
  constexpr std::size_t groups = 3;
  const std::size_t size = shape.size();
  const int rounds = static_cast<int>(size % 4) + 2;
  auto global = shape;
  global[0] *= groups;
  const Shared<Collected> results(groups * size);
  queue()
      .parallel_for(sycl::nd_range(global, shape),
                    [=, out = results.get()](sycl::nd_item<Dimensions> item) {
                      const std::size_t i = item.get_group_linear_id() * size + item.get_local_linear_id();
                      out[i] = collect(item.get_group(), sample(i), rounds);
                    })
      .wait_and_throw();
  for (std::size_t first = 0; first < groups * size; first += size) {
    std::vector<int> inputs;
    inputs.reserve(size);
    for (std::size_t i = first; i < first + size; ++i) inputs.push_back(sample(i));
    check_collected(inputs, {results.get() + first, results.get() + first + size}, rounds);
  }
}

} // namespace

TEST_CASE("collectives are right back to back and in loops, in work-groups of any shape") {
  const std::size_t limit = queue().get_device().get_info<sycl::info::device::max_work_group_size>();
  check_collectives(sycl::range(1));
  check_collectives(sycl::range(std::min<std::size_t>(301, limit)));
  check_collectives(sycl::range(2, 3, 7));
}

TEST_CASE("a work-group shares ranges that are empty, shorter than it and longer") {
  constexpr std::size_t groups = std::size(joint_lengths);
  const Shared<Joint> joints(groups);
  queue()
      .parallel_for(sycl::nd_range<1>(groups * 37, 37),
                    [out = joints.get()](sycl::nd_item<1> item) {
                      collect_jointly(item.get_group(), out[item.get_group(0)], joint_lengths[item.get_group(0)]);
                    })
      .wait_and_throw();
  for (std::size_t group = 0; group < groups; ++group) check_joint(joints[group], joint_lengths[group]);
}

TEST_CASE("a work-group broadcasts from an id, and combines vectors and truth values") {
  struct Result {
    std::size_t source;
    sycl::int3 least;
    bool all_before;
  };
  const Shared<Result> results(32);
  queue()
      .parallel_for(sycl::nd_range<2>({4, 8}, {4, 8}),
                    [out = results.get()](sycl::nd_item<2> item) {
                      const auto group = item.get_group();
                      const std::size_t i = item.get_local_linear_id();
                      out[i] = {sycl::group_broadcast(group, i, sycl::id(2, 5)),
                                sycl::reduce_over_group(group, sycl::int3(i + 1, -i, i ^ 9), sycl::minimum<>()),
                                sycl::exclusive_scan_over_group(group, i != 20, sycl::logical_and<>())};
                    })
      .wait_and_throw();
  for (std::size_t i = 0; i < 32; ++i) {
    CHECK(results[i].source == 21);
    CHECK(holds(results[i].least, 1, -31, 0));
    CHECK(results[i].all_before == (i <= 20));
  }
}

TEST_CASE("each work-item runs once where a barrier is skipped, whatever the shape of its group") {
  for (const sycl::range<3> shape : {sycl::range<3>(1, 8, 1), {8, 1, 1}, {3, 4, 1}, {1, 1, 8}})
    for (const int turns : {0, 2}) {
      const sycl::range<3> global = shape * sycl::range<3>(2, 3, 5);
      const Shared<std::size_t> sums(global.size());
      queue()
          .submit([&](sycl::handler& h) {
            const sycl::local_accessor<std::size_t> posted(shape.size(), h);
            h.parallel_for(sycl::nd_range(global, shape), [=, out = sums.get()](sycl::nd_item<3> item) {
              std::size_t sum = 1 + item.get_group_linear_id() * 100 + item.get_local_linear_id();
              for (int turn = 0; turn < turns; ++turn) {
                posted[item.get_local_linear_id()] = 1;
                sycl::group_barrier(item.get_group());
                sum += posted[0];
                sycl::group_barrier(item.get_group());
              }
              if (item.get_global_linear_id() < global.size()) out[item.get_global_linear_id()] += sum;
            });
          })
          .wait_and_throw();
      for (std::size_t i = 0; i < global.size(); ++i) {
        const sycl::id<3> id(i / global[2] / global[1], i / global[2] % global[1], i % global[2]);
        const sycl::id<3> group = id / sycl::id<3>(shape), local = id % sycl::id<3>(shape);
        REQUIRE(sums[i] == 1 + ((group[0] * 3 + group[1]) * 5 + group[2]) * 100 +
                               (local[0] * shape[1] + local[1]) * shape[2] + local[2] + turns);
      }
    }
}
