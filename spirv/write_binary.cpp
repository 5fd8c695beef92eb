// Writes a module as SPIR-V words, in the order of sections that the specification sets.
#include "spirv/binary.hpp"

#include <unordered_set>

namespace spoke::spirv {
namespace {

constexpr std::size_t longest_instruction = 0xFFFF;

Operands joined(Operands head, const Operands& tail) {
  head.insert(head.end(), tail.begin(), tail.end());
  return head;
}

Operands with_string(Operands head, std::string_view text) {
  append_string(head, text);
  return head;
}

/// The variables that an entry point reaches. Before SPIR-V 1.4 only inputs are listed.
std::set<Id> interface_of(const Module& module, Id entry) {
  std::set<Id> variables;
  std::unordered_set<Id> seen{entry};
  std::vector<Id> pending{entry};
  const auto reach_operands = [&](const Instruction& instruction) {
    for (const Operand& operand : instruction.operands)
      if (operand.is_id && seen.insert(operand.id()).second) pending.push_back(operand.id());
  };
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (const Instruction* global = module.find_global(id)) {
      reach_operands(*global);
      if (global->op == Op::OpVariable &&
          (module.version >= spirv_version(1, 4) || spv::StorageClass{global->word(0)} == spv::StorageClass::Input))
        variables.insert(id);
    } else if (const Function* function = module.find_function(id)) {
      for (const Block& block : function->blocks)
        for (const Instruction& instruction : block.instructions) reach_operands(instruction);
    }
  }
  return variables;
}

std::unordered_set<Id> defined_ids(const Module& module) {
  std::unordered_set<Id> ids;
  for (const Instruction& global : module.globals()) ids.insert(global.result);
  for (const Function& function : module.functions) {
    ids.insert(function.id);
    for (const Instruction& parameter : function.parameters) ids.insert(parameter.result);
    for (const Block& block : function.blocks) {
      ids.insert(block.label);
      for (const Instruction& instruction : block.instructions) ids.insert(instruction.result);
    }
  }
  return ids;
}

class Writer {
public:
  explicit Writer(const Module& module) : module_(module) {}

  Words write() {
    words_ = {spv::MagicNumber, module_.version, 0, module_.bound(), 0};
    for (const spv::Capability capability : module_.capabilities) put(Op::OpCapability, {capability});
    for (const std::string& extension : module_.extensions) put(Op::OpExtension, with_string({}, extension));
    for (const Instruction& global : module_.globals())
      if (global.op == Op::OpExtInstImport) put(global);
    put(Op::OpMemoryModel, {spv::AddressingModel::Physical64, spv::MemoryModel::OpenCL});
    put_entry_points();
    for (const Instruction& global : module_.globals())
      if (global.op == Op::OpString) put(global);
    if (!module_.source_language.empty()) put(Op::OpSource, module_.source_language);
    put_annotations();
    for (const Instruction& global : module_.globals())
      if (global.op != Op::OpExtInstImport && global.op != Op::OpString) put(global);
    for (const bool declarations : {true, false})
      for (const Function& function : module_.functions)
        if (function.blocks.empty() == declarations) put(function);
    return std::move(words_);
  }

private:
  void put(Op op, Operands operands) { put(Instruction{op, {}, {}, std::move(operands)}); }

  void put(const Instruction& instruction) {
    const std::size_t start = words_.size();
    words_.push_back(static_cast<Word>(instruction.op));
    if (instruction.type) words_.push_back(instruction.type.value);
    if (instruction.result) words_.push_back(instruction.result.value);
    for (const Operand& operand : instruction.operands) words_.push_back(operand.word);
    const std::size_t count = words_.size() - start;
    if (count > longest_instruction)
      throw Error(Error::Kind::unsupported, "an " + name_of(instruction.op) + " needs " + std::to_string(count) +
                                                " words, and SPIR-V allows 65535");
    words_[start] |= static_cast<Word>(count) << spv::WordCountShift;
  }

  void put_entry_points() {
    for (const EntryPoint& entry : module_.entry_points) {
      Operands operands = with_string({spv::ExecutionModel::Kernel, entry.function}, entry.name);
      for (const Id variable : interface_of(module_, entry.function)) operands.emplace_back(variable);
      put(Op::OpEntryPoint, std::move(operands));
    }
    for (const EntryPoint& entry : module_.entry_points)
      for (const ExecutionMode& mode : entry.modes)
        put(Op::OpExecutionMode, joined({entry.function, mode.kind}, mode.operands));
  }

  void put_annotations() {
    const std::unordered_set<Id> defined = defined_ids(module_);
    for (const auto& [id, name] : module_.names)
      if (defined.contains(id)) put(Op::OpName, with_string({id}, name));
    for (const auto& [id, list] : module_.decorations) {
      if (!defined.contains(id)) continue;
      for (const Decoration& decoration : list) put(Op::OpDecorate, joined({id, decoration.kind}, decoration.operands));
    }
  }

  void put(const Function& function) {
    put(Instruction{Op::OpFunction, function.return_type, function.id, {function.control, function.type}});
    for (const Instruction& parameter : function.parameters) put(parameter);
    for (const Block& block : function.blocks) {
      put(Instruction{Op::OpLabel, {}, block.label});
      SourceLine line;
      for (const Instruction& instruction : block.instructions) {
        // Some consumers want nothing between a block's phis or variables.
        if (instruction.line != line && instruction.op != Op::OpPhi && instruction.op != Op::OpVariable) {
          line = instruction.line;
          line.file ? put(Op::OpLine, {line.file, line.line, line.column}) : put(Op::OpNoLine, {});
        }
        put(instruction);
      }
    }
    put(Op::OpFunctionEnd, {});
  }

  const Module& module_;
  Words words_;
};

} // namespace

Words write_binary(const Module& module) { return Writer(module).write(); }

} // namespace spoke::spirv
