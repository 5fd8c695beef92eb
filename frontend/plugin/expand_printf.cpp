// A device has no variadic calls, so each argument of a printf becomes a call into library/print.cpp.
#include "frontend/lower/ir.hpp"
#include "frontend/plugin/prepare_for_device.hpp"

#include <spoke/detail/launch_data.hpp>

using namespace llvm;

namespace spoke::plugin {
namespace {

using detail::message_kind;

// C passes a float as a double, which the device may not have.
Value* before_promotion(IRBuilderBase& builder, Value* value) {
  auto* widened = dyn_cast<FPExtInst>(value);
  return widened ? builder.CreateFPExt(widened->getOperand(0), builder.getFloatTy()) : value;
}

message_kind kind_of(const Type& type) {
  if (type.isIntegerTy()) return type.getIntegerBitWidth() <= 32 ? message_kind::int32 : message_kind::int64;
  return type.isFloatTy() ? message_kind::float32 : message_kind::float64;
}

bool is_printable(const Type& type) {
  return type.isPointerTy() || type.isDoubleTy() || (type.isIntegerTy() && type.getIntegerBitWidth() <= 64);
}

} // namespace

bool expand_printf(CallInst& call, FindInLibrary library) {
  // _FORTIFY_SOURCE puts a flag before the format.
  const unsigned first = call.getFunctionType()->getNumParams();
  Value* format = call.getArgOperand(first - 1);
  for (unsigned i = first; i < call.arg_size(); ++i)
    if (!is_printable(*call.getArgOperand(i)->getType()) || call.isByValArgument(i)) return false;

  IRBuilder<> builder(&call);
  for (unsigned i = first; i < call.arg_size(); ++i) {
    Value* value = before_promotion(builder, call.getArgOperand(i));
    const Type& type = *value->getType();
    if (type.isPointerTy()) {
      builder.CreateCall(library("spoke_print_pointer"), {format, builder.getInt32(i - first), value});
      continue;
    }
    Value* bits = builder.CreateBitCast(value, builder.getIntNTy(type.getScalarSizeInBits()));
    builder.CreateCall(library("spoke_print_value"),
                       {builder.getInt8(to_underlying(kind_of(type))), builder.CreateZExt(bits, builder.getInt64Ty())});
  }
  lower::replace_and_erase(call, builder.CreateCall(library("spoke_print_format"), format));
  return true;
}

} // namespace spoke::plugin
