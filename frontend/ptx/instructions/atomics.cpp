// Atomics and fences.
#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/instructions/ordering.hpp"
#include "frontend/ptx/instructions/reals.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

enum Operation : std::uint8_t { bit_and, bit_or, bit_xor, exchange, compare_swap, add, increment, decrement, min, max };

struct Target {
  Address address;
  AtomicOrdering order;
  SyncScope::ID scope;
};

Value* swap(Context& c, const Target& target, Value* expected, Value* desired) {
  return c.b.CreateExtractValue(c.b.CreateAtomicCmpXchg(c.pointer(target.address), expected, desired, {}, target.order,
                                                        AtomicCmpXchgInst::getStrongestFailureOrdering(target.order),
                                                        target.scope),
                                0);
}

/// For what OpenCL has no atomic. Returns the old value of the 32-bit word.
Value* update_word(Context& c, const Target& target, function_ref<Value*(Value*)> change) {
  LoadInst* first = c.b.CreateLoad(c.b.getInt32Ty(), c.pointer(target.address));
  first->setAtomic(AtomicOrdering::Monotonic, target.scope);
  BasicBlock *before = c.b.GetInsertBlock(), *again = c.construction.new_block(), *done = c.construction.new_block();
  c.b.CreateBr(again);
  c.b.SetInsertPoint(again);
  PHINode* old = c.b.CreatePHI(first->getType(), 2);
  Value* found = swap(c, target, old, change(old));
  old->addIncoming(first, before);
  old->addIncoming(found, again);
  c.b.CreateCondBr(c.b.CreateICmpEQ(found, old), done, again);
  c.b.SetInsertPoint(done);
  return found;
}

Value* update_half_word(Context& c, Target target, function_ref<Value*(Value*)> change) {
  Value* address = c.b.CreateBitOrPointerCast(target.address.value, c.b.getInt64Ty());
  target.address.value = c.b.CreateAnd(address, ~std::uint64_t{3});
  Value* is_high = c.b.CreateIsNotNull(c.b.CreateAnd(address, 2));
  const auto own = [&](Value* word) {
    return c.b.CreateSelect(is_high, c.lane_of(word, 16, 1), c.lane_of(word, 16, 0));
  };
  return own(update_word(c, target, [&](Value* word) {
    Value* changed = change(own(word));
    Value* as_high = c.pack({c.lane_of(word, 16, 0), changed});
    return c.b.CreateSelect(is_high, as_high, c.pack({changed, c.lane_of(word, 16, 1)}));
  }));
}

Value* add_short_reals(Context& c, const Target& target, Type type, Value* addend) {
  c.take_one({"noftz"});
  const auto sum = [&](Value* old) {
    SmallVector<Value*, 2> lanes;
    for (unsigned i = 0; i < type.lanes; ++i) {
      Value* x = widened(c, c.lane_of(old, 16, i), type.lane());
      lanes.push_back(narrowed(c, c.b.CreateFAdd(x, widened(c, c.lane_of(addend, 16, i), type.lane())), type.lane()));
    }
    return c.pack(lanes);
  };
  return type.lanes == 2 ? update_word(c, target, sum) : update_half_word(c, target, sum);
}

Value* count_round(Context& c, const Target& target, bool is_up, Value* limit) {
  return update_word(c, target, [&](Value* old) {
    Value* moved = c.b.CreateAdd(old, c.number(is_up ? 1 : ~0U));
    Value* below = c.b.CreateICmpULT(is_up ? old : moved, limit);
    return c.b.CreateSelect(below, moved, is_up ? c.number(0) : limit);
  });
}

std::string_view types_for(Operation operation) {
  if (operation == compare_swap) return bit_types;
  if (operation == add) return "u32 s32 u64 s64 f16 f16x2 bf16 bf16x2 f32 f64";
  if (operation == increment || operation == decrement) return "u32";
  return operation >= min ? "u32 s32 u64 s64" : "b32 b64";
}

AtomicRMWInst::BinOp update_for(Operation operation, Type type) {
  using Op = AtomicRMWInst;
  constexpr std::array on_bits{Op::And, Op::Or, Op::Xor, Op::Xchg};
  if (operation == add) return type.is_real() ? Op::FAdd : Op::Add;
  if (operation == min) return type.is_signed() ? Op::Min : Op::UMin;
  if (operation == max) return type.is_signed() ? Op::Max : Op::UMax;
  return on_bits[operation];
}

/// The operands start at `first`. Returns the old value.
Value* update(Context& c, std::size_t first) {
  const auto operation =
      static_cast<Operation>(c.take_one({"and", "or", "xor", "exch", "cas", "add", "inc", "dec", "min", "max"}));
  const Type type = c.take_type(types_for(operation));
  const Target target{c.address(c.operand(first), c.take_space()),
                      getMergedAtomicOrdering(take_order(c), AtomicOrdering::Monotonic), take_scope(c)};
  if (target.address.space == Space::constant || target.address.space == Space::param)
    c.fail("this state space has no atomics");
  Value* x = c.read(first + 1, type);
  take_cache_hints(c, first + 2);
  if (operation == compare_swap) {
    Value* desired = c.read(first + 2, type);
    if (type.bits > 16) return swap(c, target, x, desired);
    return update_half_word(c, target,
                            [&](Value* old) { return c.b.CreateSelect(c.b.CreateICmpEQ(old, x), desired, old); });
  }
  if (operation == increment || operation == decrement) return count_round(c, target, operation == increment, x);
  if (type.bits == 16) return add_short_reals(c, target, type, x);
  if (type.is_real()) x = widened(c, x, type);
  return as_bits(c, c.b.CreateAtomicRMW(update_for(operation, type), c.pointer(target.address), x, {}, target.order,
                                        target.scope));
}

void atom(Context& c) { c.write(update(c, 1)); }
void red(Context& c) { update(c, 0); }

void fence(Context& c) {
  const AtomicOrdering order = take_order(c);
  if (order == AtomicOrdering::Monotonic) c.fail("a fence cannot be relaxed");
  c.b.CreateFence(order == AtomicOrdering::NotAtomic ? AtomicOrdering::AcquireRelease : order, take_scope(c));
}

void membar(Context& c) { c.b.CreateFence(AtomicOrdering::SequentiallyConsistent, take_scope(c)); }

constexpr Opcode opcodes[] = {
    {"atom", atom, "Each operation, order and scope, up to 64 bits. f32 keeps subnormals"},
    {"red", red, "As `atom`"},
    {"fence", fence, "Each order and scope; no proxies"},
    {"membar", membar, "Each level; no proxies"},
};

} // namespace

std::span<const Opcode> atomic_opcodes() { return opcodes; }

} // namespace spoke::ptx
