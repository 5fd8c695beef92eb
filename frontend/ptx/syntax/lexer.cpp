// Splits PTX text into tokens.
#include "frontend/ptx/syntax/lexer.hpp"

#include <algorithm>
#include <utility>

namespace spoke::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

constexpr std::string_view long_signs[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

} // namespace

Lexer::Lexer(Place start) : source_(start.source), text_(source_->text) {
  read_at(start.offset == 0 && text_.starts_with("\xEF\xBB\xBF") ? 3 : start.offset);
}

Place Lexer::place() const { return {source_, static_cast<std::size_t>(token_.text.data() - text_.data())}; }

std::size_t Lexer::after_blanks(std::size_t offset) const {
  for (;;) {
    const char c = at(offset);
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      ++offset;
    } else if (c == '/' && at(offset + 1) == '/') {
      offset = std::min(text_.find('\n', offset), text_.size());
    } else if (c == '/' && at(offset + 1) == '*') {
      const std::size_t close = text_.find("*/", offset + 2);
      if (close == text_.npos) throw Error({source_, offset}, "this comment is never closed");
      offset = close + 2;
    } else {
      return offset;
    }
  }
}

/// One that is not closed ends with its line.
std::size_t Lexer::after_string(std::size_t offset) const {
  for (++offset; offset < text_.size() && at(offset) != '\n'; offset += at(offset) == '\\' ? 2 : 1)
    if (at(offset) == '"') return offset + 1;
  return std::min(offset, text_.size());
}

std::size_t Lexer::after_word(std::size_t offset) const {
  while (is_in_word(at(offset))) ++offset;
  return offset;
}

std::size_t Lexer::after_number(std::size_t offset) const {
  const bool is_decimal = !(at(offset) == '0' && is_letter(at(offset + 1)) && (at(offset + 1) | 32) != 'e');
  offset = after_word(offset);
  if (is_decimal && at(offset) == '.') offset = after_word(offset + 1);
  const bool has_signed_exponent = (at(offset - 1) | 32) == 'e' && (at(offset) == '+' || at(offset) == '-');
  return is_decimal && has_signed_exponent ? after_word(offset + 1) : offset;
}

void Lexer::read_at(std::size_t offset) {
  offset = after_blanks(offset);
  const auto found = [&](Token::Kind kind, std::size_t end) { token_ = {kind, text_.substr(offset, end - offset)}; };
  const char c = at(offset);
  // Text that is embedded in a program ends with zeros.
  if (c == '\0' && text_.find_first_not_of('\0', offset) == text_.npos) return found(Token::end, offset);
  if (is_digit(c)) return found(Token::number, after_number(offset));
  if (is_in_word(c) || (c == '%' && is_in_word(at(offset + 1)))) return found(Token::name, after_word(offset + 1));
  if (c == '"') return found(Token::string, after_string(offset));
  if (c == '.' && is_in_word(at(offset + 1))) {
    std::size_t end = after_word(offset + 1);
    while (at(end) == ':' && at(end + 1) == ':') end = after_word(end + 2);
    return found(Token::directive, end);
  }
  std::size_t end = offset + 1 + std::ranges::count(long_signs, text_.substr(offset, 2));
  while ((at(end) & 0xC0) == 0x80) ++end;
  found(Token::sign, end);
}

Token Lexer::next() {
  const Token taken = token_;
  read_at(place().offset + token_.text.size());
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!is(text)) return false;
  next();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(quoted(text));
}

std::string_view Lexer::expect(Token::Kind kind, const char* what) {
  if (token_.kind != kind) fail_expecting(what);
  return next().text;
}

void Lexer::fail_expecting(const std::string& what) const {
  fail("expected " + what + " but found " + (token_.kind == Token::end ? "the end of the text" : quoted(token_.text)));
}

std::string_view Lexer::skip_line() {
  const std::size_t start = place().offset, end = std::min(text_.find('\n', start), text_.size());
  read_at(end);
  return text_.substr(start, end - start);
}

void Lexer::skip_block() {
  if (!is("{")) fail_expecting("'{'");
  std::size_t depth = 0;
  for (std::size_t offset = place().offset; offset < text_.size();) {
    const char c = text_[offset];
    depth += (c == '{') - (c == '}');
    if (depth == 0) return read_at(offset + 1);
    offset = c == '"' ? after_string(offset) : c == '/' ? std::max(after_blanks(offset), offset + 1) : offset + 1;
  }
  fail("this brace is never closed; is the text cut short?");
}

} // namespace spoke::ptx
