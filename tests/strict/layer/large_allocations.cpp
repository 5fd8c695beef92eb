// Intel's rule for allocations over its limit.
#include "tests/strict/layer/large_allocations.hpp"

#include "tests/strict/layer/vendor.hpp"

#include <map>
#include <utility>

namespace strict {
namespace {

constexpr cl_mem_properties_intel intel_flags = 0x10001, unrestricted_size = 1 << 23;
constexpr std::string_view option = "-cl-intel-greater-than-4GB-buffer-required";

decltype(Calls::clBuildProgram) build_checked;

std::map<cl_program, bool>& has_option() { return immortal<std::map<cl_program, bool>>(); }

/// The driver below does not know the option.
cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* given,
             void (*notify)(cl_program, void*), void* data) {
  std::string options = given != nullptr ? given : "";
  const std::size_t at = options.find(option);
  if (at != std::string::npos) {
    if (!vendor().has("cl_intel_unified_shared_memory")) refuse("the option ", option, " is another vendor's");
    options.erase(at, option.size());
  }
  {
    const Lock lock;
    has_option()[program] = at != std::string::npos;
  }
  return build_checked(program, count, devices, options.c_str(), notify, data);
}

cl_program load(cl_context context, cl_uint count, const cl_device_id* devices, const std::size_t* sizes,
                const unsigned char** binaries, cl_int* statuses, cl_int* status) {
  const Lock lock;
  ++traffic.loaded_binaries;
  return driver.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
}

} // namespace

bool lifts_size_limit(const cl_mem_properties_intel* properties) {
  bool lifts = false;
  for (; properties != nullptr && *properties != 0; properties += 2) {
    if ((properties[0] != CL_MEM_FLAGS && properties[0] != intel_flags) || properties[1] != unrestricted_size)
      refuse("the layer has no model of the property ", properties[0], " with the value ", properties[1]);
    lifts = true;
  }
  traffic.unlimited_allocations += lifts ? 1 : 0;
  return lifts;
}

void check_large_allocations_of(cl_kernel kernel, const std::set<Allocation*>& declared) {
  cl_program program = nullptr;
  driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), static_cast<void*>(&program), nullptr);
  if (has_option()[program]) {
    ++traffic.unlimited_launches;
    return;
  }
  for (const Allocation* allocation : declared)
    if (allocation->bytes > vendor().allocation_bytes)
      refuse("the kernel can reach ", *allocation, ", but was built without ", option);
}

void check_large_allocations(Calls& calls) {
  build_checked = std::exchange(calls.clBuildProgram, build);
  calls.clCreateProgramWithBinary = load;
}

} // namespace strict
