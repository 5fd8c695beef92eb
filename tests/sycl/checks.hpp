// What the host API's tests share.
#pragma once

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <condition_variable>
#include <mutex>
#include <numeric>
#include <string>
#include <vector>

using ints = std::vector<int>;

template <class T> struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) {
    String text;
    for (const T& value : values) text += toString(value) + " ";
    return text;
  }
};

/// Checks that a statement throws a sycl::exception with this code, whose message has these words.
#define CHECK_REFUSED(expected_code, words, ...)                                                                       \
  do {                                                                                                                 \
    try {                                                                                                              \
      __VA_ARGS__;                                                                                                     \
      FAIL_CHECK("nothing was thrown");                                                                                \
    } catch (const sycl::exception& refusal) {                                                                         \
      const std::string message = refusal.what();                                                                      \
      CHECK_MESSAGE((refusal.code() == sycl::errc::expected_code), message);                                           \
      CHECK_MESSAGE(message.find(words) != std::string::npos, message);                                                \
    }                                                                                                                  \
  } while (false)

inline ints counting(std::size_t count, int first = 0) {
  ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <class Buffer> ints contents(Buffer& buffer) {
  const sycl::host_accessor view(buffer, sycl::read_only);
  return {view.begin(), view.end()};
}

/// Steps with different digits do not commute. Tests share this kernel, since a driver takes long to build one.
inline sycl::event append_digit(sycl::queue& queue, sycl::buffer<int>& buffer, int digit) {
  return queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group);
    group.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { values[i] = values[i] * 10 + digit; });
  });
}

inline sycl::event append_digit(sycl::queue& queue, int* values, std::size_t count, int digit,
                                const std::vector<sycl::event>& after = {}) {
  return queue.parallel_for(count, after, [=](sycl::id<1> i) { values[i] = values[i] * 10 + digit; });
}

/// Shared memory that is freed with the test.
class shared_ints {
public:
  shared_ints(const sycl::queue& queue, std::size_t count, int value = 0) : values_(count, value, allocator(queue)) {}

  int* data() { return values_.data(); }
  int& operator[](std::size_t index) { return values_[index]; }
  ints copy() const { return {values_.begin(), values_.end()}; }

private:
  using allocator = sycl::usm_allocator<int, sycl::usm::alloc::shared>;
  std::vector<int, allocator> values_;
};

/// Holds a host task back until the test lets it go.
class gate {
public:
  void open() {
    const std::lock_guard lock(mutex_);
    is_open_ = true;
    opened_.notify_all();
  }
  void pass() {
    std::unique_lock lock(mutex_);
    opened_.wait(lock, [this] { return is_open_; });
  }
  sycl::event block(sycl::queue& queue) {
    return queue.submit([this](sycl::handler& group) { group.host_task([this] { pass(); }); });
  }

private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool is_open_ = false;
};

inline bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete;
}
