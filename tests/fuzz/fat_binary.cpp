// Any bytes are either read or refused. Real binaries are mutated too, since chance would never compress anything.
#include "runtime/cuda/fat_binary.hpp"

#include "tests/cuda/fat_binaries.hpp"

using namespace spoke::cuda;

extern "C" std::size_t LLVMFuzzerMutate(unsigned char* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(unsigned char* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) {
  if (seed % 64 != 0) return LLVMFuzzerMutate(bytes, size, room);
  const std::string text(bytes, bytes + size);
  return fat_binary({{text, FatEntry::plain, 90}, {text, seed % 128 == 0 ? FatEntry::lz4 : FatEntry::zstd}})
      .copy(reinterpret_cast<char*>(bytes), room);
}

extern "C" int LLVMFuzzerTestOneInput(const unsigned char* bytes, std::size_t size) try {
  for (const Bytes binary : split_fat_binaries({bytes, size})) ptx_in(binary);
  return 0;
} catch (const DamagedBinary&) {
  return 0;
}
