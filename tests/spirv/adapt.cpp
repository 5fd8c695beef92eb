// What each rewrite leaves in a module. The run_* tests check that it computes the same.
#include "spirv/adapt.hpp"

#include "spirv/binary.hpp"
#include "spirv/opencl_c.hpp"
#include "spirv/validate.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>
#include <random>

using namespace spoke::spirv;
using namespace spoke::test;
using doctest::Contains;
using enum spv::Op;

namespace {

Target spirv_target(Word minor = 2) {
  Target target;
  target.spirv_version = spirv_version(1, minor);
  target.int64_base_atomics = true;
  return target;
}

Module adapted(std::string_view body, const Target& target) {
  Module module = kernel(body);
  adapt(module, target);
  return module;
}

bool mentions(const Module& module, const char* text) { return disassemble(module).find(text) != std::string::npos; }

const char* const shuffle = "%r = OpGroupNonUniformShuffle %u64 %u32_3 %x %u32_1; put u64 %r 0";

} // namespace

TEST_CASE("a type that the device lacks is named, unless only dead code uses it") {
  CHECK_THROWS_WITH(adapted("%d = OpConvertUToF %f64 %x; put f64 %d 0", {}), Contains("double (fp64)"));
  CHECK_THROWS_WITH(adapted("%r = OpAtomicIAdd %u64 %out %u32_1 %u32_0 %x", {}), Contains("64-bit atomics"));
  CHECK(!mentions(adapted("%d = OpConvertUToF %f64 %x", {}), "Float64"));
  CHECK_THROWS_WITH(adapted("%r = OpIAdd %u32 %x %x", {}), Contains("invalid SPIR-V"));
}

TEST_CASE("atomics become loops only where the device lacks them") {
  const char* body = R"(%p = OpBitcast %global_f32 %out; %a = OpAtomicFAddEXT %f32 %p %u32_1 %u32_0 %f32_1
    %b = OpAtomicFMinEXT %f32 %p %u32_1 %u32_0 %f32_1; %c = OpAtomicUMax %u64 %out %u32_1 %u32_0 %x)";
  Target target = spirv_target();
  CHECK(count(adapted(body, target), OpAtomicCompareExchange) == 3);
  CHECK(adapted(body, target).extensions.empty());
  target.ordered_atomics = target.int64_extended_atomics = target.fp32_atomics.add = true;
  CHECK(count(adapted(body, target), OpAtomicCompareExchange) == 1);
  CHECK(adapted(body, target).extensions == std::set<std::string>{"SPV_EXT_shader_atomic_float_add"});
}

TEST_CASE("on OpenCL 1.2 an order becomes fences on the sides that need them") {
  const auto sequence = [](const std::string& code) {
    std::string text;
    const Module module = adapted(code, spirv_target());
    for (const Instruction& instruction : module.functions.front().blocks.front().instructions)
      if (instruction.op >= OpMemoryBarrier && instruction.op <= OpAtomicXor) text += name_of(instruction.op) + " ";
    return text;
  };
  CHECK(sequence("%r = OpAtomicLoad %u64 %out %u32_1 %u32_0") == "OpAtomicIAdd ");
  CHECK(sequence("%r = OpAtomicLoad %u64 %out %u32_1 %u32_0x302") == "OpAtomicIAdd OpMemoryBarrier ");
  CHECK(sequence("OpAtomicStore %out %u32_1 %u32_0x304 %x") == "OpMemoryBarrier OpAtomicExchange ");
  CHECK(sequence("%r = OpAtomicISub %u64 %out %u32_0 %u32_0x310 %x") ==
        "OpMemoryBarrier OpAtomicISub OpMemoryBarrier ");
}

TEST_CASE("system scope stays only where the device has it") {
  Target target = spirv_target();
  target.ordered_atomics = true;
  for (const bool has_it : {false, true}) {
    target.system_scope_atomics = has_it;
    const Module module = adapted("OpMemoryBarrier %u32_0 %u32_0x310", target);
    CHECK(module.constant_bits(module.functions.front().blocks.front().instructions.front().id(0)) ==
          (has_it ? 0U : 1U));
  }
}

