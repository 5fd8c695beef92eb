// Reads off the finished code what the runtime must know about it.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace spoke::lower {
namespace {

using spirv::ArgumentKind;
using spirv::Feature;

bool is_global(const Value* pointer) { return pointer->getType()->getPointerAddressSpace() == global_space; }

bool is_difference(const User* user) {
  const auto* operation = dyn_cast<SubOperator>(user);
  return operation && all_of(operation->operands(), IsaPred<PtrToIntInst>);
}

void note_accesses(CallInst& pointer, spirv::Argument& argument) {
  for (const Use* use : final_uses_of(&pointer)) {
    const User* user = use->getUser();
    if (isa<ICmpInst>(user) || (isa<PtrToIntInst>(user) && all_of(user->users(), is_difference))) continue;
    argument.reads |= !isa<StoreInst>(user);
    argument.writes |= !isa<LoadInst>(user);
  }
}

void add_argument(CallInst& call, spirv::Argument argument, spirv::Manifest& manifest) {
  auto found = find_if(manifest.arguments, [&](const spirv::Argument& other) { return is_same_slot(argument, other); });
  if (found == manifest.arguments.end()) found = manifest.arguments.insert(found, argument);
  if (call.getType()->isPointerTy()) note_accesses(call, *found);
  if (argument.kind == ArgumentKind::maybe_pointer) found->reads = found->writes = true;
}

void add_features(const Instruction& instruction, spirv::Manifest& manifest) {
  const auto note_type = [&](const Value* value) {
    if (value->getType()->isDoubleTy()) manifest.add(Feature::fp64);
    if (value->getType()->isHalfTy()) manifest.add(Feature::fp16);
  };
  note_type(&instruction);
  for_each(instruction.operand_values(), note_type);
  const StringRef builtin = builtin_name(instruction);
  if (builtin == "barrier" || isa<FenceInst>(instruction)) manifest.add(Feature::barriers);
  if (builtin.starts_with("sub_group.") ||
      (builtin == "barrier" && scope_operand(instruction.getOperand(0)) == Scope::sub_group))
    manifest.add(Feature::sub_groups);
  if (instruction.isAtomic() && !isa<FenceInst>(instruction)) {
    manifest.add(Feature::atomics);
    if (accessed_type(instruction)->getScalarSizeInBits() == 64) manifest.add(Feature::atomic64);
  }
}

// Follows the integers that become global addresses back to where they came from.
class AddressTracer {
public:
  AddressTracer(Function& function, spirv::Manifest& manifest) : function_(function), manifest_(manifest) {}

  void run() {
    for (IntToPtrInst* conversion : all_of_kind<IntToPtrInst>(function_)) visit(conversion->getOperand(0));
    while (!pending_.empty()) trace(*pending_.pop_back_val());
  }

private:
  void visit(Value* value) {
    if (auto* instruction = dyn_cast<Instruction>(value); instruction && seen_.insert(value).second)
      pending_.push_back(instruction);
  }

  void trace(Instruction& value) {
    if (const int address = address_operand(value); address >= 0) return trace_memory(value.getOperand(address));
    // What a caller passes is in its arena, and so is seen as a load.
    if (argument_of(value)) return manifest_.add(Feature::indirect_access);
    if (isa<PtrToIntInst, CallInst, ICmpInst, FPToSIInst, FPToUIInst, SExtInst>(value) ||
        value.getOpcode() == Instruction::Mul)
      return;
    // A scaled index is no address, but a pointer from a packed struct is put together from shifted pieces.
    if (value.getOpcode() == Instruction::Shl && none_of(value.users(), IsaPred<PossiblyDisjointInst>)) return;
    for (Value* operand : value.operands()) visit(operand);
  }

  void trace_memory(const Value* address) {
    if (address->getType()->getPointerAddressSpace() != constant_space) manifest_.add(Feature::indirect_access);
  }

  Function& function_;
  spirv::Manifest& manifest_;
  SmallVector<Instruction*, 16> pending_;
  SmallPtrSet<Value*, 16> seen_;
};

bool is_loaded_through_argument(Instruction& value) {
  const int address = address_operand(value);
  if (address < 0 || !is_global(value.getOperand(address))) return false;
  return any_of(origins_of(value.getOperand(address)), [](const Value* origin) {
    const auto argument = argument_of(*origin);
    return argument && argument->kind == ArgumentKind::pointer;
  });
}

bool is_offset(const Value* value) { return isa<Constant, ZExtInst, SExtInst, MulOperator, ShlOperator>(value); }

// Only where that is beyond doubt: a loaded word that is added to another may be an offset. The rest is found out when
// the kernel runs.
bool follows_stored_pointer(Function& function) {
  SmallSetVector<Value*, 16> addresses;
  for (Instruction* access : all_of_kind(function))
    if (const int address = address_operand(*access); address >= 0)
      for (Value* origin : origins_of(access->getOperand(address)))
        if (auto* conversion = dyn_cast<IntToPtrInst>(origin)) addresses.insert(conversion->getOperand(0));
  for (std::size_t next = 0; next < addresses.size(); ++next) {
    auto* value = dyn_cast<Instruction>(addresses[next]);
    if (!value || !value->getType()->isIntegerTy(64)) continue;
    if (is_loaded_through_argument(*value)) return true;
    const bool moves = is_contained({Instruction::Add, Instruction::Sub, Instruction::And}, value->getOpcode());
    if (isa<PHINode, SelectInst, FreezeInst>(value))
      addresses.insert(value->op_begin(), value->op_end());
    else if (moves && is_offset(value->getOperand(1)))
      addresses.insert(value->getOperand(0));
  }
  return false;
}

} // namespace

void fill_manifest(const Root& root, spirv::Manifest& manifest) {
  manifest.name = root.name;
  manifest.symbol = root.symbol;
  manifest.is_kernel = root.is_kernel;
  manifest.closure_size = root.closure.size;
  for (Instruction* instruction : all_of_kind(*root.function)) {
    add_features(*instruction, manifest);
    if (const auto argument = argument_of(*instruction); argument && root.is_kernel)
      add_argument(cast<CallInst>(*instruction), *argument, manifest);
    if (builtin_name(*instruction) != "external") continue;
    if (const StringRef callee = note_of(cast<CallInst>(*instruction)); !is_contained(manifest.imports, callee))
      manifest.imports.push_back(callee.str());
  }
  sort(manifest.arguments, [](const spirv::Argument& a, const spirv::Argument& b) {
    return std::tie(a.kind, a.offset, a.size) < std::tie(b.kind, b.offset, b.size);
  });
  if (any_of(manifest.arguments,
             [](const spirv::Argument& argument) { return argument.kind == ArgumentKind::closure_buffer; }))
    append_range(manifest.pointer_offsets, make_first_range(root.closure.pointer_words));
  AddressTracer(*root.function, manifest).run();
  if (follows_stored_pointer(*root.function)) manifest.add(Feature::stored_pointers);
}

} // namespace spoke::lower
