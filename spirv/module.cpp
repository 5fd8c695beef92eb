// The module's tables of globals and decorations.
#include "spirv/module.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

bool has_identity(Op op) {
  return op == Op::OpVariable || op == Op::OpSpecConstant || op == Op::OpSpecConstantTrue ||
         op == Op::OpSpecConstantFalse;
}

Operands string_operands(std::string_view text) {
  Operands operands;
  append_string(operands, text);
  return operands;
}

bool is_vector_builtin(spv::BuiltIn builtin) {
  using enum spv::BuiltIn;
  return builtin == GlobalInvocationId || builtin == LocalInvocationId || builtin == WorkgroupId ||
         builtin == GlobalSize || builtin == WorkgroupSize || builtin == NumWorkgroups || builtin == GlobalOffset ||
         builtin == EnqueuedWorkgroupSize;
}

} // namespace

Id Module::array_type(Id element, std::uint64_t length) {
  return array_type(element, length <= UINT32_MAX ? u32(static_cast<Word>(length)) : u64(length));
}

Id Module::struct_type(const std::vector<Id>& members) {
  return unique(Op::OpTypeStruct, {}, Operands(members.begin(), members.end()));
}

Id Module::function_type(Id result, const std::vector<Id>& parameters) {
  Operands operands{result};
  for (const Id parameter : parameters) operands.emplace_back(parameter);
  return unique(Op::OpTypeFunction, {}, std::move(operands));
}

Id Module::constant(Id type, std::uint64_t bits) {
  if (kind(type) == Op::OpTypeBool) return boolean((bits & 1U) != 0);
  if (kind(type) == Op::OpTypeVector)
    return composite(type, std::vector<Id>(lanes(type), constant(scalar_of(type), bits)));
  const Word width = this->bits(type);
  if (width == 64) return unique(Op::OpConstant, type, {static_cast<Word>(bits), static_cast<Word>(bits >> 32U)});
  return unique(Op::OpConstant, type, {static_cast<Word>(bits & ((std::uint64_t{1} << width) - 1))});
}

Id Module::composite(Id type, const std::vector<Id>& parts) {
  return unique(Op::OpConstantComposite, type, Operands(parts.begin(), parts.end()));
}

Id Module::unique(Op op, Id type, Operands operands) {
  const auto known = uniqued_.find({op, type, operands});
  // A decorated struct, such as a packed one, is a different type.
  if (known != uniqued_.end() && (op != Op::OpTypeStruct || !decorations.contains(known->second))) return known->second;
  return add_global({op, type, new_id(), std::move(operands)});
}

Id Module::string(std::string_view text) { return unique(Op::OpString, {}, string_operands(text)); }

Id Module::opencl_std() { return unique(Op::OpExtInstImport, {}, string_operands("OpenCL.std")); }

Id Module::builtin_variable(spv::BuiltIn builtin) {
  for (const auto& [target, list] : decorations)
    if (builtin_of(target) == builtin && find_global(target) != nullptr) return target;
  const bool is_linear_id = builtin == spv::BuiltIn::GlobalLinearId || builtin == spv::BuiltIn::LocalInvocationIndex;
  const Id type = is_vector_builtin(builtin) ? vector_type(int_type(64), 3) : int_type(is_linear_id ? 64 : 32);
  const Id variable = add_variable(spv::StorageClass::Input, type);
  decorate(variable, spv::Decoration::BuiltIn, {builtin});
  decorate(variable, spv::Decoration::Constant);
  return variable;
}

Id Module::add_spec_constant(Word spec_id, Word default_value) {
  const Id result = add_global({Op::OpSpecConstant, int_type(32), new_id(), {default_value}});
  decorate(result, spv::Decoration::SpecId, {spec_id});
  return result;
}

Id Module::add_variable(spv::StorageClass storage, Id pointee, Id initializer) {
  Operands operands{storage};
  if (initializer) operands.emplace_back(initializer);
  return add_global({Op::OpVariable, pointer_type(storage, pointee), new_id(), std::move(operands)});
}

Id Module::add_global(Instruction instruction) {
  globals_.push_back(std::move(instruction));
  index_global(globals_.size() - 1);
  return globals_.back().result;
}

void Module::index_global(std::size_t position) {
  const Instruction& instruction = globals_[position];
  if (!instruction.result) return;
  positions_[instruction.result] = position;
  if (has_identity(instruction.op)) return;
  const auto [entry, added] = uniqued_.try_emplace({instruction.op, instruction.type, instruction.operands});
  if (added || decorations.contains(entry->second)) entry->second = instruction.result;
}

