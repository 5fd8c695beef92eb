// A driver can vectorise an access, and Spoke can tell which allocations a kernel reaches, only through pointers.
#include "frontend/ptx/passes/address_forms.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

class Bases {
public:
  explicit Bases(Kernel& kernel) : kernel_(kernel) {
    Builder start = kernel.at_start();
    shared = lower::call_builtin(start, "local_memory", start.getPtrTy());
  }

  /// With `guesses`, any 64-bit parameter is taken for a pointer.
  Value* of(Value& value, std::int64_t& constant, bool guesses) {
    Value* source = &value;
    if (auto* conversion = dyn_cast<PtrToIntInst>(&value)) {
      APInt offset(64, 0);
      source = conversion->getOperand(0)->stripAndAccumulateConstantOffsets(kernel_.function().getDataLayout(), offset,
                                                                            true);
      constant = offset.getSExtValue();
      if (is_own(source)) return source;
      if (lower::builtin_name(*source) == "local_memory") return shared;
    }
    const auto offset = closure_offset(kernel_, *source);
    const auto& words = kernel_.root.closure.pointer_words;
    if (!offset || !words.contains(*offset) || (!guesses && words.at(*offset) != lower::WordKind::pointer))
      return nullptr;
    Value*& pointer = parameters_[*offset];
    if (pointer == nullptr) pointer = kernel_.read_closure(shared->getType(), *offset);
    return pointer;
  }

  static bool is_own(const Value* base) { return isa_and_present<AllocaInst, llvm::Argument>(base); }

  void erase_unused() {
    for (Value* pointer : make_second_range(parameters_)) RecursivelyDeleteTriviallyDeadInstructions(pointer);
  }

  Value* shared;

private:
  Kernel& kernel_;
  std::map<std::uint32_t, Value*> parameters_;
};

AddressForms find_forms(Kernel& kernel, Bases& bases, bool guesses, bool finds_strides) {
  return {kernel.function(),
          {[&bases, guesses](Value& value, std::int64_t& constant) { return bases.of(value, constant, guesses); },
           guesses, finds_strides}};
}

/// A parameter is a pointer if an address is made of it and of nothing else that could be one.
void find_pointer_parameters(Kernel& kernel, Bases& bases) {
  const AddressForms forms = find_forms(kernel, bases, true, false);
  for (CallInst* call :
       calls_to(kernel, [](StringRef name) { return name == marker::address || name == marker::global; })) {
    const bool is_hint = call->arg_size() == 1;
    const bool may_be_global =
        is_hint || is_contained({Space::generic, Space::global}, static_cast<Space>(first_number(*call)));
    Value* base = forms.of(call->getArgOperand(call->arg_size() - 1)).base;
    if (const auto offset = base != nullptr && may_be_global ? closure_offset(kernel, *base) : std::nullopt)
      kernel.root.closure.pointer_words[*offset] = lower::WordKind::pointer;
    if (is_hint) call->eraseFromParent();
  }
}

/// Only the rest wraps at 32 bits, so the driver sees that neighbouring threads reach neighbouring elements.
Value* short_offset(Builder& builder, Value* base, Value* rest, std::int32_t stride) {
  using namespace PatternMatch;
  std::int64_t constant = 0;
  const APInt* term = nullptr;
  for (Value* inner = nullptr;
       match(rest, m_Add(m_Value(inner), m_APInt(term))) && std::abs(constant + term->getSExtValue()) < 1 << 20;
       rest = inner)
    constant += term->getSExtValue();
  Value* pointer = builder.CreatePtrAdd(base, builder.CreateSExt(rest, builder.getInt64Ty()));
  if (stride != 0) {
    Value* thread = builder.CreateZExt(
        marker::call_pure(builder, marker::thread, builder.getInt32Ty(), builder.getInt32(0)), builder.getInt64Ty());
    pointer = builder.CreatePtrAdd(pointer, builder.CreateNSWMul(thread, builder.getInt64(stride)));
  }
  return builder.CreatePtrAdd(pointer, builder.getInt64(constant));
}

/// Each use gets its own pointer, so that only integers are kept while a thread waits.
void replace_uses(CallInst& call, function_ref<Value*(Builder&)> make_pointer) {
  for (Use& use : make_early_inc_range(call.uses())) {
    Builder builder(isa<PHINode>(use.getUser()) ? &call : cast<llvm::Instruction>(use.getUser()));
    use.set(make_pointer(builder));
  }
  call.eraseFromParent();
}

} // namespace

std::optional<std::uint32_t> closure_offset(const Kernel& kernel, const Value& value) {
  const auto* load = dyn_cast<LoadInst>(&value);
  APInt offset(64, 0);
  if (load == nullptr || load->getPointerOperand()->stripAndAccumulateConstantOffsets(
                             load->getDataLayout(), offset, true) != kernel.function().getArg(0))
    return std::nullopt;
  return offset.getLimitedValue(UINT32_MAX);
}

void recover_pointers(Kernel& kernel, bool only_own) {
  Bases bases(kernel);
  if (!only_own) find_pointer_parameters(kernel, bases);
  AddressForms whole = find_forms(kernel, bases, false, false), split = find_forms(kernel, bases, false, true);
  for (CallInst* call : calls_to(kernel, marker::address)) {
    Value* address = call->getArgOperand(1);
    const bool is_offset = static_cast<Space>(first_number(*call)) == Space::shared;
    const Form form = split.of(address);
    Value* base = is_offset ? bases.shared : form.base;
    if (only_own && !Bases::is_own(base)) continue;
    const bool is_small = base == bases.shared || (kernel.options.assumes && base != nullptr && !Bases::is_own(base));
    kernel.result.assumes_small_allocations |= is_small && base != bases.shared;
    replace_uses(*call, [&](Builder& builder) {
      if (base == nullptr) return builder.CreateIntToPtr(address, call->getType());
      if (is_offset && form.base != nullptr) return builder.CreatePtrAdd(base, address);
      return is_small ? short_offset(builder, base, split.rest_of(address), form.stride)
                      : builder.CreatePtrAdd(base, whole.rest_of(address));
    });
  }
  bases.erase_unused();
}

} // namespace spoke::ptx
