// Copies code under new ids.
#include "spirv/edit/clone.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

void copy_annotations(Module& target, Id copy, const Module& source, Id original) {
  if (const auto name = source.names.find(original); name != source.names.end()) target.names[copy] = name->second;
  if (const auto list = source.decorations.find(original); list != source.decorations.end())
    target.decorations[copy] = list->second;
}

Id find_builtin(const Module& module, spv::BuiltIn builtin) {
  for (const Instruction& global : module.globals())
    if (global.op == Op::OpVariable && module.builtin_of(global.result) == builtin) return global.result;
  return {};
}

void import_global(Module& target, const Module& source, const Instruction& original, IdMap& map) {
  if (original.op == Op::OpTypeForwardPointer) map[original.id(0)] = target.new_id();
  const bool was_promised = map.contains(original.result);
  Instruction copy = original;
  remap(copy, map);
  if (const auto builtin = source.builtin_of(original.result)) {
    if (const Id known = find_builtin(target, *builtin)) {
      map[original.result] = known;
      return;
    }
  }
  if (original.result && !was_promised) {
    if (original.op != Op::OpVariable && !source.decorations.contains(original.result)) {
      map[original.result] = target.unique(copy.op, copy.type, std::move(copy.operands));
      return;
    }
    copy.result = map[original.result] = target.new_id();
  }
  copy_annotations(target, copy.result, source, original.result);
  target.add_global(std::move(copy));
}

} // namespace

Function clone_function(Module& target, const Module& source, const Function& function, IdMap& map) {
  const auto renumber = [&](Id id) {
    if (!id) return id;
    const auto [entry, added] = map.try_emplace(id);
    if (added) {
      entry->second = target.new_id();
      copy_annotations(target, entry->second, source, id);
    }
    return entry->second;
  };
  const auto mapped = [&](Id id) { return map.contains(id) ? map.at(id) : id; };

  Function copy = function;
  copy.id = renumber(function.id);
  copy.return_type = mapped(function.return_type);
  copy.type = mapped(function.type);
  for (const Instruction& parameter : function.parameters) renumber(parameter.result);
  for (Block& block : copy.blocks) {
    block.label = renumber(block.label);
    for (const Instruction& instruction : block.instructions) renumber(instruction.result);
  }
  for (Instruction& parameter : copy.parameters) remap(parameter, map);
  for (Block& block : copy.blocks)
    for (Instruction& instruction : block.instructions) remap(instruction, map);
  return copy;
}

IdMap import_module(Module& target, const Module& source) {
  target.version = std::max(target.version, source.version);
  target.capabilities.insert(source.capabilities.begin(), source.capabilities.end());
  target.extensions.insert(source.extensions.begin(), source.extensions.end());

  IdMap map;
  // A call may come before its callee.
  for (const Function& function : source.functions) {
    map[function.id] = target.new_id();
    copy_annotations(target, map[function.id], source, function.id);
  }
  for (const Instruction& global : source.globals()) import_global(target, source, global, map);
  for (const Function& function : source.functions)
    target.functions.push_back(clone_function(target, source, function, map));
  return map;
}

} // namespace spoke::spirv
