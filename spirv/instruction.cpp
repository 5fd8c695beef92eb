// Strings in operands, and the edges out of a block.
#include "spirv/instruction.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.h>

namespace spoke::spirv {

void append_string(Operands& operands, std::string_view text) {
  text = text.substr(0, text.find('\0'));
  for (std::size_t start = 0; start <= text.size(); start += 4) {
    Word word = 0;
    for (std::size_t i = 0; i < 4 && start + i < text.size(); ++i)
      word |= Word{static_cast<unsigned char>(text[start + i])} << (8 * i);
    operands.emplace_back(word);
  }
}

std::string read_string(std::span<const Operand> operands) {
  std::string text;
  for (const Operand& operand : operands) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      const char letter = static_cast<char>(operand.word >> shift);
      if (letter == '\0') return text;
      text += letter;
    }
  }
  return text;
}

std::vector<Id> Block::successors() const {
  std::vector<Id> result;
  if (instructions.empty()) return result;
  const Instruction& last = terminator();
  if (last.op != Op::OpBranch && last.op != Op::OpBranchConditional && last.op != Op::OpSwitch) return result;
  for (std::size_t i = last.op == Op::OpBranch ? 0 : 1; i < last.operands.size(); ++i)
    if (last.operands[i].is_id && std::ranges::find(result, last.id(i)) == result.end()) result.push_back(last.id(i));
  return result;
}

std::string name_of(Op op) { return std::string("Op") + spvOpcodeString(static_cast<Word>(op)); }

} // namespace spoke::spirv
