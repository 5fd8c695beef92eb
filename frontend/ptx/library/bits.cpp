// Bit fields and permutations.
#include "frontend/ptx/library/library.hpp"

namespace spoke::ptx {
namespace {

template <class T> constexpr u32 width = 8 * sizeof(T);

template <class T> T low_bits(u32 count) { return count >= width<T> ? ~T{0} : (T{1} << count) - 1; }

template <class T> T extract(T x, u32 start, u32 length, bool is_signed) {
  start &= 255;
  length &= 255;
  const T mask = start >= width<T> ? 0 : low_bits<T>(smaller(length, width<T> - start));
  const bool is_negative = is_signed && length != 0 && (x >> smaller(start + length - 1, width<T> - 1) & 1) != 0;
  return (x >> start % width<T> & mask) | (is_negative ? ~mask : 0);
}

template <class T> T insert(T field, T x, u32 start, u32 length) {
  start &= 255;
  const T mask = start >= width<T> ? 0 : low_bits<T>(length & 255) << start;
  return (x & ~mask) | (field << start % width<T> & mask);
}

u32 chosen_byte(u32 low, u32 high, u32 selector) {
  const u32 byte = ((selector & 4) != 0 ? high : low) >> 8 * (selector & 3) & 255;
  return (selector & 8) != 0 ? (byte >> 7) * 255 : byte;
}

} // namespace

extern "C" {

u32 ptx_extract32(u32 x, u32 start, u32 length, u32 is_signed) { return extract(x, start, length, is_signed != 0); }
u64 ptx_extract64(u64 x, u32 start, u32 length, u32 is_signed) { return extract(x, start, length, is_signed != 0); }
u32 ptx_insert32(u32 field, u32 x, u32 start, u32 length) { return insert(field, x, start, length); }
u64 ptx_insert64(u64 field, u64 x, u32 start, u32 length) { return insert(field, x, start, length); }

u32 ptx_permute(u32 low, u32 high, u32 selectors) {
  return chosen_byte(low, high, selectors) | chosen_byte(low, high, selectors >> 4) << 8 |
         chosen_byte(low, high, selectors >> 8) << 16 | chosen_byte(low, high, selectors >> 12) << 24;
}

u32 ptx_find_set_bit(u32 mask, u32 base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int direction = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += direction) {
    if ((mask >> position & 1) != 0) offset -= direction;
    if (offset == 0) return position;
  }
  return ~0U;
}

/// The word, with only its first `bytes` bytes read and the rest zero.
u32 ptx_load_up_to(const u8* from, int bytes) {
  if (bytes >= 4) return *reinterpret_cast<const u32*>(from);
  u32 word = 0;
  for (int i = 0; i < bytes; ++i) word |= u32{from[i]} << 8 * i;
  return word;
}
}

} // namespace spoke::ptx
