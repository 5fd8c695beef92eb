// A fuzzer's bytes as SPIR-V words.
#pragma once

#include "spirv/binary.hpp"

#include <cstring>

inline spoke::spirv::Words words_in(const unsigned char* bytes, std::size_t size) {
  spoke::spirv::Words words(size / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes, 4 * words.size());
  return words;
}
