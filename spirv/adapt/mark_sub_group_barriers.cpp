// Names a source language that has sub-group barriers.
//
// Intel's CPU driver reads a module as OpenCL 1.2 unless it says that it came from C++. Then every barrier is the
// work-group's, and all sub-groups follow the first one's branch.
#include "spirv/adapt/steps.hpp"
#include "spirv/values.hpp"

namespace spoke::spirv {

void mark_sub_group_barriers(Module& module, const Target&) {
  constexpr Word version_1_0 = 100000;
  for (const Function& function : module.functions)
    for (const Block& block : function.blocks)
      for (const Instruction& instruction : block.instructions)
        if (instruction.op == Op::OpControlBarrier && scope_of(module, instruction.id(0)) == spv::Scope::Subgroup)
          module.source_language = {spv::SourceLanguage::OpenCL_CPP, version_1_0};
}

} // namespace spoke::spirv
