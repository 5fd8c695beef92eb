// Linear arithmetic that gives up wherever the machine's would wrap differently.
#include "spirv/tune/affine.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace spoke::spirv {
namespace {

using Value = std::optional<Affine>;

std::int64_t sign_extend(std::uint64_t word, Word bits) {
  return static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits);
}

std::uint64_t zero_extend(std::int64_t number, Word bits) {
  return static_cast<std::uint64_t>(number) << (64 - bits) >> (64 - bits);
}

Value sum(Affine left, const Affine& right) {
  bool overflows = __builtin_add_overflow(left.base, right.base, &left.base);
  for (std::size_t i = 0; i < left.steps.size(); ++i)
    overflows |= __builtin_add_overflow(left.steps[i], right.steps[i], &left.steps[i]);
  return overflows ? Value() : left;
}

Value scaled(Affine value, std::int64_t factor) {
  bool overflows = __builtin_mul_overflow(value.base, factor, &value.base);
  for (std::int64_t& step : value.steps) overflows |= __builtin_mul_overflow(step, factor, &step);
  return overflows ? Value() : value;
}

/// The number that the bits stand for, which must be the same linear function for all work-items.
Value read_as(bool is_signed, const Affine& value, Word bits, const Grid& grid) {
  Affine number = value;
  number.base = is_signed ? sign_extend(value.base, bits) : static_cast<std::int64_t>(zero_extend(value.base, bits));
  const auto interval = interval_of(number, grid);
  if (!interval) return std::nullopt;
  const auto fits = [&](std::int64_t end) {
    return is_signed ? sign_extend(end, bits) == end : end >= 0 && std::cmp_equal(zero_extend(end, bits), end);
  };
  return fits(interval->least) && fits(interval->most) ? number : Value();
}

/// How many of the low bits are the same for all work-items.
int fixed_low_bits(const Affine& value) {
  std::uint64_t all = 0;
  for (const std::int64_t step : value.steps) all |= static_cast<std::uint64_t>(step);
  return std::countr_zero(all);
}

Value shifted_right(Value value, std::int64_t count) {
  if (!value || fixed_low_bits(*value) < count) return std::nullopt;
  value->base >>= count;
  for (std::int64_t& step : value->steps) step >>= count;
  return value;
}

/// Compilers write a narrow cast, and rounding down, as a mask.
Value masked(const Affine& value, std::uint64_t mask, const Grid& grid) {
  const int top = std::bit_width(mask), low = std::min(fixed_low_bits(value), top);
  if (low == top) return Affine{static_cast<std::int64_t>(value.base & mask)};
  if (std::popcount(mask >> low) != top - low) return std::nullopt;
  Value number = read_as(false, value, top, grid);
  if (number) number->base &= static_cast<std::int64_t>(mask);
  return number;
}

Value apply(const Term& term, const Affine& left, const Affine& right, const Grid& grid) {
  using enum Op;
  switch (term.op) {
  case OpUConvert:
  case OpSConvert:
    return term.bits <= term.operand_bits ? left : read_as(term.op == OpSConvert, left, term.operand_bits, grid);
  case OpIAdd: return sum(left, right);
  case OpISub: {
    const Value negated = scaled(right, -1);
    return negated ? sum(left, *negated) : Value();
  }
  default: break;
  }
  const bool commutes = term.op == OpIMul || term.op == OpBitwiseAnd || term.op == OpBitwiseOr;
  if (!right.is_constant()) return commutes && left.is_constant() ? apply(term, right, left, grid) : Value();
  const std::uint64_t pattern = zero_extend(right.base, term.bits);
  if (term.op == OpIMul) return scaled(left, sign_extend(pattern, term.bits));
  if (term.op == OpBitwiseAnd) return masked(left, pattern, grid);
  if (term.op == OpBitwiseOr) {
    if (static_cast<int>(std::bit_width(pattern)) > fixed_low_bits(left)) return std::nullopt;
    return Affine{left.base | static_cast<std::int64_t>(pattern), left.steps};
  }
  if (pattern >= std::min<Word>(term.bits, 63)) return std::nullopt;
  if (term.op == OpShiftLeftLogical) return scaled(left, std::int64_t{1} << pattern);
  return shifted_right(read_as(term.op == OpShiftRightArithmetic, left, term.bits, grid),
                       static_cast<std::int64_t>(pattern));
}

Value builtin(spv::BuiltIn which, Word dimension, const Grid& grid) {
  using enum spv::BuiltIn;
  const std::int64_t size = grid.at(dimension), count = grid.at(dimension + 3);
  Affine value;
  switch (which) {
  case GlobalInvocationId:
    value.steps[dimension] = 1;
    value.steps[dimension + 3] = size;
    break;
  case LocalInvocationId: value.steps[dimension] = 1; break;
  case WorkgroupId: value.steps[dimension + 3] = 1; break;
  case WorkgroupSize: value.base = size; break;
  case NumWorkgroups: value.base = count; break;
  case GlobalSize: value.base = size * count; break;
  case GlobalOffset: break;
  default: return std::nullopt;
  }
  for (std::size_t i = 0; i < grid.size(); ++i)
    if (grid[i] == 1) value.steps[i] = 0;
  return value;
}

} // namespace

std::optional<Interval> interval_of(const Affine& value, const Grid& grid) {
  Interval interval{value.base, value.base};
  for (std::size_t i = 0; i < grid.size(); ++i) {
    std::int64_t reach = 0;
    std::int64_t& end = value.steps[i] < 0 ? interval.least : interval.most;
    if (__builtin_mul_overflow(value.steps[i], grid[i] - 1, &reach) || __builtin_add_overflow(end, reach, &end))
      return std::nullopt;
  }
  return interval;
}

bool keeps_items_apart(const Grid& steps, const Grid& grid, std::uint64_t width) {
  std::array<std::pair<std::uint64_t, std::uint64_t>, std::tuple_size_v<Grid>> axes{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < grid.size(); ++i)
    if (const auto step = static_cast<std::uint64_t>(steps[i]); grid[i] > 1)
      axes[count++] = {steps[i] < 0 ? 0 - step : step, grid[i] - 1};
  std::ranges::sort(std::span(axes).first(count));
  // Each step must clear all that the shorter ones cover.
  for (const auto& [step, turns] : std::span(axes).first(count)) {
    std::uint64_t reach = 0;
    if (step < width || __builtin_mul_overflow(step, turns, &reach) || __builtin_add_overflow(width, reach, &width))
      return false;
  }
  return true;
}

void evaluate(std::span<const Term> terms, std::span<const std::uint64_t> arguments, const Grid& grid,
              std::vector<std::optional<Affine>>& values) {
  values.resize(terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    switch (term.kind) {
    case Term::Kind::constant: values[i] = Affine{sign_extend(term.value, term.bits)}; break;
    case Term::Kind::argument: values[i] = Affine{sign_extend(arguments[term.value], term.bits)}; break;
    case Term::Kind::builtin: values[i] = builtin(static_cast<spv::BuiltIn>(term.value), term.left, grid); break;
    case Term::Kind::operation: {
      const Value &left = values[term.left], &right = values[term.right];
      values[i] = left && right ? apply(term, *left, *right, grid) : Value();
      break;
    }
    }
  }
}

} // namespace spoke::spirv
