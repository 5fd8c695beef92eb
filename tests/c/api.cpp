// The C API, from a file that spoke++ does not compile.
#include <spoke/spoke.h>

#include "tests/support/needs.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

extern "C" const char* refusal_from_c();

#define OK(call) REQUIRE_MESSAGE((call) == SPOKE_SUCCESS, std::string(spoke_last_error()))
#define FAILS(status, call, text)                                                                                      \
  do {                                                                                                                 \
    CHECK((call) == (status));                                                                                         \
    CHECK(std::string(spoke_last_error()).c_str() == doctest::Contains(text));                                         \
  } while (false)

namespace {

using Floats = std::vector<float>;

struct Queue {
  Queue() { OK(spoke_queue_create(SPOKE_DEFAULT_DEVICE, SPOKE_QUEUE_TIMED, &queue)); }
  ~Queue() {
    for (void* pointer : allocations) spoke_free(queue, pointer);
    spoke_queue_destroy(queue);
  }
  template <class T> void* upload(const std::vector<T>& values) {
    OK(spoke_allocate(queue, SPOKE_DEVICE_MEMORY, values.size() * sizeof(T), &allocations.emplace_back()));
    OK(spoke_copy(queue, allocations.back(), values.data(), values.size() * sizeof(T)));
    OK(spoke_queue_wait(queue));
    return allocations.back();
  }
  template <class T = float> std::vector<T> download(const void* pointer, std::size_t count) const {
    std::vector<T> values(count);
    OK(spoke_copy(queue, values.data(), pointer, count * sizeof(T)));
    OK(spoke_queue_wait(queue));
    return values;
  }

  spoke_queue* queue = nullptr;
  std::vector<void*> allocations;
};

spoke_kernel* take_kernel(spoke_module* module, const char* name) {
  spoke_kernel* kernel = nullptr;
  OK(spoke_kernel_create(module, name, &kernel));
  spoke_module_destroy(module);
  return kernel;
}

} // namespace

TEST_CASE("devices are listed, and a message stays with its thread") {
  int32_t count = 0;
  const char* name = nullptr;
  uint64_t units = 0;
  OK(spoke_device_count(&count));
  OK(spoke_device_name(count - 1, &name));
  OK(spoke_device_property(SPOKE_DEFAULT_DEVICE, SPOKE_COMPUTE_UNITS, &units));
  CHECK((*name != '\0' && units > 0));
  FAILS(SPOKE_NO_DEVICE, spoke_device_name(count, &name), "device is");
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_device_property(0, 99, &units), "property cannot be 99");
  std::thread([] { CHECK(std::string(refusal_from_c()) == "spoke_queue_wait: queue is null"); }).join();
  CHECK(std::string(spoke_last_error()).starts_with("spoke_device_property"));
}

TEST_CASE_FIXTURE(Queue, "memory is filled and copied, and events order two queues") {
  void* data = upload(Floats(3000));
  spoke_event *before = nullptr, *after = nullptr;
  const std::array pattern{1.0F, 2.0F, 3.0F};
  OK(spoke_event_record(queue, &before));
  OK(spoke_fill(queue, data, pattern.data(), sizeof pattern, 1000));
  OK(spoke_event_record(queue, &after));
  const Queue other;
  OK(spoke_queue_wait_for(other.queue, after));
  CHECK(other.download(data, 3000).back() == 3);
  int32_t is_complete = 0;
  double seconds = -1;
  OK(spoke_event_is_complete(after, &is_complete));
  OK(spoke_event_seconds(before, after, &seconds));
  CHECK((is_complete == 1 && seconds >= 0 && seconds < 60));
  spoke_event_destroy(before);
  spoke_event_destroy(after);

  void* pointer = nullptr;
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_fill(queue, data, pattern.data(), sizeof pattern, 1001), "to needs 12012 bytes");
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_copy(queue, data, nullptr, 4), "from is null");
  FAILS(SPOKE_OUT_OF_MEMORY, spoke_allocate(queue, SPOKE_SHARED_MEMORY, SIZE_MAX / 2, &pointer), "no room");
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_free(queue, &pointer), "cannot free");
}

TEST_CASE_FIXTURE(Queue, "PTX is launched, and its arguments are checked") {
  spoke_module* module = nullptr;
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_module_load(queue, "missing.ptx", &module), "missing.ptx");
  OK(spoke_module_load(queue, PTX_FILE, &module));
  spoke_kernel* kernel = nullptr;
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_kernel_create(module, "brake", &kernel), "It has: accelerate");
  kernel = take_kernel(module, "accelerate");
  const float step = 2;
  const int n = 3;
  void* velocity = upload(Floats{1, 1, 1, 1});
  std::array<spoke_argument, 4> arguments{{{SPOKE_ARGUMENT_POINTER, velocity},
                                           {SPOKE_ARGUMENT_POINTER, upload(Floats{1, 2, 3})},
                                           {SPOKE_ARGUMENT_REAL, &step, sizeof step},
                                           {SPOKE_ARGUMENT_INTEGER, &n, sizeof n}}};
  const spoke_range range{1, {64}, {32}}, flat{0};
  OK(spoke_launch(queue, kernel, &range, arguments.data(), 4));
  CHECK(download(velocity, 4) == Floats{-1, -3, -5, 1});
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_launch(queue, kernel, &range, arguments.data(), 3),
        "takes 4 arguments, but was given 3");
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_launch(queue, kernel, &flat, arguments.data(), 4), "dimensions cannot be 0");
  arguments[2] = arguments[3];
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_launch(queue, kernel, &range, arguments.data(), 4),
        "Argument 2 of kernel 'accelerate' must be a floating");
  spoke_kernel_destroy(kernel);
}

