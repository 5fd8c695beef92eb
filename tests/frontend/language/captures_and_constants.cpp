// Closures of every shape, and constant tables.
#include "tests/support/on_device.hpp"

#include <numeric>

namespace {

constexpr int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
const char* const names[] = {"hub", "spoke", "rim", nullptr};

struct Element {
  char symbol[3];
  float weight;
  const int* prime;
};
constexpr Element elements[] = {{"H", 1.008F, primes + 1}, {"He", 4.003F, primes + 6}, {"Li", 6.94F, nullptr}};

// More elements than one SPIR-V instruction can list.
struct LongTable {
  unsigned char bytes[64000] = {};
  constexpr LongTable() {
    for (int i = 0; i < 64000; i += 9) bytes[i] = static_cast<unsigned char>(i / 9);
  }
};
constexpr LongTable long_table;

int add(int a, int b) { return a + b; }
template <class Function> int apply(Function* function, int x) { return function(x, 3); }

struct Counted {
  int value = 5;
  Counted() = default;
  Counted(const Counted& other) : value(other.value) {} // NOLINT(modernize-use-equals-default): it must not be trivial.
};

struct Scratchpad {
  mutable int cells[6] = {1, 2, 3, 4, 5, 6};
  int operator()(int i) const {
    const int before = std::exchange(cells[i % 6], 100);
    const int sum = std::accumulate(cells, cells + 6, 0);
    cells[i % 6] = before;
    return sum;
  }
};

} // namespace

template <> struct sycl::is_device_copyable<Counted> : std::true_type {};

TEST_CASE("constant tables, also of pointers, are read in place") {
  auto data = shared<int>(8);
  std::iota(data.begin(), data.end(), 100);
  check_same_as_host(24, [other = data.data()](int i) {
    static constexpr short squares[2][3] = {{0, 1, 4}, {9, 16, 25}};
    const int local[4] = {i, -i, 7, 8};
    const Element& element = elements[i % 3];
    const int* sources[] = {primes, other, local};
    const char* name = names[i % 4];
    return std::array{primes[i % 8], int(squares[i % 2][i % 3]), name ? name[std::strlen(name) - 1] : -1,
                      element.symbol[1] + int(element.weight) + (element.prime ? *element.prime : 0),
                      sources[i % 3][i % 4]};
  });
}

TEST_CASE("a constant table may be long") {
  check_same_as_host(1000, [](int i) { return long_table.bytes[63999 - i * 63]; });
}

TEST_CASE("a closure may be larger than any driver's limit on arguments") {
  std::array<int, 3000> table{};
  std::iota(table.begin(), table.end(), 5);
  check_same_as_host(200, [=](int i) { return table[i * 15] + table[2999]; });
}

TEST_CASE("a large closure may hold an array of pointers") {
  auto data = shared<int>(200);
  std::iota(data.begin(), data.end(), 0);
  std::array<int, 3000> table{};
  std::iota(table.begin(), table.end(), 5);
  std::array<const int*, 200> pointers{};
  for (int k = 0; k < 200; ++k) pointers[k] = &data[199 - k];
  check_same_as_host(200, [=](int i) { return table[i * 15] + *pointers[i] + table[2999]; });
  check_same_as_host(4, [=](int i) {
    unsigned sum = 0;
#pragma unroll
    for (int k = 0; k < 64; ++k) sum = sum * 3 + unsigned(table[k] + pointers[k][0] * i);
    return sum;
  });
}

TEST_CASE("pointers hidden in unions, integers and packed structs are followed") {
  auto data = shared<int>(8);
  std::iota(data.begin(), data.end(), 40);
  union Word {
    long number;
    int* pointer;
  };
  struct [[gnu::packed]] Packed {
    char tag;
    int* pointer;
    float weight;
  };
  const Word as_pointer{.pointer = data.data()};
  const Word as_number{.number = -0x1234567890};
  const Packed packed{'p', data.data() + 2, 2.5F};
  const auto address = reinterpret_cast<std::uintptr_t>(data.data());
  const int* end = data.data() + data.size();
  check_same_as_host(6, [=](int i) {
    return std::array<long, 5>{as_pointer.pointer[i], as_number.number,
                               packed.pointer[i] + long(packed.weight) + packed.tag, reinterpret_cast<int*>(address)[i],
                               end - (as_pointer.pointer + i)};
  });
}

TEST_CASE("each work-item has its own copy of mutable members") { check_same_as_host(300, Scratchpad{}); }

TEST_CASE("a type declared device copyable may be captured, and a constant function pointer called") {
  const Counted counted;
  check_same_as_host(3, [=](int i) { return apply(add, counted.value + i); });
}

TEST_CASE("a kernel with no captures and no effect runs") {
  sycl::event done = test_queue().single_task([] {});
  done.wait_and_throw();
  CHECK(done.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete);
}
