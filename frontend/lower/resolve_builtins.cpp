// Gives builtins their final form, now that inlining has made their operands constant.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/ADT/StringSwitch.h>

#include <array>

using namespace llvm;

namespace spoke::lower {
namespace {

using spirv::ArgumentKind;

AtomicOrdering order_operand(const Value* operand) {
  constexpr std::array orders{AtomicOrdering::Monotonic, AtomicOrdering::Acquire, AtomicOrdering::Release,
                              AtomicOrdering::AcquireRelease};
  const auto* constant = dyn_cast<ConstantInt>(operand);
  return constant && constant->getZExtValue() < orders.size() ? orders[constant->getZExtValue()]
                                                              : AtomicOrdering::SequentiallyConsistent;
}

AtomicOrdering order_for_store(AtomicOrdering order) {
  if (order == AtomicOrdering::SequentiallyConsistent) return order;
  return isReleaseOrStronger(order) ? AtomicOrdering::Release : AtomicOrdering::Monotonic;
}

AtomicRMWInst::BinOp update_named(StringRef name, const CallInst& call) {
  for (unsigned op = AtomicRMWInst::FIRST_BINOP; op <= AtomicRMWInst::LAST_BINOP; ++op)
    if (AtomicRMWInst::getOperationName(static_cast<AtomicRMWInst::BinOp>(op)) == name)
      return static_cast<AtomicRMWInst::BinOp>(op);
  throw InternalError("unknown atomic builtin", call);
}

Value* build_atomic(IRBuilderBase& builder, StringRef name, CallInst& call) {
  Value* address = call.getArgOperand(0);
  const SyncScope::ID scope = sync_scope_for(call.getContext(), scope_operand(call.getArgOperand(1)));
  const AtomicOrdering order = order_operand(call.getArgOperand(2));
  const AtomicOrdering load_order = AtomicCmpXchgInst::getStrongestFailureOrdering(order);
  if (name == "load") {
    LoadInst* load = builder.CreateLoad(call.getType(), address);
    load->setAtomic(load_order, scope);
    return load;
  }
  Value* operand = call.getArgOperand(3);
  if (name == "store") {
    builder.CreateStore(operand, address)->setAtomic(order_for_store(order), scope);
    return nullptr;
  }
  if (name == "cmpxchg")
    return builder.CreateExtractValue(
        builder.CreateAtomicCmpXchg(address, operand, call.getArgOperand(4), {}, order, load_order, scope), 0);
  return builder.CreateAtomicRMW(update_named(name, call), address, operand, {}, order, scope);
}

void build_fence(IRBuilderBase& builder, const CallInst& call) {
  const AtomicOrdering order = order_operand(call.getArgOperand(1));
  if (order != AtomicOrdering::Monotonic)
    builder.CreateFence(order, sync_scope_for(call.getContext(), scope_operand(call.getArgOperand(0))));
}

Value* build_launch_range(IRBuilderBase& builder, Value* dimension) {
  Value* extent = call_argument(builder, builder.getInt64Ty(), ArgumentKind::launch_range, 0);
  for (const unsigned other : {1U, 2U})
    extent =
        builder.CreateSelect(builder.CreateICmpEQ(dimension, ConstantInt::get(dimension->getType(), other)),
                             call_argument(builder, builder.getInt64Ty(), ArgumentKind::launch_range, other), extent);
  return extent;
}

// OpenCL.std instructions with a second result get a variable of their own, as the user's pointer may point anywhere.
void isolate_second_result(IRBuilderBase& builder, CallInst& call) {
  Use& destination = call.getArgOperandUse(call.arg_size() - 1);
  Type* type = second_result_type(call);
  AllocaInst* variable = new_variable(*call.getFunction(), type);
  builder.SetInsertPoint(call.getNextNode());
  builder.CreateStore(builder.CreateLoad(type, variable), destination.get());
  destination.set(variable);
}

} // namespace

void resolve_builtins(Function& function, spirv::Manifest& manifest) {
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    StringRef name = builtin_name(*call);
    IRBuilder<> builder(call);
    if (name.consume_front("atomic.")) {
      replace_and_erase(*call, build_atomic(builder, name, *call));
    } else if (name == "fence") {
      build_fence(builder, *call);
      call->eraseFromParent();
    } else if (name == "launch_range") {
      replace_and_erase(*call, build_launch_range(builder, call->getArgOperand(0)));
    } else if (name == "local_memory") {
      replace_and_erase(*call, call_argument(builder, call->getType(), ArgumentKind::local_memory));
    } else if (name == "group_scratch") {
      const auto* bytes = dyn_cast<ConstantInt>(call->getArgOperand(0));
      if (!bytes) throw InternalError("the size of group scratch memory is not constant", *call);
      manifest.scratch_bytes_per_item = std::max<std::uint32_t>(manifest.scratch_bytes_per_item, bytes->getZExtValue());
      replace_and_erase(*call, call_argument(builder, call->getType(), ArgumentKind::group_scratch));
    } else if (name.starts_with("ocl.") && !call->doesNotAccessMemory()) {
      isolate_second_result(builder, *call);
    }
  }
}

} // namespace spoke::lower
