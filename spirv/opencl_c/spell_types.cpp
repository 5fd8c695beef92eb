// The names of types, and casts between them.
#include "spirv/opencl_c/spelling.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

std::string lane_count(Word lanes) { return lanes > 1 ? std::to_string(lanes) : ""; }

bool is_aggregate(Op kind) { return kind == Op::OpTypeArray || kind == Op::OpTypeStruct; }

} // namespace

std::string Spelling::integer_type(Word bits, Word lanes, bool is_signed) {
  const char* name = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : bits == 64 ? "long" : nullptr;
  if (name == nullptr) refuse("an integer of " + std::to_string(bits) + " bits");
  return (is_signed ? "" : "u") + (name + lane_count(lanes));
}

std::string Spelling::value_type(Id type, bool is_signed) {
  const Word lanes = module_.lanes(type);
  switch (const Op kind = module_.kind(module_.scalar_of(type))) {
  case Op::OpTypeVoid: return "void";
  case Op::OpTypeBool: return lanes > 1 ? integer_type(32, lanes, true) : "bool";
  case Op::OpTypeInt: return integer_type(module_.bits(type), lanes, is_signed);
  case Op::OpTypeFloat:
    return (module_.bits(type) == 16 ? "half" : module_.bits(type) == 32 ? "float" : "double") + lane_count(lanes);
  case Op::OpTypePointer: return address_space(type) + " " + memory_type(module_.pointee(type)) + "*";
  case Op::OpTypeArray:
  case Op::OpTypeStruct: return memory_type(type);
  default: refuse(name_of(kind));
  }
}

std::string Spelling::address_space(Id pointer_type) const {
  switch (const spv::StorageClass storage = module_.storage(pointer_type)) {
  case spv::StorageClass::CrossWorkgroup: return "__global";
  case spv::StorageClass::Workgroup: return "__local";
  case spv::StorageClass::UniformConstant: return "__constant";
  case spv::StorageClass::Function: return "__private";
  case spv::StorageClass::Generic: refuse("a Generic pointer");
  case spv::StorageClass::Input: refuse("a pointer into a builtin variable");
  default: refuse("a pointer of storage class " + std::to_string(static_cast<Word>(storage)));
  }
}

std::string Spelling::stored_type(Id type, bool floats_as_bits) {
  const Instruction& definition = module_.global(type);
  if (definition.op == Op::OpTypeVoid) return "void";
  if (definition.op == Op::OpTypePointer) return declare_alias("ulong", 0);
  if (is_aggregate(definition.op)) {
    const auto known = aggregates_.find({type, floats_as_bits});
    return known != aggregates_.end() ? known->second : declare_aggregate(definition, floats_as_bits);
  }
  if (floats_as_bits && module_.is_float(type))
    return declare_alias(integer_type(module_.bits(type), module_.lanes(type), false), 0);
  return declare_alias(value_type(type), 0);
}

std::string Spelling::memory_type(Id type, Word alignment) {
  if (alignment == 0 || alignment >= alignment_of(type)) return memory_type(type);
  return declare_alias(module_.is_pointer(type) ? "ulong" : value_type(type), alignment);
}

std::string Spelling::declare_alias(const std::string& plain, Word alignment) {
  const std::string bytes = alignment != 0 ? std::to_string(alignment) : "";
  std::string name = plain + "_a" + bytes;
  if (aliases_.insert(name).second)
    declarations_ += "typedef " + plain + " __attribute__((may_alias" +
                     (alignment != 0 ? ", aligned(" + bytes + ")" : "") + ")) " + name + ";\n";
  return name;
}

std::string Spelling::declare_aggregate(const Instruction& type, bool floats_as_bits) {
  std::string members;
  if (type.op == Op::OpTypeArray) {
    const Instruction& length = module_.global(type.id(1));
    if (length.op != Op::OpConstant && length.op != Op::OpSpecConstant)
      refuse("an array sized by " + name_of(length.op));
    members = " " + stored_type(type.id(0), floats_as_bits) + " e[" + std::to_string(bits_of(length)) + "];";
  } else {
    for (std::size_t i = 0; i < type.operands.size(); ++i)
      members += " " + stored_type(type.id(i), floats_as_bits) + " m" + std::to_string(i) + ";";
  }
  const bool packed = module_.find_decoration(type.result, spv::Decoration::CPacked) != nullptr;
  const std::string name = (type.op == Op::OpTypeArray ? "array" : "struct") + std::to_string(aggregates_.size() + 1);
  declarations_ += std::string("typedef struct __attribute__((may_alias") + (packed ? ", packed" : "") + ")) {" +
                   members + " } " + name + ";\n";
  return aggregates_[{type.result, floats_as_bits}] = name;
}

Word Spelling::alignment_of(Id type) const {
  const Instruction& definition = module_.global(type);
  if (definition.op == Op::OpTypeArray) return alignment_of(definition.id(0));
  if (definition.op != Op::OpTypeStruct)
    return std::max(1U, module_.bits(type) / 8) * (module_.lanes(type) == 3 ? 4 : module_.lanes(type));
  Word alignment = 1;
  if (module_.find_decoration(type, spv::Decoration::CPacked) == nullptr)
    for (const Operand& member : definition.operands) alignment = std::max(alignment, alignment_of(member.id()));
  return alignment;
}

Expression Spelling::cast(const Expression& value, Id type, bool is_signed) {
  const std::string name = value_type(type, is_signed);
  if (module_.lanes(type) > 1) return call("convert_" + name, {value}).typed(type, is_signed);
  Expression result = prefix("(" + name + ")", value).typed(type, is_signed);
  if (module_.is_int(type) && value.type && module_.is_int(value.type)) result.uncast = value.within(Precedence::unary);
  return result;
}

Expression Spelling::with_sign(const Expression& value, bool is_signed) {
  if (!module_.is_int(value.type) || value.is_signed == is_signed) return value;
  if (value.literal) return integer(value.type, *value.literal, is_signed);
  if (module_.lanes(value.type) > 1)
    return call("as_" + value_type(value.type, is_signed), {value}).typed(value.type, is_signed);
  return cast(value.uncast.empty() ? value : Expression{value.uncast, Precedence::unary, value.type}, value.type,
              is_signed);
}

Expression Spelling::to_memory(const Expression& value) {
  return module_.is_pointer(value.type) ? prefix("(ulong)", value) : with_sign(value, false);
}

Expression Spelling::from_memory(Expression stored, Id type) {
  return module_.is_pointer(type) ? cast(stored, type) : std::move(stored).typed(type);
}

} // namespace spoke::spirv::opencl_c
