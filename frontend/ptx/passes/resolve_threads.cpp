// A block is a work-group of the same shape, or of one row if its own rows would split the sub-groups.
#include "frontend/ptx/passes/passes.hpp"

using namespace llvm;

namespace spoke::ptx {

void resolve_threads(Kernel& kernel) {
  const bool is_flat = kernel.result.is_flat;
  std::array<Value*, 3> threads{}, sizes{};
  for (unsigned d = 0; is_flat && d < 3; ++d)
    sizes[d] = kernel.read_closure(IntegerType::get(kernel.function().getContext(), 32),
                                   kernel.signature.hidden_offset() + offsetof(HiddenArguments, block) + 4 * d);
  Builder builder = kernel.at_start();
  if (is_flat) builder.SetInsertPoint(cast<llvm::Instruction>(sizes[0])->getNextNode());
  const auto ask = [&](StringRef name, unsigned dimension) {
    return builder.CreateTrunc(lower::call_builtin(builder, name, builder.getInt64Ty(), builder.getInt32(dimension)),
                               builder.getInt32Ty(), "", true, true);
  };
  if (is_flat) {
    Value *flat = ask("local_id", 0), *row = builder.CreateUDiv(flat, sizes[0]);
    threads = {builder.CreateURem(flat, sizes[0]), builder.CreateURem(row, sizes[1]),
               builder.CreateUDiv(row, sizes[1])};
  } else {
    for (unsigned d = 0; d < 3; ++d)
      std::tie(threads[d], sizes[d]) = std::pair{ask("local_id", d), ask("local_size", d)};
    if (kernel.result.assumes_whole_warps) sizes[0] = builder.CreateAnd(sizes[0], ~31U);
  }
  for (CallInst* call : calls_to(kernel, marker::thread)) lower::replace_and_erase(*call, threads[first_number(*call)]);
  for (CallInst* call : calls_to(kernel, marker::block_size))
    lower::replace_and_erase(*call, sizes[first_number(*call)]);
}

} // namespace spoke::ptx
