// Sub-groups for a driver that has none: runs of linear ids, either of one work-item or of one warp.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"

#include <spirv/unified1/OpenCL.std.h>

namespace spoke::spirv {
namespace {

using enum Op;
using spv::BuiltIn;
using spv::GroupOperation;

Id identity_of(Module& module, Op op, Id type) {
  const Word bits = module.bits(type);
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  const std::uint64_t infinity = bits == 16 ? 0x7C00 : bits == 32 ? 0x7F800000 : 0x7FF0000000000000;
  switch (op) {
  case OpGroupUMin: return module.constant(type, UINT64_MAX);
  case OpGroupSMin: return module.constant(type, sign - 1);
  case OpGroupSMax: return module.constant(type, sign);
  case OpGroupFMin: return module.constant(type, infinity);
  case OpGroupFMax: return module.constant(type, infinity | sign);
  default: return module.constant(type, 0);
  }
}

/// Rewrites one instruction.
class SubGroups {
public:
  SubGroups(Rewriter& rewriter, Word lanes) : code_(rewriter), module_(rewriter.module()), lanes_(lanes) {}

  bool rewrite(const Instruction& instruction) {
    const Op op = instruction.op;
    const auto has_sub_group_scope = [&] { return scope_of(module_, instruction.id(0)) == spv::Scope::Subgroup; };
    if (op == OpControlBarrier && has_sub_group_scope() && lanes_ == 1) {
      const spv::Scope memory = scope_of(module_, instruction.id(1));
      if (memory != spv::Scope::Subgroup && memory != spv::Scope::Invocation)
        code_.emit_void(OpMemoryBarrier, {instruction.id(1), instruction.id(2)});
      return true;
    }
    Id value;
    if (op == OpLoad) {
      if (const auto builtin = module_.builtin_of(instruction.id(0))) value = builtin_value(*builtin);
    } else if (is_group_operation(op) && has_sub_group_scope()) {
      value = operation_value(instruction);
    } else if (op == OpSubgroupShuffleINTEL) {
      value = shuffle(instruction.type, instruction.id(0), instruction.id(1));
    }
    if (value) code_.forward(instruction, value);
    return static_cast<bool>(value);
  }

private:
  Id u32() { return module_.int_type(32); }
  Id compute(Op op, Id left, Id right) { return code_.emit(op, u32(), {left, right}); }
  Id compare(Op op, Id left, Id right) { return code_.emit(op, module_.bool_type(), {left, right}); }

  Id read(BuiltIn builtin, Word dimension) {
    const Id variable = module_.builtin_variable(builtin);
    const Id vector = code_.emit(OpLoad, module_.pointee(module_.global(variable).type), {variable});
    return code_.emit(OpUConvert, u32(), {code_.emit(OpCompositeExtract, module_.int_type(64), {vector, dimension})});
  }

  Id work_items() {
    Id count = read(BuiltIn::WorkgroupSize, 0);
    for (const Word dimension : {1U, 2U}) count = compute(OpIMul, count, read(BuiltIn::WorkgroupSize, dimension));
    return count;
  }

  Id linear_id() {
    Id index = read(BuiltIn::LocalInvocationId, 2);
    for (const Word dimension : {1U, 0U}) {
      index = compute(OpIMul, index, read(BuiltIn::WorkgroupSize, dimension));
      index = compute(OpIAdd, index, read(BuiltIn::LocalInvocationId, dimension));
    }
    return index;
  }

  Id in_sub_groups(Id count) { return lanes_ == 1 ? count : compute(OpUDiv, count, module_.u32(lanes_)); }
  Id lane() { return lanes_ == 1 ? module_.u32(0) : compute(OpBitwiseAnd, linear_id(), module_.u32(lanes_ - 1)); }

  /// A work-group's last sub-group may be short.
  Id size() {
    if (lanes_ == 1) return module_.u32(1);
    const Id first = compute(OpBitwiseAnd, linear_id(), module_.u32(~(lanes_ - 1)));
    return code_.opencl_std(OpenCLLIB::UMin, u32(), {compute(OpISub, work_items(), first), module_.u32(lanes_)});
  }

  /// Nothing if the builtin is not about sub-groups.
  Id builtin_value(BuiltIn builtin) {
    switch (builtin) {
    case BuiltIn::SubgroupSize: return size();
    case BuiltIn::SubgroupMaxSize: return module_.u32(lanes_);
    case BuiltIn::SubgroupLocalInvocationId: return lane();
    case BuiltIn::NumSubgroups:
    case BuiltIn::NumEnqueuedSubgroups:
      return lanes_ == 1 ? work_items() : in_sub_groups(compute(OpIAdd, work_items(), module_.u32(lanes_ - 1)));
    case BuiltIn::SubgroupId: return in_sub_groups(linear_id());
    default: return {};
    }
  }

