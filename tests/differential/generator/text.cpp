// Helpers for putting source text together.
#include "tests/differential/generator/text.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace differential {

std::string fill(std::string_view pattern, std::initializer_list<Piece> pieces) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$' && at + 1 < pattern.size() && std::isdigit(pattern[at + 1]))
      text += pieces.begin()[pattern[++at] - '0'];
    else
      text += pattern[at];
  }
  return text;
}

std::string join(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

std::string indent(const std::string& source) {
  std::istringstream lines(source);
  std::string text;
  std::ptrdiff_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.find("namespace") != std::string::npos) {
      text += line + '\n';
      continue;
    }
    text.append(2 * (depth - (line.front() == '}')), ' ').append(line + '\n');
    depth += std::count(line.begin(), line.end(), '{') - std::count(line.begin(), line.end(), '}');
  }
  return text;
}

} // namespace differential
