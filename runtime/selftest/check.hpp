// What the checks share.
#pragma once

#include <sycl/sycl.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace spoke::selftest {

struct Check {
  const char* name;
  /// Returns what is worth reporting, if anything. It throws to fail.
  std::string (*run)(sycl::queue& queue);
};

std::vector<Check> memory_checks();
std::vector<Check> group_checks();
std::vector<Check> number_checks();
std::vector<Check> benchmarks();
/// For `spoke profile`, which counts on their order.
std::vector<Check> peaks();

/// Thrown by a check that does not apply to the device.
struct Skip : std::runtime_error {
  using runtime_error::runtime_error;
};

inline void skip_without(const sycl::queue& queue, sycl::aspect aspect, const std::string& feature) {
  if (!queue.get_device().has(aspect)) throw Skip("the device has no " + feature);
}

[[noreturn]] void throw_wrong(const char* what, std::size_t index, long double got, long double wanted);

/// The tolerance is relative, or absolute below 1.
inline void expect(const char* what, std::size_t index, long double got, long double wanted, double tolerance = 0) {
  if (!(std::abs(got - wanted) <= tolerance * std::max(1.0L, std::abs(wanted)))) throw_wrong(what, index, got, wanted);
}

struct Free {
  sycl::queue queue;
  void operator()(void* pointer) const { sycl::free(pointer, queue); }
};

template <class T> using Array = std::unique_ptr<T[], Free>;

/// Filled with zeros.
template <class T>
Array<T> allocate(sycl::queue& queue, std::size_t count, sycl::usm::alloc kind = sycl::usm::alloc::shared) {
  Array<T> array(sycl::malloc<T>(count, queue, kind), Free{queue});
  if (!array) throw std::runtime_error("cannot allocate " + std::to_string(count * sizeof(T)) + " bytes");
  queue.memset(array.get(), 0, count * sizeof(T)).wait_and_throw();
  return array;
}

/// function(0), function(1) and so on, each from its own work-item.
template <class Function> auto on_device(sycl::queue& queue, int count, Function function) {
  auto results = allocate<decltype(function(0))>(queue, count);
  queue.parallel_for(count, [=, out = results.get()](sycl::id<1> i) { out[i] = function(static_cast<int>(i)); });
  queue.wait_and_throw();
  return results;
}

template <class Function> void expect_same_as_host(sycl::queue& queue, int count, Function function) {
  const auto results = on_device(queue, count, function);
  for (int i = 0; i < count; ++i) expect("result", i, results[i], function(i));
}

/// A number that looks random.
constexpr std::uint32_t scramble(std::uint32_t x) {
  x = (x + 1) * 0x9E3779B1U;
  return (x ^ x >> 15) * 0x85EBCA77U;
}

} // namespace spoke::selftest
