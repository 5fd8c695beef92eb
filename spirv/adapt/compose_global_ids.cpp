// Avoids the driver's own global id.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/replace_builtin_lanes.hpp"

namespace spoke::spirv {

void compose_global_ids(Module& module, const Target& target) {
  using spv::BuiltIn;
  if (!target.compose_global_ids) return;
  const auto compose = [&](Builder& builder, BuiltIn, Word dimension) {
    const auto read = [&](BuiltIn builtin) { return read_builtin_lane(builder, builtin, dimension); };
    const Id u64 = module.int_type(64);
    const Id first = builder.emit(Op::OpIMul, u64, {read(BuiltIn::WorkgroupId), read(BuiltIn::WorkgroupSize)});
    const Id own = builder.emit(Op::OpIAdd, u64, {first, read(BuiltIn::LocalInvocationId)});
    return builder.emit(Op::OpIAdd, u64, {own, read(BuiltIn::GlobalOffset)});
  };
  replace_builtin_lanes(module, [](BuiltIn builtin) { return builtin == BuiltIn::GlobalInvocationId; }, compose);
}

} // namespace spoke::spirv
