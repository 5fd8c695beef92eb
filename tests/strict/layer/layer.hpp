// What the parts of the layer share: the driver below, the lock, and the way to fail a test.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "tests/strict/control.hpp"

#include <mutex>
#include <sstream>
#include <string>

namespace strict {

/// The loader's table, and the extension functions that the layer provides itself.
struct Calls : cl_icd_dispatch {
  clHostMemAllocINTEL_fn clHostMemAllocINTEL;
  clDeviceMemAllocINTEL_fn clDeviceMemAllocINTEL;
  clSharedMemAllocINTEL_fn clSharedMemAllocINTEL;
  clMemFreeINTEL_fn clMemFreeINTEL, clMemBlockingFreeINTEL;
  clEnqueueMemcpyINTEL_fn clEnqueueMemcpyINTEL;
  clEnqueueMemFillINTEL_fn clEnqueueMemFillINTEL;
  clSetKernelArgMemPointerINTEL_fn clSetKernelArgMemPointerINTEL;
};

inline cl_icd_dispatch driver;
inline thread_local const char* current_call = "";

/// Never destroyed, since programs call OpenCL from their exit handlers.
template <class State> State& immortal() {
  static auto* state = new State;
  return *state;
}

/// Guards all of the layer's state.
inline std::recursive_timed_mutex& mutex() { return immortal<std::recursive_timed_mutex>(); }
struct Lock : std::lock_guard<std::recursive_timed_mutex> {
  Lock() : lock_guard(mutex()) {}
};

inline Traffic traffic;

[[noreturn]] void fail_test(const std::string& reason);

/// Ends the process rather than return a status, which the program under test could swallow.
template <class... Parts> [[noreturn]] void refuse(const Parts&... parts) {
  std::ostringstream reason;
  (reason << ... << parts);
  fail_test(reason.str());
}

inline void report(cl_int* destination, cl_int status) {
  if (destination != nullptr) *destination = status;
}

// Each replaces the entries that it checks.
void check_queries(Calls& calls);
void check_programs(Calls& calls);
void check_queues(Calls& calls);
void check_pointer_memory(Calls& calls);
void check_buffers(Calls& calls);
void check_launches(Calls& calls);
/// After check_programs().
void check_large_allocations(Calls& calls);

} // namespace strict
