// PTX's types, and the host's reference for their values.
#pragma once

#include <cfenv>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

/// An integer's value, or the bits of anything else.
using Int = __int128;
/// Holds each value of each type exactly, with bits to spare.
using Real = long double;

struct Type {
  /// By its name in PTX, such as "f16x2".
  Type(std::string name);
  Type(const char* name) : Type(std::string(name)) {}

  bool is_real() const { return fraction != 0; }
  unsigned width() const { return bits * lanes; }
  Type lane() const { return name.substr(0, name.find('x')); }
  Int least() const { return is_signed ? -(Int{1} << (bits - 1)) : 0; }
  Int greatest() const { return (Int{1} << (bits - is_signed)) - 1; }
  /// The value of the low bits.
  Int wrapped(Int value) const;
  Int lane_of(Int packed, unsigned index) const { return lane().wrapped(packed >> bits * index); }

  Real decode(Int bits) const;
  Int encode(Real value, int rounding = FE_TONEAREST) const;
  /// With a subnormal made zero.
  Int flushed(Int bits) const;

  /// The first `edge_count` are the edges; the rest look random.
  Int sample(std::uint64_t number) const;
  static constexpr unsigned edge_count = 32;

  std::string name;
  unsigned bits = 1, lanes = 1, fraction = 0;
  bool is_signed = false;
};

inline std::string operator+(const std::string& text, const Type& type) { return text + type.name; }

/// From space-separated names.
std::vector<Type> types(const std::string& names);

/// The operation's result in a form that Type::encode() rounds as it would the exact one.
Real exactly(int rounding, const std::function<Real()>& operation);

inline const std::pair<std::string, int> roundings[] = {
    {".rn", FE_TONEAREST}, {".rz", FE_TOWARDZERO}, {".rp", FE_UPWARD}, {".rm", FE_DOWNWARD}};
