// Finds the constant variables by name, and leaves their sizes to Clang. It sees those whose declaration starts a line.
#include "tests/strict/layer/constants.hpp"

#include "tests/strict/layer/vendor.hpp"

namespace strict {

std::string constant_size_check(const std::string& source) {
  std::string total = "0";
  cl_uint count = 0;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("__constant ") && !line.starts_with("constant ")) continue;
    line.resize(std::min({line.find_first_of("[="), line.find("__attribute__"), line.size()}));
    line.resize(line.find_last_not_of(' ') + 1);
    total += " + sizeof(" + line.substr(line.find_last_of(" *") + 1) + ")";
    ++count;
  }
  if (count > vendor().constant_count)
    refuse("the program has ", count, " constant variables, and the limit is ", vendor().constant_count);
  const std::string limit = std::to_string(vendor().constant_bytes);
  return "\n_Static_assert(" + total + " <= " + limit + "UL, \"more than " + limit + " bytes of constant data\");\n";
}

} // namespace strict
