// SYCL objects made from OpenCL's, and the other way round.
#include "tests/support/needs.hpp"
#include "tests/sycl/checks.hpp"

#include <sycl/backend/opencl.hpp>

namespace {

constexpr auto opencl = sycl::backend::opencl;

template <class Object, class Release> auto owned(Object* handle, Release release) {
  REQUIRE(handle != nullptr);
  return std::unique_ptr<Object, Release>(handle, release);
}

auto program_in(cl_context context) {
  const char* text = "kernel void scale(global int* values, local int* staged, int factor) {"
                     "  staged[get_local_id(0)] = values[get_global_id(0)];"
                     "  barrier(CLK_LOCAL_MEM_FENCE);"
                     "  values[get_global_id(0)] = factor * staged[1 - get_local_id(0)]; }";
  return owned(clCreateProgramWithSource(context, 1, &text, nullptr, nullptr), clReleaseProgram);
}

auto memory_with(cl_context context, ints values) {
  return owned(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data(), nullptr),
               clReleaseMemObject);
}

} // namespace

TEST_CASE("a platform and a device come back as themselves") {
  const sycl::device device;
  CHECK(sycl::make_device<opencl>(sycl::get_native<opencl>(device)) == device);
  CHECK(sycl::make_platform<opencl>(sycl::get_native<opencl>(device.get_platform())) == device.get_platform());
  CHECK(sycl::opencl::has_extension(device, "cl_khr_byte_addressable_store"));
}

TEST_CASE("SYCL kernels run in a program's own context and queue, on its own memory") {
  cl_device_id device = sycl::get_native<opencl>(sycl::device());
  const auto context = owned(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext);
  const auto stream = owned(clCreateCommandQueue(context.get(), device, 0, nullptr), clReleaseCommandQueue);
  const auto memory = memory_with(context.get(), {1, 2, 3});
  const sycl::context adopted = sycl::make_context<opencl>(context.get());
  sycl::queue queue = sycl::make_queue<opencl>(stream.get(), adopted);
  CHECK(owned(sycl::get_native<opencl>(queue), clReleaseCommandQueue) == stream);
  {
    sycl::buffer<int> buffer = sycl::make_buffer<opencl, int>(memory.get(), adopted);
    append_digit(queue, buffer, 7);
  }
  ints values(3);
  REQUIRE(clEnqueueReadBuffer(stream.get(), memory.get(), CL_TRUE, 0, 12, values.data(), 0, nullptr, nullptr) == 0);
  CHECK(values == ints{17, 27, 37});
  CHECK_REFUSED(invalid, "another cl_context", sycl::make_buffer<opencl, int>(memory.get(), sycl::context()));
  CHECK_REFUSED(invalid, "12 bytes", sycl::make_buffer<opencl, std::int64_t>(memory.get(), adopted));
}

TEST_CASE("an OpenCL kernel takes accessors and values from set_args") {
  sycl::queue queue;
  const auto context = owned(sycl::get_native<opencl>(queue.get_context()), clReleaseContext);
  const auto program = program_in(context.get());
  REQUIRE(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS);
  const auto native = owned(clCreateKernel(program.get(), "scale", nullptr), clReleaseKernel);
  const sycl::kernel kernel = sycl::make_kernel<opencl>(native.get(), queue.get_context());
  CHECK(kernel.get_info<sycl::info::kernel::num_args>() == 3);

  ints values{1, 2, 3, 4};
  sycl::buffer buffer(values);
  const auto launch = [&](auto... last) {
    queue.submit([&](sycl::handler& group) {
      group.set_args(sycl::accessor(buffer, group), sycl::local_accessor<int>(2, group), last...);
      group.parallel_for(sycl::nd_range<1>(4, 2), kernel);
    });
  };
  launch(10);
  append_digit(queue, buffer, 5);
  CHECK(contents(buffer) == ints{205, 105, 405, 305});
  CHECK_REFUSED(kernel_argument, "scale", launch());
}

TEST_CASE("a host task hands its accessor's memory to OpenCL") {
  sycl::queue queue;
  ints values{1, 2, 3};
  sycl::buffer buffer(values);
  append_digit(queue, buffer, 1);
  cl_int status = CL_INVALID_VALUE;
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor view(buffer, group);
    group.host_task([=, &status](const sycl::interop_handle& handle) {
      cl_mem memory = handle.get_native_mem<opencl>(view)[0];
      status = clEnqueueCopyBuffer(handle.get_native_queue<opencl>(), memory, memory, 0, 8, 4, 0, nullptr, nullptr);
    });
  });
  append_digit(queue, buffer, 2);
  CHECK(contents(buffer) == ints{112, 212, 112});
  CHECK(status == CL_SUCCESS);
}

TEST_CASE("events order commands in both directions" * needs_bare_driver()) {
  sycl::queue queue;
  const auto context = owned(sycl::get_native<opencl>(queue.get_context()), clReleaseContext);
  const auto user = owned(clCreateUserEvent(context.get(), nullptr), clReleaseEvent);
  shared_ints values(queue, 1, 1);
  const sycl::event appended =
      append_digit(queue, values.data(), 1, 2, {sycl::make_event<opencl>(user.get(), queue.get_context())});
  const auto native = owned(sycl::get_native<opencl>(appended).at(0), clReleaseEvent);
  CHECK_FALSE(is_complete(appended));
  REQUIRE(clSetUserEventStatus(user.get(), CL_COMPLETE) == CL_SUCCESS);
  cl_event awaited = native.get();
  REQUIRE(clWaitForEvents(1, &awaited) == CL_SUCCESS);
  queue.wait();
  CHECK(values[0] == 12);
}
