// The algorithms agree with plain loops on the host, on sizes around each of their boundaries.
#include "tests/library/shapes.hpp"

#include <spoke/algorithms.hpp>
#include <spoke/recording.hpp>

#include <thread>

namespace {

using std::size_t;
using std::uint32_t;

/// x -> scale x + shift. Composing two is associative, but not commutative.
struct Affine {
  uint32_t scale, shift;
  bool operator==(const Affine&) const = default;
};
constexpr auto then = [](Affine a, Affine b) { return Affine{a.scale * b.scale, a.shift * b.scale + b.shift}; };

template <class Key>
void check_sort(sycl::queue& queue, size_t n, spoke::order direction, const std::function<Key(size_t)>& key_at) {
  CAPTURE(n);
  auto keys = filled<Key>(n, key_at);
  auto places = filled<uint32_t>(n, std::identity());
  spoke::sort_by_key(queue, keys.data(), places.data(), n, direction).wait();
  std::vector<uint32_t> wanted(n);
  std::iota(wanted.begin(), wanted.end(), 0);
  std::ranges::sort(wanted, [&](uint32_t a, uint32_t b) {
    return key_at(a) == key_at(b) ? a < b : (key_at(a) < key_at(b)) == (direction == spoke::order::ascending);
  });
  CHECK(std::ranges::equal(places, wanted));
  CHECK(std::ranges::equal(keys, wanted, {}, {}, key_at));
}

} // namespace

TEST_CASE("reduce matches the host, with any operation and a wider result") {
  in_both_shapes([](sycl::queue& queue) {
    for (const size_t n : sizes({0, 1, 15, 17, 255, 4097, 16385, 1'000'003})) {
      CAPTURE(n);
      const auto values = filled<int>(n, scramble);
      CHECK(spoke::reduce(queue, values.data(), n, std::int64_t{5}) ==
            std::accumulate(values.begin(), values.end(), std::int64_t{5}));
      const auto negatives = filled<float>(n, [](size_t i) { return noise(i) - 2; });
      auto largest = shared<float>(1);
      spoke::reduce_into(queue, negatives.data(), n, largest.data(), -9, sycl::maximum<>()).wait();
      CHECK(largest[0] == (n == 0 ? -9 : std::ranges::max(negatives)));
      CHECK(spoke::reduce(queue, negatives.data(), n) ==
            doctest::Approx(std::accumulate(negatives.begin(), negatives.end(), 0.0)).epsilon(1e-5));
    }
  });
}

TEST_CASE("a long sum of like terms does not drift") {
  in_both_shapes([](sycl::queue& queue) {
    const auto tenths = filled<float>(1 << 16, [](size_t) { return 0.1F; });
    CHECK(spoke::reduce(queue, tenths.data(), tenths.size()) == doctest::Approx(6553.6).epsilon(2e-6));
  });
}

TEST_CASE("scans keep their operands' order, in place too") {
  in_both_shapes([](sycl::queue& queue) {
    for (const size_t n : sizes({0, 1, 2, 767, 769, 1793, 65536, 65537, 262'145, 700'001})) {
      CAPTURE(n);
      const auto steps = filled<Affine>(
          n, [](size_t i) { return Affine{static_cast<uint32_t>(scramble(i)) | 1U, static_cast<uint32_t>(i)}; });
      auto got = shared<Affine>(n + 1);
      std::vector<Affine> wanted(n + 1);
      spoke::inclusive_scan(queue, steps.data(), n, got.data(), {3, 4}, then).wait();
      std::inclusive_scan(steps.begin(), steps.end(), wanted.begin(), then, Affine{3, 4});
      CHECK(std::ranges::equal(got, wanted));

      auto sums = filled<uint32_t>(2 * n, scramble);
      std::vector<uint32_t> plain(2 * n);
      std::exclusive_scan(sums.begin(), sums.end(), plain.begin(), 7U);
      spoke::exclusive_scan(queue, sums.data(), 2 * n, sums.data(), 7).wait();
      CHECK(std::ranges::equal(sums, plain));
    }
  });
}

