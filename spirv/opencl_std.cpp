// Looks up the table that the build makes from the OpenCL.std grammar.
#include "spirv/opencl_std.hpp"

namespace spoke::spirv {
namespace {

struct Entry {
  std::string_view name;
  std::uint32_t number;
};

constexpr Entry entries[] = {
#include "opencl_std_table.inc"
};

} // namespace

std::optional<std::uint32_t> opencl_std_number(std::string_view name) {
  for (const Entry& entry : entries)
    if (entry.name == name) return entry.number;
  return std::nullopt;
}

std::string_view opencl_std_name(std::uint32_t number) {
  for (const Entry& entry : entries)
    if (entry.number == number) return entry.name;
  return {};
}

} // namespace spoke::spirv
