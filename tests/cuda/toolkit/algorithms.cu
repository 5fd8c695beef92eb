// Thrust's sorts and CUB's scan, against the standard library's.
#include "check.hpp"

#include <cub/device/device_scan.cuh>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

struct ByLowBits {
  __host__ __device__ bool operator()(int x, int y) const { return (x & 255) < (y & 255); }
};

template <class T> std::vector<T> on_host(const thrust::device_vector<T>& values) {
  std::vector<T> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

template <class T> void check_scan(std::vector<T> wanted) {
  thrust::device_vector<T> values = wanted;
  std::size_t bytes = 0;
  OK(cub::DeviceScan::InclusiveSum(nullptr, bytes, values.data().get(), values.data().get(), values.size()));
  thrust::device_vector<char> scratch(bytes);
  OK(cub::DeviceScan::InclusiveSum(scratch.data().get(), bytes, values.data().get(), values.data().get(),
                                   values.size()));
  std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
  EXPECT(on_host(values) == wanted);
}

int main() {
  for (const int size : {1, 1000, 200'003}) {
    std::vector<int> wanted(size);
    std::generate(wanted.begin(), wanted.end(), std::mt19937(size));
    check_scan<unsigned>({wanted.begin(), wanted.end()});
    check_scan<long>({wanted.begin(), wanted.end()});

    thrust::device_vector<int> values = wanted;
    thrust::sort(values.begin(), values.end());
    std::sort(wanted.begin(), wanted.end());
    EXPECT(on_host(values) == wanted);
    thrust::stable_sort(values.begin(), values.end(), ByLowBits());
    std::stable_sort(wanted.begin(), wanted.end(), ByLowBits());
    EXPECT(on_host(values) == wanted);
  }
}
