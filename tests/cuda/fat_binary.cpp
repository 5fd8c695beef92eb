// The reader of fat binaries.
#include "runtime/cuda/fat_binary.hpp"

#include "tests/cuda/fat_binaries.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace spoke::cuda;

namespace {

Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const unsigned char*>(text.data()), text.size()}; }
std::optional<std::string> ptx_of(const std::vector<FatEntry>& entries) {
  return ptx_in(bytes_of(fat_binary(entries)));
}

constexpr FatEntry::Packing packings[] = {FatEntry::plain, FatEntry::lz4, FatEntry::zstd};

} // namespace

TEST_CASE("PTX comes out as it went in") {
  std::string text;
  while (text.size() < 300'000) text += std::to_string(text.size());
  for (const FatEntry::Packing packing : packings) CHECK(ptx_of({{text, packing}}) == text);
}

TEST_CASE("the newest PTX that Spoke's architecture covers is chosen, and machine code never") {
  const auto entry = [](unsigned architecture, bool is_ptx = true) {
    return FatEntry{std::to_string(architecture), FatEntry::zstd, architecture, is_ptx};
  };
  CHECK(ptx_of({entry(90), entry(52), entry(80, false), entry(75), entry(70)}) == "75");
  CHECK(ptx_of({entry(120), entry(86), entry(90)}) == "86");
  CHECK(ptx_of({entry(80, false)}) == std::nullopt);
  const std::string one = fat_binary({entry(75)});
  CHECK(split_fat_binaries(bytes_of(one + std::string(8, '\0') + one)).size() == 2);
}

TEST_CASE("a binary that is cut short is refused, and a scrambled one is refused or read") {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (const FatEntry::Packing packing : packings) {
    const std::string whole =
        fat_binary({{"machine code", FatEntry::plain, 75, false}, {std::string(200, 'x'), packing}});
    for (std::size_t size = 0; size < whole.size(); ++size)
      CHECK_THROWS_AS(ptx_in(bytes_of(whole).first(size)), DamagedBinary);
    unsigned refused = 0;
    for (int turn = 0; turn < 2000; ++turn) {
      std::string scrambled = whole;
      scrambled[random() % whole.size()] = static_cast<char>(random());
      try {
        CHECK(ptx_in(bytes_of(scrambled)).value_or("").size() <= 208);
      } catch (const DamagedBinary&) {
        ++refused;
      }
    }
    CHECK(refused > 100);
  }
}
