// The integer, common, geometric and relational functions, and how calls with mixed arguments resolve.
#include "checks.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <complex>

using namespace kernel_test;
using sycl::float2, sycl::float3, sycl::float4, sycl::int2;
using i8 = std::int8_t;
using u8 = std::uint8_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

namespace {

bool near(float a, float b) { return std::fabs(a - b) <= 1e-5F * std::fabs(b); }

} // namespace

TEST_CASE("integer functions are exact at the limits of each width") {
  on_host_and_device([](Checks opaque) {
    EXPECT(sycl::abs(opaque(-7)) == 7 && sycl::abs(opaque(7U)) == 7U && is<short>(sycl::abs(short{-1})));
    EXPECT(sycl::abs_diff(opaque(3U), 10U) == 7U && sycl::abs_diff(opaque(i8{-100}), i8{20}) == 120);
    EXPECT(sycl::add_sat(opaque(INT_MAX), 1) == INT_MAX && sycl::add_sat(opaque(u8{200}), u8{100}) == 255);
    EXPECT(sycl::sub_sat(opaque(1UL), 2UL) == 0 && sycl::sub_sat(opaque(i8{-100}), i8{100}) == -128);
    EXPECT(sycl::mad_sat(opaque(1 << 20), -(1 << 20), 5) == INT_MIN &&
           sycl::mad_sat(opaque(~u64{0}), u64{2}, u64{0}) == ~u64{0});
    EXPECT(sycl::hadd(opaque(INT_MAX), INT_MAX - 1) == INT_MAX - 1 && sycl::rhadd(opaque(~0U), ~0U - 1) == ~0U);
    EXPECT(sycl::hadd(opaque(-3), 0) == -2 && sycl::rhadd(opaque(-3), 0) == -1);
    EXPECT(sycl::mul_hi(opaque(~u64{0}), u64{16}) == 15 && sycl::mul_hi(opaque(-1), 16) == -1);
    EXPECT(sycl::mad_hi(opaque(0x80000000U), 6U, 4U) == 7U && sycl::mul_hi(opaque(short{-32768}), short{4}) == -2);
    EXPECT(sycl::mul24(opaque(-1000), 3000) == -3000000 && sycl::mad24(opaque(1000U), 3000U, 1U) == 3000001U);
    EXPECT(sycl::clz(opaque(u8{1})) == 7 && sycl::clz(opaque(0)) == 32 && sycl::clz(opaque(i64{1} << 40)) == 23);
    EXPECT(sycl::ctz(opaque(short{0})) == 16 && sycl::ctz(opaque(u64{1} << 40)) == 40 &&
           sycl::clz(opaque(i8{-1})) == 0);
    EXPECT(sycl::popcount(opaque(i8{-1})) == 8 && sycl::popcount(opaque(~u64{1})) == 63);
    EXPECT(sycl::rotate(opaque(u8{0x81}), u8{1}) == 3 && sycl::rotate(opaque(1), opaque(-1)) == INT_MIN);
    EXPECT(sycl::rotate(opaque(u64{5}), opaque(u64{64})) == 5);
    EXPECT(sycl::upsample(opaque(i8{-1}), u8{2}) == -254 && sycl::upsample(opaque(1U), 2U) == 0x100000002U);
    EXPECT(holds(sycl::clamp(sycl::int3(opaque(-5), 2, 9), 0, 4), 0, 2, 4));
    EXPECT(holds(sycl::min(sycl::muint2(opaque(~0U), 1), 3U), 3, 1) &&
           holds(sycl::max(int2(opaque(-1), 5), int2(0)), 0, 5));
  });
}

