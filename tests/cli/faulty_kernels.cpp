// Kernels with planted faults, for `spoke check`. Each is on the line that a comment marks.
#include <sycl/sycl.hpp>

namespace {

constexpr std::size_t n = 100, group_size = 20;

float element(const float* data, std::size_t index) {
  return data[index]; // fault: helper
}

void overruns(sycl::queue& queue, float* a, float* b) {
  queue.parallel_for(n, [=](sycl::id<1> i) {
    const float doubled = 2 * b[i];
    a[i + 1] = doubled; // fault: write
  });
  queue.parallel_for(n, [=](sycl::id<1> i) {
    const float left = b[i - 1]; // fault: before
    a[i] = left + element(b, i + 1);
  });
  queue.parallel_for(n, [=, count = queue.is_in_order() ? 40 : 0](sycl::id<1> i) {
    float product = 1;
    for (int turn = 0; turn < count; ++turn) product *= b[i + 1]; // fault: hoisted
    a[i] = product;
  });
  sycl::buffer<int> buffer(n);
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor out(buffer, group, sycl::write_only);
    const sycl::local_accessor<int> first(group_size, group), second(group_size, group);
    group.parallel_for(sycl::nd_range<1>(n, group_size), [=](sycl::nd_item<1> item) {
      const std::size_t lane = item.get_local_id(0);
      first[lane] = 1;
      second[lane + 1] = 2; // fault: local
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0) + 1] = first[group_size - 1 - lane] + second[1]; // fault: accessor
    });
  });
}

/// None of these leaves the launch's local memory.
void overruns_into_neighbours(sycl::queue& queue, float* a) {
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> counts(group_size, group);
    const sycl::local_accessor<float, 2> tile({4, group_size / 4}, group);
    const sycl::local_accessor<float> last(group_size, group);
    group.parallel_for(sycl::nd_range<1>(n, group_size), [=](sycl::nd_item<1> item) {
      using Count = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
      const std::size_t lane = item.get_local_id(0), row = lane % 4, column = lane / 4;
      counts[lane] = 0;
      last[lane] = tile[row][column] = 1;
      sycl::group_barrier(item.get_group());
      Count(counts[lane + 1]) += 1;              // fault: atomic
      const float below = tile[row + 1][column]; // fault: next
      const float left = last[lane - 1];         // fault: previous
      a[item.get_global_id(0)] = below + left + tile[3 - row][column];
    });
  });
}

void races(sycl::queue& queue, float* a) {
  queue.parallel_for(n, [=](sycl::id<1> i) {
    a[0] += static_cast<float>(i); // fault: sum
  });
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<float> tile(group_size, group);
    group.parallel_for(sycl::nd_range<1>(n, group_size), [=](sycl::nd_item<1> item) {
      const std::size_t lane = item.get_local_id(0);
      tile[lane] = static_cast<float>(lane);                  // fault: tile-write
      a[item.get_global_id(0)] = tile[group_size - 1 - lane]; // fault: tile-read
    });
  });
}

void diverges(sycl::queue& queue, float* a) {
  queue.parallel_for(sycl::nd_range<1>(n, group_size), [=](sycl::nd_item<1> item) {
    if (item.get_local_id(0) < 4) {
      sycl::group_barrier(item.get_group()); // fault: barrier
      a[item.get_global_id(0)] = 1;
    }
  });
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  float *a = sycl::malloc_shared<float>(n, queue), *b = sycl::malloc_device<float>(n, queue);
  queue.fill(b, 1.0F, n);
  overruns(queue, a, b);
  overruns_into_neighbours(queue, a);
  races(queue, a);
  diverges(queue, a);
  queue.wait();
}
