// Spoke and Boost.Compute take turns on the same memory, whichever made it and whichever made the queue.
#include <spoke/boost_compute.hpp>

#include <spoke/algorithms.hpp>

#include <boost/compute/algorithm/reverse.hpp>
#include <doctest/doctest.h>

namespace compute = boost::compute;

namespace {

constexpr std::size_t n = 1001;

std::vector<int> read(sycl::queue& queue, const int* data, std::size_t count = n) {
  std::vector<int> values(count);
  queue.copy(data, values.data(), count).wait_and_throw();
  return values;
}

void check_both_directions(sycl::queue queue, compute::command_queue theirs) {
  compute::vector<int> vector(n, theirs.get_context());
  int* usm = sycl::malloc_device<int>(n + 5, queue);
  {
    const auto pointer = spoke::device_pointer(queue, vector);
    const spoke::compute_range range(queue, usm + 5, n);
    CHECK(spoke::device_pointer(queue, vector) == pointer);
    CHECK(spoke::device_pointer<int>(queue, range.get_buffer()).get() + range.begin().get_index() == usm + 5);
    // Nothing waits in between, and each side keeps the one handle.
    for (int turn = 0; turn < 2; ++turn) {
      queue.parallel_for(n - 1,
                         [=, rest = pointer.get() + 1](std::size_t i) { rest[i] = static_cast<int>(i) + 1 + turn; });
      queue.fill(pointer.get(), -7, 1);
      compute::reverse(vector.begin(), vector.end(), theirs);
      queue.copy(pointer.get(), usm + 5, n);
      compute::reverse(range.begin(), range.end(), theirs);
      queue.parallel_for(n, [=](std::size_t i) { usm[i + 5] *= 2; });
      CHECK((range.begin() + 3).read(theirs) == 2 * (3 + turn));
    }
    CHECK(read(queue, usm + 5).front() == -14);
    CHECK(spoke::reduce(queue, pointer.get(), n) == 1000 * 1001 / 2 + 1000 - 7);
    // The pointer may go before its kernel runs.
    queue.parallel_for(n, [data = pointer.get()](std::size_t i) { data[i] = 9; });
  }
  CHECK((vector.end() - 1).read(theirs) == 9);
  sycl::free(usm, queue);
}

} // namespace

TEST_CASE("memory is shared on Spoke's queue") {
  const sycl::queue queue{sycl::property::queue::in_order()};
  check_both_directions(queue, spoke::to_compute(queue));
}

TEST_CASE("memory is shared on Boost.Compute's queue, in its own context") {
  const compute::device device(sycl::get_native<sycl::backend::opencl>(sycl::device()));
  const compute::context context(device);
  const compute::command_queue theirs(context, device);
  const sycl::queue queue = spoke::to_sycl(theirs);
  CHECK(spoke::to_compute(queue).get() == theirs.get());
  check_both_directions(queue, theirs);
}

TEST_CASE("a sub-buffer lies inside its buffer, and what cannot be shared is refused") {
  sycl::queue queue{sycl::property::queue::in_order()};
  compute::command_queue theirs = spoke::to_compute(queue);
  compute::buffer whole(theirs.get_context(), 8192);
  const auto part = spoke::device_pointer<int>(queue, whole.create_subbuffer(CL_MEM_READ_WRITE, 4096, 1024));
  CHECK(part.get() == spoke::device_pointer<int>(queue, whole).get() + 1024);

  int on_stack = 0;
  int* usm = sycl::malloc_device<int>(4, queue);
  CHECK(spoke::compute_range<int>(queue, nullptr, 0).size() == 0);
  CHECK_THROWS_WITH(spoke::compute_range(queue, &on_stack, 1), doctest::Contains("not into a USM allocation"));
  CHECK_THROWS_WITH(spoke::compute_range(queue, usm, 5), doctest::Contains("allocation ends after 16 bytes"));
  CHECK_THROWS_WITH(spoke::device_pointer<int>(queue, compute::buffer(compute::context(theirs.get_device()), 64)),
                    doctest::Contains("another context"));
  sycl::free(usm, queue);
}
