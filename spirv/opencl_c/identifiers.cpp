// Makes names safe.
#include "spirv/opencl_c/identifiers.hpp"

namespace spoke::spirv::opencl_c {
namespace {

constexpr std::size_t longest_variable = 32;
/// Drivers put a kernel's name into file names.
constexpr std::size_t longest_kernel = 96;

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The runs of letters and digits, joined by single underscores.
std::string words_of(std::string_view text, std::size_t longest) {
  std::string words;
  for (const char letter : text) {
    if (words.size() == longest) break;
    if (is_upper(letter) || is_digit(letter) || (letter >= 'a' && letter <= 'z'))
      words += letter;
    else if (!words.empty() && words.back() != '_')
      words += '_';
  }
  if (words.ends_with('_')) words.pop_back();
  return words;
}

} // namespace

std::string Identifiers::variable(std::string_view hint) {
  std::string stem = words_of(hint, longest_variable);
  for (char& letter : stem)
    if (is_upper(letter)) letter = static_cast<char>(letter - 'A' + 'a');
  if (!stem.empty()) stem += '_';
  if (stem.empty() || is_digit(stem.front()) || stem.starts_with("cl_") || stem.starts_with("spoke_"))
    stem.insert(0, "v");
  return stem + std::to_string(++uses_[stem]);
}

std::string Identifiers::kernel(std::string_view name) {
  std::string stem = words_of(name, longest_kernel);
  if (!stem.starts_with("spoke_")) stem.insert(0, "spoke_");
  std::string result = stem;
  for (unsigned number = 2; !kernels_.insert(result).second; ++number) result = stem + "_" + std::to_string(number);
  return result;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    // A question mark could start a trigraph.
    if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?') {
      literal += static_cast<char>(letter);
      continue;
    }
    literal += '\\';
    for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (letter >> shift & 7));
  }
  return literal + '"';
}

} // namespace spoke::spirv::opencl_c
