// Removes what no result depends on and a driver may refuse.
#include "spirv/adapt/steps.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

void strip_lines(Module& module) {
  for (Function& function : module.functions)
    for (Block& block : function.blocks)
      for (Instruction& instruction : block.instructions) instruction.line = {};
}

void fit_wrap_decorations(Module& module, const Target& target) {
  std::vector<Id> decorated;
  for (const auto& [id, list] : module.decorations)
    if (module.find_decoration(id, spv::Decoration::NoSignedWrap) != nullptr ||
        module.find_decoration(id, spv::Decoration::NoUnsignedWrap) != nullptr)
      decorated.push_back(id);
  if (decorated.empty() || target.wrap_decorations) return;
  // From SPIR-V 1.4 on they need no extension.
  if (target.spirv_version >= spirv_version(1, 4)) {
    module.version = std::max(module.version, spirv_version(1, 4));
    return;
  }
  for (const Id id : decorated) {
    module.remove_decoration(id, spv::Decoration::NoSignedWrap);
    module.remove_decoration(id, spv::Decoration::NoUnsignedWrap);
  }
}

} // namespace

void strip_hints(Module& module, const Target& target) {
  if (!target.source_lines) strip_lines(module);
  module.extensions.erase("SPV_KHR_non_semantic_info");
  if (target.takes_spirv()) fit_wrap_decorations(module, target);
}

} // namespace spoke::spirv
