// Linking kernels with external functions.
#include "spirv/link.hpp"

#include "spirv/binary.hpp"
#include "spirv/validate.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>

using namespace spoke::spirv;
using namespace spoke::test;
using doctest::Contains;

namespace {

/// Code that calls each import with its own argument. `name` is the kernel if it is "main".
Image code(const std::string& name, const std::vector<std::string>& imports, Word arena_bytes = 0,
           const std::string& body = "", const std::string& declarations = "") {
  std::string text = "%signature = OpTypeFunction %void %global_u8;" + declarations + ";";
  std::string calls;
  for (const std::string& import : imports) {
    text += replaced(R"(OpDecorate %@ LinkageAttributes "@" Import; %@ = OpFunction %void None %signature
                        %@p = OpFunctionParameter %global_u8; OpFunctionEnd;)",
                     "@", import);
    calls += replaced("%@r = OpFunctionCall %void %@ %data;", "@", import);
  }
  text += name == "main" ? R"(OpEntryPoint Kernel %self "main")"
                         : "OpDecorate %self LinkageAttributes \"" + name + "\" Export";
  text += "; %self = OpFunction %void None %signature; %data = OpFunctionParameter %global_u8; %top = OpLabel;" + body +
          ";" + calls + "OpReturn; OpFunctionEnd";
  Image image{{}, write_binary(parse(text))};
  image.manifest.name = image.manifest.symbol = name;
  image.manifest.is_kernel = name == "main";
  image.manifest.imports = imports;
  image.manifest.private_arena_bytes = arena_bytes;
  return image;
}

const std::string private_arena = R"(
  %length = OpSpecConstant %u32 1; OpDecorate %length SpecId 0xA7E4A; %arena = OpTypeArray %u64 %length
  %words = OpVariable %private_arena Function; %first = OpBitcast %private_u8 %words; OpStore %first %u8_1)";

std::string constant_arena(const std::string& tag) {
  return R"(%bytes = OpTypeArray %u8 %u32_1; %values = OpConstantComposite %bytes %u8_9
    %table = OpVariable %constant_bytes UniformConstant %values; OpName %table "constant_arena_)" +
         tag + "\";";
}

std::uint64_t arena_words(const Module& module) {
  for (const Instruction& type : module.globals())
    if (type.op == Op::OpTypeArray) return module.constant_bits(type.id(1)).value_or(0);
  return 0;
}

} // namespace

TEST_CASE("a diamond of calls links into one function and one manifest") {
  Image leaf =
      code("leaf", {}, 128, "%id = OpLoad %u32 %builtin_SubgroupId; %low = OpUConvert %u8 %id; OpStore %data %low");
  leaf.manifest.add(Feature::sub_groups);
  leaf.manifest.scratch_bytes_per_item = 16;
  leaf.manifest.traps = {{5, "in leaf"}};
  Image unused = code("unused", {});
  unused.manifest.add(Feature::fp64);
  const std::vector functions{code("left", {"leaf"}, 256), unused, leaf, code("right", {"leaf"}, 512), leaf};

  const auto [manifest, module] = link(code("main", {"left", "right"}, 128, private_arena), functions);
  CHECK(validation_error(module).value_or("") == "");
  CHECK(module.functions.size() == 1);
  CHECK(count(module, Op::OpStore) == 3);
  CHECK(!module.capabilities.contains(spv::Capability::Linkage));
  CHECK(manifest.imports.empty());
  CHECK(manifest.features == static_cast<Word>(Feature::sub_groups));
  CHECK(manifest.scratch_bytes_per_item == 16);
  CHECK(manifest.traps == leaf.manifest.traps);
  CHECK(manifest.private_arena_bytes == 128 + 512 + 128);
  CHECK(arena_words(module) == (128 + 512 + 128) / 8);
}

TEST_CASE("an empty private arena still has one word") {
  CHECK(arena_words(link(code("main", {"f"}, 0, private_arena), std::vector{code("f", {})}).module) == 1);
}

TEST_CASE("the lookup chooses among one constant arena for each tag") {
  const std::string lookup = R"(
    %finder = OpTypeFunction %constant_u8 %u32; OpDecorate %find LinkageAttributes "spoke_constant_arena" Import
    %find = OpFunction %constant_u8 None %finder; %wanted = OpFunctionParameter %u32; OpFunctionEnd)";
  const std::string use = R"(%byte = OpLoad %u8 %data; %tag = OpUConvert %u32 %byte
    %found = OpFunctionCall %constant_u8 %find %tag; %value = OpLoad %u8 %found; OpStore %data %value)";
  const std::vector functions{code("f", {}, 0, use, lookup + ";" + constant_arena("000000aB")),
                              code("g", {}, 0, "", constant_arena("00000011"))};
  const Module module = link(code("main", {"f", "g"}, 0, "", constant_arena("00000011")), functions).module;
  CHECK(validation_error(module).value_or("") == "");
  CHECK(count(module, Op::OpSelect) == 2);
  CHECK(disassemble(module).find("OpConstant %uint 171") != std::string::npos);

  const Module alone = link(code("main", {}, 0, use, lookup)).module;
  CHECK(validation_error(alone).value_or("") == "");
  CHECK(count(alone, Op::OpFunctionCall) == 0);
}

TEST_CASE("missing and recursive functions are named") {
  const Image kernel = code("main", {"f"});
  CHECK_THROWS_WITH(link(kernel, std::vector{code("f", {"g"})}), Contains("function 'g', which 'f' calls"));
  CHECK_THROWS_WITH(link(kernel, std::vector{code("f", {"g"}), code("g", {"f"})}), Contains("'f' is recursive"));
  CHECK_THROWS_WITH(link(code("f", {})), Contains("not a kernel"));

  Image unlisted = kernel;
  unlisted.manifest.imports.clear();
  CHECK_THROWS_WITH(link(unlisted), Contains("no image defines the function 'f'"));
}
