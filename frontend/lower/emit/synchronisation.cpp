// Emits atomics, fences and sub-group operations as standard instructions. The runtime replaces what a device lacks.
#include "frontend/lower/emit/emitter.hpp"

#include <array>
#include <map>

using namespace llvm;

namespace spoke::lower {
namespace {

using Semantics = spv::MemorySemanticsMask;

const std::map<AtomicRMWInst::BinOp, Op> updates{
    {AtomicRMWInst::Xchg, Op::OpAtomicExchange}, {AtomicRMWInst::Add, Op::OpAtomicIAdd},
    {AtomicRMWInst::Sub, Op::OpAtomicISub},      {AtomicRMWInst::And, Op::OpAtomicAnd},
    {AtomicRMWInst::Or, Op::OpAtomicOr},         {AtomicRMWInst::Xor, Op::OpAtomicXor},
    {AtomicRMWInst::Min, Op::OpAtomicSMin},      {AtomicRMWInst::Max, Op::OpAtomicSMax},
    {AtomicRMWInst::UMin, Op::OpAtomicUMin},     {AtomicRMWInst::UMax, Op::OpAtomicUMax},
    {AtomicRMWInst::FAdd, Op::OpAtomicFAddEXT},  {AtomicRMWInst::FMin, Op::OpAtomicFMinEXT},
    {AtomicRMWInst::FMax, Op::OpAtomicFMaxEXT},
};

const std::map<StringRef, spv::GroupOperation> collectives{
    {"reduce", spv::GroupOperation::Reduce},
    {"inclusive", spv::GroupOperation::InclusiveScan},
    {"exclusive", spv::GroupOperation::ExclusiveScan},
};

const std::map<StringRef, Op> group_operations{
    {"iadd", Op::OpGroupIAdd}, {"fadd", Op::OpGroupFAdd},           {"smin", Op::OpGroupSMin},
    {"umin", Op::OpGroupUMin}, {"fmin", Op::OpGroupFMin},           {"smax", Op::OpGroupSMax},
    {"umax", Op::OpGroupUMax}, {"fmax", Op::OpGroupFMax},           {"any", Op::OpGroupAny},
    {"all", Op::OpGroupAll},   {"broadcast", Op::OpGroupBroadcast}, {"shuffle", Op::OpGroupNonUniformShuffle},
};

Semantics order_semantics(AtomicOrdering order) {
  switch (order) {
  case AtomicOrdering::Acquire: return Semantics::Acquire;
  case AtomicOrdering::Release: return Semantics::Release;
  case AtomicOrdering::AcquireRelease: return Semantics::AcquireRelease;
  case AtomicOrdering::SequentiallyConsistent: return Semantics::SequentiallyConsistent;
  default: return Semantics::MaskNone;
  }
}

} // namespace

Id Emitter::scope(Scope source) {

  constexpr std::array scopes{spv::Scope::Invocation, spv::Scope::Subgroup, spv::Scope::Workgroup, spv::Scope::Device,
                              spv::Scope::CrossDevice};
  return module_.u32(to_underlying(scopes[to_underlying(source)]));
}

// SYCL orders all memory, whichever the atomic is in.
Id Emitter::semantics(AtomicOrdering order) {
  const Semantics ordered = order_semantics(order);
  const Semantics memory = Semantics::WorkgroupMemory | Semantics::CrossWorkgroupMemory;
  return module_.u32(to_underlying(ordered == Semantics::MaskNone ? ordered : ordered | memory));
}

Id Emitter::emit_atomic(Instruction& atomic) {
  // Some devices have no sub-group scope, and a wider one is always right.
  Scope reach = std::max(scope_of(atomic), Scope::work_group);
  if (const auto* fence = dyn_cast<FenceInst>(&atomic)) {
    code_.emit_void(Op::OpMemoryBarrier, {scope(reach), semantics(fence->getOrdering())});
    return {};
  }
  const Id type = scalar_type(accessed_type(atomic));
  Value* pointer = atomic.getOperand(address_operand(atomic));
  if (pointer->getType()->getPointerAddressSpace() == local_space) reach = Scope::work_group;
  const Id address = pointer_to(pointer, accessed_type(atomic));
  if (const auto* load = dyn_cast<LoadInst>(&atomic))
    return code_.emit(Op::OpAtomicLoad, type, {address, scope(reach), semantics(load->getOrdering())});
  if (auto* store = dyn_cast<StoreInst>(&atomic)) {
    code_.emit_void(Op::OpAtomicStore,
                    {address, scope(reach), semantics(store->getOrdering()), value(store->getValueOperand())});
    return {};
  }
  if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&atomic))
    return code_.emit(Op::OpAtomicCompareExchange, type,
                      {address, scope(reach), semantics(exchange->getMergedOrdering()),
                       semantics(exchange->getFailureOrdering()), value(exchange->getNewValOperand()),
                       value(exchange->getCompareOperand())});
  auto& update = cast<AtomicRMWInst>(atomic);
  const auto found = updates.find(update.getOperation());
  if (found == updates.end())
    throw Refusal(update, "uses the atomic operation '" + AtomicRMWInst::getOperationName(update.getOperation()).str() +
                              "', which Spoke does not support");
  return code_.emit(found->second, type,
                    {address, scope(reach), semantics(update.getOrdering()), value(update.getValOperand())});
}

Id Emitter::emit_sub_group_operation(StringRef name, CallInst& call) {
  spirv::Operands operands{scope(Scope::sub_group)};
  if (const auto [kind, operation] = name.split('.'); collectives.contains(kind)) {
    operands.emplace_back(collectives.at(kind));
    name = operation;
  }
  if (!group_operations.contains(name)) throw InternalError("unknown sub-group builtin", call);
  for (Value* operand : call.args()) operands.emplace_back(value(operand));
  return code_.emit(group_operations.at(name), type_of(&call), operands);
}

} // namespace spoke::lower
