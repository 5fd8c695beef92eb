// Sub-groups of 32 are the warps.
#include "frontend/ptx/passes/exchange.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

/// Stands in for a driver's slow shuffles. Each word has a row of local memory, and a spare row lies on either side.
class Rows {
public:
  Rows(Kernel& kernel, const ThreadPlace& place, Builder& start)
      : place_(place), has_margins_(kernel.result.assumes_whole_warps),
        scratch_(lower::call_builtin(start, "group_scratch", start.getPtrTy(),
                                     start.getInt64(4 * (most_words(kernel) + 2)))) {}

  void publish(Builder& builder, CallInst& meeting) const {
    build_barrier(builder, lower::Scope::sub_group);
    for (auto [row, word] : enumerate(drop_begin(meeting.args(), 2)))
      builder.CreateStore(word, place_.own_element(builder, word->getType(), start_of(builder, row)));
    build_barrier(builder, lower::Scope::sub_group);
  }

  /// Loads at a fixed distance are whole vectors on a CPU, where any others are gathered.
  Value* peek(Builder& builder, CallInst& call, Value* holder, Value* own) const {
    llvm::Type* word = call.getType();
    Value* row = start_of(builder, first_number(call));
    const auto load = [&](Value* from, Value* index) {
      return builder.CreateLoad(word, builder.CreateInBoundsGEP(word, from, index));
    };
    const auto beside = [&](Value* distance) { return load(place_.own_element(builder, word, row), distance); };
    if (call.arg_size() == 2 || !has_margins_) return load(row, holder);
    Value *amount = call.getArgOperand(3), *other = nullptr;
    if (cast<ConstantInt>(call.getArgOperand(2))->equalsInt(marker::shifted)) {
      other = beside(amount);
    } else if (const auto* bit = dyn_cast<ConstantInt>(amount); bit != nullptr && bit->getValue().isPowerOf2()) {
      Value *below = beside(builder.CreateNeg(amount)), *above = beside(amount);
      other = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(place_.flat, amount)), above, below);
    } else {
      return load(row, holder);
    }
    return builder.CreateSelect(builder.CreateICmpEQ(call.getArgOperand(1), builder.CreateAnd(place_.flat, 31)), own,
                                other);
  }

private:
  Value* start_of(Builder& builder, unsigned row) const {
    return builder.CreateInBoundsGEP(builder.getInt32Ty(), scratch_,
                                     builder.CreateMul(place_.count, builder.getInt32(row + 1)));
  }

  const ThreadPlace& place_;
  bool has_margins_;
  Value* scratch_;
};

} // namespace

void use_sub_groups(Kernel& kernel) {
  Builder builder = kernel.at_start();
  IntegerType* word = builder.getInt32Ty();
  const ThreadPlace place(builder);
  std::optional<Rows> rows;
  if (kernel.options.slow_shuffles && most_words(kernel) != 0) rows.emplace(kernel, place, builder);
  // The vote, and then the words, of the latest meeting.
  SmallVector<AllocaInst*, 8> offered(1 + most_words(kernel));
  for (AllocaInst*& variable : offered) variable = lower::new_variable(kernel.function(), word);

  for (CallInst* call : calls_to(kernel, marker::waits)) {
    builder.SetInsertPoint(call);
    for (unsigned i = 1; i < call->arg_size(); ++i) builder.CreateStore(call->getArgOperand(i), offered[i - 1]);
    if (rows && call->arg_size() > 2) rows->publish(builder, *call);
    // A shuffle or a vote orders no memory.
    if (call->arg_size() < 2 || (call->arg_size() == 2 && isa<Constant>(call->getArgOperand(1))))
      build_barrier(builder,
                    lower::builtin_name(*call) == marker::barrier ? lower::Scope::work_group : lower::Scope::sub_group);
    call->eraseFromParent();
  }

  const auto peek = [&](CallInst& call) {
    Value *own = builder.CreateLoad(word, offered[1 + first_number(call)]), *lane = call.getArgOperand(1);
    Value* holder = builder.CreateOr(builder.CreateAnd(place.flat, ~31U), lane);
    Value* exists = kernel.result.assumes_whole_warps ? builder.getTrue() : builder.CreateICmpULT(holder, place.count);
    Value* found = rows ? rows->peek(builder, call, builder.CreateSelect(exists, holder, place.flat), own)
                        : lower::call_builtin(builder, "sub_group.shuffle", word, {own, lane});
    return builder.CreateSelect(exists, found, builder.getInt32(0));
  };
  for (CallInst* call : calls_to(kernel, marker::asks)) {
    builder.SetInsertPoint(call);
    const StringRef name = lower::builtin_name(*call);
    Value* answer = nullptr;
    if (name == marker::peek) {
      answer = peek(*call);
    } else if (name == marker::ballot) {
      Value* bit = builder.CreateShl(builder.CreateLoad(word, offered[0]), builder.CreateAnd(place.flat, 31));
      answer = lower::call_builtin(builder, "sub_group.reduce.iadd", word, bit);
    } else {
      answer = kernel.result.assumes_whole_warps ? builder.getInt32(~0U) : place.existing_lanes(builder);
    }
    lower::replace_and_erase(*call, answer);
  }
}

} // namespace spoke::ptx
