// Unified shared memory.
#include "tests/sycl/checks.hpp"

#include <cstdint>
#include <list>

using sycl::usm::alloc;

namespace {

struct alignas(512) wide {
  char byte;
};

bool is_aligned(const void* pointer, std::size_t alignment) {
  return pointer && reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

} // namespace

TEST_CASE("every allocation function gives its kind of memory") {
  const sycl::queue queue;
  const sycl::device device = queue.get_device();
  const sycl::context context = queue.get_context();
  const auto check = [&](alloc kind, std::size_t alignment, std::initializer_list<void*> pointers) {
    for (void* pointer : pointers) {
      CHECK(is_aligned(pointer, alignment));
      CHECK((sycl::get_pointer_type(static_cast<char*>(pointer) + 7, context) == kind));
      CHECK((sycl::get_pointer_device(pointer, context) == (kind == alloc::host ? context.get_devices()[0] : device)));
      sycl::free(pointer, context);
      CHECK((sycl::get_pointer_type(pointer, context) == alloc::unknown));
    }
  };
  check(alloc::device, 16, {sycl::malloc_device(8, queue), sycl::malloc_device<int>(2, device, context)});
  check(alloc::shared, 16, {sycl::malloc_shared(8, device, context), sycl::malloc_shared<int>(2, queue)});
  check(alloc::host, 16, {sycl::malloc_host(8, context), sycl::malloc_host<int>(2, queue)});
  check(alloc::device, 4096,
        {sycl::aligned_alloc_device(4096, 8, queue), sycl::aligned_alloc_device<int>(4096, 2, device, context)});
  check(alloc::shared, 4096,
        {sycl::aligned_alloc_shared(4096, 8, device, context), sycl::aligned_alloc_shared<int>(4096, 2, queue)});
  check(alloc::host, 4096, {sycl::aligned_alloc_host(4096, 8, queue), sycl::aligned_alloc_host<int>(4096, 2, context)});
  for (const alloc kind : {alloc::device, alloc::shared, alloc::host})
    check(kind, 512,
          {sycl::malloc<wide>(1, queue, kind), sycl::aligned_alloc<wide>(8, 1, device, context, kind),
           sycl::aligned_alloc(512, 8, queue, kind)});
}

TEST_CASE("an allocation that cannot be had is null") {
  const sycl::queue queue;
  for (const alloc kind : {alloc::device, alloc::shared, alloc::host}) {
    CHECK(sycl::malloc(std::size_t{1} << 50, queue, kind) == nullptr);
    CHECK(sycl::malloc(SIZE_MAX, queue, kind) == nullptr);
    // The size in bytes would wrap round to 8.
    CHECK(sycl::malloc<double>(SIZE_MAX / 8 + 2, queue, kind) == nullptr);
    CHECK(sycl::malloc(0, queue, kind) == nullptr);
    CHECK(sycl::aligned_alloc<double>(3, 8, queue, kind) == nullptr);
  }
  CHECK(sycl::malloc(8, queue, alloc::unknown) == nullptr);
  sycl::usm_allocator<int, alloc::shared> allocator(queue);
  CHECK_REFUSED(memory_allocation, "max_mem_alloc_size", allocator.allocate(std::size_t{1} << 50));
}

TEST_CASE("pointers from elsewhere are unknown and cannot be freed") {
  const sycl::queue queue;
  int on_stack = 0;
  int* const values = sycl::malloc_device<int>(4, queue);
  CHECK((sycl::get_pointer_type(&on_stack, queue.get_context()) == alloc::unknown));
  CHECK((sycl::get_pointer_type(values, sycl::context()) == alloc::unknown));
  CHECK_REFUSED(invalid, "get_pointer_type", sycl::get_pointer_device(&on_stack, queue.get_context()));
  CHECK_REFUSED(invalid, "free", sycl::free(values + 1, queue));
  sycl::free(values, queue);
  CHECK_REFUSED(invalid, "free", sycl::free(values, queue));
  CHECK_NOTHROW(sycl::free(nullptr, queue));
}

TEST_CASE("containers keep their elements in USM") {
  sycl::queue queue;
  using allocator = sycl::usm_allocator<int, alloc::host, 1024>;
  std::vector<int, allocator> values({1, 2, 3}, allocator(queue));
  CHECK(is_aligned(values.data(), 1024));
  append_digit(queue, values.data(), 3, 4).wait();
  CHECK(ints(values.begin(), values.end()) == ints{14, 24, 34});

  const auto taken = std::move(values);
  values.assign(100, 1);
  CHECK((sycl::get_pointer_type(values.data(), queue.get_context()) == alloc::host));
  const std::list<int, allocator> nodes(2, 5, allocator(queue));
  CHECK((sycl::get_pointer_type(&nodes.back(), queue.get_context()) == alloc::host));
  CHECK((allocator(queue) == sycl::usm_allocator<char, alloc::host, 1024>(queue)));
  CHECK((allocator(queue) != sycl::usm_allocator<int, alloc::shared, 1024>(queue)));
}

TEST_CASE("copies, fills and hints chain through their events, in every kind of memory") {
  sycl::queue queue;
  using triple = std::array<int, 3>;
  for (const alloc kind : {alloc::device, alloc::shared, alloc::host}) {
    int* const values = sycl::malloc<int>(10, queue, kind);
    const ints source{8, 9};
    ints result(10);
    sycl::event last = queue.memset(values, 0x1ff, 10 * sizeof(int));
    last = queue.fill(values + 1, triple{1, 2, 3}, 2, last);
    last = queue.prefetch(values, 4, last);
    last = queue.copy(source.data(), values + 7, 2, {last});
    last = queue.mem_advise(values, 4, 0, {last});
    queue.memcpy(result.data(), values, 10 * sizeof(int), last).wait();
    CHECK(result == ints{-1, 1, 2, 3, 1, 2, 3, 8, 9, -1});
    sycl::free(values, queue);
  }
}

TEST_CASE("copies and fills refuse null pointers and impossible sizes, unless they are empty") {
  sycl::queue queue;
  int value = 0;
  CHECK_REFUSED(invalid, "destination of a copy", queue.memcpy(nullptr, &value, 4));
  CHECK_REFUSED(invalid, "source of a copy", queue.memcpy(&value, nullptr, 4));
  CHECK_REFUSED(invalid, "destination of a fill", queue.memset(nullptr, 0, 4));
  CHECK_REFUSED(invalid, "negative", queue.copy(&value, &value, -1));
  CHECK_REFUSED(invalid, "negative", queue.fill(&value, 0, -1));
  CHECK_NOTHROW(queue.memcpy(nullptr, nullptr, 0).wait());
  CHECK_NOTHROW(queue.fill(nullptr, 1.0, 0).wait());
}
