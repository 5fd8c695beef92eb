// Any bytes are either refused, or are images that encode again and can be given to the linker.
#include "spirv/link.hpp"

#include <cstring>

using namespace spoke::spirv;

extern "C" int LLVMFuzzerTestOneInput(const unsigned char* bytes, std::size_t size) try {
  std::vector<Image> images;
  for (const Bytes found : split_image_section({bytes, size})) {
    // Chance would never get past the hash.
    constexpr std::size_t header_bytes = 32;
    std::vector<unsigned char> image(found.begin(), found.end());
    const ContentHash hash = hash_bytes(found.subspan(header_bytes));
    std::memcpy(&image[header_bytes - sizeof hash], &hash, sizeof hash);
    images.push_back(decode_image(image));
    if (peek_manifest(image) != images.back().manifest || decode_image(encode_image(images.back())) != images.back())
      std::abort();
  }
  for (const Image& image : images)
    if (image.manifest.is_kernel) link(image, images);
  return 0;
} catch (const Error&) {
  return 0;
}
