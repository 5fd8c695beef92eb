// Numbers and constant expressions.
#include "frontend/ptx/syntax/parser.hpp"

#include <charconv>
#include <map>

namespace spoke::ptx {
namespace {

Number real(double value) { return {Number::double_real, std::bit_cast<std::uint64_t>(value)}; }
Number truth(bool value) { return {Number::signed_integer, value}; }

Number parse_literal(Lexer& lexer) {
  if (lexer.accept("WARP_SZ")) return {Number::signed_integer, 32};
  if (lexer.peek().kind != Token::number) lexer.fail_expecting("a number");
  std::string_view text = lexer.peek().text;
  const auto whole = [&](std::string_view digits, auto& value, auto... base) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
    if (error != std::errc() || end != digits.end()) lexer.fail(quoted(lexer.peek().text) + " is not a valid number");
    lexer.next();
  };
  const int prefix = text.size() > 1 && text[0] == '0' ? text[1] | 32 : 0;
  Number number;
  if (prefix == 'f' || prefix == 'd') {
    number.kind = prefix == 'f' ? Number::single : Number::double_real;
    whole(text.size() == (prefix == 'f' ? 10 : 18) ? text.substr(2) : "", number.bits, 16);
  } else if (prefix != 'x' && text.find_first_of(".eE") != text.npos) {
    double value = 0;
    whole(text, value);
    number = real(value);
  } else {
    const bool says_unsigned = text.ends_with('U');
    text.remove_suffix(says_unsigned);
    const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix != 0 ? 8 : 10;
    whole(base == 16 || base == 2 ? text.substr(2) : text, number.bits, base);
    if (says_unsigned || number.bits > INT64_MAX) number.kind = Number::unsigned_integer;
  }
  return number;
}

Number parse_unary(Lexer& lexer, unsigned depth) {
  if (depth > deepest_nesting) lexer.fail("this expression is nested more than 256 deep");
  if (lexer.accept("(")) {
    if (lexer.is(".u64") || lexer.is(".s64")) {
      const auto kind = lexer.next().text == ".u64" ? Number::unsigned_integer : Number::signed_integer;
      lexer.expect(")");
      return {kind, parse_unary(lexer, depth + 1).bits};
    }
    const Number inner = parse_constant(lexer, depth + 1);
    lexer.expect(")");
    return inner;
  }
  if (!lexer.is("-") && !lexer.is("+") && !lexer.is("!") && !lexer.is("~")) return parse_literal(lexer);
  const char sign = lexer.next().text[0];
  Number number = parse_unary(lexer, depth + 1);
  if (sign == '+') return number;
  if (number.is_real() && sign != '-') lexer.fail("this operator needs an integer");
  if (number.is_real())
    return {number.kind, number.bits ^ (std::uint64_t{1} << (number.kind == Number::single ? 31 : 63))};
  if (sign == '!') return truth(number.bits == 0);
  return sign == '~' ? Number{Number::unsigned_integer, ~number.bits} : Number{number.kind, 0 - number.bits};
}

template <class T> std::optional<Number> compare(std::string_view sign, T a, T b) {
  if (sign == "<" || sign == ">=") return truth(sign == "<" ? a < b : a >= b);
  if (sign == ">" || sign == "<=") return truth(sign == ">" ? a > b : a <= b);
  if (sign == "==" || sign == "!=") return truth((a == b) == (sign == "=="));
  return std::nullopt;
}

Number apply_to_reals(Place place, std::string_view sign, double a, double b) {
  if (const auto verdict = compare(sign, a, b)) return *verdict;
  if (sign == "+" || sign == "-") return real(sign == "+" ? a + b : a - b);
  if (sign == "*" || sign == "/") return real(sign == "*" ? a * b : a / b);
  throw Error(place, "this operator needs integers");
}

Number apply(Place place, std::string_view sign, Number left, Number right) {
  if (left.is_real() || right.is_real()) return apply_to_reals(place, sign, left.as_double(), right.as_double());
  const Number::Kind kind = std::max(left.kind, right.kind);
  const bool is_signed = kind == Number::signed_integer;
  const std::uint64_t a = left.bits, b = right.bits;
  const auto signed_a = static_cast<std::int64_t>(a), signed_b = static_cast<std::int64_t>(b);
  if (sign == "&&" || sign == "||") return truth(sign == "&&" ? a != 0 && b != 0 : a != 0 || b != 0);
  if (sign == "<<") return {left.kind, b < 64 ? a << b : 0};
  if (sign == ">>" && left.kind == Number::unsigned_integer) return {left.kind, b < 64 ? a >> b : 0};
  if (sign == ">>") return {left.kind, static_cast<std::uint64_t>(signed_a >> std::min<std::uint64_t>(b, 63))};
  if (const auto verdict = is_signed ? compare(sign, signed_a, signed_b) : compare(sign, a, b)) return *verdict;
  if ((sign == "/" || sign == "%") && b == 0) throw Error(place, "division by zero");
  switch (sign[0]) {
  case '+': return {kind, a + b};
  case '-': return {kind, a - b};
  case '*': return {kind, a * b};
  case '/':
    return {kind, !is_signed ? a / b : signed_b == -1 ? 0 - a : static_cast<std::uint64_t>(signed_a / signed_b)};
  case '%': return {Number::unsigned_integer, a % b};
  case '&': return {Number::unsigned_integer, a & b};
  case '|': return {Number::unsigned_integer, a | b};
  default: return {Number::unsigned_integer, a ^ b};
  }
}

int precedence_of(const Token& token) {
  static const std::map<std::string_view, int> levels{{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                                                      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                                                      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  const auto found = levels.find(token.text);
  return found == levels.end() ? 0 : found->second;
}

Number parse_binary(Lexer& lexer, int weakest, unsigned depth) {
  Number left = parse_unary(lexer, depth);
  for (int level = 0; (level = precedence_of(lexer.peek())) >= weakest;) {
    const Place place = lexer.place();
    const std::string_view sign = lexer.next().text;
    left = apply(place, sign, left, parse_binary(lexer, level + 1, depth + 1));
  }
  return left;
}

} // namespace

Number parse_constant(Lexer& lexer, unsigned depth) {
  const Number condition = parse_binary(lexer, 1, depth);
  if (!lexer.accept("?")) return condition;
  const Number chosen = parse_constant(lexer, depth + 1);
  lexer.expect(":");
  const Number other = parse_constant(lexer, depth + 1);
  return condition.bits != 0 ? chosen : other;
}

std::uint64_t parse_count(Lexer& lexer, const char* what, std::uint64_t largest) {
  const Place place = lexer.place();
  const Number number = parse_unary(lexer, 0);
  if (number.is_real() || number.bits > largest)
    throw Error(place, std::string(what) + " must be a whole number up to " + std::to_string(largest));
  return number.bits;
}

} // namespace spoke::ptx
