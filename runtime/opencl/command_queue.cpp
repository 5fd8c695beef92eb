// An in-order driver queue, and the driver's events.
#include "runtime/opencl/command_queue.hpp"

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/command_buffer.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/opencl/memory.hpp"
#include "runtime/opencl/program.hpp"
#include "runtime/opencl/quirks.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>

namespace spoke::opencl {
namespace {

std::uint64_t time_of(cl_event event, cl_profiling_info moment) {
  cl_ulong time = 0;
  check(clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr), "clGetEventProfilingInfo");
  return time;
}

using Function = std::function<void()>;

void CL_CALLBACK call_and_delete(void* copied_pointer) {
  void* function = nullptr;
  std::memcpy(static_cast<void*>(&function), copied_pointer, sizeof function);
  (*std::unique_ptr<Function>(static_cast<Function*>(function)))();
}

} // namespace

Progress progress_of(cl_event event) {
  const DriverTurn turn;
  cl_int status = CL_QUEUED;
  check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr), "clGetEventInfo");
  if (status < 0) throw_failure(status, "a queued command");
  return status == CL_COMPLETE ? Progress::complete : status == CL_RUNNING ? Progress::running : Progress::queued;
}

void wait_for(cl_event event) {
  const DriverTurn turn;
  const cl_int status = clWaitForEvents(1, &event);
  // The command's own status says more.
  if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) progress_of(event);
  check(status, "clWaitForEvents");
}

std::uint64_t start_time(cl_event event) { return time_of(event, CL_PROFILING_COMMAND_START); }
std::uint64_t end_time(cl_event event) { return time_of(event, CL_PROFILING_COMMAND_END); }
std::uint64_t queued_time(cl_event event) { return time_of(event, CL_PROFILING_COMMAND_QUEUED); }

bool times_all_commands() {
  static const bool is_set = [] {
    const char* value = std::getenv("SPOKE_PROFILE");
    return value != nullptr && *value != '\0';
  }();
  return is_set;
}

void CommandQueue::Recording::add(Event next) {
  if (!first) first = std::move(last);
  last = std::move(next);
}

CommandQueue::CommandQueue(Device& device, bool profiling) : device_(device), memory_(device.memory()) {
  profiling |= times_all_commands();
  has_clock_ = profiling && !quirks::invents_profiling_times(device.capabilities());
  const DriverTurn turn;
  cl_int status = CL_SUCCESS;
  handle_.reset(
      clCreateCommandQueue(device.context().handle(), device.id(), profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  check(status, "clCreateCommandQueue");
}

CommandQueue::CommandQueue(Device& device, Handle<_cl_command_queue> adopted)
    : device_(device), memory_(device.memory()), handle_(std::move(adopted)) {}

CommandQueue::Recording CommandQueue::stop_recording() {
  recording_ = false;
  return std::exchange(recorded_, {});
}

template <class Enqueue> void CommandQueue::enqueue(Enqueue enqueue_with_event) {
  const DriverTurn turn;
  cl_event event = nullptr;
  enqueue_with_event(recording_ || witness_ != nullptr ? &event : nullptr);
  if (event == nullptr) return;
  Event owned(event);
  if (witness_ != nullptr) witness_->add(share(event));
  if (recording_) recorded_.add(std::move(owned));
}

Event CommandQueue::share_last_recorded() const { return share(recorded_.last.get()); }

void CommandQueue::record_marker() {
  if (!recording_) return;
  enqueue([&](cl_event* event) { *event = marker().release(); });
}

void CommandQueue::launch(const Kernel& kernel, unsigned dimensions, const std::array<std::size_t, 3>& global,
                          const std::array<std::size_t, 3>& local, const std::array<std::size_t, 3>& offset) {
  const std::size_t* start = offset == std::array<std::size_t, 3>{} ? nullptr : offset.data();
  if (diversion_ != nullptr)
    return diversion_->add_launch(kernel.handle(), dimensions, start, global.data(), local.data());
  enqueue([&](cl_event* event) {
    check(clEnqueueNDRangeKernel(handle_.get(), kernel.handle(), dimensions, start, global.data(), local.data(), 0,
                                 nullptr, event),
          "clEnqueueNDRangeKernel");
  });
}

bool CommandQueue::run(CommandBuffer& buffer) {
  bool is_taken = false;
  enqueue([&](cl_event* event) { is_taken = buffer.enqueue(event); });
  return is_taken;
}

void CommandQueue::copy(void* to, const void* from, std::size_t bytes) {
  enqueue([&](cl_event* event) { memory_.copy(handle_.get(), to, from, bytes, event); });
}

void CommandQueue::fill(void* to, std::span<const std::byte> pattern, std::size_t bytes) {
  enqueue([&](cl_event* event) { memory_.fill(handle_.get(), to, pattern, bytes, event); });
}

void CommandQueue::call(Function function) {
  enqueue([&](cl_event* event) {
    auto* owned_by_call = new Function(std::move(function));
    void* argument = owned_by_call;
    const cl_int status = clEnqueueNativeKernel(handle_.get(), call_and_delete, static_cast<void*>(&argument),
                                                sizeof argument, 0, nullptr, nullptr, 0, nullptr, event);
    if (status != CL_SUCCESS) delete owned_by_call;
    check(status, "clEnqueueNativeKernel");
  });
}

void CommandQueue::wait_for(std::span<const cl_event> events) {
  const DriverTurn turn;
  check(clEnqueueBarrierWithWaitList(handle_.get(), events.size(), events.data(), nullptr),
        "clEnqueueBarrierWithWaitList");
}

Event CommandQueue::marker() {
  const DriverTurn turn;
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(handle_.get(), 0, nullptr, &event), "clEnqueueMarkerWithWaitList");
  return Event(event);
}

void CommandQueue::flush() {
  const DriverTurn turn;
  check(clFlush(handle_.get()), "clFlush");
}

int CommandQueue::try_finish() {
  if (!quirks::finishes_only_unflushed_work(device_.capabilities())) return clFinish(handle_.get());
  const cl_int status = clEnqueueMarkerWithWaitList(handle_.get(), 0, nullptr, nullptr);
  return status == CL_SUCCESS ? clFinish(handle_.get()) : status;
}

void CommandQueue::finish() {
  const DriverTurn turn;
  const cl_int status = try_finish();
  if (status != CL_SUCCESS) drain();
  check(status, "clFinish");
}

void CommandQueue::drain() noexcept {
  const DriverTurn turn;
  if (drivers_abandoned() || try_finish() == CL_SUCCESS) return;
  cl_event event = nullptr;
  if (clEnqueueMarkerWithWaitList(handle_.get(), 0, nullptr, &event) != CL_SUCCESS) return;
  const Event owned(event);
  clWaitForEvents(1, &event);
}

} // namespace spoke::opencl
