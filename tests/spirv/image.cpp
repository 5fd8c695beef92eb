// The stored image format.
#include "spirv/image.hpp"

#include <cstring>
#include <doctest/doctest.h>
#include <random>

using namespace spoke::spirv;
using doctest::Contains;

namespace {

Image example() {
  Image image{{}, {0x07230203, 2, 3}};
  Manifest& manifest = image.manifest;
  manifest.name = "lambda";
  manifest.symbol = "k";
  manifest.closure_size = 16;
  manifest.arguments = {{ArgumentKind::pointer, 8, 8, true, false}, {ArgumentKind::trap_record}};
  manifest.pointer_offsets = {8};
  manifest.add(Feature::fp64);
  manifest.required_group_size = {4, 2, 1};
  manifest.required_sub_group_size = 8;
  manifest.scratch_bytes_per_item = 12;
  manifest.private_arena_bytes = 128;
  manifest.imports = {"f"};
  manifest.traps = {{7, "oops"}};
  return image;
}

void rehash(std::vector<unsigned char>& bytes) {
  const ContentHash hash = hash_bytes(Bytes(bytes).subspan(32));
  std::memcpy(&bytes[16], &hash, sizeof hash);
}

} // namespace

TEST_CASE("an image decodes to what was encoded, at any alignment") {
  std::vector<unsigned char> bytes = encode_image(example());
  CHECK(bytes.size() % 8 == 0);
  bytes.insert(bytes.begin(), 0);
  const Bytes image = Bytes(bytes).subspan(1);
  CHECK(decode_image(image) == example());
  CHECK(peek_manifest(image) == example().manifest);
}

TEST_CASE("the bytes of format 1 never change") {
  const auto bytes = encode_image(example());
  CHECK(std::string(bytes.begin(), bytes.begin() + 9) == "SPOKEIMG\1");
  CHECK(peek_hash(bytes).hex() == "f2b8c9dc34a199d90b9cd1a01f8bdf6b");
}

TEST_CASE("every changed or missing byte is noticed") {
  const auto bytes = encode_image(example());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    auto changed = bytes;
    changed[at] ^= 0x10U;
    CHECK_THROWS_AS(decode_image(changed), Error);
    CHECK_THROWS_AS(decode_image(Bytes(bytes).first(at)), Error);
  }
}

TEST_CASE("errors say what is wrong with an image") {
  auto bytes = encode_image(example());
  CHECK_THROWS_WITH(decode_image(Bytes(bytes).subspan(1)), Contains("not a kernel image"));
  CHECK_THROWS_WITH(decode_image(Bytes(bytes).first(40)), Contains("it has 40 of its"));
  bytes[8] = 2;
  CHECK_THROWS_WITH(decode_image(bytes), Contains("install a newer Spoke"));

  Image outside = example();
  outside.manifest.arguments[0].offset = 9;
  CHECK_THROWS_WITH(peek_manifest(encode_image(outside)), Contains("offset 9 lies outside the closure"));
}

TEST_CASE("damage behind a matching hash gives an error or an image that encodes again") {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    auto bytes = encode_image(example());
    bytes[32 + random() % (bytes.size() - 32)] = static_cast<unsigned char>(random());
    rehash(bytes);
    Image image;
    try {
      image = decode_image(bytes);
    } catch (const Error&) {
      ++refused;
      continue;
    }
    CHECK(decode_image(encode_image(image)) == image);
  }
  CHECK(refused > 500);
}

TEST_CASE("a section splits into its images") {
  const auto image = encode_image(example());
  std::vector<unsigned char> section = image;
  section.resize(section.size() + 24);
  for (int copy = 0; copy < 2; ++copy) section.insert(section.end(), image.begin(), image.end());
  const auto images = split_image_section(section);
  REQUIRE(images.size() == 3);
  for (const Bytes part : images) CHECK(decode_image(part) == example());
  CHECK(split_image_section({}).empty());

  section[image.size() + 8] = 1;
  CHECK_THROWS_WITH(split_image_section(section), Contains(("at byte " + std::to_string(image.size() + 8)).c_str()));
}
