// How many bytes of a buffer are copied for a GPU that shares the host's memory.
#include "tests/strict/control.hpp"

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <numeric>

namespace {

constexpr std::size_t count = 4096, bytes = count * sizeof(int);

class Meter {
public:
  std::uint64_t copied() const { return total() - start_; }

private:
  static std::uint64_t total() {
    // The probe of sub-groups copies its results, and must not run later.
    static_cast<void>(sycl::device().get_info<sycl::info::device::sub_group_sizes>());
    const strict::Traffic traffic = strict::control().traffic();
    return traffic.to_device() + traffic.to_host() + traffic.copied_on_device + traffic.copied_on_host;
  }

  std::uint64_t start_ = total();
};

struct Arrays {
  alignas(64) std::array<int, count + 16> first{}, second{};

  Arrays() { std::iota(first.begin(), first.end(), 0); }
};

void add(sycl::queue& queue, sycl::buffer<int>& from, sycl::buffer<int>& to) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor source(from, group, sycl::read_only);
    const sycl::accessor target(to, group);
    group.parallel_for(count, [=](sycl::id<1> i) { target[i] += source[i]; });
  });
}

} // namespace

TEST_CASE("the user's memory is not copied, however often the host and the device take turns") {
  sycl::queue queue;
  Arrays data;
  const Meter meter;
  {
    // What kernels only read may lie anywhere.
    sycl::buffer<int> from(data.first.data() + 3, count), to(data.second.data(), count);
    for (int turn = 0; turn < 3; ++turn) {
      add(queue, from, to);
      const sycl::host_accessor source(from), target(to);
      CHECK(&target[0] == data.second.data());
      source[5] += 100;
    }
  }
  CHECK(meter.copied() == 0);
  for (std::size_t i = 0; i < count; ++i) REQUIRE(data.second[i] == 3 * (i + 3) + (i == 5 ? 300 : 0));
}

TEST_CASE("a buffer's own memory is not copied, for fills, ranged accessors and reductions either") {
  sycl::queue queue;
  const Meter meter;
  sycl::buffer<int> values(count + 1), sum(1);
  queue.submit([&](sycl::handler& group) { group.fill(sycl::accessor(values, group, sycl::write_only), 2); });
  sycl::host_accessor{values}[count] = 10;
  sycl::host_accessor{sum}[0] = 0;
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor most(values, group, count - 2, 3, sycl::read_only);
    group.parallel_for(sycl::range<1>(count - 2), sycl::reduction(sum, group, sycl::plus<>()),
                       [=](sycl::id<1> i, auto& total) { total += most[i]; });
  });
  CHECK(sycl::host_accessor(sum)[0] == 2 * (count - 3) + 10);
  CHECK(meter.copied() == 0);
}

TEST_CASE("an explicit copy moves its bytes once") {
  sycl::queue queue;
  Arrays data;
  sycl::buffer<int> values(count);
  const Meter meter;
  queue.submit(
      [&](sycl::handler& group) { group.copy(data.first.data(), sycl::accessor(values, group, sycl::write_only)); });
  add(queue, values, values);
  queue.submit(
      [&](sycl::handler& group) { group.copy(sycl::accessor(values, group, sycl::read_only), data.second.data()); });
  queue.wait_and_throw();
  CHECK(data.second[7] == 14);
  CHECK(meter.copied() == 2 * bytes);
}

TEST_CASE("memory that shares a cache line with other data is copied for a kernel that writes it") {
  sycl::queue queue;
  Arrays data;
  const Meter meter;
  {
    sycl::buffer<int> from(data.first.data(), count), to(data.second.data() + 1, count);
    for (int turn = 0; turn < 3; ++turn) add(queue, from, to);
  }
  CHECK(meter.copied() == 2 * bytes);
  CHECK(data.second[8] == 21);
}

TEST_CASE("memory that must stay as it is does") {
  static constexpr std::array<int, count> constants{1, 2, 3};
  sycl::queue queue;
  Arrays data;
  sycl::buffer<int> from(constants.data(), count), to(data.second.data(), count);
  to.set_write_back(false);
  add(queue, from, to);
  add(queue, to, from);
  CHECK(sycl::host_accessor(from)[2] == 6);
  CHECK(data.second[2] == 0);
}

TEST_CASE("an accessor that is not a kernel argument gets device memory") {
  sycl::queue queue;
  Arrays data;
  {
    sycl::buffer<int> from(data.first.data(), count), to(data.second.data(), count);
    add(queue, from, to);
    queue.submit([&](sycl::handler& group) {
      std::array<sycl::accessor<int>, 24> both;
      for (std::size_t i = 0; i < both.size(); ++i) both[i] = sycl::accessor<int>(i % 2 == 0 ? from : to, group);
      group.parallel_for(count, [=](sycl::id<1> i) { both[i % both.size()][i] += 1; });
    });
    add(queue, from, to);
  }
  for (std::size_t i = 0; i < count; ++i) REQUIRE(data.second[i] == 2 * i + 1);
}
