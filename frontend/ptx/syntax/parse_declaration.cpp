// Variables, parameters and their initial values.
#include "frontend/ptx/syntax/parser.hpp"

namespace spoke::ptx {
namespace {

constexpr std::uint64_t largest_variable = std::uint64_t{1} << 40, largest_alignment = 1 << 16;
constexpr std::size_t most_dimensions = 32;

std::uint64_t parse_alignment(Lexer& lexer) {
  const Place place = lexer.place();
  const std::uint64_t alignment = parse_count(lexer, "an alignment", largest_alignment);
  if (!std::has_single_bit(alignment)) throw Error(place, "an alignment must be a power of two");
  return alignment;
}

/// All that comes before the name.
Declaration parse_kind(Lexer& lexer) {
  Declaration kind;
  const auto word = [&] { return lexer.peek().kind == Token::directive ? lexer.peek().text.substr(1) : ""; };
  const auto space = lexer.is(".tex") ? Space::global : space_named(word());
  if (!space) lexer.fail_expecting("a state space");
  kind.space = *space;
  kind.is_opaque = lexer.next().text == ".tex";
  bool is_pointer = false;
  while (lexer.peek().kind == Token::directive) {
    if (lexer.accept(".align")) {
      // After .ptr it concerns what is pointed at.
      if (const std::uint64_t alignment = parse_alignment(lexer); !is_pointer) kind.alignment = alignment;
      continue;
    }
    if (lexer.accept(".attribute")) {
      for (const char* part : {"(", ".managed", ")"}) lexer.expect(part);
      kind.is_managed = true;
      continue;
    }
    if (const auto type = type_named(word())) {
      kind.type = *type;
    } else if (word() == "v2" || word() == "v4") {
      kind.components = word()[1] - '0';
    } else if (word() == "texref" || word() == "surfref" || word() == "samplerref") {
      kind.type = {Type::untyped, 64};
      kind.is_opaque = true;
    } else if (word() == "ptr") {
      is_pointer = true;
    } else if (!is_pointer || !space_named(word())) {
      lexer.fail_expecting("a type");
    }
    lexer.next();
  }
  if (kind.type.bits == 0) lexer.fail_expecting("a type");
  if (kind.type.kind == Type::predicate && kind.space != Space::reg) lexer.fail("only a register can be a predicate");
  kind.size = kind.type.width() / 8 * kind.components;
  kind.alignment = std::max(kind.alignment, kind.size);
  return kind;
}

class Initialiser {
public:
  Initialiser(Lexer& lexer, Declaration& variable) : lexer_(lexer), variable_(variable), start_(lexer.place().offset) {}

  /// `extents` are those of the dimensions that are left; a zero is open. Returns the number of items.
  std::uint64_t parse(std::span<const std::uint64_t> extents, std::uint64_t at) {
    if (extents.empty()) {
      parse_element(at);
      return 1;
    }
    std::uint64_t stride = element_bytes(), count = 0;
    for (const std::uint64_t extent : extents.subspan(1)) stride *= extent;
    lexer_.expect("{");
    if (lexer_.accept("}")) return 0;
    do {
      if (extents[0] != 0 && count == extents[0]) lexer_.fail("there are more values than elements");
      parse(extents.subspan(1), at + stride * count++);
    } while (lexer_.accept(","));
    lexer_.expect("}");
    return count;
  }

private:
  std::size_t element_bytes() const { return variable_.type.width() / 8; }

