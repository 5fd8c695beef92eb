// What depends on a process's environment or on its end. Each case runs in a child, and the parent loads no driver.
#include "tests/sycl/checks.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>

namespace {

struct Outcome {
  std::string output;
  int status = 0;

  std::size_t count(const std::string& words) const {
    std::size_t found = 0;
    for (auto at = output.find(words); at != std::string::npos; at = output.find(words, at + 1)) ++found;
    return found;
  }
};

/// Gives all that the child prints, a sycl::exception that ends it included.
Outcome in_child(const std::map<std::string, std::string>& variables, const std::function<void()>& work) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  std::fflush(nullptr);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    std::signal(SIGABRT, SIG_DFL);
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    try {
      work();
    } catch (const sycl::exception& error) {
      std::printf("[%s] %s\n", error.code().message().c_str(), error.what());
    }
    std::exit(0);
  }
  close(ends[1]);
  Outcome outcome;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(ends[0], chunk.data(), chunk.size())) > 0;)
    outcome.output.append(chunk.data(), size);
  close(ends[0]);
  waitpid(child, &outcome.status, 0);
  return outcome;
}

#define CHECK_SAYS(outcome, words) CHECK_MESSAGE((outcome).count(words) > 0, (outcome).output)

std::size_t buffer_moves(const std::function<void(sycl::queue&)>& work) {
  const Outcome outcome = in_child({{"SPOKE_TRACE", "/dev/stdout"}}, [&] {
    sycl::queue queue;
    work(queue);
  });
  CHECK(outcome.status == 0);
  CHECK_SAYS(outcome, "find devices");
  return outcome.count("\"move buffer\"");
}

void run_many_kernels(sycl::queue& queue, sycl::buffer<int>& buffer) {
  for (int step = 0; step < 50; ++step) append_digit(queue, buffer, 0);
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

} // namespace

TEST_CASE("the driver and the route that were asked for are the ones in use") {
  const std::string driver = variable("SPOKE_TEST_DRIVER"), route = variable("SPOKE_ROUTE");
  REQUIRE_MESSAGE(!driver.empty(), "run this program through tests/support/on_driver");
  const Outcome outcome = in_child({{"SPOKE_TRACE", "/dev/stdout"}, {"SPOKE_CACHE_DIR", "/dev/null"}}, [] {
    sycl::queue queue;
    const sycl::platform platform = queue.get_device().get_platform();
    std::cout << platform.get_info<sycl::info::platform::name>() << " | "
              << platform.get_info<sycl::info::platform::version>() << '\n';
    shared_ints values(queue, 1);
    append_digit(queue, values.data(), 1, 1).wait();
  });
  CHECK(outcome.status == 0);
  CHECK_SAYS(outcome, route + " route");
  if (driver == "oclgrind") CHECK_SAYS(outcome, "Oclgrind |");
  if (driver == "pocl7") CHECK_SAYS(outcome, "PoCL 7");
  if (driver == "intel") CHECK_SAYS(outcome, "Intel(R) OpenCL |");
}

TEST_CASE("a constant table that is too large for the driver survives the cache") {
  const std::filesystem::path cache =
      std::filesystem::temp_directory_path() / ("spoke-cache-" + std::to_string(getpid()));
  for (const std::size_t loads : {0, 1}) {
    const Outcome outcome = in_child({{"SPOKE_TRACE", "/dev/stdout"}, {"SPOKE_CACHE_DIR", cache}}, [] {
      static constexpr long table[20000] = {7, 8, 9};
      sycl::queue queue;
      shared_ints values(queue, 3);
      queue.parallel_for(3, [data = values.data()](std::size_t i) { data[i] = int(table[i] + table[i * 9999]); })
          .wait();
      std::printf("sums %d %d %d\n", values[0], values[1], values[2]);
    });
    CHECK_SAYS(outcome, "sums 14 8 9");
    CHECK(outcome.count("load from cache") == loads);
  }
  std::filesystem::remove_all(cache);
}

