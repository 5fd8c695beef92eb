// Modifiers and operands.
#include "frontend/ptx/context.hpp"

#include "frontend/lower/marked_pointer.hpp"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace spoke::ptx {

Context::Context(Frame& frame, const Instruction& instruction)
    : frame(frame), instruction(instruction), construction(frame.construction()), kernel(construction.kernel),
      b(construction.builder), modifiers_(instruction.modifiers) {}

void Context::fail(const std::string& what) const { fail({Operand::name, instruction.place}, what); }

void Context::fail(const Operand& operand, const std::string& what) const {
  std::string name(instruction.opcode);
  for (const std::string_view modifier : instruction.modifiers) name.append(".").append(modifier);
  throw Error(operand.place, quoted(name) + ": " + what);
}

bool Context::has(std::string_view modifier) const { return is_contained(modifiers_, modifier); }

bool Context::take(std::string_view modifier) { return take_any({modifier}) == 0; }

int Context::take_any(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) return -1;
  const int position = find(choices, *found) - choices.begin();
  modifiers_.erase(found);
  return position;
}

int Context::take_one(std::initializer_list<std::string_view> choices) {
  const int position = take_any(choices);
  if (position >= 0) return position;
  std::string names;
  for (const std::string_view choice : choices) names.append(" .").append(choice);
  fail("Spoke supports it only with" + std::string(choices.size() > 1 ? " one of" : "") + names);
}

