// Kernels whose work is known, for `spoke profile`.
#include <sycl/sycl.hpp>

template <char...> class named;

int main(int count, char**) {
  constexpr std::size_t n = 1 << 18, side = 96;
  sycl::queue queue{sycl::property::queue::in_order()};
  float *a = sycl::malloc_device<float>(n, queue), *b = sycl::malloc_device<float>(n, queue);
  double* sum = sycl::malloc_device<double>(1, queue);
  std::vector<float> host(n, 3);
  queue.copy(host.data(), a, n);
  queue.fill(b, 1.0F, n);
  for (int turn = 0; turn < 5; ++turn)
    queue.parallel_for<class saxpy>(n, [=](sycl::id<1> i) { b[i] += 2 * a[i]; }).wait();
  queue
      .parallel_for<class product>(sycl::range(side, side),
                                   [=, inner = side + count - 1](sycl::id<2> at) {
                                     float total = 0;
                                     for (std::size_t k = 0; k < inner; ++k)
                                       total += a[at[0] * side + k] * a[k * side + at[1]];
                                     b[at[0] * side + at[1]] = total;
                                   })
      .wait();
  queue
      .parallel_for<class halving>(n,
                                   [=](sycl::id<1> i) {
                                     while (b[i] > 1) b[i] /= 2;
                                   })
      .wait();
  queue
      .parallel_for<class total>(sycl::range(n), sycl::reduction(sum, sycl::plus<>()),
                                 [=](sycl::id<1> i, auto& partial) { partial += a[i]; })
      .wait();
  queue.single_task<named<'<', '"', '&'>>([=] { *b = 0; });
  queue.copy(b, host.data(), n / 2).wait();
  std::cout << "the program's own output\n";
  // Still in flight at the exit.
  queue.parallel_for(n, [=](sycl::id<1> i) { a[i] = 0; });
  return count - 1;
}
