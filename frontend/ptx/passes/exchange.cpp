// Lays the exchange out in the group's scratch memory: the statuses, the arrays of words, and the stamps.
#include "frontend/ptx/passes/exchange.hpp"

#include "frontend/ptx/library/modes.hpp"

using namespace llvm;

namespace spoke::ptx {

ThreadPlace::ThreadPlace(Builder& builder) : flat(builder.getInt32(0)), count(builder.getInt32(1)) {
  for (const unsigned dimension : {2, 1, 0}) {
    const auto ask = [&](StringRef name) {
      return builder.CreateTrunc(lower::call_builtin(builder, name, builder.getInt64Ty(), builder.getInt32(dimension)),
                                 builder.getInt32Ty());
    };
    Value* extent = ask("local_size");
    flat = builder.CreateNSWAdd(builder.CreateNSWMul(flat, extent), ask("local_id"));
    count = builder.CreateNSWMul(count, extent);
  }
}

Value* ThreadPlace::existing_lanes(Builder& builder) const {
  Value* left = builder.CreateSub(count, builder.CreateAnd(flat, ~31U));
  Value* some = builder.CreateNot(builder.CreateShl(builder.getInt32(~0U), builder.CreateAnd(left, 31)));
  return builder.CreateSelect(builder.CreateICmpULT(left, builder.getInt32(32)), some, builder.getInt32(~0U));
}

Value* ThreadPlace::own_element(Builder& builder, llvm::Type* element, Value* array) const {
  // A driver sees that the elements are neighbours only if its own 64-bit id is added last.
  Value* x = lower::call_builtin(builder, "local_id", builder.getInt64Ty(), builder.getInt32(0));
  Value* row = builder.CreateSub(flat, builder.CreateTrunc(x, builder.getInt32Ty()));
  return builder.CreateInBoundsGEP(element, builder.CreateInBoundsGEP(element, array, row), x);
}

void build_barrier(Builder& builder, lower::Scope scope) {
  Value* number = builder.getInt32(to_underlying(scope));
  lower::call_builtin(builder, "barrier", builder.getVoidTy(), {number, number});
}

Value* status_at(Builder& builder, const CallInst& meeting) {
  return builder.CreateAdd(builder.CreateMul(meeting.getArgOperand(1), builder.getInt32(voted)),
                           builder.getInt32(at_meeting));
}

unsigned most_words(Kernel& kernel) {
  unsigned most = 0;
  for (const CallInst* call : calls_to(kernel, marker::meet)) most = std::max(most, call->arg_size() - 2);
  return most;
}

Exchange::Exchange(Kernel& kernel, bool has_warps)
    : start_(kernel.at_start()), place_(start_), arrays_(has_warps ? 1 + std::max(most_words(kernel), 1U) : 0),
      // The scratch has room for one more thread, so 4 bytes each hold the statuses, their padding and the stamps.
      scratch_(lower::call_builtin(start_, "group_scratch", start_.getPtrTy(), start_.getInt64(8 * arrays_ + 4))),
      round_(lower::new_variable(kernel.function(), start_.getInt32Ty())) {
  start_.CreateStore(start_.getInt32(0), round_);
}

Value* Exchange::round(Builder& builder) const { return builder.CreateLoad(builder.getInt32Ty(), round_); }
void Exchange::advance(Builder& builder) const {
  builder.CreateStore(builder.CreateAdd(round(builder), builder.getInt32(1)), round_);
}

Value* Exchange::status_bytes(Builder& builder) const {
  return arrays_ == 0 ? builder.getInt32(0)
                      : builder.CreateAnd(builder.CreateAdd(place_.count, builder.getInt32(7)), ~7U);
}

Value* Exchange::start_of_array(Builder& builder, unsigned index) const {
  return builder.CreateAdd(builder.CreateShl(status_bytes(builder), 1),
                           builder.CreateMul(place_.count, builder.getInt32(8 * index)));
}

Value* Exchange::copy_in_use(Builder& builder, Value* start, Value* size) const {
  Value* offset = builder.CreateAdd(start, builder.CreateMul(builder.CreateAnd(round(builder), 1), size));
  return builder.CreateInBoundsPtrAdd(scratch_, builder.CreateSExt(offset, builder.getInt64Ty()));
}

Value* Exchange::array(Builder& builder, unsigned index) const {
  return copy_in_use(builder, start_of_array(builder, index), builder.CreateShl(place_.count, 2));
}
Value* Exchange::statuses(Builder& builder) const {
  return copy_in_use(builder, builder.getInt32(0), status_bytes(builder));
}

Value* Exchange::stamps(Builder& builder) const {
  Value* warps = builder.CreateLShr(builder.CreateAdd(place_.count, builder.getInt32(31)), 5);
  return copy_in_use(builder, start_of_array(builder, arrays_),
                     builder.CreateAdd(warps, builder.getInt32(first_warp_stamp)));
}

void Exchange::publish(Builder& builder, Value* status, Value* mask, ArrayRef<Value*> words) const {
  const auto store = [&](Value* value, Value* array) {
    builder.CreateStore(value, place_.own_element(builder, value->getType(), array));
  };
  if (status != nullptr) store(builder.CreateTrunc(status, builder.getInt8Ty()), statuses(builder));
  if (mask != nullptr) store(mask, masks(builder));
  for (auto [i, word] : enumerate(words)) store(word, array(builder, 1 + i));
}

Value* Exchange::peek(CallInst& call) const {
  Builder builder(&call);
  Value* holder = builder.CreateOr(builder.CreateAnd(place_.flat, ~31U), call.getArgOperand(1));
  Value* exists = builder.CreateICmpULT(holder, place_.count);
  Value* word = builder.CreateInBoundsGEP(call.getType(), array(builder, 1 + first_number(call)),
                                          builder.CreateSelect(exists, holder, place_.flat));
  return builder.CreateSelect(exists, builder.CreateLoad(call.getType(), word), builder.getInt32(0));
}

Value* Exchange::lanes(Builder& builder, StringRef question) const {
  if (question == marker::active)
    return call_library(builder, "active", {statuses(builder), masks(builder), place_.flat, place_.count});
  return call_library(builder, question == marker::ballot ? "ballot" : "members",
                      {statuses(builder), place_.flat, place_.count});
}

} // namespace spoke::ptx
