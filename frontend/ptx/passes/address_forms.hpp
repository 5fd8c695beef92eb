// Writes each integer as base + stride * %tid.x + rest.
#pragma once

#include "frontend/ptx/passes/passes.hpp"

namespace spoke::ptx {

struct Form {
  /// A pointer that is there from the kernel's start, or null.
  Value* base = nullptr;
  /// It is made from several pointers, or in a way that hides which.
  bool is_mixed = false;
  /// Holds modulo 2^32.
  std::int32_t stride = 0;

  bool operator==(const Form&) const = default;
};

class AddressForms {
public:
  struct Roots {
    /// The pointer that a 64-bit value is, apart from a constant; or null.
    std::function<Value*(Value& value, std::int64_t& constant)> base_of;
    /// A value of unknown origin may be a pointer too.
    bool suspects_all = false;
    bool finds_strides = false;
  };

  AddressForms(llvm::Function& function, Roots roots);

  Form of(Value* value) const;
  /// The rest, in 32 bits if strides are found and otherwise in 64. It is there wherever the value is.
  Value* rest_of(Value* value);

private:
  std::optional<Form> known(Value* value) const;
  std::optional<Form> derive(llvm::Instruction& instruction) const;
  std::optional<Form> merge(llvm::Instruction& choice) const;
  Form of_operation(llvm::Instruction& operation, Form left, Form right) const;
  bool settle(llvm::Instruction& choice);
  Value* rebuild(llvm::Instruction& instruction);
  Value* rest_as(Builder& builder, Value* value, Form form);
  Value* without(Builder& builder, Value* value, Form form) const;

  llvm::Function& function_;
  Roots roots_;
  llvm::IntegerType* rest_type_;
  llvm::DenseMap<Value*, Form> forms_;
  /// Phis and selects whose operands disagree.
  llvm::DenseSet<Value*> mixed_, strideless_;
  llvm::DenseMap<Value*, Value*> rests_;
};

} // namespace spoke::ptx
