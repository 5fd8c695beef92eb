// Ten small HPC workloads in plain SYCL 2020. Each checks its result and prints "name seconds" (best of several
// rounds).
#include "measure.hpp"

namespace {

void streams(sycl::queue& q, size_t n) {
  const auto hb = noise(n, 1), hc = noise(n, 2);
  device_array A(q, hb), B(q, hb), C(q, hc), S(q, {0.f});
  float *a = A.p, *b = B.p, *c = C.p, *s = S.p;
  report("triad", [&] { q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { a[i] = b[i] + 0.4f * c[i]; }).wait(); });
  expect("triad", A.at(n - 3), hb[n - 3] + 0.4f * hc[n - 3]);

  report("dot", [&] {
    auto sum = sycl::reduction(s, sycl::plus<float>(), sycl::property::reduction::initialize_to_identity{});
    q.parallel_for(sycl::range{n}, sum, [=](sycl::id<1> i, auto& r) { r += b[i] * c[i]; }).wait();
  });
  double want = 0;
  for (size_t i = 0; i < n; ++i) want += double(hb[i]) * hc[i];
  expect("dot", S.at(0), want, 2e-2);

  report("chain", [&] {
    q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { a[i] = b[i] + c[i]; });
    q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { a[i] = a[i] * c[i]; });
    q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { a[i] = a[i] - b[i]; });
    q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { a[i] = sycl::fmax(a[i], -0.25f); }).wait();
  });
  expect("chain", A.at(7), std::max((hb[7] + hc[7]) * hc[7] - hb[7], -0.25f));

  const size_t prime = 4000037;
  report("prime_range", [&] {
    q.parallel_for(sycl::range{prime}, [=](sycl::id<1> i) { a[i] = sycl::exp(b[i]) * sycl::sin(c[i]); }).wait();
  });
  expect("prime_range", A.at(prime - 1), std::exp(hb[prime - 1]) * std::sin(hc[prime - 1]));
}

void gemm(sycl::queue& q, size_t n) {
  const auto ha = noise(n * n, 3), hb = noise(n * n, 4);
  sycl::buffer<float, 2> A(ha.data(), {n, n}), B(hb.data(), {n, n}), C(sycl::range{n, n});
  report("gemm_naive", [&] {
    q.submit([&](sycl::handler& h) {
       sycl::accessor a(A, h, sycl::read_only), b(B, h, sycl::read_only);
       sycl::accessor c(C, h, sycl::read_write, sycl::no_init);
       h.parallel_for(sycl::range{n, n}, [=](sycl::item<2> it) {
         c[it] = 0;
         for (size_t k = 0; k < n; ++k) c[it] += a[it[0]][k] * b[k][it[1]];
       });
     }).wait();
  });
  double want = 0;
  for (size_t k = 0; k < n; ++k) want += double(ha[5 * n + k]) * hb[k * n + 9];
  expect("gemm_naive", sycl::host_accessor(C)[5][9], want);
}

void convolution(sycl::queue& q, int n, int radius) {
  const int width = 2 * radius + 1;
  const auto hin = noise(size_t(n) * n, 5), hw = noise(size_t(width) * width, 6);
  device_array In(q, hin), W(q, hw), Out(q, hin);
  float *in = In.p, *w = W.p, *out = Out.p;
  report("convolution", [&] {
    q.parallel_for(sycl::range<2>(n, n), [=](sycl::id<2> id) {
       const int y = id[0], x = id[1];
       if (y < radius || x < radius || y >= n - radius || x >= n - radius) return;
       float sum = 0;
       for (int j = -radius; j <= radius; ++j)
         for (int i = -radius; i <= radius; ++i) sum += w[(j + radius) * width + i + radius] * in[(y + j) * n + x + i];
       out[y * n + x] = sum;
     }).wait();
  });
  double want = 0;
  for (int j = 0; j < width; ++j)
    for (int i = 0; i < width; ++i) want += hw[j * width + i] * hin[(20 + j - radius) * n + 30 + i - radius];
  expect("convolution", Out.at(20 * n + 30), want);
}

void nbody(sycl::queue& q, int n) {
  const auto hx = noise(n, 7), hy = noise(n, 8);
  device_array X(q, hx), Y(q, hy), F(q, hx);
  float *x = X.p, *y = Y.p, *f = F.p;
  report("nbody", [&] {
    q.parallel_for(sycl::nd_range<1>(n, 128), [=](sycl::nd_item<1> it) {
       const size_t i = it.get_global_id(0);
       float force = 0;
       for (int j = 0; j < n; ++j) {
         const float dx = x[j] - x[i], dy = y[j] - y[i], r = sycl::rsqrt(dx * dx + dy * dy + 0.01f);
         force += dx * r * r * r;
       }
       f[i] = force;
     }).wait();
  });
  double want = 0;
  for (int j = 0; j < n; ++j)
    want += (hx[j] - hx[3]) / std::pow(std::pow(hx[j] - hx[3], 2) + std::pow(hy[j] - hy[3], 2) + 0.01, 1.5);
  expect("nbody", F.at(3), want, 1e-2);
}

void launches(sycl::queue& q, int count) {
  device_array Counter(q, std::vector<float>(64, 0.f));
  float* p = Counter.p;
  report("launch_usm", [&] {
    for (int k = 0; k < count; ++k) q.parallel_for(sycl::range{64}, [=](sycl::id<1> i) { p[i] += 1; });
    q.wait();
  });
  expect("launch_usm", Counter.at(63), 7.0 * count, 0);

  report("launch_and_wait", [&] {
    for (int k = 0; k < count; ++k) q.parallel_for(sycl::range{64}, [=](sycl::id<1> i) { p[i] += 1; }).wait();
  });
  expect("launch_and_wait", Counter.at(63), 14.0 * count, 0);

  std::vector<int> zeros(64);
  sycl::buffer<int> B(zeros.data(), 64);
  sycl::queue unordered(q.get_context(), q.get_device());
  report("launch_buffers", [&] {
    for (int k = 0; k < count; ++k)
      unordered.submit([&](sycl::handler& h) {
        sycl::accessor b(B, h);
        h.parallel_for(sycl::range{64}, [=](sycl::id<1> i) { b[i] += 1; });
      });
    unordered.wait();
  });
  expect("launch_buffers", sycl::host_accessor(B)[63], 7.0 * count, 0);
}

} // namespace

int main(int argc, char**) {
  const int one = argc; // keeps every size a run-time value, as in a real program
  sycl::queue q{sycl::property::queue::in_order{}};
  streams(q, size_t(one) << 25);
  gemm(q, 512 * one);
  convolution(q, 2048 * one, 2 * one);
  nbody(q, 8192 * one);
  launches(q, 2000 * one);
}
