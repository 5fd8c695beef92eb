// Refusals are only marked here. One is reported if it is still reachable once the kernel is inlined.
#include "frontend/plugin/prepare_for_device.hpp"

#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/libm.hpp"
#include "frontend/plugin/header_symbols.hpp"
#include "frontend/plugin/reporter.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

bool starts_with_any(StringRef name, ArrayRef<StringRef> prefixes) {
  return any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool allocates(StringRef name) {
  const bool is_placement = name == "_ZnwmPv" || name == "_ZnamPv" || name == "_ZdlPvS_" || name == "_ZdaPvS_";
  return (starts_with_any(name, {"_Znw", "_Zna", "_Zdl", "_Zda"}) && !is_placement) ||
         is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free"}, name);
}

bool is_library_failure(StringRef name) {
  return (name.starts_with("_ZSt") && (name.contains("__throw_") || name.contains("__glibcxx_assert_fail"))) ||
         is_contained({"abort", "_ZSt9terminatev", "llvm.trap", "llvm.debugtrap", "__clang_call_terminate"}, name);
}

// The callee is loaded from a table that is loaded from the object passed as `this`.
bool is_virtual(const CallInst& call) {
  const auto* slot = dyn_cast<LoadInst>(call.getCalledOperand());
  const auto* table = slot ? dyn_cast<LoadInst>(slot->getPointerOperand()->stripInBoundsConstantOffsets()) : nullptr;
  return table && is_contained(call.args(), table->getPointerOperand()) && !isa<AllocaInst>(table->getPointerOperand());
}

// std::sort recurses until its depth limit is zero, and then sorts by heap. With no depth, it does not recurse.
void make_sort_iterative(Function& function) {
  if (!function.getName().starts_with("_ZSt16__introsort_loop")) return;
  for (ICmpInst* test : lower::all_of_kind<ICmpInst>(function))
    if (test->getPredicate() == CmpInst::ICMP_EQ && isa<LoadInst>(test->getOperand(0)) &&
        test->getOperand(1) == ConstantInt::get(Type::getInt64Ty(function.getContext()), 0))
      return lower::replace_and_erase(*test, ConstantInt::getTrue(function.getContext()));
}

// What follows is removed later, with the other unreachable code.
void end_with(Instruction& position, StringRef builtin, const std::string& note) {
  IRBuilder<> builder(&position);
  lower::set_note(*lower::call_builtin(builder, builtin, builder.getVoidTy()), note);
}

class CallRewriter {
public:
  CallRewriter(Source& source, DefineText define_text, FindInLibrary library)
      : source_(source), define_text_(define_text), library_(library) {}

  void rewrite(CallInst& call) {
    const auto* callee = dyn_cast<Function>(call.getCalledOperand());
    if (!callee) {
      if (is_virtual(call)) end_with(call, "refuse_virtual", "makes a virtual call; a device has no virtual functions");
      return;
    }
    const StringRef name = callee->getName();
    if (is_device_builtin(*callee))
      resolve_builtin(call);
    else if (name == "__assert_fail")
      end_with(call, "trap", "assertion '" + text_of(call.getArgOperand(0)) + "' failed");
    else if (callee->isVarArg() && (name == "printf" || name == "__printf_chk"))
      rewrite_printf(call);
    else if (is_library_failure(name))
      end_with(call, "trap", "reached " + demangle(name).substr(0, demangle(name).find('(')));
    else if (name == "__cxa_allocate_exception" || name == "__cxa_rethrow")
      rewrite_throw(call);
    else if (name.starts_with("llvm.va_start"))
      end_with(call, "refuse",
               "calls the C variadic function '" + demangle(call.getFunction()->getName()) + "'; use a template");
    else if (allocates(name))
      end_with(call, "refuse", "allocates or frees memory with '" + demangle(name) + "'; a device has no heap");
  }

private:
  std::string text_of(Value* pointer) {
    if (auto* variable = dyn_cast<GlobalVariable>(pointer->stripPointerCasts())) define_text_(*variable);
    StringRef text;
    return getConstantStringInfo(pointer, text) ? text.str() : "";
  }

  void rewrite_printf(CallInst& call) {
    if (!expand_printf(call, library_))
      end_with(call, "refuse", "passes printf something other than an integer, a float, a double or a pointer");
  }

  void rewrite_throw(CallInst& call) {
    if (call.getDebugLoc() && !source_.is_user_file(place_of(*call.getDebugLoc()).file))
      return end_with(call, "trap", "a library function threw an exception");
    end_with(call, "refuse",
             "throws an exception in '" + demangle(call.getFunction()->getName()).substr(0, 120) +
                 "'; a device has no exceptions");
  }

  void resolve_builtin(CallInst& call) {
    const std::string name = text_of(call.getArgOperand(0));
    if (name.empty()) return end_with(call, "refuse", "uses SPOKE_BUILTIN with a name that is not a string literal");
    if (name == "trap") return end_with(call, "trap", call.arg_size() > 1 ? text_of(call.getArgOperand(1)) : "trapped");
    IRBuilder<> builder(&call);
    const SmallVector<Value*, 4> operands(drop_begin(call.args()));
    lower::replace_and_erase(call, lower::call_builtin(builder, name, call.getType(), operands));
  }

  Source& source_;
  DefineText define_text_;
  FindInLibrary library_;
};

} // namespace

void prepare_for_device(Function& function, Source& source, DefineText define_text, FindInLibrary library) {
  // First, as the addresses of its labels were not copied and the jump would look dead.
  for (Instruction* jump : lower::all_of_kind(function))
    if (isa<IndirectBrInst, CallBrInst>(jump)) end_with(*jump, "refuse", "uses a computed goto; use a switch");
  drop_host_instrumentation(function);
  make_sort_iterative(function);
  for (CallInst* call : lower::all_of_kind<CallInst>(function))
    if (call->getCalledOperand()->getName() == on_device_query)
      lower::replace_and_erase(*call, ConstantInt::getTrue(call->getType()));
  removeUnreachableBlocks(function);

  CallRewriter rewriter(source, define_text, library);
  for (CallInst* call : lower::all_of_kind<CallInst>(function)) rewriter.rewrite(*call);
  removeUnreachableBlocks(function);

  // Host IR does not say that a call may hold a barrier, and then the optimiser is free to duplicate it.
  for (CallInst* call : lower::all_of_kind<CallInst>(function))
    if (!isa<IntrinsicInst>(call) && lower::builtin_name(*call).empty() &&
        lower::instruction_for_libm(call->getCalledOperand()->getName()).empty())
      call->setConvergent();
}

} // namespace spoke::plugin
