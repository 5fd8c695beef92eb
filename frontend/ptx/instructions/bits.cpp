// Logic, shifts, bit fields and moves.
#include "frontend/ptx/instructions/opcodes.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

constexpr std::string_view logic_types = "pred b16 b32 b64";

template <llvm::Instruction::BinaryOps Operation> void logic(Context& c) {
  const Type type = c.take_type(logic_types);
  Value* x = c.read(1, type);
  c.write(c.b.CreateBinOp(Operation, x, c.read(2, type)));
}

void invert(Context& c) { c.write(c.b.CreateNot(c.read(1, c.take_type(logic_types)))); }

void cnot(Context& c) {
  Value* x = c.read(1, c.take_type(bit_types));
  c.write(c.b.CreateZExt(c.b.CreateIsNull(x), x->getType()));
}

/// The truth table has 2^n bits for n inputs, of which the first is the most significant.
Value* from_table(Context& c, unsigned table, ArrayRef<Value*> inputs) {
  if (inputs.empty()) return c.number((table & 1) != 0 ? ~0U : 0);
  Value* if_clear = from_table(c, table, inputs.drop_front());
  Value* if_set = from_table(c, table >> (1U << (inputs.size() - 1)), inputs.drop_front());
  return c.b.CreateXor(if_clear, c.b.CreateAnd(inputs[0], c.b.CreateXor(if_clear, if_set)));
}

void lop3(Context& c) {
  const int joins = c.take_any({"and", "or"});
  c.take_type("b32");
  Value* result = from_table(c, c.constant(4), {c.read(1, b32), c.read(2, b32), c.read(3, b32)});
  if (joins < 0) return c.write(result);
  Value *any = c.b.CreateIsNotNull(result), *other = c.read(5, predicate_type);
  c.write_pair(result, joins == 0 ? c.b.CreateAnd(any, other) : c.b.CreateOr(any, other));
}

/// Amounts are clamped to the width.
template <bool IsLeft> void shift(Context& c) {
  const Type type = c.take_type(IsLeft ? bit_types : "b16 b32 b64 u16 u32 u64 s16 s32 s64");
  Value *x = c.read(1, type), *amount = c.read(2, b32);
  Value* clamped =
      c.b.CreateZExtOrTrunc(c.b.CreateBinaryIntrinsic(Intrinsic::umin, amount, c.number(type.bits - 1)), x->getType());
  if (type.is_signed()) return c.write(c.b.CreateAShr(x, clamped));
  Value* fits = c.b.CreateICmpULT(amount, c.number(type.bits));
  c.write(c.b.CreateSelect(fits, IsLeft ? c.b.CreateShl(x, clamped) : c.b.CreateLShr(x, clamped),
                           Constant::getNullValue(x->getType())));
}

void shf(Context& c) {
  const bool is_left = c.take_one({"l", "r"}) == 0, clamps = c.take_one({"clamp", "wrap"}) == 0;
  c.take_type("b32");
  Value *low = c.read(1, b32), *high = c.read(2, b32), *amount = c.read(3, b32);
  Value* wrapped =
      c.b.CreateIntrinsic(is_left ? Intrinsic::fshl : Intrinsic::fshr, low->getType(), {high, low, amount});
  c.write(clamps ? c.b.CreateSelect(c.b.CreateICmpULT(amount, c.number(32)), wrapped, is_left ? low : high) : wrapped);
}

void popc(Context& c) {
  c.write(c.lane_of(c.b.CreateUnaryIntrinsic(Intrinsic::ctpop, c.read(1, c.take_type("b32 b64"))), 32, 0));
}

Value* leading_zeros(Context& c, Value* x) {
  return c.lane_of(c.b.CreateBinaryIntrinsic(Intrinsic::ctlz, x, c.b.getFalse()), 32, 0);
}
void clz(Context& c) { c.write(leading_zeros(c, c.read(1, c.take_type("b32 b64")))); }
void brev(Context& c) { c.write(c.b.CreateUnaryIntrinsic(Intrinsic::bitreverse, c.read(1, c.take_type("b32 b64")))); }

void bfind(Context& c) {
  const Type type = c.take_type("u32 u64 s32 s64");
  Value* x = c.read(1, type);
  if (type.is_signed()) x = c.b.CreateXor(x, c.b.CreateAShr(x, type.bits - 1));
  Value* zeros = leading_zeros(c, x);
  c.write(c.b.CreateSelect(c.b.CreateIsNull(x), c.number(~0U),
                           c.take("shiftamt") ? zeros : c.b.CreateSub(c.number(type.bits - 1), zeros)));
}

