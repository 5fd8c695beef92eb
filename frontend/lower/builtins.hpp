// Device operations as calls in LLVM IR. spoke/detail/device_builtin.hpp lists those that the headers use.
//
// The compiler adds:
//   argument (kind, offset)   the kernel argument of that spirv::ArgumentKind
//   external (block, ...)     a call to an external function; the note is its linkage name
//   block (), frame ()        an external function's arguments, and where its share of the private arena starts
//   private_arena ()          the private variables whose addresses are marked pointers
//   constant_arena (tag)      the constants of a linked module
//   attribute.NAME (...)      a kernel attribute of the function that it is in
//   group_variables ()        the offset in local memory of a hierarchical kernel's variables
//   trap (), refuse (), refuse_virtual ()
//                             do not return; the note is the message
#pragma once

#include "spirv/manifest.hpp"

#include <llvm/IR/IRBuilder.h>

namespace spoke::lower {

/// Numbered as sycl::memory_scope.
enum class Scope : std::uint8_t { work_item, sub_group, work_group, device, system };

llvm::CallInst* call_builtin(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> operands = {});

llvm::CallInst* call_argument(llvm::IRBuilderBase& builder, llvm::Type* type, spirv::ArgumentKind kind,
                              std::uint32_t offset = 0);

/// The kind, offset and size that a call to `argument` asks for; nothing for any other value.
std::optional<spirv::Argument> argument_of(const llvm::Value& value);

inline bool is_same_slot(const spirv::Argument& a, const spirv::Argument& b) {
  return a.kind == b.kind && a.offset == b.offset && a.size == b.size;
}

inline bool is_local(spirv::ArgumentKind kind) {
  return kind == spirv::ArgumentKind::local_memory || kind == spirv::ArgumentKind::group_scratch;
}

/// Empty unless the value is a call to a builtin.
llvm::StringRef builtin_name(const llvm::Value& value);

/// What an OpenCL.std builtin such as frexp or sincos writes through its pointer.
llvm::Type* second_result_type(const llvm::CallInst& call);

void set_note(llvm::CallInst& call, llvm::StringRef text);
llvm::StringRef note_of(const llvm::CallInst& call);

/// Barriers, fences, atomics and group operations: the points at which other work-items' writes may appear.
bool synchronises(const llvm::Instruction& instruction);

llvm::SyncScope::ID sync_scope_for(llvm::LLVMContext& context, Scope scope);
Scope scope_of(const llvm::Instruction& atomic);

/// A scope operand, or the widest that every device has if it is not constant.
Scope scope_operand(const llvm::Value* operand);

} // namespace spoke::lower
