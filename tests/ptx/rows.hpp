// Runs instructions on edge values and on random ones, and compares the results with the host's.
#pragma once

#include "tests/ptx/numbers.hpp"

#include <doctest/doctest.h>

#include <array>
#include <optional>

using Operands = const std::array<Int, 4>&;

struct Row {
  /// An instruction with no operands; or statements that leave their result in `d`, from `a`, `b`, `c` and `e`.
  std::string code;
  Type result;
  std::vector<Type> operands;
  /// Nothing where PTX does not say.
  std::function<std::optional<Int>(Operands)> expected;
  /// How far a real result may be off: in units of its last place, or else by this much.
  unsigned ulps = 0;
  Real absolute_error = 0;
};

class Rows {
public:
  void operator()(std::string code, Type result, std::vector<Type> operands, decltype(Row::expected) expected,
                  unsigned ulps = 0, Real absolute_error = 0) {
    rows_.push_back(
        {std::move(code), std::move(result), std::move(operands), std::move(expected), ulps, absolute_error});
  }
  void check() const;

private:
  std::vector<Row> rows_;
};

inline Int clamped(Int value, const Type& type) { return std::clamp(value, type.least(), type.greatest()); }
inline bool bit(Int value, Int index) { return (value >> index & 1) != 0; }

/// Packs what `lane` gives for each index.
inline Int packed(unsigned lanes, unsigned bits, const std::function<Int(unsigned)>& lane) {
  Int all = 0;
  for (unsigned i = 0; i < lanes; ++i) all |= (lane(i) & ((Int{1} << bits) - 1)) << bits * i;
  return all;
}
