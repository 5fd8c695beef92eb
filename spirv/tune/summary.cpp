// Traces each access back to a pointer argument, and its address to the ids and the other arguments.
#include "spirv/tune/summary.hpp"

#include "spirv/control_flow.hpp"
#include "spirv/element_marks.hpp"
#include "spirv/layout.hpp"
#include "spirv/tune/definitions.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;
using TermIndex = std::optional<std::uint32_t>;

/// Every launch works through the terms and compares the accesses, so past these the addresses count as unknown.
constexpr std::size_t most_terms = 512, most_accesses = 96;
constexpr unsigned deepest_term = 64;

bool is_division(Op op) { return op == OpUDiv || op == OpSDiv || op == OpUMod || op == OpSRem || op == OpSMod; }

class Summariser {
public:
  explicit Summariser(const LinkedKernel& kernel)
      : manifest_(kernel.manifest), module_(kernel.module), function_(kernel_of(module_)), types_(module_, function_),
        definitions_(module_, function_) {
    for (std::uint32_t i = 0; i < function_.parameters.size(); ++i) arguments_[function_.parameter(i)] = i;
  }

  Summary run() {
    summary_.has_other_accesses = manifest_.has(Feature::indirect_access) || module_.functions.size() != 1;
    for (const Block& block : function_.blocks)
      for (const Instruction& instruction : block.instructions)
        summary_.visits_elements |=
            instruction.op == OpCompositeConstruct && module_.name(instruction.result) == visit_mark;
    for (const Block& block : function_.blocks)
      for (const Instruction& instruction : block.instructions) look_at(instruction);
    if (accesses_.size() > most_accesses) forget_offsets();
    summary_.accesses.assign(accesses_.begin(), accesses_.end());
    find_steering_arguments();
    measure_loops();
    return std::move(summary_);
  }

private:
  bool is_global(Id value) const {
    const bool is_value = definitions_.find(value) != nullptr || arguments_.contains(value) ||
                          (module_.find_global(value) != nullptr && module_.global(value).type);
    return is_value && types_.of(value) && module_.is_global_pointer(types_.of(value));
  }

  void look_at(const Instruction& instruction) {
    const Op op = instruction.op;
    ++summary_.instructions;
    summary_.synchronises |= op == OpControlBarrier || is_group_operation(op);
    summary_.has_atomics |= op == OpMemoryBarrier || is_atomic(op);
    if (op == OpBranchConditional || op == OpSwitch) steering_.push_back(instruction.id(0));
    if (is_division(op) && !module_.constant_bits(instruction.id(1))) {
      summary_.divides = true;
      steering_.push_back(instruction.id(1));
    }
    if (const auto builtin = definitions_.loaded_builtin(instruction.result))
      summary_.knows_groups |= builtin != spv::BuiltIn::GlobalInvocationId && builtin != spv::BuiltIn::GlobalOffset;

    if (op == OpLoad || op == OpStore) {
      summary_.has_atomics |= is_volatile(instruction);
      steering_.push_back(instruction.id(0));
      if (is_global(instruction.id(0))) add_access(instruction.id(0), op == OpStore);
    } else if (op != OpPhi && !is_pure(instruction, module_, types_)) {
      for (const Operand& operand : instruction.operands)
        summary_.has_other_accesses |= operand.is_id && is_global(operand.id());
    }
  }

  void add_access(Id pointer, bool writes) {
    const auto bytes = static_cast<std::uint32_t>(layout_of(module_, module_.pointee(types_.of(pointer))).size);
    const TermIndex offset = term_for(pointer, 0);
    for (const Id origin : definitions_.origins_of(pointer)) {
      if (const auto argument = arguments_.find(origin); argument != arguments_.end()) {
        const ArgumentKind kind = manifest_.arguments.at(argument->second).kind;
        if (kind == ArgumentKind::pointer) accesses_.insert({argument->second, offset, bytes, writes});
        summary_.has_other_accesses |= kind != ArgumentKind::pointer && kind != ArgumentKind::trap_record;
      } else {
        const Instruction* constant = module_.find_global(origin);
        summary_.has_other_accesses |=
            constant == nullptr || (constant->op != OpConstantNull && constant->op != OpUndef);
      }
    }
  }

  void forget_offsets() {
    std::set<GlobalAccess> vague;
    for (const GlobalAccess& access : accesses_) vague.insert({access.argument, std::nullopt, 0, access.writes});
    accesses_ = std::move(vague);
    summary_.terms.clear();
  }

  TermIndex add(const Term& term) {
    if (const auto known = indices_.find(term); known != indices_.end()) return known->second;
    if (summary_.terms.size() == most_terms) return std::nullopt;
    summary_.terms.push_back(term);
    return indices_[term] = summary_.terms.size() - 1;
  }

  TermIndex operation(Op op, Word bits, Word operand_bits, TermIndex left, TermIndex right) {
    return left && right ? add({Term::Kind::operation, op, bits, operand_bits, 0, *left, *right}) : std::nullopt;
  }

  TermIndex builtin(spv::BuiltIn which, Word dimension) {
    return add({.kind = Term::Kind::builtin, .value = static_cast<Word>(which), .left = dimension});
  }

