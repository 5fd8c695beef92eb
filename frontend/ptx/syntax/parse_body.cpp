// The statements of a function.
#include "frontend/ptx/syntax/line_information.hpp"
#include "frontend/ptx/syntax/parser.hpp"

namespace spoke::ptx {
namespace {

bool is_at_name(const Lexer& lexer) { return lexer.peek().kind == Token::name && !lexer.is("WARP_SZ"); }

Operand parse_name(Lexer& lexer) {
  Operand operand{Operand::name, lexer.place()};
  operand.is_negated = lexer.accept("!");
  operand.text = lexer.expect(Token::name, "a name");
  if (lexer.peek().kind == Token::directive) operand.component = lexer.next().text.substr(1);
  if (lexer.is("+") || lexer.is("-")) operand.value = parse_constant(lexer);
  return operand;
}

Operand parse_scalar(Lexer& lexer) {
  if (is_at_name(lexer) || lexer.is("!")) return parse_name(lexer);
  if (lexer.peek().kind != Token::number && !lexer.is("-") && !lexer.is("+") && !lexer.is("~") && !lexer.is("(") &&
      !lexer.is("WARP_SZ"))
    lexer.fail_expecting("an operand");
  Operand operand{Operand::number, lexer.place()};
  operand.value = parse_constant(lexer);
  return operand;
}

std::vector<Operand> parse_scalars(Lexer& lexer, std::string_view close) {
  std::vector<Operand> parts;
  if (lexer.accept(close)) return parts;
  do parts.push_back(parse_scalar(lexer));
  while (lexer.accept(","));
  lexer.expect(close);
  return parts;
}

Operand parse_address(Lexer& lexer) {
  Operand operand = parse_scalar(lexer);
  operand.kind = Operand::address;
  // A texture's coordinates. The instruction is refused by its name.
  if (lexer.is(","))
    while (!lexer.is("]") && !lexer.is(";") && lexer.peek().kind != Token::end)
      operand.parts = {{Operand::number, lexer.place(), lexer.next().text}};
  lexer.expect("]");
  return operand;
}

Operand parse_operand(Lexer& lexer, bool takes_lists) {
  Operand operand{Operand::vector, lexer.place()};
  if (lexer.accept("[")) return parse_address(lexer);
  if (takes_lists && lexer.accept("(")) {
    operand.kind = Operand::list;
    operand.parts = parse_scalars(lexer, ")");
  } else if (lexer.accept("{")) {
    operand.parts = parse_scalars(lexer, "}");
  } else {
    operand = parse_scalar(lexer);
  }
  if (!lexer.accept("|")) return operand;
  return {.kind = Operand::pair, .place = operand.place, .parts = {operand, parse_name(lexer)}};
}

void parse_after_opcode(Lexer& lexer, Instruction& instruction) {
  while (lexer.peek().kind == Token::directive) instruction.modifiers.push_back(lexer.next().text.substr(1));
  if (lexer.accept(";")) return;
  do instruction.operands.push_back(parse_operand(lexer, instruction.opcode == "call"));
  while (lexer.accept(","));
  lexer.expect(";");
}

void skip_statement(Lexer& lexer) {
  while (!lexer.accept(";"))
    if (lexer.peek().kind == Token::end || lexer.is("}"))
      lexer.fail_expecting("';'");
    else
      lexer.next();
}

void parse_labelled_or_instruction(Lexer& lexer, std::vector<Statement>& body) {
  Instruction instruction;
  if (lexer.accept("@")) instruction.guard = parse_name(lexer);
  instruction.place = lexer.place();
  instruction.opcode = lexer.expect(Token::name, "an instruction");
  if (instruction.guard || !lexer.accept(":")) {
    parse_after_opcode(lexer, instruction);
    body.emplace_back(std::move(instruction));
  } else if (lexer.is(".callprototype") || lexer.is(".calltargets")) {
    // A call's own arguments say as much.
    skip_statement(lexer);
  } else {
    Label label{instruction.place, instruction.opcode, {}};
    if (lexer.accept(".branchtargets")) label.targets = parse_scalars(lexer, ";");
    body.emplace_back(std::move(label));
  }
}

} // namespace

std::vector<Statement> parse_body(Place brace) {
  Lexer lexer(brace);
  std::vector<Statement> body;
  std::pair<Origin, Origin> origins;
  for (unsigned depth = 0;;) {
    if (lexer.is("{")) {
      if (++depth > deepest_nesting) lexer.fail("blocks are nested more than 256 deep");
      body.emplace_back(OpenScope{});
      lexer.next();
    } else if (lexer.is("}")) {
      body.emplace_back(CloseScope{});
      if (--depth == 0) return body;
      lexer.next();
    } else if (lexer.is(".loc")) {
      origins = read_loc_directive(lexer.skip_line());
    } else if (lexer.is(".file")) {
      lexer.skip_line();
    } else if (lexer.is(".pragma")) {
      skip_statement(lexer);
    } else if (lexer.peek().kind == Token::directive) {
      for (Declaration& variable : parse_declarations(lexer)) body.emplace_back(std::move(variable));
    } else {
      parse_labelled_or_instruction(lexer, body);
      if (auto* last = std::get_if<Instruction>(body.empty() ? nullptr : &body.back()))
        std::tie(last->origin, last->inlined_at) = origins;
    }
  }
}

} // namespace spoke::ptx
