// Counter-based random numbers: each is a function of a seed and of its place in the sequence alone.
#pragma once

#include <spoke/library/routine.hpp>

namespace spoke {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): 128 random bits for each counter. Kernels may call it too.
inline std::array<std::uint32_t, 4> philox(std::uint64_t seed, std::uint64_t counter, std::uint64_t stream = 0) {
  const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
  std::array<std::uint32_t, 4> words{low(counter), low(counter >> 32U), low(stream), low(stream >> 32U)};
  library::unroll<10>([&](std::uint32_t round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0], second = std::uint64_t{0xCD9E8D57} * words[2];
    words = {low(second >> 32U) ^ words[1] ^ (low(seed) + round * 0x9E3779B9U), low(second),
             low(first >> 32U) ^ words[3] ^ (low(seed >> 32U) + round * 0xBB67AE85U), low(first)};
  });
  return words;
}

namespace library {

struct generate_random;

template <class T> inline constexpr size_t numbers_per_counter = 16 / sizeof(T);

/// In [0, 1), with every bit of the significand random.
template <class T> T unit_number(const std::array<std::uint32_t, 4>& words, size_t i) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "random numbers are floats or doubles");
  if constexpr (sizeof(T) == 4)
    return static_cast<float>(static_cast<std::int32_t>(words[i] >> 8U)) * 0x1p-24F;
  else
    return static_cast<double>(
               static_cast<std::int64_t>((std::uint64_t{words[2 * i]} << 32U | words[2 * i + 1]) >> 11U)) *
           0x1p-53;
}

template <class T> struct uniform_numbers {
  T lower, upper, last;
  T operator()(const std::array<std::uint32_t, 4>& words, size_t i) const {
    // Rounding could otherwise reach the upper end.
    return std::min(sycl::fma(unit_number<T>(words, i), upper - lower, lower), last);
  }
};

/// Box and Muller's transform, on pairs.
template <class T> struct normal_numbers {
  T mean, deviation;
  T operator()(const std::array<std::uint32_t, 4>& words, size_t i) const {
    const T radius = sycl::sqrt(-2 * sycl::log(1 - unit_number<T>(words, i / 2 * 2))),
            turn = 2 * unit_number<T>(words, i / 2 * 2 + 1);
    return sycl::fma(radius * (i % 2 == 0 ? sycl::cospi(turn) : sycl::sinpi(turn)), deviation, mean);
  }
};

template <class T, class Numbers>
SPOKE_LAUNCHES void generate(steps& list, T* out, size_t n, std::uint64_t seed, std::uint64_t offset, Numbers numbers) {
  constexpr size_t each = numbers_per_counter<T>;
  const size_t skipped = offset % each;
  list.launch<generate_random>(sycl::range<1>(n == 0 ? 0 : divide_up(skipped + n, each)), [=](size_t block) {
    const auto words = philox(seed, offset / each + block);
    unroll<each>([&](size_t i) {
      const T number = numbers(words, i);
      if (const size_t at = block * each + i - skipped; at < n) out[at] = number;
    });
  });
}

} // namespace library
} // namespace spoke
