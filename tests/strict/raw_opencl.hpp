// Plain OpenCL under the layer, in a process of its own, since a refusal ends the process.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include "tests/strict/child.hpp"
#include "tests/strict/control.hpp"

#include <doctest/doctest.h>

#include <array>

inline void ok(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("status " + std::to_string(status));
}

struct Raw {
  static constexpr std::size_t bytes = 8192;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

  Raw() {
    ok(clGetPlatformIDs(1, &platform, nullptr));
    ok(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = new_queue();
  }

  cl_command_queue new_queue(cl_command_queue_properties properties = 0) const {
    return clCreateCommandQueue(context, device, properties, nullptr);
  }

  template <class Answer> Answer ask(cl_device_info name) const {
    Answer answer{};
    ok(clGetDeviceInfo(device, name, sizeof answer, &answer, nullptr));
    return answer;
  }
  std::string text(cl_device_info name) const { return ask<std::array<char, 8192>>(name).data(); }

  template <class Function> Function extension(const char* name) const {
    return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform, name));
  }

  /// The source defines a kernel named k.
  cl_kernel build(const std::string& source, const char* options = "") const {
    const char* start = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &start, nullptr, nullptr);
    ok(clBuildProgram(program, 1, &device, options, nullptr, nullptr));
    return clCreateKernel(program, "k", nullptr);
  }

  /// Adds one to an int: the argument's first, or if `indirect` the one whose address is stored there.
  cl_kernel increment(void* argument, bool indirect = false) const {
    cl_kernel kernel = build("kernel void k(global int* p, int i) { ++*(i ? (global int*)*(global ulong*)p : p); }");
    const cl_int flag = indirect;
    if (argument != nullptr) ok(clSetKernelArgSVMPointer(kernel, 0, argument));
    ok(clSetKernelArg(kernel, 1, sizeof flag, &flag));
    return kernel;
  }

  void launch(cl_kernel kernel, std::size_t global = 1, std::size_t local = 1) const {
    ok(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr));
    ok(clFinish(queue));
  }

  int* svm(cl_svm_mem_flags flags = 0) const { return static_cast<int*>(clSVMAlloc(context, flags, bytes, 0)); }
  int* map(int* pointer, cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE, std::size_t size = bytes) const {
    ok(clEnqueueSVMMap(queue, CL_TRUE, flags, pointer, size, 0, nullptr, nullptr));
    return pointer;
  }
  void unmap(int* pointer) const { ok(clEnqueueSVMUnmap(queue, pointer, 0, nullptr, nullptr)); }
  void copy(void* to, const void* from, std::size_t size) const {
    ok(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, 0, nullptr, nullptr));
  }
  int* svm_pointing_to(const int* target) const {
    int* holder = svm();
    copy(holder, static_cast<const void*>(&target), sizeof target);
    return holder;
  }
  cl_mem buffer() const { return clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr); }
  int* map(cl_mem buffer) const {
    return static_cast<int*>(
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, nullptr));
  }
};

inline Outcome run_as(const char* vendor, void (*program)(const Raw&)) {
  return run_in_child([&] {
    setenv("SPOKE_STRICT", vendor, 1);
    program(Raw());
  });
}

inline void accepted(const char* vendor, void (*program)(const Raw&)) {
  const Outcome outcome = run_as(vendor, program);
  CHECK_MESSAGE(outcome.status == 0, outcome.errors);
}

inline void refused(const char* vendor, const char* call, const char* reason, void (*program)(const Raw&)) {
  const Outcome outcome = run_as(vendor, program);
  INFO("expected '", std::string(reason), "' and got: ", outcome.errors);
  CHECK(outcome.status != 0);
  CHECK(outcome.errors.find(std::string("strict OpenCL (") + vendor + "): " + call + ": ") != std::string::npos);
  CHECK(outcome.errors.find(reason) != std::string::npos);
}
