// Several devices and platforms in one program.
#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <numeric>
#include <random>

namespace {

constexpr std::size_t count = 512;
using Values = std::vector<unsigned>;

std::vector<sycl::queue> all_queues() {
  std::vector<sycl::queue> queues;
  for (const sycl::device& device : sycl::device::get_devices()) queues.emplace_back(device);
  return queues;
}

/// Does each step to two buffers, and to plain vectors that say what the buffers must hold.
class Model {
public:
  Model(unsigned seed, unsigned* first, unsigned* second)
      : wanted{Values(first, first + count), Values(second, second + count)}, random_(seed),
        buffers_{sycl::buffer<unsigned>(first, count), sycl::buffer<unsigned>(second, count)} {}

  void step(std::vector<sycl::queue>& queues) {
    sycl::queue& queue = queues[random_() % queues.size()];
    const std::size_t to = random_() % 2, from = 1 - to, first = random_() % count;
    const std::size_t size = 1 + random_() % (count - first);
    const unsigned value = random_(), kind = random_() % 8;
    if (kind == 0) {
      const sycl::host_accessor seen(buffers_[to], size, first, sycl::read_only);
      REQUIRE(std::equal(seen.begin(), seen.end(), &wanted[to][first]));
      return;
    }
    queue.submit([&](sycl::handler& group) {
      if (kind == 1) return group.fill(sycl::accessor(buffers_[to], group, size, first, sycl::write_only), value);
      if (kind == 2)
        return group.copy(sycl::accessor(buffers_[from], group, size, first, sycl::read_only),
                          sycl::accessor(buffers_[to], group, size, first, sycl::write_only, sycl::no_init));
      if (kind == 3) {
        const sycl::accessor source(buffers_[from], group, size, first, sycl::read_only_host_task);
        const sycl::accessor target(buffers_[to], group, size, first, sycl::read_write_host_task);
        return group.host_task([=] {
          for (std::size_t i = 0; i < size; ++i) target[i] = 3 * target[i] + source[i] + value;
        });
      }
      const sycl::accessor source(buffers_[from], group, size, first, sycl::read_only);
      const sycl::accessor target(buffers_[to], group, size, first, sycl::read_write);
      group.parallel_for(size, [=](sycl::id<1> i) { target[i] = 3 * target[i] + source[i] + value; });
    });
    for (std::size_t i = first; i < first + size; ++i)
      wanted[to][i] = kind == 1 ? value : kind == 2 ? wanted[from][i] : 3 * wanted[to][i] + wanted[from][i] + value;
  }

  std::array<Values, 2> wanted;

private:
  std::mt19937 random_;
  std::array<sycl::buffer<unsigned>, 2> buffers_;
};

} // namespace

TEST_CASE("all the drivers are there") {
  CHECK(sycl::platform::get_platforms().size() == 3);
  CHECK(sycl::device::get_devices().size() == 4);
}

TEST_CASE("every listed device runs a kernel on each kind of USM") {
  REQUIRE(!sycl::device::get_devices().empty());
  for (const sycl::platform& platform : sycl::platform::get_platforms()) CHECK(!platform.get_devices().empty());
  for (sycl::queue& queue : all_queues())
    for (const auto kind : {sycl::usm::alloc::host, sycl::usm::alloc::device, sycl::usm::alloc::shared}) {
      int* value = sycl::malloc<int>(1, queue, kind);
      int result = 0;
      queue.copy(value, &result, 1, queue.single_task([=] { *value = 7; })).wait();
      CHECK(result == 7);
      sycl::free(value, queue);
    }
}

TEST_CASE("selectors pick only devices that work") {
  const auto most_units = [](const sycl::device& device) {
    return static_cast<int>(device.get_info<sycl::info::device::max_compute_units>());
  };
  const std::vector<sycl::device> listed = sycl::device::get_devices();
  for (const sycl::queue& queue : {sycl::queue(), sycl::queue(sycl::default_selector_v), sycl::queue(most_units)})
    CHECK(std::ranges::count(listed, queue.get_device()) == 1);
}

TEST_CASE("buffers follow random commands from device to device") {
  std::vector<sycl::queue> queues = all_queues();
  for (unsigned seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    // A GPU that shares the host's memory treats whole cache lines differently.
    alignas(64) std::array<unsigned, 2 * count + 1> data{};
    std::iota(data.begin(), data.end(), seed);
    const std::array starts{data.data(), data.data() + count + seed % 2};
    std::array<Values, 2> wanted;
    {
      Model model(seed, starts[0], starts[1]);
      for (int step = 0; step < 60; ++step) model.step(queues);
      wanted = model.wanted;
    }
    for (const int i : {0, 1}) CHECK(std::equal(wanted[i].begin(), wanted[i].end(), starts[i]));
  }
}

TEST_CASE("an event orders work on another platform, with USM passing through the host") {
  std::vector<sycl::queue> queues = all_queues();
  Values passed(count, 1);
  std::vector<unsigned*> memories;
  sycl::event last;
  for (sycl::queue& queue : queues) {
    unsigned* values = memories.emplace_back(sycl::malloc_device<unsigned>(count, queue));
    last = queue.copy(passed.data(), values, count, last);
    last = queue.parallel_for(count, last, [=](sycl::id<1> i) { values[i] *= 2; });
    last = queue.copy(values, passed.data(), count, last);
  }
  last.wait();
  CHECK(passed == Values(count, 1U << queues.size()));
  for (std::size_t i = 0; i < queues.size(); ++i) sycl::free(memories[i], queues[i]);
}

TEST_CASE("the devices of one platform share host USM") {
  for (const sycl::platform& platform : sycl::platform::get_platforms()) {
    const sycl::context context(platform);
    unsigned* value = sycl::malloc_host<unsigned>(1, context);
    *value = 0;
    sycl::event last;
    for (const sycl::device& device : platform.get_devices())
      last = sycl::queue(context, device).single_task(last, [=] { ++*value; });
    last.wait();
    CHECK(*value == platform.get_devices().size());
    sycl::free(value, context);
  }
}