  /// A pointer's term is its distance from the argument that it comes from.
  TermIndex term_for(Id value, unsigned depth) {
    if (const auto known = terms_.find(value); known != terms_.end()) return known->second;
    return terms_[value] = depth < deepest_term ? make_term(value, depth + 1) : std::nullopt;
  }

  TermIndex make_term(Id value, unsigned depth) {
    const Id type = types_.of(value);
    if (module_.kind(type) != OpTypeInt && !module_.is_pointer(type)) return std::nullopt;
    const Word bits = module_.bits(type);
    if (const auto argument = arguments_.find(value); argument != arguments_.end())
      return module_.is_pointer(type) ? add({})
                                      : add({.kind = Term::Kind::argument, .bits = bits, .value = argument->second});
    const Instruction* source = definitions_.find(value);
    if (source == nullptr) {
      const auto constant = module_.is_pointer(type) ? std::nullopt : module_.constant_bits(value);
      return constant ? add({.bits = bits, .value = *constant}) : std::nullopt;
    }
    if (const auto read = definitions_.builtin_read(value))
      return summary_.visits_elements ? std::nullopt : builtin(read->builtin, read->dimension);
    const auto operand = [&](std::size_t index) { return term_for(source->id(index), depth); };
    const auto bits_of = [&](std::size_t index) { return module_.bits(types_.of(source->id(index))); };

    switch (source->op) {
    case OpCopyObject:
      for (Word d = 0; d < 3 && summary_.visits_elements; ++d)
        if (module_.name(value) == element_marks[d]) return builtin(spv::BuiltIn::GlobalInvocationId, d);
      return operand(0);
    case OpBitcast: return module_.is_pointer(type) && is_global(source->id(0)) ? operand(0) : std::nullopt;
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: {
      if (source->operands.size() != 2 || bits_of(1) != 64) return std::nullopt;
      const TermIndex index = operand(1);
      const TermIndex size = add({.value = layout_of(module_, module_.pointee(type)).size});
      const TermIndex distance = operation(OpIMul, 64, 64, index, size);
      return operation(OpIAdd, 64, 64, operand(0), distance);
    }
    case OpUConvert:
    case OpSConvert: return operation(source->op, bits, bits_of(0), operand(0), operand(0));
    case OpIAdd:
    case OpISub:
    case OpIMul:
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic:
    case OpBitwiseAnd:
    case OpBitwiseOr: {
      const TermIndex left = operand(0);
      return operation(source->op, bits, bits, left, operand(1));
    }
    default: return std::nullopt;
    }
  }

  void find_steering_arguments() {
    std::set<Id> seen;
    while (!steering_.empty()) {
      const Id value = steering_.back();
      steering_.pop_back();
      const Instruction* source = definitions_.find(value);
      if (!seen.insert(value).second || source == nullptr || (source->type && module_.is_float(source->type))) continue;
      for (const Operand& operand : source->operands)
        if (operand.is_id) steering_.push_back(operand.id());
    }
    for (std::uint32_t i = 0; i < function_.parameters.size(); ++i)
      if (seen.contains(function_.parameter(i)) && module_.kind(function_.parameters[i].type) == OpTypeInt &&
          manifest_.arguments.at(i).kind != ArgumentKind::maybe_pointer)
        summary_.steering_arguments.push_back(i);
  }

  void measure_loops() {
    const ControlFlow flow(function_);
    for (ControlFlow::Node node = 0; node < flow.size(); ++node) {
      std::uint32_t depth = 0;
      for (auto loop = flow.loop(node); loop != ControlFlow::none; loop = flow.outer_loop(loop)) ++depth;
      summary_.loop_depth = std::max(summary_.loop_depth, depth);
    }
  }

  const Manifest& manifest_;
  const Module& module_;
  const Function& function_;
  const ValueTypes types_;
  const Definitions definitions_;
  std::unordered_map<Id, std::uint32_t> arguments_;
  std::unordered_map<Id, TermIndex> terms_;
  std::map<Term, std::uint32_t> indices_;
  std::set<GlobalAccess> accesses_;
  std::vector<Id> steering_;
  Summary summary_;
};

} // namespace

Summary summarise(const LinkedKernel& kernel) { return Summariser(kernel).run(); }

const char* obstacle_to_no_alias(const Summary& summary) {
  if (summary.has_atomics) return "has atomics, fences or volatile accesses";
  if (summary.synchronises) return "has barriers or group operations";
  return summary.has_other_accesses ? "reaches memory other than through its pointer arguments" : nullptr;
}

const char* obstacle_to_fusion(const Manifest& manifest, const Summary& summary) {
  if (const char* obstacle = obstacle_to_no_alias(summary)) return obstacle;
  if (manifest.has(Feature::sub_groups) || manifest.required_sub_group_size != 0) return "uses sub-groups";
  if (manifest.required_group_size[0] != 0) return "requires a work-group size";
  for (const Argument& argument : manifest.arguments) {
    if (argument.kind == ArgumentKind::trap_record) return "has assertions";
    if (argument.kind == ArgumentKind::closure_buffer) return "takes its captures in a buffer";
    if (argument.kind == ArgumentKind::local_memory || argument.kind == ArgumentKind::group_scratch)
      return "uses local memory";
  }
  return summary.visits_elements ? "is a reduction" : nullptr;
}

} // namespace spoke::spirv
