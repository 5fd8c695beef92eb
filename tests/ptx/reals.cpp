// Floating-point arithmetic and comparisons.
#include "tests/ptx/rows.hpp"

#include <cmath>

namespace {

using Reals = const std::array<Real, 3>&;

struct Operation {
  std::string name;
  unsigned operands;
  Real (*apply)(Reals);
};

const Operation sum{"add", 2, [](Reals x) { return x[0] + x[1]; }},
    difference{"sub", 2, [](Reals x) { return x[0] - x[1]; }}, product{"mul", 2, [](Reals x) { return x[0] * x[1]; }},
    fused{"fma", 3, [](Reals x) { return std::fma(x[0], x[1], x[2]); }},
    quotient{"div", 2, [](Reals x) { return x[0] / x[1]; }}, reciprocal{"rcp", 1, [](Reals x) { return 1 / x[0]; }},
    root{"sqrt", 1, [](Reals x) { return std::sqrt(x[0]); }};

/// Adds a row whose expected value heeds the rounding, .ftz, .sat and .relu among the modifiers.
void add(Rows& rows, const Operation& operation, const std::string& modifiers, const Type& type, unsigned ulps = 0,
         Real absolute_error = 0, Real largest = INFINITY) {
  const auto has = [&](const std::string& name) { return (modifiers + '.').find(name + '.') != std::string::npos; };
  int rounding = FE_TONEAREST;
  for (const auto& [name, mode] : roundings)
    if (has(name)) rounding = mode;
  const auto expected = [=, flushes = has(".ftz"), saturates = has(".sat"), rectifies = has(".relu"),
                         lane = type.lane()](Operands x) -> std::optional<Int> {
    if (std::fabs(lane.decode(x[0])) > largest) return {};
    return packed(type.lanes, type.bits, [&](unsigned index) {
      std::array<Real, 3> reals{};
      for (unsigned i = 0; i < operation.operands; ++i)
        reals[i] = lane.decode(flushes ? lane.flushed(x[i] >> type.bits * index) : x[i] >> type.bits * index);
      Real result = exactly(rounding, [&] { return operation.apply(reals); });
      if (saturates) result = result > 0 ? std::min<Real>(result, 1) : 0;
      if (rectifies && result <= 0) result = 0;
      return flushes ? lane.flushed(lane.encode(result, rounding)) : lane.encode(result, rounding);
    });
  };
  rows(operation.name + modifiers + "." + type, type, std::vector(operation.operands, type), expected, ulps,
       absolute_error);
}

/// -0 is below +0, and a number wins over NaN.
template <bool IsMax> Real extreme(Reals x) {
  if (x[0] == x[1]) return std::signbit(x[0]) == IsMax ? x[1] : x[0];
  return IsMax ? std::fmax(x[0], x[1]) : std::fmin(x[0], x[1]);
}

template <bool IsMax> void add_extremes(Rows& rows, const Type& type) {
  const std::string name = IsMax ? "max" : "min";
  add(rows, {name, 2, extreme<IsMax>}, "", type);
  if (type.bits == 64) return;
  add(rows, {name, 2, [](Reals x) -> Real { return std::isunordered(x[0], x[1]) ? NAN : extreme<IsMax>(x); }},
      type.name[0] == 'b' ? ".NaN" : ".ftz.NaN", type);
  add(rows,
      {name, 2,
       [](Reals x) {
         return extreme<IsMax>({std::fabs(x[0]), std::fabs(x[1])}) *
                (std::signbit(x[0]) != std::signbit(x[1]) ? -1 : 1);
       }},
      ".xorsign.abs", type);
}

struct Relation {
  std::string name;
  bool if_less, if_equal, if_greater, if_unordered = false;

