// The shapes chosen for CPUs and GPUs, with no device.
#include <doctest/doctest.h>
#include <spoke/detail/reduction_plan.hpp>

#include <random>

using namespace spoke::detail;

namespace {

constexpr device_limits cpu{true, 8, 8192, 32768, 16};
constexpr device_limits gpu{false, 80, 1024, 49152, 1};
constexpr reduction_needs one_float{4, 4};

} // namespace

TEST_CASE("a CPU gets narrow groups with long runs, and a GPU wide groups that fill it") {
  const launch_shape range = shape_of(sycl::range(1 << 25));
  const range_plan for_cpu = plan_range_reduction(cpu, range, one_float);
  CHECK(for_cpu.shape.local[0] <= 64);
  CHECK(for_cpu.tiling.tiles_per_group >= 256);
  const range_plan for_gpu = plan_range_reduction(gpu, range, one_float);
  CHECK(for_gpu.shape.local[0] == 256);
  CHECK(for_gpu.groups >= 4 * gpu.compute_units);
}

TEST_CASE("every plan covers its range, leaves no group idle and respects the limits") {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat.
  const auto any_size = [&](unsigned bits) { return 1 + random() % (std::size_t{1} << random() % bits); };
  for (int round = 0; round < 2000; ++round) {
    device_limits limits = round % 2 ? cpu : gpu;
    limits.max_group_size = any_size(11);
    const std::size_t element = any_size(13);
    const reduction_needs needs{element * any_size(8), element};
    const sycl::range<3> extent(any_size(10), any_size(10), any_size(20));
    const range_plan plan = plan_range_reduction(limits, shape_of(extent), needs);
    const std::size_t lanes = plan.shape.local[0] * plan.shape.local[1];
    REQUIRE(lanes <= limits.max_group_size);
    REQUIRE((lanes + 1) * element <= limits.free_local_bytes);
    REQUIRE(plan.tiling.tiles_per_row * plan.shape.local[0] >= extent[2]);
    REQUIRE(plan.tiling.tiles / plan.tiling.tiles_per_row * plan.shape.local[1] >= extent[0] * extent[1]);
    REQUIRE(plan.groups * plan.tiling.tiles_per_group >= plan.tiling.tiles);
    REQUIRE((plan.groups - 1) * plan.tiling.tiles_per_group < plan.tiling.tiles);

    const std::size_t partials = any_size(30);
    const launch_shape next = plan_combination(limits, partials, needs);
    REQUIRE(next.global[0] / next.local[0] < std::max<std::size_t>(partials, 2));
  }
}
