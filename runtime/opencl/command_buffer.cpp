// The extension is provisional. Only the calls that all its versions have in common are used.
#include "runtime/opencl/command_buffer.hpp"

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/device.hpp"

namespace spoke::opencl {

struct CommandBuffer::Functions {
  template <class Function> Function find(const char* name) const {
    return reinterpret_cast<Function>(device.context().extension_function(name));
  }

  Device& device;
  clCreateCommandBufferKHR_fn create = find<clCreateCommandBufferKHR_fn>("clCreateCommandBufferKHR");
  clCommandNDRangeKernelKHR_fn launch = find<clCommandNDRangeKernelKHR_fn>("clCommandNDRangeKernelKHR");
  clFinalizeCommandBufferKHR_fn finalise = find<clFinalizeCommandBufferKHR_fn>("clFinalizeCommandBufferKHR");
  clEnqueueCommandBufferKHR_fn enqueue = find<clEnqueueCommandBufferKHR_fn>("clEnqueueCommandBufferKHR");
  clReleaseCommandBufferKHR_fn release = find<clReleaseCommandBufferKHR_fn>("clReleaseCommandBufferKHR");
};

bool CommandBuffer::is_offered(const Device& device) {
  const Capabilities& has = device.capabilities();
  return has.has_extension("cl_khr_command_buffer") && has.restriction == Restriction::none;
}

CommandBuffer::CommandBuffer(Device& device, cl_command_queue queue) : functions_(new Functions{device}) {
  const DriverTurn turn;
  const std::array<cl_command_buffer_properties_khr, 3> overlapping{CL_COMMAND_BUFFER_FLAGS_KHR,
                                                                    CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0};
  cl_int status = CL_SUCCESS;
  handle_ = functions_->create(1, &queue, overlapping.data(), &status);
  if (status != CL_SUCCESS) handle_ = functions_->create(1, &queue, nullptr, &status);
  check(status, "clCreateCommandBufferKHR");
}

CommandBuffer::~CommandBuffer() {
  const DriverTurn turn;
  if (!drivers_abandoned()) functions_->release(handle_);
}

void CommandBuffer::add_launch(cl_kernel kernel, unsigned dimensions, const std::size_t* offset,
                               const std::size_t* global, const std::size_t* local) {
  const DriverTurn turn;
  cl_sync_point_khr point = 0;
  check(functions_->launch(handle_, nullptr, nullptr, kernel, dimensions, offset, global, local, last_point_ ? 1 : 0,
                           last_point_ ? &*last_point_ : nullptr, &point, nullptr),
        "clCommandNDRangeKernelKHR");
  last_point_ = point;
}

void CommandBuffer::finalise() {
  const DriverTurn turn;
  check(functions_->finalise(handle_), "clFinalizeCommandBufferKHR");
}

bool CommandBuffer::enqueue(cl_event* event) {
  const DriverTurn turn;
  const cl_int status = functions_->enqueue(0, nullptr, handle_, 0, nullptr, event);
  if (status == CL_INVALID_OPERATION) return false;
  check(status, "clEnqueueCommandBufferKHR");
  return true;
}

} // namespace spoke::opencl
