// Preloaded, it stands for a driver whose kernels go wrong. SPOKE_TEST_FAULT says how.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint count, const cl_event* waits,
                              cl_event* event) {
  const std::string_view fault = std::getenv("SPOKE_TEST_FAULT");
  if (fault == "nothing_runs") return clEnqueueMarkerWithWaitList(queue, count, waits, event);
  // Only the selftest's check of buffers has two dimensions.
  if (dimensions == 2 && fault == "crash") std::raise(SIGKILL);
  if (dimensions == 2 && fault == "hang") pause();
  if (dimensions == 2 && fault == "error") return CL_OUT_OF_RESOURCES;
  const auto real = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
  return real(queue, kernel, dimensions, offset, global, local, count, waits, event);
}
