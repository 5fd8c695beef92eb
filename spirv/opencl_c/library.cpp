// OpenCL.std instructions, nearly all of which are OpenCL C functions of the same name.
#include "spirv/opencl_c/instructions.hpp"
#include "spirv/opencl_std.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

/// Where a function departs from the rule that "s_" means signed throughout, and all else unsigned.
struct Irregular {
  std::string_view instruction;
  std::string_view function;
  /// 's' or 'u' for the result and then for each operand, or for what it points to.
  std::string_view signs{};
};

constexpr Irregular irregulars[] = {
    {"fclamp", "clamp"},
    {"fmax_common", "max"},
    {"fmin_common", "min"},
    {"s_abs", "abs", "us"},
    {"s_abs_diff", "abs_diff", "uss"},
    {"s_upsample", "upsample", "ssu"},
    {"ilogb", "ilogb", "s"},
    {"ldexp", "ldexp", "uus"},
    {"pown", "pown", "uus"},
    {"rootn", "rootn", "uus"},
    {"frexp", "frexp", "uus"},
    {"lgamma_r", "lgamma_r", "uus"},
    {"remquo", "remquo", "uuus"},
};

/// OpenCL C 1.2 has no ctz, so count the bits below the lowest one that is set.
void write_trailing_zeros(Context& context, const Instruction& instruction) {
  const Expression value = context.stable(instruction.id(2), false);
  const Expression one{"(" + context.spelling.value_type(instruction.type) + ")(1)", Precedence::unary};
  const Expression below = infix(prefix("~", value), "&", infix(value, "-", one));
  context.define(call("popcount", {context.spelling.cast(below, instruction.type)}));
}

/// Turns "vstore_halfn_r" into "vstore_half4_rtz".
std::string vector_access_name(const Module& module, const Instruction& instruction, std::string name, Id data_type) {
  std::string rounding;
  if (name.ends_with("_r")) {
    name.resize(name.size() - 2);
    rounding = rounding_suffix(instruction.operands.back().word);
  }
  if (name.ends_with('n')) {
    name.pop_back();
    if (module.lanes(data_type) > 1) name += std::to_string(module.lanes(data_type));
  }
  return name + rounding;
}

} // namespace

bool write_library_call(Context& context, const Instruction& instruction) {
  if (instruction.op != Op::OpExtInst) return false;
  const Module& module = context.module;
  if (const std::string set = read_string(module.global(instruction.id(0)).operands); set != "OpenCL.std")
    refuse("an instruction of the set " + set);
  const std::string_view name = opencl_std_name(instruction.word(1));
  if (name == "printf") refuse("printf");
  if (name == "prefetch") return true;
  if (name == "ctz") {
    write_trailing_zeros(context, instruction);
    return true;
  }

  std::string function(name.starts_with("s_") || name.starts_with("u_") ? name.substr(2) : name);
  std::string_view signs = name.starts_with("s_") ? "ssss" : "";
  if (const auto* row = std::ranges::find(irregulars, name, &Irregular::instruction); row != std::end(irregulars)) {
    function = row->function;
    signs = row->signs;
  }
  const auto is_signed = [&](std::size_t position) { return position < signs.size() && signs[position] == 's'; };

  std::vector<Expression> arguments;
  bool touches_memory = false;
  for (const Operand& operand : std::span(instruction.operands).subspan(2)) {
    if (!operand.is_id) continue;
    const bool wants_signed = is_signed(arguments.size() + 1);
    Expression argument = context.value(operand.id(), wants_signed);
    touches_memory |= module.is_pointer(argument.type);
    if (module.is_pointer(argument.type) && wants_signed)
      argument = prefix("(" + context.spelling.address_space(argument.type) + " " +
                            context.spelling.value_type(module.pointee(argument.type), true) + "*)",
                        argument);
    arguments.push_back(std::move(argument));
  }
  if (name.starts_with("vload")) function = vector_access_name(module, instruction, function, instruction.type);
  if (name.starts_with("vstore")) function = vector_access_name(module, instruction, function, arguments.at(0).type);

  Expression result = call(function, arguments).typed(instruction.type, is_signed(0));
  touches_memory ? context.define_effect(std::move(result)) : context.define(std::move(result));
  return true;
}

} // namespace spoke::spirv::opencl_c
