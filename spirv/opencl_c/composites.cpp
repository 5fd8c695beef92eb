// Builds vectors, arrays and structs, and takes them apart.
#include "spirv/opencl_c/instructions.hpp"

namespace spoke::spirv::opencl_c {
namespace {

using enum Op;

/// A part of a composite, as C stores it.
struct Part {
  std::string text;
  Id type;
  bool is_lane = false;
};

Part find_part(const Module& module, const Expression& whole, std::span<const Operand> indexes) {
  Part part{whole.within(Precedence::postfix), whole.type};
  for (const Operand& index : indexes) {
    const Instruction& type = module.global(part.type);
    const std::string number = std::to_string(index.word);
    part.is_lane = type.op == OpTypeVector;
    part.text += part.is_lane ? lane_suffix(index.word) : type.op == OpTypeArray ? ".e[" + number + "]" : ".m" + number;
    part.type = type.id(type.op == OpTypeStruct ? index.word : 0);
  }
  return part;
}

Expression to_lane(Context& context, const Expression& value, bool is_signed) {
  if (context.module.kind(value.type) == OpTypeBool) return prefix("-(int)", value);
  return context.spelling.with_sign(value, is_signed);
}

Expression from_lane(Context& context, Expression lane, const Expression& vector) {
  const Id type = context.module.scalar_of(vector.type);
  return context.module.is_bool(type) ? infix(lane, "!=", {"0"}) : std::move(lane).typed(type, vector.is_signed);
}

Expression lane_of(const Expression& vector, Word lane) {
  return {vector.within(Precedence::postfix) + lane_suffix(lane)};
}

Expression vector_of(const std::string& type, const std::vector<Expression>& parts) {
  return {"(" + type + ")(" + comma_separated(parts) + ")", Precedence::unary};
}

void write_construct(Context& context, const Instruction& instruction) {
  const Op kind = context.module.kind(instruction.type);
  std::vector<Expression> parts;
  for (const Operand& operand : instruction.operands) {
    const Expression part = context.value(operand.id());
    parts.push_back(kind == OpTypeVector ? to_lane(context, part, false) : context.spelling.to_memory(part));
  }
  const std::string type = context.spelling.value_type(instruction.type);
  if (kind == OpTypeVector) return context.define(vector_of(type, parts));
  const std::string list = "{" + comma_separated(parts) + "}";
  context.define({"(" + type + ")" + (kind == OpTypeArray ? "{" + list + "}" : list), Precedence::unary});
}

void write_extract(Context& context, const Instruction& instruction) {
  const Expression whole = context.stable(instruction.id(0));
  if (!whole.lane_function.empty())
    return context.define(call(whole.lane_function, {{std::to_string(instruction.word(1))}}));
  const Part part = find_part(context.module, whole, std::span(instruction.operands).subspan(1));
  if (part.is_lane && context.module.is_bool(part.type)) return context.define(infix({part.text}, "!=", {"0"}));
  context.define(context.spelling.from_memory({part.text}, part.type).typed(part.type, whole.is_signed));
}

void write_insert(Context& context, const Instruction& instruction) {
  const Expression value = context.stable(instruction.id(0));
  const Expression copy = context.define_variable(context.value(instruction.id(1)));
  const Part part = find_part(context.module, copy, std::span(instruction.operands).subspan(2));
  const Expression stored = part.is_lane ? to_lane(context, value, copy.is_signed) : context.spelling.to_memory(value);
  context.effect(part.text + " = " + stored.text);
}

void write_shuffle(Context& context, const Instruction& instruction) {
  const Expression first = context.stable(instruction.id(0), false);
  const Expression second = context.stable(instruction.id(1), false);
  const Word split = context.module.lanes(first.type);
  std::vector<Expression> lanes;
  for (const Operand& lane : std::span(instruction.operands).subspan(2)) {
    const Word index = lane.word == UINT32_MAX ? 0 : lane.word;
    lanes.push_back(index < split ? lane_of(first, index) : lane_of(second, index - split));
  }
  context.define(vector_of(context.spelling.value_type(instruction.type), lanes));
}

/// OpenCL C 1.2 cannot index a vector, so these two compare the index with each lane's number.
void write_dynamic_extract(Context& context, const Instruction& instruction) {
  const Expression vector = context.stable(instruction.id(0));
  const Expression index = context.stable(instruction.id(1));
  Expression result = lane_of(vector, 0);
  for (Word lane = 1; lane < context.module.lanes(vector.type); ++lane)
    result = conditional(infix(index, "==", {std::to_string(lane)}), lane_of(vector, lane), result);
  if (context.module.is_int(instruction.type))
    result = context.spelling.cast(result, instruction.type, vector.is_signed);
  context.define(from_lane(context, result, vector));
}

void write_dynamic_insert(Context& context, const Instruction& instruction) {
  const Expression vector = context.stable(instruction.id(0), false);
  const Expression value = to_lane(context, context.stable(instruction.id(1)), false);
  const Expression index = context.stable(instruction.id(2));
  std::vector<Expression> lanes;
  lanes.reserve(context.module.lanes(vector.type));
  for (Word lane = 0; lane < context.module.lanes(vector.type); ++lane)
    lanes.push_back(conditional(infix(index, "==", {std::to_string(lane)}), value, lane_of(vector, lane)));
  context.define(vector_of(context.spelling.value_type(instruction.type), lanes));
}

} // namespace

bool write_composite(Context& context, const Instruction& instruction) {
  switch (instruction.op) {
  case OpCompositeConstruct: write_construct(context, instruction); return true;
  case OpCompositeExtract: write_extract(context, instruction); return true;
  case OpCompositeInsert: write_insert(context, instruction); return true;
  case OpVectorShuffle: write_shuffle(context, instruction); return true;
  case OpVectorExtractDynamic: write_dynamic_extract(context, instruction); return true;
  case OpVectorInsertDynamic: write_dynamic_insert(context, instruction); return true;
  default: return false;
  }
}

} // namespace spoke::spirv::opencl_c
