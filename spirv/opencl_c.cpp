// Puts the source together: pragmas, types, constants and kernels.
#include "spirv/opencl_c.hpp"

#include "spirv/opencl_c/blocks.hpp"
#include "spirv/opencl_c/vendor_functions.hpp"

#include <algorithm>

namespace spoke::spirv {
namespace {

using namespace opencl_c;
using spv::StorageClass;

constexpr const char* assume_macro = R"(#ifdef __has_builtin
#if __has_builtin(__builtin_assume)
#define SPOKE_ASSUME(fact) __builtin_assume(fact)
#endif
#endif
#ifndef SPOKE_ASSUME
#define SPOKE_ASSUME(fact)
#endif
)";

std::string alignment_attribute(const Module& module, Id variable) {
  const Decoration* alignment = module.find_decoration(variable, spv::Decoration::Alignment);
  return alignment != nullptr ? " __attribute__((aligned(" + std::to_string(alignment->operands.at(0).word) + ")))"
                              : "";
}

/// "name __attribute__(...) = value;", after the type.
std::string declarator(Program& program, const Instruction& variable, const std::string& name,
                       bool floats_as_bits = false) {
  const bool has_value = variable.operands.size() > 1 && StorageClass{variable.word(0)} != StorageClass::Workgroup;
  return " " + name + alignment_attribute(program.module, variable.result) +
         (has_value ? " = " + program.spelling.initializer(variable.id(1), floats_as_bits) : "") + ";\n";
}

std::string write_constants(Program& program) {
  const Module& module = program.module;
  std::string text;
  for (const Instruction& variable : module.globals()) {
    if (variable.op != Op::OpVariable) continue;
    const StorageClass storage{variable.word(0)};
    if (storage == StorageClass::Workgroup || module.builtin_of(variable.result)) continue;
    if (storage != StorageClass::UniformConstant || variable.operands.size() < 2)
      refuse("the program-scope variable '" + std::string(module.name(variable.result)) +
             "', which is not a constant,");
    const std::string name = program.identifiers.variable(module.name(variable.result));
    const Id type = module.pointee(variable.type);
    const bool as_bits = program.spelling.holds_nan(variable.id(1));
    text += "__constant " + (as_bits ? program.spelling.bits_type(type) : program.spelling.memory_type(type));
    text += declarator(program, variable, name, as_bits);
    program.constants[variable.result] =
        as_bits ? program.spelling.cast(address_of(name), variable.type) : address_of(name).typed(variable.type);
  }
  return text;
}

bool has_attribute(const Module& module, Id parameter, spv::FunctionParameterAttribute attribute) {
  const auto list = module.decorations.find(parameter);
  return list != module.decorations.end() &&
         std::ranges::count(list->second, Decoration{spv::Decoration::FuncParamAttr, {attribute}}) != 0;
}

std::string write_parameter(Context& context, const Instruction& parameter) {
  const Module& module = context.module;
  const Id type = parameter.type;
  const std::string name =
      context.identifiers.variable(module.names.contains(parameter.result) ? module.name(parameter.result) : "arg");
  Expression value{name};
  std::string declared = context.spelling.value_type(type);
  if (module.is_bool(type)) refuse("a kernel parameter of type bool");
  if (module.is_float(type) && module.bits(type) == 16) {
    // OpenCL C allows no half parameter.
    value = call("as_" + declared, {value});
    declared = Spelling::integer_type(16, module.lanes(type), false);
  } else if (module.is_pointer(type) && module.storage(type) == StorageClass::Function) {
    if (!has_attribute(module, parameter.result, spv::FunctionParameterAttribute::ByVal))
      refuse("a kernel parameter that points to private memory");
    value = address_of(name);
    declared = context.spelling.memory_type(module.pointee(type));
  } else if (has_attribute(module, parameter.result, spv::FunctionParameterAttribute::NoAlias) ||
             module.find_decoration(parameter.result, spv::Decoration::Restrict) != nullptr) {
    declared += " restrict";
  }
  context.bind(parameter.result, std::move(value).typed(type));
  return declared + " " + name;
}

std::string write_variable(Context& context, const Instruction& variable, const std::string& qualifier) {
  const std::string name = context.identifiers.variable(context.module.name(variable.result));
  context.bind(variable.result, address_of(name).typed(variable.type));
  const std::string type = context.spelling.memory_type(context.module.pointee(variable.type));
  return "  " + qualifier + type + declarator(context.program, variable, name);
}

std::string write_attributes(const EntryPoint& entry) {
  std::string text;
  for (const ExecutionMode& mode : entry.modes) {
    // A driver cares only that there is such a hint.
    if (mode.kind == spv::ExecutionMode::VecTypeHint && mode.operands.at(0).word >> 16U > 1)
      text += "__attribute__((vec_type_hint(float4)))\n";
    const char* name = mode.kind == spv::ExecutionMode::LocalSize       ? "reqd_work_group_size"
                       : mode.kind == spv::ExecutionMode::LocalSizeHint ? "work_group_size_hint"
                       : mode.kind == spv::ExecutionMode::SubgroupSize  ? "intel_reqd_sub_group_size"
                                                                        : nullptr;
    if (name == nullptr) continue;
    std::vector<Expression> sizes;
    sizes.reserve(mode.operands.size());
    for (const Operand& size : mode.operands) sizes.push_back({std::to_string(size.word)});
    text += "__attribute__((" + call(name, sizes).text + "))\n";
  }
  return text;
}

std::string write_kernel(Program& program, const EntryPoint& entry, const std::string& name) {
  const Module& module = program.module;
  const Function* function = module.find_function(entry.function);
  if (function == nullptr || function->blocks.empty())
    throw Error(Error::Kind::malformed, "the entry point '" + entry.name + "' has no body");
  Context context(program, *function);

  std::string text = write_attributes(entry) + "__kernel void " + name + "(";
  for (const Instruction& parameter : function->parameters)
    text += (text.ends_with('(') ? "\n    " : ",\n    ") + write_parameter(context, parameter);
  text += function->parameters.empty() ? "void) {\n" : ") {\n";

  for (const Instruction& variable : module.globals())
    if (variable.op == Op::OpVariable && StorageClass{variable.word(0)} == StorageClass::Workgroup &&
        context.is_used(variable.result))
      text += write_variable(context, variable, "__local ");
  for (const Instruction& variable : function->blocks.front().instructions)
    if (variable.op == Op::OpVariable) text += write_variable(context, variable, "");

  const ControlFlow flow(*function);
  Statements body = nest_blocks(flow, write_blocks(context, flow));
  if (program.target.limits_control_flow) unroll_loops(body);
  return text + print_body(body, context.variables, module, program.target.source_lines) + "}\n";
}

std::string write_preamble(Program& program) {
  if (program.module.capabilities.contains(spv::Capability::Float64)) program.extensions.insert("cl_khr_fp64");
  if (program.module.capabilities.contains(spv::Capability::Float16)) program.extensions.insert("cl_khr_fp16");
  std::string text = "#pragma OPENCL FP_CONTRACT OFF\n";
  for (const std::string& extension : program.extensions)
    text += "#pragma OPENCL EXTENSION " + extension + " : enable\n";
  if (program.uses_assume) text += assume_macro;
  for (const FastPath path : program.fast_paths) text += vendor_functions(path);
  return text;
}

} // namespace

OpenClSource write_opencl_c(const Module& module, const Target& target) {
  Program program{module, target};
  OpenClSource source;
  std::vector<std::string> sections{write_constants(program)};
  for (const EntryPoint& entry : module.entry_points) {
    source.kernel_names.push_back(program.identifiers.kernel(entry.name));
    sections.push_back(write_kernel(program, entry, source.kernel_names.back()));
  }
  sections.insert(sections.begin(), program.spelling.declarations());

  source.text = write_preamble(program);
  for (const std::string& section : sections)
    if (!section.empty()) source.text += "\n" + section;
  const bool is_plain = !program.needs_opencl_c_2 || target.opencl_c_version < 200;
  // Warnings about generated code help nobody, and some drivers print them.
  source.options = is_plain                        ? "-cl-std=CL1.2 -w"
                   : target.opencl_c_version < 300 ? "-cl-std=CL2.0 -w"
                                                   : "-cl-std=CL3.0 -w";
  return source;
}

} // namespace spoke::spirv
