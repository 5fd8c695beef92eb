// The far side of the calls in external_calls.cpp.
#include "tests/frontend/language/external.hpp"

int sum_and_mark(int* values, int count, int mark) {
  int sum = 0;
  for (int k = 0; k < count; ++k) sum += std::exchange(values[k], mark);
  return sum;
}

Sample shifted(Sample sample, float by) {
  for (float& part : sample.position) part += by;
  sample.count += *sample.source++;
  return sample;
}

std::pair<float, float> both_roots(float square) {
  return {std::round(std::sqrt(square)), -std::round(std::sqrt(square))};
}

const char* day_name(int day) {
  static constexpr std::array names{"Mon", "Tue", "Wed"};
  return names.at(day);
}

int neighbours_plus_total(sycl::nd_item<1> item, int* tile, int mine) {
  const std::size_t me = item.get_local_id(0);
  tile[me] = mine;
  sycl::group_barrier(item.get_group());
  return tile[me ^ 1] + sycl::reduce_over_group(item.get_group(), mine, sycl::plus<>());
}
