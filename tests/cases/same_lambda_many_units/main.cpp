// Links one template kernel instantiated in three translation units with file-local kernels that share a name but
// differ in body.
#include <cstdio>
#include <sycl/sycl.hpp>

// Identical in every unit, as if it came from a header.
template <typename T> void add_index(sycl::queue& q, T* data, std::size_t n) {
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { data[i] += T(i[0]); }).wait();
}

void run_unit_a(sycl::queue& q, int* shared, int* by_lambda, int* by_functor, std::size_t n);
void run_unit_b(sycl::queue& q, int* shared, int* by_lambda, int* by_functor, std::size_t n);

int main() {
  constexpr int n = 512;
  sycl::queue q;
  int* shared = sycl::malloc_shared<int>(3 * n, q);
  int *by_lambda = shared + n, *by_functor = shared + 2 * n;
  for (int i = 0; i < n; ++i) shared[i] = by_lambda[i] = by_functor[i] = i + 1;
  add_index(q, shared, n);
  run_unit_a(q, shared, by_lambda, by_functor, n);
  run_unit_b(q, shared, by_lambda, by_functor, n);

  int bad_shared = 0, bad_lambda = 0, bad_functor = 0;
  for (int i = 0; i < n; ++i) {
    bad_shared += shared[i] != 4 * i + 1;
    bad_lambda += by_lambda[i] != (i + 1 + 11) * 3;
    bad_functor += by_functor[i] != (i + 1 + 100) * 5;
  }
  sycl::free(shared, q);
  if (bad_shared + bad_lambda + bad_functor) {
    std::printf("FAIL same_lambda_many_units: wrong values: template %d, static lambda %d, local functor %d\n",
                bad_shared, bad_lambda, bad_functor);
    return 1;
  }
  std::puts("ok same_lambda_many_units");
}
