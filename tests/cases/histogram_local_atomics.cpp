// Bins weighted samples with integer and float atomics in local memory, then merges with integer, float and double
// atomics in global memory.
#include <algorithm>
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

template <typename T>
using group_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                      sycl::access::address_space::local_space>;
template <typename T>
using device_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::global_space>;

struct sample {
  float position, weight;
};

struct axis {
  float low, bins_per_unit;
  int bins;
  // The first and last bins collect underflow and overflow.
  int bin_of(float x) const { return sycl::clamp(int(sycl::floor((x - low) * bins_per_unit)) + 1, 0, bins - 1); }
};

template <typename Total> struct bin {
  unsigned count;
  float lowest, highest;
  Total weight;
};

template <typename Total>
void accumulate(sycl::queue& q, axis ax, sycl::buffer<sample>& samples, sycl::buffer<bin<Total>>& bins) {
  constexpr std::size_t group = 128, groups = 24;
  q.submit([&](sycl::handler& h) {
    sycl::accessor in(samples, h, sycl::read_only);
    sycl::accessor out(bins, h, sycl::read_write);
    sycl::local_accessor<bin<float>> part(sycl::range<1>(ax.bins), h);
    h.parallel_for(sycl::nd_range<1>(group * groups, group), [=](sycl::nd_item<1> it) {
      const int me = int(it.get_local_id(0));
      for (int b = me; b < ax.bins; b += group) part[b] = {0, 1e9f, -1e9f, 0.0f};
      sycl::group_barrier(it.get_group());
      for (std::size_t i = it.get_global_id(0); i < in.size(); i += it.get_global_range(0)) {
        const sample s = in[i];
        bin<float>& b = part[ax.bin_of(s.position)];
        ++group_atomic<unsigned>(b.count);
        group_atomic<float>(b.weight).fetch_add(s.weight);
        group_atomic<float>(b.lowest).fetch_min(s.position);
        group_atomic<float>(b.highest).fetch_max(s.position);
      }
      sycl::group_barrier(it.get_group());
      for (int b = me; b < ax.bins; b += group) {
        if (part[b].count == 0) continue;
        device_atomic<unsigned>(out[b].count).fetch_add(part[b].count);
        device_atomic<Total>(out[b].weight).fetch_add(Total(part[b].weight));
        device_atomic<float>(out[b].lowest).fetch_min(part[b].lowest);
        device_atomic<float>(out[b].highest).fetch_max(part[b].highest);
      }
    });
  });
}

// Positions and weights are multiples of powers of two, so the sums are exact in any order.
template <typename Total> int check(sycl::queue& q, const char* type) {
  constexpr axis ax{-10.0f, 8.0f, 162};
  std::vector<sample> samples(200003);
  std::vector<bin<Total>> want(ax.bins, {0, 1e9f, -1e9f, 0}), got = want;
  unsigned state = 7;
  auto draw = [&](int limit) { return int((state = state * 1103515245u + 12345u) >> 12) % limit; };
  for (sample& s : samples) {
    const int ticks = draw(4) == 0 ? -3 : draw(1500) - 750;
    s = {float(ticks) / 64.0f, float(draw(16) - 4) / 4.0f};
    bin<Total>& b = want[ticks < -640 ? 0 : ticks >= 640 ? ax.bins - 1 : (ticks + 640) / 8 + 1];
    b = {b.count + 1, std::min(b.lowest, s.position), std::max(b.highest, s.position), b.weight + s.weight};
  }
  {
    sycl::buffer<sample> in(samples);
    sycl::buffer<bin<Total>> out(got);
    accumulate(q, ax, in, out);
  }
  for (int b = 0; b < ax.bins; ++b)
    if (got[b].count != want[b].count || got[b].weight != want[b].weight || got[b].lowest != want[b].lowest ||
        got[b].highest != want[b].highest) {
      std::printf("FAIL histogram_local_atomics: %s totals, bin %d\n", type, b);
      return 1;
    }
  return 0;
}

int main() {
  sycl::queue q;
  int failures = check<float>(q, "float");
  if (q.get_device().has(sycl::aspect::fp64) && q.get_device().has(sycl::aspect::atomic64))
    failures += check<double>(q, "double");
  if (failures) return 1;
  std::puts("ok histogram_local_atomics");
}
