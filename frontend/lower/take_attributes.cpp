// Moves the kernel attributes, which inlining has brought along as calls, into the manifest.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

// No device has a size past the limit, so larger ones need not be told apart.
std::uint32_t size_operand(const CallInst& call, unsigned index, StringRef name) {
  const auto* size = cast<ConstantInt>(call.getArgOperand(index));
  if (size->isZero() || (size->isNegative() && size->getBitWidth() == 32 && size->getSExtValue() < -1))
    throw Refusal(call, "gives the attribute " + name.str() + " a size that is not positive");
  return size->getLimitedValue(UINT32_MAX);
}

void check_count(const CallInst& call, StringRef name, unsigned most) {
  if (call.arg_empty() || call.arg_size() > most)
    throw Refusal(call, "gives the attribute " + name.str() + " " + std::to_string(call.arg_size()) +
                            " arguments, but it takes " + (most == 1 ? "1" : "1 to " + std::to_string(most)));
}

template <class Size> void require(Size& kept, const Size& given, const CallInst& call, StringRef name) {
  if (kept != Size{} && kept != given) throw Refusal(call, "has two different values for the attribute " + name.str());
  kept = given;
}

void take(const CallInst& call, StringRef name, spirv::Manifest& manifest) {
  if (name == "reqd_work_group_size") {
    check_count(call, name, 3);
    std::array<std::uint32_t, 3> size{1, 1, 1};
    for (unsigned i = 0; i < call.arg_size(); ++i) size[call.arg_size() - 1 - i] = size_operand(call, i, name);
    require(manifest.required_group_size, size, call, name);
  } else if (name == "reqd_sub_group_size") {
    check_count(call, name, 1);
    require(manifest.required_sub_group_size, size_operand(call, 0, name), call, name);
  } else if (name == "device_has") {
    manifest.required_aspects |= cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
  }
}

} // namespace

void take_attributes(Function& function, spirv::Manifest& manifest) {
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    StringRef name = builtin_name(*call);
    if (name == "prints")
      manifest.add(spirv::Feature::prints);
    else if (name.consume_front("attribute."))
      take(*call, name, manifest);
    else
      continue;
    call->eraseFromParent();
  }
}

} // namespace spoke::lower