TEST_CASE("with no driver there are no devices, and a queue says what to install") {
  const std::filesystem::path empty =
      std::filesystem::temp_directory_path() / ("spoke-no-drivers-" + std::to_string(getpid()));
  std::filesystem::create_directory(empty);
  const Outcome outcome = in_child({{"OCL_ICD_VENDORS", empty}, {"OCL_ICD_FILENAMES", ""}}, [] {
    std::printf("%zu platforms, %zu devices\n", sycl::platform::get_platforms().size(),
                sycl::device::get_devices().size());
    const sycl::queue queue(sycl::cpu_selector_v);
  });
  std::filesystem::remove(empty);
  CHECK_SAYS(outcome, "0 platforms, 0 devices");
  CHECK_SAYS(outcome, "[runtime error]");
  CHECK_SAYS(outcome, "pocl-opencl-icd");
}

TEST_CASE("SPOKE_DEVICE picks the default device, and a bad one is named") {
  const auto report = [] {
    std::puts(sycl::queue().get_device() == sycl::device::get_devices()[0] ? "first" : "other");
  };
  CHECK_SAYS(in_child({{"SPOKE_DEVICE", "0"}}, report), "first");
  for (const std::string bad : {"no such device", "99"}) {
    const Outcome outcome = in_child({{"SPOKE_DEVICE", bad}}, report);
    CHECK_SAYS(outcome, "[runtime error]");
    CHECK_SAYS(outcome, "SPOKE_DEVICE");
    CHECK_SAYS(outcome, bad);
  }
}

TEST_CASE("an asynchronous error with no handler is printed and ends the program") {
  const Outcome outcome = in_child({}, [] {
    sycl::queue queue;
    queue.submit([](sycl::handler& group) { group.host_task([] { throw std::runtime_error("unheard"); }); });
    queue.wait_and_throw();
  });
  CHECK(outcome.status != 0);
  CHECK_SAYS(outcome, "unheard");
  CHECK_SAYS(outcome, "async_handler");
}

TEST_CASE("static queues and buffers work until the program has ended") {
  const Outcome outcome = in_child({}, [] {
    struct Last {
      int value = 1;
      std::unique_ptr<sycl::queue> queue;
      std::unique_ptr<sycl::buffer<int>> buffer;
      ~Last() {
        buffer.reset();
        std::printf("value %d\n", value);
      }
    };
    // Made before the runtime starts, so destroyed after whatever that leaves to be done at exit.
    static Last last;
    last.queue = std::make_unique<sycl::queue>();
    last.buffer = std::make_unique<sycl::buffer<int>>(&last.value, 1);
    append_digit(*last.queue, *last.buffer, 2);
  });
  CHECK(outcome.status == 0);
  CHECK_SAYS(outcome, "value 12");
}

TEST_CASE("a buffer is copied only when its contents are needed somewhere else") {
  const auto say_if_in_place = [] {
    std::puts(sycl::device().has(sycl::aspect::usm_system_allocations) ? "in place" : "");
  };
  const bool in_place = in_child({}, say_if_in_place).count("in place") == 1;
  ints values(1024);
  const ints& constant = values;

  CHECK(buffer_moves([&](sycl::queue& queue) {
          sycl::buffer buffer(values);
          run_many_kernels(queue, buffer);
          contents(buffer);
        }) == (in_place ? 0 : 2));
  CHECK(buffer_moves([&](sycl::queue& queue) {
          sycl::buffer<int> buffer(constant);
          run_many_kernels(queue, buffer);
        }) == 1);
  CHECK(buffer_moves([&](sycl::queue& queue) {
          sycl::buffer<int> buffer(constant);
          queue.submit([&](sycl::handler& group) { sycl::accessor(buffer, group, sycl::write_only, sycl::no_init); });
        }) == 0);
  CHECK(buffer_moves([&](sycl::queue& queue) {
          sycl::buffer<int> buffer(constant);
          queue.fill(sycl::accessor(buffer, sycl::write_only), 1);
        }) == 0);
}
