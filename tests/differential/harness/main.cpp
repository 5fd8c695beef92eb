// Runs every kernel linked into the program and prints "ok SEED", "skipped SEED: why" or "FAIL SEED: why" for each.
#include "tests/differential/harness/compare.hpp"

#include <sycl/sycl.hpp>

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace differential {
namespace {

constexpr int cpu_seconds_per_kernel = 60;

/// Shared with the child process, so that a crash or an endless loop costs one kernel and names it.
struct Progress {
  std::size_t finished = 0;
  std::size_t failed = 0;
  bool has_device = false;
};

void record(Progress& progress, const std::string& fault) {
  const Case& test = cases()[progress.finished++];
  if (fault.empty()) {
    std::printf("ok %u\n", test.shape.seed);
  } else {
    std::printf("FAIL %u: %s (namespace seed_%u in %s)\n", test.shape.seed, fault.c_str(), test.shape.seed,
                test.source);
    ++progress.failed;
  }
  std::fflush(stdout);
}

/// Whether the kernel is refused for something that it uses and the device truly lacks.
bool is_rightly_refused(const sycl::exception& error, const Shape& shape, const sycl::device& device) {
  const auto says = [&](const char* words) { return std::strstr(error.what(), words) != nullptr; };
  return error.code() == sycl::errc::kernel_not_supported &&
         ((shape.uses_double && !device.has(sycl::aspect::fp64) && says("needs double")) ||
          (shape.uses_atomics && !device.has(sycl::aspect::atomic64) && says("needs 64-bit atomics")) ||
          (shape.stores_pointers && says("' needs pointers stored in device memory")));
}

void run_remaining(Progress& progress) {
  const auto rethrow = [](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
  };
  sycl::queue queue(rethrow, sycl::property::queue::in_order{});
  progress.has_device = true;
  while (progress.finished < cases().size()) {
    const itimerval limit{.it_interval = {}, .it_value = {.tv_sec = cpu_seconds_per_kernel, .tv_usec = 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    try {
      record(progress, compare(cases()[progress.finished], queue));
    } catch (const sycl::exception& error) {
      if (!is_rightly_refused(error, cases()[progress.finished].shape, queue.get_device())) {
        record(progress, error.what());
        continue;
      }
      std::printf("skipped %u: %s\n", cases()[progress.finished++].shape.seed, error.what());
      std::fflush(stdout);
    } catch (const std::exception& error) {
      record(progress, error.what());
    }
  }
}

} // namespace
} // namespace differential

int main() {
  using namespace differential;
  void* shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return std::perror("mmap"), 1;
  Progress& progress = *new (shared) Progress;
  while (progress.finished < cases().size()) {
    const pid_t child = fork();
    if (child < 0) return std::perror("fork"), 1;
    if (child == 0) return run_remaining(progress), 0;
    int status = 0;
    waitpid(child, &status, 0);
    if (!progress.has_device) return 1;
    if (progress.finished < cases().size())
      record(progress, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process exited");
  }
  return cases().empty() || progress.failed != 0 ? 1 : 0;
}
