// Runs one kernel on the device and on the host, and compares all that it wrote.
#include "tests/differential/harness/compare.hpp"

#include "tests/differential/harness/host_item.hpp"
#include "tests/differential/random.hpp"

#include <sycl/sycl.hpp>

#include <cmath>
#include <memory>
#include <sstream>

namespace differential {
namespace {

template <class Float> Float random_float(Random& random) {
  using Limits = std::numeric_limits<Float>;
  const Float sign = random.percent(40) ? -1 : 1;
  const unsigned kind = random.below(100);
  if (kind < 12)
    return sign * random.pick({Float(0), Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::min(),
                               Limits::denorm_min()});
  if (kind < 25) return sign * Float(random.below(20)) / 2;
  if (kind < 35) return sign * Float(random.edgy_word());
  const int exponent = kind < 45 ? int(random.below(240)) - 120 : int(random.below(16)) - 4;
  return sign * std::ldexp(Float(random.word()), exponent - 64);
}

/// Everything that a kernel can reach in global memory.
struct State {
  std::vector<Inputs> inputs;
  std::vector<Result> results;
  std::vector<u64> totals;
  std::vector<std::byte> cells;
  std::vector<void*> slots;

  explicit State(const Case& test)
      : inputs(1), results(test.shape.items()), cells((test.shape.items() + linked_cells) * test.cell_size),
        slots(test.shape.items()) {
    Random random(test.shape.seed);
    for (u64& word : inputs[0].words) word = random.edgy_word();
    for (float& value : inputs[0].floats) value = random_float<float>(random);
    for (double& value : inputs[0].doubles) value = random_float<double>(random);
    while (totals.size() < total_count) totals.push_back(random.word());
    for (u32 cell = 0; cell < test.shape.items() + linked_cells; ++cell)
      test.load_cell(&cells[cell * test.cell_size], inputs[0], cell * 7);
  }
};

/// A vector's copy in device memory.
template <class T> class Mirror {
public:
  Mirror(sycl::queue& queue, std::vector<T>& host)
      : queue_(queue), host_(host), device_(sycl::malloc_device<T>(host.size(), queue)) {
    if (device_ == nullptr) throw std::bad_alloc();
    queue.copy(host.data(), device_, host.size()).wait();
  }
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror() { sycl::free(static_cast<void*>(device_), queue_); }

  T* get() const { return device_; }
  void copy_back() const { queue_.copy(device_, host_.data(), host_.size()).wait(); }

private:
  sycl::queue& queue_;
  std::vector<T>& host_;
  T* device_;
};

void run_on_device(const Case& test, State& state, sycl::queue& queue) {
  const Mirror inputs(queue, state.inputs);
  const Mirror results(queue, state.results);
  const Mirror totals(queue, state.totals);
  const Mirror cells(queue, state.cells);
  const Mirror slots(queue, state.slots);
  test.run_on_device(queue, state.inputs[0],
                     {inputs.get(), results.get(), totals.get(), cells.get(), slots.get(), nullptr, nullptr});
  queue.wait_and_throw();
  results.copy_back();
  totals.copy_back();
  cells.copy_back();
}

void run_on_host(const Case& test, State& state, const std::vector<Result>& from_device) {
  const u32 size = test.shape.group_size();
  std::vector<std::byte> local_cells(size * test.cell_size);
  std::vector<void*> local_slots(size);
  const Memory<void> memory{state.inputs.data(), state.results.data(), state.totals.data(), state.cells.data(),
                            state.slots.data(),  local_cells.data(),   local_slots.data()};
  for (u32 group_id = 0; group_id < test.shape.groups; ++group_id) {
    std::vector<Seat> seats(size);
    for (u32 item = 0; item < size; ++item)
      seats[item] = test.shape.uses_sub_groups ? from_device[group_id * size + item].seat : Seat{0, item, size};
    HostGroup group(seats);
    group.run([&](u32 local_id) { test.run_on_host(HostItem(group, group_id, local_id), memory); });
  }
}

} // namespace

std::string compare(const Case& test, sycl::queue& queue) {
  State device(test);
  State host = device;
  run_on_device(test, device, queue);
  run_on_host(test, host, device.results);

  std::ostringstream first;
  unsigned differences = 0;
  const auto check = [&](const char* what, std::size_t index, u32 item, u64 got, u64 want) {
    if (got != want && differences++ == 0)
      first << what << '[' << index << "] at item " << item << " is 0x" << std::hex << got << " but 0x" << want
            << " on the host";
  };
  for (u32 item = 0; item < test.shape.items(); ++item) {
    for (std::size_t word = 0; word < std::size(host.results[item].words); ++word)
      check("out", word, item, device.results[item].words[word], host.results[item].words[word]);
    const std::size_t offset = item * test.cell_size;
    check("the digest of cells", item, item, test.digest_cell(&device.cells[offset]),
          test.digest_cell(&host.cells[offset]));
  }
  for (u32 total = 0; total < total_count; ++total) check("totals", total, 0, device.totals[total], host.totals[total]);
  return differences == 0 ? "" : std::to_string(differences) + " values differ; " + first.str();
}

} // namespace differential
