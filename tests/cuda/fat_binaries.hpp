// Writes fat binaries.
#pragma once

#include <lz4.h>
#include <zstd.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

struct FatEntry {
  enum Packing : std::uint16_t { plain = 0, lz4 = 0x2000, zstd = 0x8000 };

  std::string text;
  Packing packing = plain;
  unsigned architecture = 75;
  bool is_ptx = true;
};

inline std::string fat_binary(const std::vector<FatEntry>& entries) {
  const auto put = [](std::string& bytes, std::size_t at, auto value) {
    std::memcpy(&bytes[at], &value, sizeof value);
  };
  std::string whole(16, '\0');
  for (const auto& [text, packing, architecture, is_ptx] : entries) {
    std::string header(64, '\0'), payload = text;
    if (packing != FatEntry::plain) {
      payload.resize(2 * text.size() + 99);
      payload.resize(packing == FatEntry::lz4
                         ? LZ4_compress_default(text.data(), payload.data(), text.size(), payload.size())
                         : ZSTD_compress(payload.data(), payload.size(), text.data(), text.size(), 1));
    }
    put(header, 16, static_cast<std::uint32_t>(payload.size()));
    payload.resize(payload.size() / 8 * 8 + 8);
    put(header, 0, static_cast<std::uint16_t>(is_ptx ? 1 : 2));
    put(header, 4, 64);
    put(header, 8, payload.size());
    put(header, 28, architecture);
    put(header, 40, packing);
    put(header, 56, text.size());
    whole += header + payload;
  }
  put(whole, 0, 0x0010'0001'BA55ED50);
  put(whole, 8, whole.size() - 16);
  return whole;
}
