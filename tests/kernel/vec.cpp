// vec, its swizzles, marray and half.
#define SYCL_SIMPLE_SWIZZLES
#include "checks.hpp"

#include <sstream>

using namespace kernel_test;
using sycl::float2, sycl::float3, sycl::float4, sycl::half, sycl::int2, sycl::int3, sycl::int4, sycl::rounding_mode;

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && float3::size() == 3 && float3::byte_size() == 16);
static_assert(sizeof(sycl::char2) == 2 && alignof(sycl::char2) == 2);
static_assert(sizeof(sycl::double16) == 128 && alignof(sycl::double16) == 64);
static_assert(sizeof(sycl::mfloat3) == 12 && alignof(sycl::mfloat3) == 4 && sizeof(half) == 2);
static_assert(std::is_trivial_v<float4> && std::is_standard_layout_v<float4> && std::is_trivial_v<half>);
static_assert(std::is_trivially_copyable_v<sycl::mint4>);
static_assert(!std::is_constructible_v<float4, float2, float> && !std::is_convertible_v<float, float4>);
static_assert(!std::is_convertible_v<float4, float> && !std::is_convertible_v<int4, float4>);
static_assert(std::is_same_v<decltype(sycl::vec{1.F, 2.F}), float2>);
static_assert(std::is_same_v<decltype(sycl::marray{1, 2, 3}), sycl::mint3>);
static_assert(int4(int2(1, 2), 3, 4)[1] == 2 && sycl::known_identity_v<sycl::multiplies<>, int2>[1] == 1);

