// Draws the Mandelbrot set, whose work-items take very different times. Give it a file's name to get the picture as a
// PGM.
#include "sample.hpp"

#include <complex>
#include <fstream>

std::uint8_t brightness(std::size_t y, std::size_t x, std::size_t height) {
  const std::complex<float> c(float(x) * 2.4F / float(height) - 2.2F, float(y) * 2.4F / float(height) - 1.2F);
  std::complex<float> z;
  for (int turn = 0; turn < 255; ++turn) {
    z = {z.real() * z.real() - z.imag() * z.imag() + c.real(), 2 * z.real() * z.imag() + c.imag()};
    if (std::norm(z) > 4) return static_cast<std::uint8_t>(16 * sycl::sqrt(float(turn)));
  }
  return 0;
}

int main(int count, char** arguments) {
  const std::size_t height = problem_size(600, 24), width = height * 4 / 3;
  auto* picture = shared_array<std::uint8_t>(height * width);
  const double seconds = seconds_for([&] {
    queue.parallel_for(sycl::range{height, width},
                       [=](sycl::item<2> at) { picture[at.get_linear_id()] = brightness(at[0], at[1], height); });
  });

  for (std::size_t row = 0; row < 24; ++row, std::cout << '\n')
    for (std::size_t column = 0; column < 72; ++column)
      std::cout << "#  .:-=+*"[(picture[row * height / 24 * width + column * width / 72] + 31) / 32];
  if (count > 1) {
    std::ofstream file(arguments[1], std::ios::binary);
    file << "P5 " << width << ' ' << height << " 255\n";
    if (!file.write(reinterpret_cast<const char*>(picture), std::streamsize(height * width)).flush())
      return std::cerr << "cannot write " << arguments[1] << '\n', 1;
  }

  // On the set's edge, the last bit of a product decides, and a device may fuse a multiply-add where the host does not.
  std::size_t different = 0;
  for (std::size_t i = 0; i < height * width; ++i) different += picture[i] != brightness(i / width, i % width, height);
  return report("Mandelbrot", 1e-6 * height * width / seconds, "million pixels/s", different < height * width / 100);
}
