// Helpers for putting source text together.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace differential {

struct Piece : std::string {
  Piece(std::string text) : std::string(std::move(text)) {}
  Piece(const char* text) : std::string(text) {}
  Piece(unsigned number) : std::string(std::to_string(number)) {}
};

/// Replaces $0 to $9. A braced list is evaluated left to right, so pieces may draw random numbers; operands of + and
/// function arguments may not, or a seed would mean another kernel under another compiler.
std::string fill(std::string_view pattern, std::initializer_list<Piece> pieces);

std::string join(const std::vector<std::string>& parts);

/// Indents each line by its depth in braces.
std::string indent(const std::string& source);

} // namespace differential
