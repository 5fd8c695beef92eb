// The local memory through which lanes exchange words where there are no warps.
//
// There are two copies of each array, used in alternate rounds, so one barrier a round is enough.
#pragma once

#include "frontend/ptx/passes/passes.hpp"

namespace spoke::ptx {

/// A thread's place and the block's size, computed where the builder is.
struct ThreadPlace {
  explicit ThreadPlace(Builder& builder);
  /// The lanes that the thread's warp has.
  Value* existing_lanes(Builder& builder) const;
  /// Of an array with an element for each thread.
  Value* own_element(Builder& builder, llvm::Type* element, Value* array) const;

  Value *flat, *count;
};

void build_barrier(Builder& builder, lower::Scope scope);

/// The Status of a thread that waits there, with its vote.
Value* status_at(Builder& builder, const llvm::CallInst& meeting);

/// The most words that any meeting offers.
unsigned most_words(Kernel& kernel);

class Exchange {
public:
  Exchange(Kernel& kernel, bool has_warps);

  /// Starts a round.
  void advance(Builder& builder) const;
  Value* round(Builder& builder) const;
  void publish(Builder& builder, Value* status, Value* mask, llvm::ArrayRef<Value*> words) const;
  /// The answers to marker::peek, and to the other markers that ask.
  Value* peek(llvm::CallInst& call) const;
  Value* lanes(Builder& builder, llvm::StringRef question) const;

  Value* masks(Builder& builder) const { return array(builder, 0); }
  Value* statuses(Builder& builder) const;
  Value* stamps(Builder& builder) const;
  const ThreadPlace& place() const { return place_; }

private:
  Value* array(Builder& builder, unsigned index) const;
  Value* status_bytes(Builder& builder) const;
  Value* start_of_array(Builder& builder, unsigned index) const;
  Value* copy_in_use(Builder& builder, Value* start, Value* size) const;

  Builder start_;
  ThreadPlace place_;
  /// The masks, and then the words.
  unsigned arrays_;
  Value* scratch_;
  llvm::AllocaInst* round_;
};

} // namespace spoke::ptx
