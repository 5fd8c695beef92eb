// Turns any text into C identifiers and string literals.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace spoke::spirv::opencl_c {

/// Drivers reserve names and define macros that no list could hold. So every name given out is in lower case and ends
/// in a number, and every kernel's starts with "spoke_".
class Identifiers {
public:
  /// "sum_1" for "sum", and "v1" for nothing.
  std::string variable(std::string_view hint);
  std::string kernel(std::string_view name);

private:
  std::map<std::string, unsigned> uses_;
  std::set<std::string> kernels_;
};

std::string string_literal(std::string_view text);

} // namespace spoke::spirv::opencl_c
