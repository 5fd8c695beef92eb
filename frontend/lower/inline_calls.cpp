// Inlines from the leaves up, tidying each function once for all the kernels that call it.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/optimiser.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace spoke::lower {
namespace {

constexpr StringLiteral started = "spoke.inlining";
constexpr StringLiteral finished = "spoke.inlined";
constexpr StringLiteral work_item_scope = "spoke.work_item_scope";
constexpr unsigned instruction_limit = 500'000;
constexpr unsigned depth_limit = 1000;
// Each round resolves one more level of calls through constant function pointers.
constexpr unsigned round_limit = 12;

// A promise that nothing else touches a pointer's memory lets a load cross a barrier.
void drop_no_alias_if_synchronised(Function& function) {
  if (none_of(instructions(function), synchronises)) return;
  for (Argument& parameter : function.args()) parameter.removeAttr(Attribute::NoAlias);
  for (Instruction& instruction : instructions(function)) {
    instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
    instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
  }
}

// Until a hierarchical kernel's variables have been sorted, they must not be mixed with those of its work-items.
enum class Scopes : std::uint8_t { kept, inlined };

std::vector<CallInst*> inlinable_calls(Function& function, Scopes scopes) {
  std::vector<CallInst*> calls = all_of_kind<CallInst>(function);
  erase_if(calls, [&](const CallInst* call) {
    const Function* callee = call->getCalledFunction();
    return !callee || callee->isDeclaration() || call->isNoInline() ||
           (scopes == Scopes::kept && callee->hasFnAttribute(work_item_scope) && callee->hasFnAttribute(finished));
  });
  return calls;
}

void refuse_instead(CallInst& call, const Twine& why) {
  IRBuilder<> builder(&call);
  set_note(*call_builtin(builder, "refuse", builder.getVoidTy()), why.str());
  call.setIsNoInline();
}

void flatten(Function& function, Optimiser& optimiser, unsigned depth, Scopes scopes = Scopes::kept) {
  function.addFnAttr(started);
  if (any_of(function.front(), [](const Instruction& step) { return builtin_name(step) == "work_items.begin"; }))
    function.addFnAttr(work_item_scope);
  unsigned size = function.getInstructionCount();
  std::vector<CallInst*> calls = inlinable_calls(function, scopes);
  unsigned round = 0;
  do {
    for (CallInst* call : calls) {
      Function& callee = *call->getCalledFunction();
      if (!callee.hasFnAttribute(started)) {
        if (depth == depth_limit) {
          refuse_instead(*call, "nests calls more than " + Twine(depth_limit) + " deep");
          continue;
        }
        flatten(callee, optimiser, depth + 1);
      }
      if (!callee.hasFnAttribute(finished)) {
        call->setIsNoInline();
        continue;
      }
      if (scopes == Scopes::kept && callee.hasFnAttribute(work_item_scope)) continue;
      size += callee.getInstructionCount();
      InlineFunctionInfo info;
      if (size > instruction_limit)
        refuse_instead(*call, "has more than " + Twine(instruction_limit) + " instructions once its calls are inlined");
      else if (const InlineResult result = InlineFunction(*call, info); !result.isSuccess())
        refuse_instead(*call, Twine("makes a call that cannot be inlined: ") + result.getFailureReason());
    }
    drop_no_alias_if_synchronised(function);
    optimiser.run(function, depth == 0 ? Optimiser::Effort::simplify : Optimiser::Effort::tidy);
    calls = inlinable_calls(function, scopes);
  } while (!calls.empty() && ++round < round_limit);
  for (CallInst* call : calls) call->setIsNoInline();
  function.addFnAttr(finished);
}

} // namespace

void inline_calls(Function& function, Optimiser& optimiser) { flatten(function, optimiser, 0); }

void inline_work_item_scopes(Function& function, Optimiser& optimiser) {
  if (!inlinable_calls(function, Scopes::inlined).empty()) flatten(function, optimiser, 0, Scopes::inlined);
}

} // namespace spoke::lower
