// Boils each block down to the steps that decide branches and addresses, and takes them.
#include "spirv/estimate/walker.hpp"

#include "spirv/estimate/integer_step.hpp"
#include "spirv/layout.hpp"
#include "spirv/opencl_std.hpp"
#include "spirv/tune/definitions.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum Op;

constexpr std::uint64_t most_steps_of_one = 200'000'000;
/// The driver's is not known here. It changes little but who combines partial results.
constexpr std::uint64_t sub_group_size = 16;

std::string_view library_function(const Instruction& instruction) {
  return instruction.op == OpExtInst ? opencl_std_name(instruction.word(1)) : "";
}

unsigned flops_of(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op;
  const bool computes = op == OpFAdd || op == OpFSub || op == OpFMul || op == OpFDiv || op == OpFRem ||
                        op == OpAtomicFAddEXT || op == OpExtInst;
  if (!computes || !module.is_float(instruction.type)) return 0;
  const std::string_view name = library_function(instruction);
  if (name.starts_with("vload") || name == "fabs" || name == "copysign") return 0;
  return module.lanes(instruction.type) * (name == "fma" || name == "mad" ? 2 : 1);
}

} // namespace

// NOLINTNEXTLINE(bugprone-random-generator-seed): estimates should repeat
Walker::Walker(const LinkedKernel& kernel, const LaunchShape& launch)
    : traffic(2 * launch.values.size() + 2), module_(kernel.module), launch_(launch), flow_(kernel_of(module_)),
      stretches_(flow_.size()), values_(module_.bound()) {
  for (const Instruction& global : module_.globals()) {
    if (global.op == OpConstantTrue || global.op == OpConstantFalse)
      values_[global.result.value] = {global.op == OpConstantTrue, 0, true};
    else if (const auto bits = module_.constant_bits(global.result))
      values_[global.result.value] = {*bits, 0, true};
  }
  const Function& function = kernel_of(module_);
  for (std::uint32_t i = 0; i < std::min(function.parameters.size(), launch.values.size()); ++i) {
    const bool is_pointer = module_.is_pointer(function.parameters[i].type);
    values_[function.parameter(i).value] = {is_pointer ? 0 : launch.values[i], is_pointer ? i + 1 : 0, true};
  }
  prepare(function);
}

void Walker::prepare(const Function& function) {
  const Definitions definitions(module_, function);
  const ValueTypes types(module_, function);
  const auto is_scalar = [&](Id type) { return module_.kind(type) == OpTypeInt || module_.kind(type) == OpTypeBool; };
  const auto step_for = [&](const Instruction& instruction) -> std::optional<Step> {
    const Op op = instruction.op;
    const auto operand = [&](std::size_t i) {
      return i < instruction.operands.size() && instruction.operands[i].is_id ? instruction.word(i) : 0;
    };
    Step step{Action::compute, op, instruction.result.value, operand(0), operand(1), operand(2)};
    const auto as = [&](Action action) { return step.action = action, step; };
    if (const auto read = definitions.builtin_read(instruction.result))
      return Step{Action::builtin, op, step.result, static_cast<Word>(read->builtin), read->dimension};
    if (const auto read = definitions.loaded_builtin(instruction.result))
      return Step{Action::builtin, op, step.result, static_cast<Word>(*read)};
    if (op == OpLoad || op == OpStore || is_atomic(op)) {
      const Id pointer = types.of(instruction.id(0));
      if (!module_.is_global_pointer(pointer)) return std::nullopt;
      step.bytes = layout_of(module_, module_.pointee(pointer)).size;
      step.reads = op != OpStore && op != OpAtomicStore;
      step.writes = op != OpLoad && op != OpAtomicLoad;
      return as(Action::access);
    }
    if (op == OpCopyObject || op == OpBitcast) return as(Action::copy);
    if (op == OpSelect) return as(Action::select);
    if (op == OpPtrAccessChain || op == OpInBoundsPtrAccessChain) {
      if (!module_.is_global_pointer(instruction.type)) return std::nullopt;
      step.bytes = layout_of(module_, module_.pointee(types.of(instruction.id(0)))).size;
      step.operand_bits = module_.bits(types.of(instruction.id(1)));
      return as(Action::offset);
    }
    if (op == OpPhi || !instruction.type || !is_scalar(instruction.type)) return std::nullopt;
    step.operand_bits = step.result_bits = module_.bits(instruction.type);
    if (const std::string_view name = library_function(instruction); name.ends_with("_min") || name.ends_with("_max")) {
      step.a = operand(2);
      step.b = operand(3);
      step.is_signed = name.starts_with('s');
      return as(name.ends_with("_min") ? Action::minimum : Action::maximum);
    }
    if (!integer_step(op, 64, 1, 1) || !is_scalar(types.of(instruction.id(0)))) return std::nullopt;
    step.operand_bits = module_.bits(types.of(instruction.id(0)));
    if (step.b == 0) step.b = step.a;
    return step;
  };

  for (Node node = 0; node < flow_.size(); ++node) {
    Stretch& stretch = stretches_[node];
    for (const Instruction& instruction : flow_.block(node).instructions) {
      if (const std::optional<Step> step = step_for(instruction)) stretch.steps.push_back(*step);
      const unsigned flops = flops_of(module_, instruction);
      stretch.flops += flops;
      if (flops != 0 && module_.bits(instruction.type) == 64) stretch.double_flops += flops;
    }
    for (const Node successor : flow_.successors(node)) {
      auto& copies = stretch.copies.emplace_back();
      for (const Instruction& phi : flow_.block(successor).instructions)
        for (std::size_t i = 0; phi.op == OpPhi && i < phi.operands.size(); i += 2)
          if (phi.id(i + 1) == flow_.block(node).label) copies.emplace_back(phi.result.value, phi.word(i));
    }
  }
}

