// Ten more workloads, of other kinds than those in workloads.cpp, and in the same form.
#include "measure.hpp"

namespace {

void stencils(sycl::queue& q, int n, int side) {
  const auto h = noise(size_t(n) * n, 1);
  device_array In(q, h), Out(q, h);
  float *in = In.p, *out = Out.p;
  report("stencil_2d", [&] {
    q.parallel_for(sycl::range<2>(n - 2, n - 2), [=](sycl::id<2> id) {
       const int at = (int(id[0]) + 1) * n + int(id[1]) + 1;
       out[at] = 0.2f * (in[at] + in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
     }).wait();
  });
  const int at = 7 * n + 9;
  expect("stencil_2d", Out.at(at), 0.2 * (h[at] + h[at - 1] + h[at + 1] + h[at - n] + h[at + n]));

  const size_t row = side, slice = row * row;
  report("stencil_3d", [&] {
    q.parallel_for(sycl::range<3>(row, row, row), [=](sycl::item<3> it) {
       for (int d = 0; d < 3; ++d)
         if (it[d] == 0 || it[d] == row - 1) return;
       const size_t i = it.get_linear_id();
       out[i] = in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + in[i - slice] + in[i + slice] - 6 * in[i];
     }).wait();
  });
  const size_t i = 3 * slice + 4 * row + 5;
  expect("stencil_3d", Out.at(i),
         h[i - 1] + h[i + 1] + h[i - row] + h[i + row] + h[i - slice] + h[i + slice] - 6 * h[i]);
}

void matrices(sycl::queue& q, size_t n) {
  const auto ha = noise(n * n, 2), hx = noise(n, 3);
  device_array A(q, ha), B(q, ha), X(q, hx), Y(q, hx);
  float *a = A.p, *b = B.p, *x = X.p, *y = Y.p;
  report("transpose", [&] {
    q.parallel_for(sycl::range{n, n}, [=](sycl::id<2> id) { b[id[1] * n + id[0]] = a[id[0] * n + id[1]]; }).wait();
  });
  expect("transpose", B.at(5 * n + 9), ha[9 * n + 5], 0);

  double along = 0, down = 0;
  for (size_t k = 0; k < n; ++k) {
    along += double(ha[5 * n + k]) * hx[k];
    down += double(ha[k * n + 5]) * hx[k];
  }
  report("matvec_rows", [&] {
    q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) {
       y[i] = 0;
       for (size_t k = 0; k < n; ++k) y[i] += a[i * n + k] * x[k];
     }).wait();
  });
  expect("matvec_rows", Y.at(5), along);
  report("matvec_columns", [&] {
    q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) {
       y[i] = 0;
       for (size_t k = 0; k < n; ++k) y[i] += a[k * n + i] * x[k];
     }).wait();
  });
  expect("matvec_columns", Y.at(5), down);
}

void sparse_product(sycl::queue& q, int rows) {
  std::vector<int> starts{0}, columns;
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k < 5 + row % 7; ++k) columns.push_back((row + k * k * 37) % rows);
    starts.push_back(int(columns.size()));
  }
  const auto hv = noise(columns.size(), 4), hx = noise(rows, 5);
  device_array V(q, hv), X(q, hx), Y(q, hx);
  float *v = V.p, *x = X.p, *y = Y.p;
  sycl::buffer Starts(starts), Columns(columns);
  report("sparse_product", [&] {
    q.submit([&](sycl::handler& h) {
       sycl::accessor start(Starts, h, sycl::read_only), column(Columns, h, sycl::read_only);
       h.parallel_for(sycl::range<1>(rows), [=](sycl::id<1> row) {
         float sum = 0;
         for (int k = start[row]; k < start[row + 1]; ++k) sum += v[k] * x[column[k]];
         y[row] = sum;
       });
     }).wait();
  });
  double want = 0;
  for (int k = starts[11]; k < starts[12]; ++k) want += double(hv[k]) * hx[columns[k]];
  expect("sparse_product", Y.at(11), want);
}

void reductions(sycl::queue& q, size_t n, unsigned period) {
  const auto ha = noise(n, 6), hb = noise(n, 7);
  device_array A(q, ha), B(q, hb), C(q, ha), S(q, {0.f});
  float *a = A.p, *b = B.p, *c = C.p, *s = S.p;
  const sycl::property::reduction::initialize_to_identity fresh;
  report("maximum", [&] {
    q.parallel_for(sycl::range{n}, sycl::reduction(s, sycl::maximum<float>(), fresh), [=](sycl::id<1> i, auto& r) {
       r.combine(sycl::fabs(a[i] - b[i]));
     }).wait();
  });
  double largest = 0, squares = 0;
  for (size_t i = 0; i < n; ++i) {
    largest = std::max<double>(largest, std::abs(ha[i] - hb[i]));
    squares += std::pow(ha[i] - 0.5 * hb[i], 2);
  }
  expect("maximum", S.at(0), largest, 0);

  report("residual_norm", [&] {
    q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { c[i] = a[i] - 0.5f * b[i]; });
    q.parallel_for(sycl::range{n}, sycl::reduction(s, sycl::plus<float>(), fresh), [=](sycl::id<1> i, auto& r) {
       r += c[i] * c[i];
     }).wait();
  });
  expect("residual_norm", S.at(0), squares, 2e-2);

  report("wrapped_index",
         [&] { q.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { c[i] = a[i] + b[unsigned(i) % period]; }).wait(); });
  expect("wrapped_index", C.at(period + 3), ha[period + 3] + hb[3]);
}

void tiled_gemm(sycl::queue& q, size_t n) {
  constexpr size_t tile = 16;
  const auto ha = noise(n * n, 8), hb = noise(n * n, 9);
  device_array A(q, ha), B(q, hb), C(q, ha);
  float *a = A.p, *b = B.p, *c = C.p;
  report("gemm_tiled", [&] {
    q.submit([&](sycl::handler& h) {
       sycl::local_accessor<float, 2> left({tile, tile}, h), right({tile, tile}, h);
       h.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> it) {
         const size_t row = it.get_global_id(0), column = it.get_global_id(1);
         const size_t y = it.get_local_id(0), x = it.get_local_id(1);
         float sum = 0;
         for (size_t start = 0; start < n; start += tile) {
           left[y][x] = a[row * n + start + x];
           right[y][x] = b[(start + y) * n + column];
           sycl::group_barrier(it.get_group());
           for (size_t k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
           sycl::group_barrier(it.get_group());
         }
         c[row * n + column] = sum;
       });
     }).wait();
  });
  double want = 0;
  for (size_t k = 0; k < n; ++k) want += double(ha[5 * n + k]) * hb[k * n + 9];
  expect("gemm_tiled", C.at(5 * n + 9), want);
}

} // namespace

int main(int argc, char**) {
  const int one = argc; // keeps every size a run-time value, as in a real program
  sycl::queue q{sycl::property::queue::in_order{}};
  stencils(q, 4096 * one, 256 * one);
  matrices(q, 3000 * size_t(one));
  sparse_product(q, 1000000 * one);
  reductions(q, size_t(one) << 24, 1000 * one);
  tiled_gemm(q, 512 * size_t(one));
}
