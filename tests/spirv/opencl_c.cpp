// The writer's text. Run with SPOKE_UPDATE_SNAPSHOTS=1 to accept a change, then review the difference.
#include "spirv/opencl_c.hpp"

#include "spirv/adapt.hpp"
#include "spirv/binary.hpp"
#include "spirv/opencl_c/identifiers.hpp"
#include "spirv/validate.hpp"
#include "tests/spirv/shorthand.hpp"

#include <doctest/doctest.h>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

using namespace spoke::spirv;
using namespace spoke::test;
using doctest::Contains;

namespace {

std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

bool is_opencl_c_1_2(const std::filesystem::path& path) {
  const char* arguments[] = {CLANG,       "-cl-std=CL1.2", "--target=spir64", "-fsyntax-only",
                             "-pedantic", "-Werror",       path.c_str(),      nullptr};
  pid_t child = 0;
  int status = 0;
  return posix_spawn(&child, CLANG, nullptr, nullptr, const_cast<char**>(arguments), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

OpenClSource written(Module module, const Target& target = {}) {
  adapt(module, target);
  return write_opencl_c(module, target);
}

} // namespace

TEST_CASE("each snapshot is what the writer gives, and is OpenCL C 1.2") {
  Target target;
  target.source_lines = true;
  int snapshots = 0;
  for (std::filesystem::path path : std::filesystem::directory_iterator(SNAPSHOTS)) {
    if (path.extension() != ".spvasm") continue;
    ++snapshots;
    const std::string text = written(read_binary(assemble(contents(path), spirv_version(1, 4))), target).text;
    path.replace_extension(".cl");
    CAPTURE(path.string());
    if (std::getenv("SPOKE_UPDATE_SNAPSHOTS") != nullptr) std::ofstream(path) << text;
    CHECK(text == contents(path));
    CHECK(is_opencl_c_1_2(path));
  }
  CHECK(snapshots >= 3);
}

TEST_CASE("what has no OpenCL C form is refused by name and place") {
  CHECK_THROWS_WITH(written(kernel(R"(%file = OpString "a.cl"; OpLine %file 12 1
                                      %r = OpGroupIAdd %u64 %u32_2 Reduce %x)")),
                    Contains("OpGroupIAdd over more than a sub-group"));
  Target target;
  target.source_lines = true;
  Module generic = kernel(R"(%any = OpTypePointer Generic %u64; %file = OpString "a.cl"; OpLine %file 12 1
                             %p = OpPtrCastToGeneric %any %out; OpStore %p %x)");
  generic.capabilities.insert(spv::Capability::GenericPointer);
  CHECK_THROWS_WITH(written(generic, target), Contains("OpPtrCastToGeneric as OpenCL C (at a.cl:12)"));
  CHECK_THROWS_WITH(written(kernel(R"(%v = OpVariable %global_u64 CrossWorkgroup; OpName %v "total"; OpStore %v %x)")),
                    Contains("program-scope variable 'total'"));
}

TEST_CASE("only Khronos sub-groups raise the language version") {
  const Module module = kernel("%r = OpGroupIAdd %u64 %u32_3 Reduce %x; put u64 %r 0");
  Target target;
  target.opencl_c_version = 200;
  CHECK(written(module, target).options.starts_with("-cl-std=CL1.2"));
  target.khr_sub_groups = true;
  CHECK(written(module, target).options.starts_with("-cl-std=CL2.0"));
  CHECK(written(kernel(""), target).options.starts_with("-cl-std=CL1.2"));
  target.intel_sub_groups = true;
  CHECK(written(module, target).options.starts_with("-cl-std=CL1.2"));
}

TEST_CASE("names never repeat, and never spell a reserved word") {
  opencl_c::Identifiers names;
  CHECK(names.variable("sum.next") == "sum_next_1");
  CHECK(names.variable("Sum next") == "sum_next_2");
  CHECK(names.variable("sum_next_1") == "sum_next_1_1");
  CHECK(names.variable("M_PI") == "m_pi_1");
  CHECK(names.variable("*/") == "v1");
  CHECK(names.variable("2x") == "v2x_1");
  CHECK(names.kernel("spoke_a") == "spoke_a");
  CHECK(names.kernel("a") == "spoke_a_2");
  CHECK(opencl_c::string_literal("a\"\n") == R"("a\042\012")");
}