TEST_CASE_FIXTURE(Queue, "bad code of each format is refused" * needs_bare_driver()) {
  const std::string source = "kernel void grid(global float* out) { *out = SCALE; }";
  spoke_module* module = nullptr;
  FAILS(SPOKE_BUILD_FAILED, spoke_module_create(queue, SPOKE_OPENCL_C, source.data(), source.size(), nullptr, &module),
        "SCALE");
  for (const spoke_format format : {SPOKE_PTX, SPOKE_SPIRV})
    CHECK(spoke_module_create(queue, format, source.data(), source.size(), nullptr, &module) == SPOKE_BUILD_FAILED);
}

TEST_CASE_FIXTURE(Queue, "OpenCL C is built with its options") {
  const std::string source = "kernel void grid(global float* out) { out[get_global_id(1) * 3 + get_global_id(0)] = "
                             "SCALE * get_global_id(1); }";
  spoke_module* module = nullptr;
  OK(spoke_module_create(queue, SPOKE_OPENCL_C, source.data(), source.size(), "-DSCALE=5", &module));
  spoke_kernel* kernel = take_kernel(module, "grid");
  void* out = upload(Floats(6));
  const spoke_argument argument{SPOKE_ARGUMENT_POINTER, out};
  const spoke_range range{2, {3, 2}};
  OK(spoke_launch(queue, kernel, &range, &argument, 1));
  spoke_kernel_destroy(kernel);
  CHECK(download(out, 6) == Floats{0, 0, 0, 5, 5, 5});
}

TEST_CASE_FIXTURE(Queue, "a pointer's numbers are checked against the kernel's" * needs_bare_driver()) {
  const std::string source = "typedef struct { int a; } pair;"
                             "kernel void widen(global float2* out, global const half* in, global pair* unused) {"
                             "  *out = vload_half2(0, in);"
                             "}";
  spoke_module* module = nullptr;
  OK(spoke_module_create(queue, SPOKE_OPENCL_C, source.data(), source.size(), nullptr, &module));
  spoke_kernel* kernel = take_kernel(module, "widen");
  void *out = upload(Floats(2)), *halves = upload(std::vector<uint16_t>{0x3c00, 0xc000});
  const auto launch = [&](int32_t kind, std::size_t bytes) {
    const std::array<spoke_argument, 3> arguments{{{kind, out, bytes},
                                                   {SPOKE_ARGUMENT_POINTER_TO_INTEGERS, halves, 2},
                                                   {SPOKE_ARGUMENT_POINTER_TO_REALS, out, 8}}};
    const spoke_range range{1, {1}};
    return spoke_launch(queue, kernel, &range, arguments.data(), arguments.size());
  };
  FAILS(SPOKE_INVALID_ARGUMENT, launch(SPOKE_ARGUMENT_POINTER_TO_REALS, 8),
        "('out') of kernel 'widen' must be a pointer to floating-point numbers of 4 bytes");
  FAILS(SPOKE_INVALID_ARGUMENT, launch(SPOKE_ARGUMENT_POINTER_TO_INTEGERS, 4),
        "but is a pointer to integers of 4 bytes");
  OK(launch(SPOKE_ARGUMENT_POINTER_TO_INTEGERS, 1));
  OK(launch(SPOKE_ARGUMENT_POINTER_TO_REALS, 4));
  CHECK(download(out, 2) == Floats{1, -2});
  spoke_kernel_destroy(kernel);
}

TEST_CASE_FIXTURE(Queue, "the library's routines take types by name") {
  void* bytes = upload(std::vector<int8_t>{1, 2, 3, 4, 5, -6});
  const spoke_matrix a{bytes, 2, 3, 3, SPOKE_I8, 0}, b{bytes, 3, 2, 3, SPOKE_I8, 1},
      c{upload(std::vector{1, 1, 1, 1}), 2, 2, 2, SPOKE_I32, 0};
  OK(spoke_gemm(queue, 2, &a, &b, -1, &c));
  CHECK(download<int>(c.data, 4) == std::vector{27, -9, -9, 153});
  int least = 0, total = 0;
  OK(spoke_reduce(queue, SPOKE_MINIMUM, SPOKE_I32, c.data, 4, &least));
  OK(spoke_reduce(queue, SPOKE_SUM, SPOKE_I32, c.data, 3, &total));
  CHECK((least == -9 && total == 9));
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_gemm(queue, 1, &a, &a, 0, &c), "B is 2 x 3");
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_gemm(queue, 0.5, &a, &b, 0, &c), "alpha");
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_gemm(queue, 1, &a, &c, 0, &c), "types");

  void* numbers = upload(Floats(10'001));
  float sum = 0;
  OK(spoke_random_normal(queue, SPOKE_F32, numbers, 10'001, 1, 0, 3, 0.5));
  OK(spoke_reduce(queue, SPOKE_SUM, SPOKE_F32, numbers, 10'001, &sum));
  CHECK(std::abs(sum - 30'003) < 250);
  OK(spoke_random_uniform(queue, SPOKE_F32, numbers, 10'001, 1, 0, -2, -1));
  OK(spoke_reduce(queue, SPOKE_MAXIMUM, SPOKE_F32, numbers, 10'001, &sum));
  CHECK((sum < -1 && sum > -1.01F));
  FAILS(SPOKE_INVALID_ARGUMENT, spoke_reduce(queue, SPOKE_SUM, SPOKE_F32, numbers, 10'002, &sum),
        "needs 10002 elements");
}
