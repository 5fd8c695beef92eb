// Builds missing atomics from integer ones.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

#include <spirv/unified1/OpenCL.std.h>

namespace spoke::spirv {
namespace {

using enum Op;

bool needs_loop(Op op, Word bits, spv::StorageClass storage, const Target& target) {
  if (op == OpAtomicFAddEXT && storage == spv::StorageClass::CrossWorkgroup &&
      target.takes(bits == 64 ? FastPath::ptx_double_add : FastPath::ptx_float_add))
    return false;
  const FloatAtomics& offered = bits == 64 ? target.fp64_atomics : target.fp32_atomics;
  const bool takes_floats = target.takes_spirv() && target.ordered_atomics;
  if (op == OpAtomicFAddEXT) return !(takes_floats && offered.add);
  if (op == OpAtomicFMinEXT || op == OpAtomicFMaxEXT) return !(takes_floats && offered.min_max);
  return op >= OpAtomicSMin && op <= OpAtomicXor && bits == 64 && !target.int64_extended_atomics;
}

Id combine(Rewriter& rewriter, const Instruction& atomic, Id old) {
  const Operands operands{old, atomic.id(3)};
  switch (atomic.op) {
  case OpAtomicFAddEXT: return rewriter.emit(OpFAdd, atomic.type, operands);
  case OpAtomicFMinEXT: return rewriter.opencl_std(OpenCLLIB::Fmin, atomic.type, operands);
  case OpAtomicFMaxEXT: return rewriter.opencl_std(OpenCLLIB::Fmax, atomic.type, operands);
  case OpAtomicSMin: return rewriter.opencl_std(OpenCLLIB::SMin, atomic.type, operands);
  case OpAtomicUMin: return rewriter.opencl_std(OpenCLLIB::UMin, atomic.type, operands);
  case OpAtomicSMax: return rewriter.opencl_std(OpenCLLIB::SMax, atomic.type, operands);
  case OpAtomicUMax: return rewriter.opencl_std(OpenCLLIB::UMax, atomic.type, operands);
  case OpAtomicAnd: return rewriter.emit(OpBitwiseAnd, atomic.type, operands);
  case OpAtomicOr: return rewriter.emit(OpBitwiseOr, atomic.type, operands);
  default: return rewriter.emit(OpBitwiseXor, atomic.type, operands);
  }
}

/// Compares bits rather than floats, or a NaN would never end the loop.
void emit_loop(Rewriter& rewriter, const Instruction& atomic, Id pointer, Id integer, const Target& target) {
  Module& module = rewriter.module();
  const Op cast = atomic.type == integer ? OpCopyObject : OpBitcast;
  // Only a guess, which the exchange checks, so it need not be atomic.
  const Id guess = target.reports_races ? module.constant(integer, 0)
                                        : rewriter.emit(OpLoad, integer, {pointer, spv::MemoryAccessMask::Volatile});
  const Id before = rewriter.block().label;
  Block& loop = rewriter.add_block();
  Block& after = rewriter.add_block();
  rewriter.branch(loop.label);

  rewriter.move_to(loop);
  const Id found = module.new_id();
  const Id expected = rewriter.emit(OpPhi, integer, {guess, before, found, loop.label});
  module.names[expected] = "expected";
  module.names[found] = "found";
  const Id old = rewriter.emit(cast, atomic.type, {expected});
  const Id desired = rewriter.emit(cast, integer, {combine(rewriter, atomic, old)});
  rewriter.emit(OpAtomicCompareExchange, integer,
                {pointer, atomic.id(1), atomic.id(2), module.u32(0), desired, expected}, found);
  rewriter.branch(rewriter.emit(OpINotEqual, module.bool_type(), {found, expected}), loop.label, after.label);
  rewriter.move_to(after);
  rewriter.emit(cast, atomic.type, {found}, atomic.result);
}

/// Loads, stores and exchanges only move bits.
void emit_on_bits(Rewriter& rewriter, const Instruction& atomic, Id pointer, Id integer) {
  Operands operands{pointer, atomic.id(1), atomic.id(2)};
  if (atomic.op != OpAtomicLoad) operands.emplace_back(rewriter.emit(OpBitcast, integer, {atomic.id(3)}));
  if (atomic.op == OpAtomicStore)
    rewriter.emit_void(atomic.op, operands);
  else
    rewriter.emit(OpBitcast, atomic.type, {rewriter.emit(atomic.op, integer, operands)}, atomic.result);
}

} // namespace

void expand_atomics(Module& module, const Target& target) {
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& atomic) {
    if (!is_atomic(atomic.op)) return false;
    Id pointer = atomic.id(0);
    const Id pointer_type = rewriter.type_of(pointer);
    const Id type = module.pointee(pointer_type);
    const Word bits = module.bits(type);
    if (bits != 32 && bits != 64)
      throw Error(Error::Kind::unsupported, "Spoke has no " + std::to_string(bits) + "-bit " + name_of(atomic.op));
    if (bits == 64 && !target.int64_base_atomics)
      throw Error(Error::Kind::unsupported, "the kernel uses 64-bit atomics (atomic64), which the device lacks");
    const bool loops = needs_loop(atomic.op, bits, module.storage(pointer_type), target);
    if (!loops && !(module.is_float(type) && atomic.op <= OpAtomicExchange)) return false;

    const Id integer = module.int_type(bits);
    if (type != integer)
      pointer = rewriter.emit(OpBitcast, module.pointer_type(module.storage(pointer_type), integer), {pointer});
    if (loops)
      emit_loop(rewriter, atomic, pointer, integer, target);
    else
      emit_on_bits(rewriter, atomic, pointer, integer);
    return true;
  });
}

} // namespace spoke::spirv
