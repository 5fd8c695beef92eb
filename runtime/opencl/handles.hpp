// Owning pointers to driver objects, usable without OpenCL's headers.
#pragma once

#include <spoke/detail/opencl_types.hpp>

#include <memory>

namespace spoke::opencl {

/// From now on nothing is released or freed: the process is ending, and drivers may have torn themselves down.
void abandon_drivers();
bool drivers_abandoned();

struct Release {
  void operator()(_cl_context* context) const;
  void operator()(_cl_command_queue* queue) const;
  void operator()(_cl_mem* buffer) const;
  void operator()(_cl_event* event) const;
  void operator()(_cl_program* program) const;
  void operator()(_cl_kernel* kernel) const;
};

template <class Object> using Handle = std::unique_ptr<Object, Release>;

} // namespace spoke::opencl
