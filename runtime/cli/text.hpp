// Text and numbers for reports.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spoke::cli {

/// Text from a file or a program must stay on its line, and must not steer the terminal.
std::string printable(std::string text);

/// A CUDA kernel's name as it was written; any other is left alone.
std::string demangled(const std::string& name);

/// Three significant digits, where that takes no more decimals.
std::string rounded(double value, int most_decimals = 3);
/// "1.25 ms".
std::string describe_seconds(double seconds);
/// "1 entry", "2 entries".
std::string counted(std::uint64_t count, const char* one, const char* many);

/// The first row is the heading.
using Table = std::vector<std::vector<std::string>>;
/// The last column is a name, and the others are set flush right.
void print_table(const Table& table);

} // namespace spoke::cli