TEST_CASE("common, geometric and relational functions follow the specification") {
  on_host_and_device([](Checks opaque) {
    const float nan = opaque(NAN);
    const float inf = opaque(INFINITY);
    const float4 v{opaque(-2.F), opaque(0.F), opaque(0.5F), opaque(3.F)};
    EXPECT(holds(sycl::clamp(v, 0, 1), 0, 0, 0.5F, 1) && holds(sycl::step(0.5F, v), 0, 0, 1, 1));
    EXPECT(holds(sycl::sign(v), -1, 0, 1, 1) && sycl::sign(nan) == 0 && sycl::signbit(sycl::sign(opaque(-0.F))));
    EXPECT(holds(sycl::mix(v, float4(4), 0.5F), 1, 2, 2.25F, 3.5F) &&
           holds(sycl::smoothstep(0.F, 1.F, v), 0, 0, 0.5F, 1));
    EXPECT(near(sycl::degrees(v.w()), 171.88734F) && near(sycl::radians(v.w()), 0.05235988F));

    const float3 p{opaque(2.F), opaque(3.F), opaque(6.F)};
    EXPECT(sycl::dot(p, p) == 49 && sycl::dot(v.lo(), v.hi()) == -1 && sycl::dot(p.x(), p.y()) == 6);
    EXPECT(holds(sycl::cross(p, float3(1, 0, 0)), 0, 6, -3) &&
           holds(sycl::cross(v, float4(0, 1, 0, 9)), -0.5F, 0, -2, 0));
    EXPECT(near(sycl::length(p), 7) && near(sycl::fast_length(p), 7) && near(sycl::length(v.x()), 2));
    EXPECT(near(sycl::length(p * 1e30F), 7e30F) && near(sycl::length(p * 1e-30F), 7e-30F));
    EXPECT(near(sycl::distance(p, -p), 14) &&
           near(sycl::fast_distance(sycl::mfloat2(p.y(), 0), sycl::mfloat2(0, 4)), 5));
    EXPECT(near(sycl::normalize(p).z(), 6.F / 7) && near(sycl::normalize(p * 1e30F).z(), 6.F / 7));
    EXPECT(holds(sycl::normalize(p * 0), 0, 0, 0) && holds(sycl::fast_normalize(p * 0), 0, 0, 0));
    EXPECT(near(sycl::normalize(float2(-inf, 5)).x(), -1) && near(sycl::fast_normalize(p).x(), 2.F / 7));

    const float4 odd{nan, -inf, opaque(1e-40F), 1};
    EXPECT(holds(sycl::isnan(odd), -1, 0, 0, 0) && holds(sycl::isinf(odd), 0, -1, 0, 0));
    EXPECT(holds(sycl::isfinite(odd), 0, 0, -1, -1) && holds(sycl::isnormal(odd), 0, 0, 0, -1));
    EXPECT(holds(sycl::isnotequal(odd, float4(1)), -1, -1, -1, 0) &&
           holds(sycl::islessgreater(odd, float4(1)), 0, -1, -1, 0));
    EXPECT(holds(sycl::isless(odd, v), 0, -1, -1, -1) && holds(sycl::isgreaterequal(odd, odd), 0, -1, -1, -1));
    EXPECT(sycl::isunordered(nan, 1.F) && !sycl::isordered(1.F, nan) && !sycl::isequal(nan, nan) &&
           is<bool>(sycl::isnan(nan)));
    EXPECT(holds(sycl::signbit(sycl::mfloat2(-inf, inf)), true, false));
    EXPECT(sycl::any(v < 0) == 1 && sycl::all(v < 0) == 0 && sycl::all(v < 9) == 1 && sycl::any(int2(opaque(1))) == 0);
    EXPECT(sycl::any(sycl::mint2(opaque(1), 2) == 2) && !sycl::all(sycl::mint2(opaque(1), 2) == 2));
    EXPECT(holds(sycl::select(v, float4(9), sycl::int4(-1, opaque(1), 0, INT_MIN)), 9, 0, 0.5F, 9));
    EXPECT(sycl::select(1, 2, opaque(true)) == 2 &&
           holds(sycl::select(sycl::mint2(1), sycl::mint2(2), sycl::mbool2(opaque(true), false)), 2, 1));
    EXPECT(sycl::bitselect(opaque(0xff00), 0x1234, 0x0ff0) == 0xf230 && sycl::bitselect(v.w(), -1.F, -0.F) == -3);
  });
}

