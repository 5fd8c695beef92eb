// OpenCL's statuses in words, and the release of its objects.
#include "runtime/opencl/api.hpp"

#include <atomic>

namespace spoke::opencl {
namespace {

std::atomic<bool> abandoned{false};

const char* status_name(cl_int status) {
#define SPOKE_STATUS(name)                                                                                             \
  case name: return #name
  switch (status) {
    SPOKE_STATUS(CL_DEVICE_NOT_FOUND);
    SPOKE_STATUS(CL_DEVICE_NOT_AVAILABLE);
    SPOKE_STATUS(CL_COMPILER_NOT_AVAILABLE);
    SPOKE_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    SPOKE_STATUS(CL_OUT_OF_RESOURCES);
    SPOKE_STATUS(CL_OUT_OF_HOST_MEMORY);
    SPOKE_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE);
    SPOKE_STATUS(CL_MEM_COPY_OVERLAP);
    SPOKE_STATUS(CL_BUILD_PROGRAM_FAILURE);
    SPOKE_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    SPOKE_STATUS(CL_INVALID_VALUE);
    SPOKE_STATUS(CL_INVALID_PLATFORM);
    SPOKE_STATUS(CL_INVALID_DEVICE);
    SPOKE_STATUS(CL_INVALID_CONTEXT);
    SPOKE_STATUS(CL_INVALID_COMMAND_QUEUE);
    SPOKE_STATUS(CL_INVALID_MEM_OBJECT);
    SPOKE_STATUS(CL_INVALID_BINARY);
    SPOKE_STATUS(CL_INVALID_BUILD_OPTIONS);
    SPOKE_STATUS(CL_INVALID_PROGRAM);
    SPOKE_STATUS(CL_INVALID_PROGRAM_EXECUTABLE);
    SPOKE_STATUS(CL_INVALID_KERNEL_NAME);
    SPOKE_STATUS(CL_INVALID_ARG_INDEX);
    SPOKE_STATUS(CL_INVALID_ARG_VALUE);
    SPOKE_STATUS(CL_INVALID_ARG_SIZE);
    SPOKE_STATUS(CL_INVALID_KERNEL_ARGS);
    SPOKE_STATUS(CL_INVALID_WORK_GROUP_SIZE);
    SPOKE_STATUS(CL_INVALID_WORK_ITEM_SIZE);
    SPOKE_STATUS(CL_INVALID_EVENT);
    SPOKE_STATUS(CL_INVALID_OPERATION);
    SPOKE_STATUS(CL_INVALID_BUFFER_SIZE);
    SPOKE_STATUS(CL_INVALID_GLOBAL_WORK_SIZE);
  default: return "status";
  }
#undef SPOKE_STATUS
}

ErrorKind kind_of(cl_int status) {
  switch (status) {
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_HOST_MEMORY: return ErrorKind::memory_allocation;
  case CL_INVALID_WORK_GROUP_SIZE:
  case CL_INVALID_WORK_ITEM_SIZE:
  case CL_INVALID_GLOBAL_WORK_SIZE: return ErrorKind::nd_range;
  case CL_INVALID_ARG_VALUE:
  case CL_INVALID_ARG_SIZE:
  case CL_INVALID_KERNEL_ARGS: return ErrorKind::kernel_argument;
  case CL_PROFILING_INFO_NOT_AVAILABLE: return ErrorKind::profiling;
  default: return ErrorKind::runtime;
  }
}

} // namespace

std::string describe_status(cl_int status) {
  return std::string(status_name(status)) + " (" + std::to_string(status) + ")";
}

void throw_failure(cl_int status, const char* call) {
  throw Error(kind_of(status), std::string("the OpenCL driver failed in ") + call + " with " + describe_status(status),
              status);
}

void abandon_drivers() { abandoned = true; }
bool drivers_abandoned() { return abandoned.load(std::memory_order_relaxed); }

void Release::operator()(cl_context context) const {
  if (!drivers_abandoned()) clReleaseContext(context);
}
void Release::operator()(cl_command_queue queue) const {
  if (!drivers_abandoned()) clReleaseCommandQueue(queue);
}
void Release::operator()(cl_mem buffer) const {
  const DriverTurn turn;
  if (!drivers_abandoned()) clReleaseMemObject(buffer);
}
void Release::operator()(cl_event event) const {
  const DriverTurn turn;
  if (!drivers_abandoned()) clReleaseEvent(event);
}
void Release::operator()(cl_program program) const {
  const DriverTurn turn;
  if (!drivers_abandoned()) clReleaseProgram(program);
}
void Release::operator()(cl_kernel kernel) const {
  const DriverTurn turn;
  if (!drivers_abandoned()) clReleaseKernel(kernel);
}

} // namespace spoke::opencl
