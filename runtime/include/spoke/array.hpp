// A two-dimensional array on a device, which behaves as a value. See docs/library.md.
#pragma once

#include <spoke/algorithms.hpp>
#include <spoke/blas.hpp>
#include <spoke/library/expression.hpp>

#include <mutex>

namespace spoke {
namespace library {

struct array_formula;

struct array_settings {
  /// Never destroyed, as static arrays may outlive it.
  static array_settings& get() {
    static auto* const settings = new array_settings;
    return *settings;
  }
  random_source take_numbers(size_t count) {
    const std::lock_guard lock(mutex);
    // From a whole counter, so that floats and doubles never share bits.
    return {seed, std::exchange(counters_used, counters_used + divide_up(count, 2))};
  }

  std::mutex mutex;
  std::optional<sycl::queue> queue;
  std::uint64_t seed = 0, counters_used = 0;
};

} // namespace library

/// Where new arrays are made. At first it is an in-order queue on the default device.
inline sycl::queue array_queue() {
  auto& settings = library::array_settings::get();
  const std::lock_guard lock(settings.mutex);
  if (!settings.queue) settings.queue.emplace(sycl::property::queue::in_order());
  return *settings.queue;
}

inline void set_array_queue(const sycl::queue& queue) {
  if (!queue.is_in_order()) library::checks("set_array_queue").fail("queue must be in-order");
  auto& settings = library::array_settings::get();
  const std::lock_guard lock(settings.mutex);
  settings.queue = queue;
}

/// Starts the numbers of randu() and randn() again.
inline void set_seed(std::uint64_t seed) {
  auto& settings = library::array_settings::get();
  const std::lock_guard lock(settings.mutex);
  settings.seed = seed;
  settings.counters_used = 0;
}

/// Row-major. Copies share their memory until one is written to. Only reading values on the host waits.
template <class T = float> class array {
public:
  using value_type = T;

  array() : array(0, 0) {}
  /// Uninitialised.
  explicit array(std::size_t rows, std::size_t columns = 1) : array(rows, columns, array_queue()) {}
  array(std::size_t rows, std::size_t columns, sycl::queue queue)
      : rows_(rows), columns_(columns), queue_(std::move(queue)) {
    const library::checks check("array");
    if (!queue_.is_in_order()) check.fail("queue must be in-order");
    if (check.product("rows", rows, "columns", columns) == 0) return;
    data_.reset(malloc_async<T>(size(), queue_), [queue = queue_](T* pointer) { free_async(pointer, queue); });
    if (!data_)
      throw sycl::exception(sycl::errc::memory_allocation, "spoke::array: the device has no room for " +
                                                               library::extent{rows, columns, {}, {}}.shape() +
                                                               " elements");
  }
  array(std::size_t rows, std::size_t columns, const std::vector<T>& values) : array(rows, columns) {
    if (values.size() != size())
      library::checks("array").fail("values has " + std::to_string(values.size()) +
                                    " elements, but rows times columns is " + std::to_string(size()));
    if (size() != 0) queue_.copy(values.data(), data_.get(), size()).wait_and_throw();
  }
  /// A column.
  explicit array(const std::vector<T>& values) : array(values.size(), 1, values) {}
  /// Computes it, with one kernel.
  template <class At>
  array(const expression<At>& formula) : array(formula.extent.rows, formula.extent.columns, *formula.extent.queue) {
    queue_.parallel_for<library::array_formula>(
        size(), [out = data_.get(), at = formula.at](std::size_t i) { out[i] = static_cast<T>(at(i)); });
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t size() const { return rows_ * columns_; }
  sycl::queue queue() const { return queue_; }

  /// Device memory, for kernels in the array's queue.
  const T* data() const { return data_.get(); }
  /// The same, once the array has memory of its own. A later copy of the array sees what is written through it.
  T* mutable_data() {
    if (data_.use_count() > 1) *this = formula();
    return data_.get();
  }

  std::vector<T> to_vector() const {
    const auto values = std::make_unique<T[]>(size());
    if (size() != 0) queue().copy(data(), values.get(), size()).wait_and_throw();
    return {values.get(), values.get() + size()};
  }
  T at(std::size_t row, std::size_t column = 0) const {
    if (row >= rows_ || column >= columns_)
      library::checks("array::at")
          .fail("row " + std::to_string(row) + ", column " + std::to_string(column) + " is outside " +
                formula().extent.shape());
    T value;
    queue().copy(data() + row * columns_ + column, &value, 1).wait_and_throw();
    return value;
  }

  /// The same elements, in the same order.
  array reshaped(std::size_t rows, std::size_t columns) const {
    const library::checks check("array::reshaped");
    if (check.product("rows", rows, "columns", columns) != size())
      check.fail("rows times columns must be " + std::to_string(size()));
    array result = *this;
    result.rows_ = rows;
    result.columns_ = columns;
    return result;
  }

  template <class Other> array& operator+=(const Other& other) { return *this = *this + other; }
  template <class Other> array& operator-=(const Other& other) { return *this = *this - other; }
  template <class Other> array& operator*=(const Other& other) { return *this = *this * other; }
  template <class Other> array& operator/=(const Other& other) { return *this = *this / other; }

  expression<library::load_from<T>> formula() const { return {{data()}, {rows_, columns_, queue_, {data_}}}; }

  // There are no moves, so that an array never has a shape without its memory.
  array(const array&) = default;
  array& operator=(const array&) = default;
  ~array() = default;

private:
  std::size_t rows_, columns_;
  sycl::queue queue_;
  std::shared_ptr<T> data_;
};

template <class At> array(const expression<At>&) -> array<typename expression<At>::value_type>;

template <class A, library::if_formula<A> = 0> auto eval(const A& operand) {
  return array<typename A::value_type>(operand);
}

/// Element i is function(i), in a kernel.
template <class Function> auto generate(std::size_t rows, std::size_t columns, Function function) {
  library::checks("generate").product("rows", rows, "columns", columns);
  return eval(expression<Function>{function, {rows, columns, array_queue(), {}}});
}
template <class T = float> array<T> constant(library::given<T> value, std::size_t rows, std::size_t columns = 1) {
  return generate(rows, columns, library::same_everywhere<T>{value});
}
template <class T = float> array<T> zeros(std::size_t rows, std::size_t columns = 1) {
  return constant<T>(0, rows, columns);
}
template <class T = float> array<T> ones(std::size_t rows, std::size_t columns = 1) {
  return constant<T>(1, rows, columns);
}
/// 0, 1, 2 and so on.
template <class T = float> array<T> iota(std::size_t rows, std::size_t columns = 1) {
  return generate(rows, columns, [](std::size_t i) { return static_cast<T>(i); });
}
template <class T = float> array<T> identity(std::size_t side) {
  return generate(side, side, [side](std::size_t i) { return static_cast<T>(i % (side + 1) == 0 ? 1 : 0); });
}

namespace library {

template <class T, class Fill> array<T> random_array(size_t rows, size_t columns, Fill fill) {
  array<T> result(rows, columns);
  const random_source start = array_settings::get().take_numbers(result.size());
  sycl::queue queue = result.queue();
  fill(queue, result.mutable_data(), result.size(), random_source(start.seed, start.offset * numbers_per_counter<T>));
  return result;
}

template <class T, class At, class Operation> T fold(const expression<At>& formula, T init, Operation operation) {
  sycl::queue queue = *formula.extent.queue;
  return fetch<T>(queue, {}, [&](steps& list, T* result) {
    const auto load = [at = formula.at](size_t i) { return static_cast<T>(at(i)); };
    reduce(list, formula.extent.rows * formula.extent.columns, load, init, operation, store_to<T>{result});
  });
}

template <class At> size_t size_of_filled(const expression<At>& formula, const char* routine) {
  const size_t size = formula.extent.rows * formula.extent.columns;
  if (size == 0) checks(routine).fail("the operand is empty");
  return size;
}

} // namespace library

/// Uniform in [0, 1).
template <class T = float> array<T> randu(std::size_t rows, std::size_t columns = 1) {
  return library::random_array<T>(rows, columns, [](auto&&... arguments) { random_uniform(arguments...); });
}
/// With mean 0 and deviation 1.
template <class T = float> array<T> randn(std::size_t rows, std::size_t columns = 1) {
  return library::random_array<T>(rows, columns, [](auto&&... arguments) { random_normal(arguments...); });
}

template <class A, class B, library::if_formula<A, B> = 0> auto matmul(const A& left, const B& right) {
  using T = typename A::value_type;
  static_assert(std::is_same_v<T, typename B::value_type>,
                "the operands of matmul have the same type; use spoke::cast");
  const array<T> a = eval(left), b = eval(right);
  if (a.columns() != b.rows())
    library::checks("matmul").fail("left is " + a.formula().extent.shape() + ", but right is " +
                                   b.formula().extent.shape());
  if (a.queue() != b.queue()) library::checks("matmul").fail("the operands are on different queues");
  sycl::queue queue = a.queue();
  array<std::conditional_t<std::is_integral_v<T>, std::int32_t, T>> c(a.rows(), b.columns(), queue);
  blas::gemm(queue, 1, blas::row_major(a.data(), a.rows(), a.columns()),
             blas::row_major(b.data(), b.rows(), b.columns()), 0,
             blas::row_major(c.mutable_data(), c.rows(), c.columns()));
  return c;
}

template <class A, library::if_formula<A> = 0> auto transpose(const A& operand) {
  const auto a = eval(operand);
  sycl::queue queue = a.queue();
  array<typename A::value_type> result(a.columns(), a.rows(), queue);
  transpose(queue, a.data(), a.rows(), a.columns(), result.mutable_data());
  return result;
}

// These are of all elements, and compute a formula within their own kernel.

/// Integers and truth values add up in 64 bits.
template <class A, library::if_formula<A> = 0> auto sum(const A& operand) {
  using T = typename A::value_type;
  using Whole = std::conditional_t<std::is_same_v<T, std::uint64_t>, T, std::int64_t>;
  return library::fold(operand.formula(), std::conditional_t<std::is_integral_v<T>, Whole, library::accumulator<T>>{},
                       std::plus<>());
}
template <class A, library::if_formula<A> = 0> double mean(const A& operand) {
  const std::size_t size = library::size_of_filled(operand.formula(), "mean");
  return static_cast<double>(sum(operand)) / static_cast<double>(size);
}
template <class A, library::if_formula<A> = 0> auto min(const A& operand) {
  library::size_of_filled(operand.formula(), "min");
  return library::fold(operand.formula(), sycl::known_identity_v<sycl::minimum<>, typename A::value_type>,
                       sycl::minimum<>());
}
template <class A, library::if_formula<A> = 0> auto max(const A& operand) {
  library::size_of_filled(operand.formula(), "max");
  return library::fold(operand.formula(), sycl::known_identity_v<sycl::maximum<>, typename A::value_type>,
                       sycl::maximum<>());
}

/// A line for each row.
template <class A, library::if_formula<A> = 0> std::ostream& operator<<(std::ostream& out, const A& operand) {
  const auto a = eval(operand);
  const auto values = a.to_vector();
  for (std::size_t i = 0; i < a.size(); ++i) out << +values[i] << ((i + 1) % a.columns() == 0 ? '\n' : ' ');
  return out;
}

} // namespace spoke
