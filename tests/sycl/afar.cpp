// Built as a shared library.
#include "tests/sycl/afar.hpp"

void report_from_afar(const sycl::stream& out, int value) { out << " doubles to " << 2 * value << sycl::endl; }

int scaled_afar(sycl::kernel_handler constants, int value) {
  return value * constants.get_specialization_constant<scale>();
}

int needs_images() { return 1; }

void launch_afar(sycl::queue& queue, int* out) {
  queue.single_task<launched_afar>([=] { *out = 42; }).wait();
}