Walker::Value Walker::builtin(spv::BuiltIn which, Word dimension, const std::array<std::uint64_t, 3>& id) const {
  using enum spv::BuiltIn;
  const auto& local = launch_.local;
  const Word d = dimension % 3;
  const std::uint64_t in_group = (id[2] % local[2] * local[1] + id[1] % local[1]) * local[0] + id[0] % local[0];
  const std::uint64_t items = local[0] * local[1] * local[2], lanes = std::min(items, sub_group_size);
  const auto known = [](std::uint64_t bits) { return Value{bits, 0, true}; };
  switch (which) {
  case GlobalInvocationId: return known(id[d]);
  case LocalInvocationId: return known(id[d] % local[d]);
  case WorkgroupId: return known(id[d] / local[d]);
  case GlobalSize: return known(launch_.global[d]);
  case WorkgroupSize:
  case EnqueuedWorkgroupSize: return known(local[d]);
  case NumWorkgroups: return known(launch_.global[d] / local[d]);
  case GlobalOffset: return known(0);
  case LocalInvocationIndex: return known(in_group);
  case SubgroupSize:
  case SubgroupMaxSize: return known(lanes);
  case SubgroupId: return known(in_group / lanes);
  case SubgroupLocalInvocationId: return known(in_group % lanes);
  case NumSubgroups: return known((items + lanes - 1) / lanes);
  default: return {};
  }
}

void Walker::take(const Step& step, const std::array<std::uint64_t, 3>& id, double weight) {
  Value& result = values_[step.result];
  if (step.action == Action::builtin) {
    result = builtin(static_cast<spv::BuiltIn>(step.a), step.b, id);
    return;
  }
  const Value a = values_[step.a], b = values_[step.b];
  const bool are_known = a.is_known && b.is_known;
  const auto extended = [&](Value value) { return sign_extend(value.bits, step.operand_bits); };
  switch (step.action) {
  case Action::compute: {
    const auto bits = are_known ? integer_step(step.op, step.operand_bits, a.bits, b.bits) : std::nullopt;
    result = {bits.value_or(0) & ~std::uint64_t{0} >> (64 - step.result_bits), 0, bits.has_value()};
    // One side may settle these alone.
    for (const Value side : {a, b})
      if (side.is_known && (step.op == OpLogicalAnd ? side.bits == 0 : step.op == OpLogicalOr && side.bits != 0))
        result = side;
    break;
  }
  case Action::select: {
    const Value c = values_[step.c];
    result = a.is_known ? (a.bits != 0 ? b : c) : Value{b.bits, b.origin, b.is_known && c.is_known && b.bits == c.bits};
    break;
  }
  case Action::offset: result = {a.bits + extended(b) * step.bytes, a.origin, are_known}; break;
  case Action::minimum:
  case Action::maximum: {
    const bool is_less = step.is_signed ? extended(a) < extended(b) : a.bits < b.bits;
    result = {is_less == (step.action == Action::minimum) ? a.bits : b.bits, 0, are_known};
    break;
  }
  case Action::access:
    for (unsigned writes = step.reads ? 0 : 1; writes <= (step.writes ? 1U : 0U); ++writes) {
      Traffic& through = traffic[2 * a.origin + writes];
      through.bytes += weight * static_cast<double>(step.bytes);
      through.has_unknown_offsets |= !a.is_known;
      through.lowest = std::min(through.lowest, static_cast<std::int64_t>(a.bits));
      through.highest = std::max(through.highest, static_cast<std::int64_t>(a.bits + step.bytes));
    }
    break;
  default: result = a;
  }
}

std::size_t Walker::choose_successor(Node node) {
  const std::vector<Node>& successors = flow_.successors(node);
  const Instruction& branch = flow_.block(node).terminator();
  if (successors.size() == 1) return 0;
  if (const Value condition = values_[branch.word(0)]; branch.op == OpBranchConditional && condition.is_known)
    return successors[0] == flow_.node(branch.id(condition.bits != 0 ? 1 : 2)) ? 0 : 1;
  for (std::size_t i = 0; i < successors.size() && flow_.loop(node) != ControlFlow::none; ++i)
    if (!flow_.loop_contains(flow_.loop(node), successors[i])) {
      work.is_lower_bound = true;
      return i;
    }
  return (coin_() >> 8U) % successors.size();
}

void Walker::walk(const std::array<std::uint64_t, 3>& id, double weight) {
  std::vector<Value> incoming;
  const std::uint64_t last_step = steps_taken + most_steps_of_one;
  for (Node node = 0; steps_taken < last_step;) {
    const Stretch& stretch = stretches_[node];
    for (const Step& step : stretch.steps) take(step, id, weight);
    steps_taken += stretch.steps.size() + 1;
    work.flops += weight * stretch.flops;
    work.double_flops += weight * stretch.double_flops;
    if (stretch.copies.empty()) return;
    const std::size_t way = choose_successor(node);
    incoming.clear();
    for (const auto& [phi, value] : stretch.copies[way]) incoming.push_back(values_[value]);
    for (std::size_t i = 0; i < incoming.size(); ++i) values_[stretch.copies[way][i].first] = incoming[i];
    node = flow_.successors(node)[way];
  }
  work.is_lower_bound = true;
}

} // namespace spoke::spirv
