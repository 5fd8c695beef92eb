// Follows the order that queues, events and waits establish, with a vector clock.
#include "tests/strict/layer/queues.hpp"

#include "tests/strict/layer/allocations.hpp"
#include "tests/strict/layer/injection.hpp"
#include "tests/strict/layer/vendor.hpp"

#include <map>
#include <span>

namespace strict {
namespace {

/// For each queue, the number of its last command that is known to have finished.
using Clock = std::map<cl_command_queue, std::uint64_t>;

struct Clocks {
  Clock host;
  std::map<cl_command_queue, Clock> queues;
  std::map<cl_event, Clock> events;
};

Clocks& clocks() { return immortal<Clocks>(); }

void merge(Clock& into, const Clock& other) {
  for (const auto& [queue, number] : other) into[queue] = std::max(into[queue], number);
}

void host_sees(const Clock& clock) {
  merge(clocks().host, clock);
  open_finished_maps();
}

void host_sees(cl_event event) {
  const Lock lock;
  host_sees(clocks().events[event]);
}

Clock clock_of(cl_command_queue queue) {
  const Lock lock;
  return clocks().queues[queue];
}

cl_int finish(cl_command_queue queue) {
  const Clock before = clock_of(queue);
  const cl_int status = driver.clFinish(queue);
  const Lock lock;
  if (status == CL_SUCCESS) host_sees(before);
  return status;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  const cl_int status = driver.clWaitForEvents(count, events);
  if (status == CL_SUCCESS)
    for (cl_event event : std::span(events, count)) host_sees(event);
  return status;
}

cl_int get_event_info(cl_event event, cl_event_info name, std::size_t room, void* out, std::size_t* needed) {
  const cl_int status = driver.clGetEventInfo(event, name, room, out, needed);
  if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && out != nullptr &&
      *static_cast<cl_int*>(out) == CL_COMPLETE)
    host_sees(event);
  return status;
}

cl_int set_event_callback(cl_event event, cl_int when, void (*notify)(cl_event, cl_int, void*), void* data) {
  // Not left to the callback: a driver's thread must not wait for the lock, whose holder may be waiting for it.
  if (when == CL_COMPLETE) host_sees(event);
  return driver.clSetEventCallback(event, when, notify, data);
}

template <auto call> cl_int order(cl_command_queue queue, cl_uint count, const cl_event* waits, cl_event* event) {
  const Command command(queue, count, waits, event);
  return command.enqueued((driver.*call)(queue, count, waits, event));
}

/// A profiling queue gets a fill, since not every driver gives times for a marker.
cl_int enqueue_nothing(cl_command_queue queue, cl_event* event) {
  cl_command_queue_properties properties = 0;
  driver.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr);
  if ((properties & CL_QUEUE_PROFILING_ENABLE) == 0)
    return driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
  cl_context context = nullptr;
  driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&context), nullptr);
  const cl_int zero = 0;
  cl_mem scratch = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof zero, nullptr, nullptr);
  const cl_int status =
      driver.clEnqueueFillBuffer(queue, scratch, &zero, sizeof zero, 0, sizeof zero, 0, nullptr, event);
  driver.clReleaseMemObject(scratch);
  return status;
}

void check_properties(cl_command_queue_properties properties) {
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 && !vendor().out_of_order_queues)
    refuse("out-of-order queues are not offered");
}

cl_command_queue create(cl_context context, cl_device_id device, cl_command_queue_properties bits, cl_int* status) {
  check_properties(bits);
  return driver.clCreateCommandQueue(context, device, bits, status);
}

cl_command_queue create_with_list(cl_context context, cl_device_id device, const cl_queue_properties* list,
                                  cl_int* status) {
  for (const cl_queue_properties* entry = list; entry != nullptr && *entry != 0; entry += 2)
    if (*entry == CL_QUEUE_PROPERTIES) check_properties(entry[1]);
  return driver.clCreateCommandQueueWithProperties(context, device, list, status);
}

} // namespace

bool host_has_seen(Moment moment) { return clocks().host[moment.queue] >= moment.number; }

Command::Command(cl_command_queue queue, cl_uint wait_count, const cl_event* waits, cl_event* event)
    : wait_count_(wait_count), waits_(waits), event_(event) {
  if ((wait_count == 0) != (waits == nullptr)) refuse("the wait list and its length disagree");
  Clock& clock = clocks().queues[queue];
  for (cl_event earlier : std::span(waits, wait_count)) merge(clock, clocks().events[earlier]);
  moment_ = {queue, ++clock[queue]};
}

bool Command::follows(Moment other) const {
  return host_has_seen(other) || clocks().queues[moment_.queue][other.queue] >= other.number;
}

void Command::wait_for_turn() const {
  if (wait_count_ != 0) driver.clWaitForEvents(wait_count_, waits_);
  driver.clFinish(moment_.queue);
}

cl_int Command::done(bool blocking) const {
  return enqueued(event_ != nullptr ? enqueue_nothing(moment_.queue, event_) : CL_SUCCESS, blocking);
}

cl_int Command::enqueued(cl_int status, bool blocking) const {
  if (status != CL_SUCCESS) return status;
  // A driver that has died runs nothing more, so nothing may be left for the real one to run.
  if (is_plan_lasting()) driver.clFinish(moment_.queue);
  const Clock& clock = clocks().queues[moment_.queue];
  if (event_ != nullptr) clocks().events[*event_] = clock;
  if (blocking) host_sees(clock);
  return status;
}

void check_queues(Calls& calls) {
  calls.clCreateCommandQueue = create;
  calls.clCreateCommandQueueWithProperties = create_with_list;
  calls.clFinish = finish;
  calls.clWaitForEvents = wait_for_events;
  calls.clGetEventInfo = get_event_info;
  calls.clSetEventCallback = set_event_callback;
  calls.clEnqueueMarkerWithWaitList = order<&cl_icd_dispatch::clEnqueueMarkerWithWaitList>;
  calls.clEnqueueBarrierWithWaitList = order<&cl_icd_dispatch::clEnqueueBarrierWithWaitList>;
}

} // namespace strict
