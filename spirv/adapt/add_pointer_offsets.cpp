// Splits each global pointer parameter into a base, which can be a plain buffer, and an offset in bytes.
#include "spirv/adapt/steps.hpp"
#include "spirv/builder.hpp"
#include "spirv/values.hpp"

#include <utility>

namespace spoke::spirv {
namespace {

void add_offsets(Module& module, Function& kernel) {
  const Id bytes = module.pointer_type(spv::StorageClass::CrossWorkgroup, module.int_type(8));
  Block prologue;
  Builder builder(module, prologue);
  IdMap sums;
  for (const Instruction& parameter : std::exchange(kernel.parameters, {})) {
    add_parameter(module, kernel, parameter.type, "", parameter.result);
    if (!module.is_global_pointer(parameter.type)) continue;
    const Id offset = add_parameter(module, kernel, module.int_type(64), "offset");
    const Id base = builder.cast(bytes, parameter.type, parameter.result);
    sums[parameter.result] =
        builder.cast(parameter.type, bytes, builder.emit(Op::OpPtrAccessChain, bytes, {base, offset}));
  }
  replace_uses(kernel, sums);
  add_prologue(kernel, prologue);
}

} // namespace

void add_pointer_offsets(Module& module, const Target& target) {
  if (!target.pointer_offsets) return;
  for (const EntryPoint& entry : module.entry_points) add_offsets(module, *module.find_function(entry.function));
}

} // namespace spoke::spirv
