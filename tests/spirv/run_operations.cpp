// Each operation on every pair of some awkward values, against the host.
#include "tests/spirv/driver.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <doctest/doctest.h>

using namespace spoke::test;
using std::uint64_t;

namespace {

template <class T> struct Case {
  /// Defines @r from %a and %b. $ stands for their type, and other ids that start with @ are the case's own.
  std::string code;
  const char* result_type;
  uint64_t (*expected)(T a, T b);
};

template <class T> uint64_t bits(T value) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<std::uint32_t>(value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<uint64_t>(value);
  else if constexpr (std::is_same_v<T, bool>)
    return value;
  else
    return static_cast<std::make_unsigned_t<T>>(value);
}

bool is_nan(uint64_t value, const std::string& type) {
  if (type == "f32") return std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(value)));
  return type == "f64" && std::isnan(std::bit_cast<double>(value));
}

template <class T> void check_cases(const std::vector<T>& values, std::vector<Case<T>> cases) {
  if (skips_without(device_target().fp64, "double")) {
    if (std::is_same_v<T, double>) return;
    std::erase_if(cases, [](const Case<T>& row) { return row.code.find("f64") != std::string::npos; });
  }
  const std::string type = (std::is_integral_v<T> ? "u" : "f") + std::to_string(8 * sizeof(T));
  const std::string n = "%u64_" + std::to_string(values.size());
  std::string body = "%i = OpUDiv %u64 %id " + n + "; %j = OpUMod %u64 %id " + n + R"(
    %pi = OpInBoundsPtrAccessChain %global_u64 %in %i; %pa = OpBitcast %global_$ %pi; %a = OpLoad %$ %pa
    %pj = OpInBoundsPtrAccessChain %global_u64 %in %j; %pb = OpBitcast %global_$ %pj; %b = OpLoad %$ %pb;)";
  for (std::size_t row = 0; row < cases.size(); ++row)
    body += replaced(cases[row].code + "; put " + cases[row].result_type + " @r " + std::to_string(row) + ";", "@",
                     "%c" + std::to_string(row));
  Numbers input(values.size() * values.size());
  std::ranges::transform(values, input.begin(), bits<T>);

  const auto output = run(kernel(replaced(body, "$", type)), input, cases.size(), device_target(), values.size());
  for (std::size_t row = 0; row < cases.size(); ++row) {
    const std::string result_type = replaced(cases[row].result_type, "$", type);
    std::string faults;
    for (std::size_t item = 0; item < input.size() && faults.size() < 200; ++item) {
      const T a = values[item / values.size()];
      const T b = values[item % values.size()];
      const uint64_t expected = cases[row].expected(a, b);
      const uint64_t found = output[row][item];
      if (found != expected && !(is_nan(found, result_type) && is_nan(expected, result_type)))
        faults += " (" + std::to_string(a) + ", " + std::to_string(b) + ") gave " + std::to_string(found) + ", not " +
                  std::to_string(expected);
    }
    CHECK_MESSAGE(faults.empty(), cases[row].code, faults);
  }
}

} // namespace

