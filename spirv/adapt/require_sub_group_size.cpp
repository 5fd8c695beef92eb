// Passes the sub-group size that a kernel needs on to the driver.
#include "spirv/adapt/steps.hpp"

namespace spoke::spirv {

void require_sub_group_size(Module& module, const Target& target) {
  for (EntryPoint& entry : module.entry_points) {
    Word size = target.sub_group_size;
    std::erase_if(entry.modes, [&](const ExecutionMode& mode) {
      if (mode.kind != spv::ExecutionMode::SubgroupSize) return false;
      if (size == 0) size = mode.operands.at(0).word;
      return true;
    });
    if (size == 0 || target.sub_group_size == 1) continue;
    if (size > 1 && !target.has_sub_groups())
      throw Error(Error::Kind::unsupported, "the kernel requires sub-groups of " + std::to_string(size) +
                                                " work-items, but the device has only sub-groups of 1");
    if (target.takes(FastPath::ptx_warps) && size != warp_size)
      throw Error(Error::Kind::unsupported, "the kernel requires sub-groups of " + std::to_string(size) +
                                                " work-items, but the device has only sub-groups of 32");
    if (target.has_sub_groups() && target.can_require_sub_group_size)
      entry.modes.push_back({spv::ExecutionMode::SubgroupSize, {size}});
  }
}

} // namespace spoke::spirv
