// Loads, stores, copies and conversions of addresses.
#include "frontend/lower/marked_pointer.hpp"
#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/instructions/ordering.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

constexpr std::string_view stored_types =
    "b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 bf16x2 f32 f64";

/// A load or a store of `count` elements.
class Access {
public:
  Access(Context& c, bool is_store) : c_(c), is_store_(is_store) {
    const int vector = c.take_any({"v2", "v4", "v8"});
    count = vector < 0 ? 1 : 2 << vector;
    type = c.take_type(stored_types);
    if (type.width() * count > 256) c.fail("an access may have at most 256 bits");
    order_ = take_order(c);
    if (isStrongerThanMonotonic(order_) && order_ != (is_store ? AtomicOrdering::Release : AtomicOrdering::Acquire))
      c.fail("this order does not suit it");
    scope_ = take_scope(c);
    is_volatile_ = c.take("volatile");
    // These pass the first-level cache, which programs use to see what other blocks wrote.
    is_uncached_ = c.take_any({"cg", "cv", "wt"}) >= 0;
    c.take_any({"ca", "cs", "lu", "wb"});
    c.take("nc");
    c.take("weak");
    take_cache_hints(c, 2);
    address_ = c.address(c.operand(is_store ? 0 : 1), c.take_space());
    if (is_store && address_.space == Space::constant) c.fail("constants cannot be written");
    if (address_.space == Space::local || address_.space == Space::param || address_.space == Space::constant) {
      order_ = AtomicOrdering::NotAtomic;
      is_volatile_ = is_uncached_ = false;
    }
  }

  /// `values` are given to a store, and filled by a load.
  void run(MutableArrayRef<Value*> values) {
    const unsigned bits = type.width() * count;
    if (!is_volatile_ && order_ == AtomicOrdering::NotAtomic) return in_pieces(values);
    // Code from before Volta counts on a warp's lanes making such accesses together.
    if (is_volatile_ && address_.space == Space::shared) lower::call_builtin(c_.b, marker::step, c_.b.getVoidTy());
    if (bits > 64 && address_.space != Space::shared) return under_lock(values);
    if (bits > 64) return between_fences(values);
    // A GPU makes a vector's access in one piece, and scans in a single pass count on that.
    Value* whole = move(is_store_ ? c_.pack(values) : nullptr, c_.b.getIntNTy(bits), 0, bits >= 32);
    for (unsigned i = 0; !is_store_ && i < count; ++i) values[i] = c_.lane_of(whole, type.width(), i);
  }

  Type type;
  unsigned count;

private:
  Value* move(Value* stored, llvm::Type* moved, std::uint64_t offset, bool may_be_atomic) {
    const bool is_ordered = order_ != AtomicOrdering::NotAtomic, is_atomic = is_ordered && may_be_atomic;
    const bool is_volatile = is_volatile_ || is_uncached_ || (is_ordered && !is_atomic);
    const bool needs_fence = !is_atomic && isStrongerThanMonotonic(order_);
    const Align alignment(std::min(moved->getScalarSizeInBits() / 8, 8U));
    Value* pointer = c_.pointer(address_, offset);
    if (is_store_) {
      if (needs_fence) c_.b.CreateFence(order_, scope_);
      StoreInst* store = c_.b.CreateAlignedStore(c_.b.CreateBitCast(stored, moved), pointer, alignment, is_volatile);
      if (is_atomic) store->setAtomic(order_, scope_);
      return stored;
    }
    LoadInst* load = c_.b.CreateAlignedLoad(moved, pointer, alignment, is_volatile);
    if (is_atomic) load->setAtomic(order_, scope_);
    if (needs_fence) c_.b.CreateFence(order_, scope_);
    return c_.b.CreateBitCast(load, c_.b.getIntNTy(moved->getScalarSizeInBits()));
  }

  void in_pieces(MutableArrayRef<Value*> values) {
    llvm::Type* element = type == f32   ? c_.b.getFloatTy()
                          : type == f64 ? c_.b.getDoubleTy()
                                        : c_.b.getIntNTy(type.width());
    for (unsigned i = 0; i < count; ++i) values[i] = move(values[i], element, i * type.width() / 8, false);
  }

  void between_fences(MutableArrayRef<Value*> values) {
    order_ = AtomicOrdering::NotAtomic;
    is_volatile_ = true;
    c_.b.CreateFence(AtomicOrdering::AcquireRelease, scope_);
    in_pieces(values);
    c_.b.CreateFence(AtomicOrdering::AcquireRelease, scope_);
  }

