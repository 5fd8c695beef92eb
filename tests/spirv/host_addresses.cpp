// Kernels for a device with only plain buffers: the parameters that they gain, and which accesses search for a buffer.
#include "spirv/adapt.hpp"
#include "spirv/address_use.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>

using namespace spoke::spirv;
using namespace spoke::test;

namespace {

/// The body has the pointer %data and the number %number.
Module on_buffers(const std::string& body, Target target = {}) {
  Module module = parse(R"(OpEntryPoint Kernel %main "main"; %signature = OpTypeFunction %void %global_u64 %u64
    %main = OpFunction %void None %signature; %data = OpFunctionParameter %global_u64
    %number = OpFunctionParameter %u64; %entry = OpLabel;)" +
                        body + "; OpReturn; OpFunctionEnd");
  target.pointer_offsets = true;
  target.address_use = address_use_of(module);
  adapt(module, target);
  return module;
}

std::string parameters(const Module& module) {
  std::string kinds;
  for (const Instruction& parameter : module.functions.front().parameters)
    kinds += module.is_pointer(parameter.type) ? 'p' : 'i';
  return kinds;
}

const std::string reading = "%address = OpConvertPtrToU %u64 %data; OpStore %data %address";
const std::string following = "%target = OpConvertUToPtr %global_u64 %number; OpStore %target %u64_1";

} // namespace

TEST_CASE("a kernel gains only the parameters that its use of addresses needs") {
  CHECK(parameters(on_buffers("OpStore %data %number")) == "pii");
  CHECK(parameters(on_buffers(reading)) == "piiii");
  CHECK(parameters(on_buffers(following)) == "piipiii");
  CHECK(parameters(on_buffers(following, {.extra_buffers = 1})) == "piipipiiii");
  CHECK(parameters(on_buffers(following, {.extra_buffers = 1, .address_table = true})) == "piipipp");
}

TEST_CASE("no address of the device becomes a number, and no number one") {
  const Module module = on_buffers(reading + ";" + following);
  CHECK(count(module, Op::OpConvertPtrToU) == 0);
  CHECK(count(module, Op::OpConvertUToPtr) == 0);
}

TEST_CASE("only an access through a pointer that may be made from a number searches") {
  CHECK(count(on_buffers(reading), Op::OpBranchConditional) == 0);
  CHECK(count(on_buffers(reading + ";" + following), Op::OpBranchConditional) == 1);
}

TEST_CASE("a pointer that is stored as a pointer is refused") {
  CHECK_THROWS_WITH(on_buffers(following + R"(; %slot_type = OpTypePointer CrossWorkgroup %global_u64
    %slot = OpBitcast %slot_type %data; OpStore %slot %data)"),
                    doctest::Contains("only plain buffers"));
}
