#include "tests/ptx/numbers.hpp"

#include "tests/support/on_device.hpp"

#include <cmath>
#include <cstring>
#include <sstream>

namespace {

int bias_of(const Type& type) { return (1 << (type.bits - type.fraction - 2)) - 1; }
Int sign_of(const Type& type) { return Int{1} << (type.bits - 1); }
Int infinity_of(const Type& type) { return sign_of(type) - (Int{1} << type.fraction); }

Int real_edge(const Type& type, unsigned number) {
  const Int normal = Int{1} << type.fraction, infinity = infinity_of(type), one = type.encode(1);
  const Int magnitudes[] = {0,
                            1,
                            normal - 1,
                            normal,
                            one - 1,
                            one,
                            one + 1,
                            infinity - 1,
                            infinity,
                            infinity + normal / 2,
                            type.encode(0.5),
                            type.encode(2.5),
                            type.encode(255.5),
                            type.encode(65520),
                            type.encode(0x1p31),
                            type.encode(0x1p63)};
  return magnitudes[number / 2] | (number % 2 != 0 ? sign_of(type) : 0);
}

} // namespace

Type::Type(std::string given) : name(std::move(given)) {
  if (name == "pred") return;
  bits = std::stoi(name.substr(name.find_first_of("123456789")));
  lanes = name.ends_with("x2") ? 2 : 1;
  is_signed = name[0] == 's';
  if (name.find('f') != std::string::npos) fraction = name[0] == 'b' ? 7 : bits == 16 ? 10 : bits == 32 ? 23 : 52;
}

Int Type::wrapped(Int value) const {
  value &= (Int{1} << width()) - 1;
  return is_signed && value > greatest() ? value - (Int{1} << bits) : value;
}

Real Type::decode(Int value) const {
  const Int size = value & (sign_of(*this) - 1), unit = Int{1} << fraction;
  const int exponent = static_cast<int>(size >> fraction);
  Real real = std::ldexp(static_cast<Real>(size % unit + (exponent != 0 ? unit : 0)),
                         std::max(exponent, 1) - bias_of(*this) - static_cast<int>(fraction));
  if (size >= infinity_of(*this)) real = size == infinity_of(*this) ? INFINITY : NAN;
  return (value & sign_of(*this)) != 0 ? -real : real;
}

Int Type::encode(Real value, int rounding) const {
  const Int sign = std::signbit(value) ? sign_of(*this) : 0, infinity = infinity_of(*this);
  if (std::isnan(value)) return sign_of(*this) - 1;
  if (std::isinf(value)) return sign | infinity;
  const int exponent = std::max(value == 0 ? -99999 : std::ilogb(value), 1 - bias_of(*this));
  const Real scaled = std::ldexp(value, static_cast<int>(fraction) - exponent);
  const Real whole = exactly(rounding, [&] { return std::nearbyint(scaled); });
  const Int size = (Int{exponent + bias_of(*this) - 1} << fraction) + static_cast<Int>(std::fabs(whole));
  const bool overflows = rounding == FE_TONEAREST || rounding == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  return sign | std::min(size, overflows ? infinity : infinity - 1);
}

Int Type::flushed(Int value) const { return (value & infinity_of(*this)) == 0 ? value & sign_of(*this) : value; }

Int Type::sample(std::uint64_t number) const {
  const std::uint64_t random = scramble(number), choice = scramble(random) >> 32;
  if (bits == 1) return number < edge_count ? number & 1 : choice & 1;
  if (lanes == 2)
    return lane().sample(number) | lane().sample(number < edge_count ? edge_count - 1 - number : random) << bits;
  if (is_real()) {
    if (number < edge_count) return real_edge(*this, number);
    if (choice % 2 == 0) return wrapped(random);
    // Of a middling size, and often with few digits, which makes for ties.
    return encode(std::ldexp(static_cast<Real>(static_cast<std::int64_t>(random) >> (choice >> 8) % 64),
                             -static_cast<int>((choice >> 16) % 4) -
                                 static_cast<int>(choice % 4 == 1 ? 60 - (choice >> 8) % 64 : 0)));
  }
  const Int top = Int{1} << (bits - 1);
  const Int edges[edge_count] = {0,   1,   2,   3,   -1,   -2,     top,      top - 1,  top + 1,   7,         8,
                                 15,  16,  17,  24,  31,   32,     33,       63,       64,        65,        127,
                                 128, 255, 256, 257, -129, 0x8000, 0x7FFFFF, 0x800000, 0x1000001, 0x80000000};
  return wrapped(number < edge_count ? edges[number]
                                     : static_cast<std::int64_t>(random) >> (choice % 2 == 0 ? 0 : (choice >> 8) % 64));
}

std::vector<Type> types(const std::string& names) {
  std::istringstream stream(names);
  return {std::istream_iterator<std::string>(stream), {}};
}

Real exactly(int rounding, const std::function<Real()>& operation) {
  std::fesetround(rounding);
  std::feclearexcept(FE_INEXACT);
  Real result = operation();
  if (std::fetestexcept(FE_INEXACT) != 0) {
    // Cut short with its last bit set, it stays on the same side of every shorter number and of every tie.
    std::fesetround(FE_TOWARDZERO);
    result = operation();
    *reinterpret_cast<unsigned char*>(&result) |= 1;
  }
  std::fesetround(FE_TONEAREST);
  return result;
}
