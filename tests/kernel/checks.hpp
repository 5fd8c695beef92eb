// Lets one kernel hold many checks, as each kernel costs a driver a noticeable time to build.
#pragma once

#include "tests/support/needs.hpp"

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>
#include <vector>

namespace kernel_test {

inline sycl::queue& queue() {
  static sycl::queue shared{sycl::property::queue::in_order{}};
  return shared;
}

/// An array that both the host and kernels can use.
template <class T> class Shared {
public:
  explicit Shared(std::size_t count, const T& value = T{}) : data_(sycl::malloc_shared<T>(count, queue())) {
    REQUIRE(data_ != nullptr);
    for (std::size_t i = 0; i < count; ++i) data_[i] = value;
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { sycl::free(data_, queue()); }

  T* get() const { return data_; }
  T& operator[](std::size_t i) const { return data_[i]; }

private:
  T* data_;
};

/// Has a byte for each line of a test file, in which EXPECT notes its outcome.
struct Checks {
  static constexpr int max_lines = 500;
  enum Outcome : unsigned char { not_run, passed, failed };

  /// The same value, but one that no compiler can fold.
  template <class T> T operator()(T value) const { return outcomes[0] == not_run ? value : T{}; }

  Outcome* outcomes;
};

#define EXPECT(...)                                                                                                    \
  do {                                                                                                                 \
    static_assert(__LINE__ < kernel_test::Checks::max_lines);                                                          \
    opaque.outcomes[__LINE__] = (__VA_ARGS__) ? kernel_test::Checks::passed : kernel_test::Checks::failed;             \
  } while (false)

/// Runs body(Checks opaque) on the host and as a kernel. Both must pass the same lines.
template <class Body> void on_host_and_device(Body body) {
  std::vector<Checks::Outcome> host(Checks::max_lines);
  body(Checks{host.data()});
  const Shared<Checks::Outcome> device(Checks::max_lines);
  queue().single_task([body, checks = Checks{device.get()}] { body(checks); }).wait_and_throw();
  for (int line = 0; line < Checks::max_lines; ++line) {
    if (host[line] == Checks::not_run && device[line] == Checks::not_run) continue;
    CAPTURE(line);
    CHECK_MESSAGE(host[line] == Checks::passed, "on the host");
    CHECK_MESSAGE(device[line] == Checks::passed, "on the device");
  }
}

/// Whether a vec, swizzle or marray has exactly these elements.
template <class Array, class... Values> bool holds(const Array& array, Values... values) {
  static_assert(Array::size() == sizeof...(Values));
  int i = 0;
  bool same = true;
  ((same &= array[i++] == static_cast<typename Array::value_type>(values)), ...);
  return same;
}

template <class Expected, class Actual> constexpr bool is(const Actual&) { return std::is_same_v<Expected, Actual>; }

/// Not commutative, so a scan that combines out of order shows. At 12 bytes, wider than any built-in type.
struct Affine {
  unsigned scale, shift, count;
  friend Affine operator*(Affine a, Affine b) {
    return {a.scale * b.scale, a.shift * b.scale + b.shift, a.count + b.count};
  }
  friend bool operator==(const Affine&, const Affine&) = default;
};

/// A repeatable value from -50 to 50.
inline int sample(std::size_t i) {
  return static_cast<int>((static_cast<unsigned>(i + 1) * 2654435761U >> 8) % 101) - 50;
}
inline Affine affine(int x) { return {static_cast<unsigned>(2 * x + 1), static_cast<unsigned>(x), 1}; }

} // namespace kernel_test
