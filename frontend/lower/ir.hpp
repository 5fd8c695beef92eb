// Small conveniences that the passes share.
#pragma once

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace spoke::lower {

/// Address spaces, numbered as in SPIR.
enum Space : unsigned { private_space = 0, global_space = 1, constant_space = 2, local_space = 3 };

/// A snapshot, so that the caller may add and erase instructions. Definitions come before uses, except in phis.
template <class Kind = llvm::Instruction> std::vector<Kind*> all_of_kind(llvm::Function& function) {
  std::vector<Kind*> found;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function))
    for (llvm::Instruction& instruction : *block)
      if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  return found;
}

inline void replace_and_erase(llvm::Instruction& old, llvm::Value* replacement) {
  if (replacement) old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

/// Erases instructions that are used by each other only.
inline void erase_all(const std::vector<llvm::Instruction*>& instructions) {
  for (llvm::Instruction* instruction : instructions) instruction->dropAllReferences();
  for (llvm::Instruction* instruction : instructions) instruction->eraseFromParent();
}

inline llvm::AllocaInst* new_variable(llvm::Function& function, llvm::Type* type, const llvm::Twine& name = "") {
  llvm::IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().begin());
  return entry.CreateAlloca(type, nullptr, name);
}

inline llvm::Value* at_offset(llvm::IRBuilderBase& builder, llvm::Value* pointer, std::uint64_t bytes) {
  return bytes == 0 ? pointer : builder.CreateInBoundsPtrAdd(pointer, builder.getInt64(bytes));
}

/// The result of an intrinsic that has two.
inline llvm::Value* build_pair(llvm::IRBuilderBase& builder, llvm::Value* first, llvm::Value* second) {
  llvm::Value* empty = llvm::PoisonValue::get(llvm::StructType::get(first->getType(), second->getType()));
  return builder.CreateInsertValue(builder.CreateInsertValue(empty, first, 0), second, 1);
}

inline bool is_legal_width(unsigned bits) { return bits == 8 || bits == 16 || bits == 32 || bits == 64; }

/// The index of the address among the operands of a load, a store or an atomic; otherwise -1.
inline int address_operand(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::StoreInst>(instruction)) return 1;
  return llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction) ? 0 : -1;
}

inline bool is_address(const llvm::Use& use) {
  return address_operand(*llvm::cast<llvm::Instruction>(use.getUser())) == static_cast<int>(use.getOperandNo());
}

/// The type that a load, a store or an atomic moves.
inline llvm::Type* accessed_type(const llvm::Instruction& access) {
  if (llvm::isa<llvm::LoadInst>(access)) return access.getType();
  return access.getOperand(llvm::isa<llvm::StoreInst>(access) ? 0 : 1)->getType();
}

/// Whether a pointer is made from other pointers, its operands.
inline bool derives_pointer(const llvm::Value& value) {
  return value.getType()->isPointerTy() &&
         llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst, llvm::FreezeInst>(value);
}

/// The variables, arguments, loads and so on that a pointer is derived from.
inline llvm::SmallVector<llvm::Value*, 4> origins_of(llvm::Value* pointer) {
  llvm::SmallVector<llvm::Value*, 4> origins;
  llvm::SmallVector<llvm::Value*, 8> pending{pointer};
  llvm::SmallPtrSet<llvm::Value*, 8> seen;
  while (!pending.empty()) {
    llvm::Value* value = pending.pop_back_val();
    if (!seen.insert(value).second) continue;
    if (!derives_pointer(*value) && !llvm::isa<llvm::GEPOperator>(value)) {
      origins.push_back(value);
      continue;
    }
    for (llvm::Value* operand : llvm::cast<llvm::User>(value)->operands())
      if (operand->getType()->isPointerTy()) pending.push_back(operand);
  }
  return origins;
}

/// The uses of a pointer, and of all pointers derived from it, other than to derive more.
inline std::vector<llvm::Use*> final_uses_of(llvm::Value* pointer) {
  std::vector<llvm::Use*> uses;
  llvm::SmallVector<llvm::Value*, 8> pending{pointer};
  llvm::SmallPtrSet<llvm::Value*, 8> seen;
  while (!pending.empty())
    for (llvm::Use& use : pending.pop_back_val()->uses()) {
      if (!llvm::isa<llvm::Instruction>(use.getUser())) continue;
      if (!derives_pointer(*use.getUser()))
        uses.push_back(&use);
      else if (seen.insert(use.getUser()).second)
        pending.push_back(use.getUser());
    }
  return uses;
}

} // namespace spoke::lower
