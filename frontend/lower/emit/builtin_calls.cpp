// Emits calls to builtins: ids, arguments, maths, barriers and external functions.
#include "frontend/lower/emit/emitter.hpp"
#include "spirv/element_marks.hpp"
#include "spirv/link.hpp"
#include "spirv/opencl_std.hpp"

#include <map>

using namespace llvm;

namespace spoke::lower {
namespace {

using spirv::ArgumentKind;

const std::map<StringRef, spv::BuiltIn> queries{
    {"global_id", spv::BuiltIn::GlobalInvocationId}, {"global_offset", spv::BuiltIn::GlobalOffset},
    {"local_id", spv::BuiltIn::LocalInvocationId},   {"group_id", spv::BuiltIn::WorkgroupId},
    {"global_size", spv::BuiltIn::GlobalSize},       {"local_size", spv::BuiltIn::WorkgroupSize},
    {"group_count", spv::BuiltIn::NumWorkgroups},    {"sub_group.id", spv::BuiltIn::SubgroupId},
    {"sub_group.count", spv::BuiltIn::NumSubgroups}, {"sub_group.local_id", spv::BuiltIn::SubgroupLocalInvocationId},
    {"sub_group.size", spv::BuiltIn::SubgroupSize},  {"sub_group.max_size", spv::BuiltIn::SubgroupMaxSize},
};

const std::map<StringRef, Op> conversions{
    {"ff", Op::OpFConvert},    {"fs", Op::OpConvertFToS}, {"fu", Op::OpConvertFToU},
    {"sf", Op::OpConvertSToF}, {"uf", Op::OpConvertUToF},
};

const std::map<StringRef, spv::FPRoundingMode> roundings{
    {"rte", spv::FPRoundingMode::RTE},
    {"rtz", spv::FPRoundingMode::RTZ},
    {"rtp", spv::FPRoundingMode::RTP},
    {"rtn", spv::FPRoundingMode::RTN},
};

ExternalParameter external_parameter_for(ArgumentKind kind, const CallInst& call) {
  if (kind == ArgumentKind::local_memory) return local_memory_parameter;
  if (kind == ArgumentKind::group_scratch) return scratch_parameter;
  if (kind == ArgumentKind::trap_record) return trap_parameter;
  if (kind == ArgumentKind::pointer) return launch_data_parameter;
  throw InternalError("an external function reads a kernel's argument", call);
}

} // namespace

Id Emitter::emit_query(spv::BuiltIn builtin, CallInst& call) {
  const Id variable = module_.builtin_variable(builtin);
  const Id type = type_of(&call);
  if (call.arg_empty()) return code_.emit(Op::OpLoad, type, {variable});
  const Id all = code_.emit(Op::OpLoad, module_.vector_type(type, 3), {variable});
  const auto component = [&](spirv::Word dimension) {
    return code_.emit(Op::OpCompositeExtract, type, {all, dimension});
  };
  Value* dimension = call.getArgOperand(0);
  if (const auto* known = dyn_cast<ConstantInt>(dimension)) return component(known->getLimitedValue(2));
  Id chosen = component(0);
  for (const spirv::Word other : {1U, 2U}) {
    const Id matches =
        code_.emit(Op::OpIEqual, module_.bool_type(), {value(dimension), module_.constant(type_of(dimension), other)});
    chosen = code_.emit(Op::OpSelect, type, {matches, component(other), chosen});
  }
  return chosen;
}

Id Emitter::emit_opencl_std(StringRef name, CallInst& call) {
  const auto number = spirv::opencl_std_number(name);
  if (!number) throw InternalError("unknown OpenCL.std instruction", call);
  spirv::Operands operands;
  for (Value* operand : call.args())
    operands.emplace_back(operand->getType()->isPointerTy() ? pointer_to(operand, second_result_type(call))
                                                            : value(operand));
  return code_.opencl_std(*number, type_of(&call), operands);
}

Id Emitter::emit_rounded_conversion(StringRef name, CallInst& call) {
  const auto [kinds, rounding] = name.split('.');
  Value* operand = call.getArgOperand(0);
  if (!conversions.contains(kinds) || !roundings.contains(rounding)) throw InternalError("unknown conversion", call);
  if (operand->getType() == call.getType()) return value(operand);
  const Id result = code_.emit(conversions.at(kinds), type_of(&call), {value(operand)});
  module_.decorate(result, spv::Decoration::FPRoundingMode, {roundings.at(rounding)});
  return result;
}

// A cast is needed where the same bytes are read as two types, or a pointer is declared as another.
Id Emitter::emit_parameter(std::size_t index, const CallInst& call) {
  const spirv::Instruction& parameter = function_->parameters.at(index);
  return reinterpret(parameter.result, parameter.type, type_of(&call));
}

Id Emitter::emit_import_call(StringRef name, Id result, const std::vector<Id>& parameter_types, CallInst& call) {
  Id& callee = imports_[name];
  if (!callee) {
    callee = module_.add_function(result, parameter_types).id;
    module_.set_linkage(callee, name, spv::LinkageType::Import);
    // Declarations come before definitions.
    module_.functions.splice(module_.functions.begin(), module_.functions, std::prev(module_.functions.end()));
  }
  spirv::Operands operands{callee};
  for (auto [operand, type] : zip(call.args(), parameter_types)) operands.emplace_back(value_as(operand.get(), type));
  return code_.emit(Op::OpFunctionCall, result, operands);
}

Id Emitter::emit_element_mark(CallInst& call) {
  const Id word = module_.int_type(64);
  const auto operand = [&](unsigned index) { return value(call.getArgOperand(index)); };
  if (call.getType()->isVoidTy()) {
    const Id point =
        code_.emit(Op::OpCompositeConstruct, module_.vector_type(word, 3), {operand(0), operand(1), operand(2)});
    module_.names[point] = spirv::visit_mark;
    return {};
  }
  const Id coordinate = code_.emit(Op::OpCopyObject, word, {operand(1)});
  module_.names[coordinate] = spirv::element_marks.at(cast<ConstantInt>(call.getArgOperand(0))->getZExtValue());
  return coordinate;
}

Id Emitter::emit_builtin(CallInst& call) {
  StringRef name = builtin_name(call);
  if (const auto query = queries.find(name); query != queries.end()) return emit_query(query->second, call);
  if (name.consume_front("ocl.")) return emit_opencl_std(name, call);
  if (name.consume_front("convert.")) return emit_rounded_conversion(name, call);
  if (name.consume_front("sub_group.")) return emit_sub_group_operation(name, call);
  if (const auto argument = argument_of(call)) {
    if (!manifest_.is_kernel) return emit_parameter(external_parameter_for(argument->kind, call), call);
    const auto found =
        find_if(manifest_.arguments, [&](const spirv::Argument& other) { return is_same_slot(*argument, other); });
    return emit_parameter(found - manifest_.arguments.begin(), call);
  }
  if (name == "barrier") {
    const Scope execution =
        scope_operand(call.getArgOperand(0)) == Scope::sub_group ? Scope::sub_group : Scope::work_group;
    const Scope memory = std::max(scope_operand(call.getArgOperand(1)), execution);
    code_.emit_void(Op::OpControlBarrier, {scope(execution), scope(memory), semantics(AtomicOrdering::AcquireRelease)});
    return {};
  }
  if (name.starts_with("visit")) return emit_element_mark(call);
  if (name == "block") return emit_parameter(block_parameter, call);
  if (name == "frame") return emit_parameter(frame_parameter, call);
  if (name == "private_arena") {
    if (!manifest_.is_kernel) return emit_parameter(arena_parameter, call);
    const Id words = pointer_type(private_space, Type::getInt64Ty(call.getContext()));
    return reinterpret(first_element(emit_private_arena(), words), words, type_of(&call));
  }
  if (name == "constant_arena") {
    const Id bytes = pointer_type(constant_space, Type::getInt8Ty(call.getContext()));
    return reinterpret(emit_import_call(spirv::constant_arena_lookup, bytes, {module_.int_type(32)}, call), bytes,
                       type_of(&call));
  }
  if (name == "external") return emit_import_call(note_of(call), module_.void_type(), external_parameter_types(), call);
  throw InternalError("unknown builtin", call);
}

} // namespace spoke::lower
