// Emits variables, constant tables, address arithmetic and plain accesses.
#include "frontend/lower/constant_tables.hpp"
#include "frontend/lower/emit/emitter.hpp"
#include "spirv/link.hpp"

#include <array>
#include <cstring>

using namespace llvm;

namespace spoke::lower {
namespace {

// By Space.
constexpr std::array storage_classes{spv::StorageClass::Function, spv::StorageClass::CrossWorkgroup,
                                     spv::StorageClass::UniformConstant, spv::StorageClass::Workgroup};

// An instruction has at most 65,535 words, so a longer table is an array of rows.
constexpr std::uint64_t longest_row = 60000;

std::uint64_t size_of(const Type* scalar) { return scalar->getScalarSizeInBits() / 8; }

} // namespace

void Emitter::choose_pointees() {
  SmallVector<Value*, 32> pending;
  const auto suggest = [&](Value* pointer, Type* type) {
    if (!isa<ConstantData>(pointer) && pointees_.try_emplace(pointer, type).second) pending.push_back(pointer);
  };
  for (Instruction* instruction : all_of_kind(source_))
    if (const int address = address_operand(*instruction); address >= 0)
      suggest(instruction->getOperand(address), accessed_type(*instruction));
  for (std::size_t next = 0; next < pending.size(); ++next) {
    Value* pointer = pending[next];
    if (!derives_pointer(*pointer)) continue;
    for (Value* operand : cast<User>(pointer)->operands())
      if (operand->getType()->isPointerTy()) suggest(operand, pointees_.lookup(pointer));
  }
}

Type* Emitter::pointee_of(const Value* pointer) const {
  Type* chosen = pointees_.lookup(pointer);
  if (!chosen) return Type::getInt8Ty(source_.getContext());
  // Without an extension, OpenCL has no variables of type half.
  return chosen->isHalfTy() && isa<GlobalVariable>(pointer) ? Type::getInt16Ty(source_.getContext()) : chosen;
}

Id Emitter::pointer_type(unsigned space, const Type* pointee) {
  return module_.pointer_type(storage_classes.at(space), scalar_type(pointee));
}

Id Emitter::reinterpret(Id pointer, Id from, Id to) {
  return from == to ? pointer : code_.emit(Op::OpBitcast, to, {pointer});
}

Id Emitter::value_as(Value* source, Id type) {
  if (source->getType()->isPointerTy() && isa<ConstantData>(source)) return module_.null(type);
  return reinterpret(value(source), type_of(source), type);
}

Id Emitter::pointer_to(Value* pointer, const Type* pointee) {
  return value_as(pointer, pointer_type(pointer->getType()->getPointerAddressSpace(), pointee));
}

Id Emitter::first_element(Id array, Id pointer) {
  return code_.emit(Op::OpInBoundsPtrAccessChain, pointer, {array, module_.u64(0), module_.u64(0)});
}

Id Emitter::emit_variable(AllocaInst& variable) {
  const Type* element = pointee_of(&variable);
  const std::uint64_t length =
      divideCeil(std::max<std::uint64_t>(*variable.getAllocationSize(source_.getDataLayout()), 1), size_of(element));
  // Intel's CPU vectoriser interleaves a bare array across lanes, and then reads it at the index of a branch that no
  // lane took. It leaves a struct alone.
  const Id wrapper = module_.struct_type({module_.array_type(scalar_type(element), length)});
  const Id array = spirv::add_local_variable(module_, *function_, wrapper);
  module_.decorate(array, spv::Decoration::Alignment,
                   {static_cast<spirv::Word>(std::max(variable.getAlign().value(), size_of(element)))});
  return code_.emit(Op::OpInBoundsPtrAccessChain, type_of(&variable),
                    {array, module_.u64(0), module_.u32(0), module_.u64(0)});
}

// A kernel's. Linking makes it longer by what the functions that the kernel calls need.
Id Emitter::emit_private_arena() {
  if (!private_arena_) {
    const spirv::Word words = std::max(manifest_.private_arena_bytes / 8, 1U);
    const Id length =
        manifest_.imports.empty() ? module_.u32(words) : module_.add_spec_constant(spirv::private_arena_spec_id, words);
    private_arena_ = spirv::add_local_variable(module_, *function_, module_.array_type(module_.int_type(64), length));
    module_.names[private_arena_] = "private_arena";
  }
  return private_arena_;
}

Id Emitter::table(GlobalVariable& constant) {
  if (const Id known = ids_.lookup(&constant)) return known;
  const Id element = scalar_type(pointee_of(&constant));
  const std::uint64_t size = size_of(pointee_of(&constant));
  const std::uint64_t length = constant.getValueType()->getArrayNumElements() / size;
  const std::uint64_t rows = divideCeil(length, longest_row);
  const std::uint64_t row_length = divideCeil(length, rows);
  const auto* data = dyn_cast<ConstantDataArray>(constant.getInitializer());

  const Id row_type = module_.array_type(element, row_length);
  std::vector<Id> parts;
  for (std::uint64_t row = 0; row < rows; ++row) {
    std::vector<Id> elements;
    for (std::uint64_t i = row * row_length; i < (row + 1) * row_length; ++i) {
      std::uint64_t bits = 0;
      if (data && i < length) std::memcpy(&bits, data->getRawDataValues().data() + i * size, size);
      elements.push_back(module_.constant(element, bits));
    }
    parts.push_back(module_.composite(row_type, elements));
  }
  const Id type = rows == 1 ? row_type : module_.array_type(row_type, rows);
  const Id variable = module_.add_variable(spv::StorageClass::UniformConstant, type,
                                           rows == 1 ? parts[0] : module_.composite(type, parts));
  module_.decorate(variable, spv::Decoration::Constant);
  module_.decorate(variable, spv::Decoration::Alignment, {8U});
  module_.names[variable] = constant.getAttribute(constant_name_attribute).getValueAsString();
  return ids_[&constant] = variable;
}

Id Emitter::table_start(GlobalVariable& constant) {
  const Id variable = table(constant);
  const Id type = module_.global(variable).type;
  const bool has_rows = module_.kind(module_.global(module_.pointee(type)).id(0)) == Op::OpTypeArray;
  return has_rows ? reinterpret(variable, type, type_of(&constant)) : first_element(variable, type_of(&constant));
}

Id Emitter::emit_offset(GetElementPtrInst& offset) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  if (!offset.collectOffset(source_.getDataLayout(), 64, terms, constant))
    throw InternalError("an offset of unknown size", offset);

