// Allocations, copies and symbols.
#include "tests/cuda/program.hpp"

TEST_CASE("kernels reach device, pinned and managed memory") {
  const Memory memory;
  unsigned *pinned = nullptr, *managed = nullptr;
  OK(cudaMallocHost(&pinned, bytes));
  OK(cudaMallocManaged(&managed, bytes));
  std::fill_n(pinned, count, 1);
  OK(step(pinned, 2));
  OK(cudaMemcpyAsync(memory.data, pinned, bytes, any_direction, nullptr));
  OK(step(memory.data, 3));
  OK(cudaMemcpyAsync(managed, memory.data, bytes, any_direction, nullptr));
  OK(step(managed, 4));
  OK(cudaDeviceSynchronize());
  CHECK(Words{pinned[9], memory.read(), managed[63]} == Words{12, 123, 1234});
  CHECK(cudaFree(pinned) == invalid_value);
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
  CHECK(cudaFree(managed) == invalid_value);
}

TEST_CASE("pageable memory may be reused as soon as an asynchronous copy returns") {
  const Memory memory;
  Gate gate(nullptr);
  Words source(count, 7);
  OK(cudaMemcpyAsync(memory.data, source.data(), bytes, to_device, nullptr));
  std::ranges::fill(source, 8);
  gate.open();
  CHECK(memory.read() == 7);
}

TEST_CASE("2-D copies and fills leave the gaps alone") {
  char* rows = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&rows, &pitch, 4, 3));
  OK(cudaMemset2D(rows, pitch, '.', 4, 3));
  OK(cudaMemcpy2D(rows + pitch + 1, pitch, "ab_cd_", 3, 2, 2, to_device));
  std::string text(15, '|');
  OK(cudaMemcpy2D(text.data(), 5, rows, pitch, 4, 3, to_host));
  CHECK(text == "....|.ab.|.cd.|");
  CHECK(cudaMemcpy2D(text.data(), 3, rows, pitch, 4, 3, to_host) == invalid_pitch);
  OK(cudaFree(rows));
}

TEST_CASE("a symbol is the kernels' variable") {
  const Memory memory;
  unsigned factor = 0;
  OK(cudaMemcpyFromSymbol(&factor, &factor_symbol, 4));
  const unsigned two = 2;
  OK(step(memory.data, 3));
  OK(cudaMemcpyToSymbol(&factor_symbol, &two, 4));
  OK(step(memory.data, 1));
  OK(cudaMemcpyToSymbol(&factor_symbol, &factor, 4));
  CHECK(Words{factor, memory.read()} == Words{10, 7});
  CHECK(cudaMemcpyToSymbol(&factor_symbol, &two, 4, 1) == invalid_value);
  CHECK(cudaMemcpyToSymbol(&two, &two, 4) == invalid_symbol);
}

TEST_CASE("a pool's memory lasts until the stream reaches its release") {
  constexpr int used_now = 7;
  const Memory memory;
  Handle stream = new_stream(), pool = nullptr;
  void* temporary = nullptr;
  std::uint64_t used = 0;
  Gate gate(stream);
  OK(cudaMallocAsync(&temporary, bytes, stream));
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMemPoolGetAttribute(pool, used_now, &used));
  OK(cudaMemsetAsync(temporary, 0, bytes, stream));
  OK(step(temporary, 5, stream));
  OK(cudaMemcpyAsync(memory.data, temporary, bytes, any_direction, stream));
  OK(cudaFreeAsync(temporary, stream));
  gate.open();
  CHECK(used == bytes);
  CHECK(memory.read(stream) == 5);
}

TEST_CASE("bad sizes and pointers get CUDA's codes") {
  const Memory memory;
  Words host(2 * count);
  void* pointer = &host;
  CHECK(cudaMalloc(&pointer, size_t{1} << 60) == out_of_memory);
  CHECK(pointer == nullptr);
  CHECK(cudaMalloc(nullptr, 1) == invalid_value);
  CHECK(cudaMemcpy(host.data(), memory.data, bytes + 1, to_host) == invalid_value);
  CHECK(cudaMemcpy(host.data(), memory.data, bytes, 9) == invalid_direction);
  CHECK(cudaMemset(host.data(), 0, bytes) == invalid_value);
  OK(cudaMemcpy(nullptr, nullptr, 0, to_host));
  OK(cudaFree(nullptr));
}
