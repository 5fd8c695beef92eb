// Driver objects that a program made itself, or is to be given.
#pragma once

#include "runtime/opencl/handles.hpp"

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace spoke::opencl {

/// Each adds a reference. They throw ErrorKind::invalid for what is not such an object.
Handle<_cl_context> share(_cl_context* context);
Handle<_cl_command_queue> share(_cl_command_queue* queue);
Handle<_cl_mem> share(_cl_mem* buffer);
Handle<_cl_event> share(_cl_event* event);
Handle<_cl_program> share(_cl_program* program);
Handle<_cl_kernel> share(_cl_kernel* kernel);

/// These throw like share().
_cl_context* context_of(_cl_command_queue* queue);
_cl_context* context_of(_cl_mem* buffer);
_cl_context* context_of(_cl_event* event);
_cl_context* context_of(_cl_program* program);
std::vector<_cl_device_id*> devices_of(_cl_context* context);
std::size_t size_of(_cl_mem* buffer);

struct BufferDescription {
  /// The buffer that it is part of, or itself, and where it starts in that.
  _cl_mem* whole;
  std::size_t offset;
  /// The memory that it was told to use; may be null.
  void* host;
};
BufferDescription describe(_cl_mem* buffer);

struct QueueDescription {
  _cl_device_id* device;
  bool in_order, profiling;
};
QueueDescription describe(_cl_command_queue* queue);

struct KernelDescription {
  _cl_program* program;
  std::string name, attributes;
  unsigned parameters;
};
KernelDescription describe(_cl_kernel* kernel);

/// These three throw ErrorKind::build. Each takes a program from its state to a later one.
void compile(_cl_program* program, std::span<_cl_device_id* const> devices);
void build(_cl_program* program, std::span<_cl_device_id* const> devices);
Handle<_cl_program> link(std::span<_cl_program* const> programs, std::span<_cl_device_id* const> devices);

/// It runs on any thread, also if the event's command fails, and must not call the driver.
void call_when_complete(_cl_event* event, std::function<void()> function);
Handle<_cl_event> make_user_event(_cl_context* context);
void complete_user_event(_cl_event* event);

/// A buffer over the host's memory.
Handle<_cl_mem> buffer_over(_cl_context* context, void* host, std::size_t bytes, bool writable);
/// These three block.
void update_host(_cl_command_queue* queue, _cl_mem* buffer_over_host, std::size_t offset, std::size_t bytes);
void read(_cl_command_queue* queue, _cl_mem* buffer, void* to, std::size_t bytes);
void write(_cl_command_queue* queue, _cl_mem* buffer, const void* from, std::size_t bytes);

} // namespace spoke::opencl
