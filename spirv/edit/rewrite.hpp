// Replaces single instructions by sequences, which may hold branches.
#pragma once

#include "spirv/builder.hpp"
#include "spirv/values.hpp"

namespace spoke::spirv {

class Rewriter : public Builder {
public:
  /// Returns false to keep the instruction, after whatever it has emitted. If it returns true, what it has emitted
  /// must define the instruction's result, and the builder must be in the block where the code goes on.
  using Rule = std::function<bool(Rewriter&, const Instruction&)>;

  /// Offers the rule each instruction but the phis, once.
  static void run(Module& module, Function& function, const Rule& rule);
  static void run(Module& module, const Rule& rule);

  /// Of a value that the function had before this run, or of a global.
  Id type_of(Id value) const { return types_.of(value); }
  /// A new block, after those made so far. It does not move the builder.
  Block& add_block(Id label = {});
  /// A new Function variable.
  Id add_variable(Id pointee) { return add_local_variable(module(), function_, pointee); }
  /// Defines the instruction's result as another value.
  void forward(const Instruction& instruction, Id value) {
    emit(Op::OpCopyObject, instruction.type, {value}, instruction.result);
  }

private:
  Rewriter(Module& module, Function& function) : Builder(module), function_(function), types_(module, function) {}

  Function& function_;
  ValueTypes types_;
  std::list<Block>::iterator next_original_;
};

} // namespace spoke::spirv
