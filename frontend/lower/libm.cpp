// The table of C maths functions. Those with pointers or odd types are in the plugin's device library.
#include "frontend/lower/libm.hpp"

#include <llvm/ADT/STLExtras.h>

#include <array>

using namespace llvm;

namespace spoke::lower {
namespace {

constexpr auto instructions = std::to_array<StringLiteral>(
    {"acos",      "acosh", "asin",      "asinh", "atan",  "atan2", "atanh", "cbrt",  "ceil", "copysign",
     "cos",       "cosh",  "erf",       "erfc",  "exp",   "exp10", "exp2",  "expm1", "fabs", "fdim",
     "floor",     "fma",   "fmax",      "fmin",  "fmod",  "hypot", "ilogb", "ldexp", "log",  "lgamma",
     "log10",     "log1p", "log2",      "logb",  "pow",   "rint",  "round", "sin",   "sinh", "sqrt",
     "nextafter", "tan",   "remainder", "tanh",  "trunc", "tgamma"});

} // namespace

const std::vector<std::string>& libm_functions() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> both;
    for (const StringRef name : instructions) both.insert(both.end(), {name.str(), name.str() + "f"});
    return both;
  }();
  return names;
}

StringRef instruction_for_libm(StringRef function) {
  const auto* found = find(instructions, function);
  if (found == instructions.end() && function.consume_back("f")) found = find(instructions, function);
  return found == instructions.end() ? StringRef() : StringRef(*found);
}

} // namespace spoke::lower
