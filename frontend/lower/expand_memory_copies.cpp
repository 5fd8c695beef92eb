// Copies and fills become plain accesses, so that each side can be in any address space.
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace spoke::lower {
namespace {

constexpr std::uint64_t most_unrolled_pieces = 32;

class Expansion {
public:
  explicit Expansion(MemIntrinsic& call) : call_(call), transfer_(dyn_cast<MemTransferInst>(&call)), builder_(&call) {}

  void run() {
    Align alignment = call_.getDestAlign().valueOrOne();
    if (transfer_) alignment = std::min(alignment, transfer_->getSourceAlign().valueOrOne());
    std::uint64_t piece = std::min<std::uint64_t>(alignment.value(), 8);
    Value* bytes = builder_.CreateZExtOrTrunc(call_.getLength(), builder_.getInt64Ty());
    const auto* known = dyn_cast<ConstantInt>(bytes);
    if (known && known->getZExtValue() / piece <= most_unrolled_pieces) return unroll(known->getZExtValue(), piece);
    piece = MinAlign(piece, known_factor(bytes));
    loop(builder_.CreateLShr(bytes, Log2_64(piece)), builder_.getIntNTy(8 * piece));
  }

private:
  static std::uint64_t known_factor(const Value* bytes) {
    if (const auto* known = dyn_cast<ConstantInt>(bytes)) return known->getZExtValue();
    const auto* product = dyn_cast<BinaryOperator>(bytes);
    const auto* factor = product ? dyn_cast<ConstantInt>(product->getOperand(1)) : nullptr;
    if (factor && product->getOpcode() == Instruction::Shl) return std::uint64_t{1} << (factor->getZExtValue() & 63);
    return factor && product->getOpcode() == Instruction::Mul ? factor->getZExtValue() : 1;
  }

  Value* fetch(Type* type, Value* offset) {
    if (transfer_)
      return builder_.CreateLoad(type, builder_.CreateInBoundsPtrAdd(transfer_->getRawSource(), offset),
                                 call_.isVolatile());
    Value* byte = builder_.CreateZExt(cast<MemSetInst>(call_).getValue(), type);
    return builder_.CreateMul(byte, builder_.getInt(APInt::getSplat(type->getIntegerBitWidth(), APInt(8, 1))));
  }

  void put(Value* value, Value* offset) {
    builder_.CreateStore(value, builder_.CreateInBoundsPtrAdd(call_.getRawDest(), offset), call_.isVolatile());
  }

  // All loads come first, which is right for overlapping ranges too.
  void unroll(std::uint64_t bytes, std::uint64_t piece) {
    SmallVector<std::pair<Value*, Value*>, 8> pieces;
    for (std::uint64_t done = 0; done < bytes; done += piece) {
      while (piece > bytes - done) piece /= 2;
      Value* offset = builder_.getInt64(done);
      pieces.emplace_back(fetch(builder_.getIntNTy(8 * piece), offset), offset);
    }
    for (auto [value, offset] : pieces) put(value, offset);
  }

  void loop(Value* count, Type* type) {
    Value* backwards = isa<MemMoveInst>(call_) ? builder_.CreateICmpULT(transfer_->getRawSource(), call_.getRawDest())
                                               : builder_.getFalse();
    Instruction* guarded = SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(count), call_.getIterator(), false);
    auto [body, step] = SplitBlockAndInsertSimpleForLoop(count, guarded->getIterator());
    builder_.SetInsertPoint(body);
    Value* from_end = builder_.CreateSub(builder_.CreateSub(count, builder_.getInt64(1)), step);
    Value* index = builder_.CreateSelect(backwards, from_end, step);
    Value* offset = builder_.CreateNSWMul(index, builder_.getInt64(type->getIntegerBitWidth() / 8));
    put(fetch(type, offset), offset);
  }

  MemIntrinsic& call_;
  MemTransferInst* transfer_;
  IRBuilder<> builder_;
};

} // namespace

void expand_memory_copies(Function& function) {
  for (MemIntrinsic* call : all_of_kind<MemIntrinsic>(function)) {
    Expansion(*call).run();
    call->eraseFromParent();
  }
}

} // namespace spoke::lower
