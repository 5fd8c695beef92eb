// Allocations over 4 GiB on an Intel GPU. Each case is a process with an empty cache, and touches only a few pages.
#include "tests/strict/child.hpp"
#include "tests/strict/control.hpp"

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <filesystem>

namespace {

constexpr std::size_t large = (std::size_t{4} << 30) + 4096, small = 4096;

strict::Traffic traffic() { return strict::control().traffic(); }

void check_in_child(void (*function)(sycl::queue&)) {
  std::string cache = std::filesystem::temp_directory_path() / "spoke-test-XXXXXX";
  REQUIRE(mkdtemp(cache.data()) != nullptr);
  const Outcome outcome = run_in_child([&] {
    setenv("SPOKE_CACHE_DIR", cache.c_str(), 1);
    sycl::queue queue{sycl::property::queue::in_order()};
    function(queue);
  });
  std::filesystem::remove_all(cache);
  CHECK_MESSAGE(outcome.status == 0, outcome.errors);
}

/// Returns whether the kernel was one that is built for large allocations.
bool mark(sycl::queue& queue, char* start, std::ptrdiff_t offset) {
  const std::uint64_t before = traffic().unlimited_launches;
  char found = 0;
  queue.single_task([=] { start[offset] = 42; });
  queue.copy(start + offset, &found, 1).wait_and_throw();
  EXPECT(found == 42);
  return traffic().unlimited_launches != before;
}

doctest::skip needs_memory() {
  const bool has_enough = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) > large + large / 4;
  if (!has_enough) std::puts("skipped: the machine has too little memory");
  return {!has_enough};
}

} // namespace

TEST_CASE("only what is over the limit gets the flag, and only kernels that reach it the option" * needs_memory()) {
  check_in_child([](sycl::queue& queue) {
    char* const little = sycl::malloc_device<char>(small, queue);
    EXPECT(!mark(queue, little, 0));
    EXPECT(traffic().unlimited_allocations == 0);
    for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host}) {
      char* const big = sycl::malloc<char>(large, queue, kind);
      EXPECT(big != nullptr);
      EXPECT(mark(queue, big, large - 1) && mark(queue, big + large, -2));
      EXPECT(!mark(queue, little, 1));
      sycl::free(big, queue);
    }
    // The cache held the kernel as it was built for the small allocation.
    EXPECT(traffic().loaded_binaries == 0);
    EXPECT(sycl::malloc_device<char>(std::size_t{1} << 50, queue) == nullptr);
  });
}

TEST_CASE("a kernel that loads pointers has the option while a large allocation is alive" * needs_memory()) {
  check_in_child([](sycl::queue& queue) {
    char** const stored = sycl::malloc_shared<char*>(1, queue);
    const auto has_option = [&](char* target) {
      *stored = target;
      const std::uint64_t before = traffic().unlimited_launches;
      queue.single_task([=] { **stored = 42; }).wait_and_throw();
      EXPECT(*target == 42);
      return traffic().unlimited_launches != before;
    };
    char* const big = sycl::malloc_shared<char>(large, queue);
    EXPECT(has_option(big + large - 1));
    sycl::free(big, queue);
    EXPECT(!has_option(sycl::malloc_shared<char>(small, queue)));
  });
}

TEST_CASE("a buffer can be over the limit" * needs_memory()) {
  check_in_child([](sycl::queue& queue) {
    sycl::buffer<char> buffer(large);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor last(buffer, group, 1, large - 1, sycl::write_only, sycl::no_init);
      group.single_task([=] { last[0] = 42; });
    });
    EXPECT(sycl::host_accessor(buffer, 1, large - 1, sycl::read_only)[0] == 42);
  });
}

TEST_CASE("if the driver refuses the flag or the option, the limit stands" * needs_memory()) {
  check_in_child([](sycl::queue& queue) {
    for (const char* plan : {"clDeviceMemAllocINTEL:1:-61", "clBuildProgram:1:-43"}) {
      strict::control().inject(plan);
      EXPECT(sycl::malloc_device<char>(large, queue) == nullptr);
      EXPECT(strict::control().injected() != nullptr);
    }
    EXPECT(sycl::malloc_shared<char>(large, queue) == nullptr);
    EXPECT(!mark(queue, sycl::malloc_device<char>(small, queue), 0));
  });
}
