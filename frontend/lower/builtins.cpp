// Declares builtins with the attributes that tell the optimiser what it may do with them.
#include "frontend/lower/builtins.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Module.h>

#include <array>

using namespace llvm;

namespace spoke::lower {
namespace {

constexpr StringLiteral name_attribute = "spoke.builtin";
constexpr StringLiteral note_attribute = "spoke.note";
constexpr std::array<StringLiteral, 5> scope_names{"work_item", "sub_group", "work_group", "device", "all_devices"};

bool is_small_query(StringRef name) {
  return is_contained({"local_id", "local_size", "sub_group.id", "sub_group.count", "sub_group.local_id",
                       "sub_group.size", "sub_group.max_size"},
                      name);
}

bool is_pure(StringRef name) {
  return name.starts_with("ocl.") || name.starts_with("convert.") || is_small_query(name) ||
         is_contained({"global_id", "global_offset", "group_id", "global_size", "group_count", "launch_range",
                       "local_memory", "group_scratch", "argument", "constant_arena", "private_arena", "block", "frame",
                       "launch_data", "group_variables"},
                      name);
}

// These must last until a pass takes them, but have no effect on the kernel's memory.
bool is_marker(StringRef name) {
  return name.starts_with("attribute.") || name.starts_with("specialization") || name == "prints" ||
         name.starts_with("visit");
}

void describe(Function& builtin, StringRef name) {
  builtin.addFnAttr(name_attribute, name);
  builtin.setDoesNotThrow();
  if (name == "trap" || name.starts_with("refuse")) {
    builtin.setDoesNotReturn();
    builtin.addFnAttr(Attribute::Cold);
    builtin.addFnAttr(Attribute::NoMerge);
    return;
  }
  builtin.setWillReturn();
  if (is_marker(name)) {
    builtin.addFnAttr(Attribute::NoMerge);
    return builtin.setOnlyAccessesInaccessibleMemory();
  }
  if (name == "is_in_space") return builtin.setDoesNotAccessMemory();
  if (!is_pure(name)) {
    builtin.setConvergent();
    builtin.addFnAttr(Attribute::NoMerge);
    if (name.starts_with("sub_group.")) builtin.setOnlyAccessesInaccessibleMemory();
    return;
  }
  if (any_of(builtin.args(), [](const Argument& operand) { return operand.getType()->isPointerTy(); })) {
    builtin.setOnlyAccessesArgMemory();
    return;
  }
  builtin.setDoesNotAccessMemory();
  builtin.setSpeculatable();
  if (name == "argument" || is_small_query(name)) builtin.addRetAttr(Attribute::NoUndef);
  if (is_small_query(name)) {
    const unsigned bits = builtin.getReturnType()->getIntegerBitWidth();
    builtin.addRangeRetAttr(ConstantRange(APInt(bits, 0), APInt(bits, 1U << 20)));
  }
}

} // namespace

CallInst* call_builtin(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands) {
  SmallVector<Type*, 4> types;
  for (const Value* operand : operands) types.push_back(operand->getType());
  auto* type = FunctionType::get(result, types, false);
  std::string symbol;
  raw_string_ostream(symbol) << "spoke." << name << " " << *type;

  Module& module = *builder.GetInsertBlock()->getModule();
  Function* builtin = module.getFunction(symbol);
  if (!builtin) {
    builtin = Function::Create(type, GlobalValue::ExternalLinkage, symbol, module);
    describe(*builtin, name);
  }
  return builder.CreateCall(builtin, operands);
}

CallInst* call_argument(IRBuilderBase& builder, Type* type, spirv::ArgumentKind kind, std::uint32_t offset) {
  return call_builtin(builder, "argument", type, {builder.getInt32(to_underlying(kind)), builder.getInt32(offset)});
}

std::optional<spirv::Argument> argument_of(const Value& value) {
  if (builtin_name(value) != "argument") return std::nullopt;
  const auto& call = cast<CallInst>(value);
  const auto number = [&](unsigned index) { return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue(); };
  return spirv::Argument{static_cast<spirv::ArgumentKind>(number(0)), static_cast<std::uint32_t>(number(1)),
                         static_cast<std::uint32_t>(call.getDataLayout().getTypeStoreSize(call.getType()))};
}

StringRef builtin_name(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee ? callee->getFnAttribute(name_attribute).getValueAsString() : StringRef();
}

Type* second_result_type(const CallInst& call) {
  const bool is_integer = is_contained({"ocl.frexp", "ocl.lgamma_r", "ocl.remquo"}, builtin_name(call));
  return is_integer ? Type::getInt32Ty(call.getContext()) : call.getType();
}

void set_note(CallInst& call, StringRef text) {
  call.addFnAttr(Attribute::get(call.getContext(), note_attribute, text));
}

StringRef note_of(const CallInst& call) { return call.getFnAttr(note_attribute).getValueAsString(); }

bool synchronises(const Instruction& instruction) {
  const StringRef name = builtin_name(instruction);
  return instruction.isAtomic() || (!name.empty() && cast<CallInst>(instruction).getCalledFunction()->isConvergent());
}

SyncScope::ID sync_scope_for(LLVMContext& context, Scope scope) {
  return context.getOrInsertSyncScopeID(scope_names[to_underlying(scope)]);
}

Scope scope_of(const Instruction& atomic) {
  const auto name = atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&atomic));
  const auto* found = find(scope_names, name.value_or(""));
  return found == scope_names.end() ? Scope::device : static_cast<Scope>(found - scope_names.begin());
}

Scope scope_operand(const Value* operand) {
  const auto* constant = dyn_cast<ConstantInt>(operand);
  return constant && constant->getZExtValue() < scope_names.size() ? static_cast<Scope>(constant->getZExtValue())
                                                                   : Scope::device;
}

} // namespace spoke::lower
