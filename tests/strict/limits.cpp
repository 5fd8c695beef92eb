// The layer presents each vendor's limits, refuses what passes them, and injects failures.
#include "tests/strict/raw_opencl.hpp"

namespace {

const std::string empty_kernel = "kernel void k() {}";
const std::string uses_double = "kernel void k(global double* p) { *p += 1; }";
const std::string uses_generic = "int get(int* p) { return *p; } kernel void k(global int* p) { *p = get(p + 1); }";

template <std::size_t bytes> void pass_struct(const Raw& cl) {
  cl_kernel kernel = cl.build("typedef struct { char c[" + std::to_string(bytes) + "]; } S; kernel void k(S s) {}");
  const std::array<char, bytes> value{};
  ok(clSetKernelArg(kernel, 0, bytes, value.data()));
  cl.launch(kernel);
}

} // namespace

TEST_CASE("a device shows only what the vendor has") {
  accepted("nvidia", [](const Raw& cl) {
    EXPECT(cl.text(CL_DEVICE_IL_VERSION).empty());
    EXPECT(cl.text(CL_DEVICE_OPENCL_C_VERSION).starts_with("OpenCL C 1.2"));
    EXPECT(cl.text(CL_DEVICE_EXTENSIONS).find("subgroup") == std::string::npos);
    EXPECT(cl.text(CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != std::string::npos);
    EXPECT(cl.ask<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES) == CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    EXPECT(cl.ask<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE) == 1024);
    EXPECT(cl.ask<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) <= cl.ask<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4);
  });
  accepted("intel-laptop", [](const Raw& cl) { EXPECT(cl.ask<cl_bitfield>(CL_DEVICE_DOUBLE_FP_CONFIG) == 0); });
  accepted("cl12", [](const Raw& cl) {
    EXPECT(cl.text(CL_DEVICE_VERSION).starts_with("OpenCL 1.2"));
    std::size_t bytes = 0;
    EXPECT(clGetDeviceInfo(cl.device, CL_DEVICE_SVM_CAPABILITIES, 0, nullptr, &bytes) == CL_INVALID_VALUE);
  });
}

TEST_CASE("SPIR-V is refused where it is not taken, or needs what is absent") {
  const auto load_with_float64 = [](const Raw& cl) {
    const std::array<std::uint32_t, 7> words{0x07230203, 0x10000, 0, 1, 0, 2 << 16 | 17, 10};
    clCreateProgramWithIL(cl.context, words.data(), sizeof words, nullptr);
  };
  for (const char* vendor : {"nvidia", "amd", "cl12"})
    refused(vendor, "clCreateProgramWithIL", "SPIR-V is not taken", load_with_float64);
  refused("intel-laptop", "clCreateProgramWithIL", "needs cl_khr_fp64", load_with_float64);
}

