// The pipeline, top to bottom.
#include "frontend/lower/lower.hpp"

#include "frontend/lower/emit/emit_spirv.hpp"
#include "frontend/lower/optimiser.hpp"
#include "spirv/binary.hpp"
#include "spirv/validate.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstdlib>

using namespace llvm;

namespace spoke::lower {
namespace {

// Runs one step, and names it if it breaks the function.
class Steps {
public:
  explicit Steps(Function& function) : function_(function) {}

  void operator()(StringRef name, function_ref<void(Function&)> step) const {
    step(function_);
    if (dumps_) errs() << "; after " << name << "\n" << function_;
    std::string fault;
    raw_string_ostream stream(fault);
    if (verifyFunction(function_, &stream)) throw InternalError("invalid IR after " + name.str() + ": " + fault);
    // The passes see only what is reachable.
    EliminateUnreachableBlocks(function_);
  }

private:
  Function& function_;
  bool dumps_ = std::getenv("SPOKE_DUMP_IR") != nullptr;
};

bool is_irreducible(Function& function) {
  ReversePostOrderTraversal<const Function*> order(&function);
  const LoopInfo loops{DominatorTree(function)};
  return containsIrreducibleCFG<const BasicBlock*>(order, loops);
}

} // namespace

spirv::Image lower(Root root, Optimiser& optimiser, const FindUserLine& find_line) {
  using Effort = Optimiser::Effort;
  spirv::Manifest manifest;
  GlobalVariable* constant_arena = nullptr;
  const Steps step(*root.function);
  const auto run_llvm = [&](Effort effort) { step("LLVM's passes", [&](Function& f) { optimiser.run(f, effort); }); };
  const auto read_closure = [&] {
    step("read_closure_as_arguments", [&](Function&) { read_closure_as_arguments(root); });
  };

  step("inline_calls", [&](Function& f) { inline_calls(f, optimiser); });
  step("lower_hierarchy", [&](Function& f) { lower_hierarchy(f, manifest, optimiser); });
  step("take_attributes", [&](Function& f) { take_attributes(f, manifest); });
  step("add_hidden_captures", [&](Function&) { add_hidden_captures(root, manifest); });
  if (!manifest.specializations.empty()) run_llvm(Effort::simplify);
  step("refuse_unsupported", refuse_unsupported);
  step("resolve_builtins", [&](Function& f) { resolve_builtins(f, manifest); });
  // Early, so that the optimiser sees captures as values that no store can change.
  read_closure();
  step("answer_space_queries", answer_space_queries);
  run_llvm(Effort::optimise);
  step("split_chosen_loads", split_chosen_loads);
  step("drop_trailing_counters", drop_trailing_counters);

  // From here on nothing may run that invents types.
  step("expand_constant_expressions", expand_constant_expressions);
  step("expand_memory_copies", expand_memory_copies);
  step("flatten_aggregates", flatten_aggregates);
  step("refuse_host_types", refuse_host_types);
  step("legalise_atomics", legalise_atomics);
  step("expand_maths", expand_maths);
  step("expand_integer_intrinsics", expand_integer_intrinsics);
  // Before the integers, as a switch on an odd width becomes comparisons.
  run_llvm(Effort::lower_switches);
  if (is_irreducible(*root.function)) run_llvm(Effort::make_reducible);
  step("record_traps", [&](Function& f) { record_traps(f, manifest, find_line); });
  step("legalise_integers", legalise_integers);
  step("align_accesses", align_accesses);

  // Again, now that loops are unrolled and copies are loads.
  read_closure();
  run_llvm(Effort::sweep);
  step("pass_closure", [&](Function&) { pass_closure(root); });
  step("expand_memory_copies", expand_memory_copies);
  step("expand_constant_expressions", expand_constant_expressions);
  step("assign_address_spaces", [&](Function&) { constant_arena = assign_address_spaces(root, manifest); });
  // An atomic on private memory has just become plain arithmetic.
  step("expand_maths", expand_maths);
  run_llvm(Effort::sweep);
  step("expand_constant_expressions", expand_constant_expressions);
  step("check_legal", check_legal);
  fill_manifest(root, manifest);

  spirv::Image image{manifest, spirv::write_binary(emit_spirv(*root.function, manifest, constant_arena, find_line))};
  if (const auto fault = spirv::validation_error(image.words)) throw InternalError("invalid SPIR-V: " + *fault);
  return image;
}

} // namespace spoke::lower
