// Calls the validator, assembler and disassembler of SPIRV-Tools.
#include "spirv/validate.hpp"

#include "spirv/binary.hpp"
#include "spirv/tools_context.hpp"

namespace spoke::spirv {

std::optional<std::string> validation_error(std::span<const Word> words) {
  ToolsDiagnostic diagnostic;
  if (spvValidateBinary(make_tools_context().get(), words.data(), words.size(), diagnostic.out()) == SPV_SUCCESS)
    return std::nullopt;
  return diagnostic.text();
}

std::optional<std::string> validation_error(const Module& module) { return validation_error(write_binary(module)); }

std::string disassemble(std::span<const Word> words) {
  constexpr Word options = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
  spv_text text = nullptr;
  ToolsDiagnostic diagnostic;
  if (spvBinaryToText(make_tools_context().get(), words.data(), words.size(), options, &text, diagnostic.out()) !=
      SPV_SUCCESS)
    throw Error(Error::Kind::malformed, "malformed SPIR-V: " + diagnostic.text());
  const std::unique_ptr<spv_text_t, decltype(&spvTextDestroy)> owner(text, &spvTextDestroy);
  return {text->str, text->length};
}

std::string disassemble(const Module& module) { return disassemble(write_binary(module)); }

Words assemble(std::string_view text, Word version) {
  spv_binary binary = nullptr;
  ToolsDiagnostic diagnostic;
  if (spvTextToBinary(make_tools_context().get(), text.data(), text.size(), &binary, diagnostic.out()) != SPV_SUCCESS)
    throw Error(Error::Kind::malformed,
                "SPIR-V assembly, line " + std::to_string(diagnostic.line()) + ": " + diagnostic.text());
  const std::unique_ptr<spv_binary_t, decltype(&spvBinaryDestroy)> owner(binary, &spvBinaryDestroy);
  Words words(binary->code, binary->code + binary->wordCount);
  words.at(1) = version;
  return words;
}

} // namespace spoke::spirv
