// Explicit copies and fills through accessors.
#include "tests/sycl/checks.hpp"

#include <random>
#include <thread>

namespace {

struct box {
  sycl::range<3> range;
  sycl::id<3> offset;
};

/// Whole dimensions are likely, since those are what the runtime merges.
box random_box(std::mt19937& random, const sycl::range<3>& extent) {
  box result;
  for (int d = 0; d < 3; ++d) {
    result.range[d] = random() % 2 ? extent[d] : 1 + random() % extent[d];
    result.offset[d] = random() % (extent[d] - result.range[d] + 1);
  }
  return result;
}

std::vector<std::size_t> positions(const box& part, const sycl::range<3>& extent) {
  std::vector<std::size_t> result;
  for (std::size_t i = 0; i < part.range[0]; ++i)
    for (std::size_t j = 0; j < part.range[1]; ++j)
      for (std::size_t k = 0; k < part.range[2]; ++k)
        result.push_back(((part.offset[0] + i) * extent[1] + part.offset[1] + j) * extent[2] + part.offset[2] + k);
  return result;
}

} // namespace

TEST_CASE("copies and fills of random boxes touch exactly their elements") {
  sycl::queue queue;
  std::mt19937 random(2020); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  const sycl::range<3> from_extent(3, 2, 4), to_extent(4, 3, 4);
  const ints from_values = counting(from_extent.size(), 100), to_values = counting(to_extent.size());
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const box from = random_box(random, from_extent), to = random_box(random, to_extent);
    const auto reads = positions(from, from_extent), writes = positions(to, to_extent);
    sycl::buffer from_buffer(from_values.data(), from_extent), to_buffer(to_values.data(), to_extent);
    const sycl::accessor source(from_buffer, from.range, from.offset, sycl::read_only);
    const sycl::accessor destination(to_buffer, to.range, to.offset, sycl::write_only);

    ints expected = to_values, read_back(reads.size());
    queue.copy(source, read_back.data()).wait();
    for (std::size_t i = 0; i < reads.size(); ++i) REQUIRE(read_back[i] == from_values[reads[i]]);

    if (reads.size() <= writes.size()) {
      queue.copy(source, destination);
      for (std::size_t i = 0; i < reads.size(); ++i) expected[writes[i]] = from_values[reads[i]];
    } else if (round % 2 == 0) {
      queue.copy(from_values.data(), destination);
      for (std::size_t i = 0; i < writes.size(); ++i) expected[writes[i]] = from_values[i];
    } else {
      queue.fill(destination, -1);
      for (const std::size_t position : writes) expected[position] = -1;
    }
    REQUIRE(contents(to_buffer) == expected);
  }
}

TEST_CASE("a copy into a smaller accessor is refused") {
  sycl::buffer<int> large(4), small(3);
  CHECK_REFUSED(invalid, "16 bytes, but its destination only 12",
                sycl::queue().copy(sycl::accessor(large, sycl::read_only), sycl::accessor(small)));
}

TEST_CASE("a copy within one buffer reads the old contents") {
  const ints values = counting(4);
  sycl::buffer<int> buffer(values);
  sycl::queue().copy(sycl::accessor(buffer, 2, 0, sycl::read_only), sycl::accessor(buffer, 2, 2, sycl::write_only));
  CHECK(contents(buffer) == ints{0, 1, 0, 1});
}

TEST_CASE("a copy keeps its shared_ptr until it has run") {
  sycl::queue queue{sycl::property::queue::in_order()};
  sycl::buffer<int> buffer(1);
  gate start;
  start.block(queue);
  auto source = std::make_shared<int>(42);
  const std::weak_ptr<int> watcher = source;
  queue.copy(std::move(source), sycl::accessor(buffer, sycl::write_only));
  CHECK_FALSE(watcher.expired());
  const auto destination = std::make_shared<int>();
  queue.copy(sycl::accessor(buffer, sycl::read_only), destination);
  start.open();
  queue.wait();
  CHECK(*destination == 42);
  // The thread that started the copy may let go of it a moment after the wait has ended.
  for (int tries = 0; tries < 10000 && !watcher.expired(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  CHECK(watcher.expired());
}

TEST_CASE("a fill takes elements of any size") {
  using colour = std::array<char, 3>;
  sycl::buffer<colour> buffer(3);
  sycl::queue().fill(sycl::accessor(buffer), {1, 2, 3});
  auto bytes = buffer.reinterpret<char>();
  CHECK(contents(bytes) == ints{1, 2, 3, 1, 2, 3, 1, 2, 3});
}

TEST_CASE("update_host brings the host's memory up to date while the buffer lives") {
  sycl::queue queue;
  ints values{1, 2};
  sycl::buffer buffer(values);
  append_digit(queue, buffer, 3);
  queue.update_host(sycl::accessor(buffer, sycl::read_only)).wait();
  CHECK(values == ints{13, 23});
}