  bool holds(const Type& type, Int x, Int y) const {
    const Real left = type.is_real() ? type.decode(x) : static_cast<Real>(x),
               right = type.is_real() ? type.decode(y) : static_cast<Real>(y);
    return left < right ? if_less : left == right ? if_equal : left > right ? if_greater : if_unordered;
  }
};

const Relation ordered[] = {{"eq", false, true, false}, {"ne", true, false, true},  {"lt", true, false, false},
                            {"le", true, true, false},  {"gt", false, false, true}, {"ge", false, true, true}};

} // namespace

TEST_CASE("floats are rounded exactly in each direction") {
  Rows rows;
  for (const Type& type : types("f32 f64"))
    for (const Operation& operation : {sum, difference, product, fused, quotient, reciprocal, root})
      for (const auto& [rounding, mode] : roundings) add(rows, operation, rounding, type);
  rows.check();
}

TEST_CASE(".ftz and .sat, and the 16-bit floats") {
  Rows rows;
  for (const Operation& operation : {sum, difference, product, fused}) {
    for (const char* modifiers : {".rn.ftz", ".sat.rz", ".ftz.rm.sat"}) add(rows, operation, modifiers, "f32");
    for (const Type& type : types("f16 f16x2 bf16 bf16x2")) add(rows, operation, ".rn", type);
    add(rows, operation, ".rn.ftz.sat", "f16x2");
  }
  for (const Operation& operation : {quotient, reciprocal, root}) add(rows, operation, ".rn.ftz", "f32");
  for (const Type& type : types("f16 bf16x2")) add(rows, fused, ".rn.relu", type);
  for (const Type& type : types("f32 f64")) add(rows, {"mad", 3, fused.apply}, ".rn", type);
  rows.check();
}

TEST_CASE("approximations are as close as PTX says") {
  Rows rows;
  add(rows, quotient, ".full", "f32", 2);
  add(rows, quotient, ".approx.ftz", "f32", 2);
  add(rows, reciprocal, ".approx", "f32", 1);
  add(rows, reciprocal, ".approx.ftz", "f64", 1);
  add(rows, root, ".approx", "f32", 2);
  for (const Type& type : types("f32 f64"))
    add(rows, {"rsqrt", 1, [](Reals x) { return 1 / std::sqrt(x[0]); }}, ".approx", type, 2);
  add(rows, {"sin", 1, [](Reals x) { return std::sin(x[0]); }}, ".approx", "f32", 0, 0x1p-21, 314);
  add(rows, {"cos", 1, [](Reals x) { return std::cos(x[0]); }}, ".approx.ftz", "f32", 0, 0x1p-21, 314);
  add(rows, {"lg2", 1, [](Reals x) { return std::log2(x[0]); }}, ".approx", "f32", 2, 0x1p-22);
  for (const Type& type : types("f32 f16 f16x2 bf16 bf16x2")) {
    add(rows, {"ex2", 1, [](Reals x) { return std::exp2(std::clamp<Real>(x[0], -200, 200)); }},
        type.name[0] == 'b' ? ".approx.ftz" : ".approx", type, 2);
    add(rows, {"tanh", 1, [](Reals x) { return std::tanh(x[0]); }}, ".approx", type, type.bits == 32 ? 8 : 1);
  }
  rows.check();
}

TEST_CASE("signs, extremes and classes of floats") {
  Rows rows;
  for (const Type& t : types("f16 f16x2 bf16 bf16x2 f32 f64")) {
    add(rows, {"neg", 1, [](Reals x) { return -x[0]; }}, t.bits == 32 ? ".ftz" : "", t);
    add(rows, {"abs", 1, [](Reals x) { return std::fabs(x[0]); }}, "", t);
    add_extremes<false>(rows, t);
    add_extremes<true>(rows, t);
    if (t.bits == 16) continue;
    add(rows, {"copysign", 2, [](Reals x) { return std::copysign(x[1], x[0]); }}, "", t);
    const auto test = [&](const std::string& name, bool (*holds)(Real, bool)) {
      rows("testp." + name + "." + t, "pred", {t},
           [=](Operands x) -> Int { return holds(t.decode(x[0]), t.flushed(x[0]) != x[0]); });
    };
    test("finite", [](Real x, bool) { return std::isfinite(x); });
    test("infinite", [](Real x, bool) { return std::isinf(x); });
    test("number", [](Real x, bool) { return !std::isnan(x); });
    test("notanumber", [](Real x, bool) { return std::isnan(x); });
    test("normal", [](Real x, bool is_subnormal) { return std::isfinite(x) && !is_subnormal; });
    test("subnormal", [](Real, bool is_subnormal) { return is_subnormal; });
  }
  rows.check();
}

