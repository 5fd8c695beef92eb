// Parses PTX. Everything here throws Error.
#pragma once

#include "frontend/ptx/syntax/lexer.hpp"
#include "frontend/ptx/syntax/tree.hpp"

namespace spoke::ptx {

/// Skips the bodies of functions, so its cost is little more than that of reading the text.
Unit parse_unit(const Source& source);

/// From the opening brace to the closing one, which are the first and the last statement.
std::vector<Statement> parse_body(Place brace);

/// A constant expression, with C's operators.
Number parse_constant(Lexer& lexer, unsigned depth = 0);
std::uint64_t parse_count(Lexer& lexer, const char* what, std::uint64_t largest);

/// One variable or parameter, starting at its state space.
Declaration parse_declaration(Lexer& lexer);
/// As many as share a statement, and its semicolon.
std::vector<Declaration> parse_declarations(Lexer& lexer);

} // namespace spoke::ptx
