// Serialises initialisers. Those whose address is kept anywhere share one arena, so an offset can stand for it.
#include "frontend/lower/constant_tables.hpp"

#include "frontend/lower/root.hpp"
#include "spirv/link.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace spoke::lower {
namespace {

constexpr std::uint64_t largest_constant = std::uint64_t{16} << 20;

} // namespace

ConstantTables::ConstantTables(Function& function) : function_(function) {
  for (Instruction& instruction : instructions(function))
    for (Value* operand : instruction.operands())
      if (auto* variable = dyn_cast<GlobalVariable>(operand)) add(variable, instruction);
}

void ConstantTables::add(GlobalVariable* variable, const Instruction& user) {
  if (contents_.contains(variable)) return;
  const std::uint64_t size = function_.getDataLayout().getTypeAllocSize(variable->getValueType());
  if (size > largest_constant)
    throw Refusal(user, "uses the constant '" + demangle(variable->getName()) +
                            "', which is larger than 16 MiB; put it in a buffer or in USM");
  Contents contents;
  contents.bytes.resize(alignTo(std::max<std::uint64_t>(size, 1), 8));
  serialise(variable->getInitializer(), 0, contents, user);
  contents_[variable] = contents;
  for (const Relocation& relocation : contents.relocations) {
    move_to_arena(relocation.target);
    add(relocation.target, user);
  }
}

void ConstantTables::serialise(Constant* constant, std::uint64_t offset, Contents& contents,
                               const Instruction& user) const {
  const DataLayout& layout = function_.getDataLayout();
  Type* type = constant->getType();
  if (constant->isNullValue() || isa<UndefValue>(constant)) return;
  if (const auto* data = dyn_cast<ConstantDataSequential>(constant)) {
    copy(data->getRawDataValues(), &contents.bytes[offset]);
  } else if (type->isAggregateType() || type->isVectorTy()) {
    auto* record = dyn_cast<StructType>(type);
    for (unsigned i = 0; Constant* member = constant->getAggregateElement(i); ++i) {
      const std::uint64_t within =
          record ? layout.getStructLayout(record)->getElementOffset(i) : i * layout.getTypeAllocSize(member->getType());
      serialise(member, offset + within, contents, user);
    }
  } else if (isa<ConstantInt, ConstantFP>(constant)) {
    const APInt bits = isa<ConstantInt>(constant) ? cast<ConstantInt>(constant)->getValue()
                                                  : cast<ConstantFP>(constant)->getValue().bitcastToAPInt();
    StoreIntToMemory(bits, &contents.bytes[offset], layout.getTypeStoreSize(type));
  } else if (isa<ConstantExpr>(constant) && cast<ConstantExpr>(constant)->isCast() &&
             layout.getTypeStoreSize(type) == 8) {
    serialise(cast<Constant>(constant->getOperand(0)), offset, contents, user);
  } else {
    APInt addend(64, 0);
    Value* base = type->isPointerTy() ? constant->stripAndAccumulateConstantOffsets(layout, addend, true) : constant;
    if (!isa<GlobalVariable>(base)) throw Refusal(user, "uses a constant that is computed from a host address");
    contents.relocations.push_back({offset, cast<GlobalVariable>(base), addend.getZExtValue()});
  }
}

std::vector<std::uint8_t> ConstantTables::relocated(GlobalVariable* variable) const {
  Contents contents = contents_.lookup(variable);
  for (const Relocation& relocation : contents.relocations)
    support::endian::write64le(&contents.bytes[relocation.offset],
                               mark_ + arena_offsets_.lookup(relocation.target) + relocation.addend);
  return contents.bytes;
}

std::vector<std::uint8_t> ConstantTables::arena_bytes() const {
  std::vector<std::uint8_t> bytes;
  for (GlobalVariable* variable : in_arena_) {
    bytes.resize(arena_offsets_.lookup(variable));
    append_range(bytes, relocated(variable));
  }
  return bytes;
}

GlobalVariable* ConstantTables::create(const std::vector<std::uint8_t>& bytes, const Twine& name) const {
  Constant* data = ConstantDataArray::get(function_.getContext(), bytes);
  auto* variable = new GlobalVariable(*function_.getParent(), data->getType(), true, GlobalValue::PrivateLinkage, data,
                                      "", nullptr, GlobalValue::NotThreadLocal, constant_space);
  variable->setAlignment(Align(8));
  // LLVM would number a name that another kernel has used, and the linker reads the arena's.
  variable->addAttribute(constant_name_attribute, name.str());
  return variable;
}

void ConstantTables::lay_out() {
  std::uint64_t size = 0;
  for (GlobalVariable* variable : in_arena_) {
    arena_offsets_[variable] = size = alignTo(size, variable->getAlign().valueOrOne());
    size += contents_[variable].bytes.size();
  }
  if (!in_arena_.empty()) {
    const std::uint64_t tag = xxh3_64bits(arena_bytes()) & tag_mask;
    mark_ = constant_mark | tag << tag_shift;
    arena_ = create(arena_bytes(), Twine(StringRef(spirv::constant_arena_prefix)) + utohexstr(tag, true, 8));
  }
  IRBuilder<> folder(function_.getContext());
  for (GlobalVariable* variable : make_first_range(contents_))
    addresses_[variable] = in_arena_.contains(variable)
                               ? cast<Constant>(at_offset(folder, arena_, arena_offsets_[variable]))
                               : create(relocated(variable), demangle(variable->getName()));
}

} // namespace spoke::lower
