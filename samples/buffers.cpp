// Buffers and accessors: the runtime orders three kernels by the data that they use, and copies the result back.
#include <sycl/sycl.hpp>

#include <iostream>
#include <vector>

int main() {
  constexpr std::size_t rows = 300;
  constexpr std::size_t columns = 200;
  const sycl::range shape{rows, columns};
  std::vector<std::size_t> result(shape.size());

  sycl::queue queue;
  {
    sycl::buffer<std::size_t, 2> row_starts(shape);
    sycl::buffer<std::size_t, 2> offsets(shape);
    sycl::buffer sums(result.data(), shape);

    // These two share no data, so they may run at the same time.
    queue.submit([&](sycl::handler& handler) {
      const sycl::accessor out(row_starts, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for(shape, [=](sycl::id<2> at) { out[at] = at[0] * columns; });
    });
    queue.submit([&](sycl::handler& handler) {
      const sycl::accessor out(offsets, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for(shape, [=](sycl::id<2> at) { out[at] = at[1]; });
    });

    // This one reads what both wrote, so it waits for both.
    queue.submit([&](sycl::handler& handler) {
      const sycl::accessor a(row_starts, handler, sycl::read_only);
      const sycl::accessor b(offsets, handler, sycl::read_only);
      const sycl::accessor out(sums, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for(shape, [=](sycl::id<2> at) { out[at] = a[at] + b[at]; });
    });
  } // Destroying `sums` waits for its kernel and fills `result`.

  std::size_t correct = 0;
  for (std::size_t i = 0; i < result.size(); ++i) correct += result[i] == i;
  std::cout << correct << " of " << result.size() << " values correct\n";
  return correct == result.size() ? 0 : 1;
}
