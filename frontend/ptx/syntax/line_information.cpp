// Both directives take one line.
#include "frontend/ptx/syntax/line_information.hpp"

#include <charconv>

namespace spoke::ptx {
namespace {

std::uint32_t take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  std::uint32_t number = 0;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
  return number;
}

Origin origin_in(std::string_view text) { return {take_number(text), take_number(text)}; }

} // namespace

void read_file_directive(std::string_view line, Unit& unit) {
  const std::uint32_t number = take_number(line);
  const std::size_t open = line.find('"'), close = line.rfind('"');
  if (open < close) unit.files[number] = line.substr(open + 1, close - open - 1);
}

std::pair<Origin, Origin> read_loc_directive(std::string_view line) {
  return {origin_in(line), origin_in(line.substr(std::min(line.rfind("inlined_at"), line.size())))};
}

} // namespace spoke::ptx
