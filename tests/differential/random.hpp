// Random numbers that are the same for a seed with every compiler and standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace differential {

/// The standard fixes the engine's output but not that of its distributions, so none of those is used.
class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t word() { return engine_(); }
  unsigned below(std::size_t limit) { return static_cast<unsigned>(word() % limit); }
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <class Range> auto pick(const Range& choices) { return std::begin(choices)[below(std::size(choices))]; }
  template <class T> T pick(std::initializer_list<T> choices) { return choices.begin()[below(choices.size())]; }

  /// A word that is often small or next to a power of two, where arithmetic has its special cases.
  std::uint64_t edgy_word() {
    if (percent(45)) return word();
    std::uint64_t value = below(20);
    if (percent(55)) {
      value = std::uint64_t{1} << (percent(60) ? pick({7U, 8U, 15U, 16U, 31U, 32U, 63U}) : below(64));
      value = value + below(3) - 1;
    }
    return percent(35) ? 0 - value : value;
  }

private:
  std::mt19937_64 engine_;
};

} // namespace differential