TEST_CASE("vec constructs, computes and compares element by element") {
  on_host_and_device([](Checks opaque) {
    const int4 v{opaque(1), opaque(-2), opaque(3), opaque(40)};
    EXPECT(holds(int4{}, 0, 0, 0, 0) && holds(int3(v.w()), 40, 40, 40));
    EXPECT(holds(sycl::int8(v, 5, v.lo(), 6.5), 1, -2, 3, 40, 5, 1, -2, 6));
    EXPECT(holds(v + v * 2 - 1, 2, -7, 8, 119) && holds(100 / v, 100, -50, 33, 2) && holds(v % 3, 1, -2, 0, 1));
    EXPECT(holds((v << 1 | 1) ^ (v & 2), 3, -1, 5, 81) && holds(v >> 1, 0, -1, 1, 20));
    EXPECT(holds(-v, -1, 2, -3, -40) && holds(~v, -2, 1, -4, -41) && holds(!(v - 3), 0, 0, -1, 0));
    EXPECT(holds(v > 1, 0, 0, -1, -1) && holds(v == 3 || v < 0, 0, -1, -1, 0));
    const float2 f{opaque(1.5F), 2};
    EXPECT(holds(f * 2.0, 3, 4) && is<float2>(f * 2.0) && is<int2>(f < f));
    EXPECT(holds(sycl::uchar2(opaque(200), 1) + 100, 44, 101) && is<sycl::char2>(sycl::uchar2{} == 0));
    int4 w = v;
    EXPECT(holds(w++, 1, -2, 3, 40));
    EXPECT(holds(--w, 1, -2, 3, 40));
    EXPECT(holds(w *= v, 1, 4, 9, 1600));
    w = 7;
    w[opaque(2)] = 9;
    w.x() += 1;
    EXPECT(holds(w, 8, 7, 9, 7) && w.b() == 9 && w.s3() == 7);
    const sycl::vec<int, 1> single(opaque(5));
    const int scalar = single + 1;
    EXPECT(scalar == 6 && holds(v * single, 5, -10, 15, 200));
    EXPECT(holds(sycl::maximum<>()(v, int4(2)), 2, 2, 3, 40));

    int memory[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    int3 three;
    three.load(opaque(1), sycl::private_ptr<const int>(memory));
    three.store(0, sycl::raw_private_ptr<int>(memory));
    three.zyx().store(2, memory);
    EXPECT(holds(three, 3, 4, 5) && memory[2] == 5 && memory[3] == 3 && memory[6] == 5 && memory[8] == 3);

    EXPECT(holds(v.wzyx(), 40, 3, -2, 1) && holds(v.swizzle<sycl::elem::z, 2, 0>(), 3, 3, 1) && holds(v.ar(), 40, 1));
    EXPECT(holds(v.hi(), 3, 40) && holds(v.odd(), -2, 40) && holds(v.even(), 1, 3) && v.wzyx().hi().y() == 1);
    EXPECT(holds(v.xy() * v.zw() + int2(1), 4, -79) && holds(v * v.swizzle<2>(), 3, -6, 9, 120));
    w = v;
    w.xy() = w.yx();
    EXPECT(holds(w, -2, 1, 3, 40));
    w = w.wzyx();
    EXPECT(holds(w, 40, 3, 1, -2));
    w.hi() += w.lo();
    w.even()++;
    w.swizzle<1>() = 0;
    EXPECT(holds(w, 41, 0, 42, 1));
    w.xy() = v.xy();
    w.zw() = {7, 8};
    EXPECT(holds(w, 1, -2, 7, 8));
    three.hi() = int2(10, 11);
    three.odd() = int2(20, 21);
    EXPECT(holds(three, 3, 20, 10));

    const sycl::marray<int, 5> m(sycl::mint2(opaque(1), 2), 3, 4, opaque(-5));
    EXPECT(holds(m * m - 1, 0, 3, 8, 15, 24) && holds(m > 2, false, false, true, true, false));
    EXPECT(holds(~sycl::mbool2(true, false), true, true));
    EXPECT(is<sycl::marray<bool, 5>>(!m) && m.end() - m.begin() == 5 && holds(sycl::mfloat2(), 0, 0));
  });
}

TEST_CASE("vec converts in every rounding mode") {
  on_host_and_device([](Checks opaque) {
    const float4 f{opaque(2.5F), opaque(-2.5F), opaque(3.5F), opaque(-0.75F)};
    EXPECT(holds(f.convert<int>(), 2, -2, 4, -1));
    EXPECT(holds(f.convert<int, rounding_mode::rtz>(), 2, -2, 3, 0));
    EXPECT(holds(f.convert<int, rounding_mode::rte>(), 2, -2, 4, -1));
    EXPECT(holds(f.convert<short, rounding_mode::rtp>(), 3, -2, 4, 0));
    EXPECT(holds(f.convert<std::int64_t, rounding_mode::rtn>(), 2, -3, 3, -1));
    const int2 odd{opaque(16777219), opaque(-16777219)};
    EXPECT(holds(odd.convert<float>(), 16777220, -16777220));
    EXPECT(holds(odd.convert<float, rounding_mode::rtz>(), 16777218, -16777218));
    EXPECT(holds(odd.convert<float, rounding_mode::rtp>(), 16777220, -16777218));
    EXPECT(holds(odd.convert<float, rounding_mode::rtn>(), 16777218, -16777220));
    EXPECT(holds(sycl::uint2(opaque(~0U)).convert<float, rounding_mode::rtz>(), 0x1.fffffep31F, 0x1.fffffep31F));
    EXPECT(holds(int2(opaque(300), -1).convert<std::uint8_t>(), 44, 255));
    EXPECT(holds(f.xy().as<sycl::uint2>(), 0x40200000U, 0xc0200000U));
    EXPECT(sycl::bit_cast<std::uint32_t>(f.x()) == 0x40200000U);
  });
}

TEST_CASE("a vec of double narrows in the mode asked for" * needs_double()) {
  on_host_and_device([](Checks opaque) {
    const sycl::double2 fine{opaque(1 + 0x1p-40), opaque(-1e300)};
    EXPECT(holds(fine.convert<float, rounding_mode::rtp>(), 1 + 0x1p-23F, -0x1.fffffep127F));
  });
}

TEST_CASE("half rounds as IEEE 754 says and mixes with other types") {
  on_host_and_device([](Checks opaque) {
    using limits = std::numeric_limits<half>;
    const auto bits = [](half h) { return sycl::bit_cast<std::uint16_t>(h); };
    half h = opaque(1.5F);
    EXPECT(bits(h) == 0x3e00 && bits(-h) == 0xbe00 && bits(opaque(2049)) == 0x6800 && bits(opaque(1e5F)) == 0x7c00);
    EXPECT(h * h == 2.25F && h / 3 == 0.5F && 1 - h < 0 && h + limits::epsilon() / 2 == h);
    EXPECT(is<half>(h + h) && is<half>(h + 1) && is<float>(h + 1.F) && is<half>(sycl::sqrt(h)));
    EXPECT(h++ == 1.5F);
    EXPECT((h *= 2) == 5);
    EXPECT(--h == 4);
    EXPECT(bits(limits::max()) == 0x7bff && bits(limits::min()) == 0x0400 && bits(limits::denorm_min()) == 1);
    EXPECT(sycl::sqrt(h) == 2 && sycl::fmax(h, 7) == 7 && bits(sycl::nextafter(h, half(0))) == 0x43ff);
    EXPECT(sycl::isnormal(h) && !sycl::isnormal(half(opaque(0x1p-15F))) &&
           sycl::isnan(sycl::nan(opaque(std::uint16_t{1}))));
    EXPECT(sycl::length(sycl::half2(h * 75, h * 100)) == 500 && holds(sycl::half2(h, 1) > 2, -1, 0));
    const float2 between{opaque(2049.F), opaque(-1e6F)};
    EXPECT(holds(between.convert<half, rounding_mode::rtp>(), 2050, -65504));
    EXPECT(holds(between.convert<half, rounding_mode::rtz>(), 2048, -65504));
  });
}

TEST_CASE("half is hashed and streamed by value") {
  CHECK(std::hash<half>()(half(0.F)) == std::hash<half>()(half(-0.F)));
  std::stringstream text;
  text << half(0.25F);
  half read = 0;
  text >> read;
  CHECK(text.str() == "0.25");
  CHECK(read == 0.25F);
}
