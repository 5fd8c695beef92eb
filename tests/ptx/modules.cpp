// A SYCL program's modules in PTX, OpenCL C and SPIR-V.
#include "tests/ptx/rig.hpp"

#include <spirv-tools/libspirv.hpp>

#include <filesystem>
#include <fstream>
#include <numeric>

namespace {

const std::string scale_in_ptx = std::string(ptx_header) + R"(
.entry _Z5scalePff(.param .u64 data, .param .f32 factor) {
  .reg .b32 %r<3>; .reg .b64 %d; .reg .f32 %f<2>;
  mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x; mad.lo.u32 %r0, %r0, %r1, %r2;
  ld.param.u64 %d, [data]; ld.param.f32 %f0, [factor]; mad.wide.u32 %d, %r0, 4, %d;
  ld.f32 %f1, [%d]; mul.f32 %f1, %f1, %f0; st.f32 [%d], %f1;
})";

const std::string in_opencl_c = R"(
kernel void scale(global float* data, float factor) { data[get_global_id(0)] *= factor; }
kernel void reverse(global float* data, local float* tile) {
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
})";

const sycl::nd_range<1> space(64, 32);

class TemporaryFile {
public:
  TemporaryFile(const std::string& name, std::string_view contents)
      : path(std::filesystem::temp_directory_path() / (std::to_string(getpid()) + name)) {
    std::ofstream(path, std::ios::binary) << contents;
  }
  ~TemporaryFile() { std::remove(path.c_str()); }

  const std::string path;
};

/// Between lambdas, on USM and on a buffer.
void check_scales(const spoke::kernel& scale) {
  sycl::queue& queue = test_queue();
  auto values = shared<float>(65);
  const sycl::event filled = queue.parallel_for(65, [data = values.data()](sycl::id<1> i) { data[i] = i[0]; });
  queue.submit([&](sycl::handler& group) {
    group.depends_on(filled);
    scale.launch(group, space, values.data() + 1, 2.0F);
  });
  queue.wait_and_throw();
  CHECK(std::accumulate(values.begin(), values.end(), 0.0F) == 64 * 65);

  sycl::buffer<float> buffer(64);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(64, [data = sycl::accessor(buffer, group)](sycl::id<1> i) { data[i] = i[0]; });
  });
  queue.submit([&](sycl::handler& group) { scale.launch(group, space, sycl::accessor(buffer, group), 3.0F); });
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(64, [data = sycl::accessor(buffer, group)](sycl::id<1> i) { data[i] += 1; });
  });
  CHECK(sycl::host_accessor(buffer)[63] == 190);

  const auto refusal = [&](const auto&... arguments) {
    return failure_of([&] { scale.launch(queue, space, arguments...); }, sycl::errc::kernel_argument);
  };
  CHECK_HOLDS(refusal(values.data()), "takes 2 arguments");
  CHECK_HOLDS(refusal(values.data(), 2.0), "Argument 1");
  CHECK_HOLDS(refusal(values.data(), 2), "floating-point");
}

} // namespace

TEST_CASE("a PTX kernel shares a queue and memory with lambdas") {
  const TemporaryFile file(".ptx", scale_in_ptx);
  const auto module = spoke::module::from_file(test_queue(), file.path);
  CHECK(module.kernel_names() == std::vector<std::string>{"_Z5scalePff"});
  check_scales(module.get_kernel("scale"));
  CHECK_HOLDS(failure_of([&] { module.get_kernel("absent"); }, sycl::errc::invalid), "absent");
  CHECK_HOLDS(
      failure_of([&] { module.get_kernel("scale").launch(test_queue(), sycl::nd_range<1>(2048, 2048), nullptr, 1.0F); },
                 sycl::errc::nd_range),
      "at most");
  CHECK_HOLDS(failure_of([] { spoke::module::from_file(test_queue(), "/absent.ptx"); }), "/absent.ptx");
}

