// Finds what no device can do, and says so in the user's terms.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/libm.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace spoke::lower {
namespace {

std::string quoted_name(const GlobalValue& global) {
  constexpr std::size_t longest = 160;
  std::string name = demangle(global.getName());
  if (name.size() > longest) name = name.substr(0, longest) + "...";
  return "'" + name + "'";
}

bool has_long_double(const FunctionType& type) {
  return any_of(type.subtypes(), [](const Type* part) { return part->isX86_FP80Ty(); });
}

void check_call(const CallInst& call) {
  if (const StringRef name = builtin_name(call); !name.empty()) {
    if (name.starts_with("refuse")) throw Refusal(call, note_of(call).str(), name == "refuse_virtual");
    return;
  }
  if (call.isInlineAsm()) throw Refusal(call, "uses inline assembly, which is for the host's processor");
  const auto* callee = dyn_cast<Function>(call.getCalledOperand());
  if (!callee) throw Refusal(call, "calls through a function pointer whose target is not known at compile time");
  if (callee->isTargetIntrinsic())
    throw Refusal(call, "uses the x86 intrinsic " + quoted_name(*callee) + ", which a device does not have");
  if (callee->isIntrinsic()) return;
  if (!call.getCalledFunction())
    throw Refusal(call, "calls " + quoted_name(*callee) + " as a function of another type");
  if (!callee->isDeclaration())
    throw Refusal(call, "recurses through " + quoted_name(*callee) + "; a device has no call stack, so use a loop");
  if (!instruction_for_libm(callee->getName()).empty()) return;
  if (has_long_double(*callee->getFunctionType()))
    throw Refusal(call, "calls " + quoted_name(*callee) + " with a long double, which a device does not have");
  throw Refusal(call, "calls " + quoted_name(*callee) +
                          ", which has no device body; define it in this file or declare it SYCL_EXTERNAL");
}

class ConstantChecker {
public:
  void check(const Constant& constant, const Instruction& user) {
    if (isa<ConstantData>(constant) || !seen_.insert(&constant).second) return;
    if (const auto* function = dyn_cast<Function>(&constant))
      throw Refusal(user, "takes the address of the function " + quoted_name(*function) +
                              "; a device has no function pointers");
    if (const auto* variable = dyn_cast<GlobalVariable>(&constant)) check_variable(*variable, user);
    for (const Value* operand : constant.operands())
      if (const auto* part = dyn_cast<Constant>(operand)) check(*part, user);
  }

private:
  static void check_variable(const GlobalVariable& variable, const Instruction& user) {
    const std::string name = quoted_name(variable);
    if (variable.getName().starts_with("_ZT"))
      throw Refusal(user, "needs the " + name + "; a device has no virtual functions or run-time type information");
    if (variable.getName().starts_with("_ZGV"))
      throw Refusal(user, "initialises a static variable at run time (" + name + "); make it constexpr");
    if (!variable.isConstant())
      throw Refusal(user, "uses the global variable " + name +
                              ", which is mutable or initialised at run time; capture a copy or make it constexpr");
    if (!variable.hasInitializer())
      throw Refusal(user, "uses the constant " + name + ", whose value is in another file; capture a copy");
  }

  SmallPtrSet<const Constant*, 16> seen_;
};

} // namespace

void refuse_unsupported(Function& function) {
  const std::vector<Instruction*> all = all_of_kind(function);
  // A virtual call or a throw brings other faults with it, but is the one to name.
  for (const Instruction* instruction : all)
    if (builtin_name(*instruction).starts_with("refuse")) check_call(*cast<CallInst>(instruction));

  ConstantChecker constants;
  for (const Instruction* instruction : all) {
    const auto* call = dyn_cast<CallInst>(instruction);
    if (call) check_call(*call);
    for (const Value* operand : call ? call->args() : instruction->operands())
      if (const auto* constant = dyn_cast<Constant>(operand)) constants.check(*constant, *instruction);
    if (const auto* variable = dyn_cast<AllocaInst>(instruction); variable && !variable->isStaticAlloca())
      throw Refusal(*variable, "allocates an array whose size is not known at compile time");
  }
}

} // namespace spoke::lower
