// Folds values into expressions, or gives them variables.
#include "spirv/opencl_c/context.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

/// Keeps rows readable, and brackets far from a compiler's limit.
constexpr std::size_t longest_folded_text = 72;

} // namespace

Context::Context(Program& program, const Function& function)
    : program(program), module(program.module), spelling(program.spelling), identifiers(program.identifiers),
      next_temporary_(module.bound()) {
  for (const Block& block : function.blocks)
    for (const Instruction& instruction : block.instructions)
      for (const Operand& operand : instruction.operands)
        if (operand.is_id) ++uses_[operand.id()];
  for (const auto& [id, address] : program.constants) bind(id, address);
}

void Context::begin(const Instruction& instruction) {
  result_ = instruction.result;
  result_type_ = instruction.type;
  line_ = instruction.line;
  reads_.clear();
  reads_memory_ = false;
}

Expression Context::value(Id id) {
  const auto found = values_.find(id);
  if (found == values_.end()) return spelling.constant(id);
  const Value& value = found->second;
  std::erase(waiting_, id);
  reads_.insert(reads_.end(), value.reads.begin(), value.reads.end());
  reads_memory_ |= value.reads_memory;
  return value.expression;
}

Expression Context::stable(Id id) {
  if (std::erase(waiting_, id) != 0) make_variable(id);
  return value(id);
}

void Context::define(Expression result) {
  result.type = result_type_;
  const bool can_fold = is_used(result_) && uses_.at(result_) == 1 && result.text.size() <= longest_folded_text;
  values_[result_] = {std::move(result), reads_, reads_memory_, line_};
  can_fold ? waiting_.push_back(result_) : make_variable(result_);
}

void Context::define_load(Expression result) {
  // In a statement of its own, it keeps its own line.
  if (program.target.source_lines && line_.file) return (void)define_variable(std::move(result));
  reads_memory_ = true;
  define(std::move(result));
}

void Context::define_effect(Expression result) {
  if (!is_used(result_)) return effect(result.text);
  flush_loads();
  define_variable(std::move(result));
}

Expression Context::define_variable(Expression result) {
  result.type = result_type_;
  values_[result_] = {std::move(result), reads_, false, line_};
  make_variable(result_);
  return value(result_);
}

Expression Context::temporary(const Expression& value) {
  const Id id = declare({}, value.type, value.is_signed);
  statements_.push_back(statement(Statement::Kind::definition, value.text, id));
  return this->value(id);
}

void Context::effect(std::string text) {
  flush_loads();
  statements_.push_back(statement(Statement::Kind::plain, std::move(text)));
}

void Context::flush() {
  for (const Id id : std::exchange(waiting_, {})) make_variable(id);
}

void Context::flush_loads() {
  for (const Id id : std::exchange(waiting_, {}))
    values_.at(id).reads_memory ? make_variable(id) : waiting_.push_back(id);
}

Id Context::declare(Id id, Id type, bool is_signed) {
  if (!id) id = Id{next_temporary_++};
  const Variable& variable =
      variables[id] = {spelling.value_type(type, is_signed), identifiers.variable(module.name(id))};
  values_[id] = {Expression{variable.name}.typed(type, is_signed), {id}};
  return id;
}

void Context::make_variable(Id id) {
  Value value = std::move(values_.at(id));
  declare(id, value.expression.type, value.expression.is_signed);
  statements_.push_back(
      {Statement::Kind::definition, std::move(value.expression.text), id, std::move(value.reads), value.line});
}

Statement Context::statement(Statement::Kind kind, std::string text, Id variable) const {
  return {kind, std::move(text), variable, reads_, line_};
}

} // namespace spoke::spirv::opencl_c
