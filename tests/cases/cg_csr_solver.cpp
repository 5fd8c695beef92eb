// Solves a variable-coefficient diffusion problem by Jacobi-preconditioned conjugate gradients, with a CSR product and
// sycl::reduction.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

template <typename T> class device_vector {
public:
  device_vector(sycl::queue& q, const std::vector<T>& init)
      : q_(q), n_(init.size()), data_(sycl::malloc_device<T>(n_, q)) {
    q_.copy(init.data(), data_, n_).wait();
  }
  device_vector(const device_vector&) = delete;
  device_vector& operator=(const device_vector&) = delete;
  ~device_vector() { q_.wait(), sycl::free(data_, q_); }
  T* data() const { return data_; }
  std::vector<T> to_host() const {
    std::vector<T> out(n_);
    q_.copy(data_, out.data(), n_).wait();
    return out;
  }

private:
  sycl::queue& q_;
  std::size_t n_;
  T* data_;
};

template <typename T> struct csr_view {
  const int *row_start, *column;
  const T* value;
  T row_times(std::size_t row, const T* x) const {
    T sum = 0;
    for (int k = row_start[row]; k < row_start[row + 1]; ++k) sum += value[k] * x[column[k]];
    return sum;
  }
};

template <typename T> struct csr_matrix {
  std::vector<int> row_start{0}, column;
  std::vector<T> value, diagonal;
};

template <typename T> csr_matrix<T> assemble(int nx, int ny) {
  csr_matrix<T> a;
  const int step[4][2] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
  for (int y = 0; y < ny; ++y)
    for (int x = 0; x < nx; ++x) {
      T diagonal = T(0.5);
      for (const auto& s : step) {
        const int u = x + s[0], v = y + s[1];
        const T conductance = T(1 + (x + u + 2 * (y + v) + 10) % 5);
        diagonal += conductance;
        if (u >= 0 && u < nx && v >= 0 && v < ny) a.column.push_back(v * nx + u), a.value.push_back(-conductance);
      }
      a.column.push_back(y * nx + x), a.value.push_back(diagonal), a.diagonal.push_back(diagonal);
      a.row_start.push_back(int(a.column.size()));
    }
  return a;
}

template <typename T, typename Term> T sum_over(sycl::queue& q, std::size_t n, T* scratch, Term term) {
  q.submit([&](sycl::handler& h) {
    auto total = sycl::reduction(scratch, sycl::plus<T>(), sycl::property::reduction::initialize_to_identity());
    h.parallel_for(sycl::range<1>(n), total, [=](sycl::id<1> i, auto& sum) { sum += term(i[0]); });
  });
  T result;
  q.copy(scratch, &result, 1).wait();
  return result;
}

template <typename T> bool solve_and_check(sycl::queue& q, T reduction_wanted, T error_allowed) {
  constexpr int nx = 47, ny = 39, max_iterations = 120;
  constexpr std::size_t n = nx * ny;
  const csr_matrix<T> m = assemble<T>(nx, ny);
  std::vector<T> exact(n), rhs(n, 0), zero(n, 0);
  for (std::size_t i = 0; i < n; ++i) exact[i] = T(std::sin(0.05 * double(i)) + 0.1 * double(i % 7));
  for (std::size_t i = 0; i < n; ++i)
    for (int k = m.row_start[i]; k < m.row_start[i + 1]; ++k) rhs[i] += m.value[k] * exact[m.column[k]];

  device_vector<int> row_start(q, m.row_start), column(q, m.column);
  device_vector<T> value(q, m.value), diagonal(q, m.diagonal), solution(q, zero), residual(q, rhs), direction(q, zero),
      product(q, zero), scratch(q, std::vector<T>(1));
  const csr_view<T> a{row_start.data(), column.data(), value.data()};
  T *x = solution.data(), *r = residual.data(), *p = direction.data(), *ap = product.data();
  const T* d = diagonal.data();

  T rho = sum_over(q, n, scratch.data(), [=](std::size_t i) { return r[i] * r[i] / d[i]; }), beta = 0;
  const T goal = rho * reduction_wanted * reduction_wanted;
  int iterations = 0;
  for (; rho > goal && iterations < max_iterations; ++iterations) {
    q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { p[i] = r[i] / d[i] + beta * p[i]; });
    const T alpha = rho / sum_over(q, n, scratch.data(), [=](std::size_t i) {
                      ap[i] = a.row_times(i, p);
                      return p[i] * ap[i];
                    });
    const T next = sum_over(q, n, scratch.data(), [=](std::size_t i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * ap[i];
      return r[i] * r[i] / d[i];
    });
    beta = next / rho;
    rho = next;
  }
  const std::vector<T> got = solution.to_host();
  int wrong = 0;
  for (std::size_t i = 0; i < n; ++i) wrong += !(std::abs(got[i] - exact[i]) <= error_allowed);
  if (wrong || iterations == max_iterations)
    std::printf("FAIL cg_csr_solver: %d wrong after %d iterations\n", wrong, iterations);
  return !wrong && iterations < max_iterations;
}

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  const bool good = q.get_device().has(sycl::aspect::fp64) ? solve_and_check<double>(q, 1e-10, 1e-7)
                                                           : solve_and_check<float>(q, 1e-5f, 1e-2f);
  if (!good) return 1;
  std::puts("ok cg_csr_solver");
}
