// A million submissions leave the heap as they found it.
//
// A driver keeps megabytes for each program that it builds, and the tuner may ask for one at any time: a busy machine
// cuts runs of fused launches to lengths not seen before. So builds are counted, and limited by their number.
#include "increments.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <malloc.h>

#include <atomic>
#include <utility>

namespace {

using namespace spoke::test;

constexpr int submissions_per_round = 10'000, warm_up_rounds = 10, measured_rounds = 100;
/// The smallest allocation, kept for each submission to one of the queues, would come to 16 MB.
constexpr long most_growth = 6 << 20;
/// Each of the two kernels is fused in runs of at most 32, and a run has a few variants.
constexpr int most_builds = 2 * 32 * 4;

std::atomic<int> builds_begun, builds_ended;

long heap_bytes() { return static_cast<long>(mallinfo2().uordblks + mallinfo2().hblkhd); }

} // namespace

// It stands in front of the loader's.
extern "C" cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                                 void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  static auto* const next = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  ++builds_begun;
  const cl_int status = next(program, count, devices, options, notify, data);
  ++builds_ended;
  return status;
}

int main() {
  sycl::queue unordered, ordered(sycl::property::queue::in_order{});
  std::vector<int> counts(n);
  sycl::buffer buffer(counts);
  int* values = sycl::malloc_device<int>(n, ordered);
  long heap = 0, growth = 0;
  // Some drivers finish a build at its first launch, so the round after a build is left out too.
  int ended_before_last_round = 0, ended_before_round = 0;
  for (int round = 0, measured = 0; measured < measured_rounds; ++round) {
    ended_before_last_round = std::exchange(ended_before_round, builds_ended.load());
    for (int turn = 0; turn < submissions_per_round / 2; ++turn) {
      turn % 100 == 0 ? add_by_task(unordered, buffer) : add_by_kernel(unordered, buffer);
      if (turn % 10 == 0)
        ordered.memset(values, 0, n);
      else
        ordered.parallel_for(n, [=](sycl::id<1> i) { values[i] = turn; });
    }
    ordered.wait_and_throw();
    require(sycl::host_accessor(buffer)[0] == (round + 1) * (submissions_per_round / 2), "the count");
    const long before = std::exchange(heap, heap_bytes());
    if (round >= warm_up_rounds && builds_begun == ended_before_last_round) {
      growth += heap - before;
      ++measured;
    }
    std::printf("round %d: %d builds, %ld KiB on the heap, %ld KiB gained without builds\n", round, builds_begun.load(),
                heap / 1024, growth / 1024);
    require(builds_begun <= most_builds, "the builds come to an end");
  }
  require(builds_begun > 0, "the builds are seen");
  require(growth < most_growth, "the heap stays flat");
  sycl::free(values, ordered);
}