TEST_CASE("sort is stable, in both directions, for each kind of key") {
  using enum spoke::order;
  in_both_shapes([](sycl::queue& queue) {
    for (const size_t n : sizes({0, 1, 2, 1151, 1153, 70'001})) {
      check_sort<float>(queue, n, ascending,
                        [](size_t i) { return i % 50 == 0 ? INFINITY * noise(i) : std::floor(noise(i) * 500) + 0.5F; });
      check_sort<float>(queue, n, descending, noise);
      check_sort<std::int64_t>(queue, n, ascending,
                               [](size_t i) { return static_cast<std::int64_t>(scramble(i)) >> i % 64; });
      auto bytes = filled<std::int8_t>(n, scramble);
      std::vector<std::int8_t> wanted(bytes.begin(), bytes.end());
      std::ranges::sort(wanted);
      spoke::sort(queue, bytes.data(), n).wait();
      CHECK(std::ranges::equal(bytes, wanted));
    }
  });
}

TEST_CASE("histograms count what is in range, in few bins or many") {
  in_both_shapes([](sycl::queue& queue) {
    for (const size_t n : sizes({0, 1, 4099, 200'003}))
      for (const size_t bins : {1, 7, 5003}) {
        const auto values = filled<int>(n, [](size_t i) { return noise(i) * 6000; });
        auto counts = filled<uint32_t>(bins, scramble);
        std::vector<uint32_t> wanted(bins);
        for (const int value : values)
          if (value >= -5000 && value < 4000) ++wanted[(value + 5000) * bins / 9000];
        spoke::histogram(queue, values.data(), n, counts.data(), bins, -5000, 4000).wait();
        CHECK(std::ranges::equal(counts, wanted));
      }
    const auto reals = filled<float>(
        7, [](size_t i) { return std::array{-1.0F, -0.5F, 0.49F, std::nextafter(1.0F, 0.0F), 1.0F, NAN, -2.0F}[i]; });
    auto counts = shared<uint32_t>(4);
    spoke::histogram(queue, reals.data(), reals.size(), counts.data(), 4, -1.0, 1.0).wait();
    CHECK(std::ranges::count(counts, 1) == 4);
  });
}

TEST_CASE("copy_if keeps the order and counts") {
  in_both_shapes([](sycl::queue& queue) {
    for (const size_t n : sizes({0, 1, 769, 300'007})) {
      const auto values = filled<float>(n, noise);
      const auto is_large = [](float value) { return value > 0.3F; };
      std::vector<float> wanted;
      std::ranges::copy_if(values, std::back_inserter(wanted), is_large);
      auto kept = shared<float>(wanted.size() + 1);
      CHECK(spoke::copy_if(queue, values.data(), n, kept.data(), is_large) == wanted.size());
      wanted.push_back(0);
      CHECK(std::ranges::equal(kept, wanted));
    }
  });
}

TEST_CASE("transpose takes any shape") {
  in_both_shapes([](sycl::queue& queue) {
    for (const auto& [rows, columns] :
         {std::pair<size_t, size_t>{0, 5}, {1, 1}, {1, 70}, {67, 1}, {33, 65}, {130, 31}}) {
      const auto in = filled<int>(rows * columns, std::identity());
      auto out = shared<int>(in.size());
      spoke::transpose(queue, in.data(), rows, columns, out.data()).wait();
      CHECK(out == filled<int>(in.size(), [&](size_t i) { return i % rows * columns + i / rows; }));
    }
  });
}

TEST_CASE("Philox gives the answers that its authors published") {
  using Words = std::array<uint32_t, 4>;
  CHECK(spoke::philox(0, 0) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(spoke::philox(~0ULL, ~0ULL, ~0ULL) == Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
}

TEST_CASE("random numbers depend only on the seed and the place, and have the right moments") {
  sycl::queue& queue = test_queue();
  const size_t n = sizes({4001, 400'001}).back();
  auto uniform = shared<float>(n), normal = shared<float>(n), part = shared<float>(11);
  spoke::random_uniform(queue, uniform.data(), n, 42, 2, 4);
  spoke::random_normal(queue, normal.data(), n, 42, 1, 3);
  spoke::random_normal(queue, part.data(), 10, {42, 1003}, 1, 3);
  queue.wait();
  CHECK(std::equal(part.begin(), part.end() - 1, &normal[1003]));
  CHECK(part.back() == 0);
  for (size_t i = 0; i < 1000; ++i) {
    const auto words = spoke::philox(42, i / 4);
    const auto unit = [&](size_t at) { return (words[at] >> 8U) * 0x1p-24; };
    REQUIRE(uniform[i] == doctest::Approx(2 + 2 * unit(i % 4)).epsilon(1e-7));
    const double radius = std::sqrt(-2 * std::log(1 - unit(i & 2U))), angle = 2 * M_PI * unit((i & 2U) + 1);
    REQUIRE(normal[i] ==
            doctest::Approx(1 + 3 * radius * (i % 2 == 0 ? std::cos(angle) : std::sin(angle))).epsilon(1e-5));
  }
  const auto moment = [&](int power) {
    return std::accumulate(normal.begin(), normal.end(), 0.0,
                           [&](double sum, float x) { return sum + std::pow((x - 1) / 3, power); }) /
           n;
  };
  for (const auto& [power, wanted] : {std::pair{1, 0}, {2, 1}, {3, 0}, {4, 3}})
    CHECK(std::abs(moment(power) - wanted) < 8 * power / std::sqrt(n));
  CHECK(std::ranges::min(uniform) >= 2);
  CHECK(std::ranges::max(uniform) < 4);
}

TEST_CASE("doubles are sorted and generated" * needs_double()) {
  in_both_shapes([](sycl::queue& queue) {
    auto values = shared<double>(3001);
    spoke::sort(queue, values.data(), values.size(), spoke::order::ascending,
                {spoke::random_normal(queue, values.data(), values.size(), 1)})
        .wait();
    CHECK(std::ranges::adjacent_find(values, std::greater_equal()) == values.end());
    CHECK(values[2524] == doctest::Approx(1).epsilon(0.06));
  });
}

TEST_CASE("a routine waits for its events, and can be recorded") {
  sycl::queue& queue = test_queue();
  auto values = shared<int>(3000);
  const sycl::event late = queue.submit([&](sycl::handler& group) {
    group.host_task([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      std::ranges::fill(values, 1);
    });
  });
  CHECK(spoke::reduce(queue, values.data(), values.size(), 0, std::plus<>(), {late}) == 3000);
  const spoke::recording scan(queue,
                              [&] { spoke::inclusive_scan(queue, values.data(), values.size(), values.data()); });
  scan.replay();
  scan.replay();
  queue.wait();
  CHECK(values.back() == 3000 * 3001 / 2);
}
