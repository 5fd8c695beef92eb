// Heat spreads over a plate whose rows are shared among MPI's ranks. Each step trades edge rows while the rest is
// computed. usage: mpirun -n 4 heat_mpi [SIDE [STEPS]]
#include <spoke/algorithms.hpp>
#include <spoke/mpi.hpp>

namespace mpi = spoke::mpi;
using std::size_t;

namespace {

constexpr float rate = 0.2F;

/// A wave that is zero on the border. Diffusion only makes it fade, by a known factor.
double wave(size_t row, size_t column, size_t side) {
  return std::sin(M_PI * double(row) / double(side + 1)) * std::sin(2 * M_PI * double(column) / double(side + 1));
}

int solve(size_t side, size_t steps) {
  const int rank = mpi::rank(), ranks = mpi::size();
  if (side < 2 * size_t(ranks) || side > 1 << 20 || steps == 0)
    throw std::invalid_argument("SIDE must give each rank two rows and be at most 2^20, and STEPS be at least 1");
  sycl::queue queue(mpi::device_for_rank(), sycl::property::queue::in_order());
  // This rank has its rows, and one more above and below.
  const size_t first = side * rank / ranks, rows = side * (rank + 1) / ranks - first, pitch = side + 2,
               n = (rows + 2) * pitch;
  std::vector<float> field(n);
  for (size_t row = 1; row <= rows; ++row)
    for (size_t column = 1; column <= side; ++column)
      field[row * pitch + column] = float(wave(first + row, column, side));
  float *now = sycl::malloc_device<float>(n, queue), *next = sycl::malloc_device<float>(n, queue);
  for (float* plate : {now, next}) queue.copy(field.data(), plate, n);

  const auto update = [&](size_t top, size_t count) {
    queue.parallel_for(sycl::range{count, side}, [=](sycl::id<2> at) {
      const size_t i = (top + at[0]) * pitch + at[1] + 1;
      next[i] = now[i] + rate * (now[i - 1] + now[i + 1] + now[i - pitch] + now[i + pitch] - 4 * now[i]);
    });
  };
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  mpi::halo_exchange<float> halos(queue, {{{pitch, pitch}, above, {(rows + 1) * pitch, pitch}, below},
                                          {{rows * pitch, pitch}, below, {0, pitch}, above}});

  // The driver builds the kernel before the clock starts.
  for (const size_t count : {rows - 2, size_t{1}}) update(2, count);
  queue.wait();
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (size_t step = 0; step < steps; ++step, std::swap(now, next)) {
    halos.start(now);
    update(2, rows - 2);
    halos.finish();
    update(1, 1);
    update(rows, 1);
  }
  queue.wait();
  const double seconds = MPI_Wtime() - start;

  // A sum of whole numbers is the same in any order, so this tells whether two fields have the very same bits.
  auto* fingerprint = sycl::malloc_device<std::uint64_t>(1, queue);
  const auto mix = sycl::reduction(fingerprint, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
  queue.parallel_for(sycl::range{rows * pitch}, mix, [=](sycl::id<1> i, auto& sum) {
    sum += std::uint64_t{spoke::philox(sycl::bit_cast<std::uint32_t>(now[pitch + i]), first * pitch + i)[0]};
  });
  mpi::all_reduce(queue, fingerprint, 1);
  std::uint64_t whole = 0;
  queue.copy(fingerprint, &whole, 1);
  queue.copy(now, field.data(), n).wait_and_throw();
  for (void* memory : std::initializer_list<void*>{now, next, fingerprint}) sycl::free(memory, queue);

  const double angle = M_PI / double(side + 1),
               fade = std::pow(1 - rate * (4 - 2 * std::cos(angle) - 2 * std::cos(2 * angle)), steps);
  for (size_t row = 1; row <= rows; ++row)
    for (size_t column = 1; column <= side; ++column)
      if (!(std::abs(field[row * pitch + column] - fade * wave(first + row, column, side)) < 1e-4))
        throw std::runtime_error("row " + std::to_string(first + row) + " is WRONG");

  double in_mpi = halos.seconds_in_mpi() / ranks;
  MPI_Allreduce(MPI_IN_PLACE, &in_mpi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("field %016llx\nheat on %d ranks: %.4g million cells/s, %.1f%% of the time in MPI, correct\n",
                static_cast<unsigned long long>(whole), ranks, 1e-6 * side * side * steps / seconds,
                100 * in_mpi / seconds);
  return 0;
}

} // namespace

int main(int count, char** arguments) {
  return mpi::run(count, arguments, [&] {
    const bool is_simulated = sycl::device().has(sycl::aspect::emulated);
    return solve(count > 1      ? std::strtoul(arguments[1], nullptr, 10)
                 : is_simulated ? 20
                                : 1000,
                 count > 2      ? std::strtoul(arguments[2], nullptr, 10)
                 : is_simulated ? 5
                                : 200);
  });
}
