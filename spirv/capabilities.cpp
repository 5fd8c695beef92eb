// Derives capabilities and extensions from a module's contents.
#include "spirv/capabilities.hpp"

#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using enum spv::Capability;

struct Derived {
  spv::Capability capability;
  const char* extension = nullptr;
};

constexpr Derived derived[] = {
    {Int8},
    {Int16},
    {Int64},
    {Float16},
    {Float16Buffer},
    {Float64},
    {Vector16},
    {Int64Atomics},
    {Groups},
    {GroupNonUniform},
    {GroupNonUniformShuffle},
    {SubgroupDispatch},
    {spv::Capability::Linkage},
    {SubgroupShuffleINTEL, "SPV_INTEL_subgroups"},
    {ExpectAssumeKHR, "SPV_KHR_expect_assume"},
    {AtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add"},
    {AtomicFloat64AddEXT, "SPV_EXT_shader_atomic_float_add"},
    {AtomicFloat32MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max"},
    {AtomicFloat64MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max"},
};

constexpr const char* wrap_extension = "SPV_KHR_no_integer_wrap_decoration";

void declare_for_type(Module& module, const Instruction& type) {
  auto& declared = module.capabilities;
  if (type.op == Op::OpTypeInt && type.word(0) != 32)
    declared.insert(type.word(0) == 8 ? Int8 : type.word(0) == 16 ? Int16 : Int64);
  if (type.op == Op::OpTypeFloat && type.word(0) == 64) declared.insert(Float64);
  if (type.op == Op::OpTypeFloat && type.word(0) == 16) declared.insert(Float16Buffer);
  if (type.op == Op::OpTypeVector && type.word(1) > 4) declared.insert(Vector16);
  // Pointers to half alone, for vload_half and vstore_half, need no device support.
  if (type.type && module.is_float(type.type) && module.bits(type.type) == 16) declared.insert(Float16);
}

void declare_for_instruction(Module& module, const ValueTypes& types, const Instruction& instruction) {
  auto& declared = module.capabilities;
  const Op op = instruction.op;
  if (instruction.type && module.is_float(instruction.type) && module.bits(instruction.type) == 16)
    declared.insert(Float16);
  if (is_atomic(op)) {
    const Id type = module.pointee(types.of(instruction.id(0)));
    const bool wide = module.bits(type) == 64;
    if (wide && module.is_int(type)) declared.insert(Int64Atomics);
    if (op == Op::OpAtomicFAddEXT) declared.insert(wide ? AtomicFloat64AddEXT : AtomicFloat32AddEXT);
    if (op == Op::OpAtomicFMinEXT || op == Op::OpAtomicFMaxEXT)
      declared.insert(wide ? AtomicFloat64MinMaxEXT : AtomicFloat32MinMaxEXT);
  }
  if (op >= Op::OpGroupAll && op <= Op::OpGroupSMax) declared.insert(Groups);
  if (op >= Op::OpGroupNonUniformElect && op <= Op::OpGroupNonUniformQuadSwap) {
    declared.insert(GroupNonUniform);
    module.version = std::max(module.version, spirv_version(1, 3));
  }
  if (op == Op::OpGroupNonUniformShuffle || op == Op::OpGroupNonUniformShuffleXor)
    declared.insert(GroupNonUniformShuffle);
  if (op >= Op::OpSubgroupShuffleINTEL && op <= Op::OpSubgroupShuffleXorINTEL) declared.insert(SubgroupShuffleINTEL);
  if (op == Op::OpAssumeTrueKHR || op == Op::OpExpectKHR) declared.insert(ExpectAssumeKHR);
}

} // namespace

void declare_capabilities(Module& module) {
  for (const Derived& entry : derived) {
    module.capabilities.erase(entry.capability);
    if (entry.extension != nullptr) module.extensions.erase(entry.extension);
  }
  module.extensions.erase(wrap_extension);
  module.capabilities.insert({Addresses, Kernel});

  if (module.entry_points.empty()) module.capabilities.insert(spv::Capability::Linkage);
  for (const EntryPoint& entry : module.entry_points)
    for (const ExecutionMode& mode : entry.modes)
      if (mode.kind == spv::ExecutionMode::SubgroupSize || mode.kind == spv::ExecutionMode::SubgroupsPerWorkgroup)
        module.capabilities.insert(SubgroupDispatch);
  for (const Instruction& global : module.globals()) {
    declare_for_type(module, global);
    if (module.linkage(global.result)) module.capabilities.insert(spv::Capability::Linkage);
  }
  for (const Function& function : module.functions) {
    if (module.linkage(function.id)) module.capabilities.insert(spv::Capability::Linkage);
    for (const Instruction& parameter : function.parameters) declare_for_type(module, parameter);
    const ValueTypes types(module, function);
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        declare_for_instruction(module, types, instruction);
        if (module.version < spirv_version(1, 4) &&
            (module.find_decoration(instruction.result, spv::Decoration::NoSignedWrap) != nullptr ||
             module.find_decoration(instruction.result, spv::Decoration::NoUnsignedWrap) != nullptr))
          module.extensions.insert(wrap_extension);
      }
    }
  }
  for (const Derived& entry : derived)
    if (entry.extension != nullptr && module.capabilities.contains(entry.capability))
      module.extensions.insert(entry.extension);
}

} // namespace spoke::spirv
