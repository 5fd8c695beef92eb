// Shuffles for devices without cl_khr_subgroup_shuffle.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {
namespace {

using enum Op;

/// Broadcasts each lane in turn and keeps the one that is wanted. All of the sub-group must get here, as SYCL demands.
void shuffle_by_broadcasts(Rewriter& rewriter, const Instruction& shuffle, Id wanted) {
  Module& module = rewriter.module();
  const Id u32 = module.int_type(32);
  const Id value = shuffle.id(1);
  const Id size = rewriter.emit(OpLoad, u32, {module.builtin_variable(spv::BuiltIn::SubgroupSize)});
  const Id before = rewriter.block().label;
  Block& loop = rewriter.add_block();
  Block& after = rewriter.add_block();
  rewriter.branch(loop.label);

  rewriter.move_to(loop);
  const Id next_lane = module.new_id();
  const Id lane = rewriter.emit(OpPhi, u32, {module.u32(0), before, next_lane, loop.label});
  const Id so_far = rewriter.emit(OpPhi, shuffle.type, {value, before, shuffle.result, loop.label});
  const Id offered = rewriter.emit(OpGroupBroadcast, shuffle.type, {shuffle.id(0), value, lane});
  Id matches = rewriter.emit(OpIEqual, module.bool_type(), {lane, wanted});
  if (const Word lanes = module.lanes(shuffle.type); lanes > 1)
    matches =
        rewriter.emit(OpCompositeConstruct, module.vector_type(module.bool_type(), lanes), Operands(lanes, matches));
  rewriter.emit(OpSelect, shuffle.type, {matches, offered, so_far}, shuffle.result);
  rewriter.emit(OpIAdd, u32, {lane, module.u32(1)}, next_lane);
  rewriter.branch(rewriter.emit(OpULessThan, module.bool_type(), {next_lane, size}), loop.label, after.label);
  rewriter.move_to(after);
}

/// NVIDIA's and AMD's shuffles move 32 bits.
Id shuffle_by_words(Rewriter& rewriter, Id scope, Id type, Id value, Id lane) {
  Module& module = rewriter.module();
  const Id u32 = module.int_type(32);
  const auto through = [&](Id other, Op there, Op back) {
    return rewriter.emit(back, type,
                         {shuffle_by_words(rewriter, scope, other, rewriter.emit(there, other, {value}), lane)});
  };
  if (const Word count = module.lanes(type); count > 1) {
    const Id element = module.scalar_of(type);
    Operands parts;
    for (Word index = 0; index < count; ++index) {
      const Id part = rewriter.emit(OpCompositeExtract, element, {value, index});
      parts.emplace_back(shuffle_by_words(rewriter, scope, element, part, lane));
    }
    return rewriter.emit(OpCompositeConstruct, type, parts);
  }
  if (module.is_bool(type)) {
    const Id word = rewriter.emit(OpSelect, u32, {value, module.u32(1), module.u32(0)});
    return rewriter.emit(OpINotEqual, type, {shuffle_by_words(rewriter, scope, u32, word, lane), module.u32(0)});
  }
  if (module.bits(type) == 64) return through(module.vector_type(u32, 2), OpBitcast, OpBitcast);
  if (module.is_float(type)) return through(module.int_type(module.bits(type)), OpBitcast, OpBitcast);
  if (type != u32) return through(u32, OpUConvert, OpUConvert);
  return rewriter.emit(OpGroupNonUniformShuffle, u32, {scope, value, lane});
}

} // namespace

void replace_shuffles(Module& module, const Target& target) {
  // In source, Intel's extension is the one that OpenCL C 1.2 has.
  const bool can_express =
      target.takes_spirv() ? target.spirv_version >= spirv_version(1, 3) : !target.intel_sub_groups;
  const bool by_words = target.takes(FastPath::ptx_warps) || target.takes(FastPath::amd_shuffles);
  if (target.khr_sub_group_shuffle && can_express && !by_words) return;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& shuffle) {
    if (!is_shuffle(shuffle.op)) return false;
    const Id u32 = module.int_type(32);
    Id lane = shuffle.id(2);
    if (rewriter.type_of(lane) != u32) lane = rewriter.emit(OpUConvert, u32, {lane});
    if (shuffle.op == OpGroupNonUniformShuffleXor) {
      const Id own = rewriter.emit(OpLoad, u32, {module.builtin_variable(spv::BuiltIn::SubgroupLocalInvocationId)});
      lane = rewriter.emit(OpBitwiseXor, u32, {own, lane});
    }
    if (by_words)
      rewriter.forward(shuffle, shuffle_by_words(rewriter, shuffle.id(0), shuffle.type, shuffle.id(1), lane));
    else if (target.intel_sub_groups)
      rewriter.emit(OpSubgroupShuffleINTEL, shuffle.type, {shuffle.id(1), lane}, shuffle.result);
    else
      shuffle_by_broadcasts(rewriter, shuffle, lane);
    return true;
  });
}

} // namespace spoke::spirv
