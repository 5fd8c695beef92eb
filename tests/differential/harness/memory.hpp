// Pointers, type punning, inputs and digests for generated kernels. No access leaves its object.
#pragma once

#include "tests/differential/harness/arithmetic.hpp"

#include <bit>
#include <cstring>

namespace differential {

template <class T, std::size_t Count> using Array = T[Count];
template <class T> using Pointer = T*;

template <class T> T pick(bool first, T a, T b) { return first ? a : b; }
template <class T> T* or_null(T* pointer, bool keep) { return keep ? pointer : nullptr; }
template <class T> T* first_set(T* a, T* b) { return a != nullptr ? a : b; }

template <class T> T* through_integer(T* pointer) {
  return reinterpret_cast<T*>(opaque(reinterpret_cast<std::uintptr_t>(pointer) + 24) - 24);
}

/// Points at an element of an array, never past it.
template <class T> struct Cursor {
  T* begin;
  T* at;
  T* end;

  template <std::size_t Count> static Cursor over(T (&array)[Count]) { return {array, array, array + Count}; }
};

template <class T> Cursor<T> moved(Cursor<T> cursor, u32 by) {
  cursor.at = cursor.begin + (cursor.at - cursor.begin + by) % (cursor.end - cursor.begin);
  return cursor;
}

/// The standard leaves this undefined, but Clang and g++ define it and much code relies on that.
template <class To, class From> To through_union(From from) {
  const union {
    From from;
    To to;
  } both{from};
  return both.to;
}

/// Where in an object a T starts. It need not be aligned.
template <class T, class Object> u32 fit(u32 offset) { return offset % (sizeof(Object) - sizeof(T) + 1); }

template <class T, class Object> T peek(const Object& object, u32 offset) {
  T value;
  std::memcpy(&value, reinterpret_cast<const u8*>(&object) + fit<T, Object>(offset), sizeof value);
  return value;
}

template <class T, class Object> void poke(Object& object, u32 offset, T value) {
  std::memcpy(reinterpret_cast<u8*>(&object) + fit<T, Object>(offset), &value, sizeof value);
}

template <class T, class Object> T peek_bytewise(const Object& object, u32 offset) {
  T value;
  for (u32 index = 0; index < sizeof value; ++index)
    reinterpret_cast<u8*>(&value)[index] = reinterpret_cast<const u8*>(&object)[(offset + index) % sizeof object];
  return value;
}

template <class T, class Object> void poke_bytewise(Object& object, u32 offset, T value) {
  for (u32 index = 0; index < sizeof value; ++index)
    reinterpret_cast<u8*>(&object)[fit<T, Object>(offset) + index] = reinterpret_cast<const u8*>(&value)[index];
}

template <class Object> void move_bytes(Object& object, u32 to, u32 from, u32 count) {
  u8* bytes = reinterpret_cast<u8*>(&object);
  to %= sizeof object;
  from %= sizeof object;
  std::memmove(bytes + to, bytes + from, count % (sizeof object - larger(to, from) + 1));
}

template <class Object> void set_bytes(Object& object, u32 to, u32 value, u32 count) {
  to %= sizeof object;
  std::memset(reinterpret_cast<u8*>(&object) + to, u8(value), count % (sizeof object - to + 1));
}

template <class T>
concept Scalar = !std::is_class_v<T> && !std::is_union_v<T> && !std::is_array_v<T>;

template <Scalar T> T sample(const Inputs* in, u32 index) {
  index %= Inputs::count;
  if constexpr (std::is_same_v<T, float>) {
    return in->floats[index];
  } else if constexpr (std::is_same_v<T, double>) {
    return in->doubles[index];
  } else if constexpr (std::is_same_v<T, bool>) {
    return (in->words[index] & 1) != 0;
  } else {
    auto value = Unsigned<T>(in->words[index]);
    if constexpr (bits<T> > 64)
      for (u32 limb = 1; limb * 64 < bits<T>; ++limb) value = value << 64 | in->words[index ^ limb];
    return T(value);
  }
}

template <Scalar T> void load(T& value, const Inputs* in, u32 index) { value = sample<T>(in, index); }

template <class T, std::size_t Count> void load(T (&array)[Count], const Inputs* in, u32 index) {
  for (u32 element = 0; element < Count; ++element) load(array[element], in, index + 3 * element);
}

/// Changing any one operand changes the result.
template <class... Rest> u64 mix(u64 first, Rest... rest) {
  ((first = std::rotl(first, 23) * 5 + rest), ...);
  return first;
}

template <Scalar T> u64 digest(T value) {
  if constexpr (is_float<T>)
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, u32, u64>>(canonical(value));
  else if constexpr (sizeof(T) <= 8)
    return u64(value);
  else
    return mix(u64(value), digest(ubits<(bits<T> > 64 ? bits<T> - 64 : 1)>(value >> 64)));
}

template <class T, std::size_t Count> u64 digest(const T (&array)[Count]) {
  u64 result = 0;
  for (const T& element : array) result = mix(result, digest(element));
  return result;
}

} // namespace differential
