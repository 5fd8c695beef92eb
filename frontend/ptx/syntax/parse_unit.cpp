// The top level of a source: its heading, its variables, and the headings of its functions.
#include "frontend/ptx/syntax/line_information.hpp"
#include "frontend/ptx/syntax/parser.hpp"

#include <algorithm>
#include <charconv>

namespace spoke::ptx {
namespace {

constexpr unsigned newest_version = 900;

std::uint32_t leading_number(std::string_view text) {
  std::uint16_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

void parse_version(Lexer& lexer) {
  if (lexer.is("#")) lexer.fail("run the C preprocessor over this text first");
  if (!lexer.accept(".version")) lexer.fail_expecting("'.version', with which PTX starts,");
  const std::string_view text = lexer.peek().text;
  const std::size_t dot = text.find('.');
  if (lexer.peek().kind != Token::number || dot == text.npos) lexer.fail_expecting("a version such as 8.0");
  if (leading_number(text) * 100 + leading_number(text.substr(dot + 1)) > newest_version)
    lexer.fail("this is PTX " + std::string(text) + ", and Spoke reads up to 9.0; compile with CUDA 13.0 or older");
  lexer.next();
}

std::uint32_t parse_target(Lexer& lexer) {
  lexer.expect(".target");
  std::uint32_t architecture = 0;
  do {
    if (lexer.is("map_f64_to_f32")) lexer.fail("map_f64_to_f32 is not supported");
    const std::string_view name = lexer.expect(Token::name, "a target such as sm_75");
    if (name.starts_with("sm_") || name.starts_with("compute_"))
      architecture = leading_number(name.substr(name.find('_') + 1));
  } while (lexer.accept(","));
  return architecture;
}

std::vector<Declaration> parse_parameters(Lexer& lexer) {
  std::vector<Declaration> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    if (!lexer.is(".param") && !lexer.is(".reg")) lexer.fail_expecting("'.param' or '.reg'");
    parameters.push_back(parse_declaration(lexer));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

void skip_pragma(Lexer& lexer) {
  do lexer.expect(Token::string, "a string");
  while (lexer.accept(","));
  lexer.expect(";");
}

void parse_tuning(Lexer& lexer, Function& function) {
  while (lexer.peek().kind == Token::directive) {
    if (lexer.is(".maxntid") || lexer.is(".reqntid")) {
      const bool is_required = lexer.next().text == ".reqntid";
      std::uint32_t extents[] = {1, 1, 1};
      unsigned count = 0;
      do extents[count++] = parse_count(lexer, "a block's extent", 1 << 16);
      while (count < 3 && lexer.accept(","));
      function.max_threads =
          std::min<std::uint64_t>(std::uint64_t{extents[0]} * extents[1] * extents[2], function.max_threads);
      if (is_required) std::ranges::copy(extents, function.required_block);
    } else if (lexer.accept(".minnctapersm") || lexer.accept(".maxnctapersm") || lexer.accept(".maxnreg") ||
               lexer.accept(".abi_preserve") || lexer.accept(".abi_preserve_control")) {
      parse_count(lexer, "this", UINT32_MAX);
    } else if (lexer.accept(".pragma")) {
      skip_pragma(lexer);
    } else if (lexer.peek().text.find("cluster") != std::string_view::npos) {
      lexer.fail(quoted(lexer.peek().text) + " is not supported: clusters are a feature of Hopper and later");
    } else if (!lexer.accept(".noreturn")) {
      lexer.fail("unknown directive " + quoted(lexer.peek().text));
    }
  }
  if (!lexer.is("{") && !lexer.is(";")) lexer.fail_expecting("'{' or ';'");
}

Function parse_function(Lexer& lexer) {
  Function function;
  function.is_kernel = lexer.next().text == ".entry";
  if (!function.is_kernel) function.results = parse_parameters(lexer);
  function.place = lexer.place();
  function.name = lexer.expect(Token::name, "a name");
  try {
    function.parameters = parse_parameters(lexer);
    parse_tuning(lexer, function);
  } catch (const Error& error) {
    function.fault = error;
    while (!lexer.is("{") && !lexer.is(";"))
      if (lexer.next().kind == Token::end) throw;
  }
  if (lexer.accept(";")) return function;
  function.body = lexer.place();
  lexer.skip_block();
  return function;
}

Linkage parse_linkage(Lexer& lexer) {
  if (lexer.accept(".extern")) return Linkage::external;
  if (lexer.accept(".weak") || lexer.accept(".common")) return Linkage::weak;
  return lexer.accept(".visible") ? Linkage::visible : Linkage::internal;
}

void parse_definition(Lexer& lexer, Unit& unit) {
  const Linkage linkage = parse_linkage(lexer);
  if (lexer.is(".entry") || lexer.is(".func")) {
    unit.functions.emplace_back(parse_function(lexer)).linkage = linkage;
    return;
  }
  if (!lexer.is(".global") && !lexer.is(".const") && !lexer.is(".shared") && !lexer.is(".tex"))
    lexer.fail_expecting("a function or a variable");
  for (Declaration& variable : parse_declarations(lexer))
    unit.variables.emplace_back(std::move(variable)).linkage = linkage;
}

} // namespace

Unit parse_unit(const Source& source) {
  if (source.text.size() > most_source_bytes) throw Error(source.name + ": the text is larger than the limit of 1 GiB");
  Lexer lexer({&source, 0});
  Unit unit;
  parse_version(lexer);
  unit.architecture = parse_target(lexer);
  if (!lexer.accept(".address_size") || !lexer.accept("64")) lexer.fail("Spoke needs '.address_size 64' here");
  while (lexer.peek().kind != Token::end) {
    if (lexer.is(".file")) {
      read_file_directive(lexer.skip_line(), unit);
    } else if (lexer.accept(".section")) {
      lexer.next();
      lexer.skip_block();
    } else if (lexer.accept(".pragma")) {
      skip_pragma(lexer);
    } else if (lexer.accept(".alias")) {
      Alias& alias = unit.aliases.emplace_back(Alias{lexer.place(), lexer.expect(Token::name, "a name"), {}});
      lexer.expect(",");
      alias.target = lexer.expect(Token::name, "a function");
      lexer.expect(";");
    } else {
      parse_definition(lexer, unit);
    }
  }
  return unit;
}

} // namespace spoke::ptx
