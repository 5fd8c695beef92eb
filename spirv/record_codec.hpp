// Turns records into bytes and back. A record lists its fields in `void fields(auto& code, Record&)`.
//
// Numbers are little-endian. A string or a list is a u32 count followed by its items.
#pragma once

#include "spirv/error.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace spoke::spirv {

static_assert(std::endian::native == std::endian::little, "numbers are copied to and from memory as they are");

/// What `range_of(Enum)` gives for each stored enumeration.
struct ByteRange {
  std::uint8_t largest;
  const char* name;
};

class Encoder {
public:
  std::vector<unsigned char> bytes;

  void operator()(auto&... values) { (put(values), ...); }

private:
  template <class T> void put(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes.resize(bytes.size() + sizeof value);
      std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
    } else if constexpr (std::ranges::range<T>) {
      auto count = static_cast<std::uint32_t>(value.size());
      put(count);
      if constexpr (std::is_same_v<T, std::string>)
        bytes.insert(bytes.end(), value.begin(), value.end());
      else
        for (auto& item : value) put(item);
    } else {
      fields(*this, value);
    }
  }
};

/// Safe on any bytes. Throws Error, saying that `what` is damaged.
class Decoder {
public:
  Decoder(std::span<const unsigned char> bytes, std::size_t start, const char* what)
      : bytes_(bytes), position_(start), what_(what) {}

  void operator()(auto&... values) { (get(values), ...); }
  std::span<const unsigned char> rest() const { return bytes_.subspan(position_); }

private:
  template <class T> void get(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = get_byte({1, "flag"}) != 0;
    } else if constexpr (std::is_enum_v<T>) {
      value = T{get_byte(range_of(value))};
    } else if constexpr (std::is_scalar_v<T>) {
      require(sizeof value);
      std::memcpy(&value, &bytes_[position_], sizeof value);
      position_ += sizeof value;
    } else if constexpr (std::ranges::range<T>) {
      std::uint32_t count = 0;
      get(count);
      require(count);
      if constexpr (std::is_same_v<T, std::string>) {
        value.assign(reinterpret_cast<const char*>(rest().data()), count);
        position_ += count;
      } else {
        // Growing as items are read keeps a false count from taking much memory.
        for (std::uint32_t i = 0; i < count; ++i) get(value.emplace_back());
      }
    } else {
      fields(*this, value);
    }
  }

  std::uint8_t get_byte(ByteRange range) {
    std::uint8_t byte = 0;
    get(byte);
    if (byte > range.largest) damaged("byte " + std::to_string(position_ - 1) + " is not a " + range.name);
    return byte;
  }

  void require(std::size_t count) const {
    if (count > rest().size()) damaged("the field at byte " + std::to_string(position_) + " runs past the end");
  }

  [[noreturn]] void damaged(const std::string& reason) const {
    throw Error(Error::Kind::malformed, std::string("damaged ") + what_ + ": " + reason);
  }

  std::span<const unsigned char> bytes_;
  std::size_t position_;
  const char* what_;
};

} // namespace spoke::spirv
