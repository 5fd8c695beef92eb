// Parallel algorithms on USM pointers, for any size. See docs/library.md.
#pragma once

#include <spoke/library/histogram.hpp>
#include <spoke/library/random.hpp>
#include <spoke/library/reduce.hpp>
#include <spoke/library/scan.hpp>
#include <spoke/library/sort.hpp>
#include <spoke/library/transpose.hpp>

namespace spoke {
namespace library {

inline void check_count_fits(const checks& check, size_t n) {
  if (n > UINT32_MAX) check.fail("n is " + std::to_string(n) + ", and the limit is 2^32 - 1");
}

template <class T, class Store, class In, class Operation>
sycl::event scan(const checks& check, sycl::queue& queue, const In* in, size_t n, T* out, T init, Operation operation,
                 const events& after) {
  check.array("in", in, n);
  check.array("out", out, n);
  if (static_cast<const void*>(in) != out || sizeof(In) != sizeof(T)) check.apart("out", out, n, "in", in, n);
  return submit(queue, after, [&](steps& list) {
    scanner<T>(list).run(n, [=](size_t i) { return static_cast<T>(in[i]); }, init, operation, Store{out});
  });
}

template <class Key, class Value>
sycl::event sort(const checks& check, sycl::queue& queue, Key* keys, Value* values, size_t n, bool descends,
                 const events& after) {
  check.array("keys", keys, n);
  if constexpr (sort_pass<Key, Value>::has_values) {
    check.array("values", values, n);
    check.apart("values", values, n, "keys", keys, n);
  }
  check_count_fits(check, n);
  return submit(queue, after, [&](steps& list) { sort(list, keys, values, n, descends); });
}

template <class T, class Test> void copy_if(steps& list, const T* in, size_t n, T* out, Test test, size_t* count) {
  const checks check("copy_if");
  check.array("in", in, n);
  // It need only have room for those that pass.
  check.array("out", out, std::min<size_t>(n, 1));
  check.apart("out", out, 1, "in", in, n);
  check.array("count", count, 1);
  if (n == 0) return list.launch_tasks<reduce_nothing>(1, [=](size_t) { *count = 0; });
  scanner<size_t>(list).run(
      n, [=](size_t i) -> size_t { return test(in[i]) ? 1 : 0; }, 0, std::plus<>(),
      [=](size_t i, size_t before, size_t after) {
        if (after != before) out[before] = in[i];
        if (i + 1 == n) *count = after;
      });
}

} // namespace library

/// Sets *result to `init` combined with each element, as a T. The operation must be associative and commutative.
template <class In, class T, class Operation = std::plus<>>
sycl::event reduce_into(sycl::queue& queue, const In* in, std::size_t n, T* result, library::given<T> init = T{},
                        Operation operation = {}, const events& after = {}) {
  const library::checks check("reduce_into");
  check.array("in", in, n);
  check.array("result", result, 1);
  return library::submit(queue, after, [&](library::steps& list) {
    library::reduce(
        list, n, [=](std::size_t i) { return static_cast<T>(in[i]); }, init, operation, library::store_to<T>{result});
  });
}

/// The same, but it waits, and returns the value. As with std::reduce, `init` gives the type.
template <class In, class T = In, class Operation = std::plus<>>
T reduce(sycl::queue& queue, const In* in, std::size_t n, T init = T{}, Operation operation = {},
         const events& after = {}) {
  library::checks("reduce").array("in", in, n);
  return library::fetch<T>(queue, after, [&](library::steps& list, T* result) {
    library::reduce(
        list, n, [=](std::size_t i) { return static_cast<T>(in[i]); }, init, operation, library::store_to<T>{result});
  });
}

/// out[i] is `init` combined with the elements up to i, in order. The operation must be associative. `out` may be `in`.
template <class In, class T, class Operation = std::plus<>>
sycl::event inclusive_scan(sycl::queue& queue, const In* in, std::size_t n, T* out, library::given<T> init = T{},
                           Operation operation = {}, const events& after = {}) {
  return library::scan<T, library::store_after<T>>(library::checks("inclusive_scan"), queue, in, n, out, init,
                                                   operation, after);
}

/// The same, of the elements before i.
template <class In, class T, class Operation = std::plus<>>
sycl::event exclusive_scan(sycl::queue& queue, const In* in, std::size_t n, T* out, library::given<T> init = T{},
                           Operation operation = {}, const events& after = {}) {
  return library::scan<T, library::store_before<T>>(library::checks("exclusive_scan"), queue, in, n, out, init,
                                                    operation, after);
}

enum class order : std::uint8_t { ascending, descending };

/// Stable, and in place. Floating-point keys go by their bits: -0 comes before 0, and NaNs beyond the infinities.
template <class Key>
sycl::event sort(sycl::queue& queue, Key* keys, std::size_t n, order direction = order::ascending,
                 const events& after = {}) {
  return library::sort(library::checks("sort"), queue, keys, static_cast<library::no_value*>(nullptr), n,
                       direction == order::descending, after);
}

/// Each value moves with its key.
template <class Key, class Value>
sycl::event sort_by_key(sycl::queue& queue, Key* keys, Value* values, std::size_t n, order direction = order::ascending,
                        const events& after = {}) {
  return library::sort(library::checks("sort_by_key"), queue, keys, values, n, direction == order::descending, after);
}

/// Sets counts[b] to the number of elements for which `bin_of` gives b. Those that it puts in no bin are left out.
template <class T, class BinOf>
sycl::event histogram_by(sycl::queue& queue, const T* in, std::size_t n, std::uint32_t* counts, std::size_t bins,
                         BinOf bin_of, const events& after = {}) {
  const library::checks check("histogram");
  check.array("in", in, n);
  check.array("counts", counts, bins);
  check.apart("counts", counts, bins, "in", in, n);
  library::check_count_fits(check, n);
  return library::submit(queue, after, [&](library::steps& list) {
    library::histogram(list, n, [=](std::size_t i) { return static_cast<std::size_t>(bin_of(in[i])); }, counts, bins);
  });
}

/// The bins have equal widths, from `lower` up to but not including `upper`.
template <class T, class Lower, class Upper>
sycl::event histogram(sycl::queue& queue, const T* in, std::size_t n, std::uint32_t* counts, std::size_t bins,
                      Lower lower, Upper upper, const events& after = {}) {
  // A byte's upper end is 256. And a bound that is written as a double must not make the kernel need doubles.
  using Wide = std::conditional_t<sizeof(T) == 8, T, std::int64_t>;
  using Bound = std::conditional_t<std::is_integral_v<T>, Wide, T>;
  static_assert(!std::is_integral_v<T> || (std::is_integral_v<Lower> && std::is_integral_v<Upper>),
                "integers need integer bounds");
  const library::even_bins<Bound> even{static_cast<Bound>(lower), static_cast<Bound>(upper),
                                       static_cast<std::uint32_t>(bins)};
  const library::checks check("histogram");
  if (!(even.lower < even.upper) || std::isinf(static_cast<double>(even.lower)) ||
      std::isinf(static_cast<double>(even.upper)))
    check.fail("lower must be less than upper, and both finite");
  if (bins > UINT32_MAX) check.fail("bins is " + std::to_string(bins) + ", and the limit is 2^32 - 1");
  return histogram_by(queue, in, n, counts, bins, even, after);
}

/// Copies the elements that pass the test to the start of `out`, in order, and sets *count to their number.
template <class T, class Test>
sycl::event copy_if_into(sycl::queue& queue, const T* in, std::size_t n, T* out, std::size_t* count, Test test,
                         const events& after = {}) {
  return library::submit(queue, after, [&](library::steps& list) { library::copy_if(list, in, n, out, test, count); });
}

/// The same, but it waits, and returns the number.
template <class T, class Test>
std::size_t copy_if(sycl::queue& queue, const T* in, std::size_t n, T* out, Test test, const events& after = {}) {
  return library::fetch<std::size_t>(
      queue, after, [&](library::steps& list, std::size_t* count) { library::copy_if(list, in, n, out, test, count); });
}

/// `in` has `rows` rows, one after another. `out` gets `columns` rows.
template <class T>
sycl::event transpose(sycl::queue& queue, const T* in, std::size_t rows, std::size_t columns, T* out,
                      const events& after = {}) {
  const library::checks check("transpose");
  const std::size_t n = check.product("rows", rows, "columns", columns);
  check.array("in", in, n);
  check.array("out", out, n);
  check.apart("out", out, n, "in", in, n);
  return library::submit(queue, after, [&](library::steps& list) { library::transpose(list, in, rows, columns, out); });
}

/// A place in the endless sequence that a seed stands for. A later call goes on where one ended if its offset is that
/// one's offset plus its n.
struct random_source {
  random_source(std::uint64_t seed, std::uint64_t offset = 0) : seed(seed), offset(offset) {}
  std::uint64_t seed, offset;
};

/// In [lower, upper). The numbers are the same on every device.
template <class T>
sycl::event random_uniform(sycl::queue& queue, T* out, std::size_t n, random_source source, library::given<T> lower = 0,
                           library::given<T> upper = 1, const events& after = {}) {
  const library::checks check("random_uniform");
  check.array("out", out, n);
  if (!(lower < upper) || std::isinf(upper - lower)) check.fail("lower must be less than upper, by a finite amount");
  const library::uniform_numbers<T> numbers{lower, upper, std::nextafter(upper, lower)};
  return library::submit(queue, after, [&](library::steps& list) {
    library::generate(list, out, n, source.seed, source.offset, numbers);
  });
}

/// The numbers are the same on every device, to within the rounding of its maths functions.
template <class T>
sycl::event random_normal(sycl::queue& queue, T* out, std::size_t n, random_source source, library::given<T> mean = 0,
                          library::given<T> deviation = 1, const events& after = {}) {
  const library::checks check("random_normal");
  check.array("out", out, n);
  if (!(deviation >= 0)) check.fail("deviation must not be negative");
  return library::submit(queue, after, [&](library::steps& list) {
    library::generate(list, out, n, source.seed, source.offset, library::normal_numbers<T>{mean, deviation});
  });
}

} // namespace spoke
