// Short benchmarks. Each grows its work until that takes long enough to time, and checks its result.
#include "runtime/selftest/check.hpp"

#include <array>
#include <chrono>
#include <cstdio>

namespace spoke::selftest {
namespace {

constexpr double long_enough = 0.02;

/// The best of three, after one more to build the kernel and touch the memory.
template <class Work> double seconds_for(sycl::queue& queue, Work work) {
  double best = 0;
  for (int round = 0; round <= 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    queue.wait_and_throw();
    const double took = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    best = round <= 1 ? took : std::min(best, took);
  }
  return best;
}

/// Units of work each second. `time` takes an amount of work and returns seconds.
template <class Time> double rate(std::size_t least, std::size_t most, Time time) {
  for (std::size_t amount = least;; amount *= 4)
    if (const double seconds = time(amount); seconds >= long_enough || amount * 4 > most)
      return static_cast<double>(amount) / seconds;
}

std::string figure(double value, const char* unit) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), value < 100 ? "%.3g " : "%.0f ", value);
  return text.data() + std::string(unit);
}

Array<float> device_floats(sycl::queue& queue, std::size_t count) {
  return allocate<float>(queue, count, sycl::usm::alloc::device);
}

template <class T> T read(sycl::queue& queue, const T* place) {
  T value = 0;
  queue.copy(place, &value, 1).wait_and_throw();
  return value;
}

/// Up to 256 MiB for each array, which no cache holds.
std::size_t most_floats(const sycl::queue& queue) {
  const std::size_t memory = queue.get_device().get_info<sycl::info::device::global_mem_size>();
  return std::min(std::size_t{1} << 26, memory / 16 / sizeof(float));
}

/// In place, no cache line is fetched only to be overwritten, so this is nearer the limit.
template <bool in_place> std::string bandwidth(sycl::queue& queue) {
  const double elements = rate(1 << 12, most_floats(queue), [&](std::size_t count) {
    const auto a = device_floats(queue, count), b = device_floats(queue, count), c = device_floats(queue, count);
    queue.fill(b.get(), 1.0F, count);
    queue.fill(c.get(), 2.0F, count);
    const double seconds = seconds_for(queue, [&] {
      queue.parallel_for(count, [a = a.get(), b = b.get(), c = c.get()](sycl::id<1> i) {
        a[i] = in_place ? sycl::fmax(a[i], b[i] + 6) : b[i] + 3 * c[i];
      });
    });
    expect("element", count - 1, read(queue, &a[count - 1]), 7);
    return seconds;
  });
  return figure(3e-9 * sizeof(float) * elements, "GB/s");
}

std::string transfers(sycl::queue& queue) {
  const double elements = rate(1 << 12, most_floats(queue), [&](std::size_t count) {
    const auto device = device_floats(queue, count);
    std::vector<float> sent(count, 5), received(count);
    const double seconds = seconds_for(queue, [&] {
      queue.copy(sent.data(), device.get(), count);
      queue.copy(device.get(), received.data(), count);
    });
    expect("element", count - 1, received.back(), 5);
    return seconds;
  });
  return figure(2e-9 * sizeof(float) * elements, "GB/s");
}

/// Independent chains of multiply-adds. The factor is not known to the compiler. PoCL would not vectorise a loop.
template <class T> std::string flops(sycl::queue& queue) {
  if (sizeof(T) == 8) skip_without(queue, sycl::aspect::fp64, "double");
  constexpr int chains = 8, turns = 128;
  const double items = rate(1 << 6, most_floats(queue), [&](std::size_t count) {
    const auto results = allocate<T>(queue, count, sycl::usm::alloc::device);
    const double seconds = seconds_for(queue, [&, factor = T{1}] {
      queue.parallel_for(count, [factor, out = results.get()](sycl::id<1> i) {
        std::array<T, chains> values{};
#pragma unroll
        for (int chain = 0; chain < chains; ++chain) values[chain] = static_cast<T>(static_cast<int>(i % 2) + chain);
#pragma unroll
        for (int turn = 0; turn < turns; ++turn)
#pragma unroll
          for (T& value : values) value = value * factor + factor;
        T sum = 0;
#pragma unroll
        for (const T value : values) sum += value;
        out[i] = sum;
      });
    });
    constexpr int wanted = chains * (turns + 1) + chains * (chains - 1) / 2;
    expect("element", count - 1, read(queue, &results[count - 1]), wanted);
    return seconds;
  });
  return figure(2e-9 * chains * turns * items, "GFLOP/s");
}

template <bool waits> std::string launches(sycl::queue& queue) {
  const double per_second = rate(16, 1 << 14, [&](std::size_t count) {
    const auto counter = device_floats(queue, 1);
    float launched = 0;
    const double seconds = seconds_for(queue, [&] {
      for (std::size_t launch = 0; launch < count; ++launch, ++launched) {
        queue.single_task([counter = counter.get()] { ++*counter; });
        if (waits) queue.wait();
      }
    });
    expect("counter", 0, read(queue, counter.get()), launched);
    return seconds;
  });
  return figure(1e6 / per_second, "microseconds");
}

} // namespace

std::vector<Check> benchmarks() {
  return {{"memory bandwidth", bandwidth<false>},
          {"copy there and back", transfers},
          {"float multiply-add", flops<float>},
          {"launch", launches<false>},
          {"launch and wait", launches<true>}};
}

std::vector<Check> peaks() {
  return {{"device", [](sycl::queue& queue) { return queue.get_device().get_info<sycl::info::device::name>(); }},
          {"memory bandwidth", bandwidth<true>},
          {"float multiply-add", flops<float>},
          {"double multiply-add", flops<double>}};
}

} // namespace spoke::selftest
