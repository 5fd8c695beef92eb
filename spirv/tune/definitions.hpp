// Looks up the instruction that defines a value.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

struct BuiltinRead {
  spv::BuiltIn builtin;
  Word dimension;
};

/// Valid until the function gains or loses an instruction.
class Definitions {
public:
  Definitions(const Module& module, const Function& function) : module_(module) {
    for (const Block& block : function.blocks)
      for (const Instruction& instruction : block.instructions)
        if (instruction.result) by_id_[instruction.result] = &instruction;
  }

  /// Null for a parameter, a block or a global.
  const Instruction* find(Id value) const {
    const auto found = by_id_.find(value);
    return found == by_id_.end() ? nullptr : found->second;
  }

  /// The builtin whose whole variable the value is a load of.
  std::optional<spv::BuiltIn> loaded_builtin(Id value) const {
    const Instruction* load = find(value);
    return load != nullptr && load->op == Op::OpLoad ? module_.builtin_of(load->id(0)) : std::nullopt;
  }

  std::optional<BuiltinRead> builtin_read(Id value) const {
    const Instruction* extract = find(value);
    if (extract == nullptr || extract->op != Op::OpCompositeExtract) return std::nullopt;
    const auto builtin = loaded_builtin(extract->id(0));
    return builtin ? std::optional(BuiltinRead{*builtin, extract->word(1)}) : std::nullopt;
  }

  /// The values that a pointer may be an offset from: parameters, globals, and instructions that make a pointer anew.
  std::vector<Id> origins_of(Id pointer) const {
    std::vector<Id> origins, pending{pointer};
    std::set<Id> seen{pointer};
    while (!pending.empty()) {
      const Id next = pending.back();
      pending.pop_back();
      const Instruction* source = find(next);
      const auto follow = [&](std::size_t operand) {
        if (seen.insert(source->id(operand)).second) pending.push_back(source->id(operand));
      };
      switch (source != nullptr ? source->op : Op::OpNop) {
      case Op::OpPtrAccessChain:
      case Op::OpInBoundsPtrAccessChain:
      case Op::OpCopyObject:
      case Op::OpBitcast: follow(0); break;
      case Op::OpSelect:
        follow(1);
        follow(2);
        break;
      case Op::OpPhi:
        for (std::size_t i = 0; i < source->operands.size(); i += 2) follow(i);
        break;
      default: origins.push_back(next);
      }
    }
    return origins;
  }

private:
  const Module& module_;
  std::unordered_map<Id, const Instruction*> by_id_;
};

inline Function& kernel_of(Module& module) { return *module.find_function(module.entry_points.at(0).function); }
inline const Function& kernel_of(const Module& module) {
  return *module.find_function(module.entry_points.at(0).function);
}

} // namespace spoke::spirv
