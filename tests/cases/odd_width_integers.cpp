// Passes 3-byte and 6-byte structs by value and sums squares in a loop, which the compiler turns into 24-, 48- and
// 33-bit integers.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

struct pixel {
  signed char r, g, b;
};
struct voxel {
  short x, y, z;
};

pixel rotate(pixel p, unsigned turns) { return turns % 2 ? pixel{p.b, p.r, p.g} : p; }
voxel widen(pixel p) { return {short(p.r * 200), short(p.g * -3), short(p.b - 7)}; }

unsigned mix(unsigned x) {
  unsigned squares = 0;
  for (unsigned k = 0; k < x * 997u; ++k) squares += k * k;
  pixel p{static_cast<signed char>(int(x) - 100), static_cast<signed char>(27 - int(x % 128)), -5};
  for (unsigned k = 0; k < x % 7; ++k) p = rotate(p, x + k);
  const voxel v = widen(p);
  return squares + unsigned(v.z < 0 ? v.x >> 2 : v.y / 5);
}

int main() {
  constexpr unsigned n = 200;
  std::vector<unsigned> got(n);
  {
    sycl::buffer<unsigned> buffer(got);
    sycl::queue().submit([&](sycl::handler& h) {
      sycl::accessor out(buffer, h, sycl::write_only);
      h.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { out[i] = mix(unsigned(i[0])); });
    });
  }
  for (unsigned i = 0; i < n; ++i)
    if (got[i] != mix(i)) return std::printf("item %u: got %u, want %u\n", i, got[i], mix(i)), 1;
  std::puts("ok odd_width_integers");
}
