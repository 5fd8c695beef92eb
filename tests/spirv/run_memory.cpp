// Loads, stores, variables, aggregates and names on real drivers.
#include "tests/spirv/driver.hpp"

#include <doctest/doctest.h>

using namespace spoke::test;
using Rows = std::vector<Numbers>;

TEST_CASE("a load sees a store of another type, and is not moved past a later one") {
  const auto output = run(kernel(R"(
    %zero = OpBitwiseAnd %u64 %x %u64_0xF0
    %word = OpBitcast %global_u32 %source
    %same = OpPtrAccessChain %global_u64 %source %zero; %real = OpBitcast %global_f32 %same
    %half = OpBitcast %global_u16 %same
    %before = OpLoad %u32 %word; %plus = OpIAdd %u32 %before %u32_1
    OpStore %word %u32_5; OpStore %real %f32_1; %punned = OpLoad %u32 %word
    %odd = OpIEqual %bool %x %u64_1; %chosen = OpSelect %global_u32 %odd %word %word
    OpStore %chosen %u32_0; OpStore %half %u16_7; %again = OpLoad %u32 %chosen
    put u32 %plus 0; put u32 %punned 1; put u32 %again 2)"),
                          {1, 2}, 3);
  CHECK(output == Rows{{2, 3}, {0x3F800000, 0x3F800000}, {7, 7}});
}

TEST_CASE("indexes are signed, and pointers survive integers and memory") {
  const auto output = run(kernel(R"(
    %end = OpInBoundsPtrAccessChain %global_u64 %in %size
    %back = OpSNegate %u64 %x; %p = OpInBoundsPtrAccessChain %global_u64 %end %back; %a = OpLoad %u64 %p
    %short = OpUConvert %u32 %back; %q = OpPtrAccessChain %global_u64 %end %short; %b = OpLoad %u64 %q
    %address = OpConvertPtrToU %u64 %in; %moved = OpIAdd %u64 %address %u64_8
    %r = OpConvertUToPtr %global_u64 %moved
    %slot = OpVariable %private_global_u64 Function; OpStore %slot %r Volatile
    %s = OpLoad %global_u64 %slot Volatile; %c = OpLoad %u64 %s
    put u64 %a 0; put u64 %b 1; put u64 %c 2)"),
                          {1, 2, 3}, 3);
  CHECK(output == Rows{{3, 2, 1}, {3, 2, 1}, {2, 2, 2}});
}

TEST_CASE("constant tables keep their bits, NaNs included") {
  const auto output = run(kernel(R"(
    %nan = OpConstant %f32 !0x7FC00123
    %floats = OpTypeArray %f32 %u32_2; %values = OpConstantComposite %floats %f32_m2 %nan
    %table = OpVariable %constant_floats UniformConstant %values; OpDecorate %table Constant
    %p = OpInBoundsPtrAccessChain %constant_f32 %table %u64_0 %x; %a = OpLoad %f32 %p
    %bytes = OpTypeArray %u8 %u32_4; %letters = OpConstantComposite %bytes %u8_1 %u8_255 %u8_3 %u8_4
    %text = OpVariable %constant_bytes UniformConstant %letters; OpDecorate %text Alignment 8; OpDecorate %text Constant
    %pairs = OpBitcast %constant_u16 %text; %q = OpInBoundsPtrAccessChain %constant_u16 %pairs %x; %b = OpLoad %u16 %q
    put f32 %a 0; put u16 %b 1)"),
                          {0, 1}, 2);
  CHECK(output == Rows{{0xC0000000, 0x7FC00123}, {0xFF01, 0x0403}});
}