TEST_CASE("maths functions with integer operands or a second result") {
  on_host_and_device([](Checks opaque) {
    const float x = opaque(-5.75F);
    float second = 0;
    int whole = 0;
    EXPECT(sycl::modf(x, &second) == -0.75F && second == -5);
    EXPECT(sycl::fract(x, sycl::private_ptr<float>(&second)) == 0.25F && second == -6);
    EXPECT(sycl::fract(opaque(-1e-20F), &second) == 0x1.fffffep-1F && sycl::modf(opaque(INFINITY), &second) == 0);
    EXPECT(sycl::frexp(x, &whole) == -0.71875F && whole == 3);
    EXPECT(sycl::remquo(x, 2.F, &whole) == 0.25F && whole == -3);
    EXPECT(sycl::remquo(x, 0.0625F, &whole) == 0 && whole == -92);
    EXPECT(sycl::remquo(opaque(-1000.5F), -1.F, &whole) == -0.5F && whole > 0 && whole % 128 == 104);
    EXPECT(sycl::remquo(opaque(0x1.fp127F), 0x1p127F, &whole) == -0x1p123F && whole == 2);
    EXPECT(near(sycl::sincos(x, &second), 0.50827908F) && near(second, 0.86119242F));
    EXPECT(near(sycl::lgamma_r(opaque(-0.5F), &whole), 1.2655121F) && whole == -1);
    EXPECT(near(sycl::lgamma_r(opaque(-1.5F), &whole), 0.86004702F) && whole == 1);
    int2 exponents;
    EXPECT(holds(sycl::frexp(float2(x, 1), &exponents), -0.71875F, 0.5F) && holds(exponents, 3, 1));
    EXPECT(holds(sycl::ldexp(float2(x, 1), int2(2, -1)), -23, 0.5F) && holds(sycl::ldexp(float2(x, 1), 1), -11.5F, 2));
    EXPECT(near(sycl::pown(x, 3), -190.109375F) && near(sycl::rootn(opaque(-27.F), 3), -3));
    EXPECT(holds(sycl::ilogb(float2(x, opaque(0.F))), 2, FP_ILOGB0) && sycl::isnan(sycl::nan(opaque(3U))));
    EXPECT(sycl::nextafter(opaque(1.F), 2.F) == 1 + 0x1p-23F && sycl::nextafter(opaque(-1.F), 0.F) == -1 + 0x1p-24F);
    EXPECT(sycl::fmax(opaque(NAN), x) == x && sycl::isnan(sycl::powr(x, 2.F)) && sycl::sinpi(opaque(3.F)) == 0);
    EXPECT(sycl::fma(opaque(1 + 0x1p-12F), 1 + 0x1p-12F, -1 - 0x1p-11F) == 0x1p-24F);
  });
}

TEST_CASE("mixed and unqualified calls resolve, and float stays float") {
  on_host_and_device([](Checks opaque) {
    const float f = opaque(4.F);
    EXPECT(is<float>(sycl::pow(f, 2)) && near(sycl::pow(f, 2), 16) && is<float>(sycl::fmax(0, f)) &&
           is<float>(sycl::abs(f)));
    EXPECT(is<float2>(sycl::fmin(float2(f), 1.0)) && is<float>(sycl::native::exp(1)) && is<float>(sycl::mad(f, 2, 1)));
    static_assert(std::is_same_v<decltype(sycl::pow(f, 2.0)), double> && sycl::min(2, 3) == 2);
    EXPECT(sycl::min<std::size_t>(opaque(3), 5) == 3 && sycl::max(sycl::id<1>(opaque(3)), std::size_t{5}) == 5);
    {
      using namespace sycl;
      EXPECT(is<float>(sqrt(f)) && near(rsqrt(f), 0.5F) && abs(opaque(-2)) == 2 && min(f, 1.F) == 1);
      using namespace std;
      EXPECT(near(sqrt(f), 2) && near(pow(f, 2.F), 16) && max(opaque(1), 2) == 2 && clamp(f, 0.F, 1.F) == 1 &&
             !isnan(f));
      EXPECT(holds(min(int2(opaque(1), 5), int2(3)), 1, 3) && holds(fabs(float2(-f)), 4, 4) && ldexp(f, 1) == 8);
      static_assert(is_same_v<decltype(pow(f, 2)), double>);
      static_assert(is_same_v<decltype(sqrt(2)), double>);
      static_assert(is_same_v<decltype(exp(complex<float>())), complex<float>> && plus<>()(1, 2) == 3);
      static_assert(is_same_v<decltype(distance(&f, &f)), ptrdiff_t>);
    }
  });
}
