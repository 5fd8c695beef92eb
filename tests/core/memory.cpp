// Pointer memory, copies and fills.
#include "tests/core/skips.hpp"

#include <doctest/doctest.h>

#include <cstring>
#include <numeric>

using namespace rig;

namespace {

const std::shared_ptr<Context>& context() { return default_context(default_device().platform()); }

std::array<Device*, 5> all_schemes() {
  return {&default_device(), &separate_device(0), &separate_device(1), &separate_device(2), &separate_device(3)};
}

} // namespace

TEST_CASE("an allocation is found from any of its bytes until it is freed") {
  for (const MemoryKind kind : {MemoryKind::host, MemoryKind::device, MemoryKind::shared}) {
    auto* start = static_cast<std::byte*>(allocate(context(), &default_device(), kind, 100));
    const auto found = find_allocation(start + 99);
    REQUIRE(found);
    CHECK((found->start == start && found->bytes == 100 && found->kind == kind && found->context == context()));
    CHECK(!find_allocation(start + 100));
    CHECK(fails(ErrorKind::invalid, "8 bytes into an allocation", [&] { deallocate(start + 8); }));
    deallocate(start);
    CHECK(!find_allocation(start));
    CHECK(fails(ErrorKind::invalid, "freed already", [&] { deallocate(start); }));
  }
}

TEST_CASE("alignment is honoured, and an impossible request gives null") {
  const auto device_memory = [](std::size_t bytes, std::size_t alignment) {
    return allocate(context(), &default_device(), MemoryKind::device, bytes, alignment);
  };
  for (const std::size_t alignment : {1, 128, 4096, 1 << 21}) {
    void* pointer = device_memory(10, alignment);
    CHECK((pointer != nullptr && reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0));
    deallocate(pointer);
  }
  for (const std::size_t bytes : {std::size_t{0}, std::size_t{1} << 50, SIZE_MAX / 2, SIZE_MAX})
    CHECK(device_memory(bytes, 0) == nullptr);
  for (const std::size_t alignment : {std::size_t{3}, std::size_t{1} << 63})
    CHECK(device_memory(8, alignment) == nullptr);
}

TEST_CASE("memory runs out, and comes back" * too_large_to_simulate()) {
  const std::size_t bytes = default_device().capabilities().max_allocation_bytes / 4;
  std::vector<void*> blocks;
  do blocks.push_back(allocate(context(), &default_device(), MemoryKind::device, bytes));
  while (blocks.back() != nullptr && blocks.size() < 1000);
  CHECK(blocks.back() == nullptr);
  for (void* block : blocks) deallocate(block);
  void* again = allocate(context(), &default_device(), MemoryKind::device, bytes);
  CHECK(again != nullptr);
  deallocate(again);
}

TEST_CASE("memory that is freed while held work needs it is not handed out again") {
  const auto queue = make_queue({true, false, {}});
  Gate gate;
  submit_task(*queue, gate.task());
  Words result(1000);
  {
    const Shared freed(1000);
    freed.step(*queue, 7);
    submit(*queue, Copy{{freed.data}, {result.data()}, {4000, 1, 1}});
  }
  const Shared fresh(1000);
  CHECK(gate.open());
  queue->wait();
  CHECK(result == Words(1000, 7));
  CHECK(fresh.words() == Words(1000, 0));
}

namespace {

void check_fills(std::initializer_list<std::pair<std::size_t, std::size_t>> sizes_and_counts) {
  for (Device* device : all_schemes()) {
    const auto queue = make_queue({}, *device);
    for (const auto& [size, count] : sizes_and_counts)
      for (const std::size_t offset : {0, 3}) {
        std::vector<unsigned char> pattern(size), want(size * count + 8);
        std::iota(pattern.begin(), pattern.end(), 1);
        for (std::size_t i = 0; i < count; ++i) std::memcpy(&want[offset + i * size], pattern.data(), size);
        const Shared memory(want.size() / 4 + 1, *device);
        wait(submit(*queue, Fill{{memory.data, -1, offset}, std::as_bytes(std::span(pattern)), {size * count, 1, 1}}));
        CHECK(std::memcmp(memory.data, want.data(), want.size()) == 0);
      }
  }
}

} // namespace

TEST_CASE("fills take any pattern at any alignment") {
  check_fills({{1, 77}, {4, 100}, {12, 401}, {128, 3}, {300, 5}});
}

TEST_CASE("a fill of megabytes takes an odd pattern" * too_large_to_simulate()) { check_fills({{12, 400001}}); }

TEST_CASE("a box is copied and filled, and nothing around it") {
  for (Device* device : all_schemes())
    for (const std::size_t row : {3, 5})
      for (const std::size_t rows : {1, 2, 4}) {
        const auto queue = make_queue({}, *device);
        Words source(row * rows * 3), copied(5 * 4 * 4), filled(copied.size());
        std::iota(source.begin(), source.end(), 1);
        const std::uint32_t nine = 9;
        for (std::size_t i = 0; i < source.size(); ++i) {
          const std::size_t at = 20 + i / (row * rows) * 20 + i / row % rows * 5 + i % row;
          copied[at] = source[i];
          filled[at] = nine;
        }
        const Shared memory(copied.size(), *device);
        const Place box{memory.data, -1, 80, 20, 80};
        wait(submit(*queue, Copy{{source.data(), -1, 0, 4 * row, 4 * row * rows}, box, {4 * row, rows, 3}}));
        CHECK(memory.words() == copied);
        wait(submit(*queue, Fill{box, std::as_bytes(std::span(&nine, 1)), {4 * row, rows, 3}}));
        CHECK(memory.words() == filled);
      }
}

TEST_CASE("a copy large enough to be shared among cores arrives whole") {
  Words source(3'000'001);
  std::iota(source.begin(), source.end(), 1);
  const Shared memory(source.size());
  wait(submit(*make_queue(), Copy{{source.data()}, {memory.data}, {4 * source.size(), 1, 1}}));
  CHECK((memory.words() == source));
}

TEST_CASE("a null pointer is refused unless nothing is copied") {
  const auto queue = make_queue();
  int word = 0;
  CHECK(fails(ErrorKind::invalid, "null pointer", [&] { submit(*queue, Copy{{nullptr}, {&word}, {4, 1, 1}}); }));
  CHECK_NOTHROW(wait(submit(*queue, Copy{{nullptr}, {nullptr}, {0, 1, 1}})));
}
