// Where the whole block is together, a barrier serves for a warp's meeting too.
#include "frontend/ptx/passes/exchange.hpp"

using namespace llvm;

namespace spoke::ptx {

void use_barriers(Kernel& kernel) {
  const std::vector<CallInst*> questions = calls_to(kernel, marker::asks);
  const bool has_ballots = !calls_to(kernel, marker::ballot).empty();
  std::optional<Exchange> exchange;
  if (!questions.empty()) exchange.emplace(kernel, true);
  for (CallInst* call : calls_to(kernel, marker::waits)) {
    Builder builder(call);
    if (exchange && lower::builtin_name(*call) == marker::meet) {
      exchange->advance(builder);
      exchange->publish(builder, has_ballots ? status_at(builder, *call) : nullptr, nullptr,
                        SmallVector<Value*, 8>(drop_begin(call->args(), 2)));
    }
    build_barrier(builder, lower::Scope::work_group);
    call->eraseFromParent();
  }
  for (CallInst* call : questions) {
    Builder builder(call);
    const StringRef name = lower::builtin_name(*call);
    lower::replace_and_erase(*call, name == marker::peek     ? exchange->peek(*call)
                                    : name == marker::ballot ? exchange->lanes(builder, name)
                                                             : exchange->place().existing_lanes(builder));
  }
}

} // namespace spoke::ptx
