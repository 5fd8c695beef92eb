// Works out lines and columns only when there is something to report.
#include "frontend/ptx/syntax/error.hpp"

#include <algorithm>

namespace spoke::ptx {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

/// Control characters could rewrite a terminal.
std::string printable(std::string_view text, std::size_t longest) {
  std::size_t end = std::min(text.size(), longest);
  while (end > 0 && end < text.size() && continues_character(text[end])) --end;
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' || byte == 127; }, ' ');
  return end < text.size() ? shown + "..." : shown;
}

std::string describe(Place place, const std::string& what) {
  const std::string_view text = place.source->text, before = text.substr(0, place.offset);
  std::size_t start = before.rfind('\n') + 1;
  if (start == 0 && before.starts_with("\xEF\xBB\xBF")) start = 3;
  const auto column = std::ranges::count(before.substr(start), false, continues_character) + 1;
  // A whole module may be on one line.
  constexpr std::size_t context = 100;
  if (place.offset - start > context) start = place.offset;
  start = std::min(text.find_first_not_of(" \t", start), text.size());
  const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
  return place.source->name + ':' + std::to_string(std::ranges::count(before, '\n') + 1) + ':' +
         std::to_string(column) + ": " + what + (line.empty() ? "" : "\n    " + printable(line, 2 * context));
}

} // namespace

Error::Error(Place place, const std::string& what) : std::runtime_error(describe(place, what)) {}

std::string quoted(std::string_view text) { return "'" + printable(text, 120) + "'"; }

} // namespace spoke::ptx