void Module::edit_globals(const std::function<void(std::deque<Instruction>&)>& edit) {
  edit(globals_);
  positions_.clear();
  uniqued_.clear();
  for (std::size_t position = 0; position < globals_.size(); ++position) index_global(position);
}

Function& Module::add_function(Id return_type, const std::vector<Id>& parameter_types) {
  Function function{new_id(), return_type, function_type(return_type, parameter_types)};
  for (const Id type : parameter_types) function.parameters.push_back({Op::OpFunctionParameter, type, new_id()});
  return functions.emplace_back(std::move(function));
}

void Module::decorate(Id target, spv::Decoration kind, Operands operands) {
  Decoration decoration{kind, std::move(operands)};
  auto& list = decorations[target];
  if (std::ranges::find(list, decoration) == list.end()) list.push_back(std::move(decoration));
}

const Decoration* Module::find_decoration(Id target, spv::Decoration kind) const {
  const auto list = decorations.find(target);
  if (list == decorations.end()) return nullptr;
  const auto found = std::ranges::find(list->second, kind, &Decoration::kind);
  return found == list->second.end() ? nullptr : &*found;
}

void Module::remove_decoration(Id target, spv::Decoration kind) {
  const auto list = decorations.find(target);
  if (list == decorations.end()) return;
  std::erase_if(list->second, [&](const Decoration& decoration) { return decoration.kind == kind; });
  if (list->second.empty()) decorations.erase(list);
}

void Module::set_linkage(Id target, std::string_view name, spv::LinkageType type) {
  Operands operands = string_operands(name);
  operands.emplace_back(type);
  remove_decoration(target, spv::Decoration::LinkageAttributes);
  decorate(target, spv::Decoration::LinkageAttributes, std::move(operands));
  capabilities.insert(spv::Capability::Linkage);
}

std::optional<Linkage> Module::linkage(Id target) const {
  const Decoration* decoration = find_decoration(target, spv::Decoration::LinkageAttributes);
  if (decoration == nullptr) return std::nullopt;
  return Linkage{read_string(decoration->operands), spv::LinkageType{decoration->operands.back().word}};
}

std::optional<spv::BuiltIn> Module::builtin_of(Id variable) const {
  const Decoration* decoration = find_decoration(variable, spv::Decoration::BuiltIn);
  if (decoration == nullptr) return std::nullopt;
  return spv::BuiltIn{decoration->operands.at(0).word};
}

std::string_view Module::name(Id id) const {
  const auto found = names.find(id);
  return found == names.end() ? std::string_view() : found->second;
}

const Instruction* Module::find_global(Id id) const {
  const auto found = positions_.find(id);
  return found == positions_.end() ? nullptr : &globals_[found->second];
}

const Instruction& Module::global(Id id) const {
  if (const Instruction* instruction = find_global(id)) return *instruction;
  throw Error(Error::Kind::malformed, "SPIR-V id %" + std::to_string(id.value) + " is not a type, constant or global");
}

Function* Module::find_function(Id id) {
  const auto found = std::ranges::find(functions, id, &Function::id);
  return found == functions.end() ? nullptr : &*found;
}

const Function* Module::find_function(Id id) const { return const_cast<Module*>(this)->find_function(id); }

Id Module::scalar_of(Id type) const { return kind(type) == Op::OpTypeVector ? global(type).id(0) : type; }

Word Module::lanes(Id type) const { return kind(type) == Op::OpTypeVector ? global(type).word(1) : 1; }

Word Module::bits(Id type) const {
  const Instruction& scalar = global(scalar_of(type));
  switch (scalar.op) {
  case Op::OpTypeBool: return 1;
  case Op::OpTypePointer: return 64;
  case Op::OpTypeInt:
  case Op::OpTypeFloat: return scalar.word(0);
  default: throw Error(Error::Kind::malformed, "a number was expected, but the type is " + name_of(scalar.op));
  }
}

std::optional<std::uint64_t> Module::constant_bits(Id id) const {
  const Instruction* constant = find_global(id);
  if (constant == nullptr) return std::nullopt;
  switch (constant->op) {
  case Op::OpConstantTrue: return 1;
  case Op::OpConstantFalse: return 0;
  case Op::OpConstant:
    return constant->word(0) | (constant->operands.size() > 1 ? std::uint64_t{constant->word(1)} << 32U : 0);
  case Op::OpConstantNull: {
    const Op type = kind(constant->type);
    if (type == Op::OpTypeInt || type == Op::OpTypeFloat || type == Op::OpTypeBool) return 0;
    return std::nullopt;
  }
  default: return std::nullopt;
  }
}

} // namespace spoke::spirv
