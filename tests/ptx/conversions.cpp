// cvt, between every pair of types.
#include "tests/ptx/rows.hpp"

#include <cmath>

// NOLINTBEGIN(performance-inefficient-string-concatenation): PTX is put together from pieces.
namespace {

const std::string integers = "u8 s8 u16 s16 u32 s32 u64 s64", reals = "f16 bf16 f32 f64";

Real whole(Real x, int rounding) {
  return exactly(rounding, [&] { return std::nearbyint(x); });
}

} // namespace

TEST_CASE("conversions between integers") {
  Rows rows;
  for (const Type& to : types(integers))
    for (const Type& from : types(integers)) {
      rows("cvt." + to + "." + from, to, {from}, [](Operands x) { return x[0]; });
      if (to.least() > from.least() || to.greatest() < from.greatest())
        rows("cvt.sat." + to + "." + from, to, {from}, [=](Operands x) { return clamped(x[0], to); });
    }
  rows("cvt.s8.s32 d, a;", "s32", {"s32"}, [](Operands x) { return Type("s8").wrapped(x[0]); });
  rows("cvt.u32.u16 d, a;", "u32", {"s32"}, [](Operands x) { return x[0] & 0xFFFF; });
  for (const Type& to : types("u8 s8 u16 s16"))
    rows("cvt.pack.sat." + to + (to.bits == 8 ? ".s32.b32" : ".s32"), "b32",
         std::vector<Type>(to.bits == 8 ? 3 : 2, "s32"), [=](Operands x) {
           return packed(2, to.bits, [&](unsigned i) { return clamped(x[1 - i], to); }) | (x[2] & 0xFFFF) << 16;
         });
  rows.check();
}

TEST_CASE("conversions between integers and floats") {
  Rows rows;
  unsigned turn = 0;
  for (const Type& integer : types(integers))
    for (const Type& real : types(reals))
      for (const auto& [name, rounding] : roundings) {
        // The small types take the roundings in turn.
        if ((integer.bits < 32 || real.bits < 32) && ++turn % 3 != 0) continue;
        rows("cvt" + name + "." + real + "." + integer, real, {integer},
             [=](Operands x) { return real.encode(static_cast<Real>(x[0]), rounding); });
        rows("cvt" + name + "i." + integer + "." + real, integer, {real}, [=](Operands x) -> Int {
          const Real value = real.decode(x[0]);
          if (std::isnan(value)) return real.bits == 64 || integer.bits == 64 ? Int{1} << (integer.bits - 1) : 0;
          return clamped(static_cast<Int>(whole(std::clamp<Real>(value, -0x1p65, 0x1p65), rounding)), integer);
        });
      }
  rows.check();
}

TEST_CASE("conversions between floats") {
  Rows rows;
  for (const Type& to : types(reals))
    for (const Type& from : types(reals))
      for (const auto& [name, rounding] : roundings) {
        const std::string pair = "." + to + "." + from;
        if (to.name == from.name)
          rows("cvt" + name + "i" + pair, to, {from},
               [=](Operands x) { return to.encode(whole(from.decode(x[0]), rounding)); });
        else if (to.bits <= from.bits || rounding == FE_TONEAREST)
          rows("cvt" + (to.bits <= from.bits ? name : "") + pair, to, {from},
               [=](Operands x) { return to.encode(from.decode(x[0]), rounding); });
      }
  const Type f32 = "f32", f64 = "f64";
  rows("cvt.ftz.f32.f32", f32, {f32}, [=](Operands x) { return f32.flushed(x[0]); });
  rows("cvt.sat.f32.f32", f32, {f32},
       [=](Operands x) { return f32.encode(f32.decode(x[0]) > 0 ? std::min<Real>(f32.decode(x[0]), 1) : 0); });
  rows("cvt.rpi.ftz.s32.f32", "s32", {f32}, [=](Operands x) -> std::optional<Int> {
    return std::fabs(f32.decode(x[0])) < 1e9 ? std::optional(static_cast<Int>(std::ceil(f32.decode(f32.flushed(x[0])))))
                                             : std::nullopt;
  });
  rows("cvt.rn.ftz.f32.f64", f32, {f64}, [=](Operands x) { return f32.flushed(f32.encode(f64.decode(x[0]))); });
  rows("cvt.ftz.f64.f32", f64, {f32}, [=](Operands x) { return f64.encode(f32.decode(f32.flushed(x[0]))); });
  for (const Type& to : types("f16x2 bf16x2")) {
    const auto add = [&](const std::string& modifiers, const std::function<Int(Real)>& convert) {
      rows("cvt" + modifiers + "." + to + ".f32", to, {f32, f32},
           [=](Operands x) { return packed(2, 16, [&](unsigned i) { return convert(f32.decode(x[1 - i])); }); });
    };
    const Real largest = to.decode(to.encode(1e99L, FE_TOWARDZERO));
    add(".rz", [=](Real x) { return to.encode(x, FE_TOWARDZERO); });
    add(".rn.relu", [=](Real x) { return to.encode(x <= 0 ? 0 : x); });
    add(".rn.satfinite", [=](Real x) { return to.encode(std::clamp(x, -largest, largest)); });
  }
  rows("cvt.rna.tf32.f32", f32, {f32},
       [=](Operands x) { return std::isnan(f32.decode(x[0])) ? x[0] : (x[0] + 0x1000) & ~0x1FFF; });
  rows.check();
}
// NOLINTEND(performance-inefficient-string-concatenation)
