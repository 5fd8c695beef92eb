// Comparisons and selections.
#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/instructions/reals.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

constexpr std::string_view value_types = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64";
constexpr std::string_view compared_types = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f16 f16x2 bf16 bf16x2 f32 f64";

CmpInst::Predicate take_relation(Context& c, Type type) {
  using enum CmpInst::Predicate;
  if (type.is_real()) {
    constexpr std::array relations{FCMP_OEQ, FCMP_ONE, FCMP_OLT, FCMP_OLE, FCMP_OGT, FCMP_OGE, FCMP_UEQ,
                                   FCMP_UNE, FCMP_ULT, FCMP_ULE, FCMP_UGT, FCMP_UGE, FCMP_ORD, FCMP_UNO};
    return relations[c.take_one(
        {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"})];
  }
  constexpr std::array relations{ICMP_EQ,  ICMP_NE,  ICMP_SLT, ICMP_SLE, ICMP_SGT,
                                 ICMP_SGE, ICMP_ULT, ICMP_ULE, ICMP_UGT, ICMP_UGE};
  if (type.kind == Type::untyped) return relations[c.take_one({"eq", "ne"})];
  const auto relation = relations[c.take_one({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"})];
  return type.is_signed() ? relation : ICmpInst::getUnsignedPredicate(relation);
}

/// One verdict for each lane. A scalar has its opposite as a second.
std::array<Value*, 2> compare(Context& c, Type type) {
  const auto relation = take_relation(c, type);
  const int joins = c.take_any({"and", "or", "xor"});
  const bool flushes = type.is_real() && c.take("ftz");
  Value *x = c.read(1, type), *y = c.read(2, type);
  const auto of_lane = [&](unsigned lane) {
    if (!type.is_real()) return c.b.CreateICmp(relation, x, y);
    Value* left = widened(c, c.lane_of(x, type.bits, lane), type.lane(), flushes);
    return c.b.CreateFCmp(relation, left, widened(c, c.lane_of(y, type.bits, lane), type.lane(), flushes));
  };
  std::array<Value*, 2> verdicts{of_lane(0)};
  verdicts[1] = type.lanes == 2 ? of_lane(1) : c.b.CreateNot(verdicts[0]);
  if (joins < 0) return verdicts;
  constexpr std::array operations{llvm::Instruction::And, llvm::Instruction::Or, llvm::Instruction::Xor};
  for (Value*& verdict : verdicts) verdict = c.b.CreateBinOp(operations[joins], verdict, c.read(3, predicate_type));
  return verdicts;
}

void setp(Context& c) {
  const auto [first, second] = compare(c, c.take_type(compared_types));
  c.write_pair(first, second);
}

void set(Context& c) {
  const Type result = c.take_type("u16 u32 s16 s32 f16 f16x2 bf16 bf16x2 f32"), type = c.take_type(compared_types);
  if (type.lanes == 2 ? result.width() != 32 || result == f32 : result.lanes == 2)
    c.fail("the types do not go together");
  const unsigned bits = result.width() / type.lanes;
  const std::uint64_t one = result == f32 ? 0x3F800000 : result.kind == Type::real ? 0x3C00 : 0x3F80;
  const APInt truth = result.is_real() ? APInt(bits, one) : APInt::getAllOnes(bits);
  const auto verdicts = compare(c, type);
  SmallVector<Value*, 2> lanes;
  for (unsigned lane = 0; lane < type.lanes; ++lane)
    lanes.push_back(c.b.CreateSelect(verdicts[lane], c.b.getInt(truth), c.b.getIntN(bits, 0)));
  c.write(c.pack(lanes));
}

void choose(Context& c, Type type, Value* condition) {
  Value *x = c.read(1, type), *y = c.read(2, type);
  if (!type.is_real()) return c.write(c.b.CreateSelect(condition, x, y));
  x = widened(c, x, type);
  c.write(as_bits(c, c.b.CreateSelect(condition, x, widened(c, y, type))));
}

void selp(Context& c) { choose(c, c.take_type(value_types), c.read(3, predicate_type)); }

void slct(Context& c) {
  const Type type = c.take_type(value_types), tested = c.take_type("s32 f32");
  Value* x = c.read(3, tested);
  choose(c, type,
         tested == f32 ? c.b.CreateFCmpOGE(widened(c, x, f32, c.take("ftz")), ConstantFP::get(c.b.getFloatTy(), 0))
                       : c.b.CreateIsNotNeg(x));
}

constexpr Opcode opcodes[] = {{"setp", setp, "All"}, {"set", set, "All"}, {"selp", selp, "All"}, {"slct", slct, "All"}};

} // namespace

std::span<const Opcode> comparison_opcodes() { return opcodes; }

} // namespace spoke::ptx