  /// No device has atomics that wide.
  void under_lock(MutableArrayRef<Value*> values) {
    Value* lock = c_.kernel.hidden_pointer(offsetof(HiddenArguments, data));
    c_.call("lock", lock);
    between_fences(values);
    c_.call("unlock", lock);
  }

  Context& c_;
  bool is_store_, is_volatile_, is_uncached_;
  AtomicOrdering order_;
  SyncScope::ID scope_;
  Address address_;
};

void ld(Context& c) {
  Access access(c, false);
  SmallVector<Value*, 8> values(access.count);
  access.run(values);
  for (auto [part, value] : zip(c.parts(c.operand(0), access.count), values))
    c.write(part, value, true, access.type.is_signed());
}

void st(Context& c) {
  Access access(c, true);
  SmallVector<Value*, 8> values;
  for (const Operand& part : c.parts(c.operand(1), access.count)) values.push_back(c.read(part, access.type, true));
  access.run(values);
}

void cvta(Context& c) {
  const bool from_generic = c.take("to");
  const Space space = c.take_space();
  if (space == Space::generic) c.fail("it needs a state space");
  Value* address = c.read(1, c.take_type("u64"));
  if (space == Space::global) lower::call_builtin(c.b, marker::global, c.b.getVoidTy(), address);
  if (!from_generic) return c.write(c.to_generic(space, address));
  c.write(space == Space::shared ? c.b.CreateSub(address, c.to_generic(space, c.b.getInt64(0))) : address);
}

void isspacep(Context& c) {
  const int space = c.take_one({"global", "local", "shared", "shared::cta"});
  Value* mark = c.b.CreateLShr(c.read(1, b64), lower::mark_shift);
  const auto has = [&](std::uint64_t wanted) {
    return c.b.CreateICmpEQ(mark, c.b.getInt64(wanted >> lower::mark_shift));
  };
  Value *is_local = has(lower::private_mark), *is_shared = has(lower::local_mark);
  c.write(space == 0 ? c.b.CreateNot(c.b.CreateOr(is_local, is_shared)) : space == 1 ? is_local : is_shared);
}

/// The copy is made at once, so there is never anything to wait for.
void cp(Context& c) {
  c.take_one({"async"});
  if (c.has("mbarrier")) c.fail("barrier objects in memory are not supported");
  if (c.take("commit_group") || c.take("wait_all")) return;
  if (c.take("wait_group")) return static_cast<void>(c.constant(0));
  c.take_one({"ca", "cg"});
  if (c.take_space() != Space::shared || c.take_space() != Space::global) c.fail("it copies from .global to .shared");
  const Address to = c.address(c.operand(0), Space::shared), from = c.address(c.operand(1), Space::global);
  const std::uint64_t size = c.constant(2);
  if (size != 4 && size != 8 && size != 16) c.fail(c.operand(2), "the size must be 4, 8 or 16");
  Value* available = c.number(size);
  const std::size_t operands = c.operand_count() - c.has("L2::cache_hint");
  take_cache_hints(c, operands);
  if (operands > 3) {
    const auto given = c.operand(3).kind == Operand::name ? c.frame.find(c.operand(3).text) : std::nullopt;
    const bool says_whether = given && given->declaration->type == predicate_type;
    available = says_whether ? c.b.CreateSelect(c.read(3, predicate_type), c.number(0), available) : c.read(3, b32);
  }
  for (unsigned at = 0; at < size; at += 4)
    c.b.CreateStore(c.call("load_up_to", {c.pointer(from, at), c.b.CreateSub(available, c.number(at))}),
                    c.pointer(to, at));
}

void hint(Context& c) {
  c.take_all("");
  c.operand(std::max<std::size_t>(c.operand_count(), 1) - 1);
}

void createpolicy(Context& c) {
  hint(c);
  c.write(c.b.getInt64(0));
}

constexpr std::string_view access_forms =
    "Every state space and generic; vectors; .volatile, orders and scopes; cache hints";

constexpr Opcode opcodes[] = {
    {"ld", ld, access_forms},
    {"ldu", ld, "As `ld`"},
    {"st", st, access_forms},
    {"cvta", cvta, "All, in 64 bits"},
    {"isspacep", isspacep, ".global, .local, .shared. Constants count as global"},
    {"cp", cp, "cp.async with its groups and waits; the copy is made at once"},
    {"prefetch", hint, "No effect"},
    {"prefetchu", hint, "No effect"},
    {"applypriority", hint, "No effect"},
    {"discard", hint, "No effect"},
    {"createpolicy", createpolicy, "No effect"},
};

} // namespace

std::span<const Opcode> memory_opcodes() { return opcodes; }

} // namespace spoke::ptx
