// Splits PTX text into tokens.
#pragma once

#include "frontend/ptx/syntax/error.hpp"

namespace spoke::ptx {

/// How deeply braces and brackets may nest.
inline constexpr unsigned deepest_nesting = 256;

struct Token {
  /// A directive is any word that starts with a dot, so modifiers and types are too.
  enum Kind : std::uint8_t { end, name, directive, number, string, sign };
  Kind kind = end;
  std::string_view text;
};

class Lexer {
public:
  explicit Lexer(Place start);

  const Token& peek() const { return token_; }
  Place place() const;
  Token next();
  bool is(std::string_view text) const { return token_.text == text; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, const char* what);

  /// These two look only at comments, strings and braces, so whatever else is skipped cannot be an error.
  std::string_view skip_line();
  void skip_block();

  [[noreturn]] void fail(const std::string& what) const { throw Error(place(), what); }
  [[noreturn]] void fail_expecting(const std::string& what) const;

private:
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  std::size_t after_blanks(std::size_t offset) const;
  std::size_t after_string(std::size_t offset) const;
  std::size_t after_word(std::size_t offset) const;
  std::size_t after_number(std::size_t offset) const;
  void read_at(std::size_t offset);

  const Source* source_;
  std::string_view text_;
  Token token_;
};

} // namespace spoke::ptx
