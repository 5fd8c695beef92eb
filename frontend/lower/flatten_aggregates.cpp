// The host's calling convention packs small structs into aggregates and vectors. This unpacks them.
#include "frontend/lower/ir.hpp"
#include "frontend/lower/passes.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spoke::lower {
namespace {

using Scalars = SmallVector<Value*, 4>;

struct Leaf {
  Type* type;
  std::uint64_t offset;
};

bool is_compound(const Type* type) { return type->isAggregateType() || type->isVectorTy(); }

unsigned member_count(const Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  return type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
}

Type* member_type(const Type* type, unsigned index) { return type->getContainedType(type->isStructTy() ? index : 0); }

class Flattener {
public:
  explicit Flattener(Function& function)
      : function_(function), layout_(function.getDataLayout()), builder_(function.getContext()) {}

  void run() {
    std::vector<Instruction*> replaced;
    for (Instruction* instruction : all_of_kind(function_)) {
      const auto compound = [](const Value* value) { return is_compound(value->getType()); };
      if (!compound(instruction) && none_of(instruction->operands(), compound)) continue;
      if (has_several_results(*instruction)) {
        take_apart(*instruction);
        continue;
      }
      builder_.SetInsertPoint(instruction);
      Scalars result = flatten(*instruction);
      if (compound(instruction))
        scalars_[instruction] = std::move(result);
      else if (!instruction->getType()->isVoidTy())
        instruction->replaceAllUsesWith(result[0]);
      replaced.push_back(instruction);
    }
    for (Instruction* instruction : replaced)
      if (auto* phi = dyn_cast<PHINode>(instruction)) complete(*phi);
    erase_all(replaced);
  }

private:
  // Compare-exchange and the overflow intrinsics stay, used by extractvalue only.
  static bool has_several_results(const Instruction& instruction) {
    return isa<AtomicCmpXchgInst, CallInst>(instruction) && instruction.getType()->isStructTy() &&
           none_of(instruction.getType()->subtypes(), is_compound);
  }

  void take_apart(Instruction& instruction) {
    builder_.SetInsertPoint(instruction.getNextNode());
    Scalars results;
    for (unsigned i = 0; i < member_count(instruction.getType()); ++i)
      results.push_back(builder_.CreateExtractValue(&instruction, i));
    scalars_[&instruction] = results;
  }

  void add_leaves(Type* type, std::uint64_t offset, SmallVectorImpl<Leaf>& leaves) const {
    if (!is_compound(type)) return leaves.push_back({type, offset});
    for (unsigned i = 0; i < member_count(type); ++i) {
      auto* record = dyn_cast<StructType>(type);
      Type* member = member_type(type, i);
      const std::uint64_t within =
          record ? layout_.getStructLayout(record)->getElementOffset(i) : i * layout_.getTypeAllocSize(member);
      add_leaves(member, offset + within, leaves);
    }
  }

  SmallVector<Leaf, 4> leaves_of(Type* type) const {
    SmallVector<Leaf, 4> leaves;
    add_leaves(type, 0, leaves);
    return leaves;
  }

  std::size_t first_leaf(Type* type, ArrayRef<unsigned> path) const {
    std::size_t first = 0;
    for (const unsigned index : path) {
      for (unsigned i = 0; i < index; ++i) first += leaves_of(member_type(type, i)).size();
      type = member_type(type, index);
    }
    return first;
  }

  Scalars scalars_of(Value* value) {
    if (!is_compound(value->getType())) return {value};
    const auto* constant = dyn_cast<Constant>(value);
    if (!constant) return scalars_.lookup(value);
    Scalars all;
    for (unsigned i = 0; i < member_count(value->getType()); ++i) {
      Constant* member = constant->getAggregateElement(i);
      if (!member) throw InternalError("a constant expression of compound type");
      all.append(scalars_of(member));
    }
    return all;
  }

  void complete(PHINode& phi) {
    for (auto [value, block] : zip(phi.incoming_values(), phi.blocks()))
      for (auto [part, incoming] : zip(scalars_of(&phi), scalars_of(value.get())))
        cast<PHINode>(part)->addIncoming(incoming, block);
  }

  Scalars flatten(Instruction& instruction) {
    Scalars result;
    switch (instruction.getOpcode()) {
    case Instruction::PHI:
      for (const Leaf& leaf : leaves_of(instruction.getType())) result.push_back(builder_.CreatePHI(leaf.type, 2));
      return result;
    case Instruction::Load:
    case Instruction::Store: return access(instruction);
    case Instruction::ExtractValue: {
      const Scalars whole = scalars_of(instruction.getOperand(0));
      const auto first =
          first_leaf(instruction.getOperand(0)->getType(), cast<ExtractValueInst>(instruction).getIndices());
      return Scalars(ArrayRef(whole).slice(first, leaves_of(instruction.getType()).size()));
    }
    case Instruction::InsertValue:
      result = scalars_of(instruction.getOperand(0));
      copy(scalars_of(instruction.getOperand(1)),
           result.begin() + first_leaf(instruction.getType(), cast<InsertValueInst>(instruction).getIndices()));
      return result;
    case Instruction::ExtractElement: {
      const Scalars lanes = scalars_of(instruction.getOperand(0));
      Value* chosen = lanes[0];
      for (unsigned i = 1; i < lanes.size(); ++i) chosen = if_lane(instruction.getOperand(1), i, lanes[i], chosen);
      return {chosen};
    }
    case Instruction::InsertElement:
      result = scalars_of(instruction.getOperand(0));
      for (auto [i, lane] : enumerate(result))
        lane = if_lane(instruction.getOperand(2), i, instruction.getOperand(1), lane);
      return result;
    case Instruction::ShuffleVector: {
      Scalars lanes = scalars_of(instruction.getOperand(0));
      lanes.append(scalars_of(instruction.getOperand(1)));
      for (const int lane : cast<ShuffleVectorInst>(instruction).getShuffleMask())
        result.push_back(lanes[std::max(lane, 0)]);
      return result;
    }
    case Instruction::BitCast: return reinterpret(scalars_of(instruction.getOperand(0)), instruction.getType());
    default: return is_compound(instruction.getType()) ? lane_by_lane(instruction) : Scalars{reduce(instruction)};
    }
  }