TEST_CASE("comparisons and selections") {
  Rows rows;
  const auto compare = [&](const Relation& relation, const Type& t) {
    rows("setp." + relation.name + "." + t, "pred", {t, t},
         [=](Operands x) -> Int { return relation.holds(t, x[0], x[1]); });
  };
  for (const Type& t : types("u16 s16 u32 s32 u64 s64 f16 bf16 f32 f64"))
    for (const Relation& relation : ordered) {
      compare(relation, t);
      if (t.is_real() && t.name != "bf16")
        compare({relation.name + 'u', relation.if_less, relation.if_equal, relation.if_greater, true}, t);
    }
  for (const Relation& relation : {Relation{"lo", true, false, false},
                                   {"ls", true, true, false},
                                   {"hi", false, false, true},
                                   {"hs", false, true, true}})
    compare(relation, "u32");
  compare({"num", true, true, true}, "f32");
  compare({"nan", false, false, false, true}, "f64");
  compare(ordered[0], "b64");

  const Relation less = ordered[2];
  const Type f32 = "f32", f16x2 = "f16x2";
  const auto lane_is_less = [=](Operands x, unsigned i) {
    return less.holds("f16", f16x2.lane_of(x[0], i), f16x2.lane_of(x[1], i));
  };
  rows("setp.lt.and.s32 d, a, b, !c;", "pred", {"s32", "s32", "pred"},
       [](Operands x) -> Int { return x[0] < x[1] && x[2] == 0; });
  rows("setp.lt.or.s32 %p0|d, a, b, c;", "pred", {"s32", "s32", "pred"},
       [](Operands x) -> Int { return x[0] >= x[1] || x[2] != 0; });
  rows("setp.lt.xor.ftz.f32", "pred", {f32, f32, "pred"},
       [=](Operands x) -> Int { return less.holds(f32, f32.flushed(x[0]), f32.flushed(x[1])) ^ x[2]; });
  rows("setp.lt.f16x2 %p0|d, a, b;", "pred", {f16x2, f16x2}, [=](Operands x) -> Int { return lane_is_less(x, 1); });
  rows("set.lt.u32.s64", "u32", {"s64", "s64"}, [](Operands x) -> Int { return x[0] < x[1] ? -1 : 0; });
  for (const Type& t : types("f16 bf16 f32"))
    rows("set.lt." + t + ".f32", t, {f32, f32}, [=](Operands x) { return t.encode(less.holds(f32, x[0], x[1])); });
  rows("set.lt.f16x2.f16x2", f16x2, {f16x2, f16x2},
       [=](Operands x) { return packed(2, 16, [&](unsigned i) { return f16x2.encode(lane_is_less(x, i)); }); });
  rows("set.lt.u32.f16x2", "u32", {f16x2, f16x2},
       [=](Operands x) { return packed(2, 16, [&](unsigned i) { return -lane_is_less(x, i); }); });
  for (const Type& t : types("b16 s32 u64 f32 f64")) {
    rows("selp." + t, t, {t, t, "pred"}, [](Operands x) { return x[2] != 0 ? x[0] : x[1]; });
    rows("slct." + t + ".s32", t, {t, t, "s32"}, [](Operands x) { return x[2] >= 0 ? x[0] : x[1]; });
    rows("slct.ftz." + t + ".f32", t, {t, t, f32},
         [=](Operands x) { return f32.decode(f32.flushed(x[2])) >= 0 ? x[0] : x[1]; });
  }
  rows.check();
}
