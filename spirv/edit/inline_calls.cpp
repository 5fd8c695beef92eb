// Inlines callees before their callers, so that each body is copied in its final form.
#include "spirv/edit/inline_calls.hpp"

#include "spirv/edit/clone.hpp"
#include "spirv/edit/rewrite.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

/// Calls that fan out grow the code exponentially, so stop well before memory runs out.
constexpr Word most_ids = 1U << 21U;
constexpr std::size_t deepest_calls = 1000;

bool is_passed_by_value(const Module& module, Id parameter) {
  const auto list = module.decorations.find(parameter);
  const Decoration by_value{spv::Decoration::FuncParamAttr, {spv::FunctionParameterAttribute::ByVal}};
  return list != module.decorations.end() && std::ranges::find(list->second, by_value) != list->second.end();
}

/// `variables` collects what must move to the caller's entry block.
void inline_call(Rewriter& rewriter, const Instruction& call, const Function& callee,
                 std::vector<Instruction>& variables) {
  Module& module = rewriter.module();
  IdMap map{{callee.id, callee.id}};
  for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
    const Instruction& parameter = callee.parameters[i];
    Id argument = call.id(i + 1);
    if (is_passed_by_value(module, parameter.result)) {
      variables.push_back({Op::OpVariable, parameter.type, module.new_id(), {spv::StorageClass::Function}});
      rewriter.emit_void(Op::OpCopyMemory, {variables.back().result, argument});
      argument = variables.back().result;
    }
    map[parameter.result] = argument;
  }

  Function body = clone_function(module, module, callee, map);
  const Id after = module.new_id();
  Operands returned;
  rewriter.branch(body.blocks.front().label);
  for (Block& block : body.blocks) {
    rewriter.move_to(rewriter.add_block(block.label));
    for (Instruction& instruction : block.instructions) {
      if (instruction.op == Op::OpVariable) {
        // An initialiser must run on each call.
        if (instruction.operands.size() > 1) rewriter.emit_void(Op::OpStore, {instruction.result, instruction.id(1)});
        variables.push_back({Op::OpVariable, instruction.type, instruction.result, {spv::StorageClass::Function}});
      } else if (instruction.op == Op::OpReturn || instruction.op == Op::OpReturnValue) {
        if (instruction.op == Op::OpReturnValue) returned.insert(returned.end(), {instruction.id(0), block.label});
        rewriter.branch(after);
      } else {
        rewriter.block().instructions.push_back(std::move(instruction));
      }
    }
  }
  rewriter.move_to(rewriter.add_block(after));
  if (!returned.empty())
    rewriter.emit(Op::OpPhi, call.type, std::move(returned), call.result);
  else if (module.kind(call.type) != Op::OpTypeVoid)
    rewriter.forward(call, module.undef(call.type));
}

class Inliner {
public:
  explicit Inliner(Module& module) : module_(module) {}

  void flatten(Function& function) {
    if (function.blocks.empty() || done_.contains(function.id)) return;
    if (!in_progress_.insert(function.id).second) refuse(function, "is recursive, which a kernel cannot be");
    if (in_progress_.size() > deepest_calls) refuse(function, "is called through more than 1000 others");
    std::vector<Instruction> variables;
    Rewriter::run(module_, function, [&](Rewriter& rewriter, const Instruction& call) {
      Function* callee = call.op == Op::OpFunctionCall ? module_.find_function(call.id(0)) : nullptr;
      if (callee == nullptr || callee->blocks.empty()) return false;
      flatten(*callee);
      inline_call(rewriter, call, *callee, variables);
      if (module_.bound() > most_ids) refuse(function, "has over two million values once its calls are inlined");
      return true;
    });
    auto& entry = function.blocks.front().instructions;
    entry.insert(entry.begin(), variables.begin(), variables.end());
    in_progress_.erase(function.id);
    done_.insert(function.id);
  }

private:
  [[noreturn]] void refuse(const Function& function, const std::string& reason) const {
    const auto linkage = module_.linkage(function.id);
    std::string name = linkage ? linkage->name : std::string(module_.name(function.id));
    if (name.empty()) name = "%" + std::to_string(function.id.value);
    throw Error(Error::Kind::link, "the function '" + name + "' " + reason);
  }

  Module& module_;
  std::set<Id> in_progress_;
  std::set<Id> done_;
};

} // namespace

void inline_calls(Module& module) {
  Inliner inliner(module);
  for (Function& function : module.functions) inliner.flatten(function);
}

} // namespace spoke::spirv
