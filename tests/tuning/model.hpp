// Runs each launch on the device and in a copy of its memory on the host, one work-item after another.
#pragma once

#include "tests/support/on_device.hpp"

#include <random>

namespace tuning_test {

using Word = std::uint32_t;

/// A stretch of the arrays, which the model counts as one.
struct Span {
  std::size_t start, count;

  bool overlaps(const Span& other) const { return start < other.start + other.count && other.start < start + count; }
};

class Model {
public:
  static constexpr std::size_t arrays = 4, array_words = 8192;

  explicit Model(unsigned seed) : random_(seed), expected_(arrays * array_words) {
    for (Word& word : expected_) word = random_();
    for (std::size_t a = 0; a < arrays; ++a) {
      device_[a] = sycl::malloc_device<Word>(array_words, queue);
      queue.copy(&expected_[a * array_words], device_[a], array_words);
    }
    queue.wait();
  }
  Model(const Model&) = delete;
  ~Model() {
    for (Word* array : device_) sycl::free(array, queue);
  }

  std::size_t below(std::size_t bound) { return random_() % bound; }
  template <class T> T one_of(std::initializer_list<T> values) { return values.begin()[below(values.size())]; }

  Span any(std::size_t count) {
    return {below(arrays) * array_words + one_of<std::size_t>({0, 0, 0, 0, 0, 0, 1, 16}), count};
  }
  /// Work-items that write `written` could not read an overlapping span without a race.
  Span apart_from(const Span& written, std::size_t count) {
    for (;;)
      if (const Span span = any(count); !span.overlaps(written)) return span;
  }
  Span same_or_apart(const Span& written) { return below(3) == 0 ? written : apart_from(written, written.count); }

  Word* on_device(const Span& span) const { return device_[span.start / array_words] + span.start % array_words; }
  Word* on_host(const Span& span) { return &expected_[span.start]; }

  /// body(id, pointers...) for each id.
  template <int D, class Body, class... Spans> void launch(sycl::range<D> range, Body body, Spans... spans) {
    [&](auto*... pointers) {
      queue.parallel_for(range, [=](sycl::id<D> id) { body(id, pointers...); });
    }(on_device(spans)...);
    for_each_id(range, [&](sycl::id<D> id) { body(id, on_host(spans)...); });
  }

  template <int D, class Function> static void for_each_id(sycl::range<D> range, Function function) {
    for (std::size_t i = 0; i < range.size(); ++i) {
      sycl::id<D> id;
      std::size_t rest = i;
      for (int d = D - 1; d >= 0; rest /= range[d--]) id[d] = rest % range[d];
      function(id);
    }
  }

  void check(const Span& span) {
    std::vector<Word> found(span.count);
    queue.copy(on_device(span), found.data(), span.count).wait_and_throw();
    const auto wrong = std::mismatch(found.begin(), found.end(), on_host(span)).first;
    CAPTURE(span.start);
    REQUIRE(wrong - found.begin() == found.size());
  }
  void check_all() {
    for (std::size_t a = 0; a < arrays; ++a) check({a * array_words, array_words});
  }

  sycl::queue queue{sycl::property::queue::in_order()};

private:
  std::mt19937 random_;
  std::vector<Word> expected_;
  std::array<Word*, arrays> device_{};
};

} // namespace tuning_test