#define CASE(code, type, ...) {code, type, []([[maybe_unused]] T a, [[maybe_unused]] T b) { return bits(__VA_ARGS__); }}
#define BINARY(op, ...) CASE("@r = " #op " %$ %a %b", "$", static_cast<T>(__VA_ARGS__))
#define COMPARE(op, ...) CASE("@r = " #op " %bool %a %b", "bool", static_cast<bool>(__VA_ARGS__))
#define TEST(op, ...) CASE("@r = " #op " %bool %a", "bool", static_cast<bool>(__VA_ARGS__))
#define LIBRARY(call, ...) CASE("@r = OpExtInst %$ %std " call, "$", static_cast<T>(__VA_ARGS__))
// A divisor that is neither 0 nor -1, and a shift count within the width.
#define DIVIDE(op, ...)                                                                                                \
  CASE("@e = OpBitwiseOr %$ %b %$_3; @d = OpISub %$ @e %$_1; @r = " #op " %$ %a @d", "$", static_cast<T>(__VA_ARGS__))
#define SHIFT(op, ...)                                                                                                 \
  CASE("@n = OpBitwiseAnd %$ %b %$_" + std::to_string(width - 1) + "; @r = " #op " %$ %a @n", "$",                     \
       static_cast<T>(__VA_ARGS__))
// Runs on the vectors @u = (a, b, b, a) and @v = (b, a, a, a).
#define ON_VECTORS(code, type, ...)                                                                                    \
  CASE("@u = OpCompositeConstruct %$x4 %a %b %b %a; @v = OpCompositeConstruct %$x4 %b %a %a %a;" code, type,           \
       __VA_ARGS__)

TEST_CASE_TEMPLATE("integer operations wrap and mind their signs", T, std::uint8_t, std::uint16_t, std::uint32_t,
                   uint64_t) {
  using S = std::make_signed_t<T>;
  using Wide = __int128;
  using UnsignedWide = unsigned __int128;
  constexpr unsigned width = 8 * sizeof(T);
  constexpr T top = std::numeric_limits<T>::max();
  static constexpr Wide most = std::numeric_limits<S>::max();
  static constexpr auto divisor = [](T b) { return T((b | 3) - 1); };
  check_cases<T>(
      {0, 1, 7, 100, top / 2, top / 2 + 1, top - 5, top},
      {
          BINARY(OpIAdd, a + b),
          BINARY(OpISub, a - b),
          BINARY(OpIMul, uint64_t{a} * b),
          BINARY(OpBitwiseAnd, a & b),
          BINARY(OpBitwiseOr, a | b),
          BINARY(OpBitwiseXor, a ^ b),
          DIVIDE(OpUDiv, a / divisor(b)),
          DIVIDE(OpUMod, a % divisor(b)),
          DIVIDE(OpSDiv, S(a) / S(divisor(b))),
          DIVIDE(OpSRem, S(a) % S(divisor(b))),
          DIVIDE(OpSMod, (Wide{S(a) % S(divisor(b))} + S(divisor(b))) % S(divisor(b))),
          SHIFT(OpShiftLeftLogical, uint64_t{a} << b % width),
          SHIFT(OpShiftRightLogical, a >> b % width),
          SHIFT(OpShiftRightArithmetic, S(a) >> b % width),
          COMPARE(OpIEqual, a == b),
          COMPARE(OpINotEqual, a != b),
          COMPARE(OpULessThan, a < b),
          COMPARE(OpULessThanEqual, a <= b),
          COMPARE(OpUGreaterThan, a > b),
          COMPARE(OpUGreaterThanEqual, a >= b),
          COMPARE(OpSLessThan, S(a) < S(b)),
          COMPARE(OpSLessThanEqual, S(a) <= S(b)),
          COMPARE(OpSGreaterThan, S(a) > S(b)),
          COMPARE(OpSGreaterThanEqual, S(a) >= S(b)),
          CASE("@s = OpIAdd %$ %a %$_1; @r = OpSGreaterThan %bool @s %a", "bool", S(a + 1) > S(a)),
          CASE("@s = OpIMul %$ %a %b; @r = OpShiftRightLogical %$ @s %$_3", "$", T(T(uint64_t{a} * b) >> 3)),
          CASE("@s = OpNot %$ %a; @r = OpULessThan %bool @s %b", "bool", T(~a) < b),
          CASE("@s = OpSNegate %$ %a; @t = OpSNegate %$ @s; @r = OpISub %$ @s @t", "$", T(T(0) - a - a)),
          CASE("@s = OpISub %$ %a %b; @r = OpISub %$ %b @s", "$", T(b - (a - b))),
          CASE("@h = OpShiftRightArithmetic %$ %a %$_3; @s = OpShiftLeftLogical %$ @h %$_2; OpDecorate @s NoSignedWrap;"
               "@r = OpIAdd %$ @s %$_9; OpDecorate @r NoSignedWrap",
               "$", T((S(a) >> 3) * 4 + 9)),
          CASE("@c = OpSLessThan %bool %a %b; @n = OpLogicalNot %bool @c; @r = OpSelect %$ @n %a %b", "$",
               std::max(S(a), S(b))),
          CASE("@c = OpULessThan %bool %a %b; @d = OpSLessThan %bool %a %b; @e = OpLogicalNotEqual %bool @c @d;"
               "@f = OpLogicalAnd %bool @c @d; @r = OpLogicalOr %bool @e @f",
               "bool", a < b || S(a) < S(b)),
          CASE("@r = OpBitCount %$ %a", "$", std::popcount(a)),
          CASE("@r = OpConvertSToF %f32 %a", "f32", float(S(a))),
          CASE("@r = OpConvertUToF %f64 %a", "f64", double(a)),
          CASE(width == 64 ? "@t = OpUConvert %u8 %a; @r = OpSConvert %u64 @t" : "@r = OpSConvert %u64 %a", "u64",
               std::int64_t{std::conditional_t<width == 64, std::int8_t, S>(a)}),
          CASE(width == 8 ? "@r = OpCopyObject %u8 %a" : "@r = OpUConvert %u8 %a; OpDecorate @r SaturatedConversion",
               "u8", std::min<T>(a, 255)),
          LIBRARY("s_abs %a", S(a) < 0 ? T(0) - a : a),
          LIBRARY("s_abs_diff %a %b", S(a) < S(b) ? b - a : a - b),
          LIBRARY("s_min %a %b", std::min(S(a), S(b))),
          LIBRARY("u_max %a %b", std::max(a, b)),
          LIBRARY("s_add_sat %a %b", std::clamp(Wide{S(a)} + S(b), -most - 1, most)),
          LIBRARY("u_sub_sat %a %b", a > b ? a - b : 0),
          LIBRARY("s_mul_hi %a %b", Wide{S(a)} * S(b) >> width),
          LIBRARY("u_mul_hi %a %b", UnsignedWide{a} * b >> width),
          LIBRARY("clz %a", std::countl_zero(a)),
          LIBRARY("ctz %a", std::countr_zero(a)),
          LIBRARY("rotate %a %b", std::rotl(a, b % width)),
          ON_VECTORS("@c = OpSLessThan %boolx4 @u @v; @s = OpSelect %$x4 @c @u @v; @r = OpCompositeExtract %$ @s 1",
                     "$", std::min(S(a), S(b))),
          ON_VECTORS("@c = OpULessThan %boolx4 @u @v; @r = OpAny %bool @c", "bool", a != b),
          ON_VECTORS("@c = OpIEqual %boolx4 @u @v; @n = OpLogicalNot %boolx4 @c; @r = OpCompositeExtract %bool @n 0",
                     "bool", a != b),
          ON_VECTORS("@m = OpIMul %$x4 @u @v; @s = OpVectorShuffle %$x2 @u @m 1 7; @r = OpCompositeExtract %$ @s 1",
                     "$", T(uint64_t{a} * a)),
          ON_VECTORS("@i = OpBitwiseAnd %$ %a %$_3; @r = OpVectorExtractDynamic %$ @u @i", "$",
                     a % 4 == 1 || a % 4 == 2 ? b : a),
          ON_VECTORS("@i = OpBitwiseAnd %$ %a %$_3; @w = OpVectorInsertDynamic %$x4 @v %$_9 @i; @r = "
                     "OpCompositeExtract %$ @w 0",
                     "$", T(a % 4 == 0 ? 9 : b)),
          ON_VECTORS("@w = OpCompositeInsert %$x4 %$_9 @u 2; @s = OpISub %$x4 @w @u; @r = OpCompositeExtract %$ @s 2",
                     "$", T(9 - b)),
      });
}

TEST_CASE_TEMPLATE("float operations are exact and mind NaN", T, float, double) {
  using Limits = std::numeric_limits<T>;
  check_cases<T>(
      {0, T(-0.0), T(1) / 3, -2.5, 1 + Limits::epsilon(), T(3e9), -Limits::infinity(), Limits::quiet_NaN()},
      {
          BINARY(OpFAdd, a + b),
          BINARY(OpFSub, a - b),
          BINARY(OpFMul, a * b),
          BINARY(OpFDiv, a / b),
          BINARY(OpFRem, std::fmod(a, b)),
          COMPARE(OpFOrdEqual, a == b),
          COMPARE(OpFOrdNotEqual, a < b || a > b),
          COMPARE(OpFOrdLessThan, a < b),
          COMPARE(OpFOrdLessThanEqual, a <= b),
          COMPARE(OpFOrdGreaterThan, a > b),
          COMPARE(OpFOrdGreaterThanEqual, a >= b),
          COMPARE(OpFUnordEqual, !(a < b || a > b)),
          COMPARE(OpFUnordNotEqual, a != b),
          COMPARE(OpFUnordLessThan, !(a >= b)),
          COMPARE(OpFUnordLessThanEqual, !(a > b)),
          COMPARE(OpFUnordGreaterThan, !(a <= b)),
          COMPARE(OpFUnordGreaterThanEqual, !(a < b)),
          COMPARE(OpOrdered, !std::isunordered(a, b)),
          COMPARE(OpUnordered, std::isunordered(a, b)),
          TEST(OpIsNan, std::isnan(a)),
          TEST(OpIsInf, std::isinf(a)),
          TEST(OpIsFinite, std::isfinite(a)),
          TEST(OpIsNormal, std::isnormal(a)),
          TEST(OpSignBitSet, std::signbit(a)),
          CASE("@c = OpFOrdLessThan %bool %a %b; @r = OpLogicalNot %bool @c", "bool", !(a < b)),
          CASE("@n = OpFNegate %$ %a; @m = OpFNegate %$ @n; @r = OpFSub %$ @m %$_m2", "$", a + 2),
          CASE("@s = OpFAdd %$ %b %$_1; @r = OpFAdd %$ %a @s", "$", a + (b + 1)),
          // Fused, this would give the product's rounding error.
          CASE("@p = OpFMul %$ %a %b; @q = OpExtInst %$ %std fma %a %b %$_0; @r = OpFSub %$ @p @q", "$",
               [&] {
                 const volatile T product = a * b;
                 return product - std::fma(a, b, T(0));
               }()),
          CASE("@c = OpExtInst %$ %std fmax %a %$_m9; @r = OpConvertFToS %u64 @c", "u64",
               std::int64_t(std::fmax(a, -9))),
          CASE("@c = OpExtInst %$ %std fmax %a %$_1; @r = OpConvertFToU %u32 @c", "u32",
               std::uint32_t(std::fmax(a, 1))),
          CASE("@c = OpExtInst %$ %std fmax %a %$_m999; @r = OpConvertFToS %u8 @c; OpDecorate @r SaturatedConversion;"
               "OpDecorate @r FPRoundingMode RTN",
               "u8", std::int8_t(std::clamp<T>(std::floor(std::fmax(a, -999)), -128, 127))),
          CASE(sizeof(T) == 4 ? "@r = OpFConvert %f64 %a" : "@n = OpFConvert %f32 %a; @r = OpFConvert %f64 @n", "f64",
               double(float(a))),
          LIBRARY("sqrt %a", std::sqrt(a)),
          LIBRARY("copysign %a %b", std::copysign(a, b)),
          LIBRARY("ldexp %a %u32_4294967293", std::ldexp(a, -3)),
          CASE("@e = OpVariable %private_u32 Function; @f = OpExtInst %$ %std frexp %$_48 @e; @r = OpLoad %u32 @e",
               "u32", 6),
          ON_VECTORS(
              "@c = OpFUnordLessThan %boolx4 @u @v; @s = OpSelect %$x4 @c @u @v; @r = OpCompositeExtract %$ @s 0", "$",
              !(a >= b) ? a : b),
          ON_VECTORS("@c = OpIsNan %boolx4 @u; @r = OpAll %bool @c", "bool", std::isnan(a) && std::isnan(b)),
          ON_VECTORS("@s = OpVectorTimesScalar %$x4 @u %b; @r = OpCompositeExtract %$ @s 3", "$", a * b),
      });
}

TEST_CASE("constants keep every bit") {
  std::vector<std::pair<std::string, uint64_t>> constants{{"f32", 1},
                                                          {"f32", 0x80000000},
                                                          {"f32", 0x7F7FFFFF},
                                                          {"f32", 0xFF800000},
                                                          {"f32", 0x7FC12345},
                                                          {"f32", 0x3DCCCCCD},
                                                          {"f64", 1},
                                                          {"f64", 0x8000000000000000},
                                                          {"f64", 0x7FF0000000000000},
                                                          {"f64", 0xFFF8000000000123},
                                                          {"f64", 0x3FB999999999999A},
                                                          {"f64", 0x41CDCD64FFFF8000},
                                                          {"u64", 0x8000000000000000},
                                                          {"u32", 0x80000000}};
  if (skips_without(device_target().fp64, "double"))
    std::erase_if(constants, [](const auto& constant) { return constant.first == "f64"; });
  std::string body;
  for (std::size_t row = 0; row < constants.size(); ++row) {
    const auto& [type, value] = constants[row];
    std::string code = "@ = OpConstant %$ !" + std::to_string(value & UINT32_MAX);
    if (type.ends_with("64")) code += " !" + std::to_string(value >> 32U);
    code += "; put $ @ " + std::to_string(row) + ";";
    body += replaced(replaced(code, "$", type), "@", "%k" + std::to_string(row));
  }
  const auto output = run(kernel(body), {0}, constants.size());
  for (std::size_t row = 0; row < constants.size(); ++row) CHECK(output[row][0] == constants[row].second);
}