  void parse_element(std::uint64_t at) {
    // Rows that are left short could otherwise make a little text take any amount of memory.
    if (at > (1 << 16) + 4096 * (lexer_.place().offset - start_) || at > most_source_bytes)
      lexer_.fail("these values are spread over too much memory; write the zeros out, or set them from the host");
    variable_.initial.resize(at + element_bytes());
    if (lexer_.peek().kind == Token::name && !lexer_.is("WARP_SZ")) {
      if (element_bytes() != 8) lexer_.fail("an address needs a 64-bit type");
      return parse_address({.at = at});
    }
    const Place place = lexer_.place();
    const Number number = parse_constant(lexer_);
    if (lexer_.accept("(")) return parse_masked(place, number.bits, at);
    const auto bits = number.as(variable_.type);
    if (!bits) throw Error(place, "this value does not suit the variable's type");
    std::memcpy(&variable_.initial[at], &*bits, std::min(element_bytes(), sizeof *bits));
  }

  /// 0xFF00(x) is the second byte of x.
  void parse_masked(Place place, std::uint64_t mask, std::uint64_t at) {
    const unsigned shift = std::countr_zero(mask) % 64;
    if (shift % 8 != 0 || mask >> shift != 0xFF) throw Error(place, "a mask must pick one whole byte");
    if (lexer_.peek().kind == Token::name)
      parse_address({.at = at, .first_byte = static_cast<std::uint8_t>(shift / 8), .bytes = 1});
    else
      variable_.initial[at] = static_cast<char>(parse_constant(lexer_).bits >> shift);
    lexer_.expect(")");
  }

  void parse_address(StoredAddress stored) {
    const Place place = lexer_.place();
    std::string_view symbol = lexer_.next().text;
    if (symbol == "generic" && lexer_.accept("(")) {
      symbol = lexer_.expect(Token::name, "a variable");
      lexer_.expect(")");
    }
    if (lexer_.is("+") || lexer_.is("-")) stored.addend = parse_constant(lexer_).bits;
    variable_.addresses.push_back({place, symbol, stored});
  }

  Lexer& lexer_;
  Declaration& variable_;
  std::size_t start_;
};

Declaration parse_name(Lexer& lexer, Declaration variable) {
  variable.place = lexer.place();
  variable.name = lexer.expect(Token::name, "a name");
  if (lexer.accept("<")) {
    variable.numbered = parse_count(lexer, "a number of registers", 1 << 30);
    lexer.expect(">");
  }
  std::vector<std::uint64_t> extents;
  const auto multiply = [&](std::uint64_t extent) {
    if (__builtin_mul_overflow(variable.size, extent, &variable.size) || variable.size > largest_variable)
      throw Error(variable.place, quoted(variable.name) + " is larger than the limit of 1 TiB");
  };
  while (lexer.accept("[")) {
    if (extents.size() == most_dimensions) lexer.fail("an array may have at most 32 dimensions");
    extents.push_back(lexer.is("]") ? 0 : parse_count(lexer, "an extent", largest_variable));
    if (extents.back() == 0 && extents.size() > 1) lexer.fail("only the first extent may be left open");
    if (extents.back() != 0) multiply(extents.back());
    lexer.expect("]");
  }
  variable.is_array = !extents.empty();
  if (variable.is_array && variable.space == Space::reg) throw Error(variable.place, "a register cannot be an array");
  const bool is_open = variable.is_array && extents[0] == 0;
  if (variable.components > 1) extents.push_back(variable.components);

  std::uint64_t count = 0;
  if (lexer.accept("=")) {
    if (variable.space != Space::global && variable.space != Space::constant)
      lexer.fail("only .global and .const variables can have initial values");
    if (variable.is_opaque)
      lexer.skip_block();
    else
      count = Initialiser(lexer, variable).parse(extents, 0);
  }
  if (is_open) multiply(count);
  return variable;
}

} // namespace

Declaration parse_declaration(Lexer& lexer) { return parse_name(lexer, parse_kind(lexer)); }

std::vector<Declaration> parse_declarations(Lexer& lexer) {
  const Declaration kind = parse_kind(lexer);
  std::vector<Declaration> all;
  do all.push_back(parse_name(lexer, kind));
  while (lexer.accept(","));
  lexer.expect(";");
  return all;
}

} // namespace spoke::ptx
