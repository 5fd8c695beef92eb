// Says which address space a pointer is in: from its origins where they tell, and otherwise from its mark.
#include "frontend/lower/builtins.hpp"
#include "frontend/lower/ir.hpp"
#include "frontend/lower/marked_pointer.hpp"
#include "frontend/lower/passes.hpp"

using namespace llvm;

namespace spoke::lower {
namespace {

// To SYCL, a constant table is in global memory.
std::optional<Space> space_of_origin(const Value& origin) {
  if (isa<AllocaInst>(origin)) return private_space;
  if (isa<GlobalVariable>(origin)) return global_space;
  const auto argument = argument_of(origin);
  if (!argument) return std::nullopt;
  return is_local(argument->kind) ? local_space : global_space;
}

Value* answer(CallInst& query) {
  IRBuilder<> builder(&query);
  Value* pointer = query.getArgOperand(0);
  const auto wanted = static_cast<Space>(cast<ConstantInt>(query.getArgOperand(1))->getZExtValue());
  const auto origins = origins_of(pointer);
  // A null pointer stays null whatever the answer.
  const auto all_agree = [&](bool is_wanted) {
    return all_of(origins, [&](const Value* origin) {
      const auto space = space_of_origin(*origin);
      return isa<ConstantPointerNull>(origin) || (space && (space == wanted) == is_wanted);
    });
  };
  if (all_agree(true) || all_agree(false)) return builder.getInt1(all_agree(true));

  Value* mark = builder.CreateLShr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), mark_shift);
  Value* is_in_local = builder.CreateICmpEQ(mark, builder.getInt64(local_mark >> mark_shift));
  Value* is_in_private = builder.CreateICmpEQ(mark, builder.getInt64(private_mark >> mark_shift));
  if (wanted == global_space) return builder.CreateNot(builder.CreateOr(is_in_local, is_in_private));
  return wanted == local_space ? is_in_local : is_in_private;
}

} // namespace

void answer_space_queries(Function& function) {
  for (CallInst* call : all_of_kind<CallInst>(function))
    if (builtin_name(*call) == "is_in_space") replace_and_erase(*call, answer(*call));
}

} // namespace spoke::lower
