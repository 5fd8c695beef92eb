// Makes the kernels functions of one module, and calls them from a new kernel.
#include "spirv/tune/fuse.hpp"

#include "spirv/capabilities.hpp"
#include "spirv/edit/clone.hpp"
#include "spirv/edit/inline_calls.hpp"
#include "spirv/edit/remove_dead_code.hpp"
#include "spirv/edit/rewrite.hpp"
#include "spirv/edit/simplify.hpp"
#include "spirv/element_marks.hpp"
#include "spirv/tune/definitions.hpp"
#include "spirv/tune/specialise.hpp"

namespace spoke::spirv {
namespace {

std::string name_for(std::span<const FusionPart> parts) {
  std::string name;
  for (std::size_t first = 0, end = 0; first < parts.size(); first = end) {
    while (end < parts.size() && parts[end].kernel == parts[first].kernel) ++end;
    name += (first == 0 ? "" : " + ") + parts[first].kernel->manifest.name;
    if (end - first > 1) name += " (" + std::to_string(end - first) + " times)";
  }
  return name;
}

/// Gives a kernel that reads only its global id one more parameter, which stands in for that.
void take_id_as_parameter(Module& module, Function& function) {
  const Id id = add_parameter(module, function, module.vector_type(module.int_type(64), 3), "");
  Rewriter::run(module, function, [&](Rewriter& rewriter, const Instruction& load) {
    if (load.op != Op::OpLoad || module.builtin_of(load.id(0)) != spv::BuiltIn::GlobalInvocationId) return false;
    rewriter.forward(load, id);
    return true;
  });
}

/// Leaves no vector for a driver's vectoriser to stumble on.
void take_elements_from_visits(Module& module, Function& function) {
  const Definitions definitions(module, function);
  IdMap coordinates;
  for (const Block& block : function.blocks)
    for (const Instruction& extract : block.instructions)
      if (extract.op == Op::OpCompositeExtract)
        if (const Instruction* vector = definitions.find(extract.id(0));
            vector != nullptr && vector->op == Op::OpCompositeConstruct && module.name(vector->result) == visit_mark)
          coordinates[extract.result] = vector->id(extract.word(1));
  replace_uses(function, coordinates);
}

class Fuser {
public:
  Fuser(std::span<const FusionPart> parts, bool ends_in_reduction) : parts_(parts), reduces_(ends_in_reduction) {}

  LinkedKernel run() {
    Module& module = fused_.module;
    Function& kernel = module.add_function(module.void_type(), {});
    fused_.manifest.name = name_for(parts_);
    fused_.manifest.symbol = "fused";
    module.entry_points.push_back({kernel.id, fused_.manifest.symbol, {{spv::ExecutionMode::ContractionOff}}});
    for (const FusionPart& part : parts_) add_part(kernel, part);
    fused_.manifest.closure_size = 8 * fused_.manifest.arguments.size();

    Builder code(module, kernel.add_block(module.new_id()));
    for (const FusionPart& part : reduces_ ? parts_.last(1) : parts_) call(code, kernel, part, {});
    code.emit_void(Op::OpReturn);
    inline_calls(module);
    if (reduces_) call_at_visits(kernel);
    simplify(module);
    take_elements_from_visits(module, kernel);
    remove_dead_code(module);
    declare_capabilities(module);
    return std::move(fused_);
  }

private:
  const Function& import(const FusionPart& part) {
    const auto [known, is_new] = functions_.try_emplace(part.kernel);
    if (!is_new) return *known->second;
    LinkedKernel source = *part.kernel;
    const bool is_visited = reduces_ && &part != &parts_.back();
    if (is_visited) specialise(source, {.unchecked = true});
    const IdMap map = import_module(fused_.module, source.module);
    known->second = fused_.module.find_function(map.at(kernel_of(source.module).id));
    if (is_visited) take_id_as_parameter(fused_.module, *known->second);
    return *known->second;
  }

  void add_part(Function& kernel, const FusionPart& part) {
    const Function& function = import(part);
    const Manifest& own = part.kernel->manifest;
    Manifest& manifest = fused_.manifest;
    manifest.features |= own.features;
    manifest.required_aspects |= own.required_aspects;
    manifest.scratch_bytes_per_item += own.scratch_bytes_per_item;
    for (std::size_t i = 0; i < own.arguments.size(); ++i) {
      Argument argument = own.arguments[i];
      const std::uint32_t slot = part.slots[i];
      if (slot == manifest.arguments.size()) {
        if (reduces_ && argument.kind == ArgumentKind::launch_range) argument = {ArgumentKind::value, 0, 8};
        if (argument.kind != ArgumentKind::launch_range) argument.offset = 8 * slot;
        manifest.arguments.push_back(argument);
        add_parameter(fused_.module, kernel, function.parameters[i].type, "");
      }
      manifest.arguments.at(slot).reads |= argument.reads;
      manifest.arguments.at(slot).writes |= argument.writes;
    }
  }

  void call(Builder& code, const Function& kernel, const FusionPart& part, Id element) {
    const Function& function = *functions_.at(part.kernel);
    Operands operands{function.id};
    for (std::size_t i = 0; i < part.slots.size(); ++i) {
      const Instruction& given = kernel.parameters[part.slots[i]];
      operands.emplace_back(code.cast(function.parameters[i].type, given.type, given.result));
    }
    if (element) operands.emplace_back(element);
    code.emit(Op::OpFunctionCall, function.return_type, std::move(operands));
  }

  void call_at_visits(Function& kernel) {
    Rewriter::run(fused_.module, kernel, [&](Rewriter& rewriter, const Instruction& visit) {
      if (visit.op != Op::OpCompositeConstruct || fused_.module.name(visit.result) != visit_mark) return false;
      rewriter.block().instructions.push_back(visit);
      for (const FusionPart& part : parts_.first(parts_.size() - 1)) call(rewriter, kernel, part, visit.result);
      return true;
    });
    inline_calls(fused_.module);
  }

  std::span<const FusionPart> parts_;
  bool reduces_;
  LinkedKernel fused_;
  std::map<const LinkedKernel*, Function*> functions_;
};

} // namespace

LinkedKernel fuse(std::span<const FusionPart> parts, bool ends_in_reduction) {
  return Fuser(parts, ends_in_reduction).run();
}

} // namespace spoke::spirv
