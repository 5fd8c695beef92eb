// Exchanges halos round a ring of ranks, or fails on one rank in the way that its argument names.
#include <spoke/mpi.hpp>

namespace mpi = spoke::mpi;

namespace {

constexpr std::size_t side = 6;

int value_at(int rank, std::size_t row, std::size_t column) {
  return 1000 * rank + static_cast<int>(row * side + column);
}

int run(const std::string& failure) {
  const int rank = mpi::rank(), ranks = mpi::size(), left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  sycl::queue queue(mpi::device_for_rank());
  int* field = sycl::malloc_device<int>(side * side, queue);
  const auto column = [](std::size_t at, std::size_t rows = side) { return mpi::region{at, 1, rows, side}; };
  const bool fails = rank == 1;
  mpi::halo_exchange<int> halos(queue, {{column(1, fails && failure == "short" ? 2 : side),
                                         fails && failure == "peer" ? 99 : left, column(side - 1), right},
                                        {column(side - 2), right, column(0), left}});
  if (fails && failure == "throw") throw std::runtime_error("the input is missing");
  if (fails && failure == "return") return 3;
  if (fails && failure == "kernel") queue.single_task([] { std::abort(); }).wait_and_throw();

  std::vector<int> got(side * side);
  const sycl::event filled =
      queue.parallel_for(side * side, [=](std::size_t i) { field[i] = value_at(rank, i / side, i % side); });
  halos.start(fails && failure == "null" ? nullptr : field, {filled});
  queue.copy(field, got.data(), got.size(), halos.finish()).wait();
  for (std::size_t row = 0; row < side; ++row)
    if (got[row * side] != value_at(left, row, side - 2) || got[row * side + side - 1] != value_at(right, row, 1) ||
        got[row * side + 2] != value_at(rank, row, 2))
      throw std::runtime_error("a halo is wrong");

  mpi::pending_all_reduce largest(queue, field + 2, 1, MPI_MAX);
  const sycl::event summed = mpi::all_reduce(queue, field + 3, 2);
  mpi::all_reduce(queue, static_cast<int*>(nullptr), 0);
  queue.copy(field, got.data(), side, {largest.finish(), summed}).wait();
  if (got[2] != value_at(ranks - 1, 0, 2) || got[4] != 500 * ranks * (ranks - 1) + 4 * ranks)
    throw std::runtime_error("a reduction is wrong");
  sycl::free(field, queue);
  std::puts("all is well");
  return 0;
}

} // namespace

int main(int count, char** arguments) {
  return mpi::run(count, arguments, [&] { return run(count > 1 ? arguments[1] : ""); });
}
