// Fills a Boost.Compute vector in a lambda and sorts it with Boost.Compute. Both use one queue and the same memory.
#include <spoke/boost_compute.hpp>

#include "sample.hpp"

#include <boost/compute/algorithm/sort.hpp>

int main() {
  // Many more would pass the limit that llvmpipe sets on the turns of Boost.Compute's loops.
  const std::size_t n = problem_size(1 << 14, 300);
  boost::compute::command_queue shared = spoke::to_compute(queue);
  boost::compute::vector<int> values(n, shared.get_context());
  const std::shared_ptr<int[]> pointer = spoke::device_pointer(queue, values);

  const double seconds = seconds_for([&] {
    // The factor is a prime, so this shuffles the numbers below n.
    queue.parallel_for(n, [n, data = pointer.get()](std::size_t i) { data[i] = int(i * 7919 % n); });
    boost::compute::sort(values.begin(), values.end(), shared);
  });

  std::vector<int> got(n), wanted(n);
  queue.copy(pointer.get(), got.data(), n).wait();
  std::iota(wanted.begin(), wanted.end(), 0);
  return report("fill and sort", 1e-6 * n / seconds, "million keys/s", got == wanted);
}
