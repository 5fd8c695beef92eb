// Integer arithmetic.
#include "frontend/ptx/instructions/opcodes.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

constexpr std::string_view carry_types = "u32 u64 s32 s64";

Value* widen(Context& c, Value* value, Type type, unsigned bits) {
  return c.b.CreateIntCast(value, c.b.getIntNTy(bits), type.is_signed());
}

Value* saturated(Context& c, Type type, Value* x, Value* y, bool subtracts) {
  if (type != Type{Type::signed_integer, 32}) c.fail(".sat needs .s32");
  return c.b.CreateBinaryIntrinsic(subtracts ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, x, y);
}

/// x + y or x - y, with the carry or borrow in and out as asked for.
Value* with_carry(Context& c, Value* x, Value* y, bool subtracts, bool reads, bool writes) {
  AllocaInst* flag = reads || writes ? c.construction.state("carry") : nullptr;
  const auto apply = [&](Value* left, Value* right) {
    return subtracts ? c.b.CreateSub(left, right) : c.b.CreateAdd(left, right);
  };
  Value* partial = apply(x, y);
  Value* result =
      reads ? apply(partial, c.b.CreateZExt(c.b.CreateLoad(c.b.getInt32Ty(), flag), x->getType())) : partial;
  if (!writes) return result;
  const auto wrapped = [&](Value* before, Value* after) {
    return subtracts ? c.b.CreateICmpUGT(after, before) : c.b.CreateICmpULT(after, before);
  };
  c.b.CreateStore(c.b.CreateZExt(c.b.CreateOr(wrapped(x, partial), wrapped(partial, result)), c.b.getInt32Ty()), flag);
  return result;
}

template <bool Subtracts, bool ReadsCarry> void add(Context& c) {
  const bool writes_carry = c.take("cc");
  const Type type = c.take_type(writes_carry || ReadsCarry ? carry_types : integer_types);
  Value *x = c.read(1, type), *y = c.read(2, type);
  const bool saturates = !ReadsCarry && !writes_carry && c.take("sat");
  c.write(saturates ? saturated(c, type, x, y, Subtracts) : with_carry(c, x, y, Subtracts, ReadsCarry, writes_carry));
}

enum Part : std::uint8_t { low, high, wide };

Value* product(Context& c, Type type, int part) {
  Value *x = c.read(1, type), *y = c.read(2, type);
  if (part == low) return c.b.CreateMul(x, y);
  if (part == high && type.bits > 16)
    return lower::call_builtin(c.b, type.is_signed() ? "ocl.s_mul_hi" : "ocl.u_mul_hi", x->getType(), {x, y});
  if (type.bits == 64) c.fail(".wide needs 16 or 32 bits");
  Value* whole = c.b.CreateMul(widen(c, x, type, 2 * type.bits), widen(c, y, type, 2 * type.bits));
  return part == wide ? whole : c.lane_of(whole, type.bits, 1);
}

void mul(Context& c) {
  const int part = c.take_one({"lo", "hi", "wide"});
  c.write(product(c, c.take_type(integer_types), part));
}

template <bool ReadsCarry> void mad(Context& c) {
  const bool writes_carry = c.take("cc"), has_carry = writes_carry || ReadsCarry;
  const int part = has_carry ? c.take_one({"lo", "hi"}) : c.take_one({"lo", "hi", "wide"});
  const Type type = c.take_type(has_carry ? carry_types : integer_types);
  Value* x = product(c, type, part);
  Value* y = c.read(3, {type.kind, static_cast<std::uint8_t>(x->getType()->getIntegerBitWidth())});
  const bool saturates = !has_carry && part == high && c.take("sat");
  c.write(saturates ? saturated(c, type, x, y, false) : with_carry(c, x, y, false, ReadsCarry, writes_carry));
}

