// A kernel's specialisation constants are captures that the runtime adds, and so become arguments like the others.
// An external function does not know its kernel's closure, and looks them up in the launch's data.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <spoke/detail/launch_data.hpp>

#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace spoke::lower {
namespace {

using detail::hidden_captures;

bool needs_hidden_captures(const Instruction& instruction) {
  return is_contained({"launch_data", "group_variables", "specialization", "external"}, builtin_name(instruction));
}

StringRef constant_named_by(const CallInst& call) {
  const auto* id = dyn_cast<GlobalVariable>(call.getArgOperand(0));
  if (!id) throw Refusal(call, "reads a specialization_id that is not a variable of its own; define it on its own");
  return id->getName();
}

// Salted, as file-local constants of one name may differ.
std::uint64_t key_of(const Root& root, const CallInst& call) {
  return xxh3_64bits((root.symbol + " " + constant_named_by(call)).str());
}

std::uint32_t place_constant(Root& root, const CallInst& call, spirv::Manifest& manifest) {
  const StringRef name = constant_named_by(call);
  if (const auto known = std::ranges::find(manifest.specializations, name, &spirv::Specialization::symbol);
      known != manifest.specializations.end())
    return known->offset;
  const auto number = [&](unsigned index) -> std::uint32_t {
    return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
  };
  spirv::Specialization constant{name.str(), key_of(root, call), 0, number(1)};
  if (root.is_kernel) {
    constant.offset = alignTo(root.closure.size, std::max(number(2), 8U));
    root.closure.size = constant.offset + constant.size;
    root.closure.alignment = std::max(root.closure.alignment, number(2));
  }
  manifest.specializations.push_back(constant);
  return constant.offset;
}

Value* resolve(Root& root, CallInst& call, spirv::Manifest& manifest) {
  const StringRef name = builtin_name(call);
  IRBuilder<> builder(&call);
  Value* closure = root.function->getArg(0);
  const auto hidden = [&](std::size_t member) {
    return builder.CreateLoad(call.getType(), at_offset(builder, closure, root.closure.hidden_offset + member));
  };
  if (name == "specialization_key") return builder.getInt64(key_of(root, call));
  if (name == "specialization") {
    const std::uint32_t offset = place_constant(root, call, manifest);
    return root.is_kernel ? at_offset(builder, closure, offset) : Constant::getNullValue(call.getType());
  }
  if (name == "group_variables") return hidden(offsetof(hidden_captures, group_variables));
  if (name != "launch_data") return nullptr;
  return root.is_kernel ? static_cast<Value*>(hidden(offsetof(hidden_captures, data)))
                        : call_argument(builder, call.getType(), spirv::ArgumentKind::pointer);
}

} // namespace

void add_hidden_captures(Root& root, spirv::Manifest& manifest) {
  if (none_of(instructions(*root.function), needs_hidden_captures)) return;
  if (ClosureLayout& closure = root.closure; root.is_kernel) {
    manifest.hidden_offset = closure.hidden_offset = alignTo(closure.size, alignof(hidden_captures));
    closure.pointer_words[closure.hidden_offset + offsetof(hidden_captures, data)] = WordKind::pointer;
    closure.size = closure.hidden_offset + sizeof(hidden_captures);
    closure.alignment = std::max<std::uint32_t>(closure.alignment, alignof(hidden_captures));
  }
  for (CallInst* call : all_of_kind<CallInst>(*root.function))
    if (Value* result = resolve(root, *call, manifest)) replace_and_erase(*call, result);
}

} // namespace spoke::lower