TEST_CASE("a shuffle takes the best form that the device has") {
  Target target = spirv_target(3);
  CHECK(!mentions(adapted(shuffle, target), "Group"));
  target.khr_sub_groups = true;
  CHECK(count(adapted(shuffle, target), OpGroupBroadcast) == 1);
  target.intel_sub_groups = true;
  CHECK(count(adapted(shuffle, target), OpSubgroupShuffleINTEL) == 1);
  target.khr_sub_group_shuffle = true;
  CHECK(count(adapted(shuffle, target), OpGroupNonUniformShuffle) == 1);
  target.spirv_version = spirv_version(1, 2);
  CHECK(adapted(shuffle, target).version == spirv_version(1, 2));
}

TEST_CASE("a required sub-group size is passed on, emulated or refused") {
  Target target = spirv_target();
  target.sub_group_size = 16;
  CHECK_THROWS_WITH(adapted(shuffle, target), Contains("requires sub-groups of 16"));
  target.intel_sub_groups = target.can_require_sub_group_size = true;
  CHECK(mentions(adapted(shuffle, target), "SubgroupSize 16"));
  target.sub_group_size = 1;
  CHECK(!mentions(adapted(shuffle, target), "Subgroup"));
}

TEST_CASE("wrap decorations stay only for a driver that takes them") {
  const char* body = "%r = OpIAdd %u64 %x %x; OpDecorate %r NoSignedWrap; put u64 %r 0";
  Target target = spirv_target();
  CHECK(!mentions(adapted(body, target), "rap"));
  target.wrap_decorations = true;
  CHECK(mentions(adapted(body, target), "SPV_KHR_no_integer_wrap_decoration"));
  const Module newer = adapted(body, spirv_target(4));
  CHECK(mentions(newer, "NoSignedWrap"));
  CHECK(newer.version == spirv_version(1, 4));
  CHECK(newer.extensions.empty());
}

TEST_CASE("source lines stay only on request") {
  const char* body = "%file = OpString \"a.cpp\"; OpLine %file 3 1; put u64 %x 0";
  Target target = spirv_target();
  CHECK(!mentions(adapted(body, target), "a.cpp"));
  target.source_lines = true;
  CHECK(mentions(adapted(body, target), "OpLine"));
}

TEST_CASE("narrow ids are assumed once for each id that is read") {
  Target target = spirv_target();
  CHECK(count(adapted("put u64 %x 0", target), OpUnreachable) == 0);
  target.narrow_ids = true;
  CHECK(count(adapted("put u64 %x 0", target), OpUnreachable) == 2);
  CHECK(adapted("put u64 %x 0", target).extensions.empty());
  target.expect_assume = true;
  CHECK(count(adapted("put u64 %x 0", target), OpAssumeTrueKHR) == 2);
}

TEST_CASE("composed global ids leave the driver's own unread") {
  Target target = spirv_target();
  target.compose_global_ids = true;
  const Module module = adapted("OpStore %out %id", target);
  CHECK(!mentions(module, "GlobalInvocationId"));
  // The group, its size, the local id and the offset.
  CHECK(count(module, OpCompositeExtract) == 4);
}

TEST_CASE("restrict does not survive a barrier") {
  const std::string body = "OpDecorate %in FuncParamAttr NoAlias; put u64 %x 0;";
  CHECK(mentions(adapted(body, {}), "NoAlias"));
  CHECK(!mentions(adapted(body + "OpControlBarrier %u32_2 %u32_2 %u32_0x210", {}), "NoAlias"));
}

TEST_CASE("damaged words give an Error or source, and nothing else") {
  const Words words = write_binary(kernel(R"(
    %p = OpBitcast %global_f32 %out; %a = OpAtomicFAddEXT %f32 %p %u32_1 %u32_0 %f32_1; OpBranch %loop
    %loop = OpLabel; %i = OpPhi %u64 %x %entry %j %loop; %j = OpGroupIAdd %u64 %u32_3 Reduce %i
    OpSwitch %j %loop 3 %done; %done = OpLabel; %s = OpExtInst %f32 %std sin %a; put f32 %s 0)"));
  std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    Words changed = words;
    changed[5 + random() % (words.size() - 5)] ^= 1U << random() % 6;
    try {
      Module module = read_binary(changed);
      adapt(module, {});
      CHECK(!write_opencl_c(module, {}).text.empty());
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 1000);
}
