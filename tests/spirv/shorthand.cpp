// Expands the shorthand into assembly.
#include "tests/spirv/shorthand.hpp"

#include "spirv/binary.hpp"
#include "spirv/capabilities.hpp"
#include "spirv/validate.hpp"

#include <algorithm>
#include <sstream>

namespace spoke::test {
namespace {

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

class Sections {
public:
  void add(const std::string& line) {
    std::istringstream words(line);
    for (std::string word; words >> word;)
      if (word.starts_with('%')) declare(word.substr(1));
    const bool is_global = has(line, "OpType") || has(line, "OpConstant") || has(line, "OpSpecConstant") ||
                           (has(line, "OpVariable") && !has(line, " Function"));
    const bool is_header = has(line, "OpEntryPoint") || has(line, "OpExecutionMode") || has(line, "OpString");
    (is_header                                        ? header_
     : has(line, "OpName") || has(line, "OpDecorate") ? notes_
     : is_global                                      ? globals_
                                                      : code_) += line + "\n";
  }

  std::string text() const {
    return "%std = OpExtInstImport \"OpenCL.std\"\nOpMemoryModel Physical64 OpenCL\n" + header_ + notes_ + globals_ +
           code_;
  }

private:
  void declare(const std::string& name) {
    if (!seen_.insert(name).second) return;
    if (const std::string text = definition(name); !text.empty()) add("%" + name + " = " + text);
  }

  std::string definition(const std::string& name) {
    static const std::map<std::string, std::string> fixed{{"void", "OpTypeVoid"},
                                                          {"bool", "OpTypeBool"},
                                                          {"u8", "OpTypeInt 8 0"},
                                                          {"u16", "OpTypeInt 16 0"},
                                                          {"u32", "OpTypeInt 32 0"},
                                                          {"u64", "OpTypeInt 64 0"},
                                                          {"f16", "OpTypeFloat 16"},
                                                          {"f32", "OpTypeFloat 32"},
                                                          {"f64", "OpTypeFloat 64"},
                                                          {"true", "OpConstantTrue %bool"},
                                                          {"false", "OpConstantFalse %bool"}};
    static const std::map<std::string, std::string> spaces{{"global", "CrossWorkgroup"},
                                                           {"local", "Workgroup"},
                                                           {"private", "Function"},
                                                           {"constant", "UniformConstant"},
                                                           {"input", "Input"}};
    if (fixed.contains(name)) return fixed.at(name);
    const std::size_t split = name.find('_');
    if (split == std::string::npos) {
      const std::size_t by = name.find('x');
      if (by == std::string::npos || !fixed.contains(name.substr(0, by))) return "";
      return "OpTypeVector %" + name.substr(0, by) + " " + name.substr(by + 1);
    }
    const std::string head = name.substr(0, split);
    const std::string tail = name.substr(split + 1);
    if (spaces.contains(head)) return "OpTypePointer " + spaces.at(head) + " %" + tail;
    if (fixed.contains(head)) return "OpConstant %" + head + " " + replaced(tail, "m", "-");
    if (head != "builtin") return "";
    add("OpDecorate %" + name + " BuiltIn " + tail);
    return has(tail, "ubgroup") ? "OpVariable %input_u32 Input" : "OpVariable %input_u64x3 Input";
  }

  std::set<std::string> seen_;
  std::string header_, notes_, globals_, code_;
};

std::string expand_put(const std::string& line) {
  std::istringstream words(line);
  std::string put, type, value, row;
  if (!(words >> put >> type >> value >> row) || put != "put") return line;
  const std::string bits = "%u" + type.substr(1);
  std::string code = type == "bool"   ? "@w = OpSelect %u64 " + value + " %u64_1 %u64_0"
                     : bits == "%u64" ? "@w = OpBitcast %u64 " + value
                                      : "@b = OpBitcast " + bits + " " + value + "; @w = OpUConvert %u64 @b";
  if (type.starts_with('u')) code = replaced(code, "OpBitcast", "OpCopyObject");
  code += "; @r = OpIMul %u64 %size %u64_" + row + "; @i = OpIAdd %u64 @r %id";
  code += "; @p = OpInBoundsPtrAccessChain %global_u64 %out @i; OpStore @p @w";
  return replaced(code, "@", "%put" + row);
}

} // namespace

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

spirv::Module parse(std::string_view text) {
  Sections sections;
  std::istringstream lines(replaced(std::string(text), ";", "\n"));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream parts(expand_put(line));
    for (std::string part; std::getline(parts, part, ';');) sections.add(part);
  }
  spirv::Module module = spirv::read_binary(spirv::assemble(sections.text()));
  for (spirv::Function& function : module.functions) {
    if (function.blocks.empty()) continue;
    auto& entry = function.blocks.front().instructions;
    for (auto at = entry.begin(); at != entry.end(); ++at)
      if (at->op == spirv::Op::OpVariable) std::rotate(entry.begin(), at, at + 1);
  }
  spirv::declare_capabilities(module);
  return module;
}

spirv::Module kernel(std::string_view body, std::string_view other_functions) {
  return parse(R"(
    OpEntryPoint Kernel %main "spoke_test"; OpExecutionMode %main ContractionOff
    %signature = OpTypeFunction %void %global_u64 %global_u64
    %main = OpFunction %void None %signature
    %in = OpFunctionParameter %global_u64; %out = OpFunctionParameter %global_u64
    %entry = OpLabel
    %ids = OpLoad %u64x3 %builtin_GlobalInvocationId; %id = OpCompositeExtract %u64 %ids 0
    %sizes = OpLoad %u64x3 %builtin_GlobalSize; %size = OpCompositeExtract %u64 %sizes 0
    %source = OpInBoundsPtrAccessChain %global_u64 %in %id; %x = OpLoad %u64 %source
  )" + std::string(body) +
               "; OpReturn; OpFunctionEnd;" + std::string(other_functions));
}

std::size_t count(const spirv::Module& module, spirv::Op op) {
  std::size_t total = 0;
  for (const spirv::Function& function : module.functions)
    for (const spirv::Block& block : function.blocks)
      for (const spirv::Instruction& instruction : block.instructions) total += instruction.op == op;
  return total;
}

} // namespace spoke::test