template <bool Adds> void mul24(Context& c) {
  const bool is_high = c.take_one({"lo", "hi"}) == high;
  const Type type = c.take_type("u32 s32");
  const auto factor = [&](std::size_t index) {
    Value* raised = c.b.CreateShl(c.read(index, type), 8);
    return widen(c, type.is_signed() ? c.b.CreateAShr(raised, 8) : c.b.CreateLShr(raised, 8), type, is_high ? 64 : 32);
  };
  Value* x = factor(1);
  x = c.b.CreateMul(x, factor(2));
  if (is_high) x = c.b.CreateTrunc(c.b.CreateLShr(x, 16), c.b.getInt32Ty());
  if (!Adds) return c.write(x);
  Value* y = c.read(3, type);
  c.write(is_high && c.take("sat") ? saturated(c, type, x, y, false) : c.b.CreateAdd(x, y));
}

void sad(Context& c) {
  const Type type = c.take_type(integer_types);
  Value *x = c.read(1, type), *y = c.read(2, type);
  Value* is_less = type.is_signed() ? c.b.CreateICmpSLT(x, y) : c.b.CreateICmpULT(x, y);
  c.write(c.b.CreateAdd(c.b.CreateSelect(is_less, c.b.CreateSub(y, x), c.b.CreateSub(x, y)), c.read(3, type)));
}

/// A GPU divides by zero without a fault, where a CPU would end the process.
template <bool IsRemainder> void divide(Context& c) {
  const Type type = c.take_type(integer_types);
  Value *x = c.read(1, type), *y = c.read(2, type);
  Constant* ones = Constant::getAllOnesValue(x->getType());
  Value* is_zero = c.b.CreateIsNull(y);
  Value* faults = is_zero;
  if (type.is_signed())
    faults = c.b.CreateOr(faults, c.b.CreateAnd(c.b.CreateICmpEQ(y, ones),
                                                c.b.CreateICmpEQ(x, c.b.getInt(APInt::getSignedMinValue(type.bits)))));
  Value* divisor = c.b.CreateSelect(faults, ConstantInt::get(x->getType(), 1), y);
  using Op = llvm::Instruction;
  const auto operation = IsRemainder        ? (type.is_signed() ? Op::SRem : Op::URem)
                         : type.is_signed() ? Op::SDiv
                                            : Op::UDiv;
  c.write(c.b.CreateSelect(is_zero, ones, c.b.CreateBinOp(operation, x, divisor)));
}

void abs(Context& c) {
  c.write(c.b.CreateBinaryIntrinsic(Intrinsic::abs, c.read(1, c.take_type("s16 s32 s64")), c.b.getFalse()));
}
void neg(Context& c) { c.write(c.b.CreateNeg(c.read(1, c.take_type("s16 s32 s64")))); }

template <Intrinsic::ID Signed, Intrinsic::ID Unsigned> void extreme(Context& c) {
  const Type type = c.take_type(integer_types);
  Value* x = c.read(1, type);
  c.write(c.b.CreateBinaryIntrinsic(type.is_signed() ? Signed : Unsigned, x, c.read(2, type)));
}

template <unsigned Terms> void dot(Context& c) {
  const unsigned first = Terms == 2 ? 2 * c.take_one({"lo", "hi"}) : 0;
  const Type left = c.take_type("u32 s32"), right = c.take_type("u32 s32");
  Value *x = c.read(1, left), *y = c.read(2, right), *sum = c.read(3, b32);
  for (unsigned i = 0; i < Terms; ++i) {
    Value* factor = widen(c, c.lane_of(x, 32 / Terms, i), left, 32);
    sum = c.b.CreateAdd(sum, c.b.CreateMul(factor, widen(c, c.lane_of(y, 8, first + i), right, 32)));
  }
  c.write(sum);
}

enum class Video : std::uint8_t { add, sub, average, difference, min, max, set };

Value* video_lane(Context& c, Video operation, int relation, Value* x, Value* y) {
  constexpr CmpInst::Predicate relations[] = {CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT,
                                              CmpInst::ICMP_SLE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE};
  switch (operation) {
  case Video::add: return c.b.CreateAdd(x, y);
  case Video::sub: return c.b.CreateSub(x, y);
  case Video::average: {
    Value* sum = c.b.CreateAdd(x, y);
    return c.b.CreateAShr(c.b.CreateAdd(sum, c.b.CreateZExt(c.b.CreateIsNotNeg(sum), sum->getType())), 1);
  }
  case Video::difference: return c.b.CreateBinaryIntrinsic(Intrinsic::abs, c.b.CreateSub(x, y), c.b.getFalse());
  case Video::set: return c.b.CreateZExt(c.b.CreateICmp(relations[relation], x, y), x->getType());
  default: return c.b.CreateBinaryIntrinsic(operation == Video::min ? Intrinsic::smin : Intrinsic::smax, x, y);
  }
}

