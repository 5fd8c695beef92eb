// Holds one copy of the shared template kernel and file-local kernels that multiply.
#include <sycl/sycl.hpp>

// Identical in every unit, as if it came from a header.
template <typename T> void add_index(sycl::queue& q, T* data, std::size_t n) {
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { data[i] += T(i[0]); }).wait();
}

// The names below recur in the other unit with different bodies.
static int adjust(int v) { return v * 3; }

static void local_step(sycl::queue& q, int* data, std::size_t n) {
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { data[i] = adjust(data[i]); }).wait();
}

namespace {
struct local_functor {
  int* data;
  void operator()(sycl::id<1> i) const { data[i] *= 5; }
};
} // namespace

void run_unit_b(sycl::queue& q, int* shared, int* by_lambda, int* by_functor, std::size_t n) {
  add_index(q, shared, n);
  local_step(q, by_lambda, n);
  q.parallel_for(sycl::range<1>(n), local_functor{by_functor}).wait();
}
