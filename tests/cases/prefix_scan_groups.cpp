// Builds a device-wide exclusive scan from work-group reduce, scan, broadcast and joint algorithms, and uses it for
// stream compaction.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <sycl/sycl.hpp>
#include <vector>

// Deliberately not a power of two.
constexpr std::size_t group = 96, passes = 3, chunk = group * passes;

template <typename T, typename Op, typename Load>
sycl::event exclusive_scan(sycl::queue& q, std::size_t n, Load load, T* out, T* scratch, Op op) {
  constexpr T identity = sycl::known_identity_v<Op, T>;
  const std::size_t chunks = (n + chunk - 1) / chunk;
  T *totals = scratch, *offsets = scratch + chunks;
  const sycl::nd_range<1> all(chunks * group, group);

  sycl::event reduced = q.parallel_for(all, [=](sycl::nd_item<1> it) {
    const sycl::group<1> g = it.get_group();
    T mine = identity;
    for (std::size_t p = 0; p < passes; ++p) {
      const std::size_t i = g.get_group_id(0) * chunk + p * group + g.get_local_id(0);
      if (i < n) mine = op(mine, load(i));
    }
    const T total = sycl::reduce_over_group(g, mine, op);
    if (g.leader()) totals[g.get_group_id(0)] = total;
  });
  sycl::event spread = q.parallel_for(sycl::nd_range<1>(group, group), reduced, [=](sycl::nd_item<1> it) {
    sycl::joint_exclusive_scan(it.get_group(), totals, totals + chunks, offsets, op);
  });
  return q.parallel_for(all, spread, [=](sycl::nd_item<1> it) {
    const sycl::group<1> g = it.get_group();
    T carry = offsets[g.get_group_id(0)];
    for (std::size_t p = 0; p < passes; ++p) {
      const std::size_t i = g.get_group_id(0) * chunk + p * group + g.get_local_id(0);
      if (sycl::none_of_group(g, i < n)) break;
      const T value = i < n ? load(i) : identity;
      const T before = sycl::exclusive_scan_over_group(g, value, carry, op);
      if (i < n) out[i] = before;
      carry = sycl::group_broadcast(g, op(before, value), group - 1);
    }
  });
}

int main() {
  constexpr std::size_t n = 50021, scratch_size = 2 * (n / chunk + 1);
  sycl::queue q;
  int *x = sycl::malloc_shared<int>(n, q), *kept = sycl::malloc_shared<int>(n, q);
  unsigned* slot = sycl::malloc_shared<unsigned>(n + scratch_size, q);
  std::int64_t* peak = sycl::malloc_shared<std::int64_t>(n + scratch_size, q);
  for (std::size_t i = 0; i < n; ++i) x[i] = int(i * 2654435761u % 2003) + int(i / 4) - 9000, kept[i] = -1;

  auto wanted = [=](std::size_t i) { return unsigned(x[i] % 3 == 0); };
  auto widened = [=](std::size_t i) { return std::int64_t(x[i]) * 3000000000; };
  sycl::event slots_ready = exclusive_scan(q, n, wanted, slot, slot + n, sycl::plus<unsigned>());
  q.parallel_for(sycl::range<1>(n), slots_ready, [=](sycl::id<1> i) {
    if (wanted(i[0])) kept[slot[i]] = x[i];
  });
  exclusive_scan(q, n, widened, peak, peak + n, sycl::maximum<std::int64_t>());
  q.wait_and_throw();

  int bad_sum = 0, bad_max = 0;
  unsigned count = 0;
  std::int64_t highest = std::numeric_limits<std::int64_t>::lowest();
  for (std::size_t i = 0; i < n; ++i) {
    bad_sum += slot[i] != count;
    if (x[i] % 3 == 0) bad_sum += kept[count++] != x[i];
    bad_max += peak[i] != highest;
    highest = std::max(highest, widened(i));
  }
  bad_sum += kept[count] != -1;
  for (void* p : std::initializer_list<void*>{x, kept, slot, peak}) sycl::free(p, q);
  if (bad_sum + bad_max) {
    std::printf("FAIL prefix_scan_groups: %d wrong in the compaction, %d in the running maximum\n", bad_sum, bad_max);
    return 1;
  }
  std::puts("ok prefix_scan_groups");
}
