// Driver objects that a program made itself, or is to be given.
#include "runtime/opencl/interop.hpp"

#include "runtime/opencl/api.hpp"

namespace spoke::opencl {
namespace {

void check_object(cl_int status, const char* type) {
  if (status != CL_SUCCESS)
    throw Error(ErrorKind::invalid, std::string("this is not a valid ") + type + ": " + describe_status(status),
                status);
}

template <class Object> Handle<Object> retained(Object* object, cl_int (*retain)(Object*), const char* type) {
  const DriverTurn turn;
  check_object(object == nullptr ? CL_INVALID_VALUE : retain(object), type);
  return Handle<Object>(object);
}

template <class Answer, class Object, class Query> Answer ask(Query query, Object* object, cl_uint name) {
  const Handle<Object> checked = share(object);
  const DriverTurn turn;
  Answer answer{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the answer may be a handle.
  check(query(object, name, sizeof answer, static_cast<void*>(&answer), nullptr), "a query of an OpenCL object");
  return answer;
}

void check_build(cl_int status, const char* call, cl_program program, cl_device_id device) {
  if (status == CL_SUCCESS) return;
  const std::string log = program == nullptr ? "" : query_text([&](std::size_t bytes, void* out, std::size_t* needed) {
    return clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, out, needed);
  });
  throw Error(ErrorKind::build, std::string(call) + " failed with " + describe_status(status) + "\n" + log, status);
}

void CL_CALLBACK call_and_delete(cl_event, cl_int, void* function) {
  (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(function)))();
}

} // namespace

Handle<_cl_context> share(cl_context context) { return retained(context, clRetainContext, "cl_context"); }
Handle<_cl_command_queue> share(cl_command_queue queue) {
  return retained(queue, clRetainCommandQueue, "cl_command_queue");
}
Handle<_cl_mem> share(cl_mem buffer) { return retained(buffer, clRetainMemObject, "cl_mem"); }
Handle<_cl_event> share(cl_event event) { return retained(event, clRetainEvent, "cl_event"); }
Handle<_cl_program> share(cl_program program) { return retained(program, clRetainProgram, "cl_program"); }
Handle<_cl_kernel> share(cl_kernel kernel) { return retained(kernel, clRetainKernel, "cl_kernel"); }

cl_context context_of(cl_command_queue queue) {
  return ask<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
}
cl_context context_of(cl_mem buffer) { return ask<cl_context>(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT); }
cl_context context_of(cl_event event) { return ask<cl_context>(clGetEventInfo, event, CL_EVENT_CONTEXT); }
cl_context context_of(cl_program program) { return ask<cl_context>(clGetProgramInfo, program, CL_PROGRAM_CONTEXT); }
std::size_t size_of(cl_mem buffer) { return ask<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE); }

std::vector<cl_device_id> devices_of(cl_context context) {
  const Handle<_cl_context> checked = share(context);
  return query_list<cl_device_id>([&](std::size_t bytes, void* out, std::size_t* needed) {
    return clGetContextInfo(context, CL_CONTEXT_DEVICES, bytes, out, needed);
  });
}

QueueDescription describe(cl_command_queue queue) {
  const auto properties = ask<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  return {ask<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE),
          (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, (properties & CL_QUEUE_PROFILING_ENABLE) != 0};
}

KernelDescription describe(cl_kernel kernel) {
  const auto text = [&](cl_kernel_info name) {
    return query_text([&](std::size_t bytes, void* out, std::size_t* needed) {
      return clGetKernelInfo(kernel, name, bytes, out, needed);
    });
  };
  return {ask<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), text(CL_KERNEL_FUNCTION_NAME),
          text(CL_KERNEL_ATTRIBUTES), ask<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)};
}

void compile(cl_program program, std::span<const cl_device_id> devices) {
  const DriverTurn turn;
  check_build(clCompileProgram(program, devices.size(), devices.data(), "", 0, nullptr, nullptr, nullptr, nullptr),
              "clCompileProgram", program, devices[0]);
}

void build(cl_program program, std::span<const cl_device_id> devices) {
  const DriverTurn turn;
  check_build(clBuildProgram(program, devices.size(), devices.data(), "", nullptr, nullptr), "clBuildProgram", program,
              devices[0]);
}

Handle<_cl_program> link(std::span<const cl_program> programs, std::span<const cl_device_id> devices) {
  cl_context context = context_of(programs[0]);
  const DriverTurn turn;
  cl_int status = CL_SUCCESS;
  Handle<_cl_program> linked(clLinkProgram(context, devices.size(), devices.data(), "", programs.size(),
                                           programs.data(), nullptr, nullptr, &status));
  check_build(status, "clLinkProgram", linked.get(), devices[0]);
  return linked;
}

BufferDescription describe(cl_mem buffer) {
  const auto parent = ask<cl_mem>(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  const bool uses_host = (ask<cl_mem_flags>(clGetMemObjectInfo, buffer, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0;
  return {parent != nullptr ? parent : buffer,
          parent != nullptr ? ask<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET) : 0,
          uses_host ? ask<void*>(clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR) : nullptr};
}

void call_when_complete(cl_event event, std::function<void()> function) {
  auto kept = std::make_unique<std::function<void()>>(std::move(function));
  const DriverTurn turn;
  check(clSetEventCallback(event, CL_COMPLETE, call_and_delete, kept.get()), "clSetEventCallback");
  static_cast<void>(kept.release()); // NOLINT(bugprone-unused-return-value): the callback owns it.
  // A command that is never flushed never completes.
  if (const auto queue = ask<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)) clFlush(queue);
}

Handle<_cl_event> make_user_event(cl_context context) {
  const DriverTurn turn;
  cl_int status = CL_SUCCESS;
  Handle<_cl_event> event(clCreateUserEvent(context, &status));
  check(status, "clCreateUserEvent");
  return event;
}

void complete_user_event(cl_event event) { check(clSetUserEventStatus(event, CL_COMPLETE), "clSetUserEventStatus"); }

Handle<_cl_mem> buffer_over(cl_context context, void* host, std::size_t bytes, bool writable) {
  const DriverTurn turn;
  cl_int status = CL_SUCCESS;
  const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | (writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
  Handle<_cl_mem> buffer(clCreateBuffer(context, flags, bytes, host, &status));
  check(status, "clCreateBuffer");
  return buffer;
}

void update_host(cl_command_queue queue, cl_mem buffer_over_host, std::size_t offset, std::size_t bytes) {
  const DriverTurn turn;
  cl_int status = CL_SUCCESS;
  void* mapped =
      clEnqueueMapBuffer(queue, buffer_over_host, CL_TRUE, CL_MAP_READ, offset, bytes, 0, nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer");
  check(clEnqueueUnmapMemObject(queue, buffer_over_host, mapped, 0, nullptr, nullptr), "clEnqueueUnmapMemObject");
  check(clFinish(queue), "clFinish");
}

void read(cl_command_queue queue, cl_mem buffer, void* to, std::size_t bytes) {
  const DriverTurn turn;
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, to, 0, nullptr, nullptr), "clEnqueueReadBuffer");
}

void write(cl_command_queue queue, cl_mem buffer, const void* from, std::size_t bytes) {
  const DriverTurn turn;
  check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, from, 0, nullptr, nullptr), "clEnqueueWriteBuffer");
  check(clFinish(queue), "clFinish");
}

} // namespace spoke::opencl
