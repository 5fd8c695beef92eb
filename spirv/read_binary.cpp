// Builds a module from SPIR-V words.
#include "spirv/binary.hpp"
#include "spirv/tools_context.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

/// The specification's universal limit.
constexpr Word largest_bound = 0x3FFFFF;

bool is_id(spv_operand_type_t type) {
  return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
         type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

spv_result_t collect(void* instructions, const spv_parsed_instruction_t* parsed) {
  Instruction instruction{Op{parsed->opcode}, Id{parsed->type_id}, Id{parsed->result_id}};
  const std::size_t first = std::size_t{parsed->type_id != 0} + std::size_t{parsed->result_id != 0};
  instruction.operands.reserve(parsed->num_words - first - 1);
  for (std::size_t i = first; i < parsed->num_operands; ++i) {
    const spv_parsed_operand_t& operand = parsed->operands[i];
    for (const Word word : std::span(parsed->words + operand.offset, operand.num_words))
      instruction.operands.push_back(is_id(operand.type) ? Operand(Id{word}) : Operand(word));
  }
  static_cast<std::vector<Instruction>*>(instructions)->push_back(std::move(instruction));
  return SPV_SUCCESS;
}

/// Hints and descriptions, on which no result depends.
bool is_dropped(Op op) {
  using enum Op;
  return op == OpNop || op == OpSource || op == OpSourceContinued || op == OpSourceExtension || op == OpMemberName ||
         op == OpModuleProcessed || op == OpLoopMerge || op == OpSelectionMerge || op == OpLifetimeStart ||
         op == OpLifetimeStop || op == OpDecorationGroup || op == OpDecorateString || op == OpMemberDecorateString;
}

Operands after(const Instruction& instruction, std::size_t count) {
  return {instruction.operands.begin() + static_cast<std::ptrdiff_t>(count), instruction.operands.end()};
}

[[noreturn]] void misplaced(Op op) {
  throw Error(Error::Kind::malformed, "malformed SPIR-V: " + name_of(op) + " is out of place");
}

class Reader {
public:
  explicit Reader(Word version) {
    module_.version = version;
    module_.capabilities.clear();
  }

  void add(Instruction instruction) {
    note_ids(instruction);
    if (is_dropped(instruction.op) || is_debug_information(instruction)) return;
    if (add_to_header(instruction) || add_annotation(instruction) || add_structure(instruction)) return;
    if (function_ == nullptr || instruction.op == Op::OpUndef) {
      spell_out_zero(instruction);
      module_.add_global(std::move(instruction));
      return;
    }
    if (function_->blocks.empty()) misplaced(instruction.op);
    instruction.line = line_;
    function_->blocks.back().instructions.push_back(std::move(instruction));
  }

  Module finish() {
    if (function_ != nullptr) throw Error(Error::Kind::malformed, "malformed SPIR-V: the last function has no end");
    if (!has_memory_model_) throw Error(Error::Kind::malformed, "malformed SPIR-V: it has no OpMemoryModel");
    return std::move(module_);
  }

private:
  void note_ids(const Instruction& instruction) {
    Word largest = std::max(instruction.type, instruction.result).value;
    for (const Operand& operand : instruction.operands)
      if (operand.is_id) largest = std::max(largest, operand.word);
    if (largest >= largest_bound)
      throw Error(Error::Kind::malformed, "malformed SPIR-V: id " + std::to_string(largest) + " is too large");
    module_.raise_bound(largest + 1);
  }

  /// LLVM indexes structs by an OpConstantNull, which the validator refuses.
  void spell_out_zero(Instruction& constant) const {
    if (constant.op != Op::OpConstantNull || module_.kind(constant.type) != Op::OpTypeInt) return;
    constant.op = Op::OpConstant;
    constant.operands.assign(module_.bits(constant.type) > 32 ? 2 : 1, 0U);
  }

  bool is_debug_information(const Instruction& instruction) {
    if (instruction.op == Op::OpExtInst) return debug_sets_.contains(instruction.id(0));
    if (instruction.op != Op::OpExtInstImport) return false;
    const std::string name = read_string(instruction.operands);
    if (name.find("DebugInfo") == std::string::npos && !name.starts_with("NonSemantic.")) return false;
    debug_sets_.insert(instruction.result);
    return true;
  }

  bool add_to_header(const Instruction& instruction) {
    switch (instruction.op) {
    case Op::OpCapability: module_.capabilities.insert(spv::Capability{instruction.word(0)}); return true;
    case Op::OpExtension: module_.extensions.insert(read_string(instruction.operands)); return true;
    case Op::OpMemoryModel:
      if (spv::AddressingModel{instruction.word(0)} != spv::AddressingModel::Physical64 ||
          spv::MemoryModel{instruction.word(1)} != spv::MemoryModel::OpenCL)
        throw Error(Error::Kind::unsupported, "Spoke takes only SPIR-V whose memory model is Physical64 OpenCL");
      has_memory_model_ = true;
      return true;
    case Op::OpEntryPoint:
      if (spv::ExecutionModel{instruction.word(0)} != spv::ExecutionModel::Kernel)
        throw Error(Error::Kind::unsupported, "Spoke takes only SPIR-V whose entry points are kernels");
      module_.entry_points.push_back({instruction.id(1), read_string(after(instruction, 2))});
      return true;
    case Op::OpExecutionMode:
      for (EntryPoint& entry : module_.entry_points)
        if (entry.function == instruction.id(0))
          entry.modes.push_back({spv::ExecutionMode{instruction.word(1)}, after(instruction, 2)});
      return true;
    default: return false;
    }
  }

  bool add_annotation(const Instruction& instruction) {
    switch (instruction.op) {
    case Op::OpName: module_.names[instruction.id(0)] = read_string(after(instruction, 1)); return true;
    case Op::OpDecorate:
      module_.decorate(instruction.id(0), spv::Decoration{instruction.word(1)}, after(instruction, 2));
      return true;
    case Op::OpGroupDecorate: {
      const std::vector<Decoration> group = module_.decorations[instruction.id(0)];
      for (const Operand& target : after(instruction, 1))
        for (const Decoration& decoration : group) module_.decorate(target.id(), decoration.kind, decoration.operands);
      return true;
    }
    case Op::OpLine: line_ = {instruction.id(0), instruction.word(1), instruction.word(2)}; return true;
    case Op::OpNoLine: line_ = {}; return true;
    case Op::OpDecorateId:
    case Op::OpExecutionModeId:
    case Op::OpMemberDecorate:
    case Op::OpGroupMemberDecorate:
      throw Error(Error::Kind::unsupported, "Spoke does not support " + name_of(instruction.op));
    default: return false;
    }
  }

  bool add_structure(const Instruction& instruction) {
    const Op op = instruction.op;
    if (op != Op::OpFunction && op != Op::OpFunctionParameter && op != Op::OpLabel && op != Op::OpFunctionEnd)
      return false;
    if ((op == Op::OpFunction) != (function_ == nullptr)) misplaced(op);
    if (op == Op::OpFunction) {
      function_ = &module_.functions.emplace_back(Function{instruction.result, instruction.type, instruction.id(1),
                                                           spv::FunctionControlMask{instruction.word(0)}});
    } else if (op == Op::OpFunctionParameter) {
      function_->parameters.push_back(instruction);
    } else {
      if (!function_->blocks.empty() && function_->blocks.back().instructions.empty()) misplaced(op);
      line_ = {};
      if (op == Op::OpLabel) function_->add_block(instruction.result);
      if (op == Op::OpFunctionEnd) function_ = nullptr;
    }
    return true;
  }

  Module module_;
  Function* function_ = nullptr;
  SourceLine line_;
  std::set<Id> debug_sets_;
  bool has_memory_model_ = false;
};

} // namespace

Module read_binary(std::span<const Word> words) {
  if (words.size() < 5 || words[0] != spv::MagicNumber)
    throw Error(Error::Kind::malformed, "not SPIR-V: it does not start with a little-endian SPIR-V header");
  std::vector<Instruction> instructions;
  ToolsDiagnostic diagnostic;
  if (spvBinaryParse(make_tools_context().get(), &instructions, words.data(), words.size(), nullptr, collect,
                     diagnostic.out()) != SPV_SUCCESS)
    throw Error(Error::Kind::malformed, "malformed SPIR-V: " + diagnostic.text());
  Reader reader(words[1]);
  for (Instruction& instruction : instructions) reader.add(std::move(instruction));
  return reader.finish();
}

} // namespace spoke::spirv
