// What another file than the tests' defines for their kernels.
#pragma once

#include <sycl/sycl.hpp>

inline constexpr sycl::specialization_id<int> scale(3);

SYCL_EXTERNAL void report_from_afar(const sycl::stream& out, int value);
SYCL_EXTERNAL int scaled_afar(sycl::kernel_handler constants, int value);
SYCL_EXTERNAL [[sycl::device_has(sycl::aspect::image)]] int needs_images();

class launched_afar;
void launch_afar(sycl::queue& queue, int* out);
