// Each captured scalar that the kernel reads becomes an argument of its own, and a pointer a pointer argument.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/closure.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

using spirv::ArgumentKind;

bool is_argument_type(const Type& type) {
  return type.isPointerTy() || type.isHalfTy() || type.isFloatTy() || type.isDoubleTy() ||
         (type.isIntegerTy() && is_legal_width(type.getIntegerBitWidth()));
}

} // namespace

Value* read_closure(IRBuilderBase& builder, const ClosureLayout& closure, Type* type, std::uint32_t offset) {
  const std::uint32_t word = offset / 8 * 8;
  const auto found = closure.pointer_words.find(word);
  if (found == closure.pointer_words.end()) {
    if (type->isPointerTy())
      return builder.CreateIntToPtr(call_argument(builder, builder.getInt64Ty(), ArgumentKind::maybe_pointer, word),
                                    type);
    // OpenCL has no half arguments without an extension.
    Type* passed = type->isHalfTy() ? builder.getInt16Ty() : type;
    return builder.CreateBitCast(call_argument(builder, passed, ArgumentKind::value, offset), type);
  }
  // The runtime may replace a pointer, so all views of its word come from the one argument.
  Value* whole = found->second == WordKind::pointer
                     ? call_argument(builder, builder.getPtrTy(), ArgumentKind::pointer, word)
                     : call_argument(builder, builder.getInt64Ty(), ArgumentKind::maybe_pointer, word);
  if (type->isPointerTy()) return builder.CreateBitOrPointerCast(whole, type);
  Value* bits = builder.CreateBitOrPointerCast(whole, builder.getInt64Ty());
  if (offset != word) bits = builder.CreateLShr(bits, 8 * (offset - word));
  return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(type->getScalarSizeInBits())), type);
}

bool closure_is_only_read(Value* closure) {
  return all_of(final_uses_of(closure), [](const Use* use) {
    const User* user = use->getUser();
    return isa<LoadInst, ICmpInst>(user) || (isa<MemTransferInst>(user) && use->getOperandNo() == 1);
  });
}

void read_closure_as_arguments(const Root& root) {
  Argument* closure = root.function->getArg(0);
  if (!root.is_kernel || !closure_is_only_read(closure)) return;
  const DataLayout& layout = root.function->getDataLayout();
  for (const Use* use : final_uses_of(closure)) {
    auto* load = dyn_cast<LoadInst>(use->getUser());
    if (!load || !is_argument_type(*load->getType())) continue;
    APInt offset(64, 0);
    if (load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true) != closure) continue;
    const std::uint64_t size = layout.getTypeStoreSize(load->getType());
    if (offset.uge(root.closure.size) || offset.getZExtValue() + size > root.closure.size || offset.urem(size) != 0)
      continue;
    IRBuilder<> builder(load);
    replace_and_erase(*load, read_closure(builder, root.closure, load->getType(), offset.getZExtValue()));
  }
}

} // namespace spoke::lower
