// The layer's face to the ICD loader, and the gate that every call passes.
#include "tests/strict/layer/injection.hpp"
#include "tests/strict/layer/vendor.hpp"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <map>
#include <tuple>

namespace strict {
namespace {

/// A call goes through `gated`, then `checked`, then `driver`.
Calls gated, checked;
std::atomic<std::uint64_t> call_count{0};

std::map<std::string, void*>& gates() { return immortal<std::map<std::string, void*>>(); }

/// The version of a function that the layer cannot check, and so does not let through.
constexpr unsigned unchecked = 0;

template <auto entry, class Function> struct Gate;

template <auto entry, class Result, class... Arguments> struct Gate<entry, Result (*)(Arguments...)> {
  static inline const char* name;
  static inline unsigned version;

  static Result call(Arguments... arguments) {
    current_call = name;
    ++call_count;
    if (version == unchecked) refuse("the layer has no model of this function");
    if (version > vendor().version) refuse("the function needs OpenCL ", version / 100, ".", version / 10 % 10);
    if constexpr (!std::is_void_v<Result>)
      if (const cl_int status = injected_status(name); status != CL_SUCCESS) return failure(status, arguments...);
    return (checked.*entry)(arguments...);
  }

  static Result failure(cl_int status, [[maybe_unused]] Arguments... arguments) {
    if constexpr (std::is_pointer_v<Result>) {
      [[maybe_unused]] const auto last = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
      if constexpr (std::is_same_v<decltype(last), cl_int* const>) report(last, status);
      return nullptr;
    } else {
      return status;
    }
  }
};

template <auto entry> void add_gate(const char* name, unsigned version) {
  using ThisGate = Gate<entry, std::remove_reference_t<decltype(gated.*entry)>>;
  ThisGate::name = name;
  ThisGate::version = version;
  gated.*entry = ThisGate::call;
  gates()[name] = reinterpret_cast<void*>(ThisGate::call);
}

void add_gates() {
#define GATE(function, version) add_gate<&Calls::function>(#function, version)
  GATE(clGetPlatformIDs, 120);
  GATE(clGetPlatformInfo, 120);
  GATE(clGetDeviceIDs, 120);
  GATE(clGetDeviceInfo, 120);
  GATE(clRetainDevice, 120);
  GATE(clReleaseDevice, 120);
  GATE(clCreateContext, 120);
  GATE(clCreateContextFromType, 120);
  GATE(clRetainContext, 120);
  GATE(clReleaseContext, 120);
  GATE(clGetContextInfo, 120);
  GATE(clCreateCommandQueue, 120);
  GATE(clRetainCommandQueue, 120);
  GATE(clReleaseCommandQueue, 120);
  GATE(clGetCommandQueueInfo, 120);
  GATE(clFlush, 120);
  GATE(clFinish, 120);
  GATE(clCreateBuffer, 120);
  GATE(clCreateSubBuffer, 120);
  GATE(clRetainMemObject, 120);
  GATE(clReleaseMemObject, 120);
  GATE(clGetMemObjectInfo, 120);
  GATE(clSetMemObjectDestructorCallback, 120);
  GATE(clCreateProgramWithSource, 120);
  GATE(clCreateProgramWithBinary, 120);
  GATE(clCreateProgramWithIL, 120);
  GATE(clRetainProgram, 120);
  GATE(clReleaseProgram, 120);
  GATE(clBuildProgram, 120);
  GATE(clGetProgramInfo, 120);
  GATE(clGetProgramBuildInfo, 120);
  GATE(clCreateKernel, 120);
  GATE(clRetainKernel, 120);
  GATE(clReleaseKernel, 120);
  GATE(clSetKernelArg, 120);
  GATE(clGetKernelInfo, 120);
  GATE(clGetKernelArgInfo, 120);
  GATE(clGetKernelWorkGroupInfo, 120);
  GATE(clWaitForEvents, 120);
  GATE(clGetEventInfo, 120);
  GATE(clRetainEvent, 120);
  GATE(clReleaseEvent, 120);
  GATE(clSetEventCallback, 120);
  GATE(clGetEventProfilingInfo, 120);
  GATE(clEnqueueReadBuffer, 120);
  GATE(clEnqueueWriteBuffer, 120);
  GATE(clEnqueueCopyBuffer, 120);
  GATE(clEnqueueFillBuffer, 120);
  GATE(clEnqueueMapBuffer, 120);
  GATE(clEnqueueUnmapMemObject, 120);
  GATE(clEnqueueNDRangeKernel, 120);
  GATE(clEnqueueMarkerWithWaitList, 120);
  GATE(clEnqueueBarrierWithWaitList, 120);
  GATE(clGetExtensionFunctionAddressForPlatform, 120);

  GATE(clCreateCommandQueueWithProperties, 200);
  GATE(clSVMAlloc, 200);
  GATE(clSVMFree, 200);
  GATE(clEnqueueSVMMemcpy, 200);
  GATE(clEnqueueSVMMemFill, 200);
  GATE(clEnqueueSVMMap, 200);
  GATE(clEnqueueSVMUnmap, 200);
  GATE(clSetKernelArgSVMPointer, 200);
  GATE(clSetKernelExecInfo, 200);
  GATE(clGetKernelSubGroupInfo, 210);
  GATE(clGetDeviceAndHostTimer, 210);
  GATE(clGetHostTimer, 210);
  GATE(clHostMemAllocINTEL, 120);
  GATE(clDeviceMemAllocINTEL, 120);
  GATE(clSharedMemAllocINTEL, 120);
  GATE(clMemFreeINTEL, 120);
  GATE(clMemBlockingFreeINTEL, 120);
  GATE(clEnqueueMemcpyINTEL, 120);
  GATE(clEnqueueMemFillINTEL, 120);
  GATE(clSetKernelArgMemPointerINTEL, 120);

  GATE(clCreateSubDevices, unchecked);
  GATE(clCreateBufferWithProperties, unchecked);
  GATE(clCreateImage, unchecked);
  GATE(clCreateImageWithProperties, unchecked);
  GATE(clCreatePipe, unchecked);
  GATE(clCreateUserEvent, unchecked);
  GATE(clCompileProgram, unchecked);
  GATE(clLinkProgram, unchecked);
  GATE(clCreateKernelsInProgram, unchecked);
  GATE(clCloneKernel, unchecked);
  GATE(clSetProgramSpecializationConstant, unchecked);
  GATE(clSetProgramReleaseCallback, unchecked);
  GATE(clSetContextDestructorCallback, unchecked);
  GATE(clEnqueueReadBufferRect, unchecked);
  GATE(clEnqueueWriteBufferRect, unchecked);
  GATE(clEnqueueCopyBufferRect, unchecked);
  GATE(clEnqueueMigrateMemObjects, unchecked);
  GATE(clEnqueueSVMMigrateMem, unchecked);
  GATE(clEnqueueSVMFree, unchecked);
  GATE(clEnqueueTask, unchecked);
  GATE(clEnqueueNativeKernel, unchecked);
  GATE(clEnqueueMarker, unchecked);
  GATE(clEnqueueBarrier, unchecked);
  GATE(clEnqueueWaitForEvents, unchecked);
#undef GATE
}

void* extension_function(cl_platform_id, const char* name) {
  const std::string function = name;
  if (function == "clCreateProgramWithILKHR" && vendor().has("cl_khr_il_program"))
    return gates().at("clCreateProgramWithIL");
  if (function.ends_with("INTEL") && vendor().has("cl_intel_unified_shared_memory") && gates().contains(function))
    return gates().at(function);
  refuse(function, " is not offered");
}

void inject_checked(const char* plan) {
  current_call = "SPOKE_STRICT_FAIL";
  const std::string function(plan, std::strcspn(plan, ":"));
  if (*plan != '\0' && function != "any" && !gates().contains(function)) refuse("no function is named ", function);
  inject(plan);
}

Traffic read_traffic() {
  const Lock lock;
  traffic.calls = call_count;
  return traffic;
}

} // namespace

void fail_test(const std::string& reason) {
  std::fprintf(stderr, "strict OpenCL (%s): %s: %s\n", vendor().name.c_str(), current_call, reason.c_str());
  std::abort();
}

} // namespace strict

extern "C" {

extern const strict::Control spoke_strict_control;
const strict::Control spoke_strict_control{strict::read_traffic, strict::inject_checked, strict::last_injected};

cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void* out, std::size_t* needed) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (out != nullptr && room < sizeof version)) return CL_INVALID_VALUE;
  if (out != nullptr) std::memcpy(out, &version, sizeof version);
  if (needed != nullptr) *needed = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* our_entries, const cl_icd_dispatch** ours) {
  using namespace strict;
  *our_entries = sizeof(cl_icd_dispatch) / sizeof(void*);
  if (entries < *our_entries) refuse("the ICD loader is older than OpenCL 3.0");
  static_cast<cl_icd_dispatch&>(gated) = static_cast<cl_icd_dispatch&>(checked) = driver = *below;
  for (const auto check : {check_queries, check_programs, check_queues, check_pointer_memory, check_buffers,
                           check_launches, check_large_allocations})
    check(checked);
  checked.clGetExtensionFunctionAddressForPlatform = extension_function;
  add_gates();
  if (const char* plan = std::getenv("SPOKE_STRICT_FAIL")) inject_checked(plan);
  *ours = &gated;
  return CL_SUCCESS;
}
}
