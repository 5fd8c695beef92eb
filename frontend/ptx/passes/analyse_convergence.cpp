// Proves, where it can, that threads reach their barriers and warp operations together.
//
// Between a branch and the block where its paths join, threads agree no more than they did on its condition.
#include "frontend/ptx/passes/passes.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::ptx {
namespace {

using Op = llvm::Instruction;

class Analysis {
public:
  Analysis(llvm::Function& function, bool whole_warps)
      : layout_(function.getDataLayout()), joins_(function), whole_warps_(whole_warps),
        has_variables_(any_of(function.getEntryBlock(), IsaPred<AllocaInst>)) {
    const std::vector<Op*> all = lower::all_of_kind(function);
    for (changed_ = true; std::exchange(changed_, false);)
      for (Op* instruction : all) visit(*instruction);
  }

  /// Of a value, or of being in a block.
  Agreement of(const Value* value) const { return known_.lookup(value); }

private:
  bool lower_to(const Value* value, Agreement agreement) {
    if (of(value) >= agreement) return false;
    known_[value] = agreement;
    return changed_ = true;
  }

  void visit(Op& instruction) {
    const Agreement around = of(instruction.getParent()), own = std::max(around, of_result(instruction));
    // A branch inside another's reach joins no later than that one.
    if (lower_to(&instruction, own) && instruction.isTerminator() && instruction.getNumSuccessors() > 1 && own > around)
      spread(*instruction.getParent(), own);
  }

  void spread(BasicBlock& branch, Agreement agreement) {
    const DomTreeNode* node = joins_.getNode(&branch)->getIDom();
    BasicBlock* join = node != nullptr ? node->getBlock() : nullptr;
    SmallVector<BasicBlock*, 16> pending(successors(&branch));
    SmallPtrSet<BasicBlock*, 16> seen{join};
    while (!pending.empty()) {
      BasicBlock* block = pending.pop_back_val();
      if (!seen.insert(block).second) continue;
      lower_to(block, agreement);
      append_range(pending, successors(block));
    }
    if (join != nullptr)
      for (const PHINode& phi : join->phis()) lower_to(&phi, agreement);
  }

  Agreement of_result(Op& instruction) const {
    const StringRef builtin = lower::builtin_name(instruction);
    if (builtin == marker::thread)
      return whole_warps_ && first_number(instruction) != 0 ? Agreement::warp : Agreement::none;
    if (builtin == marker::peek) return std::max(Agreement::warp, of(instruction.getOperand(1)));
    if (marker::asks(builtin)) return Agreement::warp;
    if (instruction.isAtomic() || instruction.isVolatile() || builtin.starts_with("atomic.")) return Agreement::none;
    if (auto* load = dyn_cast<LoadInst>(&instruction); load != nullptr && may_be_private(load->getPointerOperand()))
      return Agreement::none;
    if (whole_warps_ && ignores_lane(instruction)) return Agreement::warp;
    Agreement least = Agreement::block;
    for (const Value* operand : instruction.operands())
      if (!isa<BasicBlock>(operand)) least = std::max(least, of(operand));
    return least;
  }

  /// An address that was made from an integer might be, if there are any variables.
  bool may_be_private(Value* pointer) const {
    return any_of(lower::origins_of(pointer), [&](Value* origin) {
      return isa<AllocaInst>(origin) || (isa<IntToPtrInst>(origin) && has_variables_);
    });
  }

  bool is_multiple_of_32(Value* value, unsigned depth = 0) const {
    Value *left = nullptr, *right = nullptr;
    if (is_marker(*value, marker::block_size, 0)) return true;
    if (depth > 6) return false;
    const auto holds = [&](Value* part) { return is_multiple_of_32(part, depth + 1); };
    if (match(value, m_Mul(m_Value(left), m_Value(right)))) return holds(left) || holds(right);
    if (match(value, m_AddLike(m_Value(left), m_Value(right)))) return holds(left) && holds(right);
    if ((match(value, m_Shl(m_Value(left), m_Value())) || match(value, m_ZExtOrSExt(m_Value(left)))) && holds(left))
      return true;
    return value->getType()->isIntegerTy() && computeKnownBits(value, layout_).countMinTrailingZeros() >= 5;
  }

  bool is_start_of_warp(Value* value) const { return of(value) <= Agreement::warp && is_multiple_of_32(value); }

  /// Whether it is the lane's number plus a multiple of 32 that the warp agrees on.
  bool counts_lanes(Value* value, unsigned depth = 0) const {
    Value *left = nullptr, *right = nullptr;
    if (is_marker(*value, marker::thread, 0)) return true;
    if (depth > 6) return false;
    if (match(value, m_ZExtOrSExt(m_Value(left)))) return counts_lanes(left, depth + 1);
    return match(value, m_AddLike(m_Value(left), m_Value(right))) &&
           ((is_start_of_warp(right) && counts_lanes(left, depth + 1)) ||
            (is_start_of_warp(left) && counts_lanes(right, depth + 1)));
  }

  bool ignores_lane(Op& instruction) const {
    if (!isa<BinaryOperator, ICmpInst>(instruction)) return false;
    Value *left = instruction.getOperand(0), *right = instruction.getOperand(1);
    const auto* constant = dyn_cast<ConstantInt>(right);
    if (auto* comparison = dyn_cast<ICmpInst>(&instruction)) {
      const bool is_swapped = !counts_lanes(left);
      if (is_swapped) std::swap(left, right);
      const auto relation = is_swapped ? comparison->getSwappedPredicate() : comparison->getPredicate();
      if (comparison->isEquality() || !counts_lanes(left)) return false;
      if (ICmpInst::isLT(relation) || ICmpInst::isGE(relation)) return is_start_of_warp(right);
      return !is_swapped && constant != nullptr && constant->getValue().countr_one() >= 5;
    }
    if (!counts_lanes(left)) return false;
    if (is_contained({Op::LShr, Op::AShr}, instruction.getOpcode())) return constant != nullptr && constant->uge(5);
    return is_contained({Op::And, Op::UDiv}, instruction.getOpcode()) && is_start_of_warp(right);
  }

  const DataLayout& layout_;
  PostDominatorTree joins_;
  bool whole_warps_, has_variables_, changed_;
  DenseMap<const Value*, Agreement> known_;
};

} // namespace

Convergence analyse_convergence(Kernel& kernel, bool whole_warps) {
  Convergence convergence;
  const std::vector<CallInst*> waits = calls_to(kernel, marker::waits);
  if (waits.empty()) return convergence;
  const Analysis analysis(kernel.function(), whole_warps);
  for (const CallInst* call : waits) {
    const bool is_barrier = lower::builtin_name(*call) == marker::barrier;
    Agreement& least = is_barrier ? convergence.at_barriers : convergence.at_warp_operations;
    least = std::max(least, analysis.of(call->getParent()));
    convergence.has_warp_operations |= !is_barrier;
  }
  return convergence;
}

} // namespace spoke::ptx
