// Rebuilds the globals in their order, so that each finds the replacements of those that it uses.
#include "spirv/edit/replace_types.hpp"

namespace spoke::spirv {
namespace {

Id add_copy(Module& module, Instruction global) {
  const Id old = global.result;
  if (global.op != Op::OpVariable && !module.decorations.contains(old))
    return module.unique(global.op, global.type, std::move(global.operands));
  const Id copy = global.result = module.new_id();
  if (module.names.contains(old)) module.names[copy] = module.names[old];
  if (module.decorations.contains(old)) module.decorations[copy] = module.decorations[old];
  return module.add_global(std::move(global));
}

} // namespace

void replace_types(Module& module, IdMap types) {
  for (std::size_t position = 0, end = module.globals().size(); position < end; ++position) {
    const Instruction& old = module.globals()[position];
    if (!old.result || types.contains(old.result)) continue;
    Instruction changed = old;
    remap(changed, types);
    if (changed.type != old.type || changed.operands != old.operands)
      types[old.result] = add_copy(module, std::move(changed));
  }
  for (Function& function : module.functions) {
    for (Id* type : {&function.type, &function.return_type})
      if (types.contains(*type)) *type = types[*type];
    for (Instruction& parameter : function.parameters) remap(parameter, types);
    for (Block& block : function.blocks)
      for (Instruction& instruction : block.instructions) remap(instruction, types);
  }
}

} // namespace spoke::spirv
