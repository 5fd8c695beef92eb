// Moves each sign extension down to the leaves of its sum.
#include "spirv/tune/widen_indices.hpp"

#include "spirv/edit/rewrite.hpp"
#include "spirv/tune/definitions.hpp"

namespace spoke::spirv {
namespace {

/// A shared subexpression is written again at each use, so this also bounds the growth.
constexpr unsigned deepest = 8;

class Widener {
public:
  Widener(const Module& module, const Function& function)
      : module_(module), function_(function), definitions_(module, function_) {}

  bool follows_lanes(Id value, unsigned depth = 0) const {
    if (const Id id = truncated_builtin(value)) {
      const BuiltinRead read = *definitions_.builtin_read(id);
      return read.dimension == 0 &&
             (read.builtin == spv::BuiltIn::GlobalInvocationId || read.builtin == spv::BuiltIn::LocalInvocationId);
    }
    const Instruction* step = exact_step(value);
    return step != nullptr && depth < deepest &&
           (follows_lanes(step->id(0), depth + 1) || follows_lanes(step->id(1), depth + 1));
  }

  Id widen(Builder& code, Id value) const {
    const Id wide = code.module().int_type(64);
    if (const Id id = truncated_builtin(value)) return id;
    if (!follows_lanes(value)) return code.emit(Op::OpSConvert, wide, {value});
    const Instruction& step = *exact_step(value);
    const Id left = widen(code, step.id(0));
    const Id result = code.emit(step.op, wide, {left, widen(code, step.id(1))});
    code.module().decorate(result, spv::Decoration::NoSignedWrap);
    return result;
  }

private:
  Id truncated_builtin(Id value) const {
    const Instruction* cast = definitions_.find(value);
    const bool is_cast = cast != nullptr && (cast->op == Op::OpUConvert || cast->op == Op::OpSConvert);
    return is_cast && module_.bits(cast->type) == 32 && definitions_.builtin_read(cast->id(0)) ? cast->id(0) : Id{};
  }

  const Instruction* exact_step(Id value) const {
    const Instruction* step = definitions_.find(value);
    if (step == nullptr || module_.find_decoration(value, spv::Decoration::NoSignedWrap) == nullptr) return nullptr;
    const Op op = step->op;
    return op == Op::OpIAdd || op == Op::OpISub || op == Op::OpIMul || op == Op::OpShiftLeftLogical ? step : nullptr;
  }

  const Module& module_;
  /// A copy, since rewriting moves the instructions.
  const Function function_;
  const Definitions definitions_;
};

} // namespace

void widen_indices(Module& module) {
  Function& function = kernel_of(module);
  const Widener widener(module, function);
  Rewriter::run(module, function, [&](Rewriter& rewriter, const Instruction& cast) {
    if (cast.op != Op::OpSConvert || cast.type != module.int_type(64) || !widener.follows_lanes(cast.id(0)))
      return false;
    rewriter.forward(cast, widener.widen(rewriter, cast.id(0)));
    return true;
  });
}

} // namespace spoke::spirv