TEST_CASE("structs have OpenCL's layout and copy as values") {
  const auto output = run(kernel(R"(
    %pair = OpTypeArray %u16 %u32_2; %record = OpTypeStruct %u8 %u32 %pair %global_u64
    %packed = OpTypeStruct %u8 %u32; OpDecorate %packed CPacked
    %empty = OpConstantNull %record
    %first = OpVariable %private_record Function; %second = OpVariable %private_record Function
    %third = OpVariable %private_record Function %empty
    %n = OpUConvert %u16 %x; %both = OpCompositeConstruct %pair %n %u16_9
    %made = OpCompositeConstruct %record %u8_1 %u32_2 %both %source
    %changed = OpCompositeInsert %record %u16_5 %made 2 1
    OpStore %first %changed; OpCopyMemory %second %first
    %to = OpBitcast %private_u8 %third; %from = OpBitcast %private_u8 %second; OpCopyMemorySized %to %from %u64_10
    %words = OpBitcast %private_u32 %third; %w = OpInBoundsPtrAccessChain %private_u32 %words %u64_2
    %a = OpLoad %u32 %w
    %member = OpInBoundsAccessChain %private_u16 %second %u32_2 %u32_1; %b = OpLoad %u16 %member
    %c = OpCompositeExtract %u16 %made 2 1
    %loaded = OpLoad %record %second; %pointer = OpCompositeExtract %global_u64 %loaded 3; %d = OpLoad %u64 %pointer
    %tight = OpBitcast %global_packed %source; %field = OpInBoundsAccessChain %global_u32 %tight %u32_1
    %e = OpLoad %u32 %field Aligned 1
    put u32 %a 0; put u16 %b 1; put u16 %c 2; put u64 %d 3; put u32 %e 4)"),
                          {0x060504030201}, 5);
  CHECK(output == Rows{{0x0201}, {5}, {9}, {0x060504030201}, {0x05040302}});
}

TEST_CASE("vectors load from under-aligned addresses, and a store of three lanes leaves the fourth") {
  const auto output = run(kernel(R"(
    %words = OpBitcast %global_u32 %in; %odd = OpInBoundsPtrAccessChain %global_u32 %words %u64_1
    %wide = OpBitcast %global_u32x4 %odd; %v = OpLoad %u32x4 %wide Aligned 4
    %w = OpExtInst %u32x4 %std vloadn %u64_0 %odd 4; %sum = OpIAdd %u32x4 %v %w
    %a = OpCompositeExtract %u32 %sum 3
    %four = OpVariable %private_u32x4 Function; OpStore %four %v
    %three = OpBitcast %private_u32x3 %four; %lanes = OpVectorShuffle %u32x3 %sum %sum 3 2 1; OpStore %three %lanes
    %after = OpLoad %u32x4 %four; %halves = OpBitcast %u64x2 %after; %b = OpCompositeExtract %u64 %halves 1
    put u32 %a 0; put u64 %b 1)"),
                          {0x100000000, 0x300000002, 0x500000004}, 2);
  CHECK(output[0][0] == 8);
  CHECK(output[1][0] == 0x400000004);
}

TEST_CASE("hostile names stay names") {
  spoke::spirv::Module module = kernel(R"(
    %file = OpString "replaced below"; OpLine %file 7 1
    %a = OpIAdd %u64 %x %x; %b = OpIMul %u64 %a %a; %c = OpExtInst %u64 %std u_min %b %b
    %d = OpIAdd %u64 %c %c; %e = OpIAdd %u64 %d %d; %f = OpISub %u64 %e %a; put u64 %f 0)");
  const char* names[] = {"min", "kernel",       "M_PI",    "1st",      "a; } #error", "v1",
                         "",    "\xC3\xA9*/\n", "ulong_a", "__global", "min"};
  for (spoke::spirv::Word id = 1; id < module.bound(); ++id)
    if (module.find_global({id}) == nullptr && module.find_function({id}) == nullptr)
      module.names[{id}] = names[id % std::size(names)];
  const spoke::spirv::Id file = module.string("a\"b\\\n#error ?\?/");
  for (auto& instruction : module.functions.front().blocks.front().instructions)
    if (instruction.line.file) instruction.line.file = file;
  if (!device_target().takes_spirv()) module.entry_points.front().name = "sin(x) {";
  CHECK(run(module, {3}, 1) == Rows{{138}});
}
