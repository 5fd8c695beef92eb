// A scan turns each record's length into the place where it starts, so that all can then be written at once.
#include "sample.hpp"

#include <spoke/algorithms.hpp>

int main() {
  const std::size_t records = problem_size(1 << 21, 3000);
  const int* lengths = shared_array<int>(records, [](std::size_t i) { return 2 + 2 * noise(i); });
  int *starts = shared_array<int>(records), *owners = shared_array<int>(4 * records);

  const double seconds = seconds_for([&] { spoke::exclusive_scan(queue, lengths, records, starts); });
  queue.parallel_for(records, [=](std::size_t record) {
    for (int i = 0; i < lengths[record]; ++i) owners[starts[record] + i] = int(record);
  });
  queue.wait();

  bool is_right = true;
  for (std::size_t record = 0, at = 0; record < records; ++record)
    for (int i = 0; i < lengths[record]; ++i) is_right &= owners[at++] == int(record);
  return report("scan", 2e-9 * sizeof(int) * records / seconds, "GB/s", is_right);
}
