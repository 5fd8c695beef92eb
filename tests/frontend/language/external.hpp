// Functions that kernels call in another file.
#pragma once

#include <sycl/sycl.hpp>

struct Sample {
  float position[3];
  long count;
  const int* source;
};

SYCL_EXTERNAL int sum_and_mark(int* values, int count, int mark);
SYCL_EXTERNAL Sample shifted(Sample sample, float by);
SYCL_EXTERNAL std::pair<float, float> both_roots(float square);
SYCL_EXTERNAL const char* day_name(int day);
SYCL_EXTERNAL int neighbours_plus_total(sycl::nd_item<1> item, int* tile, int mine);
SYCL_EXTERNAL int through_own_array(const int* values, int pick);
