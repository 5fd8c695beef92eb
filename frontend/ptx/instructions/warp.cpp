// Shuffles, votes, matches and reductions.
#include "frontend/ptx/instructions/warp.hpp"

#include "frontend/ptx/instructions/opcodes.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

Value* ask(Context& c, StringRef question) { return lower::call_builtin(c.b, question, c.b.getInt32Ty()); }

Value* active_lanes(Context& c) {
  lower::call_builtin(c.b, marker::step, c.b.getVoidTy());
  return ask(c, marker::active);
}

/// The forms from before Volta have none.
Value* take_mask(Context& c, std::size_t index) { return c.take("sync") ? c.read(index, b32) : active_lanes(c); }

void shfl(Context& c) {
  enum Mode : std::uint8_t { up, down, butterfly, index };
  const int mode = c.take_one({"up", "down", "bfly", "idx"});
  c.take_type("b32");
  Value *own = c.read(1, b32), *amount = c.b.CreateAnd(c.read(2, b32), 31), *bounds = c.read(3, b32),
        *lane = c.kernel.lane;
  meet(c, take_mask(c, 4), own);

  Value* segment_bits = c.b.CreateAnd(c.b.CreateLShr(bounds, 8), 31);
  Value *segment = c.b.CreateAnd(lane, segment_bits), *within = c.b.CreateXor(segment_bits, 31);
  Value* limit = c.b.CreateOr(segment, c.b.CreateAnd(bounds, within));
  Value* source = mode == up          ? c.b.CreateSub(lane, amount)
                  : mode == down      ? c.b.CreateAdd(lane, amount)
                  : mode == butterfly ? c.b.CreateXor(lane, amount)
                                      : c.b.CreateOr(segment, c.b.CreateAnd(amount, within));
  Value* is_valid = mode == up ? c.b.CreateICmpSGE(source, limit) : c.b.CreateICmpSLE(source, limit);
  SmallVector<Value*, 4> question{c.number(0), c.b.CreateSelect(is_valid, source, lane)};
  if (mode != index)
    question.append(
        {c.number(mode == butterfly ? marker::flipped : marker::shifted), mode == up ? c.b.CreateNeg(amount) : amount});
  c.write_pair(lower::call_builtin(c.b, marker::peek, c.b.getInt32Ty(), question), is_valid);
}

void vote(Context& c) {
  enum Mode : std::uint8_t { all, any, uniform, ballot };
  const int mode = c.take_one({"all", "any", "uni", "ballot"});
  c.take_type(mode == ballot ? "b32" : "pred");
  Value *own = c.read(1, predicate_type), *mask = take_mask(c, 2);
  meet(c, mask, {}, mode == all ? c.b.CreateNot(own) : own);
  Value* votes = c.b.CreateAnd(ask(c, marker::ballot), mask);
  if (mode == ballot) return c.write(votes);
  Value* none = c.b.CreateIsNull(votes);
  if (mode != uniform) return c.write(mode == all ? none : c.b.CreateNot(none));
  c.write(c.b.CreateOr(none, c.b.CreateICmpEQ(votes, c.b.CreateAnd(ask(c, marker::members), mask))));
}

void match(Context& c) {
  const bool needs_all = c.take_one({"any", "all"}) == 1;
  c.take_one({"sync"});
  const Type type = c.take_type("b32 b64");
  Value *own = c.read(1, type), *mask = c.read(2, b32);
  SmallVector<Value*, 2> words;
  for (unsigned i = 0; i < type.bits / 32U; ++i) words.push_back(c.lane_of(own, 32, i));
  meet(c, mask, words);
  Value* members = c.b.CreateAnd(ask(c, marker::members), mask);
  Value* alike = c.b.CreateAnd(c.call(type.bits == 32 ? "match32" : "match64", own), members);
  if (!needs_all) return c.write(alike);
  Value* all_alike = c.b.CreateICmpEQ(alike, members);
  c.write_pair(c.b.CreateSelect(all_alike, members, c.number(0)), all_alike);
}

void redux(Context& c) {
  c.take_one({"sync"});
  const int operation = c.take_one({"add", "min", "max", "and", "or", "xor"});
  const Type type = c.take_type(operation < 3 ? "u32 s32" : "b32");
  Value* mask = c.read(2, b32);
  meet(c, mask, c.read(1, type));
  c.write(c.call("reduce_lanes",
                 {c.b.CreateAnd(ask(c, marker::members), mask), c.number(operation), c.number(type.is_signed())}));
}

void activemask(Context& c) {
  c.take_type("b32");
  c.write(active_lanes(c));
}

constexpr Opcode opcodes[] = {
    {"shfl", shfl, "All, with or without .sync"},
    {"vote", vote, "All, with or without .sync"},
    {"match", match, "All"},
    {"redux", redux, "Integers"},
    {"activemask", activemask, "All"},
};

} // namespace

std::span<const Opcode> warp_opcodes() { return opcodes; }

} // namespace spoke::ptx
