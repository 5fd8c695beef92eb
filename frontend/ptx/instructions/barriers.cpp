// Barriers of a block or of some of its warps.
#include "frontend/ptx/instructions/opcodes.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

constexpr StringLiteral counters = "barrier counters";
constexpr unsigned barrier_count = 16;

void reduce(Context& c) {
  const int operation = c.take_one({"popc", "and", "or"});
  c.take_type(operation == 0 ? "u32" : "pred");
  if (c.operand_count() == 4) c.fail("a reduction over only some of the block's threads is not supported");
  c.read(1, b32);
  Value* vote = c.read(2, predicate_type);
  Value* count =
      c.call("count_votes", {c.construction.shared_state("votes", 4), operation == 1 ? c.b.CreateNot(vote) : vote});
  c.write(operation == 0 ? count : operation == 1 ? c.b.CreateIsNull(count) : c.b.CreateIsNotNull(count));
}

void bar(Context& c) {
  if (c.take("warp")) {
    c.take_one({"sync"});
    lower::call_builtin(c.b, marker::meet, c.b.getVoidTy(), {c.read(0, b32), c.number(0)});
    return;
  }
  c.take("cta");
  c.take("aligned");
  const int kind = c.take_one({"sync", "arrive", "red"});
  if (kind == 2) return reduce(c);
  Value* number = c.read(0, b32);
  // With no count it waits for every thread, so its number makes no difference.
  if (kind == 0 && c.operand_count() == 1)
    lower::call_builtin(c.b, marker::barrier, c.b.getVoidTy());
  else
    c.call("counted_barrier",
           {c.construction.shared_state(counters, 4 * barrier_count), c.b.CreateAnd(number, barrier_count - 1),
            c.read(1, b32), c.number(kind == 0), c.kernel.lane});
}

constexpr Opcode opcodes[] = {
    {"bar", bar, ".sync and .arrive, with or without a count; .red over the block; .warp.sync"},
    {"barrier", bar, "As `bar`"},
};

} // namespace

std::span<const Opcode> barrier_opcodes() { return opcodes; }

void prepare_counted_barriers(Construction& construction) {
  Value* words = construction.shared_states.lookup(counters);
  if (words == nullptr) return;
  Builder builder(construction.kernel.function().getEntryBlock().getTerminator());
  for (unsigned i = 0; i < barrier_count; ++i)
    builder.CreateStore(builder.getInt32(0), lower::at_offset(builder, words, 4 * i));
  lower::call_builtin(builder, marker::barrier, builder.getVoidTy());
}

} // namespace spoke::ptx