  Id shuffle(Id type, Id value, Id source) {
    if (lanes_ == 1) return value;
    return code_.emit(OpGroupNonUniformShuffle, type,
                      {module_.u32(static_cast<Word>(spv::Scope::Subgroup)), value, source});
  }

  Id combine(const Instruction& fold, Id left, Id right) {
    const Operands operands{left, right};
    switch (fold.op) {
    case OpGroupIAdd: return code_.emit(OpIAdd, fold.type, operands);
    case OpGroupFAdd: return code_.emit(OpFAdd, fold.type, operands);
    case OpGroupFMin: return code_.opencl_std(OpenCLLIB::Fmin, fold.type, operands);
    case OpGroupUMin: return code_.opencl_std(OpenCLLIB::UMin, fold.type, operands);
    case OpGroupSMin: return code_.opencl_std(OpenCLLIB::SMin, fold.type, operands);
    case OpGroupFMax: return code_.opencl_std(OpenCLLIB::Fmax, fold.type, operands);
    case OpGroupUMax: return code_.opencl_std(OpenCLLIB::UMax, fold.type, operands);
    default: return code_.opencl_std(OpenCLLIB::SMax, fold.type, operands);
    }
  }

  /// A scan reads only lower lanes, so it is right in a short sub-group too, and its last lane holds the reduction.
  Id fold_value(const Instruction& fold) {
    const GroupOperation kind{fold.word(1)};
    if (lanes_ == 1)
      return kind == GroupOperation::ExclusiveScan ? identity_of(module_, fold.op, fold.type) : fold.id(2);
    if (module_.lanes(fold.type) > 1 || kind > GroupOperation::ExclusiveScan) refuse(fold);
    const Id own = lane();
    const auto from_below = [&](Id value, Word distance) {
      return shuffle(fold.type, value, compute(OpISub, own, module_.u32(distance)));
    };
    const auto from_lane_on = [&](Word first, Id value, Id otherwise) {
      return code_.emit(OpSelect, fold.type, {compare(OpUGreaterThanEqual, own, module_.u32(first)), value, otherwise});
    };
    Id sum = fold.id(2);
    for (Word distance = 1; distance < lanes_; distance *= 2)
      sum = from_lane_on(distance, combine(fold, from_below(sum, distance), sum), sum);
    if (kind == GroupOperation::Reduce) return shuffle(fold.type, sum, compute(OpISub, size(), module_.u32(1)));
    if (kind == GroupOperation::InclusiveScan) return sum;
    return from_lane_on(1, from_below(sum, 1), identity_of(module_, fold.op, fold.type));
  }

  /// Nothing if the operation stays.
  Id operation_value(const Instruction& operation) {
    switch (operation.op) {
    case OpGroupAll:
    case OpGroupAny: return lanes_ == 1 ? operation.id(1) : Id{};
    case OpGroupBroadcast:
    case OpGroupNonUniformShuffle: return shuffle(operation.type, operation.id(1), operation.id(2));
    case OpGroupNonUniformShuffleXor: {
      const Id mask = operation.id(2);
      const Id narrow = code_.type_of(mask) == u32() ? mask : code_.emit(OpUConvert, u32(), {mask});
      return shuffle(operation.type, operation.id(1), compute(OpBitwiseXor, lane(), narrow));
    }
    default:
      if (operation.op < OpGroupIAdd || operation.op > OpGroupSMax) refuse(operation);
      return fold_value(operation);
    }
  }

  [[noreturn]] static void refuse(const Instruction& operation) {
    throw Error(Error::Kind::unsupported,
                "Spoke cannot run " + name_of(operation.op) + " on a device without sub-groups");
  }

  Rewriter& code_;
  Module& module_;
  Word lanes_;
};

} // namespace

void emulate_sub_groups(Module& module, const Target& target) {
  const bool has_lanes = target.has_sub_groups() && target.sub_group_size != 1;
  if (has_lanes && !target.takes(FastPath::ptx_warps)) return;
  Rewriter::run(module, [&](Rewriter& rewriter, const Instruction& instruction) {
    return SubGroups(rewriter, has_lanes ? warp_size : 1).rewrite(instruction);
  });
}

} // namespace spoke::spirv