template <Video Operation, unsigned Lanes> void video(Context& c) {
  constexpr unsigned bits = 32 / Lanes;
  const Type result = Operation == Video::set ? b32 : c.take_type("u32 s32");
  const Type left = c.take_type("u32 s32"), right = c.take_type("u32 s32");
  const int relation = Operation == Video::set ? c.take_one({"eq", "ne", "lt", "le", "gt", "ge"}) : 0;
  const bool adds = c.take("add"), saturates = !adds && c.take("sat");
  Value *x = c.read(1, left), *y = c.read(2, right), *sum = c.read(3, b32);
  SmallVector<Value*, 4> lanes;
  for (unsigned i = 0; i < Lanes; ++i) {
    Value* own = widen(c, c.lane_of(x, bits, i), left, 32);
    own = video_lane(c, Operation, relation, own, widen(c, c.lane_of(y, bits, i), right, 32));
    if (saturates) {
      const std::uint32_t least = result.is_signed() ? -(1 << (bits - 1)) : 0;
      own = c.b.CreateBinaryIntrinsic(Intrinsic::smax, own, c.number(least));
      own = c.b.CreateBinaryIntrinsic(Intrinsic::smin, own, c.number(least + (1U << bits) - 1));
    }
    sum = c.b.CreateAdd(sum, own);
    lanes.push_back(c.lane_of(own, bits, 0));
  }
  c.write(adds ? sum : c.pack(lanes));
}

constexpr std::string_view video_forms = ".sat, .add; no selectors";

constexpr Opcode opcodes[] = {
    {"add", add<false, false>, ".sat, .cc"},
    {"sub", add<true, false>, ".sat, .cc"},
    {"addc", add<false, true>, ".cc"},
    {"subc", add<true, true>, ".cc"},
    {"mul", mul, ".lo, .hi, .wide"},
    {"mad", mad<false>, ".lo, .hi, .wide, .sat, .cc"},
    {"madc", mad<true>, ".lo, .hi, .cc"},
    {"mul24", mul24<false>, ".lo, .hi"},
    {"mad24", mul24<true>, ".lo, .hi, .sat"},
    {"sad", sad, "All"},
    {"div", divide<false>, "Division by zero gives all ones"},
    {"rem", divide<true>, "Division by zero gives all ones"},
    {"abs", abs, "All"},
    {"neg", neg, "All"},
    {"min", extreme<Intrinsic::smin, Intrinsic::umin>, "Scalars"},
    {"max", extreme<Intrinsic::smax, Intrinsic::umax>, "Scalars"},
    {"dp4a", dot<4>, "All"},
    {"dp2a", dot<2>, ".lo, .hi"},
    {"vadd2", video<Video::add, 2>, video_forms},
    {"vadd4", video<Video::add, 4>, video_forms},
    {"vsub2", video<Video::sub, 2>, video_forms},
    {"vsub4", video<Video::sub, 4>, video_forms},
    {"vavrg2", video<Video::average, 2>, video_forms},
    {"vavrg4", video<Video::average, 4>, video_forms},
    {"vabsdiff2", video<Video::difference, 2>, video_forms},
    {"vabsdiff4", video<Video::difference, 4>, video_forms},
    {"vmin2", video<Video::min, 2>, video_forms},
    {"vmin4", video<Video::min, 4>, video_forms},
    {"vmax2", video<Video::max, 2>, video_forms},
    {"vmax4", video<Video::max, 4>, video_forms},
    {"vset2", video<Video::set, 2>, ".add; no selectors"},
    {"vset4", video<Video::set, 4>, ".add; no selectors"},
};

} // namespace

std::span<const Opcode> integer_opcodes() { return opcodes; }

} // namespace spoke::ptx
