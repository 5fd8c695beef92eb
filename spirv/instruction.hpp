// The parts of a function: ids, operands, instructions and blocks.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace spoke::spirv {

using spv::Op;
using Word = std::uint32_t;
using Words = std::vector<Word>;

/// Names a type, value, block or function. `Id{}` names nothing.
struct Id {
  Word value = 0;

  explicit operator bool() const { return value != 0; }
  auto operator<=>(const Id&) const = default;
};

/// One word of an instruction. An Id converts to an id operand; a number or an enumerator to a literal.
struct Operand {
  Word word = 0;
  bool is_id = false;

  Operand(Id id) : word(id.value), is_id(true) {}
  Operand(Word literal) : word(literal) {}
  template <class Enum>
    requires std::is_enum_v<Enum>
  Operand(Enum literal) : word(static_cast<Word>(literal)) {}

  Id id() const { return Id{word}; }
  auto operator<=>(const Operand&) const = default;
};
using Operands = std::vector<Operand>;

void append_string(Operands& operands, std::string_view text);
/// The text that starts at the first operand. It takes `size() / 4 + 1` operands.
std::string read_string(std::span<const Operand> operands);

struct SourceLine {
  /// From Module::string(); none if the place is unknown.
  Id file{};
  Word line = 0;
  Word column = 0;

  bool operator==(const SourceLine&) const = default;
};

struct Instruction {
  Op op = Op::OpNop;
  Id type{};
  Id result{};
  /// All that follows the type and the result.
  Operands operands{};
  /// Written as OpLine. Neither OpLine nor OpLabel is ever an Instruction.
  SourceLine line{};

  Id id(std::size_t operand) const { return operands.at(operand).id(); }
  Word word(std::size_t operand) const { return operands.at(operand).word; }
};

struct Block {
  Id label;
  /// Phis (or, in the entry block, variables) first and a terminator last.
  std::vector<Instruction> instructions{};

  Instruction& terminator() { return instructions.back(); }
  const Instruction& terminator() const { return instructions.back(); }
  /// Each block that this one branches to, once, in the terminator's order.
  std::vector<Id> successors() const;
};

struct Function {
  Id id;
  Id return_type;
  Id type;
  spv::FunctionControlMask control = spv::FunctionControlMask::MaskNone;
  std::vector<Instruction> parameters{};
  /// The entry comes first and each block after its dominator. None in a declaration.
  std::list<Block> blocks{};

  Id parameter(std::size_t index) const { return parameters.at(index).result; }
  Block& add_block(Id label) { return blocks.emplace_back(Block{label}); }
};

/// "OpIAdd", for messages.
std::string name_of(Op op);

} // namespace spoke::spirv

template <> struct std::hash<spoke::spirv::Id> {
  std::size_t operator()(spoke::spirv::Id id) const noexcept { return id.value; }
};
