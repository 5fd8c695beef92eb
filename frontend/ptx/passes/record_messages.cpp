// printf writes records for the host to format. Assertions and traps use the runtime's trap record.
#include "frontend/ptx/passes/passes.hpp"

#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

/// CUDA's printf takes 32 arguments.
constexpr std::uint64_t most_argument_bytes = 32 * 8;

std::pair<Value*, std::uint64_t> base_and_offset(const Kernel& kernel, Value* pointer) {
  APInt offset(64, 0);
  Value* base = pointer->stripAndAccumulateConstantOffsets(kernel.function().getDataLayout(), offset, true);
  return {base, offset.getZExtValue()};
}

/// The initial text, if it is plain which of the module's variables is meant.
std::optional<std::string> text_at(const Kernel& kernel, Value* pointer) {
  const auto [base, offset] = base_and_offset(kernel, pointer);
  if (closure_offset(kernel, *base) != kernel.signature.hidden_offset() + offsetof(HiddenArguments, data))
    return std::nullopt;
  for (const Variable& variable : kernel.program.description().variables)
    if (!variable.is_managed && offset - variable.offset < variable.initial.size())
      return variable.initial.c_str() + (offset - variable.offset);
  return std::nullopt;
}

void record_trap(Kernel& kernel, CallInst& call, const std::string& message) {
  const spirv::Trap trap{static_cast<std::uint32_t>(xxh3_64bits(message)) | 1U, message};
  if (!is_contained(kernel.traps, trap)) kernel.traps.push_back(trap);
  Builder builder(&call);
  builder.CreateStore(builder.getInt32(trap.code),
                      lower::call_argument(builder, builder.getPtrTy(), spirv::ArgumentKind::trap_record));
  call.eraseFromParent();
}

std::string describe_assertion(const Kernel& kernel, CallInst& call) {
  const auto text = [&](unsigned index) { return text_at(kernel, call.getArgOperand(index)).value_or("?"); };
  const auto* line = dyn_cast<ConstantInt>(call.getArgOperand(2));
  return text(1) + ':' + (line != nullptr ? std::to_string(line->getZExtValue()) : "?") + ": " + text(3) + ": " +
         std::string(failed_assertion) + text(0) + "` failed.";
}

void record_print(Kernel& kernel, CallInst& call) {
  Value *format = call.getArgOperand(0), *arguments = call.getArgOperand(1);
  const auto [base, offset] = base_and_offset(kernel, arguments);
  std::uint64_t bytes = 0;
  if (const auto* variable = dyn_cast<AllocaInst>(base))
    bytes = std::min(most_argument_bytes, *variable->getAllocationSize(call.getDataLayout()) - offset);
  else if (!isa<ConstantPointerNull>(base))
    throw Error(kernel.source.place,
                "this kernel calls vprintf with arguments that are not in a fixed place of a .local variable");
  std::uint32_t conversions = 0;
  if (const auto text = text_at(kernel, format)) {
    conversions = StringRef(*text).count('%') - 2 * StringRef(*text).count("%%");
    bytes = std::min<std::uint64_t>(bytes, 8 * (conversions + count(*text, '*')));
  }
  Builder builder(&call);
  call_library(builder, "print",
               {kernel.hidden_pointer(offsetof(HiddenArguments, messages)),
                builder.CreatePtrToInt(format, builder.getInt64Ty()), arguments, builder.getInt32(bytes / 4)});
  lower::replace_and_erase(call, builder.getInt32(conversions));
  kernel.result.prints = true;
}

} // namespace

void record_messages(Kernel& kernel) {
  for (CallInst* call : calls_to(kernel, marker::trap)) record_trap(kernel, *call, lower::note_of(*call).str());
  for (CallInst* call : calls_to(kernel, marker::failed_assertion))
    record_trap(kernel, *call, describe_assertion(kernel, *call));
  for (CallInst* call : calls_to(kernel, marker::print)) record_print(kernel, *call);
}

} // namespace spoke::ptx
