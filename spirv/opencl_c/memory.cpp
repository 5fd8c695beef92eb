// Loads, stores, copies and address arithmetic.
#include "spirv/opencl_c/instructions.hpp"
#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;

/// Zero if the access is naturally aligned.
Word alignment_of(const Instruction& access) {
  const auto mask = std::ranges::find(access.operands, false, &Operand::is_id);
  const bool has_one =
      mask != access.operands.end() && (mask->word & static_cast<Word>(spv::MemoryAccessMask::Aligned)) != 0;
  return has_one ? std::next(mask)->word : 0;
}

/// The pointer as one to `type`, with the access's alignment and volatility.
Expression pointer_for(Context& context, const Instruction& access, const Expression& pointer, Id type) {
  Spelling& spelling = context.spelling;
  const std::string name = spelling.memory_type(type, alignment_of(access));
  if (!is_volatile(access) && name == spelling.memory_type(context.module.pointee(pointer.type))) return pointer;
  return prefix((is_volatile(access) ? "(volatile " : "(") + spelling.address_space(pointer.type) + " " + name + "*)",
                pointer);
}

Expression object_at(Context& context, const Instruction& access, Id pointer_id) {
  const Expression pointer = context.value(pointer_id);
  return dereference(pointer_for(context, access, pointer, context.module.pointee(pointer.type)));
}

/// C would touch a fourth lane, which may belong to something else.
std::vector<Expression> three_lanes_at(Context& context, const Instruction& access, Id vector_type) {
  const Expression lanes =
      pointer_for(context, access, context.stable(access.id(0)), context.module.scalar_of(vector_type));
  const std::string base = lanes.within(Precedence::postfix);
  return {{base + "[0]"}, {base + "[1]"}, {base + "[2]"}};
}

bool has_three_lanes(const Module& module, Id type) { return module.lanes(type) == 3 && !module.is_bool(type); }

void write_load(Context& context, const Instruction& load) {
  Expression result;
  if (has_three_lanes(context.module, load.type)) {
    const std::string lanes = comma_separated(three_lanes_at(context, load, load.type));
    result = {"(" + context.spelling.value_type(load.type) + ")(" + lanes + ")", Precedence::unary};
  } else {
    result = context.spelling.from_memory(object_at(context, load, load.id(0)), load.type);
  }
  is_volatile(load) ? context.define_effect(result) : context.define_load(result);
}

void write_store(Context& context, const Instruction& store) {
  Expression value = context.value(store.id(1));
  if (!has_three_lanes(context.module, value.type))
    return context.effect(object_at(context, store, store.id(0)).text + " = " + context.spelling.to_memory(value).text);
  value = context.temporary(value);
  const std::vector<Expression> lanes = three_lanes_at(context, store, value.type);
  for (Word lane = 0; lane < 3; ++lane) context.effect(lanes[lane].text + " = " + value.text + lane_suffix(lane));
}

void write_sized_copy(Context& context, const Instruction& copy) {
  const auto byte_at = [&](Id id) {
    const Expression pointer = context.stable(id);
    const std::string type =
        (is_volatile(copy) ? "(volatile " : "(") + context.spelling.address_space(pointer.type) + " uchar*)";
    return prefix(type, pointer).within(Precedence::postfix) + "[byte]";
  };
  const std::string to = byte_at(copy.id(0));
  const std::string from = byte_at(copy.id(1));
  const Expression goes_on = infix({"byte"}, "<", context.stable(copy.id(2), false));
  context.effect("for (ulong byte = 0; " + goes_on.text + "; ++byte) " + to + " = " + from);
}

/// SPIR-V's indexes are signed, and Clang assumes that an unsigned one moves a pointer only forwards.
std::string subscript(Context& context, Id id) {
  const Expression index = context.value(id, true);
  return "[" + (index.literal && *index.literal < 128 ? std::to_string(*index.literal) : index.text) + "]";
}

Expression step_into(Context& context, const Expression& pointer, Id pointer_type, Id& type, Id index) {
  const Instruction& whole = context.module.global(type);
  const std::string member = pointer.place.empty() ? pointer.within(Precedence::postfix) + "->" : pointer.place + ".";
  if (whole.op == OpTypeStruct) {
    const std::uint64_t number = context.module.constant_bits(index).value();
    type = whole.id(number);
    return address_of(member + "m" + std::to_string(number));
  }
  type = whole.id(0);
  if (whole.op == OpTypeArray) return address_of(member + "e" + subscript(context, index));
  const std::string lane_pointer =
      "(" + context.spelling.address_space(pointer_type) + " " + context.spelling.memory_type(type) + "*)";
  return address_of(prefix(lane_pointer, pointer).within(Precedence::postfix) + subscript(context, index));
}

void write_access_chain(Context& context, const Instruction& chain) {
  const Module& module = context.module;
  Expression pointer = context.value(chain.id(0));
  Id type = module.pointee(pointer.type);
  std::size_t next = 1;
  if (chain.op == OpPtrAccessChain || chain.op == OpInBoundsPtrAccessChain) {
    const Id element = chain.id(next++);
    const Instruction* base = module.find_global(chain.id(0));
    if (base != nullptr && base->op == OpConstantNull) {
      // C allows no arithmetic on a null pointer.
      const Expression size{"sizeof(" + context.spelling.memory_type(type) + ")"};
      pointer = context.spelling.cast(infix(context.value(element, true), "*", size), pointer.type);
    } else if (module.constant_bits(element) != 0U) {
      pointer = address_of(pointer.within(Precedence::postfix) + subscript(context, element));
    }
  }
  for (; next < chain.operands.size(); ++next) pointer = step_into(context, pointer, chain.type, type, chain.id(next));
  context.define(pointer);
}

} // namespace

bool write_memory_access(Context& context, const Instruction& instruction) {
  switch (instruction.op) {
  case OpLoad: write_load(context, instruction); return true;
  case OpStore: write_store(context, instruction); return true;
  case OpCopyMemory: {
    const Expression to = object_at(context, instruction, instruction.id(0));
    context.effect(to.text + " = " + object_at(context, instruction, instruction.id(1)).text);
    return true;
  }
  case OpCopyMemorySized: write_sized_copy(context, instruction); return true;
  case OpAccessChain:
  case OpInBoundsAccessChain:
  case OpPtrAccessChain:
  case OpInBoundsPtrAccessChain: write_access_chain(context, instruction); return true;
  case OpPtrDiff: {
    const Expression left = context.value(instruction.id(0));
    context.define(context.spelling.cast(infix(left, "-", context.value(instruction.id(1))), instruction.type, true));
    return true;
  }
  default: return false;
  }
}

} // namespace spoke::spirv::opencl_c
