// Writes constants, with a liking for the values at which arithmetic has special cases.
#include "tests/differential/generator/expressions.hpp"

#include <iomanip>
#include <sstream>

namespace differential {
namespace {

std::string integer_literal(Random& random, const Type* type) {
  if (random.percent(10)) return fill(random.pick({"lowest<$0>", "highest<$0>"}), {type->name});
  if (random.percent(30)) return fill("$0($1)", {type->name, random.below(12)});
  std::ostringstream digits;
  digits << std::hex << std::setfill('0') << (random.edgy_word() & (~0ULL >> (64 - std::min(type->bits, 64U))));
  for (unsigned bits = 64; bits < type->bits; bits += 64) digits << std::setw(16) << random.edgy_word();
  return fill("$0(0x$1$2)", {type->name, digits.str(), type->bits > 64 ? "__uwb" : "u"});
}

std::string float_literal(Random& random, const Type* type) {
  const char* sign = random.percent(30) ? "-" : "";
  if (random.percent(35))
    return fill("$0($1$2)", {type->name, sign,
                             random.pick({"0.0", "1.0", "0.5", "2.0", "0x1p31", "0x1p63", "0x1p-140", "1e-310", "3e38",
                                          "__builtin_inf()", "__builtin_nan(\"\")"})});
  return fill("$0($1$2.$3)", {type->name, sign, random.below(40), random.below(100000)});
}

} // namespace

std::string literal(Random& random, const Type* type) {
  if (type->kind == Kind::boolean) return random.pick({"true", "false"});
  if (type->kind == Kind::integer) return integer_literal(random, type);
  if (type->kind == Kind::floating) return float_literal(random, type);
  std::vector<std::string> parts;
  while (parts.size() < type->count) parts.push_back(literal(random, type->element));
  for (const Field& field : type->fields)
    if (parts.empty() || type->layout != Layout::overlaid) parts.push_back(literal(random, field.type));
  return fill("$0{$1}", {type->kind == Kind::array ? "" : type->name, join(parts)});
}

} // namespace differential
