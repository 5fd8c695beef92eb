// Each of these once gave, or would give by the obvious translation, a valid module and wrong numbers.
#include "tests/support/on_device.hpp"

namespace {

constexpr int group_size = 64;

template <class Body> Shared<int> in_one_group(const Body& body) {
  auto results = shared<int>(group_size);
  auto memory = shared<int>(group_size);
  test_queue().submit([&, out = results.data(), global = memory.data()](sycl::handler& h) {
    const sycl::local_accessor<int> local(group_size, h);
    h.parallel_for(sycl::nd_range<1>(group_size, group_size),
                   [=](sycl::nd_item<1> item) { out[item.get_local_id(0)] = body(item, &local[0], global); });
  });
  test_queue().wait_and_throw();
  return results;
}

[[gnu::noinline]] void meet(sycl::nd_item<1> item) { sycl::group_barrier(item.get_group()); }

int reread(sycl::nd_item<1> item, int* __restrict cells) {
  const int me = int(item.get_local_id(0));
  cells[me] = 1;
  meet(item);
  const int before = cells[0];
  meet(item);
  if (me == group_size - 1) cells[0] = 50;
  meet(item);
  return before + cells[0];
}

using Unsigned3 = unsigned _BitInt(3);
using Signed3 = _BitInt(3);
using Wide = unsigned __int128;

} // namespace

TEST_CASE("a barrier between two like conditions is not duplicated") {
  const auto results = in_one_group([](sycl::nd_item<1> item, int* local, int* global) {
    const int me = int(item.get_local_id(0));
    const bool is_odd = (me + global[me]) % 2 != 0;
    if (is_odd)
      local[me] = me * 10;
    else
      global[me] = 2;
    meet(item);
    if (is_odd) return local[group_size - me];
    return local[group_size - 1 - me] + global[me];
  });
  for (int me = 0; me < group_size; ++me)
    CHECK(results[me] == (me % 2 ? (group_size - me) * 10 : (group_size - 1 - me) * 10 + 2));
}

TEST_CASE("a trap that one work-item reaches before a barrier is not lost") {
  const auto with_limit = [](int limit) {
    return in_one_group([=](sycl::nd_item<1> item, int* local, int*) {
      const int me = int(item.get_local_id(0));
      if (me == limit) std::abort();
      local[me] = me;
      meet(item);
      return local[group_size - 1 - me];
    });
  };
  CHECK(with_limit(group_size)[3] == group_size - 4);
  CHECK_THROWS_WITH_AS(with_limit(20), doctest::Contains("reached abort"), sycl::exception);
}

TEST_CASE("restrict does not let a load cross a barrier") {
  const auto results = in_one_group(
      [](sycl::nd_item<1> item, int* local, int* global) { return reread(item, local) + reread(item, global); });
  for (const int result : results) CHECK(result == 102);
}

TEST_CASE("a type-punned load sees the latest store") {
  auto memory = shared<float>(32);
  const auto results = on_device(16, [cells = memory.data(), same = memory.data()](int i) {
    using Bits [[gnu::may_alias]] = unsigned;
    using Halves [[gnu::may_alias]] = unsigned short;
    reinterpret_cast<Bits*>(same)[i] = 1;
    cells[i] = 2.0F;
    const unsigned whole = reinterpret_cast<Bits*>(same)[i];
    reinterpret_cast<Halves*>(same)[2 * i + 1] = 0x4080;
    return std::pair(whole, cells[i]);
  });
  for (const auto& [bits, number] : results) {
    CHECK(bits == 0x40000000);
    CHECK(number == 4.0F);
  }
}

TEST_CASE("odd integer widths wrap and compare at their own width") {
  check_same_as_host(64, [](int i) {
    const auto sum = Signed3(Unsigned3(i) + Unsigned3(7));
    const auto wide = _BitInt(37)(scramble(i));
    return std::array<long, 4>{sum < 0 ? 1 : 2, long(wide / 1000), long(wide >> (i % 37)), long(float(i > 5 ? -1 : 0))};
  });
}

TEST_CASE("128-bit integers multiply, divide, shift and convert") {
  check_same_as_host(128, [](int i) {
    const Wide a = Wide(scramble(i)) * scramble(i + 500);
    const Wide b = (a >> i) | 1;
    const auto negative = -static_cast<__int128>(b >> 1);
    const Wide mixed =
        a / b + a % (b / 3 + 1) + (a << i) + Wide(negative >> (i / 2)) + Wide(negative / 77) + Wide(float(b >> 1));
    return std::tuple(std::uint64_t(mixed), std::uint64_t(mixed >> 64), float(negative), a < mixed);
  });
}

TEST_CASE("an index that goes through a float and back is rounded on the way") {
  constexpr int count = 1 << 15;
  check_same_as_host(count, [](int i) { return long(int(float(i * 1001))); });
  check_same_as_host(count, [](int i) { return long(sycl::bit_cast<unsigned>(float(i))); });
  check_same_as_host(count, [](int i) { return int(sycl::bit_cast<std::uint16_t>(sycl::half(i))); });
  check_same_as_host(count, [](int i) { return long(int(sycl::bit_cast<float>(i * 3000 + 0x3F000000))); });
}

TEST_CASE("each side of a branch keeps its own value, though all work-items agree on both") {
  constexpr int count = 64;
  auto memory = shared<int>(2 + 2 * count);
  memory[1] = 77;
  check_same_as_host(count, [data = memory.data()](int i) {
    int result = data[1];
    if (scramble(i) % 3 == 0) {
      if (scramble(i) % 2 == 0) data[2 + count + i] = 1;
      data[2 + i] = 3;
      result = 5;
    } else {
      int picked = 0;
      switch (data[0] & 7) {
      case 0: picked = 6; break;
      case 1: picked = 1; break;
      case 2: picked = 147; break;
      case 3: picked = 13; break;
      case 6: picked = 1; break;
      default: break;
      }
      *reinterpret_cast<char*>(&data[2 + i]) = char(picked);
    }
    return result;
  });
}

TEST_CASE("a product and a sum are fused only if the source allows it") {
  auto inputs = shared<float>(1);
  inputs[0] = 1 + 0x1p-12F;
  const auto results = on_device(1, [x = inputs.data()](int) {
    const float separate = x[0] * x[0] - 1;
    {
#pragma clang fp contract(on)
      return std::pair(separate, x[0] * x[0] - 1);
    }
  });
  CHECK(results[0].first == 0x1p-11F);
  CHECK(results[0].second == 0x1p-11F + 0x1p-24F);
}

TEST_CASE("a null pointer stays null beside local and private ones") {
  const auto results = in_one_group([](sycl::nd_item<1> item, int* local, int* global) {
    const int me = int(item.get_local_id(0));
    int mine[2] = {7, 8};
    local[me] = 9;
    meet(item);
    int* choices[] = {nullptr, local, mine};
    const int* chosen = choices[(me + global[0]) % 3];
    return chosen ? *chosen : -1;
  });
  for (int me = 0; me < group_size; ++me) CHECK(results[me] == std::array{-1, 9, 7}[me % 3]);
}
