// The few OpenCL calls that the tests need.
#include "tests/spirv/driver.hpp"

#include "spirv/adapt.hpp"
#include "spirv/binary.hpp"
#include "spirv/opencl_c.hpp"

#define CL_TARGET_OPENCL_VERSION 300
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
  cl_device_id id = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

  Device() {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    check(clGetPlatformIDs(16, platforms, &count), "finding a platform");
    for (cl_uint i = 0; i < count && id == nullptr; ++i)
      clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &id, nullptr);
    cl_int status = CL_SUCCESS;
    context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status);
    check(status, "making a context for a CPU device");
    queue = clCreateCommandQueueWithProperties(context, id, nullptr, &status);
    check(status, "making a queue");
  }

  bool has(std::string_view extension) const {
    std::string text(1U << 14U, '\0');
    check(clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, text.size(), text.data(), nullptr), "listing extensions");
    return text.find(extension) != std::string::npos;
  }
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
  if (clBuildProgram(created, 0, nullptr, source.options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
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

spirv::Target plain_target() {
  const char* route = std::getenv("SPOKE_ROUTE");
  spirv::Target target;
  if (route != nullptr && std::string_view(route) == "spirv") target.spirv_version = spirv::spirv_version(1, 2);
  target.fp64 = target.int64_base_atomics = true;
  return target;
}

spirv::Target device_target() {
  spirv::Target target = plain_target();
  if (target.takes_spirv()) target.spirv_version = spirv::spirv_version(1, 4);
  target.opencl_c_version = 300;
  target.fp16 = device().has("cl_khr_fp16");
  target.int64_extended_atomics = target.ordered_atomics = target.narrow_ids = target.source_lines = true;
  if (!target.takes_spirv()) target.fast_paths = {spirv::FastPath::explicit_atomics};
  target.khr_sub_groups = target.intel_sub_groups = device().has("cl_intel_subgroups");
  target.khr_sub_group_shuffle = device().has("cl_khr_subgroup_shuffle");
  target.can_require_sub_group_size = device().has("cl_intel_required_subgroup_size");
  const bool has_float_atomics = device().has("cl_ext_float_atomics");
  target.fp32_atomics = target.fp64_atomics = {has_float_atomics, has_float_atomics};
  return target;
}

bool has_divergent_sub_groups() { return device().has("cl_intel_subgroups") && !device().has("cl_pocl_"); }

std::vector<Numbers> run(spirv::Module module, const Numbers& input, std::size_t rows, const spirv::Target& target,
                         std::size_t group_size) {
  spirv::adapt(module, target);
  const auto kernel = build(module, target);
  const std::size_t size = input.size();
  const auto in = buffer_of(input);
  const auto out = buffer_of(Numbers(rows * size));
  const cl_mem buffers[] = {in.get(), out.get()};
  for (cl_uint i = 0; i < 2; ++i)
    check(clSetKernelArg(kernel.get(), i, sizeof(cl_mem), static_cast<const void*>(&buffers[i])),
          "setting an argument");
  check(clEnqueueNDRangeKernel(device().queue, kernel.get(), 1, nullptr, &size, &group_size, 0, nullptr, nullptr),
        "the launch");
  std::vector<Numbers> result(rows, Numbers(size));
  for (std::size_t row = 0; row < rows; ++row)
    check(clEnqueueReadBuffer(device().queue, out.get(), CL_TRUE, row * size * 8, size * 8, result[row].data(), 0,
                              nullptr, nullptr),
          "reading the result");
  return result;
}

} // namespace spoke::test
