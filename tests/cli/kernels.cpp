// Kernels for `spoke inspect` to find.
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int triple(int value);

class scale_doubles;
class call_triple;

int main() {
  sycl::queue queue;
  auto* numbers = sycl::malloc_shared<double>(8, queue);
  auto* result = sycl::malloc_shared<int>(1, queue);
  queue.parallel_for<scale_doubles>(sycl::range{8}, [=](sycl::id<1> i) { numbers[i] *= 1.5; });
  queue.single_task<call_triple>([=] { *result = triple(*result); });
  queue.wait();
}