TEST_CASE("so does one in OpenCL C") {
  const auto module = spoke::module::from_opencl_c(test_queue(), in_opencl_c);
  check_scales(module.get_kernel("scale"));
  auto values = shared<float>(64);
  std::iota(values.begin(), values.end(), 0.0F);
  module.get_kernel("reverse").launch(test_queue(), space, values.data(), spoke::local_memory{128}).wait_and_throw();
  CHECK(std::pair(values[0], values[63]) == std::pair(31.0F, 32.0F));
}

TEST_CASE("and the SPIR-V that `spoke ptx` writes, on either route") {
  const TemporaryFile input(".ptx", scale_in_ptx), output(".spv", "");
  // NOLINTNEXTLINE(bugprone-command-processor): the test names both files itself.
  REQUIRE(std::system(("\"$SPOKE_CLI\" ptx '" + input.path + "' -o '" + output.path + "'").c_str()) == 0);
  check_scales(spoke::module::from_file(test_queue(), output.path).get_kernel("_Z5scalePff"));
  CHECK_HOLDS(
      failure_of([] { spoke::module::from_spirv(test_queue(), "not SPIR-V, but long", 20); }, sycl::errc::build),
      "SPIR-V");
}

TEST_CASE("a pointer in SPIR-V is held to its type only if that is a real") {
  std::vector<std::uint32_t> words;
  REQUIRE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0)
              .Assemble(R"(
    OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %copy "copy"
    %void = OpTypeVoid %int = OpTypeInt 32 0 %float = OpTypeFloat 32
    %ints = OpTypePointer CrossWorkgroup %int %floats = OpTypePointer CrossWorkgroup %float
    %signature = OpTypeFunction %void %floats %ints
    %copy = OpFunction %void None %signature %to = OpFunctionParameter %floats %from = OpFunctionParameter %ints
    %entry = OpLabel %bits = OpLoad %int %from %value = OpBitcast %float %bits OpStore %to %value
    OpReturn OpFunctionEnd)",
                        &words));
  const auto copy = spoke::module::from_spirv(test_queue(), words.data(), 4 * words.size()).get_kernel("copy");
  const sycl::nd_range<1> one(1, 1);
  auto to = shared<float>(1), from = shared<float>(1);
  from[0] = 2.5F;
  copy.launch(test_queue(), one, to.data(), from.data()).wait_and_throw();
  CHECK(to[0] == 2.5F);
  auto integers = shared<int>(1);
  CHECK_HOLDS(
      failure_of([&] { copy.launch(test_queue(), one, integers.data(), from.data()); }, sycl::errc::kernel_argument),
      "must be a pointer to floating-point numbers of 4 bytes");
}

TEST_CASE("modules are linked by name, and what is not visible stays apart") {
  const std::string own = ".global .u32 own = ";
  const TemporaryFile library("a.ptx", ptx_header + own + R"(100; .visible .global .u32 common = 20;
      .visible .func (.reg .u32 y) f() { ld.global.u32 y, [own]; })");
  const TemporaryFile user("b.ptx",
                           kernel_text("call (%r0), f; ld.global.u32 %r1, [own]; ld.global.u32 %r2, [common]; "
                                       "st.global.v4.u32 [%out], {%r0, %r1, %r2, 0};",
                                       own + "3; .extern .global .u32 common; .extern .func (.reg .u32 y) f();"));
  auto out = shared<std::uint32_t>(4);
  const auto run = [&](const std::vector<std::string>& files) {
    spoke::module::from_ptx_files(test_queue(), files)
        .get_kernel("k")
        .launch(test_queue(), sycl::nd_range<1>(1, 1), nullptr, out.data())
        .wait_and_throw();
  };
  run({user.path, library.path});
  CHECK(Words(out.begin(), out.end()) == Words{100, 3, 20, 0});
  CHECK_HOLDS(failure_of([&] { run({user.path}); }, sycl::errc::build), "no source defines 'f'");
  CHECK_HOLDS(failure_of([&] { run({library.path, library.path}); }, sycl::errc::build), "defined twice");
}
