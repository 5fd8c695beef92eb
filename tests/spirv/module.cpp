// Building, writing and reading modules.
#include "spirv/binary.hpp"
#include "spirv/builder.hpp"
#include "spirv/capabilities.hpp"
#include "spirv/opencl_std.hpp"
#include "spirv/validate.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>

using namespace spoke::spirv;
using namespace spoke::test;
using doctest::Contains;

TEST_CASE("types and constants are made once") {
  Module module;
  const Id u8 = module.int_type(8);
  CHECK(u8 == module.int_type(8));
  CHECK(module.constant(u8, -1) == module.constant(u8, 255));
  CHECK(module.constant(module.float_type(32), 0) != module.u32(0));
  CHECK(module.constant_bits(module.u64(0x123456789)) == 0x123456789U);
  CHECK(module.builtin_variable(spv::BuiltIn::GlobalSize) == module.builtin_variable(spv::BuiltIn::GlobalSize));

  const Id packed = module.struct_type({u8, module.int_type(32)});
  module.decorate(packed, spv::Decoration::CPacked);
  const Id padded = module.struct_type({u8, module.int_type(32)});
  CHECK(padded != packed);
  CHECK(padded == module.struct_type({u8, module.int_type(32)}));
}

TEST_CASE("a built module is valid, and reads back as it was written") {
  Module module;
  const Id f64 = module.float_type(64);
  Function& function =
      module.add_function(module.void_type(), {module.pointer_type(spv::StorageClass::CrossWorkgroup, f64)});
  module.entry_points.push_back({function.id, "four", {{spv::ExecutionMode::LocalSize, {8U, 1U, 1U}}}});
  module.names[function.parameter(0)] = "data";
  module.names[module.new_id()] = "never defined";
  Builder builder(module, function.add_block(module.new_id()));
  builder.line = {module.string("a.cpp"), 3, 1};
  const Id lane = builder.emit(Op::OpLoad, module.int_type(32), {module.builtin_variable(spv::BuiltIn::SubgroupId)});
  const Id root = builder.opencl_std(*opencl_std_number("rsqrt"), f64, {builder.emit(Op::OpConvertUToF, f64, {lane})});
  builder.line = {};
  builder.emit_void(Op::OpStore, {function.parameter(0), root, spv::MemoryAccessMask::Aligned, 8U});
  builder.emit_void(Op::OpReturn);
  CHECK(validation_error(module).value_or("").find("Float64") != std::string::npos);

  declare_capabilities(module);
  const Words words = write_binary(module);
  CHECK(validation_error(words).value_or("") == "");
  CHECK(write_binary(read_binary(words)) == words);
  CHECK(disassemble(words).find("rsqrt") != std::string::npos);
}

TEST_CASE("a switch's literals are not taken for blocks") {
  const Module module =
      kernel("OpSwitch %x %end 1 %one 0x100000002 %one; %one = OpLabel; OpBranch %end; %end = OpLabel");
  CHECK(module.functions.front().blocks.front().successors().size() == 2);
}

TEST_CASE("a null integer may index a struct") {
  const Module module = kernel(R"(%first = OpConstantNull %u32; %record = OpTypeStruct %u64
    %p = OpBitcast %global_record %out; %q = OpInBoundsAccessChain %global_u64 %p %first)");
  CHECK(validation_error(module).value_or("") == "");
}

TEST_CASE("OpenCL.std instructions are found by name and by number") {
  CHECK(opencl_std_number("u_mul_hi") == 203U);
  CHECK(opencl_std_name(56) == "rsqrt");
  CHECK(!opencl_std_number("mul_hi"));
  CHECK(opencl_std_name(9999).empty());
}

TEST_CASE("what is not a kernel module is refused") {
  CHECK_THROWS_WITH(read_binary(Words{1, 2, 3}), Contains("not SPIR-V"));
  CHECK_THROWS_WITH(read_binary(assemble("OpMemoryModel Logical GLSL450")), Contains("Physical64 OpenCL"));
  CHECK_THROWS_WITH(read_binary(assemble("%a = OpLabel")), Contains("OpLabel is out of place"));
  CHECK_THROWS_WITH(assemble("OpNop\nOpNonsense"), Contains("line 2"));
}

TEST_CASE("an instruction that is too long for SPIR-V is refused") {
  Module module;
  module.composite(module.array_type(module.int_type(32), 70000), std::vector<Id>(70000, module.u32(1)));
  CHECK_THROWS_WITH(write_binary(module), Contains("65535"));
}
