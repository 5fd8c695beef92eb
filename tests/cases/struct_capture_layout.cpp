// Passes a kernel nested structs with padding, bools, bit-fields, bases, over-aligned members, pointer arrays and
// accessor members.
#include <cstdint>
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

enum class boundary : std::uint8_t { none = 0, open = 3, wall = 200 };
struct empty_policy {};
struct tagged {
  char tag;
  std::int64_t stamp;
};

template <typename T> struct strided_view {
  bool reversed;
  T* base;
  std::int16_t stride, count;
  T& operator[](int i) const { return base[(reversed ? count - 1 - i : i) * stride]; }
};

struct settings : empty_policy, tagged {
  bool enabled[3];
  strided_view<const int> views[2];
  boundary edge;
  alignas(32) float weights[3];
  unsigned level : 3;
  signed int shift : 6;
  const int* tables[3];
  sycl::int3 origin;
  signed char last;
};

constexpr int fields = 8;

inline void evaluate(const settings& s, int i, std::int64_t* row) {
  row[0] = s.stamp + s.tag;
  row[1] = s.enabled[i % 3] ? i : -i;
  row[2] = s.views[i % 2][i / 2];
  row[3] = static_cast<int>(s.edge) + s.last;
  row[4] = std::int64_t(s.weights[i % 3] * 8.0f);
  row[5] = int(s.level) * 100 + s.shift;
  row[6] = s.tables[i % 3] ? s.tables[i % 3][i] : -1;
  row[7] = s.origin.x() + 10 * s.origin.y() + 100 * s.origin.z();
}

struct output_port {
  char pad;
  sycl::accessor<std::int64_t, 1, sycl::access_mode::write> rows;
};

struct evaluate_kernel {
  bool negate;
  settings s;
  output_port port;
  std::int16_t bias;
  void operator()(sycl::id<1> i) const {
    std::int64_t row[fields];
    evaluate(s, int(i[0]), row);
    for (int f = 0; f < fields; ++f) port.rows[i[0] * fields + f] = (negate ? -row[f] : row[f]) + bias + port.pad;
  }
};

int main() {
  constexpr int n = 96;
  sycl::queue q;
  int *a = sycl::malloc_shared<int>(3 * n, q), *b = sycl::malloc_shared<int>(3 * n, q);
  for (int i = 0; i < 3 * n; ++i) a[i] = 5 * i + 1, b[i] = 9000 - 7 * i;

  settings s{};
  s.tag = 'k';
  s.stamp = 0x123456789abcLL;
  s.enabled[0] = s.enabled[2] = true;
  s.views[0] = {false, a + 1, 3, n / 2};
  s.views[1] = {true, b + 5, 2, n / 2};
  s.edge = boundary::wall;
  s.weights[0] = 0.25f, s.weights[1] = -1.5f, s.weights[2] = 12.125f;
  s.level = 5;
  s.shift = -19;
  s.tables[0] = b + 17, s.tables[1] = nullptr, s.tables[2] = a;
  s.origin = sycl::int3(1, 2, 3);
  s.last = -77;

  std::vector<std::int64_t> want(n * fields), by_functor(n * fields);
  for (int i = 0; i < n; ++i) evaluate(s, i, &want[i * fields]);

  std::int64_t* by_lambda = sycl::malloc_shared<std::int64_t>(n * fields, q);
  const bool run = a[0] == 1;
  const char skew = char(a[0] + 1);
  q.parallel_for(sycl::range<1>(n), [run, skew, s, by_lambda](sycl::id<1> i) {
     if (run && skew == 2) evaluate(s, int(i[0]), by_lambda + i[0] * fields);
   }).wait();
  {
    sycl::buffer<std::int64_t> out(by_functor.data(), sycl::range<1>(by_functor.size()));
    q.submit(
        [&](sycl::handler& h) { h.parallel_for(sycl::range<1>(n), evaluate_kernel{true, s, {4, {out, h}}, -300}); });
  }
  int wrong = 0;
  for (int k = 0; k < n * fields; ++k)
    if ((by_lambda[k] != want[k] || by_functor[k] != -want[k] - 296) && wrong++ == 0)
      std::printf("FAIL struct_capture_layout: item %d, field %d\n", k / fields, k % fields);
  sycl::free(a, q);
  sycl::free(b, q);
  sycl::free(by_lambda, q);
  if (wrong) return 1;
  std::puts("ok struct_capture_layout");
}