  Value* if_lane(Value* index, std::uint64_t lane, Value* then, Value* otherwise) {
    if (const auto* known = dyn_cast<ConstantInt>(index)) return known->getValue() == lane ? then : otherwise;
    Value* wide = builder_.CreateZExtOrTrunc(index, builder_.getInt32Ty());
    return builder_.CreateSelect(builder_.CreateICmpEQ(wide, builder_.getInt32(lane)), then, otherwise);
  }

  Scalars access(Instruction& instruction) {
    Type* type = accessed_type(instruction);
    if (type->isVectorTy() && !layout_.typeSizeEqualsStoreSize(type->getScalarType()))
      throw Refusal(instruction, "keeps a vector of bits in memory, which Spoke does not support");
    const bool stores = isa<StoreInst>(instruction);
    Scalars values = stores ? scalars_of(instruction.getOperand(0)) : Scalars();
    for (auto [i, leaf] : enumerate(leaves_of(type))) {
      Value* address = at_offset(builder_, getLoadStorePointerOperand(&instruction), leaf.offset);
      const Align alignment = commonAlignment(getLoadStoreAlignment(&instruction), leaf.offset);
      if (stores)
        builder_.CreateAlignedStore(values[i], address, alignment, instruction.isVolatile());
      else
        values.push_back(builder_.CreateAlignedLoad(leaf.type, address, alignment, instruction.isVolatile()));
    }
    return values;
  }

  Scalars reinterpret(const Scalars& source, Type* type) {
    const unsigned from = source[0]->getType()->getScalarSizeInBits();
    const unsigned to = type->getScalarSizeInBits();
    Type* bits_type = builder_.getIntNTy(to);
    Scalars result;
    for (unsigned start = 0; start < from * source.size(); start += to) {
      Value* bits = nullptr;
      for (unsigned lane = start / from; lane * from < start + to; ++lane) {
        Value* piece = builder_.CreateBitCast(source[lane], builder_.getIntNTy(from));
        // One undefined lane must not poison its neighbours.
        if (isa<UndefValue>(piece)) piece = builder_.getIntN(from, 0);
        if (lane * from < start) piece = builder_.CreateLShr(piece, start - lane * from);
        piece = builder_.CreateZExtOrTrunc(piece, bits_type);
        if (lane * from > start) piece = builder_.CreateShl(piece, lane * from - start);
        bits = bits ? builder_.CreateOr(bits, piece) : piece;
      }
      result.push_back(builder_.CreateBitCast(bits, type->getScalarType()));
    }
    return result;
  }

  Scalars lane_by_lane(Instruction& instruction) {
    auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    if (isa<CallInst>(instruction) && (!intrinsic || !isTriviallyVectorizable(intrinsic->getIntrinsicID())))
      throw Refusal(instruction, "uses a vector builtin that Spoke does not support");
    SmallVector<Scalars, 3> operands;
    for (Value* operand : intrinsic ? intrinsic->args() : instruction.operands())
      operands.push_back(scalars_of(operand));
    Scalars result;
    for (auto [lane, leaf] : enumerate(leaves_of(instruction.getType()))) {
      Scalars inputs;
      for (const Scalars& operand : operands) inputs.push_back(operand[operand.size() == 1 ? 0 : lane]);
      if (intrinsic) {
        result.push_back(builder_.CreateIntrinsic(leaf.type, intrinsic->getIntrinsicID(), inputs));
        continue;
      }
      Instruction* scalar = instruction.clone();
      scalar->mutateType(leaf.type);
      for (auto [i, input] : enumerate(inputs)) scalar->setOperand(i, input);
      result.push_back(builder_.Insert(scalar));
    }
    return result;
  }

  Value* reduce(Instruction& instruction) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !call->getCalledFunction()->getName().starts_with("llvm.vector.reduce."))
      throw Refusal(instruction, "uses a vector builtin that Spoke does not support");
    Scalars terms;
    for (Value* operand : call->args()) terms.append(scalars_of(operand));
    const unsigned opcode = getArithmeticReductionInstruction(call->getIntrinsicID());
    Value* total = terms[0];
    for (Value* term : drop_begin(terms))
      total = Instruction::isBinaryOp(opcode)
                  ? builder_.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), total, term)
                  : builder_.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(call->getIntrinsicID()), total, term);
    return total;
  }

  Function& function_;
  const DataLayout& layout_;
  IRBuilder<> builder_;
  DenseMap<Value*, Scalars> scalars_;
};

} // namespace

void flatten_aggregates(Function& function) { Flattener(function).run(); }

} // namespace spoke::lower
