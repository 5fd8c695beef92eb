// A fault in PTX text, with its place.
#pragma once

#include "spirv/ptx_records.hpp"

#include <stdexcept>
#include <string_view>

namespace spoke::ptx {

struct Place {
  const Source* source = nullptr;
  std::size_t offset = 0;
};

/// Reads "file:line:column: what", and then quotes the statement.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
  Error(Place place, const std::string& what);
};

/// In quotes, and cut short if it is long.
std::string quoted(std::string_view text);

} // namespace spoke::ptx
