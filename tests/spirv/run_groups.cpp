// Barriers, atomics and sub-groups, both as the device has them and as adapting replaces them.
#include "tests/spirv/driver.hpp"

#include <algorithm>
#include <bit>
#include <doctest/doctest.h>
#include <numeric>

using namespace spoke::test;
using spoke::spirv::Target;

namespace {

Numbers counting(std::size_t size) {
  Numbers numbers(size);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

/// Every work-item runs the code on @p, which points to the start of a row of its own.
std::string on_row(unsigned row, const std::string& type, const std::string& code) {
  const std::string number = std::to_string(row);
  return replaced("@i = OpIMul %u64 %size %u64_" + number +
                      "; @q = OpInBoundsPtrAccessChain %global_u64 %out @i; @p = OpBitcast %global_" + type + " @q;" +
                      code + ";",
                  "@", "%row" + number);
}

} // namespace

TEST_CASE("a barrier between two like branches is reached by the whole group") {
  const auto module = kernel(R"(
    %array = OpTypeArray %u64 %u32_8; %tile = OpVariable %local_array Workgroup
    %locals = OpLoad %u64x3 %builtin_LocalInvocationId; %own = OpCompositeExtract %u64 %locals 0
    %mine = OpInBoundsAccessChain %local_u64 %tile %own; OpStore %mine %u64_0
    %low = OpULessThan %bool %own %u64_4; OpBranchConditional %low %write %meet
    %write = OpLabel; OpStore %mine %x; OpBranch %meet
    %meet = OpLabel; OpControlBarrier %u32_2 %u32_2 %u32_0x110; OpBranchConditional %low %done %read
    %read = OpLabel; %other = OpISub %u64 %own %u64_4; %theirs = OpInBoundsAccessChain %local_u64 %tile %other
    %seen = OpLoad %u64 %theirs; put u64 %seen 0; OpBranch %done
    %done = OpLabel)");
  for (const Target& target : {device_target(), plain_target()})
    CHECK(run(module, counting(16), 1, target, 8)[0] == Numbers{0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0, 9, 10, 11, 12});
}

TEST_CASE("a kernel cannot tell that the driver was given another dimension first") {
  const auto module = kernel(R"(
    OpExecutionMode %main LocalSize 1 1 2
    OpDecorate %linear_id BuiltIn GlobalLinearId; %linear_id = OpVariable %input_u64 Input
    %y = OpCompositeExtract %u64 %ids 1; %z = OpCompositeExtract %u64 %ids 2
    %tens = OpIMul %u64 %y %u64_10; %hundreds = OpIMul %u64 %z %u64_100
    %low = OpIAdd %u64 %id %tens; %digits = OpIAdd %u64 %low %hundreds
    %linear = OpLoad %u64 %linear_id; %place = OpInBoundsPtrAccessChain %global_u64 %out %linear
    OpStore %place %digits)");
  Numbers expected;
  for (std::uint64_t z = 3; z < 7; ++z)
    for (std::uint64_t y = 2; y < 5; ++y)
      for (std::uint64_t x = 1; x < 3; ++x) expected.push_back(x + 10 * y + 100 * z);
  for (const unsigned first : {1U, 2U}) {
    Target target = device_target();
    target.first_dimension = first;
    Grid grid{3, {2, 3, 4}, {1, 1, 2}, {1, 2, 3}};
    for (auto* extents : {&grid.global, &grid.local, &grid.offset}) std::swap((*extents)[0], (*extents)[first]);
    CHECK(run(module, counting(24), 1, target, grid)[0] == expected);
  }
}

TEST_CASE("composed global ids are the driver's own") {
  Target target = plain_target();
  target.compose_global_ids = true;
  CHECK(run(kernel("put u64 %x 0"), counting(12), 1, target, 4)[0] == counting(12));
}

TEST_CASE("atomics lose no update") {
  std::vector<std::tuple<std::string, std::string, std::uint64_t>> cases{
      {"u32", "@r = OpAtomicIAdd %u32 @p %u32_1 %u32_0 %n", 4096 * 4097 / 2},
      {"u32", "@r = OpAtomicISub %u32 @p %u32_0 %u32_0x308 %u32_1", 0xFFFFF000},
      {"u32", "@m = OpSNegate %u32 %n; @r = OpAtomicSMin %u32 @p %u32_1 %u32_0x310 @m", 0xFFFFF000},
      {"u32", "@m = OpSNegate %u32 %n; @r = OpAtomicUMax %u32 @p %u32_1 %u32_0 @m", 0xFFFFFFFF},
      {"u64", "@m = OpSNegate %u64 %x; @r = OpAtomicSMin %u64 @p %u32_1 %u32_0 @m", -4096},
      {"u64", "@r = OpAtomicXor %u64 @p %u32_1 %u32_0x308 %x", 4096},
      {"u64", "@r = OpAtomicOr %u64 @p %u32_1 %u32_0 %x", 8191},
      {"u64", "@r = OpAtomicCompareExchange %u64 @p %u32_1 %u32_0x308 %u32_0 %u64_77 %u64_0", 77},
      {"u64", "OpAtomicStore @p %u32_1 %u32_0x304 %u64_5; OpMemoryBarrier %u32_1 %u32_0x310", 5},
      {"f32", "@r = OpAtomicFAddEXT %f32 @p %u32_1 %u32_0 %f32_2", std::bit_cast<std::uint32_t>(8192.0F)},
      {"f64", "@v = OpConvertUToF %f64 %x; @r = OpAtomicFAddEXT %f64 @p %u32_1 %u32_0x308 @v",
       std::bit_cast<std::uint64_t>(2048.0 * 4097)},
      {"f32", "@v = OpConvertUToF %f32 %x; @r = OpAtomicFMaxEXT %f32 @p %u32_1 %u32_0 @v",
       std::bit_cast<std::uint32_t>(4096.0F)},
      {"f64", "@r = OpAtomicFMinEXT %f64 @p %u32_1 %u32_0 %f64_m3", std::bit_cast<std::uint64_t>(-3.0)},
      {"f32", "@r = OpAtomicExchange %f32 @p %u32_1 %u32_0 %f32_1", 0x3F800000},
  };
  if (skips_without(device_target().int64_base_atomics, "64-bit atomics"))
    std::erase_if(cases, [](const auto& row) { return std::get<0>(row).ends_with("64"); });
  if (skips_without(device_target().fp64, "double"))
    std::erase_if(cases, [](const auto& row) { return std::get<0>(row) == "f64"; });
  std::string body = "%n = OpUConvert %u32 %x;";
  for (unsigned row = 0; row < cases.size(); ++row)
    body += on_row(row, std::get<0>(cases[row]), std::get<1>(cases[row]));
  for (const Target& target : {device_target(), plain_target()}) {
    const auto output = run(kernel(body), counting(4096), cases.size(), target, 64);
    for (unsigned row = 0; row < cases.size(); ++row)
      CHECK_MESSAGE(output[row][0] == std::get<2>(cases[row]), std::get<1>(cases[row]));
  }
}

TEST_CASE("atomics give the old value, and a NaN ends a compare-exchange loop") {
  const auto module = kernel(R"(
    %cell = OpVariable %local_f32 Workgroup; %n = OpUConvert %u32 %x; %start = OpBitcast %f32 %n
    OpAtomicStore %cell %u32_2 %u32_0 %start
    %old = OpAtomicFAddEXT %f32 %cell %u32_2 %u32_0 %f32_1; %new = OpAtomicLoad %f32 %cell %u32_2 %u32_0x102
    put f32 %old 0; put f32 %new 1)");
  CHECK(run(module, {0x3F800000, 0x7FC00000}, 2, plain_target()) ==
        std::vector<Numbers>{{0x3F800000, 0x7FC00000}, {0x40000000, 0x7FC00000}});
}

TEST_CASE("a sub-group barrier may be reached by only some sub-groups") {
  const auto module = kernel(R"(
    %group = OpLoad %u32 %builtin_SubgroupId; put u32 %group 0
    %bit = OpBitwiseAnd %u32 %group %u32_1; %odd = OpIEqual %bool %bit %u32_1; OpBranchConditional %odd %meet %done
    %meet = OpLabel; OpControlBarrier %u32_3 %u32_3 %u32_0x308; put u64 %x 1; OpBranch %done
    %done = OpLabel)");
  Target target = has_divergent_sub_groups() ? device_target() : plain_target();
  target.sub_group_size = target.has_sub_groups() ? 8 : 1;
  const auto output = run(module, counting(32), 2, target, 32);
  for (std::uint64_t id = 0; id < 32; ++id) {
    CHECK(output[0][id] == id / target.sub_group_size);
    CHECK(output[1][id] == output[0][id] % 2 * (id + 1));
  }
}

TEST_CASE("sub-group operations agree with the size that the kernel sees") {
  const auto module = kernel(R"(
    %width = OpLoad %u32 %builtin_SubgroupSize; %lane = OpLoad %u32 %builtin_SubgroupLocalInvocationId
    %group = OpLoad %u32 %builtin_SubgroupId; %groups = OpLoad %u32 %builtin_NumSubgroups
    %n = OpUConvert %u32 %x; %real = OpConvertUToF %f32 %n; %negative = OpSNegate %u32 %n
    %sum = OpGroupIAdd %u64 %u32_3 Reduce %x; %before = OpGroupIAdd %u32 %u32_3 ExclusiveScan %n
    %least = OpGroupSMin %u32 %u32_3 ExclusiveScan %negative
    %most = OpGroupFMax %f32 %u32_3 InclusiveScan %real; %first = OpGroupBroadcast %u64 %u32_3 %x %u32_0
    OpControlBarrier %u32_3 %u32_3 %u32_0x110
    %up = OpIAdd %u32 %lane %u32_1; %next = OpUMod %u32 %up %width; %moved = OpGroupNonUniformShuffle %u64 %u32_3 %x %next
    %is = OpIEqual %bool %x %u64_3; %any = OpGroupAny %bool %u32_3 %is; %all = OpGroupAll %bool %u32_3 %is
    put u32 %width 0; put u32 %lane 1; put u32 %group 2; put u32 %groups 3; put u64 %sum 4; put u32 %before 5
    put u32 %least 6; put f32 %most 7; put u64 %first 8; put u64 %moved 9; put bool %any 10; put bool %all 11)");

  std::vector<Target> targets{plain_target()};
  if (Target native = device_target(); native.has_sub_groups()) {
    native.sub_group_size = 8;
    targets.push_back(native);
    native.khr_sub_group_shuffle = false;
    targets.push_back(native);
    native.intel_sub_groups = false;
    targets.push_back(native);
  }
  for (std::size_t variant = 0; variant < targets.size(); ++variant) {
    CAPTURE(variant);
    const std::uint64_t width = variant == 0 ? 1 : 8;
    const auto output = run(module, counting(32), 12, targets[variant], 16);
    std::vector<Numbers> expected(12);
    for (std::uint64_t id = 0; id < 32; ++id) {
      const std::uint64_t lane = id % width;
      const std::uint64_t first = id - lane + 1;
      const Numbers column{width,
                           lane,
                           id % 16 / width,
                           16 / width,
                           first * width + width * (width - 1) / 2,
                           first * lane + lane * (lane - 1) / 2,
                           lane == 0 ? 0x7FFFFFFF : 0x100000000 - id,
                           std::bit_cast<std::uint32_t>(static_cast<float>(id + 1)),
                           first,
                           first + (lane + 1) % width,
                           first <= 3 && first + width > 3,
                           width == 1 && id == 2};
      for (std::size_t row = 0; row < 12; ++row) expected[row].push_back(column[row]);
    }
    for (std::size_t row = 0; row < 12; ++row) CHECK_MESSAGE(output[row] == expected[row], "row ", row);
  }
}
