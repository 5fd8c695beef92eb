// What the library's routines share: checks of arguments, and a command group that holds several launches.
#pragma once

#include <spoke/async_memory.hpp>
#include <spoke/detail/reduction_hook.hpp>
#include <sycl/sycl.hpp>

#include <cstdlib>
#include <string_view>

namespace spoke {

/// What a routine must wait for. An in-order queue needs none.
using events = std::vector<sycl::event>;

namespace library {

using std::size_t;

template <class T> struct identity {
  using type = T;
};
/// Keeps a parameter out of deduction, so that its argument may convert.
template <class T> using given = typename identity<T>::type;

/// The work-groups of the shapes for GPUs. Every GPU's driver allows this many.
inline constexpr size_t gpu_group = 256;

constexpr size_t divide_up(size_t total, size_t part) { return total / part + (total % part != 0 ? 1 : 0); }

template <class Step, size_t... I> void unroll(const Step& step, std::index_sequence<I...>) {
  (step(std::integral_constant<size_t, I>()), ...);
}
/// Calls step(0) to step(N - 1) with constants, so that the arrays which they index become registers.
template <size_t N, class Step> void unroll(const Step& step) { unroll(step, std::make_index_sequence<N>()); }

/// Each failure is errc::invalid, and names the routine and the argument.
class checks {
public:
  explicit checks(const char* routine) : routine_(routine) {}

  [[noreturn]] void fail(const std::string& what) const {
    throw sycl::exception(sycl::errc::invalid, std::string("spoke::") + routine_ + ": " + what);
  }
  void size(const char* name, size_t count) const {
    if (count >> 48U != 0)
      fail(std::string(name) + " has a size of " + std::to_string(static_cast<std::ptrdiff_t>(count)) +
           ", which no memory holds");
  }
  size_t product(const char* first, size_t a, const char* second, size_t b) const {
    size(first, a);
    size(second, b);
    size_t both = 0;
    if (__builtin_mul_overflow(a, b, &both) || both >> 48U != 0)
      fail(std::string(first) + " times " + second + " is more than any memory holds");
    return both;
  }
  /// It may be null only if it has no elements, and must not end past the allocation that it starts in.
  template <class T> void array(const char* name, const T* pointer, size_t count) const {
    if (count == 0) return;
    if (pointer == nullptr) fail(std::string(name) + " is null");
    size(name, count);
    if (const size_t room = detail::bytes_after(pointer) / sizeof(T); count > room)
      fail(std::string(name) + " needs " + std::to_string(count) + " elements, but its allocation ends after " +
           std::to_string(room));
  }
  template <class T, class U>
  void apart(const char* first, const T* a, size_t a_count, const char* second, const U* b, size_t b_count) const {
    const auto from_a = reinterpret_cast<std::uintptr_t>(a), from_b = reinterpret_cast<std::uintptr_t>(b);
    if (a_count != 0 && b_count != 0 && from_a < from_b + b_count * sizeof(U) && from_b < from_a + a_count * sizeof(T))
      fail(std::string(first) + " overlaps " + second);
  }

private:
  const char* routine_;
};

/// Launches that run in order under one event, with temporary memory from the queue's pool.
class steps {
public:
  explicit steps(sycl::handler& group) : group_(group), limits_(detail::reduction_hook::limits(group)) {
    const char* asked = std::getenv("SPOKE_SHAPE");
    const std::string_view shape = asked != nullptr ? asked : "";
    if (!shape.empty() && shape != "cpu" && shape != "gpu")
      throw sycl::exception(sycl::errc::invalid, "SPOKE_SHAPE is '" + std::string(shape) + "'. It takes cpu or gpu");
    for_cpu_ = shape.empty() ? limits_.is_cpu : shape == "cpu";
  }

  bool for_cpu() const { return for_cpu_; }
  size_t compute_units() const { return limits_.compute_units; }
  /// Work-items that a CPU's driver runs as one vector of 32-bit numbers.
  size_t vector_lanes() const { return limits_.vector_lanes >= 16 ? 16 : 8; }

  template <class T> T* temporary(size_t count) {
    return static_cast<T*>(detail::reduction_hook::temporary(group_, std::max<size_t>(count, 1) * sizeof(T)));
  }
  /// Every launch that uses any gets all of it, so take it once.
  template <class T> sycl::local_accessor<T> local(size_t count) { return {sycl::range<1>(count), group_}; }

  template <class Name, class Space, class Kernel>
  SPOKE_LAUNCHES void launch(const Space& space, const Kernel& kernel) {
    detail::reduction_hook::append(
        group_, detail::describe_launch<Name, detail::invoker_for<Space>>(kernel, detail::shape_of(space)));
  }
  /// Each call of `task(index)` is a work-group of its own, which a CPU runs as a plain loop.
  template <class Name, class Task> SPOKE_LAUNCHES void launch_tasks(size_t count, const Task& task) {
    launch<Name>(sycl::nd_range<1>(count, 1), [=](sycl::nd_item<1> item) { task(item.get_group(0)); });
  }

private:
  sycl::handler& group_;
  detail::device_limits limits_;
  bool for_cpu_;
};

template <class Describe> sycl::event submit(sycl::queue& queue, const events& after, const Describe& describe) {
  return queue.submit([&](sycl::handler& group) {
    group.depends_on(after);
    steps list(group);
    describe(list);
  });
}

/// Waits for the value that `describe(steps, result)` leaves in device memory.
template <class T, class Describe> T fetch(sycl::queue& queue, const events& after, const Describe& describe) {
  const auto release = [&](T* pointer) { free_async(pointer, queue); };
  const std::unique_ptr<T, decltype(release)> result(malloc_async<T>(1, queue), release);
  if (!result) throw sycl::exception(sycl::errc::memory_allocation, "there is no device memory for a routine's result");
  T value;
  queue
      .memcpy(&value, result.get(), sizeof value,
              submit(queue, after, [&](steps& list) { describe(list, result.get()); }))
      .wait_and_throw();
  return value;
}

template <class T> struct load_from {
  const T* data;
  T operator()(size_t i) const { return data[i]; }
};

} // namespace library
} // namespace spoke