void bfe(Context& c) {
  const Type type = c.take_type("u32 u64 s32 s64");
  c.write(c.call(type.bits == 32 ? "extract32" : "extract64",
                 {c.read(1, type), c.read(2, b32), c.read(3, b32), c.number(type.is_signed())}));
}

void bfi(Context& c) {
  const Type type = c.take_type("b32 b64");
  c.write(c.call(type.bits == 32 ? "insert32" : "insert64",
                 {c.read(1, type), c.read(2, type), c.read(3, b32), c.read(4, b32)}));
}

void fns(Context& c) {
  c.take_type("b32");
  c.write(c.call("find_set_bit", {c.read(1, b32), c.read(2, b32), c.read(3, b32)}));
}

void szext(Context& c) {
  const bool wraps = c.take_one({"clamp", "wrap"}) == 1, is_signed = c.take_type("u32 s32").is_signed();
  Value* length = c.read(2, b32);
  length = wraps ? c.b.CreateAnd(length, 31) : c.b.CreateBinaryIntrinsic(Intrinsic::umin, length, c.number(32));
  c.write(c.call("extract32", {c.read(1, b32), c.number(0), length, c.number(is_signed)}));
}

void bmsk(Context& c) {
  const bool wraps = c.take_one({"clamp", "wrap"}) == 1;
  c.take_type("b32");
  const auto limited = [&](std::size_t index) {
    Value* x = c.read(index, b32);
    return wraps ? c.b.CreateAnd(x, 31) : c.b.CreateBinaryIntrinsic(Intrinsic::umin, x, c.number(32));
  };
  c.write(c.call("insert32", {c.number(~0U), c.number(0), limited(1), limited(2)}));
}

void prmt(Context& c) {
  // For each mode, the selectors that its four values stand for.
  constexpr std::uint64_t modes[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                     0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  c.take_type("b32");
  Value* selectors = c.read(3, b32);
  if (const int mode = c.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}); mode >= 0)
    selectors = c.b.CreateLShr(c.b.getInt64(modes[mode]),
                               c.b.CreateZExt(c.b.CreateShl(c.b.CreateAnd(selectors, 3), 4), c.b.getInt64Ty()));
  c.write(c.call("permute", {c.read(1, b32), c.read(2, b32), selectors}));
}

void mov(Context& c) {
  const int vector = c.take_any({"v2", "v4"});
  const Type type = c.take_type("pred b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f16 f16x2 bf16 bf16x2 f32 f64");
  const Operand &to = c.operand(0), &from = c.operand(1);
  const bool unpacks = vector < 0 && to.kind == Operand::vector, packs = vector < 0 && from.kind == Operand::vector;
  if (!unpacks && !packs) {
    const std::size_t count = vector < 0 ? 1 : 2 << vector;
    SmallVector<Value*, 4> values;
    for (const Operand& part : c.parts(from, count)) values.push_back(c.read(part, type));
    for (auto [part, value] : zip(c.parts(to, count), values)) c.write(part, value);
    return;
  }
  const std::vector<Operand>& parts = unpacks ? to.parts : from.parts;
  if (!is_contained({1U, 2U, 4U}, parts.size()) || type.width() / parts.size() < 8)
    c.fail("this vector does not suit the type");
  const Type lane{Type::untyped, static_cast<std::uint8_t>(type.width() / parts.size())};
  if (unpacks) {
    Value* whole = c.read(from, type);
    for (auto [i, part] : enumerate(parts)) c.write(part, c.lane_of(whole, lane.bits, i));
    return;
  }
  SmallVector<Value*, 4> lanes;
  for (const Operand& part : parts) lanes.push_back(c.read(part, lane));
  c.write(c.pack(lanes));
}

constexpr Opcode opcodes[] = {
    {"and", logic<llvm::Instruction::And>, "All"},
    {"or", logic<llvm::Instruction::Or>, "All"},
    {"xor", logic<llvm::Instruction::Xor>, "All"},
    {"not", invert, "All"},
    {"cnot", cnot, "All"},
    {"lop3", lop3, "All"},
    {"shl", shift<true>, "All"},
    {"shr", shift<false>, "All"},
    {"shf", shf, "All"},
    {"popc", popc, "All"},
    {"clz", clz, "All"},
    {"brev", brev, "All"},
    {"bfind", bfind, "All"},
    {"bfe", bfe, "All"},
    {"bfi", bfi, "All"},
    {"fns", fns, "All"},
    {"szext", szext, "All"},
    {"bmsk", bmsk, "All"},
    {"prmt", prmt, "All"},
    {"mov", mov, "Registers, addresses, special registers; packing and unpacking"},
};

} // namespace

std::span<const Opcode> bit_opcodes() { return opcodes; }

} // namespace spoke::ptx
