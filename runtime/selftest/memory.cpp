// Checks of each way in which data reach a kernel.
#include "runtime/selftest/check.hpp"

#include <array>
#include <numeric>

namespace spoke::selftest {
namespace {

/// A prime, so that the range has to be rounded up.
constexpr int count = 4099;

/// Counts from the middle of the allocation, as some drivers have no interior pointers.
void triple_and_add_index(sycl::queue& queue, int* values) {
  queue.parallel_for(count, [middle = values + count / 2](sycl::id<1> id) {
    const int i = static_cast<int>(id);
    middle[i - count / 2] = 3 * middle[i - count / 2] + i;
  });
}

std::string device_usm(sycl::queue& queue) {
  const auto values = allocate<int>(queue, count, sycl::usm::alloc::device);
  std::vector<int> host(count);
  std::iota(host.begin(), host.end(), 5);
  queue.copy(host.data(), values.get(), count);
  queue.fill(values.get() + 1, 7, 2);
  triple_and_add_index(queue, values.get());
  queue.copy(values.get(), host.data(), count).wait_and_throw();
  for (int i = 0; i < count; ++i) expect("element", i, host[i], 3 * (i == 1 || i == 2 ? 7 : i + 5) + i);
  return "";
}

template <sycl::usm::alloc kind> std::string usm_in_turns(sycl::queue& queue) {
  const auto values = allocate<int>(queue, count, kind);
  for (int round = 1; round <= 3; ++round) {
    std::fill_n(values.get(), count, round);
    triple_and_add_index(queue, values.get());
    queue.wait_and_throw();
    for (int i = 0; i < count; ++i) expect("element", i, values[i], 3 * round + i);
  }
  return "";
}

std::string stored_pointers(sycl::queue& queue) {
  const auto values = allocate<int>(queue, count);
  const auto places = allocate<int*>(queue, count);
  for (int i = 0; i < count; ++i) places[i] = &values[count - 1 - i];
  try {
    queue.parallel_for(count, [places = places.get()](sycl::id<1> i) { *places[i] = static_cast<int>(i); });
  } catch (const sycl::exception& error) {
    if (error.code() != sycl::errc::kernel_not_supported) throw;
    throw Skip("the device has neither SVM nor USM");
  }
  queue.wait_and_throw();
  for (int i = 0; i < count; ++i) expect("element", i, values[i], count - 1 - i);
  return "";
}

std::string buffers(sycl::queue& queue) {
  constexpr std::size_t rows = 37, columns = 53;
  std::vector<int> input(rows * columns), output(rows * columns);
  std::iota(input.begin(), input.end(), 1);
  {
    sycl::buffer<int, 2> in(input.data(), {rows, columns}), turned({columns, rows}),
        out(output.data(), {rows, columns});
    const auto transpose = [&](sycl::buffer<int, 2>& from, sycl::buffer<int, 2>& to) {
      queue.submit([&](sycl::handler& group) {
        const sycl::accessor source(from, group, sycl::read_only);
        const sycl::accessor target(to, group, sycl::write_only, sycl::no_init);
        group.parallel_for(from.get_range(), [=](sycl::id<2> at) { target[at[1]][at[0]] = 2 * source[at]; });
      });
    };
    transpose(in, turned);
    for (int& value : sycl::host_accessor(turned)) ++value;
    transpose(turned, out);
  }
  queue.wait_and_throw();
  for (std::size_t i = 0; i < rows * columns; ++i) expect("element", i, output[i], 4 * input[i] + 2);
  return "";
}

std::string large_closure(sycl::queue& queue) {
  std::array<std::uint32_t, 2048> table{};
  for (std::uint32_t i = 0; i < table.size(); ++i) table[i] = scramble(i);
  expect_same_as_host(queue, count, [table](int i) { return table[scramble(i) % table.size()]; });
  return "8 KiB";
}

/// More than the 64 KiB of constant memory that many devices have.
constexpr auto large_table = [] {
  std::array<std::uint64_t, 12288> table{};
  std::uint64_t next = 1;
  for (std::uint64_t& entry : table) entry = next = next * 6364136223846793005U + 1;
  return table;
}();

std::string large_constants(sycl::queue& queue) {
  expect_same_as_host(queue, count, [](int i) { return large_table[scramble(i) % large_table.size()]; });
  return "96 KiB";
}

std::string large_allocation(sycl::queue& queue) {
  constexpr std::size_t step = std::size_t{1} << 26, marks = 65, bytes = marks * step;
  if (queue.get_device().get_info<sycl::info::device::global_mem_size>() < 2 * bytes)
    throw Skip("it would take over half of the device's memory");
  const Array<char> memory(sycl::malloc_device<char>(bytes, queue), Free{queue});
  if (!memory) throw Skip("the device does not give that much at once");
  // With 32-bit offsets the last mark would land on the first.
  queue.parallel_for(marks, [start = memory.get()](sycl::id<1> i) { start[i * step] = static_cast<char>(i + 1); });
  for (const std::size_t mark : {std::size_t{0}, marks / 2, marks - 1}) {
    char found = 0;
    queue.copy(&memory[mark * step], &found, 1).wait_and_throw();
    expect("mark", mark, found, mark + 1);
  }
  return "";
}

} // namespace

std::vector<Check> memory_checks() {
  return {{"device USM", device_usm},
          {"host USM", usm_in_turns<sycl::usm::alloc::host>},
          {"shared USM", usm_in_turns<sycl::usm::alloc::shared>},
          {"stored pointers", stored_pointers},
          {"buffers", buffers},
          {"large closure", large_closure},
          {"large constants", large_constants},
          {"allocation over 4 GiB", large_allocation}};
}

} // namespace spoke::selftest