void Context::take_all(std::string_view prefix) {
  erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

Type Context::take_type(std::string_view allowed) {
  const auto found = find_if(modifiers_, [](std::string_view name) { return type_named(name).has_value(); });
  if (found == modifiers_.end() || !is_contained(split(allowed, ' '), StringRef(*found)))
    fail("Spoke supports it only for these types: " + std::string(allowed));
  const Type type = *type_named(*found);
  modifiers_.erase(found);
  return type;
}

Space Context::take_space() {
  const auto found = find_if(modifiers_, [](std::string_view name) { return name != "reg" && space_named(name); });
  if (found == modifiers_.end()) return Space::generic;
  const Space space = *space_named(*found);
  modifiers_.erase(found);
  return space;
}

void Context::finish() const {
  if (!modifiers_.empty()) fail("the modifier " + quoted("." + std::string(modifiers_[0])) + " is not supported here");
  if (operands_used_ < operand_count()) fail(instruction.operands[operands_used_], "there are too many operands");
}

const Operand& Context::operand(std::size_t index) {
  if (index >= operand_count()) fail("there are too few operands");
  operands_used_ = std::max(operands_used_, index + 1);
  return instruction.operands[index];
}

std::vector<Operand> Context::parts(const Operand& operand, std::size_t count) {
  if (operand.kind == Operand::vector && operand.parts.size() == count) return operand.parts;
  if (operand.kind != Operand::vector && count == 1) return {operand};
  const auto binding =
      operand.kind == Operand::name && operand.component.empty() ? frame.find(operand.text) : std::nullopt;
  if (!binding || binding->declaration->components != count)
    fail(operand, "expected a vector of " + std::to_string(count));
  std::vector<Operand> components(count, operand);
  for (auto [i, component] : enumerate(components)) component.component = std::string_view("xyzw").substr(i, 1);
  return components;
}

Value* Context::register_of(const Operand& operand, const Binding& binding) const {
  const unsigned components = binding.declaration->components;
  if (components == 1 && operand.component.empty()) return binding.storage[0];
  const std::size_t index = operand.component.size() == 1 ? std::string_view("xyzwrgba").find(operand.component) : 8;
  if (components == 1 || index >= 8 || index % 4 >= components)
    fail(operand, "expected one component of a vector register");
  return binding.storage[index % 4];
}

Value* Context::address_of(const Operand& operand, const Binding& variable) {
  const Declaration& declared = *variable.declaration;
  if (declared.is_opaque) fail(operand, "textures and surfaces are not supported");
  if (variable.storage[0] != nullptr) return b.CreatePtrToInt(variable.storage[0], b.getInt64Ty());
  if (declared.space == Space::shared && declared.is_array && declared.size == 0) {
    kernel.dynamic_shared_alignment = std::max(kernel.dynamic_shared_alignment, declared.alignment);
    return b.CreateZExt(marker::call_pure(b, marker::dynamic_shared, b.getInt32Ty()), b.getInt64Ty());
  }
  if (declared.space == Space::shared) {
    const auto [offset, is_new] = construction.shared_offsets.try_emplace(&declared);
    if (is_new) offset->second = kernel.reserve_shared(declared.size, declared.alignment, declared.place);
    return b.getInt64(offset->second);
  }
  const Variable* storage = kernel.program.storage_of(declared);
  if (storage == nullptr) fail(operand, "no source defines " + quoted(declared.name));
  Value*& start = storage->is_managed ? construction.managed : construction.data;
  if (start == nullptr)
    start = kernel.hidden_pointer(storage->is_managed ? offsetof(HiddenArguments, managed)
                                                      : offsetof(HiddenArguments, data));
  return b.CreateAdd(b.CreatePtrToInt(start, b.getInt64Ty()), b.getInt64(storage->offset));
}

Value* Context::value_of_name(const Operand& operand, Type type) {
  const auto as_address = [&](Value* address, bool is_short) {
    if (type.is_real() || (type.width() != 64 && (type.width() != 32 || !is_short)))
      fail(operand, "this address needs 64 bits");
    return b.CreateTrunc(address, b.getIntNTy(type.width()));
  };
  if (const auto binding = frame.find(operand.text)) {
    const Space space = binding->declaration->space;
    if (space != Space::reg)
      return as_address(address_of(operand, *binding), space == Space::shared || space == Space::local);
    auto* variable = cast<AllocaInst>(register_of(operand, *binding));
    return b.CreateBitCast(b.CreateLoad(variable->getAllocatedType(), variable),
                           b.getIntNTy(binding->declaration->type.width()));
  }
  if (const auto symbol = kernel.program.find(frame.function().place.source, operand.text))
    return as_address(b.getInt64(kernel.program.address_of(*std::get<const Function*>(*symbol))), false);
  Value* special = read_special_register(*this, operand);
  if (special == nullptr)
    fail(operand, quoted(operand.text) + " is not declared, or is a special register that is not supported");
  // Old code reads them in 16 bits.
  return type.width() == 16 ? b.CreateTrunc(special, b.getInt16Ty()) : special;
}

Value* Context::read(const Operand& operand, Type type, bool may_be_wider) {
  IntegerType* bits = b.getIntNTy(type.width());
  if (operand.kind == Operand::number) {
    const auto value = operand.value.as(type);
    if (!value) fail(operand, "this number does not suit the instruction's type");
    return b.getInt(APInt(64, type.kind == Type::predicate ? *value != 0 : *value).zextOrTrunc(type.width()));
  }
  if (operand.kind != Operand::name) fail(operand, "expected a register or a number");
  Value* value = value_of_name(operand, type);
  const unsigned width = value->getType()->getIntegerBitWidth();
  if (width != type.width() && (!may_be_wider || width < type.width()))
    fail(operand, quoted(operand.text) + " has " + std::to_string(width) + " bits where " +
                      std::to_string(type.width()) + " are needed");
  if (operand.is_negated && width != 1) fail(operand, "only a predicate can be negated");
  value = b.CreateTrunc(value, bits);
  if (operand.value.bits != 0)
    value = b.CreateAdd(value, b.getInt(APInt(64, operand.value.bits).zextOrTrunc(type.width())));
  return operand.is_negated ? b.CreateNot(value) : value;
}

void Context::write(const Operand& operand, Value* bits, bool may_be_wider, bool is_signed) {
  if (operand.kind == Operand::name && operand.text == "_") return;
  if (operand.kind != Operand::name || operand.is_negated || operand.value.bits != 0)
    fail(operand, "expected a register to write");
  const auto binding = frame.find(operand.text);
  if (!binding || binding->declaration->space != Space::reg)
    fail(operand, quoted(operand.text) + " is not declared as a register");
  auto* variable = cast<AllocaInst>(register_of(operand, *binding));
  const unsigned width = binding->declaration->type.width(), needed = bits->getType()->getIntegerBitWidth();
  if (width != needed && (!may_be_wider || width < needed))
    fail(operand, quoted(operand.text) + " has " + std::to_string(width) + " bits where " + std::to_string(needed) +
                      " are needed");
  b.CreateStore(b.CreateBitCast(b.CreateIntCast(bits, b.getIntNTy(width), is_signed), variable->getAllocatedType()),
                variable);
}

void Context::write_pair(Value* first, Value* second) {
  const Operand& target = operand(0);
  if (target.kind != Operand::pair) return write(target, first);
  write(target.parts[0], first);
  write(target.parts[1], second);
}

std::uint64_t Context::constant(std::size_t index) {
  const Operand& given = operand(index);
  if (given.kind != Operand::number || given.value.is_real()) fail(given, "expected a constant integer");
  return given.value.bits;
}

Value* Context::to_generic(Space space, Value* address) {
  return space == Space::shared ? b.CreateAdd(b.CreatePtrToInt(kernel.shared_memory, b.getInt64Ty()), address)
                                : address;
}

Address Context::address(const Operand& operand, Space space) {
  if (operand.kind != Operand::address || !operand.parts.empty() || operand.value.is_real())
    fail(operand, "expected an address in square brackets");
  Value* offset = b.getInt64(operand.value.bits);
  if (operand.text.empty()) return {space, offset};
  const auto binding = frame.find(operand.text);
  if (!binding) fail(operand, quoted(operand.text) + " is not declared");
  const Declaration& declared = *binding->declaration;
  if (declared.space != Space::reg) {
    if (space != Space::generic && space != declared.space)
      fail(operand, quoted(operand.text) + " is in another state space");
    if (binding->storage[0] != nullptr) return {declared.space, b.CreatePtrAdd(binding->storage[0], offset)};
    return {declared.space, b.CreateAdd(address_of(operand, *binding), offset)};
  }
  const Operand base{Operand::name, operand.place, operand.text, operand.component};
  if (declared.type.width() == 64) return {space, b.CreateAdd(read(base, b64), offset)};
  if (space != Space::shared && space != Space::local) fail(operand, "this address needs 64 bits");
  Value* address = b.CreateZExt(b.CreateAdd(read(base, b32), b.CreateTrunc(offset, b.getInt32Ty())), b.getInt64Ty());
  return {space, space == Space::local ? b.CreateAdd(address, b.getInt64(lower::private_mark)) : address};
}

Value* Context::pointer(Address address, std::uint64_t offset) {
  if (address.value->getType()->isPointerTy()) return b.CreatePtrAdd(address.value, b.getInt64(offset));
  return marker::call_pure(b, marker::address, b.getPtrTy(),
                           {number(to_underlying(address.space)), b.CreateAdd(address.value, b.getInt64(offset))});
}

Value* Context::lane_of(Value* packed, unsigned bits, unsigned index) {
  return b.CreateTrunc(index == 0 ? packed : b.CreateLShr(packed, bits * index), b.getIntNTy(bits));
}

Value* Context::pack(ArrayRef<Value*> lanes) {
  const unsigned bits = lanes[0]->getType()->getIntegerBitWidth();
  IntegerType* whole = b.getIntNTy(bits * lanes.size());
  Value* packed = b.CreateZExt(lanes[0], whole);
  for (unsigned i = 1; i < lanes.size(); ++i)
    packed = b.CreateOr(packed, b.CreateShl(b.CreateZExt(lanes[i], whole), bits * i));
  return packed;
}

} // namespace spoke::ptx
