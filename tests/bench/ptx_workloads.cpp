// Five kernels, as lambdas or from a file of PTX. Each checks its result and prints "name seconds".
// usage: ptx_workloads sycl|FILE.ptx
#include "measure.hpp"

#include <spoke/module.hpp>

#include <numeric>
#include <optional>

namespace {

std::optional<spoke::module> module;

/// Each kernel takes its output, two inputs and a size.
struct Arguments {
  float* out;
  const float *a, *b;
  int n;
};

/// `in_sycl` fills a command group in. `expected` gives the output at `index` from the inputs on the host.
template <int D, class InSycl, class Expected>
void run(sycl::queue& q, const char* name, int n, size_t size, sycl::nd_range<D> space, size_t index, InSycl in_sycl,
         Expected expected) {
  const std::vector<float> a = noise(size, 1), b = noise(size, 2);
  const device_array out(q, a), left(q, a), right(q, b);
  const std::optional<spoke::kernel> kernel = module ? std::optional(module->get_kernel(name)) : std::nullopt;
  report(name, [&] {
    q.submit([&](sycl::handler& group) {
       kernel ? kernel->launch(group, space, out.p, left.p, right.p, n)
              : in_sycl(group, space, Arguments{out.p, left.p, right.p, n});
     }).wait_and_throw();
  });
  expect(name, out.at(index), expected(a, b));
}

void streaming(sycl::queue& q) {
  constexpr int n = 1 << 23;
  run(
      q, "streaming", n, n, sycl::nd_range<1>(n, 256), n - 1,
      [](sycl::handler& group, auto space, Arguments p) {
        group.parallel_for(space, [=](sycl::nd_item<1> item) {
          const int i = item.get_global_id(0);
          if (i < p.n) p.out[i] = p.a[i] + 0.5f * p.b[i];
        });
      },
      [](auto& a, auto& b) { return a.back() + 0.5 * b.back(); });
}

void tiled_gemm(sycl::queue& q) {
  constexpr int n = 512;
  run(
      q, "tiled_gemm", n, n * n, sycl::nd_range<2>({n, n}, {16, 16}), 17 * n + 33,
      [](sycl::handler& group, auto space, Arguments p) {
        const sycl::local_accessor<float, 2> left({16, 16}, group), right({16, 16}, group);
        group.parallel_for(space, [=](sycl::nd_item<2> item) {
          const int x = item.get_local_id(1), y = item.get_local_id(0), column = item.get_global_id(1),
                    row = item.get_global_id(0);
          float sum = 0;
          for (int start = 0; start < p.n; start += 16) {
            left[y][x] = p.a[row * p.n + start + x];
            right[y][x] = p.b[(start + y) * p.n + column];
            sycl::group_barrier(item.get_group());
            for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
            sycl::group_barrier(item.get_group());
          }
          p.out[row * p.n + column] = sum;
        });
      },
      [](auto& a, auto& b) {
        double sum = 0;
        for (int k = 0; k < n; ++k) sum += a[17 * n + k] * b[k * n + 33];
        return sum;
      });
}

void stencil(sycl::queue& q) {
  constexpr int n = 2048, at = 77 * n + 99;
  run(
      q, "stencil", n, n * n, sycl::nd_range<2>({n, n}, {8, 32}), at,
      [](sycl::handler& group, auto space, Arguments p) {
        group.parallel_for(space, [=](sycl::nd_item<2> item) {
          const int x = item.get_global_id(1), y = item.get_global_id(0), i = y * p.n + x;
          if (x > 0 && y > 0 && x < p.n - 1 && y < p.n - 1)
            p.out[i] = p.b[i] + 0.25f * (p.a[i - 1] + p.a[i + 1] + p.a[i - p.n] + p.a[i + p.n]);
        });
      },
      [](auto& a, auto& b) { return b[at] + 0.25 * (a[at - 1] + a[at + 1] + a[at - n] + a[at + n]); });
}

void shuffle_sum(sycl::queue& q) {
  constexpr int n = 1 << 22;
  run(
      q, "shuffle_sum", n, n, sycl::nd_range<1>(n, 256), n / 256 - 1,
      [](sycl::handler& group, auto space, Arguments p) {
        const sycl::local_accessor<float> of_warps(256, group);
        group.parallel_for(space, [=](sycl::nd_item<1> item) {
          const sycl::sub_group warp = item.get_sub_group();
          const int i = item.get_global_id(0), warps = warp.get_group_linear_range();
          float sum = i < p.n ? p.a[i] * p.b[i] : 0;
          for (int distance = warp.get_max_local_range()[0] / 2; distance > 0; distance /= 2)
            sum += sycl::shift_group_left(warp, sum, distance);
          if (warp.leader()) of_warps[warp.get_group_linear_id()] = sum;
          sycl::group_barrier(item.get_group());
          if (item.get_local_id(0) != 0) return;
          for (int other = 1; other < warps; ++other) sum += of_warps[other];
          p.out[item.get_group(0)] = sum;
        });
      },
      [](auto& a, auto& b) { return std::inner_product(a.end() - 256, a.end(), b.end() - 256, 0.0); });
}

void nbody(sycl::queue& q) {
  constexpr int n = 4096;
  run(
      q, "nbody", n, n, sycl::nd_range<1>(n, 128), 5,
      [](sycl::handler& group, auto space, Arguments p) {
        group.parallel_for(space, [=](sycl::nd_item<1> item) {
          const int i = item.get_global_id(0);
          float sum = 0;
          for (int j = 0; j < p.n; ++j) {
            const float dx = p.a[j] - p.a[i], dy = p.b[j] - p.b[i], inverse = sycl::rsqrt(dx * dx + dy * dy + 0.01f);
            sum += dx * inverse * inverse * inverse;
          }
          p.out[i] = sum;
        });
      },
      [](auto& x, auto& y) {
        double sum = 0;
        for (int j = 0; j < n; ++j) sum += (x[j] - x[5]) / std::pow(std::hypot(x[j] - x[5], y[j] - y[5], 0.1f), 3);
        return sum;
      });
}

} // namespace

int main(int argc, char** argv) {
  sycl::queue q{sycl::property::queue::in_order()};
  if (argc > 1 && argv[1] != std::string_view("sycl")) module = spoke::module::from_file(q, argv[1]);
  for (const auto workload : {streaming, tiled_gemm, stencil, shuffle_sum, nbody}) workload(q);
  module.reset();
}