TEST_CASE("source is held to the vendor's OpenCL C") {
  refused("nvidia", "clBuildProgram", "OpenCL C 2.0", [](const Raw& cl) { cl.build(empty_kernel, "-cl-std=CL2.0"); });
  refused("amd", "clBuildProgram", "OpenCL C 3.0", [](const Raw& cl) { cl.build(empty_kernel, "-cl-std=CL3.0"); });
  refused("intel-laptop", "clBuildProgram", "cl_khr_fp64", [](const Raw& cl) { cl.build(uses_double); });
  refused("nvidia", "clBuildProgram", "address space", [](const Raw& cl) { cl.build(uses_generic, "-cl-std=CL3.0"); });
  refused("nvidia", "clBuildProgram", "cl_khr_fp16",
          [](const Raw& cl) { cl.build("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + empty_kernel); });
  refused("amd", "clBuildProgram", "sub_group_shuffle", [](const Raw& cl) {
    cl.build("kernel void k(global int* p) { *p = sub_group_shuffle(*p, 0); }", "-cl-std=CL2.0");
  });
  refused("cl12", "clBuildProgram", "atom_add",
          [](const Raw& cl) { cl.build("kernel void k(global long* p) { atom_add(p, 1L); }"); });
  refused("intel-laptop", "clBuildProgram", "sub-groups of 64",
          [](const Raw& cl) { cl.build("__attribute__((intel_reqd_sub_group_size(64))) " + empty_kernel); });
  accepted("nvidia", [](const Raw& cl) { cl.build(uses_double); });
}

TEST_CASE("constant data is held to the vendor's size and count") {
  static constexpr auto with_tables = [](int count, int length) {
    std::string source;
    for (int k = 0; k < count; ++k)
      source += "constant int t" + std::to_string(k) + "[" + std::to_string(length) + "] = {1};\n";
    return source + empty_kernel;
  };
  accepted("nvidia", [](const Raw& cl) { cl.build(with_tables(8, 2048)); });
  refused("nvidia", "clBuildProgram", "65536 bytes of constant data",
          [](const Raw& cl) { cl.build(with_tables(8, 2049)); });
  refused("cl12", "clBuildProgram", "9 constant variables", [](const Raw& cl) { cl.build(with_tables(9, 1)); });
}

TEST_CASE("functions and flags that the vendor lacks are refused") {
  refused("cl12", "clSVMAlloc", "needs OpenCL 2.0", [](const Raw& cl) { cl.svm(); });
  refused("nvidia", "clSVMAlloc", "FINE_GRAIN", [](const Raw& cl) { cl.svm(CL_MEM_SVM_FINE_GRAIN_BUFFER); });
  refused("amd", "clSVMAlloc", "ATOMICS",
          [](const Raw& cl) { cl.svm(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS); });
  refused("amd", "clCreateCommandQueue", "out-of-order",
          [](const Raw& cl) { cl.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); });
  refused("amd", "clGetExtensionFunctionAddressForPlatform", "clHostMemAllocINTEL",
          [](const Raw& cl) { cl.extension<void*>("clHostMemAllocINTEL"); });
  refused("amd", "clCreateUserEvent", "no model", [](const Raw& cl) { clCreateUserEvent(cl.context, nullptr); });
}

TEST_CASE("sizes past the vendor's limits are refused") {
  accepted("amd", pass_struct<1024>);
  refused("amd", "clEnqueueNDRangeKernel", "1025 bytes of arguments", pass_struct<1025>);
  refused("amd", "clEnqueueNDRangeKernel", "groups of 512",
          [](const Raw& cl) { cl.launch(cl.build(empty_kernel), 512, 512); });
  refused("nvidia", "clEnqueueNDRangeKernel", "non-uniform",
          [](const Raw& cl) { cl.launch(cl.build(empty_kernel), 10, 4); });
  refused("nvidia", "clEnqueueNDRangeKernel", "local memory", [](const Raw& cl) {
    cl_kernel kernel = cl.build("kernel void k(local int* p) {}");
    ok(clSetKernelArg(kernel, 0, (48 << 10) + 1, nullptr));
    cl.launch(kernel);
  });
  refused("nvidia", "clSVMAlloc", "over the limit",
          [](const Raw& cl) { clSVMAlloc(cl.context, 0, cl.ask<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, 0); });
  refused("cl12", "clCreateBuffer", "over the limit", [](const Raw& cl) {
    clCreateBuffer(cl.context, 0, cl.ask<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, nullptr, nullptr);
  });
}

TEST_CASE("a failure is injected into the chosen call") {
  accepted("nvidia", [](const Raw& cl) {
    strict::control().inject("clFlush:2");
    EXPECT(clFlush(cl.queue) == CL_SUCCESS && clFinish(cl.queue) == CL_SUCCESS);
    EXPECT(strict::control().injected() == nullptr);
    EXPECT(clFlush(cl.queue) == CL_OUT_OF_RESOURCES);
    EXPECT(strict::control().injected() == std::string("clFlush"));
    EXPECT(clFlush(cl.queue) == CL_SUCCESS);

    strict::control().inject("any:2+:-6");
    cl_int status = CL_SUCCESS;
    EXPECT(cl.svm() != nullptr);
    EXPECT(cl.svm() == nullptr);
    EXPECT(clCreateBuffer(cl.context, 0, 4, nullptr, &status) == nullptr && status == CL_OUT_OF_HOST_MEMORY);
    strict::control().inject("");
    EXPECT(cl.svm() != nullptr);
  });
  refused("amd", "SPOKE_STRICT_FAIL", "clFlsh", [](const Raw&) { strict::control().inject("clFlsh:1"); });
  refused("amd", "SPOKE_STRICT_FAIL", "not a plan", [](const Raw&) { strict::control().inject("clFlush:x"); });
}
