// What the writers of instructions share while one kernel is written.
#pragma once

#include "spirv/opencl_c/identifiers.hpp"
#include "spirv/opencl_c/spelling.hpp"
#include "spirv/opencl_c/statement.hpp"
#include "spirv/target.hpp"

#include <utility>

namespace spoke::spirv::opencl_c {

/// What the kernels of one source text share.
struct Program {
  const Module& module;
  const Target& target;
  Spelling spelling{module};
  Identifiers identifiers{};
  /// The addresses of program-scope constants.
  std::unordered_map<Id, Expression> constants{};
  /// To be enabled by pragmas.
  std::set<std::string> extensions{};
  /// Those whose functions are called.
  FastPaths fast_paths{};
  bool needs_opencl_c_2 = false;
  bool uses_assume = false;
};

/// Gives each value an expression and collects the statements of the current block.
///
/// A value with one use waits, to be folded into that use. It becomes a variable instead if the block ends first, if
/// a barrier comes first, or if it reads memory and any other effect comes first.
class Context {
public:
  Context(Program& program, const Function& function);

  Program& program;
  const Module& module;
  Spelling& spelling;
  Identifiers identifiers;
  Variables variables;

  /// Call before each instruction.
  void begin(const Instruction& instruction);

  Expression value(Id id);
  Expression value(Id id, bool is_signed) { return spelling.with_sign(value(id), is_signed); }
  /// A variable or a constant, for an operand that is written twice or that C would evaluate only sometimes.
  Expression stable(Id id);
  Expression stable(Id id, bool is_signed) { return spelling.with_sign(stable(id), is_signed); }
  bool is_used(Id id) const { return uses_.contains(id); }

  /// The current instruction's result.
  void define(Expression result);
  void define_load(Expression result);
  /// The same, for an instruction that must run exactly here.
  void define_effect(Expression result);
  /// The same, as a variable, which later statements of this instruction may change.
  Expression define_variable(Expression result);
  /// A variable for a part of the current instruction.
  Expression temporary(const Expression& value);
  void effect(std::string text);
  /// Makes each waiting value a variable.
  void flush();

  /// Every use repeats the expression, which must read no variable.
  void bind(Id id, Expression expression) { values_[id] = {std::move(expression)}; }
  /// A variable that the caller assigns. Without an id, one is made.
  Id declare(Id id, Id type, bool is_signed);

  /// A statement with the current instruction's line and all that it has read so far.
  Statement statement(Statement::Kind kind, std::string text, Id variable = {}) const;
  Statements take_statements() { return std::exchange(statements_, {}); }

private:
  struct Value {
    Expression expression;
    std::vector<Id> reads{};
    bool reads_memory = false;
    SourceLine line{};
  };

  void make_variable(Id id);
  void flush_loads();

  std::unordered_map<Id, unsigned> uses_;
  std::unordered_map<Id, Value> values_;
  std::vector<Id> waiting_;
  Statements statements_;
  Word next_temporary_;

  Id result_;
  Id result_type_;
  SourceLine line_;
  std::vector<Id> reads_;
  bool reads_memory_ = false;
};

} // namespace spoke::spirv::opencl_c
