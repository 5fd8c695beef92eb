// The instructions on half that C++ seldom leads to, on a device that is taken to lack the type.
#include "tests/spirv/driver.hpp"

#include <doctest/doctest.h>

using namespace spoke::test;
using Rows = std::vector<Numbers>;

TEST_CASE("a sum of halves is rounded to half") {
  const auto module = kernel(R"(
    %n = OpUConvert %u16 %x; %h = OpBitcast %f16 %n
    %sum = OpFAdd %f16 %h %f16_2048; %back = OpFSub %f16 %sum %f16_2048; put f16 %back 0)");
  // 0.5 is lost beside 2048, and 4 is not.
  for (const auto& target : {device_target(), plain_target()})
    CHECK(run(module, {0x3800, 0x4400}, 1, target)[0] == Numbers{0, 0x4400});
}

TEST_CASE("emulated half has vectors, tables, one rounding in fma, rounding modes and second results") {
  const auto output = run(kernel(R"(
    %n = OpUConvert %u16 %x; %h = OpBitcast %f16 %n
    %fused = OpExtInst %f16 %std fma %f16_3 %f16_683 %h
    %three = OpCompositeConstruct %f16x3 %h %f16_2 %f16_3; %squares = OpFMul %f16x3 %three %three
    %negated = OpFNegate %f16x3 %squares; %last = OpCompositeExtract %f16 %negated 2
    %wide = OpFConvert %f32 %h; %shifted = OpFAdd %f32 %wide %f32_1
    %up = OpFConvert %f16 %shifted; OpDecorate %up FPRoundingMode RTP
    %halves = OpTypeArray %f16 %u32_2; %values = OpConstantComposite %halves %f16_m2 %f16_5
    %table = OpVariable %constant_halves UniformConstant %values; OpDecorate %table Constant
    %p = OpInBoundsPtrAccessChain %constant_f16 %table %u64_0 %id; %listed = OpLoad %f16 %p
    %slot = OpVariable %private_f16 Function; %rest = OpExtInst %f16 %std modf %listed %slot; %whole = OpLoad %f16 %slot
    put f16 %fused 0; put f16 %last 1; put f16 %up 2; put f16 %whole 3)"),
                          {0x0100, 0x8100}, 4, plain_target());
  // 2049 is a tie, which a term of 2^-16 breaks though float loses it.
  CHECK(output == Rows{{0x6801, 0x6800}, {0xC880, 0xC880}, {0x3C01, 0x3C00}, {0xC000, 0x4500}});
}

TEST_CASE("an instruction that float cannot stand in for is refused by name") {
  CHECK_THROWS_WITH(
      run(kernel("%next = OpExtInst %f16 %std nextafter %f16_1 %f16_2; put f16 %next 0"), {0}, 1, plain_target()),
      doctest::Contains("nextafter on half"));
}
