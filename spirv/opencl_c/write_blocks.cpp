// Turns each block into statements, and its successors' phis into assignments on its edges.
#include "spirv/opencl_c/blocks.hpp"
#include "spirv/opencl_c/instructions.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

using Node = ControlFlow::Node;
using Kind = Statement::Kind;

// Builtin variables come before other loads.
constexpr bool (*families[])(Context&, const Instruction&) = {
    write_arithmetic, write_work_item, write_memory_access,   write_comparison,
    write_conversion, write_composite, write_synchronization, write_library_call};

void declare_phis(Context& context, const Block& block) {
  for (const Instruction& phi : block.instructions) {
    if (phi.op != Op::OpPhi) break;
    // Only to save casts: a signed counter stays signed.
    const bool is_signed = std::ranges::any_of(phi.operands, [&](const Operand& incoming) {
      return context.module.find_decoration(incoming.id(), spv::Decoration::NoSignedWrap) != nullptr;
    });
    context.declare(phi.result, phi.type, is_signed);
  }
}

/// Phis change all at once. So each is assigned only when no later assignment reads it, and in a cycle one new value
/// waits in a temporary.
Statements in_safe_order(Context& context, std::list<Statement> copies) {
  Statements ordered;
  Statements delayed;
  const auto is_free = [&](const Statement& copy) {
    return std::ranges::none_of(copies, [&](const Statement& other) {
      return &other != &copy && std::ranges::find(other.reads, copy.variable) != other.reads.end();
    });
  };
  while (!copies.empty()) {
    auto next = std::ranges::find_if(copies, is_free);
    if (next == copies.end()) {
      next = copies.begin();
      const Expression phi = context.value(next->variable);
      const Id temporary = context.declare({}, phi.type, phi.is_signed);
      delayed.push_back({Kind::copy, context.variables.at(temporary).name, next->variable, {temporary}});
      next->kind = Kind::definition;
      next->variable = temporary;
    }
    ordered.push_back(std::move(*next));
    copies.erase(next);
  }
  ordered.insert(ordered.end(), delayed.begin(), delayed.end());
  return ordered;
}

Statements write_edge(Context& context, const Block& from, const Block& to) {
  std::list<Statement> copies;
  for (const Instruction& phi : to.instructions) {
    if (phi.op != Op::OpPhi) break;
    const Id incoming = std::prev(std::ranges::find(phi.operands, Operand(from.label)))->id();
    if (incoming == phi.result) continue;
    const bool is_signed = context.value(phi.result).is_signed;
    context.begin(from.terminator());
    const Expression value = context.value(incoming, is_signed);
    copies.push_back(context.statement(Kind::copy, value.text, phi.result));
  }
  return in_safe_order(context, std::move(copies));
}

void write_switch(Context& context, const ControlFlow& flow, const Instruction& branch, WrittenBlock& written) {
  const Expression selector = context.value(branch.id(0));
  written.choice = context.statement(Kind::switch_block, selector.text);
  const std::size_t words = context.module.bits(selector.type) == 64 ? 2 : 1;
  for (std::size_t i = 2; i + words < branch.operands.size(); i += words + 1) {
    const std::uint64_t bits = branch.word(i) | (words == 2 ? std::uint64_t{branch.word(i + 1)} << 32U : 0);
    std::string& labels = written.cases[flow.node(branch.id(i + words))];
    labels += labels.empty() ? "case " : " case ";
    labels += context.spelling.integer(selector.type, bits, selector.is_signed).text + ":";
  }
  written.cases[flow.node(branch.id(1))] = "default:";
}

void write_instruction(Context& context, const ControlFlow& flow, Node node, const Instruction& instruction,
                       WrittenBlock& written) {
  context.begin(instruction);
  switch (instruction.op) {
  case Op::OpPhi:
  case Op::OpVariable:
  case Op::OpBranch:
  case Op::OpReturn:
  case Op::OpUnreachable: return;
  case Op::OpBranchConditional:
  case Op::OpSwitch:
    if (flow.successors(node).size() == 1) return;
    if (instruction.op == Op::OpSwitch) {
      write_switch(context, flow, instruction, written);
    } else {
      const Expression condition = context.value(instruction.id(0));
      written.choice = context.statement(Kind::if_else, condition.text);
      written.choice.opposite = negation(condition).text;
    }
    // Work left on an edge would be a block of its own, and change the shape of a loop.
    return context.flush();
  default:
    if (std::ranges::none_of(families, [&](auto family) { return family(context, instruction); }))
      refuse(name_of(instruction.op));
  }
}

std::string position_of(const Module& module, const Instruction& instruction) {
  if (instruction.line.file)
    return " (at " + read_string(module.global(instruction.line.file).operands) + ":" +
           std::to_string(instruction.line.line) + ")";
  return instruction.result ? " (at %" + std::to_string(instruction.result.value) + ")" : "";
}

} // namespace

std::vector<WrittenBlock> write_blocks(Context& context, const ControlFlow& flow) {
  for (Node node = 0; node < flow.size(); ++node) declare_phis(context, flow.block(node));
  std::vector<WrittenBlock> blocks(flow.size());
  for (Node node = 0; node < flow.size(); ++node) {
    WrittenBlock& written = blocks[node];
    for (const Instruction& instruction : flow.block(node).instructions) {
      try {
        write_instruction(context, flow, node, instruction, written);
      } catch (const Error& error) {
        throw Error(error.kind(), error.what() + position_of(context.module, instruction));
      }
    }
    for (const Node successor : flow.successors(node))
      written.copies[successor] = write_edge(context, flow.block(node), flow.block(successor));
    context.flush();
    written.statements = context.take_statements();
  }
  return blocks;
}

} // namespace spoke::spirv::opencl_c
