// The few OpenCL calls that the tests need.
#include "tests/spirv/driver.hpp"

#include "runtime/core/device.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/opencl/device.hpp"
#include "spirv/adapt.hpp"
#include "spirv/binary.hpp"
#include "spirv/opencl_c.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <memory>

namespace spoke::test {
namespace {

void check(cl_int status, const std::string& what) {
  if (status != CL_SUCCESS) throw std::runtime_error(what + " failed with " + std::to_string(status));
}

template <class Object> auto own(Object* object, cl_int (*release)(Object*)) {
  if (object == nullptr) throw std::runtime_error("the driver did not create an object");
  return std::unique_ptr<Object, decltype(release)>(object, release);
}

struct Device {
  const core::Capabilities& capabilities = core::default_device().capabilities();
  cl_device_id id = core::default_device().driver().id();
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

  Device() {
    cl_int status = CL_SUCCESS;
    context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status);
    check(status, "making a context");
    queue = clCreateCommandQueue(context, id, 0, &status);
    check(status, "making a queue");
  }

  bool has(std::string_view extension) const { return capabilities.has_extension(extension); }
};

const Device& device() {
  static const Device only;
  return only;
}

auto build(const spirv::Module& module, const spirv::Target& target) {
  spirv::OpenClSource source{"", "", {module.entry_points.at(0).name}};
  cl_program created = nullptr;
  if (target.takes_spirv()) {
    const spirv::Words words = spirv::write_binary(module);
    created = clCreateProgramWithIL(device().context, words.data(), words.size() * 4, nullptr);
  } else {
    source = spirv::write_opencl_c(module, target);
    const char* text = source.text.c_str();
    created = clCreateProgramWithSource(device().context, 1, &text, nullptr, nullptr);
  }
  const auto program = own(created, clReleaseProgram);
  const std::string options = core::common_options(device().capabilities) + " " + source.options;
  if (clBuildProgram(created, 0, nullptr, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    std::vector<char> log(1U << 20U);
    clGetProgramBuildInfo(created, device().id, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    throw std::runtime_error(std::string("the build failed: ") + log.data());
  }
  return own(clCreateKernel(created, source.kernel_names.at(0).c_str(), nullptr), clReleaseKernel);
}

auto buffer_of(Numbers numbers) {
  return own(clCreateBuffer(device().context, CL_MEM_COPY_HOST_PTR, numbers.size() * 8, numbers.data(), nullptr),
             clReleaseMemObject);
}

} // namespace

spirv::Target device_target() {
  spirv::Target target = core::variant_target({}, core::default_device(), {});
  target.source_lines = true;
  target.khr_sub_groups = target.intel_sub_groups = device().has("cl_intel_subgroups");
  target.khr_sub_group_shuffle = device().has("cl_khr_subgroup_shuffle");
  target.can_require_sub_group_size = device().has("cl_intel_required_subgroup_size");
  return target;
}

spirv::Target plain_target() {
  spirv::Target target = device_target();
  if (target.takes_spirv()) target.spirv_version = spirv::spirv_version(1, 2);
  target.opencl_c_version = 120;
  target.fp16 = target.int64_extended_atomics = target.ordered_atomics = target.system_scope_atomics = false;
  target.khr_sub_groups = target.intel_sub_groups = false;
  target.khr_sub_group_shuffle = target.can_require_sub_group_size = false;
  target.wrap_decorations = target.expect_assume = target.narrow_ids = target.source_lines = false;
  target.fp32_atomics = target.fp64_atomics = {};
  return target;
}

bool skips_without(bool offered, const std::string& feature) {
  if (!offered) std::printf("skipped: checks that need %s, which the device lacks\n", feature.c_str());
  return !offered;
}

bool has_divergent_sub_groups() {
  return device().has("cl_intel_subgroups") && core::default_device().has_native_sub_groups();
}

std::vector<Numbers> run(spirv::Module module, const Numbers& input, std::size_t rows, const spirv::Target& target,
                         std::size_t group_size) {
  return run(std::move(module), input, rows, target, Grid{1, {input.size()}, {group_size}});
}

std::vector<Numbers> run(spirv::Module module, const Numbers& input, std::size_t rows, const spirv::Target& target,
                         const Grid& grid) {
  spirv::adapt(module, target);
  const auto kernel = build(module, target);
  const std::size_t size = input.size();
  const auto in = buffer_of(input);
  const auto out = buffer_of(Numbers(rows * size));
  const auto exceeded = buffer_of({0});
  const cl_mem buffers[] = {in.get(), out.get(), exceeded.get()};
  for (cl_uint i = 0; i < (target.limits_control_flow ? 3 : 2); ++i)
    check(clSetKernelArg(kernel.get(), i, sizeof(cl_mem), static_cast<const void*>(&buffers[i])),
          "setting an argument");
  check(clEnqueueNDRangeKernel(device().queue, kernel.get(), grid.dimensions, grid.offset.data(), grid.global.data(),
                               grid.local.data(), 0, nullptr, nullptr),
        "the launch");
  std::uint64_t trap = 0;
  check(clEnqueueReadBuffer(device().queue, exceeded.get(), CL_TRUE, 0, 8, &trap, 0, nullptr, nullptr), "the wait");
  if (trap != 0) throw std::runtime_error("trap " + std::to_string(trap));
  std::vector<Numbers> result(rows, Numbers(size));
  for (std::size_t row = 0; row < rows; ++row)
    check(clEnqueueReadBuffer(device().queue, out.get(), CL_TRUE, row * size * 8, size * 8, result[row].data(), 0,
                              nullptr, nullptr),
          "reading the result");
  return result;
}

} // namespace spoke::test
