// Text and numbers for reports.
#include "runtime/cli/text.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <memory>

namespace spoke::cli {

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return (letter < ' ' && letter != '\t') || letter == 127; }, '?');
  return text;
}

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : name;
}

std::string rounded(double value, int most_decimals) {
  const int decimals = value == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f", std::min(decimals, most_decimals), value);
  return text.data();
}

std::string describe_seconds(double seconds) {
  if (seconds >= 1) return rounded(seconds) + " s";
  return seconds >= 1e-3 ? rounded(seconds * 1e3) + " ms" : rounded(seconds * 1e6) + " us";
}

std::string counted(std::uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

void print_table(const Table& table) {
  std::vector<std::size_t> widths(table.front().size() - 1);
  for (const auto& row : table)
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      std::cout << "  " << std::setw(static_cast<int>(widths[i])) << row[i];
    std::cout << "  " << printable(row.back()) << '\n';
  }
}

} // namespace spoke::cli
