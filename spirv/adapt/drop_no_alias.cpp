// Removes `restrict` from kernels in which another work-item's writes can be seen.
#include "spirv/adapt/steps.hpp"
#include "spirv/values.hpp"

namespace spoke::spirv {
namespace {

bool communicates(const Function& function) {
  for (const Block& block : function.blocks)
    for (const Instruction& instruction : block.instructions)
      if (const Op op = instruction.op;
          op == Op::OpControlBarrier || op == Op::OpMemoryBarrier || is_atomic(op) || is_group_operation(op))
        return true;
  return false;
}

} // namespace

void drop_no_alias(Module& module, const Target&) {
  const Decoration no_alias{spv::Decoration::FuncParamAttr, {spv::FunctionParameterAttribute::NoAlias}};
  for (const Function& function : module.functions) {
    if (!communicates(function)) continue;
    for (const Instruction& parameter : function.parameters) {
      if (const auto list = module.decorations.find(parameter.result); list != module.decorations.end())
        std::erase(list->second, no_alias);
      module.remove_decoration(parameter.result, spv::Decoration::Restrict);
    }
  }
}

} // namespace spoke::spirv
