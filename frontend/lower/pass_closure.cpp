// A closure that is indexed at run time, written, or too large for arguments needs a copy in memory.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/closure.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <set>

using namespace llvm;

namespace spoke::lower {
namespace {

using spirv::ArgumentKind;

// Every driver takes 1024 bytes. The rest is for the arguments that are not from the closure.
constexpr unsigned argument_budget = 896;
constexpr std::uint32_t largest_private_closure = 64 * 1024;

bool is_from_closure(ArgumentKind kind) {
  return kind == ArgumentKind::value || kind == ArgumentKind::pointer || kind == ArgumentKind::maybe_pointer;
}

// A driver may pad any argument to 8 bytes, and one without pointer memory needs an offset beside each pointer.
unsigned cost_of(ArgumentKind kind) { return kind == ArgumentKind::value ? 8 : 16; }

Value* closure_buffer(IRBuilderBase& builder) {
  return call_argument(builder, builder.getPtrTy(), ArgumentKind::closure_buffer);
}

bool fits_in_arguments(const ClosureLayout& closure) {
  // Half the budget, as the same bytes may be read as narrower arguments too.
  return closure.size + 8 * closure.pointer_words.size() <= argument_budget / 2;
}

Value* private_copy(IRBuilderBase& builder, const Root& root) {
  const std::uint32_t size = root.closure.size;
  if (size > largest_private_closure)
    throw Refusal(*cast<Instruction>(root.function->getArg(0)->user_back()),
                  "changes or keeps the address of its captures, which is limited to 64 KiB of them");
  AllocaInst* copy = new_variable(*root.function, ArrayType::get(builder.getInt8Ty(), size), "closure");
  copy->setAlignment(Align(std::max(root.closure.alignment, 8U)));
  if (!fits_in_arguments(root.closure)) {
    builder.CreateMemCpy(copy, Align(8), closure_buffer(builder), Align(8), size);
    return copy;
  }
  for (std::uint32_t offset = 0, bytes = 8; offset < size; offset += bytes) {
    while (bytes > size - offset) bytes /= 2;
    builder.CreateStore(read_closure(builder, root.closure, builder.getIntNTy(8 * bytes), offset),
                        at_offset(builder, copy, offset));
  }
  return copy;
}

void copy_if_still_used(const Root& root) {
  Argument* closure = root.function->getArg(0);
  const std::vector<Use*> uses = final_uses_of(closure);
  BasicBlock& entry = root.function->getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  if (uses.empty()) return closure->replaceAllUsesWith(PoisonValue::get(closure->getType()));
  // Every work-item would make its own private copy, so a buffer is quicker. But pointers stay arguments if they can,
  // since a loaded one may lead anywhere, which makes a launch on most drivers slower.
  const bool loads_pointers = any_of(uses, [](const Use* use) { return use->getUser()->getType()->isPointerTy(); });
  const bool is_table = closure_is_only_read(closure) && (!loads_pointers || !fits_in_arguments(root.closure));
  closure->replaceAllUsesWith(is_table ? closure_buffer(builder) : private_copy(builder, root));
}

void spill_excess_arguments(Function& function) {
  std::vector<CallInst*> reads = all_of_kind<CallInst>(function);
  erase_if(reads,
           [](const CallInst* call) { return !argument_of(*call) || !is_from_closure(argument_of(*call)->kind); });
  // Pointers first.
  std::ranges::partition(reads, [](const CallInst* call) { return argument_of(*call)->kind != ArgumentKind::value; });

  std::set<std::tuple<ArgumentKind, std::uint32_t, Type*>> kept;
  unsigned spent = 0;
  for (CallInst* call : reads) {
    const spirv::Argument argument = *argument_of(*call);
    const std::tuple key(argument.kind, argument.offset, call->getType());
    if (kept.contains(key)) continue;
    if (spent + cost_of(argument.kind) <= argument_budget) {
      spent += cost_of(argument.kind);
      kept.insert(key);
      continue;
    }
    IRBuilder<> builder(call);
    replace_and_erase(
        *call, builder.CreateLoad(call->getType(), at_offset(builder, closure_buffer(builder), argument.offset)));
  }
}

} // namespace

void pass_closure(const Root& root) {
  if (!root.is_kernel) {
    IRBuilder<> builder(&*root.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    return root.function->getArg(0)->replaceAllUsesWith(call_builtin(builder, "block", builder.getPtrTy()));
  }
  copy_if_still_used(root);
  spill_excess_arguments(*root.function);
}

} // namespace spoke::lower
