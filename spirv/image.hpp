// The stored form of one kernel or external function: a header, its manifest and its SPIR-V.
//
// All numbers are little-endian. The header has 32 bytes:
//    0  the magic "SPOKEIMG"
//    8  u32 format version
//   12  u32 size of the whole image, a multiple of 8
//   16  XXH3-128 of all that follows the header, low half first
// Then come the manifest's fields, a count of words, the words, and zeros up to the size. A string or a list is a u32
// count followed by its items. A later version may change all but the first 16 bytes.
#pragma once

#include "spirv/error.hpp"
#include "spirv/manifest.hpp"

#include <compare>
#include <span>
#include <string_view>

namespace spoke::spirv {

inline constexpr std::uint32_t image_version = 1;
/// The ELF section that holds a program's images, each aligned to 8 bytes.
inline constexpr std::string_view image_section = "spoke_images";

using Bytes = std::span<const unsigned char>;

struct Image {
  Manifest manifest;
  std::vector<std::uint32_t> words;

  bool operator==(const Image&) const = default;
};

struct ContentHash {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  /// 32 digits.
  std::string hex() const;
  auto operator<=>(const ContentHash&) const = default;
};

ContentHash hash_bytes(Bytes bytes);
inline ContentHash hash_text(std::string_view text) {
  return hash_bytes({reinterpret_cast<const unsigned char*>(text.data()), text.size()});
}

std::vector<unsigned char> encode_image(const Image& image);

// All that follow are safe on any bytes at any alignment, and throw Error if those are not an image.

/// Checks the hash too.
Image decode_image(Bytes bytes);
/// These two neither read the SPIR-V nor check the hash.
ContentHash peek_hash(Bytes bytes);
Manifest peek_manifest(Bytes bytes);

/// The images in the contents of `image_section`, which may have zeros between them.
std::vector<Bytes> split_image_section(Bytes section);

} // namespace spoke::spirv