  // Counts in the elements that will be accessed, or else in the largest unit that divides every step.
  std::uint64_t unit = MinAlign(size_of(pointee_of(&offset)), constant.getZExtValue());
  for (const APInt& scale : make_second_range(terms)) unit = MinAlign(unit, scale.getZExtValue());
  const Type* element =
      unit == size_of(pointee_of(&offset)) ? pointee_of(&offset) : Type::getIntNTy(offset.getContext(), 8 * unit);

  const Id word = module_.int_type(64);
  const bool in_bounds = offset.isInBounds();
  const auto in_units = [&](const APInt& bytes) {
    return module_.u64(bytes.getSExtValue() / static_cast<std::int64_t>(unit));
  };
  Id index{};
  const auto add = [&](Id term) { index = index ? emit_without_wrap(Op::OpIAdd, word, index, term, in_bounds) : term; };
  for (const auto& [variable, scale] : terms) {
    Id term = value(variable);
    if (!variable->getType()->isIntegerTy(64)) term = code_.emit(Op::OpSConvert, word, {term});
    add(scale == unit ? term : emit_without_wrap(Op::OpIMul, word, term, in_units(scale), in_bounds));
  }
  if (!index || !constant.isZero()) add(in_units(constant));

  const Id type = pointer_type(offset.getAddressSpace(), element);
  const Id moved = code_.emit(in_bounds ? Op::OpInBoundsPtrAccessChain : Op::OpPtrAccessChain, type,
                              {value_as(offset.getPointerOperand(), type), index});
  return reinterpret(moved, type, type_of(&offset));
}

Id Emitter::emit_access(Instruction& access) {
  const Type* type = accessed_type(access);
  const Id address = pointer_to(getLoadStorePointerOperand(&access), type);
  const auto mask = access.isVolatile() ? spv::MemoryAccessMask::Aligned | spv::MemoryAccessMask::Volatile
                                        : spv::MemoryAccessMask::Aligned;
  const auto alignment = static_cast<spirv::Word>(size_of(type));
  if (isa<LoadInst>(access)) return code_.emit(Op::OpLoad, scalar_type(type), {address, mask, alignment});
  code_.emit_void(Op::OpStore, {address, value(access.getOperand(0)), mask, alignment});
  return {};
}

} // namespace spoke::lower
