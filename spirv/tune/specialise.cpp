// States what a launch has proved, in terms that a driver's optimiser acts on.
#include "spirv/tune/specialise.hpp"

#include "spirv/capabilities.hpp"
#include "spirv/tune/definitions.hpp"
#include "spirv/tune/keep_in_registers.hpp"
#include "spirv/tune/merge_plan.hpp"
#include "spirv/tune/merge_work_items.hpp"
#include "spirv/tune/widen_indices.hpp"
#include "spirv/values.hpp"

namespace spoke::spirv {
namespace {

void drop_range_checks(LinkedKernel& kernel) {
  Function& function = kernel_of(kernel.module);
  const Definitions definitions(kernel.module, function);
  const auto is_id_and_extent = [&](Id id, Id extent) {
    const auto read = definitions.builtin_read(id);
    for (std::size_t i = 0; read && i < function.parameters.size(); ++i)
      if (const Argument& argument = kernel.manifest.arguments[i]; function.parameter(i) == extent)
        return read->builtin == spv::BuiltIn::GlobalInvocationId && argument.kind == ArgumentKind::launch_range &&
               argument.offset == read->dimension;
    return false;
  };
  IdMap known;
  for (const Block& block : function.blocks) {
    for (const Instruction& test : block.instructions) {
      const bool id_first = test.op == Op::OpULessThan || test.op == Op::OpUGreaterThanEqual;
      if (!id_first && test.op != Op::OpUGreaterThan && test.op != Op::OpULessThanEqual) continue;
      if (is_id_and_extent(test.id(id_first ? 0 : 1), test.id(id_first ? 1 : 0)))
        known[test.result] = kernel.module.boolean(test.op == Op::OpULessThan || test.op == Op::OpUGreaterThan);
    }
  }
  replace_uses(function, known);
}

void fix_arguments(Module& module, std::span<const KnownArgument> constants) {
  Function& function = kernel_of(module);
  IdMap known;
  for (const auto& [index, value] : constants)
    known[function.parameter(index)] = module.constant(function.parameters.at(index).type, value);
  replace_uses(function, known);
}

/// A driver takes a kernel that is hinted to work on vectors already for one that it need not vectorise.
void discourage_vectoriser(Module& module) {
  constexpr Word four_floats = 4U << 16U | 5U;
  module.entry_points.at(0).modes.push_back({spv::ExecutionMode::VecTypeHint, {four_floats}});
}

void describe_pointers(LinkedKernel& kernel, const Rewrites& rewrites) {
  Module& module = kernel.module;
  const Function& function = kernel_of(module);
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    if (kernel.manifest.arguments[i].kind != ArgumentKind::pointer) continue;
    if (rewrites.no_alias)
      module.decorate(function.parameter(i), spv::Decoration::FuncParamAttr,
                      {spv::FunctionParameterAttribute::NoAlias});
    if (rewrites.aligned) module.decorate(function.parameter(i), spv::Decoration::Alignment, {variant_alignment});
  }
}

} // namespace

std::string describe(const Rewrites& rewrites) {
  std::string text;
  const auto add = [&](bool applies, const std::string& part) {
    if (applies) text += (text.empty() ? "" : ", ") + part;
  };
  add(rewrites.no_alias, "no-alias");
  add(rewrites.aligned, "aligned");
  add(rewrites.unchecked, "unchecked");
  add(rewrites.wide_indices, "wide");
  add(rewrites.scalar, "scalar");
  const auto& [x, y, z] = rewrites.merged;
  add(x * y * z != 1, "merged " + std::to_string(z) + 'x' + std::to_string(y) + 'x' + std::to_string(x));
  std::string constants = "constants";
  for (const auto& [index, value] : rewrites.constants)
    constants += " #" + std::to_string(index) + '=' + std::to_string(value);
  add(!rewrites.constants.empty(), constants);
  return text;
}

void specialise(LinkedKernel& kernel, const Rewrites& rewrites) {
  // First, as it looks for the range among the arguments.
  if (rewrites.unchecked) drop_range_checks(kernel);
  fix_arguments(kernel.module, rewrites.constants);
  if (rewrites.wide_indices) widen_indices(kernel.module);
  if (rewrites.scalar) discourage_vectoriser(kernel.module);
  if (rewrites.merged != MergeFactors{1, 1, 1}) {
    if (LinkedKernel promoted = kernel; rewrites.no_alias) {
      keep_in_registers(promoted.module);
      // Each work-item has its own variables, so a branch on one may now seem to differ among them.
      if (MergePlan(promoted, rewrites.merged).obstacle == nullptr) kernel = std::move(promoted);
    }
    merge_work_items(kernel, rewrites.merged);
  }
  describe_pointers(kernel, rewrites);
  declare_capabilities(kernel.module);
}

} // namespace spoke::spirv
