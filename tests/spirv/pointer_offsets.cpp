// Kernels for a device with only plain buffers: the offsets that they gain, and which of them are refused.
#include "spirv/adapt.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>

using namespace spoke::spirv;
using namespace spoke::test;
using doctest::Contains;

namespace {

/// The body has %data, its address %address, the number %number, %word that may be an address, and %own[4].
Module on_buffers(const std::string& body) {
  Module module = parse(R"(OpEntryPoint Kernel %main "main"
    %signature = OpTypeFunction %void %global_u64 %u64 %u64; %four = OpTypeArray %u64 %u32_4
    %array = OpTypePointer Function %four
    %main = OpFunction %void None %signature; %data = OpFunctionParameter %global_u64
    %number = OpFunctionParameter %u64; %word = OpFunctionParameter %u64
    %entry = OpLabel; %all = OpVariable %array Function; %own = OpBitcast %private_u64 %all
    %address = OpConvertPtrToU %u64 %data;)" +
                        body + "; OpReturn; OpFunctionEnd");
  Target target;
  target.separate_addresses = target.pointer_offsets = true;
  target.address_words = {2};
  adapt(module, target);
  return module;
}

std::string writing_through(const std::string& integer) {
  return "; %target = OpConvertUToPtr %global_u64 " + integer + "; OpStore %target %u64_1";
}

/// own[0] and own[1] are addresses, and own[2] and own[3] numbers. Gives own[first + number] as %loaded.
std::string loading_from_table(const std::string& first) {
  return R"(%p1 = OpPtrAccessChain %private_u64 %own %u64_1; %p2 = OpPtrAccessChain %private_u64 %own %u64_2
    %p3 = OpPtrAccessChain %private_u64 %own %u64_3
    OpStore %own %address; OpStore %p1 %address; OpStore %p2 %number; OpStore %p3 %number
    %index = OpIAdd %u64 %number %u64_)" +
         first + "; %place = OpPtrAccessChain %private_u64 %own %index; %loaded = OpLoad %u64 %place";
}

} // namespace

TEST_CASE("a pointer gains an offset, and a word that may be one gains a pointer and an offset") {
  const Module module = on_buffers("OpStore %data %number");
  std::string kinds;
  for (const Instruction& parameter : module.functions.front().parameters)
    kinds += module.is_pointer(parameter.type) ? 'p' : 'i';
  CHECK(kinds == "piiipi");
}

TEST_CASE("an address may be worked out from a pointer, but not from a number") {
  CHECK_NOTHROW(on_buffers("%sum = OpIAdd %u64 %address %number" + writing_through("%sum")));
  CHECK_NOTHROW(on_buffers("%sum = OpIAdd %u64 %word %number" + writing_through("%sum")));
  CHECK_NOTHROW(on_buffers(loading_from_table("0") + writing_through("%loaded")));
  const Contains refusal("makes a pointer from an integer");
  CHECK_THROWS_WITH(on_buffers("%sum = OpIAdd %u64 %number %u64_8" + writing_through("%sum")), refusal);
  CHECK_THROWS_WITH(on_buffers("%loaded = OpLoad %u64 %data" + writing_through("%loaded")), refusal);
  CHECK_THROWS_WITH(on_buffers(loading_from_table("2") + writing_through("%loaded")), refusal);
}

TEST_CASE("no address of the device is left in global memory") {
  CHECK_NOTHROW(on_buffers("OpStore %data %word" + writing_through("%word")));
  CHECK_NOTHROW(on_buffers("%low = OpBitwiseAnd %u64 %address %u64_63; OpStore %data %low"));
  CHECK_NOTHROW(on_buffers(loading_from_table("2") + "; OpStore %data %loaded"));
  const Contains refusal("stores a pointer");
  CHECK_THROWS_WITH(on_buffers("OpStore %data %address"), refusal);
  CHECK_THROWS_WITH(on_buffers("%low = OpBitwiseAnd %u64 %address %u64_4095; OpStore %data %low"), refusal);
  CHECK_THROWS_WITH(on_buffers(loading_from_table("0") + "; OpStore %data %loaded"), refusal);
  CHECK_THROWS_WITH(on_buffers(R"(OpBranch %loop; %loop = OpLabel; %last = OpPhi %u64 %u64_0 %entry %next %loop
    OpStore %data %last; %next = OpIAdd %u64 %address %u64_8; %more = OpIEqual %bool %last %u64_0
    OpBranchConditional %more %loop %done; %done = OpLabel)"),
                    refusal);
}

TEST_CASE("an address of the device is not compared with one from the host") {
  const std::string use = "; %flag = OpSelect %u64 %same %u64_1 %u64_0; OpStore %data %flag";
  CHECK_NOTHROW(on_buffers("%same = OpIEqual %bool %address %word" + use));
  CHECK_THROWS_WITH(on_buffers("%same = OpIEqual %bool %address %number" + use), Contains("compares a pointer"));
}
